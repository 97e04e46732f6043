use glam::DVec3;

use super::visible::Fragments;
use super::{Label, NEAR, Plane, Quantizer};

type Key = [i64; 3];

/// One end's view of an edge of a face's outline.
#[derive(Clone, Copy, Debug)]
struct Link {
    face: u32,
    from: u32,
    to: u32,
}

/// Merged faces, each as the edges round it. A vertex of any face is one of all that it lies on.
#[derive(Debug, Default)]
pub(super) struct Outlines {
    pub vertices: Vertices,
    /// In the order of their labels.
    faces: Vec<(Plane, Label)>,
    links: Vec<Link>,
    is_corner: Vec<bool>,
    /// One face's edges, each with the vertex that it starts from in its upper half.
    edges: Vec<u64>,
    by_face: Vec<((Label, Key, i64), u32)>,
    along_edge: Vec<u32>,
    quantizer: Quantizer,
}

impl Outlines {
    pub fn trace(&mut self, fragments: &Fragments) {
        self.quantizer.close_calls.clear();
        self.vertices.weld(&fragments.polygons.points, &mut self.quantizer);
        self.group_faces(&fragments.sources);
        self.link_borders(fragments);
        self.is_corner.clear();
        self.is_corner.resize(self.vertices.points.len(), false);
        let point = |vertex: u32| self.vertices.points[vertex as usize];
        for meeting in self.links.chunk_by(|a, b| (a.face, a.from) == (b.face, b.from)) {
            let straight =
                matches!(meeting, [a, b] if lies_between(point(a.from), point(a.to), point(b.to)));
            self.is_corner[meeting[0].from as usize] |= !straight;
        }
    }

    fn group_faces(&mut self, sources: &[(Plane, Label)]) {
        self.by_face.clear();
        self.by_face.extend(sources.iter().zip(0..).map(|(&(plane, label), polygon)| {
            let normal = (plane.normal * 1e6).to_array().map(|part| self.quantizer.name(part));
            ((label, normal, self.quantizer.name(plane.offset)), polygon)
        }));
        self.by_face.sort_unstable();
        self.faces.clear();
        let faces = self.by_face.chunk_by(|a, b| a.0 == b.0);
        self.faces.extend(faces.map(|polygons| sources[polygons[0].1 as usize]));
    }

    /// Cuts every edge at each vertex on it. Pieces that two fragments of a face share then cancel.
    fn link_borders(&mut self, fragments: &Fragments) {
        self.links.clear();
        for (face, polygons) in (0..).zip(self.by_face.chunk_by(|a, b| a.0 == b.0)) {
            self.edges.clear();
            for &(_, polygon) in polygons {
                let corners = &self.vertices.of_point[fragments.polygons.range(polygon as usize)];
                for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    self.vertices.along(from, to, &mut self.along_edge);
                    let edge = |ends: &[u32]| {
                        u64::from(ends[0].min(ends[1])) << 32 | u64::from(ends[0].max(ends[1]))
                    };
                    self.edges.extend(self.along_edge.windows(2).map(edge));
                }
            }
            self.edges.sort_unstable();
            cancel_pairs(&mut self.edges);
            let count = self.edges.len();
            self.edges.extend_from_within(..);
            self.edges[count..].iter_mut().for_each(|edge| *edge = edge.rotate_left(32));
            self.edges.sort_unstable();
            let link = |&edge: &u64| Link { face, from: (edge >> 32) as u32, to: edge as u32 };
            self.links.extend(self.edges.iter().map(link));
        }
    }

    /// The mesh's own faces, each with its edges from corner to corner.
    pub fn own_faces(
        &self,
    ) -> impl Iterator<Item = (Plane, Label, impl Iterator<Item = [u32; 2]>)> {
        self.links.chunk_by(|a, b| a.face == b.face).filter_map(move |links| {
            let (plane, label) = self.faces[links[0].face as usize];
            let starts = links.iter().filter(|link| self.is_corner[link.from as usize]);
            let edges = starts.map(move |link| [link.from, self.next_corner(links, link)]);
            label.own.then_some((plane, label, edges.filter(|[from, to]| from < to)))
        })
    }

    fn next_corner(&self, links: &[Link], start: &Link) -> u32 {
        let (mut from, mut at) = (start.from, start.to);
        while !self.is_corner[at as usize] {
            // Any vertex that is no corner has exactly two links in each of its faces.
            let pair = &links[links.partition_point(|link| link.from < at)..];
            (from, at) = (at, if pair[0].to == from { pair[1].to } else { pair[0].to });
        }
        at
    }
}

