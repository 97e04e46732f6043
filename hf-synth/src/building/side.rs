use hf_grid::{Axis, Cell, Edge};

/// A side of a square. North is -z, the top of a text plan.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Towards +z: the front of a building.
    #[default]
    South,
    /// Towards +x.
    East,
    /// Towards -z.
    North,
    /// Towards -x.
    West,
}

impl Side {
    /// In the order of the quarter turns that face a piece their way.
    pub(super) const ALL: [Self; 4] = [Self::South, Self::East, Self::North, Self::West];

    pub(super) fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// The directions along a wall that faces this way: left and right, as seen from outside.
    pub(super) fn ends(self) -> [Self; 2] {
        [self.turned(3), self.turned(1)]
    }

    pub(super) fn opposite(self) -> Self {
        self.turned(2)
    }

    pub(super) fn step(self) -> Cell {
        [[0, 1], [1, 0], [0, -1], [-1, 0]][self as usize]
    }

    /// The next square this way.
    pub(super) fn of(self, [x, z]: Cell) -> Cell {
        let [dx, dz] = self.step();
        [x.saturating_add(dx), z.saturating_add(dz)]
    }

    /// The grid line on this side of a square.
    pub(super) fn edge(self, square: Cell) -> Edge {
        match self {
            Self::South => Edge { corner: self.of(square), along: Axis::X },
            Self::East => Edge { corner: self.of(square), along: Axis::Z },
            Self::North => Edge { corner: square, along: Axis::X },
            Self::West => Edge { corner: square, along: Axis::Z },
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["south", "east", "north", "west"][self as usize]
    }
}
