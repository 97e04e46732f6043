use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::seed::{hash_cell, unit_pair};
use crate::{CellRect, GridError, InvalidValue, Seed};

const ROUNDS: u64 = 5;
/// A round reads two cells away to drop covered darts, and two more to settle the rest. The first
/// round has nothing to drop.
const HALO: u32 = 4 * ROUNDS as u32 - 2;
/// The greatest side, in cells, of the windows that are worked in turn.
const WINDOW: usize = 256;
const LANES: usize = 16;
/// The place of the point in a cell that has none, and the rank of a dart that is out.
const NONE: f32 = -1e3;

/// One point of a [`PoissonDisc`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeededPoint {
    /// Where it lies.
    pub position: [f64; 2],
    /// A seed that no other point of the pattern has, for its ID and its random choices.
    pub seed: Seed,
}

/// An endless, even pattern of points that keep a least distance, with no lattice and no repeats.
///
/// The points depend only on the seed and the distance, so any area can be asked for alone. The
/// value also holds working memory, so keep it for the next call.
///
/// ```
/// use hf_grid::{PoissonDisc, Seed};
///
/// let (mut pattern, mut points) = (PoissonDisc::new(Seed::new(1), 2.0)?, Vec::new());
/// pattern.points([0.0, 0.0], [100.0, 100.0], &mut points)?;
/// let expected = PoissonDisc::PACKING * 100.0 * 100.0 / (2.0 * 2.0);
/// assert!((points.len() as f32 / expected - 1.0).abs() < 0.03);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct PoissonDisc {
    seed: Seed,
    /// A cell's diagonal is the least distance, so that it holds at most one point.
    cell_size: f64,
    /// The x and z of the point in each cell of the window, as fractions of the cell.
    placed: [Vec<f32>; 2],
    /// The x, z and rank of this round's dart in each cell.
    darts: [Vec<f32>; 3],
}

impl PoissonDisc {
    /// The mean number of points in a square whose side is the least distance.
    pub const PACKING: f32 = 0.5855;
    /// The greatest area for one call, in such squares.
    pub const MAX_AREA: u64 = 1 << 26;

    /// Takes the least distance between points, from 0.05 m to 100 km.
    pub fn new(seed: impl Into<Seed>, distance: f32) -> Result<Self, InvalidValue> {
        let seed = seed.into();
        let distance = InvalidValue::check("least distance", distance, 0.05..=1e5, "m")?;
        // The margin covers the rounding of squared distances.
        let cell_size = f64::from(distance) * std::f64::consts::FRAC_1_SQRT_2 * 1.000_001;
        Ok(Self { seed, cell_size, placed: Default::default(), darts: Default::default() })
    }

    /// Replaces the contents of `out` with the points from `min` up to but not including `max`.
    /// Fails past [`Self::MAX_AREA`] or twice [`crate::CELL_LIMIT`] cells from the origin.
    pub fn points(
        &mut self,
        min: [f64; 2],
        max: [f64; 2],
        out: &mut Vec<SeededPoint>,
    ) -> Result<(), GridError> {
        out.clear();
        let limit = (self.cell_size * f64::from(2 * crate::CELL_LIMIT - 256)) as f32;
        for place in min.into_iter().chain(max) {
            InvalidValue::check("corner", place as f32, -limit..=limit, "m")?;
        }
        let [first, last] = [min, max].map(|at| at.map(|v| (v / self.cell_size).floor() as i32));
        let cells = CellRect::new(first, last);
        let work = cells.grown(HALO).area() / 2;
        if work > Self::MAX_AREA {
            return Err(GridError::TooLarge { cells: work, limit: Self::MAX_AREA });
        }
        let [across, down] = cells.size().map(|side| side.div_ceil(side.div_ceil(WINDOW)));
        for z in (first[1]..=last[1]).step_by(down) {
            for x in (first[0]..=last[0]).step_by(across) {
                let end = cells.clamp_cell([x + across as i32 - 1, z + down as i32 - 1]);
                let window = CellRect::new([x, z], end);
                dispatch!(Level::new(), simd => self.throw_darts(simd, window.grown(HALO)));
                self.collect(window, min, max, out);
            }
        }
        Ok(())
    }

