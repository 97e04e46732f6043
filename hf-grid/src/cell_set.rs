use fearless_simd::{Level, dispatch, prelude::*, u64x4};

use crate::tiles::{TILE, TilePatch, Tiles, tile_of, tile_rect, within_tile};
use crate::{Cell, CellRect};

pub(crate) type BitTile = [u64; TILE];

/// A sparse set of cells, stored as one bit each and worked a word at a time.
///
/// A *strip* is a slice of words, one per row, that covers 64 columns. Bit `i` of word `j` of the
/// strip at `[x, z]` is the cell `[x + i, z + j]`.
///
/// ```
/// let mut cells = hf_grid::CellSet::new();
/// cells.paint_strip([-1, 5], &[0b111, 0b010], true);
/// assert_eq!(cells.iter().collect::<Vec<_>>(), [[-1, 5], [0, 5], [1, 5], [0, 6]]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CellSet {
    pub(crate) tiles: Tiles<BitTile>,
}

impl CellSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the cell is in the set.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        let [x, z] = within_tile(cell);
        self.tiles.get(tile_of(cell)).is_some_and(|tile| tile[z] >> x & 1 == 1)
    }

    /// Adds or removes one cell, and returns whether that changed it.
    pub fn set(&mut self, cell: Cell, present: bool) -> bool {
        if self.contains(cell) == present || !CellRect::WORLD.contains(cell) {
            return false;
        }
        let [x, z] = within_tile(cell);
        let tile = self.tiles.get_or_insert(tile_of(cell), || Box::new([0; TILE]));
        tile[z] ^= 1 << x;
        if tile[z] == 0 && is_blank(tile) {
            self.tiles.remove(tile_of(cell));
        }
        true
    }

    /// The number of cells.
    pub fn len(&self) -> u64 {
        let words = self.tiles.unordered().flat_map(|(_, tile)| tile);
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The least rectangle round all cells.
    pub fn bounds(&self) -> Option<CellRect> {
        let of_tile = |(tile, rows): (Cell, &BitTile)| {
            let [x, z] = tile_rect(tile).min();
            let columns = rows.iter().fold(0, |all, row| all | row);
            let first = rows.iter().position(|&row| row != 0)? as i32;
            let last = rows.iter().rposition(|&row| row != 0)? as i32;
            Some(CellRect::new(
                [x + columns.trailing_zeros() as i32, z + first],
                [x + columns.ilog2() as i32, z + last],
            ))
        };
        self.tiles.unordered().filter_map(of_tile).reduce(|a, b| a.union(b))
    }

    /// Every cell, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        let mut words = Vec::new();
        for (tile, rows) in self.tiles.unordered() {
            let [x, z] = tile_rect(tile).min();
            words
                .extend((z..).zip(rows).filter(|(_, row)| **row != 0).map(|(z, &row)| (z, x, row)));
        }
        words.sort_unstable();
        words.into_iter().flat_map(|(z, x, word)| set_bits(word).map(move |bit| [x + bit, z]))
    }

    /// Strips that together hold the set, each cell once, in rows of strips.
    pub fn strips(&self) -> impl Iterator<Item = (Cell, &[u64])> {
        let strip = |tile| Some((tile_rect(tile).min(), &self.tiles.get(tile)?[..]));
        self.tiles.keys().into_iter().filter_map(strip)
    }

    /// Fills `rows` with the strip at `origin`.
    #[inline]
    pub fn read_strip(&self, origin: Cell, rows: &mut [u64]) {
        const BLANK: BitTile = [0; TILE];
        let [tile_x, mut tile_z] = tile_of(origin);
        let [shift, mut first] = within_tile(origin);
        let mut rest = rows;
        while !rest.is_empty() {
            let (part, later) = rest.split_at_mut(rest.len().min(TILE - first));
            let tile =
                |x| &self.tiles.get([x, tile_z]).unwrap_or(&BLANK)[first..first + part.len()];
            if shift == 0 {
                part.copy_from_slice(tile(tile_x));
            } else {
                let (left, right) = (tile(tile_x), tile(tile_x + 1));
                for (row, (left, right)) in part.iter_mut().zip(left.iter().zip(right)) {
                    *row = left >> shift | right << (TILE - shift);
                }
            }
            (rest, first, tile_z) = (later, 0, tile_z + 1);
        }
    }

    /// Adds or removes the cells that are set in the strip at `origin`, and returns whether any
    /// changed. Cells beyond [`crate::CELL_LIMIT`] are left out.
    pub fn paint_strip(&mut self, origin: Cell, rows: &[u64], present: bool) -> bool {
        dispatch!(Level::new(), simd => self.paint_watched(simd, origin, rows, present, |_, _| {}))
    }

    /// Like [`Self::paint_strip`], and shows `changed` each strip of cells that flipped.
    #[inline(always)]
    pub(crate) fn paint_watched<S: Simd>(
        &mut self,
        simd: S,
        origin: Cell,
        rows: &[u64],
        present: bool,
        mut changed: impl FnMut(Cell, &[u64]),
    ) -> bool {
        let Some(([x, top], rows, columns)) = clip_strip(origin, rows) else { return false };
        let mut any = false;
        for (z, rows) in (top..).step_by(TILE).zip(rows.chunks(TILE)) {
            // Blank rows are put round the strip, so that it falls into whole vectors of a tile.
            let blanks = within_tile([x, z])[1] % 4;
            let mut padded = [[0; 4]; TILE / 4 + 1];
            padded.as_flattened_mut()[blanks..][..rows.len()].copy_from_slice(rows);
            let groups = &mut padded[..(rows.len() + 3).div_ceil(4)];
            if self.paint_groups(simd, [x, z - blanks as i32], groups, columns, present) {
                changed([x, z], &padded.as_flattened()[blanks..][..rows.len()]);
                any = true;
            }
        }
        any
    }

    /// Paints rows in groups of four, from a row that is a multiple of four, and leaves in `groups`
    /// the cells that flipped. All four tiles are found first, so that their cache misses overlap.
    #[inline(always)]
    fn paint_groups<S: Simd>(
        &mut self,
        simd: S,
        origin: Cell,
        groups: &mut [[u64; 4]],
        columns: u64,
        present: bool,
    ) -> bool {
        const GROUPS: usize = TILE / 4;
        let ([x, z], [shift, row]) = (tile_of(origin), within_tile(origin));
        let (first, shift, unshift) = (row / 4, shift as u32, (TILE - shift) as u32 % 64);
        let key = |i: usize| [x + i as i32 % 2, z + i as i32 / 2];
        let sides = [columns & u64::MAX >> shift, columns & !(u64::MAX >> shift)];
        let (upper, lower) = groups.split_at_mut(groups.len().min(GROUPS - first));
        let mut tiles = self.tiles.get_square_mut([x, z]);
        if present && tiles.iter().any(Option::is_none) {
            let used =
                [&upper, &lower].map(|part| part.as_flattened().iter().fold(0, |a, b| a | b));
            let missing = tiles.map(|tile| tile.is_none());
            for i in (0..4).filter(|&i| missing[i] && used[i / 2] & sides[i % 2] != 0) {
                self.tiles.get_or_insert(key(i), || Box::new([0; TILE]));
            }
            tiles = self.tiles.get_square_mut([x, z]);
        }

        let wanted = if present { u64::MAX } else { 0 };
        let (mut flipped, mut spare) = (u64x4::splat(simd, 0), [None, None]);
        let [top_left, top_right, bottom_left, bottom_right] = &mut tiles;
        let halves = [(upper, first, top_left, top_right), (lower, 0, bottom_left, bottom_right)];
        for (groups, first, left, right) in halves {
            // A missing tile is stood in for by a spare one, in which nothing is painted.
            let keep_left = if left.is_some() { sides[0] } else { 0 };
            let keep_right = if right.is_some() { sides[1] } else { 0 };
            let [spare_left, spare_right] = &mut spare;
            let left = left.as_deref_mut().unwrap_or_else(|| spare_left.get_or_insert([0; TILE]));
            let right =
                right.as_deref_mut().unwrap_or_else(|| spare_right.get_or_insert([0; TILE]));
            let stored = left.as_chunks_mut::<4>().0[first..]
                .iter_mut()
                .zip(&mut right.as_chunks_mut::<4>().0[first..]);
            for ((left, right), group) in stored.zip(groups) {
                let mask = u64x4::load_array_ref(simd, group);
                let (old_left, old_right) =
                    (u64x4::load_array_ref(simd, left), u64x4::load_array_ref(simd, right));
                let flip_left = (old_left ^ wanted) & (mask & keep_left) << shift;
                let flip_right = (old_right ^ wanted) & (mask & keep_right) >> unshift;
                (old_left ^ flip_left).store_array(left);
                (old_right ^ flip_right).store_array(right);
                let flips = flip_left >> shift | flip_right << unshift;
                flips.store_array(group);
                flipped |= flips;
            }
        }
        let any = flipped.simd_eq(0).any_false();
        if any && !present {
            // The rows just painted are in the cache, and nearly always settle it.
            let mut emptied = [false; 4];
            for (i, tile) in tiles.into_iter().enumerate() {
                let painted = if i < 2 { TILE - 1 } else { 0 };
                emptied[i] = tile.is_some_and(|rows| rows[painted] == 0 && is_blank(rows));
            }
            (0..4).filter(|&i| emptied[i]).for_each(|i| self.tiles.remove(key(i)));
        }
        any
    }

    /// Swaps a patch in, and shows `changed` each strip of cells that flipped.
    pub(crate) fn swap(
        &mut self,
        patch: &mut TilePatch<BitTile>,
        mut changed: impl FnMut(Cell, &[u64]),
    ) {
        self.tiles.swap(patch, |tile, a, b| {
            let row = |tile: Option<&BitTile>, z: usize| tile.map_or(0, |rows| rows[z]);
            let flips: BitTile = std::array::from_fn(|z| row(a, z) ^ row(b, z));
            changed(tile_rect(tile).min(), &flips);
        });
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::new();
        for cell in cells {
            set.set(cell, true);
        }
        set
    }
}

/// The rows of a strip that can be stored, their origin, and the columns that can be stored.
#[inline(always)]
pub(crate) fn clip_strip(origin: Cell, rows: &[u64]) -> Option<(Cell, &[u64], u64)> {
    let last_row = origin[1].saturating_add_unsigned(rows.len().checked_sub(1)? as u32);
    let whole = CellRect::new(origin, [origin[0].saturating_add(63), last_row]);
    let area = whole.intersection(CellRect::WORLD)?;
    let columns = bit_range(area.min()[0] - origin[0], area.max()[0] - origin[0]);
    let rows = &rows[area.min()[1].abs_diff(origin[1]) as usize..][..area.size()[1]];
    Some(([origin[0], area.min()[1]], rows, columns))
}

#[inline(always)]
fn is_blank(tile: &BitTile) -> bool {
    tile.iter().fold(0, |all, row| all | row) == 0
}

/// The bits from `first` to `last`, both included. The range must touch `0..64`.
#[inline]
pub(crate) fn bit_range(first: i32, last: i32) -> u64 {
    u64::MAX << first.max(0) & u64::MAX >> (63 - last.min(63))
}

/// The places of a word's set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as i32)?;
        word &= word - 1;
        Some(bit)
    })
}
