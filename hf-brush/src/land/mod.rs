//! Kernels that read or shape a whole landscape at once. Each takes plain slices, row by row.

mod drainage;
mod fields;
mod lattice;
mod maps;
mod road;
mod stream_power;
mod valleys;
mod waters;

pub use drainage::Drainage;
pub use lattice::Lattice;
pub use road::RoadFinder;
pub use stream_power::StreamPower;
pub use valleys::{Carving, ValleyRelief, Valleys};
pub use waters::{Lake, RiverReach, WaterFinder, Waters};
