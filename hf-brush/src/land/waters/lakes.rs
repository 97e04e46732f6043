use hf_grid::Cell;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lake, WaterFinder};
use crate::land::drainage::{higher, lower};
use crate::land::{Drainage, Lattice};

const MOST_CORNERS: usize = 4096;

/// A hollow that holds a lake.
pub(super) struct Basin {
    samples: Vec<usize>,
    /// The heights of its deepest sample, and of its water.
    bottom: f32,
    level: f32,
}

impl Basin {
    /// Lowers it to any river that leaves by one of its samples. It keeps half of its depth, and the river
    /// then begins with a fall.
    pub fn drain_to(&mut self, outlets: &FxHashMap<usize, f32>) {
        let levels = self.samples.iter().filter_map(|sample| outlets.get(sample).copied());
        self.level = higher(levels.fold(self.level, lower), self.bottom.midpoint(self.level));
    }

    pub fn lake(&self, lattice: Lattice) -> Lake {
        Lake { shore: shore(lattice, &self.samples), level: self.level }
    }
}

/// The level of the lake or the sea at each sample, or minus infinity where there is neither.
pub(super) fn still_levels(basins: &[Basin], drainage: &Drainage, heights: &[f32]) -> Vec<f32> {
    let sea = |at: usize| if heights[at] < drainage.sea { drainage.sea } else { f32::NEG_INFINITY };
    let mut still = drainage.lattice.map_indices(sea);
    for basin in basins {
        basin.samples.iter().for_each(|&at| still[at] = basin.level);
    }
    still
}

/// Each is full to its brim.
pub(super) fn basins(finder: &WaterFinder, drainage: &Drainage, heights: &[f32]) -> Vec<Basin> {
    let (lattice, levels) = (drainage.lattice, drainage.levels(heights));
    let is_flooded = |at: usize| levels[at] > heights[at] && heights[at] >= drainage.sea;
    let mut is_left: Vec<bool> = (0..lattice.count()).map(is_flooded).collect();
    let (mut basins, mut samples) = (Vec::new(), Vec::new());
    for first in 0..lattice.count() {
        if !std::mem::take(&mut is_left[first]) {
            continue;
        }
        samples.clear();
        samples.push(first);
        let mut next = 0;
        // No flooded sample is on the edge, so each has all its neighbours.
        while let Some(&sample) = samples.get(next) {
            let around = lattice.offsets().map(|offset| sample.wrapping_add_signed(offset));
            samples.extend(around.into_iter().filter(|&other| std::mem::take(&mut is_left[other])));
            next += 1;
        }
        let (level, bottom) =
            (levels[first], samples.iter().map(|&at| heights[at]).fold(f32::MAX, lower));
        if samples.len() as f32 * lattice.cell_area() >= finder.lake_area
            && level - bottom >= finder.depth
        {
            basins.push(Basin { samples: std::mem::take(&mut samples), bottom, level });
        }
    }
    basins
}

/// A shore with too many corners is traced again round blocks of samples.
fn shore(lattice: Lattice, samples: &[usize]) -> Vec<[f32; 2]> {
    let cells = || samples.iter().map(|at| [at % lattice.width, at / lattice.width]);
    let traced = (0..).map(|shift| {
        let blocks = cells().map(|cell| cell.map(|c| (c >> shift) as i32)).collect();
        let side = (1 << shift) as f32;
        let place = |doubled: Cell, axis: usize| {
            (doubled[axis] as f32 * side + side - 1.0) / 2.0 * lattice.spacing[axis]
        };
        outline(&blocks).into_iter().map(|at| [place(at, 0), place(at, 1)]).collect::<Vec<_>>()
    });
    traced.into_iter().find(|corners| corners.len() <= MOST_CORNERS).expect("one block has four")
}

/// The corners of the loop through the middles of some joined cells' outer sides, in half cells.
fn outline(cells: &FxHashSet<Cell>) -> Vec<Cell> {
    let add = |a: Cell, b: Cell| [a[0] + b[0], a[1] + b[1]];
    let start = (*cells.iter().min().expect("a lake has a sample"), [-1, 0]);
    let ((mut cell, mut outwards), mut points) = (start, Vec::new());
    while points.is_empty() || (cell, outwards) != start {
        points.push(add(add(cell, cell), outwards));
        let along = [-outwards[1], outwards[0]];
        let (ahead, beyond) = (add(cell, along), add(add(cell, along), outwards));
        (cell, outwards) = match [beyond, ahead].map(|cell| cells.contains(&cell)) {
            [true, _] => (beyond, along.map(|c| -c)),
            [false, true] => (ahead, outwards),
            [false, false] => (cell, along),
        };
    }
    let point = |at: usize| points[at % points.len()];
    let bends = |&at: &usize| {
        let [a, b, c] = [at - 1, at, at + 1].map(point);
        (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
    };
    (1..=points.len()).filter(bends).map(point).collect()
}
