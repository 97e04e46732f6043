//! Inputs and timing that the benchmarks share.

mod ground;
mod levels;
mod mounds;
mod python;
mod race;
mod textures;
mod workloads;

pub use ground::hills_ground;
pub use levels::EditedLevel;
pub use mounds::{Mound, MoundScene};
pub use python::python;
pub use race::{Outcome, race, time, time_on_copy};
pub use textures::{Pebble, seven_layers};
pub use workloads::{hills, hills_layer, random};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct ProjectReadme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/editing.md")]
struct EditingPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/drawing.md")]
struct DrawingPage;
