//! Distinct points, sorted so that those on an edge are quick to find.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::buckets::Buckets;
use super::{NEAR, Quantizer};

#[derive(Debug, Default)]
pub(super) struct Vertices {
    pub points: Vec<DVec3>,
    /// The vertex of each point that was welded.
    pub of_point: Vec<u32>,
    /// The names of each vertex's coordinates.
    names: Vec<[i64; 3]>,
    known: FxHashMap<[i64; 3], u32>,
    /// The place of each of those among the distinct coordinates along its axis.
    ranks: Vec<[u32; 3]>,
    ranker: Ranker,
    /// For each axis, the vertices by their rank along it, then along the next, and then along the last.
    /// So lines along the last are runs.
    sorted: [Buckets; 3],
    /// Each vertex's place in those orders.
    places: Vec<[u32; 3]>,
}

impl Vertices {
    pub fn weld(&mut self, points: &[DVec3], quantizer: &mut Quantizer) {
        self.points.clear();
        self.names.clear();
        self.known.clear();
        self.known.reserve(points.len() / 2);
        self.of_point.clear();
        self.of_point.extend(points.iter().map(|&point| {
            let names = [quantizer.name(point.x), quantizer.name(point.y), quantizer.name(point.z)];
            *self.known.entry(names).or_insert_with(|| {
                self.points.push(point);
                self.names.push(names);
                self.names.len() as u32 - 1
            })
        }));
        self.sort();
    }

    /// Each pass keeps the order of the one before among equal ranks, so the last three leave the three orders.
    fn sort(&mut self) {
        let count = self.names.len();
        self.ranks.resize(count, [0; 3]);
        let distinct = [0, 1, 2].map(|axis| self.ranker.rank(&self.names, axis, &mut self.ranks));
        let rank_along = |axis: usize| {
            let ranks = &self.ranks;
            move |vertex: u32| ranks[vertex as usize][axis]
        };
        self.sorted[2].fill(0..count as u32, distinct[2], rank_along(2));
        for axis in [1, 0, 2, 1] {
            let mut own = std::mem::take(&mut self.sorted[axis]);
            let so_far = self.sorted[(axis + 1) % 3].items().iter().copied();
            own.fill(so_far, distinct[axis], rank_along(axis));
            self.sorted[axis] = own;
        }
        self.places.resize(count, [0; 3]);
        for (axis, sorted) in self.sorted.iter().enumerate() {
            for (place, &vertex) in (0..).zip(sorted.items()) {
                self.places[vertex as usize][axis] = place;
            }
        }
    }

    /// The vertices on an edge, ends included, in order from either end.
    #[inline]
    pub fn along<'a>(&'a self, [a, b]: [u32; 2], scratch: &'a mut Vec<u32>) -> &'a [u32] {
        let (from, to) = (self.ranks[a as usize], self.ranks[b as usize]);
        let order = match [from[0] == to[0], from[1] == to[1], from[2] == to[2]] {
            [true, true, _] => 0,
            [_, true, true] => 1,
            [true, _, true] => 2,
            _ => return self.along_slant([a, b], scratch),
        };
        let [a, b] = [self.places[a as usize][order], self.places[b as usize][order]];
        &self.sorted[order].items()[a.min(b) as usize..=a.max(b) as usize]
    }

    fn along_slant<'a>(&self, [a, b]: [u32; 2], out: &'a mut Vec<u32>) -> &'a [u32] {
        let point = |vertex: u32| self.points[vertex as usize];
        let (from, to) = (point(a), point(b));
        let (low, high) = (from.min(to) - 2.0 * NEAR, from.max(to) + 2.0 * NEAR);
        let is_near = |at: DVec3| (at.cmpge(low) & at.cmple(high)).bitmask() == 0b111;
        let is_on_edge = |&&v: &&u32| is_near(point(v)) && lies_between(point(v), from, to);
        out.clear();
        out.push(a);
        out.extend(self.candidates([a, b]).iter().filter(is_on_edge));
        let distance = |vertex: u32| point(vertex).distance_squared(from);
        out[1..].sort_unstable_by(|&v, &w| distance(v).total_cmp(&distance(w)).then(v.cmp(&w)));
        out.push(b);
        out
    }

    /// The shortest run of the three orders that holds all that may lie between two vertices.
    fn candidates(&self, [a, b]: [u32; 2]) -> &[u32] {
        let (from, to) = (self.ranks[a as usize], self.ranks[b as usize]);
        let run = |axis: usize| {
            let (sorted, next) = (&self.sorted[axis], (axis + 1) % 3);
            if from[axis] != to[axis] {
                return sorted.between(from[axis].min(to[axis]), from[axis].max(to[axis]));
            }
            // A vertex very near an end may have that end's rank along the next axis too.
            let (items, rank) = (sorted.items(), |vertex: &u32| self.ranks[*vertex as usize]);
            let [a, b] = [a, b].map(|vertex| self.places[vertex as usize][axis] as usize);
            let is_beside = |end: usize| {
                let own = rank(&items[end]);
                move |vertex: &&u32| [axis, next].map(|i| rank(vertex)[i]) == [own[axis], own[next]]
            };
            let (first, last) = (a.min(b), a.max(b));
            let before = items[..first].iter().rev().take_while(is_beside(first)).count();
            let after = items[last..].iter().take_while(is_beside(last)).count();
            &items[first - before..last + after]
        };
        (0..3).map(run).min_by_key(|run| run.len()).unwrap_or_default()
    }
}

pub(super) fn lies_between(point: DVec3, a: DVec3, b: DVec3) -> bool {
    let off_line = (point - a).cross(b - a).length_squared();
    off_line <= NEAR * NEAR * (b - a).length_squared() && (point - a).dot(point - b) < 0.0
}

/// Numbers the distinct coordinates along an axis, of which there are far fewer than vertices.
#[derive(Debug, Default)]
struct Ranker {
    /// Each coordinate's number in the order in which they are met.
    met: FxHashMap<i64, u32>,
    distinct: Vec<(i64, u32)>,
    rank_of_met: Vec<u32>,
}

impl Ranker {
    /// Returns how many there are.
    fn rank(&mut self, names: &[[i64; 3]], axis: usize, ranks: &mut [[u32; 3]]) -> usize {
        self.met.clear();
        self.distinct.clear();
        for (rank, names) in ranks.iter_mut().zip(names) {
            rank[axis] = *self.met.entry(names[axis]).or_insert_with(|| {
                self.distinct.push((names[axis], self.distinct.len() as u32));
                self.distinct.len() as u32 - 1
            });
        }
        self.distinct.sort_unstable_by_key(|entry| entry.0);
        self.rank_of_met.resize(self.distinct.len(), 0);
        for (rank, &(_, met)) in (0..).zip(&self.distinct) {
            self.rank_of_met[met as usize] = rank;
        }
        ranks.iter_mut().for_each(|rank| rank[axis] = self.rank_of_met[rank[axis] as usize]);
        self.distinct.len()
    }
}
