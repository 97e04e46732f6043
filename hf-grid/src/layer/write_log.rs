use crate::{CellSet, Layer};

/// The places in a [`Layer`] that were written to, whether or not that changed them.
///
/// It is for a layer of which only a part is in memory. Erasing a cell that is not there changes
/// nothing, so the log is the only trace of it. Undoing a patch is not logged.
///
/// ```
/// use hf_grid::{Layer, WriteLog};
///
/// let mut layer = Layer::new("ground");
/// layer.replace_write_log(Some(WriteLog::default()));
/// assert!(!layer.fill([900, 4], false));
/// assert!(layer.replace_write_log(None).unwrap().erased.contains([900, 4]));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WriteLog {
    /// The cells that were erased. They may have been filled again since.
    pub erased: CellSet,
    /// The cells whose paint was set since they were last erased.
    pub paint: CellSet,
    /// The cells whose wall height was set or taken away since they were last erased.
    pub wall_heights: CellSet,
    /// The corners whose heights were set outright, and not by a brush.
    pub heights: CellSet,
}

impl WriteLog {
    #[cold]
    pub(super) fn erase(&mut self, origin: crate::Cell, rows: &[u64]) {
        self.erased.paint_strip(origin, rows, true);
        self.paint.paint_strip(origin, rows, false);
        self.wall_heights.paint_strip(origin, rows, false);
    }
}

impl Layer {
    /// Logs writes to `log` from now on, or to none, and returns the log so far.
    pub fn replace_write_log(&mut self, log: Option<WriteLog>) -> Option<WriteLog> {
        std::mem::replace(&mut self.write_log, log.map(Box::new)).map(|old| *old)
    }
}
