use hf_grid::Cell;

use crate::Error;

/// Which releases of the plugin a file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Compressed and with exact heights, for the releases after 0.2.0.
    #[default]
    Exact,
    /// For 0.2.0, which has 8-bit heights. Warnings say what is lost.
    Plain,
}

/// The bytes of a level.
#[derive(Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// Those of the `.hflevel`.
    pub level: Vec<u8>,
    /// Those of each region's `.hfr`, if the level has regions.
    pub regions: Vec<(Cell, Vec<u8>)>,
    /// What the dialect could not keep.
    pub warnings: Vec<Error>,
}
