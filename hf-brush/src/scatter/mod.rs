mod instance;
mod instances;
mod on_cells;
mod on_ground;

pub use instance::Instance;
pub use instances::{Instances, InstancesPatch};

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use hf_grid::{GridError, InvalidValue, PoissonDisc, Seed, SeededPoint};

use crate::Patches;
use crate::area::Extent;
use crate::error::{check_fraction, check_range};

// The index under a point's seed of each choice that is made about it.
const KEEP: u64 = 0;
const ERASE: u64 = 1;
const YAW: u64 = 2;
const SCALE: u64 = 3;
const JITTER: [u64; 2] = [4, 5];
const PART: u64 = 6;

/// The most instances that one call may try.
const MAX_INSTANCES: u64 = 1 << 24;

/// Places instances, as a function of seed and place alone.
///
/// An endless pattern is thinned to the density and the least distance first, and only then cut by
/// the area, its weight and its filter. So any part can be scattered alone, and a change in one
/// place moves nothing elsewhere.
///
/// ```
/// use hf_brush::{Area, Scatter};
/// use hf_grid::{Heightfield, Seed};
///
/// let pines = Scatter::new(Seed::new(7).named("pines"), 0.02)?.with_min_distance(3.0)?;
/// let wood = pines.place(&Heightfield::flat(4.0)?, Area::rect([0.0, 0.0], [200.0, 200.0])?, ())?;
/// assert!(wood.len().abs_diff(800) < 30);
/// assert!(wood.iter().all(|pine| pine.position()[1] == 4.0));
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scatter {
    seed: Seed,
    density: f32,
    min_distance: f32,
    jitter: f32,
    scale: [f32; 2],
    yaw: [f32; 2],
    alignment: f32,
    clumps: Option<Patches>,
    part: [f32; 2],
}

impl Default for Scatter {
    /// One instance in 100 m², upright, at any yaw and a scale of 1, with full jitter.
    fn default() -> Self {
        Self {
            seed: Seed::default(),
            density: 0.01,
            min_distance: 0.0,
            jitter: 1.0,
            scale: [1.0; 2],
            yaw: [0.0, TAU],
            alignment: 0.0,
            clumps: None,
            part: [0.0, 1.0],
        }
    }
}

impl Scatter {
    /// Takes the instances per square metre, or per cell on a layer, from 10⁻⁸ to 200. Give each
    /// scatter its own seed, or their places and IDs will be the same.
    pub fn new(seed: impl Into<Seed>, density: f32) -> Result<Self, InvalidValue> {
        let seed = seed.into();
        let density = InvalidValue::check("density", density, 1e-8..=200.0, "per m² or cell")?;
        Ok(Self { seed, density, ..Self::default() })
    }

    /// Sets the least distance between instances, seen from above. It wins over the density, which
    /// can be at most [`PoissonDisc::PACKING`] over its square.
    pub fn with_min_distance(self, metres: f32) -> Result<Self, InvalidValue> {
        let min_distance = InvalidValue::check("least distance", metres, 0.0..=1e4, "m")?;
        Ok(Self { min_distance, ..self })
    }

    /// Sets how far instances stray, from 0, which is as even as can be, to 1, which uses all the
    /// room that the least distance or the cell leaves.
    pub fn with_jitter(self, fraction: f32) -> Result<Self, InvalidValue> {
        Ok(Self { jitter: check_fraction("jitter", fraction)?, ..self })
    }

    /// Sets the range that scales are drawn from. Fails unless it runs forwards, within 0.001 to
    /// 10,000.
    pub fn with_scale(self, range: RangeInclusive<f32>) -> Result<Self, InvalidValue> {
        Ok(Self {
            scale: check_range(["least scale", "greatest scale"], range, 0.001..=1e4, "")?,
            ..self
        })
    }

    /// Sets the range that yaws are drawn from, counter-clockwise seen from above, within two turns of 0.
    pub fn with_yaw(self, radians: RangeInclusive<f32>) -> Result<Self, InvalidValue> {
        Ok(Self {
            yaw: check_range(
                ["least yaw", "greatest yaw"],
                radians,
                -2.0 * TAU..=2.0 * TAU,
                "radians",
            )?,
            ..self
        })
    }

