//! The meshes that stand in for terrain, buildings and models from far away.

use std::collections::BTreeMap;

use glam::Vec3;
use hf_synth::{Lod, MaterialRange, Mesh, Model};
use optimesh::simplifier::{
    SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SimplifyTarget, VertexData,
    simplify,
};

use super::contents::Contents;
use crate::Error;
use crate::gltf::{Glb, Lods};

/// An error covers about two pixels of a 1080p screen from this many times as far away.
const UNSEEN_FROM: f32 = 500.0;
/// The metres from which a building's lower levels will do.
const BUILDINGS: [(Lod, f32); 2] = [(Lod::Middle, 40.0), (Lod::Far, 120.0)];
/// The error of a model's far mesh, as a share of its radius.
const MODEL_ERROR: f32 = 0.06;

/// Adds the far meshes of the terrain and the buildings, and gives them by the names of their nodes.
pub(super) fn of_nodes(
    contents: &Contents,
    glb: &mut Glb,
) -> Result<BTreeMap<String, Lods>, Error> {
    let near: BTreeMap<_, _> = contents.selected_nodes().map(|node| (&node.name, node)).collect();
    let has = |group: &str| near.values().any(|node| node.group == group);
    let mut all = BTreeMap::<String, Lods>::new();
    let mut add = |name: &String, mesh: &Mesh, materials: &[_], distance: f32| {
        if near.contains_key(name) && !mesh.is_empty() {
            let lods = all.entry(name.clone()).or_default();
            let own_name = format!("lod{}:{name}", lods.levels.len() + 1);
            lods.levels.push((glb.mesh(&own_name, mesh, materials)?, distance));
            lods.radius = radius_of(mesh);
        }
        Ok::<_, Error>(())
    };
    if has("terrain") {
        for far in contents.scene.far_terrain() {
            add(&far.name, &far.mesh, &[far.material], far.max_error * UNSEEN_FROM)?;
        }
    }
    // Pieces and channels are for a game that breaks houses up, and swaps their meshes itself.
    if has("buildings") && !contents.pieces && !contents.channels {
        for (lod, distance) in BUILDINGS {
            for node in contents.building_nodes(lod) {
                add(&node.name, &node.part.mesh, &node.materials, distance)?;
            }
        }
    }
    Ok(all)
}

/// Adds a far mesh for one of our own models, unless that would save little.
pub(super) fn of_model(model: &Model, name: &str, glb: &mut Glb) -> Result<Lods, Error> {
    let radius = radius_of(&model.mesh);
    let far = simplified(&model.mesh, radius * MODEL_ERROR);
    if far.triangle_count() * 3 > model.mesh.triangle_count() * 2 {
        return Ok(Lods::default());
    }
    let mesh = glb.mesh(&format!("lod1:{name}"), &far, &model.materials)?;
    Ok(Lods { levels: vec![(mesh, radius * MODEL_ERROR * UNSEEN_FROM)], radius })
}

/// With the same vertices and ranges, and about a quarter of the triangles if `max_error` allows that.
fn simplified(mesh: &Mesh, max_error: f32) -> Mesh {
    let mut far = mesh.clone();
    far.indices.clear();
    let vertices = VertexData {
        positions: mesh.positions.as_flattened(),
        count: mesh.positions.len(),
        stride: size_of::<[f32; 3]>(),
    };
    for MaterialRange { indices: range, .. } in &mut far.ranges {
        let own = &mesh.indices[range.start as usize..range.end as usize];
        let target = SimplifyTarget {
            target_index_count: own.len() / 12 * 3,
            target_error: max_error,
            options: SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_PERMISSIVE | SIMPLIFY_PRUNE,
        };
        let mut kept = vec![0; own.len()];
        let (count, _) = simplify(&mut kept, own, &vertices, &target);
        face_outwards(mesh, own, &mut kept[..count]);
        let start = far.indices.len() as u32;
        far.indices.extend_from_slice(if count == 0 { own } else { &kept[..count] });
        *range = start..far.indices.len() as u32;
    }
    far
}

/// At a crease, several of the vertices of `near` lie at one place. This gives each corner of `far` the one
/// that faces most as its triangle does, or a tree's crown would take the shade of its underside.
fn face_outwards(mesh: &Mesh, near: &[u32], far: &mut [u32]) {
    let position = |vertex: u32| mesh.positions[vertex as usize];
    let mut by_place = BTreeMap::<_, Vec<u32>>::new();
    for &vertex in near {
        by_place.entry(position(vertex).map(f32::to_bits)).or_default().push(vertex);
    }
    for corners in far.as_chunks_mut::<3>().0 {
        let [a, b, c] = corners.map(|corner| Vec3::from(position(corner)));
        let facing = (b - a).cross(c - a);
        let fit = |vertex: &u32| {
            mesh.normals.get(*vertex as usize).map_or(0.0, |&normal| facing.dot(normal.into()))
        };
        for corner in corners {
            let alike = by_place[&position(*corner).map(f32::to_bits)].iter().copied();
            *corner = alike.max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or(*corner);
        }
    }
}

fn radius_of(mesh: &Mesh) -> f32 {
    let points = || mesh.positions.iter().copied().map(Vec3::from);
    let corners = points().reduce(Vec3::min).zip(points().reduce(Vec3::max));
    corners.map_or(0.0, |(min, max)| min.distance(max) / 2.0)
}
