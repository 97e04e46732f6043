use fearless_simd::{f32x8, prelude::*, u32x8};

use super::mark::unit;
use crate::Palette;

/// A palette as a table.
pub(crate) struct Ramp([[u8; 4]; 256]);

impl Ramp {
    /// With `shades`, it goes in that many steps.
    pub fn new(palette: &Palette, shades: Option<u32>) -> Self {
        Self(std::array::from_fn(|index| {
            let stepped = |steps: u32| (index as u32 * steps / 256) as f32 / (steps - 1) as f32;
            let [r, g, b] = palette.at(shades.map_or(index as f32 / 255.0, stepped)).rgb();
            [r, g, b, 255]
        }))
    }

    #[inline(always)]
    pub fn at(&self, index: u8) -> [u8; 4] {
        self.0[usize::from(index)]
    }

    #[inline(always)]
    pub(super) fn colors<S: Simd>(&self, tones: f32x8<S>) -> [f32x8<S>; 3] {
        let mut words = (unit(tones) * 255.0 + 8_388_608.0).to_bits().to_array();
        for word in &mut words {
            *word = u32::from_le_bytes(self.at(*word as u8));
        }
        let words = u32x8::load_array(tones.simd, words);
        [channel(words), channel(words >> 8), channel(words >> 16)]
    }
}

/// The low byte of each word, from 0 to 1.
#[inline(always)]
pub(crate) fn channel<S: Simd>(words: u32x8<S>) -> f32x8<S> {
    (words & 0xff).cast_signed().to_float::<f32x8<S>>() * (1.0 / 255.0)
}
