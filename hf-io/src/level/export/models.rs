//! Objects and instances as glTF nodes, with their models.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hf_level::{Object, Scattered};
use hf_synth::{Model, Original};
use serde_json::{Value, json};

use super::contents::instance_name;
use crate::Error;
use crate::gltf::{Glb, GlbMesh, Graft, Lods, RigidPart};
use crate::pose::Pose;

/// The keys of a node's `extras` that are ours.
const MODEL_KEY: &str = "hf_model";
const ID_KEY: &str = "hf_id";

/// How scatter is written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub instancing: bool,
    pub has_lods: bool,
}

/// What the copies of a model share.
enum Shared {
    Nothing,
    Mesh(GlbMesh),
    Tree(Graft),
}

/// The models that a file has so far, by their addresses.
#[derive(Default)]
pub(super) struct Models {
    shared: BTreeMap<*const Model, Shared>,
    /// The far meshes of those that are scattered.
    lods: BTreeMap<*const Model, Lods>,
}

impl Models {
    /// `name` is for the mesh, if the model has none of its own.
    fn shared(&mut self, model: &Model, name: &str, glb: &mut Glb) -> Result<&Shared, Error> {
        Ok(match self.shared.entry(model) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match &model.original {
                Original::Gltf(whole) => Shared::Tree(glb.graft(whole)?),
                Original::Reference => Shared::Nothing,
                _ => Shared::Mesh(glb.mesh(name, &model.mesh, &model.materials)?),
            }),
        })
    }

    /// A user's model has the levels of detail that its author gave it, and no more.
    fn lods(&mut self, model: &Model, name: &str, glb: &mut Glb) -> Result<Lods, Error> {
        Ok(match self.lods.entry(model) {
            _ if model.original != Original::Mesh => Lods::default(),
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(super::lods::of_model(model, name, glb)?).clone(),
        })
    }

    /// Whether lists of instances can show a model.
    pub fn is_rigid(&mut self, model: &Model, glb: &mut Glb) -> Result<bool, Error> {
        Ok(rigid_parts(self.shared(model, "", glb)?, 1.0).is_some())
    }

    /// Whether a model's colliders have been written with its nodes.
    pub fn has_colliders_of(&self, model: &Model) -> bool {
        matches!(self.shared.get(&std::ptr::from_ref(model)), Some(Shared::Tree(graft)) if graft.has_colliders)
    }

    pub fn add_object(&mut self, object: &Object, glb: &mut Glb) -> Result<(), Error> {
        let (id, pose) = (&object.id, Pose::new(object.position, object.rotation, object.scale));
        let mut extras = if object.props.is_empty() { Value::Null } else { json!(object.props) };
        if glb.own_name(id) != *id {
            extras[ID_KEY] = id.as_str().into();
        }
        match &object.model {
            Some(model) => self.add_one("objects", id, pose, model, extras, glb),
            None => {
                glb.node_with("objects", id, pose, None, keys(&extras, Vec::new()));
                Ok(())
            }
        }
    }

    pub fn add_one(
        &mut self,
        group: &str,
        name: &str,
        pose: Pose,
        model: &Model,
        mut extras: Value,
        glb: &mut Glb,
    ) -> Result<(), Error> {
        if extras[MODEL_KEY].is_null() {
            extras[MODEL_KEY] = model.name.as_str().into();
        }
        let (mesh, children) = match self.shared(model, name, glb)? {
            Shared::Nothing => (None, Vec::new()),
            Shared::Mesh(mesh) => (Some(*mesh), Vec::new()),
            Shared::Tree(graft) => (None, glb.copies(graft, 1, name)?.concat()),
        };
        glb.node_with(group, name, pose, mesh, keys(&extras, children));
        Ok(())
    }

    pub fn add_scatter(
        &mut self,
        scatter: &Scattered,
        Style { instancing, has_lods }: Style,
        glb: &mut Glb,
    ) -> Result<(), Error> {
        let Scattered { id, model, instances, .. } = scatter;
        self.shared(model, id, glb)?;
        let lods = if has_lods { self.lods(model, id, glb)? } else { Lods::default() };
        let (shared, extras) = (self.shared(model, id, glb)?, json!({MODEL_KEY: model.name}));
        let chunks = instances.chunks().map(|([x, z], instances)| {
            let poses = instances
                .iter()
                .map(|one| (one.id(), Pose::new(one.position(), one.rotation(), [one.scale(); 3])));
            (format!("{id}:{x},{z}"), poses)
        });
        if let Some(parts) = rigid_parts(shared, glb.units()).filter(|_| instancing) {
            for (chunk, poses) in chunks {
                for (number, part) in parts.iter().enumerate() {
                    let poses: Vec<_> =
                        poses.clone().map(|(_, pose)| pose.of(&part.pose)).collect();
                    let name =
                        if number == 0 { chunk.clone() } else { format!("{chunk}:{number}") };
                    let mut extras = part.extras.as_object().cloned().unwrap_or_default();
                    extras.entry(MODEL_KEY).or_insert_with(|| model.name.as_str().into());
                    let group = format!("scatter:{id}");
                    glb.instanced(&group, &name, &poses, (part.mesh, &lods), &extras.into());
                }
            }
            return Ok(());
        }
        let (mesh, trees) = match shared {
            Shared::Nothing => (None, Vec::new()),
            Shared::Mesh(mesh) => (Some(*mesh), Vec::new()),
            // There may be millions, so a model of one mesh does not get a second node for each.
            Shared::Tree(graft) => match graft.sole_mesh().filter(|_| glb.units() == 1.0) {
                Some(mesh) => (Some(mesh), Vec::new()),
                None => (None, glb.copies(graft, instances.len(), id)?),
            },
        };
        let mut trees = trees.into_iter();
        for (chunk, poses) in chunks {
            let group = format!("scatter:{chunk}");
            for (own, pose) in poses {
                let keys = keys(&extras, trees.next().unwrap_or_default());
                let name = instance_name(id, own);
                let keys = glb.with_lods(keys, &name, pose, &lods);
                glb.node_with(&group, &name, pose, mesh, keys);
            }
        }
        Ok(())
    }
}

/// The parts of a model, if lists of instances can show it.
fn rigid_parts(shared: &Shared, units: f64) -> Option<Vec<RigidPart>> {
    match shared {
        Shared::Nothing => None,
        &Shared::Mesh(mesh) => {
            let pose = hf_grid::Transform::IDENTITY.into();
            Some(vec![RigidPart { mesh, pose, extras: Value::Null }])
        }
        Shared::Tree(graft) => {
            let mut parts = graft.rigid_parts.clone()?;
            // A user's vertices are not scaled to the file's units, as ours are.
            parts.iter_mut().for_each(|part| part.pose.scale *= units);
            Some(parts)
        }
    }
}

fn keys(extras: &Value, children: Vec<usize>) -> Value {
    let mut keys = Value::Null;
    if !extras.is_null() {
        keys["extras"] = extras.clone();
    }
    if !children.is_empty() {
        keys["children"] = children.into();
    }
    keys
}
