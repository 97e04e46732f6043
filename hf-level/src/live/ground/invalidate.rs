//! Follows a change forwards through the list, and forgets every result that it can reach.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Rank};
use super::{Ground, Spot, StepId};
use crate::ground::{Channel, Step};

struct Visit {
    id: StepId,
    /// Whether all that it writes may differ.
    is_whole: bool,
    /// What it reads that may differ.
    spots: Vec<Spot>,
}

#[derive(Default)]
struct Sweep {
    /// The samples of each tile that may differ, at the step in hand.
    dirty: FxHashMap<Spot, CellRect>,
    queue: BTreeMap<Rank, Visit>,
}

impl Sweep {
    fn visit(&mut self, graph: &Graph, id: StepId) -> &mut Visit {
        self.queue.entry(graph.rank(id)).or_insert(Visit { id, is_whole: false, spots: Vec::new() })
    }

    fn soil(&mut self, graph: &Graph, spot: Spot, part: CellRect, after: Rank) {
        if let Some(known) = self.dirty.get_mut(&spot) {
            *known = known.union(part);
            return;
        }
        self.dirty.insert(spot, part);
        for &reader in graph.readers(spot).iter().filter(|&&reader| graph.rank(reader) > after) {
            self.visit(graph, reader).spots.push(spot);
        }
    }

    /// What a step writes that may differ.
    fn spread(&self, step: &Step, visit: &Visit) -> Vec<(Cell, CellRect)> {
        if visit.is_whole {
            return step.writes.parts().collect();
        }
        let dirty = visit.spots.iter().map(|spot| self.dirty[spot]);
        let read =
            dirty.filter(|part| step.writes.within(part.grown(step.reach.min(1))).next().is_some());
        read.flat_map(|part| step.writes.within(part.grown(step.reach))).collect()
    }
}

impl Ground {
    /// Takes all that these steps write as changed.
    pub(super) fn invalidate(&mut self, steps: &[StepId]) {
        let mut sweep = Sweep::default();
        steps.iter().for_each(|&id| sweep.visit(&self.graph, id).is_whole = true);
        while let Some((rank, visit)) = sweep.queue.pop_first() {
            let Some(step) = self.graph.step(visit.id) else {
                self.invalidate_probe(&mut sweep, rank, &visit);
                continue;
            };
            let (channel, spread) = (step.channel, sweep.spread(step, &visit));
            // A tile that only passes through the step differs as well.
            let passed = visit.spots.iter().filter(|spot| spot.0 == channel).map(|spot| spot.1);
            for tile in passed.chain(spread.iter().map(|part| part.0)) {
                let version = (visit.id, tile);
                self.cache.remove(version);
                self.working.remove(&version);
                if self.held.get(&(channel, tile)) == Some(&visit.id) {
                    self.held.remove(&(channel, tile));
                }
            }
            for (tile, part) in spread {
                sweep.soil(&self.graph, (channel, tile), part, rank);
            }
        }
        self.stale.extend(sweep.dirty.into_keys());
        self.jobs = self.jobs.take().filter(|_| steps.is_empty());
    }

    fn invalidate_probe(&mut self, sweep: &mut Sweep, rank: Rank, visit: &Visit) {
        let (graph, line) = (&self.graph, visit.id.line);
        let Some(probe) = &graph.lines[&line].op.probe else { return };
        let is_hit = |spot: &Spot| probe.reads.within(sweep.dirty[spot]).next().is_some();
        if !visit.is_whole && !visit.spots.iter().any(is_hit) {
            return;
        }
        for (tile, part) in
            probe.shape().iter().flat_map(|shape| &shape.road).flat_map(|road| road.parts())
        {
            sweep.soil(graph, (Channel::Heights, tile), part, rank);
        }
        for id in graph.steps_of(line) {
            if graph.step(id).is_some_and(|step| step.channel == Channel::Heights) {
                sweep.visit(graph, id).is_whole = true;
            }
        }
        self.stale_shapes.extend(probe.shape().map(|_| line));
        self.unprobed.insert(line);
        self.graph.line_mut(line).finding = None;
    }
}
