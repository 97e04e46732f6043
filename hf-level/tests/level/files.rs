//! The files that the tests' levels name.

use std::sync::Arc;

use hf_grid::{FloorPlan, Raster, RasterHints};
use hf_level::{FileError, Level, Resolver};
use serde_json::{Value, json};

/// Every file is the same image of 3 by 2 pixels, which no turn or flip leaves alike, or
/// the same level. Only two differ: `dem` has a true scale and a void, and `creased` is rough.
pub struct OneImage;

impl Resolver for OneImage {
    fn heightmap(&mut self, file: &str, _: &RasterHints) -> Result<Arc<Raster>, FileError> {
        if file == "dem" {
            return Ok(Arc::new(
                Raster::new_with_voids(3, vec![1.0, 2.0, 3.0, 4.0, 5.0, f32::NAN], None)?
                    .with_spacing([4.0, 2.0])?,
            ));
        }
        if file == "creased" {
            let values = (0..25).map(|pixel| (pixel * pixel % 7) as f32).collect();
            return Ok(Arc::new(Raster::new(5, values, Some(10.0))?));
        }
        Ok(Arc::new(Raster::new(3, vec![0.0, 400.0, 800.0, 200.0, 600.0, 1000.0], Some(1000.0))?))
    }

    fn level(&mut self, _: &str) -> Result<Arc<Level>, FileError> {
        Ok(Arc::new(serde_json::from_value(farm())?))
    }

    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.heightmap(file, &RasterHints::default())
    }

    fn material_map(&mut self, file: &str) -> Result<Vec<Arc<Raster>>, FileError> {
        Ok(vec![self.mask(file)?; 2])
    }

    fn plan(&mut self, file: &str) -> Result<Arc<[FloorPlan]>, FileError> {
        Ok([FloorPlan::from_image("plan", &*self.mask(file)?)].into())
    }

    fn fingerprint(&mut self, _: &str) -> Option<u128> {
        Some(0)
    }
}

/// `PROPTEST_CASES` asks for a longer search.
pub fn cases(usual: u32) -> u32 {
    std::env::var("PROPTEST_CASES").map_or(usual, |count| count.parse().unwrap())
}

pub fn farm() -> Value {
    json!({
        "terrain": {"bounds": [-30, -30, 30, 30], "spacing": 0.5, "materials": ["grass", "tilled"], "edits": [
            {"heightmap": {"file": "a", "range": [0, 2]}},
            {"raise": {"by": 1, "area": {"mask": {"file": "a", "bounds": [-27, -27, 27, 27]}}}},
            {"rect": {"at": [-12, 8], "size": [16, 6], "angle": 20, "height": 5, "skirt": 8, "material": "tilled"}},
            {"raise": {"by": 0.4, "path": [[5, -15], [15, -12]], "brush": {"shape": "square", "radius": 7}}},
            {"flatten": {"height": 1, "path": [[-14, -14]], "filter": {"height": [0, 9]}}},
            {"ramp": {"from": [8, 2, 8], "to": [16, 3, 16], "width": 3, "skirt": 5}},
            {"road": {"path": [[-15, 0], [15, 0]], "width": 3, "heights": [1, 2], "skirt": 6}},
            {"river": {"path": [[0, 10], [0, 19]], "width": 2, "height": 1, "skirt": 6}},
        ]},
        "floors": [
            {"id": "barn", "y": 2, "at": [4, 4], "edits": [{"rect": {"from": [0, 0], "to": [9, 3]}}]},
            {"id": "hayloft", "y": 5, "at": [4, 4], "edits": [{"rect": {"from": [0, 0], "to": [2, 3]}}]},
        ],
        "auto_connectors": {},
        "objects": [{"id": "door", "at": [6, 5], "layer": "barn", "props": {"locked": true}}],
        "scatter": [{"model": "bush", "density": 0.05}],
    })
}
