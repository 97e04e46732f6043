//! Open edges and T-junctions.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::tree::Tree;
use super::{FaultKind, Triangle};
use crate::solid::Bounds;

/// How many more times each edge is used from its lesser vertex than from its greater.
#[derive(Default)]
struct Balance(BTreeMap<[usize; 2], i64>);

impl Balance {
    fn add(&mut self, from: usize, to: usize, times: i64) {
        *self.0.entry([from.min(to), from.max(to)]).or_default() += times * to.cmp(&from) as i64;
    }

    fn unmatched(&self) -> impl Iterator<Item = ([usize; 2], i64)> {
        self.0.iter().map(|(&edge, &times)| (edge, times)).filter(|&(_, times)| times != 0)
    }
}

pub(super) fn check(
    triangles: &[Triangle],
    tolerance: f64,
    report: &mut impl FnMut(FaultKind, DVec3),
) {
    let mut points = triangles.as_flattened().to_vec();
    let exactly = |point: &DVec3| point.to_array().map(f64::to_bits);
    points.sort_unstable_by_key(exactly);
    points.dedup_by_key(|point| exactly(point));
    let tree = Tree::new(points.iter().map(|&point| Bounds::new(point, point)));
    let mut welded: Vec<usize> = (0..points.len()).collect();
    for (index, &point) in points.iter().enumerate() {
        let near = Bounds::new(point, point).grown(tolerance);
        tree.visit_overlapping(near, |other| welded[index] = welded[index].min(welded[other]));
    }

    let mut edges = Balance::default();
    for triangle in triangles {
        let [a, b, c] =
            triangle.map(|p| welded[points.partition_point(|q| exactly(q) < exactly(&p))]);
        [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| edges.add(from, to, 1));
    }

    // An edge that is matched once it is cut at the vertices on it was no crack, but a T-junction.
    let (mut cut_edges, mut junctions) = (Balance::default(), BTreeSet::new());
    for ([from, to], times) in edges.unmatched() {
        let (a, b) = (points[from], points[to]);
        let mut stops = vec![(0.0, from), (1.0, to)];
        tree.visit_overlapping(Bounds::of_points([a, b]).grown(tolerance), |other| {
            let share = (points[other] - a).dot(b - a) / a.distance_squared(b);
            let on_edge = points[other].distance(a + (b - a) * share.clamp(0.0, 1.0)) <= tolerance;
            if on_edge && welded[other] == other && other != from && other != to {
                stops.push((share, other));
                junctions.insert(other);
            }
        });
        stops.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        stops.windows(2).for_each(|pair| cut_edges.add(pair[0].1, pair[1].1, times));
    }
    junctions.into_iter().for_each(|vertex| report(FaultKind::TJunction, points[vertex]));
    for ([a, b], _) in cut_edges.unmatched() {
        report(FaultKind::OpenEdge, points[a].midpoint(points[b]));
    }
}
