#![doc = include_str!("../README.md")]

mod brush;
mod cells;
mod curve;
mod error;
mod mask;
mod stroke;

pub use brush::{Brush, Rotation, Shape};
pub use cells::{
    BlendSlot, CellBrush, CellStroke, CleanUp, Ink, Intent, bucket, line_cells, paint_line,
    paint_rect,
};
pub use curve::Curve;
pub use error::BrushError;
pub use mask::{ImageMask, Mask};
pub use stroke::{Stamp, Stroke};
