use glam::{DMat3, DQuat, DVec3};
use hf_grid::Transform;

/// Scales, then turns, and then moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Pose {
    #[cfg(feature = "gltf")]
    pub fn new(position: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Self {
        Self {
            translation: position.map(f64::from).into(),
            rotation: DQuat::from_array(rotation.map(f64::from)),
            scale: scale.map(f64::from).into(),
        }
    }

    /// The place of something that is at `inner` within this. It holds if this is scaled alike along all axes.
    #[cfg(feature = "level")]
    pub fn of(&self, inner: &Self) -> Self {
        Self {
            translation: self.affine().transform_point3(inner.translation),
            rotation: self.rotation * inner.rotation,
            scale: self.scale * inner.scale,
        }
    }

    #[cfg(feature = "obj")]
    pub fn affine(&self) -> glam::DAffine3 {
        glam::DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl From<Transform> for Pose {
    fn from(place: Transform) -> Self {
        let rotation = DQuat::from_mat3(&DMat3::from_cols_array_2d(&place.axes())).normalize();
        Self { translation: place.origin().into(), rotation, scale: DVec3::ONE }
    }
}

/// The units in a metre of a file that is written.
pub(crate) fn check_scale(units: f32) -> Result<f32, hf_grid::InvalidValue> {
    hf_grid::InvalidValue::check("scale", units, 1e-4..=1e4, "units a metre")
}
