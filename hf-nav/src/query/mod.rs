//! Questions to a finished mesh.

mod funnel;
mod nearest;
mod path;
mod reach;
mod ways;

pub use path::{Path, Waypoint};
pub use reach::Reach;