    /// Sets how far instances lean with the ground, from 0, upright, to 1, along its normal.
    pub fn with_alignment(self, fraction: f32) -> Result<Self, InvalidValue> {
        Ok(Self { alignment: check_fraction("alignment", fraction)?, ..self })
    }

    /// Keeps instances to clumps about `size` metres across, which cover from 0 to 1 of the land and
    /// thin out towards their edges. The density is that in the heart of a clump.
    pub fn with_clumps(self, size: f32, cover: f32) -> Result<Self, InvalidValue> {
        let clumps = Patches::new(self.seed.named("clumps"), size, cover)?.with_fade(0.4)?;
        Ok(Self { clumps: Some(clumps), ..self })
    }

    /// Keeps a part of the pattern, between 0 and 1. To mix models, give each the same scatter with a
    /// part of its own, such as 0 to 0.7 and 0.7 to 1. They then keep their distance from each other.
    pub fn with_part(self, range: RangeInclusive<f32>) -> Result<Self, InvalidValue> {
        Ok(Self { part: check_range(["start", "end"], range, 0.0..=1.0, "")?, ..self })
    }

    /// What the clumps and the part leave of a point's weight.
    #[inline]
    fn share_at(&self, seed: Seed, place: [f32; 2]) -> f32 {
        let [start, end] = self.part;
        match self.part == [0.0, 1.0] || (start..end).contains(&seed.mix(PART).unit()) {
            true => self.clumps.map_or(1.0, |clumps| clumps.weight(place)),
            false => 0.0,
        }
    }

    /// An upright instance at the origin.
    #[inline]
    fn instance(&self, seed: Seed) -> Instance {
        let draw = |[least, most]: [f32; 2], index| least + (most - least) * seed.mix(index).unit();
        Instance {
            seed,
            position: [0.0; 3],
            up: [0.0, 1.0, 0.0],
            yaw: draw(self.yaw, YAW),
            scale: draw(self.scale, SCALE),
            alignment: self.alignment,
        }
    }

    fn pattern(&self, per_square_metre: f32) -> Result<Pattern, InvalidValue> {
        let distance = (PoissonDisc::PACKING / per_square_metre).sqrt().max(self.min_distance);
        // Two points that each stray within a square of this half-side stay far enough apart.
        let stray = f64::from(self.jitter * (distance - self.min_distance)) / 8f64.sqrt();
        Ok(Pattern {
            disc: PoissonDisc::new(self.seed, distance)?,
            distance,
            stray,
            points: Vec::new(),
        })
    }
}

/// The endless pattern of a scatter, with its jitter.
#[derive(Clone)]
struct Pattern {
    disc: PoissonDisc,
    distance: f32,
    stray: f64,
    points: Vec<SeededPoint>,
}

impl Pattern {
    /// The side of the squares that the work is split into.
    fn tile_size(&self) -> f32 {
        self.distance * 178.0
    }

    /// About how many points [`Self::near`] works through.
    fn cost(&self, [min, max]: Extent) -> u64 {
        let [across, down] = [0, 1].map(|i| (max[i] - min[i]) / f64::from(self.distance) + 1.0);
        (across * down * f64::from(PoissonDisc::PACKING)) as u64 + 1
    }

    /// The points in an extent, and some round it.
    fn near(&mut self, [min, max]: Extent) -> Result<&[SeededPoint], GridError> {
        // A place that is rounded to f32 later may cross the extent's edge.
        let margin = |v: f64| self.stray + v.abs() * 2e-7 + 1e-6;
        self.disc.points(
            min.map(|v| v - margin(v)),
            max.map(|v| v + margin(v)),
            &mut self.points,
        )?;
        for point in self.points.iter_mut().filter(|_| self.stray > 0.0) {
            for (place, index) in point.position.iter_mut().zip(JITTER) {
                *place += self.stray * f64::from(2.0 * point.seed.mix(index).unit() - 1.0);
            }
        }
        Ok(&self.points)
    }
}
