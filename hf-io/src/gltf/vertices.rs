//! One range of a mesh as a GPU wants it: with tangents, and in an order that suits the vertex cache.

use hf_synth::{Material, Mesh};
use optimesh::vcacheoptimizer::optimize_vertex_cache_fifo;

use super::tangents::Surface;
use crate::Error;
use crate::mesh::{Primitive, primitives};

/// The vertices that the smallest caches in use hold.
const CACHE_SIZE: u32 = 16;
const NONE: u32 = u32::MAX;

/// One range of a mesh with vertices of its own, as most engines take each material's triangles.
#[derive(Clone, Debug)]
pub struct Vertices {
    /// The vertex of the mesh that each is a copy of.
    pub(super) sources: Vec<u32>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// MikkTSpace's, as in glTF. Empty unless the material has a normal map.
    pub tangents: Vec<[f32; 4]>,
}

impl Vertices {
    /// Those of each range. Fails unless the mesh is valid, and has a material for each range.
    pub fn of_ranges(
        mesh: &Mesh,
        materials: &[Material],
        wants_tangents: bool,
    ) -> Result<Vec<Self>, Error> {
        let ranges = primitives("", mesh, materials)?;
        Ok(ranges.iter().map(|range| Self::of(mesh, range, wants_tangents)).collect())
    }

    pub(super) fn of(mesh: &Mesh, primitive: &Primitive, wants_tangents: bool) -> Self {
        let mut vertices = Self::used_by(primitive);
        if wants_tangents && primitive.material.normal_map.is_some() && !mesh.normals.is_empty() {
            vertices.add_tangents(mesh);
        }
        vertices
    }

    pub(super) fn in_cache_order(mut self) -> Self {
        let count = self.sources.len();
        // No order helps triangles that share no vertices.
        if count < self.indices.len() {
            let unordered = self.indices.clone();
            optimize_vertex_cache_fifo(&mut self.indices, &unordered, count, CACHE_SIZE);
        }
        self
    }

    /// Their values of one of the mesh's attributes, if it has that. Pass those of the mesh that they are of.
    pub fn pick<T: Copy>(&self, attribute: &[T]) -> Option<Vec<T>> {
        let picked = self.sources.iter().map(|&source| attribute[source as usize]);
        (!attribute.is_empty()).then(|| picked.collect())
    }

    fn used_by(primitive: &Primitive) -> Self {
        let first = primitive.vertices.start as u32;
        let mut new_index = vec![NONE; primitive.vertices.len()];
        primitive.indices.iter().for_each(|index| new_index[(index - first) as usize] = 0);
        let mut sources = Vec::new();
        for (source, new) in (first..).zip(&mut new_index).filter(|(_, new)| **new != NONE) {
            *new = sources.len() as u32;
            sources.push(source);
        }
        let indices = primitive.indices.iter().map(|index| new_index[(index - first) as usize]);
        Self { sources, indices: indices.collect(), tangents: Vec::new() }
    }

    fn add_tangents(&mut self, mesh: &Mesh) {
        let positions = &self.pick(&mesh.positions).unwrap_or_default();
        let normals = &self.pick(&mesh.normals).unwrap_or_default();
        let uvs = &mut self.pick(&mesh.uvs).unwrap_or_default();
        // glTF's V runs down the picture.
        uvs.iter_mut().for_each(|[_, v]| *v = -*v);
        let surface = Surface { positions, normals, uvs, indices: &self.indices };
        match surface.flat_tangents() {
            Some(tangents) => self.tangents = tangents,
            None => self.share_tangents(surface.corner_tangents()),
        }
    }

    /// A vertex whose triangles disagree, as where a texture is mirrored, is copied for each tangent.
    fn share_tangents(&mut self, of_corners: Vec<[f32; 4]>) {
        let mut tangents = vec![None; self.sources.len()];
        let mut next_copy = vec![NONE; self.sources.len()];
        for (index, tangent) in self.indices.iter_mut().zip(of_corners) {
            while *tangents[*index as usize].get_or_insert(tangent) != tangent {
                let taken = *index as usize;
                if next_copy[taken] == NONE {
                    next_copy[taken] = self.sources.len() as u32;
                    self.sources.push(self.sources[taken]);
                    tangents.push(None);
                    next_copy.push(NONE);
                }
                *index = next_copy[taken];
            }
        }
        self.tangents = tangents.into_iter().flatten().collect();
    }
}
