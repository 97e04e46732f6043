//! Goes backwards from the samples that are wanted, to the jobs that give them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hf_grid::{Cell, CellRect};
use rustc_hash::FxHashMap;

use super::cache::Kept;
use super::graph::{END, Graph, MapTile, OpId, Rank, StepId, Version};
use super::patch::Patch;
use crate::ground::{Channel, Role, SampleSet, Step, TILE, TileData};

/// Tiles along one side of a job, unless the step reaches so far that its halo would outweigh that.
pub(super) const JOB_SIDE: u32 = 4;
const FAR: u32 = 32;
/// The most tiles that a probe may read in the same plan as a part of the terrain.
const SHORT_PROBE: u64 = 32;
/// Tiles along one side of the pieces in which a longer probe's ground is evaluated.
pub(super) const PIECE_SIDE: u32 = 16;
/// Bytes for each sample of a job's window, with the planes that an erosion works in.
const WORKING_BYTES: u64 = 16;
const EROSION_BYTES: u64 = 56;
/// A tile is held twice while a step replaces it.
const TILE_BYTES: u64 = 2 * 4 * (TILE * TILE) as u64;

/// Some samples of a tile, and the slot that has them. With no slot they are blank.
#[derive(Clone, Copy)]
pub(super) struct Samples {
    pub at: MapTile,
    pub part: CellRect,
    pub slot: Option<usize>,
}

/// Holds a version of a tile from the job that makes it until the last that uses it.
pub(super) struct Slot {
    pub writer: StepId,
    pub data: Option<Arc<TileData>>,
    pub uses: u32,
    /// Whether more than a patch wants it, so that a change like this one would want it again.
    pub is_read: bool,
    /// Whether it goes into the terrain.
    pub is_final: bool,
}

/// One run of a probe, or of a step on some tiles.
pub(super) struct Job {
    pub id: StepId,
    pub outputs: Vec<Samples>,
    pub inputs: Vec<Samples>,
    pub action: Action,
}

impl Job {
    /// One with no inputs yet.
    pub fn new(id: StepId, outputs: Vec<Samples>, action: Action) -> Self {
        Self { id, outputs, inputs: Vec::new(), action }
    }
}

pub(super) enum Action {
    Probe,
    /// Gives a survey some of its ground.
    Gather,
    /// At the start of a faded group, copies tiles of the terrain for its end.
    Keep,
    /// After an edit that finds water, notes the heights of its banks in the terrain.
    KeepBanks,
    /// In a window. The end of a faded group also takes the tiles as they were at its start.
    Run(CellRect, Vec<Samples>),
    /// What the step wrote on the one tile is cached, so it need not run.
    Patch(Arc<Patch>),
}

/// The most memory that a plan takes, and the operation that widens it most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Peak {
    pub bytes: u64,
    pub widest: Option<OpId>,
}

#[derive(Default)]
pub(super) struct Plan {
    /// The last to run comes first.
    pub jobs: Vec<Job>,
    pub slots: Vec<Slot>,
    pub peak: Peak,
    /// Whether the jobs work in the terrain itself.
    pub is_in_place: bool,
    /// Probes such as a long road's, which would need the ground of many regions at once. They are
    /// needed, and have no jobs yet.
    pub long_probes: BTreeSet<(Rank, OpId)>,
}

/// What is still to be planned of one step: for each tile, its samples, its slot and any cached patch.
type Missing = BTreeMap<Cell, (Samples, Option<Arc<Patch>>)>;

/// What a plan is for.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Results that are to be cached must be right in whole tiles.
    pub whole_tiles: bool,
    /// Whether only a part of the terrain is wanted, so that long probes are planned apart.
    pub is_partial: bool,
    /// Without this, the plan has all that the result depends on, whatever is known already.
    pub uses_findings: bool,
    /// The bytes past which it gives up.
    pub budget: u64,
}

pub(super) struct Planner<'a> {
    graph: &'a Graph,
    bounds: CellRect,
    rules: Rules,
    /// Hears of each tile that is needed, and gives the version if that is at hand.
    find: &'a mut dyn FnMut(MapTile, Option<StepId>) -> Option<Kept>,
    slots: FxHashMap<Version, usize>,
    missing: BTreeMap<Rank, (StepId, Missing)>,
    /// The slots that are filled before the job in hand, and used by it or later.
    tiles_held: u64,
    most_added: u64,
    pub plan: Plan,
}

