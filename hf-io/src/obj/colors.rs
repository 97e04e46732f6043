//! Makes colours come out as they do in glTF.
//!
//! glTF multiplies a material's colour, its texture and the vertex colours. Blender, like many readers of
//! OBJ, shows the texture if there is one and `Kd` if not, and no vertex colours. So the product has to
//! be in the one that it shows.

use std::collections::BTreeMap;
use std::sync::Arc;

use hf_grid::{Limit, Limits};
use hf_synth::{Material, Mesh};

use crate::mesh::Primitive;

/// The shades of each channel among triangles of mixed colour, which bounds the number of materials.
const SHADES: f32 = 24.0;

pub(super) fn srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    }
}

/// A material's texture times its colour. `None` if that changes nothing, or it is not a PNG.
pub(super) fn tinted_texture(material: &Material, limits: Limits) -> Option<Arc<[u8]>> {
    let file = material.texture.as_ref().filter(|_| material.color[..3] != [1.0; 3])?;
    let (width, mut pixels) = crate::png::decode_rgba(file, limits.get(Limit::Pixels)).ok()?;
    let tables = [0, 1, 2].map(|channel| {
        let linear = |byte| Material::new("", [byte; 3]).color[0] * material.color[channel];
        Vec::from_iter((0..=255).map(|byte| (srgb(linear(byte)) * 255.0).round() as u8))
    });
    for (byte, table) in pixels.iter_mut().flat_map(|pixel| pixel.iter_mut().zip(&tables)) {
        *byte = table[usize::from(*byte)];
    }
    crate::png::encode_rgba(width, &pixels).ok().map(Arc::from)
}

/// Sorts an untextured primitive's triangles by their vertex colours, and gives each group a material of
/// that colour. Its vertices keep what is left of theirs, so that the product stays the same.
pub(super) fn by_color(mesh: &Mesh, primitive: &Primitive) -> Vec<(Mesh, Material)> {
    let mut groups = BTreeMap::<[u8; 3], Vec<u32>>::new();
    for corners in primitive.indices.as_chunks::<3>().0 {
        let colors = corners.map(|corner| mesh.colors[corner as usize]);
        let lightest =
            [0, 1, 2].map(|channel| colors.iter().map(|color| color[channel]).max().unwrap_or(0));
        let next_shade = |byte: u8| {
            let root = ((f32::from(byte) / 255.0).sqrt() * SHADES).ceil() / SHADES;
            ((root * root * 255.0).round() as u8).max(byte)
        };
        let color = if colors == [colors[0]; 3] { lightest } else { lightest.map(next_shade) };
        groups.entry(color).or_default().extend(corners);
    }
    let group = |(color, corners): ([u8; 3], Vec<u32>)| {
        let (mut material, [r, g, b]) = (primitive.material.clone(), color);
        material.name = format!("{}_{r:02x}{g:02x}{b:02x}", material.name);
        material
            .color
            .iter_mut()
            .zip(color)
            .for_each(|(own, byte)| *own *= f32::from(byte) / 255.0);
        (part_of(mesh, &corners, color), material)
    };
    groups.into_iter().map(group).collect()
}

/// Some triangles with vertices of their own, whose colours are shares of `color`.
fn part_of(mesh: &Mesh, corners: &[u32], color: [u8; 3]) -> Mesh {
    let (mut part, mut copies) = (Mesh::default(), BTreeMap::new());
    for corner in corners.iter().map(|&corner| corner as usize) {
        let copy = *copies.entry(corner).or_insert_with(|| {
            let share = |channel: usize| match color[channel] {
                0 => 255,
                most => (f32::from(mesh.colors[corner][channel]) * 255.0 / f32::from(most)).round()
                    as u8,
            };
            part.positions.push(mesh.positions[corner]);
            part.normals.extend(mesh.normals.get(corner));
            part.uvs.extend(mesh.uvs.get(corner));
            part.colors.push([share(0), share(1), share(2), 255]);
            part.positions.len() as u32 - 1
        });
        part.indices.push(copy);
    }
    part
}
