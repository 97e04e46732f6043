use rustc_hash::FxHashMap;

use crate::cell_set::{BitTile, bit_range};
use crate::tiles::{Key, TILE, tile_of, tile_rect, within_tile};
use crate::{Cell, CellRect, CellSet, GridError};
use fearless_simd::{Level, dispatch};

/// Room for a square of 16,384 cells wherever it lies.
const MAX_TILES: usize = 257 * 257;

impl CellSet {
    /// The cells that are joined to `start` by their sides and are, like it, all in the set or all
    /// out of it. The search stays inside `within`.
    ///
    /// Fails once the area spreads over more ground than a square of 16,384 cells covers.
    ///
    /// ```
    /// use hf_grid::{CellRect, CellSet};
    ///
    /// let cells: CellSet = [[0, 0], [1, 0], [2, 1]].into_iter().collect();
    /// assert_eq!(cells.connected([0, 0], CellRect::WORLD)?.len(), 2);
    /// assert_eq!(cells.connected([0, 1], CellRect::new([0, 0], [2, 1]))?.len(), 2);
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn connected(&self, start: Cell, within: CellRect) -> Result<CellSet, GridError> {
        let Some(within) = within.intersection(CellRect::WORLD).filter(|r| r.contains(start))
        else {
            return Ok(CellSet::new());
        };
        let mut flood = Flood {
            cells: self,
            invert: if self.contains(start) { 0 } else { u64::MAX },
            within,
            index: FxHashMap::default(),
            tiles: Vec::new(),
            queue: Default::default(),
        };
        let [x, z] = within_tile(start);
        flood.offer(tile_of(start), |tile| tile.seed(z, 1 << x));
        dispatch!(Level::new(), _simd => flood.run())?;
        let mut area = CellSet::new();
        for tile in flood.tiles {
            if tile.reached.iter().any(|&row| row != 0) {
                area.tiles.get_or_insert(tile.key, || tile.reached);
            }
        }
        Ok(area)
    }
}

struct Flood<'a> {
    cells: &'a CellSet,
    invert: u64,
    within: CellRect,
    index: FxHashMap<Key, usize>,
    tiles: Vec<FloodTile<'a>>,
    queue: std::collections::VecDeque<usize>,
}

struct FloodTile<'a> {
    key: Cell,
    cells: &'a BitTile,
    invert: u64,
    /// The columns and the rows that lie inside the bounds.
    inside: [u64; 2],
    reached: Box<BitTile>,
    /// The rows with reached cells that have not spread yet.
    waiting: u64,
}

impl Flood<'_> {
    #[inline(always)]
    fn run(&mut self) -> Result<(), GridError> {
        while let Some(next) = self.queue.pop_front() {
            if self.tiles.len() > MAX_TILES {
                let cells = |tiles: usize| (tiles * TILE * TILE) as u64;
                let (cells, limit) = (cells(self.tiles.len()), cells(MAX_TILES));
                return Err(GridError::TooLarge { cells, limit });
            }
            let tile = &mut self.tiles[next];
            let [grown, left, right] = tile.spread();
            let ([x, z], top, bottom) = (tile.key, tile.reached[0], tile.reached[TILE - 1]);
            if grown & 1 != 0 {
                self.offer([x, z - 1], |tile| tile.seed(TILE - 1, top));
            }
            if grown >> 63 != 0 {
                self.offer([x, z + 1], |tile| tile.seed(0, bottom));
            }
            for (rows, x, column) in [(left, x - 1, 1 << 63), (right, x + 1, 1)] {
                if rows != 0 {
                    self.offer([x, z], |tile| tile.seed_column(rows, column));
                }
            }
        }
        Ok(())
    }

    /// Lets `seed` enter a tile, and queues the tile if that reached anything new.
    #[inline(always)]
    fn offer(&mut self, key: Cell, seed: impl FnOnce(&mut FloodTile)) {
        let Some(part) = self.within.intersection(tile_rect(key)) else { return };
        let index = *self.index.entry(Key::new(key)).or_insert_with(|| {
            let [min, max] = [part.min(), part.max()].map(within_tile);
            self.tiles.push(FloodTile {
                key,
                cells: self.cells.tiles.get(key).unwrap_or(&[0; TILE]),
                invert: self.invert,
                inside: [0, 1].map(|axis| bit_range(min[axis] as i32, max[axis] as i32)),
                reached: Box::new([0; TILE]),
                waiting: 0,
            });
            self.tiles.len() - 1
        });
        let tile = &mut self.tiles[index];
        let queued = tile.waiting != 0;
        seed(tile);
        if !queued && tile.waiting != 0 {
            self.queue.push_back(index);
        }
    }
}

impl FloodTile<'_> {
    #[inline(always)]
    fn open(&self, z: usize) -> u64 {
        (self.cells[z] ^ self.invert) & self.inside[0] & (self.inside[1] >> z & 1).wrapping_neg()
    }

    #[inline(always)]
    fn seed(&mut self, z: usize, columns: u64) {
        let new = columns & self.open(z) & !self.reached[z];
        self.reached[z] |= new;
        self.waiting |= u64::from(new != 0) << z;
    }

    #[inline(always)]
    fn seed_column(&mut self, rows: u64, column: u64) {
        let (rows, column, mut waiting) = (rows & self.inside[1], column & self.inside[0], 0);
        for (z, (reached, cells)) in self.reached.iter_mut().zip(self.cells).enumerate() {
            let new = (cells ^ self.invert) & !*reached & column & (rows >> z & 1).wrapping_neg();
            *reached |= new;
            waiting |= u64::from(new != 0) << z;
        }
        self.waiting |= waiting;
    }

    /// Spreads as far as the tile allows. Returns the rows that grew, and those of them that reach
    /// the first and the last column.
    #[inline(always)]
    fn spread(&mut self) -> [u64; 3] {
        let [mut grown, mut left, mut right] = [0; 3];
        // Sweeps go down and up in turns, and each carries what it reaches into the next row.
        while self.waiting != 0 {
            for downwards in [true, false] {
                let mut waiting = std::mem::take(&mut self.waiting);
                while waiting != 0 {
                    let start = if downwards { waiting.trailing_zeros() } else { waiting.ilog2() };
                    let mut z = start as usize;
                    let mut seeds = self.reached[z];
                    loop {
                        let row = fill_runs(seeds, self.open(z));
                        self.reached[z] = row;
                        waiting &= !(1 << z);
                        grown |= 1 << z;
                        left |= (row & 1) << z;
                        right |= (row >> 63) << z;
                        let (above, below) = (z.wrapping_sub(1), z + 1);
                        let (behind, ahead) =
                            if downwards { (above, below) } else { (below, above) };
                        if behind < TILE {
                            self.seed(behind, row);
                        }
                        if ahead >= TILE || row & self.open(ahead) & !self.reached[ahead] == 0 {
                            break;
                        }
                        (z, seeds) = (ahead, row & self.open(ahead) | self.reached[ahead]);
                    }
                }
            }
        }
        [grown, left, right]
    }
}

/// Every run of set bits in `open` that holds a bit of `seeds`.
#[inline(always)]
fn fill_runs(seeds: u64, mut open: u64) -> u64 {
    // A carry runs to the top of each run. The way down is seldom needed, and doubles its stride.
    let mut filled = seeds | (open.wrapping_add(seeds) ^ open) & open;
    if filled >> 1 & open & !filled == 0 {
        return filled;
    }
    for stride in [1, 2, 4, 8, 16, 32] {
        filled |= filled >> stride & open;
        open &= open >> stride;
    }
    filled
}
