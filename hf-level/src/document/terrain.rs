pub use hf_brush::Direction;
pub use hf_grid::NoiseKind;

use super::lenient::{blank, whole};
use super::{AreaDef, BrushDef, Curve, FilterDef, PathPoint};
use super::{Circle, Heightmap, MaterialMap, Polygon, Rect, River, Road, TerrainSnapshot};
use super::{RiversDef, ValleysDef};

section! {
    /// The ground.
    TerrainDef {
        /// The least x, least z, greatest x and greatest z. Both ends are samples.
        /// `[-128, -128, 128, 128]` by default.
        bounds: Option<[f32; 4]>,
        /// The metres between samples. 1 by default.
        spacing: Option<PerAxis>,
        /// The height before any edit.
        base: f32,
        /// The height of a sea that covers all lower ground.
        sea_level: Option<f32>,
        /// The metres of a 16-bit heightmap's 0 and 65535. By default, the least and the greatest height.
        range: Option<[f32; 2]>,
        /// What it can be painted with, up to 256. Unpainted ground is the first.
        #[serde(deserialize_with = "blank")]
        materials: Vec<String>,
        /// Applied in order.
        #[serde(deserialize_with = "blank")]
        edits: Vec<TerrainEdit>,
    }
}

impl TerrainDef {
    pub(crate) fn extent(&self) -> [f32; 4] {
        self.bounds.unwrap_or([-128.0, -128.0, 128.0, 128.0])
    }

    pub(crate) fn steps(&self) -> [f32; 2] {
        self.spacing.unwrap_or_default().into()
    }
}

/// A number that may differ between x and z.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a number, or [x, z]")]
pub enum PerAxis {
    /// The same along both.
    Both(f32),
    /// Along x, and along z.
    Each([f32; 2]),
}

impl Default for PerAxis {
    fn default() -> Self {
        Self::Both(1.0)
    }
}

impl From<PerAxis> for [f32; 2] {
    fn from(value: PerAxis) -> Self {
        match value {
            PerAxis::Both(both) => [both; 2],
            PerAxis::Each(each) => each,
        }
    }
}

/// Passes the list of the terrain's kinds of edit to another macro. What each does is in `edits`, under
/// the name of its variant.
macro_rules! terrain_edit_kinds {
    ($declare:ident) => {
        $declare! {
            /// One change to the ground.
            TerrainEdit {
                "heightmap" => Heightmap(Heightmap),
                "material_map" => MaterialMap(MaterialMap),
                "circle" => Circle(Circle),
                "rect" => Rect(Rect),
                "polygon" => Polygon(Polygon),
                "road" => Road(Road) with route path,
                "river" => River(River) with route path,
                "raise" => Raise(Lift) with brushed path,
                "lower" => Lower(Lift) with brushed path,
                "smooth" => Smooth(Smooth) with brushed path,
                "flatten" => Flatten(Flatten) with brushed path,
                "terrace" => Terrace(Terrace) with brushed path,
                "noise" => Noise(NoiseDef) with brushed path,
                "stamp" => Stamp(HeightStamp) with brushed path,
                "hole" => Hole(Hole) with brushed path,
                "ramp" => Ramp(RampDef),
                "thermal" => Thermal(ThermalDef) with brushed path,
                "hydraulic" => Hydraulic(HydraulicDef) with brushed path,
                "valleys" => Valleys(ValleysDef) with brushed path,
                "rivers" => Rivers(RiversDef),
                "paint" => Paint(PaintDef) with brushed path,
                "smooth_paint" => SmoothPaint(Smooth) with brushed path,
                "group" => Group(TerrainGroup),
                "snapshot" => Snapshot(TerrainSnapshot),
            }
        }
    };
}
terrain_edit_kinds!(edit_kinds);

