//! Gathers triangles into a solid.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use crate::Solid;
use crate::outline::triangulate;
use crate::solid::{Face, on_fine_grid};

/// The cosine of the sharpest angle between faces that is shaded as a curve: a little over 36°.
pub(crate) const ROUND: Option<f64> = Some(0.8);

/// Triangles that share their corners wherever those lie at one place.
#[derive(Default)]
pub(crate) struct Draft {
    points: Vec<DVec3>,
    known: FxHashMap<[u64; 3], u32>,
    faces: Vec<Face>,
}

impl Draft {
    /// One with two corners at one place, as at the tip of a cone, is left out.
    pub fn triangle(&mut self, corners: [DVec3; 3], uvs: [DVec2; 3]) {
        let corners @ [a, b, c] = corners.map(|corner| self.index(corner.map(on_fine_grid)));
        if a != b && b != c && c != a {
            self.faces.push(Face { corners, normals: [DVec3::Y; 3], uvs });
        }
    }

    /// Its UVs are metres in its own plane, with V running downhill.
    pub fn flat_triangle(&mut self, corners @ [a, b, c]: [DVec3; 3]) {
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        let right =
            if normal.y.abs() > 0.999 { DVec3::X } else { DVec3::Y.cross(normal).normalize() };
        let down = right.cross(normal);
        self.triangle(corners, corners.map(|at| DVec2::new(at.dot(right), at.dot(down))));
    }

    pub fn flat_quad(&mut self, [a, b, c, d]: [DVec3; 4]) {
        self.flat_triangle([a, b, c]);
        self.flat_triangle([a, c, d]);
    }

    fn index(&mut self, point: DVec3) -> u32 {
        *self.known.entry(point.to_array().map(f64::to_bits)).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }

    /// Turns the faces outwards, and gives them normals. Faces share one at a corner if the cosine of
    /// the angle between them is at least `crease`.
    pub fn finish(self, crease: Option<f64>) -> Solid {
        let Self { points, faces, .. } = self;
        let mut solid = Solid { points, faces, is_turned: false, may_cross_itself: false };
        if solid.volume() < 0.0 {
            for face in &mut solid.faces {
                face.corners.swap(1, 2);
                face.uvs.swap(1, 2);
            }
        }
        let normal = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).normalize_or(DVec3::Y);
        let flat: Vec<_> = solid.faces.iter().map(|face| normal(solid.corners(face))).collect();
        solid.faces.iter_mut().zip(&flat).for_each(|(face, &normal)| face.normals = [normal; 3]);
        if let Some(crease) = crease {
            smooth(&mut solid, &flat, crease);
        }
        solid
    }
}

/// Weighs each face by its angle at the corner, so that it does not matter how a quad is divided.
fn smooth(solid: &mut Solid, flat: &[DVec3], crease: f64) {
    let mut corners = Vec::with_capacity(3 * flat.len());
    for (index, face) in solid.faces.iter().enumerate() {
        let points = solid.corners(face);
        for corner in 0..3 {
            let [ahead, back] = [1, 2].map(|step| points[(corner + step) % 3] - points[corner]);
            let angle = libm::atan2(ahead.cross(back).length(), ahead.dot(back));
            corners.push((face.corners[corner], index, corner, angle));
        }
    }
    corners.sort_by_key(|corner| corner.0);
    for fan in corners.chunk_by(|a, b| a.0 == b.0) {
        for &(_, face, corner, _) in fan {
            let alike = fan.iter().filter(|other| flat[other.1].dot(flat[face]) >= crease);
            let sum: DVec3 = alike.map(|&(_, other, _, angle)| flat[other] * angle).sum();
            solid.faces[face].normals[corner] = sum.normalize_or(flat[face]);
        }
    }
}

/// One cross-section, with its first corner again at its end.
struct Ring {
    section: Vec<DVec2>,
    corners: Vec<(DVec3, DVec2)>,
}

/// A skin over cross-sections that have as many corners each.
#[derive(Default)]
pub(crate) struct Loft(Vec<Ring>);

impl Loft {
    /// `uv` is given the metres round the section to a corner.
    pub fn ring(
        &mut self,
        section: &[DVec2],
        place: impl Fn(DVec2) -> DVec3,
        uv: impl Fn(f64) -> DVec2,
    ) {
        let (mut round, mut last) = (0.0, section[0]);
        let corner = |&at: &DVec2| {
            round += std::mem::replace(&mut last, at).distance(at);
            (place(at), uv(round))
        };
        let corners = section.iter().chain(&section[..1]).map(corner).collect();
        self.0.push(Ring { section: section.to_vec(), corners });
    }

    /// With no ends, for one whose last ring lies on its first.
    pub fn skin(&self) -> Draft {
        let mut draft = Draft::default();
        for pair in self.0.windows(2) {
            for (near, far) in pair[0].corners.windows(2).zip(pair[1].corners.windows(2)) {
                for corners in [[near[0], near[1], far[1]], [near[0], far[1], far[0]]] {
                    draft.triangle(corners.map(|one| one.0), corners.map(|one| one.1));
                }
            }
        }
        draft
    }

    pub fn capped(&self) -> Draft {
        let mut draft = self.skin();
        for (ring, order) in [(&self.0[0], [0, 2, 1]), (&self.0[self.0.len() - 1], [0, 1, 2])] {
            for triangle in triangulate(&ring.section) {
                draft.flat_triangle(order.map(|corner| ring.corners[triangle[corner]].0));
            }
        }
        draft
    }
}
