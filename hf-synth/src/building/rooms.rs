//! What a check of play needs to know of a building: its rooms and its doors.

use hf_grid::Edge;

use super::{Building, Placement, StoreyPlan};
use crate::kit::id::{Holes, Shape};
use crate::kit::measures::FLOOR_LIFT;
use crate::solid::TICKS_PER_METRE;

impl StoreyPlan {
    /// Whether an inner wall stands on an edge of its squares.
    pub fn has_partition(&self, edge: Edge) -> bool {
        self.partitions.contains(&edge)
    }
}

impl Building {
    /// The height of what one walks on in a storey, in the building's own space. The ground storey is 0.
    pub fn storey_floor(&self, storey: usize) -> f32 {
        ((self.kit.measures().level(storey) + FLOOR_LIFT) / TICKS_PER_METRE) as f32
    }

    /// The walls that have a door in their middle.
    pub fn doors(&self) -> impl Iterator<Item = &Placement> {
        self.placements.iter().filter(|placed| {
            matches!(
                placed.piece.shape,
                Shape::Wall { holes: Holes::Door, .. } | Shape::Partition { door: true, .. }
            )
        })
    }
}
