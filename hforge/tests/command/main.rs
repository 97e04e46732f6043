//! The command, run as a user would run it.

mod bake;
mod converting;
mod engines;
mod formats;
mod keys;
mod kit;
mod leftovers;
mod limits;
mod manual;
mod plans;
mod play;
mod regions;
mod size;
mod support;
mod tile;
mod watch;
