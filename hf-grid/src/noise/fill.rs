use fearless_simd::{Level, dispatch};

use super::lattice::{Along, Lattice, between, fade};
use super::{Noise, NoiseKind};
use crate::{CellRect, GridError, SampleGrid};

/// The side of the blocks that are filled in turn. One fits the fastest cache.
const BLOCK: usize = 64;

/// A block's sums, and the places of its columns and of the rows in use.
struct Block<'a> {
    sums: &'a mut [[f32; BLOCK]],
    columns: &'a [f64; BLOCK],
    rows: &'a [f64; BLOCK],
}

impl Noise {
    /// Fills `out`, row by row, with the noise at a rectangle of samples. The values are those of
    /// [`at`](Self::at), however a grid is cut into rectangles. Fails if the length is wrong.
    ///
    /// ```
    /// use hf_grid::{CellRect, Noise, SampleGrid};
    ///
    /// let (noise, mut values) = (Noise::default(), [0.0; 6]);
    /// noise.fill(SampleGrid::default(), CellRect::new([4, 0], [6, 1]), &mut values)?;
    /// assert_eq!(values[4], noise.at([5.0, 1.0]));
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn fill(
        &self,
        grid: SampleGrid,
        samples: CellRect,
        out: &mut [f32],
    ) -> Result<(), GridError> {
        samples.check_length(out.len())?;
        dispatch!(Level::new(), _simd => self.fill_blocks(grid, samples, out));
        Ok(())
    }

    #[inline(always)]
    fn fill_blocks(&self, grid: SampleGrid, samples: CellRect, out: &mut [f32]) {
        let ([x, z], [width, _]) = (samples.min(), samples.size());
        let mut sums = [[0.0; BLOCK]; BLOCK];
        for (z, band) in (z..).step_by(BLOCK).zip(out.chunks_mut(width.saturating_mul(BLOCK))) {
            for left in (0..width).step_by(BLOCK) {
                let (mut columns, mut rows) = ([0.0; BLOCK], [0.0; BLOCK]);
                for i in 0..BLOCK {
                    let sample = [x + (left + i) as i32, z + i as i32];
                    [columns[i], rows[i]] = self.wrapped(grid.position(sample));
                }
                let sums = &mut sums[..band.len() / width];
                let block = Block { sums, columns: &columns, rows: &rows };
                match (self.kind, self.warp > 0.0) {
                    (NoiseKind::Value, false) => self.by_rows(NoiseKind::Value, block),
                    (NoiseKind::Gradient, false) => self.by_rows(NoiseKind::Gradient, block),
                    (NoiseKind::Value, true) => self.by_points(NoiseKind::Value, block),
                    (NoiseKind::Gradient, true) => self.by_points(NoiseKind::Gradient, block),
                    (NoiseKind::Cellular, _) => self.by_points(NoiseKind::Cellular, block),
                }
                for (row, sums) in band.chunks_exact_mut(width).zip(sums) {
                    match row[left..].first_chunk_mut() {
                        Some(whole) => *whole = *sums,
                        None => row[left..].copy_from_slice(&sums[..width - left]),
                    }
                    *sums = [0.0; BLOCK];
                }
            }
        }
    }

    /// Hashes each lattice row once, and blends between two of them for all the rows in between.
    #[inline(always)]
    fn by_rows(&self, kind: NoiseKind, block: Block) {
        for (lattice, amplitude) in self.lattices() {
            let (columns, rows) =
                (Axis::new(&lattice, 0, block.columns), Axis::new(&lattice, 1, block.rows));
            let mut far = (rows.cells[0], columns.row_lines(&lattice, kind, rows.cells[0]));
            let mut first = 0;
            for run in rows.cells[..block.sums.len()].chunk_by(|a, b| a == b) {
                let (row, next) = (run[0], lattice.step(1, run[0], 1));
                let near =
                    if far.0 == row { far.1 } else { columns.row_lines(&lattice, kind, row) };
                far = (next, columns.row_lines(&lattice, kind, next));
                let sums = &mut block.sums[first..first + run.len()];
                for (sums, &t) in sums.iter_mut().zip(&rows.offsets[first..]) {
                    let faded = fade(kind, t);
                    for (i, sum) in sums.iter_mut().enumerate() {
                        let (near, far) = ([near[0][i], near[1][i]], [far.1[0][i], far.1[1][i]]);
                        *sum += self.shaped(between(kind, near, far, t, faded), amplitude);
                    }
                }
                first += run.len();
            }
        }
    }

    #[inline(always)]
    fn by_points(&self, kind: NoiseKind, block: Block) {
        let warp = self.warp_lattices();
        for (sums, &z) in block.sums.iter_mut().zip(block.rows) {
            let (mut xs, mut zs) = (*block.columns, [z; BLOCK]);
            if self.warp > 0.0 {
                for (x, z) in xs.iter_mut().zip(&mut zs) {
                    [*x, *z] = self.warped(&warp, [*x, *z]);
                }
            }
            for (lattice, amplitude) in self.lattices() {
                for (i, sum) in sums.iter_mut().enumerate() {
                    *sum += self.shaped(lattice.at(kind, [xs[i], zs[i]]), amplitude);
                }
            }
        }
    }
}

/// A block's columns or rows, in a lattice.
struct Axis {
    cells: [i32; BLOCK],
    offsets: [f32; BLOCK],
}

impl Axis {
    #[inline(always)]
    fn new(lattice: &Lattice, axis: usize, places: &[f64; BLOCK]) -> Self {
        let (mut cells, mut offsets) = ([0; BLOCK], [0.0; BLOCK]);
        for (i, &place) in places.iter().enumerate() {
            Along { cell: cells[i], offset: offsets[i] } = lattice.locate(axis, place);
        }
        Self { cells, offsets }
    }

    #[inline(always)]
    fn row_lines(&self, lattice: &Lattice, kind: NoiseKind, row: i32) -> [[f32; BLOCK]; 2] {
        let (mut values, mut slopes) = ([0.0; BLOCK], [0.0; BLOCK]);
        for i in 0..BLOCK {
            let column = Along { cell: self.cells[i], offset: self.offsets[i] };
            [values[i], slopes[i]] = lattice.row_line(kind, column, row);
        }
        [values, slopes]
    }
}
