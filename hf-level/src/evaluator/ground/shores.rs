//! Gives each shape that has water one more operation, after all the edits, which reads its shore.

use std::sync::{Arc, OnceLock};

use hf_grid::HeightSource;
use hf_sdf::ShapeError;
use rustc_hash::FxHashSet;

use super::follow::Follower;
use super::graph::{Entry, Graph, OpId, StepId};
use crate::ground::{
    Finding, LevelShape, Op, OtherWaters, Probe, ProbeKind, Role, SampleSet, ShapeProbe,
    ShoreProbe, Source, settle_breaches,
};

/// Added to a shape's own number for the key of its shore. No edit has a key so great.
const AFTER_ALL_EDITS: u64 = u64::MAX - (2 << u32::BITS);
/// The same for a river, whose shore is read once the lakes have settled.
const AFTER_ALL_LAKES: u64 = AFTER_ALL_EDITS + (1 << u32::BITS);

impl Entry {
    /// Whether it finds rivers and lakes.
    pub fn finds_water(&self) -> bool {
        self.finds_shapes() && matches!(self.role(), Role::River)
    }

    /// The samples that its probe depends on. A shore that has been read knows how few those are.
    pub(super) fn probed(&self) -> Option<&SampleSet> {
        let settled = self.shore_probe().and_then(|_| self.shapes().next()?.settled.as_ref());
        settled.map(|settled| &settled.read).or(self.op.probe.as_ref().map(|probe| &probe.reads))
    }

