//! Resolves a plan's overlaps on a grid of just the lines that it uses, and extrudes the result.

use hf_grid::{Cell, EdgeState, Layer};

use super::Section;
use super::plan::{Area, Floor, Plan, Wall};
use crate::Surface;
use crate::solid::Bounds;

/// A solid stretch of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    heights: [f64; 2],
    pub surface: Surface,
    pub chunk: Cell,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    area: Area,
    pub span: Span,
}

impl Block {
    pub fn bounds(&self) -> Bounds {
        let corner =
            |i: usize| [self.area[0][i] as f64, self.span.heights[i], self.area[1][i] as f64];
        Bounds::new(corner(0), corner(1))
    }
}

/// The slab, the wall, the ceiling, and a lintel for each opening.
const PARTS: usize = 3 + EdgeState::MAX_OPENINGS;

/// Shows `visit` the spans of a column, each with the number of its part.
fn spans(
    (floor, wall): (Option<Floor>, Option<Wall>),
    layer: &Layer,
    section: &Section,
    mut visit: impl FnMut(usize, Span),
) {
    let mut span = |part, low: f64, high: f64, surface, chunk| {
        if low < high {
            visit(part, Span { heights: [low, high], surface, chunk });
        }
    };
    let slab = floor.filter(|_| section.flat);
    let foot = if slab.is_some() { section.surface } else { section.bottom };
    if let Some(slab) = slab {
        span(0, 0.0, foot, Surface::Floor(slab.material), slab.chunk);
    }
    let mut top = foot;
    if let Some(wall) = wall {
        top = top.max(wall.top as f64);
        let heights = |gap: [i64; 2]| gap.map(|y| y as f64 + section.surface);
        let [sill, mut head] = wall.gap.map_or([top; 2], heights);
        let is_threshold = section.flat && wall.gap.is_some_and(|gap| gap[0] == 0);
        let surface = if is_threshold { Surface::Floor(wall.threshold) } else { Surface::Wall };
        span(1, foot, sill.min(top), surface, wall.chunk);
        for (part, [sill, next_head]) in (4..).zip(wall.higher_gaps(layer).map(heights)) {
            span(
                part,
                std::mem::replace(&mut head, next_head),
                sill.min(top),
                Surface::Wall,
                wall.chunk,
            );
        }
        span(2, head, top, Surface::Wall, wall.chunk);
    }
    let owner = floor.map(|floor| floor.chunk).or(wall.map(|wall| wall.chunk));
    if let Some(chunk) = owner.filter(|_| section.ceiling) {
        let underside = top.max(section.wall_top);
        span(3, underside, section.wall_top + section.slab, Surface::Ceiling, chunk);
    }
}

/// Places in the plan's lists, counted from 1. Zero is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Column {
    floor: u32,
    wall: u32,
}

#[derive(Debug, Default)]
pub(super) struct Raster {
    lines: [Vec<i64>; 2],
    /// For each row, the areas that cover it: their columns, and what they put there.
    strokes: Vec<(u32, u32, [u32; 2], Column)>,
    row: Vec<Column>,
    runs: [Vec<([i64; 2], Span)>; PARTS],
    /// For each part, the blocks that reach the current row, from least x.
    open: [Vec<usize>; PARTS],
    still_open: Vec<usize>,
    blocks: Vec<Block>,
}

impl Raster {
    pub fn blocks(&mut self, plan: &Plan, layer: &Layer, section: &Section) -> &[Block] {
        self.list_strokes(plan);
        self.blocks.clear();
        self.open.iter_mut().for_each(Vec::clear);
        let strokes = std::mem::take(&mut self.strokes);
        for strokes in strokes.chunk_by(|a, b| a.0 == b.0) {
            self.row.clear();
            self.row.resize(self.lines[0].len() - 1, Column::default());
            for &(_, _, [first, end], Column { floor, wall }) in strokes {
                let columns = self.row[first as usize..end as usize].iter_mut();
                if floor > 0 {
                    columns.for_each(|column| column.floor = floor);
                } else {
                    let on_floors = plan.walls[wall as usize - 1].0.partition;
                    columns.filter(|c| on_floors || c.floor == 0).for_each(|c| c.wall = wall);
                }
            }
            self.find_runs(plan, layer, section);
            let z = strokes[0].0 as usize;
            (0..PARTS).for_each(|part| {
                self.extend_blocks(part, [self.lines[1][z], self.lines[1][z + 1]])
            });
        }
        self.strokes = strokes;
        &self.blocks
    }

    /// Floors come first in each row, and then walls in the plan's order.
    fn list_strokes(&mut self, plan: &Plan) {
        let floors =
            (1..).zip(&plan.floors).map(|(floor, item)| (item.1, Column { floor, wall: 0 }));
        let walls = (1..).zip(&plan.walls).map(|(wall, item)| (item.1, Column { floor: 0, wall }));
        let areas = floors.chain(walls);
        for (axis, lines) in self.lines.iter_mut().enumerate() {
            lines.clear();
            lines.extend(areas.clone().flat_map(|(area, _)| area[axis]));
            lines.sort_unstable();
            lines.dedup();
        }
        self.strokes.clear();
        for (order, (area, column)) in (0..).zip(areas) {
            let place = |axis: usize| {
                area[axis].map(|v| self.lines[axis].partition_point(|&l| l < v) as u32)
            };
            let (columns, [first, end]) = (place(0), place(1));
            self.strokes.extend((first..end).map(|row| (row, order, columns, column)));
        }
        self.strokes.sort_unstable_by_key(|stroke| u64::from(stroke.0) << 32 | u64::from(stroke.1));
    }

    fn find_runs(&mut self, plan: &Plan, layer: &Layer, section: &Section) {
        self.runs.iter_mut().for_each(Vec::clear);
        let mut first = 0;
        for columns in self.row.chunk_by(|a, b| a == b) {
            let x = [self.lines[0][first], self.lines[0][first + columns.len()]];
            first += columns.len();
            let floor = columns[0].floor.checked_sub(1).map(|i| plan.floors[i as usize].0);
            let wall = columns[0].wall.checked_sub(1).map(|i| plan.walls[i as usize].0);
            spans((floor, wall), layer, section, |part, span| match self.runs[part].last_mut() {
                Some((run, same)) if run[1] == x[0] && *same == span => run[1] = x[1],
                _ => self.runs[part].push((x, span)),
            });
        }
    }

    /// Grows each block whose run recurs in this row, and starts one for each other run.
    fn extend_blocks(&mut self, part: usize, z: [i64; 2]) {
        if self.runs[part].is_empty() {
            return self.open[part].clear();
        }
        self.still_open.clear();
        let mut open = self.open[part].iter().copied().peekable();
        for &(x, span) in &self.runs[part] {
            while open.next_if(|&block| self.blocks[block].area[0][0] < x[0]).is_some() {}
            let continues =
                |block: &Block| (block.area[0], block.area[1][1], block.span) == (x, z[0], span);
            let block =
                open.next_if(|&block| continues(&self.blocks[block])).unwrap_or_else(|| {
                    self.blocks.push(Block { area: [x, z], span });
                    self.blocks.len() - 1
                });
            self.blocks[block].area[1][1] = z[1];
            self.still_open.push(block);
        }
        self.open[part].clone_from(&self.still_open);
    }
}
