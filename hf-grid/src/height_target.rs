use crate::height_source::{check_heights, read_clamped};
use crate::{Cell, CellRect, GridError, HeightSource, Heightfield, SampleGrid};

/// Ground that tools can change. Implement it to sculpt storage of your own.
pub trait HeightTarget: HeightSource {
    /// Sets a rectangle of samples from a row-major slice, dropping those outside the bounds. Fails,
    /// with nothing written, if the length is wrong or a height is beyond [`crate::WORLD_LIMIT`].
    fn write(&mut self, samples: CellRect, heights: &[f32]) -> Result<(), GridError>;

    /// Cuts or mends a quad, and returns whether that changed it. By default there are no holes.
    fn set_hole(&mut self, _quad: Cell, _hole: bool) -> bool {
        false
    }
}

impl HeightTarget for Heightfield {
    #[inline]
    fn write(&mut self, samples: CellRect, heights: &[f32]) -> Result<(), GridError> {
        Heightfield::write(self, samples, heights)
    }

    fn set_hole(&mut self, quad: Cell, hole: bool) -> bool {
        Heightfield::set_hole(self, quad, hole)
    }
}

/// A row-major slice of the caller's, as a [`HeightTarget`]. It may be a window of a larger ground.
///
/// ```
/// use hf_grid::{CellRect, HeightSliceMut, HeightTarget, SampleGrid};
///
/// let (mut heights, samples) = ([0.0; 4], CellRect::new([10, 0], [11, 1]));
/// HeightSliceMut::new(&mut heights, samples, SampleGrid::default())?.write([11, 0].into(), &[5.0])?;
/// assert_eq!(heights, [0.0, 5.0, 0.0, 0.0]);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Debug)]
pub struct HeightSliceMut<'a> {
    heights: &'a mut [f32],
    bounds: CellRect,
    grid: SampleGrid,
}

impl<'a> HeightSliceMut<'a> {
    /// Fails unless `heights` holds one finite height for each of `samples`.
    pub fn new(
        heights: &'a mut [f32],
        samples: CellRect,
        grid: SampleGrid,
    ) -> Result<Self, GridError> {
        samples.check(u64::MAX)?;
        check_heights(samples, heights)?;
        Ok(Self { heights, bounds: samples, grid })
    }
}

impl HeightSource for HeightSliceMut<'_> {
    #[inline]
    fn height(&self, sample: Cell) -> f32 {
        self.heights[self.bounds.index(sample)]
    }

    fn grid(&self) -> SampleGrid {
        self.grid
    }

    fn bounds(&self) -> CellRect {
        self.bounds
    }

    fn may_have_holes(&self, _quads: CellRect) -> bool {
        false
    }

    fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
        read_clamped(self.bounds, samples, out, |start, row| {
            row.copy_from_slice(&self.heights[self.bounds.index(start)..][..row.len()]);
        });
    }
}

impl HeightTarget for HeightSliceMut<'_> {
    fn write(&mut self, samples: CellRect, heights: &[f32]) -> Result<(), GridError> {
        check_heights(samples, heights)?;
        if let Some(part) = samples.intersection(self.bounds) {
            part.copy(heights, samples, self.heights, self.bounds);
        }
        Ok(())
    }
}
