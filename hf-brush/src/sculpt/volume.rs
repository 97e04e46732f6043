use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use hf_grid::{CellRect, GridError, HeightTarget, SampleGrid, WORLD_LIMIT};

use crate::block::{Block, LANES};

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

    #[inline]
    pub(super) fn from_sums(sums: [[f32; LANES]; 2], grid: SampleGrid) -> Self {
        let area = f64::from(grid.spacing()[0]) * f64::from(grid.spacing()[1]);
        let volume =
            |lanes: &[f32; LANES]| lanes.iter().map(|&lane| f64::from(lane)).sum::<f64>() * area;
        let (net, gross) = (volume(&sums[0]), volume(&sums[1]));
        Self { cut: (gross - net) / 2.0, fill: (gross + net) / 2.0 }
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
    ground: &mut (impl HeightTarget + ?Sized),
    block: CellRect,
    heights: &mut Vec<f32>,
    moves: &mut Block,
    scale: f32,
) -> Result<Volume, GridError> {
    let count = heights.len();
    heights.resize(count.next_multiple_of(LANES), 0.0);
    moves[count..heights.len()].fill(0.0);
    let sums = dispatch!(Level::new(), simd => {
        let mut tally = Tally::new(simd);
        for (heights, moves) in heights.chunks_exact_mut(LANES).zip(moves.as_chunks().0) {
            let old = f32x16::from_slice(simd, heights);
            let new = (old + f32x16::load_array_ref(simd, moves) * scale).max(-WORLD_LIMIT).min(WORLD_LIMIT);
            new.store_slice(heights);
            tally.add(new - old);
        }
        tally.sums()
    });
    let volume = Volume::from_sums(sums, ground.grid());
    if !volume.is_zero() {
        ground.write(block, &heights[..count])?;
    }
    Ok(volume)
}

/// Adds up the changes in each lane, with their signs and without.
pub(super) struct Tally<S: Simd>([f32x16<S>; 2]);

impl<S: Simd> Tally<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); 2])
    }

    #[inline(always)]
    pub fn add(&mut self, changes: f32x16<S>) {
        self.0 = [self.0[0] + changes, self.0[1] + changes.abs()];
    }

    #[inline(always)]
    pub fn sums(self) -> [[f32; LANES]; 2] {
        [self.0[0].to_array(), self.0[1].to_array()]
    }
}
