//! Signed distances to outlines that are centred on the origin and mirrored about both axes.

use fearless_simd::{f32x8, prelude::*};

use crate::lanes::length;

/// All that is within `radius` of a rectangle whose half-size is `core`. A circle has no core.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounded {
    pub core: [f32; 2],
    pub radius: f32,
}

impl Rounded {
    #[inline(always)]
    pub fn distance<S: Simd>(&self, [u, v]: [f32x8<S>; 2]) -> f32x8<S> {
        let [u, v] = [u.abs() - self.core[0], v.abs() - self.core[1]];
        length(u.max(0.0), v.max(0.0)) + (u.max(v).min(0.0) - self.radius)
    }
}

/// Refines a guess at the nearest point by treating the ellipse there as its circle of curvature.
#[inline(always)]
pub(super) fn to_ellipse<S: Simd>([u, v]: [f32x8<S>; 2], radii: [f32; 2]) -> f32x8<S> {
    const TINY: f32 = 1e-18;
    let unit = radii[0].max(radii[1]);
    let [a, b] = [radii[0] / unit, radii[1] / unit];
    let [x, z] = [(u.abs() / unit).min(1e9), (v.abs() / unit).min(1e9)];
    let mut cos = f32x8::splat(u.simd, std::f32::consts::FRAC_1_SQRT_2);
    let mut sin = cos;
    for _ in 0..5 {
        let hub_x = cos * cos * cos * ((a * a - b * b) / a);
        let hub_z = sin * sin * sin * ((b * b - a * a) / b);
        let [to_x, to_z] = [x - hub_x, z - hub_z];
        let stretch = length(cos * a - hub_x, sin * b - hub_z) / length(to_x, to_z).max(TINY);
        cos = ((hub_x + to_x * stretch) / a).max(TINY).min(1.0);
        sin = ((hub_z + to_z * stretch) / b).max(TINY).min(1.0);
        let norm = length(cos, sin);
        [cos, sin] = [cos / norm, sin / norm];
    }
    let distance = length(u.abs() - cos * radii[0], v.abs() - sin * radii[1]);
    length(x * b, z * a).simd_lt(a * b).select(-distance, distance)
}
