mod fill;
mod lattice;
mod octave;
mod run;
mod scattered;

use crate::{InvalidValue, Seed};
use lattice::{Lattice, wrap};

const MAX_OCTAVES: usize = 16;

/// What one octave of [`Noise`] is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize, serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum NoiseKind {
    /// Random values, blended with smoothstep. It is the quickest, and a little blocky.
    Value,
    /// Random slopes (Perlin, 2002): rolling hills.
    #[default]
    Gradient,
    /// The distance to the nearest of scattered points (Worley, 1996): cells with creases between.
    Cellular,
}

/// Seeded fractal noise in `-1..=1`. Each octave has half the wavelength of the one before.
///
/// Places are in metres, or in any one unit, such as a texture's pixels.
///
/// ```
/// use hf_grid::{Noise, Seed};
///
/// let noise = Noise::new(Seed::new(7), 20.0)?.with_period([75.0, 33.0])?;
/// assert_eq!(noise.at([1.5, 2.0]), noise.at([76.5, -31.0]));
/// assert_ne!(noise.at([1.5, 2.0]), noise.at([9.5, 2.0]));
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    seed: Seed,
    kind: NoiseKind,
    wavelength: [f32; 2],
    octaves: u32,
    gain: f32,
    ridged: bool,
    warp: f32,
    period: Option<[f32; 2]>,
}

impl Default for Noise {
    /// Four octaves of gradient noise, with a wavelength of 64 m and a gain of 0.5.
    fn default() -> Self {
        Self {
            seed: Seed::default(),
            kind: NoiseKind::Gradient,
            wavelength: [64.0; 2],
            octaves: 4,
            gain: 0.5,
            ridged: false,
            warp: 0.0,
            period: None,
        }
    }
}

fn check_lengths(name: &'static str, lengths: [f32; 2]) -> Result<[f32; 2], InvalidValue> {
    let check = |metres| InvalidValue::check(name, metres, 0.001..=1e6, "m");
    Ok([check(lengths[0])?, check(lengths[1])?])
}

impl Noise {
    /// The default noise with this seed and wavelength. Fails unless that is from 1 mm to 1,000 km.
    pub fn new(seed: impl Into<Seed>, wavelength: f32) -> Result<Self, InvalidValue> {
        let seed = seed.into();
        Self { seed, ..Self::default() }.with_wavelength([wavelength; 2])
    }

    /// Sets the first octave's lattice spacing along x and z, from 1 mm to 1,000 km.
    pub fn with_wavelength(self, metres: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        Ok(Self { wavelength: check_lengths("wavelength", metres.into())?, ..self })
    }

    /// Sets what the octaves are made of.
    pub fn with_kind(self, kind: NoiseKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets the number of octaves, from 1 to 16.
    pub fn with_octaves(self, octaves: u32) -> Result<Self, InvalidValue> {
        InvalidValue::check("octaves", octaves as f32, 1.0..=MAX_OCTAVES as f32, "")?;
        Ok(Self { octaves, ..self })
    }

    /// Sets each octave's amplitude as a fraction of the one before. Fails unless it is from 0 to 1.
    pub fn with_gain(self, gain: f32) -> Result<Self, InvalidValue> {
        Ok(Self { gain: InvalidValue::check("gain", gain, 0.0..=1.0, "")?, ..self })
    }

    /// Sets whether each octave is folded, so that its zeros become sharp crests.
    pub fn with_ridges(self, ridged: bool) -> Self {
        Self { ridged, ..self }
    }

    /// Sets how far along each axis a second, smooth noise may push the place that is read. Fails
    /// unless it is from 0 to 1,000,000 m.
    pub fn with_warp(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { warp: InvalidValue::check("warp", metres, 0.0..=1e6, "m")?, ..self })
    }

    /// Makes the noise repeat, with no seam, at any distances along x and z. Each octave's
    /// wavelength is rounded so that a whole number of them fits. Fails at a distance that would be no
    /// valid wavelength.
    pub fn with_period(self, metres: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        Ok(Self { period: Some(check_lengths("period", metres.into())?), ..self })
    }

    /// The noise at a point. It is 0 at a point that is not finite. For a grid of points,
    /// [`fill`](Self::fill) is many times quicker.
    pub fn at(&self, point: impl Into<[f32; 2]>) -> f32 {
        let mut place = point.into().map(f64::from);
        if !place.iter().all(|v| v.is_finite()) {
            return 0.0;
        }
        place = self.wrapped(place);
        if self.is_separable() {
            // The sums are made in the order that is quickest for a grid.
            let (mut base, mut changes) = (0.0, [0.0; MAX_OCTAVES]);
            for ((lattice, amplitude), slot) in self.lattices().zip(&mut changes) {
                let [start, change] = lattice.parts(self.kind, place, amplitude);
                base += if self.ridged { amplitude } else { start };
                *slot = if self.ridged { (start + change).abs() * -2.0 } else { change };
            }
            return changes[..self.octaves as usize].iter().fold(base, |sum, change| sum + change);
        }
        if self.warp > 0.0 {
            place = self.warped(&self.warp_lattices(), place);
        }
        let octave = |(lattice, amplitude): (Lattice, f32)| {
            self.shaped(lattice.at(self.kind, place), amplitude)
        };
        self.lattices().map(octave).fold(0.0, |sum, value| sum + value)
    }

    /// Whether the work for a column of a grid serves all its rows.
    fn is_separable(&self) -> bool {
        self.kind != NoiseKind::Cellular && self.warp == 0.0
    }

    fn lattice(&self, seed: Seed, octave: u32) -> Lattice {
        let wavelength = self.wavelength.map(|w| f64::from(w) / f64::from(1 << octave));
        Lattice::new(seed, wavelength, self.period)
    }

    /// Each octave, with its amplitude.
    fn lattices(&self) -> impl Iterator<Item = (Lattice, f32)> {
        let amplitudes = std::iter::successors(Some(1.0), |a| Some(a * self.gain));
        let amplitudes = amplitudes.take(self.octaves as usize);
        // The margin keeps rounding from carrying a sum past 1.
        let scale = 0.999_99 / amplitudes.clone().sum::<f32>();
        (0..)
            .zip(amplitudes)
            .map(move |(i, a)| (self.lattice(self.seed.mix(i.into()), i), a * scale))
    }

    fn warp_lattices(&self) -> [Lattice; 2] {
        [u64::MAX, u64::MAX - 1].map(|index| self.lattice(self.seed.mix(index), 0))
    }

    #[inline(always)]
    fn warped(&self, [across, down]: &[Lattice; 2], place: [f64; 2]) -> [f64; 2] {
        let dx = across.at(NoiseKind::Gradient, place) * self.warp;
        let dz = down.at(NoiseKind::Gradient, place) * self.warp;
        self.wrapped([place[0] + f64::from(dx), place[1] + f64::from(dz)])
    }

    #[inline(always)]
    fn wrapped(&self, [x, z]: [f64; 2]) -> [f64; 2] {
        match self.period {
            Some([across, down]) => [wrap(x, across), wrap(z, down)],
            None => [x, z],
        }
    }

    #[inline(always)]
    fn shaped(&self, value: f32, amplitude: f32) -> f32 {
        if self.ridged { (1.0 - 2.0 * value.abs()) * amplitude } else { value * amplitude }
    }
}
