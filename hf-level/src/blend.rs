//! Shows a terrain's mix of materials in plain glTF, which has one texture to a triangle.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, HeightSource};
use hf_synth::{Material, Mesh, Surface};

use crate::Terrain;
use crate::material::blended;
use crate::nodes::vertex_color;

/// How much a colour that comes out too dark counts against a material, beside its weight.
const COST_OF_ERROR: f32 = 5.0;

/// Gives a chunk's mesh its colours, and returns the material of each of its ranges.
///
/// Each triangle takes the texture of one of its materials. Its vertices tint that to the colour of
/// their whole mix, so that the detail changes at an edge but the colour does not.
pub(crate) fn dress_terrain(terrain: &Terrain, quads: CellRect, mesh: &mut Mesh) -> Vec<Material> {
    let (spacing, first) = (terrain.heights.grid().spacing(), quads.min());
    let sample = |&[x, _, z]: &[f32; 3]| {
        [first[0] + (x / spacing[0] + 0.5) as i32, first[1] + (z / spacing[1] + 0.5) as i32]
    };
    let samples: Vec<_> = mesh.positions.iter().map(sample).collect();
    let means: Vec<_> = terrain.materials.iter().map(Material::mean_color).collect();
    let mixed = |&sample: &Cell| {
        terrain.weights.mix(sample).fold([0.0; 3], |sum, (id, weight)| {
            let color = means.get(usize::from(id)).unwrap_or(&[1.0; 3]);
            [0, 1, 2].map(|channel| sum[channel] + color[channel] * f32::from(weight) / 255.0)
        })
    };
    let colors: Vec<_> = samples.iter().map(mixed).collect();
    let textured =
        |id: u8| terrain.materials.get(usize::from(id)).filter(|one| one.texture.is_some());
    if terrain.materials.iter().all(|material| material.texture.is_none()) {
        mesh.colors = colors.into_iter().map(vertex_color).collect();
        return vec![blended(); mesh.ranges.len()];
    }

    // A vertex's colour can only darken, so this is the brightest that each material can show.
    let brightest = |id: u8| textured(id).map_or([1.0; 3], Material::mean_color);
    let (mut groups, mut weights) = (BTreeMap::<Option<u8>, Vec<u32>>::new(), Vec::new());
    for corners in mesh.indices.chunks_exact(3) {
        weights.clear();
        weights.extend(
            corners.iter().flat_map(|&corner| terrain.weights.mix(samples[corner as usize])),
        );
        let merit = |id: u8| {
            let own = weights.iter().filter(|one| one.0 == id).map(|one| f32::from(one.1) / 255.0);
            let short = |&corner: &u32| {
                let pairs = colors[corner as usize].into_iter().zip(brightest(id));
                pairs.map(|(wanted, most)| wanted.sqrt() - most.sqrt()).fold(0.0, f32::max)
            };
            own.sum::<f32>() - COST_OF_ERROR * corners.iter().map(short).sum::<f32>()
        };
        let ids = || weights.iter().map(|one| one.0);
        let best = match ids().all(|id| id == weights[0].0) {
            true => ids().next(),
            false => ids().max_by(|&a, &b| merit(a).total_cmp(&merit(b))),
        };
        groups.entry(best.filter(|&id| textured(id).is_some())).or_default().extend(corners);
    }

    let whole = std::mem::take(mesh);
    for (id, corners) in &groups {
        let (most, mut copies) = (id.map_or([1.0; 3], brightest), vec![None; samples.len()]);
        for corner in corners.iter().map(|&corner| corner as usize) {
            let copy = *copies[corner].get_or_insert_with(|| {
                mesh.positions.push(whole.positions[corner]);
                mesh.normals.push(whole.normals[corner]);
                mesh.uvs.push(whole.uvs[corner]);
                mesh.uvs2.push(whole.uvs2[corner]);
                mesh.colors
                    .push(vertex_color([0, 1, 2].map(|i| colors[corner][i] / most[i].max(1e-6))));
                mesh.positions.len() as u32 - 1
            });
            mesh.indices.push(copy);
        }
        let start = mesh.ranges.last().map_or(0, |range| range.indices.end);
        let indices = start..mesh.indices.len() as u32;
        mesh.ranges.push(hf_synth::MaterialRange { surface: Surface::Ground, indices });
    }
    groups.into_keys().map(|id| id.and_then(textured).cloned().unwrap_or_else(blended)).collect()
}
