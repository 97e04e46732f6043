//! Binary glTF 2.0.

mod buffer;
mod write;

pub use write::{Glb, GlbMaterial, GlbMesh};
