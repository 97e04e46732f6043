use super::lenient::{blank, whole};
use super::{AreaDef, BrushDef, Distance, FilterDef, PatchesDef, PathPoint, ReachMut};

edit! {
    /// Instances of one model, or of a mix. Its `id`, which is the model's name by default, seeds it.
    ScatterDef required {
        /// A `.glb` or `.gltf` file, a reference for the engine such as `res://fir.tscn`, or a name such as `pine` that gets a stand-in.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        model: String,
    } {
        /// Several models to mix, in place of `model`. The scatter then needs an `id`.
        #[serde(deserialize_with = "blank")]
        models: Vec<MixedModel>,
        /// Gathers them into clumps. The density is then that in the heart of one.
        clump: Option<Clump>,
        /// Instances per square metre, or per cell on a `layer`. 0.01 by default.
        density: Option<f32>,
        /// What its model collides by.
        collider: super::Fit,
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
        /// The least and the greatest curvature, per metre. It is above 0 on ridges, and below 0 in hollows.
        curvature: Option<[f32; 2]>,
        /// How far outside those curvatures they have thinned out.
        curvature_fade: f32,
        /// Keeps to slopes that face from one direction round to another: 0° is north, which is -z, 90° west, 180° south and 270° east.
        facing: Option<[f32; 2]>,
        /// The degrees outside those directions over which they thin out.
        facing_fade: f32,
        /// The least and the greatest area that drains through a sample, in square metres.
        flow: Option<[f32; 2]>,
        /// The square metres outside those flows over which they thin out.
        flow_fade: f32,
        /// The least and the greatest wetness, from 0 on ridges to 1 in marshes.
        wetness: Option<[f32; 2]>,
        /// How far outside those wetnesses they have thinned out.
        wetness_fade: f32,
        /// The least and the greatest deposit, from 0 on slopes to 1 on valley floors and fans.
        deposit: Option<[f32; 2]>,
        /// How far outside those deposits they have thinned out.
        deposit_fade: f32,
        /// Keeps to random patches.
        noise: Option<PatchesDef>,
        /// Keeps near to shapes, water or buildings, or away from them.
        #[serde(deserialize_with = "blank")]
        distance: Vec<Distance>,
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
        let Self { path, brush, area, height, facing, distance, .. } = self;
        ReachMut { path, brush, area, heights: height, facing, distance }
    }

    /// Its keys that are those of a tool's filter.
    pub(crate) fn filter(&self) -> FilterDef {
        FilterDef {
            height: self.height,
            height_fade: self.height_fade,
            slope: self.slope,
            slope_fade: self.slope_fade,
            material: self.material.clone(),
            not_material: self.not_material.clone(),
            curvature: self.curvature,
            curvature_fade: self.curvature_fade,
            facing: self.facing,
            facing_fade: self.facing_fade,
            flow: self.flow,
            flow_fade: self.flow_fade,
            wetness: self.wetness,
            wetness_fade: self.wetness_fade,
            deposit: self.deposit,
            deposit_fade: self.deposit_fade,
            noise: self.noise.clone(),
            distance: self.distance.clone(),
        }
    }

    /// Whether it needs a survey of the finished terrain.
    pub(crate) fn reads_land(&self) -> bool {
        let has_rules =
            self.flow.or(self.wetness).or(self.deposit).is_some() || !self.distance.is_empty();
        has_rules && self.enabled != Some(false) && self.layer.is_none() && !self.clear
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

section! {
    /// One of the models of a mix.
    MixedModel required {
        /// As a scatter's `model`.
        model: String,
    } {
        /// How common it is beside the others. 1 by default.
        weight: Option<f32>,
    }
}

section! {
    /// The clumps that a scatter keeps to.
    Clump required {
        /// About how many metres each is across.
        size: f32,
    } {
        /// The share of the land that they cover, from 0 to 1. 0.5 by default.
        cover: Option<f32>,
    }
}
