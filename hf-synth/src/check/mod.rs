mod edges;
mod faces;
pub(crate) mod tree;

use std::fmt;

use glam::DVec3;
use hf_grid::Transform;

use crate::Mesh;

type Triangle = [DVec3; 3];

/// A way in which a mesh is not clean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FaultKind {
    /// An edge has no face on its other side, or one that is wound the other way.
    OpenEdge,
    /// A vertex lies on another face's edge without being one of its corners.
    TJunction,
    /// A triangle has no area, a corner that is not finite, or an index out of range.
    Degenerate,
    /// Some of a face is inside a solid, or back to back with another face.
    Buried,
    /// Two faces in one plane cover the same spot, facing the same way.
    Overlapping,
}

/// One finding of [`check_meshes`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// Where, in the world.
    pub at: [f64; 3],
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            FaultKind::OpenEdge => "open edge",
            FaultKind::TJunction => "T-junction",
            FaultKind::Degenerate => "degenerate triangle",
            FaultKind::Buried => "buried face",
            FaultKind::Overlapping => "overlapping faces",
        };
        write!(f, "{what} at [{:.3}, {:.3}, {:.3}]", self.at[0], self.at[1], self.at[2])
    }
}

/// Checks that some meshes, each in its place, are together the clean surface of a solid.
///
/// Points count as one if they are within the rounding error of the meshes' `f32` positions. An
/// open surface such as terrain has open edges along its rim, and buries what is under it.
///
/// ```
/// use hf_synth::{FaultKind, Mesh, check_meshes};
///
/// let mut mesh = Mesh::default();
/// mesh.positions = vec![[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
/// mesh.indices = vec![0, 1, 2];
/// let faults = check_meshes([(Default::default(), &mesh)]);
/// assert_eq!(faults.iter().filter(|fault| fault.kind == FaultKind::OpenEdge).count(), 3);
/// ```
pub fn check_meshes<'a>(meshes: impl IntoIterator<Item = (Transform, &'a Mesh)>) -> Vec<Fault> {
    let (mut triangles, mut faults, mut largest) = (Vec::new(), Vec::new(), 1.0f32);
    let mut report = |kind, at: DVec3| faults.push(Fault { kind, at: at.into() });
    for (transform, mesh) in meshes {
        let before = triangles.len();
        for corners in mesh.triangles().filter(|t| t.as_flattened().iter().all(|v| v.is_finite())) {
            largest = corners.as_flattened().iter().fold(largest, |most, v| most.max(v.abs()));
            triangles.push(corners.map(|corner| DVec3::from(transform.to_world(corner))));
        }
        let unreadable = mesh.indices.len().div_ceil(3) - (triangles.len() - before);
        (0..unreadable).for_each(|_| report(FaultKind::Degenerate, transform.origin().into()));
    }
    // The floor covers the 0.4 µm steps in which shells are written.
    let tolerance = f64::from(largest * f32::EPSILON) * 2.0 + 1e-6;

    edges::check(&triangles, tolerance, &mut report);
    triangles.retain(|triangle| {
        let has_area = least_width(triangle) > tolerance / 16.0;
        if !has_area {
            report(FaultKind::Degenerate, centre(triangle));
        }
        has_area
    });
    faces::check(&triangles, tolerance, &mut report);
    faults
}

fn centre(&[a, b, c]: &Triangle) -> DVec3 {
    (a + b + c) / 3.0
}

fn sides(&[a, b, c]: &Triangle) -> [[DVec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn longest_side(triangle: &Triangle) -> f64 {
    sides(triangle).into_iter().map(|[a, b]| a.distance(b)).fold(f64::MIN_POSITIVE, f64::max)
}

/// The height over the longest side.
fn least_width(triangle @ &[a, b, c]: &Triangle) -> f64 {
    (b - a).cross(c - a).length() / longest_side(triangle)
}