    /// In each round every cell throws a dart. A dart stays if no placed point is near it, and no
    /// other such dart of a higher rank is (Matérn's second process, repeated).
    ///
    /// The window is worked as one long row. What wraps round its sides stays within the halo.
    #[inline(always)]
    fn throw_darts<S: Simd>(&mut self, simd: S, window: CellRect) {
        let [width, depth] = window.size();
        for plane in self.placed.iter_mut().chain(&mut self.darts) {
            plane.clear();
            plane.resize(width * (depth + 1) + LANES, NONE);
        }
        let ([placed_x, placed_z], [dart_x, dart_z, ranks]) = (&mut self.placed, &mut self.darts);
        let all_but = |rows: usize| (rows * width + 2..(depth - rows) * width).step_by(LANES);
        for round in 0..ROUNDS {
            let (seed, margin) = (self.seed.mix(round), 4 * round as usize);
            for row in margin..depth - margin {
                let cells = row * width..(row + 1) * width;
                let places = dart_x[cells.clone()].iter_mut().zip(&mut dart_z[cells.clone()]);
                let [left, top] = window.min();
                for (column, ((x, z), rank)) in places.zip(&mut ranks[cells]).enumerate() {
                    let bits = hash_cell(seed, [left + column as i32, top + row as i32]);
                    ([*x, *z], *rank) = (unit_pair(bits), rank_of(bits));
                }
            }
            for at in all_but(margin).take_while(|_| round > 0) {
                let dart = [load(simd, dart_x, at), load(simd, dart_z, at)];
                let mut nearest = f32x16::splat(simd, 2.0);
                neighbours(
                    dart,
                    [placed_x, placed_z, placed_x],
                    at,
                    width,
                    #[inline(always)]
                    |_, square, _| {
                        nearest = nearest.min(square);
                    },
                );
                let rank =
                    nearest.simd_lt(2.0).select(f32x16::splat(simd, NONE), load(simd, ranks, at));
                rank.store_slice(&mut ranks[at..at + LANES]);
            }
            for at in all_but(margin + 2) {
                let (dart, rank) =
                    ([load(simd, dart_x, at), load(simd, dart_z, at)], load(simd, ranks, at));
                let mut beaten = rank.simd_lt(0.0);
                if beaten.all_true() {
                    continue;
                }
                neighbours(
                    dart,
                    [dart_x, dart_z, ranks],
                    at,
                    width,
                    #[inline(always)]
                    |is_own, square, rival| {
                        if !is_own {
                            beaten |= square.simd_lt(2.0) & rival.simd_ge(rank);
                        }
                    },
                );
                for (placed, dart) in [(&mut *placed_x, dart[0]), (&mut *placed_z, dart[1])] {
                    beaten
                        .select(load(simd, placed, at), dart)
                        .store_slice(&mut placed[at..at + LANES]);
                }
            }
        }
    }

    fn collect(&self, window: CellRect, min: [f64; 2], max: [f64; 2], out: &mut Vec<SeededPoint>) {
        let ([left, top], [right, bottom]) = (window.min(), window.max());
        for z in top..=bottom {
            for x in (left..=right).step_by(64) {
                let first = window.grown(HALO).index([x, z]);
                let cells = &self.placed[0][first..][..64.min((right - x) as usize + 1)];
                let taken = cells.iter().rev().fold(0, |bits, &u| bits << 1 | u64::from(u > 0.0));
                for i in crate::cell_set::set_bits(taken) {
                    let cell = [x + i, z];
                    let position = [0, 1].map(|axis| {
                        let offset = self.placed[axis][first + i as usize];
                        (f64::from(cell[axis]) + f64::from(offset)) * self.cell_size
                    });
                    if (0..2).all(|axis| (min[axis]..max[axis]).contains(&position[axis])) {
                        out.push(SeededPoint { position, seed: self.seed.mix(ROUNDS).at(cell) });
                    }
                }
            }
        }
    }
}

