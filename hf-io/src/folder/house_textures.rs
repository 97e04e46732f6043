//! The recipes of the textures that a style's rows can name. They are pale and colourless, so that a
//! row can tint them to any colour.

use serde_json::{Value, json};

/// A wall is seen from farther off than the ground underfoot, and a village needs all of these.
const SIDE: u32 = 256;

pub(super) fn keys(name: &str) -> Option<Value> {
    let greys = |colors: &[&str]| json!({"colors": colors});
    let mut keys = match name {
        "house_plaster" => json!({
            "palette": greys(&["e6e6e6", "f2f2f2", "fafafa"]),
            "relief": 0.02,
            "fill": {"contrast": 0.25, "grain": 0.5, "height": 0.12, "roughness": 0.92},
            "layer_stack": [
                {"id": "trowel", "type": "organic_blob", "height": 0.05, "opacity": 0.25,
                 "params": {"count": 110, "size": 0.16, "stretch": 2.5, "grain": 0.5, "softness": 0.1, "tone_jitter": 0.3}},
                {"id": "pores", "type": "speckle", "height": -0.04, "opacity": 0.3, "params": {"count": 300, "size": 0.01}},
            ],
        }),
        "house_timber" => json!({
            "palette": greys(&["7a7a7a", "b8b8b8", "f0f0f0"]),
            "relief": 0.02,
            "fill": {"contrast": 0.3, "grain": 0.3, "height": 0.05, "roughness": 0.8},
            "layer_stack": [
                {"id": "grain", "type": "streaks", "height": -0.06, "opacity": 0.7,
                 "params": {"count": 700, "tuft": 1, "angle": 0, "angle_jitter": 1.5, "bend": 4, "length": 0.45, "width": 0.008, "belly": 0.5}},
            ],
        }),
        "house_boards" => json!({
            "mode": "wall",
            "palette": greys(&["8c8c8c", "b4b4b4", "d2d2d2", "f0f0f0"]),
            "relief": 0.015,
            "wall": {"pattern": "plank", "mortar": "484848", "courses": {"rows": 10, "grain": 0.6, "tone_jitter": 0.4}},
        }),
        "house_brick" => json!({
            "mode": "wall",
            "palette": greys(&["7c7c7c", "989898", "acacac", "c4c4c4"]),
            "relief": 0.015,
            "wall": {"pattern": "brick", "mortar": "c8e6f0", "courses": {"rows": 16, "columns": 6, "gap": 0.008}},
        }),
        "house_masonry" => json!({
            "mode": "wall",
            "palette": greys(&["909090", "b4b4b4", "d0d0d0", "eeeeee"]),
            "relief": 0.025,
            "wall": {"pattern": "ashlar", "mortar": "808080",
                     "courses": {"rows": 8, "columns": 4, "grain": 0.7, "wobble": 0.4, "tone_jitter": 0.45}},
        }),
        "house_tiles" | "house_slates" => json!({
            "mode": "roof",
            "palette": greys(&["747474", "acacac", "d0d0d0", "f4f4f4"]),
            "relief": 0.035,
            "roof": {"pattern": if name == "house_tiles" { "tile" } else { "slate" }},
        }),
        _ => return None,
    };
    keys["size"] = SIDE.into();
    Some(keys)
}
