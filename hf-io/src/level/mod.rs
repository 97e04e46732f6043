//! Level files, the files that they name, and what a scene is written as.

mod engine;
mod export;
mod file;
mod maps;
mod shading;

pub use engine::{EngineTerrain, hole_margin};
pub use export::Export;
pub use file::LevelFile;
pub use maps::{material_maps, shapes_json};
pub use shading::{TerrainLayers, TerrainMaterial};
