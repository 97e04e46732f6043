//! Rows of bricks, blocks, cobbles or planks.

use glam::{Vec2, Vec2Swizzles};
use hf_grid::Seed;

use super::common::{grit, warp};
use super::dice::Dice;
use crate::paint::Tiling;
use crate::paint::field::{Field, Octaves};
use crate::paint::mark::{Graded, Mark};
use crate::paint::marks::{Marks, Wear};
use crate::recipe::settings::{names, settings};

names! {
    /// What courses are made of. It sets the defaults of the other keys.
    Masonry {
        /// Equal bricks in a running bond.
        Brick,
        /// Squared stones of many sizes.
        Ashlar,
        /// Round, crooked stones.
        Cobble,
        /// Long boards with a grain.
        Plank,
    }
}

names! {
    /// How one course's joints lie against the next one's.
    Bond {
        /// Half a brick on. An odd number of rows is rounded up, or the tile would not repeat.
        Running,
        /// In line.
        Stack,
        /// Anywhere.
        Random,
    }
}

settings! {
    /// Courses of masonry or planks. What lies below shows in the joints.
    CourseGrid {
        /// What they are made of.
        pattern: Masonry = Masonry::Brick;
        /// The number of courses.
        rows: Option<u32> = None, 1..=128;
        /// The number of pieces in each.
        columns: Option<u32> = None, 1..=128;
        /// How the joints lie.
        bond: Option<Bond> = None;
        /// Stands the courses on end.
        vertical: bool = false;
        /// The width of the joints.
        gap: Option<f32> = None, 0..=0.2;
        /// How much the pieces differ in size.
        size_jitter: Option<f32> = None, 0..=1;
        /// How round their corners are.
        roundness: Option<f32> = None, 0..=1;
        /// From flat with a sharp rim to a dome.
        bevel: Option<f32> = None, 0..=1;
        /// How crooked they are, and how crookedly they are laid.
        wobble: Option<f32> = None, 0..=1;
        /// How much their edges are chipped and their faces marked.
        grain: f32 = 0.5, 0..=1;
        /// How much of the palette they span.
        tone_jitter: f32 = 0.6, 0..=1;
    }
}

/// A grid's keys, with its pattern's defaults filled in.
struct Laying {
    rows: u32,
    columns: u32,
    bond: Bond,
    gap: f32,
    size_jitter: f32,
    roundness: f32,
    bevel: f32,
    wobble: f32,
}

impl CourseGrid {
    fn laying(&self, tiling: Tiling) -> Laying {
        let ([rows, columns], bond, [gap, size_jitter, roundness, bevel, wobble]) =
            match self.pattern {
                Masonry::Brick => ([8, 3], Bond::Running, [0.014, 0.0, 0.16, 0.2, 0.25]),
                Masonry::Ashlar => ([5, 3], Bond::Random, [0.01, 0.65, 0.16, 0.24, 0.25]),
                Masonry::Cobble => ([8, 6], Bond::Random, [0.008, 0.55, 0.75, 0.85, 0.8]),
                Masonry::Plank => ([6, 1], Bond::Random, [0.007, 0.25, 0.06, 0.12, 0.08]),
            };
        let (bond, most) = (self.bond.unwrap_or(bond), tiling.size as u32 / 4 * 2);
        let [rows, columns] = fitted(tiling, [rows, columns]);
        let rows = self.rows.unwrap_or(rows).min(most);
        Laying {
            rows: if bond == Bond::Running { rows.next_multiple_of(2) } else { rows },
            columns: self.columns.unwrap_or(columns).min(most),
            bond,
            gap: self.gap.unwrap_or(gap),
            size_jitter: self.size_jitter.unwrap_or(size_jitter),
            roundness: self.roundness.unwrap_or(roundness),
            bevel: self.bevel.unwrap_or(bevel),
            wobble: if tiling.is_pixel { 0.0 } else { self.wobble.unwrap_or(wobble) },
        }
    }

