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
    let points = Sieve::new(feet.iter().copied().map(local).collect());
    let mut heights = Vec::new();
    for [a, b, c] in node.part.mesh.triangles().map(|corners| corners.map(Vec3::from)) {
        let [min, max] = [a.min(b).min(c), a.max(b).max(c)].map(Vec3::xz);
        points.near([min, max], |&(at, foot)| {
            let area = |from: Vec3, to: Vec3| (from.xz() - at).perp_dot(to.xz() - at);
            let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
            let shares = areas / areas.element_sum();
            if shares.cmpge(Vec3::splat(-1e-5)).all() && at.clamp(min, max) == at {
                heights.push((foot, shares.dot(Vec3::new(a.y, b.y, c.y))));
            }
        });
    }
    heights
}

/// Finds the points in a rectangle with a few operations on bits, for 64 points at a time.
struct Sieve {
    points: Vec<(Vec2, [f32; 3])>,
    least: Vec2,
    strips_per_metre: Vec2,
    /// For each 64 points, along x and along z, those that lie before each strip.
    before: Vec<[[u64; STRIPS + 1]; 2]>,
}

const STRIPS: usize = 64;

impl Sieve {
    fn new(points: Vec<(Vec2, [f32; 3])>) -> Self {
        let places = || points.iter().map(|point| point.0);
        let (least, most) =
            (places().fold(Vec2::MAX, Vec2::min), places().fold(Vec2::MIN, Vec2::max));
        let strips_per_metre = STRIPS as f32 / (most - least).max(Vec2::splat(1e-3));
        let mut sieve = Self { points, least, strips_per_metre, before: Vec::new() };
        let masks = |points: &[(Vec2, _)]| {
            let mut before = [[0; STRIPS + 1]; 2];
            for (bit, &(at, _)) in points.iter().enumerate() {
                for (before, strip) in before.iter_mut().zip(sieve.strips_of(at)) {
                    before[strip + 1..].iter_mut().for_each(|mask| *mask |= 1 << bit);
                }
            }
            before
        };
        sieve.before = sieve.points.chunks(64).map(masks).collect();
        sieve
    }

    #[inline]
    fn strips_of(&self, at: Vec2) -> [usize; 2] {
        let strips = (at - self.least) * self.strips_per_metre;
        [strips.x, strips.y].map(|strip| (strip as u32 as usize).min(STRIPS - 1))
    }

    /// Shows `visit` those in a rectangle, and perhaps some just outside it.
    #[inline]
    fn near(&self, [min, max]: [Vec2; 2], mut visit: impl FnMut(&(Vec2, [f32; 3]))) {
        let (first, last) = (self.strips_of(min), self.strips_of(max));
        for (before, points) in self.before.iter().zip(self.points.chunks(64)) {
            let between = |axis: usize| before[axis][last[axis] + 1] & !before[axis][first[axis]];
            let mut found = between(0) & between(1);
            while found != 0 {
                visit(&points[found.trailing_zeros() as usize]);
                found &= found - 1;
            }
        }
    }
}
