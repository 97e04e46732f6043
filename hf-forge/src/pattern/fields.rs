//! Patterns that are functions of the place, and not lists of marks.

use fearless_simd::dispatch;
use hf_grid::Seed;

use super::common::heading;
use crate::paint::field::{DEVIATION, Field, Octaves};
use crate::paint::{Block, Print, SIDE, Tiling, clamp, ease};
use crate::recipe::settings::settings;

settings! {
    /// Patches of noise: stains, moss, drifts. It makes the most natural mask.
    Clouds {
        /// The coarsest octave's cells across the tile.
        scale: u32 = 5, 1..=256;
        /// How many times as wide as tall they are.
        stretch: f32 = 1.0, 0.03..=32;
        /// How much fine detail they have.
        detail: f32 = 0.6, 0..=1;
        /// About how much of the tile they cover.
        coverage: f32 = 0.5, 0..=1;
        /// How far their edges fade.
        softness: f32 = 0.4, 0..=1;
    }
}

settings! {
    /// Parallel ridges: furrows, dunes, strata.
    Waves {
        /// How many there are across the tile. It and the angle are rounded so that they repeat.
        count: u32 = 6, 1..=128;
        /// Where the ridges run, in degrees: 0 is across and 90 is up and down.
        angle: f32 = 0.0, -360..=360;
        /// How many waves' widths they wander by.
        wobble: f32 = 0.3, 0..=4;
        /// The cells across the tile of the noise that they wander by.
        scale: u32 = 4, 1..=64;
        /// Moves each crest towards one of its troughs.
        skew: f32 = 0.0, -0.9..=0.9;
        /// How much of each wave is drawn, from its crest down.
        coverage: f32 = 1.0, 0..=1;
        /// How far that edge fades.
        softness: f32 = 0.3, 0..=1;
    }
}

/// Turns a value into cover.
#[derive(Clone, Copy)]
struct Threshold {
    level: f32,
    sharpness: f32,
}

impl Threshold {
    /// The value changes by about `slope` from pixel to pixel.
    fn new(tiling: Tiling, coverage: f32, level: f32, width: f32, slope: f32) -> Self {
        let level = match coverage {
            0.0 => 1e3,
            1.0 => -1e3,
            _ => level,
        };
        Self { level, sharpness: if tiling.is_pixel { 1e6 } else { 1.0 / width.max(slope) } }
    }

    #[inline(always)]
    fn cover(self, value: f32) -> f32 {
        ease((value - self.level) * self.sharpness + 0.5)
    }
}

pub(crate) struct CloudField(Field, Threshold);

impl Clouds {
    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> CloudField {
        let cells = [self.scale as f32, self.scale as f32 * self.stretch];
        let octaves = Octaves { cells, ..Octaves::new(1.0, 6, 0.25 + 0.6 * self.detail) };
        // The logit is within a few hundredths of the normal distribution's quantile.
        let odds = clamp((1.0 - self.coverage) / self.coverage.max(1e-6), 1e-3, 1e3);
        let (level, slope) =
            (libm::logf(odds) * 0.59 * DEVIATION, cells[0].max(cells[1]) * 2.0 / tiling.side());
        let threshold = Threshold::new(tiling, self.coverage, level, self.softness * 1.5, slope);
        CloudField(Field::new(tiling, seed, octaves), threshold)
    }
}

impl CloudField {
    pub fn draw(&self, block: Block, print: &mut Print) {
        self.0.fill(block, &mut print.tone, &mut print.spare[0]);
        let (threshold, foot) = (self.1, clamp(self.1.level, -1.0, 0.6));
        let planes =
            print.tone[block.used()].iter_mut().zip(&mut print.cover[..]).zip(&mut print.shape[..]);
        dispatch!(block.tiling.level, _simd => {
            for ((tone, cover), shape) in planes {
                *cover = threshold.cover(*tone);
                *tone = (*tone - foot) * (1.0 / (1.0 - foot));
                *shape = 0.3 + 0.7 * *tone;
            }
        });
    }
}

pub(crate) struct WaveField {
    /// Whole waves across and down the tile.
    counts: [i32; 2],
    wander: Field,
    wobble: f32,
    crest: f32,
    threshold: Threshold,
}

impl Waves {
    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> WaveField {
        let across = heading(self.angle).perp() * self.count as f32;
        let slope = self.count as f32 * 2.5 / tiling.side();
        WaveField {
            counts: across.to_array().map(|count| (count + 0.5).floor() as i32),
            wander: Field::new(tiling, seed, Octaves::new(self.scale as f32, 4, 0.33)),
            wobble: self.wobble,
            crest: 0.5 + self.skew / 2.0,
            threshold: Threshold::new(
                tiling,
                self.coverage,
                ease(1.0 - self.coverage),
                self.softness,
                slope,
            ),
        }
    }
}

impl WaveField {
    pub fn draw(&self, block: Block, print: &mut Print) {
        self.wander.fill(block, &mut print.tone, &mut print.spare[0]);
        let size = block.tiling.size as i32;
        let [columns, rows] = [0, 1].map(|axis| {
            let phase =
                |i: usize| ((block.origin[axis] + i) as i32 * self.counts[axis]).rem_euclid(size);
            std::array::from_fn::<_, SIDE, _>(|i| phase(i) as f32 / size as f32)
        });
        let (wobble, crest, threshold) = (self.wobble, self.crest, self.threshold);
        let (tones, covers, shapes) = (&mut **print.tone, &mut **print.cover, &mut **print.shape);
        dispatch!(block.tiling.level, _simd => {
            for (y, row) in rows.into_iter().enumerate().take(block.extent(1)) {
                for (x, column) in columns.into_iter().enumerate() {
                    let i = y % SIDE * SIDE + x;
                    let phase = column + row + tones[i] * wobble;
                    let phase = phase - phase.floor();
                    let (up, down) = (phase * (1.0 / crest), (1.0 - phase) * (1.0 / (1.0 - crest)));
                    let wave = ease(if up < down { up } else { down });
                    (tones[i], covers[i], shapes[i]) = (0.15 + 0.7 * wave, threshold.cover(wave), wave);
                }
            }
        });
    }
}
