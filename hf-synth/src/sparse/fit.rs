//! How well a triangle fits the samples under it.

use fearless_simd::{f64x8, prelude::*};
use hf_grid::{Cell, CellRect};

use super::delaunay::twice_area;

/// The samples that are measured at once.
pub(super) const LANES: usize = 8;

/// The heights, or a material's shares, from sample `[0, 0]` to `last`, row by row. At least [`LANES`]
/// more values follow them, for a vector to run over into.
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

/// See [`Heights::rows`].
pub(super) struct Rows {
    /// The two lines that bound the rows on the left, and the two on the right.
    sides: [[Line; 2]; 2],
    z: i32,
    bottom: i32,
    stride: i32,
    width: i32,
}

impl Iterator for Rows {
    type Item = (Cell, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.z <= self.bottom {
            let ([left, right], z) = (&mut self.sides, self.z);
            let first = (((left[0].x.max(left[1].x) - SLACK) >> 32) as i32 + 1).max(1);
            let last = (((right[0].x.min(right[1].x) + SLACK) >> 32) as i32).min(self.width - 1);
            self.sides.as_flattened_mut().iter_mut().for_each(|line| line.x += line.step);
            self.z += self.stride;
            if first <= last {
                return Some(([first, z], (last - first) as usize + 1));
            }
        }
        None
    }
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
    #[inline(always)]
    pub fn rows(&self, [a, b, c]: [Cell; 3], stride: i32) -> Rows {
        let [width, depth] = self.last;
        let top = (a[1].min(b[1]).min(c[1]) + stride / 2).max(1);
        let bottom = a[1].max(b[1]).max(c[1]).min(depth - 1);
        // Up to two edges bound the rows on each side.
        let mut sides = [1, width - 1].map(|x| [Line { x: i64::from(x) << 32, step: 0 }; 2]);
        for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| from[1] != to[1])
        {
            let step = (i64::from(to[0] - from[0]) << 32) / i64::from(to[1] - from[1]);
            let x = (i64::from(from[0]) << 32) + step * i64::from(top - from[1]);
            let (line, [left, right]) = (Line { x, step: step * i64::from(stride) }, sides);
            sides =
                if to[1] < from[1] { [left, [line, right[0]]] } else { [[line, left[0]], right] };
        }
        Rows { sides, z: top, bottom, stride, width }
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
    #[inline(always)]
    pub fn worst<S: Simd>(&self, simd: S, corners: [Cell; 3], allowed: f64) -> Option<(Cell, f64)> {
        let slope = self.slope(corners);
        let bound = allowed * slope.area;
        let (columns, rows) = (self.inner_span(corners, 0), self.inner_span(corners, 1));
        if columns[1] - columns[0] < LANES as i32 {
            return slope.misfit(self.measure_narrow(simd, &slope, bound, [columns, rows]));
        }
        // A large triangle nearly always misfits, and a few of its samples show about where.
        if slope.area >= 4.0 * GLANCE * GLANCE {
            let stride = (slope.area.sqrt() / GLANCE) as i32;
            if let Some(found) = slope.misfit(self.glance(&slope, bound, stride)) {
                return Some(found);
            }
        }
        slope.misfit(self.measure_all(simd, &slope, bound))
    }

    #[inline(always)]
    fn slope(&self, corners @ [a, b, c]: [Cell; 3]) -> Slope {
        let (area, base) = (f64::from(twice_area(corners)), self.at(a));
        let (to_b, to_c) = (self.at(b) - base, self.at(c) - base);
        let along_x = to_c * f64::from(b[1] - a[1]) - to_b * f64::from(c[1] - a[1]);
        let along_z = to_b * f64::from(c[0] - a[0]) - to_c * f64::from(b[0] - a[0]);
        Slope { corners, area, base: base * area, along_x, along_z }
    }

    /// The worst of every `stride`th sample along both axes, if its error is past `bound`.
    fn glance(&self, slope: &Slope, bound: f64, stride: i32) -> Option<(Cell, f64)> {
        let (mut worst, mut greatest) = (None, bound);
        for ([first, z], length) in self.rows(slope.corners, stride) {
            let (row, start) = (&self.values[self.index([first, z])..][..length], slope.in_row(z));
            for (i, &height) in row.iter().step_by(stride as usize).enumerate() {
                let x = first + i as i32 * stride;
                let plane = start + slope.along_x * f64::from(x - slope.corners[0][0]);
                let error = (f64::from(height) * slope.area - plane).abs();
                if error > greatest {
                    (worst, greatest) = (Some([x, z]), error);
                }
            }
        }
        Some((worst?, greatest))
    }

    /// The first and the last coordinate along an axis at which a triangle may have samples that are
    /// neither its corners nor on the mesh's border.
    #[inline(always)]
    fn inner_span(&self, corners: [Cell; 3], axis: usize) -> [i32; 2] {
        let [a, b, c] = [corners[0][axis], corners[1][axis], corners[2][axis]];
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let middle = a + b + c - low - high;
        let (first, last) = (low + i32::from(middle > low), high - i32::from(middle < high));
        [first.max(1), last.min(self.last[axis] - 1)]
    }

