//! The direction from which a texture is laid on a triangle, so that no slope stretches it much.

use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use hf_synth::Mesh;

/// The cosine of the steepest slope that is textured from above, which is 37°. It stretches by a quarter.
const GENTLE: f64 = 0.8;
/// The least cosine between a triangle and its projection.
const SQUARE_ENOUGH: f64 = 0.75;
/// The sine and the cosine of 65°, the slope that a projection from the side fits best.
const TILT: [f64; 2] = [0.906_307_787_036_65, 0.422_618_261_740_7];

/// The ways that those face, seen from above.
const SIDES: [DVec2; 8] = [
    DVec2::X,
    DVec2::new(DIAGONAL, DIAGONAL),
    DVec2::Y,
    DVec2::new(-DIAGONAL, DIAGONAL),
    DVec2::NEG_X,
    DVec2::new(-DIAGONAL, -DIAGONAL),
    DVec2::NEG_Y,
    DVec2::new(DIAGONAL, -DIAGONAL),
];

/// One of [`SIDES`], or else from above.
#[derive(Clone, Copy)]
pub(super) struct Projection(u8);

impl Projection {
    pub const COUNT: usize = SIDES.len() + 1;
    pub const FROM_ABOVE: Self = Self(SIDES.len() as u8);

    /// Smooth normals choose where they can, since they change less often and so leave fewer seams.
    pub fn for_triangle(mesh: &Mesh, corners: [u32; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| Vec3::from(mesh.positions[corner as usize]));
        let flat = (b - a).cross(c - a).normalize_or(Vec3::Y).as_dvec3();
        let smooth: Vec3 =
            corners.map(|at| Vec3::from(mesh.normals[at as usize])).into_iter().sum();
        let preferred = Self::facing(smooth.normalize_or(Vec3::Y).as_dvec3());
        if preferred.normal().dot(flat) >= SQUARE_ENOUGH { preferred } else { Self::facing(flat) }
    }

    fn facing(normal: DVec3) -> Self {
        if normal.y >= GENTLE {
            return Self::FROM_ABOVE;
        }
        let fit = |side: &u8| SIDES[usize::from(*side)].dot(normal.xz());
        Self((0..SIDES.len() as u8).max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or(0))
    }

    fn normal(self) -> DVec3 {
        let tilted = |side: &DVec2| DVec3::new(side.x * TILT[0], TILT[1], side.y * TILT[0]);
        SIDES.get(self.index()).map_or(DVec3::Y, tilted)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The UVs of a point of the world in metres, with V running downhill. `None` from above, where the
    /// mesh has them already.
    pub fn uv(self, point: DVec3) -> Option<[f32; 2]> {
        let side = SIDES.get(self.index())?;
        let right = DVec3::new(side.y, 0.0, -side.x);
        Some([right, right.cross(self.normal())].map(|axis| point.dot(axis) as f32))
    }
}
