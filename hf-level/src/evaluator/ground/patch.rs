//! The part of a tile that a step wrote. Most strokes touch little of a tile, so far more of these fit the cache.

use hf_grid::{CellRect, HeightSource, Heightfield};

use super::effects::TileEffect;
use crate::Terrain;
use crate::ground::{TILE, TileData};

pub(super) struct Patch {
    part: CellRect,
    heights: Vec<f32>,
}

impl Patch {
    pub fn of(ground: &Heightfield, part: CellRect) -> Self {
        let mut heights = Vec::new();
        ground.read(part, &mut heights);
        Self { part, heights }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heights[..])
    }

    /// What the step did to a tile. `old` has some samples round the patch as they were before it.
    pub fn effect(&self, old: &TileData, samples: CellRect, terrain: &Terrain) -> TileEffect {
        let TileData::Heights(old) = old else { unreachable!("only heights are patched") };
        let (width, [mut cuts, mut fills]) = (self.part.size()[0], [[0.0f32; TILE as usize]; 2]);
        let rows = old[samples.index(self.part.min())..].chunks(samples.size()[0]);
        for (old, new) in rows.zip(self.heights.chunks_exact(width)) {
            for ((cut, fill), (old, new)) in
                cuts.iter_mut().zip(&mut fills).zip(old.iter().zip(new))
            {
                *cut += if old > new { old - new } else { 0.0 };
                *fill += if new > old { new - old } else { 0.0 };
            }
        }
        let sum = |columns: [f32; _]| columns[..width].iter().map(|&sum| f64::from(sum)).sum();
        TileEffect::of_heights([sum(cuts), sum(fills)], terrain)
    }

    /// Turns the heights of a tile before the step into those after it.
    pub fn apply(&self, sheet: &mut TileData, tile: CellRect) {
        let TileData::Heights(heights) = sheet else { unreachable!("only heights are patched") };
        let rows = heights[tile.index(self.part.min())..].chunks_mut(tile.size()[0]);
        for (row, new) in rows.zip(self.heights.chunks_exact(self.part.size()[0])) {
            row[..new.len()].copy_from_slice(new);
        }
    }
}
