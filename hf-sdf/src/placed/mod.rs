mod crossings;
mod held_water;
mod hill;
mod kernel;
mod point;
mod raster;
mod roadway;
mod settle;
mod trace;

use hf_grid::{CellRect, SampleGrid};

use crate::Shape;
use crate::extent::Extent;
use crate::figure::Figure;
use crate::shape::Effect;
pub use crossings::{Crossing, Crossings, Span, SpanKind};
pub use held_water::{HeldWater, OtherWater, Settling, Spill};
pub(crate) use hill::Hill;
pub(crate) use kernel::Falloff;
pub use roadway::Roadway;

/// A [`Shape`] that has read what it needs from the ground. From then on its effect on a sample
/// depends on that sample alone, so it can be applied to any window, in any number of pieces.
#[derive(Clone, Debug)]
pub struct PlacedShape {
    pub(crate) figure: Figure,
    pub(crate) effect: Effect,
    /// What the height, foot and water count from.
    pub(crate) datum: f32,
    pub(crate) skirt: Falloff,
    /// No sample this far outside the plain outline changes.
    range: f32,
    pub(crate) extent: Extent,
    cost: f64,
}

impl PlacedShape {
    /// A shape that has not read the ground yet.
    fn new(form: &Shape) -> Self {
        let (figure, effect) = (Figure::new(form), form.effect);
        let skirt = Falloff::new(effect.shoulder, effect.skirt, effect.curve);
        let range = range(&figure, &effect, skirt.end);
        let (extent, cost) = (figure.extent.grown(range), figure.cost(range));
        Self { figure, effect, datum: 0.0, skirt, range, extent, cost }
    }

    /// A rectangle that holds every sample that the shape can change.
    pub fn writes(&self, grid: SampleGrid) -> CellRect {
        self.extent.samples(grid)
    }

    /// About how many distances it takes to apply the shape to these samples.
    pub(crate) fn work(&self, grid: SampleGrid, samples: CellRect) -> f64 {
        self.writes(grid).intersection(samples).map_or(0.0, |part| part.area() as f64 * self.cost)
    }
}

/// How far from the plain outline a place may be, and yet be within `metres` of the rough one.
pub(crate) fn range(figure: &Figure, effect: &Effect, metres: f32) -> f32 {
    let rough = metres + effect.outline_noise.map_or(0.0, |(_, amplitude)| amplitude);
    let rounding = (rough + figure.extent.size().max_element() as f32) * 1e-5;
    rough + rounding + 1e-4
}
