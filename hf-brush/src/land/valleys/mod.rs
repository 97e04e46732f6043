//! Whole-basin erosion that keeps to a design.

mod carving;
mod gullies;
mod relief;
mod sediment;
mod stage;

pub use carving::Carving;
pub use relief::ValleyRelief;

use hf_grid::{InvalidValue, Noise, Seed, WORLD_LIMIT};

use super::Lattice;
use crate::error::{check_fraction, report};
use crate::{BrushError, Progress};

/// Carves branching valleys into a design, and leaves sharp ridges between them.
///
/// Streams cut by [stream power](crate::StreamPower), while uplift restores what the design has
/// lost. It solves for the balance of the two, first on a coarse lattice and then on finer ones. So
/// the land stays high where the design is, and level ground far from any slope stays level.
///
/// ```
/// use hf_brush::{Lattice, Valleys};
///
/// let lattice = Lattice::new([65, 65], [10.0, 10.0])?;
/// let cone = |[x, z]: [f32; 2]| (150.0 - (x - 320.0).hypot(z - 320.0) / 2.0).max(0.0);
/// let design: Vec<f32> = (0..65 * 65).map(|sample| cone(lattice.position(sample))).collect();
/// let mut heights = design.clone();
/// Valleys::default().apply(lattice, &mut heights, ())?;
///
/// let deepest = design.iter().zip(&heights).map(|(old, new)| old - new).fold(0.0, f32::max);
/// assert!(deepest > 15.0 && heights.iter().any(|&height| height > 110.0));
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Valleys {
    seed: Seed,
    strength: f32,
    size: Option<f32>,
    diffusion: f32,
    deposition: f32,
    hardness: f32,
    talus: f32,
    sea: Option<f32>,
}

impl Default for Valleys {
    /// A strength of 1, a diffusion of 0.3, a deposition of 0.5, a hardness of 0.3 and a talus of 45°.
    fn default() -> Self {
        Self {
            seed: Seed::default(),
            strength: 1.0,
            size: None,
            diffusion: 0.3,
            deposition: 0.5,
            hardness: 0.3,
            talus: 45f32.to_radians(),
            sea: None,
        }
    }
}

impl Valleys {
    /// Decides where the valleys run.
    pub fn with_seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Sets how deep the valleys are, from 0, which changes nothing, to 4.
    pub fn with_strength(self, strength: f32) -> Result<Self, InvalidValue> {
        Ok(Self { strength: InvalidValue::check("strength", strength, 0.0..=4.0, "")?, ..self })
    }

    /// Sets about how wide the largest valleys are, from 0.1 m up. Larger forms of the design stay.
    /// By default it is a quarter of the lattice's shorter side.
    pub fn with_size(self, metres: f32) -> Result<Self, InvalidValue> {
        let size = Some(InvalidValue::check("size", metres, 0.1..=WORLD_LIMIT, "m")?);
        Ok(Self { size, ..self })
    }

    /// Sets how much soil creeps, from 0, for crags and fine gullies, to 1, for rounded hills.
    pub fn with_diffusion(self, fraction: f32) -> Result<Self, InvalidValue> {
        Ok(Self { diffusion: check_fraction("diffusion", fraction)?, ..self })
    }

    /// Sets how much sediment settles on valley floors and in lakes, from 0 to 1.
    pub fn with_deposition(self, fraction: f32) -> Result<Self, InvalidValue> {
        Ok(Self { deposition: check_fraction("deposition", fraction)?, ..self })
    }

    /// Sets how much harder some beds of rock are than others, from 0 to 1. Hard beds stand out as
    /// cliffs and steps.
    pub fn with_hardness(self, fraction: f32) -> Result<Self, InvalidValue> {
        Ok(Self { hardness: check_fraction("hardness", fraction)?, ..self })
    }

    /// Sets the steepest side that a valley gets, unless the design is steeper there. Fails unless it
    /// is from 0.01 to 1.57 radians.
    pub fn with_talus(self, radians: f32) -> Result<Self, InvalidValue> {
        let talus = InvalidValue::check("talus angle", radians, 0.01..=1.57, "radians")?;
        Ok(Self { talus, ..self })
    }

    /// Makes rivers end at a sea, whose bed stays as it is. Fails beyond 10,000 km.
    pub fn with_sea(self, level: f32) -> Result<Self, InvalidValue> {
        Ok(Self { sea: Some(InvalidValue::check_place("sea level", level)?), ..self })
    }

    /// Erodes some heights. Fails, with nothing changed, if they do not fit the lattice, if one is
    /// beyond 10,000 km, or if it is cancelled.
    pub fn apply(
        &self,
        lattice: Lattice,
        heights: &mut [f32],
        mut progress: impl Progress,
    ) -> Result<(), BrushError> {
        let mut carving = self.begin(lattice, heights.to_vec())?;
        while !carving.advance() {
            report(&mut progress, (carving.share_done() * 1000.0) as usize, 1000)?;
        }
        heights.copy_from_slice(carving.finish().heights());
        Ok(())
    }

    /// Starts what [`Self::apply`] does, to go on with later.
    pub fn begin(&self, lattice: Lattice, design: Vec<f32>) -> Result<Carving, BrushError> {
        lattice.check_heights(&design)?;
        Ok(Carving::new(*self, lattice, design))
    }

    /// Makes a relief again from the [`heights`](ValleyRelief::heights) that you kept of it. Fails as
    /// [`Self::apply`] does.
    pub fn restore(
        &self,
        lattice: Lattice,
        design: Vec<f32>,
        heights: Vec<f32>,
    ) -> Result<ValleyRelief, BrushError> {
        lattice.check_heights(&design).and(lattice.check_heights(&heights))?;
        Ok(ValleyRelief::new(*self, lattice, design, heights))
    }

    fn size_on(&self, lattice: Lattice) -> f32 {
        let [across, down] = lattice.extent();
        self.size.unwrap_or(across.min(down) / 4.0)
    }
}

fn noise(seed: Seed, wavelength: f32, octaves: u32) -> Noise {
    let noise = Noise::new(seed, wavelength.clamp(0.1, 1e6));
    noise.and_then(|noise| noise.with_octaves(octaves)).expect("its settings are in range")
}
