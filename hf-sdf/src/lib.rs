#![doc = include_str!("../README.md")]

mod composition;
mod contour;
mod error;
mod extent;
mod figure;
mod landform;
mod lanes;
mod mode;
mod placed;
mod profile;
mod route;
mod tile;
mod water;

pub use composition::{Composition, Relief};
pub use error::LandformError;
pub use landform::Landform;
pub use mode::Mode;
pub use placed::PlacedLandform;
pub use route::Route;
pub use water::WaterSurface;