    /// Like [`Self::measure_all`], for a triangle whose rows each fit in a vector. Most do, and testing which
    /// side of each edge a sample is on costs them less than finding where their rows begin.
    #[inline(always)]
    fn measure_narrow<S: Simd>(
        &self,
        simd: S,
        slope: &Slope,
        bound: f64,
        [[left, right], [top, bottom]]: [[i32; 2]; 2],
    ) -> Option<(Cell, f64)> {
        let lanes = f64x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let [a, b, c] = slope.corners;
        // For each edge, twice the area between it and each sample, and what the next row adds to that.
        let side = |from: Cell, to: Cell| {
            let first = f64::from(twice_area([from, to, [left, top]]));
            (lanes * f64::from(to[1] - from[1]) + first, f64::from(from[0] - to[0]))
        };
        let (mut ab, mut bc, mut ca) = (side(a, b), side(b, c), side(c, a));
        let is_wanted = lanes.simd_le(f64::from(right - left));
        let across = (lanes + f64::from(left - a[0])) * slope.along_x;
        let (mut greatest, mut places) = (f64x8::splat(simd, bound), lanes);
        for z in top..bottom + 1 {
            let at = self.index([left, z]);
            let errors = (self.load(simd, at) * slope.area - (across + slope.in_row(z))).abs();
            let is_inside = ab.0.min(bc.0).min(ca.0).simd_ge(0.0) & is_wanted;
            let is_worse = errors.simd_gt(greatest) & is_inside;
            greatest = is_worse.select(errors, greatest);
            places = is_worse.select(lanes + f64::from(at as i32), places);
            (ab.0, bc.0, ca.0) = (ab.0 + ab.1, bc.0 + bc.1, ca.0 + ca.1);
        }
        self.first_worst(simd, (greatest, places), bound)
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> f64x8<S> {
        let mut heights = [0.0; LANES];
        for (wide, &height) in heights.iter_mut().zip(&self.values[at..at + LANES]) {
            *wide = f64::from(height);
        }
        f64x8::load_array(simd, heights)
    }

    /// The first of the worst samples, if its error is past `bound`.
    #[inline(always)]
    fn measure_all<S: Simd>(&self, simd: S, slope: &Slope, bound: f64) -> Option<(Cell, f64)> {
        let lanes = f64x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (mut greatest, mut places) = (f64x8::splat(simd, bound), lanes);
        for ([first, z], length) in self.rows(slope.corners, 1) {
            let (row, start) = (self.index([first, z]), slope.in_row(z));
            let mut done = 0;
            while done < length as i32 {
                let at = row + done as usize;
                let columns = lanes + f64::from(first + done - slope.corners[0][0]);
                let plane = columns * slope.along_x + start;
                let errors = (self.load(simd, at) * slope.area - plane).abs();
                let is_worse =
                    errors.simd_gt(greatest) & lanes.simd_lt(f64::from(length as i32 - done));
                greatest = is_worse.select(errors, greatest);
                places = is_worse.select(lanes + f64::from(at as i32), places);
                done += LANES as i32;
            }
        }
        self.first_worst(simd, (greatest, places), bound)
    }

    /// Each lane has the greatest error that it has met, and the index of the first sample with that.
    #[inline(always)]
    fn first_worst<S: Simd>(
        &self,
        simd: S,
        (greatest, places): (f64x8<S>, f64x8<S>),
        bound: f64,
    ) -> Option<(Cell, f64)> {
        if !greatest.simd_gt(bound).any_true() {
            return None;
        }
        let error = greatest.reduce_max();
        let at = greatest.simd_eq(error).select(places, f64x8::splat(simd, f64::MAX)).reduce_min()
            as i32;
        Some(([at % (self.last[0] + 1), at / (self.last[0] + 1)], error))
    }
}

/// A triangle's plane. Heights and errors are kept times `area`, so that a sample on it gives exactly 0.
struct Slope {
    corners: [Cell; 3],
    /// Twice the triangle's.
    area: f64,
    /// The height of the first corner.
    base: f64,
    along_x: f64,
    along_z: f64,
}

impl Slope {
    /// Its height where a row passes the first corner's column.
    #[inline(always)]
    fn in_row(&self, z: i32) -> f64 {
        self.base + self.along_z * f64::from(z - self.corners[0][1])
    }

    /// Gives the worst sample its true error. If it is a corner, all that was found is rounding.
    #[inline(always)]
    fn misfit(&self, worst: Option<(Cell, f64)>) -> Option<(Cell, f64)> {
        let (sample, error) = worst?;
        (!self.corners.contains(&sample)).then_some((sample, error / self.area))
    }
}
