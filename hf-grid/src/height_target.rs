use crate::height_source::{check_heights, make_valid};
use crate::{Cell, CellRect, GridError, HeightSource, Heightfield, SampleGrid};

/// Ground that tools can change. Implement it to sculpt storage of your own.
pub trait HeightTarget: HeightSource {
    /// Sets a rectangle of samples from a row-major slice, dropping those outside the bounds. Fails,
    /// with nothing written, if the length is wrong or a height is beyond [`crate::WORLD_LIMIT`].
    fn write(&mut self, samples: CellRect, heights: &[f32]) -> Result<(), GridError>;

    /// Lends a rectangle of heights to `edit`, with the distance from one row to the next. `edit`
    /// must keep to the rectangle, and return whether it changed any. Heights that it leaves beyond
    /// [`crate::WORLD_LIMIT`] are clamped, and NaN becomes 0.
    ///
    /// By default they are read into `buffer` and written back. Storage that holds them in rows can
    /// lend its own memory instead.
    fn edit(
        &mut self,
        samples: CellRect,
        buffer: &mut Vec<f32>,
        edit: &mut dyn FnMut(&mut [f32], usize) -> bool,
    ) -> Result<(), GridError> {
        edit_a_copy(self, samples, buffer, edit)
    }

    /// Cuts or mends a quad, and returns whether that changed it. By default there are no holes.
    fn set_hole(&mut self, _quad: Cell, _hole: bool) -> bool {
        false
    }
}

fn edit_a_copy(
    ground: &mut (impl HeightTarget + ?Sized),
    samples: CellRect,
    buffer: &mut Vec<f32>,
    edit: &mut dyn FnMut(&mut [f32], usize) -> bool,
) -> Result<(), GridError> {
    CellRect::new([0, 0], samples.size().map(|side| side as i32 - 1)).check(1 << 28)?;
    ground.read(samples, buffer);
    if !edit(buffer, samples.size()[0]) {
        return Ok(());
    }
    make_valid(buffer);
    ground.write(samples, buffer)
}

impl HeightTarget for Heightfield {
    fn edit(
        &mut self,
        samples: CellRect,
        buffer: &mut Vec<f32>,
        edit: &mut dyn FnMut(&mut [f32], usize) -> bool,
    ) -> Result<(), GridError> {
        if self.edit_stored(samples, edit) {
            Ok(())
        } else {
            edit_a_copy(self, samples, buffer, edit)
        }
    }

    #[inline]
    fn write(&mut self, samples: CellRect, heights: &[f32]) -> Result<(), GridError> {
        self.write_back(samples, heights)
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
    pub(crate) heights: &'a mut [f32],
    pub(crate) bounds: CellRect,
    pub(crate) grid: SampleGrid,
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

impl HeightTarget for HeightSliceMut<'_> {
    fn write(&mut self, samples: CellRect, heights: &[f32]) -> Result<(), GridError> {
        check_heights(samples, heights)?;
        if let Some(part) = samples.intersection(self.bounds) {
            part.copy(heights, samples, self.heights, self.bounds);
        }
        Ok(())
    }
}
