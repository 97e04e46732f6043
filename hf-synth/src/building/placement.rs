use glam::{DMat3, DVec3};
use hf_grid::{Cell, Transform};

use super::Side;
use crate::PieceId;
use crate::kit::measures::Measures;
use crate::solid::{Frame, TICKS_PER_METRE};

/// One piece in a building. It is turned about y and then moved, and never mirrored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub(super) piece: PieceId,
    ticks: DVec3,
    facing: Side,
}

impl Placement {
    /// At a point of the lattice of quarter squares.
    pub(super) fn new(
        size: &Measures,
        piece: impl Into<PieceId>,
        [x, z]: Cell,
        y: f64,
        facing: Side,
    ) -> Self {
        let quarter = size.half / 2.0;
        let ticks = DVec3::new(f64::from(x) * quarter, y, f64::from(z) * quarter);
        Self { piece: piece.into(), ticks, facing }
    }

    /// Which piece it is.
    pub fn piece(&self) -> PieceId {
        self.piece
    }

    /// Where the piece's origin goes, in the building's space.
    pub fn position(&self) -> [f32; 3] {
        (self.ticks / TICKS_PER_METRE).as_vec3().into()
    }

    /// The way that the piece's +z faces. Each of south, east, north and west is a further quarter
    /// turn, counter-clockwise seen from above.
    pub fn facing(&self) -> Side {
        self.facing
    }

    /// From the piece's space into the world, for a building that stands at `building`.
    pub fn transform(&self, building: &Transform) -> Transform {
        building.shifted((self.ticks / TICKS_PER_METRE).into()).quarter_turned(self.facing as u8)
    }

    pub(super) fn frame(&self) -> Frame {
        let axis = |way: Side| DVec3::new(way.step()[0].into(), 0.0, way.step()[1].into());
        let matrix = DMat3::from_cols(axis(self.facing.turned(1)), DVec3::Y, axis(self.facing));
        Frame { matrix, offset: self.ticks }
    }
}
