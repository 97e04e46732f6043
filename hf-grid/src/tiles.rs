//! The sparse store under every container, with the journal that undo is made from.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{Cell, CellRect};

/// Cells per tile side. A row of occupancy is then one word.
pub(crate) const TILE: usize = 64;
pub(crate) const TILE_AREA: usize = TILE * TILE;

#[inline]
pub(crate) fn tile_of(cell: Cell) -> Cell {
    cell.map(|c| c >> TILE.ilog2())
}

#[inline]
pub(crate) fn tile_rect(tile: Cell) -> CellRect {
    CellRect::of_chunk(tile, TILE as u32)
}

/// A cell's column and row inside its tile.
#[inline]
pub(crate) fn within_tile(cell: Cell) -> [usize; 2] {
    cell.map(|c| c as usize % TILE)
}

#[inline]
pub(crate) fn index_in_tile(cell: Cell) -> usize {
    let [x, z] = within_tile(cell);
    z * TILE + x
}

/// One word hashes faster than an array does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(u64);

impl Key {
    #[inline]
    pub fn new([x, z]: Cell) -> Self {
        Self(u64::from(z as u32) << 32 | u64::from(x as u32))
    }

    pub fn cell(self) -> Cell {
        [self.0 as i32, (self.0 >> 32) as i32]
    }
}

/// The other state of some tiles. `None` stands for a tile that does not exist.
pub(crate) type TilePatch<T> = Vec<(Cell, Option<Box<T>>)>;

#[derive(Clone)]
pub(crate) struct Tiles<T> {
    map: FxHashMap<Key, Box<T>>,
    journal: Option<FxHashMap<Key, Option<Box<T>>>>,
}

impl<T> Default for Tiles<T> {
    fn default() -> Self {
        Self { map: FxHashMap::default(), journal: None }
    }
}

impl<T: PartialEq> PartialEq for Tiles<T> {
    fn eq(&self, other: &Self) -> bool {
        self.map == other.map
    }
}

impl<T> std::fmt::Debug for Tiles<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} tiles", self.map.len())
    }
}

impl<T: Clone + PartialEq> Tiles<T> {
    #[inline]
    pub fn get(&self, tile: Cell) -> Option<&T> {
        self.map.get(&Key::new(tile)).map(|boxed| &**boxed)
    }

    pub fn is_empty(&self) -> bool {
        self.map.is_empty()
    }

    /// In no fixed order, so only for results that don't depend on one.
    pub fn unordered(&self) -> impl Iterator<Item = (Cell, &T)> {
        self.map.iter().map(|(key, tile)| (key.cell(), &**tile))
    }

    /// The tiles that exist, row by row.
    pub fn keys(&self) -> Vec<Cell> {
        let mut keys: Vec<Cell> = self.map.keys().map(|key| key.cell()).collect();
        keys.sort_unstable_by_key(|&[x, z]| [z, x]);
        keys
    }

    #[inline]
    fn remember(&mut self, key: Key) {
        if let Some(journal) = &mut self.journal {
            journal.entry(key).or_insert_with(|| self.map.get(&key).cloned());
        }
    }

    #[inline]
    pub fn get_mut(&mut self, tile: Cell) -> Option<&mut T> {
        self.remember(Key::new(tile));
        self.map.get_mut(&Key::new(tile)).map(|boxed| &mut **boxed)
    }

    /// The square of four tiles from `[x, z]` on, row by row.
    #[inline(always)]
    pub fn get_square_mut(&mut self, [x, z]: Cell) -> [Option<&mut T>; 4] {
        let key = |right, down| Key::new([x + right, z + down]);
        let (a, b, c, d) = (key(0, 0), key(1, 0), key(0, 1), key(1, 1));
        if self.journal.is_some() {
            [a, b, c, d].into_iter().for_each(|key| self.remember(key));
        }
        self.map.get_disjoint_mut([&a, &b, &c, &d]).map(|tile| tile.map(|boxed| &mut **boxed))
    }

    #[inline]
    pub fn get_or_insert(&mut self, tile: Cell, blank: impl FnOnce() -> Box<T>) -> &mut T {
        self.remember(Key::new(tile));
        self.map.entry(Key::new(tile)).or_insert_with(blank)
    }

    pub fn remove(&mut self, tile: Cell) {
        self.remember(Key::new(tile));
        self.map.remove(&Key::new(tile));
    }

    pub fn begin(&mut self) {
        self.journal.get_or_insert_default();
    }

    /// The earlier state of each tile that differs from what it was at [`Self::begin`].
    pub fn finish(&mut self) -> TilePatch<T> {
        let journal = self.journal.take().unwrap_or_default();
        let mut patch: TilePatch<T> = journal
            .into_iter()
            .filter(|(key, old)| old.as_ref() != self.map.get(key))
            .map(|(key, old)| (key.cell(), old))
            .collect();
        patch.sort_unstable_by_key(|&(tile, _)| tile);
        patch
    }

    /// Exchanges the patch's tiles with the stored ones, and shows each pair to `swapped`.
    pub fn swap(
        &mut self,
        patch: &mut TilePatch<T>,
        mut swapped: impl FnMut(Cell, Option<&T>, Option<&T>),
    ) {
        for (tile, other) in patch {
            self.remember(Key::new(*tile));
            swapped(*tile, self.get(*tile), other.as_deref());
            *other = match (self.map.entry(Key::new(*tile)), other.take()) {
                (Entry::Occupied(mut stored), Some(new)) => Some(stored.insert(new)),
                (Entry::Occupied(stored), None) => Some(stored.remove()),
                (Entry::Vacant(vacant), new) => {
                    new.map(|new| vacant.insert(new));
                    None
                }
            };
        }
    }
}

/// One value per cell, where the default value costs nothing.
impl<V: Copy + Default + PartialEq> Tiles<[V; TILE_AREA]> {
    #[inline]
    pub fn value(&self, cell: Cell) -> V {
        self.get(tile_of(cell)).map_or_else(V::default, |tile| tile[index_in_tile(cell)])
    }

    /// Returns whether the value changed.
    pub fn set_value(&mut self, cell: Cell, value: V) -> bool {
        if self.value(cell) == value || !CellRect::WORLD.contains(cell) {
            return false;
        }
        let blank = V::default();
        let tile = self.get_or_insert(tile_of(cell), || Box::new([blank; TILE_AREA]));
        let index = index_in_tile(cell);
        tile[index] = value;
        // Erasing goes row by row, so a value that is left is most likely found just ahead.
        if value == blank && tile[index..].iter().chain(&tile[..index]).all(|&v| v == blank) {
            self.remove(tile_of(cell));
        }
        true
    }
}
