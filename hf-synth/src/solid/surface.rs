use glam::{DVec2, DVec3};

use super::outline::Outlines;
use super::triangulate::Triangulator;
use super::visible::Fragments;
use super::{Pieces, Space, settled};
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
}

impl Surfacer {
    /// Replaces `out` with the visible faces of the own pieces. The second UVs reach 1 at `chunk`
    /// ticks from the origin.
    pub fn mesh(&mut self, pieces: &Pieces, space: &Space, chunk: f64, out: &mut Mesh) {
        out.clear();
        self.fragments.find(pieces);
        self.outlines.trace(&self.fragments);
        let vertices = &self.outlines.vertices.points;
        self.place_in_face.resize(vertices.len(), 0);
        let (scale, start) = (space.scale(), space.start());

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

            let first = out.positions.len() as u32;
            let normal = (plane.normal / scale).normalize().map(|v| (v * 1e7).round() / 1e7 + 0.0);
            self.points.clear();
            for (place, &(swept, vertex)) in (0..).zip(&self.corners) {
                self.place_in_face[vertex as usize] = place;
                self.points.push(swept);
                let point = settled(vertices[vertex as usize]);
                let uv = flat((point + start) * scale);
                out.positions.push((point * scale).as_vec3().into());
                out.normals.push(normal.as_vec3().into());
                out.uvs.push([uv.x as f32, 0.0 - uv.y as f32]);
                out.uvs2.push([(point.x / chunk) as f32, (point.z / chunk) as f32]);
            }
            self.edges.retain_mut(|edge| {
                *edge = edge.map(|vertex| self.place_in_face[vertex as usize]);
                edge[0] < edge[1]
            });
            self.triangulator.run(&self.points, &mut self.edges, |corners| {
                out.indices.extend(corners.map(|corner| first + corner));
            });
            out.close_range(label.surface);
        }
    }
}
