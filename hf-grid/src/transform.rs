use glam::{DMat3, DVec3};

use crate::{GridError, InvalidValue};

/// A turn and a move, from some local space into the world.
///
/// The origin is kept in double precision, so that chunks far from the world's origin still meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    origin: DVec3,
    basis: DMat3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { origin: DVec3::ZERO, basis: DMat3::IDENTITY };

    /// Takes the local origin and the local X, Y and Z axes, as seen in the world.
    /// Fails unless the axes are a rotation. A turn about Y that is a whole number of hundredths of a
    /// degree, but for `f32` rounding, is made exactly that.
    pub fn new(origin: impl Into<[f32; 3]>, axes: [[f32; 3]; 3]) -> Result<Self, GridError> {
        let origin = origin.into();
        for coordinate in origin {
            InvalidValue::check_place("origin", coordinate)?;
        }
        let basis = DMat3::from_cols_array_2d(&axes.map(|axis| axis.map(f64::from)));
        let orthonormal = (basis.transpose() * basis).abs_diff_eq(DMat3::IDENTITY, 1e-3);
        if !(orthonormal && basis.determinant() > 0.0) {
            return Err(GridError::Basis(axes));
        }
        Ok(Self { origin: origin.map(as_typed).into(), basis: exact_turn(basis).unwrap_or(basis) })
    }

    /// A turn of `angle` radians, counter-clockwise seen from above, and then a move to `origin`. Fails
    /// beyond ±10,000 radians or 10,000 km.
    pub fn turned(origin: impl Into<[f32; 3]>, angle: f32) -> Result<Self, GridError> {
        let angle = InvalidValue::check("angle", angle, -1e4..=1e4, "radians")?;
        let (sin, cos) = libm::sincosf(angle);
        Self::new(origin, [[cos, 0.0, -sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]])
    }

    /// The same axes, with the origin moved to the local point `offset`.
    pub fn shifted(&self, offset: [f64; 3]) -> Self {
        Self { origin: self.origin + self.basis * DVec3::from(offset), basis: self.basis }
    }

    /// The same origin, with the axes turned exactly about the local Y, counter-clockwise seen from above.
    pub fn quarter_turned(&self, quarters: u8) -> Self {
        let turn = |b: DMat3, _| DMat3::from_cols(DVec3::ZERO - b.z_axis, b.y_axis, b.x_axis);
        Self { origin: self.origin, basis: (0..quarters % 4).fold(self.basis, turn) }
    }

    /// The local origin, in the world.
    pub fn origin(&self) -> [f64; 3] {
        self.origin.into()
    }

    /// The local X, Y and Z axes, in the world. They are the columns of the rotation.
    pub fn axes(&self) -> [[f64; 3]; 3] {
        self.basis.to_cols_array_2d()
    }

    /// The 4 by 4 matrix, column by column, as glTF and most engines take it.
    pub fn matrix(&self) -> [f32; 16] {
        let ([x, y, z], o) =
            (self.axes().map(|axis| axis.map(|v| v as f32)), self.origin.as_vec3());
        [x[0], x[1], x[2], 0.0, y[0], y[1], y[2], 0.0, z[0], z[1], z[2], 0.0, o.x, o.y, o.z, 1.0]
    }

    /// Takes a local point into the world.
    #[inline]
    pub fn to_world(&self, local: impl Into<[f32; 3]>) -> [f64; 3] {
        self.shifted(local.into().map(f64::from)).origin()
    }

    /// Takes a world point into local space.
    pub fn to_local(&self, world: [f64; 3]) -> [f64; 3] {
        (self.basis.inverse() * (DVec3::from(world) - self.origin)).into()
    }
}

/// Corners that should meet at a round angle would otherwise miss by a hair, and leave slivers.
fn exact_turn(basis: DMat3) -> Option<DMat3> {
    let degrees = libm::atan2(basis.z_axis.x, basis.x_axis.x).to_degrees();
    let (sin, cos) = libm::sincos(((degrees * 100.0).round() / 100.0).to_radians());
    let [sin, cos] = [sin, cos].map(|v| if v.abs() < 1e-12 { 0.0 } else { v });
    let exact =
        DMat3::from_cols_array_2d(&[[cos, 0.0, 0.0 - sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]]);
    exact.abs_diff_eq(basis, 1e-6).then_some(exact)
}

/// Widens a length to the tenths of a millimetre that it was typed in, if it was: 0.3, not 0.30000001.
///
/// ```
/// assert_eq!(hf_grid::as_typed(0.3), 0.3);
/// ```
pub fn as_typed(metres: f32) -> f64 {
    let typed = (f64::from(metres) * 1e4).round() / 1e4;
    if typed as f32 == metres { typed } else { metres.into() }
}
