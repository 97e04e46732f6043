use hf_grid::{Cell, CellRect, CellSet, InvalidValue, Layer};

use crate::{CellStroke, Ink, Intent};

const SIDES: [Cell; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// Tidies the cells round a finished stroke. It never removes a cell that the stroke painted.
///
/// In order, it drops specks beside the stroke, widens a corridor, and closes gaps between the
/// stroke and other filled cells. Steps that join only at a corner count as gaps. A setting of 0
/// turns its step off.
///
/// ```
/// use hf_brush::{CellBrush, CellStroke, CleanUp, Ink};
///
/// let mut layer = hf_grid::Layer::new("yard");
/// let mut stroke = CellStroke::new(CellBrush::default(), Ink::Fill);
/// stroke.move_to(&mut layer, [0, 0], 0.0)?;
/// stroke.move_to(&mut layer, [9, 0], 0.2)?;
/// CleanUp::default().apply(&mut layer, &stroke);
/// assert_eq!(layer.cells().len(), 20); // The corridor is now two cells wide.
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CleanUp {
    gap: u32,
    speck: u32,
    corridor_width: u32,
}

impl Default for CleanUp {
    /// Closes gaps of 1 cell, drops specks of up to 2, and makes corridors 2 wide.
    fn default() -> Self {
        Self { gap: 1, speck: 2, corridor_width: 2 }
    }
}

fn check_cells(name: &'static str, cells: u32) -> Result<u32, InvalidValue> {
    InvalidValue::check(name, cells as f32, 0.0..=16.0, "cells").map(|_| cells)
}

impl CleanUp {
    /// Sets the widest gap that is closed, up to 16 cells.
    pub fn with_gap(self, cells: u32) -> Result<Self, InvalidValue> {
        Ok(Self { gap: check_cells("gap", cells)?, ..self })
    }

    /// Sets the largest island that is dropped if it comes within two cells of the stroke, up to
    /// 16 cells.
    pub fn with_speck(self, cells: u32) -> Result<Self, InvalidValue> {
        Ok(Self { speck: check_cells("speck", cells)?, ..self })
    }

    /// Sets the least width of an [`Intent::Corridor`], up to 16 cells.
    pub fn with_corridor_width(self, cells: u32) -> Result<Self, InvalidValue> {
        Ok(Self { corridor_width: check_cells("corridor width", cells)?, ..self })
    }

    /// Tidies the layer that `stroke` painted, and returns whether it changed. New cells get the
    /// stroke's ink. A stroke that erases or blends is left as it is.
    pub fn apply(&self, layer: &mut Layer, stroke: &CellStroke) -> bool {
        if !stroke.ink().fills() {
            return false;
        }
        let mut painted = stroke.cells();
        let specks = self.specks(layer.cells(), &painted);
        let mut changed = Ink::Erase.apply(layer, &specks);

        let mut add = |layer: &mut Layer, cells: Vec<Cell>| {
            let new = cells.into_iter().filter(|&cell| !layer.cells().contains(cell)).collect();
            changed |= stroke.ink().apply(layer, &new);
        };
        let path = joined_by_sides(stroke.path());
        let mut extra = if self.gap > 0 { path.clone() } else { Vec::new() };
        if stroke.intent() == Intent::Corridor && stroke.brush().width() < self.corridor_width {
            extra.extend(widened(&path, self.corridor_width as i32));
        }
        extra.iter().for_each(|&cell| _ = painted.set(cell, true));
        add(layer, extra);
        let gaps = self.gaps(layer.cells(), &painted);
        add(layer, gaps);
        changed
    }

    fn specks(&self, filled: &CellSet, painted: &CellSet) -> CellSet {
        let near = rim(painted).flat_map(|cell| CellRect::from(cell).grown(2).cells());
        let starts: CellSet =
            near.filter(|&cell| filled.contains(cell) && !painted.contains(cell)).collect();
        let islands = starts.iter().filter_map(|start| small_island(filled, start, self.speck));
        islands.filter(|island| !island.iter().any(|&c| painted.contains(c))).flatten().collect()
    }

    fn gaps(&self, filled: &CellSet, painted: &CellSet) -> Vec<Cell> {
        let mut gaps = Vec::new();
        for ([x, z], [dx, dz]) in rim(painted).flat_map(|cell| SIDES.map(|side| (cell, side))) {
            let ahead = (1..self.gap as i32 + 2).map(|step| [x + dx * step, z + dz * step]);
            if let Some(width) = ahead.clone().position(|cell| filled.contains(cell)) {
                gaps.extend(ahead.take(width));
            }
        }
        gaps
    }
}

fn neighbours([x, z]: Cell) -> [Cell; 4] {
    SIDES.map(|[dx, dz]| [x + dx, z + dz])
}

fn rim(cells: &CellSet) -> impl Iterator<Item = Cell> {
    cells.iter().filter(|&cell| !neighbours(cell).into_iter().all(|next| cells.contains(next)))
}

/// The island round `start`, unless it has more than `limit` cells.
fn small_island(filled: &CellSet, start: Cell, limit: u32) -> Option<Vec<Cell>> {
    let mut island = vec![start];
    for index in 0..=limit as usize {
        let Some(&cell) = island.get(index) else { return Some(island) };
        for next in neighbours(cell) {
            if filled.contains(next) && !island.contains(&next) {
                island.push(next);
            }
        }
    }
    None
}

/// The path with a cell added inside each diagonal step.
fn joined_by_sides(path: &[Cell]) -> Vec<Cell> {
    let steps = path.windows(2).flat_map(|pair| [[pair[1][0], pair[0][1]], pair[1]]);
    let mut joined: Vec<Cell> = path.first().copied().into_iter().chain(steps).collect();
    joined.dedup();
    joined
}

/// The cells under a square that slides along the path without passing its ends.
fn widened(path: &[Cell], width: i32) -> impl Iterator<Item = Cell> {
    let bounds = path.iter().map(|&cell| CellRect::from(cell)).reduce(|a, b| a.union(b));
    let squares = path.iter().filter_map(move |cell| {
        let (min, max) = (bounds?.min(), bounds?.max());
        let corner = [0, 1].map(|axis| {
            let (centred, last) = (cell[axis] - (width - 1) / 2, max[axis] + 1 - width);
            if last < min[axis] { centred } else { centred.clamp(min[axis], last) }
        });
        Some(CellRect::new(corner, corner.map(|c| c + width - 1)))
    });
    squares.flat_map(|square| square.cells())
}
