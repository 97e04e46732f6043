//! Takes the tangents of the ground from a scene's memo, where an earlier export has left them.

use std::hash::Hash;

use bytemuck::{cast_slice, pod_collect_to_vec};
use hf_synth::{Mesh, Surface};

use super::{Glb, Vertices};
use crate::mesh::Primitive;

impl Glb {
    /// Only the tangents of ground take longer to make than to read.
    pub(super) fn recalled_vertices(
        &self,
        mesh: &Mesh,
        ranges: &[Primitive],
        make: impl FnOnce() -> Vec<Vertices>,
    ) -> Vec<Vertices> {
        let wants_tangents =
            Vec::from_iter(ranges.iter().map(|range| range.material.normal_map.is_some()));
        if mesh.ranges[0].surface != Surface::Ground || !wants_tangents.contains(&true) {
            return make();
        }
        let slot = self.memo.slot("vertices", |mut hasher| {
            wants_tangents.hash(&mut hasher);
            mesh.write_hash(hasher);
        });
        let from_bytes = |bytes: Vec<u8>| {
            let mut bytes = &bytes[..];
            ranges.iter().map(|range| take(&mut bytes, range)).collect()
        };
        slot.get_or_make(make, |all| to_bytes(all), from_bytes)
    }
}

/// For each range, the counts of its vertices and its tangents, and then its three lists.
fn to_bytes(all: &[Vertices]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Vertices { sources, indices, tangents } in all {
        let counts = [sources.len() as u32, tangents.len() as u32];
        for list in [&counts[..], sources, indices, cast_slice(tangents)] {
            bytes.extend_from_slice(cast_slice(list));
        }
    }
    bytes
}

fn take(bytes: &mut &[u8], range: &Primitive) -> Option<Vertices> {
    fn list<T: bytemuck::Pod>(bytes: &mut &[u8], count: usize) -> Option<Vec<T>> {
        bytes.split_off(..count.checked_mul(size_of::<T>())?).map(pod_collect_to_vec)
    }
    let counts = list::<u32>(bytes, 2)?;
    Some(Vertices {
        sources: list(bytes, counts[0] as usize)?,
        indices: list(bytes, range.indices.len())?,
        tangents: list(bytes, counts[1] as usize)?,
    })
}
