#![doc = include_str!("../README.md")]

#[macro_use]
pub mod document;

mod check;
mod collapse;
mod cutting;
mod editing;
mod edits;
mod evaluator;
mod extent;
mod found;
mod ground;
mod hash;
mod height_image;
mod include;
mod live;
mod material;
mod memo;
mod navigation;
mod observations;
mod parallel;
mod parts;
mod placing;
mod problem;
mod resolver;
mod scene;
mod snapshot;
mod standing;
mod whole;
mod world;

// The plain loop that the evaluator is compared with needs the crate's private parts.
#[cfg(test)]
extern crate self as hf_level;
#[cfg(test)]
#[path = "../tests/oracle/mod.rs"]
mod oracle;

pub use document::Level;
pub use editing::{Action, Change, Document, Position};
pub use evaluator::{Delta, Report};
pub use ground::{Earthwork, Terrain};
pub use height_image::HeightImage;
pub use hf_grid::{FileError, NoFiles, Problem, ProblemKind, Progress};
/// The crate whose meshes a scene's [`Navigation`] has.
pub use hf_nav as nav;
pub use live::{LiveScene, Update};
pub use material::unnamed_floor;
pub use memo::{Memo, MemoSlot};
pub use navigation::Navigation;
pub use observations::Observations;
pub use resolver::{Resolver, ResultStore};
pub use scene::{
    FarTerrain, Node, Object, PlacedBuilding, Scattered, Scene, Volume, model_collider_materials,
};
pub use world::{RegionPlan, World};
