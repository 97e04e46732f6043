//! The command, run as a user would run it.

mod bake;
mod converting;
mod engines;
mod formats;
mod kit;
mod leftovers;
mod limits;
mod manual;
mod plans;
mod regions;
mod support;
mod tile;
mod watch;
