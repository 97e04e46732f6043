//! Drops the detail of a model that is too small to show, by clustering its vertices (Rossignac and
//! Borrel, 1993). A wood far away has far more triangles than the picture has samples.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use hf_synth::{MaterialRange, Mesh};

/// The mesh with the vertices in each cube of `side` metres moved to their mean, and without the triangles
/// that this flattens or doubles. It has the same ranges.
pub fn coarsened(mesh: &Mesh, side: f32) -> Mesh {
    let cube_of =
        |point: &[f32; 3]| (Vec3::from(*point) / side).to_array().map(|at| at.floor() as i32);
    let cubes: Vec<_> = mesh.positions.iter().map(cube_of).collect();
    let mut sums = BTreeMap::<_, (Vec3, f32)>::new();
    for (cube, &point) in cubes.iter().zip(&mesh.positions) {
        let (sum, count) = sums.entry(cube).or_default();
        (*sum, *count) = (*sum + Vec3::from(point), *count + 1.0);
    }

    let (mut coarse, mut kept, mut new_indices) =
        (Mesh::default(), BTreeSet::new(), BTreeMap::new());
    for MaterialRange { surface, indices } in &mesh.ranges {
        let start = coarse.indices.len() as u32;
        for corners in mesh.indices[indices.start as usize..indices.end as usize].as_chunks::<3>().0
        {
            let mut ends = corners.map(|corner| cubes[corner as usize]);
            ends.sort_unstable();
            if ends[0] == ends[1] || ends[1] == ends[2] || !kept.insert(ends) {
                continue;
            }
            for vertex in corners.map(|corner| corner as usize) {
                let index = *new_indices.entry(vertex).or_insert_with(|| {
                    let (sum, count) = sums[&cubes[vertex]];
                    coarse.positions.push((sum / count).into());
                    coarse.normals.extend(mesh.normals.get(vertex));
                    coarse.uvs.extend(mesh.uvs.get(vertex));
                    coarse.colors.extend(mesh.colors.get(vertex));
                    coarse.positions.len() as u32 - 1
                });
                coarse.indices.push(index);
            }
        }
        coarse
            .ranges
            .push(MaterialRange { surface: *surface, indices: start..coarse.indices.len() as u32 });
    }
    coarse
}

#[test]
fn a_tree_keeps_its_height_with_far_fewer_triangles_and_keeps_them_all_from_nearby() {
    let pine = hf_synth::Model::stand_in("pine").unwrap().mesh;
    let top = |mesh: &Mesh| mesh.positions.iter().map(|point| point[1]).fold(0.0, f32::max);
    let far = coarsened(&pine, 1.0);
    assert!(far.triangle_count() * 2 < pine.triangle_count() && top(&pine) - top(&far) < 2.0);
    assert_eq!(coarsened(&pine, 1e-3).triangle_count(), pine.triangle_count());
}
