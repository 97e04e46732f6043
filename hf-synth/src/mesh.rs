use std::ops::Range;

use crate::OcclusionMap;

/// What a face is part of, which picks its material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Surface {
    /// A flat floor, with its cells' material ID.
    Floor(u8),
    /// A wall or a partition.
    Wall,
    /// A ceiling slab.
    Ceiling,
    /// A ramp or stairs.
    Connector,
    /// Terrain, or a floor with a heightmap.
    Ground,
    /// The sea, a lake or a river.
    Water,
    /// A part of a [`crate::Model`], by the place of its material in the model's list.
    Model(u32),
    /// A face of a solid, by the index of the solid whose material it wears.
    Solid(u32),
}

/// A run of triangles that share a material: one draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialRange {
    /// What the triangles are part of.
    pub surface: Surface,
    /// Their place in [`Mesh::indices`].
    pub indices: Range<u32>,
}

/// An indexed triangle list, ready to upload as it is.
///
/// Front faces are counter-clockwise. Each attribute has one entry per position, except that
/// `colors`, `pivots` and `flow` may be empty, and so may the UVs of a model.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Metres from the origin of the mesh's chunk.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals.
    pub normals: Vec<[f32; 3]>,
    /// Repeating texture coordinates, with V running down as in glTF.
    pub uvs: Vec<[f32; 2]>,
    /// The place in the chunk, seen from above, from 0 to 1. It samples the chunk's own images.
    /// On the building kit's meshes, and after [`Self::bake_occlusion`], it is a lightmap layout.
    /// On water it is the depth and the distance to the shore, in metres.
    pub uvs2: Vec<[f32; 2]>,
    /// Linear RGBA colours, or none.
    pub colors: Vec<[u8; 4]>,
    /// The pivot of each vertex's break group, or none. Only the building kit sets these, and its
    /// `colors` are then data: break group, break rank, convexity and how shut in the vertex is.
    pub pivots: Vec<[f32; 3]>,
    /// The velocity of water along x and z, in metres a second, or none.
    pub flow: Vec<[f32; 2]>,
    /// How much of the light from all round gets to each place, by the second UVs.
    pub occlusion: Option<OcclusionMap>,
    /// Three per triangle.
    pub indices: Vec<u32>,
    /// Ranges that cover the indices in order, one per surface.
    pub ranges: Vec<MaterialRange>,
}

impl Mesh {
    /// Empties the mesh, and keeps its memory.
    pub fn clear(&mut self) {
        self.positions.clear();
        self.normals.clear();
        self.uvs.clear();
        self.uvs2.clear();
        self.colors.clear();
        self.pivots.clear();
        self.flow.clear();
        self.occlusion = None;
        self.indices.clear();
        self.ranges.clear();
    }

    /// Whether there are no triangles.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The number of triangles.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// The corners of each triangle. Those with an index out of range are left out.
    pub fn triangles(&self) -> impl Iterator<Item = [[f32; 3]; 3]> + '_ {
        let position = |index: u32| self.positions.get(index as usize).copied();
        let corners = move |&[a, b, c]: &[u32; 3]| Some([position(a)?, position(b)?, position(c)?]);
        self.indices.as_chunks().0.iter().filter_map(corners)
    }

    /// Adds the triangles of a mesh that is in the same space, and has the same attributes. Its
    /// occlusion is not added.
    pub fn append(&mut self, other: &Self) {
        let (first, start) = (self.positions.len() as u32, self.indices.len() as u32);
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.uvs.extend(&other.uvs);
        self.uvs2.extend(&other.uvs2);
        self.colors.extend(&other.colors);
        self.pivots.extend(&other.pivots);
        self.flow.extend(&other.flow);
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.ranges.extend(other.ranges.iter().map(|MaterialRange { surface, indices }| {
            MaterialRange { surface: *surface, indices: start + indices.start..start + indices.end }
        }));
    }

    /// Adds a copy of a vertex, and returns its index.
    pub(crate) fn copy_vertex(&mut self, vertex: u32) -> u32 {
        fn copy<T: Copy>(attribute: &mut Vec<T>, vertex: u32) {
            attribute.extend(attribute.get(vertex as usize).copied());
        }
        copy(&mut self.positions, vertex);
        copy(&mut self.normals, vertex);
        copy(&mut self.uvs, vertex);
        copy(&mut self.uvs2, vertex);
        copy(&mut self.colors, vertex);
        copy(&mut self.pivots, vertex);
        copy(&mut self.flow, vertex);
        self.positions.len() as u32 - 1
    }

    /// Gives the indices that no range covers yet to `surface`.
    pub(crate) fn close_range(&mut self, surface: Surface) {
        let start = self.ranges.last().map_or(0, |range| range.indices.end);
        let end = self.indices.len() as u32;
        match self.ranges.last_mut() {
            Some(last) if last.surface == surface => last.indices.end = end,
            _ if start < end => self.ranges.push(MaterialRange { surface, indices: start..end }),
            _ => {}
        }
    }
}
