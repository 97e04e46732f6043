//! Convex hulls with few corners, which is what physics engines want.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use crate::Collider;

/// The steps into which each side of the points' bounds is divided. On so coarse a lattice, whether
/// a point is in front of a face is worked out exactly.
const STEPS: f64 = 16_384.0;
const MOST_CORNERS: usize = 48;
/// The least thickness of a hull, in metres.
const THICKNESS: f32 = 0.02;

impl Collider {
    /// The convex hull of some points, or of the 48 that stand out most. Points in a plane get a hull
    /// that is 2 cm thick. `None` if there are none, or if one is not finite.
    ///
    /// ```
    /// let tent = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [0.0, 1.0, 0.0], [0.1, 0.1, 0.1]];
    /// let (corners, faces) = hf_synth::Collider::hull(&tent).unwrap().to_triangles();
    /// assert_eq!((corners.len(), faces.len()), (4, 4));
    /// ```
    pub fn hull(points: &[[f32; 3]]) -> Option<Self> {
        if points.is_empty() || !points.as_flattened().iter().all(|v| v.is_finite()) {
            return None;
        }
        wrap(points).or_else(|| {
            let shifts = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * THICKNESS / 2.0);
            let around = |&point: &[f32; 3]| {
                shifts
                    .into_iter()
                    .flat_map(move |by| [by, -by])
                    .map(move |by| (Vec3::from(point) + by).into())
            };
            wrap(&points.iter().flat_map(around).collect::<Vec<_>>())
        })
    }
}

/// Grows a tetrahedron by whichever point is furthest outside it. `None` if the points are flat.
fn wrap(points: &[[f32; 3]]) -> Option<Collider> {
    let wide = || points.iter().map(|&point| Vec3::from(point).as_dvec3());
    let (min, max) = wide().fold((DVec3::MAX, DVec3::MIN), |(a, b), at| (a.min(at), b.max(at)));
    let size = (max - min).max(DVec3::splat(1e-3));
    let lattice: Vec<_> = wide().map(|point| ((point - min) / size * STEPS).round()).collect();
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        let measured = lattice.iter().map(|&point| measure(point)).enumerate();
        measured.fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
    };
    let normal = |[a, b, c]: [usize; 3]| (lattice[b] - lattice[a]).cross(lattice[c] - lattice[a]);

    let a = furthest(&|point| point.length_squared()).0;
    let b = furthest(&|point| point.distance_squared(lattice[a])).0;
    let c = furthest(&|point| (point - lattice[a]).cross(lattice[b] - lattice[a]).length()).0;
    let across = normal([a, b, c]).try_normalize()?;
    // Rounding alone moves a point by less than a step.
    if furthest(&|point| across.dot(point - lattice[a]).abs()).1 < 4.0 {
        return None;
    }
    let mut faces = vec![[a, b, c], [a, c, b]];
    let mut outside = Vec::from_iter(0..lattice.len());
    for _ in 3..MOST_CORNERS {
        let planes: Vec<_> =
            faces.iter().map(|&face| (normal(face).normalize(), lattice[face[0]])).collect();
        let (mut apex, mut height) = (0, 0.0);
        // The hull only grows, so a point that is in it need not be measured again.
        outside.retain(|&point| {
            let heights = planes.iter().map(|(normal, on)| normal.dot(lattice[point] - on));
            let own = heights.fold(0.0, |most, own| if own > most { own } else { most });
            if own > height {
                (apex, height) = (point, own);
            }
            own > 1e-6
        });
        if height < 2.0 {
            break;
        }
        let sees =
            |face: &mut [usize; 3]| normal(*face).dot(lattice[apex] - lattice[face[0]]) > 0.0;
        let seen = faces.extract_if(.., sees);
        let edges: BTreeSet<_> = seen.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        faces.extend(horizon.map(|&[from, to]| [from, to, apex]));
    }
    let corners = Vec::from_iter(BTreeSet::from_iter(faces.as_flattened().iter().copied()));
    let index = |point: usize| corners.partition_point(|&corner| corner < point) as u32;
    Some(Collider::Convex {
        points: corners.iter().map(|&at| points[at]).collect(),
        triangles: faces.iter().map(|face| face.map(index)).collect(),
    })
}
