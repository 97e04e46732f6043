//! Buried and overlapping faces.

use glam::DVec3;

use super::tree::Tree;
use super::{FaultKind, Triangle, centre, least_width, longest_side, sides};
use crate::solid::{Bounds, Plane};

/// Upwards, so that the rim of open ground buries nothing, and askew, so that they miss edges. One
/// may still slip through the rounding between two meshes, so both have to agree.
const RAYS: [DVec3; 2] =
    [DVec3::new(0.013_712_3, 1.0, 0.029_137_7), DVec3::new(-0.023_941_9, 1.0, 0.008_317_1)];
/// Each corner's share of the point that each ray starts from. Another solid may touch a face along a
/// line, which in square rooms often passes through its very middle.
const STARTS: [[f64; 3]; 2] = [[0.437, 0.311, 0.252], [0.229, 0.353, 0.418]];

struct Face {
    corners: Triangle,
    plane: Plane,
    /// How far rounding can tilt the plane, per metre.
    tilt: f64,
}

pub(super) fn check(
    triangles: &[Triangle],
    tolerance: f64,
    report: &mut impl FnMut(FaultKind, DVec3),
) {
    let bounds = |corners: &Triangle| Bounds::of_points(*corners).grown(tolerance);
    let face = |corners @ &[a, b, c]: &Triangle| Face {
        corners: *corners,
        plane: Plane::through(a, (b - a).cross(c - a)),
        tilt: tolerance / least_width(corners),
    };
    let (faces, tree) =
        (triangles.iter().map(face).collect::<Vec<_>>(), Tree::new(triangles.iter().map(bounds)));
    for (index, face) in faces.iter().enumerate() {
        let mut found = None;
        tree.visit_overlapping(bounds(&face.corners), |other| {
            if other != index {
                found = found.max(clash(face, &faces[other], tolerance));
            }
        });
        let starts_inside = |(shares, ray): ([f64; 3], DVec3)| {
            let on_face: DVec3 =
                face.corners.into_iter().zip(shares).map(|(at, share)| at * share).sum();
            let step = face.plane.normal * tolerance * 2.0;
            // In a groove as sharp as a razor, a step forwards ends in the other side. But behind a face
            // that is truly buried there are two solids.
            depth_at(on_face + step, ray, &faces, &tree) > 0
                && depth_at(on_face - step, ray, &faces, &tree) > 1
        };
        // The front of a sliver cannot be told from that of its neighbours.
        if found.is_none() && face.tilt < 0.05 && STARTS.into_iter().zip(RAYS).all(starts_inside) {
            found = Some(FaultKind::Buried);
        }
        if let Some(kind) = found {
            report(kind, centre(&face.corners));
        }
    }
}

/// How many more solids a ray from the point leaves than it enters.
fn depth_at(point: DVec3, ray: DVec3, faces: &[Face], tree: &Tree) -> i32 {
    let mut depth = 0;
    tree.visit_along_ray(point, ray, |index| {
        let Face { corners, plane, .. } = &faces[index];
        let facing = plane.normal.dot(ray).signum();
        let turns_alike = |[a, b]: [DVec3; 2]| (a - point).cross(b - point).dot(ray) * facing > 0.0;
        if plane.distance(point) * facing < 0.0 && sides(corners).into_iter().all(turns_alike) {
            depth += facing as i32;
        }
    });
    depth
}

fn clash(a: &Face, b: &Face, tolerance: f64) -> Option<FaultKind> {
    let (surer, other) = if a.tilt <= b.tilt { (a, b) } else { (b, a) };
    let (low, high) = surer.plane.span(&other.corners);
    // A narrow face lies close to the plane of any that it meets at a sharp angle.
    let is_parallel = a.plane.normal.cross(b.plane.normal).length() <= a.tilt + b.tilt;
    if is_parallel && low.abs().max(high.abs()) <= tolerance * 2.0 {
        let same_way = a.plane.normal.dot(b.plane.normal) > 0.0;
        let kind = if same_way { FaultKind::Overlapping } else { FaultKind::Buried };
        return (!(parts(a, b, tolerance) || parts(b, a, tolerance))).then_some(kind);
    }
    let line = a.plane.normal.cross(b.plane.normal).try_normalize()?;
    let ([a0, a1], [b0, b1]) = (crossing(a, b, line, tolerance)?, crossing(b, a, line, tolerance)?);
    let reach = longest_side(&a.corners).max(longest_side(&b.corners));
    (a1.min(b1) - a0.max(b0) > tolerance * 8.0 + reach * other.tilt).then_some(FaultKind::Buried)
}

/// Whether a side of `a` has all of `b`, which is in the same plane, outside it.
fn parts(a: &Face, b: &Face, tolerance: f64) -> bool {
    sides(&a.corners).into_iter().any(|[from, to]| {
        Plane::through(from, (to - from).cross(a.plane.normal)).span(&b.corners).0
            > -tolerance * 4.0
    })
}

/// The stretch of `line` along which `face` passes clearly through the plane of `other`.
fn crossing(face: &Face, other: &Face, line: DVec3, tolerance: f64) -> Option<[f64; 2]> {
    let (low, high) = other.plane.span(&face.corners);
    let doubt = tolerance * 2.0 + longest_side(&face.corners) * other.tilt;
    if low > -doubt || high < doubt {
        return None;
    }
    let mut places = sides(&face.corners).into_iter().filter_map(|[a, b]| {
        let (from, to) = (other.plane.distance(a), other.plane.distance(b));
        ((from < 0.0) != (to < 0.0)).then(|| (a + (b - a) * (from / (from - to))).dot(line))
    });
    let (a, b) = (places.next()?, places.next()?);
    Some([a.min(b), a.max(b)])
}
