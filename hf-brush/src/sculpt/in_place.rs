//! Raising and smoothing under a plain round brush, in one pass over the ground's own memory.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use hf_grid::{CellRect, GridError, HeightTarget};

use super::moves::towards_mean;
use super::volume::Tally;
use super::{Sculpt, Tool, Volume};
use crate::block::{LANES, blocks};
use crate::brush::{Disc, PlacedBrush};
use crate::{Curve, Filter};

impl Sculpt {
    /// The tool must raise or smooth, and the brush must be a plain disc. Only a raise may have a filter,
    /// which may read only height and slope.
    pub(super) fn stamp_in_place(
        &mut self,
        ground: &mut (impl HeightTarget + ?Sized),
        brush: &PlacedBrush,
        filter: Option<&Filter>,
        samples: CellRect,
    ) -> Result<Volume, GridError> {
        let (grid, mut volume) = (ground.grid(), Volume::default());
        for block in blocks(samples).filter(|&block| brush.reaches(grid, block)) {
            // Whole vectors never cross a tile's edge. The columns that this adds get no weight.
            let ([left, top], [right, bottom], mask) = (block.min(), block.max(), LANES as i32 - 1);
            let wide = CellRect::new([left & !mask, top], [right | mask, bottom]);
            let (tool, snapshot) = (&self.tool, &self.snapshot);
            ground.edit(wide, &mut self.heights, &mut |heights, stride| {
                let sums = match (tool, filter) {
                    (&Tool::Raise(by), Some(&filter)) => dispatch!(Level::new(), simd => {
                        let disc = brush.disc(grid, wide, block, 1.0);
                        let (corner, width) = (snapshot.samples.index(wide.min()), snapshot.samples.size()[0]);
                        by_curve(simd, &disc, heights, stride, #[inline(always)] |weights, x, z| {
                            weights * filter.by_relief(simd, snapshot, grid, corner + z * width + x) * by
                        })
                    }),
                    (&Tool::Raise(by), None) => dispatch!(Level::new(), simd => {
                        let disc = brush.disc(grid, wide, block, by);
                        // Every move has one sign, so only their sum is needed.
                        let [net, _] = by_curve(simd, &disc, heights, stride, #[inline(always)] |moves, _, _| moves);
                        [net, net.map(f32::abs)]
                    }),
                    _ => dispatch!(Level::new(), simd => {
                        let disc = brush.disc(grid, wide, block, 1.0);
                        let (corner, width) = (snapshot.samples.index(wide.min()), snapshot.samples.size()[0]);
                        let before = &snapshot.heights[..];
                        by_curve(simd, &disc, heights, stride, #[inline(always)] |weights, x, z| {
                            weights * towards_mean(simd, before, corner + z * width + x, width)
                        })
                    }),
                };
                let moved = Volume::from_sums(sums, grid);
                volume += moved;
                !moved.is_zero()
            })?;
        }
        Ok(volume)
    }
}

#[inline(always)]
fn by_curve<S: Simd>(
    simd: S,
    disc: &Disc,
    heights: &mut [f32],
    stride: usize,
    moves: impl Fn(f32x16<S>, usize, usize) -> f32x16<S>,
) -> [[f32; LANES]; 2] {
    crate::curve::with_constant_curve!(disc.curve, |curve| sweep(
        simd, disc, curve, heights, stride, moves
    ))
}

/// Goes down each column of vectors, over only the rows that the disc reaches there.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    disc: &Disc,
    curve: Curve,
    heights: &mut [f32],
    stride: usize,
    moves: impl Fn(f32x16<S>, usize, usize) -> f32x16<S>,
) -> [[f32; LANES]; 2] {
    let mut tally = Tally::new(simd);
    for x in (0..disc.width).step_by(LANES) {
        let (rows, squares) = disc.column(simd, x);
        // Three rows are under way at once, so that each long wait overlaps other work.
        let mut weights = disc.weights(curve, disc.distances(squares, rows.start));
        let mut distances = disc.distances(squares, rows.start + 1);
        // One test of the index, which the compiler can see is enough.
        let (mut at, mut z) = (rows.start * stride + x, rows.start);
        let end = (rows.end * stride).min(heights.len().saturating_sub(LANES - 1));
        while at < end {
            let heights = &mut heights[at..at + LANES];
            let old = f32x16::from_slice(simd, heights);
            let new = old + moves(weights, x, z);
            new.store_slice(heights);
            tally.add(new - old);
            weights = disc.weights(curve, distances);
            distances = disc.distances(squares, z + 2);
            (at, z) = (at + stride, z + 1);
        }
    }
    tally.sums()
}
