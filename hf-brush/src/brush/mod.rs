mod placed;

pub(crate) use placed::{Disc, PlacedBrush};

use std::sync::Arc;

use hf_grid::{InvalidValue, Seed};

use crate::error::{check_angle, check_fraction};
use crate::mask::SharedMask;
use crate::{Curve, Mask, Stamp};

/// The outline of a brush.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize, serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum BrushShape {
    /// A disc.
    #[default]
    Circle,
    /// A square whose half-side is the radius.
    Square,
}

/// What a stroke adds to the brush's own angle at each stamp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rotation {
    /// Nothing.
    #[default]
    Fixed,
    /// The direction of travel. The first stamp has none yet.
    Follow,
    /// A hash of this seed and the stamp's index.
    Random(Seed),
}

/// The weight of a stamp at any point. Every tool asks this one type, so a soft edge has the same
/// shape whatever it is used for.
///
/// The weight is `strength * flow * curve(t) * mask`, where `t` runs from 0 at the rim of the
/// plateau to 1 at the radius. From the radius on it is 0.
///
/// ```
/// use hf_brush::{Brush, Curve, Stamp};
///
/// let brush = Brush::new(8.0)?.with_strength(0.5)?.with_curve(Curve::Linear);
/// let stamp = Stamp::new([100.0, 0.0])?;
/// let weights = [100.0, 104.0, 106.0, 108.0].map(|x| brush.weight(&stamp, [x, 0.0]));
/// assert_eq!(weights, [0.5, 0.5, 0.25, 0.0]);
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Debug)]
pub struct Brush {
    radius: f32,
    strength: f32,
    falloff: f32,
    curve: Curve,
    spacing: f32,
    shape: BrushShape,
    angle: f32,
    rotation: Rotation,
    mask: Option<SharedMask>,
    pattern: Option<(SharedMask, f32)>,
}

impl Default for Brush {
    /// A smooth circle of radius 8 m, strength 1, falloff 0.5 and spacing 0.25.
    fn default() -> Self {
        Self {
            radius: 8.0,
            strength: 1.0,
            falloff: 0.5,
            curve: Curve::Smooth,
            spacing: 0.25,
            shape: BrushShape::Circle,
            angle: 0.0,
            rotation: Rotation::Fixed,
            mask: None,
            pattern: None,
        }
    }
}

impl Brush {
    /// The default brush at another radius. Fails unless it is from 1 mm to 100 km.
    pub fn new(radius: f32) -> Result<Self, InvalidValue> {
        Self::default().with_radius(radius)
    }

    /// Sets the radius, from 1 mm to 100 km.
    pub fn with_radius(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { radius: InvalidValue::check("radius", metres, 0.001..=1e5, "m")?, ..self })
    }

    /// Sets the weight on the plateau, from 0 to 1.
    pub fn with_strength(self, strength: f32) -> Result<Self, InvalidValue> {
        Ok(Self { strength: check_fraction("strength", strength)?, ..self })
    }

    /// Sets the fraction of the radius that falls off: 0 is a hard edge, and 1 leaves no plateau. Fails
    /// outside those.
    pub fn with_falloff(self, fraction: f32) -> Result<Self, InvalidValue> {
        Ok(Self { falloff: check_fraction("falloff", fraction)?, ..self })
    }

    /// Sets the curve of the falloff.
    pub fn with_curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    /// Sets the distance between a stroke's stamps, from 0.01 to 100 radii.
    pub fn with_spacing(self, radii: f32) -> Result<Self, InvalidValue> {
        Ok(Self { spacing: InvalidValue::check("spacing", radii, 0.01..=100.0, "radii")?, ..self })
    }

    /// Sets the outline.
    pub fn with_shape(self, shape: BrushShape) -> Self {
        Self { shape, ..self }
    }

    /// Turns the brush, counter-clockwise seen from above. Fails beyond ±10,000 radians.
    pub fn with_angle(self, radians: f32) -> Result<Self, InvalidValue> {
        Ok(Self { angle: check_angle(radians)?, ..self })
    }

    /// Sets how a stroke turns each stamp.
    pub fn with_rotation(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Fits a mask to the stamp, turning with it. A masked brush is square whatever its shape, so
    /// that the mask's corners land. The falloff still applies; set it to 0 for the mask alone.
    pub fn with_mask(self, mask: impl Mask + 'static) -> Self {
        Self { mask: Some(SharedMask(Arc::new(mask))), ..self }
    }

    /// Multiplies the weight by a mask that is fixed to the world and repeats every `metres`. Fails
    /// unless that is from 0.001 to 1,000,000.
    pub fn with_pattern(
        self,
        mask: impl Mask + 'static,
        metres: f32,
    ) -> Result<Self, InvalidValue> {
        let metres = InvalidValue::check("pattern size", metres, 0.001..=1e6, "m")?;
        Ok(Self { pattern: Some((SharedMask(Arc::new(mask)), metres)), ..self })
    }

    /// The radius, in metres.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The weight on the plateau.
    pub fn strength(&self) -> f32 {
        self.strength
    }

    /// The fraction of the radius that falls off.
    pub fn falloff(&self) -> f32 {
        self.falloff
    }

    /// The curve of the falloff.
    pub fn curve(&self) -> Curve {
        self.curve
    }

    /// The distance between stamps, in radii.
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// The outline, which is square if there is a mask.
    pub fn shape(&self) -> BrushShape {
        if self.mask.is_some() { BrushShape::Square } else { self.shape }
    }

    /// The brush's own turn, in radians.
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// How a stroke turns each stamp.
    pub fn rotation(&self) -> Rotation {
        self.rotation
    }

    /// The weight of a stamp at a point, from 0 to 1.
    pub fn weight(&self, stamp: &Stamp, point: impl Into<[f32; 2]>) -> f32 {
        self.place(stamp).weight_at(point.into().map(f64::from))
    }
}
