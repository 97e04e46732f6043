//! Levels built from documents.

mod breaches;
mod buildings;
mod crossings;
mod cuts;
mod editing;
mod files;
mod floors;
mod import;
mod include;
mod land;
mod live;
mod mirror;
mod navigation;
mod objects;
mod occlusion;
mod random;
mod reuse;
mod scatter;
mod shapes;
mod solids;
mod surface;
mod terrain;
mod view;
mod water;
mod world;

use hf_level::{Document, Level, Problem, Scene};
use serde_json::Value;

use files::{OneImage, cases, farm};

fn build(level: Value) -> Result<Scene, Problem> {
    serde_json::from_value::<Level>(level).unwrap().build(&mut OneImage)
}

fn document(level: Value) -> Document {
    Document::new(serde_json::from_value(level).unwrap()).unwrap()
}