impl<'a> Planner<'a> {
    pub fn new(
        graph: &'a Graph,
        bounds: CellRect,
        rules: Rules,
        find: &'a mut dyn FnMut(MapTile, Option<StepId>) -> Option<Kept>,
    ) -> Self {
        let (slots, missing) = (FxHashMap::default(), BTreeMap::new());
        let plan = Plan::default();
        Self { graph, bounds, rules, find, slots, missing, tiles_held: 0, most_added: 0, plan }
    }

    /// Asks for some samples of a tile as they are before `rank`.
    pub fn want(&mut self, at: MapTile, mut part: CellRect, rank: Rank, is_read: bool) -> Samples {
        if self.rules.whole_tiles {
            part = CellRect::of_chunk(at.1, TILE).intersection(self.bounds).unwrap_or(part);
        }
        let Some(writer) = self.graph.writer_before(at, part, rank) else {
            (self.find)(at, None);
            return Samples { at, part, slot: None };
        };
        let slot = match self.slots.get(&(writer, at.1)) {
            Some(&slot) => slot,
            None => {
                let kept = (self.find)(at, Some(writer));
                self.add_slot(writer, at, part, kept)
            }
        };
        if !self.rules.whole_tiles
            && let Some((_, tiles)) = self.missing.get_mut(&self.graph.rank(writer))
        {
            tiles.entry(at.1).and_modify(|(known, _)| known.part = known.part.union(part));
        }
        self.plan.slots[slot].uses += 1;
        self.plan.slots[slot].is_read |= is_read;
        Samples { at, part, slot: Some(slot) }
    }

    /// Makes a step run on some samples, whatever is cached. Call it before [`Self::want`].
    pub fn add_slot(
        &mut self,
        writer: StepId,
        at: MapTile,
        part: CellRect,
        kept: Option<Kept>,
    ) -> usize {
        let slot = self.plan.slots.len();
        let (data, patch) = match kept {
            Some(Kept::Whole(data)) => (Some(data), None),
            Some(Kept::Patch(patch)) => (None, Some(patch)),
            None => (None, None),
        };
        if data.is_none() {
            self.missing_of(writer).insert(at.1, (Samples { at, part, slot: Some(slot) }, patch));
        }
        self.plan.slots.push(Slot { writer, data, uses: 0, is_read: false, is_final: false });
        self.slots.insert((writer, at.1), slot);
        self.tiles_held += 1;
        slot
    }

    /// Asks for what an operation reads from the ground before it writes.
    pub fn want_finding(&mut self, op: OpId) {
        let entry = &self.graph[op];
        if entry.op.probe.is_some() && !(self.rules.uses_findings && entry.finding.get().is_some())
        {
            self.want_probe(op);
        }
    }

    /// The same, even if that is known.
    pub fn want_probe(&mut self, op: OpId) {
        let id = StepId { op, index: 0 };
        if self.rules.is_partial && has_long_probe(self.graph, op) {
            self.plan.long_probes.insert((self.graph.rank(id), op));
        } else {
            self.missing_of(id);
        }
    }

    /// Plans all that has been asked for, but for long probes.
    pub fn plan_jobs(&mut self) {
        self.plan.peak.bytes = self.plan.peak.bytes.max(self.tiles_held * TILE_BYTES);
        while self.plan.peak.bytes <= self.rules.budget
            && let Some((rank, (id, tiles))) = self.missing.pop_last()
        {
            let (held, made) = (self.tiles_held, tiles.len() as u64);
            let working = match self.graph.step(id) {
                Some(step) => self.plan_step(id, step, rank, tiles),
                None if self.graph[id.op].survey().is_some() => {
                    self.plan.jobs.push(Job::new(id, Vec::new(), Action::Probe));
                    self.survey_pieces(id.op)
                        .into_iter()
                        .for_each(|piece| self.plan_gather(id, piece));
                    0
                }
                None => {
                    let inputs = self.probe_inputs(id.op, self.probe_parts(id.op));
                    self.plan.jobs.push(Job { inputs, ..Job::new(id, Vec::new(), Action::Probe) });
                    0
                }
            };
            self.tiles_held -= made;
            let added = self.tiles_held.saturating_sub(held) * TILE_BYTES + working;
            if added > self.most_added {
                (self.most_added, self.plan.peak.widest) = (added, Some(id.op));
            }
            let bytes = self.tiles_held.max(held) * TILE_BYTES + working;
            self.plan.peak.bytes = self.plan.peak.bytes.max(bytes);
        }
        self.slots.clear();
    }

