//! Cracks that grow, fork and thin out.

use glam::Vec2;
use hf_grid::Seed;

use super::common::heading;
use super::dice::Dice;
use super::scatter::scatter;
use crate::paint::Tiling;
use crate::paint::mark::{Graded, Mark};
use crate::paint::marks::{Marks, Wear};
use crate::recipe::settings::settings;

/// The steps of a trunk, and of each generation of branches.
const STEPS: [u32; 4] = [14, 9, 6, 4];

settings! {
    /// Cracks, roots or veins. Each runs both ways from its start.
    BranchingCracks {
        /// How many there are on a tile.
        count: u32 = 5, 0..=100;
        /// The length of the longest, from end to end.
        length: f32 = 0.55, 0.02..=2;
        /// The width in the middle.
        width: f32 = 0.012, 0.001..=0.1;
        /// How many branches leave each half. Each generation has one fewer.
        branches: u32 = 2, 0..=6;
        /// How many generations of branches there are.
        depth: u32 = 2, 0..=3;
        /// How sharply they zigzag.
        jaggedness: f32 = 0.6, 0..=1;
        /// Where they run, in degrees: 0 is across and 90 is up and down.
        angle: f32 = 0.0, -360..=360;
        /// How many degrees they stray to either side. 90 is every way.
        angle_jitter: f32 = 90.0, 0..=180;
    }
}

/// The start of a trunk or a branch, in pixels and degrees.
#[derive(Clone, Copy)]
struct Shoot {
    from: Vec2,
    angle: f32,
    length: f32,
    radius: f32,
    generation: u32,
}

impl BranchingCracks {
    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Marks {
        let make = |from, dice: Dice, marks: &mut Vec<Mark>| {
            let scale = tiling.side() * (0.6 + 0.4 * dice.unit(0)) / 2.0;
            for half in 0..2 {
                let angle = self.angle + self.angle_jitter * dice.signed(1) + 180.0 * half as f32;
                let (length, radius) = (self.length * scale, self.width * scale);
                let trunk = Shoot { from, angle, length, radius, generation: 0 };
                self.grow(tiling, dice.part(half), trunk, marks);
            }
        };
        let (wear, spread) = (Wear::default(), (self.count, 1.0));
        Marks::new(scatter(tiling, Dice(seed), spread, make, |mark| wear.footprint(mark)), wear)
    }

    fn grow(&self, tiling: Tiling, dice: Dice, shoot: Shoot, marks: &mut Vec<Mark>) {
        let steps = STEPS[shoot.generation as usize];
        let branches = match shoot.generation < self.depth {
            true => self.branches.saturating_sub(shoot.generation).max(self.branches.min(1)),
            false => 0,
        };
        // Each branch leaves at some step of its own stretch of the crack.
        let fork = |branch: u32| {
            ((branch as f32 + dice.unit(branch.into())) / branches as f32 * (steps - 2) as f32)
                as u32
        };
        let (mut from, mut course, mut radius) = (shoot.from, shoot.angle, shoot.radius);
        for step in 0..steps {
            let (own, left) = (dice.part(step), 1.0 - (step + 1) as f32 / steps as f32);
            course += own.signed(0) * 16.0;
            let ahead = heading(course + own.signed(1) * self.jaggedness * 65.0);
            let to = from + ahead * (shoot.length / steps as f32 * (0.5 + own.unit(2)));
            let next =
                shoot.radius * (0.1 + 0.9 * left) * (1.0 + own.signed(3) * self.jaggedness * 0.5);
            let mut mark = Mark::stroke([from, to], [radius, next]);
            let depth = (radius + next) / (self.width * tiling.side());
            (mark.tone, mark.height) = (Graded::new(0.7, -0.7 * depth), Graded::new(0.0, depth));
            marks.push(mark);
            for branch in (0..branches).filter(|&branch| fork(branch) == step) {
                let own = own.part(branch);
                let side = if (branch % 2 == 0) == (dice.unit(10) < 0.5) { 1.0 } else { -1.0 };
                let twig = Shoot {
                    from: to,
                    angle: course + side * (35.0 + 35.0 * own.unit(20)),
                    length: shoot.length * (0.25 + 0.4 * left) * (0.7 + 0.5 * own.unit(21)),
                    radius: next * 0.75,
                    generation: shoot.generation + 1,
                };
                // Pixel art cannot draw a twig thinly, and a short one would be a blot.
                if !tiling.is_pixel || twig.length > 3.0 {
                    self.grow(tiling, own, twig, marks);
                }
            }
            (from, radius) = (to, next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paint::mark::Outline;

    /// The number of places where three strokes meet.
    fn forks(branches: u32, depth: u32) -> usize {
        let cracks = BranchingCracks { count: 1, branches, depth, ..BranchingCracks::default() };
        let ends = |mark: &Mark| match &mark.outline {
            Outline::Stroke(stroke) => [mark.centre - stroke.half, mark.centre + stroke.half],
            _ => panic!("cracks are strokes"),
        };
        let strokes: Vec<_> =
            cracks.lay(Tiling::new(512, false), Seed::new(3)).list.iter().map(ends).collect();
        let leaving =
            |end: Vec2| strokes.iter().filter(|[start, _]| start.distance(end) < 1e-3).count();
        strokes.iter().map(|&[_, end]| leaving(end).saturating_sub(1)).sum()
    }

    #[test]
    fn branches_start_on_their_parents() {
        assert_eq!([forks(0, 3), forks(3, 0), forks(3, 1), forks(3, 2)], [0, 0, 6, 6 + 12]);
    }
}
