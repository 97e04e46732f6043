use std::sync::Arc;

use hf_forge::recipe::{
    BranchingCracks, CourseGrid, Layer, OrganicBlob, PixelBrush, Preset, Speckle, Streaks,
    VoronoiCells,
};
use hf_forge::{FileError, Image, Recipe, Resolver};

/// One layer of each of the seven types, with their defaults, at 1024 by 1024.
pub fn seven_layers() -> Recipe {
    let (mut recipe, mut brush) = (Recipe::from(Preset::Dirt), PixelBrush::default());
    (brush.decal, brush.scale_jitter, brush.rotation_jitter) = ("pebble".into(), 0.3, 180.0);
    let mut layers = vec![
        Layer::new(VoronoiCells::default()),
        Layer::new(CourseGrid::default()),
        Layer::new(OrganicBlob::default()),
        Layer::new(BranchingCracks::default()),
        Layer::new(Speckle::default()),
        Layer::new(Streaks::default()),
        Layer::new(brush),
    ];
    layers[1].opacity = 0.6;
    (recipe.size, recipe.layer_stack) = (Some(1024), Some(layers));
    recipe
}

/// Gives a disc of 32 pixels for any decal.
pub struct Pebble;

impl Resolver for Pebble {
    fn image(&mut self, _: &str) -> Result<Arc<Image>, FileError> {
        let pixel = |i: i32| {
            let (x, y) = (i % 32 - 16, i / 32 - 16);
            [(150 - 3 * y) as u8, 140, 130, if x * x + y * y < 225 { 255 } else { 0 }]
        };
        Ok(Arc::new(Image::new(32, (0..1024).map(pixel).collect())?))
    }
}
