//! Walls, and the other pieces that run along a grid line.

use super::trim::{Face, Hole, Panel, REACH};
use super::{CORE, LINING, Lofter, TRIM};
use crate::Join;
use crate::kit::draft::{CLOSE, EVERY_LOD, FAR, Solid, Tag};
use crate::kit::id::Holes;
use crate::kit::measures::FLOOR_LIFT;
use crate::kit::style::{self, Host, Paint};
use crate::solid::ticks;

impl Lofter<'_> {
    /// Sets the joins for a piece that reaches `half` each way from its middle.
    pub(super) fn mitre(&mut self, half: f64) {
        let [left, right] = self.id.joins;
        let faces = self.size.half_core;
        self.draft.joins = left.cuts(-half, faces).chain(right.cuts(half, faces)).collect();
        self.draft.is_upright = true;
    }

    pub(super) fn outside(&self) -> Face {
        Face { kind: style::Face::Outside, w: self.size.half_core }
    }

    pub(super) fn wall(&mut self, upper: bool, holes: Holes) {
        let (size, panel) = (self.size, self.storey_panel(upper, holes));
        let (core, lining) =
            ([-size.half_core, size.half_core], [-size.half_lined, -size.half_core]);
        self.core(&panel, &[(core, size.rows.core, CORE), (lining, size.rows.lining, LINING)]);
        for window in panel.holes.iter().filter(|hole| !hole.is_door) {
            let blind = Solid::new(window.u, window.v, [0.0, size.half_core]);
            self.draft.add(FAR, &blind, Tag { paint: size.rows.shadow, layer: TRIM, group: 0 });
        }
        self.trim(&panel, self.outside());
        self.trim(&panel, Face { kind: style::Face::Inside, w: -size.half_lined });
        self.collide_core(&panel, [-size.half_lined, size.half_core]);
    }

    pub(super) fn partition(&mut self, upper: bool, door: bool) {
        let panel = self.storey_panel(upper, if door { Holes::Door } else { Holes::None });
        let faces = [-self.size.half_lined, self.size.half_lined];
        self.core(&panel, &[(faces, self.size.rows.lining, LINING)]);
        faces.into_iter().for_each(|w| self.trim(&panel, Face { kind: style::Face::Inside, w }));
        self.collide_core(&panel, faces);
    }

    pub(super) fn string_course(&mut self) {
        // Any lower, and its mitres could show in the room of a lower wing.
        let limits = [FLOOR_LIFT - self.size.slab, self.size.height(true)];
        let panel = Panel { limits, ..self.panel(Host::Course, [0.0; 2]) };
        self.trim(&panel, self.outside());
        // A band is too thin to see from afar, but no level of detail may be empty.
        let near = &self.draft.lods[0];
        let first = near.own_bounds().zip(near.boxes().next());
        if let Some((all, (_, label))) = first {
            for lod in [crate::Lod::Middle, crate::Lod::Far] {
                if self.draft.lods[lod as usize].own_bounds().is_none() {
                    let band = Solid { bounds: all, cuts: Vec::new() };
                    self.draft.add(lod..=lod, &band, label.into());
                }
            }
        }
    }

    pub(super) fn plinth_step(&mut self) {
        self.low_wall(Host::Footing, [-self.size.footing, 0.0], self.size.rows.footing);
    }

    pub(super) fn parapet(&mut self) {
        self.low_wall(Host::Parapet, [0.0, self.size.parapet], self.size.rows.core);
    }

    fn low_wall(&mut self, host: Host, v: [f64; 2], paint: Paint) {
        let (panel, faces) = (self.panel(host, v), [-self.size.half_core, self.size.half_core]);
        self.core(&panel, &[(faces, paint, CORE)]);
        self.trim(&panel, self.outside());
        self.trim(&panel, Face { kind: style::Face::Inside, w: faces[0] });
        self.collide_core(&panel, faces);
    }

    fn panel(&mut self, host: Host, v: [f64; 2]) -> Panel {
        self.mitre(self.size.half);
        Panel {
            host,
            half: self.size.half,
            v,
            limits: v,
            bays: self.style.walls.bays,
            holes: Vec::new(),
        }
    }

    pub(super) fn storey_panel(&mut self, upper: bool, holes: Holes) -> Panel {
        let openings = &self.style.openings;
        let hole = |at: f32, width: f32, sill: f32, height: f32| Hole {
            u: [ticks(at - width / 2.0), ticks(at + width / 2.0)],
            v: [ticks(sill), ticks(sill + height)],
            is_door: holes == Holes::Door,
        };
        let window = openings.window_in(upper, holes);
        let door = if upper { &openings.upper_door } else { &openings.door };
        let holes = match holes {
            Holes::None => Vec::new(),
            Holes::Door => vec![hole(0.0, door.width, 0.0, door.height)],
            _ => window
                .at
                .iter()
                .map(|&at| hole(at, window.width, window.sill, window.height))
                .collect(),
        };
        let host = if upper { Host::Upper } else { Host::Ground };
        Panel { holes, ..self.panel(host, [0.0, self.size.height(upper)]) }
    }

    /// Cuts the wall into blocks round its openings. Each block breaks off with its lining. From
    /// afar only doors are open.
    fn core(&mut self, panel: &Panel, sheets: &[([f64; 2], Paint, u32)]) {
        let whole = [-self.size.half - REACH, self.size.half + REACH];
        for [u, v] in panel.blocks(whole, panel.v, |_| true) {
            let group = self.draft.group(sheets[0].1, CORE).group;
            for &(w, paint, layer) in sheets {
                self.draft.add(CLOSE, &Solid::new(u, v, w), Tag { paint, layer, group });
            }
        }
        for [u, v] in panel.blocks(whole, panel.v, |hole| hole.is_door) {
            for &(w, paint, layer) in sheets {
                self.draft.add(FAR, &Solid::new(u, v, w), Tag { paint, layer, group: 0 });
            }
        }
    }

    /// One box, or piers and a head. A window would be a gap in which to get stuck.
    fn collide_core(&mut self, panel: &Panel, w: [f64; 2]) {
        let past = |join| match join {
            Join::Outer | Join::Inner | Join::Free => self.size.half_core,
            _ => 0.0,
        };
        let whole =
            [-self.size.half - past(self.id.joins[0]), self.size.half + past(self.id.joins[1])];
        for [u, v] in panel.blocks(whole, panel.v, |hole| hole.is_door) {
            self.draft.collide(&Solid::new(u, v, w));
        }
    }

    pub(super) fn add_everywhere(&mut self, solid: &Solid, paint: Paint) {
        let tag = self.draft.group(paint, CORE);
        self.draft.add(EVERY_LOD, solid, tag);
    }
}
