//! The gaps over each cell that the agent fits, and the steps between them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::columns::{Columns, Piece};
use super::cover::Slice;
use super::{Areas, NONE, Window};
use crate::Agent;

/// A step of exactly the climb, or a door of exactly the height, passes however it was rounded.
const SLACK: f32 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub floor: f32,
    pub ceiling: f32,
    /// The span that the agent steps to, for each of the four ways.
    pub links: [u32; 4],
    /// The next span up its column.
    pub above: u32,
    pub cell: u16,
    pub area: u16,
}

/// The lowest span of each cell has the cell's index. Under a cell with nothing in it, that has no floor.
#[derive(Default)]
pub(super) struct Spans {
    pub window: Window,
    pub all: Vec<Span>,
    /// For each span, whether the agent's middle can be there.
    pub is_kept: Vec<bool>,
    /// The spans whose floors are steep but low, and how high each is over the level floor in it.
    humps: FxHashMap<u32, f32>,
    sorted: Vec<Piece>,
    /// The lower span and the way of each link that is more of a step than a slope.
    steps: Vec<(u32, usize)>,
}

impl Spans {
    pub fn find(&mut self, agent: &Agent, columns: &Columns) {
        self.window = columns.window;
        let firsts = &columns.pieces[..self.window.cells()];
        self.all.clear();
        self.humps.clear();
        self.all.extend((0..).zip(firsts).map(|(cell, piece)| Span {
            floor: piece.top,
            ceiling: f32::INFINITY,
            links: [NONE; 4],
            above: NONE,
            cell,
            area: if piece.is_level { piece.area } else { Areas::CLOSED },
        }));
        for (cell, first) in firsts.iter().enumerate().filter(|(_, first)| first.next != NONE) {
            self.sorted.clear();
            let next = |piece: &Piece| columns.pieces.get(piece.next as usize).copied();
            self.sorted.extend(std::iter::successors(Some(*first), next));
            self.sorted.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
            self.stack(agent, cell);
        }
    }

    /// Makes a span over each run of sorted pieces that the agent does not fit between.
    fn stack(&mut self, agent: &Agent, cell: usize) {
        let (mut at, mut top, mut level) = (cell, f32::NEG_INFINITY, None::<Piece>);
        for (index, piece) in self.sorted.iter().enumerate() {
            top = top.max(piece.top);
            // Of a floor and the ground that is flush with it, the floor counts.
            let rank = |piece: &Piece| (piece.top, piece.top - piece.bottom);
            if piece.is_level && level.is_none_or(|level| rank(piece) > rank(&level)) {
                level = Some(*piece);
            }
            let ceiling = self.sorted.get(index + 1).map_or(f32::INFINITY, |next| next.bottom);
            if ceiling - top < agent.height - SLACK {
                continue;
            }
            // What is steep but low, such as a kerb's face, is stepped over.
            let footing = level.take().filter(|level| top - level.top <= agent.climb + SLACK);
            let area = footing.map_or(Areas::CLOSED, |level| level.area);
            if let Some(level) = footing.filter(|level| top - level.top > SLACK) {
                self.humps.insert(at as u32, top - level.top);
            }
            let span = Span { floor: top, ceiling, area, above: NONE, ..self.all[cell] };
            self.all[at] = span;
            if ceiling.is_finite() {
                self.all[at].above = self.all.len() as u32;
                at = self.all.len();
                self.all.push(span);
            }
        }
    }

    /// The spans over a cell, from the lowest.
    pub fn column(&self, cell: usize) -> impl Iterator<Item = &Span> {
        std::iter::successors(self.all.get(cell), |span| self.all.get(span.above as usize))
    }

    fn change_column(&mut self, cell: usize, mut change: impl FnMut(&mut Span)) {
        let mut at = cell;
        while let Some(span) = self.all.get_mut(at) {
            if span.area != Areas::CLOSED {
                change(span);
            }
            at = span.above as usize;
        }
    }

    #[inline]
    pub fn flood(&mut self, agent: &Agent, water: Slice, [shallow, deep]: [u16; 2]) {
        self.change_column(water.cell, |span| {
            let depth = (water.top - span.floor) / agent.height;
            if water.top < span.ceiling && depth > 0.02 {
                let wet = if depth > 0.5 { deep } else { shallow };
                span.area = if depth > 1.0 && !agent.swims { Areas::CLOSED } else { wet };
            }
        });
    }

    pub fn mark_door(&mut self, door: Slice, name: &Arc<str>, areas: &mut Areas) {
        self.change_column(door.cell, |span| {
            if (door.bottom - SLACK..=door.top).contains(&span.floor) {
                span.area = areas.index(&areas.0[usize::from(span.area)].in_door(name));
            }
        });
    }

