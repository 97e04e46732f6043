//! A layer seen from above, as overlapping rectangles of floor and of wall.

use hf_grid::{Axis, Cell, CellRect, Edge, EdgeState, Layer, Opening};

use super::Section;
use crate::boxes::{Side, wall_height};
use crate::solid::{Bounds, Space, ticks};
use crate::{ChunkBoxes, FloorRect, WallRun};

/// The least and greatest x, and the least and greatest z, in ticks.
pub(super) type Area = [[i64; 2]; 2];

/// Past this many chunks in a window, listing the layer's own is quicker than trying each.
const MANY_CHUNKS: u64 = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub chunk: Cell,
    pub material: u8,
}

/// Where two walls overlap, the later kind stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Corner,
    Opened,
    Solid,
}

/// Its order decides overlaps, so it must not depend on the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wall {
    kind: Kind,
    pub top: i64,
    /// The bottom and top of its opening, above the floor's surface.
    pub gap: Option<[i64; 2]>,
    /// Outer walls give way to floor, and partitions stand on it.
    pub partition: bool,
    pub chunk: Cell,
    /// The floor's material under a door.
    pub threshold: u8,
    /// If it has further openings above `gap`, the edge that lists them.
    stacked: Option<Edge>,
}

impl Wall {
    /// The bottoms and tops of those openings.
    pub fn higher_gaps(&self, layer: &Layer) -> impl Iterator<Item = [i64; 2]> {
        let openings =
            self.stacked.into_iter().flat_map(|edge| layer.edge(edge).openings().skip(1));
        openings.filter_map(|opening| gap(Some(opening)))
    }
}

const OPEN_TOP: i64 = i64::MAX / 2;
const NO_WALL: Option<[i64; 2]> = Some([0, OPEN_TOP]);

fn gap(opening: Option<Opening>) -> Option<[i64; 2]> {
    let opening = opening?;
    let sill = ticks(opening.sill()) as i64;
    Some([sill, opening.height().map_or(OPEN_TOP, |height| sill + ticks(height) as i64)])
}

/// The edge, if it has several openings.
fn stacked(edge: Edge, state: &EdgeState) -> Option<Edge> {
    state.openings().nth(1).map(|_| edge)
}

/// A corner is as high as its higher wall, and is left out where a wall just ends.
fn corner_gap(walls: impl Iterator<Item = Option<[i64; 2]>>) -> Option<[i64; 2]> {
    walls.map(|gap| gap.filter(|gap| gap[1] == OPEN_TOP)).reduce(|a, b| Some(a?.max(b?)))?
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub floors: Vec<(Floor, Area)>,
    /// In rising order.
    pub walls: Vec<(Wall, Area)>,
    boxes: ChunkBoxes,
}

impl Plan {
    /// Replaces the plan with that of a window.
    pub fn draw(&mut self, layer: &Layer, space: &Space, section: &Section, window: Bounds) {
        self.floors.clear();
        self.walls.clear();
        let cells = space.cells_under(window.grown(section.wall_thickness));
        let window =
            [0, 2].map(|axis| [window.min[axis].floor() as i64, window.max[axis].ceil() as i64]);
        let mut pen = Pen {
            layer,
            space,
            cells,
            window,
            thickness: section.wall_thickness as i64,
            floors: &mut self.floors,
            walls: &mut self.walls,
        };
        let mut draw_chunk = |chunk| {
            self.boxes.build(layer, chunk);
            self.boxes.floors().iter().for_each(|rect| pen.floor(rect));
            self.boxes.walls().iter().for_each(|run| pen.outer_wall(run));
        };
        let chunks = cells.chunks(layer.chunk_size());
        if chunks.area() > MANY_CHUNKS {
            layer.chunks().into_iter().filter(|&chunk| chunks.contains(chunk)).for_each(draw_chunk);
        } else {
            chunks.cells().for_each(&mut draw_chunk);
        }
        layer.edges_in(cells.grown(1)).for_each(|(edge, _)| pen.partition(edge));
        self.walls.sort_unstable();
    }
}

struct Pen<'a> {
    layer: &'a Layer,
    space: &'a Space,
    /// The cells whose walls can reach the window.
    cells: CellRect,
    window: Area,
    thickness: i64,
    floors: &'a mut Vec<(Floor, Area)>,
    walls: &'a mut Vec<(Wall, Area)>,
}

