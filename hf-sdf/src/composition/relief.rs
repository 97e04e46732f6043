use hf_grid::{Cell, CellRect, GridError, HeightSource, SampleGrid};

use crate::extent::{floored, in_samples, wide};

/// A window of composed ground: a height for each sample, and the ID of the shape that decides it.
///
/// A shape decides a sample if it has weight there and, in [`Max`](crate::Mode::Max) or
/// [`Carve`](crate::Mode::Carve), is at least as high or as low as what came before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    pub(super) grid: SampleGrid,
    pub(super) samples: CellRect,
    pub(crate) heights: Vec<f32>,
    pub(crate) influence: Vec<u32>,
}

impl Relief {
    /// The influence map's value where no shape decides.
    pub const NO_SHAPE: u32 = u32::MAX;

    /// A window at height 0. Fails past [`Area::MAX_SAMPLES`](hf_brush::Area::MAX_SAMPLES).
    pub fn new(grid: SampleGrid, samples: CellRect) -> Result<Self, GridError> {
        samples.check(hf_brush::Area::MAX_SAMPLES)?;
        let count = samples.area() as usize;
        Ok(Self {
            grid,
            samples,
            heights: vec![0.0; count],
            influence: vec![Self::NO_SHAPE; count],
        })
    }

    /// The heights, row by row.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The ID of the shape that decides each sample, or [`Self::NO_SHAPE`], row by row.
    pub fn influence(&self) -> &[u32] {
        &self.influence
    }

    /// The shape that decides the sample nearest to a point, if that sample is in the window.
    pub fn pick(&self, point: impl Into<[f32; 2]>) -> Option<u32> {
        let id = self.influence[self.samples.index(nearest_sample(self, point.into())?)];
        (id != Self::NO_SHAPE).then_some(id)
    }

    /// Moves to other samples, which are then to be composed.
    pub(super) fn reuse_for(&mut self, samples: CellRect) {
        self.samples = samples;
        self.heights.resize(samples.area() as usize, 0.0);
        self.influence.resize(samples.area() as usize, Self::NO_SHAPE);
    }
}

/// The sample nearest to a point, if the ground has it.
pub(super) fn nearest_sample(
    ground: &(impl HeightSource + ?Sized),
    point: [f32; 2],
) -> Option<Cell> {
    let at = in_samples(ground.grid(), wide(point));
    Some(floored(at + 0.5)).filter(|&sample| at.is_finite() && ground.bounds().contains(sample))
}

impl HeightSource for Relief {
    #[inline]
    fn height(&self, sample: Cell) -> f32 {
        self.heights[self.samples.index(sample)]
    }

    fn grid(&self) -> SampleGrid {
        self.grid
    }

    fn bounds(&self) -> CellRect {
        self.samples
    }

    fn may_have_holes(&self, _quads: CellRect) -> bool {
        false
    }
}
