//! How far each tool moves a sample.

use fearless_simd::{Level, dispatch};
use hf_grid::{CellRect, GridError, SampleGrid, WORLD_LIMIT};

use super::{Direction, Sculpt, Tool};
use crate::Curve;
use crate::area::Pass;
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
        let [weights, values] = self.blocks.each_mut().map(|block| &mut block[..heights.len()]);
        match &self.tool {
            Tool::Raise(by) => return Ok(*by),
            Tool::Holes(_) => return Ok(0.0),
            Tool::Smooth => {
                dispatch!(Level::new(), _simd => smooth(&self.snapshot, block, weights))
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

/// Opposite neighbours are added first, so level ground stays exact and mirrored ground mirrored.
#[inline(always)]
fn smooth(ground: &Snapshot, block: CellRect, weights: &mut [f32]) {
    let (width, stride) = (block.size()[0], ground.samples.size()[0]);
    let corner = ground.samples.index(block.min()) - stride - 1;
    for (z, weights) in weights.chunks_exact_mut(width).enumerate() {
        let row = |down: usize| &ground.heights[corner + (z + down) * stride..][..width + 2];
        let (above, level, below) = (row(0), row(1), row(2));
        for x in 0..width {
            let sides = (level[x] + level[x + 2]) + (above[x + 1] + below[x + 1]);
            let corners = (above[x] + below[x + 2]) + (above[x + 2] + below[x]);
            weights[x] *= (sides + corners - 8.0 * level[x + 1]) / 9.0;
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
