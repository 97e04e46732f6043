#![doc = include_str!("../README.md")]

mod build;
pub mod document;
mod material;
mod nodes;
mod problem;
mod resolver;
mod scene;

pub use document::Level;
pub use hf_brush::Progress;
pub use nodes::Node;
pub use problem::Problem;
pub use resolver::{FileError, NoFiles, Resolver};
pub use scene::{Earthwork, Scattered, Scene, Terrain};
