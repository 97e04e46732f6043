//! The terrain's operations in order, and which of their steps write and read each tile.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use hf_grid::{Cell, CellRect};
use rustc_hash::FxHashMap;

use crate::document::{BuildingDef, KeptShape, ScatterDef, TerrainEdit};
use crate::ground::{
    Channel, Finding, LevelShape, Op, Role, SampleSet, ShapeProbe, Source, Spared, Step, Survey,
    pad_name,
};
use crate::problem::Place;

/// Between the keys of operations that are added at the end.
const GAP: u64 = 1 << 36;

/// One tile of one of the terrain's maps.
pub(super) type MapTile = (Channel, Cell);
/// A tile as a step left it.
pub(super) type Version = (StepId, Cell);
/// A step's place in the order.
pub(super) type Rank = (u64, u32);
/// After every step.
pub(super) const END: Rank = (u64::MAX, 0);

/// Names an operation for as long as it is in the graph, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct OpId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepId {
    pub op: OpId,
    /// 0 for the operation's probe, and from 1 for its steps.
    pub index: u32,
}

pub(crate) struct Entry {
    /// Rises through the list. It is 0 until the entry has been put in order.
    pub(super) key: u64,
    pub id: String,
    /// Where it was when it was checked. A later change may have moved it.
    pub place: Place,
    pub source: Source<TerrainEdit, KeptShape, BuildingDef, ScatterDef>,
    pub op: Op,
    /// The files that checking it read.
    pub files: Vec<String>,
    /// What its result is stored under, if that is costly and its files have fingerprints.
    pub(super) store_key: Option<u128>,
    /// The regions of a world share it.
    pub finding: OnceLock<Finding>,
    /// For the end of a faded group, its start.
    pub(super) opened_by: Option<OpId>,
    /// Its share of the level's limit.
    pub(super) work: u64,
}

impl Entry {
    pub fn shape_probe(&self) -> Option<&ShapeProbe> {
        self.op.probe.as_ref()?.shape()
    }

    /// Its shapes, once they have been found and placed on the ground.
    pub fn shapes(&self) -> impl DoubleEndedIterator<Item = &Arc<LevelShape>> {
        self.finding.get().into_iter().flat_map(Finding::shapes)
    }

    /// Whether its finding goes into the terrain, as shapes or for a scatter.
    pub(super) fn is_shown(&self) -> bool {
        self.shape_probe().is_some()
            || self.finds_shapes()
            || matches!(self.source, Source::Scatter(_))
    }

    /// Whether that bears on some samples.
    pub(super) fn shows_in(&self, samples: &SampleSet) -> bool {
        self.op.reaches(samples) || matches!(self.source, Source::Scatter(_))
    }

    /// Its ID, told from those of the terrain's edits if it is a building's pad.
    pub fn name(&self) -> Cow<'_, str> {
        match self.source {
            Source::Pad(_) => pad_name(&self.id).into(),
            Source::Edit(_)
            | Source::Kept(..)
            | Source::Scatter(_)
            | Source::Open
            | Source::Close(_)
            | Source::Shore => (&self.id).into(),
        }
    }

    pub(super) fn role(&self) -> &Role {
        self.op.role()
    }

    /// If it is a road or a pad, the samples that it may bear on.
    fn work(&self) -> Option<&SampleSet> {
        let presence = self.shape_probe().map(|shape| &shape.presence);
        let is_work = matches!(self.role(), Role::Road { .. } | Role::Pad { .. });
        presence.or_else(|| self.survey()?.presence()).filter(|_| is_work)
    }

    fn road(&self) -> Option<&SampleSet> {
        self.shape_probe()?.road.as_ref()
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    pub(super) entries: FxHashMap<OpId, Entry>,
    pub(super) order: Vec<OpId>,
    /// In order.
    writers: FxHashMap<MapTile, Vec<StepId>>,
    /// In no order. They include the writers.
    readers: FxHashMap<MapTile, Vec<StepId>>,
    /// The steps that cover too much to be listed by tile, in order.
    wide: Vec<StepId>,
    /// The ends of faded groups.
    pub(super) fades: BTreeSet<OpId>,
    /// The operations whose probes are surveys.
    pub surveys: BTreeSet<OpId>,
    /// How many operations each of the level's own edits comes to.
    pub(super) op_counts: Vec<u32>,
    pub(super) work: u64,
    /// It rises whenever a shape comes or goes.
    pub shape_revision: u64,
    /// Each shape that has water, with the operation that reads its shore. Those are not in `order`.
    pub(super) shores: BTreeMap<OpId, Option<OpId>>,
    last_id: u32,
}

impl std::ops::Index<OpId> for Graph {
    type Output = Entry;

    fn index(&self, op: OpId) -> &Entry {
        &self.entries[&op]
    }
}

