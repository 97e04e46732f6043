//! Slabs, and the railings round a stairwell. Their origin is the middle of a square.

use super::{CORE, Lofter};
use crate::kit::draft::{CLOSE, EVERY_LOD, FAR, Solid};
use crate::kit::id::Rail;
use crate::kit::measures::FLOOR_LIFT;
use crate::kit::style::Paint;

const RAIL_HEIGHT: f64 = 10_000.0;
const RAIL_WIDTH: f64 = 800.0;
const BALUSTER_GAP: f64 = 4_500.0;

impl Lofter<'_> {
    fn slab_heights(&self) -> [f64; 2] {
        [FLOOR_LIFT - self.size.slab, FLOOR_LIFT]
    }

    pub(super) fn slab(&mut self, top: Paint) {
        let tag = self.draft.group(self.size.rows.lining.under(top), CORE);
        let whole = [-self.size.half, self.size.half];
        self.draft.add_plain(&Solid::new(whole, self.slab_heights(), whole), tag);
    }

    /// The floor over the stairs' square, and over the one before it at -z.
    pub(super) fn stairwell(&mut self) {
        let (side, [mouth, back]) = self.well();
        let tag = self.draft.group(self.size.rows.lining.under(self.size.rows.floor), CORE);
        let half = self.size.half;
        let whole = [-half, half];
        for [x, z] in [
            [whole, [-half - self.size.square, mouth]],
            [whole, [back, half]],
            [[-half, -side], [mouth, back]],
            [[side, half], [mouth, back]],
        ] {
            self.draft.add_plain(&Solid::new(x, self.slab_heights(), z), tag);
        }
    }

    /// The half width of a stairwell, and its ends along z.
    pub(super) fn well(&self) -> (f64, [f64; 2]) {
        let side = self.size.half - self.size.half_lined;
        (side, [side - self.size.landing - self.size.run, side])
    }

    pub(super) fn railing(&mut self, rail: Rail) {
        let (side, [mouth, back]) = self.well();
        let (outer, before) = (side + RAIL_WIDTH, mouth - RAIL_WIDTH);
        let ([x, z], along) = match rail {
            Rail::Left => ([[-outer, -side], [before, back]], 2),
            Rail::Right => ([[side, outer], [before, back]], 2),
            Rail::Back => ([[-outer, outer], [back, back + RAIL_WIDTH]], 0),
            // Over the lower flight only. The upper one arrives beside it.
            Rail::Front => ([[-side, 0.0], [before, mouth]], 0),
        };
        let whole = Solid::new(x, [0.0, RAIL_HEIGHT], z);
        self.draft.collide(&whole);
        let tag = self.draft.group(self.size.rows.floor, CORE);
        self.draft.add(EVERY_LOD, &Solid::new(x, [RAIL_HEIGHT - RAIL_WIDTH, RAIL_HEIGHT], z), tag);

        let start = whole.bounds.min[along];
        let length = whole.bounds.max[along] - start - RAIL_WIDTH;
        let gaps = (length / BALUSTER_GAP).ceil();
        for post in (0..=gaps as u32).map(f64::from) {
            let mut baluster = whole.clone();
            baluster.bounds.min[along] = start + (length * post / gaps).round();
            baluster.bounds.max[along] = baluster.bounds.min[along] + RAIL_WIDTH;
            self.draft.add(CLOSE, &baluster, tag);
            if post == 0.0 || post == gaps {
                self.draft.add(FAR, &baluster, tag);
            }
        }
    }
}
