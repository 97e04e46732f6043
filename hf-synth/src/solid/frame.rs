use glam::{BVec3, DMat3, DVec3};
use hf_grid::{Cell, CellRect, Layer, PaintGrid, Transform};

use super::{NEAR, Plane};

pub(crate) const TICKS_PER_METRE: f64 = 1e4;

/// Rounds a length to whole ticks, so that 2.8 + 0.2 is exactly 3.
pub(crate) fn ticks(metres: f32) -> f64 {
    (f64::from(metres) * TICKS_PER_METRE).round()
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn new(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self::new(point, point)))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn touches(self, other: Self) -> bool {
        (self.min.cmple(other.max + NEAR) & other.min.cmple(self.max + NEAR)).all()
    }

    /// The six sides, facing out.
    pub fn planes(self) -> [Plane; 6] {
        std::array::from_fn(|side| self.plane(side))
    }

    /// One of those. Each axis has two, of which the first faces its negative end.
    #[inline]
    pub fn plane(self, side: usize) -> Plane {
        let (normal, offset) = match side {
            0 => (DVec3::NEG_X, -self.min.x),
            1 => (DVec3::X, self.max.x),
            2 => (DVec3::NEG_Y, -self.min.y),
            3 => (DVec3::Y, self.max.y),
            4 => (DVec3::NEG_Z, -self.min.z),
            _ => (DVec3::Z, self.max.z),
        };
        Plane { normal, offset }
    }
}

/// An affine map from one space into another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub matrix: DMat3,
    pub offset: DVec3,
}

impl Frame {
    pub const IDENTITY: Self = Self { matrix: DMat3::IDENTITY, offset: DVec3::ZERO };

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.matrix * point + self.offset
    }

    /// This map, and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self { matrix: next.matrix * self.matrix, offset: next.point(self.offset) }
    }

    pub fn inverse(&self) -> Self {
        let matrix = self.matrix.inverse();
        Self { matrix, offset: matrix * -self.offset }
    }

    pub fn plane(&self, plane: Plane) -> Plane {
        let normal = self.matrix.inverse().transpose() * plane.normal;
        Plane::through(self.point(plane.normal * plane.offset), normal)
    }

    /// The least box round a mapped box.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        (0..3).fold(Bounds::new(self.offset, self.offset), |sum, axis| {
            let column = self.matrix.col(axis);
            let (a, b) = (column * bounds.min[axis], column * bounds.max[axis]);
            Bounds::new(sum.min + a.min(b), sum.max + a.max(b))
        })
    }

    /// Whether boxes along the axes stay so.
    pub fn keeps_axes(&self) -> bool {
        self.matrix.to_cols_array().iter().filter(|&&entry| entry != 0.0).count() == 3
    }
}

/// A layer's grid, measured in ticks from the least corner of one cell, at the layer's height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    grid: PaintGrid,
    pub origin: Cell,
}

impl Space {
    pub fn new(layer: &Layer, origin: Cell) -> Self {
        Self { grid: *layer.grid(), origin }
    }

    /// The ticks per cell: a whole number, whatever the cell size.
    pub fn cell(&self) -> f64 {
        ticks(self.grid.cell_size())
    }

    /// The metres per tick, along each axis.
    pub fn scale(&self) -> DVec3 {
        let across = self.grid.pitch() / self.cell();
        DVec3::new(across, 1.0 / TICKS_PER_METRE, across)
    }

    /// The origin, in ticks from the grid's own.
    pub fn start(&self) -> DVec3 {
        let [x, z] = self.origin.map(|c| f64::from(c) * self.cell());
        DVec3::new(x, ticks(self.grid.y()), z)
    }

    /// Where a mesh made in this space goes.
    pub fn transform(&self) -> Transform {
        let [x, z] = self.origin.map(|c| f64::from(c) * self.grid.pitch());
        self.grid.transform().shifted([x, self.start().y / TICKS_PER_METRE, z])
    }

    /// A box in the world's metres round one in this space, with a tick to spare for rounding.
    pub fn in_world(&self, bounds: Bounds) -> Bounds {
        let (Bounds { min, max }, place) = (bounds.grown(1.0), self.transform());
        let corner =
            |at: u32| DVec3::select(BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0), min, max);
        Bounds::of_points(
            (0..8).map(|at| place.shifted((corner(at) * self.scale()).into()).origin().into()),
        )
    }

    /// The x and z of a cell's least corner.
    pub fn corner(&self, cell: Cell) -> [f64; 2] {
        [0, 1].map(|axis| (f64::from(cell[axis]) - f64::from(self.origin[axis])) * self.cell())
    }

    /// The box over some cells, between two heights.
    pub fn column(&self, cells: CellRect, [bottom, top]: [f64; 2]) -> Bounds {
        let ([x0, z0], [x1, z1]) = (self.corner(cells.min()), self.corner(cells.max()));
        Bounds::new([x0, bottom, z0], [x1 + self.cell(), top, z1 + self.cell()])
    }

    pub fn cell_at(&self, point: DVec3) -> Cell {
        let steps = [point.x, point.z].map(|v| (v / self.cell()).floor());
        [0, 1].map(|axis| (steps[axis] + f64::from(self.origin[axis])) as i32)
    }

    pub fn cells_under(&self, bounds: Bounds) -> CellRect {
        CellRect::new(self.cell_at(bounds.min), self.cell_at(bounds.max))
    }

    /// The map from this space into `other`. It is exact along each axis that the two share.
    pub fn frame_in(&self, other: &Self) -> Frame {
        let axes = |space: &Self| {
            let columns = space.grid.transform().axes();
            DMat3::from_cols_array_2d(&columns) * DMat3::from_diagonal(space.scale())
        };
        let origin = |space: &Self| DVec3::from(space.grid.transform().origin());
        let into_other = axes(other).inverse();
        // The cosine of a slight turn is nearly 1 too, so a row is rounded whole or not at all.
        let snap = |row: DVec3| if row.abs_diff_eq(row.round(), 1e-6) { row.round() } else { row };
        let exact = into_other * axes(self);
        let [x, y, z] = [0, 1, 2].map(|axis| snap(exact.row(axis)));
        let matrix = DMat3::from_cols(x, y, z).transpose();
        let mut offset = into_other * (origin(self) - origin(other));
        for axis in (0..3).filter(|&axis| matrix.row(axis) == matrix.row(axis).round()) {
            offset[axis] = offset[axis].round();
        }
        Frame { matrix, offset: matrix * self.start() - other.start() + offset }
    }
}
