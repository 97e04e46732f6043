//! Kernels work on `R` rows of eight samples: eight rows for a block, and one for a single point.

use fearless_simd::{f32x8, prelude::*};
use glam::DVec2;
use hf_grid::WORLD_LIMIT;

use crate::extent::Extent;

pub(crate) const LANES: usize = 8;

pub(crate) type Rows<S, const R: usize> = [f32x8<S>; R];

/// Where some columns and rows lie in the world. Neither list descends.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a, const R: usize> {
    pub xs: &'a [f64; LANES],
    pub zs: &'a [f64; R],
}

impl<const R: usize> Places<'_, R> {
    /// Subtracting before rounding keeps the offsets precise far from the origin.
    #[inline(always)]
    pub fn offsets<S: Simd>(&self, simd: S, from: DVec2) -> (f32x8<S>, [f32; R]) {
        (f32x8::load_array(simd, offsets(self.xs, from.x)), offsets(self.zs, from.y))
    }

    #[inline(always)]
    pub fn extent(&self) -> Extent {
        let (min, max) = ([self.xs[0], self.zs[0]], [self.xs[LANES - 1], self.zs[R - 1]]);
        Extent { min: min.into(), max: max.into() }
    }
}

#[inline(always)]
fn offsets<const N: usize>(places: &[f64; N], from: f64) -> [f32; N] {
    let mut offsets = [0.0; N];
    for (offset, place) in offsets.iter_mut().zip(places) {
        *offset = (place - from) as f32;
    }
    offsets
}

/// Offsets along the x and z of a frame that is turned by `[cos, sin]`.
#[inline(always)]
pub(crate) fn turned<S: Simd>(x: f32x8<S>, z: f32, [cos, sin]: [f32; 2]) -> [f32x8<S>; 2] {
    [x * cos - z * sin, x * sin + z * cos]
}

#[inline(always)]
pub(crate) fn length<S: Simd>(x: f32x8<S>, z: f32x8<S>) -> f32x8<S> {
    (x * x + z * z).sqrt()
}

#[inline(always)]
pub(crate) fn within_world<S: Simd>(heights: f32x8<S>) -> f32x8<S> {
    heights.max(-WORLD_LIMIT).min(WORLD_LIMIT)
}

/// A source that is a closure may give any number.
#[inline(always)]
pub(crate) fn valid_height(height: f32) -> f32 {
    if height.is_nan() { 0.0 } else { height.clamp(-WORLD_LIMIT, WORLD_LIMIT) }
}
