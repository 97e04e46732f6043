use std::sync::Arc;

use hf_grid::{FloorPlan, Limits, Raster, RasterHints};
use hf_synth::{Kit, Material, Model};

use crate::{FileError, Level, NoFiles};

/// Supplies the files that a level names. Each method refuses by default, so write those you need.
///
/// A name is as the level gives it. Those in an included level have that level's folder in front.
pub trait Resolver {
    /// The sizes past which the level is refused.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// An image's heights.
    fn heightmap(&mut self, file: &str, _hints: &RasterHints) -> Result<Arc<Raster>, FileError> {
        Err(refusal(file))
    }

    /// A level to include.
    fn level(&mut self, file: &str) -> Result<Arc<Level>, FileError> {
        Err(refusal(file))
    }

    /// An image's weights, for a brush.
    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        Err(refusal(file))
    }

    /// A model to scatter.
    fn model(&mut self, file: &str) -> Result<Arc<Model>, FileError> {
        Err(refusal(file))
    }

    /// A building style, checked.
    fn style(&mut self, file: &str) -> Result<Kit, FileError> {
        Err(refusal(file))
    }

    /// Each channel of an image of material weights.
    fn material_map(&mut self, file: &str) -> Result<Vec<Arc<Raster>>, FileError> {
        Err(refusal(file))
    }

    /// The layers of a floor plan.
    fn plan(&mut self, file: &str) -> Result<Arc<[FloorPlan]>, FileError> {
        Err(refusal(file))
    }

    /// The material of a recipe or an image. Its name and its scale are then set by the level.
    fn texture(&mut self, file: &str) -> Result<Material, FileError> {
        Err(refusal(file))
    }

    /// The same for a preset, such as `grass`. Without one, the preset is a plain colour.
    fn preset(&mut self, _name: &str) -> Option<Material> {
        None
    }
}

fn refusal(file: &str) -> FileError {
    format!("{file:?} cannot be read, because the level is being built without such files").into()
}

impl Resolver for NoFiles {}
