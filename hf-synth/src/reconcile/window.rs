//! Keeps a reconciler to the units in its window.

use hf_grid::{CellRect, LayerStack};

use super::{ItemChange, Reconciler, Unit};
use crate::connector::Flight;

impl Reconciler {
    /// Call it once the stale units have been found.
    pub(super) fn keep_to_window(&mut self, stack: &LayerStack) {
        let (old, window, flights) = (self.old_window, self.window, &self.flights);
        // A unit that is gone has no middle, and is left to be built into nothing.
        let is_in = |window: Option<[[f64; 2]; 2]>, unit: Unit| {
            let both = window.and_then(|window| Some((window, middle(unit, stack, flights)?)));
            both.is_none_or(|([min, max], at)| (0..2).all(|i| (min[i]..max[i]).contains(&at[i])))
        };
        if old != window {
            let chunks = stack.iter().flat_map(|(id, layer)| {
                layer.chunks().into_iter().map(move |chunk| Unit::Chunk(id, chunk))
            });
            let all = chunks.chain(flights.iter().map(|flight| Unit::Connector(flight.ends)));
            self.stale.extend(all.filter(|&unit| !is_in(old, unit)));
            self.stale.extend(self.units.keys().filter(|&&unit| !is_in(window, unit)));
        }
        self.old_window = window;
        if window.is_none() {
            return;
        }
        for unit in self.stale.extract_if(.., |&unit| !is_in(window, unit)) {
            let items = self.units.remove(&unit).into_iter().flatten();
            self.changes.extend(items.map(|(id, _)| ItemChange::Removed(id)));
        }
    }
}

fn middle(unit: Unit, stack: &LayerStack, flights: &[Flight]) -> Option<[f64; 2]> {
    let [x, _, z] = match unit {
        Unit::Chunk(id, chunk) => {
            let layer = stack.get(id)?;
            let first = CellRect::of_chunk(chunk, layer.chunk_size()).min();
            let half = f64::from(layer.chunk_size()) / 2.0;
            let [x, z] = first.map(|c| (f64::from(c) + half) * layer.grid().pitch());
            layer.grid().transform().shifted([x, 0.0, z]).origin()
        }
        Unit::Connector(ends) => {
            let index = flights.binary_search_by_key(&ends, |flight| flight.ends).ok()?;
            flights[index].cuboid().transform.origin()
        }
    };
    Some([x, z])
}
