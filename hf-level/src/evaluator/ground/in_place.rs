//! Plans a build of the whole terrain. It needs every step and caches nothing, so its jobs can work in
//! the terrain itself, in order, and no tile is copied to them.

use hf_grid::{CellRect, HeightSource};

use super::graph::{Graph, StepId};
use super::plan::{Action, JOB_SIDE, Job, Plan, Samples, Slot, around, blocks};
use crate::Terrain;
use crate::ground::{Channel, Step, TILE};

impl Plan {
    pub fn in_place(graph: &Graph, terrain: &Terrain) -> Self {
        let mut plan = Self { is_in_place: true, ..Self::default() };
        // The tiles that the ends of faded groups want, while the start is still to come.
        let mut kept = Vec::new();
        for (op, entry) in graph.iter().rev() {
            let first = StepId { op, index: 0 };
            if let Some((_, tiles)) = kept.pop_if(|(start, _)| *start == op) {
                plan.jobs.push(Job::new(first, tiles, Action::Keep));
            }
            kept.extend(entry.opened_by.map(|start| (start, Vec::new())));
            if entry.finds_water() {
                plan.jobs.push(Job::new(first, Vec::new(), Action::KeepBanks));
            }
            for (index, step) in entry.op.steps.iter().enumerate().rev() {
                let id = StepId { op, index: index as u32 + 1 };
                for outputs in pieces_of(step) {
                    let mut before = Vec::new();
                    if let Some((_, tiles)) = entry.opened_by.and(kept.last_mut()) {
                        before.extend(outputs.iter().map(|&one| plan.with_slot(one, id)));
                        tiles.extend(&before);
                    }
                    let window = around(&outputs, step).grown(step.reach);
                    let window = window.intersection(terrain.heights.bounds()).unwrap_or(window);
                    let job = Job::new(id, outputs, Action::Run(window, before));
                    let inputs =
                        if entry.store_key.is_some() { reads(step, window) } else { vec![] };
                    plan.jobs.push(Job { inputs, ..job });
                }
            }
            if entry.op.probe.is_some() {
                plan.jobs.push(Job::new(first, Vec::new(), Action::Probe));
            }
            if let Some(probe) =
                entry.op.probe.as_ref().filter(|one| one.survey().is_some() && graph.gathers(op))
            {
                let parts = probe.reads.parts().map(|(tile, part)| Samples {
                    at: (Channel::Heights, tile),
                    part,
                    slot: None,
                });
                plan.jobs.push(Job {
                    inputs: parts.collect(),
                    ..Job::new(first, Vec::new(), Action::Gather)
                });
            }
        }
        plan
    }

    fn with_slot(&mut self, samples: Samples, writer: StepId) -> Samples {
        self.slots.push(Slot { writer, data: None, uses: 1, is_read: false, is_final: false });
        Samples { slot: Some(self.slots.len() - 1), ..samples }
    }
}

/// The outputs of each of a step's jobs. One that reads round what it writes would see its own results
/// if it were divided, and a long stroke is divided by its stamps.
fn pieces_of(step: &Step) -> Vec<Vec<Samples>> {
    let parts = step.writes.parts();
    let outputs = parts.map(|(tile, part)| Samples { at: (step.channel, tile), part, slot: None });
    let outputs: Vec<_> = outputs.collect();
    let is_one = step.reach > 0 || step.is_erosion() || step.pieces() > 1;
    if is_one && !outputs.is_empty() { vec![outputs] } else { blocks(outputs, JOB_SIDE) }
}

/// The samples that the key of a stored result has to cover.
fn reads(step: &Step, window: CellRect) -> Vec<Samples> {
    let of = |channel| {
        window.split(TILE).map(move |(tile, part)| Samples {
            at: (channel, tile),
            part,
            slot: None,
        })
    };
    step.channels().flat_map(of).collect()
}
