//! Turns a change set into the meshes, materials and instances to upload.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use glam::{DMat4, DQuat, DVec3};
use hf_grid::Cell;
use hf_level::{LiveScene, Object, Update};
use hf_synth::{Alpha, Material, Mesh, Model, Surface};
use serde_json::{Value, json};

use crate::studio::reply::Buffers;

static MARKER: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(Model::marker()));

/// What the page has, and knows by its place in these lists.
#[derive(Default)]
struct Sent {
    materials: Vec<Material>,
    models: Vec<Arc<Model>>,
}

/// What one window has of a scene's meshes and models, and which of them have changed since.
#[derive(Default)]
pub struct Items {
    sent: Sent,
    nodes: BTreeSet<String>,
    instances: BTreeSet<(String, Cell)>,
    objects: BTreeSet<String>,
}

struct Writer<'a> {
    sent: &'a mut Sent,
    buffers: &'a mut Buffers,
    new_materials: Vec<Value>,
    new_models: Vec<Value>,
}

impl Items {
    /// For a window that has nothing yet.
    pub fn all_of(live: &LiveScene) -> Self {
        let scene = live.scene();
        let instances = scene.scatter.iter().flat_map(|scatter| {
            scatter.instances.chunks().map(|(chunk, _)| (scatter.id.clone(), chunk))
        });
        Self {
            sent: Sent::default(),
            nodes: live.nodes().map(|node| node.name.clone()).collect(),
            instances: instances.collect(),
            objects: scene.objects.iter().map(|object| object.id.clone()).collect(),
        }
    }

    pub fn note(&mut self, Update { meshes, instances, objects, .. }: &Update) {
        self.nodes.extend(meshes.fresh().chain(&meshes.removed).cloned());
        self.instances.extend(instances.fresh().chain(&instances.removed).cloned());
        self.objects.extend(objects.fresh().chain(&objects.removed).cloned());
    }

    /// Each of the patch's `items` is a mesh or a model, with a matrix for each copy. One that has
    /// only its `key` is gone.
    pub fn patch(&mut self, live: &LiveScene, buffers: &mut Buffers) -> Value {
        let sent = &mut self.sent;
        let mut out = Writer { sent, buffers, new_materials: vec![], new_models: vec![] };
        let (scene, mut items) = (live.scene(), Vec::new());
        for name in &std::mem::take(&mut self.nodes) {
            let mut item = live.node(name).map_or(json!({}), |node| {
                // The terrain's shader blends its materials by itself.
                let materials = if node.group == "terrain" { &[][..] } else { &node.materials };
                let mesh = out.mesh(&node.part.mesh, materials);
                let matrices = out.buffers.add(&node.part.transform.matrix());
                json!({"group": node.group, "mesh": mesh, "matrices": matrices})
            });
            item["key"] = format!("node {name}").into();
            items.push(item);
        }
        for (id, chunk) in &std::mem::take(&mut self.instances) {
            let scatter = scene.scatter.iter().find(|scatter| scatter.id == *id);
            let mut item = scatter.map_or(json!({}), |scatter| {
                let instances = scatter.instances.chunk(*chunk).iter();
                out.copies(&scatter.model, &instances.map(|one| one.matrix()).collect::<Vec<_>>())
            });
            item["key"] = format!("scatter {chunk:?} {id}").into();
            items.push(item);
        }
        for id in &std::mem::take(&mut self.objects) {
            let mut item =
                scene.objects.iter().find(|one| one.id == *id).map_or(json!({}), |one| {
                    out.copies(one.model.as_ref().unwrap_or(&MARKER), &[matrix_of(one)])
                });
            item["key"] = format!("object {id}").into();
            items.push(item);
        }
        let paints = scene.terrain.iter().flat_map(|terrain| &terrain.materials);
        let paints: Vec<_> = paints.map(|material| out.material(material)).collect();
        json!({
            "items": items,
            "groundMaterials": paints,
            "materials": out.new_materials,
            "models": out.new_models,
        })
    }
}

impl Writer<'_> {
    fn copies(&mut self, model: &Arc<Model>, matrices: &[[f32; 16]]) -> Value {
        let known = self.sent.models.iter().position(|known| known == model);
        let index = known.unwrap_or_else(|| {
            let mesh = self.mesh(&model.mesh, &model.materials);
            self.new_models.push(mesh);
            self.sent.models.push(Arc::clone(model));
            self.sent.models.len() - 1
        });
        match matrices {
            [] => json!({}),
            _ => json!({"group": "models", "model": index, "matrices": self.buffers.add(matrices)}),
        }
    }

    fn mesh(&mut self, mesh: &Mesh, materials: &[Material]) -> Value {
        let ranges = mesh.ranges.iter().zip(materials).map(|(range, material)| {
            json!({
                "first": range.indices.start,
                "count": range.indices.len(),
                "material": self.material(material),
                "isCeiling": range.surface == Surface::Ceiling,
            })
        });
        let ranges: Vec<_> = ranges.collect();
        let is_dressed = !materials.is_empty();
        json!({
            "ranges": ranges,
            "positions": self.buffers.add(&mesh.positions),
            "normals": self.buffers.add(&mesh.normals),
            "uvs": self.buffers.add(if is_dressed { &mesh.uvs[..] } else { &[] }),
            "colors": self.buffers.add(if is_dressed { &mesh.colors[..] } else { &[] }),
            "indices": self.buffers.add(&mesh.indices),
        })
    }

    fn material(&mut self, material: &Material) -> usize {
        self.sent.materials.iter().position(|known| known == material).unwrap_or_else(|| {
            self.new_materials.push(json!({
                "color": material.color,
                "image": material.texture.as_ref().map(|file| self.buffers.add(file)),
                "scale": material.texture_scale,
                "isPixelArt": material.is_pixel_art,
                "isGlass": material.alpha == Alpha::Blend,
                "cutoff": if let Alpha::Cutout(cutoff) = material.alpha { cutoff } else { 0.0 },
            }));
            self.sent.materials.push(material.clone());
            self.sent.materials.len() - 1
        })
    }
}

fn matrix_of(object: &Object) -> [f32; 16] {
    let matrix = DMat4::from_scale_rotation_translation(
        DVec3::splat(object.scale.into()),
        DQuat::from_array(object.rotation.map(f64::from)),
        object.position.map(f64::from).into(),
    );
    matrix.to_cols_array().map(|value| value as f32)
}
