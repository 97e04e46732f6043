use std::sync::Arc;

use hf_grid::{CellRect, HeightSource, Heightfield, InvalidValue, Raster, Transform, WORLD_LIMIT};

use super::Builder;
use crate::document::Heightmap;
use crate::ground::{Channel, Effect, Image, Step};
use crate::problem::Place;
use crate::{Problem, Terrain};

const DEFAULT_RANGE: [f32; 2] = [0.0, 100.0];

/// Turns an image's values into metres.
#[derive(Clone, Copy)]
pub(crate) struct Metres {
    zero: f64,
    per_unit: f64,
}

impl Metres {
    pub fn of(self, value: f64) -> f64 {
        self.zero + value * self.per_unit
    }
}

impl Builder<'_> {
    pub(super) fn read_heights(
        &mut self,
        file: &str,
        range: Option<[f32; 2]>,
        place: &Place,
    ) -> Result<(Arc<Raster>, Metres), Problem> {
        let image = place.key("file").check(self.files.heightmap(file))?;
        let [low, high] =
            range.unwrap_or(if image.full_scale().is_some() { DEFAULT_RANGE } else { [0.0, 1.0] });
        for end in [low, high] {
            place.key("range").check(InvalidValue::check_place("range", end))?;
        }
        let per_unit =
            (f64::from(high) - f64::from(low)) / f64::from(image.full_scale().unwrap_or(1.0));
        if range.is_none() && image.full_scale().is_some() {
            self.warn(
                place,
                format!(
                    "the image does not say how high it is; its range is taken as {low} to {high} m"
                ),
            );
        }
        if image.full_scale() == Some(255.0) {
            self.warn(
                place,
                format!(
                    "an 8-bit heightmap makes terraces of {per_unit:.3} m; use 16 bits if you can"
                ),
            );
        }
        Ok((image, Metres { zero: low.into(), per_unit }))
    }

    pub(super) fn heightmap(
        &mut self,
        terrain: &Terrain,
        edit: &Heightmap,
        place: &Place,
    ) -> Result<Step, Problem> {
        let (raster, metres) = self.read_heights(&edit.file, edit.range, place)?;
        let offset = place.key("offset").check(InvalidValue::check_place("offset", edit.offset))?;
        let pixels = place.key("crop").check(cropped(&raster, edit.crop))?;
        let [x, z] = [0, 1].map(|axis| span(&terrain.heights, edit, pixels, axis, place));
        let (x, z) = (x?, z?);
        let turn = place
            .key("angle")
            .check(Transform::turned([0.0; 3], (edit.angle % 360.0).to_radians()))?;
        let image =
            Image { raster, pixels, metres, offset, middle: [x.0, z.0], size: [x.1, z.1], turn };
        let writes = image.samples(&terrain.heights).into_iter().collect();
        let step = Step::pointwise(Effect::Image(image), Channel::Heights, writes, 8);
        self.spend(place, step.work).map(|()| step)
    }
}

fn cropped(image: &Raster, crop: Option<[u32; 4]>) -> Result<CellRect, String> {
    let Some(crop) = crop else { return Ok(image.pixels()) };
    let ([x, z, width, depth], [columns, rows]) = (crop.map(u64::from), image.size());
    if width == 0 || depth == 0 || x + width > columns as u64 || z + depth > rows as u64 {
        return Err(format!(
            "[column, row, width, height] = {crop:?} is no part of an image of {columns} by {rows}"
        ));
    }
    Ok(CellRect::new([x as i32, z as i32], [(x + width - 1) as i32, (z + depth - 1) as i32]))
}

/// Along one axis, the middle of what the image covers, and its length.
fn span(
    ground: &Heightfield,
    edit: &Heightmap,
    pixels: CellRect,
    axis: usize,
    place: &Place,
) -> Result<(f64, f64), Problem> {
    let (bounds, grid) = (ground.bounds(), ground.grid());
    let [least, greatest] = [bounds.min(), bounds.max()].map(|sample| grid.position(sample)[axis]);
    let steps = (pixels.size()[axis] - 1) as f64;
    let length = |key, metres| {
        place.key(key).check(InvalidValue::check(key, metres, 0.001..=WORLD_LIMIT, "m"))
    };
    let size = match (edit.size, edit.spacing.map(<[f32; 2]>::from)) {
        (None, None) => greatest - least,
        (Some(size), None) => length("size", size[axis])?.into(),
        (None, Some(spacing)) => f64::from(length("spacing", spacing[axis])?) * steps.max(1e-9),
        (Some(_), Some(_)) => {
            return Err(place.key("spacing").problem("give `size` or `spacing`, not both"));
        }
    };
    let middle = edit
        .at
        .map(|at| place.key("at").check(InvalidValue::check_place("at", at[axis])))
        .transpose()?;
    Ok((middle.map_or(least.midpoint(greatest), f64::from), size))
}