impl Pen<'_> {
    fn area(&self, cells: CellRect) -> Area {
        let Bounds { min, max } = self.space.column(cells, [0.0; 2]);
        [0, 2].map(|axis| [min[axis] as i64, max[axis] as i64])
    }

    fn clip(&self, area: Area) -> Option<Area> {
        let clipped =
            [0, 1].map(|i| [area[i][0].max(self.window[i][0]), area[i][1].min(self.window[i][1])]);
        clipped.iter().all(|[low, high]| low < high).then_some(clipped)
    }

    /// The wall-thick area next to some cells, on a side or off a corner.
    fn beside(&self, cells: CellRect, outward: Cell) -> Area {
        let area = self.area(cells);
        [0, 1].map(|axis| match (outward[axis], area[axis]) {
            (-1, [low, _]) => [low - self.thickness, low],
            (1, [_, high]) => [high, high + self.thickness],
            (_, span) => span,
        })
    }

    fn floor(&mut self, rect: &FloorRect) {
        let Some(cells) = rect.cells().intersection(self.cells) else { return };
        let (layer, chunk) = (self.layer, rect.chunk());
        let mut add = |cells, material| {
            let area = self.clip(self.area(cells));
            self.floors.extend(area.map(|area| (Floor { chunk, material }, area)));
        };
        if !layer.may_have_paint(cells) {
            return add(cells, 0);
        }
        for z in cells.min()[1]..=cells.max()[1] {
            let row = CellRect::new([cells.min()[0], z], [cells.max()[0], z]);
            equal_runs(row, |cell| layer.paint(cell).material, &mut add);
        }
    }

    /// A wall of the cell `owner`.
    fn wall(&mut self, area: Area, owner: Cell, wall: impl FnOnce(Wall) -> Wall) {
        let Some(area) = self.clip(area) else { return };
        let wall = wall(Wall {
            kind: Kind::Solid,
            top: ticks(wall_height(self.layer, owner)) as i64,
            gap: None,
            partition: false,
            chunk: CellRect::from(owner).chunks(self.layer.chunk_size()).min(),
            threshold: 0,
            stacked: None,
        });
        if wall.top > 0 && wall.gap != NO_WALL {
            self.walls.push((wall, area));
        }
    }

    fn outer_wall(&mut self, run: &WallRun) {
        let Some(cells) = run.cells().intersection(self.cells) else { return };
        let (layer, side) = (self.layer, run.side);
        let look = |cell| {
            let state = layer.edge(side.edge(cell));
            let threshold = state.opening.map_or(0, |_| layer.paint(cell).material);
            let stacked = state.opening.and_then(|_| stacked(side.edge(cell), &state));
            (gap(state.opening), threshold, stacked, ticks(wall_height(layer, cell)))
        };
        equal_runs(cells, look, |cells, (gap, threshold, stacked, _)| {
            let kind = if gap.is_some() { Kind::Opened } else { Kind::Solid };
            let area = self.beside(cells, side.outward());
            self.wall(area, cells.min(), |wall| Wall { kind, gap, threshold, stacked, ..wall });
        });

        // Every outer corner is at an end of exactly one wall along x.
        let ends = [(run.cells().min(), Side::LeastX), (run.cells().max(), Side::GreatestX)];
        for (cell, end) in ends.into_iter().filter(|_| side.outward()[0] == 0) {
            let outward = [end.outward()[0], side.outward()[1]];
            let gaps = [side, end].map(|side| self.top_gap(side.edge(cell)));
            if !layer.cells().contains([cell[0] + outward[0], cell[1]]) && !gaps.contains(&NO_WALL)
            {
                let (area, gap) = (self.beside(cell.into(), outward), corner_gap(gaps.into_iter()));
                self.wall(area, cell, |wall| Wall { kind: Kind::Corner, gap, ..wall });
            }
        }
    }

    /// An edge's highest opening, which decides how high a corner beside it is.
    fn top_gap(&self, edge: Edge) -> Option<[i64; 2]> {
        gap(self.layer.edge(edge).openings().last())
    }

    /// The partition that stands on an edge, as its top and its gap.
    fn standing(&self, edge: Edge) -> Option<(i64, Option<[i64; 2]>)> {
        let (state, [a, b]) = (self.layer.edge(edge), edge.cells());
        let on_outline = self.layer.cells().contains(a) != self.layer.cells().contains(b);
        let top = ticks(wall_height(self.layer, a).max(wall_height(self.layer, b))) as i64;
        let gap = gap(state.opening);
        (state.partition && !on_outline && gap != NO_WALL).then_some((top, gap))
    }

    fn partition(&mut self, edge: Edge) {
        let Some((top, gap)) = self.standing(edge) else { return };
        let thickness = self.thickness;
        let centred = |line: i64| [line - thickness / 2, line - thickness / 2 + thickness];
        let [x, z] = self.area(edge.corner.into());
        let area = if edge.along == Axis::X { [x, centred(z[0])] } else { [centred(x[0]), z] };
        let kind = if gap.is_some() { Kind::Opened } else { Kind::Solid };
        let stacked = stacked(edge, &self.layer.edge(edge));
        self.wall(area, edge.corner, |wall| Wall {
            kind,
            top,
            gap,
            partition: true,
            stacked,
            ..wall
        });

        // A post squares the outside of each turn.
        for (step, line) in [0, 1].into_iter().zip(x).filter(|_| edge.along == Axis::X) {
            let [cx, cz] = edge.corner;
            for corner in [[cx + step, cz - 1], [cx + step, cz]] {
                let other = Edge { corner, along: Axis::Z };
                if let Some((other_top, _)) = self.standing(other) {
                    let gaps = [edge, other].map(|edge| self.top_gap(edge));
                    let (top, gap) = (top.max(other_top), corner_gap(gaps.into_iter()));
                    let post = |wall| Wall { top, gap, partition: true, ..wall };
                    self.wall([centred(line), centred(z[0])], edge.corner, post);
                }
            }
        }
    }
}

/// Splits a row or a column of cells where `look` changes.
fn equal_runs<T: Copy + PartialEq>(
    line: CellRect,
    look: impl Fn(Cell) -> T,
    mut run: impl FnMut(CellRect, T),
) {
    let (mut first, mut last, mut value) = (line.min(), line.min(), look(line.min()));
    for cell in line.cells().skip(1) {
        let next = look(cell);
        if next != value {
            run(CellRect::new(first, last), value);
            (first, value) = (cell, next);
        }
        last = cell;
    }
    run(CellRect::new(first, last), value);
}
