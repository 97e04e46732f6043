use crate::transform::as_typed;
use crate::{Cell, InvalidValue, Transform};

/// Where a layer's cells lie in the world.
///
/// Cell `[x, z]` covers local X from `x` to `x + 1` cell sizes, and local Z likewise, at the local
/// height [`y`](Self::y).
///
/// ```
/// let grid = hf_grid::PaintGrid::default().with_cell_size(2.0)?.with_y(3.0)?;
/// assert_eq!(grid.cell_at([-0.1, 0.0, 5.0]), [-1, 2]);
/// assert_eq!(grid.cell_centre([-1, 2]), [-1.0, 3.0, 5.0]);
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaintGrid {
    cell_size: f32,
    y: f32,
    transform: Transform,
}

impl Default for PaintGrid {
    /// Cells of 1 m, at the world's origin.
    fn default() -> Self {
        Self { cell_size: 1.0, y: 0.0, transform: Transform::IDENTITY }
    }
}

impl PaintGrid {
    /// Sets the side of a cell, from 0.01 to 1,000 m.
    pub fn with_cell_size(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { cell_size: InvalidValue::check("cell size", metres, 0.01..=1e3, "m")?, ..self })
    }

    /// Sets the layer's height along the grid's Y axis, within 100 km of its origin.
    pub fn with_y(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { y: InvalidValue::check("y", metres, -1e5..=1e5, "m")?, ..self })
    }

    /// Sets the grid's origin and basis.
    pub fn with_transform(self, transform: Transform) -> Self {
        Self { transform, ..self }
    }

    /// The side of a cell, in metres.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The cell size in double precision, as it was typed: 0.3 for `0.3f32`. Grids of different cell
    /// sizes then line up however far they are from the origin.
    pub fn pitch(&self) -> f64 {
        as_typed(self.cell_size)
    }

    /// The layer's height, in metres.
    pub fn y(&self) -> f32 {
        self.y
    }

    /// The grid's origin and basis.
    pub fn transform(&self) -> Transform {
        self.transform
    }

    /// The cell under or over a world point. Rounds down, below zero too.
    pub fn cell_at(&self, world: impl Into<[f32; 3]>) -> Cell {
        let [x, _, z] = self.transform.to_local(world.into().map(f64::from));
        [x, z].map(|v| (v / self.pitch()).floor() as i32)
    }

    /// The middle of a cell in the world, at the layer's height.
    pub fn cell_centre(&self, cell: Cell) -> [f32; 3] {
        let half = self.cell_size / 2.0;
        self.corner(cell).to_world([half, 0.0, half]).map(|v| v as f32)
    }

    /// A local space with the grid's axes, and its origin at a cell's least corner at the layer's
    /// height. A chunk's meshes are in the space of its first cell.
    pub fn corner(&self, cell: Cell) -> Transform {
        let [x, z] = cell.map(|c| f64::from(c) * self.pitch());
        self.transform.shifted([x, as_typed(self.y), z])
    }
}
