//! Erosion as steps on a grid. Each step reads one set of planes and writes another, so a result
//! depends on neither the order of the samples nor the number of threads.

mod hydraulic;
mod planes;
mod thermal;

pub use hydraulic::{Hydraulic, Runoff};
pub use thermal::Thermal;

use hf_grid::InvalidValue;

fn check_iterations(iterations: u32) -> Result<u32, InvalidValue> {
    InvalidValue::check("iterations", iterations as f32, 0.0..=10_000.0, "").map(|_| iterations)
}

fn check_talus(radians: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check("talus angle", radians, 0.0..=1.57, "radians")
}
