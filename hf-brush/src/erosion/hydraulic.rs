use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use hf_grid::{CellRect, HeightSource, HeightTarget, InvalidValue, Noise, SampleGrid, Seed};

use super::planes::{LANES, Planes, Stencil, load};
use super::thermal::Scree;
use super::{Erosion, Process, check_iterations, check_talus};
use crate::block::total;
use crate::error::check_fraction;
use crate::{Area, BrushError, Footprint, Progress, Volume};

// The rates at a setting of 1. They were chosen by eye, on mountains a few hundred samples wide.
const CUTTING: f32 = 0.028;
const SETTLING: f32 = 0.09;
/// Rounds off rills, so that the larger streams win.
const CREEP: f32 = 0.05;
/// The wavelength of the ground's hardness, in samples.
const GRAIN: f32 = 24.0;

/// Hydraulic erosion: rain gathers into streams, which cut branching gullies where they are steep
/// and drop their load in fans where they level out.
///
/// In each step water and sediment move one sample downhill. A stream cuts by its slope times the
/// root of its catchment (the stream power law), and banks steeper than the talus angle slide in.
/// Sediment that leaves the area, or is still afloat at the end, is lost.
///
/// ```
/// use hf_brush::{Area, Hydraulic};
/// use hf_grid::Heightfield;
///
/// let cone = |[x, z]: [i32; 2]| (15.0 - 0.6 * ((x * x + z * z) as f32).sqrt()).max(0.0);
/// let (mut ground, area) = (Heightfield::from_pattern(cone), Area::circle([0.0, 0.0], 40.0)?);
/// let runoff = Hydraulic::default().apply(&mut ground, area, ())?.unwrap();
/// assert!(runoff.volume.cut > 100.0 && runoff.volume.fill > 100.0);
/// assert!(runoff.deposit[runoff.samples.index([26, 0])] > 0.0);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hydraulic {
    iterations: u32,
    erosion: f32,
    deposition: f32,
    talus: f32,
    seed: Seed,
}

/// What a [`Hydraulic`] erosion did. The maps are row by row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Runoff {
    /// The earth that moved.
    pub volume: Volume,
    /// The samples that the maps cover.
    pub samples: CellRect,
    /// The square metres of ground that drain through each sample at the end.
    pub flow: Vec<f32>,
    /// The metres of settled sediment that lie on each sample at the end.
    pub deposit: Vec<f32>,
}

impl Runoff {
    /// Maps of these samples with no water and no sediment, for putting those of several erosions together.
    /// Fails past [`Area::MAX_SAMPLES`].
    pub fn dry(samples: CellRect) -> Result<Self, BrushError> {
        samples.check(Area::MAX_SAMPLES)?;
        let none = vec![0.0; samples.area() as usize];
        Ok(Self { volume: Volume::default(), samples, flow: none.clone(), deposit: none })
    }
}

impl Default for Hydraulic {
    /// 200 iterations, erosion and deposition of 0.5, and a talus angle of 40°.
    fn default() -> Self {
        Self {
            iterations: 200,
            erosion: 0.5,
            deposition: 0.5,
            talus: 40f32.to_radians(),
            seed: Seed::default(),
        }
    }
}

impl Hydraulic {
    /// Sets the number of steps, up to 10,000. It is also the length of the longest stream, in
    /// samples.
    pub fn with_iterations(self, iterations: u32) -> Result<Self, InvalidValue> {
        Ok(Self { iterations: check_iterations(iterations)?, ..self })
    }

    /// Sets how quickly streams cut, from 0 to 1.
    pub fn with_erosion(self, rate: f32) -> Result<Self, InvalidValue> {
        Ok(Self { erosion: check_fraction("erosion", rate)?, ..self })
    }

    /// Sets how quickly sediment settles, from 0 to 1. More gives shorter, steeper fans.
    pub fn with_deposition(self, rate: f32) -> Result<Self, InvalidValue> {
        Ok(Self { deposition: check_fraction("deposition", rate)?, ..self })
    }

    /// Sets the steepest bank that stays put. Fails unless it is from 0 to 1.57 radians.
    pub fn with_talus(self, radians: f32) -> Result<Self, InvalidValue> {
        Ok(Self { talus: check_talus(radians)?, ..self })
    }