impl Graph {
    /// In order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (OpId, &Entry)> {
        self.order.iter().chain(self.shores_in_order()).map(|&op| (op, &self[op]))
    }

    /// The operations whose shapes bear on some samples, in order.
    pub fn shapes_in(&self, samples: &SampleSet) -> impl Iterator<Item = OpId> {
        self.iter().filter(move |(_, entry)| entry.shows_in(samples)).map(|(op, _)| op)
    }

    /// What all the operations cost, in the unit of the level's limit.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Takes the places of all operations, in order.
    pub fn set_places(&mut self, places: impl Iterator<Item = Place>) {
        for (op, place) in self.order.clone().into_iter().zip(places) {
            self.entry_mut(op).place = place;
        }
    }

    pub(super) fn rank(&self, id: StepId) -> Rank {
        (self[id.op].key, id.index)
    }

    /// Whether a step needs what its operation's probe finds.
    pub(super) fn uses_finding(&self, id: StepId) -> bool {
        let is_surveyed = self[id.op].survey().is_some();
        self.step(id).is_some_and(|step| step.uses_finding() || is_surveyed)
    }

    /// `None` for a probe.
    pub(super) fn step(&self, id: StepId) -> Option<&Step> {
        self[id.op].op.steps.get((id.index as usize).checked_sub(1)?)
    }

    pub(super) fn entry_mut(&mut self, op: OpId) -> &mut Entry {
        self.entries.get_mut(&op).expect("only operations that are there are referred to")
    }

    /// An operation's probe, if it has one, and its steps.
    pub(super) fn steps_of(&self, op: OpId) -> impl Iterator<Item = StepId> + use<> {
        let Op { probe, steps, .. } = &self[op].op;
        (u32::from(probe.is_none())..=steps.len() as u32).map(move |index| StepId { op, index })
    }

    /// The steps and probes that may read a tile.
    pub(super) fn readers(&self, at: MapTile) -> impl Iterator<Item = StepId> {
        let reads_channel = move |id: &&StepId| {
            let step = self.step(**id);
            step.map_or(at.0 == Channel::Heights, |step| step.channels().any(|one| one == at.0))
        };
        let listed = self.readers.get(&at).into_iter().flatten();
        listed.chain(self.wide.iter().filter(reads_channel)).copied()
    }

    /// The last step before `rank` that writes any of some samples of a tile.
    pub(super) fn writer_before(&self, at: MapTile, part: CellRect, rank: Rank) -> Option<StepId> {
        let writes = |id: &&StepId| {
            let step = self.step(**id).filter(|step| step.channel == at.0);
            step.and_then(|step| step.writes.get(at.1)?.intersection(part)).is_some()
        };
        let last = [self.listed_writers(at), &self.wide]
            .map(|list| list[..self.count_before(list, rank)].iter().rfind(writes).copied());
        match last {
            [Some(a), Some(b)] => Some(std::cmp::max_by_key(a, b, |&id| self.rank(id))),
            [a, b] => a.or(b),
        }
    }

    /// How many small steps write a tile before this one does.
    pub(super) fn depth(&self, at: MapTile, id: StepId) -> usize {
        self.count_before(self.listed_writers(at), self.rank(id))
    }

    /// The roads and the pads in order, each with the samples that it may bear on.
    pub fn works(&self) -> impl Iterator<Item = (OpId, &Role, &SampleSet)> {
        self.iter().filter_map(|(op, entry)| Some((op, entry.role(), entry.work()?)))
    }

    /// Whether an operation is a road that may have a bridge or a tunnel.
    pub fn may_have_spans(&self, op: OpId) -> bool {
        let is_river = |other: &OpId| matches!(self[*other].role(), Role::River);
        matches!(self[op].role(), Role::Road { crossings, .. }
            if *crossings != Default::default() || self.joined_roads(op).iter().any(is_river))
    }

    /// The roads and the earlier pads that an operation has to leave alone, if it is a pad.
    pub fn spared_by(&self, op: OpId) -> BTreeSet<OpId> {
        let entry = &self[op];
        let pad = entry.shape_probe().filter(|shape| matches!(shape.role, Role::Pad { .. }));
        let Some(ShapeProbe { presence, .. }) = pad else { return BTreeSet::new() };
        let is_spared = |other: &OpId| {
            self[*other].key < entry.key
                && self[*other].work().is_some_and(|theirs| theirs.meets(presence))
        };
        let near = presence.parts().flat_map(|(tile, _)| self.readers((Channel::Heights, tile)));
        near.map(|id| id.op).filter(is_spared).collect()
    }

    /// What those come to, once the roads among them have been placed.
    pub(super) fn spared_tops(&self, op: OpId) -> Vec<Spared<'_>> {
        let entries = self.spared_by(op).into_iter().map(|other| &self[other]);
        entries
            .flat_map(|entry| entry.role().spared(entry.shapes().next().map(|shape| &**shape)))
            .collect()
    }

    /// The earlier roads that a road may take its height from, and the rivers that it may cross, in order.
    pub(super) fn joined_roads(&self, op: OpId) -> Vec<OpId> {
        let entry = &self[op];
        let Some(probe) =
            entry.op.probe.as_ref().filter(|_| matches!(entry.role(), Role::Road { .. }))
        else {
            return Vec::new();
        };
        let near = probe.reads.parts().flat_map(|(tile, _)| self.readers((Channel::Heights, tile)));
        let probes =
            near.filter(|id| id.index == 0).map(|id| id.op).chain(self.surveys.iter().copied());
        let probes = probes.map(|op| (self[op].key, op));
        let earlier: BTreeSet<_> = probes.filter(|&(key, _)| key < entry.key).collect();
        let is_met = |other: &OpId| {
            let found = self[*other].survey().and_then(Survey::presence);
            self[*other].road().or(found).is_some_and(|road| road.meets(&probe.reads))
        };
        earlier.into_iter().map(|(_, other)| other).filter(is_met).collect()
    }

    /// Keeps an operation, which is in no order yet.
    pub(super) fn add(&mut self, entry: Entry) -> OpId {
        self.last_id += 1;
        self.shape_revision += u64::from(entry.shape_probe().is_some() || entry.finds_shapes());
        if entry.shape_probe().is_some_and(|shape| shape.form.has_water()) {
            self.shores.insert(OpId(self.last_id), None);
        }
        self.entries.insert(OpId(self.last_id), entry);
        OpId(self.last_id)
    }

    /// Gives keys to the operations in a stretch of the order that have none.
    pub(super) fn number(&mut self, stretch: std::ops::Range<usize>) {
        let mut at = stretch.start;
        while at < stretch.end {
            let key = |at: usize| self.order.get(at).map(|&op| self[op].key);
            let run = (at..stretch.end).take_while(|&at| key(at) == Some(0)).count();
            let low = at.checked_sub(1).and_then(key).unwrap_or(0);
            let gap = (key(at + run).unwrap_or(u64::MAX) - low) / (run as u64 + 1);
            if gap == 0 {
                let all = (1..).zip(self.order.clone());
                return all.for_each(|(n, op)| self.entry_mut(op).key = n * GAP);
            }
            for step in 0..run {
                self.entry_mut(self.order[at + step]).key = low + (step as u64 + 1) * gap.min(GAP);
            }
            at += run + 1;
        }
    }

    /// Enters a step or a probe in the index.
    pub(super) fn link(&mut self, id: StepId, bounds: CellRect) {
        let rank = self.rank(id);
        let Some([reads, writes]) = self.tiles_of(id, bounds) else {
            return self.wide.insert(self.count_before(&self.wide, rank), id);
        };
        reads.into_iter().for_each(|at| self.readers.entry(at).or_default().push(id));
        for at in writes {
            let position = self.count_before(self.listed_writers(at), rank);
            self.writers.entry(at).or_default().insert(position, id);
        }
    }

    pub(super) fn unlink(&mut self, id: StepId, bounds: CellRect) {
        let Some([reads, writes]) = self.tiles_of(id, bounds) else {
            return self.wide.retain(|&other| other != id);
        };
        for (lists, tiles) in [(&mut self.readers, reads), (&mut self.writers, writes)] {
            for at in tiles {
                lists.entry(at).or_default().retain(|&other| other != id);
            }
        }
    }

    /// The tiles that a step reads and those that it writes, unless they are too many to list.
    fn tiles_of(&self, id: StepId, bounds: CellRect) -> Option<[Vec<MapTile>; 2]> {
        let tiles = |samples: &SampleSet, channel| {
            let all = || samples.parts().map(|(tile, _)| (channel, tile)).collect::<Vec<_>>();
            samples.wide().is_none().then(all)
        };
        let Some(step) = self.step(id) else {
            // A road is listed where it runs even if it reads nothing, for later ones to find it.
            let reads = &self[id.op].op.probe.as_ref()?.reads;
            let road = self[id.op].road().filter(|_| reads.tile_count() == 0);
            return Some([tiles(road.unwrap_or(reads), Channel::Heights)?, Vec::new()]);
        };
        let ring = (step.reach > 0).then(|| step.writes.grown(1, bounds));
        let mut reads = Vec::new();
        for channel in step.channels() {
            reads.append(&mut tiles(ring.as_ref().unwrap_or(&step.writes), channel)?);
        }
        Some([reads, tiles(&step.writes, step.channel)?])
    }

    fn listed_writers(&self, at: MapTile) -> &[StepId] {
        self.writers.get(&at).map_or(&[], |list| list)
    }

    fn count_before(&self, steps: &[StepId], rank: Rank) -> usize {
        steps.partition_point(|&other| self.rank(other) < rank)
    }
}
