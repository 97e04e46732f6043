use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use hf_grid::{HeightSource, HeightTarget, InvalidValue};

use super::planes::{LANES, Planes, total};
use super::{check_iterations, check_talus};
use crate::progress::report;
use crate::{Area, BrushError, Footprint, Progress, Volume};

/// The share of a slope's excess that slides in one step. More could carry a sample past its neighbours.
const RATE: f32 = 0.125;

/// Thermal erosion: slopes steeper than the talus angle slide into scree. No earth is lost, and none
/// crosses the edge of the area.
///
/// ```
/// use hf_brush::{Area, Thermal};
/// use hf_grid::{HeightSource, Heightfield};
///
/// let mut ground = Heightfield::default();
/// ground.set([0, 0], 20.0)?;
/// let volume = Thermal::default().apply(&mut ground, Area::circle([0.0, 0.0], 9.0)?, ())?;
/// assert!(ground.height([0, 0]) - ground.height([1, 0]) < 0.71); // tan 35°
/// assert!((volume.cut - volume.fill).abs() < 1e-4);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thermal {
    talus: f32,
    iterations: u32,
}

impl Default for Thermal {
    /// A talus angle of 35°, and 40 iterations.
    fn default() -> Self {
        Self { talus: 35f32.to_radians(), iterations: 40 }
    }
}

impl Thermal {
    /// Sets the steepest slope that stays put.
    pub fn with_talus(self, radians: f32) -> Result<Self, InvalidValue> {
        Ok(Self { talus: check_talus(radians)?, ..self })
    }

    /// Sets the number of steps, up to 10,000. Earth moves one sample in each.
    pub fn with_iterations(self, iterations: u32) -> Result<Self, InvalidValue> {
        Ok(Self { iterations: check_iterations(iterations)?, ..self })
    }

    /// What [`apply`](Self::apply) would touch, or `None` if the area misses the ground.
    pub fn footprint(&self, ground: &impl HeightSource, area: Area) -> Option<Footprint> {
        area.footprint(ground, |_| self.iterations + 1)
    }

    /// Erodes an area. Fails if its samples times the iterations pass 2³⁶.
    pub fn apply(
        &self,
        ground: &mut impl HeightTarget,
        area: Area,
        mut progress: impl Progress,
    ) -> Result<Volume, BrushError> {
        let Some((planes, mut heights)) = Planes::read(ground, area, self.iterations)? else {
            return Ok(Volume::default());
        };
        let (scree, mut next) = (Scree::new(&planes, self.talus, 0.0), planes.blank());
        for done in 1..=self.iterations {
            planes.sweep([&mut next], |start, [out]| {
                dispatch!(Level::new(), simd => {
                    for (at, out) in (start..).step_by(LANES).zip(out) {
                        let (height, around) = planes.around(simd, &heights, at);
                        (height + scree.slide(simd, at, height, around)).store_array(out);
                    }
                });
            });
            std::mem::swap(&mut heights, &mut next);
            report(&mut progress, done as usize, self.iterations as usize)?;
        }
        planes.write(ground, &heights)
    }
}

pub(super) struct Scree<'a> {
    planes: &'a Planes,
    /// The greatest drop to each neighbour that stays put.
    drops: [f32; 8],
    /// The share of such a drop that holds. The rest creeps downhill.
    hold: f32,
}

impl<'a> Scree<'a> {
    pub fn new(planes: &'a Planes, talus: f32, creep: f32) -> Self {
        Self {
            planes,
            hold: 1.0 - creep,
            drops: planes.distances.map(|distance| distance * libm::tanf(talus)),
        }
    }

    /// What slides in, less what slides out. Both samples of a pair work out the same amount.
    #[inline(always)]
    pub fn slide<S: Simd>(
        &self,
        simd: S,
        at: usize,
        height: f32x8<S>,
        mut around: [f32x8<S>; 8],
    ) -> f32x8<S> {
        let (weight, weights) = self.planes.around(simd, &self.planes.weights, at);
        for i in 0..8 {
            let rise = around[i] - height;
            around[i] = (rise - rise.max(-self.drops[i]).min(self.drops[i]) * self.hold)
                * weight.min(weights[i]);
        }
        total(around) * RATE
    }
}
