//! Heightmaps and floor plans from other tools.

mod elevation;
mod heightmaps;
mod mutations;
mod plans;
#[cfg(feature = "level")]
mod windows;
