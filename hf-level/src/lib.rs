#![doc = include_str!("../README.md")]

#[macro_use]
pub mod document;

mod blend;
mod build;
mod editing;
mod evaluator;
mod extent;
mod ground;
mod hash;
mod height_image;
mod houses;
mod include;
mod live;
mod material;
mod nodes;
mod observations;
mod parallel;
mod problem;
mod resolver;
mod scene;
mod snapshot;
mod whole;
mod world;

pub use document::Level;
pub use editing::{Action, Change, Document, Position};
pub use evaluator::{Delta, Report};
pub use height_image::HeightImage;
pub use hf_grid::{FileError, NoFiles, Problem, ProblemKind, Progress};
pub use houses::PlacedBuilding;
pub use live::{LiveScene, Update};
pub use material::unnamed_floor;
pub use nodes::Node;
pub use observations::Observations;
pub use resolver::{Resolver, ResultStore};
pub use scene::{Earthwork, Object, Scattered, Scene, Terrain};
pub use world::{RegionPlan, World};
