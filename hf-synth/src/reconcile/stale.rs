//! Works out which units an edit can have changed.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, Dirty, Layer, LayerId, LayerStack};

use super::neighbours::Neighbours;
use super::{Reconciler, Unit};
use crate::Connector;
use crate::connector::Flight;
use crate::shell::Section;
use crate::solid::{Bounds, Space};

/// What is remembered of a layer between updates.
#[derive(Debug)]
pub(super) struct Seen {
    id: LayerId,
    /// It tells when the caller has swapped two layers.
    name: String,
    /// Once true it stays so, because removing a tall wall uncovers what it hid.
    has_own_wall_heights: bool,
    space: Space,
    /// All that its shells have taken up since its settings last changed.
    room: Option<(CellRect, [f64; 2])>,
}

impl Seen {
    pub fn new(id: LayerId, layer: &Layer) -> Self {
        let (name, space) = (layer.name().to_owned(), Space::new(layer, [0, 0]));
        Self { id, name, has_own_wall_heights: false, space, room: None }
    }

    pub fn note(&mut self, layer: &Layer, chunks: &[Cell]) {
        self.has_own_wall_heights |= layer.may_have_wall_heights(CellRect::WORLD);
        // A small layer fills little of its chunks, and would seem to touch all the layers round it.
        let painted = self.room.is_none().then(|| painted_cells(layer)).flatten();
        let cells = chunks.iter().map(|&chunk| CellRect::of_chunk(chunk, layer.chunk_size()));
        let cells = painted.or_else(|| cells.reduce(|a, b| a.union(b)));
        let cells = cells.map(|cells| cells.grown(layer.reach())).into_iter();
        let cells = cells.chain(self.room.map(|room| room.0));
        let heights = Section::of(layer).heights(self.has_own_wall_heights);
        self.room = cells.reduce(|a, b| a.union(b)).map(|cells| (cells, heights));
    }

    /// Round all the cells that its shells take up.
    pub fn cells(&self) -> Option<CellRect> {
        self.room.map(|(cells, _)| cells)
    }

    pub fn zone(&self) -> Option<(Space, Bounds)> {
        self.room.map(|(cells, heights)| (self.space, self.space.column(cells, heights)))
    }
}

