//! Level files, the files that they name, and what a scene is written as.

mod engine;
mod export;
mod file;
mod maps;

pub use engine::EngineTerrain;
pub use export::Export;
pub use file::LevelFile;
pub use maps::{material_maps, shapes_json};
