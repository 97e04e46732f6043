//! A style's parts, laid out on one face of a piece.

use super::{Lofter, TRIM};
use crate::kit::draft::{Solid, Tag};
use crate::kit::style::{self, Across, Around, Form, Host, Part, Up};
use crate::solid::ticks;
use crate::{Join, Lod};

/// How far a run goes past a piece's end before the mitre clips it: further than anything is proud.
pub(super) const REACH: f64 = 14_000.0;
/// How far the blocks under a sill and over a head are sunk into the piers.
const SINK: f64 = 200.0;
const BRACE_WIDTH: f64 = 1_400.0;

type Span = [f64; 2];

#[derive(Clone, Copy)]
pub(super) struct Hole {
    pub u: Span,
    pub v: Span,
    pub is_door: bool,
}

/// The rectangle that a piece's parts are laid out on.
pub(super) struct Panel {
    pub host: Host,
    pub half: f64,
    pub v: Span,
    /// The heights between which parts must stay.
    pub limits: Span,
    pub bays: u32,
    /// From left to right.
    pub holes: Vec<Hole>,
}

/// One side of a piece.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub kind: style::Face,
    pub w: f64,
}

impl Panel {
    /// What some of the holes leave of a rectangle. The piers come last, and so show where blocks
    /// are sunk into them.
    pub fn blocks(&self, u: Span, v: Span, counts: impl Fn(&Hole) -> bool) -> Vec<[Span; 2]> {
        let overlaps = |a: Span, b: Span| a[0] < b[1] && b[0] < a[1];
        let (mut blocks, mut piers, mut from) = (Vec::new(), Vec::new(), u[0]);
        for hole in self.holes.iter().filter(|h| counts(h) && overlaps(h.u, u) && overlaps(h.v, v))
        {
            let sunk = [(hole.u[0] - SINK).max(u[0]), (hole.u[1] + SINK).min(u[1])];
            blocks.extend([[sunk, [v[0], hole.v[0]]], [sunk, [hole.v[1], v[1]]]]);
            piers.push([[from, hole.u[0]], v]);
            from = hole.u[1];
        }
        blocks.extend(piers.into_iter().chain([[[from, u[1]], v]]));
        blocks.retain(|spans| spans.iter().all(|[from, to]| from < to));
        blocks
    }
}

impl Lofter<'_> {
    pub(super) fn trim(&mut self, panel: &Panel, face: Face) {
        self.trim_with(panel, face, |_| true);
    }

    pub(super) fn trim_with(&mut self, panel: &Panel, face: Face, is_wanted: fn(&Part) -> bool) {
        for (index, part) in self.style.parts.iter().enumerate() {
            if part.face != face.kind || !part.on.contains(&panel.host) || !is_wanted(part) {
                continue;
            }
            let w = part.w.map(|proud| face.w + ticks(proud) * face.w.signum());
            // Close up, a building's own glass takes the place of a pane, which cannot be seen through.
            let is_pane = self.style.openings.glass && part.is_pane();
            let nearest = if is_pane { Lod::Middle } else { Lod::Near };
            for [u, v] in self.places(part, panel) {
                let (paint, layer) = (self.size.rows.parts[index], TRIM + index as u32);
                let tag = match is_pane {
                    true => Tag { paint, layer, group: 0 },
                    false => self.draft.group(paint, layer),
                };
                for lod in Lod::ALL.into_iter().filter(|lod| (nearest..=part.until).contains(lod)) {
                    for solid in solids(part, lod, u, v, w) {
                        for block in stopped(part, panel, solid) {
                            self.draft.add(lod..=lod, &block, tag);
                        }
                    }
                }
            }
        }
    }

    /// The rectangle of each copy of a part.
    fn places(&self, part: &Part, panel: &Panel) -> Vec<[Span; 2]> {
        let frames: Vec<[Span; 2]> = match part.around {
            None => vec![[[-panel.half, panel.half], panel.v]],
            Some(kind) => (panel.holes.iter())
                .filter(|hole| kind == Around::Openings || hole.is_door == (kind == Around::Doors))
                .map(|hole| [hole.u, hole.v])
                .collect(),
        };
        let ([u0, u1], [v0, v1]) = (part.u.map(ticks), part.v.map(ticks));
        let mut places = Vec::new();
        for [[left, right], [bottom, top]] in frames {
            let [from, to] = match part.up {
                Up::Whole => [bottom, top],
                Up::Bottom => [bottom; 2],
                Up::Centre => [((bottom + top) / 2.0).round(); 2],
                Up::Top => [top; 2],
            };
            let at = |share: f64| (left + (right - left) * share).round();
            let about = |line: f64| [line + u0, line + u1];
            let spans = match part.across {
                Across::Whole => vec![[left + u0, right + u1]],
                Across::Centre => vec![about(at(0.5))],
                Across::Sides => vec![[left - u1, left - u0], about(right)],
                Across::Bays => (0..=panel.bays)
                    .map(|line| about(at(f64::from(line) / f64::from(panel.bays))))
                    .collect(),
            };
            let v = [from + v0, to + v1];
            let spans = spans.into_iter().filter(|u| u[0] < u[1] && v[0] < v[1]);
            places.extend(spans.map(|u| [self.wrapped(part, panel, u), v]));
        }
        places
    }

    /// Whatever reaches a piece's end goes on round a corner, to meet its other half there.
    fn wrapped(&self, part: &Part, panel: &Panel, [from, to]: Span) -> Span {
        let wraps = |end: usize, reach: f64| {
            let turns = matches!(self.id.joins[end], Join::Outer | Join::Inner | Join::Free);
            turns && reach >= panel.half && !matches!(part.shape, Form::Rising | Form::Falling)
        };
        let past = panel.half + REACH;
        [if wraps(0, -from) { -past } else { from }, if wraps(1, to) { past } else { to }]
    }
}

