//! Runs surveys, and lets a live scene show drafts before it settles them.
//!
//! A change to the ground outdates every later survey, and with it all that they write. While drafts
//! are on, such a survey keeps its old finding, so that the change shows at its usual cost. It is
//! surveyed again when nothing else is left to do, and only then do its steps run again.

use std::sync::Arc;

use super::Ground;
use super::graph::{Graph, OpId, StepId};
use super::plan::{Action, Job};
use super::run::Run;
use crate::ground::{Finding, Survey};
use crate::{FileError, Problem, Terrain};

impl Ground {
    /// Does a job of a survey. One with work left goes back into the plan.
    pub(super) fn advance_survey(
        &mut self,
        graph: &Graph,
        terrain: &Terrain,
        run: &mut Run,
        (job, survey): (Job, &Survey),
    ) -> Result<(), FileError> {
        let (op, entry) = (job.id.op, &graph[job.id.op]);
        let is_settling = run.settles.as_ref().is_some_and(|settles| settles.0 == op);
        // Another region may have found the same meanwhile.
        let is_needed = is_settling || entry.finding.get().is_none();
        let mut state = run.surveys.remove(&op).unwrap_or_else(|| survey.begin(self.store.clone()));
        if let Action::Gather = job.action {
            for input in &job.inputs {
                let mut scratch = terrain.blank();
                if let Some(data) = run.take(input) {
                    scratch.set_tile_data(terrain.tile(input.at.1), &data)?;
                }
                let ground = if run.plan.is_in_place { terrain } else { &scratch };
                survey.gather(&mut state, &ground.heights, input.part);
            }
            run.surveys.insert(op, state);
            return Ok(());
        }
        let is_draft = self.makes_drafts && !is_settling && survey.has_draft();
        if !is_needed {
            return Ok(());
        } else if !is_draft && !survey.advance(&mut state)? {
            run.surveys.insert(op, state);
            run.plan.jobs.push(job);
            return Ok(());
        }
        let finding =
            Finding::Survey(Arc::new(survey.finish(state, graph.sources_for(op), is_draft)?));
        self.unsettled.extend(is_draft.then_some(op));
        match run.settles.as_mut().filter(|_| is_settling) {
            Some(settles) => settles.1 = Some(finding),
            None => _ = entry.finding.set(finding),
        }
        Ok(())
    }

    /// Whether no finding is a draft, or out of date.
    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    /// Does a piece of the first survey that is unsettled. All else must be done.
    pub fn settle(&mut self, graph: &mut Graph, terrain: &mut Terrain) -> Result<(), Problem> {
        let Some(mut run) = self.settling.take() else {
            if let Some(&op) = self.unsettled.iter().min_by_key(|&&op| graph[op].key) {
                let (plan, ()) = self.plan_with(graph, terrain, |planner| planner.want_probe(op));
                self.settling = Some(Run::new(plan, graph).settling(op));
            }
            return Ok(());
        };
        self.work(graph, terrain, &mut run)?;
        match run.settles.take_if(|settles| settles.1.is_some()) {
            Some((op, Some(finding))) => self.replace_finding(graph, op, finding),
            _ => self.settling = Some(run),
        }
        Ok(())
    }

    fn replace_finding(&mut self, graph: &mut Graph, op: OpId, finding: Finding) {
        // With drafts, each later survey would have all the land evaluated once more.
        let made_drafts = std::mem::take(&mut self.makes_drafts);
        self.invalidate(graph, &[StepId { op, index: 0 }]);
        self.makes_drafts = made_drafts;
        graph.entry_mut(op).finding = finding.into();
    }
}
