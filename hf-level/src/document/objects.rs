use std::collections::BTreeMap;

use super::lenient::{blank, whole};
use super::{Elevation, Property, Scale};

edit! {
    /// A model or a marker, or a row of them. Its `id` names its node.
    ObjectDef required {
        /// Where it stands. A row that goes `along` something has none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<[f32; 2]>,
    } {
        /// Lays a row of them along a shape or a path, each with its own x pointing the way.
        along: Option<AlongDef>,
        /// Its height. By default it stands on the ground, on the floor of a house that it is in, or on its `layer`.
        y: Option<Elevation>,
        /// A floor or a building to stand in, in place of the terrain.
        layer: Option<String>,
        /// The storey of the house that it is in. 0 is the ground storey.
        #[serde(deserialize_with = "whole")]
        storey: Option<u32>,
        /// Its turn, counter-clockwise seen from above.
        angle: f32,
        /// Its turn about its own x. A positive one lowers its +z.
        pitch: f32,
        /// Its turn about its own z. A positive one lifts its +x.
        roll: f32,
        /// One number, or one for each of its own x, y and z. 1 by default.
        scale: Option<Scale>,
        /// A `.glb` or `.gltf` file, a reference for the engine such as `res://fir.tscn`, or a name such as `pine` that gets a stand-in. A marker has none.
        model: Option<String>,
        /// What its model collides by.
        collider: super::Fit,
        /// Makes it a trigger, which has its `props`.
        volume: Option<super::VolumeDef>,
        /// Your own values, which become the node's `extras`.
        #[serde(deserialize_with = "blank")]
        props: BTreeMap<String, Property>,
    }
}

section! {
    /// A line for objects or a sweep to follow. It has gaps where roads cross it.
    AlongDef {
        /// The `id` of a road or a river, whose middle it follows, or of another shape, whose outline it does.
        shape: Option<String>,
        /// Points to follow, in place of a shape.
        path: Option<Vec<[f32; 2]>>,
        /// Makes a curve of the `path`.
        smooth: bool,
        /// How far to the right of the line, or outside an outline. It may be negative.
        offset: f32,
        /// Makes a second line, at the opposite offset.
        both_sides: bool,
        /// The metres along the line at which it starts.
        from: f32,
        /// The metres along the line at which it ends.
        to: Option<f32>,
        /// The metres from one object to the next. By default they stand end to end, stretched to fit.
        every: Option<f32>,
        /// Keeps objects upright on a slope, as lamps and trees are.
        upright: bool,
    }
}
