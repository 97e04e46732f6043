//! Shows a terrain's mix of materials in plain glTF, which has one texture to a triangle.
//!
//! Triangles are cut along the lines where the strongest material changes, and each piece wears that
//! material's images. Its vertices tint those to the colour of their whole mix. So only the detail changes
//! at a line, and the colour follows the paint on both sides of it.

mod borders;
mod paint;
mod projection;

pub(super) use borders::open_edges;
pub(super) use paint::paint_errors;

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use hf_grid::CellRect;
use hf_synth::{Material, MaterialRange, Mesh, Part, Surface};

use crate::Terrain;
use crate::material::blended;
use borders::Piece;
use paint::Paint;
use projection::Projection;

/// A tint this far past white is not worth a lightened texture.
const UNNOTICED: f32 = 1.03;

/// What a triangle wears.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    /// Only its vertices' colours.
    Plain,
    /// One of the terrain's materials.
    Own(u8),
    /// The same, where the mix is lighter than it. A tint can only darken.
    Lightened(u8),
}

/// Gives a chunk's mesh its colours and UVs, and returns the material of each of its ranges. An edge for
/// whose ends `is_pinned` holds is not divided, since some other mesh has it whole.
pub(super) fn dress_terrain(
    terrain: &Terrain,
    quads: CellRect,
    part: &mut Part,
    is_pinned: &dyn Fn([[f32; 3]; 2]) -> bool,
) -> Vec<Material> {
    let mut whole = std::mem::take(&mut part.mesh);
    let mut paint = Paint::at_vertices(terrain, quads, &whole);
    let pieces = borders::cut(&mut whole, &mut paint, is_pinned);

    let brightest: Vec<Vec3> =
        terrain.materials.iter().map(|one| one.mean_color().into()).collect();
    let look_of = |piece: &Piece| {
        let Some(id) = piece.material else { return Look::Plain };
        let limit = brightest[usize::from(id)] * UNNOTICED;
        let is_lighter = |&corner: &u32| paint.colors[corner as usize].cmpgt(limit).any();
        match terrain.lightened.contains_key(&id) && piece.corners.iter().any(is_lighter) {
            true => Look::Lightened(id),
            false => Look::Own(id),
        }
    };
    let mut by_look = BTreeMap::<Look, Vec<Piece>>::new();
    pieces.into_iter().for_each(|piece| by_look.entry(look_of(&piece)).or_default().push(piece));

    let mut materials = Vec::new();
    for (look, pieces) in by_look {
        let material = match look {
            Look::Plain => blended(),
            Look::Own(id) => terrain.materials[usize::from(id)].clone(),
            Look::Lightened(id) => terrain.lightened[&id].clone(),
        };
        add_range(part, (&whole, &paint.colors), &pieces, &material);
        materials.push(material);
    }
    // A copy has no spare room, and leaves no gaps in the heap as shrinking would.
    part.mesh = part.mesh.clone();
    materials
}

/// Gives each vertex the mean colour of its mix, which is all that shows from far away.
pub(super) fn color_terrain(terrain: &Terrain, quads: CellRect, mesh: &mut Mesh) {
    let colors = Paint::at_vertices(terrain, quads, mesh).colors;
    mesh.colors = colors.into_iter().map(|color| vertex_color(color.into())).collect();
}

/// Copies some triangles of `whole`, with vertices of their own.
fn add_range(
    part: &mut Part,
    (whole, colors): (&Mesh, &[Vec3]),
    pieces: &[Piece],
    material: &Material,
) {
    let (origin, mesh) = (DVec3::from(part.transform.origin()), &mut part.mesh);
    let own_color = Vec3::from(material.mean_color()).max(Vec3::splat(1e-6));
    let (start, has_images) = (mesh.indices.len() as u32, material.has_images());
    let mut copies = vec![[None; Projection::COUNT]; whole.positions.len()];
    for piece in pieces {
        let projection = if has_images { piece.projection } else { Projection::FROM_ABOVE };
        for corner in piece.corners.map(|corner| corner as usize) {
            let copy = *copies[corner][projection.index()].get_or_insert_with(|| {
                let position = whole.positions[corner];
                let from_side = projection.uv(origin + Vec3::from(position).as_dvec3());
                mesh.positions.push(position);
                mesh.normals.push(whole.normals[corner]);
                mesh.uvs.push(from_side.unwrap_or(whole.uvs[corner]));
                mesh.uvs2.push(whole.uvs2[corner]);
                mesh.colors.push(vertex_color((colors[corner] / own_color).into()));
                mesh.positions.len() as u32 - 1
            });
            mesh.indices.push(copy);
        }
    }
    let indices = start..mesh.indices.len() as u32;
    mesh.ranges.push(MaterialRange { surface: Surface::Ground, indices });
}

pub(super) fn vertex_color(linear: [f32; 3]) -> [u8; 4] {
    let [r, g, b] = linear.map(|channel| (channel * 255.0 + 0.5) as u8);
    [r, g, b, 255]
}
