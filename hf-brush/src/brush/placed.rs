//! The weight itself. Single points and whole blocks go through the same `Edge::at_distance`.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use hf_grid::{CellRect, SampleGrid};

use crate::block::{Block, LANES, SIDE, load};
use crate::curve::{saturate, with_constant_curve};
use crate::{Brush, BrushShape, Curve, Stamp};

impl Brush {
    pub(crate) fn place(&self, stamp: &Stamp) -> PlacedBrush<'_> {
        // A hard edge is the steepest slope that there is, and every slope ends by the radius.
        let plateau = (self.radius * (1.0 - self.falloff)).min(self.radius.next_down());
        let (skirt, steepness) = (self.radius - plateau, 1.0 / (self.radius - plateau));
        let (sin, cos) = libm::sincosf(self.angle + stamp.angle());
        PlacedBrush {
            brush: self,
            centre: stamp.centre().map(f64::from),
            edge: Edge {
                radius: self.radius,
                plateau,
                steepness: if skirt * steepness < 1.0 { steepness.next_up() } else { steepness },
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
    fn fill(self, shape: BrushShape, curve: Curve, offsets: &Offsets, out: &mut Block) {
        let padded = offsets.width.next_multiple_of(LANES).min(SIDE);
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
    fn fill_row(
        self,
        shape: BrushShape,
        curve: Curve,
        columns: &[f32; SIDE],
        z: f32,
        out: &mut [f32],
    ) {
        for (weight, &x) in out.iter_mut().zip(columns) {
            *weight = self.weight(shape, curve, [x, z]);
        }
    }

    #[inline(always)]
    fn weight(&self, shape: BrushShape, curve: Curve, [x, z]: [f32; 2]) -> f32 {
        let distance = match shape {
            BrushShape::Circle => (x * x + z * z).sqrt(),
            BrushShape::Square => {
                let [u, v] = self.turned([x, z]);
                if u.abs() > v.abs() { u.abs() } else { v.abs() }
            }
        };
        self.at_distance(curve, distance)
    }

    #[inline(always)]
    fn at_distance(&self, curve: Curve, distance: f32) -> f32 {
        // Clamping the bits gives the same value, and leaves the busy float adders free.
        let t = ((distance - self.plateau) * self.steepness).to_bits().cast_signed();
        let t = t.clamp(0, 1f32.to_bits().cast_signed());
        self.gain * curve.within_range(f32::from_bits(t.cast_unsigned()))
    }
}

/// A block's columns and rows, as offsets from a stamp's centre.
struct Offsets {
    columns: [f32; SIDE],
    rows: [f32; SIDE],
    width: usize,
    depth: usize,
}

/// A plain round stamp over one block, for kernels that take their weights a vector at a time.
pub(crate) struct Disc {
    edge: Edge,
    pub curve: Curve,
    /// The squares of the columns' and of the rows' offsets.
    squares: [[f32; SIDE]; 2],
    pub width: usize,
    depth: usize,
}

impl Disc {
    /// The rows that may have weight in the vector of columns from `x` on, and those columns' squares.
    #[inline(always)]
    pub fn column<S: Simd>(&self, simd: S, x: usize) -> (std::ops::Range<usize>, f32x16<S>) {
        let squares = load(simd, &self.squares[0], x);
        let (room, mut rows) =
            (self.edge.radius * self.edge.radius * 1.000_01 - squares.reduce_min(), 0);
        for z in (0..SIDE).step_by(LANES) {
            rows |= load(simd, &self.squares[1], z).simd_lt(room).to_bitmask() << z;
        }
        (
            rows.trailing_zeros() as usize..self.depth.min(SIDE - rows.leading_zeros() as usize),
            squares,
        )
    }

    #[inline(always)]
    pub fn distances<S: Simd>(&self, squares: f32x16<S>, row: usize) -> f32x16<S> {
        (squares + self.squares[1][row % SIDE]).sqrt()
    }

    #[inline(always)]
    pub fn weights<S: Simd>(&self, curve: Curve, distances: f32x16<S>) -> f32x16<S> {
        let mut values = distances.to_array();
        for value in &mut values {
            *value = self.edge.at_distance(curve, *value);
        }
        f32x16::load_array(distances.simd, values)
    }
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
        let spread =
            if self.brush.shape() == BrushShape::Square { cos.abs() + sin.abs() } else { 1.0 };
        let reach = f64::from(self.edge.radius) * spread * 1.000_001;
        [-reach, reach].map(|by| self.centre.map(|centre| centre + by))
    }

    /// A point's place in the unit square that is fitted to the stamp.
    pub fn uv(&self, point: [f64; 2]) -> [f32; 2] {
        self.edge.uv(self.offset(point))
    }

    /// Puts the weights of a block of samples at the start of `out`, row by row.
    pub fn fill(&self, grid: SampleGrid, block: CellRect, out: &mut Block) {
        let ([width, depth], edge) = (block.size(), self.edge);
        let offsets = dispatch!(Level::new(), _simd => self.offsets(grid, block));
        dispatch!(Level::new(), _simd => with_constant_curve!(self.brush.curve, |curve| {
            match self.brush.shape() {
                BrushShape::Circle => edge.fill(BrushShape::Circle, curve, &offsets, out),
                BrushShape::Square => edge.fill(BrushShape::Square, curve, &offsets, out),
            }
        }));
        if self.brush.mask.is_some() || self.brush.pattern.is_some() {
            for (row, z) in out.chunks_exact_mut(width).zip(offsets.rows).take(depth) {
                for (weight, x) in row.iter_mut().zip(offsets.columns) {
                    *weight = self.masked(*weight, [x, z]);
                }
            }
        }
    }

    pub fn is_plain_disc(&self) -> bool {
        self.brush.shape() == BrushShape::Circle && self.brush.pattern.is_none()
    }

    /// False only if a round stamp gives no weight to any sample of the block.
    #[inline]
    pub fn reaches(&self, grid: SampleGrid, block: CellRect) -> bool {
        let (min, max) = (grid.position(block.min()), grid.position(block.max()));
        let nearest = |axis: usize| self.centre[axis].max(min[axis]).min(max[axis]);
        let [x, z] = self.offset([nearest(0), nearest(1)]);
        (x * x + z * z).sqrt() < self.edge.radius
    }

    /// The stamp over the block `wide`, in which only the columns of `block` get any weight.
    /// The weights are multiplied by `scale`.
    #[inline(always)]
    pub fn disc(&self, grid: SampleGrid, wide: CellRect, block: CellRect, scale: f32) -> Disc {
        let (Offsets { columns, rows, width, depth }, edge) = (self.offsets(grid, wide), self.edge);
        let mut squares = [columns, rows];
        squares.as_flattened_mut().iter_mut().for_each(|offset| *offset *= *offset);
        let [first, last] = [block.min(), block.max()].map(|at| (at[0] - wide.min()[0]) as usize);
        squares[0][..first].fill(f32::MAX / 2.0);
        squares[0][last + 1..].fill(f32::MAX / 2.0);
        let edge = Edge { gain: edge.gain * scale, ..edge };
        Disc { edge, curve: self.brush.curve, squares, width, depth }
    }

    #[inline(always)]
    fn offsets(&self, grid: SampleGrid, block: CellRect) -> Offsets {
        let ([width, depth], [x, z]) = (block.size(), block.min());
        let mut offsets = Offsets { columns: [0.0; SIDE], rows: [0.0; SIDE], width, depth };
        for i in 0..SIDE {
            let place = grid.position([x + i as i32, z + i as i32]);
            [offsets.columns[i], offsets.rows[i]] = self.offset(place);
        }
        offsets
    }

    #[inline(always)]
    fn offset(&self, [x, z]: [f64; 2]) -> [f32; 2] {
        [(x - self.centre[0]) as f32, (z - self.centre[1]) as f32]
    }

    pub fn weight_at(&self, point: [f64; 2]) -> f32 {
        let offset = self.offset(point);
        if !offset.iter().all(|v| v.abs() < 1e18) {
            return 0.0;
        }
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
