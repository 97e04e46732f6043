//! Finds a chunk's rectangles and runs, a row of cells at a time.

use hf_grid::{Cell, CellSet};

use super::row::Row;
use super::{ChunkBoxes, FloorRect, Side, WallRun};

/// Rows hold the chunk and a border of one cell, so `ROWS` must be at least `size + 2`.
#[inline(always)]
pub(super) fn scan<const WORDS: usize, const ROWS: usize>(
    cells: &CellSet,
    first: Cell,
    size: usize,
    out: &mut ChunkBoxes,
) {
    let border = first.map(|c| c - 1);
    let mut rows = [Row::<WORDS>::EMPTY; ROWS];
    for word in 0..(size + 2).div_ceil(64).min(WORDS) {
        let mut strip = [0; ROWS];
        cells.read_strip([border[0] + 64 * word as i32, border[1]], &mut strip[..size + 2]);
        rows.iter_mut().zip(strip).for_each(|(row, bits)| row.0[word] = bits);
    }
    let columns = Row::below(size + 1) & !Row::below(1);
    if !(rows[1..=size].iter().fold(Row::EMPTY, |all, &row| all | row) & columns).any() {
        return;
    }
    let chunk_size = size as u16;
    let cell = |x: usize, z: usize| [border[0] + x as i32, border[1] + z as i32];
    let mut wall = |side, x, z, length: usize| {
        out.walls.push(WallRun { cell: cell(x, z), length: length as u16, chunk_size, side });
    };

    for (side, beyond) in [(Side::LeastZ, &rows[..size]), (Side::GreatestZ, &rows[2..size + 2])] {
        for (z, &beyond) in (1..).zip(beyond) {
            let mut edges = rows[z] & !beyond & columns;
            while edges.any() {
                let (run, x, length) = edges.first_run();
                edges = edges ^ run;
                wall(side, x, z, length);
            }
        }
    }

    for side in [Side::LeastX, Side::GreatestX] {
        let (mut open, mut starts) = (Row::EMPTY, [0u16; ROWS]);
        for (z, &row) in (1..).zip(&rows[1..size + 2]) {
            let beyond = if side == Side::LeastX { row.shifted_up() } else { row.shifted_down() };
            let edges = if z <= size { row & !beyond & columns } else { Row::EMPTY };
            let (mut ended, mut begun) = (open & !edges, edges & !open);
            while ended.any() {
                let x = ended.pop();
                wall(side, x, starts[x].into(), z - usize::from(starts[x]));
            }
            while begun.any() {
                starts[begun.pop()] = z as u16;
            }
            open = edges;
        }
    }

    rows[size + 1] = Row::EMPTY;
    for z in 1..=size {
        let mut unused = rows[z] & columns;
        while unused.any() {
            let (run, x, width) = unused.first_run();
            unused = unused ^ run;
            let mut end = z + 1;
            while rows[end] & run == run {
                rows[end] = rows[end] ^ run;
                end += 1;
            }
            let size = [width as u16, (end - z) as u16];
            out.floors.push(FloorRect { min: cell(x, z), size, chunk_size });
        }
    }
}
