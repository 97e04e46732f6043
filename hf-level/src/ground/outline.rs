use hf_brush::{Area, Brush, Stamp};
use hf_grid::{HeightSource, InvalidValue};

use super::PlacedMask;
use crate::FileError;
use crate::extent::Extent;

/// What an [`Area`] borrows.
#[expect(
    clippy::large_enum_variant,
    reason = "most outlines are strokes, whose brush is the large part"
)]
pub(crate) enum Outline {
    Plain(Area<'static>),
    Polygon(Vec<[f32; 2]>),
    Masked(Box<PlacedMask>),
    Stroke(Brush, Vec<Stamp>),
}

impl Outline {
    /// Where it has weight. A mask is not read, so its weight is 1 throughout.
    pub fn area(&self) -> Result<Area<'_>, InvalidValue> {
        match self {
            Self::Plain(area) => Ok(*area),
            Self::Polygon(corners) => Area::polygon(corners),
            Self::Masked(mask) => Area::rect(mask.corners[0], mask.corners[1]),
            Self::Stroke(brush, stamps) => Ok(Area::stroke(brush, stamps)),
        }
    }

    /// Lends `work` an area whose weights are right within an extent.
    pub fn with_weights<T>(
        &self,
        extent: Extent,
        work: impl FnOnce(Area) -> T,
    ) -> Result<T, FileError> {
        let Self::Masked(mask) = self else { return Ok(work(self.area()?)) };
        Ok(work(Area::masked(mask.corners[0], mask.corners[1], &mask.read(extent)?)?))
    }

    /// About how many weights a tool works out, if the rectangle round the outline has `samples`.
    pub fn weights(&self, samples: u64, ground: &impl HeightSource) -> u64 {
        let Self::Stroke(brush, stamps) = self else { return samples };
        let [width, depth] = ground.grid().spacing().map(|step| 2.0 * brush.radius() / step + 16.0);
        samples.min((width * depth) as u64).max(256) * stamps.len() as u64
    }
}
