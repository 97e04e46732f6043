#![doc = include_str!("../README.md")]

#[macro_use]
pub mod document;

mod blend;
mod build;
mod editing;
mod ground;
mod houses;
mod include;
mod live;
mod material;
mod nodes;
mod problem;
mod resolver;
mod scene;
mod snapshot;
mod world;

pub use document::Level;
pub use editing::{Action, Change, Document, Position};
pub use hf_grid::{FileError, NoFiles, Problem, Progress};
pub use houses::PlacedBuilding;
pub use live::{Delta, LiveScene, Update};
pub use material::unnamed_floor;
pub use nodes::Node;
pub use resolver::Resolver;
pub use scene::{Earthwork, Object, Scattered, Scene, Terrain};
pub use world::{RegionPlan, World};
