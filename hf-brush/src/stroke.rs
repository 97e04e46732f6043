use std::f32::consts::TAU;

use hf_grid::{InvalidValue, Limit, Limits};

use crate::error::{check_angle, check_fraction, check_point};
use crate::{Brush, BrushError, Rotation};

/// One landing of a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    centre: [f32; 2],
    angle: f32,
    flow: f32,
}

impl Stamp {
    /// A stamp at full flow, not turned. Fails beyond 10,000 km.
    pub fn new(centre: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        Ok(Self { centre: check_point("position", centre.into())?, angle: 0.0, flow: 1.0 })
    }

    /// Sets the turn that is added to the brush's own. Fails beyond ±10,000 radians.
    pub fn with_angle(self, radians: f32) -> Result<Self, InvalidValue> {
        Ok(Self { angle: check_angle(radians)?, ..self })
    }

    /// Sets the factor on the brush's strength, from 0 to 1.
    pub fn with_flow(self, flow: f32) -> Result<Self, InvalidValue> {
        Ok(Self { flow: check_fraction("flow", flow)?, ..self })
    }

    /// Where it lands.
    pub fn centre(&self) -> [f32; 2] {
        self.centre
    }

    /// The turn that is added to the brush's own, in radians.
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// The factor on the brush's strength.
    pub fn flow(&self) -> f32 {
        self.flow
    }
}

/// Turns pointer moves into evenly spaced stamps, however often the pointer reports.
///
/// ```
/// use hf_brush::{Brush, Stroke};
///
/// let mut stroke = Stroke::new(&Brush::new(8.0)?); // A stamp every 2 m.
/// assert_eq!(stroke.move_to([0.0, 0.0], 1.0)?.len(), 1);
/// assert_eq!(stroke.move_to([1.5, 0.0], 1.0)?.len(), 0);
/// assert_eq!(stroke.move_to([3.0, 0.0], 1.0)?[0].centre(), [2.0, 0.0]);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stroke {
    step: f64,
    rotation: Rotation,
    pointer: Option<Stamp>,
    travelled: f64,
    count: u64,
    latest: Vec<Stamp>,
    most_stamps: u64,
}

impl Stroke {
    /// Starts a stroke with the brush's spacing and rotation.
    pub fn new(brush: &Brush) -> Self {
        Self {
            step: f64::from(brush.spacing()) * f64::from(brush.radius()),
            rotation: brush.rotation(),
            pointer: None,
            travelled: 0.0,
            count: 0,
            latest: Vec::new(),
            most_stamps: Limits::default().get(Limit::Stamps),
        }
    }

    /// Takes the most stamps of one move from these limits.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { most_stamps: limits.get(Limit::Stamps), ..self }
    }

    fn check_stamps(&self, count: u64) -> Result<(), BrushError> {
        let limit = self.most_stamps;
        if count > limit { Err(BrushError::TooManyStamps { count, limit }) } else { Ok(()) }
    }

    /// All the stamps of a path drawn at full pressure. Fails at a point beyond 10,000 km, or past
    /// [`Limit::Stamps`](hf_grid::Limit::Stamps).
    pub fn along(brush: &Brush, path: &[[f32; 2]]) -> Result<Vec<Stamp>, BrushError> {
        let (mut stroke, mut stamps) = (Self::new(brush), Vec::new());
        for &point in path {
            stamps.extend_from_slice(stroke.move_to(point, 1.0)?);
            stroke.check_stamps(stamps.len() as u64)?;
        }
        Ok(stamps)
    }

    /// Moves the pointer, and returns the stamps on the way. The first call always gives one.
    ///
    /// `pressure` runs from 0 to 1, and is blended along the move into each stamp's flow.
    /// Fails if the move has more than [`Limit::Stamps`].
    pub fn move_to(
        &mut self,
        point: impl Into<[f32; 2]>,
        pressure: f32,
    ) -> Result<&[Stamp], BrushError> {
        let to = Stamp { flow: check_fraction("pressure", pressure)?, ..Stamp::new(point)? };
        let from = self.pointer.unwrap_or(to);
        let [dx, dz] = [0, 1].map(|i| f64::from(to.centre[i]) - f64::from(from.centre[i]));
        let length = (dx * dx + dz * dz).sqrt();
        // The slack keeps a last stamp that rounding would put just past the end of the path.
        let total = ((self.travelled + length) / self.step + 1e-4) as u64 + 1;
        self.check_stamps(total - self.count)?;

        self.latest.clear();
        for index in self.count..total {
            let along = index as f64 * self.step - self.travelled;
            let part = if along < length { along / length } else { 1.0 };
            let mix = |a: f32, b: f32| (f64::from(a) * (1.0 - part) + f64::from(b) * part) as f32;
            self.latest.push(Stamp {
                centre: [0, 1].map(|axis| mix(from.centre[axis], to.centre[axis])),
                flow: mix(from.flow, to.flow),
                angle: match self.rotation {
                    Rotation::Fixed => 0.0,
                    Rotation::Follow => libm::atan2(0.0 - dz, dx) as f32,
                    Rotation::Random(seed) => seed.mix(index).unit() * TAU,
                },
            });
        }
        (self.pointer, self.count) = (Some(to), total);
        self.travelled += length;
        Ok(&self.latest)
    }
}
