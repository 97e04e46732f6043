//! What a survey takes from other operations, besides the ground that they leave.

use std::sync::Arc;

use hf_grid::CellRect;
use hf_sdf::PlacedShape;

use super::graph::{Entry, Graph, OpId};
use crate::document::Landmark;
use crate::ground::{Channel, DistanceRule, Finding, LevelShape, Op, Reading, SampleSet};
use crate::ground::{Source, Sources, Survey, Task};

impl Entry {
    pub fn survey(&self) -> Option<&Survey> {
        self.op.survey()
    }

    fn distance_rules(&self) -> &[DistanceRule] {
        self.survey().and_then(|survey| survey.rules.as_ref()).map_or(&[], |rules| &rules.distances)
    }

    /// Whether it finds rivers or a road.
    pub fn finds_shapes(&self) -> bool {
        self.survey().is_some_and(|survey| survey.presence().is_some())
    }

    /// Its shape, or those of the shapes that it has found which bear on some samples.
    pub(super) fn shapes_near(&self, samples: &SampleSet) -> Vec<Arc<LevelShape>> {
        let Some(found) = self.finding.get().and_then(Finding::findings) else {
            return self.shapes().cloned().collect();
        };
        found.shapes.iter().filter(|one| one.op.reaches(samples)).map(|one| one.shown()).collect()
    }

    /// Whether one of its filter's distances is measured from another. What is found counts only if
    /// it comes earlier.
    fn measures_from(&self, other: &Self) -> bool {
        (other.key < self.key || !other.finds_shapes())
            && self.distance_rules().iter().any(|rule| other.op.is(&other.id, &rule.from))
    }

    /// Whether it finds a road, which may meet the other's road or water.
    fn may_meet(&self, other: &Self) -> bool {
        let Some((Task::Road(search), _)) = self.survey().and_then(|one| one.task.as_ref()) else {
            return false;
        };
        let is_met = [Landmark::Water, Landmark::Roads].iter().any(|kind| other.op.is("", kind));
        other.key < self.key && is_met && other.op.reaches(&search.presence)
    }
}

impl Graph {
    /// The last survey before this one that has read the very same ground for its rules.
    fn twin(&self, op: OpId) -> Option<OpId> {
        self[op].survey().filter(|survey| survey.reads_land() && survey.task.is_none())?;
        let earlier =
            &self.order[..self.order.partition_point(|&one| self[one].key < self[op].key)];
        let keeps_heights = |op: &Op| op.steps.iter().all(|step| step.channel != Channel::Heights);
        let mut alike = earlier.iter().rev().take_while(|&&one| keeps_heights(&self[one].op));
        alike.find(|&&one| self[one].survey().is_some_and(Survey::reads_land)).copied()
    }

    /// Whether its ground has to be gathered.
    pub(super) fn gathers(&self, op: OpId) -> bool {
        self.twin(op).is_none()
    }

    /// The earlier operations whose findings a probe takes, in order.
    pub(super) fn sources(&self, op: OpId) -> Vec<OpId> {
        let entry = &self[op];
        if entry.survey().is_none() {
            return self.joined_roads(op);
        }
        let (twin, earlier) = (self.twin(op), self.iter().take_while(|one| one.0 != op));
        let is_source = |(id, other): &(OpId, &Entry)| {
            Some(*id) == twin
                || entry.may_meet(other)
                || (other.finds_shapes() && entry.measures_from(other))
        };
        earlier.filter(is_source).map(|one| one.0).collect()
    }

    /// The operations whose outlines a survey measures from, wherever they stand.
    pub(super) fn landmarks(&self, op: OpId) -> impl Iterator<Item = OpId> {
        let others = (!self[op].distance_rules().is_empty()).then(|| self.iter());
        others
            .into_iter()
            .flatten()
            .filter(move |(_, other)| self[op].measures_from(other))
            .map(|one| one.0)
    }

    /// The surveys that measure from an operation's outline.
    pub(super) fn measuring_from(&self, op: OpId) -> impl Iterator<Item = OpId> {
        self.surveys.iter().copied().filter(move |&survey| self[survey].measures_from(&self[op]))
    }

    /// The later surveys that take an operation's finding.
    pub(super) fn drawing_on(&self, op: OpId) -> impl Iterator<Item = OpId> {
        let source = &self[op];
        self.surveys.iter().copied().filter(move |&survey| {
            self[survey].may_meet(source)
                || (source.finds_shapes() && self[survey].measures_from(source))
                || (source.survey().is_some() && self.twin(survey) == Some(op))
        })
    }

    /// All its [`sources`](Self::sources) must have their findings.
    pub(super) fn sources_for(&self, op: OpId) -> Sources<'_> {
        let outlines_for = |rule: &DistanceRule| -> Vec<PlacedShape> {
            let others = self.landmarks(op).map(|other| &self[other]);
            others
                .flat_map(|other| other.op.outlines(&other.id, other.finding.get(), &rule.from))
                .collect()
        };
        let met = self.sources(op).into_iter().filter(|&other| self[op].may_meet(&self[other]));
        let twin =
            self.twin(op).and_then(|twin| self[twin].finding.get()?.findings()?.reading.as_deref());
        Sources {
            outlines: self[op].distance_rules().iter().map(outlines_for).collect(),
            shapes: met
                .flat_map(|other| self[other].finding.get())
                .flat_map(Finding::shapes)
                .map(|one| &**one)
                .collect(),
            twin,
        }
    }

    /// Leaves only the outlines of all but the first operations, before anything is evaluated. Gives for
    /// each of those first ones whether a later one measured from it.
    pub fn cut_after(&mut self, count: usize, bounds: CellRect) -> Vec<bool> {
        let later = self.order[count..].to_vec();
        let is_measured =
            |&op: &OpId| self.measuring_from(op).any(|survey| later.contains(&survey));
        let measured = self.order[..count].iter().map(is_measured).collect();
        for op in later {
            let is_survey = self.surveys.remove(&op);
            let gone = self.steps_of(op).filter(|id| is_survey || id.index > 0);
            gone.for_each(|id| self.unlink(id, bounds));
            let entry = self.entry_mut(op);
            entry.op.steps.clear();
            entry.op.probe.take_if(|_| is_survey);
        }
        measured
    }

    /// What the scatters' surveys have read so far, by their IDs.
    pub(super) fn readings(&self) -> impl Iterator<Item = (String, Arc<Reading>)> {
        self.surveys.iter().map(|&op| &self[op]).filter_map(|entry| {
            let reading = entry.finding.get()?.findings()?.reading.clone()?;
            matches!(entry.source, Source::Scatter(_)).then(|| (entry.id.clone(), reading))
        })
    }

    /// The IDs that a filter measures from, and that nothing has.
    pub fn unknown_landmarks<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a str> {
        entry.distance_rules().iter().filter_map(|rule| {
            let Landmark::Named(name) = &rule.from else { return None };
            let is_meant = |(_, other): (_, &Entry)| {
                other.op.is(&other.id, &rule.from) && entry.measures_from(other)
            };
            (!self.iter().any(is_meant)).then_some(&**name)
        })
    }
}
