use hf_grid::{Cell, CellRect, Layer};

use crate::error::check_work;
use crate::{BrushError, Ink};

const MAX_LINE_CELLS: u64 = 1 << 20;

/// The cells of Bresenham's line, both ends included.
///
/// ```
/// let cells: Vec<_> = hf_brush::line_cells([0, 0], [4, 2]).collect();
/// assert_eq!(cells, [[0, 0], [1, 1], [2, 1], [3, 2], [4, 2]]);
/// ```
pub fn line_cells(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let [across, down] = [0, 1].map(|axis| i64::from(from[axis].abs_diff(to[axis])));
    let step = [0, 1].map(|axis| if to[axis] < from[axis] { -1 } else { 1 });
    let mut error = across - down;
    std::iter::successors(Some(from), move |&[x, z]| {
        let (moves_x, moves_z) = (2 * error >= -down, 2 * error <= across);
        error += across * i64::from(moves_z) - down * i64::from(moves_x);
        ([x, z] != to).then(|| [x + step[0] * i32::from(moves_x), z + step[1] * i32::from(moves_z)])
    })
}

/// Paints the cells of [`line_cells`], and returns whether the layer changed.
/// Fails if there are more than 2²⁰.
pub fn paint_line(layer: &mut Layer, from: Cell, to: Cell, ink: Ink) -> Result<bool, BrushError> {
    check_line(from, to)?;
    Ok(ink.apply(layer, &line_cells(from, to).collect()))
}

/// Returns the number of cells.
pub(super) fn check_line(from: Cell, to: Cell) -> Result<u64, BrushError> {
    let bounds = CellRect::new(from, to);
    bounds.check(u64::MAX)?;
    let cells = bounds.size()[0].max(bounds.size()[1]) as u64;
    check_work("cells in a line", cells, MAX_LINE_CELLS)?;
    Ok(cells)
}
