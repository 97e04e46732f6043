//! The wall kit and buildings, through their public interface.

mod buildings;
mod fittings;
mod pieces;
mod refusals;
mod support;
