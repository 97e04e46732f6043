//! The terrain's operations in order, and which of their steps write and read each tile.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use hf_grid::{Cell, CellRect};
use rustc_hash::FxHashMap;

use crate::document::{BuildingDef, KeptShape, TerrainEdit};
use crate::ground::{
    Channel, Finding, LevelShape, Op, SampleSet, ShapeProbe, Source, Step, pad_name,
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
pub(crate) struct OpId(u32);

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
    pub source: Source<TerrainEdit, KeptShape, BuildingDef>,
    pub op: Op,
    /// The files that checking it read.
    pub files: Vec<String>,
    /// What its result is stored under, if that is costly and its files have fingerprints.
    pub(super) store_key: Option<u128>,
    /// The regions of a world share it.
    pub(super) finding: OnceLock<Finding>,
    /// For the end of a faded group, its start.
    pub(super) opened_by: Option<OpId>,
    /// Its share of the level's limit.
    pub(super) work: u64,
}

impl Entry {
    pub fn shape_probe(&self) -> Option<&ShapeProbe> {
        self.op.probe.as_ref()?.shape()
    }

    /// Its shape, once that has been placed on the ground.
    pub fn shape(&self) -> Option<&Arc<LevelShape>> {
        if let Some(Finding::Shape(shape)) = self.finding.get() { Some(shape) } else { None }
    }

    /// Its ID, told from those of the terrain's edits if it is a building's pad.
    pub fn name(&self) -> Cow<'_, str> {
        match self.source {
            Source::Pad(_) => pad_name(&self.id).into(),
            Source::Edit(_) | Source::Kept(..) | Source::Open | Source::Close(_) => {
                (&self.id).into()
            }
        }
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
    /// How many operations each of the level's own edits comes to.
    pub(super) op_counts: Vec<u32>,
    pub(super) work: u64,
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
        self.order.iter().map(|&op| (op, &self[op]))
    }

    /// The operations whose shapes bear on some samples, in order.
    pub fn shapes_in(&self, samples: &SampleSet) -> impl Iterator<Item = OpId> {
        let reaches =
            |entry: &Entry| entry.shape_probe().is_some_and(|shape| shape.reaches(samples));
        self.iter().filter(move |(_, entry)| reaches(entry)).map(|(op, _)| op)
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

    /// The earlier roads that a road may take its height from, in order.
    pub(super) fn joined_roads(&self, op: OpId) -> Vec<OpId> {
        let entry = &self[op];
        let Some(probe) = entry.op.probe.as_ref().filter(|_| entry.road().is_some()) else {
            return Vec::new();
        };
        let near = probe.reads.parts().flat_map(|(tile, _)| self.readers((Channel::Heights, tile)));
        let probes = near.filter(|id| id.index == 0).map(|id| (self[id.op].key, id.op));
        let earlier: BTreeSet<_> = probes.filter(|&(key, _)| key < entry.key).collect();
        let is_met =
            |other: &OpId| self[*other].road().is_some_and(|road| road.meets(&probe.reads));
        earlier.into_iter().map(|(_, other)| other).filter(is_met).collect()
    }

    /// Keeps an operation, which is in no order yet.
    pub(super) fn add(&mut self, entry: Entry) -> OpId {
        self.last_id += 1;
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
