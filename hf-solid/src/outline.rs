use glam::DVec2;
use hf_grid::as_typed;

use crate::SolidError;
use crate::error::check_points;

/// A polygon that does not cross itself, to extrude or to sweep.
///
/// ```
/// use hf_solid::{Outline, SolidError};
///
/// let bow_tie = [[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]];
/// assert_eq!(Outline::new(&bow_tie), Err(SolidError::CrossesItself(0, 2)));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub(crate) corners: Vec<DVec2>,
}

impl Outline {
    /// Takes 3 to 4,096 corners, in either order. A corner may be repeated at once, and the first at the
    /// end. Fails if two edges cross or touch.
    pub fn new(corners: &[[f32; 2]]) -> Result<Self, SolidError> {
        check_points(corners, 3)?;
        let starts: Vec<_> = (0..corners.len())
            .filter(|&at| corners[at] != corners[(at + 1) % corners.len()])
            .collect();
        let corners: Vec<DVec2> =
            starts.iter().map(|&at| corners[at].map(as_typed).into()).collect();
        if corners.len() < 3 {
            return Err(SolidError::NoArea);
        }
        let edge = |at: usize| [corners[at], corners[(at + 1) % corners.len()]];
        for (first, second) in (0..starts.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let are_neighbours = second == first + 1 || second - first == starts.len() - 1;
            let meet = if are_neighbours { fold_back } else { cross };
            if meet(edge(first), edge(second)) {
                return Err(SolidError::CrossesItself(starts[first], starts[second]));
            }
        }
        Ok(Self { corners })
    }

    /// The cross-section of [`Solid::arch`](crate::Solid::arch): it stands on `[0, 0]`, and has a round
    /// top of half of `sides` edges. If it is less high than half its width, the top is flattened.
    pub fn arch(width: f32, height: f32, sides: u32) -> Result<Self, SolidError> {
        use crate::error::{check_length, check_sides};
        let (radius, height) = (check_length("size", width)? / 2.0, check_length("size", height)?);
        let (edges, rise) = (check_sides(sides)?.div_ceil(4) * 2, radius.min(height));
        let top = (0..=edges).map(|corner| {
            let (sin, cos) =
                libm::sincos(std::f64::consts::PI * f64::from(corner) / f64::from(edges));
            DVec2::new(radius * cos, height - rise + rise * sin)
        });
        let feet = [-radius, radius].map(|x| DVec2::new(x, 0.0)).into_iter();
        Ok(Self { corners: top.chain(feet.filter(|_| rise < height)).collect() })
    }

    /// Its corners, in the order that they were given in.
    pub fn corners(&self) -> Vec<[f32; 2]> {
        self.corners.iter().map(|corner| corner.as_vec2().into()).collect()
    }
}

fn fold_back([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    (b - a).perp_dot(d - c) == 0.0 && (b - a).dot(d - c) < 0.0
}

fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let reaches = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        a.min(b).cmple(c.max(d)).all() && (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
    };
    reaches(one, other) && reaches(other, one)
}

/// Fills a polygon with triangles that go round in the same direction as it does.
pub(crate) fn triangulate(corners: &[DVec2]) -> Vec<[usize; 3]> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let twice_area: f64 = edges.map(|(a, b)| (*a - corners[0]).perp_dot(*b - corners[0])).sum();
    let mirror = twice_area.signum();
    let corner = |at: &DVec2| manifold_rust::linalg::Vec2::new(at.x * mirror, at.y);
    let triangles = manifold_rust::polygon::triangulate(
        &vec![corners.iter().map(corner).collect()],
        -1.0,
        false,
    );
    triangles.into_iter().map(|one| [one.x, one.y, one.z].map(|corner| corner as usize)).collect()
}