    /// Sets the seed of the ground's uneven hardness, which decides where gullies start.
    pub fn with_seed(self, seed: impl Into<Seed>) -> Self {
        let seed = seed.into();
        Self { seed, ..self }
    }

    /// What [`apply`](Self::apply) would touch, or `None` if the area misses the ground.
    pub fn footprint(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Option<Footprint> {
        area.footprint(ground, |_| 2 * self.iterations + 1)
    }

    /// Erodes an area, or returns `None` if it misses the ground. Fails if its samples times the
    /// iterations pass 2³⁶. It needs about 48 bytes a sample while it works.
    pub fn apply(
        &self,
        ground: &mut (impl HeightTarget + ?Sized),
        area: Area,
        progress: impl Progress,
    ) -> Result<Option<Runoff>, BrushError> {
        let Some(erosion) = self.begin(ground, area)? else { return Ok(None) };
        erosion.run(ground, progress).map(|(_, runoff)| runoff)
    }

    /// Starts what [`apply`](Self::apply) does, to go on with later. `None` if the area misses the ground.
    pub fn begin(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Result<Option<Erosion>, BrushError> {
        let Some((planes, heights)) = Planes::read(ground, area, self.iterations)? else {
            return Ok(None);
        };
        let [across, down] = ground.grid().spacing();
        let state = Flowing {
            tool: *self,
            softness: self.softness(&planes, (across * down).sqrt())?,
            water: planes.weights.clone(),
            load: planes.blank(),
            deposit: planes.blank(),
            water_out: planes.blank(),
            load_out: planes.blank(),
        };
        Ok(Some(Erosion::new(planes, heights, Process::Hydraulic(state.into()), self.iterations)))
    }

    /// The metres that one sample's rain cuts in a step at a slope of 1.
    fn softness(&self, planes: &Planes, spacing: f32) -> Result<Vec<f32>, BrushError> {
        let grain = Noise::new(self.seed, GRAIN)?.with_octaves(3)?.with_gain(0.8)?;
        let mut plane = planes.blank();
        grain.fill(SampleGrid::default(), planes.samples.grown(1), &mut plane[planes.filled()])?;
        for (softness, weight) in plane.iter_mut().zip(&planes.weights) {
            *softness =
                (1.0 + 2.5 * *softness).max(0.1) * weight * self.erosion * CUTTING * spacing;
        }
        Ok(plane)
    }
}

/// What a hydraulic erosion keeps between its iterations, besides the heights.
pub(super) struct Flowing {
    tool: Hydraulic,
    softness: Vec<f32>,
    water: Vec<f32>,
    load: Vec<f32>,
    deposit: Vec<f32>,
    water_out: Vec<f32>,
    load_out: Vec<f32>,
}

impl Flowing {
    pub fn iterate(&mut self, planes: &Planes, heights: &[f32], next: &mut Vec<f32>) {
        let Self { tool, softness, water, load, deposit, water_out, load_out } = self;
        let streams = Streams {
            planes,
            scree: Scree::new(planes, tool.talus),
            creep: CREEP * tool.erosion,
            nearness: planes.distances.map(|distance| 1.0 / distance),
            softness,
            settling: tool.deposition * SETTLING,
        };
        let now = State { heights, water, load };
        planes.sweep([next, deposit, water_out, load_out], |start, out| {
            dispatch!(Level::new(), simd => streams.erode(simd, &now, start, out));
        });
        planes.sweep([water, load], |start, out| {
            dispatch!(Level::new(), simd => streams.gather(simd, heights, [water_out, load_out], start, out));
        });
    }

    pub fn runoff(&self, planes: &Planes, grid: SampleGrid, volume: Volume) -> Runoff {
        let map = |plane: &[f32], scale: f32| {
            let mut map = Vec::with_capacity(planes.samples.area() as usize);
            planes
                .rows(planes.samples)
                .for_each(|row| map.extend(plane[row].iter().map(|v| v.abs() * scale)));
            map
        };
        let flow = map(&self.water, grid.spacing()[0] * grid.spacing()[1]);
        Runoff { volume, samples: planes.samples, flow, deposit: map(&self.deposit, 1.0) }
    }
}

struct State<'a> {
    heights: &'a [f32],
    /// The number of samples whose rain passes through.
    water: &'a [f32],
    /// The sediment afloat, as metres over one sample.
    load: &'a [f32],
}

struct Streams<'a> {
    planes: &'a Planes,
    scree: Scree<'a>,
    /// One over the distance to each neighbour.
    nearness: [f32; 8],
    softness: &'a [f32],
    settling: f32,
    creep: f32,
}

