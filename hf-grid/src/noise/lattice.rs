//! One octave, in pieces that single points and whole grids share, so that they give the same bits.

use std::ops::{Add, Mul};

use super::NoiseKind;
use crate::Seed;
use crate::seed::{hash_cell, unit_pair};

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    seed: Seed,
    frequency: [f64; 2],
    /// Keeps the octaves' lattice lines from lying on each other.
    shift: [f64; 2],
    /// The cells in a period, or 0 if there is none.
    count: [i32; 2],
}

/// A place along one axis of a lattice.
#[derive(Clone, Copy)]
pub(super) struct Along {
    pub cell: i32,
    pub offset: f32,
}

/// The noise along a lattice row, as a value and a slope across the row.
pub(super) type RowLine = [f32; 2];

#[inline(always)]
pub(super) fn wrap(place: f64, period: f32) -> f64 {
    place - (place / f64::from(period)).floor() * f64::from(period)
}

#[inline(always)]
pub(super) fn fade(kind: NoiseKind, t: f32) -> f32 {
    match kind {
        NoiseKind::Value => t * t * (3.0 - 2.0 * t),
        _ => t * t * t * (10.0 + t * (6.0 * t - 15.0)),
    }
}

/// Blends a lattice row between two corners at offset `t`, where `faded` is [`fade`] of it.
#[inline(always)]
pub(super) fn row_line<T>(
    kind: NoiseKind,
    corners: [u32; 2],
    t: T,
    faded: T,
    amplitude: f32,
) -> [T; 2]
where
    T: Copy + Add<Output = T> + Mul<Output = T> + Add<f32, Output = T> + Mul<f32, Output = T>,
{
    let corners = [unit_pair(corners[0]), unit_pair(corners[1])];
    let signed = |unit: f32| (unit - 0.5) * (2.0 * amplitude);
    let [a, b, c, d] = [
        signed(corners[0][0]),
        signed(corners[0][1]),
        signed(corners[1][0]),
        signed(corners[1][1]),
    ];
    let blend = faded * (d - b) + b;
    match kind {
        NoiseKind::Value => [blend, blend],
        _ => [t * a + (t * (c - a) + -c) * faded, blend],
    }
}

/// The noise on the nearer of two lattice rows, and then the three terms of [`across_rows`].
#[inline(always)]
pub(super) fn row_terms(near: RowLine, far: RowLine) -> [f32; 4] {
    [near[0], far[0] - near[0], near[1], far[1]]
}

/// How much the noise has changed at offset `t` from the nearer row, where `faded` is [`fade`] of it.
#[inline(always)]
pub(super) fn across_rows<T>(kind: NoiseKind, [rise, near, far]: [T; 3], t: f32, faded: f32) -> T
where
    T: Add<Output = T> + Mul<f32, Output = T>,
{
    match kind {
        NoiseKind::Value => rise * faded,
        _ => rise * faded + (near * (t - t * faded) + far * ((t - 1.0) * faded)),
    }
}

/// The lesser of `square` and the squared distance from `offset` to the point of the cell `step` away.
#[inline(always)]
pub(super) fn nearer(square: f32, hash: u32, step: [i32; 2], offset: [f32; 2]) -> f32 {
    let [u, v] = unit_pair(hash);
    let (dx, dz) = (step[0] as f32 + u - offset[0], step[1] as f32 + v - offset[1]);
    if dx * dx + dz * dz < square { dx * dx + dz * dz } else { square }
}

impl Lattice {
    pub fn new(seed: Seed, wavelength: [f64; 2], period: Option<[f32; 2]>) -> Self {
        let mut lattice = Self {
            seed,
            frequency: wavelength.map(|metres| 1.0 / metres),
            shift: [0, 1].map(|axis| seed.mix(axis).unit().into()),
            count: [0; 2],
        };
        for (axis, period) in period.into_iter().flatten().map(f64::from).enumerate() {
            lattice.count[axis] = ((period / wavelength[axis] + 0.5) as i32).clamp(1, 1 << 30);
            lattice.frequency[axis] = f64::from(lattice.count[axis]) / period;
        }
        lattice
    }

    #[inline(always)]
    pub fn locate(&self, axis: usize, place: f64) -> Along {
        let along = self.locate_unwrapped(axis, place);
        Along { cell: self.step(axis, along.cell, 0), ..along }
    }

    /// The cell may be one period too high.
    #[inline(always)]
    pub fn locate_unwrapped(&self, axis: usize, place: f64) -> Along {
        let scaled = place * self.frequency[axis] + self.shift[axis];
        let whole = scaled.floor();
        // Adding 1.5 × 2⁵² leaves the integer in the low bits. It wraps where a cast would saturate.
        let cell = (whole + 6_755_399_441_055_744.0).to_bits() as i32;
        Along { cell, offset: (scaled - whole) as f32 }
    }

    #[inline(always)]
    pub fn step(&self, axis: usize, cell: i32, by: i32) -> i32 {
        let (cell, count) = (cell.wrapping_add(by), self.count[axis]);
        let cell = if cell >= count { cell - count } else { cell };
        if cell < 0 { cell + count } else { cell }
    }

    #[inline(always)]
    pub fn hash(&self, x: i32, z: i32) -> u32 {
        hash_cell(self.seed, [x, z])
    }

    /// The hashes at both ends of a cell's side.
    #[inline(always)]
    pub fn corners(&self, cell: i32, row: i32) -> [u32; 2] {
        [self.hash(cell, row), self.hash(self.step(0, cell, 1), row)]
    }

    /// Value or gradient noise, as its value on the lattice row before a place and its change since.
    #[inline(always)]
    pub fn parts(&self, kind: NoiseKind, place: [f64; 2], amplitude: f32) -> [f32; 2] {
        let (x, z) = (self.locate(0, place[0]), self.locate(1, place[1]));
        let (faded, next) = (fade(kind, x.offset), self.step(1, z.cell, 1));
        let near = row_line(kind, self.corners(x.cell, z.cell), x.offset, faded, amplitude);
        let far = row_line(kind, self.corners(x.cell, next), x.offset, faded, amplitude);
        let [start, terms @ ..] = row_terms(near, far);
        [start, across_rows(kind, terms, z.offset, fade(kind, z.offset))]
    }

    #[inline(always)]
    pub fn at(&self, kind: NoiseKind, place: [f64; 2]) -> f32 {
        if kind == NoiseKind::Cellular {
            return self.cellular(self.locate(0, place[0]), self.locate(1, place[1]));
        }
        let [start, change] = self.parts(kind, place, 1.0);
        start + change
    }

    /// Distances stop at one cell, so that no point beyond the nine cells read can matter.
    #[inline(always)]
    fn cellular(&self, x: Along, z: Along) -> f32 {
        let mut nearest = 1.0;
        for j in -1..2 {
            for i in -1..2 {
                let hash = self.hash(self.step(0, x.cell, i), self.step(1, z.cell, j));
                nearest = nearer(nearest, hash, [i, j], [x.offset, z.offset]);
            }
        }
        2.0 * f32::sqrt(nearest) - 1.0
    }
}
