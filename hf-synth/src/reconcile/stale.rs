//! Works out which units an edit can have changed.

use hf_grid::{Cell, CellRect, Dirty, Layer, LayerId, LayerStack};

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
}

impl Reconciler {
    pub(super) fn find_stale(&mut self, stack: &mut LayerStack, connectors: &[Connector]) {
        let seen = self.seen.iter().map(|seen| (seen.id, seen.name.as_str()));
        let mut everything = !seen.eq(stack.iter().map(|(id, layer)| (id, layer.name())));
        let (mut dirty, mut chunks) = (Vec::new(), Vec::new());
        for (index, (_, layer)) in stack.iter_mut().enumerate() {
            everything |= layer.take_dirty(&mut chunks) == Dirty::Everything;
            dirty.extend(chunks.iter().map(|&chunk| (index, chunk)));
        }
        if everything {
            dirty.clear();
            self.start_over(stack);
        }
        for (seen, (_, layer)) in self.seen.iter_mut().zip(stack.iter()) {
            seen.has_own_wall_heights |= layer.may_have_wall_heights(CellRect::WORLD);
        }
        self.replace_flights(stack, connectors, everything);
        for (index, chunk) in dirty {
            self.chunk_changed(stack, index, chunk);
        }
    }

    fn start_over(&mut self, stack: &LayerStack) {
        self.stale.extend(self.units.keys());
        self.seen.clear();
        for (id, layer) in stack.iter() {
            self.seen.push(Seen { id, name: layer.name().to_owned(), has_own_wall_heights: false });
            self.stale.extend(layer.chunks().into_iter().map(|chunk| Unit::Chunk(id, chunk)));
        }
    }

    fn replace_flights(&mut self, stack: &LayerStack, connectors: &[Connector], everything: bool) {
        let mut flights: Vec<_> =
            connectors.iter().filter_map(|c| Flight::new(stack, c).ok()).collect();
        flights.sort_by_key(|flight| flight.ends);
        flights.dedup_by_key(|flight| flight.ends);
        let old = std::mem::replace(&mut self.flights, flights);
        let lacks = |list: &[Flight], flight: &Flight| {
            list.binary_search_by_key(&flight.ends, |other| other.ends).map(|i| &list[i])
                != Ok(flight)
        };
        let gone = old.iter().filter(|flight| lacks(&self.flights, flight));
        let new = self.flights.iter().filter(|flight| everything || lacks(&old, flight));
        for flight in gone.chain(new).cloned().collect::<Vec<_>>() {
            self.stale.insert(Unit::Connector(flight.ends));
            let (space, zone) = (flight.space(), flight.bounds(flight.space()));
            self.mark_flights_near(space, zone);
            (0..self.seen.len()).for_each(|index| self.mark_chunks_near(stack, index, space, zone));
        }
    }

    fn chunk_changed(&mut self, stack: &LayerStack, index: usize, chunk: Cell) {
        let (id, layer) = (self.seen[index].id, &stack[self.seen[index].id]);
        self.stale.insert(Unit::Chunk(id, chunk));
        let cells = CellRect::of_chunk(chunk, layer.chunk_size());
        let space = Space::new(layer, cells.min());
        let zone = space.column(cells, self.heights(stack, index));
        self.mark_flights_near(&space, zone);
        for (other_index, (other_id, other)) in
            stack.iter().enumerate().filter(|&(i, _)| i != index)
        {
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

    fn mark_flights_near(&mut self, space: &Space, zone: Bounds) {
        let near =
            self.flights.iter().filter(|flight| flight.bounds(space).touches(zone.grown(1.0)));
        self.stale.extend(near.map(|flight| Unit::Connector(flight.ends)));
    }
}

/// Whether a change to `edited` can only reach the chunks of `other` that it dirtied in itself.
fn share_chunks(edited: &Layer, other: &Layer) -> bool {
    let plan =
        |layer: &Layer| (layer.grid().transform(), layer.grid().cell_size(), layer.chunk_size());
    plan(edited) == plan(other)
        && other.structure().wall_thickness() <= edited.structure().wall_thickness()
}
