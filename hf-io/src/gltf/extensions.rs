//! Which of a model's extensions can go into another file.
//!
//! Every index changes on the way, so an extension can go if we know where it holds indices, or if it
//! holds none.

use std::collections::BTreeSet;

use serde_json::Value;

use super::links::items;
use crate::Error;

/// Those whose indices [`super::links`] knows, and those of textures, which have none but `source`.
const KNOWN: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_astc",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_lod",
    "MSFT_texture_dds",
];

/// Each compression of geometry, with the way to export without it.
const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco: in Blender's exporter, untick Data > Compression"),
    ("EXT_meshopt_compression", "meshopt: with gltfpack, leave out -c and -cc"),
    ("KHR_meshopt_compression", "meshopt: with gltfpack, leave out -c, -cc and -cz"),
];

/// By glTF's habit, a key that holds an index is named for what it points to.
const INDEX_WORDS: [&str; 19] = [
    "accessor",
    "animation",
    "attribute",
    "buffer",
    "camera",
    "emitter",
    "ids",
    "image",
    "index",
    "indices",
    "joint",
    "light",
    "material",
    "mesh",
    "node",
    "sampler",
    "shape",
    "skin",
    "source",
];

/// Those in `extensionsUsed` or `extensionsRequired`.
pub(super) fn names<'a>(json: &'a Value, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    items(&json[key]).iter().filter_map(Value::as_str)
}

/// Fails if the file's geometry is only there compressed.
pub(super) fn refuse_compression(json: &Value) -> Result<(), Error> {
    let is_required =
        |(name, _): &&(&str, &str)| names(json, "extensionsRequired").any(|own| own == *name);
    match COMPRESSIONS.iter().find(is_required) {
        Some((name, how)) => Err(Error::new(format!(
            "its meshes are compressed with {name}, which cannot be read; export it again without {how}"
        ))),
        None => Ok(()),
    }
}

/// Removes the extensions that cannot go, and returns a warning for each. Fails if one is required.
pub(super) fn screen(json: &mut Value) -> Result<Vec<String>, Error> {
    let is_known = |name: &str| KNOWN.contains(&name) || name.starts_with("KHR_materials_");
    let is_compression = |name: &str| COMPRESSIONS.iter().any(|known| known.0 == name);
    // One at the top of the file has tables of its own, and one on a scene has no scene to go with.
    let scenes = items(&json["scenes"]).iter().chain([&*json, &json["asset"]]);
    let on_top = scenes.flat_map(|owner| owner["extensions"].as_object().into_iter().flatten());
    let mut unfit: BTreeSet<String> = on_top.map(|(name, _)| name.clone()).collect();
    each_extension_list(json, &mut |list| {
        let suspects = list.iter().filter(|(_, body)| may_hold_index(body, false));
        unfit.extend(suspects.map(|(name, _)| name.clone()));
    });
    // A compression that is not required has plain data beside it, so nothing is lost with it.
    unfit.retain(|name| !is_known(name) && !is_compression(name));
    if let Some(name) = names(json, "extensionsRequired").find(|&name| unfit.contains(name)) {
        return Err(Error::new(format!(
            "it requires the extension {name}, which cannot be carried into a level; export it again without that"
        )));
    }
    let stays = |name: &str| !unfit.contains(name) && !is_compression(name);
    each_extension_list(json, &mut |list| list.retain(|name, _| stays(name)));
    if let Some(Value::Array(used)) = json.get_mut("extensionsUsed") {
        used.retain(|name| name.as_str().is_some_and(stays));
    }
    let warning =
        |name| format!("the extension {name} cannot be carried into a level, and is left out");
    Ok(unfit.iter().map(warning).collect())
}

fn each_extension_list(
    value: &mut Value,
    visit: &mut dyn FnMut(&mut serde_json::Map<String, Value>),
) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|item| each_extension_list(item, visit)),
        Value::Object(keys) => {
            if let Some(Value::Object(list)) = keys.get_mut("extensions") {
                visit(list);
            }
            let inner = keys.iter_mut().filter(|(key, _)| *key != "extras");
            inner.for_each(|(_, item)| each_extension_list(item, visit));
        }
        _ => {}
    }
}

fn may_hold_index(value: &Value, is_named_so: bool) -> bool {
    match value {
        Value::Number(number) => is_named_so && number.is_u64(),
        Value::Array(list) => list.iter().any(|item| may_hold_index(item, is_named_so)),
        Value::Object(keys) => keys.iter().any(|(key, item)| {
            let word = key.to_lowercase();
            let names_list = INDEX_WORDS
                .iter()
                .any(|list| word.trim_end_matches('s').ends_with(list.trim_end_matches('s')));
            // A material's textures are found wherever they are.
            let is_texture = key.ends_with("Texture") && item.is_object();
            key != "extras"
                && !is_texture
                && may_hold_index(item, is_named_so || names_list || word.ends_with("texture"))
        }),
        _ => false,
    }
}