    fn is_river_shore(&self) -> bool {
        self.key >= AFTER_ALL_LAKES
    }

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
        !self.shores.is_empty() || self.surveys.iter().any(|&op| self[op].finds_water())
    }

    /// The operations that read shores, in order.
    pub(super) fn shores_in_order(&self) -> impl DoubleEndedIterator<Item = &OpId> {
        [false, true].into_iter().flat_map(move |of_rivers| {
            let shores = self.shores.values().flatten();
            shores.filter(move |&&op| self[op].is_river_shore() == of_rivers)
        })
    }

    /// What an operation reads, if that is the shore of a river.
    pub(super) fn river_shore(&self, op: OpId) -> Option<&SampleSet> {
        self[op].shore_probe().filter(|_| self[op].is_river_shore()).map(|(probe, _)| &probe.reads)
    }

    /// Each drawn river whose shore meets any of some sets of samples, with the operation that reads that.
    pub(super) fn river_shores_at(&self, samples: &[SampleSet]) -> Vec<(OpId, OpId)> {
        let is_met = |&(_, shore): &(OpId, OpId)| {
            self.river_shore(shore).is_some_and(|reads| samples.iter().any(|set| reads.meets(set)))
        };
        let shores = self.shores.iter().filter_map(|(&shape, &shore)| Some((shape, shore?)));
        shores.filter(is_met).collect()
    }

    /// The operations whose findings give the water that may lie along a shore. A lake holds a river up
    /// only as high as it has settled. All other water counts at its given level, so that no level
    /// depends on a whole chain of shapes.
    pub(super) fn waters_holding<'a>(
        &'a self,
        shore: &'a SampleSet,
        is_river: bool,
    ) -> impl Iterator<Item = OpId> {
        let is_met =
            |&op: &OpId| self[op].shape_probe().is_some_and(|one| one.reach().meets(shore));
        let counted = move |op: OpId| {
            let has_settled = is_river && !matches!(self[op].role(), Role::River);
            if has_settled { self.shown(op) } else { op }
        };
        let finds_water = |&op: &OpId| self[op].finds_water() && self[op].op.reaches(shore);
        let drawn = self.shores.keys().copied().filter(is_met).map(counted);
        drawn.chain(self.surveys.iter().copied().filter(finds_water))
    }

    /// Their shapes but for `own`, as they count. They must have been placed, and the lakes settled.
    pub(super) fn other_waters(
        &self,
        own: &Arc<LevelShape>,
        shore: &SampleSet,
    ) -> Vec<Arc<LevelShape>> {
        let (mut others, around) = (Vec::new(), shore.bounds());
        for op in self.waters_holding(shore, own.is_river()) {
            if !self[op].finds_water() {
                others.extend(self[op].shapes().cloned());
            }
            for found in self.found_waters(op).filter(|one| one.water.reaches(shore, around)) {
                let has_settled = own.is_river() && !found.water.shape.is_river();
                others.push(if has_settled {
                    found.water.shown()
                } else {
                    found.water.shape.clone()
                });
            }
        }
        others.retain(|other| !Arc::ptr_eq(other, own));
        others
    }

    /// For a shore, the operations whose findings it takes.
    pub(super) fn waters_at_shore(&self, op: OpId) -> Option<Vec<OpId>> {
        let ((probe, _), own) = (self[op].shore_probe()?, self.shape_of_shore(op)?);
        let others = self.waters_holding(&probe.reads, self[op].is_river_shore());
        Some([own].into_iter().chain(others).collect())
    }

    /// What an operation finds, if it reads a shore. It needs what [`Self::other_waters`] does.
    pub(super) fn read_shore(
        &self,
        op: OpId,
        ground: &impl HeightSource,
    ) -> Option<Result<Finding, ShapeError>> {
        let (probe, shore) = self[op].shore_probe()?;
        let placing = &self[self.shape_of_shore(op)?];
        let own = placing.shapes().next()?;
        let others = self.other_waters(own, &probe.reads);
        let others: Vec<_> = others.iter().map(|other| &**other).collect();
        let Some(open_banks) = &placing.shape_probe()?.open_banks else {
            return Some(shore.settle(own, ground, &others).map(Finding::Shape));
        };
        let others = OtherWaters { sea: shore.sea, shapes: &others };
        let breaches = own.breaches_since(open_banks, ground, others);
        let mut outcome = settle_breaches(own, shore.spread, &breaches, ground, others);
        // A new breach may open anywhere along its rim.
        if let Some(settled) =
            outcome.as_mut().ok().and_then(|one| Arc::get_mut(one)?.settled.as_mut())
        {
            settled.read = probe.reads.clone();
        }
        Some(outcome.map(Finding::Shape))
    }

    /// If an operation reads the shore of a lake that is still there, the samples that the lake bears on.
    pub(super) fn lake_of_shore(&self, op: OpId) -> Option<&SampleSet> {
        let lake = self.shape_of_shore(op).filter(|_| !self[op].is_river_shore())?;
        Some(self.entries.get(&lake)?.shape_probe()?.reach())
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

        let settles = |shape: &OpId| graph[*shape].shape_probe().is_some_and(ShapeProbe::settles);
        let bare = graph.shores.iter().filter(|(_, shore)| shore.is_none());
        let bare = bare.map(|(&shape, _)| shape).filter(settles);
        let mut fresh = Vec::new();
        for shape in bare.collect::<Vec<_>>() {
            let entry = &graph[shape];
            let probe = entry.shape_probe().map(|shape| Probe::shore(shape, self.terrain));
            let is_river = matches!(entry.role(), Role::River);
            let op = graph.add(Entry {
                key: if is_river { AFTER_ALL_LAKES } else { AFTER_ALL_EDITS } + u64::from(shape.0),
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

/// Takes the very same shapes out of a list of those that have gone, and one of those that have come.
pub(super) fn drop_common(gone: &mut Vec<Arc<LevelShape>>, come: &mut Vec<Arc<LevelShape>>) {
    let [old, new] =
        [&*gone, &*come].map(|list| FxHashSet::from_iter(list.iter().map(Arc::as_ptr)));
    gone.retain(|shape| !new.contains(&Arc::as_ptr(shape)));
    come.retain(|shape| !old.contains(&Arc::as_ptr(shape)));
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
