use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use hf_grid::{CellRect, GridError, HeightTarget, WORLD_LIMIT};

use crate::block::Block;

/// The earth that a tool moved, in cubic metres. Each sample stands for one quad's area.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// What was taken away.
    pub cut: f64,
    /// What was added.
    pub fill: f64,
}

impl Volume {
    /// Whether no height changed.
    pub fn is_zero(&self) -> bool {
        self.cut == 0.0 && self.fill == 0.0
    }
}

impl std::ops::AddAssign for Volume {
    fn add_assign(&mut self, other: Self) {
        self.cut += other.cut;
        self.fill += other.fill;
    }
}

/// Adds `scale` times `moves` to a block's `heights`, and writes them back if any changed.
pub(crate) fn move_ground(
    ground: &mut impl HeightTarget,
    block: CellRect,
    heights: &mut Vec<f32>,
    moves: &mut Block,
    scale: f32,
) -> Result<Volume, GridError> {
    let count = heights.len();
    heights.resize(count.next_multiple_of(8), 0.0);
    moves[count..heights.len()].fill(0.0);
    let sums = dispatch!(Level::new(), simd => add_moves(simd, heights, moves, scale));
    let [across, down] = ground.grid().spacing().map(f64::from);
    let [cut, fill] =
        sums.map(|lanes| lanes.map(f64::from).iter().sum::<f64>().abs() * across * down);
    let volume = Volume { cut, fill };
    if !volume.is_zero() {
        ground.write(block, &heights[..count])?;
    }
    Ok(volume)
}

/// Sums in eight lanes on every machine, so that the totals do not follow the vector width.
#[inline(always)]
fn add_moves<S: Simd>(simd: S, heights: &mut [f32], moves: &Block, scale: f32) -> [[f32; 8]; 2] {
    let zero = f32x8::splat(simd, 0.0);
    let (mut cut, mut fill) = (zero, zero);
    for (heights, moves) in heights.as_chunks_mut::<8>().0.iter_mut().zip(moves.as_chunks::<8>().0)
    {
        let old = f32x8::load_array_ref(simd, heights);
        // Subtracting keeps a height of -0 as it is where nothing moves.
        let new = old - (zero - f32x8::load_array_ref(simd, moves) * scale);
        let new = new.max(-WORLD_LIMIT).min(WORLD_LIMIT);
        new.store_array(heights);
        (cut, fill) = (cut + (new - old).min(zero), fill + (new - old).max(zero));
    }
    [cut.to_array(), fill.to_array()]
}
