use glam::DVec3;

use crate::solid::Plane;

/// What a wall meets at one of its ends. Each face is mitred on its own, so nothing overlaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Join {
    /// A wall straight on.
    #[default]
    Straight,
    /// A wall that turns towards the inside: an outer corner of the building.
    Outer,
    /// A wall that turns towards the outside: an inner corner of the building.
    Inner,
    /// A wall straight on, and another on the inside.
    TeeInside,
    /// A wall straight on, and another on the outside.
    TeeOutside,
    /// Walls on both sides, as at the stem of a T or at a crossing.
    Cross,
    /// Nothing. The wall ends square, half its thickness past the corner.
    Free,
}

impl Join {
    /// Every join. The first three are all that a building without partitions needs.
    pub const ALL: &[Self] = &[
        Self::Straight,
        Self::Outer,
        Self::Inner,
        Self::TeeInside,
        Self::TeeOutside,
        Self::Cross,
        Self::Free,
    ];

    /// The join with walls that leave the corner in these directions.
    pub(crate) fn among(outside: bool, straight: bool, inside: bool) -> Self {
        match (outside, straight, inside) {
            (true, _, true) => Self::Cross,
            (true, true, false) => Self::TeeOutside,
            (false, true, true) => Self::TeeInside,
            (true, false, false) => Self::Inner,
            (false, false, true) => Self::Outer,
            (false, true, false) => Self::Straight,
            (false, false, false) => Self::Free,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Straight => "straight",
            Self::Outer => "outer",
            Self::Inner => "inner",
            Self::TeeInside => "teein",
            Self::TeeOutside => "teeout",
            Self::Cross => "cross",
            Self::Free => "free",
        }
    }

    /// Whether the outside face ends in an inner corner.
    pub(crate) fn is_inner_corner(self) -> bool {
        matches!(self, Self::Inner | Self::TeeOutside | Self::Cross)
    }

    /// The cuts at the end `u = end` of a wall whose faces are `half` from its line.
    pub(crate) fn cuts(self, end: f64, half: f64) -> impl Iterator<Item = Plane> {
        // How much further the wall goes for each tick of w. Every join is convex.
        let (leans, past): (&[f64], _) = match self {
            Self::Straight => (&[0.0], 0.0),
            Self::Outer => (&[1.0], 0.0),
            Self::Inner => (&[-1.0], 0.0),
            Self::TeeInside => (&[0.0, 1.0], 0.0),
            Self::TeeOutside => (&[0.0, -1.0], 0.0),
            Self::Cross => (&[1.0, -1.0], 0.0),
            Self::Free => (&[0.0], half),
        };
        let way = end.signum();
        let point = DVec3::X * (end + way * past);
        leans.iter().map(move |lean| Plane::through(point, [way, 0.0, 0.0 - lean]))
    }
}
