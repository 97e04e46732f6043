//! Courses that overlap, each lying on the one below it.

use glam::Vec2;
use hf_grid::Seed;

use super::common::grit;
use super::courses::{fitted, joints};
use super::dice::Dice;
use crate::paint::Tiling;
use crate::paint::field::{Field, Octaves};
use crate::paint::mark::{Graded, Mark};
use crate::paint::marks::{Marks, Wear};
use crate::recipe::Streaks;
use crate::recipe::settings::{names, settings};

names! {
    /// What a roof is covered with. It sets the defaults of the other keys.
    Roofing {
        /// Split wood, in many widths.
        Shingle,
        /// Arched clay, in straight runs.
        Tile,
        /// Flat stone, in a running bond.
        Slate,
        /// Straw.
        Thatch,
    }
}

settings! {
    /// A roof in the recipe's palette. Its eaves are towards the bottom.
    Roof {
        /// What it is covered with.
        pattern: Roofing = Roofing::Shingle;
        /// The number of courses. For slates it is rounded up to an even one.
        rows: Option<u32> = None, 1..=64;
        /// The number of pieces in each, or of handfuls of straw.
        columns: Option<u32> = None, 1..=64;
        /// How round their lower ends are. 1 makes scales.
        roundness: Option<f32> = None, 0..=1;
        /// How unevenly they hang.
        wobble: Option<f32> = None, 0..=1;
        /// How much their faces are marked.
        grain: f32 = 0.5, 0..=1;
        /// How much of the palette they span.
        tone_jitter: f32 = 0.5, 0..=1;
        /// 1, or 16 or 47 for a set of outlines, as for `corner`.
        tiles: u32 = 1, 1..=47;
    }
}

impl Roof {
    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Marks {
        let ([rows, columns], roundness, wobble) = match self.pattern {
            Roofing::Shingle => ([6, 8], 0.12, 0.6),
            Roofing::Tile => ([5, 7], 0.6, 0.25),
            Roofing::Slate => ([8, 6], 0.2, 0.25),
            Roofing::Thatch => ([4, 6], 0.0, 0.35),
        };
        let [rows, columns] = fitted(tiling, [rows, columns]);
        let most = tiling.size as u32 / 4;
        let [rows, columns] =
            [self.rows.unwrap_or(rows).min(most), self.columns.unwrap_or(columns).min(most)];
        let rows = if self.pattern == Roofing::Slate { rows.next_multiple_of(2) } else { rows };
        let (roundness, wobble) =
            (self.roundness.unwrap_or(roundness), self.wobble.unwrap_or(wobble));
        let (wear, side) = (self.wear(tiling, seed, columns as f32), tiling.side());
        let (pitch, mut list) = (side / rows as f32, Vec::new());
        for row in 0..rows {
            let dice = Dice(seed).part(row);
            let (shift, jitter) = match self.pattern {
                Roofing::Tile => (0.0, 0.0),
                Roofing::Slate => (0.5 * (row % 2) as f32, 0.0),
                _ => (row as f32 * 0.618 + dice.unit(0) * 0.2, 0.6),
            };
            for (column, ends) in (1..).zip(joints(dice, columns, jitter).windows(2)) {
                let (dice, start) = (dice.part(column), shift / columns as f32);
                let eave = (row as f32 + 1.0 + dice.signed(0) * wobble * 0.16) * pitch;
                let area = [(0, eave - 2.1 * pitch), (1, eave)]
                    .map(|(i, y)| Vec2::new((start + ends[i]) * side, y));
                match self.pattern {
                    Roofing::Thatch => self.straws(tiling, dice, area, &mut list),
                    _ => list.push(self.piece(tiling, dice, area, [roundness, wobble], &wear)),
                }
            }
        }
        Marks::new(list, wear)
    }

