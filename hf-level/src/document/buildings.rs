use std::collections::BTreeMap;

use hf_grid::Cell;
pub use hf_synth::{Roof, Side, WallKind};
use serde::{Deserialize, Serialize};

use super::lenient::{blank, whole};
use super::{Elevation, FloorEdit};

edit! {
    /// A house, assembled from a style's pieces. Whatever is not set by hand goes by seeded rule.
    BuildingDef {
        /// Where the plan's first corner lies.
        at: [f32; 2],
        /// Its turn about `at`.
        angle: f32,
        /// The height of its pad, or of the ground in a level without terrain. By default a pad has
        /// the height of the terrain under its middle. The floor is one step higher.
        y: Option<Elevation>,
        /// `steampunk` (the default), `timber`, `greybox`, or a `.style.yaml` file.
        style: Option<String>,
        /// The side of a square of its plan, from 2.8 to 6 m in steps of 0.1. By default it is the
        /// style's, which is 3 m unless that says otherwise.
        grid: Option<f32>,
        /// Other colours for some rows of the style's palette, as `rrggbb`.
        #[serde(deserialize_with = "blank")]
        colors: BTreeMap<String, String>,
        /// The ground storey, one character per square: `.` for none, and `#`, a letter or a
        /// digit for each room.
        plan: Option<String>,
        /// Storeys that are painted like floors, one cell per square, in place of `plan`.
        #[serde(deserialize_with = "blank")]
        painted: Vec<PaintedStorey>,
        /// The plans of further storeys, from the bottom up.
        #[serde(deserialize_with = "blank")]
        upper: Vec<String>,
        /// How many there are. The top plan repeats.
        #[serde(deserialize_with = "whole")]
        storeys: Option<u32>,
        /// The kind of roof.
        roof: Roof,
        /// How it meets the terrain.
        ground: Grounding,
        /// The width of the slope round its pad. 4 by default.
        skirt: Option<f32>,
        /// For the rules. Its `id` is mixed in.
        #[serde(deserialize_with = "whole")]
        seed: u32,
        /// The share of outer walls that get windows by rule. 0.75 by default.
        windows: Option<f32>,
        /// Walls that are set by hand.
        #[serde(deserialize_with = "blank")]
        openings: Vec<BuildingOpening>,
        /// Stairs that are set by hand.
        #[serde(deserialize_with = "blank")]
        stairs: Vec<BuildingStairs>,
    }
}

/// How a building meets the terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Grounding {
    /// It levels the terrain under it.
    #[default]
    Pad,
    /// It leaves the terrain alone, and its plinth steps down to it.
    Steps,
}

section! {
    /// One storey of a building, painted from cell `[0, 0]` on.
    PaintedStorey required {
        /// As for a floor. Partitions become inner walls, and openings doors or windows.
        edits: Vec<FloorEdit>,
    }
}

section! {
    /// The wall on one side of a square.
    BuildingOpening required {
        /// Its column and row in the plan, from 0.
        #[serde(deserialize_with = "whole")]
        square: Cell,
        /// The top of the plan is north.
        side: Side,
        /// What the wall has in it.
        kind: WallKind,
    } {
        /// 0 is the ground storey.
        #[serde(deserialize_with = "whole")]
        storey: u32,
    }
}

section! {
    /// Stairs that fill one square.
    BuildingStairs required {
        /// Its column and row in the plan, from 0.
        #[serde(deserialize_with = "whole")]
        square: Cell,
        /// Where they are entered and left.
        side: Side,
    } {
        /// The storey that they go up from. 0 is the ground storey.
        #[serde(deserialize_with = "whole")]
        storey: u32,
    }
}