/// How strongly a slope draws water. The high power gathers streams, yet lets them spread on fans.
#[inline(always)]
fn pull<S: Simd>(slope: f32x8<S>) -> f32x8<S> {
    // The limits keep the power clear of both denormals and infinity.
    let slope = slope.simd_gt(1e-5).select(slope.min(1e3), f32x8::splat(slope.simd, 0.0));
    (slope * slope) * (slope * slope)
}

impl Streams<'_> {
    /// Cuts and settles, and leaves the water and load that go out per unit of [`pull`].
    #[inline(always)]
    fn erode<S: Simd>(&self, simd: S, now: &State, start: usize, out: [&mut [[f32; LANES]]; 4]) {
        let ([heights, deposits, water_out, load_out], zero) = (out, f32x8::splat(simd, 0.0));
        let band = self.planes.band(now.heights, start, heights.len());
        for index in 0..heights.len() {
            let (at, stencil) = (start + index * LANES, band.get(simd, index));
            let Stencil { own: height, around, .. } = stencil;
            let (mut pulls, mut slope, mut drop, mut rise) =
                (around, zero, height - around[0], zero);
            for i in 0..8 {
                let fall = height - around[i];
                pulls[i] = pull(fall * self.nearness[i]);
                (slope, drop, rise) =
                    (slope.max(fall * self.nearness[i]), drop.max(fall), rise.max(-fall));
            }
            let (weight, water) = (load(simd, &self.planes.weights, at), load(simd, now.water, at));
            let afloat = load(simd, now.load, at);

            let power = water.sqrt() * slope;
            // Cutting below the lowest neighbour would dig a pit.
            let cut = (load(simd, self.softness, at) * power).min(drop.max(zero) * 0.5);
            // A strong, steep stream keeps its load afloat. What settles stays below the banks.
            let share = f32x8::splat(simd, self.settling) / (power * slope * 6.0 + 0.02);
            let settled = (afloat * share.min(1.0)).min(rise * 0.5) * weight;
            let change = settled - cut;
            (height + change + self.scree.slide(at, stencil, Some(self.creep)))
                .store_array(&mut heights[index]);
            let deposit = f32x8::load_array_ref(simd, &deposits[index]) + change;
            deposit.max(zero).store_array(&mut deposits[index]);

            let pull = total(pulls);
            let per_pull = (pull.simd_gt(0.0) & weight.simd_gt(0.0))
                .select(f32x8::splat(simd, 1.0) / pull, zero);
            (water * per_pull).store_array(&mut water_out[index]);
            let afloat = afloat - change;
            afloat.simd_gt(1e-9).select(afloat * per_pull, zero).store_array(&mut load_out[index]);
        }
    }

    /// Collects what the higher neighbours sent, and the rain.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        heights: &[f32],
        [water_out, load_out]: [&[f32]; 2],
        start: usize,
        [water, afloat]: [&mut [[f32; LANES]]; 2],
    ) {
        for (at, (water, afloat)) in (start..).step_by(LANES).zip(water.iter_mut().zip(afloat)) {
            let (height, around) = self.planes.around(simd, heights, at);
            let mut waters = self.planes.around(simd, water_out, at).1;
            let mut loads = self.planes.around(simd, load_out, at).1;
            for i in 0..8 {
                let pull = pull((around[i] - height) * self.nearness[i]);
                (waters[i], loads[i]) = (waters[i] * pull, loads[i] * pull);
            }
            (total(waters) + load(simd, &self.planes.weights, at)).store_array(water);
            total(loads).store_array(afloat);
        }
    }
}
