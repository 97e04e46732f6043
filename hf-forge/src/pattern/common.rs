//! The directions and the noise that several patterns are made with.

use glam::Vec2;
use hf_grid::Seed;

use crate::paint::Tiling;
use crate::paint::field::{Field, Octaves};

/// The direction of an angle in degrees, in pixels, where y runs down.
pub(super) fn heading(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    Vec2::new(cos, -sin)
}

/// The rough surface of stone.
pub(super) fn grit(tiling: Tiling, seed: Seed, cells: f32) -> Field {
    Field::new(tiling, seed.named("grit"), Octaves::new(cells * 1.2, 4, 0.75).of_values())
}

/// Noise that moves pixels by up to `pixels`, unless that is none.
pub(super) fn warp(
    tiling: Tiling,
    seed: Seed,
    pixels: f32,
    octaves: Octaves,
) -> Option<(f32, [Field; 2])> {
    let field = |axis| Field::new(tiling, seed.named("warp").mix(axis), octaves);
    (pixels > 0.0).then(|| (pixels, [0, 1].map(field)))
}
