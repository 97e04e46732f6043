use glam::{DMat3, DVec2, DVec3};
use hf_grid::{Transform, as_typed};
use hf_synth::Mesh;

use crate::bounds::Bounds;
use crate::forms::Draft;

/// A triangle, with what its corners look like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face {
    pub corners: [u32; 3],
    pub normals: [DVec3; 3],
    pub uvs: [DVec2; 3],
}

/// A closed surface with normals, and with UVs in metres.
///
/// Each form stands on the origin: that is the middle of its underside. [`Self::placed`] moves it, and
/// [`Solids`](crate::Solids) adds and carves with it. Lengths run from 1 mm to 2 km.
///
/// ```
/// use hf_grid::Transform;
/// use hf_solid::Solid;
///
/// let block = Solid::cuboid([2.0, 3.0, 4.0])?.placed(&Transform::turned([10.0, 1.0, 0.0], 0.0)?);
/// assert_eq!(block.bounds(), [[9.0, 1.0, -2.0], [11.0, 4.0, 2.0]]);
/// assert!((block.volume() - 24.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub(crate) points: Vec<DVec3>,
    pub(crate) faces: Vec<Face>,
    /// Whether its upright faces may be off the world's axes, and so flush with others only nearly.
    pub(crate) is_turned: bool,
    /// Whether it has to be checked for passing through itself, as a sweep can.
    pub(crate) may_cross_itself: bool,
}

impl Solid {
    /// The solid that a mesh in its place encloses, with flat normals and new UVs. Vertices at one
    /// place count as one. A mesh that is not closed neither adds nor carves anything.
    pub fn from_mesh(place: &Transform, mesh: &Mesh) -> Self {
        let mut draft = Draft::default();
        for corners in mesh.triangles() {
            draft.flat_triangle(corners.map(|corner| corner.map(as_typed).into()));
        }
        draft.finish(None).placed(place)
    }

    /// The same, turned and moved.
    pub fn placed(mut self, place: &Transform) -> Self {
        let turn = DMat3::from_cols_array_2d(&place.axes());
        for point in &mut self.points {
            *point = snapped(place.shifted((*point).into()).origin().into());
        }
        for face in &mut self.faces {
            face.normals = face.normals.map(|normal| turn * normal);
        }
        self.is_turned |= turn.to_cols_array().iter().any(|entry| entry.fract() != 0.0);
        self
    }

    /// The least and the greatest corner of the box round it.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        let Bounds { min, max } = self.own_bounds();
        [min.into(), max.into()]
    }

    /// The cubic metres that it encloses.
    pub fn volume(&self) -> f64 {
        let origin = self.points.first().copied().unwrap_or_default();
        let cone = |face: &Face| {
            let [a, b, c] = self.corners(face).map(|corner| corner - origin);
            a.dot(b.cross(c)) / 6.0
        };
        self.faces.iter().map(cone).sum()
    }

    /// The number of its triangles.
    pub fn triangle_count(&self) -> usize {
        self.faces.len()
    }

    pub(crate) fn own_bounds(&self) -> Bounds {
        Bounds::around(self.points.iter().copied())
    }

    pub(crate) fn corners(&self, face: &Face) -> [DVec3; 3] {
        face.corners.map(|corner| self.points[corner as usize])
    }
}

/// Makes places that were meant to be one the same to the bit, so that flush faces are exactly flush.
/// Heights are rounded as the ground's are.
pub(crate) fn snapped(point: DVec3) -> DVec3 {
    DVec3::new(
        on_fine_grid(point.x),
        f64::from(on_fine_grid(point.y) as f32),
        on_fine_grid(point.z),
    )
}

/// Rounds to about a nanometre.
pub(crate) fn on_fine_grid(metres: f64) -> f64 {
    const STEPS: f64 = (1u64 << 30) as f64;
    (metres * STEPS).round() / STEPS + 0.0
}
