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
        self.paint_strip(cell, &[1], present)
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
        self.paint_watched(origin, rows, present, |_, _| {})
    }

    /// Like [`Self::paint_strip`], and shows `changed` each strip of cells that flipped.
    #[inline(always)]
    pub(crate) fn paint_watched(
        &mut self,
        origin: Cell,
        rows: &[u64],
        present: bool,
        mut changed: impl FnMut(Cell, &[u64]),
    ) -> bool {
        let mut flips = [0; TILE];
        let mut any = false;
        split_strip(
            origin,
            rows,
            #[inline(always)]
            |at, piece| {
                let flips = &mut flips[..piece.rows.len()];
                if self.paint_tile(tile_of(at), within_tile(at)[1], piece.rows(), present, flips) {
                    changed(at, flips);
                    any = true;
                }
            },
        );
        any
    }

    #[inline(always)]
    fn paint_tile(
        &mut self,
        key: Cell,
        first_row: usize,
        mask: impl Iterator<Item = u64>,
        present: bool,
        flips: &mut [u64],
    ) -> bool {
        let tile = if present {
            self.tiles.get_or_insert(key, || Box::new([0; TILE]))
        } else {
            let Some(tile) = self.tiles.get_mut(key) else { return false };
            tile
        };
        let wanted = if present { u64::MAX } else { 0 };
        let (mut flipped, mut left) = (0, 0);
        for ((row, flip), mask) in tile[first_row..].iter_mut().zip(flips).zip(mask) {
            *flip = (*row ^ wanted) & mask;
            *row ^= *flip;
            flipped |= *flip;
            left |= *row;
        }
        if left == 0 && tile.iter().all(|&row| row == 0) {
            self.tiles.remove(key);
        }
        flipped != 0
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

/// The part of a strip that lies in one tile.
pub(crate) struct Piece<'a> {
    rows: &'a [u64],
    keep: u64,
    shift: u32,
}

impl Piece<'_> {
    /// The rows, in the tile's columns.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = u64> {
        self.rows.iter().map(|row| (row & self.keep).rotate_left(self.shift))
    }
}

/// Shows `visit` each piece of a strip that has a set bit, with the first cell of its first row.
#[inline(always)]
pub(crate) fn split_strip(origin: Cell, rows: &[u64], mut visit: impl FnMut(Cell, Piece)) {
    let last_row = origin[1].saturating_add_unsigned(rows.len().saturating_sub(1) as u32);
    let whole = CellRect::new(origin, [origin[0].saturating_add(63), last_row]);
    let Some(area) = whole.intersection(CellRect::WORLD).filter(|_| !rows.is_empty()) else {
        return;
    };
    let columns = bit_range(area.min()[0] - origin[0], area.max()[0] - origin[0]);
    let mut rest = &rows[area.min()[1].abs_diff(origin[1]) as usize..][..area.size()[1]];
    let mut z = area.min()[1];
    let shift = within_tile(origin)[0] as u32;
    let (x, left_columns) = (origin[0] - shift as i32, u64::MAX >> shift);
    while !rest.is_empty() {
        let (rows, later) = rest.split_at(rest.len().min(TILE - within_tile([0, z])[1]));
        let used = rows.iter().fold(0, |all, row| all | row) & columns;
        for (x, keep) in [(x, used & left_columns), (x + TILE as i32, used & !left_columns)] {
            if keep != 0 {
                visit([x, z], Piece { rows, keep, shift });
            }
        }
        (rest, z) = (later, z + rows.len() as i32);
    }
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
