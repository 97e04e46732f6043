//! [`Lattice::at`] for a row of places at once. Each stage is a loop short enough to vectorize.

use super::NoiseKind;
use super::lattice::{Along, Lattice, across_rows, fade, nearer, row_line, row_terms};
use super::octave::{Row, SIDE};

type Cells = [i32; SIDE];

#[inline(always)]
pub(super) fn scattered(lattice: Lattice, kind: NoiseKind, places: &[[f64; SIDE]; 2]) -> Row {
    let ((mut columns, mut rows), (mut us, mut vs)) =
        (([0; SIDE], [0; SIDE]), ([0.0; SIDE], [0.0; SIDE]));
    locate(lattice, 0, &places[0], &mut columns, &mut us);
    locate(lattice, 1, &places[1], &mut rows, &mut vs);
    let mut values = [1.0; SIDE];
    if kind == NoiseKind::Cellular {
        for index in 0..9 {
            let step = [index % 3 - 1, index / 3 - 1];
            let hashes = hashes(lattice, &columns, &rows, step);
            for i in 0..SIDE {
                values[i] = nearer(values[i], hashes[i], step, [us[i], vs[i]]);
            }
        }
        for value in &mut values {
            *value = 2.0 * value.sqrt() - 1.0;
        }
        return values;
    }
    let (mut faded, mut lines) = ([0.0; SIDE], [[[0.0; SIDE]; 2]; 2]);
    for (faded, &u) in faded.iter_mut().zip(&us) {
        *faded = fade(kind, u);
    }
    for (down, lines) in (0..).zip(&mut lines) {
        *lines = row_lines(lattice, kind, [&columns, &rows], down, [&us, &faded], 1.0);
    }
    for (i, value) in values.iter_mut().enumerate() {
        let [start, terms @ ..] =
            row_terms([lines[0][0][i], lines[0][1][i]], [lines[1][0][i], lines[1][1][i]]);
        *value = start + across_rows(kind, terms, vs[i], fade(kind, vs[i]));
    }
    values
}

#[inline(always)]
pub(super) fn locate(
    lattice: Lattice,
    axis: usize,
    places: &[f64; SIDE],
    cells: &mut Cells,
    offsets: &mut [f32],
) {
    for ((cell, offset), &place) in cells.iter_mut().zip(&mut offsets[..SIDE]).zip(places) {
        Along { cell: *cell, offset: *offset } = lattice.locate_unwrapped(axis, place);
    }
    for cell in cells {
        *cell = lattice.step(axis, *cell, 0);
    }
}

/// The values and the slopes of [`row_line`], `down` lattice rows on from each cell.
#[inline(always)]
pub(super) fn row_lines(
    lattice: Lattice,
    kind: NoiseKind,
    [columns, rows]: [&Cells; 2],
    down: i32,
    [offsets, faded]: [&[f32]; 2],
    amplitude: f32,
) -> [Row; 2] {
    let (left, right) =
        (hashes(lattice, columns, rows, [0, down]), hashes(lattice, columns, rows, [1, down]));
    let (offsets, faded, mut lines) = (&offsets[..SIDE], &faded[..SIDE], [[0.0; SIDE]; 2]);
    for (part, line) in lines.iter_mut().enumerate() {
        for i in 0..SIDE {
            let [value, slope] =
                row_line(kind, [left[i], right[i]], offsets[i], faded[i], amplitude);
            line[i] = if part == 0 { value } else { slope };
        }
    }
    lines
}

#[inline(always)]
fn hashes(
    lattice: Lattice,
    columns: &Cells,
    rows: &Cells,
    [across, down]: [i32; 2],
) -> [u32; SIDE] {
    let mut hashes = [0; SIDE];
    for i in 0..SIDE {
        hashes[i] =
            lattice.hash(lattice.step(0, columns[i], across), lattice.step(1, rows[i], down));
    }
    hashes
}