edit! {
    /// Edits that are hidden, locked, moved and faded together.
    TerrainGroup {
        /// Makes a [`Document`](crate::Document) refuse to change it, but for hiding it.
        locked: bool,
        /// How much of their effect on heights and paint shows, from 0 to 1, which is the default.
        opacity: Option<f32>,
        /// Applied in order.
        #[serde(deserialize_with = "blank")]
        edits: Vec<TerrainEdit>,
    }
}

tool! {
    /// Raises or lowers the ground.
    Lift required {
        /// The metres per stamp, at a weight of 1.
        by: f32,
    }
}

tool! {
    /// Moves each sample towards the mean of the 3 by 3 round it.
    Smooth
}

tool! {
    /// Levels the ground.
    Flatten {
        /// By default, that of the ground at the path's start or the area's centre.
        height: Option<f32>,
        /// Both by default.
        direction: Direction,
    }
}

tool! {
    /// Makes steps.
    Terrace required {
        /// The height of each.
        step: f32,
    } {
        /// The fraction of a slope that becomes level. 0.7 by default.
        tread: Option<f32>,
    }
}

tool! {
    /// Adds fractal noise, which is fixed to the world.
    NoiseDef {
        /// The most that it adds or takes. 1 m by default.
        amplitude: Option<f32>,
        /// The size of its largest features. 64 m by default.
        wavelength: Option<f32>,
        /// Picks the pattern.
        #[serde(deserialize_with = "whole")]
        seed: u32,
        /// Gradient by default.
        kind: NoiseKind,
        /// 4 by default.
        #[serde(deserialize_with = "whole")]
        octaves: Option<u32>,
        /// Each octave's amplitude over that of the one before. 0.5 by default.
        gain: Option<f32>,
        /// Folds it into sharp crests.
        ridged: bool,
        /// How far a second noise pushes it about.
        warp: f32,
        /// Makes it repeat at this distance.
        period: Option<PerAxis>,
    }
}

tool! {
    /// Moves the ground towards a relief from an image, fitted to each stamp or to the area.
    HeightStamp required {
        /// The image.
        file: String,
        /// The metres of its full scale.
        height: f32,
    } {
        /// What the relief stands on. By default, the ground at the path's start or the area's centre.
        base: Option<f32>,
        /// Both by default.
        direction: Direction,
    }
}

tool! {
    /// Cuts quads out of the ground.
    Hole {
        /// Mends holes.
        erase: bool,
    }
}

edit! {
    /// A straight slope between two points.
    RampDef required {
        /// The middle of one end, as `[x, y, z]`.
        from: [f32; 3],
        /// The middle of the other.
        to: [f32; 3],
        /// Its width.
        width: f32,
    } {
        /// How far beyond its edges it blends into the ground.
        skirt: f32,
        /// The shape of the skirt.
        curve: Curve,
    }
}

tool! {
    /// Slides steep slopes into scree.
    ThermalDef {
        /// The steepest slope that stays put. 35° by default.
        talus: Option<f32>,
        /// Earth moves one sample in each. 40 by default.
        #[serde(deserialize_with = "whole")]
        iterations: Option<u32>,
    }
}

tool! {
    /// Rain that cuts gullies and leaves fans.
    HydraulicDef {
        /// Water moves one sample in each. 200 by default.
        #[serde(deserialize_with = "whole")]
        iterations: Option<u32>,
        /// How quickly streams cut, from 0 to 1. 0.5 by default.
        erosion: Option<f32>,
        /// How quickly sediment settles, from 0 to 1. 0.5 by default.
        deposition: Option<f32>,
        /// The steepest bank that stays put. 40° by default.
        talus: Option<f32>,
        /// Decides where gullies start.
        #[serde(deserialize_with = "whole")]
        seed: u32,
    }
}

tool! {
    /// Paints one of the terrain's materials. With a filter and no path, it fills by rule.
    PaintDef required {
        /// Its name.
        material: String,
    } {
        /// Takes it away.
        erase: bool,
    }
}