    /// Plans a long probe to run before the jobs so far. Its ground is evaluated a piece at a time.
    pub fn plan_long_probe(&mut self, op: OpId) {
        let (id, job) = (StepId { op, index: 0 }, self.plan.jobs.len());
        self.plan.jobs.push(Job::new(id, Vec::new(), Action::Probe));
        if self.graph[op].survey().is_some() {
            for piece in self.survey_pieces(op) {
                self.plan_gather(id, piece);
                self.plan_jobs();
            }
            return self.plan_jobs();
        }
        for piece in blocks(self.probe_parts(op), PIECE_SIDE) {
            let inputs = self.probe_inputs(op, piece);
            self.plan.jobs[job].inputs.extend(inputs);
            self.plan_jobs();
        }
    }

    /// Plans the finished heights of some samples a piece at a time, for what that would take.
    pub fn plan_in_pieces(&mut self, samples: &SampleSet) {
        for piece in blocks(heights_of(samples), PIECE_SIDE) {
            piece.into_iter().for_each(|one| _ = self.want(one.at, one.part, END, true));
            self.plan_jobs();
        }
    }

    /// Plans all that has been asked for.
    pub fn finish(mut self) -> Plan {
        self.plan_jobs();
        while let Some((_, op)) = self.plan.long_probes.pop_last() {
            self.plan_long_probe(op);
        }
        self.plan
    }

    /// Asks for the findings that a survey takes, and gives the ground that it has to gather.
    fn survey_pieces(&mut self, op: OpId) -> Vec<Vec<Samples>> {
        self.graph.sources(op).into_iter().for_each(|source| self.want_finding(source));
        let parts = self.graph.gathers(op).then(|| self.probe_parts(op));
        blocks(parts.unwrap_or_default(), PIECE_SIDE)
    }

    fn plan_gather(&mut self, id: StepId, piece: Vec<Samples>) {
        let rank = self.graph.rank(id);
        let inputs = piece.into_iter().map(|read| self.want(read.at, read.part, rank, true));
        let job = Job { inputs: inputs.collect(), ..Job::new(id, Vec::new(), Action::Gather) };
        self.plan.jobs.push(job);
    }

    fn missing_of(&mut self, id: StepId) -> &mut Missing {
        &mut self.missing.entry(self.graph.rank(id)).or_insert((id, Missing::new())).1
    }

    fn probe_parts(&self, op: OpId) -> Vec<Samples> {
        self.graph[op].op.probe.as_ref().map_or_else(Vec::new, |probe| heights_of(&probe.reads))
    }

    fn probe_inputs(&mut self, op: OpId, parts: Vec<Samples>) -> Vec<Samples> {
        self.graph.joined_roads(op).into_iter().for_each(|road| self.want_finding(road));
        self.graph.waters_at_shore(op).into_iter().flatten().for_each(|one| self.want_finding(one));
        let rank = self.graph.rank(StepId { op, index: 0 });
        parts.into_iter().map(|read| self.want(read.at, read.part, rank, true)).collect()
    }

    /// Returns the bytes that its largest job works in.
    fn plan_step(&mut self, id: StepId, step: &Step, rank: Rank, tiles: Missing) -> u64 {
        let mut to_run = Vec::new();
        for (output, patch) in tiles.into_values() {
            let Some(patch) = patch else {
                to_run.push(output);
                continue;
            };
            let inputs = vec![self.want(output.at, output.part, rank, false)];
            self.plan.jobs.push(Job { inputs, ..Job::new(id, vec![output], Action::Patch(patch)) });
        }
        if to_run.is_empty() {
            return 0;
        } else if self.graph.uses_finding(id) {
            self.want_finding(id.op);
            let graph = self.graph;
            let is_road = |op: &OpId| matches!(graph[*op].role(), Role::Road { .. });
            graph
                .spared_by(id.op)
                .into_iter()
                .filter(is_road)
                .for_each(|road| self.want_finding(road));
        }
        let is_far = step.reach > FAR || step.is_erosion();
        let groups = if is_far { clusters(to_run, step).0 } else { blocks(to_run, JOB_SIDE) };
        let areas = groups.into_iter().map(|outputs| self.plan_run(id, step, outputs, is_far));
        areas.max().unwrap_or(0) * if step.is_erosion() { EROSION_BYTES } else { WORKING_BYTES }
    }

