use super::lenient::{blank, whole};
use super::{AreaDef, BrushDef, PathPoint, ReachMut};

edit! {
    /// Instances of one model. Its `id`, which is the model's name by default, seeds it.
    ScatterDef required {
        /// A `.glb` or `.gltf` file, a reference for the engine such as `res://fir.tscn`, or a name such as `pine` that gets a stand-in.
        model: String,
    } {
        /// Instances per square metre, or per cell on a `layer`. 0.01 by default.
        density: Option<f32>,
        /// Picks another pattern.
        #[serde(deserialize_with = "whole")]
        seed: u32,
        /// The least distance between two instances.
        min_distance: f32,
        /// Makes it one planting with the earlier scatters, as strokes of a brush should be: it keeps
        /// `min_distance` from their instances too, and its model seeds it in place of its `id`.
        merge: bool,
        /// Places nothing, and takes away the instances that earlier scatters of this model have
        /// under its path or in its area. With `model: any` it spares no model.
        clear: bool,
        /// How far they stray from an even spread, from 0 to 1, which is the default.
        jitter: Option<f32>,
        /// The least and the greatest scale. 1 by default.
        scale: Option<[f32; 2]>,
        /// The least and the greatest turn. Any by default.
        yaw: Option<[f32; 2]>,
        /// How far they lean with the ground, from 0 to 1.
        align: f32,
        /// The points that the brush passes.
        path: Option<Vec<PathPoint>>,
        /// The brush on the path.
        brush: Option<BrushDef>,
        /// An outline, in place of a path. With neither, it is the whole terrain.
        area: Option<AreaDef>,
        /// A floor to stand on, in place of the terrain.
        layer: Option<String>,
        /// The least and the greatest height.
        height: Option<[f32; 2]>,
        /// The metres outside those heights over which they thin out.
        height_fade: f32,
        /// The least and the greatest slope.
        slope: Option<[f32; 2]>,
        /// The degrees outside those slopes over which they thin out.
        slope_fade: f32,
        /// Keeps to this material.
        material: Option<String>,
        /// Keeps off this material.
        not_material: Option<String>,
        /// Areas that stay clear.
        #[serde(deserialize_with = "blank")]
        exclude: Vec<AreaDef>,
        /// Earlier scatters to keep away from.
        #[serde(deserialize_with = "blank")]
        avoid: Vec<Avoid>,
        /// How far those on the terrain keep from floors and connectors. 1 m by default. With 0
        /// they may stand under them.
        floor_clearance: Option<f32>,
        /// The IDs of single instances to leave out: the hex digits that end their nodes' names.
        #[serde(deserialize_with = "blank")]
        erase: Vec<String>,
    }
}

impl ScatterDef {
    pub(crate) fn reach_mut(&mut self) -> ReachMut<'_> {
        let Self { path, brush, area, height, .. } = self;
        ReachMut { path, brush, area, heights: height }
    }
}

section! {
    /// Another scatter to keep away from.
    Avoid required {
        /// Its `id`.
        scatter: String,
        /// How far.
        distance: f32,
    }
}