/// The solids of one copy of a part. `w` runs from its back to its front.
fn solids(part: &Part, lod: Lod, u: Span, v: Span, w: Span) -> Vec<Solid> {
    let (whole, out) = (Solid::new(u, v, w), (w[1] - w[0]).signum());
    let depth = (w[1] - w[0]).abs();
    match part.shape {
        Form::Box if part.chamfer > 0.0 && lod == Lod::Near => {
            vec![whole.cut([0.0, v[1] - ticks(part.chamfer), w[1]], [0.0, 1.0, out])]
        }
        Form::IBeam if lod == Lod::Near => {
            let flange = (depth / 6.0).round() * out;
            let width = ticks(part.u[1] - part.u[0]).abs().min(u[1] - u[0]);
            let recess = (width * 3.0 / 8.0).round();
            let (back, front) = ([w[0], w[0] + flange], [w[1] - flange, w[1]]);
            let web = Solid::new([u[0] + recess, u[1] - recess], v, w);
            vec![Solid::new(u, v, back), web, Solid::new(u, v, front)]
        }
        Form::Pipe => {
            // Six sides, or four from further off, with an edge at the top and at the bottom.
            let reach = if lod == Lod::Near { 2.0 } else { 1.0 };
            let (middle, height) = ((w[0] + w[1]) / 2.0, v[1] - v[0]);
            let sides = [(0, -1.0), (1, 1.0)].into_iter().flat_map(|end| [(end, -1.0), (end, 1.0)]);
            vec![sides.fold(whole, |pipe, ((end, up), way)| {
                pipe.cut([0.0, v[end], middle], [0.0, up * depth * reach, way * height])
            })]
        }
        Form::Rising | Form::Falling => {
            let (width, height) = (u[1] - u[0], v[1] - v[0]);
            let lean = if part.shape == Form::Rising { 1.0 } else { -1.0 };
            let shift = (BRACE_WIDTH / 2.0 * libm::hypot(width, height) / height).round();
            let [x, y] = [u, v].map(|[from, to]| (from + to) / 2.0);
            vec![[-1.0, 1.0].into_iter().fold(whole, |brace, way| {
                brace.cut([x + way * shift, y, 0.0], [way * height, -way * lean * width, 0.0])
            })]
        }
        Form::Box | Form::IBeam => vec![whole],
    }
}

/// What is left of a solid within the panel's limits, and beside its openings.
fn stopped(part: &Part, panel: &Panel, solid: Solid) -> Vec<Solid> {
    let (min, max) = (solid.bounds.min, solid.bounds.max);
    let v = [min.y.max(panel.limits[0]), max.y.min(panel.limits[1])];
    let blocks = panel.blocks([min.x, max.x], v, |_| part.around.is_none()).into_iter();
    blocks
        .filter(|[_, left]| part.shape != Form::Pipe || *left == v)
        .map(|[u, v]| Solid { cuts: solid.cuts.clone(), ..Solid::new(u, v, [min.z, max.z]) })
        .collect()
}
