use std::ops::Range;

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
/// `colors` and `pivots` may be empty, and so may the UVs of a model and the second UVs of water.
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
    /// On the building kit's meshes it is a lightmap layout.
    pub uvs2: Vec<[f32; 2]>,
    /// Linear RGBA colours, or none.
    pub colors: Vec<[u8; 4]>,
    /// The pivot of each vertex's break group, or none. Only the building kit sets these, and its
    /// `colors` are then data: break group, break rank, convexity and how shut in the vertex is.
    pub pivots: Vec<[f32; 3]>,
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
