//! Builds one tile from the bodies that reach it.
//!
//! The steps follow Recast's, but each is made so that it cannot fail.
//!
//! 1. `columns` measures what is solid over each cell.
//! 2. `spans` finds the gaps that the agent fits, and joins those that it can step between.
//! 3. `erode` keeps it a radius away from every edge.
//! 4. `sheets` groups the rest into pieces of one area that never lie over themselves.
//! 5. `outline` traces each sheet, and `simplify` straightens that without letting two edges meet.
//! 6. `triangulate` fills it, and `merge` joins the triangles into convex polygons.
//! 7. `drops` finds the edges that the agent can jump down from.

mod assemble;
mod columns;
mod cover;
mod drops;
mod erode;
mod merge;
mod outline;
mod sheets;
mod simplify;
mod spans;
mod terrain;
mod triangulate;

use glam::{DVec2, DVec3};
use hf_grid::Cell;

use crate::body::{Role, Substance};
use crate::{Agent, Area, Body};

/// The cells along one side of a tile.
pub(crate) const TILE_CELLS: u32 = 64;

/// The four ways from a cell, which are also its sides and a tile's. Each is a quarter turn from the last.
pub(crate) const WAYS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// Stands for no span, sheet or piece.
const NONE: u32 = u32::MAX;

/// One square of a [`NavMesh`](crate::NavMesh). It depends only on the bodies near it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tile {
    /// The corners of all polygons, each polygon's in a run, counter-clockwise seen from above.
    pub(crate) corners: Vec<Corner>,
    /// Where each polygon's corners end, and the index of its area.
    pub(crate) polygons: Vec<(u32, u16)>,
    pub(crate) areas: Vec<Area>,
    /// The side, polygon and corner of each edge that leads to another tile.
    pub(crate) exits: Vec<(u8, u32, u32)>,
    /// The polygon that each starts on, and its two ends, in order of polygon.
    pub(crate) drops: Vec<(u32, [DVec3; 2])>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    /// In cells from the tile's least corner.
    pub at: [u8; 2],
    pub y: f32,
    /// What lies across the edge from here to the next corner.
    pub across: Across,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Across {
    Wall,
    Polygon(u32),
    /// The tile on this side.
    Tile(u8),
}

impl Tile {
    /// How many polygons it has.
    pub(crate) fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    pub(crate) fn corners_of(&self, polygon: u32) -> &[Corner] {
        let start = polygon.checked_sub(1).map_or(0, |before| self.polygons[before as usize].0);
        &self.corners[start as usize..self.polygons[polygon as usize].0 as usize]
    }
}

impl Corner {
    pub fn position(&self, tile: Cell, cell: f64) -> DVec3 {
        let along = |axis: usize| {
            (f64::from(tile[axis]) * f64::from(TILE_CELLS) + f64::from(self.at[axis])) * cell
        };
        DVec3::new(along(0), self.y.into(), along(1))
    }
}

/// The cells that are measured for a tile: its own, and a border round them.
#[derive(Clone, Copy, Default)]
struct Window {
    /// Its least cell, counted from the world's origin.
    first: DVec2,
    side: usize,
    border: usize,
    cell: f64,
}

impl Window {
    fn new(agent: &Agent, tile: Cell) -> Self {
        let border = agent.border();
        let first = DVec2::from(tile.map(f64::from)) * f64::from(TILE_CELLS) - border as f64;
        Self { first, side: TILE_CELLS as usize + 2 * border, border, cell: agent.cell }
    }

    fn cells(&self) -> usize {
        self.side * self.side
    }

    /// The indices of the cells that are at least `inset` from its rim, a row at a time.
    fn rows(&self, inset: usize) -> impl Iterator<Item = std::ops::Range<usize>> + Clone + use<> {
        let side = self.side;
        (inset..side - inset).map(move |row| row * side + inset..(row + 1) * side - inset)
    }
}

/// The areas that a tile's bodies have. Spans name them by index.
#[derive(Default)]
struct Areas(Vec<Area>);

impl Areas {
    /// Stands for a surface that nobody can stand on.
    const CLOSED: u16 = u16::MAX;

    fn index(&mut self, area: &Area) -> u16 {
        if area.cost().is_infinite() {
            return Self::CLOSED;
        }
        let at = self.0.iter().position(|known| known == area).unwrap_or_else(|| {
            self.0.push(area.clone());
            self.0.len() - 1
        });
        u16::try_from(at).unwrap_or(0)
    }
}

/// The buffers of every step, which are used again from tile to tile.
#[derive(Default)]
pub(crate) struct Scratch {
    areas: Areas,
    columns: columns::Columns,
    cover: cover::Cover,
    spans: spans::Spans,
    erosion: erode::Erosion,
    sheets: sheets::Sheets,
    outlines: outline::Outlines,
    simplifier: simplify::Simplifier,
    triangulator: triangulate::Triangulator,
    merger: merge::Merger,
    assembler: assemble::Assembler,
}

impl Scratch {
    /// `None` if there is nowhere to stand in it.
    pub fn build(&mut self, agent: &Agent, at: Cell, bodies: &[&Body]) -> Option<Tile> {
        let window = Window::new(agent, at);
        self.measure(agent, window, bodies);
        self.spans.join(agent);
        self.erosion.run(agent, &mut self.spans);
        self.sheets.find(&self.spans);
        self.outlines.trace(agent, &self.spans, &self.sheets);
        self.simplifier.run(agent, &self.spans, &self.areas, &mut self.outlines);

        for outline in self.outlines.each() {
            let members = self.sheets.members(outline.sheet);
            let filled = self.triangulator.fill(agent, &self.spans, members, &outline);
            let polygons = self.merger.run(agent, filled);
            let area = &self.areas.0[usize::from(self.spans.all[members[0] as usize].area)];
            self.assembler.add(&filled.points, polygons, &outline, area);
        }
        let mut tile = self.assembler.finish();
        if agent.drop > agent.climb {
            drops::find(agent, &self.spans, &mut tile);
        }
        (!tile.polygons.is_empty()).then_some(tile)
    }

    fn measure(&mut self, agent: &Agent, window: Window, bodies: &[&Body]) {
        let Self { areas, columns, cover, spans, .. } = self;
        areas.0.clear();
        columns.reset(window);
        cover.reset(agent, window);
        let placed = || {
            bodies.iter().filter_map(|body| match &body.0 {
                Substance::Placed(shape, place, role) => Some((&*shape.0, place, role)),
                Substance::Ground(_) => None,
            })
        };
        for body in bodies {
            if let Substance::Ground(ground) = &body.0 {
                terrain::lay(agent, ground, areas, columns);
            }
        }
        for (form, place, role) in placed() {
            if let Role::Solid(area) = role {
                let area = areas.index(area);
                cover.visit(form, place, |slice| columns.add_slice(slice, area));
            }
        }
        spans.find(agent, columns);
        for (form, place, role) in placed() {
            if let Role::Water { shallow, deep } = role {
                let wet = [shallow, deep].map(|area| areas.index(area));
                cover.visit(form, place, |slice| spans.flood(agent, slice, wet));
            }
        }
        for (form, place, role) in placed() {
            if let Role::Door(name) = role {
                cover.visit(form, place, |slice| spans.mark_door(slice, name, areas));
            }
        }
    }
}
