//! The rules of a filter that read the ground's form, or only the place.

use std::f32::consts::{PI, TAU};

use hf_grid::{InvalidValue, Noise, Seed};

use super::Band;
use crate::Curve;
use crate::error::check_fraction;

/// Ground with less rise per metre than this faces less and less of any way.
const LEVEL: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct FormRules {
    pub curvature: Option<Band>,
    /// The middle of the directions, and a band of angles round that.
    pub facing: Option<(f32, Band)>,
    pub patches: Option<Patches>,
}

impl FormRules {
    pub fn is_open(&self) -> bool {
        self.curvature.is_none() && self.facing.is_none() && self.patches.is_none()
    }

    /// `rise` is the ground's per metre, along x and along z.
    pub fn weight(&self, place: [f32; 2], rise: [f32; 2], curvature: impl FnOnce() -> f32) -> f32 {
        let by_facing = self.facing.map_or(1.0, |(middle, band)| {
            let turn = libm::atan2f(rise[0], rise[1]) - middle;
            let off = (turn - TAU * (turn / TAU).round()).abs().min(PI);
            let steepness = (rise[0] * rise[0] + rise[1] * rise[1]).sqrt();
            band.weight(off) * (1.0 - Curve::Smooth.at(steepness / LEVEL))
        });
        by_facing
            * self.curvature.map_or(1.0, |band| band.weight(curvature()))
            * self.patches.map_or(1.0, |patches| patches.weight(place))
    }
}

/// How fast the slope falls away round a sample, per metre, from its neighbours along x and along z.
pub(super) fn curvature(own: f32, [west, east, north, south]: [f32; 4], spacing: [f32; 2]) -> f32 {
    ((own - west) + (own - east)) / (spacing[0] * spacing[0])
        + ((own - north) + (own - south)) / (spacing[1] * spacing[1])
}

/// Random patches that cover a share of the land.
///
/// ```
/// let glades = hf_brush::Patches::new(7, 40.0, 0.3)?;
/// let places = (0..10_000).map(|index| [(index % 100) as f32 * 17.0, (index / 100) as f32 * 17.0]);
/// let covered = places.map(|place| glades.weight(place)).sum::<f32>() / 10_000.0;
/// assert!((covered - 0.3).abs() < 0.03);
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patches {
    noise: Noise,
    cover: f32,
    fade: f32,
}

impl Patches {
    /// The standard deviation of the noise.
    const SPREAD: f32 = 0.121;

    /// Patches about `size` metres across, from 1 cm to 100 km, that cover from 0 to 1 of the land.
    /// Their fade is 0.2.
    pub fn new(seed: impl Into<Seed>, size: f32, cover: f32) -> Result<Self, InvalidValue> {
        let size = InvalidValue::check("size", size, 0.01..=1e5, "m")?;
        let noise = Noise::new(seed, 1.5 * size)?.with_octaves(3)?;
        Ok(Self { noise, cover: check_fraction("cover", cover)?, fade: 0.2 })
    }

    /// Sets the share of the land, from 0 to 1, that lies in their soft edges.
    pub fn with_fade(self, fraction: f32) -> Result<Self, InvalidValue> {
        Ok(Self { fade: check_fraction("fade", fraction)?, ..self })
    }

    /// 1 inside a patch, and 0 outside.
    pub fn weight(&self, place: impl Into<[f32; 2]>) -> f32 {
        // The noise is about normal, so this is the share of the land where it is lower.
        let rank = 0.5 + 0.5 * libm::erff(self.noise.at(place) / (Self::SPREAD * 2f32.sqrt()));
        match self.fade.min(2.0 * self.cover).min(2.0 - 2.0 * self.cover) {
            0.0 => f32::from(rank < self.cover || self.cover == 1.0),
            fade => Curve::Smooth.at((rank - self.cover) / fade + 0.5),
        }
    }
}
