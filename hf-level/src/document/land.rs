//! The edits and rules that read the whole land.

use super::lenient::whole;
use super::{AreaDef, BrushDef, FilterDef, PathPoint};

tool! {
    /// Carves branching valleys with sharp ridges between them, and keeps the land high where it is high.
    ValleysDef {
        /// How deep they are, from 0 to 4. 1 by default.
        strength: Option<f32>,
        /// About how wide the largest are. By default, a quarter of the shorter side of what it covers.
        size: Option<f32>,
        /// From 0, for crags and fine gullies, to 1, for rounded hills. 0.3 by default.
        diffusion: Option<f32>,
        /// How much sediment settles on valley floors and in hollows, from 0 to 1. 0.5 by default.
        deposition: Option<f32>,
        /// How much harder some beds of rock are than others, from 0 to 1. 0.3 by default.
        hardness: Option<f32>,
        /// About the steepest side that a valley gets. 45° by default.
        talus: Option<f32>,
        /// Decides where they run.
        #[serde(deserialize_with = "whole")]
        seed: u32,
    }
}

edit! {
    /// Finds rivers and lakes from the way that the ground drains.
    RiversDef {
        /// The square metres that drain through a river where it begins. By default, a hundredth of the land.
        flow: Option<f32>,
        /// That of a river where it begins. By default 2 m, or one and a half samples if that is more.
        width: Option<f32>,
        /// That of a river where it begins. By default, two fifths of its width.
        depth: Option<f32>,
        /// With `false`, rivers cut their way out of every hollow.
        lakes: Option<bool>,
        /// The square metres of the smallest lake. A tenth of `flow` by default.
        lake_area: Option<f32>,
        /// Paints one of the terrain's materials on the beds of the rivers and lakes.
        material: Option<String>,
        /// The least x, least z, greatest x and greatest z of the land to look at. All of it by default.
        bounds: Option<[f32; 4]>,
    }
}

section! {
    /// How a road finds its own way through the points of its path. Costs are in metres of level road.
    FindWay {
        /// What a metre costs in a cutting or on a bank about 2 m high. 1 by default.
        earthworks: Option<f32>,
        /// What a metre of bridge costs. 8 by default.
        bridge: Option<f32>,
        /// What a metre of tunnel costs. 15 by default.
        tunnel: Option<f32>,
        /// How far it may stray beyond the rectangle round its points. By default, half that one's diagonal, and at least 20 times the road's width.
        margin: Option<f32>,
    }
}

section! {
    /// Random patches.
    PatchesDef required {
        /// About how many metres each is across.
        size: f32,
    } {
        /// The share of the land that they cover, from 0 to 1. 0.5 by default.
        cover: Option<f32>,
        /// The share of the land that lies in their soft edges, from 0 to 1. 0.2 by default.
        fade: Option<f32>,
        /// Picks the pattern.
        #[serde(deserialize_with = "whole")]
        seed: u32,
    }
}

section! {
    /// Keeps to some distances from something.
    Distance required {
        /// The `id` of a shape, a building or a `rivers` edit, or else `water`, `roads` or `buildings`.
        from: String,
        /// The least and the greatest distance from its outline. Inside, the distance is 0.
        range: [f32; 2],
    } {
        /// The metres outside those distances over which the weight falls to 0.
        fade: f32,
    }
}

/// What a [`Distance`] is measured from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Landmark {
    Water,
    Roads,
    Buildings,
    Named(String),
}

impl Distance {
    pub(crate) fn landmark(&self) -> Landmark {
        match &*self.from {
            "water" => Landmark::Water,
            "roads" => Landmark::Roads,
            "buildings" => Landmark::Buildings,
            name => Landmark::Named(name.to_owned()),
        }
    }

    /// Its `from`, if that is an ID.
    pub(crate) fn id_mut(&mut self) -> Option<&mut String> {
        matches!(self.landmark(), Landmark::Named(_)).then_some(&mut self.from)
    }
}

impl FilterDef {
    /// Whether it reads the ground round a sample.
    pub(crate) fn reads_heights(&self) -> bool {
        self.height.or(self.slope).or(self.curvature).or(self.facing).is_some()
    }

    /// Only the rules that need a survey of the level, if it has any.
    pub(crate) fn far_reaching(&self) -> Option<Self> {
        let Self { flow, flow_fade, wetness, wetness_fade, deposit, deposit_fade, .. } = *self;
        (flow.or(wetness).or(deposit).is_some() || !self.distance.is_empty()).then(|| Self {
            flow,
            flow_fade,
            wetness,
            wetness_fade,
            deposit,
            deposit_fade,
            distance: self.distance.clone(),
            ..Self::default()
        })
    }
}
