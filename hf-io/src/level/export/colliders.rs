//! Colliders as the nodes of a glTF file.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hf_level::Node;
use hf_synth::Collider;
use serde_json::{Value, json};

use super::contents::Contents;
use super::models::Models;
use crate::Error;
use crate::gltf::{Glb, GlbMesh};
use crate::pose::Pose;

/// Adds colliders' meshes. Boxes of one size share theirs.
#[derive(Default)]
struct Meshes(BTreeMap<[u32; 3], GlbMesh>);

impl Meshes {
    fn add(&mut self, name: &str, collider: &Collider, glb: &mut Glb) -> Result<GlbMesh, Error> {
        let &Collider::Box { size, .. } = collider else { return glb.collider(name, collider) };
        Ok(match self.0.entry(size.map(f32::to_bits)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                *new.insert(glb.collider("box", &Collider::Box { centre: [0.0; 3], size })?)
            }
        })
    }
}

fn shape_and_middle(collider: &Collider) -> (&'static str, [f32; 3]) {
    match collider {
        Collider::Box { centre, .. } => ("box", *centre),
        Collider::Convex { .. } => ("convex", [0.0; 3]),
        _ => ("mesh", [0.0; 3]),
    }
}

/// Each collider with its shape, its name and its place, which for a box is its middle.
fn each(node: &Node) -> impl Iterator<Item = (&Collider, &'static str, String, Pose)> {
    node.part.colliders.iter().enumerate().map(|(index, collider)| {
        let (shape, middle) = shape_and_middle(collider);
        let place = node.part.transform.shifted(middle.map(f64::from));
        (collider, shape, format!("{}:{shape}_{index}", node.name), place.into())
    })
}

/// Adds the colliders of models, each of which has one mesh for all its copies. `keys` gives a node's
/// further keys from its name and its shape.
fn add_of_models(
    contents: &Contents,
    written: &Models,
    glb: &mut Glb,
    keys: fn(&str, &str) -> Value,
) -> Result<(), Error> {
    let mut meshes = BTreeMap::new();
    let copies = contents.copies(|model| !model.colliders.is_empty());
    for (owner, model, pose) in copies.filter(|(_, model, _)| !written.has_colliders_of(model)) {
        for (index, collider) in model.colliders.iter().enumerate() {
            let shape = shape_and_middle(collider).0;
            let name = glb.own_name(&format!("{owner}:{shape}_{index}"));
            let mesh = match meshes.entry(std::ptr::from_ref(collider)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(glb.collider(&name, collider)?),
            };
            glb.node_with("model_colliders", &name, pose, Some(mesh), keys(&name, shape));
        }
    }
    Ok(())
}

fn shape_keys(_: &str, shape: &str) -> Value {
    json!({"extras": {"shape": shape}})
}

fn hint_keys(name: &str, shape: &str) -> Value {
    json!({"name": format!("{name}-{}", if shape == "mesh" { "colonly" } else { "convcolonly" })})
}

pub(super) fn add_plain(contents: &Contents, glb: &mut Glb) -> Result<(), Error> {
    let (mut meshes, cube) =
        (Meshes::default(), Collider::Box { centre: [0.0; 3], size: [1.0; 3] });
    for node in contents.selected_nodes() {
        for (mut collider, shape, name, mut pose) in each(node) {
            if let Collider::Box { size, .. } = collider {
                (pose.scale, collider) = (size.map(f64::from).into(), &cube);
            }
            let mesh = meshes.add(&name, collider, glb)?;
            glb.node_with(&node.name, &name, pose, Some(mesh), shape_keys(&name, shape));
        }
    }
    add_of_models(contents, &Models::default(), glb, shape_keys)
}

/// Boxes have their true sizes, since Godot's bodies must not be stretched.
pub(super) fn add_for_godot(
    contents: &Contents,
    written: &Models,
    glb: &mut Glb,
) -> Result<(), Error> {
    let mut meshes = Meshes::default();
    for (collider, shape, name, pose) in contents.selected_nodes().flat_map(each) {
        let (mesh, name) = (meshes.add(&name, collider, glb)?, glb.own_name(&name));
        glb.node_with("colliders", &name, pose, Some(mesh), hint_keys(&name, shape));
    }
    add_of_models(contents, written, glb, hint_keys)
}
