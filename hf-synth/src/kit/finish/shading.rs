//! The blue and alpha channels, for wear on edges and dirt in corners.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::Mesh;
use crate::check::tree::Tree;
use crate::solid::{Bounds, Pieces, TICKS_PER_METRE};

const RAYS: u32 = 16;
/// How far off something can shut a point in, in ticks.
const RANGE: f64 = 6_000.0;

/// Sets blue to the mean turn of the creases at each vertex: 255 for outer right angles, 128 for
/// none, and 1 for inner right angles.
pub(super) fn convexity(mesh: &mut Mesh) {
    let mut known = FxHashMap::default();
    let mut weld = |point: &[f32; 3]| {
        let next = known.len();
        *known.entry(point.map(|part| (part + 0.0).to_bits())).or_insert(next)
    };
    let welded: Vec<usize> = mesh.positions.iter().map(&mut weld).collect();
    let (mut waiting, mut turns) = (FxHashMap::default(), vec![(0.0, 0.0); known.len()]);
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        let normal = Vec3::from(mesh.normals[a as usize]);
        for [from, to] in [[a, b], [b, c], [c, a]].map(|edge| edge.map(|end| end as usize)) {
            let Some(other) = waiting.remove(&[welded[to], welded[from]]) else {
                waiting.insert([welded[from], welded[to]], normal);
                continue;
            };
            let along = Vec3::from(mesh.positions[to]) - Vec3::from(mesh.positions[from]);
            let turn =
                libm::atan2f(normal.cross(other).dot(along.normalize_or_zero()), normal.dot(other));
            for end in [from, to].into_iter().filter(|_| turn.abs() > 0.01) {
                turns[welded[end]].0 += turn;
                turns[welded[end]].1 += std::f32::consts::FRAC_PI_2;
            }
        }
    }
    for (color, &vertex) in mesh.colors.iter_mut().zip(&welded) {
        let (sum, full) = turns[vertex];
        let share = if full > 0.0 { (sum / full).clamp(-1.0, 1.0) } else { 0.0 };
        color[2] = (128.0 + 127.0 * share).round() as u8;
    }
}

/// Sets alpha to the share of each vertex's sky that nearby solids hide.
pub(super) fn shut_in(mesh: &mut Mesh, solids: &Pieces) {
    // A vertex is looked at from just inside its own face, or its neighbours would swallow it.
    let mut inwards = vec![Vec3::ZERO; mesh.positions.len()];
    for (indices, corners) in mesh.indices.chunks_exact(3).zip(mesh.triangles()) {
        let [a, b, c] = corners.map(Vec3::from);
        for (&index, sides) in indices.iter().zip([[b - a, c - a], [c - b, a - b], [a - c, b - c]])
        {
            inwards[index as usize] += sides[0].normalize_or_zero() + sides[1].normalize_or_zero();
        }
    }
    let mut sky = Sky::new(solids);
    for (index, color) in mesh.colors.iter_mut().enumerate() {
        let point = Vec3::from(mesh.positions[index]) + inwards[index].normalize_or_zero() * 0.004;
        color[3] = (sky.hidden(point, mesh.normals[index].into()) * 255.0).round() as u8;
    }
}

/// Casts a fixed fan of rays at solids.
pub(super) struct Sky<'a> {
    solids: &'a Pieces,
    tree: Tree,
    /// Spread by the cosine about +z, on a golden spiral.
    fan: Vec<DVec3>,
    near: Vec<usize>,
}

impl<'a> Sky<'a> {
    pub fn new(solids: &'a Pieces) -> Self {
        let ray = |index: u32| {
            let share = (f64::from(index) + 0.5) / f64::from(RAYS);
            let (sin, cos) = libm::sincos(f64::from(index) * 2.399_963_229_728_653);
            DVec3::new(cos * share.sqrt(), sin * share.sqrt(), (1.0 - share).sqrt()) * RANGE
        };
        let tree = Tree::new(solids.boxes().map(|(bounds, _)| bounds));
        Self { solids, tree, fan: (0..RAYS).map(ray).collect(), near: Vec::new() }
    }

    /// From 0 in the open to 1. `point` is in metres.
    pub fn hidden(&mut self, point: Vec3, normal: Vec3) -> f32 {
        let normal = normal.as_dvec3();
        let from = point.as_dvec3() * TICKS_PER_METRE + normal * 10.0;
        let (right, up) = normal.any_orthonormal_pair();
        let world = |ray: &DVec3| right * ray.x + up * ray.y + normal * ray.z;
        let reach = Bounds::of_points(self.fan.iter().map(|ray| from + world(ray)).chain([from]));
        self.near.clear();
        self.tree.visit_overlapping(reach, |solid| self.near.push(solid));
        let is_blocked = |ray| self.near.iter().any(|&solid| self.solids.blocks(solid, from, ray));
        self.fan.iter().filter(|ray| is_blocked(world(ray))).count() as f32 / RAYS as f32
    }
}
