#![doc = include_str!("../README.md")]

mod composition;
mod contour;
mod error;
mod extent;
mod figure;
#[cfg(feature = "gpu")]
pub mod gpu;
mod lanes;
mod mode;
mod placed;
mod profile;
mod route;
mod shape;
mod tile;
mod water;
#[cfg(feature = "wgpu31")]
pub mod wgpu31;

pub use composition::{Composition, Relief, Window};
pub use error::ShapeError;
pub use mode::Mode;
pub use placed::{
    Crossing, Crossings, HeldWater, OtherWater, PlacedShape, Roadway, Settling, Span, SpanKind,
    Spill,
};
pub use route::Route;
pub use shape::Shape;
pub use water::WaterSurface;
