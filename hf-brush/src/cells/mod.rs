//! The tools that paint a layer's cells.

mod brush;
mod clean_up;
mod fill;
mod ink;
mod line;
mod stroke;

pub use brush::CellBrush;
pub use clean_up::CleanUp;
pub use fill::{bucket, paint_rect};
pub use ink::{BlendSlot, Ink};
pub use line::{line_cells, paint_line};
pub use stroke::{CellStroke, Intent};
