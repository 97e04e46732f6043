use glam::{DVec2, DVec3};

use super::box_grid::BoxGrid;
use super::outline::Outlines;
use super::slivers::flip_slivers;
use super::triangulate::Triangulator;
use super::visible::Fragments;
use super::{Label, Pieces, Plane, Space, settled};
use crate::Mesh;

/// The direction of the sweep across a face. No edge of a level is at right angles to it.
const SWEEP: DVec2 = DVec2::new(0.999_996_082_118_5, 0.002_799_240_545_6);
const NO_PLACE: u32 = u32::MAX;

/// Turns pieces into a mesh, and keeps its buffers for the next.
#[derive(Debug, Default)]
pub(crate) struct Surfacer {
    boxes: BoxGrid,
    fragments: Fragments,
    outlines: Outlines,
    face: Face,
}

impl Surfacer {
    /// Replaces `out` with the visible faces of the own pieces. The second UVs reach 1 at `chunk`
    /// ticks from the origin.
    pub fn mesh(&mut self, pieces: &Pieces, space: &Space, chunk: f64, out: &mut Mesh) {
        out.clear();
        let (scale, start) = (space.scale(), space.start());
        // Faces come sorted by the way that they look, so most have the frame of the one before.
        let (mut looks_to, mut frame) = (DVec3::ZERO, ([DVec3::ZERO; 2], [0.0; 3]));
        self.faces(pieces, |plane, label, points, indices| {
            if plane.normal != looks_to {
                let normal = (plane.normal / scale).normalize();
                let normal = normal.map(|v| (v * 1e7).round() / 1e7 + 0.0).as_vec3().to_array();
                (looks_to, frame) = (plane.normal, (plane.tangents(), normal));
            }
            let (([right, up], normal), first) = (frame, out.positions.len() as u32);
            out.positions.extend(points.iter().map(|point| (point * scale).as_vec3().to_array()));
            out.normals.resize(out.positions.len(), normal);
            let places = points.iter().map(|point| (point + start) * scale);
            out.uvs.extend(places.map(|at| [at.dot(right) as f32, 0.0 - at.dot(up) as f32]));
            out.uvs2.extend(points.iter().map(|at| [(at.x / chunk) as f32, (at.z / chunk) as f32]));
            out.indices.extend(indices.iter().map(|corner| first + corner));
            out.close_range(label.surface);
        });
    }

    /// Shows `visit` each visible face of the own pieces, as points and the triangles between them.
    pub fn faces(
        &mut self,
        pieces: &Pieces,
        mut visit: impl FnMut(Plane, Label, &[DVec3], &[u32]),
    ) {
        if !self.boxes.trace(&pieces.list) {
            return self.clipped_faces(pieces, visit);
        }
        for (plane, label, edges) in self.boxes.own_faces() {
            self.face.fill(&self.boxes.corners, plane, edges);
            visit(plane, label, &self.face.points, &self.face.indices);
        }
    }

    /// The same, for pieces of any shape.
    fn clipped_faces(
        &mut self,
        pieces: &Pieces,
        visit: impl FnMut(Plane, Label, &[DVec3], &[u32]),
    ) {
        self.fragments.find(pieces);
        self.merge_fragments(visit);
    }

    /// The same, for convex polygons at a height of 0 that face up. Those of one label must not overlap.
    pub fn level_faces(
        &mut self,
        polygons: impl Iterator<Item = (Label, Vec<DVec3>)>,
        visit: impl FnMut(Plane, Label, &[DVec3], &[u32]),
    ) {
        let Fragments { polygons: all, sources, .. } = &mut self.fragments;
        all.clear();
        sources.clear();
        for (label, polygon) in polygons {
            all.push(&polygon);
            sources.push((Plane { normal: DVec3::Y, offset: 0.0 }, label));
        }
        self.merge_fragments(visit);
    }

    fn merge_fragments(&mut self, mut visit: impl FnMut(Plane, Label, &[DVec3], &[u32])) {
        self.outlines.trace(&self.fragments);
        for (plane, label, edges) in self.outlines.own_faces() {
            self.face.fill(&self.outlines.vertices.points, plane, edges);
            self.face.points.iter_mut().for_each(|point| *point = settled(*point));
            visit(plane, label, &self.face.points, &self.face.indices);
        }
    }
}

