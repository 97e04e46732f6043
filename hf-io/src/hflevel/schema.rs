//! The keys that floor paint uses. Any other key is skipped, and null is as good as missing.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use crate::Error;

macro_rules! objects {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, expecting = "an object")]
        pub(super) struct $name {
            $(#[serde(deserialize_with = "null_as_default")] pub $field: $type,)*
        }
    )*};
}

objects! {
    Versioned { version: Int, }
    LevelFile { settings: Settings, state: State, }
    RegionFile { region_id: Option<[Int; 2]>, layers: Vec<LayerDef>, }
    Settings {
        grid_snap: Option<f32>,
        region_streaming_enabled: bool,
        region_size_cells: Option<Int>,
        bake_auto_connectors: bool,
        bake_connector_mode: Int,
        bake_connector_stair_height: Option<f32>,
        bake_connector_width: Option<Int>,
    }
    State {
        paint_layers: Vec<LayerDef>,
        paint_active_layer: Int,
        terrain_regions: RegionIndex,
        brushes: Vec<IgnoredAny>,
        entities: Vec<IgnoredAny>,
        paint_connectors: Vec<IgnoredAny>,
    }
    RegionIndex { region_size_cells: Option<Int>, regions: Vec<Point>, }
    Point { x: Int, y: Int, }
    LayerDef {
        id: Option<String>,
        chunk_size: Option<Int>,
        grid: Grid,
        chunks: Vec<Chunk>,
        terrain_slot_paths: Vec<String>,
        terrain_slot_uv_scales: Vec<f32>,
        terrain_slot_tints: Vec<Tagged>,
        wall_heights: Vec<WallHeight>,
        height_scale: Option<f32>,
        heightmap_b64: String,
        heightmap_origin: Option<[Int; 2]>,
        heightmap_noise: Option<Noise>,
        height_chunks: Vec<HeightChunk>,
        heightforge: Option<serde_json::Value>,
    }
    Grid { cell_size: Option<f32>, origin: Tagged, basis: Tagged, layer_y: f32, }
    Chunk {
        cx: Int,
        cy: Int,
        bits: Vec<Byte>,
        material_ids: Vec<Byte>,
        blend_weights: Vec<Byte>,
        blend_weights_2: Vec<Byte>,
        blend_weights_3: Vec<Byte>,
        wall_heights: Vec<WallHeight>,
    }
    WallHeight { x: Int, y: Int, height: Option<f32>, }
    Noise { r#type: Option<Int>, frequency: Option<f32>, octaves: Option<Int>, seed: Option<Int>, }
    HeightChunk { cx: Int, cy: Int, heights: String, }
    Tagged { __hf_type: String, value: serde_json::Value, }
}

fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

impl LayerDef {
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or("layer_0")
    }
}

impl Tagged {
    /// The value, if it has this tag. The plugin reads any other as null.
    pub fn read<T: DeserializeOwned>(&self, tag: &str) -> Result<Option<T>, Error> {
        (self.__hf_type == tag).then(|| T::deserialize(&self.value).map_err(Error::new)).transpose()
    }
}

/// The plugin reads every number as a double, and writes `32` and `32.0` alike.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Int(pub i32);

impl TryFrom<f64> for Int {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        // Seeds may be any 32 bits, signed or not.
        let fits = (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&number);
        fits.then_some(Self(number as i64 as i32))
            .ok_or_else(|| format!("expected a 32-bit integer, got {number}"))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Byte(pub u8);

impl TryFrom<f64> for Byte {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = (0.0..=255.0).contains(&number);
        fits.then_some(Self(number as u8))
            .ok_or_else(|| format!("expected a byte from 0 to 255, got {number}"))
    }
}
