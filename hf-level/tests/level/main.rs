//! Levels built from documents.

mod floors;
mod scatter;
mod shapes;
mod terrain;

use std::sync::Arc;

use hf_grid::Raster;
use hf_level::{FileError, Level, Problem, Resolver, Scene};
use serde_json::Value;

/// Every file is the same image of 3 by 2 pixels, which no turn or flip leaves alike.
struct OneImage;

impl Resolver for OneImage {
    fn heightmap(&mut self, _: &str) -> Result<Arc<Raster>, FileError> {
        Ok(Arc::new(Raster::new(3, vec![0.0, 400.0, 800.0, 200.0, 600.0, 1000.0], Some(1000.0))?))
    }

    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.heightmap(file)
    }

    fn plan(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.heightmap(file)
    }
}

fn build(level: Value) -> Result<Scene, Problem> {
    serde_json::from_value::<Level>(level).unwrap().build(&mut OneImage)
}