/// The triangles of one face.
#[derive(Debug, Default)]
struct Face {
    points: Vec<DVec3>,
    indices: Vec<u32>,
    triangulator: Triangulator,
    edges: Vec<[u32; 2]>,
    /// Its vertices, each with its place along the sweep and across that.
    corners: Vec<(DVec2, u32)>,
    swept: Vec<DVec2>,
    /// Each vertex's place in `points`, while a face that has it is being filled.
    places: Vec<u32>,
}

impl Face {
    /// Each edge of the outline is given once, either way round.
    fn fill(&mut self, vertices: &[DVec3], plane: Plane, edges: impl Iterator<Item = [u32; 2]>) {
        let [right, up] = plane.tangents();
        self.places.resize(vertices.len(), NO_PLACE);
        self.edges.clear();
        self.edges.extend(edges);
        self.corners.clear();
        for &vertex in self.edges.as_flattened() {
            if std::mem::replace(&mut self.places[vertex as usize], 0) == NO_PLACE {
                let point = vertices[vertex as usize];
                let flat = DVec2::new(point.dot(right), point.dot(up));
                self.corners.push((DVec2::new(SWEEP.dot(flat), SWEEP.perp_dot(flat)), vertex));
            }
        }
        self.corners.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.1.cmp(&b.1)));

        self.swept.clear();
        self.swept.extend(self.corners.iter().map(|corner| corner.0));
        self.points.clear();
        self.points.extend(self.corners.iter().map(|corner| vertices[corner.1 as usize]));
        (0..).zip(&self.corners).for_each(|(place, one)| self.places[one.1 as usize] = place);
        for edge in &mut self.edges {
            let [a, b] = edge.map(|vertex| self.places[vertex as usize]);
            *edge = [a.min(b), a.max(b)];
        }
        self.corners.iter().for_each(|corner| self.places[corner.1 as usize] = NO_PLACE);

        self.indices.clear();
        self.triangulator.run(&self.swept, &mut self.edges, |one| self.indices.extend(one));
        flip_slivers(&self.swept, self.indices.as_chunks_mut().0);
    }
}

#[cfg(test)]
mod tests {
    use hf_grid::Seed;

    use super::super::{Bounds, Frame};
    use super::*;
    use crate::Surface;

    /// Boxes that overlap, and touch at faces, edges and corners.
    fn random_boxes(seed: Seed) -> Pieces {
        let mut pieces = Pieces::default();
        for index in 0..1 + seed.bits() % 12 {
            let roll = |salt: u64, sides: f32| (seed.mix(index).mix(salt).unit() * sides) as u32;
            let corner = |salt: u64| DVec3::from([0, 1, 2].map(|a| roll(salt + a, 4.0).into()));
            let (min, size) = (corner(0) - 2.0, corner(3) + 1.0);
            let surface = [Surface::Wall, Surface::Floor(0)][roll(6, 2.0) as usize];
            let label = Label { own: roll(7, 4.0) > 0, surface, rank: roll(8, 2.0), chunk: [0; 2] };
            pieces.add(
                Bounds::new(min * 700.0, (min + size) * 700.0),
                &[],
                &Frame::IDENTITY,
                label,
            );
        }
        pieces
    }

    #[test]
    fn boxes_get_the_same_faces_from_their_grid_as_from_clipping() {
        let (mut surfacer, mut faces) = (Surfacer::default(), 0);
        for seed in 0..400 {
            let (pieces, mut quick, mut slow) = (random_boxes(Seed::new(seed)), vec![], vec![]);
            assert!(surfacer.boxes.trace(&pieces.list));
            surfacer.faces(&pieces, |plane, label, points, indices| {
                quick.push((plane, label, points.to_vec(), indices.to_vec()));
            });
            surfacer.clipped_faces(&pieces, |plane, label, points, indices| {
                slow.push((plane, label, points.to_vec(), indices.to_vec()));
            });
            assert_eq!(quick, slow, "seed {seed}");
            faces += quick.len();
        }
        assert!(faces > 4000, "{faces}");
    }
}
