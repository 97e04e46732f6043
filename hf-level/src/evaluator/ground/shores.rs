//! Gives each shape that has water one more operation, after all the edits, which reads its shore.

use std::sync::{Arc, OnceLock};

use hf_grid::HeightSource;
use hf_sdf::ShapeError;

use super::follow::Follower;
use super::graph::{Entry, Graph, OpId, StepId};
use crate::ground::{Finding, LevelShape, Op, Probe, ProbeKind, Role, ShoreProbe, Source};

/// Added to a shape's own number for the key of its shore. No edit has a key so great.
const AFTER_ALL_EDITS: u64 = u64::MAX - (2 << u32::BITS);

impl Entry {
    fn shore_probe(&self) -> Option<(&Probe, &ShoreProbe)> {
        let probe = self.op.probe.as_ref()?;
        if let ProbeKind::Shore(shore) = &probe.kind { Some((probe, shore)) } else { None }
    }
}

impl Graph {
    /// The operation whose finding the terrain shows for a shape: its shore, or else itself.
    pub(super) fn shown(&self, op: OpId) -> OpId {
        self.shores.get(&op).copied().flatten().unwrap_or(op)
    }

    /// The shape that an operation reads the shore of, if it does.
    pub(super) fn shape_of_shore(&self, op: OpId) -> Option<OpId> {
        self[op].shore_probe()?;
        self.shores.iter().find(|(_, shore)| **shore == Some(op)).map(|(&shape, _)| shape)
    }

    /// Whether any shape has water, or any survey may find some.
    pub fn has_water(&self) -> bool {
        !self.shores.is_empty()
            || self.surveys.iter().any(|&op| matches!(self[op].role(), Role::River))
    }

    /// For a shore, its own shape, and then the others whose water may lie along it.
    pub(super) fn waters_at_shore(&self, op: OpId) -> Option<Vec<OpId>> {
        let ((probe, _), own) = (self[op].shore_probe()?, self.shape_of_shore(op)?);
        let is_met = |&other: &OpId| {
            other != own
                && self[other].shape_probe().is_some_and(|one| one.presence.meets(&probe.reads))
        };
        let finds_water = |&other: &OpId| {
            matches!(self[other].role(), Role::River) && self[other].op.reaches(&probe.reads)
        };
        let drawn = self.shores.keys().copied().filter(is_met);
        let found = self.surveys.iter().copied().filter(finds_water);
        Some([own].into_iter().chain(drawn).chain(found).collect())
    }

    /// What an operation finds, if it reads a shore. Its waters must have been placed.
    pub(super) fn read_shore(
        &self,
        op: OpId,
        ground: &impl HeightSource,
    ) -> Option<Result<Finding, ShapeError>> {
        let ((_, shore), waters) = (self[op].shore_probe()?, self.waters_at_shore(op)?);
        let others: Vec<_> =
            waters[1..].iter().flat_map(|&one| self[one].shapes()).map(|one| &**one).collect();
        Some(shore.settle(self[waters[0]].shapes().next()?, ground, &others).map(Finding::Shape))
    }
}

impl Follower<'_> {
    /// Drops the shores of shapes that have gone, adds those of new ones, and renews all for another sea.
    pub(super) fn follow_shores(&mut self) {
        let graph = &*self.graph;
        let is_outdated = |&(shape, shore): &(OpId, OpId)| {
            !graph.entries.contains_key(&shape)
                || graph[shore]
                    .shore_probe()
                    .is_some_and(|(_, probe)| probe.sea != self.terrain.sea)
        };
        let known = graph.shores.iter().filter_map(|(&shape, &shore)| Some((shape, shore?)));
        let (shapes, shores): (Vec<_>, Vec<_>) = known.filter(is_outdated).unzip();
        self.remove(&shores);
        let graph = &mut *self.graph;
        graph.shores.extend(shapes.into_iter().map(|shape| (shape, None)));
        graph.shores.retain(|shape, _| graph.entries.contains_key(shape));

        let may_spill =
            |shape: &OpId| graph[*shape].shape_probe().is_some_and(|one| !one.keeps_level);
        let bare = graph.shores.iter().filter(|(_, shore)| shore.is_none());
        let bare = bare.map(|(&shape, _)| shape).filter(may_spill);
        let mut fresh = Vec::new();
        for shape in bare.collect::<Vec<_>>() {
            let entry = &graph[shape];
            let probe = entry.shape_probe().map(|shape| Probe::shore(shape, self.terrain));
            let op = graph.add(Entry {
                key: AFTER_ALL_EDITS + u64::from(shape.0),
                id: entry.id.clone(),
                place: entry.place.clone(),
                source: Source::Shore,
                op: Op { probe, ..Op::default() },
                files: Vec::new(),
                store_key: None,
                finding: OnceLock::new(),
                opened_by: None,
                work: 0,
            });
            graph.shores.insert(shape, Some(op));
            graph.link(StepId { op, index: 0 }, self.terrain.heights.bounds());
            fresh.push(StepId { op, index: 0 });
        }
        self.ground.invalidate(graph, &fresh);
    }
}

/// Takes out of a list of the shapes that have gone and come those that came back as they were.
pub(super) fn drop_unchanged(changed: &mut Vec<Arc<LevelShape>>) {
    for at in (0..changed.len()).rev() {
        let Some(later) = changed.get(at).filter(|shape| shape.settled.is_some()) else { continue };
        if let Some(earlier) = changed[..at].iter().position(|shape| shape.is_settled_as(later)) {
            changed.remove(at);
            changed.remove(earlier);
        }
    }
}
