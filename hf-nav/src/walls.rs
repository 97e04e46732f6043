//! Tells whether a straight line passes through something solid.

use std::ops::Range;

use glam::DVec3;

use crate::body::{Role, Substance};
use crate::shape::{Form, Kind};
use crate::{Body, widen};

/// Solids that are less than this many metres apart count as one.
const SEAM: f64 = 0.01;

/// Whether the line comes out of a solid into the open before it ends.
pub(crate) fn passes_through<'a>(
    bodies: impl Iterator<Item = &'a Body>,
    ends: [[f32; 3]; 2],
) -> bool {
    let ends @ [from, to] = ends.map(widen);
    let mut insides = Vec::new();
    for body in bodies {
        if let Substance::Placed(shape, place, Role::Solid(_)) = &body.0 {
            let inverse = place.inverse();
            add_insides(&shape.0, ends.map(|end| inverse.transform_point3(end)), &mut insides);
        }
    }
    let is_open = |share: f64| share < 1.0 && !insides.iter().any(|one| one.contains(&share));
    insides.iter().any(|inside| is_open(inside.end + SEAM / from.distance(to)))
}

/// Adds the stretches of a line that are in a shape, as shares of its length. Triangles need not enclose
/// anything, so they give an empty stretch wherever the line comes through one from behind.
fn add_insides(form: &Form, ends @ [from, to]: [DVec3; 2], insides: &mut Vec<Range<f64>>) {
    let corners = |triangle: [u32; 3]| triangle.map(|at| form.points[at as usize]);
    match &form.kind {
        Kind::Convex { faces, .. } => {
            insides.extend(stretch_behind(faces.iter().copied().map(corners), ends));
        }
        Kind::Triangles { triangles, tree, .. } => {
            let is_near = |[min, max]: [DVec3; 2]| {
                min.cmple(from.max(to)).all() && max.cmpge(from.min(to)).all()
            };
            tree.visit(0, triangles, &is_near, &mut |triangle| {
                insides.extend(way_out(corners(triangle), ends).map(|share| share..share));
            });
        }
    }
}

/// How far in front of a triangle's plane both ends are, in no fixed unit.
fn heights_over([a, b, c]: [DVec3; 3], ends: [DVec3; 2]) -> [f64; 2] {
    ends.map(|end| (b - a).cross(c - a).dot(end - a))
}

fn stretch_behind(faces: impl Iterator<Item = [DVec3; 3]>, ends: [DVec3; 2]) -> Option<Range<f64>> {
    let mut stretch = 0.0..1.0_f64;
    for [first, last] in faces.map(|face| heights_over(face, ends)) {
        let crossing = first / (first - last);
        match (first < 0.0, last < 0.0) {
            (true, true) => {}
            (true, false) => stretch.end = stretch.end.min(crossing),
            (false, true) => stretch.start = stretch.start.max(crossing),
            (false, false) => return None,
        }
    }
    (!stretch.is_empty()).then_some(stretch)
}

/// Where a line comes through a triangle from behind.
fn way_out(triangle @ [a, b, c]: [DVec3; 3], ends @ [from, to]: [DVec3; 2]) -> Option<f64> {
    let [first, last] = heights_over(triangle, ends);
    let is_within =
        |[start, end]: [DVec3; 2]| (start - from).cross(end - from).dot(to - from) >= 0.0;
    let comes_through =
        first < 0.0 && last > 0.0 && [[a, b], [b, c], [c, a]].into_iter().all(is_within);
    comes_through.then(|| first / (first - last))
}
