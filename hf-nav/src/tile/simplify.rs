//! Straightens outlines between their junctions, by Douglas and Peucker's splitting.
//!
//! A shortcut is refused if any other point of the sheets on either side lies on it, or between it and
//! the stretch that it replaces. Two shortcuts can only cross if an end of one lies so to the other, so
//! every outline stays a plain polygon. The points are whole numbers, and the test is exact.

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::Areas;
use super::outline::{Beyond, Outlines, Point};
use super::spans::Spans;
use crate::Agent;

/// How far a shortcut may pass outside a sheet and inside it, in cells.
const AT_WALLS: [f32; 2] = [1.0, 1.5];
const AT_DOORS: [f32; 2] = [1.0, 1.0];
const BETWEEN_MATERIALS: [f32; 2] = [3.0, 3.0];

#[derive(Default)]
pub(super) struct Simplifier {
    /// The points from one junction to the next.
    chain: Vec<Point>,
    /// Stretches of the chain that are still to be tried.
    stretches: Vec<[usize; 2]>,
    /// The IDs of the ends of each edge so far. A thin sheet must not get one edge for both its sides.
    edges: FxHashSet<[u32; 2]>,
    /// For each ID, whether it is in the stretch that is being tried.
    is_in_stretch: Vec<bool>,
    staying: Vec<u32>,
}

impl Simplifier {
    pub fn run(&mut self, agent: &Agent, spans: &Spans, areas: &Areas, outlines: &mut Outlines) {
        self.edges.clear();
        self.staying.clear();
        self.is_in_stretch.resize(spans.all.len(), false);
        for (sheet, loops) in (0..).zip(&outlines.sheets) {
            for range in &outlines.loops[loops.clone()] {
                let points = &outlines.points[range.clone()];
                let stays = |point: &Point| outlines.stays[point.id as usize];
                let first = points.iter().position(stays).unwrap_or(0);
                self.chain.clear();
                for point in points[first..].iter().chain(&points[..=first]) {
                    self.chain.push(*point);
                    if self.chain.len() > 1 && stays(point) {
                        self.straighten(agent, sheet, outlines, |id| {
                            let area = areas.0.get(usize::from(spans.all[id as usize].area));
                            area.is_some_and(|area| area.door().is_some())
                        });
                        self.chain.drain(..self.chain.len() - 1);
                    }
                }
            }
        }
        self.staying.iter().for_each(|&id| outlines.stays[id as usize] = true);
    }

    fn straighten(
        &mut self,
        agent: &Agent,
        sheet: u32,
        outlines: &Outlines,
        is_in_door: impl Fn(u32) -> bool,
    ) {
        let (allowed, other) = match self.chain[0].beyond {
            // The other sheet has done it.
            Beyond::Sheet(other) if other < sheet => return,
            Beyond::Sheet(other) => {
                let is_door = self.chain.iter().any(|point| is_in_door(point.id));
                (if is_door { AT_DOORS } else { BETWEEN_MATERIALS }, outlines.points_of(other))
            }
            Beyond::Wall => (AT_WALLS, &[][..]),
            Beyond::Tile { .. } => {
                // Both tiles go the same way along their shared side, and so keep the same points.
                if self.chain[0].at.cmpgt(self.chain[self.chain.len() - 1].at).any() {
                    self.chain.reverse();
                    self.split(agent, AT_WALLS, [&[], &[]]);
                    return self.chain.reverse();
                }
                (AT_WALLS, &[][..])
            }
        };
        self.split(agent, allowed, [outlines.points_of(sheet), other]);
    }

    fn split(&mut self, agent: &Agent, allowed: [f32; 2], others: [&[Point]; 2]) {
        self.stretches.push([0, self.chain.len() - 1]);
        while let Some([from, to]) = self.stretches.pop() {
            if to - from < 2 {
                continue;
            }
            let stretch = &self.chain[from..=to];
            let (worst, error) = furthest(stretch, allowed, agent.height_error() * 0.75);
            let [a, b] = [stretch[0], stretch[to - from]];
            let is_long = a.at.distance_squared(b.at) > 1.0;
            if error <= 1.0
                && is_long
                && !sweeps_any(stretch, others, &mut self.is_in_stretch)
                && self.edges.insert([a.id.min(b.id), a.id.max(b.id)])
            {
                continue;
            }
            self.staying.push(stretch[worst].id);
            self.stretches.extend([[from, from + worst], [from + worst, to]]);
        }
    }
}

/// The inner point that is furthest from the shortcut, and how far that is in parts of what is allowed.
fn furthest(stretch: &[Point], [outside, inside]: [f32; 2], up_or_down: f32) -> (usize, f32) {
    let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
    let from_first = |point: &Point| point.at - first.at;
    let line = from_first(&last);
    let mut worst = (stretch.len() / 2, 0.0);
    for (index, point) in stretch.iter().enumerate().take(stretch.len() - 1).skip(1) {
        let at = from_first(point);
        let share = (at.dot(line) / line.length_squared().max(1.0)).clamp(0.0, 1.0);
        // A shortcut passes outside a point that lies to its left.
        let allowed = if line.perp_dot(at) > 0.0 { outside } else { inside };
        let above = point.y - (first.y + (last.y - first.y) * share);
        let error = (at.distance(line * share) / allowed).max(above.abs() / up_or_down);
        if error > worst.1 {
            worst = (index, error);
        }
    }
    worst
}

/// Whether any of `others` that is not in the stretch lies on its shortcut, or between the two.
fn sweeps_any(stretch: &[Point], others: [&[Point]; 2], is_in_stretch: &mut [bool]) -> bool {
    let places = || stretch.iter().map(|point| point.at);
    let (min, max) = places().fold((Vec2::MAX, Vec2::MIN), |(a, b), at| (a.min(at), b.max(at)));
    if min.cmpeq(max).any() {
        return false;
    }
    let [first, last] = [stretch[0], stretch[stretch.len() - 1]].map(|end| end.at);
    let is_swept = |at: Vec2| {
        let (mut winding, mut from) = (0, last - at);
        for to in places().map(|place| place - at) {
            let turn = from.perp_dot(to);
            if turn == 0.0 && from.dot(to) <= 0.0 {
                return true;
            }
            winding += i32::from(from.y <= 0.0 && to.y > 0.0 && turn > 0.0);
            winding -= i32::from(from.y > 0.0 && to.y <= 0.0 && turn < 0.0);
            from = to;
        }
        winding != 0
    };
    stretch.iter().for_each(|point| is_in_stretch[point.id as usize] = true);
    let found = others.into_iter().flatten().any(|point| {
        let at = point.at;
        let is_near = at.cmpge(min).all() && at.cmple(max).all() && at != first && at != last;
        is_near && !is_in_stretch[point.id as usize] && is_swept(at)
    });
    stretch.iter().for_each(|point| is_in_stretch[point.id as usize] = false);
    found
}
