use glam::{DVec2, DVec3};

use super::outline::Outlines;
use super::slivers::flip_slivers;
use super::triangulate::Triangulator;
use super::visible::Fragments;
use super::{Label, Pieces, Plane, Space, settled};
use crate::Mesh;

/// The direction of the sweep across a face. No edge of a level is at right angles to it.
const SWEEP: DVec2 = DVec2::new(0.999_996_082_118_5, 0.002_799_240_545_6);

/// Turns pieces into a mesh, and keeps its buffers for the next.
#[derive(Debug, Default)]
pub(crate) struct Surfacer {
    fragments: Fragments,
    outlines: Outlines,
    triangulator: Triangulator,
    edges: Vec<[u32; 2]>,
    corners: Vec<(DVec2, u32)>,
    points: Vec<DVec2>,
    place_in_face: Vec<u32>,
    face_points: Vec<DVec3>,
    face_indices: Vec<u32>,
}

impl Surfacer {
    /// Replaces `out` with the visible faces of the own pieces. The second UVs reach 1 at `chunk`
    /// ticks from the origin.
    pub fn mesh(&mut self, pieces: &Pieces, space: &Space, chunk: f64, out: &mut Mesh) {
        out.clear();
        let (scale, start) = (space.scale(), space.start());
        self.faces(pieces, |plane, label, points, indices| {
            let [right, up] = plane.tangents();
            let first = out.positions.len() as u32;
            let normal = (plane.normal / scale).normalize().map(|v| (v * 1e7).round() / 1e7 + 0.0);
            for &point in points {
                let place = (point + start) * scale;
                out.positions.push((point * scale).as_vec3().into());
                out.normals.push(normal.as_vec3().into());
                out.uvs.push([place.dot(right) as f32, 0.0 - place.dot(up) as f32]);
                out.uvs2.push([(point.x / chunk) as f32, (point.z / chunk) as f32]);
            }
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
        self.fragments.find(pieces);
        self.outlines.trace(&self.fragments);
        let vertices = &self.outlines.vertices.points;
        self.place_in_face.resize(vertices.len(), 0);

        for (plane, label, edges) in self.outlines.own_faces() {
            let [right, up] = plane.tangents();
            let flat = |point: DVec3| DVec2::new(point.dot(right), point.dot(up));
            self.edges.clear();
            self.edges.extend(edges);
            self.corners.clear();
            self.corners.extend(self.edges.chunk_by(|a, b| a[0] == b[0]).map(|edges| {
                let point = flat(vertices[edges[0][0] as usize]);
                (DVec2::new(SWEEP.dot(point), SWEEP.perp_dot(point)), edges[0][0])
            }));
            self.corners.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.1.cmp(&b.1)));

            self.points.clear();
            self.face_points.clear();
            for (place, &(swept, vertex)) in (0..).zip(&self.corners) {
                self.place_in_face[vertex as usize] = place;
                self.points.push(swept);
                self.face_points.push(settled(vertices[vertex as usize]));
            }
            self.edges.retain_mut(|edge| {
                *edge = edge.map(|vertex| self.place_in_face[vertex as usize]);
                edge[0] < edge[1]
            });
            self.face_indices.clear();
            self.triangulator
                .run(&self.points, &mut self.edges, |corners| self.face_indices.extend(corners));
            flip_slivers(&self.points, self.face_indices.as_chunks_mut().0);
            visit(plane, label, &self.face_points, &self.face_indices);
        }
    }
}