    fn wear(&self, tiling: Tiling, seed: Seed, laying: &Laying) -> Wear {
        let across = laying.rows.max(laying.columns) as f32;
        let (least, is_wood) = (tiling.side() / across, self.pattern == Masonry::Plank);
        let fibres = if self.vertical { [across * 3.0, 2.0] } else { [2.0, across * 3.0] };
        let grain = match is_wood {
            true => {
                Field::new(tiling, seed, Octaves { cells: fibres, ..Octaves::new(1.0, 4, 0.42) })
            }
            false => grit(tiling, seed, across * 1.9),
        };
        let relief = if tiling.is_pixel { 0.0 } else { self.grain };
        Wear {
            warp: warp(
                tiling,
                seed,
                laying.wobble * least * 0.1,
                Octaves::new(across * 0.9, 2, 0.4),
            ),
            grain: Some(grain),
            fray: relief * least * if is_wood { 0.008 } else { 0.04 },
            mottle: self.grain * 0.34,
            bump: relief * if is_wood { 0.05 } else { 0.2 },
            rings: if is_wood && !tiling.is_pixel { 2.2 } else { 0.0 },
        }
    }

    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Marks {
        let (laying, dice, side) = (self.laying(tiling), Dice(seed), tiling.side());
        let (wear, mut list) = (self.wear(tiling, seed, &laying), Vec::new());
        let on_grid = |at: f32| if tiling.is_pixel { (at + 0.5).floor() } else { at };
        let gap = on_grid(laying.gap * side).max(f32::from(tiling.is_pixel && laying.gap > 0.0));
        let beds = joints(dice, laying.rows, laying.size_jitter * 0.7);
        for (row, bed) in (0..).zip(beds.windows(2)) {
            let dice = dice.part(row + 1);
            let shift = match laying.bond {
                Bond::Running => 0.5 * (row % 2) as f32,
                Bond::Stack => 0.0,
                // Steps of the golden ratio keep each course's joints away from the last one's.
                Bond::Random => row as f32 * 0.618 + dice.unit(0) * 0.25,
            };
            let ends = joints(dice, laying.columns, laying.size_jitter);
            let start = shift.fract() / laying.columns as f32 * side;
            for (column, end) in (0..).zip(ends.windows(2)) {
                let [low, high] = [0, 1].map(|i| {
                    let corner =
                        Vec2::new(on_grid(start) + on_grid(end[i] * side), on_grid(bed[i] * side));
                    // A joint of one pixel cannot be split between two bricks.
                    let corner = corner - if tiling.is_pixel { gap / 2.0 } else { 0.0 };
                    if self.vertical { corner.yx() } else { corner }
                });
                if (high - low).min_element() > gap {
                    list.push(self.piece(
                        tiling,
                        (&laying, &wear),
                        [low, high],
                        gap,
                        dice.part(column + 1),
                    ));
                }
            }
        }
        Marks::new(list, wear)
    }

    fn piece(
        &self,
        tiling: Tiling,
        (laying, wear): (&Laying, &Wear),
        [low, high]: [Vec2; 2],
        gap: f32,
        dice: Dice,
    ) -> Mark {
        let (size, mut corners) = (high - low, [low, low.with_x(high.x), high, low.with_y(high.y)]);
        for (throw, corner) in (10..).step_by(2).zip(&mut corners) {
            *corner += dice.point(throw) * (laying.wobble * size.min_element() * 0.07);
        }
        let mut mark = Mark::slab(&corners, gap / 2.0, laying.roundness, laying.bevel);
        let dice = dice.for_looks(tiling, wear.footprint(&mark));
        mark.tone = Graded::new(0.42 + 0.5 * self.tone_jitter * dice.signed(0), 0.1);
        mark.height = Graded::new(0.2 + 0.5 * laying.wobble.min(0.3) * dice.signed(1), 0.8);
        mark.height.slope = dice.point(2) * laying.wobble.min(0.4) / size;
        if self.pattern == Masonry::Plank {
            // The tone is the rings' phase, so it must be even over a plank for them to run straight.
            mark.tone.swell = 0.0;
        } else if !tiling.is_pixel {
            mark.tone.slope = dice.point(4) * (0.25 * self.tone_jitter) / size;
        }
        mark
    }
}

/// Cuts 0 to 1 into `count` uneven lengths, and gives the ends of all.
pub(super) fn joints(dice: Dice, count: u32, jitter: f32) -> Vec<f32> {
    let mut ends = vec![0.0];
    for index in 0..count {
        ends.push(ends[index as usize] + 1.0 + 0.7 * jitter * dice.part(0).signed(index.into()));
    }
    let total = ends[count as usize];
    ends.into_iter().map(|end| end / total).collect()
}

/// Lowers default numbers of rows and columns together, until the pieces have 7 pixels each way.
pub(super) fn fitted(tiling: Tiling, counts: [u32; 2]) -> [u32; 2] {
    let share = (tiling.side() / 7.0 / counts[0].max(counts[1]) as f32).min(1.0);
    counts.map(|count| ((count as f32 * share + 0.4) as u32).max(count.min(2)))
}
