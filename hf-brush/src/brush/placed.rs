//! The weight itself. Single points and whole blocks go through the same `Edge::weight`.

use fearless_simd::{Level, dispatch};
use hf_grid::{CellRect, SampleGrid};

use crate::block::{Block, SIDE};
use crate::curve::saturate;
use crate::{Brush, Curve, Shape, Stamp};

impl Brush {
    pub(crate) fn place(&self, stamp: &Stamp) -> PlacedBrush<'_> {
        let plateau = self.radius * (1.0 - self.falloff);
        let (sin, cos) = libm::sincosf(self.angle + stamp.angle());
        PlacedBrush {
            brush: self,
            centre: stamp.centre().map(f64::from),
            edge: Edge {
                radius: self.radius,
                plateau,
                steepness: if plateau < self.radius { 1.0 / (self.radius - plateau) } else { 0.0 },
                gain: self.strength * stamp.flow(),
                turn: [cos, sin],
            },
        }
    }
}

/// The numbers that a stamp's weight needs, apart from its masks.
#[derive(Clone, Copy)]
struct Edge {
    radius: f32,
    plateau: f32,
    steepness: f32,
    gain: f32,
    turn: [f32; 2],
}

impl Edge {
    #[inline(always)]
    fn turned(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let [cos, sin] = self.turn;
        [x * cos - z * sin, x * sin + z * cos]
    }

    fn uv(&self, offset: [f32; 2]) -> [f32; 2] {
        self.turned(offset).map(|v| 0.5 + 0.5 * v / self.radius)
    }

    /// Rows are written in whole vectors. What runs over is replaced by the next row.
    #[inline(always)]
    fn fill(self, shape: Shape, curve: Curve, offsets: &Offsets, out: &mut Block) {
        let padded = offsets.width.next_multiple_of(8).min(SIDE);
        for (row, &z) in offsets.rows[..offsets.depth].iter().enumerate() {
            let weights = &mut out[row * offsets.width..];
            // A length that is known here lets the loop unroll.
            if padded > SIDE / 2 {
                self.fill_row(shape, curve, &offsets.columns, z, &mut weights[..SIDE]);
            } else {
                self.fill_row(shape, curve, &offsets.columns, z, &mut weights[..padded]);
            }
        }
    }

    #[inline(always)]
    fn fill_row(self, shape: Shape, curve: Curve, columns: &[f32; SIDE], z: f32, out: &mut [f32]) {
        for (weight, &x) in out.iter_mut().zip(columns) {
            *weight = self.weight(shape, curve, [x, z]);
        }
    }

    /// Gives each curve a loop of its own, with no choice left inside it.
    #[inline(always)]
    fn fill_by_curve(self, shape: Shape, curve: Curve, offsets: &Offsets, out: &mut Block) {
        match curve {
            Curve::Smooth => self.fill(shape, Curve::Smooth, offsets, out),
            Curve::Linear => self.fill(shape, Curve::Linear, offsets, out),
            Curve::Spherical => self.fill(shape, Curve::Spherical, offsets, out),
            Curve::Tip => self.fill(shape, Curve::Tip, offsets, out),
            Curve::Gaussian => self.fill(shape, Curve::Gaussian, offsets, out),
        }
    }

    #[inline(always)]
    fn weight(&self, shape: Shape, curve: Curve, [x, z]: [f32; 2]) -> f32 {
        let distance = match shape {
            Shape::Circle => (x * x + z * z).sqrt(),
            Shape::Square => {
                let [u, v] = self.turned([x, z]);
                if u.abs() > v.abs() { u.abs() } else { v.abs() }
            }
        };
        let weight = self.gain * curve.at((distance - self.plateau) * self.steepness);
        if distance < self.radius { weight } else { 0.0 }
    }
}

/// A block's columns and rows, as offsets from a stamp's centre.
struct Offsets {
    columns: [f32; SIDE],
    rows: [f32; SIDE],
    width: usize,
    depth: usize,
}

/// A brush at one stamp. It works in offsets from the centre, which stay precise far from the origin.
#[derive(Clone, Copy)]
pub(crate) struct PlacedBrush<'a> {
    brush: &'a Brush,
    centre: [f64; 2],
    edge: Edge,
}

impl PlacedBrush<'_> {
    /// The least and the greatest corner of all that the stamp can reach.
    pub fn extent(&self) -> [[f64; 2]; 2] {
        let [cos, sin] = self.edge.turn.map(f64::from);
        let spread = if self.brush.shape() == Shape::Square { cos.abs() + sin.abs() } else { 1.0 };
        let reach = f64::from(self.edge.radius) * spread * 1.000_001;
        [-reach, reach].map(|by| self.centre.map(|centre| centre + by))
    }

    /// A point's place in the unit square that is fitted to the stamp.
    pub fn uv(&self, point: [f64; 2]) -> [f32; 2] {
        self.edge.uv(self.offset(point))
    }

    /// Puts the weights of a block of samples at the start of `out`, row by row.
    pub fn fill(&self, grid: SampleGrid, block: CellRect, out: &mut Block) {
        let ([width, depth], [x, z], curve) = (block.size(), block.min(), self.brush.curve);
        let mut offsets = Offsets { columns: [0.0; SIDE], rows: [0.0; SIDE], width, depth };
        dispatch!(Level::new(), _simd => {
            for i in 0..SIDE {
                let place = grid.position([x + i as i32, z + i as i32]);
                [offsets.columns[i], offsets.rows[i]] = self.offset(place);
            }
            match self.brush.shape() {
                Shape::Circle => self.edge.fill_by_curve(Shape::Circle, curve, &offsets, out),
                Shape::Square => self.edge.fill_by_curve(Shape::Square, curve, &offsets, out),
            }
        });
        if self.brush.mask.is_some() || self.brush.pattern.is_some() {
            for (row, z) in out.chunks_exact_mut(width).zip(offsets.rows).take(depth) {
                for (weight, x) in row.iter_mut().zip(offsets.columns) {
                    *weight = self.masked(*weight, [x, z]);
                }
            }
        }
    }

    #[inline(always)]
    fn offset(&self, [x, z]: [f64; 2]) -> [f32; 2] {
        [(x - self.centre[0]) as f32, (z - self.centre[1]) as f32]
    }

    pub fn weight_at(&self, point: [f64; 2]) -> f32 {
        let offset = self.offset(point);
        self.masked(self.edge.weight(self.brush.shape(), self.brush.curve, offset), offset)
    }

    fn masked(&self, mut weight: f32, offset: [f32; 2]) -> f32 {
        if weight == 0.0 {
            return 0.0;
        }
        if let Some(mask) = &self.brush.mask {
            weight *= saturate(mask.0.value(self.edge.uv(offset)));
        }
        if let Some((mask, size)) = &self.brush.pattern {
            let uv = [0, 1].map(|axis| {
                let repeats = (self.centre[axis] + f64::from(offset[axis])) / f64::from(*size);
                (repeats - repeats.floor()) as f32
            });
            weight *= saturate(mask.0.value(uv));
        }
        weight
    }
}
