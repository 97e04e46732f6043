//! Marching triangles: the part of a grid where its values are below a level.

use glam::DVec2;
use hf_grid::{Cell, CellRect, QUAD_TRIANGLES, SampleGrid};
use rustc_hash::FxHashMap;

/// Triangles that share their corners, counter-clockwise seen from above, and their border.
#[derive(Default)]
pub(crate) struct Contour {
    pub points: Vec<DVec2>,
    pub indices: Vec<u32>,
    /// The next point along the border, for each point on it.
    onward: Vec<Option<u32>>,
    /// Each point by the sample that it lies on, or the two that it lies between.
    known: FxHashMap<[Cell; 2], u32>,
}

impl Contour {
    /// The border is closed if no value along the edge of `samples` is below the level. Unless `filled`, only the
    /// triangles at the border are made.
    pub fn new(
        grid: SampleGrid,
        samples: CellRect,
        values: &[f32],
        level: f32,
        filled: bool,
    ) -> Self {
        let mut contour = Self::default();
        let value = |sample| values[samples.index(sample)] - level;
        for [x, z] in samples.cells() {
            let inside =
                CellRect::new([x, z], [x + 1, z + 1]).cells().filter(|&at| value(at) < 0.0);
            if (1..4 + usize::from(filled)).contains(&inside.count()) {
                for triangle in QUAD_TRIANGLES {
                    let corners = triangle.map(|[dx, dz]| [x + dx, z + dz]);
                    contour.clip(grid, corners.map(|at| (at, value(at))));
                }
            }
        }
        contour
    }

    fn clip(&mut self, grid: SampleGrid, corners: [(Cell, f32); 3]) {
        let (mut kept, mut count, mut leaving, mut entering) = ([0; 4], 0, None, None);
        let mut keep = |point| {
            kept[count] = point;
            count += 1;
            Some(point)
        };
        for (from, to) in [0, 1, 2].map(|i| (corners[i], corners[(i + 1) % 3])) {
            if from.1 < 0.0 {
                keep(self.point(grid, from, from));
            }
            match (from.1 < 0.0, to.1 < 0.0) {
                (true, false) => leaving = keep(self.point(grid, from, to)),
                (false, true) => entering = keep(self.point(grid, to, from)),
                _ => {}
            }
        }
        for last in 2..count {
            self.indices.extend([kept[0], kept[last - 1], kept[last]]);
        }
        if let Some(leaving) = leaving {
            self.onward[leaving as usize] = entering;
        }
    }

    fn point(&mut self, grid: SampleGrid, inner: (Cell, f32), outer: (Cell, f32)) -> u32 {
        *self.known.entry([inner.0, outer.0]).or_insert_with(|| {
            // Keeping clear of both samples leaves every triangle some area.
            let share = (inner.1 / (inner.1 - outer.1).min(-f32::MIN_POSITIVE)).clamp(0.002, 0.998);
            let [from, to] = [inner.0, outer.0].map(|at| DVec2::from(grid.position(at)));
            self.points.push(from + (to - from) * f64::from(share));
            self.onward.push(None);
            self.points.len() as u32 - 1
        })
    }

    /// The loops of the border, less points that are within `tolerance` of a straight run.
    pub fn into_loops(mut self, tolerance: f64) -> Vec<Vec<DVec2>> {
        let mut loops = Vec::new();
        for mut at in 0..self.points.len() {
            let mut kept: Vec<DVec2> = Vec::new();
            while let Some(next) = self.onward[at].take() {
                let [point, ahead] = [self.points[at], self.points[next as usize]];
                let bends = |&last: &DVec2| {
                    (point - last).perp_dot(ahead - last).abs() > tolerance * last.distance(ahead)
                        || (point - last).dot(ahead - point) < 0.0
                };
                if kept.last().is_none_or(bends) {
                    kept.push(point);
                }
                at = next as usize;
            }
            loops.extend((kept.len() > 2).then_some(kept));
        }
        loops
    }
}
