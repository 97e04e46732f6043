use std::collections::BTreeSet;

use glam::DVec3;
use hf_grid::{Cell, Layer, LayerId, LayerStack};

use super::flight::{End, Flight, MAX_PARTS};
use super::{Connector, ConnectorStyle, Landing};
use crate::ChunkBoxes;
use crate::check::tree::Tree;
use crate::solid::{Bounds, Space, ticks};

/// Floors nearer in height than this many metres need no connector.
const LEAST_RISE: f32 = 0.1;
/// The run per metre of rise where there is room: about 34° for stairs, and 22° for a ramp.
const STAIRS_RUN: f64 = 1.5;
const RAMP_RUN: f64 = 2.5;

/// Finds one connector for each stretch where a floor's edge stands beside a lower floor.
///
/// It goes as near the middle of the stretch as it can, and is no wider than it. Edges that run
/// diagonally, and floors that touch only at a corner, get diagonal connectors. None is steeper than
/// 45°, cuts a third layer's floor, or crosses another or one of `existing`, so a cramped stretch
/// may get none.
///
/// ```
/// use hf_grid::{CellRect, Layer, LayerStack, PaintGrid};
///
/// let mut stack = LayerStack::new();
/// let (yard, stage) = (stack.add(Layer::new("yard"))?, stack.add(Layer::new("stage"))?);
/// stack[yard].fill_rect(CellRect::new([0, 0], [7, 4]), true)?;
/// stack[stage].fill_rect(CellRect::new([8, 0], [11, 4]), true)?;
/// stack[stage].set_grid(PaintGrid::default().with_y(1.0)?)?;
///
/// let found = hf_synth::find_connectors(&stack, Default::default(), &[]);
/// assert_eq!(found.len(), 1);
/// assert_eq!(found[0].ends().map(|end| end.cell), [[4, 2], [8, 2]]);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
pub fn find_connectors(
    stack: &LayerStack,
    style: ConnectorStyle,
    existing: &[Connector],
) -> Vec<Connector> {
    find_connectors_among(
        stack,
        &stack.iter().map(|(id, _)| id).collect::<Vec<_>>(),
        style,
        existing,
    )
}

/// Like [`find_connectors`], as if the stack had only these layers and the connectors between them.
pub fn find_connectors_among(
    stack: &LayerStack,
    layers: &[LayerId],
    style: ConnectorStyle,
    existing: &[Connector],
) -> Vec<Connector> {
    let among: BTreeSet<_> = layers.iter().copied().collect();
    let existing =
        existing.iter().filter(|old| old.ends().iter().all(|end| among.contains(&end.layer)));
    let placed = |flight: Flight| (flight.space().in_world(flight.bounds(flight.space())), flight);
    let mut flights: Vec<_> =
        existing.filter_map(|old| Flight::new(stack, old).ok()).map(placed).collect();
    let painted = among.iter().filter_map(|&id| Some((id, column_of(stack.get(id)?)?)));
    let (ids, columns): (Vec<_>, Vec<_>) = painted.unzip();
    let (columns, mut found) = (Tree::new(columns.into_iter()), Vec::new());
    for &id in &ids {
        let search = Search { stack, ids: &ids, columns: &columns, id, layer: &stack[id], style };
        let (mut brinks, mut served) = (search.brinks(), Vec::<Brink>::new());
        while let Some(first) = brinks.pop_first() {
            let stretch = take_stretch(first, &mut brinks);
            let width = style.width.min(stretch.len() as u32);
            let mut places = search.places(&stretch, width).peekable();
            if places.peek().is_some_and(|middle| served.iter().any(|other| middle.repeats(other)))
            {
                continue;
            }
            let fitting = places.find_map(|brink| {
                let connector = search.connector(brink, width)?;
                let flight = placed(Flight::new(stack, &connector).ok()?);
                // A crossing is judged by boxes along each one's axes, which pass it by less than its size.
                let near = flight.0.grown(flight.0.max.distance(flight.0.min));
                let crosses = |(room, other): &(Bounds, Flight)| {
                    room.grown((room.max - room.min).element_sum()).touches(near)
                        && flight.1.crosses(other)
                };
                (!flights.iter().any(crosses)).then_some((brink, connector, flight))
            });
            if let Some((brink, connector, flight)) = fitting {
                served.push(brink);
                found.push(connector);
                flights.push(flight);
            }
        }
    }
    found
}

