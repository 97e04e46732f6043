//! How snapshots pack the ground and the cells that old edits came to.

mod floor;
mod packing;
mod terrain;

pub(crate) use floor::{copy_cells, restore_cells};
pub(crate) use packing::DAMAGED;
pub(crate) use terrain::{ground_of, keep, restore_tile, tiles_of};
