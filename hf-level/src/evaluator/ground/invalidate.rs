//! Follows a change forwards through the operations, and forgets every result that it can reach.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, CellSet};
use rustc_hash::FxHashMap;

use super::Ground;
use super::graph::{Graph, MapTile, Rank, StepId};
use crate::ground::{Channel, SampleSet, Step};

struct Visit {
    id: StepId,
    /// Whether all that it writes may differ.
    is_whole: bool,
    /// What it reads that may differ.
    inputs: Vec<MapTile>,
}

struct Sweep<'a> {
    /// No result depends on any other tile, so the sweep stays within these.
    planned: &'a CellSet,
    /// The samples of each tile that may differ, at the step in hand.
    dirty: FxHashMap<MapTile, CellRect>,
    queue: BTreeMap<Rank, Visit>,
}

impl Sweep<'_> {
    fn visit(&mut self, graph: &Graph, id: StepId) -> &mut Visit {
        let visit = Visit { id, is_whole: false, inputs: Vec::new() };
        self.queue.entry(graph.rank(id)).or_insert(visit)
    }

    fn mark(&mut self, graph: &Graph, at: MapTile, part: CellRect, after: Rank) {
        if let Some(known) = self.dirty.get_mut(&at) {
            *known = known.union(part);
        } else if self.planned.contains(at.1) {
            self.dirty.insert(at, part);
            for reader in graph.readers(at).filter(|&reader| graph.rank(reader) > after) {
                self.visit(graph, reader).inputs.push(at);
            }
        }
    }

    fn parts_of(&self, samples: &SampleSet) -> Vec<(Cell, CellRect)> {
        if samples.wide().is_none() {
            return samples.parts().collect();
        }
        self.planned.iter().filter_map(|tile| Some((tile, samples.get(tile)?))).collect()
    }

    /// What a step writes that may differ.
    fn spread(&self, step: &Step, visit: &Visit) -> Vec<(Cell, CellRect)> {
        if visit.is_whole {
            return self.parts_of(&step.writes);
        }
        let dirty = visit.inputs.iter().map(|at| self.dirty[at]);
        let read = dirty.filter(|part| step.writes.touches(part.grown(step.reach.min(1))));
        read.flat_map(|part| step.writes.within(part.grown(step.reach))).collect()
    }

    /// Whether the probe's finding may differ.
    fn reaches_probe(&self, graph: &Graph, visit: &Visit) -> bool {
        graph[visit.id.op].probed().is_some_and(|reads| {
            visit.is_whole || visit.inputs.iter().any(|at| reads.touches(self.dirty[at]))
        })
    }

    /// Goes on to all that a finding leads to.
    fn pass_probe(&mut self, graph: &Graph, rank: Rank, visit: &Visit) {
        // Later roads meet it, pads spare it and shores meet its water, even where it moves no earth.
        let shape = graph[visit.id.op].shape_probe();
        for met in
            shape.iter().flat_map(|shape| shape.road.iter().cloned().chain(shape.wet_parts()))
        {
            for (tile, part) in self.parts_of(&met) {
                self.mark(graph, (Channel::Heights, tile), part, rank);
            }
        }
        let steps = graph.steps_of(visit.id.op).filter(|&id| graph.uses_finding(id));
        let surveys = graph.drawing_on(visit.id.op).map(|op| StepId { op, index: 0 });
        steps.chain(surveys).for_each(|id| self.visit(graph, id).is_whole = true);
    }
}

impl Ground {
    /// Takes all that these steps write as changed.
    pub(super) fn invalidate(&mut self, graph: &mut Graph, steps: &[StepId]) {
        if steps.is_empty() {
            return;
        }
        (self.plan, self.settling) = (None, None);
        self.reruns.clear();
        let probes = steps.iter().filter(|id| id.index == 0).map(|id| id.op);
        self.stale_shapes.extend(probes.filter(|&op| graph[op].is_shown()));
        if self.planned.is_empty() {
            return;
        }
        let mut sweep =
            Sweep { planned: &self.planned, dirty: FxHashMap::default(), queue: BTreeMap::new() };
        steps.iter().for_each(|&id| sweep.visit(graph, id).is_whole = true);
        let mut lakes = Vec::new();
        while let Some((rank, visit)) = sweep.queue.pop_first() {
            let Some(step) = graph.step(visit.id) else {
                let (op, entry) = (visit.id.op, &graph[visit.id.op]);
                let has_draft = entry.finding.get().is_some_and(|old| old.findings().is_some());
                if !sweep.reaches_probe(graph, &visit) {
                } else if self.makes_drafts && has_draft && !visit.is_whole {
                    self.unsettled.insert(op);
                } else {
                    sweep.pass_probe(graph, rank, &visit);
                    self.stale_shapes.extend(entry.is_shown().then_some(op));
                    self.stale_shapes.extend(graph.shape_of_shore(op));
                    lakes.extend(graph.lake_of_shore(op).cloned());
                    self.unsettled.remove(&op);
                    graph.entry_mut(op).finding.take();
                }
                continue;
            };
            let (channel, spread) = (step.channel, sweep.spread(step, &visit));
            // A tile that only passes through the step differs as well.
            let passed = visit.inputs.iter().filter(|at| at.0 == channel).map(|at| at.1);
            for tile in passed.chain(spread.iter().map(|part| part.0)) {
                self.cache.remove((visit.id, tile));
                self.effects.remove(&(visit.id, tile));
                if let Some(held) = self.held.get_mut(&(channel, tile)) {
                    held.take_if(|writer| *writer == visit.id);
                }
            }
            for (tile, part) in spread {
                sweep.mark(graph, (channel, tile), part, rank);
            }
        }
        let dirty = sweep.dirty;
        let is_dirty = |(tile, part): (Cell, CellRect)| {
            dirty.get(&(Channel::Heights, tile)).is_some_and(|own| own.intersection(part).is_some())
        };
        self.forget_levels(graph, |shore| shore.parts().any(is_dirty), lakes);
        self.stale.extend(dirty.into_keys().filter(|at| self.wanted.get(at.1).is_some()));
    }
}
