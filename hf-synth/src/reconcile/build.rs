use hf_grid::{Cell, CellRect, Layer, LayerId, LayerStack};

use super::neighbours::Neighbours;
use super::stale::Seen;
use super::{Item, ItemId, Part, Unit};
use crate::connector::Flight;
use crate::mesher::Surroundings;
use crate::shell::Section;
use crate::solid::{Bounds, Space};
use crate::{ChunkBoxes, Collider, FloorRect, Mesher, blend_image};

/// What every unit of one update is built from.
pub(super) struct Inputs<'a> {
    ids: Vec<LayerId>,
    layers: Vec<&'a Layer>,
    seen: &'a [Seen],
    flights: &'a [Flight],
    neighbours: &'a Neighbours,
    boxes: bool,
    meshes: bool,
}

impl<'a> Inputs<'a> {
    pub fn new(
        stack: &'a LayerStack,
        seen: &'a [Seen],
        flights: &'a [Flight],
        neighbours: &'a Neighbours,
        boxes: bool,
        meshes: bool,
    ) -> Self {
        let (ids, layers) = stack.iter().unzip();
        Self { ids, layers, seen, flights, neighbours, boxes, meshes }
    }

    /// The layers and the flights that may touch a zone, in the order of their ranks. The layers take
    /// in `own`, wherever it is.
    fn near(
        &self,
        space: &Space,
        zone: Bounds,
        own: Option<usize>,
    ) -> (Vec<&'a Layer>, Vec<Flight>) {
        let mut near = self.neighbours.layers(space, zone);
        near.extend(own.filter(|own| !near.contains(own)));
        // Where two layers share a face the upper one shows, as a floor does over a ceiling.
        let height = |at: usize| self.layers[at].grid().corner([0, 0]).origin()[1];
        near.sort_by(|&a, &b| height(a).total_cmp(&height(b)).then(a.cmp(&b)));
        let flights =
            self.neighbours.flights(space, zone).into_iter().map(|at| self.flights[at].clone());
        (near.into_iter().map(|at| self.layers[at]).collect(), flights.collect())
    }
}

/// One thread's buffers.
#[derive(Debug, Default)]
pub(super) struct Builder {
    mesher: Mesher,
    boxes: ChunkBoxes,
    part: Part,
    items: Vec<(ItemId, Item)>,
}

impl Builder {
    /// A unit's items, in ID order.
    pub fn build(&mut self, unit: Unit, inputs: &Inputs) -> Vec<(ItemId, Item)> {
        match unit {
            Unit::Chunk(id, chunk) => {
                if let Ok(index) = inputs.ids.binary_search(&id) {
                    self.chunk(index, chunk, inputs);
                }
            }
            Unit::Connector(ends) => {
                let index = inputs.flights.binary_search_by_key(&ends, |flight| flight.ends);
                if let Some(index) = index.ok().filter(|_| inputs.meshes) {
                    let flight = &inputs.flights[index];
                    let (layers, flights) =
                        &inputs.near(flight.space(), flight.bounds(flight.space()), None);
                    let own = flights.partition_point(|other| other.ends < ends);
                    let Part { transform, mesh, colliders, .. } = &mut self.part;
                    *transform = self.mesher.joined_flight(
                        Surroundings { layers, flights },
                        own,
                        mesh,
                        colliders,
                    );
                    self.keep_part(ItemId::Connector(ends));
                }
            }
        }
        self.items.sort_unstable_by_key(|(id, _)| *id);
        self.items.drain(..).collect()
    }

    fn chunk(&mut self, index: usize, chunk: Cell, inputs: &Inputs) {
        let (id, layer) = (inputs.ids[index], inputs.layers[index]);
        let is_flat = layer.heightmap().is_none();
        self.boxes.build(layer, chunk);
        if inputs.boxes {
            for &rect in self.boxes.floors().iter().filter(|_| is_flat) {
                self.items.push((ItemId::Floor(id, rect), Item::Box(rect.cuboid(layer))));
            }
            for &run in self.boxes.walls() {
                self.items.push((ItemId::Wall(id, run), Item::Box(run.cuboid(layer))));
            }
        }
        if inputs.meshes {
            let cells = CellRect::of_chunk(chunk, layer.chunk_size());
            let (space, reached) = (Space::new(layer, cells.min()), cells.grown(layer.reach()));
            let heights = Section::of(layer).heights(layer.may_have_wall_heights(reached));
            let room = inputs.seen[index].cells().and_then(|all| all.intersection(reached));
            let zone = space.column(room.unwrap_or(reached), heights);
            let (layers, flights) = &inputs.near(&space, zone, Some(index));
            let own = layers.iter().take_while(|&&other| !std::ptr::eq(other, layer)).count();
            let Part { transform, mesh, colliders, .. } = &mut self.part;
            *transform = self.mesher.joined_shell(
                Surroundings { layers, flights },
                own,
                chunk,
                mesh,
                Some(colliders),
            );
            self.keep_part(ItemId::Shell(id, chunk));
        }
        // It stands in for the floor's boxes as well as for its slab.
        if !is_flat && !self.boxes.floors().is_empty() {
            self.part.transform = self.mesher.ground(layer, chunk, &mut self.part.mesh);
            let cells = CellRect::of_chunk(chunk, layer.chunk_size());
            let space = Space::new(layer, cells.min());
            let zone = space.column(cells, Section::of(layer).heights(false));
            let (_, flights) = inputs.near(&space, zone, None);
            self.mesher.cut_stairwells(&mut self.part.mesh, (id, &space), &flights);
            self.part.colliders.push(Collider::from_mesh(&self.part.mesh));
            blend_image(layer, chunk, &mut self.part.blend);
            self.keep_part(ItemId::Ground(id, FloorRect::of_chunk(layer, chunk)));
        }
    }

    /// Keeps a copy of the part, which takes no more memory than it needs, unless nothing of it shows.
    fn keep_part(&mut self, id: ItemId) {
        if !self.part.mesh.is_empty() {
            self.items.push((id, Item::Part(Box::new(self.part.clone()))));
        }
        self.part.colliders.clear();
        self.part.blend.clear();
    }
}
