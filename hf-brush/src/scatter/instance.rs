use glam::{DQuat, DVec3};
use hf_grid::{Seed, SurfacePoint};

/// One scattered object: a plain transform under a stable ID.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub(super) seed: Seed,
    pub(super) position: [f32; 3],
    /// The direction that the object's Y axis takes.
    pub(super) up: [f32; 3],
    pub(super) yaw: f32,
    pub(super) scale: f32,
    pub(super) alignment: f32,
}

impl Instance {
    /// A hash of the scatter's seed and the place. It outlasts changes to the ground, the area and
    /// the filters. Mix it into a [`Seed`] for choices of your own, such as a model or a tint.
    pub fn id(&self) -> u64 {
        self.seed.bits()
    }

    /// Where it stands.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// The turn about its own Y axis, in radians.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// The unit vector that its Y axis points along.
    pub fn up(&self) -> [f32; 3] {
        self.up
    }

    /// Its size, the same along all axes.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The yaw and then the tilt, as a unit quaternion `[x, y, z, w]`.
    pub fn rotation(&self) -> [f32; 4] {
        self.turn().to_array().map(|v| v as f32)
    }

    /// The 4 by 4 matrix, column by column.
    pub fn matrix(&self) -> [f32; 16] {
        let axis = |axis: DVec3| (self.turn() * axis * f64::from(self.scale)).as_vec3();
        let ([x, y, z], [px, py, pz]) = (DVec3::AXES.map(axis), self.position);
        [x.x, x.y, x.z, 0.0, y.x, y.y, y.z, 0.0, z.x, z.y, z.z, 0.0, px, py, pz, 1.0]
    }

    fn turn(&self) -> DQuat {
        let (sin, cos) = libm::sincos(f64::from(self.yaw) / 2.0);
        let up = DVec3::from(self.up.map(f64::from)).normalize();
        // The shortest turn from Y to `up`. Straight down has many, so one is picked.
        let tilt =
            if up.y > -0.999_999 { [up.z, 0.0, -up.x, 1.0 + up.y] } else { [1.0, 0.0, 0.0, 0.0] };
        DQuat::from_array(tilt).normalize() * DQuat::from_xyzw(0.0, sin, 0.0, cos)
    }

    pub(super) fn place(&self) -> [f32; 2] {
        [self.position[0], self.position[2]]
    }

    #[inline]
    pub(super) fn stand_on(&mut self, ground: &SurfacePoint) {
        self.position = ground.position;
        self.up = glam::Vec3::Y.lerp(ground.normal.into(), self.alignment).normalize().into();
    }
}
