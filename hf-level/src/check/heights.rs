//! What the values of an image of heights stand for.

use hf_grid::{InvalidValue, ProblemKind, RasterDoubt};

use super::Checker;
use crate::ground::Metres;
use crate::problem::Place;
use crate::{HeightImage, Problem};

const DEFAULT_RANGE: [f32; 2] = [0.0, 100.0];

impl Checker<'_> {
    /// The metres of an image's values. It warns of each doubt that `is_open` accepts.
    pub fn metres_of(
        &mut self,
        image: &dyn HeightImage,
        range: Option<[f32; 2]>,
        is_open: impl Fn(RasterDoubt) -> bool,
        place: &Place,
    ) -> Result<Metres, Problem> {
        let [low, high] =
            range.unwrap_or(if image.full_scale().is_some() { DEFAULT_RANGE } else { [0.0, 1.0] });
        for end in [low, high] {
            place.key("range").check(InvalidValue::check_place("range", end))?;
        }
        let per_unit =
            (f64::from(high) - f64::from(low)) / f64::from(image.full_scale().unwrap_or(1.0));
        if range.is_none() && image.full_scale().is_some() {
            self.warn(
                ProblemKind::Assumed,
                place,
                format!(
                    "the image does not say how high it is; its range is taken as {low} to {high} m"
                ),
            );
        }
        // Steps of under half a centimetre do not show.
        if image.full_scale() == Some(255.0) && per_unit.abs() >= 0.005 {
            self.warn(
                ProblemKind::Assumed,
                place,
                format!(
                    "an 8-bit heightmap makes terraces of {per_unit:.3} m; use 16 bits if you can"
                ),
            );
        }
        for doubt in image.doubts().into_iter().filter(|&doubt| is_open(doubt)) {
            self.warn(ProblemKind::Assumed, place, doubt);
        }
        Ok(Metres { zero: low.into(), per_unit })
    }
}
