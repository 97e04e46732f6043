//! Bent, tapered strokes.

use glam::Vec2;
use hf_grid::Seed;

use super::budget::Budget;
use super::common::heading;
use super::dice::Dice;
use super::scatter::scatter;
use crate::Problem;
use crate::paint::Tiling;
use crate::paint::mark::{Graded, Mark};
use crate::paint::marks::{Marks, Wear};
use crate::recipe::settings::settings;

settings! {
    /// Blades, straws, leaves, scratches or stains.
    Streaks {
        /// How many tufts there are on a tile.
        count: u32 = 160, 0..=20000;
        /// How many strokes fan out from each.
        tuft: u32 = 1, 1..=12;
        /// The length of the longest.
        length: f32 = 0.12, 0.002..=1;
        /// The width of the widest.
        width: f32 = 0.012, 0.001..=0.25;
        /// How much smaller the smallest is.
        size_jitter: f32 = 0.5, 0..=1;
        /// Where they point, in degrees: 0 is right and 90 up.
        angle: f32 = 90.0, -360..=360;
        /// How many degrees they stray to either side. 180 is every way.
        angle_jitter: f32 = 20.0, 0..=180;
        /// How many degrees they may curve by.
        bend: f32 = 30.0, 0..=180;
        /// How much they narrow towards the tip.
        taper: f32 = 0.85, 0..=1;
        /// Where they are widest: 0 for a blade, and about 0.4 for a leaf.
        belly: f32 = 0.0, 0..=0.9;
        /// How much further along the palette the tip is than the root.
        gradient: f32 = 0.4, -1..=1;
        /// How far their edges fade.
        softness: f32 = 0.0, 0..=1;
        /// How much of the palette they span.
        tone_jitter: f32 = 0.5, 0..=1;
        /// From wholly random places to evenly spread ones.
        evenness: f32 = 0.4, 0..=1;
    }
}

impl Streaks {
    fn segments(&self) -> u32 {
        ((self.length * 30.0) as u32).clamp(if self.belly > 0.0 { 6 } else { 3 }, 14)
    }

    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Result<Marks, Problem> {
        if u64::from(self.count * self.tuft * self.segments()) > Budget::MARKS {
            return Err(Budget::overdrawn());
        }
        let make = |place, dice: Dice, marks: &mut Vec<Mark>| {
            for blade in 0..self.tuft {
                let own = dice.part(blade);
                let fan = (blade as f32 + own.unit(10)) / self.tuft as f32 * 2.0 - 1.0;
                let aside = heading(self.angle - 90.0 * fan.signum()) * fan.abs() * self.width;
                let root = place + aside * (tiling.side() * (self.tuft - 1) as f32 * 0.3);
                let tone = 0.5 + self.tone_jitter * (0.3 * dice.signed(0) + 0.2 * own.signed(11));
                self.stroke(
                    tiling,
                    own,
                    tiling.centred(root),
                    [fan, tone, dice.unit(1) * 0.4],
                    marks,
                );
            }
        };
        let (wear, spread) = (Wear::default(), (self.count, self.evenness));
        Ok(Marks::new(scatter(tiling, Dice(seed), spread, make, |mark| wear.footprint(mark)), wear))
    }

    /// Adds one stroke, which strays by `fan` from -1 to 1 and rises by 0.4 from `foot`.
    pub(super) fn stroke(
        &self,
        tiling: Tiling,
        dice: Dice,
        root: Vec2,
        [fan, tone, foot]: [f32; 3],
        marks: &mut Vec<Mark>,
    ) {
        let (scale, count) =
            (tiling.side() * (1.0 - self.size_jitter * dice.unit(0)), self.segments());
        let curl = if self.tuft > 1 { fan } else { dice.signed(1) };
        let (step, turn) = (1.0 / count as f32, heading(self.bend * curl / count as f32));
        let radius = |along: f32| {
            let past = along - self.belly;
            let from_belly = if past < 0.0 { past / self.belly } else { past / (1.0 - self.belly) };
            self.width / 2.0
                * scale.max(tiling.side() * 0.5)
                * (1.0 - self.taper * from_belly * from_belly)
        };
        let length = (self.length * scale * step).max(1e-3);
        let (mut from, mut ahead) = (root, heading(self.angle + self.angle_jitter * fan));
        for segment in 0..count {
            let (start, to) = (segment as f32 * step, from + ahead * length);
            let mut mark = Mark::stroke([from, to], [radius(start), radius(start + step)]);
            let (middle, slope) = (start + step / 2.0, ahead * (step / length.max(0.5)));
            let rising = |base: f32, rise: f32, swell| Graded {
                slope: slope * rise,
                ..Graded::new(base + rise * middle, swell)
            };
            mark.tone = rising(tone - self.gradient / 2.0, self.gradient, 0.0);
            mark.height = rising(foot, 0.4, 0.25);
            mark.blur += self.softness * radius(self.belly);
            marks.push(mark);
            (from, ahead) = (to, ahead.rotate(turn));
        }
    }
}