    /// Returns the samples in the job's window.
    fn plan_run(&mut self, id: StepId, step: &Step, outputs: Vec<Samples>, is_far: bool) -> u64 {
        let (graph, bounds) = (self.graph, self.bounds);
        let window = around(&outputs, step).grown(step.reach);
        let window = window.intersection(bounds).expect("what is wanted is in bounds");
        let reached: Vec<_> = match is_far {
            true => vec![window],
            false => outputs.iter().map(|one| one.written_by(step).grown(step.reach)).collect(),
        };
        let mut reads: BTreeMap<_, _> = outputs.iter().map(|one| (one.at, one.part)).collect();
        let written = reached.into_iter().flat_map(|rect| step.writes.within(rect));
        let read =
            written.filter_map(|(_, part)| part.grown(step.reach.min(1)).intersection(bounds));
        for (tile, part) in read.flat_map(|rect| rect.split(TILE)) {
            for channel in step.channels() {
                reads
                    .entry((channel, tile))
                    .and_modify(|all| *all = all.union(part))
                    .or_insert(part);
            }
        }
        let rank = graph.rank(id);
        let inputs = reads.into_iter().map(|(at, part)| self.want(at, part, rank, true)).collect();
        let mut before = Vec::new();
        if let Some(start) = graph[id.op].opened_by.map(|op| (graph[op].key, 0)) {
            before.extend(outputs.iter().map(|one| self.want(one.at, one.part, start, true)));
        }
        self.plan.jobs.push(Job { id, outputs, inputs, action: Action::Run(window, before) });
        window.area()
    }
}

impl Samples {
    /// Those of an output that its step may change.
    pub fn written_by(&self, step: &Step) -> CellRect {
        let written = step.writes.get(self.at.1).and_then(|part| part.intersection(self.part));
        written.expect("a step is asked only for what it writes")
    }
}

fn heights_of(samples: &SampleSet) -> Vec<Samples> {
    let heights = |(tile, part)| Samples { at: (Channel::Heights, tile), part, slot: None };
    samples.parts().map(heights).collect()
}

pub(super) fn has_long_probe(graph: &Graph, op: OpId) -> bool {
    graph[op].op.probe.as_ref().is_some_and(|probe| probe.reads.tile_count() > SHORT_PROBE)
}

/// The rectangle round what a step writes of some outputs.
pub(super) fn around(outputs: &[Samples], step: &Step) -> CellRect {
    let written = outputs.iter().map(|one| one.written_by(step));
    written.reduce(|a, b| a.union(b)).expect("a job has outputs")
}

/// Groups of tiles that each fit a square.
pub(super) fn blocks(tiles: Vec<Samples>, side: u32) -> Vec<Vec<Samples>> {
    let all = tiles.iter().map(|one| CellRect::from(one.at.1)).reduce(|a, b| a.union(b));
    if all.is_some_and(|all| all.size().iter().all(|&count| count <= side as usize)) {
        return vec![tiles];
    }
    let mut blocks = BTreeMap::<Cell, Vec<Samples>>::new();
    for one in tiles {
        blocks.entry(CellRect::from(one.at.1).chunks(side).min()).or_default().push(one);
    }
    blocks.into_values().collect()
}

/// Halves some outputs for as long as that makes their windows smaller. Also gives the windows' area.
fn clusters(outputs: Vec<Samples>, step: &Step) -> (Vec<Vec<Samples>>, u64) {
    let all = around(&outputs, step);
    let (tiles, whole) = (all.chunks(TILE), all.grown(step.reach).area());
    if tiles.area() == outputs.len() as u64 {
        return (vec![outputs], whole);
    }
    let axis = usize::from(tiles.size()[1] > tiles.size()[0]);
    let middle = tiles.min()[axis] + tiles.size()[axis] as i32 / 2;
    let halves: (Vec<_>, Vec<_>) = outputs.iter().partition(|one| one.at.1[axis] < middle);
    let [(first, a), (second, b)] = [halves.0, halves.1].map(|half| clusters(half, step));
    if a + b < whole { ([first, second].concat(), a + b) } else { (vec![outputs], whole) }
}
