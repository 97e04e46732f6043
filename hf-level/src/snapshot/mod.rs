//! How snapshots pack the ground and the cells that old edits came to.

mod floor;
mod packing;
mod terrain;

pub(crate) use floor::{copy_cells, restore_cells};
pub(crate) use packing::DAMAGED;
pub(crate) use terrain::{keep, pack_heights, restore_tile, tiles_of, unpack_heights};
