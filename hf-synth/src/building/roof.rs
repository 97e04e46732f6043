//! The shape of the roof over one storey.
//!
//! A pitched roof is a height at each corner of every half square: the number of half squares to
//! the nearest eaves, with diagonal moves counting as one. That is the straight skeleton of a
//! rectilinear outline, so hips and valleys meet over any plan. Walls that are not eaves, because
//! they are gables or belong to a higher storey, just don't count as a start.

use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, CellRect};

use super::{Roof, Side, StoreyPlan};
use crate::kit::measures::Measures;

/// A side of a square.
pub(super) type Rim = (Cell, Side);

#[derive(Debug, Default)]
pub(super) struct Roofing {
    /// The squares with no storey right above.
    pub squares: BTreeSet<Cell>,
    /// Their sides that are open to the air.
    pub rim: BTreeSet<Rim>,
    pub gables: BTreeSet<Rim>,
    /// By points of the lattice of half squares. A flat roof has none.
    pub levels: BTreeMap<Cell, u8>,
}

impl Roofing {
    /// The roof over the first of `plans`, which stays clear of the others above it.
    pub fn new(size: &Measures, kind: Roof, plans: &[StoreyPlan]) -> Self {
        let is_above =
            |square: Cell| plans.get(1).is_some_and(|above| above.squares.contains(&square));
        let squares: BTreeSet<Cell> =
            plans[0].squares().filter(|&square| !is_above(square)).collect();
        let sides = squares.iter().flat_map(|&square| Side::ALL.map(|side| (square, side)));
        let is_open = |next: Cell| !squares.contains(&next) && !is_above(next);
        let rim = sides.filter(|&(square, side)| is_open(side.of(square))).collect();
        let mut roofing = Self { squares, rim, ..Self::default() };
        if kind == Roof::Gabled {
            roofing.choose_gables();
        }
        if kind != Roof::Flat {
            roofing.raise(size, &plans[1..]);
        }
        roofing
    }

    /// A gable closes the end of a wing: a straight run between two outer corners, no longer than
    /// the roof behind it is deep. Two never share a corner.
    fn choose_gables(&mut self) {
        let has = |square: Cell| self.squares.contains(&square);
        let mut runs = Vec::new();
        for &(first, side) in &self.rim {
            let [left, right] = side.ends();
            let walk = |from: Cell, way: Side| {
                std::iter::successors(Some(from), move |&at| Some(way.of(at)))
            };
            let is_corner = |at: Cell, end: Side| !has(end.of(at)) && !has(side.of(end.of(at)));
            if !is_corner(first, left) {
                continue;
            }
            let run: Vec<Cell> =
                walk(first, right).take_while(|&at| self.rim.contains(&(at, side))).collect();
            let is_deep = |&at: &Cell| walk(at, side.opposite()).take(run.len()).all(has);
            let flanks = [(first, left), (run[run.len() - 1], right)];
            if is_corner(flanks[1].0, right) && run.iter().all(is_deep) {
                let leans = flanks.iter().any(|flank| !self.rim.contains(flank));
                runs.push((run.len(), leans, side as usize % 2, side, flanks, run));
            }
        }
        runs.sort_unstable();
        for (.., side, flanks, run) in runs {
            if !flanks.iter().any(|flank| self.gables.contains(flank)) {
                self.gables.extend(run.into_iter().map(|square| (square, side)));
            }
        }
    }

    fn raise(&mut self, size: &Measures, higher: &[StoreyPlan]) {
        self.levels =
            self.squares.iter().flat_map(|&s| points_of(s)).map(|p| (p, u8::MAX)).collect();
        // Against a wall the roof may reach that wall's top. Under a floor it must pass below.
        let beside = size.height(true);
        let under = beside - size.slab - size.roof[1] - size.rise / 10.0;
        for (index, plan) in higher.iter().enumerate() {
            let most = (if index == 0 { beside } else { under } / size.rise) as u8;
            let is_lowest = |square: &Cell| index == 0 || !higher[0].squares.contains(square);
            for point in plan.squares().filter(is_lowest).flat_map(points_of) {
                self.levels.entry(point).and_modify(|level| *level = most.min(*level));
            }
        }
        let eaves = self.rim.difference(&self.gables);
        self.levels.extend(eaves.flat_map(|&rim| points_along(rim)).map(|point| (point, 0)));

        // From the lowest points outwards, no corner of a tile is more than a level above another.
        let starts = self.levels.iter().filter(|(_, level)| **level < u8::MAX);
        let mut pending: BTreeSet<_> = starts.map(|(&point, &level)| (level, point)).collect();
        while let Some((level, point)) = pending.pop_first() {
            let tiles =
                corners(point.map(|c| c - 1)).map(|tile| self.has_tile(tile).then_some(tile));
            for corner in tiles.into_iter().flatten().flat_map(corners) {
                if self.levels[&corner] > level.saturating_add(1) {
                    self.levels.insert(corner, level + 1);
                    pending.insert((level + 1, corner));
                }
            }
        }
    }

    /// The half squares, each by its least lattice point.
    pub fn tiles(&self) -> impl Iterator<Item = Cell> {
        self.squares
            .iter()
            .flat_map(|&[x, z]| CellRect::new([2 * x, 2 * z], [2 * x + 1, 2 * z + 1]).cells())
    }

    pub fn has_tile(&self, tile: Cell) -> bool {
        self.squares.contains(&tile.map(|c| c.div_euclid(2)))
    }
}

/// A tile's lattice points, in the order that quarter turns move them in, from its greatest.
pub(super) fn corners([x, z]: Cell) -> [Cell; 4] {
    [[x + 1, z + 1], [x + 1, z], [x, z], [x, z + 1]]
}

pub(super) fn points_of([x, z]: Cell) -> impl Iterator<Item = Cell> {
    CellRect::new([2 * x, 2 * z], [2 * x + 2, 2 * z + 2]).cells()
}

/// The lattice points on a side of a square, from left to right as seen from outside.
pub(super) fn points_along((square, side): Rim) -> [Cell; 3] {
    let middle = side.of(square.map(|c| 2 * c + 1));
    let [left, right] = side.ends();
    [left.of(middle), middle, right.of(middle)]
}