impl Reconciler {
    pub(super) fn find_stale(
        &mut self,
        stack: &mut LayerStack,
        connectors: &[Connector],
    ) -> Neighbours {
        let mut earlier: BTreeMap<_, _> = self.seen.drain(..).map(|seen| (seen.id, seen)).collect();
        let (mut dirty, mut chunks, mut zones) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (id, layer)) in stack.iter_mut().enumerate() {
            let is_renewed = layer.take_dirty(&mut chunks) == Dirty::Everything
                || earlier.get(&id).is_none_or(|seen| seen.name != layer.name());
            let kept = (!is_renewed).then(|| earlier.remove(&id)).flatten();
            let mut seen = kept.unwrap_or_else(|| Seen::new(id, layer));
            if is_renewed {
                chunks = layer.chunks();
                self.mark_layer(id);
                self.stale.extend(chunks.iter().map(|&chunk| Unit::Chunk(id, chunk)));
            } else {
                dirty.extend(chunks.iter().map(|&chunk| (index, chunk)));
            }
            seen.note(layer, &chunks);
            zones.extend(seen.zone().filter(|_| is_renewed));
            self.seen.push(seen);
        }
        for gone in earlier.into_values() {
            self.mark_layer(gone.id);
            zones.extend(gone.zone());
        }
        zones.append(&mut self.replace_flights(stack, connectors));
        let near = Neighbours::new(self.seen.iter().map(Seen::zone), &self.flights);
        for (space, zone) in zones {
            self.mark_flights_near(&near, &space, zone);
            for index in near.layers(&space, zone) {
                self.mark_chunks_near(stack, index, &space, zone);
            }
        }
        for (index, chunk) in dirty {
            self.chunk_changed(stack, &near, index, chunk);
        }
        near
    }

    fn mark_layer(&mut self, id: LayerId) {
        let chunks = Unit::Chunk(id, [i32::MIN; 2])..=Unit::Chunk(id, [i32::MAX; 2]);
        self.stale.extend(self.units.range(chunks).map(|(unit, _)| *unit));
    }

    /// Returns the room of each flight that has come or gone.
    fn replace_flights(
        &mut self,
        stack: &LayerStack,
        connectors: &[Connector],
    ) -> Vec<(Space, Bounds)> {
        self.rejected.clear();
        let flight = |one: &Connector| {
            Flight::new(stack, one).map_err(|why| self.rejected.push((*one, why))).ok()
        };
        let mut flights: Vec<_> = connectors.iter().filter_map(flight).collect();
        flights.sort_by_key(|flight| flight.ends);
        flights.dedup_by_key(|flight| flight.ends);
        let old = std::mem::replace(&mut self.flights, flights);
        let lacks = |list: &[Flight], flight: &Flight| {
            list.binary_search_by_key(&flight.ends, |other| other.ends).map(|i| &list[i])
                != Ok(flight)
        };
        let gone = old.iter().filter(|flight| lacks(&self.flights, flight));
        let new = self.flights.iter().filter(|flight| lacks(&old, flight));
        let changed =
            gone.chain(new).inspect(|flight| _ = self.stale.insert(Unit::Connector(flight.ends)));
        changed.map(|flight| (*flight.space(), flight.bounds(flight.space()))).collect()
    }

    fn chunk_changed(&mut self, stack: &LayerStack, near: &Neighbours, index: usize, chunk: Cell) {
        let (id, layer) = (self.seen[index].id, &stack[self.seen[index].id]);
        self.stale.insert(Unit::Chunk(id, chunk));
        let cells = CellRect::of_chunk(chunk, layer.chunk_size());
        let space = Space::new(layer, cells.min());
        let zone = space.column(cells, self.heights(stack, index));
        self.mark_flights_near(near, &space, zone);
        for other_index in near.layers(&space, zone).into_iter().filter(|&other| other != index) {
            let (other_id, other) = (self.seen[other_index].id, &stack[self.seen[other_index].id]);
            if !share_chunks(layer, other) {
                self.mark_chunks_near(stack, other_index, &space, zone);
            } else if self.zone_in(stack, other_index, &space, zone).is_some() {
                self.stale.insert(Unit::Chunk(other_id, chunk));
            }
        }
    }

    fn heights(&self, stack: &LayerStack, index: usize) -> [f64; 2] {
        Section::of(&stack[self.seen[index].id]).heights(self.seen[index].has_own_wall_heights)
    }

    /// The cells of a layer whose walls can touch a zone, if any can.
    fn zone_in(
        &self,
        stack: &LayerStack,
        index: usize,
        space: &Space,
        zone: Bounds,
    ) -> Option<CellRect> {
        let layer = &stack[self.seen[index].id];
        let theirs = Space::new(layer, [0, 0]);
        let zone = space.frame_in(&theirs).bounds(zone).grown(1.0);
        let [bottom, top] = self.heights(stack, index);
        (zone.min.y <= top && bottom <= zone.max.y)
            .then(|| theirs.cells_under(zone.grown(Section::of(layer).wall_thickness)))
    }

    fn mark_chunks_near(&mut self, stack: &LayerStack, index: usize, space: &Space, zone: Bounds) {
        const MANY: u64 = 1024;
        let Some(cells) = self.zone_in(stack, index, space, zone) else { return };
        let (id, layer) = (self.seen[index].id, &stack[self.seen[index].id]);
        let chunks = cells.chunks(layer.chunk_size());
        if chunks.area() > MANY {
            let painted = layer.chunks().into_iter().filter(|&chunk| chunks.contains(chunk));
            self.stale.extend(painted.map(|chunk| Unit::Chunk(id, chunk)));
        } else {
            self.stale.extend(chunks.cells().map(|chunk| Unit::Chunk(id, chunk)));
        }
    }

    fn mark_flights_near(&mut self, near: &Neighbours, space: &Space, zone: Bounds) {
        let near = near.flights(space, zone).into_iter().map(|index| &self.flights[index]);
        let near = near.filter(|flight| flight.bounds(space).touches(zone.grown(1.0)));
        self.stale.extend(near.map(|flight| Unit::Connector(flight.ends)));
    }
}

/// Round a layer's cells, and its partitions, which can stand with no floor.
fn painted_cells(layer: &Layer) -> Option<CellRect> {
    let edges = layer.edges_in(CellRect::WORLD).map(|(edge, _)| edge.corner.into());
    edges.chain(layer.cells().bounds()).reduce(|a, b| a.union(b))
}

/// Whether a change to `edited` can only reach the chunks of `other` that it dirtied in itself.
fn share_chunks(edited: &Layer, other: &Layer) -> bool {
    let plan =
        |layer: &Layer| (layer.grid().transform(), layer.grid().cell_size(), layer.chunk_size());
    plan(edited) == plan(other)
        && other.structure().wall_thickness() <= edited.structure().wall_thickness()
}
