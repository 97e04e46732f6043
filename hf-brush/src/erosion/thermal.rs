use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use hf_grid::{HeightSource, HeightTarget, InvalidValue};

use super::planes::{LANES, Planes, Stencil};
use super::{Erosion, Process, check_iterations, check_talus};
use crate::block::total;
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
    /// Sets the steepest slope that stays put. Fails unless it is from 0 to 1.57 radians.
    pub fn with_talus(self, radians: f32) -> Result<Self, InvalidValue> {
        Ok(Self { talus: check_talus(radians)?, ..self })
    }

    /// Sets the number of steps, up to 10,000. Earth moves one sample in each.
    pub fn with_iterations(self, iterations: u32) -> Result<Self, InvalidValue> {
        Ok(Self { iterations: check_iterations(iterations)?, ..self })
    }

    /// What [`apply`](Self::apply) would touch, or `None` if the area misses the ground.
    pub fn footprint(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Option<Footprint> {
        area.footprint(ground, |_| self.iterations + 1)
    }

    /// Erodes an area. Fails if its samples times the iterations pass 2³⁶.
    pub fn apply(
        &self,
        ground: &mut (impl HeightTarget + ?Sized),
        area: Area,
        progress: impl Progress,
    ) -> Result<Volume, BrushError> {
        let Some(erosion) = self.begin(ground, area)? else { return Ok(Volume::default()) };
        erosion.run(ground, progress).map(|(volume, _)| volume)
    }

    /// Starts what [`apply`](Self::apply) does, to go on with later. `None` if the area misses the ground.
    pub fn begin(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Result<Option<Erosion>, BrushError> {
        let begin = |(planes, heights)| {
            Erosion::new(planes, heights, Process::Thermal(*self), self.iterations)
        };
        Ok(Planes::read(ground, area, self.iterations)?.map(begin))
    }

    pub(super) fn iterate(&self, planes: &Planes, heights: &[f32], next: &mut Vec<f32>) {
        let scree = Scree::new(planes, self.talus);
        planes.sweep([next], |start, [out]| {
            dispatch!(Level::new(), simd => {
                let (scree, band) = (scree, planes.band(heights, start, out.len()));
                for (index, out) in out.iter_mut().enumerate() {
                    let heights = band.get(simd, index);
                    (heights.own + scree.slide(start + index * LANES, heights, None)).store_array(out);
                }
            });
        });
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scree<'a> {
    planes: &'a Planes,
    /// The greatest drop that stays put along x, along z and along a diagonal.
    drops: [f32; 3],
}

impl<'a> Scree<'a> {
    pub fn new(planes: &'a Planes, talus: f32) -> Self {
        Self { planes, drops: [0, 2, 4].map(|i| planes.distances[i] * libm::tanf(talus).abs()) }
    }

    /// What slides in, less what slides out. Both samples of a pair work out the same amount.
    /// `creep` is a share of the drop below the talus angle that slides too.
    #[inline(always)]
    pub fn slide<S: Simd>(&self, at: usize, heights: Stencil<S>, creep: Option<f32>) -> f32x8<S> {
        let Stencil { own: height, mut around, is_full } = heights;
        for (i, neighbour) in around.iter_mut().enumerate() {
            let (rise, drop) = (*neighbour - height, self.drops[(i / 2).min(2)]);
            // Clamping the bits gives the same value, and leaves the busy float adders free.
            let held = rise
                .to_bits()
                .min((-drop).to_bits())
                .cast_signed()
                .min(drop.to_bits().cast_signed());
            let held = f32x8::from_bits(held.cast_unsigned());
            *neighbour = rise - if let Some(creep) = creep { held * (1.0 - creep) } else { held };
        }
        if !is_full {
            let (weight, weights) = self.planes.around(height.simd, &self.planes.weights, at);
            for i in 0..8 {
                around[i] *= weight.min(weights[i]);
            }
        }
        total(around) * RATE
    }
}
