use rustc_hash::FxHashMap;

use crate::cell_set::{bit_range, set_bits};
use crate::tiles::Key;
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
    blocks: FxHashMap<Key, u64>,
    sorted: Vec<(Cell, u64)>,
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
            sorted: Vec::new(),
            changed_heights: Vec::new(),
        }
    }

    #[inline(always)]
    fn chunks_near(&self, cells: CellRect) -> CellRect {
        cells.grown(self.reach as u32).chunks(self.chunk_size as u32)
    }

    pub fn mark(&mut self, cells: CellRect) {
        for chunk in self.chunks_near(cells).cells() {
            *self.blocks.entry(Key::new(chunk.map(|c| c >> 3))).or_default() |= bit_in_block(chunk);
        }
    }

    pub fn mark_heights(&mut self, heightmap: &mut Heightfield) {
        let mut changed = std::mem::take(&mut self.changed_heights);
        heightmap.take_written(&mut changed);
        // A sample tilts its neighbours' normals, and each of those is a corner of four cells.
        changed.iter().for_each(|samples| self.mark(samples.grown(2)));
        self.changed_heights = changed;
    }

    /// Marks exactly the chunks within reach of a set bit of the strip.
    #[inline(always)]
    pub fn mark_strip(&mut self, [x, z]: Cell, rows: &[u64]) {
        let (size, reach, depth) = (self.chunk_size, self.reach, rows.len() as i32);
        let chunks = self.chunks_near(CellRect::new([x, z], [x + 63, z + depth - 1]));
        let (min, max) = (chunks.min(), chunks.max());
        for block_z in min[1] >> 3..(max[1] >> 3) + 1 {
            for block_x in min[0] >> 3..(max[0] >> 3) + 1 {
                let key = Key::new([block_x, block_z]);
                let marks = match self.blocks.get_mut(&key) {
                    Some(marks) => marks,
                    None => self.blocks.entry(key).or_default(),
                };
                let across = bit_range(min[0] - block_x * 8, (max[0] - block_x * 8).min(7));
                let down = bit_range((min[1] - block_z * 8) * 8, (max[1] - block_z * 8) * 8 + 7);
                // Only the chunks that are still clean need a look at the cells.
                let mut clean = (across * 0x0101_0101_0101_0101) & down & !*marks;
                while clean != 0 {
                    let row = clean.trailing_zeros() as i32 / 8;
                    let first = (block_z * 8 + row) * size - reach - z;
                    let band =
                        first.max(0) as usize..(first + size + 2 * reach).min(depth) as usize;
                    let columns = rows[band].iter().fold(0, |all, row| all | row);
                    for column in set_bits(across) {
                        let first = (block_x * 8 + column) * size - reach - x;
                        let hit = columns & bit_range(first, first + size + 2 * reach - 1) != 0;
                        *marks |= u64::from(hit) << (row * 8 + column);
                    }
                    clean &= !(0xff << (row * 8));
                }
            }
        }
    }

    pub fn take(&mut self, chunks: &mut Vec<Cell>) -> Dirty {
        chunks.clear();
        self.sorted.clear();
        self.sorted.extend(self.blocks.drain().map(|(key, marks)| (key.cell(), marks)));
        self.sorted.sort_unstable_by_key(|&([x, z], _)| [z, x]);
        for band in self.sorted.chunk_by(|(a, _), (b, _)| a[1] == b[1]) {
            for row in 0..8 {
                for &([x, z], word) in band {
                    let columns = set_bits(word >> (8 * row) & 0xff);
                    chunks.extend(columns.map(|column| [x * 8 + column, z * 8 + row]));
                }
            }
        }
        if std::mem::take(&mut self.everything) { Dirty::Everything } else { Dirty::Chunks }
    }
}

#[inline]
fn bit_in_block([x, z]: Cell) -> u64 {
    1 << ((z & 7) * 8 + (x & 7))
}
