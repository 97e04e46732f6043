//! Stands instances on simplified terrain.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use hf_grid::CellRect;
use rustc_hash::FxHashMap;

use super::nodes::{TERRAIN_CHUNK, terrain_name};
use crate::extent::in_plan;
use crate::parallel::map_in_order;
use crate::{Node, Scene};

/// An instance within this many metres of the terrain's height stands on it, and not on a floor.
const TOUCHING: f32 = 1e-3;

impl Scene {
    /// Moves each instance that stands on the terrain up or down to the terrain's meshes among `nodes`.
    /// Those that [`Self::set_max_error`] has simplified lie a little off the samples.
    pub fn stand_instances_on(&mut self, nodes: &[Node]) {
        let Some(terrain) = self.terrain.as_ref().filter(|_| self.max_error.is_some()) else {
            return;
        };
        let mut by_chunk = BTreeMap::<_, Vec<[f32; 3]>>::new();
        let instances = self.scatter.iter().flat_map(|scatter| scatter.instances.iter());
        for foot @ [x, y, z] in instances.map(|instance| instance.position()) {
            if self.terrain_height([x, z]).is_some_and(|ground| (ground - y).abs() < TOUCHING) {
                let quad: CellRect = terrain.quads_under([in_plan(foot); 2]);
                by_chunk.entry(quad.chunks(TERRAIN_CHUNK).min()).or_default().push(foot);
            }
        }
        let named: FxHashMap<_, _> = nodes.iter().map(|node| (node.name.as_str(), node)).collect();
        let jobs = by_chunk
            .into_iter()
            .filter_map(|(chunk, feet)| Some((*named.get(terrain_name(chunk).as_str())?, feet)));
        let found = map_in_order(&jobs.collect::<Vec<_>>(), |(node, feet)| heights_on(node, feet));
        let key = |foot: [f32; 3]| foot.map(f32::to_bits);
        let heights: FxHashMap<_, _> =
            found.into_iter().flatten().map(|(foot, height)| (key(foot), height)).collect();
        for scatter in &mut self.scatter {
            scatter.instances.set_heights(|one| heights.get(&key(one.position())).copied());
        }
    }
}

/// Those of some points that lie over a node's mesh, each with the mesh's height there.
fn heights_on(node: &Node, feet: &[[f32; 3]]) -> Vec<([f32; 3], f32)> {
    let local = |foot: [f32; 3]| {
        let [x, _, z] = node.part.transform.to_local(foot.map(f64::from));
        (Vec2::new(x as f32, z as f32), foot)
    };
    let mut points: Vec<_> = feet.iter().copied().map(local).collect();
    points.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let mut heights = Vec::new();
    for [a, b, c] in node.part.mesh.triangles().map(|corners| corners.map(Vec3::from)) {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let from_left = &points[points.partition_point(|(at, _)| at.x < min.x)..];
        let in_strip = from_left.iter().take_while(|(at, _)| at.x <= max.x);
        for &(at, foot) in in_strip.filter(|(at, _)| (min.z..=max.z).contains(&at.y)) {
            let area = |from: Vec3, to: Vec3| (from.xz() - at).perp_dot(to.xz() - at);
            let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
            let shares = areas / areas.element_sum();
            if shares.cmpge(Vec3::splat(-1e-5)).all() {
                heights.push((foot, shares.dot(Vec3::new(a.y, b.y, c.y))));
            }
        }
    }
    heights
}
