//! How well a triangle fits the samples under it.

use hf_grid::{Cell, CellRect};

use super::delaunay::twice_area;

/// The heights, or a material's shares, from sample `[0, 0]` to `last`, row by row.
#[derive(Clone, Copy)]
pub(super) struct Heights<'a> {
    pub values: &'a [f32],
    pub last: Cell,
}

/// A line's x as it goes from row to row, with 32 bits after the point.
#[derive(Clone, Copy)]
struct Line {
    x: i64,
    step: i64,
}

/// More than a line drifts in 4,096 rows, and less than it can miss a sample by.
const SLACK: i64 = 1 << 16;

/// About how many rows of a large triangle are looked at first.
const GLANCE: f64 = 12.0;

impl Heights<'_> {
    #[inline]
    fn index(&self, [x, z]: Cell) -> usize {
        z as usize * (self.last[0] as usize + 1) + x as usize
    }

    #[inline]
    pub fn at(&self, sample: Cell) -> f64 {
        self.values[self.index(sample)].into()
    }

    /// The first sample and the length of every `stride`th row of a triangle, edges included. The
    /// samples of the mesh's border are left out.
    #[inline]
    pub fn rows(
        &self,
        [a, b, c]: [Cell; 3],
        stride: i32,
    ) -> impl Iterator<Item = (Cell, usize)> + use<> {
        let [width, depth] = self.last;
        let top = (a[1].min(b[1]).min(c[1]) + stride / 2).max(1);
        let bottom = a[1].max(b[1]).max(c[1]).min(depth - 1);
        // Up to two edges bound the rows on each side.
        let mut sides = [1, width - 1].map(|x| [Line { x: i64::from(x) << 32, step: 0 }; 2]);
        for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| from[1] != to[1])
        {
            let step = (i64::from(to[0] - from[0]) << 32) / i64::from(to[1] - from[1]);
            let x = (i64::from(from[0]) << 32) + step * i64::from(top - from[1]);
            let side = &mut sides[usize::from(to[1] < from[1])];
            *side = [Line { x, step: step * i64::from(stride) }, side[0]];
        }
        (top..bottom + 1).step_by(stride as usize).filter_map(move |z| {
            let [left, right] = &mut sides;
            let first = (((left[0].x.max(left[1].x) - SLACK) >> 32) as i32 + 1).max(1);
            let last = (((right[0].x.min(right[1].x) + SLACK) >> 32) as i32).min(width - 1);
            sides.as_flattened_mut().iter_mut().for_each(|line| line.x += line.step);
            (first <= last).then(|| ([first, z], (last - first) as usize + 1))
        })
    }

    /// The sample of a row or column that is farthest from the line between its ends, if that is past
    /// `allowed`.
    pub fn worst_between(&self, from: Cell, to: Cell, allowed: f64) -> Option<Cell> {
        let (stretch, base) = (CellRect::new(from, to), self.at(from));
        let (rise, length) = (self.at(to) - base, (stretch.area() - 1) as f64);
        let (mut worst, mut greatest) = (None, allowed * length);
        for (step, sample) in (0..).zip(stretch.cells()) {
            let error = ((self.at(sample) - base) * length - rise * f64::from(step)).abs();
            if error > greatest {
                (worst, greatest) = (Some(sample), error);
            }
        }
        worst
    }

    /// One of the samples that are farthest above or below a triangle, and how far. `None` only if no
    /// sample is past `allowed`.
    pub fn worst(&self, corners: [Cell; 3], allowed: f64) -> Option<(Cell, f64)> {
        // A large triangle nearly always misfits, and a few of its samples show about where.
        let stride = (f64::from(twice_area(corners)).sqrt() / GLANCE) as i32;
        let glance = (stride > 1).then(|| self.worst_of(corners, allowed, stride));
        glance.flatten().or_else(|| self.worst_of(corners, allowed, 1))
    }

    #[inline(always)]
    fn worst_of(&self, corners: [Cell; 3], allowed: f64, stride: i32) -> Option<(Cell, f64)> {
        let [a, b, c] = corners;
        // Errors are kept times the area, so that a sample on the plane gives exactly 0.
        let (area, base) = (f64::from(twice_area(corners)), self.at(a));
        let (to_b, to_c) = (self.at(b) - base, self.at(c) - base);
        let along_x = to_c * f64::from(b[1] - a[1]) - to_b * f64::from(c[1] - a[1]);
        let along_z = to_b * f64::from(c[0] - a[0]) - to_c * f64::from(b[0] - a[0]);
        let (mut worst, mut greatest) = (a, allowed * area);
        for ([first, z], length) in self.rows(corners, stride) {
            let start = base * area + along_z * f64::from(z - a[1]);
            let row = &self.values[self.index([first, z])..][..length];
            for (i, &height) in row.iter().step_by(stride as usize).enumerate() {
                let x = first + i as i32 * stride;
                let plane = start + along_x * f64::from(x - a[0]);
                let error = (f64::from(height) * area - plane).abs();
                if error > greatest {
                    (worst, greatest) = ([x, z], error);
                }
            }
        }
        // If a corner is the worst, all that was found is rounding.
        (!corners.contains(&worst)).then(|| (worst, greatest / area))
    }
}
