//! Fills a sheet's outline with Delaunay triangles, and adds points until those follow the ground.

use glam::Vec2;
use rustc_hash::FxHashSet;
use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::NONE;
use super::outline::Outline;
use super::spans::Spans;
use crate::Agent;

/// The cells between two of the places at which the triangles are compared with the ground.
const STRIDE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// As an outline's points have.
    pub id: u32,
    pub at: Vec2,
    pub y: f32,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.at.x.into(), self.at.y.into())
    }
}

#[derive(Default)]
pub(super) struct Filled {
    pub points: Vec<Vertex>,
    /// They turn the way that the outlines do.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Default)]
pub(super) struct Triangulator {
    delaunay: ConstrainedDelaunayTriangulation<Vertex>,
    rim: Vec<[FixedVertexHandle; 2]>,
    /// For each cell, the sheet's span there.
    span_at: Vec<u32>,
    is_inside: Vec<bool>,
    frontier: Vec<FixedDirectedEdgeHandle>,
    /// The triangles that have been compared with the ground.
    compared: FxHashSet<[u32; 3]>,
    filled: Filled,
}

impl Triangulator {
    pub fn fill(
        &mut self,
        agent: &Agent,
        spans: &Spans,
        members: &[u32],
        outline: &Outline,
    ) -> &Filled {
        self.delaunay.clear();
        self.rim.clear();
        self.compared.clear();
        for ends in outline.edges() {
            let ends = ends.map(|end| self.insert(Vertex { id: end.id, at: end.at, y: end.y }));
            self.rim.push(ends);
        }
        for &[from, to] in &self.rim {
            let added = self.delaunay.try_add_constraint(from, to);
            debug_assert_eq!(added.len(), 1, "simplified outlines neither cross nor touch");
        }
        self.span_at.resize(spans.window.cells(), NONE);
        let cell_of = |span: u32| usize::from(spans.all[span as usize].cell);
        members.iter().for_each(|&span| self.span_at[cell_of(span)] = span);
        loop {
            self.collect_inside();
            let Self { filled, compared, span_at, .. } = self;
            let fresh = filled.triangles.iter().filter(|&&triangle| compared.insert(triangle));
            let corners = fresh.map(|triangle| triangle.map(|at| filled.points[at as usize]));
            let strays: Vec<_> =
                corners.filter_map(|corners| worst_place(agent, spans, span_at, corners)).collect();
            if strays.is_empty() {
                break;
            }
            strays.into_iter().for_each(|vertex| _ = self.insert(vertex));
        }
        members.iter().for_each(|&span| self.span_at[cell_of(span)] = NONE);
        &self.filled
    }

    fn insert(&mut self, vertex: Vertex) -> FixedVertexHandle {
        self.delaunay.insert(vertex).expect("small whole numbers are valid coordinates")
    }

    /// The triangles that can be reached from the inner side of the rim without crossing it.
    fn collect_inside(&mut self) {
        let Self { delaunay, is_inside, frontier, filled, .. } = self;
        is_inside.clear();
        is_inside.resize(delaunay.num_all_faces(), false);
        filled.triangles.clear();
        filled.points.clear();
        filled.points.extend(delaunay.vertices().map(|vertex| *vertex.data()));
        let rim = self.rim.iter().filter_map(|&[a, b]| delaunay.get_edge_from_neighbors(a, b));
        frontier.extend(rim.map(|edge| edge.fix()));
        while let Some(edge) = frontier.pop() {
            let Some(face) = delaunay.directed_edge(edge).face().as_inner() else { continue };
            if !std::mem::replace(&mut is_inside[face.index()], true) {
                filled.triangles.push(face.vertices().map(|vertex| vertex.index() as u32));
                let open =
                    face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
                frontier.extend(open.map(|edge| edge.rev().fix()));
            }
        }
    }
}

/// The place strictly inside a triangle that is furthest from it, if that is too far.
fn worst_place(
    agent: &Agent,
    spans: &Spans,
    span_at: &[u32],
    [a, b, c]: [Vertex; 3],
) -> Option<Vertex> {
    let (min, max) = (a.at.min(b.at).min(c.at), a.at.max(b.at).max(c.at));
    let samples =
        |from: f32, to: f32| ((from as usize / STRIDE + 1) * STRIDE..to as usize).step_by(STRIDE);
    let (side, border) = (spans.window.side, spans.window.border);
    let (mut worst, mut furthest) = (None, agent.height_error() * 0.75);
    for z in samples(min.y, max.y) {
        for x in samples(min.x, max.x) {
            let at = Vec2::new(x as f32, z as f32);
            let weights = [[b, c], [c, a], [a, b]].map(|[p, q]| (p.at - at).perp_dot(q.at - at));
            let id = span_at[(z + border) * side + x + border];
            if weights.iter().all(|&weight| weight > 0.0) && id != NONE {
                let [wa, wb, wc] = weights;
                let y = spans.corner_height(id);
                let error =
                    ((a.y - y) * wa + (b.y - y) * wb + (c.y - y) * wc).abs() / (wa + wb + wc);
                if error > furthest {
                    (worst, furthest) = (Some(Vertex { id, at, y }), error);
                }
            }
        }
    }
    worst
}
