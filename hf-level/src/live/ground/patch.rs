//! The part of a tile that a step wrote. Most strokes touch little of a tile, so far more of these fit the cache.

use hf_grid::{CellRect, HeightSource, Heightfield};

use crate::ground::Sheet;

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

    /// Turns the heights of a tile before the step into those after it.
    pub fn apply(&self, sheet: &mut Sheet, tile: CellRect) {
        let Sheet::Heights(heights) = sheet else { unreachable!("only heights are patched") };
        let rows = heights[tile.index(self.part.min())..].chunks_mut(tile.size()[0]);
        for (row, new) in rows.zip(self.heights.chunks_exact(self.part.size()[0])) {
            row[..new.len()].copy_from_slice(new);
        }
    }
}
