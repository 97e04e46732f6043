//! Meshes, materials, models and colliders in the form that a patch has them.

use std::sync::Arc;

use hf_io::Error;
use hf_io::gltf::Vertices;
use hf_level::model_collider_materials;
use hf_synth::{Collider, Material, Mesh, Original};

use super::Contents;
use super::patch::{Model, Shape, ShapeKind, Surface};

/// The materials and the models that a receiver knows by their indices.
#[derive(Debug)]
pub(super) struct Library {
    contents: Contents,
    materials: Vec<Material>,
    sent_materials: usize,
    models: Vec<Arc<hf_synth::Model>>,
    new_models: Vec<Model>,
    marker: Option<Arc<hf_synth::Model>>,
}

impl Library {
    pub fn new(contents: Contents) -> Self {
        let (materials, models, new_models) = Default::default();
        Self { contents, materials, sent_materials: 0, models, new_models, marker: None }
    }

    /// Those that the receiver does not have yet.
    pub fn take_new(&mut self) -> (Vec<Material>, Vec<Model>) {
        let sent = std::mem::replace(&mut self.sent_materials, self.materials.len());
        (self.materials[sent..].to_vec(), std::mem::take(&mut self.new_models))
    }

    pub fn surfaces(&mut self, mesh: &Mesh, materials: &[Material]) -> Result<Vec<Surface>, Error> {
        if mesh.is_empty() {
            return Ok(Vec::new());
        }
        let parts = Vertices::of_ranges(mesh, materials, self.contents.tangents)?;
        let surface =
            |((own, material), range): ((Vertices, _), &hf_synth::MaterialRange)| Surface {
                material: Some(self.material(material)),
                is_ceiling: range.surface == hf_synth::Surface::Ceiling,
                positions: own.pick(&mesh.positions).unwrap_or_default(),
                normals: own.pick(&mesh.normals).unwrap_or_default(),
                uvs: own.pick(&mesh.uvs).unwrap_or_default(),
                uvs2: own.pick(&mesh.uvs2).unwrap_or_default(),
                colors: own.pick(&mesh.colors).unwrap_or_default(),
                flow: own.pick(&mesh.flow).unwrap_or_default(),
                tangents: own.tangents,
                indices: own.indices,
            };
        Ok(parts.into_iter().zip(materials).zip(&mesh.ranges).map(surface).collect())
    }

    pub fn model(&mut self, model: &Arc<hf_synth::Model>) -> Result<u32, Error> {
        let is_same = |known: &Arc<_>| Arc::ptr_eq(known, model) || known == model;
        if let Some(index) = self.models.iter().position(is_same) {
            return Ok(index as u32);
        }
        let colliders = || shapes(&model.colliders, model_collider_materials(model));
        let new = Model {
            name: model.name.clone(),
            gltf: if let Original::Gltf(file) = &model.original {
                Some(file.clone())
            } else {
                None
            },
            is_reference: model.original == Original::Reference,
            colliders: self.contents.colliders.then(colliders).unwrap_or_default(),
            surfaces: self.surfaces(&model.mesh, &model.materials)?,
        };
        self.new_models.push(new);
        self.models.push(Arc::clone(model));
        Ok(self.models.len() as u32 - 1)
    }

    pub fn marker(&mut self) -> Result<u32, Error> {
        let marker = self.marker.get_or_insert_with(|| hf_synth::Model::marker().into()).clone();
        self.model(&marker)
    }

    fn material(&mut self, material: &Material) -> u32 {
        let known = self.materials.iter().position(|known| known == material);
        known.unwrap_or_else(|| {
            self.materials.push(material.clone());
            self.materials.len() - 1
        }) as u32
    }
}

/// For a shader that works out the look from the position.
pub(super) fn bare(mesh: &Mesh) -> Surface {
    Surface {
        positions: mesh.positions.clone(),
        normals: mesh.normals.clone(),
        uvs2: if mesh.occlusion.is_some() { mesh.uvs2.clone() } else { Vec::new() },
        indices: mesh.indices.clone(),
        ..Surface::default()
    }
}

/// The pieces of a trigger have no materials.
pub(super) fn shapes(colliders: &[Collider], materials: Vec<&str>) -> Vec<Shape> {
    let shape = |(collider, material): (&Collider, &str)| {
        let (kind, centre, size) = match *collider {
            Collider::Box { centre, size } => (ShapeKind::Box, centre, size),
            Collider::Sphere { centre, radius } => (ShapeKind::Sphere, centre, [2.0 * radius; 3]),
            Collider::Capsule { centre, radius, height } => {
                (ShapeKind::Capsule, centre, [2.0 * radius, height, 2.0 * radius])
            }
            Collider::Convex { .. } => (ShapeKind::Convex, [0.0; 3], [0.0; 3]),
            _ => (ShapeKind::Mesh, [0.0; 3], [0.0; 3]),
        };
        let has_points = matches!(kind, ShapeKind::Convex | ShapeKind::Mesh);
        let (points, triangles) =
            if has_points { collider.to_triangles() } else { Default::default() };
        let (indices, material) = (triangles.into_flattened(), material.to_owned());
        Shape { kind, centre, size, points, indices, material }
    };
    colliders.iter().zip(materials.into_iter().chain(std::iter::repeat(""))).map(shape).collect()
}
