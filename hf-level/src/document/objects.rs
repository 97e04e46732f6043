use std::collections::BTreeMap;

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
        /// 1 by default.
        scale: Option<f32>,
        /// A `.glb` or `.gltf` file, a reference for the engine such as `res://fir.tscn`, or a name such as `pine` that gets a stand-in. A marker has none.
        model: Option<String>,
        /// Your own values, which become the node's `extras`.
        #[serde(deserialize_with = "blank")]
        props: BTreeMap<String, Property>,
    }
}

/// A value of the user's, as in JSON.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected text, a number, true, false, a list or keys and values")]
pub enum Property {
    /// No value.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// Text.
    Text(String),
    /// A list.
    List(Vec<Property>),
    /// Keys and values.
    Map(BTreeMap<String, Property>),
}
