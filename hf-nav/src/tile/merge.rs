//! Joins triangles into convex polygons that are nearly flat, across their longest edges first.

use arrayvec::ArrayVec;
use glam::DVec3;
use rustc_hash::FxHashMap;

use super::triangulate::{Filled, Vertex};
use crate::Agent;

/// Indices of points.
pub(super) type Ring = ArrayVec<u32, 8>;

#[derive(Default)]
pub(super) struct Merger {
    rings: Vec<Ring>,
    /// The ring to the left of each edge.
    owners: FxHashMap<[u32; 2], usize>,
    inner_edges: Vec<[u32; 2]>,
}

pub(super) fn edges_of(ring: &[u32]) -> impl DoubleEndedIterator<Item = [u32; 2]> {
    (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]])
}

impl Merger {
    pub fn run(&mut self, agent: &Agent, Filled { points, triangles }: &Filled) -> &[Ring] {
        self.rings.clear();
        self.owners.clear();
        self.inner_edges.clear();
        for (at, triangle) in triangles.iter().enumerate() {
            self.rings.push(triangle.iter().copied().collect());
            for [from, to] in edges_of(triangle) {
                self.owners.insert([from, to], at);
                self.inner_edges
                    .extend(self.owners.contains_key(&[to, from]).then_some([from, to]));
            }
        }
        let length =
            |[a, b]: [u32; 2]| points[a as usize].at.distance_squared(points[b as usize].at);
        self.inner_edges.sort_by_key(|&edge| -length(edge) as i32);
        for &[from, to] in &self.inner_edges {
            let [left, right] = [[from, to], [to, from]].map(|edge| self.owners[&edge]);
            let joined = joined([&self.rings[left], &self.rings[right]], [from, to], points);
            if let Some(ring) = joined.filter(|ring| is_flat(agent, ring, points)) {
                edges_of(&ring).for_each(|edge| _ = self.owners.insert(edge, left));
                (self.rings[left], self.rings[right]) = (ring, Ring::new());
            }
        }
        self.rings.retain(|ring| !ring.is_empty());
        &self.rings
    }
}

/// Two rings without the edge that they share, if that turns the same way at every corner.
fn joined([left, right]: [&Ring; 2], [from, to]: [u32; 2], points: &[Vertex]) -> Option<Ring> {
    let mut ring = Ring::new();
    for (part, start) in [(left, to), (right, from)] {
        let corners = part.iter().cycle().skip_while(|&&corner| corner != start);
        corners.take(part.len() - 1).try_for_each(|&corner| ring.try_push(corner)).ok()?;
    }
    let place = |at: usize| points[ring[at % ring.len()] as usize].at;
    let turns =
        |at: usize| (place(at + 1) - place(at)).perp_dot(place(at + 2) - place(at + 1)) > 0.0;
    (0..ring.len()).all(turns).then_some(ring)
}

/// Whether it is much the same surface, whichever way it is cut into triangles again.
fn is_flat(agent: &Agent, ring: &Ring, points: &[Vertex]) -> bool {
    let place = |at: u32| {
        let Vertex { at, y, .. } = points[at as usize];
        DVec3::new(at.x.into(), y.into(), at.y.into())
    };
    let from_first = |at: u32| place(at) - place(ring[0]);
    let normal: DVec3 = edges_of(ring).map(|[a, b]| from_first(a).cross(from_first(b))).sum();
    let heights = ring.iter().map(|&at| from_first(at).dot(normal) / normal.y);
    let (low, high) = heights.fold((0.0, 0.0), |(low, high), y| (y.min(low), y.max(high)));
    high - low <= f64::from(agent.height_error()) * 0.25
}
