#![doc = include_str!("../README.md")]

mod bounds;
mod cave;
mod course;
mod cutting;
mod error;
mod forms;
mod outline;
mod solid;

pub use cave::Cave;
pub use course::Course;
pub use cutting::{ChunkCut, Lining, Solids};
pub use error::SolidError;
pub use forms::SpiralStairs;
pub use outline::Outline;
pub use solid::Solid;

/// A rectangle seen from above, as its least and its greatest `[x, z]`.
pub type Window = [[f64; 2]; 2];
