//! Meshes what lies near one place, and keeps nothing.

use hf_grid::{CellRect, LayerStack};

use super::build::{Builder, Inputs};
use super::neighbours::Neighbours;
use super::stale::Seen;
use super::{Item, ItemId, Part, Unit};
use crate::Connector;
use crate::connector::Flight;
use crate::shell::Section;
use crate::solid::{Bounds, Space};

/// The parts of a [`Reconciler`](crate::Reconciler) that may reach over or under a window, given by its
/// least and greatest `[x, z]`. The layers' dirty chunks stay as they are.
pub fn parts_near(
    stack: &LayerStack,
    connectors: &[Connector],
    [min, max]: [[f64; 2]; 2],
) -> Vec<(ItemId, Part)> {
    let window = Bounds::new([min[0], f64::MIN, min[1]], [max[0], f64::MAX, max[1]]);
    let mut flights: Vec<_> =
        connectors.iter().filter_map(|one| Flight::new(stack, one).ok()).collect();
    flights.sort_by_key(|flight| flight.ends);
    flights.dedup_by_key(|flight| flight.ends);

    let (mut seen, mut units) = (Vec::new(), Vec::new());
    for (id, layer) in stack.iter() {
        let heights = Section::of(layer).heights(layer.may_have_wall_heights(CellRect::WORLD));
        let space = Space::new(layer, [0, 0]);
        let room = |cells: CellRect| space.column(cells.grown(layer.reach()), heights);
        let is_near = |cells| space.in_world(room(cells)).touches(window);
        seen.push(Seen::new(id, layer));
        seen.last_mut().into_iter().for_each(|seen| seen.note(layer, &[]));
        // A chunk may have partitions and no cells.
        let chunks = layer.chunks().into_iter();
        let near = chunks.filter(|&chunk| is_near(CellRect::of_chunk(chunk, layer.chunk_size())));
        units.extend(near.map(|chunk| Unit::Chunk(id, chunk)));
    }
    let is_near = |one: &&Flight| one.space().in_world(one.bounds(one.space())).touches(window);
    units.extend(flights.iter().filter(is_near).map(|flight| Unit::Connector(flight.ends)));

    let neighbours = Neighbours::new(seen.iter().map(Seen::zone), &flights);
    let (inputs, mut builder) =
        (Inputs::new(stack, &seen, &flights, &neighbours, false, true), Builder::default());
    let items = units.into_iter().flat_map(|unit| builder.build(unit, &inputs));
    let part = |(id, item)| match item {
        Item::Part(part) => Some((id, *part)),
        Item::Box(_) => None,
    };
    items.filter_map(part).collect()
}
