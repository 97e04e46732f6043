pub use hf_brush::BrushShape;
pub use hf_brush::Curve;

use serde::{Deserialize, Serialize};

use super::lenient::{blank, whole};
use super::{Distance, PatchesDef};

/// Where a tool acts.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub path: Option<&'a [PathPoint]>,
    pub brush: Option<&'a BrushDef>,
    pub area: Option<&'a AreaDef>,
    pub filter: &'a FilterDef,
}

/// The same, to be moved or to have its files renamed.
pub(crate) struct ReachMut<'a> {
    pub path: &'a mut Option<Vec<PathPoint>>,
    pub brush: &'a mut Option<BrushDef>,
    pub area: &'a mut Option<AreaDef>,
    /// Those that its filter keeps to.
    pub heights: &'a mut Option<[f32; 2]>,
    pub facing: &'a mut Option<[f32; 2]>,
    pub distance: &'a mut Vec<Distance>,
}

impl<'a> ReachMut<'a> {
    pub fn of_tool(
        (path, brush): (&'a mut Option<Vec<PathPoint>>, &'a mut Option<BrushDef>),
        area: &'a mut Option<AreaDef>,
        FilterDef { height, facing, distance, .. }: &'a mut FilterDef,
    ) -> Self {
        Self { path, brush, area, heights: height, facing, distance }
    }

    /// The IDs that its filter measures from.
    pub fn names(self) -> Vec<&'a mut String> {
        self.distance.iter_mut().filter_map(Distance::id_mut).collect()
    }

    pub fn file_names(self) -> Vec<&'a mut String> {
        let of_brush = |BrushDef { mask, pattern, .. }: &'a mut BrushDef| {
            mask.iter_mut().chain(pattern.as_mut().map(|pattern| &mut pattern.file))
        };
        let of_area = self.area.iter_mut().flat_map(AreaDef::file_name);
        self.brush.iter_mut().flat_map(of_brush).chain(of_area).collect()
    }
}

impl AreaDef {
    pub(crate) fn file_name(&mut self) -> Option<&mut String> {
        if let Self::Mask { file, .. } = self { Some(file) } else { None }
    }
}

/// The keys that every tool has.
pub(crate) trait ToolKeys {
    fn reach(&self) -> Reach<'_>;

    fn reach_mut(&mut self) -> ReachMut<'_>;
}

/// A point of a path: `[x, z]`, or `[x, z, pressure]`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("minItems" = 2, "maxItems" = 3)))]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub struct PathPoint {
    /// Its place.
    pub at: [f32; 2],
    /// The pen's pressure, from 0 to 1, which becomes the stamps' flow.
    pub pressure: f32,
}

impl From<PathPoint> for Vec<f32> {
    fn from(PathPoint { at: [x, z], pressure }: PathPoint) -> Self {
        if pressure == 1.0 { vec![x, z] } else { vec![x, z, pressure] }
    }
}

impl TryFrom<Vec<f32>> for PathPoint {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, z] => Ok(Self { at: [x, z], pressure: 1.0 }),
            [x, z, pressure] => Ok(Self { at: [x, z], pressure }),
            _ => Err("a point of a path is [x, z] or [x, z, pressure]"),
        }
    }
}

section! {
    /// The brush of any terrain tool or scatter.
    BrushDef {
        /// 8 m by default.
        radius: Option<f32>,
        /// The weight on the plateau, from 0 to 1, which is the default.
        strength: Option<f32>,
        /// The fraction of the radius that falls off. 0.5 by default.
        falloff: Option<f32>,
        /// Smooth by default.
        curve: Curve,
        /// The distance between stamps, in radii. 0.25 by default.
        spacing: Option<f32>,
        /// A circle by default.
        shape: BrushShape,
        /// Its own turn.
        angle: f32,
        /// What the stroke adds to the turn.
        rotation: RotationDef,
        /// The seed of a random rotation.
        #[serde(deserialize_with = "whole")]
        seed: u32,
        /// An image that is fitted to each stamp.
        mask: Option<String>,
        /// An image that is fixed to the world, and repeats.
        pattern: Option<Pattern>,
    }
}

section! {
    /// An image that repeats over the world.
    Pattern required {
        /// The image.
        file: String,
        /// The metres after which it repeats.
        size: f32,
    }
}

/// What a stroke adds to its brush's turn at each stamp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RotationDef {
    /// Nothing.
    #[default]
    Fixed,
    /// The direction of travel.
    Follow,
    /// A hash of the seed and the stamp's index.
    Random,
}

/// An outline, with a weight of 1 inside it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum AreaDef {
    /// The least x, least z, greatest x and greatest z.
    Bounds([f32; 4]),
    /// A disc.
    Circle {
        /// Its centre.
        at: [f32; 2],
        /// Its radius.
        radius: f32,
    },
    /// The corners of a polygon.
    Polygon(Vec<[f32; 2]>),
    /// A rectangle whose weights are an image's.
    Mask {
        /// The image.
        file: String,
        /// The least x, least z, greatest x and greatest z.
        bounds: [f32; 4],
        /// Its turn about its middle.
        #[serde(default, skip_serializing_if = "super::is_default")]
        angle: f32,
    },
}

section! {
    /// Rules that multiply a weight.
    FilterDef {
        /// The least and the greatest height.
        height: Option<[f32; 2]>,
        /// The metres outside those heights over which the weight falls to 0.
        height_fade: f32,
        /// The least and the greatest slope.
        slope: Option<[f32; 2]>,
        /// The degrees outside those slopes over which the weight falls to 0.
        slope_fade: f32,
        /// Keeps to this material.
        material: Option<String>,
        /// Keeps off this material.
        not_material: Option<String>,
        /// The least and the greatest curvature, per metre. It is above 0 on ridges, and below 0 in hollows.
        curvature: Option<[f32; 2]>,
        /// How far outside those curvatures the weight has fallen to 0.
        curvature_fade: f32,
        /// Keeps to slopes that face from one direction round to another: 0° is north, which is -z, 90° west, 180° south and 270° east.
        facing: Option<[f32; 2]>,
        /// The degrees outside those directions over which the weight falls to 0.
        facing_fade: f32,
        /// The least and the greatest area that drains through a sample, in square metres.
        flow: Option<[f32; 2]>,
        /// The square metres outside those flows over which the weight falls to 0.
        flow_fade: f32,
        /// The least and the greatest wetness, from 0 on ridges to 1 in marshes.
        wetness: Option<[f32; 2]>,
        /// How far outside those wetnesses the weight has fallen to 0.
        wetness_fade: f32,
        /// The least and the greatest deposit, from 0 on slopes to 1 on valley floors and fans.
        deposit: Option<[f32; 2]>,
        /// How far outside those deposits the weight has fallen to 0.
        deposit_fade: f32,
        /// Keeps to random patches.
        noise: Option<PatchesDef>,
        /// Keeps near to shapes, water or buildings, or away from them.
        #[serde(deserialize_with = "blank")]
        distance: Vec<Distance>,
    }
}
