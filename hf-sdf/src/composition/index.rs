use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::extent::Extent;

const END: u32 = u32::MAX;

/// The cells of a level are two to that power metres wide.
type Key = (u32, [i64; 2]);

/// Grids of every power of two. An extent is listed once: by its least corner, in the finest grid
/// whose cells are as large as it is. The lists are linked, so a move needs no memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    heads: FxHashMap<Key, u32>,
    /// Each slot's extent, and the next slot in its cell.
    slots: Vec<(Extent, u32)>,
    /// A bit for each level that has been used.
    levels: u64,
}

fn cell(point: DVec2, level: u32) -> [i64; 2] {
    point.to_array().map(|metres| metres.floor() as i64 >> level)
}

fn key(extent: &Extent) -> Key {
    let level = (extent.size().max_element() as u64 + 1).next_power_of_two().ilog2();
    (level, cell(extent.min, level))
}

impl Index {
    /// Moves a slot, or adds the next one.
    pub fn set(&mut self, slot: usize, extent: Extent) {
        if slot == self.slots.len() {
            self.slots.push((extent, END));
            // A table that is under half full tidies itself without growing.
            self.heads.reserve(2 * self.slots.len() + 2 - self.heads.len());
        } else {
            self.unlink(slot);
        }
        let key = key(&extent);
        self.levels |= 1 << key.0;
        self.slots[slot] = (extent, self.heads.insert(key, slot as u32).unwrap_or(END));
    }

    fn unlink(&mut self, slot: usize) {
        let (key, next) = (key(&self.slots[slot].0), self.slots[slot].1);
        let before = self.list(key).find(|&other| self.slots[other as usize].1 == slot as u32);
        match before {
            Some(before) => self.slots[before as usize].1 = next,
            None if next == END => _ = self.heads.remove(&key),
            None => _ = self.heads.insert(key, next),
        }
    }

    fn list(&self, key: Key) -> impl Iterator<Item = u32> {
        let next = |&slot: &u32| Some(self.slots[slot as usize].1).filter(|&next| next != END);
        std::iter::successors(self.heads.get(&key).copied(), next)
    }

    /// Those of the first `count` of `found` that meet an extent. They replace the rest of it.
    pub fn narrow<'a>(&self, extent: Extent, found: &'a mut Vec<u32>, count: usize) -> &'a [u32] {
        found.truncate(count);
        for index in 0..count {
            if self.slots[found[index] as usize].0.meets(&extent) {
                found.push(found[index]);
            }
        }
        &found[count..]
    }

    /// Replaces the contents of `out` with the slots that meet an extent, in order.
    pub fn find(&self, extent: Extent, out: &mut Vec<u32>) {
        out.clear();
        let meets = |&slot: &u32| self.slots[slot as usize].0.meets(&extent);
        for level in
            (0..u64::BITS - self.levels.leading_zeros()).filter(|l| self.levels >> l & 1 == 1)
        {
            let ([left, top], [right, bottom]) = (cell(extent.min, level), cell(extent.max, level));
            if (right - left + 2).saturating_mul(bottom - top + 2) > self.slots.len() as i64 {
                out.clear();
                return out.extend((0..self.slots.len() as u32).filter(meets));
            }
            for z in top - 1..=bottom {
                for x in left - 1..=right {
                    out.extend(self.list((level, [x, z])).filter(meets));
                }
            }
        }
        out.sort_unstable();
    }
}