/// Round all the points that lie over or under a layer's cells.
fn column_of(layer: &Layer) -> Option<Bounds> {
    const FAR: f64 = 1e30;
    let (cells, space) = (layer.cells().bounds()?.grown(1), Space::new(layer, [0, 0]));
    let Bounds { min, max } = space.in_world(space.column(cells, [0.0; 2]));
    Some(match layer.grid().transform().axes()[1] == [0.0, 1.0, 0.0] {
        true => Bounds::new(min.with_y(-FAR), max.with_y(FAR)),
        false => Bounds::new([-FAR; 3], [FAR; 3]),
    })
}

/// A cell of the upper layer from which one step outward is over a lower floor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Brink {
    below: LayerId,
    outward: Cell,
    /// Its place along the edge, which puts each stretch in order.
    place: i32,
    cell: Cell,
}

impl Brink {
    fn new(below: LayerId, outward: Cell, cell: Cell) -> Self {
        Self { below, outward, place: cell[usize::from(outward[0] != 0)], cell }
    }

    /// The stretches along x and along z of one diagonal edge come to the same place.
    fn repeats(&self, other: &Self) -> bool {
        is_diagonal(self.outward)
            && (other.below, other.outward) == (self.below, self.outward)
            && (0..2).all(|axis| other.cell[axis].abs_diff(self.cell[axis]) <= 2)
    }
}

fn is_diagonal(direction: Cell) -> bool {
    !direction.contains(&0)
}

fn step(cell: Cell, direction: Cell, count: i32) -> Cell {
    [cell[0] + direction[0] * count, cell[1] + direction[1] * count]
}

/// Follows brinks that are side by side, or one cell in or out from that.
fn take_stretch(first: Brink, brinks: &mut BTreeSet<Brink>) -> Vec<Brink> {
    let sideways = [first.outward[1].abs(), first.outward[0].abs()];
    let next = |last: &Brink| {
        let beside = |out| step(step(last.cell, sideways, 1), last.outward, out);
        let candidates = [0, -1, 1].into_iter().filter(|_| !is_diagonal(first.outward));
        candidates
            .map(|out| Brink::new(last.below, last.outward, beside(out)))
            .find(|b| brinks.remove(b))
    };
    std::iter::successors(Some(first), next).collect()
}

struct Search<'a> {
    stack: &'a LayerStack,
    /// The layers that count, and the column over each.
    ids: &'a [LayerId],
    columns: &'a Tree,
    id: LayerId,
    layer: &'a Layer,
    style: ConnectorStyle,
}

