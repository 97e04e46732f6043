//! Inputs and timing that the benchmarks share.

mod race;
mod workloads;

pub use race::{Outcome, race, time};
pub use workloads::{hills, hills_layer, random};
