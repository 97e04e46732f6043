//! Heightmaps and floor plans from other tools.

mod heightmaps;
mod mutations;
mod plans;