/// The product hangs on the lowest bits of the dart's place, and so favours no part of the cell.
#[inline(always)]
fn rank_of(bits: u32) -> f32 {
    (bits.wrapping_mul(0x9e37_79b1) >> 8) as i32 as f32
}

/// Visits the 21 cells that can hold a point too near to a dart: 5 by 5 without the corners.
///
/// `visit` gets whether it is the dart's own cell, the squared distance to the point that the first
/// two planes hold there, and the value of the third.
#[inline(always)]
fn neighbours<S: Simd>(
    [x, z]: [f32x16<S>; 2],
    [xs, zs, values]: [&[f32]; 3],
    at: usize,
    width: usize,
    mut visit: impl FnMut(bool, f32x16<S>, f32x16<S>),
) {
    // Written out, so that every offset is a constant.
    macro_rules! row {
        ($down:literal: $($across:literal)*) => {
            let first = at + width.wrapping_mul($down) - 2 * width - 2;
            let cells = first..first + LANES + 4;
            let (xs, zs, values) = (&xs[cells.clone()], &zs[cells.clone()], &values[cells]);
            $(
                let dx = load(x.simd, xs, $across) - (x - ($across as f32 - 2.0));
                let dz = load(x.simd, zs, $across) - (z - ($down as f32 - 2.0));
                visit($down == 2 && $across == 2, dx * dx + dz * dz, load(x.simd, values, $across));
            )*
        };
    }
    row!(0:   1 2 3);
    row!(1: 0 1 2 3 4);
    row!(2: 0 1 2 3 4);
    row!(3: 0 1 2 3 4);
    row!(4:   1 2 3);
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &plane[at..at + LANES])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every dart against every other, over a margin wider than the halo.
    fn slow_points(seed: Seed, cells: CellRect) -> Vec<[f64; 2]> {
        let near = |a: [f64; 2], b: [f64; 2]| {
            (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) < 2.0
        };
        let mut placed: Vec<[f64; 2]> = Vec::new();
        for round in 0..ROUNDS {
            let darts = cells.grown(HALO + 4).cells().map(|cell| {
                let bits = hash_cell(seed.mix(round), cell);
                let at = [0, 1].map(|i| f64::from(cell[i]) + f64::from(unit_pair(bits)[i]));
                (at, rank_of(bits))
            });
            let live: Vec<_> =
                darts.filter(|dart| !placed.iter().any(|&p| near(p, dart.0))).collect();
            let wins = |a: &&([f64; 2], f32)| {
                !live.iter().any(|b| b.1 >= a.1 && near(a.0, b.0) && b != *a)
            };
            placed.extend(live.iter().filter(wins).map(|dart| dart.0));
        }
        placed.retain(|point| cells.contains(point.map(|v| v.floor() as i32)));
        placed
    }

    #[test]
    fn points_match_a_search_of_all_pairs() {
        for (seed, corner) in [(1, [-9, -4]), (2, [70_000, -3]), (3, [5, 1])] {
            let mut pattern = PoissonDisc::new(Seed::new(seed), 1.0).unwrap();
            pattern.cell_size = 1.0;
            let (min, mut points) = (corner.map(f64::from), Vec::new());
            pattern.points(min, min.map(|v| v + 14.0), &mut points).unwrap();
            let cells = CellRect::new(corner, corner.map(|c| c + 13));
            let expected = slow_points(Seed::new(seed), cells);
            assert_eq!(points.len(), expected.len());
            assert!(points.iter().all(|point| expected.contains(&point.position)));
        }
    }
}
