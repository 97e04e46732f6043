//! Finds the layers and connectors near a place, so that no unit has to look at them all.

use crate::check::tree::Tree;
use crate::connector::Flight;
use crate::solid::{Bounds, Space};

pub(super) struct Neighbours {
    /// The place in the stack of each layer that takes up any room.
    painted: Vec<usize>,
    layers: Tree,
    flights: Tree,
}

impl Neighbours {
    /// Takes the room of each layer of a stack, in its own space.
    pub fn new(layers: impl Iterator<Item = Option<(Space, Bounds)>>, flights: &[Flight]) -> Self {
        let rooms = layers
            .enumerate()
            .filter_map(|(at, room)| room.map(|(space, room)| (at, space.in_world(room))));
        let (painted, rooms): (Vec<_>, Vec<_>) = rooms.unzip();
        let flights =
            flights.iter().map(|flight| flight.space().in_world(flight.bounds(flight.space())));
        Self { painted, layers: Tree::new(rooms.into_iter()), flights: Tree::new(flights) }
    }

    /// The places in the stack of the layers that may touch a zone, in order.
    pub fn layers(&self, space: &Space, zone: Bounds) -> Vec<usize> {
        near(&self.layers, space, zone).into_iter().map(|at| self.painted[at]).collect()
    }

    /// Likewise, among the flights.
    pub fn flights(&self, space: &Space, zone: Bounds) -> Vec<usize> {
        near(&self.flights, space, zone)
    }
}

fn near(tree: &Tree, space: &Space, zone: Bounds) -> Vec<usize> {
    let mut found = Vec::new();
    tree.visit_overlapping(space.in_world(zone.grown(crate::mesher::MARGIN)), |at| found.push(at));
    found.sort_unstable();
    found
}
