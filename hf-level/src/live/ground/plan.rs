//! Goes backwards from the tiles that are wanted, until it meets results that are still at hand.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource};
use rustc_hash::FxHashMap;

use super::cache::Kept;
use super::graph::Rank;
use super::patch::Patch;
use super::{Ground, Spot, StepId, Version, Wanted};
use crate::Terrain;
use crate::ground::{Step, TILE};

/// Tiles along one side of a job, unless the step reaches so far that splitting it would not pay.
const JOB_SIDE: u32 = 4;
const FAR: u32 = 32;

/// A spot, as a step left it. With no step it is blank.
pub(super) type Input = (Spot, Option<StepId>);

/// One run of a probe, or of a step on some tiles.
pub(super) struct Job {
    pub id: StepId,
    pub tiles: Vec<Cell>,
    pub window: Option<CellRect>,
    pub inputs: Vec<Input>,
    /// For the end of a faded group, the tiles as they were at its start.
    pub before: Vec<Input>,
    /// What the step wrote on the one tile, if that is cached and it need not run.
    pub patch: Option<Arc<Patch>>,
}

struct Planner<'a> {
    ground: &'a mut Ground,
    terrain: &'a Terrain,
    /// What an unfinished plan had got to.
    earlier: FxHashMap<Version, Wanted>,
    missing: BTreeMap<Rank, (StepId, BTreeSet<Cell>)>,
}

impl Ground {
    /// The jobs that give `wanted` and every missing finding, the last to run first. Each input is
    /// then in `working`, or will be in time.
    pub(super) fn plan(&mut self, terrain: &Terrain, wanted: &[Input]) -> Vec<Job> {
        let probes = self.unprobed.iter().map(|&line| StepId { line, index: 0 });
        let missing = probes.map(|id| (self.graph.rank(id), (id, BTreeSet::new()))).collect();
        let earlier = std::mem::take(&mut self.working);
        let (mut planner, mut jobs) =
            (Planner { ground: self, terrain, earlier, missing }, Vec::new());
        wanted.iter().for_each(|&input| planner.want(input, true));
        while let Some((rank, (id, tiles))) = planner.missing.pop_last() {
            for job in planner.jobs(id, rank, tiles) {
                for &input in job.inputs.iter().chain(&job.before) {
                    planner.want(input, job.patch.is_none());
                }
                jobs.push(job);
            }
        }
        jobs
    }
}

impl Planner<'_> {
    fn want(&mut self, (spot @ (channel, tile), writer): Input, is_read: bool) {
        let Some(writer) = writer else { return };
        let (version, ground) = ((writer, tile), &mut *self.ground);
        let wanted = ground.working.entry(version).or_insert_with(|| {
            let is_held = ground.held.get(&spot) == Some(&writer);
            let held =
                || is_held.then(|| Arc::new(self.terrain.sheet(channel, self.terrain.tile(tile))));
            let unfinished = self.earlier.remove(&version).and_then(|wanted| wanted.sheet);
            let cached = || match ground.cache.get(version)? {
                Kept::Whole(sheet) => Some(Arc::clone(sheet)),
                Kept::Patch(_) => None,
            };
            let sheet = unfinished.or_else(cached).or_else(held);
            match (&sheet, ground.graph.step(writer)) {
                (Some(sheet), Some(step)) => {
                    ground.cache.insert(version, Kept::Whole(Arc::clone(sheet)), step.worth())
                }
                _ => {
                    let entry = self.missing.entry(ground.graph.rank(writer));
                    entry.or_insert((writer, BTreeSet::new())).1.insert(tile);
                }
            }
            Wanted { sheet, uses: 0, is_read }
        });
        wanted.uses += 1;
        wanted.is_read |= is_read;
    }

    fn jobs(&self, id: StepId, rank: Rank, tiles: BTreeSet<Cell>) -> Vec<Job> {
        let (graph, bounds) = (&self.ground.graph, self.terrain.heights.bounds());
        let input = |spot, rank| (spot, graph.writer_before(spot, rank));
        let plain = |tiles, inputs| Job {
            id,
            tiles,
            window: None,
            inputs,
            before: Vec::new(),
            patch: None,
        };
        let Some(step) = graph.step(id) else {
            let inputs =
                graph.reads(id, bounds).into_iter().map(|spot| input(spot, rank)).collect();
            return vec![plain(Vec::new(), inputs)];
        };
        let (mut blocks, mut jobs) = (BTreeMap::<Cell, Vec<Cell>>::new(), Vec::new());
        for tile in tiles {
            if let Some(Kept::Patch(patch)) = self.ground.cache.get((id, tile)) {
                let job = plain(vec![tile], vec![input((step.channel, tile), rank)]);
                jobs.push(Job { patch: Some(Arc::clone(patch)), ..job });
                continue;
            }
            let block =
                if step.reach > FAR { [0, 0] } else { CellRect::from(tile).chunks(JOB_SIDE).min() };
            blocks.entry(block).or_default().push(tile);
        }
        let start = graph.lines[&id.line].opened_by.map(|line| (graph.lines[&line].key, 0));
        let job = |tiles: Vec<Cell>| {
            let written =
                tiles.iter().filter_map(|&tile| step.writes.get(tile)).reduce(|a, b| a.union(b));
            let window = written.and_then(|written| written.grown(step.reach).intersection(bounds));
            let read = tiles_read(step, &tiles, window, bounds);
            let spots =
                step.channels().flat_map(|channel| read.iter().map(move |&tile| (channel, tile)));
            let inputs = spots.map(|spot| input(spot, rank)).collect();
            let before = start.iter().flat_map(|&start| {
                tiles.iter().map(move |&tile| input((step.channel, tile), start))
            });
            Job { id, before: before.collect(), tiles, window, inputs, patch: None }
        };
        jobs.extend(blocks.into_values().map(job));
        jobs
    }
}

fn tiles_read(
    step: &Step,
    tiles: &[Cell],
    window: Option<CellRect>,
    bounds: CellRect,
) -> BTreeSet<Cell> {
    let mut read: BTreeSet<Cell> = tiles.iter().copied().collect();
    for window in window.into_iter().filter(|_| step.reach > 0) {
        let rings =
            step.writes.within(window).filter_map(|(_, part)| part.grown(1).intersection(bounds));
        read.extend(rings.flat_map(|ring| ring.chunks(TILE).cells()));
    }
    read
}
