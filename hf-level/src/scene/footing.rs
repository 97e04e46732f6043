//! The material that one stands on, for footsteps and for the costs of navigation.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use hf_grid::{Cell, HeightSource};
use hf_synth::{Collider, Material, Mesh, Model, Surface};

use crate::{Node, Scene, Terrain};

/// A mesh's triangles that face up, with the indices of their ranges.
fn floors(mesh: &Mesh) -> impl Iterator<Item = (usize, [Vec3; 3])> {
    let all = mesh.ranges.iter().enumerate().flat_map(|(at, range)| {
        let indices = &mesh.indices[range.indices.start as usize..range.indices.end as usize];
        let corners =
            |face: &[u32; 3]| face.map(|index| Vec3::from(mesh.positions[index as usize]));
        indices.as_chunks().0.iter().map(move |face| (at, corners(face)))
    });
    all.filter(|(_, [a, b, c])| (b - a).cross(c - a).y > 0.0)
}

/// The range that has most of some triangles, seen from above.
fn commonest(triangles: impl Iterator<Item = (usize, [Vec3; 3])>) -> Option<usize> {
    let mut areas = BTreeMap::<usize, f32>::new();
    triangles.for_each(|(at, [a, b, c])| *areas.entry(at).or_default() += (b - a).cross(c - a).y);
    areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|most| most.0)
}

/// For each collider, the name of the material of the mesh on its top.
fn materials_on<'a>(
    colliders: &[Collider],
    mesh: &Mesh,
    materials: &'a [Material],
) -> Vec<&'a str> {
    let name = |range: usize| materials.get(range).map_or("", |material| material.name.as_str());
    if materials.len() < 2 {
        return vec![name(0); colliders.len()];
    }
    let millimetres = |y: f32| (y * 1e3).round() as i64;
    let mut by_height = BTreeMap::<i64, Vec<_>>::new();
    for floor @ (_, [a, b, c]) in floors(mesh) {
        by_height.entry(millimetres(a.y.max(b.y).max(c.y))).or_default().push(floor);
    }
    // What has nothing on its top is a wall that carries something.
    let wall = mesh.ranges.iter().position(|range| range.surface == Surface::Wall).unwrap_or(0);
    let range_of = |collider: &Collider| {
        let points = match collider {
            Collider::Box { .. } | Collider::Convex { .. } => collider.to_triangles().0,
            // A trunk is the lowest part of its tree.
            Collider::Capsule { .. } => return lowest_range(mesh),
            _ => return commonest(floors(mesh)),
        };
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| points.iter().map(|&at| at.into()).reduce(pick));
        let ([min, max], top) = ([min?.xz(), max?.xz()], millimetres(max?.y));
        let level = || by_height.range(top - 1..=top + 1).flat_map(|(_, all)| all).copied();
        let first = level().next()?.0;
        if level().next_back()?.0 == first {
            return Some(first);
        }
        let is_on_it = |(_, [a, b, c]): &(usize, [Vec3; 3])| {
            let middle = ((a + b + c) / 3.0).xz();
            middle.cmpgt(min).all() && middle.cmplt(max).all()
        };
        let is_over_its_middle = |(_, [a, b, c]): &(usize, [Vec3; 3])| {
            let side =
                |from: &Vec3, to: &Vec3| (min.midpoint(max) - from.xz()).perp_dot((to - from).xz());
            side(a, b) >= 0.0 && side(b, c) >= 0.0 && side(c, a) >= 0.0
        };
        level()
            .find(is_over_its_middle)
            .map(|floor| floor.0)
            .or_else(|| commonest(level().filter(is_on_it)))
    };
    colliders.iter().map(|collider| name(range_of(collider).unwrap_or(wall))).collect()
}

fn lowest_range(mesh: &Mesh) -> Option<usize> {
    let height = |&at: &usize| mesh.positions[mesh.indices[at] as usize][1];
    let lowest = (0..mesh.indices.len()).min_by(|a, b| height(a).total_cmp(&height(b)))?;
    mesh.ranges.iter().position(|range| range.indices.contains(&(lowest as u32)))
}

/// The name of the material of each of a model's colliders: that of the surface on its top.
pub fn model_collider_materials(model: &Model) -> Vec<&str> {
    materials_on(&model.colliders, &model.mesh, &model.materials)
}

impl Scene {
    /// The name of the material of each of a node's colliders: that of the surface on its top. For terrain
    /// it is the commonest, and [`Terrain::weights`] has the one at each place. A building has the name of
    /// its style.
    pub fn collider_materials<'a>(&'a self, node: &'a Node) -> Vec<&'a str> {
        let Node { part, materials, .. } = node;
        if let Some(house) =
            node.name.strip_prefix("building:").and_then(|id| self.buildings.get(id))
        {
            return vec![&house.style; part.colliders.len()];
        }
        let is_ground = node.group == "terrain";
        let Some(terrain) =
            self.terrain.as_ref().filter(|all| is_ground && !all.materials.is_empty())
        else {
            return materials_on(&part.colliders, &part.mesh, materials);
        };
        let (grid, mut counts) = (terrain.heights.grid(), [0_u32; 256]);
        for &position in part.mesh.positions.iter().step_by(7) {
            let [x, _, z] = part.transform.to_world(position);
            let (quad, within) = grid.locate([x as f32, z as f32]);
            let nearest = [0, 1].map(|axis| quad[axis] + i32::from(within[axis] > 0.5));
            counts[usize::from(terrain.strongest_material(nearest))] += 1;
        }
        let most = terrain.materials.iter().zip(counts).max_by_key(|(_, count)| *count);
        vec![most.map_or("", |(material, _)| material.name.as_str()); part.colliders.len()]
    }
}

impl Terrain {
    /// The index of the material that has most weight at a sample.
    pub(crate) fn strongest_material(&self, sample: Cell) -> u8 {
        self.weights.mix(sample).max_by_key(|&(_, weight)| weight).map_or(0, |(id, _)| id)
    }
}
