#![doc = include_str!("../README.md")]

mod area;
mod block;
mod brush;
mod cells;
mod curve;
mod erosion;
mod error;
mod land;
mod mask;
mod paint;
mod scatter;
mod sculpt;
mod snapshot;
mod stroke;

pub use area::{Area, Band, Filter, Footprint, Patches, Rule};
pub use brush::{Brush, BrushShape, Rotation};
pub use cells::{
    BlendSlot, CellBrush, CellStroke, CleanUp, Ink, Intent, bucket, line_cells, paint_line,
    paint_rect,
};
pub use curve::Curve;
pub use erosion::{Erosion, Hydraulic, Runoff, Thermal};
pub use error::BrushError;
pub use hf_grid::Progress;
pub use land::{
    Carving, Drainage, Lake, Lattice, RiverReach, RoadFinder, StreamPower, ValleyRelief, Valleys,
    WaterFinder, Waters,
};
pub use mask::{ImageMask, Mask};
pub use paint::Paint;
pub use scatter::{Instance, Instances, InstancesPatch, Scatter};
pub use sculpt::{Direction, Ramp, Sculpt, Volume};
pub use stroke::{Stamp, Stroke};
