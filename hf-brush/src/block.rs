//! Tools work through an area in blocks that fit the fastest cache and line up with storage tiles.

use fearless_simd::{f32x16, prelude::*};
use hf_grid::CellRect;

/// The values in a vector. It is the same on every machine, so that sums are too.
pub(crate) const LANES: usize = 16;

pub(crate) const SIDE: usize = 64;

/// One value per sample of a block, row by row, and room for a last row to run over.
pub(crate) type Block = [f32; SIDE * SIDE + SIDE];

pub(crate) static BLANK: Block = [0.0; SIDE * SIDE + SIDE];

pub(crate) fn blocks(samples: CellRect) -> impl Iterator<Item = CellRect> {
    samples.split(SIDE as u32).map(|(_, block)| block)
}

/// The rows of `part` in a row-major buffer that covers `whole`.
pub(crate) fn rows(
    part: CellRect,
    whole: CellRect,
) -> impl Iterator<Item = std::ops::Range<usize>> {
    let ([width, depth], first, stride) = (part.size(), whole.index(part.min()), whole.size()[0]);
    (0..depth).map(move |row| first + row * stride..first + row * stride + width)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    load_any(simd, values, at)
}

/// A vector of any width.
#[inline(always)]
pub(crate) fn load_any<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    values: &[f32],
    at: usize,
) -> V {
    V::from_slice(simd, &values[at..at + V::LEN])
}

/// The values at `at` in a row-major buffer, and those of their eight neighbours in opposite pairs:
/// along x, along z, and along the two diagonals.
#[inline(always)]
pub(crate) fn around<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    values: &[f32],
    at: usize,
    stride: usize,
) -> (V, [V; 8]) {
    let above = &values[at - stride - 1..at - stride + V::LEN + 1];
    let level = &values[at - 1..at + V::LEN + 1];
    let below = &values[at + stride - 1..at + stride + V::LEN + 1];
    let neighbours = [
        load_any(simd, level, 0),
        load_any(simd, level, 2),
        load_any(simd, above, 1),
        load_any(simd, below, 1),
        load_any(simd, above, 0),
        load_any(simd, below, 2),
        load_any(simd, above, 2),
        load_any(simd, below, 0),
    ];
    (load_any(simd, level, 1), neighbours)
}

/// Adds opposite neighbours first, so that level ground stays exact and mirrored ground mirrored.
#[inline(always)]
pub(crate) fn total<V: std::ops::Add<Output = V>>([a, b, c, d, e, f, g, h]: [V; 8]) -> V {
    ((a + b) + (c + d)) + ((e + f) + (g + h))
}
