use std::collections::BTreeMap;

pub use hf_synth::Fit;

use super::lenient::blank;

section! {
    /// Who walks the level. With it, a scene has navigation meshes.
    NavigationDef {
        /// The agent's radius. 0.3 m by default.
        radius: Option<f32>,
        /// Its height. 1.8 m by default.
        height: Option<f32>,
        /// The highest step that it takes. Two ninths of its height by default.
        climb: Option<f32>,
        /// The steepest ground that it walks on. 45° by default.
        slope: Option<f32>,
        /// The highest ledge that it jumps down from. Five sixths of its height by default.
        drop: Option<f32>,
        /// The side of the cells in which the level is measured. A third of the radius by default.
        cell: Option<f32>,
        /// The `id` of the object where play starts. What cannot be reached from it gets a warning.
        start: Option<String>,
        /// The least x, least z, greatest x and greatest z that need navigation. All by default.
        bounds: Option<[f32; 4]>,
        /// What a metre of each material costs. It is 1 by default, 0.5 for a road or a trail, 3 for
        /// `shallow_water` and 10 for `deep_water`.
        #[serde(deserialize_with = "blank")]
        costs: BTreeMap<String, f32>,
        /// The materials that nobody walks on.
        #[serde(deserialize_with = "blank")]
        avoid: Vec<String>,
        /// Ladders, which lead both ways.
        #[serde(deserialize_with = "blank")]
        ladders: Vec<LadderDef>,
        /// The IDs of floors, buildings and objects that are not meant to be reached.
        #[serde(deserialize_with = "blank")]
        ignore: Vec<String>,
        /// Further sizes of agent, by name. Each gets a mesh of its own.
        #[serde(deserialize_with = "blank")]
        agents: BTreeMap<String, AgentDef>,
    }
}

section! {
    /// A further size of agent.
    AgentDef {
        /// Its radius. 0.3 m by default.
        radius: Option<f32>,
        /// Its height. 1.8 m by default.
        height: Option<f32>,
        /// The highest step that it takes. Two ninths of its height by default.
        climb: Option<f32>,
        /// The steepest ground that it walks on. 45° by default.
        slope: Option<f32>,
        /// The highest ledge that it jumps down from. Five sixths of its height by default.
        drop: Option<f32>,
        /// The side of the cells in which the level is measured. A third of the radius by default.
        cell: Option<f32>,
    }
}

impl NavigationDef {
    pub(crate) fn agent(&self) -> AgentDef {
        let Self { radius, height, climb, slope, drop, cell, .. } = *self;
        AgentDef { radius, height, climb, slope, drop, cell }
    }
}

section! {
    /// A ladder. It is a link for agents, and is not drawn.
    LadderDef required {
        /// One end, as `[x, y, z]`.
        from: [f32; 3],
        /// The other.
        to: [f32; 3],
    }
}

section! {
    /// The space of a trigger. Give `size`, `radius`, or `corners` and `height`.
    VolumeDef {
        /// A box of this size, whose underside has its middle at the object.
        size: Option<[f32; 3]>,
        /// A sphere round the object.
        radius: Option<f32>,
        /// An outline, whose `[x, z]` count from the object.
        corners: Option<Vec<[f32; 2]>>,
        /// How far the outline reaches up from the object.
        height: Option<f32>,
    }
}