/// Leaves one of each value that a sorted list has an odd number of times, and none of the others.
fn cancel_pairs(sorted: &mut Vec<u64>) {
    let mut kept = 0;
    for index in 0..sorted.len() {
        if kept > 0 && sorted[kept - 1] == sorted[index] {
            kept -= 1;
        } else {
            sorted[kept] = sorted[index];
            kept += 1;
        }
    }
    sorted.truncate(kept);
}

fn lies_between(point: DVec3, a: DVec3, b: DVec3) -> bool {
    let off_line = (point - a).cross(b - a).length_squared();
    off_line <= NEAR * NEAR * (b - a).length_squared() && (point - a).dot(point - b) < 0.0
}

/// Distinct points, sorted so that those on an edge are quick to find.
#[derive(Debug, Default)]
pub(super) struct Vertices {
    pub points: Vec<DVec3>,
    keys: Vec<Key>,
    /// The vertex of each point that was welded.
    of_point: Vec<u32>,
    /// For each axis, the vertices in an order in which lines along it are runs.
    lines: [Vec<u32>; 3],
    /// Each vertex's place in those orders.
    places: Vec<[u32; 3]>,
    known: rustc_hash::FxHashMap<Key, u32>,
    /// The vertices in the order of one axis's lines, each after its key in that order.
    sorted: Vec<(i128, i64, u32)>,
}

impl Vertices {
    fn weld(&mut self, points: &[DVec3], quantizer: &mut Quantizer) {
        self.points.clear();
        self.keys.clear();
        self.known.clear();
        self.of_point.clear();
        self.of_point.extend(points.iter().map(|&point| {
            let key = point.to_array().map(|ticks| quantizer.name(ticks));
            *self.known.entry(key).or_insert_with(|| {
                self.points.push(point);
                self.keys.push(key);
                self.keys.len() as u32 - 1
            })
        }));
        self.places.resize(self.keys.len(), [0; 3]);
        for (axis, line) in self.lines.iter_mut().enumerate() {
            let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
            let line_of = |key: &Key| (i128::from(key[first]) << 64) + i128::from(key[second]);
            self.sorted.clear();
            self.sorted
                .extend(self.keys.iter().zip(0..).map(|(key, at)| (line_of(key), key[axis], at)));
            self.sorted.sort_unstable_by_key(|entry| (entry.0, entry.1));
            line.clear();
            line.extend(self.sorted.iter().map(|entry| entry.2));
            (0..)
                .zip(&*line)
                .for_each(|(place, &vertex)| self.places[vertex as usize][axis] = place);
        }
    }

    /// Replaces `out` with the vertices on an edge, ends included, in order from either end.
    fn along(&self, a: u32, b: u32, out: &mut Vec<u32>) {
        out.clear();
        let (key_a, key_b) = (self.keys[a as usize], self.keys[b as usize]);
        let same = |axis: usize| key_a[axis % 3] == key_b[axis % 3];
        if let Some(axis) = (0..3).find(|&axis| same(axis + 1) && same(axis + 2)) {
            let [a, b] = [a, b].map(|vertex| self.places[vertex as usize][axis] as usize);
            return out.extend_from_slice(&self.lines[axis][a.min(b)..=a.max(b)]);
        }
        let slabs = self.lines.iter().zip([1, 2, 0]).map(|(line, axis)| {
            let below = |limit| line.partition_point(|&v| self.keys[v as usize][axis] < limit);
            let (low, high) = (key_a[axis].min(key_b[axis]), key_a[axis].max(key_b[axis]));
            &line[below(low)..below(high.saturating_add(1))]
        });
        let point = |vertex: u32| self.points[vertex as usize];
        let candidates = slabs.min_by_key(|slab| slab.len()).unwrap_or_default();
        out.push(a);
        let (from, to) = (point(a), point(b));
        let (low, high) = (from.min(to) - 2.0 * NEAR, from.max(to) + 2.0 * NEAR);
        let is_near = |at: DVec3| (at.cmpge(low) & at.cmple(high)).bitmask() == 0b111;
        let is_on_edge = |&&v: &&u32| is_near(point(v)) && lies_between(point(v), from, to);
        out.extend(candidates.iter().filter(is_on_edge));
        let distance = |vertex: u32| point(vertex).distance_squared(point(a));
        out.sort_unstable_by(|&v, &w| distance(v).total_cmp(&distance(w)).then(v.cmp(&w)));
        out.push(b);
    }
}
