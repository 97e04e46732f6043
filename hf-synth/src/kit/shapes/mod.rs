//! Lofts each piece from a style's numbers. In a piece's own space x runs along it, y up, and z
//! out of its outside face.

mod door;
mod floor;
mod roof;
mod stairs;
mod trim;
mod wall;

use super::draft::Draft;
use super::id::{Holes, Shape};
use super::measures::Measures;
use crate::{PieceId, Style};

/// Layers of [`super::draft::Tag`]. The style's parts come over these, in their order.
const CORE: u32 = 1;
const LINING: u32 = 2;
const TRIM: u32 = 3;

/// Makes one piece.
struct Lofter<'a> {
    style: &'a Style,
    size: &'a Measures,
    id: PieceId,
    draft: Draft,
}

pub(crate) fn loft(style: &Style, size: &Measures, id: PieceId) -> Draft {
    let mut lofter = Lofter { style, size, id, draft: Draft::default() };
    match id.shape {
        Shape::Wall { upper, holes } => lofter.wall(upper, holes),
        Shape::Partition { upper, door } => lofter.partition(upper, door),
        Shape::StringCourse => lofter.string_course(),
        Shape::PlinthStep => lofter.plinth_step(),
        Shape::Parapet => lofter.parapet(),
        Shape::Eave => lofter.eave(),
        Shape::Gable(levels) => lofter.gable(levels),
        Shape::Roof(tile) => lofter.roof_tile(tile),
        Shape::Ridge { verge } => lofter.ridge(verge),
        Shape::Chimney => lofter.chimney(),
        Shape::Slab => lofter.slab(size.rows.floor),
        Shape::FlatRoof => lofter.slab(size.rows.footing),
        Shape::Stairs { upper } => lofter.stairs(upper),
        Shape::Stairwell => lofter.stairwell(),
        Shape::Railing(rail) => lofter.railing(rail),
        Shape::DoorSteps(count) => lofter.door_steps(count),
    }
    lofter.draft
}

/// What fills the opening of a wall or a partition round its door.
pub(crate) fn loft_door_case(style: &Style, size: &Measures, upper: bool, is_outer: bool) -> Draft {
    let mut lofter = Lofter::of_door(style, size, upper);
    lofter.door_case(upper, is_outer);
    lofter.draft
}

pub(crate) fn loft_leaf(style: &Style, size: &Measures) -> Draft {
    let mut lofter = Lofter::of_door(style, size, false);
    lofter.leaf();
    lofter.draft
}

impl<'a> Lofter<'a> {
    fn of_door(style: &'a Style, size: &'a Measures, upper: bool) -> Self {
        let id = Shape::Wall { upper, holes: Holes::Door }.into();
        Self { style, size, id, draft: Draft::default() }
    }
}
