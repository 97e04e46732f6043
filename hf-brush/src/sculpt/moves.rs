//! How far each tool moves a sample.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use hf_grid::{CellRect, GridError, SampleGrid, WORLD_LIMIT};

use super::{Direction, Sculpt, Tool};
use crate::Curve;
use crate::area::Pass;
use crate::block::{LANES, around, total};
use crate::snapshot::Snapshot;

impl Sculpt {
    /// Turns the block's weights into moves, and returns a factor that they still need.
    pub(super) fn weights_to_moves(
        &mut self,
        pass: &Pass,
        grid: SampleGrid,
        block: CellRect,
    ) -> Result<f32, GridError> {
        let heights = &self.heights[..];
        let [weights, values] = &mut self.blocks[..] else { unreachable!("there are two") };
        let [weights, values] = [weights, values].map(|block| &mut block[..heights.len()]);
        match &self.tool {
            Tool::Raise(by) => return Ok(*by),
            Tool::Holes(_) => return Ok(0.0),
            Tool::Smooth => {
                dispatch!(Level::new(), simd => smooth(simd, &self.snapshot, block, weights))
            }
            Tool::Level { given, direction, relief } => {
                values.fill(given.or(self.start_height).unwrap_or(0.0));
                if let Some((mask, metres)) = relief {
                    for (goal, sample) in values.iter_mut().zip(block.cells()) {
                        let rise = mask.0.value(pass.uv(grid.position(sample))) * metres;
                        *goal +=
                            if rise.is_nan() { 0.0 } else { rise.clamp(-WORLD_LIMIT, WORLD_LIMIT) };
                    }
                }
                dispatch!(Level::new(), _simd => approach(values, *direction, heights, weights));
            }
            &Tool::Terrace { step, tread } => {
                dispatch!(Level::new(), _simd => terrace(step, tread, heights, weights))
            }
            Tool::Noise(noise, amplitude) => {
                noise.fill(grid, block, values)?;
                weights.iter_mut().zip(values).for_each(|(weight, value)| *weight *= *value);
                return Ok(*amplitude);
            }
        }
        Ok(1.0)
    }
}

#[inline(always)]
pub(super) fn towards_mean<S: Simd>(
    simd: S,
    heights: &[f32],
    at: usize,
    stride: usize,
) -> f32x16<S> {
    let (height, neighbours) = around::<S, f32x16<S>>(simd, heights, at, stride);
    (total(neighbours) - height * 8.0) * (1.0 / 9.0)
}

/// The snapshot must reach to the end of each row's last vector.
#[inline(always)]
fn smooth<S: Simd>(simd: S, ground: &Snapshot, block: CellRect, weights: &mut [f32]) {
    let (corner, stride) = (ground.samples.index(block.min()), ground.samples.size()[0]);
    for (z, row) in weights.chunks_exact_mut(block.size()[0]).enumerate() {
        for (x, weights) in (0..).step_by(LANES).zip(row.chunks_mut(LANES)) {
            let moves = towards_mean(simd, &ground.heights, corner + z * stride + x, stride);
            weights.iter_mut().zip(moves.to_array()).for_each(|(weight, by)| *weight *= by);
        }
    }
}

#[inline(always)]
fn approach(goals: &[f32], direction: Direction, heights: &[f32], weights: &mut [f32]) {
    let (rises, falls) = (direction != Direction::Down, direction != Direction::Up);
    for ((weight, goal), height) in weights.iter_mut().zip(goals).zip(heights) {
        let allowed = if goal > height { rises } else { falls };
        *weight *= if allowed { goal - height } else { 0.0 };
    }
}

#[inline(always)]
fn terrace(step: f32, tread: f32, heights: &[f32], weights: &mut [f32]) {
    let steepness = 1.0 / (1.0 - tread).max(1e-6);
    for (weight, height) in weights.iter_mut().zip(heights) {
        let (steps, below) = (height / step, (height / step).floor());
        let riser = 1.0 - Curve::Smooth.at((steps - below - tread / 2.0) * steepness);
        *weight *= (below + riser) * step - height;
    }
}
