//! Turns solids into a mesh with all its channels.

mod anchors;
mod breaking;
mod by_row;
mod lightmap;
mod shading;

pub use anchors::Anchor;
pub(crate) use anchors::anchors;
pub(crate) use breaking::{Group, break_groups};
pub(crate) use by_row::mesh_by_row;

use super::draft::Tag;
use super::style::Palette;
use crate::solid::{Pieces, Surfacer, TICKS_PER_METRE};
use crate::{Mesh, Surface};

/// The surface of the solids' union. With `groups`, by the numbers in the solids' tags, it has the
/// data channels too.
pub(crate) fn mesh(solids: &Pieces, palette: &Palette, groups: Option<&[Group]>) -> Mesh {
    let (mut mesh, mut faces) = (Mesh::default(), Vec::new());
    Surfacer::default().faces(solids, |plane, label, points, indices| {
        let (tag, first) = (Tag::from(label), mesh.positions.len());
        let normal = plane.normal.map(|part| (part * 1e7).round() / 1e7 + 0.0);
        let [right, up] = plane.tangents();
        for metres in points.iter().map(|point| point / TICKS_PER_METRE) {
            mesh.positions.push(metres.as_vec3().into());
            mesh.normals.push(normal.as_vec3().into());
            mesh.uvs.push(palette.uv(tag.paint, metres, normal));
            mesh.uvs2.push([metres.dot(right) as f32, 0.0 - metres.dot(up) as f32]);
        }
        if let Some(group) = groups.map(|groups| groups[tag.group as usize]) {
            mesh.colors.resize(mesh.positions.len(), [group.id, group.rank, 0, 0]);
            mesh.pivots.resize(mesh.positions.len(), group.pivot);
        }
        mesh.indices.extend(indices.iter().map(|index| first as u32 + index));
        faces.push(first..mesh.positions.len());
    });
    mesh.close_range(Surface::Model(0));
    lightmap::pack(&mut mesh.uvs2, &faces);
    if groups.is_some() {
        shading::convexity(&mut mesh);
        shading::shut_in(&mut mesh, solids);
    }
    mesh
}