impl Search<'_> {
    /// The layers that may have a floor over or under a cell of this one, in order.
    fn layers_at(&self, cell: Cell) -> impl Iterator<Item = LayerId> + use<> {
        let (point, mut found) =
            (DVec3::from(self.layer.grid().cell_centre(cell).map(f64::from)), Vec::new());
        self.columns.visit_overlapping(Bounds::new(point, point), |at| found.push(self.ids[at]));
        found.sort_unstable();
        found.into_iter()
    }

    /// The filled cell of another layer at a cell of this one, and the rise from it to `top`.
    fn floor_at(&self, other: LayerId, cell: Cell, top: Cell) -> Option<(Landing, f64)> {
        let cell = self.stack[other].grid().cell_at(self.layer.grid().cell_centre(cell));
        let landing = Landing { layer: other, cell };
        let filled = self.stack[other].cells().contains(cell);
        let lower = filled.then(|| End::new(self.stack, landing))?.ok()?;
        let upper = End::new(self.stack, Landing { layer: self.id, cell: top }).ok()?;
        Some((landing, lower.towards(&upper).y))
    }

    /// The brink at a cell, if the next floor down in that direction is far enough below.
    fn brink(&self, cell: Cell, outward: Cell) -> Option<Brink> {
        let beyond = step(cell, outward, 1);
        let floors = self.layers_at(beyond).filter_map(|other| self.floor_at(other, beyond, cell));
        let not_above = floors.filter(|&(_, rise)| rise > -ticks(LEAST_RISE));
        let (below, rise) = not_above.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (rise >= ticks(LEAST_RISE) && !self.layer.cells().contains(beyond))
            .then(|| Brink::new(below.layer, outward, cell))
    }

    fn brinks(&self) -> BTreeSet<Brink> {
        let (mut brinks, mut boxes) = (BTreeSet::new(), ChunkBoxes::new());
        for chunk in self.layer.chunks() {
            boxes.build(self.layer, chunk);
            for run in boxes.walls() {
                let [dx, dz] = run.outward();
                brinks.extend(run.cells().cells().filter_map(|cell| self.brink(cell, [dx, dz])));
                for (cell, x) in [(run.cells().min(), -1), (run.cells().max(), 1)] {
                    let is_open = |side: Cell| {
                        !self.layer.cells().contains(step(cell, side, 1))
                            && self.brink(cell, side).is_none()
                    };
                    if dx == 0 && is_open([x, 0]) && is_open([0, dz]) {
                        brinks.extend(self.brink(cell, [x, dz]));
                    }
                }
            }
        }
        brinks
    }

    /// Where a stretch's connector may go, from the middle outwards.
    fn places(&self, stretch: &[Brink], width: u32) -> impl Iterator<Item = Brink> {
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        let [dx, dz] = first.outward;
        let drift = (last.cell[0] - first.cell[0]) * dx + (last.cell[1] - first.cell[1]) * dz;
        let slanted = stretch.len() >= 3 && 2 * drift.unsigned_abs() as usize >= stretch.len();
        let turned = step(first.outward, [dz.abs(), dx.abs()], -drift.signum());
        let mut indices: Vec<usize> =
            ((width as usize - 1) / 2..stretch.len() - width as usize / 2).collect();
        indices.sort_by_key(|index| index.abs_diff((stretch.len() - 1) / 2));
        indices.into_iter().map(|index| stretch[index]).map(move |brink| {
            slanted.then(|| self.brink(brink.cell, turned)).flatten().unwrap_or(brink)
        })
    }

    fn connector(&self, brink: Brink, width: u32) -> Option<Connector> {
        let floor =
            |count| self.floor_at(brink.below, step(brink.cell, brink.outward, count), brink.cell);
        let (_, rise) = floor(1)?;
        let run = rise * if self.style.kind.has_steps(rise) { STAIRS_RUN } else { RAMP_RUN };
        let diagonal = if is_diagonal(brink.outward) { std::f64::consts::SQRT_2 } else { 1.0 };
        let cells = (run / (ticks(self.layer.grid().cell_size()) * diagonal)).ceil().min(MAX_PARTS);
        let is_clear = |&count: &i32| {
            let others = self.layers_at(step(brink.cell, brink.outward, count));
            let mut others = others.filter(|id| ![self.id, brink.below].contains(id));
            let in_the_way = |id| {
                let needed = ticks(self.style.headroom) + ticks(self.stack[id].slab());
                self.floor_at(id, step(brink.cell, brink.outward, count), brink.cell)
                    .is_some_and(|(_, below)| -needed < below && below < rise)
            };
            !others.any(in_the_way)
        };
        let (foot, _) = (1..=cells as i32 + 1).take_while(is_clear).map_while(floor).last()?;
        let head = Landing { layer: self.id, cell: brink.cell };
        Some(Connector::new(foot, head, ConnectorStyle { width, ..self.style }))
    }
}
