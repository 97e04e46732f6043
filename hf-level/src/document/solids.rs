use serde::{Deserialize, Serialize};

use super::lenient::{blank, whole};
use super::{AlongDef, Elevation};

/// Declares the kinds of solid, and the view of the keys that they all have.
macro_rules! solids {
    ($(
        $(#[$meta:meta])* $key:literal => $kind:ident($name:ident)
        $(required { $($needed:tt)* })? { $($field:tt)* }
    )*) => {
        $(edit! {
            $(#[$meta])* $name $(required { $($needed)* })? {
                $($field)*
                /// Where its middle is, seen from above, or what its points count from.
                at: [f32; 2],
                /// The height of its underside, or what its points count from. By default it stands on the ground under `at`, and points count from 0.
                y: Option<Elevation>,
                /// Its turn about `at`.
                angle: f32,
                /// `add` by default, and `carve` for a cave.
                mode: Option<SolidMode>,
                /// What its faces wear. By default an added cave is `rock` and any other added solid `wall`, a carving one leaves the material of what it cuts, and the ground is `rock` inside.
                material: Option<String>,
                /// What it leaves alone as it carves.
                #[serde(deserialize_with = "blank")]
                spare: Vec<Spared>,
            }
        })*

        edit_kinds! {
            /// A form that is added to the level, or carved out of it.
            SolidDef { $($key => $kind($name),)* }
        }

        impl SolidDef {
            pub(crate) fn keys(&self) -> SolidKeys<'_> {
                match self {
                    $(Self::$kind($name { at, y, angle, mode, material, spare, .. }) => {
                        SolidKeys { at: *at, y: *y, angle: *angle, mode: *mode, material: material.as_deref(), spare }
                    })*
                }
            }

            pub(crate) fn pose_mut(&mut self) -> SolidPose<'_> {
                match self {
                    $(Self::$kind($name { at, y, angle, material, .. }) => SolidPose { at, y, angle, material },)*
                }
            }
        }
    };
}

/// The keys that every solid has.
pub(crate) struct SolidKeys<'a> {
    pub at: [f32; 2],
    pub y: Option<Elevation>,
    pub angle: f32,
    pub mode: Option<SolidMode>,
    pub material: Option<&'a str>,
    pub spare: &'a [Spared],
}

/// Those that an include changes.
pub(crate) struct SolidPose<'a> {
    pub at: &'a mut [f32; 2],
    pub y: &'a mut Option<Elevation>,
    pub angle: &'a mut f32,
    pub material: &'a mut Option<String>,
}

solids! {
    /// A box.
    "box" => Box(BoxDef) required {
        /// Its width, height and depth.
        size: [f32; 3],
    } {}

    /// A ramp that climbs along its own x.
    "wedge" => Wedge(WedgeDef) required {
        /// Its length, height and width.
        size: [f32; 3],
    } {}

    /// An upright cylinder.
    "cylinder" => Cylinder(CylinderDef) required {
        /// Its radius.
        radius: f32,
        /// Its height.
        height: f32,
    } {
        /// From 3 to 256. 32 by default.
        #[serde(deserialize_with = "whole")]
        sides: Option<u32>,
    }

    /// An upright cone.
    "cone" => Cone(ConeDef) required {
        /// The radius of its foot.
        radius: f32,
        /// Its height.
        height: f32,
    } {
        /// The radius of its top.
        top_radius: f32,
        /// From 3 to 256. 32 by default.
        #[serde(deserialize_with = "whole")]
        sides: Option<u32>,
    }

    /// A sphere. As for the others, `y` is its underside.
    "sphere" => Sphere(SphereDef) required {
        /// Its radius.
        radius: f32,
    } {
        /// From 3 to 256 round its middle. 32 by default.
        #[serde(deserialize_with = "whole")]
        sides: Option<u32>,
    }

    /// A box with a half-round top, which runs along its own z.
    "arch" => Arch(ArchDef) required {
        /// Its width, its height to the crown, and its depth.
        size: [f32; 3],
    } {
        /// Those of a whole circle, from 3 to 256. 32 by default.
        #[serde(deserialize_with = "whole")]
        sides: Option<u32>,
    }

    /// An outline that is drawn up to a height.
    "extrude" => Extrude(ExtrudeDef) required {
        /// The corners of an outline that does not cross itself, which count from `at`.
        corners: Vec<[f32; 2]>,
        /// Its height.
        height: f32,
    } {}

    /// Steps that wind up counter-clockwise from its own x.
    "spiral_stairs" => SpiralStairs(SpiralStairsDef) required {
        /// Their outer radius.
        radius: f32,
        /// The height of the last step.
        height: f32,
    } {
        /// The radius of the open well. A fifth of `radius` by default.
        inner_radius: Option<f32>,
        /// The greatest height of a step. 0.2 m by default.
        step_height: Option<f32>,
        /// How many times they go round, clockwise if it is negative. By default a tread is 0.3 m deep.
        turns: Option<f32>,
    }

    /// An upright section that is drawn along a line: a wall, a kerb, a gutter or a vault.
    "sweep" => Sweep(SweepDef) {
        /// The width and the height of a plain section, which stands on the line.
        size: Option<[f32; 2]>,
        /// The corners of the section, in place of `size`: each to the right of the line, and up.
        profile: Option<Vec<[f32; 2]>>,
        /// The points `[x, y, z]` of the line. With the first again at the end, it makes a ring.
        path: Option<Vec<[f32; 3]>>,
        /// Makes a curve of the `path`.
        smooth: bool,
        /// A line on the ground, in place of `path`.
        along: Option<AlongDef>,
    }

    /// A winding passage. With `mode: add` it is rock, for an overhang or a natural arch.
    "cave" => Cave(CaveDef) required {
        /// The points `[x, y, z]` along its middle.
        path: Vec<[f32; 3]>,
    } {
        /// 2 m by default.
        radius: Option<f32>,
        /// One radius for each point, in place of `radius`.
        radii: Option<Vec<f32>>,
        /// Round rooms.
        #[serde(deserialize_with = "blank")]
        chambers: Vec<ChamberDef>,
        /// Over how many metres a chamber rounds into the rest. The least radius by default.
        blend: Option<f32>,
        /// The most metres by which its walls go in and out.
        roughness: f32,
        /// Picks the pattern of that.
        #[serde(deserialize_with = "whole")]
        seed: u32,
        /// Gives it a flat floor, this far under its path and under the middle of each chamber.
        floor: Option<f32>,
        /// The size of its triangles. A quarter of the least radius by default.
        detail: Option<f32>,
    }
}

section! {
    /// A round room in a cave.
    ChamberDef required {
        /// Its middle, as `[x, y, z]`.
        at: [f32; 3],
        /// Its radius.
        radius: f32,
    }
}

/// What a solid does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SolidMode {
    /// It joins the ground and earlier solids.
    Add,
    /// It cuts the ground, floors, buildings and earlier solids.
    Carve,
}

/// What a carving solid can leave alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Spared {
    /// Floors and connectors.
    Floors,
    /// Buildings.
    Buildings,
}

impl SolidDef {
    /// The line that it follows, if it is a sweep that has one.
    pub(crate) fn along_mut(&mut self) -> Option<&mut AlongDef> {
        if let Self::Sweep(sweep) = self { sweep.along.as_mut() } else { None }
    }

    /// Whether its points have heights of their own, which count from 0 unless it has a `y`.
    pub(crate) fn has_points_in_space(&self) -> bool {
        matches!(self, Self::Cave(_) | Self::Sweep(SweepDef { along: None, .. }))
    }
}
