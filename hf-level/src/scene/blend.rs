//! Shows a terrain's mix of materials in plain glTF, which has one texture to a triangle.

use std::collections::BTreeMap;

use hf_grid::{CellRect, HeightSource};
use hf_synth::{Material, MaterialRange, Mesh, Surface};

use crate::Terrain;
use crate::material::blended;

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
    let corners = CellRect::new(first, quads.max().map(|c| c + 1));
    let planes = terrain.weights.planes(corners).expect("a chunk is small");
    let samples: Vec<_> = mesh.positions.iter().map(|at| corners.index(sample(at))).collect();
    let mut colors = vec![[0.0; 3]; samples.len()];
    // The place in `planes` of the one material that a vertex has.
    let mut sole = vec![None; samples.len()];
    for (at, (id, weights)) in planes.iter().enumerate() {
        let mean = terrain.materials.get(usize::from(*id)).map_or([1.0; 3], Material::mean_color);
        for ((color, sole), &sample) in colors.iter_mut().zip(&mut sole).zip(&samples) {
            *color = [0, 1, 2].map(|i| color[i] + mean[i] * f32::from(weights[sample]) / 255.0);
            *sole = sole.or((weights[sample] == 255).then_some(at as u8));
        }
    }
    let textured =
        |id: u8| terrain.materials.get(usize::from(id)).filter(|one| one.texture.is_some());
    if terrain.materials.iter().all(|material| material.texture.is_none()) {
        mesh.colors = colors.into_iter().map(vertex_color).collect();
        return vec![blended(); mesh.ranges.len()];
    }

    // A vertex's colour can only darken, so this is the brightest that each material can show.
    let brightest = |id: u8| textured(id).map_or([1.0; 3], Material::mean_color);
    let choose = |corners: [usize; 3]| {
        if let Some(at) = sole[corners[0]].filter(|&at| corners.map(|c| sole[c]) == [Some(at); 3]) {
            return usize::from(at);
        }
        let merit = |(at, (id, weights)): (usize, &(u8, Vec<u8>))| {
            let own: f32 = corners.map(|c| f32::from(weights[samples[c]]) / 255.0).iter().sum();
            let short = |corner: usize| {
                let pairs = colors[corner].into_iter().zip(brightest(*id));
                pairs.map(|(wanted, most)| wanted.sqrt() - most.sqrt()).fold(0.0, f32::max)
            };
            (own > 0.0).then(|| (at, own - COST_OF_ERROR * corners.map(short).iter().sum::<f32>()))
        };
        let merits = planes.iter().enumerate().filter_map(merit);
        merits.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)
    };
    let mut chosen = vec![Vec::new(); planes.len()];
    for corners in mesh.indices.as_chunks::<3>().0 {
        chosen[choose(corners.map(|corner| corner as usize))].extend_from_slice(corners);
    }
    let mut groups = BTreeMap::<Option<u8>, Vec<u32>>::new();
    for ((id, _), mut corners) in planes.iter().zip(chosen).filter(|(_, own)| !own.is_empty()) {
        groups.entry(textured(*id).map(|_| *id)).or_default().append(&mut corners);
    }

    let tint = |id: Option<u8>| {
        let (most, colors) = (id.map_or([1.0; 3], brightest), &colors);
        move |vertex: usize| vertex_color([0, 1, 2].map(|i| colors[vertex][i] / most[i].max(1e-6)))
    };
    match Vec::from_iter(groups.keys())[..] {
        [&id] => mesh.colors = (0..samples.len()).map(tint(id)).collect(),
        _ => {
            let whole = std::mem::take(mesh);
            groups.iter().for_each(|(&id, corners)| add_range(mesh, &whole, corners, tint(id)));
        }
    }
    groups.into_keys().map(|id| id.and_then(textured).cloned().unwrap_or_else(blended)).collect()
}

/// Copies some triangles of `whole`, with vertices of their own.
fn add_range(mesh: &mut Mesh, whole: &Mesh, corners: &[u32], color: impl Fn(usize) -> [u8; 4]) {
    let (start, mut copies) = (mesh.indices.len() as u32, vec![None; whole.positions.len()]);
    for corner in corners.iter().map(|&corner| corner as usize) {
        let copy = *copies[corner].get_or_insert_with(|| {
            mesh.positions.push(whole.positions[corner]);
            mesh.normals.push(whole.normals[corner]);
            mesh.uvs.push(whole.uvs[corner]);
            mesh.uvs2.push(whole.uvs2[corner]);
            mesh.colors.push(color(corner));
            mesh.positions.len() as u32 - 1
        });
        mesh.indices.push(copy);
    }
    let indices = start..mesh.indices.len() as u32;
    mesh.ranges.push(MaterialRange { surface: Surface::Ground, indices });
}

pub(super) fn vertex_color(linear: [f32; 3]) -> [u8; 4] {
    let [r, g, b] = linear.map(|channel| (channel * 255.0 + 0.5) as u8);
    [r, g, b, 255]
}
