//! What a user's model needs before Godot takes it. Godot refuses a whole file for one required
//! extension that it lacks.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::QUANTIZATION;
use super::buffer::Buffer;
use super::document::Document;
use super::extensions::names;
use super::godot_names::without_hint;
use super::links::{List, index, items};
use super::tree::{Placed, Role, name_of};
use crate::Error;

/// Those that Godot 4.6 reads.
const EXTENSIONS: [&str; 9] = [
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Fails if Godot would refuse the model, or draw only a part of it.
pub(super) fn check(model: &Document) -> Result<(), Error> {
    let instancing =
        names(&model.json, "extensionsUsed").filter(|&name| name == "EXT_mesh_gpu_instancing");
    let mut needed = names(&model.json, "extensionsRequired").chain(instancing);
    match needed.find(|name| *name != QUANTIZATION && !EXTENSIONS.contains(name)) {
        Some(name) => Err(Error::new(format!(
            "its model needs the extension {name}, which Godot cannot read; export the model again without that"
        ))),
        None => Ok(()),
    }
}

/// Writes each vertex attribute again as floats. Returns the old and the new index of each accessor.
pub(super) fn dequantize(
    model: &Document,
    meshes: impl Iterator<Item = usize>,
    buffer: &mut Buffer,
) -> Result<BTreeMap<usize, usize>, Error> {
    let mut moved = BTreeMap::new();
    let primitives = meshes.flat_map(|at| items(&model.list(List::Meshes)[at]["primitives"]));
    let sets = primitives.flat_map(|one| items(&one["targets"]).iter().chain([&one["attributes"]]));
    for (name, link) in sets.filter_map(Value::as_object).flatten() {
        let is_quantizable =
            ["POSITION", "NORMAL", "TANGENT", "TEXCOORD_"].iter().any(|own| name.starts_with(own));
        let Some(old) = index(link).filter(|old| is_quantizable && !moved.contains_key(old)) else {
            continue;
        };
        let new = match model.linked(List::Accessors, link)["type"].as_str() {
            _ if name == "POSITION" => buffer.positions(&model.floats(link)?),
            Some("VEC2") => buffer.vectors(&model.floats::<2>(link)?),
            Some("VEC3") => buffer.vectors(&model.floats::<3>(link)?),
            _ => buffer.vectors(&model.floats::<4>(link)?),
        };
        moved.insert(old, new);
    }
    Ok(moved)
}

/// Whether an animation moves one of its colliders, which must then stay among its nodes.
pub(super) fn has_moving_colliders(model: &Document, placed: &[Placed]) -> bool {
    let channels = model.list(List::Animations).iter().flat_map(|one| items(&one["channels"]));
    let animated: BTreeSet<_> =
        channels.filter_map(|channel| index(&channel["target"]["node"])).collect();
    let mut moves = Vec::<bool>::new();
    for one in placed {
        moves.push(animated.contains(&one.index) || one.parent.is_some_and(|parent| moves[parent]));
    }
    let mut colliders = placed.iter().zip(moves).filter(|(one, _)| one.is_collider());
    // A body cannot bend with a skin.
    colliders.clone().all(|(one, _)| one.node["skin"].is_null())
        && colliders.any(|(_, moves)| moves)
}

/// The name by which Godot makes a body of a node, if it is a collider.
pub(super) fn hinted_name(one: &Placed) -> Option<String> {
    let is_convex = one.role == Role::Collider { is_convex: true };
    let hint = if is_convex { "convcolonly" } else { "colonly" };
    let name = without_hint(name_of(one.node));
    one.is_collider().then(|| format!("{name}-{hint}"))
}
