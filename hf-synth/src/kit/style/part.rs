use serde::Deserialize;

use crate::Lod;

/// A piece of trim. `across` and `up` pick a stretch of the wall or of an opening, and `u` and `v`
/// are added to the two ends of that stretch.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    /// For error messages.
    pub name: String,
    /// Its row of the palette.
    pub row: String,
    /// The pieces that have it.
    #[serde(default = "storeys")]
    pub on: Vec<Host>,
    /// The side of the wall. Both sides of a partition are inside.
    #[serde(default)]
    pub face: Face,
    /// Repeats it at each such opening. Other parts stop at openings.
    #[serde(default)]
    pub around: Option<Around>,
    #[serde(default)]
    pub across: Across,
    #[serde(default)]
    pub up: Up,
    /// Metres to the right.
    #[serde(default)]
    pub u: [f32; 2],
    /// Metres up.
    #[serde(default)]
    pub v: [f32; 2],
    /// Metres out of the face. Negative values go into the wall.
    pub w: [f32; 2],
    #[serde(default)]
    pub shape: Form,
    /// What a box loses from its top outer edge.
    #[serde(default)]
    pub chamfer: f32,
    /// The last level of detail that has it.
    #[serde(default = "middle")]
    pub until: Lod,
}

impl Part {
    /// Whether it stands for the glass of a window.
    pub fn is_pane(&self) -> bool {
        self.row == "glass" && self.around == Some(Around::Windows)
    }

    /// What a file gets that gives only these keys.
    pub(super) fn new(name: &str, row: &str, w: [f32; 2]) -> Self {
        Self {
            name: name.into(),
            row: row.into(),
            on: storeys(),
            face: Face::default(),
            around: None,
            across: Across::default(),
            up: Up::default(),
            u: [0.0; 2],
            v: [0.0; 2],
            w,
            shape: Form::default(),
            chamfer: 0.0,
            until: middle(),
        }
    }
}

fn storeys() -> Vec<Host> {
    vec![Host::Ground, Host::Upper]
}

fn middle() -> Lod {
    Lod::Middle
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Host {
    /// Walls of the ground storey.
    Ground,
    /// Walls of the other storeys.
    Upper,
    /// Gables, each half a square wide, and of one bay.
    Gable,
    /// The string course, which has no height of its own and lies on an upper floor's line.
    Course,
    /// The wall round a flat roof.
    Parapet,
    /// Plinth steps.
    Footing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Face {
    #[default]
    Outside,
    Inside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Around {
    Windows,
    Doors,
    Openings,
}

/// Where a part stands along the wall or the opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Across {
    /// From end to end.
    #[default]
    Whole,
    /// At the middle.
    Centre,
    /// At both ends, with `u` counting away from the middle.
    Sides,
    /// At each line between bays, and at both ends.
    Bays,
}

/// Where a part stands up the wall or the opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Up {
    /// From bottom to top.
    #[default]
    Whole,
    /// At the bottom.
    Bottom,
    /// At the middle.
    Centre,
    /// At the top.
    Top,
}

/// What fills a part's box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Form {
    /// All of it.
    #[default]
    Box,
    /// An upright beam with a flange on the wall, a web and a flange in front.
    IBeam,
    /// A round pipe along the wall.
    Pipe,
    /// A brace from the lower left to the upper right.
    Rising,
    /// A brace from the upper left to the lower right.
    Falling,
}
