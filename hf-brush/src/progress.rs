use std::ops::ControlFlow;

use crate::BrushError;

/// Hears how long work is going, and may cancel it. Pass `()` for neither, or a closure.
///
/// ```
/// use std::ops::ControlFlow::{Break, Continue};
/// use hf_brush::{Area, BrushError, Thermal};
///
/// let (mut ground, area) = (hf_grid::Heightfield::default(), Area::circle([0.0, 0.0], 9.0)?);
/// let halfway = |done: f32| if done < 0.5 { Continue(()) } else { Break(()) };
/// assert_eq!(Thermal::default().apply(&mut ground, area, halfway), Err(BrushError::Cancelled));
/// # Ok::<(), BrushError>(())
/// ```
pub trait Progress {
    /// Called on the caller's thread, with the fraction that is done. After `Break` the tool returns
    /// [`BrushError::Cancelled`] with nothing changed.
    fn report(&mut self, done: f32) -> ControlFlow<()>;
}

impl Progress for () {
    fn report(&mut self, _done: f32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl<F: FnMut(f32) -> ControlFlow<()>> Progress for F {
    fn report(&mut self, done: f32) -> ControlFlow<()> {
        self(done)
    }
}

pub(crate) fn report(
    progress: &mut impl Progress,
    done: usize,
    of: usize,
) -> Result<(), BrushError> {
    progress.report(done as f32 / of as f32).continue_value().ok_or(BrushError::Cancelled)
}