    fn wear(&self, tiling: Tiling, seed: Seed, columns: f32) -> Wear {
        let fibres = Octaves { cells: [columns * 6.0, 5.0], ..Octaves::new(1.0, 3, 0.7) };
        let grain = match self.pattern {
            Roofing::Shingle => Field::new(tiling, seed, fibres),
            Roofing::Thatch => Field::new(tiling, seed, Octaves::new(7.0, 2, 0.5)),
            _ => grit(tiling, seed, columns * 2.0),
        };
        let relief =
            if tiling.is_pixel || self.pattern == Roofing::Thatch { 0.0 } else { self.grain };
        let (fray, bump) = (relief * tiling.side() / columns * 0.025, relief * 0.05);
        Wear { grain: Some(grain), fray, mottle: self.grain * 0.3, bump, ..Wear::default() }
    }

    /// One piece, whose upper half lies under the course above.
    fn piece(
        &self,
        tiling: Tiling,
        dice: Dice,
        area: [Vec2; 2],
        [roundness, wobble]: [f32; 2],
        wear: &Wear,
    ) -> Mark {
        let [low, high] =
            area.map(|at| if tiling.is_pixel { (at + 0.5).floor() - 0.5 } else { at });
        let size = (high - low).max(Vec2::ONE);
        let skew =
            if tiling.is_pixel { Vec2::ZERO } else { dice.point(1) * size.x * wobble * 0.06 };
        // The top runs on out of sight, so that its round corners do not show in the joints.
        let top = low.y - size.x * roundness * 0.5;
        let corners = [
            low.with_y(top),
            high.with_y(top),
            high + skew,
            low.with_y(high.y) + skew.with_y(-skew.y),
        ];
        let inset = if tiling.is_pixel { 0.5 } else { size.x * 0.022 };
        let mut mark = Mark::slab(&corners, inset, roundness, 0.12);
        let dice = dice.for_looks(tiling, wear.footprint(&mark));
        let arch = if self.pattern == Roofing::Tile { -4.0 / (size.x * size.x) } else { 0.0 };
        let falling = |at_eave: f32, fall: f32, swell: f32, arch: f32| Graded {
            base: at_eave - fall * (high.y - mark.centre.y) / size.y,
            swell,
            slope: Vec2::new(0.0, fall / size.y),
            arch,
        };
        let tone = 0.62 + 0.5 * self.tone_jitter * dice.signed(3) - arch * size.x * size.x * 0.02;
        let height = 0.85 + 0.06 * wobble * dice.signed(4);
        (mark.tone, mark.height) =
            (falling(tone, 0.6, 0.05, arch * 0.3), falling(height, 1.1, 0.15, arch * 0.6));
        mark
    }

    fn straws(&self, tiling: Tiling, dice: Dice, [low, high]: [Vec2; 2], marks: &mut Vec<Mark>) {
        let (size, count) = (high - low, if tiling.is_pixel { 10 } else { 72 });
        let straw = Streaks {
            length: (size.y / tiling.side() * 0.72).min(1.0),
            width: size.x / tiling.side() * 0.055,
            size_jitter: 0.08,
            angle: 270.0,
            angle_jitter: 5.0,
            bend: 8.0,
            taper: 0.5,
            gradient: 1.0,
            ..Streaks::default()
        };
        for index in 0..count {
            let own = dice.part(index);
            // The straws that end lowest lie under the rest, as a trimmed course's do.
            let lift = own.unit(5) * own.unit(5);
            let root = low
                + size * Vec2::new((index as f32 + own.unit(6)) / count as f32, 0.32 - 0.16 * lift);
            let tone = 0.33 + self.tone_jitter * (0.3 * own.signed(7) + 0.1 * dice.signed(8));
            let first = marks.len();
            straw.stroke(tiling, own, root, [own.signed(9), tone, lift * 0.05], marks);
            for mark in &mut marks[first..] {
                let Graded { base, slope, .. } = mark.height;
                mark.height = Graded { slope: slope * 2.0, ..Graded::new(base * 2.0, 0.04) };
            }
        }
    }
}
