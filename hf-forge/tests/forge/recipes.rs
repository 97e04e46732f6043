use hf_forge::recipe::{Layer, Speckle};
use hf_forge::{NoFiles, Recipe};
use serde_json::json;

use crate::support::*;

#[test]
fn a_recipe_survives_being_written_and_read() {
    let layers =
        TYPES.map(|kind| with(layer(kind, 3), json!({"id": kind, "mask": pattern(kind, 2)})));
    let stops =
        json!([{"t": 0, "h": 350, "s": 0.5, "v": 0.2}, {"t": 1, "h": 20, "s": 0.4, "v": 0.9}]);
    let typed = json!({"size": 64.0, "roof": {"tiles": 47}, "palette": stops, "ground": {"layer_stack": layers}});
    let recipe: Recipe = serde_json::from_value(typed).unwrap();
    // As text the keys keep their order, and as a value they are sorted, with `params` before `type`.
    assert_eq!(
        serde_json::from_str::<Recipe>(&serde_json::to_string(&recipe).unwrap()).unwrap(),
        recipe
    );
    assert_eq!(
        serde_json::from_value::<Recipe>(serde_json::to_value(&recipe).unwrap()).unwrap(),
        recipe
    );
    assert_eq!(recipe.ground.unwrap().layer_stack.unwrap().len(), 9);
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    let stack = |layer| json!({"size": 4096, "layer_stack": [layer]});
    for (recipe, wanted) in [
        (json!({"size": 4097}), "size: size must be from 8 to 4096, got 4097"),
        (json!({"size": 4096, "mode": "road"}), "size: the atlas is too large: 16384 by 16384"),
        (json!({"corner": {"tiles": 20}}), "corner.tiles: tiles must be one of [16, 47], got 20"),
        (json!({"road": {}, "wall": {}}), "wall: set `mode` to either road or wall"),
        (json!({"ground": {}}), "ground: this is for a set"),
        (json!({"mode": "motif"}), "motif.brush.decal: this key is missing"),
        (
            json!({"motif": {"brush": {"decal": "strip"}, "frames": 4, "animation": "strip"}}),
            "motif.brush.decal: a strip of 6 pixels",
        ),
        (json!({"snap": {}}), "snap: give 1 to 256 colours"),
        (
            json!({"palette": {"colors": ["000000"]}}),
            "palette.colors: a palette has 2 to 6 stops, got 1",
        ),
        (
            json!({"mode": "road", "ground": {"palette_ref": "x"}}),
            "ground.palette_ref: there is no palette \"x\"",
        ),
        (
            json!({"layer_stack": vec![json!({"type": "waves"}); 33]}),
            "layer_stack: a stack may have 32 layers",
        ),
        (
            stack(json!({"type": "waves", "mask": {"type": "clouds", "params": {"scale": 0}}})),
            "layer_stack[0].mask.params.scale: scale must be from 1",
        ),
        (
            stack(json!({"type": "organic_blob", "params": {"count": 10000, "size": 1}})),
            "layer_stack[0]: a tile may have 500000 marks",
        ),
        (
            stack(json!({"type": "streaks", "params": {"count": 20000, "tuft": 12, "length": 1}})),
            "layer_stack[0]: a tile may have 500000 marks",
        ),
    ] {
        let message = try_render(&recipe).unwrap_err().to_string();
        assert!(message.starts_with(wanted), "{message}");
    }
    let (mut recipe, mut layer) = (Recipe::default(), Layer::new(Speckle::default()));
    layer.opacity = f32::NAN;
    recipe.layer_stack = Some(vec![layer]);
    assert_eq!(recipe.render(&mut NoFiles).unwrap_err().place, "layer_stack[0].opacity");
}

/// Throws each key of each pattern to the ends of the range that the schema gives for it.
#[cfg(feature = "schema")]
#[test]
fn the_schemas_ranges_are_the_ones_that_render() {
    use hf_grid::Seed;
    use serde_json::Value;

    let schema: Value = serde_json::from_str(&Recipe::schema()).unwrap();
    let kinds = schema["$defs"]["Layer"]["oneOf"].as_array().unwrap().iter().map(|kind| {
        let properties = &kind["properties"];
        (
            properties["type"]["const"].as_str().unwrap(),
            &properties["params"]["$ref"].as_str().unwrap()[1..],
        )
    });
    let kinds: Vec<_> = kinds.chain([("roof", "/$defs/Roof")]).collect();
    assert_eq!(kinds.len(), 10);
    for (kind, path) in kinds {
        let keys = schema.pointer(path).unwrap()["properties"].as_object().unwrap();
        let ranged =
            || keys.iter().filter(|(name, key)| key["maximum"].is_number() && *name != "tiles");
        let recipe = |mut params: Value, round: u64| {
            if kind == "pixel_brush" {
                params["decal"] = "flag".into();
            }
            if keys.contains_key("pattern") {
                let names = if kind == "roof" {
                    ["shingle", "tile", "slate", "thatch"]
                } else {
                    ["brick", "ashlar", "cobble", "plank"]
                };
                params["pattern"] = names[round as usize / 2 % 4].into();
            }
            let style = ["smooth", "pixel"][round as usize % 2];
            let own = if kind == "roof" {
                json!({"roof": params})
            } else {
                json!({"layer_stack": [{"type": kind, "params": params}]})
            };
            with(
                own,
                json!({"size": 8 + round * 3, "style": style, "palette": {"colors": ["808080", "c0c0c0"]}, "light": 0, "shadow": 0}),
            )
        };
        for round in 0..16 {
            let end = |name: &str| {
                ["minimum", "maximum"][Seed::new(round).named(name).bits() as usize % 2]
            };
            let recipe = recipe(
                ranged().map(|(name, key)| (name.clone(), key[end(name)].clone())).collect(),
                round,
            );
            match try_render(&recipe) {
                // A NaN would come out as 0.
                Ok(texture) => assert!(
                    texture
                        .image(hf_forge::Map::Color)
                        .pixels()
                        .iter()
                        .all(|pixel| pixel[3] == 255 && (pixel[0] > 0 || kind == "pixel_brush")),
                    "{recipe}"
                ),
                Err(problem) => {
                    assert!(problem.message.starts_with("a tile may have"), "{recipe}: {problem}")
                }
            }
        }
        for (name, key) in ranged() {
            let past = json!({name: key["maximum"].as_f64().unwrap() + 1.0});
            assert!(try_render(&recipe(past, 0)).unwrap_err().place.ends_with(name));
        }
    }
    assert_eq!(schema["$defs"]["Speckle"]["properties"]["size"]["default"], 0.03);
}

#[test]
fn a_brush_of_very_many_copies_keeps_its_density_or_is_refused() {
    let recipe = |size: u32, density: f32| {
        let params = json!({"decal": "flag", "size": 0.005, "scale": 0.05, "density": density, "evenness": 0});
        json!({"size": size, "palette": {"colors": ["000000", "000000"]}, "layer_stack": [{"type": "pixel_brush", "params": params}]})
    };
    // Each copy is one pixel, so these have about 52,000 and 105,000.
    let [few, many] = [0.2, 0.4].map(|density| {
        let image = color(&recipe(512, density));
        image.pixels().iter().map(|pixel| f64::from(pixel[2])).sum::<f64>()
    });
    assert!(many > 1.5 * few, "{few} {many}");
    let message = try_render(&recipe(1024, 8.0)).unwrap_err().to_string();
    assert!(message.starts_with("layer_stack[0]: this brush needs 8388608 copies"), "{message}");
}
