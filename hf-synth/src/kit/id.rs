use std::fmt;

use super::Join;

/// A kit lists gables for this many half squares from the eaves. A wider house has higher ones made for it.
const GABLE_LEVELS: u8 = 4;
/// The most steps up to a door. More could reach the next wall.
pub(crate) const DOOR_STEPS: u8 = 8;

/// Names one piece of a kit, with the joins at its ends. It prints as the piece's file name.
///
/// ```
/// use hf_synth::{Join, Kit, Style};
///
/// let kit = Kit::new(&Style::default())?;
/// let window = kit.find("wall_window").unwrap();
/// let corner = window.with_joins([Join::Outer, Join::Straight]).unwrap();
/// assert_eq!(corner.to_string(), "wall_window_outer_straight");
/// # Ok::<(), hf_synth::Problem>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PieceId {
    pub(crate) shape: Shape,
    pub(crate) joins: [Join; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Shape {
    Wall {
        upper: bool,
        holes: Holes,
    },
    Partition {
        upper: bool,
        door: bool,
    },
    StringCourse,
    PlinthStep,
    Parapet,
    Eave,
    /// Half a square wide, under a roof at these levels on its left and right.
    Gable([u8; 2]),
    Roof(Tile),
    /// Half a square of ridge, or the bit over a gable.
    Ridge {
        verge: bool,
    },
    Chimney,
    Slab,
    FlatRoof,
    Stairs {
        upper: bool,
    },
    Stairwell,
    Railing(Rail),
    DoorSteps(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Holes {
    None,
    Window,
    Windows,
    Door,
}

/// Half a square by half a square of pitched roof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Tile {
    Top,
    Slope,
    Hip,
    Valley,
    Saddle,
}

/// A side of a stairwell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Rail {
    Left,
    Right,
    Back,
    Front,
}

impl From<Shape> for PieceId {
    fn from(shape: Shape) -> Self {
        Self { shape, joins: [Join::Straight; 2] }
    }
}

impl PieceId {
    /// The same piece with other joins at its left and right, as seen from outside. `None` if it
    /// cannot have them: a floor has no ends, and a ground door avoids inner corners.
    pub fn with_joins(self, joins: [Join; 2]) -> Option<Self> {
        let allows = |(end, join): (usize, &Join)| match self.shape {
            _ if *join == Join::Straight => true,
            Shape::Wall { upper: false, holes: Holes::Door } => !join.is_inner_corner(),
            Shape::Wall { .. } | Shape::Partition { .. } => true,
            Shape::StringCourse | Shape::PlinthStep | Shape::Parapet => true,
            Shape::Eave => matches!(join, Join::Outer | Join::Inner),
            Shape::Gable(levels) => *join == Join::Outer && levels[end] == 0,
            _ => false,
        };
        joins.iter().enumerate().all(allows).then_some(Self { joins, ..self })
    }

    /// The joins at its left and right, as seen from outside.
    pub fn joins(self) -> [Join; 2] {
        self.joins
    }
}

impl Shape {
    pub fn all() -> impl Iterator<Item = Self> {
        use {Holes as H, Shape::*};
        let ground = [H::None, H::Window, H::Windows, H::Door].map(|holes| (false, holes));
        let upper = [H::None, H::Window, H::Door].map(|holes| (true, holes));
        let partitions = [(false, false), (false, true), (true, false), (true, true)];
        let gables = (0..=GABLE_LEVELS).flat_map(|left| {
            (left.saturating_sub(1)..=GABLE_LEVELS.min(left + 1)).map(move |right| [left, right])
        });
        (ground.into_iter().chain(upper).map(|(upper, holes)| Wall { upper, holes }))
            .chain(partitions.map(|(upper, door)| Partition { upper, door }))
            .chain([StringCourse, PlinthStep, Parapet, Eave])
            .chain(gables.map(Gable))
            .chain([Tile::Slope, Tile::Hip, Tile::Valley, Tile::Saddle, Tile::Top].map(Roof))
            .chain([Ridge { verge: false }, Ridge { verge: true }, Chimney, Slab, FlatRoof])
            .chain([Stairs { upper: false }, Stairs { upper: true }, Stairwell])
            .chain([Rail::Left, Rail::Right, Rail::Back, Rail::Front].map(Railing))
            .chain((1..=DOOR_STEPS).map(DoorSteps))
    }

    /// Whether it can only be seen from a room.
    pub fn is_indoors(self) -> bool {
        matches!(self, Self::Partition { .. } | Self::Stairs { .. } | Self::Railing(_))
    }
}

impl fmt::Display for PieceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let storey = |upper| if upper { "_upper" } else { "" };
        let lower = |name: &dyn fmt::Debug| format!("{name:?}").to_lowercase();
        match self.shape {
            Shape::Wall { upper, holes: Holes::None } => write!(f, "wall{}_plain", storey(upper)),
            Shape::Wall { upper, holes } => write!(f, "wall{}_{}", storey(upper), lower(&holes)),
            Shape::Partition { upper, door } => {
                write!(f, "partition{}_{}", storey(upper), if door { "door" } else { "plain" })
            }
            Shape::StringCourse => f.write_str("string_course"),
            Shape::PlinthStep => f.write_str("plinth_step"),
            Shape::Parapet => f.write_str("parapet"),
            Shape::Eave => f.write_str("roof_eave"),
            Shape::Gable([left, right]) => write!(f, "gable_{left}_{right}"),
            Shape::Roof(tile) => write!(f, "roof_{}", lower(&tile)),
            Shape::Ridge { verge: false } => f.write_str("roof_ridge"),
            Shape::Ridge { verge: true } => f.write_str("roof_ridge_end"),
            Shape::Chimney => f.write_str("chimney"),
            Shape::Slab => f.write_str("slab"),
            Shape::FlatRoof => f.write_str("roof_flat"),
            Shape::Stairs { upper } => write!(f, "stairs{}", storey(upper)),
            Shape::Stairwell => f.write_str("slab_stairwell"),
            Shape::Railing(rail) => write!(f, "railing_{}", lower(&rail)),
            Shape::DoorSteps(count) => write!(f, "door_steps_{count}"),
        }?;
        match self.joins {
            [Join::Straight, Join::Straight] => Ok(()),
            [left, right] => write!(f, "_{}_{}", left.name(), right.name()),
        }
    }
}
