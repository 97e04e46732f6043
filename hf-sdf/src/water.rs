use hf_grid::{InvalidValue, QUAD_TRIANGLES};

use crate::error::check_pair;

/// A sheet of water, as triangles that face up. Its rim lies under the ground or at the edge of
/// the world.
///
/// ```
/// let sea = hf_sdf::WaterSurface::sea([-500.0, 0.0], [500.0, 800.0], 2.0)?;
/// assert_eq!((sea.origin(), sea.positions()[0]), ([0.0, 0.0, 400.0], [-500.0, 2.0, -400.0]));
/// assert_eq!(sea.indices().len(), 6);
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaterSurface {
    pub(crate) origin: [f32; 3],
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) indices: Vec<u32>,
}

impl WaterSurface {
    /// The level rectangle between two opposite corners. Fails beyond 10,000 km.
    pub fn sea(
        a: impl Into<[f32; 2]>,
        b: impl Into<[f32; 2]>,
        level: f32,
    ) -> Result<Self, InvalidValue> {
        let check = |metres| InvalidValue::check_place("corner", metres);
        let (a, b) = (check_pair(a, check)?, check_pair(b, check)?);
        let level = InvalidValue::check_place("level", level)?;
        let [x, z] = [0, 1].map(|axis| (a[axis] - b[axis]).abs() / 2.0);
        Ok(Self {
            origin: [a[0].midpoint(b[0]), 0.0, a[1].midpoint(b[1])],
            positions: vec![[-x, level, -z], [x, level, -z], [-x, level, z], [x, level, z]],
            indices: QUAD_TRIANGLES
                .as_flattened()
                .iter()
                .map(|[x, z]| (x + 2 * z) as u32)
                .collect(),
        })
    }

    /// The place in the world that the positions count from. Its height is 0.
    pub fn origin(&self) -> [f32; 3] {
        self.origin
    }

    /// The vertices.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Three for each triangle, counter-clockwise seen from above.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}
