//! A mesh with a material for each row of the palette, so that each can have a texture that repeats.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use crate::kit::draft::Tag;
use crate::kit::style::Palette;
use crate::solid::{Pieces, Surfacer, TICKS_PER_METRE};
use crate::{Mesh, Surface};

/// The surface of the solids' union. Its UVs are metres, and it has no second ones.
pub(crate) fn mesh_by_row(solids: &Pieces, palette: &Palette) -> Mesh {
    let mut rows = BTreeMap::<u8, Mesh>::new();
    Surfacer::default().faces(solids, |plane, label, points, indices| {
        let normal = plane.normal.map(|part| (part * 1e7).round() / 1e7 + 0.0);
        let row = Tag::from(label).paint.row_facing(normal);
        let [mut right, mut up] = plane.tangents();
        if palette.has_grain(row) && is_upright(points, [right, up]) {
            [right, up] = [up, -right];
        }
        let mesh = rows.entry(row).or_default();
        let first = mesh.positions.len() as u32;
        for metres in points.iter().map(|point| point / TICKS_PER_METRE) {
            mesh.positions.push(metres.as_vec3().into());
            mesh.normals.push(normal.as_vec3().into());
            mesh.uvs.push([metres.dot(right) as f32, 0.0 - metres.dot(up) as f32]);
        }
        mesh.indices.extend(indices.iter().map(|index| first + index));
    });
    let mut whole = Mesh::default();
    for (row, mesh) in rows {
        whole.append(&mesh);
        whole.close_range(Surface::Model(row.into()));
    }
    whole
}

/// Whether a face is higher than it is wide, as that of a post is.
fn is_upright(points: &[DVec3], [right, up]: [DVec3; 2]) -> bool {
    let flat = points.iter().map(|point| DVec2::new(point.dot(right), point.dot(up)));
    let size = flat.clone().fold(DVec2::MIN, DVec2::max) - flat.fold(DVec2::MAX, DVec2::min);
    size.y > size.x
}
