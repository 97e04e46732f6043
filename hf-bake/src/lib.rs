#![doc = include_str!("../README.md")]

mod bake;
mod engines;
mod key;
mod leftovers;
mod observer;
mod option_keys;
mod options;
mod outputs;
mod play;
mod preview;
mod regions;
mod report;
mod selection;
pub mod session;
mod shelf;
mod source;
mod stamp;
mod summary;
mod threads;
mod whole;

pub use bake::{Bake, bake};
pub use engines::EngineImport;
#[doc(no_inline)]
pub use hf_io::{Access, Error, Folder};
pub use observer::{Observer, Stage};
pub use options::{Kind, Options, Target};
pub use preview::preview_png;
pub use source::Source;
pub use summary::Summary;
