//! The keys of a file that are not floor paint, each as the text that it had.

use std::collections::BTreeMap;

use hf_grid::{Cell, Heightfield};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::schema::Int;

/// The keys that are written from a layer's cells.
const CHUNK_KEYS: [&str; 8] = [
    "cx",
    "cy",
    "bits",
    "material_ids",
    "blend_weights",
    "blend_weights_2",
    "blend_weights_3",
    "wall_heights",
];

#[derive(Clone, Debug, Default, serde::Deserialize, Serialize)]
pub(super) struct Object(pub BTreeMap<String, Box<RawValue>>);

impl Object {
    /// The file has been read into its types already, so a key that does not fit is null.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    pub fn take<T: DeserializeOwned + Default>(&mut self, key: &str) -> T {
        let value = self.get(key);
        self.0.remove(key);
        value.unwrap_or_default()
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.0.insert(
            key.to_owned(),
            serde_json::value::to_raw_value(&value).expect("all keys are text"),
        );
    }

    pub fn id(&self) -> String {
        self.get("id").unwrap_or_else(|| "layer_0".to_owned())
    }
}

#[derive(Debug, Default)]
pub(super) struct KeptLayer {
    pub keys: Object,
    pub chunks: BTreeMap<Cell, Object>,
    /// What the keys of its image or noise come to.
    pub base: Option<Heightfield>,
}

#[derive(Debug, Default)]
pub(super) struct Kept {
    pub root: Object,
    pub state: Object,
    pub layers: BTreeMap<String, KeptLayer>,
    /// Each region that was read, with those of its layers that the level does not have.
    pub regions: BTreeMap<Cell, (Object, Vec<Object>)>,
}

impl Kept {
    pub fn new(mut root: Object) -> Self {
        let (mut state, mut layers): (Object, _) = (root.take("state"), BTreeMap::new());
        for mut keys in state.take::<Vec<Object>>("paint_layers") {
            let mut layer = KeptLayer::default();
            layer.take_chunks(&mut keys);
            layers.insert(keys.id(), KeptLayer { keys, ..layer });
        }
        Self { root, state, layers, regions: BTreeMap::new() }
    }

    pub fn add_region(&mut self, region: Option<Cell>, mut root: Object) {
        let mut strangers = Vec::new();
        for mut keys in root.take::<Vec<Object>>("layers") {
            match self.layers.get_mut(&keys.id()) {
                Some(layer) => layer.take_chunks(&mut keys),
                None => strangers.push(keys),
            }
        }
        root.0.remove("region_id");
        self.regions.extend(region.map(|region| (region, (root, strangers))));
    }
}

impl KeptLayer {
    fn take_chunks(&mut self, layer: &mut Object) {
        layer.0.retain(|key, _| key != "height_chunks" && key != "wall_heights");
        for mut chunk in layer.take::<Vec<Object>>("chunks") {
            let at = ["cx", "cy"].map(|key| chunk.take::<Int>(key).0);
            chunk.0.retain(|key, _| !CHUNK_KEYS.contains(&key.as_str()));
            self.chunks.extend((!chunk.0.is_empty()).then_some((at, chunk)));
        }
    }
}