    /// Links the spans that the agent can step between.
    pub fn join(&mut self, agent: &Agent) {
        let (side, rise) = (self.window.side, agent.rise_per_cell() as f32);
        // Even an agent that climbs nothing walks up a slope.
        let (climb, height) = (agent.climb.max(rise) + SLACK, agent.height - SLACK);
        self.steps.clear();
        for at in 0..self.all.len() {
            let span = self.all[at];
            if span.area == Areas::CLOSED {
                continue;
            }
            // The last column is joined to the next row's first, which is too far out to matter.
            for (way, stride) in [(0, 1), (1, side)] {
                let cell = usize::from(span.cell) + stride;
                let mut next = if cell < side * side { cell } else { continue };
                while let Some(other) = self.all.get_mut(next) {
                    let step = (other.floor - span.floor).abs();
                    let is_up = other.floor > span.floor;
                    let floor = if is_up { other.floor } else { span.floor };
                    let fits = other.ceiling - floor >= height && span.ceiling - floor >= height;
                    let is_free = other.area != Areas::CLOSED && other.links[way + 2] == NONE;
                    if step <= climb && fits && is_free {
                        other.links[way + 2] = at as u32;
                        self.all[at].links[way] = next as u32;
                        if step > rise + SLACK {
                            self.steps.push(if is_up {
                                (at as u32, way)
                            } else {
                                (next as u32, way + 2)
                            });
                        }
                        break;
                    }
                    next = other.above as usize;
                }
            }
        }
        self.cut_ladders(agent, climb, rise);
        self.cut_flanks(climb);
    }

    /// Nobody sets foot on a steep face. So it must be narrow, and what lies beyond it must be within one
    /// step of its base.
    fn cut_flanks(&mut self, climb: f32) {
        let mut flanks = Vec::new();
        for (&hump, height) in &self.humps {
            let Span { floor, links, .. } = self.all[hump as usize];
            for (way, next) in links.into_iter().enumerate().filter(|&(_, next)| next != NONE) {
                let is_too_high = match self.humps.get(&next) {
                    Some(&theirs) => theirs > climb / 2.0,
                    None => self.all[next as usize].floor - (floor - height) > climb,
                };
                flanks.extend(is_too_high.then_some((hump, way)));
            }
        }
        for (foot, way) in flanks {
            let head = std::mem::replace(&mut self.all[foot as usize].links[way], NONE);
            if let Some(head) = self.all.get_mut(head as usize) {
                head.links[(way + 2) % 4] = NONE;
            }
        }
    }

    /// Steps that follow each other too closely to set foot on are a wall. So is a high step onto a
    /// slope.
    fn cut_ladders(&mut self, agent: &Agent, climb: f32, rise: f32) {
        let (all, cells) = (&mut self.all, agent.radius_in_cells());
        self.steps.retain(|&(foot, way)| {
            let onward = |span: &&Span| all.get(span.links[way] as usize);
            let ahead = std::iter::successors(all.get(foot as usize), onward).take(cells + 1);
            let floors = ahead.map(|span| span.floor - all[foot as usize].floor);
            // The agent's middle has to get over the edge, so a slope that follows adds to the step.
            let rises = floors.clone().zip(floors.clone().skip(1)).skip(1);
            let slope = rises.take_while(|(from, to)| to - from <= rise + SLACK).last();
            slope.is_some_and(|(_, top)| top > climb + rise / 4.0)
                || floors.fold(0.0, f32::max) > climb + (cells - 1) as f32 * rise
        });
        for &(foot, way) in &self.steps {
            let head = std::mem::replace(&mut all[foot as usize].links[way], NONE);
            all[head as usize].links[(way + 2) % 4] = NONE;
        }
    }

    #[inline]
    pub fn link(&self, span: u32, way: usize) -> u32 {
        self.all.get(span as usize).map_or(NONE, |span| span.links[way])
    }

    /// A span's cell, counted from the tile's least corner.
    #[inline]
    pub fn place(&self, span: u32) -> [i32; 2] {
        let (cell, side) = (i32::from(self.all[span as usize].cell), self.window.side as i32);
        [cell % side, cell / side].map(|at| at - self.window.border as i32)
    }

    /// The height of a span's least corner: the mean of the floors round it.
    pub fn corner_height(&self, span: u32) -> f32 {
        let (own, before) = (self.all[span as usize].floor, self.link(span, 3));
        let floor = |at: u32| self.all.get(at as usize).map_or(own, |span| span.floor);
        ((own + floor(self.link(span, 2))) + (floor(before) + floor(self.link(before, 2)))) / 4.0
    }
}
