use std::ops::Range;

use rustc_hash::FxHashMap;

use super::buckets::Buckets;
use super::vertices::{Vertices, lies_between};
use super::visible::Fragments;
use super::{Label, Plane, Quantizer};

/// A label, and the names of a plane's normal and offset.
type FaceKey = (Label, [i64; 3], i64);

const NONE: u32 = u32::MAX;

/// A stretch of a face's outline, with no vertex between its ends.
#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [u32; 2],
    /// At each end, the next edge of the face, if the outline runs straight on there.
    onward: [u32; 2],
}

/// The edges of one face that meet at a vertex.
#[derive(Clone, Copy, Debug, Default)]
struct Meeting {
    count: u32,
    /// The last two.
    edges: [u32; 2],
}

/// Merged faces, each as the edges round it. A vertex of any face is one of all that it lies on.
#[derive(Debug, Default)]
pub(super) struct Outlines {
    pub vertices: Vertices,
    /// In the order of their labels, each with its places in `edges`.
    faces: Vec<(Plane, Label, Range<usize>)>,
    edges: Vec<Edge>,
    is_corner: Vec<bool>,
    /// Each face's number in the order in which they are met, and the same sorted.
    numbers: FxHashMap<FaceKey, u32>,
    sorted: Vec<(FaceKey, u32)>,
    face_of_polygon: Vec<u32>,
    polygons_by_face: Buckets,
    border: Border,
    meetings: Vec<Meeting>,
    along_edge: Vec<u32>,
    quantizer: Quantizer,
}

impl Outlines {
    pub fn trace(&mut self, fragments: &Fragments) {
        self.quantizer.close_calls.clear();
        self.vertices.weld(&fragments.polygons.points, &mut self.quantizer);
        self.group_faces(&fragments.sources);

        let vertex_count = self.vertices.points.len();
        self.border.latest.resize(vertex_count, NONE);
        self.meetings.resize(vertex_count, Meeting::default());
        self.is_corner.clear();
        self.is_corner.resize(vertex_count, false);
        self.faces.clear();
        self.edges.clear();
        for place in 0..self.sorted.len() {
            let (face, start) = (self.sorted[place].1, self.edges.len());
            let polygons = self.polygons_by_face.between(face, face);
            // Every edge is cut at each vertex on it. Pieces that two fragments share then cancel.
            for &polygon in polygons {
                let corners = &self.vertices.of_point[fragments.polygons.range(polygon as usize)];
                let mut from = corners.last().copied().unwrap_or_default();
                for &to in corners {
                    let stops = self.vertices.along([from, to], &mut self.along_edge);
                    stops.windows(2).for_each(|ends| self.border.toggle(ends[0], ends[1]));
                    from = to;
                }
            }
            self.edges.extend(self.border.drain().map(|ends| Edge { ends, onward: [NONE; 2] }));
            let (plane, label) = fragments.sources[polygons[0] as usize];
            self.faces.push((plane, label, start..self.edges.len()));
            self.find_corners(start);
        }
    }

    fn group_faces(&mut self, sources: &[(Plane, Label)]) {
        self.numbers.clear();
        self.sorted.clear();
        self.face_of_polygon.clear();
        for alike in sources.chunk_by(|a, b| a == b) {
            let (plane, label) = alike[0];
            let normal = (plane.normal * 1e6).to_array().map(|part| self.quantizer.name(part));
            let key = (label, normal, self.quantizer.name(plane.offset));
            let face = *self.numbers.entry(key).or_insert_with(|| {
                self.sorted.push((key, self.sorted.len() as u32));
                self.sorted.len() as u32 - 1
            });
            self.face_of_polygon.extend(alike.iter().map(|_| face));
        }
        self.sorted.sort_unstable();
        let face_of = |polygon: u32| self.face_of_polygon[polygon as usize];
        self.polygons_by_face.fill(0..sources.len() as u32, self.sorted.len(), face_of);
    }

    /// Looks at the last face, whose edges begin at `start`. Where it runs straight on, it links them.
    fn find_corners(&mut self, start: usize) {
        for (index, edge) in (start as u32..).zip(&self.edges[start..]) {
            for end in edge.ends {
                let meeting = &mut self.meetings[end as usize];
                *meeting = Meeting { count: meeting.count + 1, edges: [index, meeting.edges[0]] };
            }
        }
        let point = |vertex: u32| self.vertices.points[vertex as usize];
        for index in start..self.edges.len() {
            for vertex in self.edges[index].ends {
                let Meeting { count, edges } = std::mem::take(&mut self.meetings[vertex as usize]);
                let is_corner = &mut self.is_corner[vertex as usize];
                if count == 0 || *is_corner {
                    continue;
                }
                let [one, other] = edges.map(|edge| edge as usize);
                let beyond = |edge: usize| point(self.edges[edge].far_end(vertex));
                *is_corner = count != 2 || !lies_between(point(vertex), beyond(one), beyond(other));
                if !*is_corner {
                    self.edges[one].run_on(vertex, edges[1]);
                    self.edges[other].run_on(vertex, edges[0]);
                }
            }
        }
    }

    /// The mesh's own faces, each with its edges from corner to corner.
    pub fn own_faces(
        &self,
    ) -> impl Iterator<Item = (Plane, Label, impl Iterator<Item = [u32; 2]>)> {
        self.faces.iter().filter(|(_, label, edges)| label.own && !edges.is_empty()).map(
            move |(plane, label, edges)| {
                let sides = self.edges[edges.clone()].iter().filter_map(|edge| self.side(edge));
                (*plane, *label, sides)
            },
        )
    }

    /// The corners at the ends of the straight run that an edge begins. A run counts from its lesser corner.
    #[inline]
    fn side<'a>(&'a self, mut edge: &'a Edge) -> Option<[u32; 2]> {
        let from = edge.ends.into_iter().find(|&end| self.is_corner[end as usize])?;
        let mut at = edge.far_end(from);
        while !self.is_corner[at as usize] {
            edge = &self.edges[edge.onward[usize::from(edge.ends[1] == at)] as usize];
            at = edge.far_end(at);
        }
        (from < at).then_some([from, at])
    }
}

impl Edge {
    fn far_end(&self, near: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == near)]
    }

    fn run_on(&mut self, end: u32, next: u32) {
        self.onward[usize::from(self.ends[1] == end)] = next;
    }
}

/// The edges that have been given an odd number of times.
#[derive(Debug, Default)]
struct Border {
    entries: Vec<BorderEntry>,
    /// For each vertex, the last entry that has it as its lesser end.
    latest: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct BorderEntry {
    /// The lesser comes first.
    ends: [u32; 2],
    /// The entry before it that has the same lesser end.
    earlier: u32,
    is_odd: bool,
}

impl Border {
    #[inline]
    fn toggle(&mut self, a: u32, b: u32) {
        let ends = [a.min(b), a.max(b)];
        let earlier = self.latest[ends[0] as usize];
        let mut next = earlier;
        while let Some(entry) = self.entries.get_mut(next as usize) {
            if entry.ends[1] == ends[1] {
                entry.is_odd = !entry.is_odd;
                return;
            }
            next = entry.earlier;
        }
        self.latest[ends[0] as usize] = self.entries.len() as u32;
        self.entries.push(BorderEntry { ends, earlier, is_odd: true });
    }

    fn drain(&mut self) -> impl Iterator<Item = [u32; 2]> {
        self.entries.iter().for_each(|entry| self.latest[entry.ends[0] as usize] = NONE);
        self.entries.drain(..).filter(|entry| entry.is_odd).map(|entry| entry.ends)
    }
}
