//! Replaces each pixel with one of a fixed list of colours.

use fearless_simd::dispatch;

use super::{SIDE, Tiling, each};
use crate::Color;

/// How much the eye makes of a difference in red, green and blue.
const WEIGHTS: [i32; 3] = [3, 4, 2];
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
const CACHE_BITS: u32 = 13;

pub(crate) struct Snapper {
    channels: [Vec<i32>; 3],
    dithers: bool,
}

/// A colour, the two that stand in for it, and the 256ths that go to the second.
#[derive(Clone, Copy)]
struct Choice([u8; 3], [[u8; 3]; 2], u8);

impl Snapper {
    pub const MAX_COLORS: usize = 256;

    pub fn new(colors: &[Color], dithers: bool) -> Self {
        let channel = |i: usize| colors.iter().map(|color| color.rgb()[i].into()).collect();
        Self { channels: [0, 1, 2].map(channel), dithers }
    }

    pub fn apply(&self, tiling: Tiling, colors: &mut [[u8; 4]]) {
        let bands = colors.chunks_mut(tiling.size * SIDE).enumerate().collect();
        each(bands, |cache: &mut Vec<Option<Choice>>, (band, colors): (usize, &mut [[u8; 4]])| {
            cache.resize(1 << CACHE_BITS, None);
            dispatch!(tiling.level, _simd => {
                for (y, row) in (band * SIDE..).zip(colors.chunks_exact_mut(tiling.size)) {
                    for (x, [rgb @ .., _]) in row.iter_mut().enumerate() {
                        let bits = u32::from_le_bytes([rgb[0], rgb[1], rgb[2], 0]);
                        let slot = &mut cache[(bits.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
                        let Choice(_, pair, share) = match *slot {
                            Some(known) if known.0 == *rgb => known,
                            _ => *slot.insert(self.choose(*rgb)),
                        };
                        *rgb = pair[usize::from(share > 0 && threshold([x, y], tiling.size) < share)];
                    }
                }
            });
        });
    }

    #[inline(always)]
    fn choose(&self, color: [u8; 3]) -> Choice {
        let wanted = color.map(i32::from);
        let first = self.nearest(wanted);
        let (mut second, mut share) = (first, 0);
        if self.dithers {
            second = self.nearest([0, 1, 2].map(|i| 3 * wanted[i] - 2 * first[i]));
            let dot = |to: [i32; 3]| -> i32 {
                (0..3).map(|i| WEIGHTS[i] * (to[i] - first[i]) * (second[i] - first[i])).sum()
            };
            share = (dot(wanted) * 256 / dot(second).max(1)).clamp(0, 255);
        }
        Choice(color, [first, second].map(|rgb| rgb.map(|channel| channel as u8)), share as u8)
    }

    /// Ties go to the colour that is listed first.
    #[inline(always)]
    fn nearest(&self, [r, g, b]: [i32; 3]) -> [i32; 3] {
        let ([reds, greens, blues], mut best) = (&self.channels, u32::MAX);
        for (index, ((red, green), blue)) in (0..).zip(reds.iter().zip(greens).zip(blues)) {
            let (r, g, b) = (red - r, green - g, blue - b);
            let distance = WEIGHTS[0] * r * r + WEIGHTS[1] * g * g + WEIGHTS[2] * b * b;
            best = best.min((distance as u32) << 8 | index);
        }
        let index = (best & 0xff) as usize;
        [reds[index], greens[index], blues[index]]
    }
}

/// Bayer's matrix repeats only on sizes that 4 divides. Others get the R2 lattice (Roberts, 2018),
/// rounded to fit them.
#[inline(always)]
fn threshold([x, y]: [usize; 2], size: usize) -> u8 {
    if size.is_multiple_of(4) {
        return BAYER[y % 4][x % 4] * 16 + 8;
    }
    let [across, down] = [755, 570].map(|thousandths| (size * thousandths + 500) / 1000);
    (((across * x + down * y) % size * 256 + 128) / size) as u8
}
