//! Colliders as the nodes of a glTF file.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hf_level::{Node, Scattered, Scene, model_collider_materials};
use hf_synth::{Collider, Model};
use serde_json::{Value, json};

use super::contents::Contents;
use super::models::Models;
use crate::Error;
use crate::gltf::{Glb, GlbMesh, Lods};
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
        Collider::Sphere { .. } => ("sphere", [0.0; 3]),
        Collider::Capsule { .. } => ("capsule", [0.0; 3]),
        _ => ("mesh", [0.0; 3]),
    }
}

/// Its shape, and for a round one the numbers that its mesh is only a likeness of.
pub(super) fn shape_extras(collider: &Collider, units: f64) -> Value {
    let (shape, length) = (shape_and_middle(collider).0, |metres: f32| metres * units as f32);
    match *collider {
        Collider::Sphere { centre, radius } => {
            json!({"shape": shape, "centre": centre.map(length), "radius": length(radius)})
        }
        Collider::Capsule { centre, radius, height } => {
            json!({"shape": shape, "centre": centre.map(length), "radius": length(radius), "height": length(height)})
        }
        _ => json!({"shape": shape}),
    }
}

/// Each collider with its material, its name and its place, which for a box is its middle.
fn each<'a>(
    scene: &'a Scene,
    node: &'a Node,
) -> impl Iterator<Item = (&'a Collider, &'a str, String, Pose)> {
    let colliders = node.part.colliders.iter().zip(scene.collider_materials(node));
    colliders.enumerate().map(|(index, (collider, material))| {
        let (shape, middle) = shape_and_middle(collider);
        let place = node.part.transform.shifted(middle.map(f64::from));
        (collider, material, format!("{}:{shape}_{index}", node.name), place.into())
    })
}

/// A copy of a model, with its name and its place.
type ModelCopy<'a> = (String, &'a Model, Pose);

/// Adds the colliders of models, each of which has one mesh for all its copies. `keys` gives a node's
/// further keys from its name, its collider and its material.
fn add_of_models<'a>(
    copies: impl Iterator<Item = ModelCopy<'a>>,
    glb: &mut Glb,
    keys: fn(&Glb, &str, &Collider, &str) -> Value,
) -> Result<(), Error> {
    let (mut meshes, mut known) = (BTreeMap::new(), BTreeMap::new());
    for (owner, model, pose) in copies {
        let materials = known
            .entry(std::ptr::from_ref(model))
            .or_insert_with(|| model_collider_materials(model));
        for (index, collider) in model.colliders.iter().enumerate() {
            let shape = shape_and_middle(collider).0;
            let name = glb.own_name(&format!("{owner}:{shape}_{index}"));
            let (mesh, material) = match meshes.entry(std::ptr::from_ref(collider)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert((glb.collider(&name, collider)?, materials[index]))
                }
            };
            glb.node_with(
                "model_colliders",
                &name,
                pose,
                Some(mesh),
                keys(glb, &name, collider, material),
            );
        }
    }
    Ok(())
}

fn shape_keys(glb: &Glb, _: &str, collider: &Collider, material: &str) -> Value {
    let mut extras = shape_extras(collider, glb.units());
    extras["material"] = material.into();
    if let Some(heightfield) = glb.heightfield_extras(collider) {
        extras["heightfield"] = heightfield;
    }
    json!({"extras": extras})
}

fn hint_keys(_: &Glb, name: &str, collider: &Collider, material: &str) -> Value {
    let hint = if shape_and_middle(collider).0 == "mesh" { "colonly" } else { "convcolonly" };
    json!({"name": format!("{name}-{hint}"), "extras": {"material": material}})
}

fn is_solid(model: &Model) -> bool {
    !model.colliders.is_empty()
}

/// Each collider of a scatter's model becomes one node for each chunk.
fn add_lists(
    Scattered { id, model, instances, .. }: &Scattered,
    glb: &mut Glb,
) -> Result<(), Error> {
    let colliders = model.colliders.iter().zip(model_collider_materials(model));
    for (index, (collider, material)) in colliders.enumerate() {
        let ending = format!("{}_{index}", shape_and_middle(collider).0);
        let mesh = glb.collider(&format!("{id}:{ending}"), collider)?;
        let extras = shape_keys(glb, "", collider, material)["extras"].take();
        for ([x, z], instances) in instances.chunks() {
            let poses = instances
                .iter()
                .map(|one| Pose::new(one.position(), one.rotation(), [one.scale(); 3]));
            let (name, poses) = (format!("{id}:{x},{z}:{ending}"), poses.collect::<Vec<_>>());
            glb.instanced("model_colliders", &name, &poses, (mesh, &Lods::default()), &extras);
        }
    }
    Ok(())
}

pub(super) fn add_plain(contents: &Contents, instancing: bool, glb: &mut Glb) -> Result<(), Error> {
    let (mut meshes, cube) =
        (Meshes::default(), Collider::Box { centre: [0.0; 3], size: [1.0; 3] });
    for node in contents.selected_nodes() {
        for (mut collider, material, name, mut pose) in each(contents.scene, node) {
            if let Collider::Box { size, .. } = collider {
                (pose.scale, collider) = (size.map(f64::from).into(), &cube);
            }
            let mesh = meshes.add(&name, collider, glb)?;
            glb.node_with(
                &node.name,
                &name,
                pose,
                Some(mesh),
                shape_keys(glb, &name, collider, material),
            );
        }
    }
    if !instancing {
        return add_of_models(contents.copies(is_solid), glb, shape_keys);
    }
    add_of_models(contents.copies_as_objects(is_solid), glb, shape_keys)?;
    contents.selected_scatter().try_for_each(|scatter| add_lists(scatter, glb))
}

/// Boxes have their true sizes, since Godot's bodies must not be stretched.
pub(super) fn add_for_godot(
    contents: &Contents,
    written: &Models,
    glb: &mut Glb,
) -> Result<(), Error> {
    let mut meshes = Meshes::default();
    for (collider, material, name, pose) in
        contents.selected_nodes().flat_map(|node| each(contents.scene, node))
    {
        let (mesh, name) = (meshes.add(&name, collider, glb)?, glb.own_name(&name));
        glb.node_with(
            "colliders",
            &name,
            pose,
            Some(mesh),
            hint_keys(glb, &name, collider, material),
        );
    }
    let copies = contents.copies(is_solid).filter(|(_, model, _)| !written.has_colliders_of(model));
    add_of_models(copies, glb, hint_keys)
}

pub(super) fn add_lone_model_for_godot(copy: ModelCopy, glb: &mut Glb) -> Result<(), Error> {
    add_of_models([copy].into_iter(), glb, hint_keys)
}
