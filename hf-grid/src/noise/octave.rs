//! What an octave keeps as a fill goes down a strip of columns.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::NoiseKind;
use super::lattice::{Lattice, fade, row_line, row_terms};
use super::scattered::{locate, row_lines};

/// The columns of a strip, and the rows that are located at a time.
pub(super) const SIDE: usize = 64;
const LANES: usize = 16;

pub(super) type Row = [f32; SIDE];
/// A row with room for a last vector to run over.
type LongRow = [f32; SIDE + LANES];

#[repr(C, align(64))]
pub(super) struct Octave {
    /// The [`row_terms`] of each column, between lattice row `row` and the next.
    pub terms: [Row; 4],
    /// The values and the slopes along those two rows, in either order.
    lines: [[LongRow; 2]; 2],
    pub columns: Axis,
    /// The even and the odd band of rows, so that a short fill locates them once for all its strips.
    pub rows: [Axis; 2],
    /// Which of `lines` is the farther.
    far: usize,
    pub row: Option<i32>,
    pub lattice: Lattice,
    pub amplitude: f32,
}

impl Octave {
    #[inline(always)]
    pub fn new(lattice: Lattice, amplitude: f32) -> Self {
        const ZERO: LongRow = [0.0; SIDE + LANES];
        const AXIS: Axis = Axis { cells: [0; SIDE], offsets: ZERO, faded: ZERO, starts: 0 };
        let (terms, lines) = ([[0.0; SIDE]; 4], [[ZERO; 2]; 2]);
        Self { terms, lines, columns: AXIS, rows: [AXIS; 2], far: 0, row: None, lattice, amplitude }
    }

    /// Works out the terms that follow a lattice row, unless they are at hand.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, simd: S, kind: NoiseKind, row: i32) {
        if self.row == Some(row) {
            return;
        }
        let follows = self.row.is_some_and(|last| self.lattice.step(1, last, 1) == row);
        for step in i32::from(follows)..2 {
            self.far ^= 1;
            let (next, out) = (self.lattice.step(1, row, step), &mut self.lines[self.far % 2]);
            self.columns.row_lines(simd, (self.lattice, kind, self.amplitude), next, out);
        }
        let (near, far) = (&self.lines[!self.far % 2], &self.lines[self.far % 2]);
        set_terms(kind, near, far, &mut self.terms);
        self.row = Some(row);
    }
}

#[inline(always)]
fn set_terms(kind: NoiseKind, near: &[LongRow; 2], far: &[LongRow; 2], out: &mut [Row; 4]) {
    for i in 0..SIDE {
        let terms = row_terms([near[0][i], near[1][i]], [far[0][i], far[1][i]]);
        [out[0][i], out[1][i]] = [terms[0], terms[1]];
        if kind == NoiseKind::Gradient {
            [out[2][i], out[3][i]] = [terms[2], terms[3]];
        }
    }
}

/// Some columns or rows, in a lattice.
#[repr(C, align(64))]
pub(super) struct Axis {
    pub cells: [i32; SIDE],
    pub offsets: LongRow,
    pub faded: LongRow,
    /// A bit for the first place, and for each that is in another cell than the one before.
    pub starts: u64,
}

impl Axis {
    #[inline(always)]
    pub fn locate<S: Simd>(
        &mut self,
        simd: S,
        lattice: Lattice,
        kind: NoiseKind,
        axis: usize,
        places: &[f64; SIDE],
    ) {
        locate(lattice, axis, places, &mut self.cells, &mut self.offsets);
        for (faded, &offset) in self.faded.iter_mut().zip(&self.offsets[..SIDE]) {
            *faded = fade(kind, offset);
        }
        self.starts = 1;
        for first in [1, 16, 32, 48] {
            let cells = i32x16::from_slice(simd, &self.cells[first..][..LANES]);
            let before = i32x16::from_slice(simd, &self.cells[first - 1..][..LANES]);
            self.starts |= cells.simd_ne(before).to_bitmask() << first;
        }
    }

    /// Hashes each cell once if there are few, and each column otherwise.
    #[inline(always)]
    fn row_lines<S: Simd>(
        &self,
        simd: S,
        (lattice, kind, amplitude): (Lattice, NoiseKind, f32),
        row: i32,
        [values, slopes]: &mut [LongRow; 2],
    ) {
        if self.starts.count_ones() > 8 {
            let lines = row_lines(
                lattice,
                kind,
                [&self.cells, &[row; SIDE]],
                0,
                [&self.offsets, &self.faded],
                amplitude,
            );
            values[..SIDE].copy_from_slice(&lines[0]);
            slopes[..SIDE].copy_from_slice(&lines[1]);
            return;
        }
        let mut starts = self.starts;
        while starts != 0 {
            let mut i = starts.trailing_zeros() as usize;
            let corners = lattice.corners(self.cells[i], row);
            starts &= starts - 1;
            // What runs over into the next cell is replaced there.
            while i < starts.trailing_zeros() as usize {
                let t = f32x16::from_slice(simd, &self.offsets[i..i + LANES]);
                let faded = f32x16::from_slice(simd, &self.faded[i..i + LANES]);
                let [value, slope] = row_line(kind, corners, t, faded, amplitude);
                value.store_slice(&mut values[i..i + LANES]);
                if kind == NoiseKind::Gradient {
                    slope.store_slice(&mut slopes[i..i + LANES]);
                }
                i += LANES;
            }
        }
    }
}
