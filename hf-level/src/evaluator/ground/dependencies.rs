//! Which operations some of the ground depends on, and the memory that evaluating it takes.

use std::collections::BTreeSet;

use hf_grid::CellRect;

use super::graph::{END, Graph, OpId};
use super::plan::{Peak, Planner, Rules, has_long_probe};
use crate::ground::{Channel, SampleSet};

pub(crate) struct Dependencies {
    /// In order. What a long probe depends on is not among them.
    pub ops: Vec<OpId>,
    pub peak: Peak,
}

impl Graph {
    /// Of some samples of the finished terrain, and of some shapes. It gives up past `budget` bytes.
    pub fn dependencies(
        &self,
        bounds: CellRect,
        (samples, channels): (&SampleSet, &[Channel]),
        shapes: impl Iterator<Item = OpId>,
        budget: u64,
    ) -> Dependencies {
        self.survey(bounds, budget, |planner| {
            for (tile, part) in samples.parts() {
                channels.iter().for_each(|&map| _ = planner.want((map, tile), part, END, true));
            }
            shapes.for_each(|op| planner.want_finding(self.shown(op)));
            planner.plan_jobs();
        })
    }

    /// Of an operation's probe, if that is long. Many regions share it, so it is worked out apart.
    pub fn long_probe_dependencies(&self, bounds: CellRect, op: OpId) -> Option<Dependencies> {
        let plan = |planner: &mut Planner| planner.plan_long_probe(op);
        has_long_probe(self, op).then(|| self.survey(bounds, u64::MAX, plan))
    }

    /// Of the levels of all found water. Where that lies is not known yet, so they are those of all the
    /// finished ground where it may. `None` if no edit finds any.
    pub fn found_water_dependencies(&self, bounds: CellRect) -> Option<Dependencies> {
        let finders = self.surveys.iter().map(|&op| &self[op]).filter(|one| one.finds_water());
        let presences = finders.filter_map(|one| one.survey()?.presence());
        let land: SampleSet = presences.flat_map(SampleSet::rects).collect();
        land.bounds()?;
        Some(self.survey(bounds, u64::MAX, |planner| {
            planner.plan_in_pieces(&land);
            self.waters_holding(&land, true).for_each(|op| planner.want_finding(op));
            planner.plan_jobs();
        }))
    }

    /// Whether those bear on an operation's shapes: it finds water, or is a river that such may hold up.
    pub fn depends_on_found_water(&self, op: OpId) -> bool {
        let shore = self.river_shore(self.shown(op));
        let others = shore.into_iter().flat_map(|shore| self.waters_holding(shore, true));
        others.chain([op]).any(|op| self[op].finds_water())
    }

    fn survey(
        &self,
        bounds: CellRect,
        budget: u64,
        plan: impl FnOnce(&mut Planner),
    ) -> Dependencies {
        let rules = Rules { whole_tiles: false, is_partial: true, uses_findings: false, budget };
        let nothing_at_hand = &mut |_, _| None;
        let mut planner = Planner::new(self, bounds, rules, nothing_at_hand);
        plan(&mut planner);
        let long = planner.plan.long_probes.iter().map(|&(_, op)| op);
        let ops = planner.plan.jobs.iter().map(|job| job.id.op).chain(long);
        // Where a faded group starts bears on its end.
        let ops = ops.flat_map(|op| [Some(op), self[op].opened_by]).flatten();
        let ops: BTreeSet<_> = ops.collect();
        let ops = ops.iter().flat_map(|&op| self.landmarks(op).chain([op]));
        let ops: BTreeSet<_> = ops.map(|op| (self[op].key, op)).collect();
        Dependencies { ops: ops.into_iter().map(|(_, op)| op).collect(), peak: planner.plan.peak }
    }
}
