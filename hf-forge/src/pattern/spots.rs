//! Small spots, and large ones.

use glam::Vec2;
use hf_grid::Seed;

use super::common::{grit, heading};
use super::dice::Dice;
use super::scatter::scatter;
use crate::paint::Tiling;
use crate::paint::mark::{Graded, Mark};
use crate::paint::marks::{Marks, Wear};
use crate::recipe::settings::settings;

settings! {
    /// Dots, pebbles or chips.
    Speckle {
        /// How many there are on a tile.
        count: u32 = 120, 0..=50000;
        /// The width of the largest.
        size: f32 = 0.03, 0.001..=0.5;
        /// How much smaller the smallest is. Small ones are the more common.
        size_jitter: f32 = 0.6, 0..=1;
        /// How many times as long as wide they may be.
        stretch: f32 = 1.4, 1..=8;
        /// The share that have flat faces and corners.
        angular: f32 = 0.0, 0..=1;
        /// How far their edges fade.
        softness: f32 = 0.0, 0..=1;
        /// How much of the palette they span.
        tone_jitter: f32 = 0.8, 0..=1;
        /// From wholly random places to evenly spread ones.
        evenness: f32 = 0.3, 0..=1;
    }
}

settings! {
    /// Patches with uneven outlines: moss, mud, lichen, puddles.
    OrganicBlob {
        /// How many there are on a tile.
        count: u32 = 14, 0..=10000;
        /// The width of the largest.
        size: f32 = 0.2, 0.005..=1;
        /// How much smaller the smallest is.
        size_jitter: f32 = 0.6, 0..=1;
        /// How many times as long as wide they may be.
        stretch: f32 = 1.5, 1..=8;
        /// The depth of their bays and lobes.
        wobble: f32 = 0.6, 0..=1;
        /// How much their outlines are frayed and their faces mottled.
        grain: f32 = 0.5, 0..=1;
        /// How far their edges fade.
        softness: f32 = 0.15, 0..=1;
        /// How much of the palette they span.
        tone_jitter: f32 = 0.5, 0..=1;
        /// From wholly random places to evenly spread ones.
        evenness: f32 = 0.7, 0..=1;
    }
}

/// The axis and the radii of a spot, and its size as a share of the largest.
fn ellipse(dice: Dice, width: f32, jitter: f32, stretch: f32) -> (Vec2, Vec2, f32) {
    let share = (1.0 - jitter * (1.0 - dice.unit(0) * dice.unit(0))).max(0.05);
    let radii = Vec2::new(1.0, 1.0 / (1.0 + (stretch - 1.0) * dice.unit(1)));
    (heading(dice.unit(2) * 360.0), radii * (width * share / 2.0), share)
}

fn lobes(dice: Dice, wobble: f32) -> [Vec2; 3] {
    [dice.point(4) * 0.2, dice.point(6) * 0.22, dice.point(8) * 0.12].map(|lobe| lobe * wobble)
}

impl Speckle {
    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Marks {
        let (width, mut wear) = (self.size * tiling.side(), Wear::default());
        // Only what is large enough to be a stone has a surface.
        if self.size >= 0.04 && self.softness == 0.0 && !tiling.is_pixel {
            (wear.grain, wear.mottle, wear.bump) =
                (Some(grit(tiling, seed, 1.5 / self.size)), 0.16, 0.04);
        }
        let make = |place, dice: Dice, marks: &mut Vec<Mark>| {
            let (axis, radii, share) = ellipse(dice, width, self.size_jitter, self.stretch);
            let centre = tiling.centred(place);
            let mut mark = if dice.unit(10) < self.angular && radii.y > 1.2 {
                let corner = |i: u64| {
                    let on_circle = heading((i as f32 + 0.4 * dice.signed(20 + i)) * -60.0);
                    centre + axis.rotate(on_circle * radii * 1.15)
                };
                let mut chip = Mark::slab(&[0, 1, 2, 3, 4, 5].map(corner), 0.0, 0.3, 0.85);
                chip.height.slope = dice.point(12) * (0.3 * share / radii.x);
                chip
            } else {
                Mark::blob(centre, axis, radii, lobes(dice, 0.3))
            };
            mark.blur += self.softness * radii.y;
            mark.tone = Graded::new(0.45 + 0.5 * self.tone_jitter * dice.signed(3), 0.1);
            (mark.height.base, mark.height.swell) = (0.2 * share, 0.8 * share);
            marks.push(mark);
        };
        let spread = (self.count, self.evenness);
        Marks::new(scatter(tiling, Dice(seed), spread, make, |mark| wear.footprint(mark)), wear)
    }
}

impl OrganicBlob {
    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Marks {
        let width = self.size * tiling.side();
        let wear = Wear {
            grain: (self.grain > 0.0).then(|| grit(tiling, seed, 3.0 / self.size)),
            fray: self.grain * width * 0.16,
            mottle: self.grain * 0.5,
            bump: self.grain * 0.3,
            ..Wear::default()
        };
        let make = |place, dice: Dice, marks: &mut Vec<Mark>| {
            let (axis, radii, share) = ellipse(dice, width, self.size_jitter, self.stretch);
            let mut mark = Mark::blob(place, axis, radii, lobes(dice, self.wobble));
            mark.blur += self.softness * radii.y;
            mark.tone = Graded::new(0.35 + 0.5 * self.tone_jitter * dice.signed(3), 0.25);
            mark.height.swell = share;
            marks.push(mark);
        };
        let spread = (self.count, self.evenness);
        Marks::new(scatter(tiling, Dice(seed), spread, make, |mark| wear.footprint(mark)), wear)
    }
}
