//! The lines in order, and which of their steps write and read each tile.

use rustc_hash::FxHashMap;

use super::{Spot, StepId};
use crate::document::{BuildingDef, KeptShape, TerrainEdit};
use crate::ground::{Channel, Finding, Op, Region, Source, Step};

/// Between the keys of lines that are added at the end.
const GAP: u64 = 1 << 36;

/// A step's place in the order.
pub(super) type Rank = (u64, u32);

pub(super) struct Entry {
    /// Rises through the list.
    pub key: u64,
    pub id: String,
    pub source: Source<TerrainEdit, KeptShape, BuildingDef>,
    pub op: Op,
    pub finding: Option<Finding>,
    /// For the end of a faded group, the line that starts it.
    pub opened_by: Option<u32>,
    /// Its share of the level's limit.
    pub work: u64,
}

#[derive(Default)]
pub(super) struct Graph {
    pub lines: FxHashMap<u32, Entry>,
    pub order: Vec<u32>,
    /// In order.
    writers: FxHashMap<Spot, Vec<StepId>>,
    /// In no order. They include the writers.
    readers: FxHashMap<Spot, Vec<StepId>>,
    count: u32,
}

impl Graph {
    pub fn rank(&self, id: StepId) -> Rank {
        (self.lines[&id.line].key, id.index)
    }

    /// `None` for a probe.
    pub fn step(&self, id: StepId) -> Option<&Step> {
        self.lines[&id.line].op.steps.get((id.index as usize).checked_sub(1)?)
    }

    pub fn line_mut(&mut self, line: u32) -> &mut Entry {
        self.lines.get_mut(&line).expect("only lines that are there are referred to")
    }

    /// A line's probe, if it has one, and its steps.
    pub fn steps_of(&self, line: u32) -> impl Iterator<Item = StepId> + use<> {
        let op = &self.lines[&line].op;
        (u32::from(op.probe.is_none())..=op.steps.len() as u32)
            .map(move |index| StepId { line, index })
    }

    pub fn writers(&self, spot: Spot) -> &[StepId] {
        self.writers.get(&spot).map_or(&[], |list| list)
    }

    pub fn readers(&self, spot: Spot) -> &[StepId] {
        self.readers.get(&spot).map_or(&[], |list| list)
    }

    /// The last step before `rank` that writes a spot.
    pub fn writer_before(&self, spot: Spot, rank: Rank) -> Option<StepId> {
        self.writers(spot)[..self.count_before(spot, rank)].last().copied()
    }

    /// How many steps before `rank` write a spot.
    pub fn count_before(&self, spot: Spot, rank: Rank) -> usize {
        self.writers(spot).partition_point(|&other| self.rank(other) < rank)
    }

    /// Keeps a line, which is in no order yet and has no key.
    pub fn add(&mut self, entry: Entry) -> u32 {
        self.count += 1;
        self.lines.insert(self.count, entry);
        self.count
    }

    /// Gives keys to the lines in a stretch of the order that have none.
    pub fn number(&mut self, stretch: std::ops::Range<usize>) {
        let mut at = stretch.start;
        while at < stretch.end {
            let key = |at: usize| self.order.get(at).map(|line| self.lines[line].key);
            let run = (at..stretch.end).take_while(|&at| key(at) == Some(0)).count();
            let low = at.checked_sub(1).and_then(key).unwrap_or(0);
            let gap = (key(at + run).unwrap_or(u64::MAX) - low) / (run as u64 + 1);
            if gap == 0 {
                return (1..)
                    .zip(self.order.clone())
                    .for_each(|(n, line)| self.line_mut(line).key = n * GAP);
            }
            for step in 0..run {
                self.line_mut(self.order[at + step]).key = low + (step as u64 + 1) * gap.min(GAP);
            }
            at += run + 1;
        }
    }

    /// The spots that a probe or a step reads.
    pub fn reads(&self, id: StepId, bounds: hf_grid::CellRect) -> Vec<Spot> {
        let spots = |region: &Region, channel| {
            region.parts().map(move |(tile, _)| (channel, tile)).collect::<Vec<_>>()
        };
        match (self.step(id), &self.lines[&id.line].op.probe) {
            (Some(step), _) => {
                let ring = (step.reach > 0).then(|| step.writes.grown(1, bounds));
                step.channels()
                    .flat_map(|channel| spots(ring.as_ref().unwrap_or(&step.writes), channel))
                    .collect()
            }
            (None, probe) => {
                probe.iter().flat_map(|probe| spots(&probe.reads, Channel::Heights)).collect()
            }
        }
    }

    pub fn link(&mut self, id: StepId, bounds: hf_grid::CellRect) {
        for spot in self.reads(id, bounds) {
            self.readers.entry(spot).or_default().push(id);
        }
        self.writes(id).into_iter().for_each(|spot| self.link_writer(id, spot));
    }

    /// For a pointwise step whose area has grown.
    pub fn link_tile(&mut self, id: StepId, spot: Spot) {
        self.readers.entry(spot).or_default().push(id);
        self.link_writer(id, spot);
    }

    fn link_writer(&mut self, id: StepId, spot: Spot) {
        let at = self.count_before(spot, self.rank(id));
        self.writers.entry(spot).or_default().insert(at, id);
    }

    pub fn unlink(&mut self, id: StepId, bounds: hf_grid::CellRect) {
        let (reads, writes) = (self.reads(id, bounds), self.writes(id));
        for (lists, spots) in [(&mut self.readers, reads), (&mut self.writers, writes)] {
            for spot in spots {
                lists.entry(spot).or_default().retain(|&other| other != id);
            }
        }
    }

    fn writes(&self, id: StepId) -> Vec<Spot> {
        let spots =
            |step: &Step| step.writes.parts().map(|(tile, _)| (step.channel, tile)).collect();
        self.step(id).map_or_else(Vec::new, spots)
    }
}
