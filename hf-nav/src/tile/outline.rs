//! Traces each sheet along the sides of its cells.

use std::ops::Range;

use glam::Vec2;

use super::sheets::Sheets;
use super::spans::Spans;
use super::{NONE, WAYS};
use crate::Agent;

/// A corner of a cell on an outline. The sheet is to the left, where x runs right and z runs up.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// The span of which it is the least corner. That tells storeys apart, and names it for all sheets.
    pub id: u32,
    /// In cells from the tile's corner. They are small whole numbers, so arithmetic on them is exact.
    pub at: Vec2,
    pub y: f32,
    /// What lies across the outline from here to the next point.
    pub beyond: Beyond,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    Wall,
    Sheet(u32),
    /// The next tile. Its area is there so that both tiles break their shared side at the same places.
    Tile {
        side: u8,
        area: u16,
    },
}

#[derive(Default)]
pub(super) struct Outlines {
    pub points: Vec<Point>,
    /// Each is a range of the points.
    pub loops: Vec<Range<usize>>,
    /// For each sheet, a range of the loops. It is empty for one that is too small to keep.
    pub sheets: Vec<Range<usize>>,
    /// For each point's ID, whether it stays.
    pub stays: Vec<bool>,
    /// For each span, a bit for each side that has been traced.
    traced: Vec<u8>,
    visits: Vec<u8>,
}

/// One sheet's loops.
pub(super) struct Outline<'a> {
    pub sheet: u32,
    all: &'a Outlines,
}

impl Outline<'_> {
    /// The ends of each edge of the simplified loops.
    pub fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let Outlines { points, loops, sheets, stays, .. } = self.all;
        loops[sheets[self.sheet as usize].clone()].iter().flat_map(move |range| {
            let kept = points[range.clone()].iter().filter(|point| stays[point.id as usize]);
            kept.clone().zip(kept.cycle().skip(1)).map(|(&from, &to)| [from, to])
        })
    }
}

impl Outlines {
    pub fn each(&self) -> impl Iterator<Item = Outline<'_>> {
        let kept = (0..).zip(&self.sheets).filter(|(_, loops)| !loops.is_empty());
        kept.map(|(sheet, _)| Outline { sheet, all: self })
    }

    /// All points of a sheet's loops.
    pub fn points_of(&self, sheet: u32) -> &[Point] {
        let loops = &self.loops[self.sheets[sheet as usize].clone()];
        loops.first().zip(loops.last()).map_or(&[], |(a, b)| &self.points[a.start..b.end])
    }

    pub fn trace(&mut self, agent: &Agent, spans: &Spans, sheets: &Sheets) {
        self.points.clear();
        self.loops.clear();
        self.sheets.clear();
        self.traced.clear();
        self.traced.resize(spans.all.len(), 0);
        let footprint = 4 * agent.radius_in_cells() * agent.radius_in_cells();
        for sheet in 0..sheets.count() {
            let (first_loop, first_point) = (self.loops.len(), self.points.len());
            for &span in sheets.members(sheet) {
                for (side, to) in spans.all[span as usize].links.into_iter().enumerate() {
                    let is_edge = sheets.sheet_of.get(to as usize) != Some(&sheet);
                    if is_edge && self.traced[span as usize] & 1 << side == 0 {
                        self.trace_loop(spans, sheets, span, side);
                    }
                }
            }
            // The top of a post or a boulder is nowhere to go.
            let is_island = self.points[first_point..].iter().all(|at| at.beyond == Beyond::Wall);
            if is_island && sheets.members(sheet).len() < footprint {
                self.loops.truncate(first_loop);
                self.points.truncate(first_point);
            }
            self.sheets.push(first_loop..self.loops.len());
        }
        self.pin_junctions(spans.all.len());
    }

    fn trace_loop(&mut self, spans: &Spans, sheets: &Sheets, mut span: u32, mut side: usize) {
        let (start, sheet) = (self.points.len(), sheets.sheet_of[span as usize]);
        let inside = |span: u32, way: usize| {
            Some(spans.link(span, way))
                .filter(|&to| sheets.sheet_of.get(to as usize) == Some(&sheet))
        };
        while self.traced[span as usize] & 1 << side == 0 {
            self.traced[span as usize] |= 1 << side;
            self.points.push(start_of_side(spans, sheets, span, side));
            let along = (side + 1) % 4;
            (span, side) = match inside(span, along) {
                None => (span, along),
                Some(ahead) => {
                    inside(ahead, side).map_or((ahead, side), |round| (round, (side + 3) % 4))
                }
            };
        }
        self.loops.push(start..self.points.len());
    }

    /// Keeps each point at which more than two edges meet, so that the sheets round it agree.
    fn pin_junctions(&mut self, spans: usize) {
        self.stays.clear();
        self.stays.resize(spans, false);
        self.visits.clear();
        self.visits.resize(spans, 0);
        for points in self.loops.iter().map(|range| &self.points[range.clone()]) {
            let mut before = points[points.len() - 1].beyond;
            for point in points {
                // A point between two sheets is visited by both, and any other once.
                let visits = &mut self.visits[point.id as usize];
                *visits += if matches!(point.beyond, Beyond::Sheet(_)) { 1 } else { 2 };
                self.stays[point.id as usize] |= *visits > 2 || point.beyond != before;
                before = point.beyond;
            }
        }
        for points in self.loops.iter().map(|range| &self.points[range.clone()]) {
            if !points.iter().any(|point| self.stays[point.id as usize]) {
                let least = points.iter().min_by_key(|point| point.id);
                least.into_iter().for_each(|point| self.stays[point.id as usize] = true);
            }
        }
    }
}

fn start_of_side(spans: &Spans, sheets: &Sheets, span: u32, side: usize) -> Point {
    let (cell, [x, z]) = (spans.place(span), [[1, 0], [1, 1], [0, 1], [0, 0]][side]);
    // Erosion has left a cell's room round every kept span, along z and then along x.
    let in_row = if z == 1 { spans.link(span, 1) } else { span };
    let id = if x == 1 { spans.link(in_row, 0) } else { in_row };
    let to = spans.link(span, side) as usize;
    let is_outside =
        |axis: usize| !(0..super::TILE_CELLS as i32).contains(&(cell[axis] + WAYS[side][axis]));
    let beyond = match sheets.sheet_of[to] {
        NONE if spans.is_kept[to] && is_outside(side % 2) => {
            Beyond::Tile { side: side as u8, area: spans.all[to].area }
        }
        NONE => Beyond::Wall,
        other => Beyond::Sheet(other),
    };
    Point {
        id,
        at: Vec2::new((cell[0] + x) as f32, (cell[1] + z) as f32),
        y: spans.corner_height(id),
        beyond,
    }
}
