//! A* over the edges between polygons.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::funnel::pull_taut;
use super::ways::Way;
use crate::{LinkKind, NavMesh, Place, PolygonId, narrow, widen};

/// What a metre of a drop or a ladder costs. Agents take a short walk round in preference.
const LINK_COST: f64 = 4.0;

/// A way across a [`NavMesh`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// From the start to the goal. There is one wherever it turns, or the ground bends under it.
    pub waypoints: Vec<Waypoint>,
    /// The polygons that it crosses, in order.
    pub polygons: Vec<PolygonId>,
}

/// One point of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// Where the agent's feet are.
    pub position: [f32; 3],
    /// How it gets here from the last one, if not by walking.
    pub link: Option<LinkKind>,
}

impl Path {
    /// Its length in metres.
    pub fn length(&self) -> f32 {
        let leg = |ends: &[Waypoint]| widen(ends[0].position).distance(widen(ends[1].position));
        self.waypoints.windows(2).map(leg).sum::<f64>() as f32
    }
}

/// The cheapest known arrival in a polygon by one way.
#[derive(Clone, Copy)]
struct Arrival {
    way: Way,
    at: DVec3,
    cost: f64,
    before: Option<usize>,
    is_settled: bool,
}

impl NavMesh {
    /// Finds a path of about the least cost, or `None` if the goal cannot be reached.
    pub fn path(&self, from: Place, to: Place) -> Option<Path> {
        let (start, goal) = (widen(from.position), widen(to.position));
        let ways = self.search(from, to)?;
        let mut waypoints = vec![Waypoint { position: from.position, link: None }];
        let (mut at, tolerance) = (start, f64::from(self.agent().height_error()) / 2.0);
        for leg in ways.split_inclusive(|way| way.link.is_some()).chain([&[][..]]) {
            let link = leg.last().filter(|way| way.link.is_some());
            let edges: Vec<_> =
                leg.iter().filter(|way| way.link.is_none()).map(|way| way.ends).collect();
            let end = link.map_or(goal, |link| link.ends[0]);
            let walked = pull_taut(at, &edges, end, tolerance).into_iter();
            waypoints.extend(walked.map(|at| Waypoint { position: narrow(at), link: None }));
            let Some(link) = link else { break };
            at = link.ends[1];
            waypoints.push(Waypoint { position: narrow(at), link: link.link });
        }
        waypoints.dedup_by(|next, last| next.position == last.position);
        let polygons = std::iter::once(from.polygon).chain(ways.iter().map(|way| way.to));
        Some(Path { waypoints, polygons: polygons.collect() })
    }

    fn search(&self, from: Place, to: Place) -> Option<Vec<Way>> {
        let (start, goal) = (widen(from.position), widen(to.position));
        let (ladders, least_cost, mut ways) = (self.ladder_links(), self.least_cost(), Vec::new());
        let way = Way { to: from.polygon, ends: [start; 2], link: None };
        let mut arrivals =
            vec![Arrival { way, at: start, cost: 0.0, before: None, is_settled: false }];
        let mut known = FxHashMap::default();
        // Positive floats are in the order of their bits.
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, index))) = open.pop() {
            let here = arrivals[index];
            if std::mem::replace(&mut arrivals[index].is_settled, true) {
                continue;
            } else if here.way.to == to.polygon {
                let back = std::iter::successors(Some(here), |at| at.before.map(|at| arrivals[at]));
                let mut ways: Vec<_> = back.map(|arrival| arrival.way).collect();
                ways.pop();
                ways.reverse();
                return Some(ways);
            }
            let (polygon, came_from) =
                (self.polygon(here.way.to)?, here.before.map(|at| arrivals[at].way.to));
            let per_metre = f64::from(polygon.area().cost());
            self.ways_from(polygon, &ladders, &mut ways);
            for &way in ways.iter().filter(|way| Some(way.to) != came_from) {
                let (exit, at) = match way.link {
                    Some(_) => (way.ends[0], way.ends[1]),
                    None => [crossing(way.ends, here.at, goal); 2].into(),
                };
                let cost =
                    here.cost + here.at.distance(exit) * per_metre + exit.distance(at) * LINK_COST;
                let arrival = Arrival { way, at, cost, before: Some(index), is_settled: false };
                let slot = *known.entry((polygon.id, way.to)).or_insert(arrivals.len());
                match arrivals.get_mut(slot) {
                    None => arrivals.push(arrival),
                    Some(old) if !old.is_settled && cost < old.cost => *old = arrival,
                    Some(_) => continue,
                }
                let onward = match way.to == to.polygon {
                    true => self.polygon(way.to)?.area().cost().into(),
                    false => least_cost,
                };
                open.push(Reverse(((cost + at.distance(goal) * onward).to_bits(), slot)));
            }
        }
        None
    }
}

/// The point of an edge through which it is shortest from one place to another. Open ground is so
/// crossed in a straight line, however large its polygons are.
fn crossing([a, b]: [DVec3; 2], from: DVec3, to: DVec3) -> DVec3 {
    let line = (b - a).xz();
    let [(along_from, off_from), (along_to, off_to)] = [from, to].map(|place| {
        let place = (place - a).xz();
        (place.dot(line) / line.length_squared(), place.perp_dot(line).abs())
    });
    let share = off_from / (off_from + off_to).max(f64::MIN_POSITIVE);
    a.lerp(b, (along_from + (along_to - along_from) * share).clamp(0.0, 1.0))
}
