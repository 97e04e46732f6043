use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Property;
use super::lenient::blank;

edit! {
    /// A single model or marker. Its `id` names its node.
    ObjectDef required {
        /// Where it stands.
        at: [f32; 2],
    } {
        /// Its height. By default it stands on the terrain, or on its `layer`.
        y: Option<f32>,
        /// A floor to stand on, in place of the terrain.
        layer: Option<String>,
        /// Its turn.
        angle: f32,
        /// One number for all three axes. 1 by default.
        #[serde(deserialize_with = "one_scale")]
        scale: Option<f32>,
        /// A `.glb` or `.gltf` file, a reference for the engine such as `res://fir.tscn`, or a name such as `pine` that gets a stand-in. A marker has none.
        model: Option<String>,
        /// Your own values, which become the node's `extras`.
        #[serde(deserialize_with = "blank")]
        props: BTreeMap<String, Property>,
    }
}

/// Other tools give a scale for each axis, so say that ours is not that.
fn one_scale<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    match Property::deserialize(from)? {
        Property::Null => Ok(None),
        Property::Integer(whole) => Ok(Some(whole as f32)),
        Property::Number(number) => Ok(Some(number as f32)),
        Property::Text(text) => text
            .parse()
            .map(Some)
            .map_err(|_| Error::custom("expected a number, without quotes or a unit")),
        Property::Bool(_) | Property::List(_) | Property::Map(_) => Err(Error::custom(
            "an object's `scale` is one number for all three axes, such as `scale: 2`",
        )),
    }
}
