//! Stairs between storeys, and steps up to doors. Both collide as ramps.

use super::{CORE, Lofter};
use crate::kit::draft::{CLOSE, FAR, Solid, Tag};
use crate::kit::measures::{BURIED, FLOOR_LIFT, THRESHOLD, WAIST};
use crate::solid::ticks;

/// The thickness of the board that closes the last riser, under the floor above.
const RISER_BOARD: f64 = 300.0;

/// Treads between two levels. The last riser belongs to whatever it arrives at.
struct Flight<'a> {
    x: [f64; 2],
    /// From its first riser to its last.
    z: [f64; 2],
    /// The level that it starts from, each tread, and the level that it arrives at.
    heights: &'a [f64],
    /// Where it stands, unless it hangs with a sloping underside.
    base: Option<f64>,
}

impl Lofter<'_> {
    /// Up towards +z on the side of -x, and back on the other. The lowest stairs are solid to the
    /// floor, and the others hang over those below.
    pub(super) fn stairs(&mut self, upper: bool) {
        let (size, (side, [mouth, back])) = (self.size, self.well());
        let risers = size.risers(upper);
        let height = |step| (size.height(upper) * f64::from(step) / f64::from(risers)).round();
        let heights: Vec<f64> = (0..=risers).map(|step| FLOOR_LIFT + height(step)).collect();
        let (turn, landing) = (risers.div_ceil(2) as usize, back - size.landing);
        let base = (!upper).then_some(0.0);
        let paint = size.rows.lining.under(size.rows.floor);
        let tags = [(); 3].map(|()| self.draft.group(paint, CORE));
        let flights = [
            Flight { x: [-side, 0.0], z: [mouth, landing], heights: &heights[..=turn], base },
            Flight { x: [0.0, side], z: [landing, mouth], heights: &heights[turn..], base },
        ];
        flights.iter().zip(tags).for_each(|(flight, tag)| self.flight(flight, tag));
        let [last_tread, floor] = [1, 0].map(|below| heights[risers as usize - below]);
        if last_tread < floor - size.slab {
            let v = [last_tread - WAIST, floor - size.slab];
            self.draft.add(
                CLOSE,
                &Solid::new([0.0, side], v, [mouth - RISER_BOARD, mouth]),
                tags[1],
            );
        }
        let v = [base.unwrap_or(heights[turn - 1] - WAIST), heights[turn]];
        self.draft.add_plain(&Solid::new([-side, side], v, [landing, back]), tags[2]);
    }

    /// Its origin is that of the door's wall. The threshold is one riser above the top tread.
    pub(super) fn door_steps(&mut self, count: u8) {
        let size = self.size;
        let heights: Vec<f64> =
            (0..=count + 1).rev().map(|step| -size.riser * f64::from(step)).collect();
        let half = ticks(self.style.openings.door.width / 2.0);
        let face = size.half_core + THRESHOLD;
        let z = [face + size.tread * f64::from(count), face];
        let base = heights[0] - BURIED;
        let tag = self.draft.group(size.rows.footing, CORE);
        self.flight(&Flight { x: [-half, half], z, heights: &heights, base: Some(base) }, tag);
        self.draft.add_plain(&Solid::new([-half, half], [base, 0.0], [size.half_core, face]), tag);
    }

    fn flight(&mut self, flight: &Flight, tag: Tag) {
        let &Flight { x, z, heights, base } = flight;
        let treads = heights.len() - 2;
        let (first, last) = (heights[0], heights[treads + 1]);
        let way = (z[1] - z[0]).signum();
        let up = [0.0, (z[1] - z[0]).abs(), -way * (heights[treads] - first)];
        let standing = |top: f64, z: [f64; 2]| match base {
            Some(base) => Solid::new(x, [base, top], z),
            None => Solid::new(x, [first - WAIST, top], z)
                .cut([0.0, first - WAIST, flight.z[0]], up.map(|part| 0.0 - part)),
        };
        let riser = |index: usize| (z[0] + (z[1] - z[0]) * index as f64 / treads as f64).round();
        for tread in 0..treads {
            let step = standing(heights[tread + 1], [riser(tread), riser(tread + 1)]);
            self.draft.add(CLOSE, &step, tag);
        }
        // The ramp lies on the steps' noses, so it has the last riser's height at the top.
        let nose = [0.0, heights[1], z[0]];
        let ramp = standing(last, z).cut(nose, [0.0, up[1], -way * (last - heights[1])]);
        self.draft.add(FAR, &ramp, tag);
        self.draft.collide(&ramp);
    }
}
