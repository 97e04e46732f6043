use rustc_hash::FxHashMap;

use crate::cell_set::{bit_range, set_bits};
use crate::{Cell, CellRect, Heightfield};

/// How much of a layer needs building again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dirty {
    /// Only the listed chunks, which may be none.
    Chunks,
    /// All of it, listed or not: the layer is new, a clone, or has new settings.
    Everything,
}

/// A set of chunks, as one word for each block of 8 by 8.
#[derive(Debug)]
pub(super) struct DirtyChunks {
    chunk_size: i32,
    reach: i32,
    everything: bool,
    blocks: FxHashMap<Cell, u64>,
    changed_heights: Vec<CellRect>,
}

/// Nobody has seen a clone yet, so all of it is news.
impl Clone for DirtyChunks {
    fn clone(&self) -> Self {
        Self::new(self.chunk_size as u32, self.reach as u32)
    }
}

impl DirtyChunks {
    pub fn new(chunk_size: u32, reach: u32) -> Self {
        Self {
            chunk_size: chunk_size as i32,
            reach: reach as i32,
            everything: true,
            blocks: FxHashMap::default(),
            changed_heights: Vec::new(),
        }
    }

    fn chunks_near(&self, cells: CellRect) -> CellRect {
        cells.grown(self.reach as u32).chunks(self.chunk_size as u32)
    }

    pub fn mark(&mut self, cells: CellRect) {
        for chunk in self.chunks_near(cells).cells() {
            *self.blocks.entry(chunk.map(|c| c >> 3)).or_default() |= bit_in_block(chunk);
        }
    }

    pub fn mark_heights(&mut self, heightmap: &mut Heightfield) {
        let mut changed = std::mem::take(&mut self.changed_heights);
        heightmap.take_changes(&mut changed);
        // A sample tilts its neighbours' normals, and each of those is a corner of four cells.
        changed.iter().for_each(|samples| self.mark(samples.grown(2)));
        self.changed_heights = changed;
    }

    /// Marks exactly the chunks within reach of a set bit of the strip.
    #[inline(always)]
    pub fn mark_strip(&mut self, [x, z]: Cell, rows: &[u64]) {
        let (size, reach, depth) = (self.chunk_size, self.reach, rows.len() as i32);
        let chunks = self.chunks_near(CellRect::new([x, z], [x + 63, z + depth - 1]));
        for block in chunks.chunks(8).cells() {
            let Some(part) = chunks.intersection(CellRect::of_chunk(block, 8)) else { continue };
            let mut marks = 0;
            for chunk_z in part.min()[1]..part.max()[1] + 1 {
                let first = chunk_z * size - reach - z;
                let band = first.max(0) as usize..(first + size + 2 * reach).min(depth) as usize;
                let columns = rows[band].iter().fold(0, |all, row| all | row);
                for chunk_x in part.min()[0]..part.max()[0] + 1 {
                    let first = chunk_x * size - reach - x;
                    let hit = columns & bit_range(first, first + size + 2 * reach - 1) != 0;
                    marks |= bit_in_block([chunk_x, chunk_z]) * u64::from(hit);
                }
            }
            *self.blocks.entry(block).or_default() |= marks;
        }
    }

    pub fn take(&mut self, chunks: &mut Vec<Cell>) -> Dirty {
        chunks.clear();
        for ([x, z], word) in self.blocks.drain() {
            chunks.extend(set_bits(word).map(|bit| [x * 8 + bit % 8, z * 8 + bit / 8]));
        }
        chunks.sort_unstable_by_key(|&[x, z]| [z, x]);
        if std::mem::take(&mut self.everything) { Dirty::Everything } else { Dirty::Chunks }
    }
}

#[inline]
fn bit_in_block([x, z]: Cell) -> u64 {
    1 << ((z & 7) * 8 + (x & 7))
}
