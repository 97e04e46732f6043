//! Voronoi cells, each cut out as a polygon.

use glam::Vec2;
use hf_grid::{CellRect, Seed};

use super::common::{grit, warp};
use super::dice::Dice;
use crate::paint::Tiling;
use crate::paint::field::Octaves;
use crate::paint::mark::{Graded, Mark};
use crate::paint::marks::{Marks, Wear};
use crate::recipe::settings::settings;

settings! {
    /// Flagstones, plates or scales. What lies below shows in the gaps.
    VoronoiCells {
        /// How many there are across the tile.
        cells: u32 = 6, 1..=128;
        /// How many times as wide as tall they are.
        stretch: f32 = 1.0, 0.1..=10;
        /// From a honeycomb to wholly uneven cells.
        jitter: f32 = 0.85, 0..=1;
        /// The width of the gaps.
        gap: f32 = 0.012, 0..=0.2;
        /// How round their corners are.
        roundness: f32 = 0.35, 0..=1;
        /// From flat with a sharp rim to a dome.
        bevel: f32 = 0.3, 0..=1;
        /// How much each tips its own way.
        tilt: f32 = 0.4, 0..=1;
        /// How much their sides curve.
        wobble: f32 = 0.3, 0..=1;
        /// How much their edges are chipped and their faces mottled.
        grain: f32 = 0.4, 0..=1;
        /// How far their edges fade.
        softness: f32 = 0.0, 0..=1;
        /// How much of the palette they span.
        tone_jitter: f32 = 0.6, 0..=1;
        /// Draws the gaps, and not the cells.
        edges: bool = false;
    }
}

impl VoronoiCells {
    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Marks {
        // Every other row is shifted, so their number is even.
        let pairs = (self.cells as f32 * self.stretch * 0.55 + 0.5) as i32;
        let counts = [self.cells as i32, 2 * pairs.clamp(1, 128)];
        let cell = tiling.side() / Vec2::new(counts[0] as f32, counts[1] as f32);
        let (least, across) = (cell.min_element(), counts[0].max(counts[1]) as f32);
        let wear = Wear {
            warp: warp(
                tiling,
                seed,
                self.wobble * least * 0.22,
                Octaves::new(across * 1.1, 2, 0.4),
            ),
            grain: (self.grain > 0.0).then(|| grit(tiling, seed, across * 2.3)),
            fray: if tiling.is_pixel { 0.0 } else { self.grain * least * 0.035 },
            mottle: self.grain * 0.35,
            bump: self.grain * if tiling.is_pixel { 0.1 } else { 0.25 },
            rings: 0.0,
        };
        let dice_of =
            |[x, y]: [i32; 2]| Dice(seed.at([x.rem_euclid(counts[0]), y.rem_euclid(counts[1])]));
        let site = |[x, y]: [i32; 2]| {
            let middle = Vec2::new(x as f32 + 0.5 * (y & 1) as f32, y as f32);
            middle + dice_of([x, y]).point(0) * (self.jitter * 0.49)
        };
        let gap = (self.gap * tiling.side()).max(if tiling.is_pixel && self.gap > 0.0 {
            1.0
        } else {
            0.0
        });
        let shift = Dice(seed.named("shift")).point(0) * tiling.side();
        let mut kept = Vec::new();
        let slab = |at: [i32; 2]| {
            let own = site(at);
            let mut corners =
                [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]].map(Vec2::from).to_vec();
            for other in CellRect::from(at).grown(3).cells().filter(|&other| other != at) {
                keep_nearer(&corners, site(other) - own, &mut kept);
                std::mem::swap(&mut corners, &mut kept);
            }
            corners.iter_mut().for_each(|corner| *corner = (*corner + own) * cell + shift);
            let mut mark = Mark::slab(&corners, gap / 2.0, self.roundness, self.bevel);
            mark.blur += self.softness * least * 0.5;
            let dice = dice_of(at).for_looks(tiling, wear.footprint(&mark));
            mark.tone = Graded::new(0.38 + 0.5 * self.tone_jitter * dice.signed(2), 0.15);
            mark.tone.slope = dice.point(6) * (0.2 * self.tone_jitter) / cell;
            mark.height = Graded::new(0.25 + 0.25 * self.tilt * dice.signed(3), 0.75);
            mark.height.slope = dice.point(4) * (1.2 * self.tilt) / cell;
            mark
        };
        let list = CellRect::new([0, 0], counts.map(|count| count - 1)).cells().map(slab).collect();
        Marks { is_inverse: self.edges, ..Marks::new(list, wear) }
    }
}

/// Keeps the part of a convex polygon that is nearer to the origin than to `other`.
fn keep_nearer(corners: &[Vec2], other: Vec2, kept: &mut Vec<Vec2>) {
    let past = |point: Vec2| (point - other / 2.0).dot(other);
    kept.clear();
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if past(a) <= 0.0 {
            kept.push(a);
        }
        if (past(a) <= 0.0) != (past(b) <= 0.0) {
            kept.push(a + (b - a) * (past(a) / (past(a) - past(b))));
        }
    }
}
