//! What makes a door of a human size out of a piece's opening, which the contract keeps wide.

use super::trim::{Face, Hole, Panel};
use super::{CORE, LINING, Lofter, TRIM};
use crate::kit::draft::{CLOSE, EVERY_LOD, Solid, Tag};
use crate::kit::id::Holes;
use crate::kit::measures::FLOOR_LIFT;
use crate::kit::style::{self, Across, Part};

const FRAME_WIDTH: f64 = 900.0;
/// How far the frame stands out of each face of the wall.
const FRAME_PROUD: f64 = 300.0;
/// The frame shows over any of a style's parts.
const FRAME_LAYER: u32 = TRIM + 64;
const LEAF_THICKNESS: f64 = 450.0;
/// Between a leaf and its frame.
const PLAY: f64 = 80.0;

impl Lofter<'_> {
    /// The wall that fills an opening round its door, with the door's frame.
    pub(super) fn door_case(&mut self, upper: bool, is_outer: bool) {
        let (size, wall) = (self.size, self.storey_panel(upper, Holes::Door));
        let (opening, [width, height]) = (wall.holes[0], size.leaf);
        let door = Hole { u: [-width / 2.0, width / 2.0], v: [0.0, height], is_door: true };
        let framed = Hole {
            u: [door.u[0] - FRAME_WIDTH, door.u[1] + FRAME_WIDTH],
            v: [0.0, height + FRAME_WIDTH],
            ..door
        };
        let mut panel = Panel { half: opening.u[1], limits: opening.v, holes: vec![door], ..wall };

        let (inside, outside) = (-size.half_lined, size.half_lined);
        let outside = if is_outer { size.half_core } else { outside };
        for [u, v] in panel.blocks(opening.u, opening.v, |_| true) {
            let lining = self.draft.group(size.rows.lining, LINING);
            let lined_to = if is_outer { -size.half_core } else { outside };
            self.draft.add(EVERY_LOD, &Solid::new(u, v, [inside, lined_to]), lining);
            let core = Tag { paint: size.rows.core, layer: CORE, ..lining };
            self.draft.add(EVERY_LOD, &Solid::new(u, v, [lined_to, outside]), core);
            self.draft.collide(&Solid::new(u, v, [inside, outside]));
        }
        let frame = self.draft.group(size.rows.eaves, FRAME_LAYER);
        for [u, v] in panel.blocks(framed.u, framed.v, |_| true) {
            let w = [inside - FRAME_PROUD, outside + FRAME_PROUD];
            self.draft.add(CLOSE, &Solid::new(u, v, w), frame);
        }

        // Plinths, skirtings and pipes run on as far as the frame.
        panel.holes = vec![framed];
        let runs_on = |part: &Part| part.around.is_none() && part.across == Across::Whole;
        let front = if is_outer { style::Face::Outside } else { style::Face::Inside };
        for (kind, w) in [(front, outside), (style::Face::Inside, inside)] {
            self.trim_with(&panel, Face { kind, w }, runs_on);
        }
    }

    /// Its origin is the foot of its hinge. It reaches along +x, and its ledges are towards -z.
    pub(super) fn leaf(&mut self) {
        let (rows, [width, height]) = (&self.size.rows, self.size.leaf);
        let (u, v) = ([PLAY, width - PLAY], [FLOOR_LIFT + PLAY, height - PLAY]);
        let boards = self.draft.group(rows.door, CORE);
        self.draft.add(EVERY_LOD, &Solid::new(u, v, [0.0, LEAF_THICKNESS]), boards);

        let ironwork = self.draft.group(rows.shadow, TRIM);
        let through = |proud: f64| [-proud, LEAF_THICKNESS + proud];
        for share in [0.18, 0.82] {
            let y = (height * share).round();
            let strap = Solid::new([PLAY, (width * 0.7).round()], [y, y + 500.0], through(60.0));
            self.draft.add(EVERY_LOD, &strap, ironwork);
        }
        let handle =
            Solid::new([width - 1_400.0, width - 1_100.0], [9_600.0, 11_400.0], through(400.0));
        self.draft.add(EVERY_LOD, &handle, ironwork);
    }
}
