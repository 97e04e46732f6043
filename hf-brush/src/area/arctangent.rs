//! An arctangent of many values at once.

use fearless_simd::{f32x16, prelude::*};

/// From each of these tangents on, the angle is counted from that of a known direction. Each row has the
/// tangent, the direction's run and rise, and the bits of its angle as the sum of two floats.
const SECTORS: [(f32, [f32; 2], [u32; 2]); 4] = [
    (7.0 / 16.0, [2.0, 1.0], [0x3eed_6338, 0x31ac_3769]),
    (11.0 / 16.0, [1.0, 1.0], [0x3f49_0fda, 0x3322_2168]),
    (19.0 / 16.0, [1.0, 1.5], [0x3f7b_985e, 0x3314_0fb4]),
    (39.0 / 16.0, [0.0, 1.0], [0x3fc9_0fda, 0x33a2_2168]),
];
/// Of `(x - atan x) / x³`, by powers of `x²`.
const SERIES: [f32; 5] = [0.333_333_28, -0.199_991_58, 0.142_536_36, -0.106_480_174, 0.061_687_607];
/// The tangent from which the angle counts as a right one.
const UPRIGHT: f32 = (1 << 26) as f32;

/// For tangents that are not negative. It has the sectors and the series of `libm::atanf` and so gives
/// the same bits, on which the heights of stored levels depend.
#[inline(always)]
pub(super) fn arctangent<S: Simd>(tangents: f32x16<S>) -> f32x16<S> {
    let (simd, zero) = (tangents.simd, f32x16::splat(tangents.simd, 0.0));
    let (mut run, mut rise, mut coarse, mut fine) = (zero + 1.0, zero, zero, zero);
    for (start, direction, angle) in SECTORS {
        let is_in = tangents.simd_ge(start);
        run = is_in.select(f32x16::splat(simd, direction[0]), run);
        rise = is_in.select(f32x16::splat(simd, direction[1]), rise);
        coarse = is_in.select(f32x16::splat(simd, f32::from_bits(angle[0])), coarse);
        fine = is_in.select(f32x16::splat(simd, f32::from_bits(angle[1])), fine);
    }
    let rest = (run * tangents - rise) / (run + rise * tangents);
    let (square, fourth) = (rest * rest, (rest * rest) * (rest * rest));
    let even = square * (fourth * (fourth * SERIES[4] + SERIES[2]) + SERIES[0]);
    let odd = fourth * (fourth * SERIES[3] + SERIES[1]);
    let angles = coarse - ((rest * (even + odd) - fine) - rest);
    tangents.simd_ge(UPRIGHT).select(coarse, angles)
}

#[test]
fn it_gives_the_bits_of_libm() {
    let borders = SECTORS.map(|sector| sector.0).into_iter().chain([UPRIGHT, 1.0 / 4096.0]);
    let spread = (0..f32::INFINITY.to_bits()).step_by(9973).map(f32::from_bits);
    for tangent in borders.flat_map(|at| [at.next_down(), at]).chain(spread).chain([f32::INFINITY])
    {
        let level = fearless_simd::Level::new();
        let ours =
            fearless_simd::dispatch!(level, simd => arctangent(f32x16::splat(simd, tangent))[0]);
        assert_eq!(ours.to_bits(), libm::atanf(tangent).to_bits(), "{tangent}");
    }
}
