//! Does the jobs of a plan, and keeps what they give.

use std::sync::Arc;

use hf_brush::{Erosion, Runoff};
use hf_grid::CellRect;

use super::Ground;
use super::cache::Kept;
use super::effects::{TileEffect, copy_runoff, last_hydraulic};
use super::graph::Graph;
use super::patch::Patch;
use super::plan::{Action, Job, Plan, Samples};
use super::stored::StoredResult;
use crate::ground::{Channel, Step, TILE, TileData};
use crate::{FileError, Problem, Terrain};

/// One version of a tile in this many is cached whole, which bounds the patches that any other needs.
const WHOLE_EVERY: usize = 16;
/// The steps of single samples that one piece of an erosion takes, unless one iteration is more.
const EROSION_PIECE: u64 = 1 << 20;

/// A job that has its inputs.
pub(super) struct Started {
    job: Job,
    /// Has the inputs, and then the results.
    scratch: Terrain,
    /// The tile of each output as it was, unless that is blank.
    old: Vec<Option<Arc<TileData>>>,
    stored: Option<StoredResult>,
}

/// A plan that is being carried out.
pub(super) struct Run {
    pub plan: Plan,
    eroding: Option<(Started, Erosion)>,
    /// The work that is done, and all of it.
    work: [u64; 2],
}

impl Run {
    pub fn new(plan: Plan, graph: &Graph) -> Self {
        let all = plan.jobs.iter().map(|job| work_of(job, graph)).sum();
        Self { plan, eroding: None, work: [0, all] }
    }

    pub fn is_done(&self) -> bool {
        self.plan.jobs.is_empty() && self.eroding.is_none()
    }

    /// From 0 to 1.
    pub fn share_done(&self, graph: &Graph) -> f32 {
        let in_hand = self.eroding.as_ref().map_or(0, |(started, erosion)| {
            (work_of(&started.job, graph) as f64 * f64::from(erosion.share_done())) as u64
        });
        ((self.work[0] + in_hand) as f64 / self.work[1].max(1) as f64) as f32
    }

    /// Uses a tile once. `None` if it is blank.
    pub fn take(&mut self, samples: &Samples) -> Option<Arc<TileData>> {
        let slot = &mut self.plan.slots[samples.slot?];
        slot.uses -= 1;
        if slot.uses == 0 { slot.data.take() } else { slot.data.clone() }
    }
}

fn work_of(job: &Job, graph: &Graph) -> u64 {
    graph.step(job.id).map_or(0, |step| step.worth() * job.outputs.len() as u64)
}

impl Ground {
    /// Does the next job, or a piece of it if it is an erosion.
    pub(super) fn work(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        run: &mut Run,
    ) -> Result<(), Problem> {
        let next = run.eroding.as_ref().map(|(started, _)| &started.job).or(run.plan.jobs.last());
        let Some(job) = next else { return Ok(()) };
        let (op, work) = (job.id.op, work_of(job, graph));
        self.in_hand = Some(op);
        let result = match run.eroding.take() {
            Some((started, erosion)) => self.erode(graph, terrain, run, started, erosion),
            None => self.start(graph, terrain, run),
        };
        run.work[0] += if run.eroding.is_none() { work } else { 0 };
        graph[op].place.check(result)
    }

    fn start(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        run: &mut Run,
    ) -> Result<(), FileError> {
        let job = run.plan.jobs.pop().expect("there is a next job");
        let (entry, step) = (&graph[job.id.op], graph.step(job.id));
        if let (Action::Patch(patch), Some(step)) = (&job.action, step) {
            self.restore(terrain, run, &job, step, patch);
            return Ok(());
        }
        let (mut scratch, mut old) = (terrain.blank(), vec![None; job.outputs.len()]);
        for input in &job.inputs {
            let Some(data) = run.take(input) else { continue };
            scratch.set_tile_data(terrain.tile(input.at.1), &data)?;
            if let Ok(output) = job.outputs.binary_search_by_key(&input.at, |one| one.at) {
                old[output] = Some(data);
            }
        }
        let (Action::Run(window, before), Some(step)) = (&job.action, step) else {
            let roads = graph.joined_roads(job.id.op);
            let roads = roads.iter().filter_map(|&road| Some(&**graph[road].shape()?));
            // Another region, or another piece of a long probe, may have found the same meanwhile.
            if let Some(probe) = entry.op.probe.as_ref().filter(|_| entry.finding.get().is_none()) {
                _ = entry.finding.set(probe.find(&scratch.heights, roads)?);
            }
            return Ok(());
        };
        let stored = self.store.clone().zip(entry.store_key);
        let stored = stored.map(|(store, key)| StoredResult::new(store, key, &job, step, &scratch));
        if let Some(runoff) = stored.as_ref().and_then(|stored| stored.load(&mut scratch)) {
            self.keep_results(graph, terrain, run, Started { job, scratch, old, stored }, runoff);
            return Ok(());
        }
        let before: Vec<_> = before.iter().map(|input| (input.at.1, run.take(input))).collect();
        let erosion = step.run(&mut scratch, entry.finding.get(), *window, &before)?;
        self.samples_run += window.area();
        let started = Started { job, scratch, old, stored };
        match erosion {
            Some(erosion) => run.eroding = Some((started, erosion)),
            None => self.keep_results(graph, terrain, run, started, None),
        }
        Ok(())
    }

    fn erode(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        run: &mut Run,
        mut started: Started,
        mut erosion: Erosion,
    ) -> Result<(), FileError> {
        if !erosion.advance((EROSION_PIECE / erosion.samples().area()).max(1) as u32) {
            run.eroding = Some((started, erosion));
            return Ok(());
        }
        let (_, runoff) = erosion.finish(&mut started.scratch.heights)?;
        started.stored.iter().for_each(|stored| stored.save(&started.scratch, runoff.as_ref()));
        self.keep_results(graph, terrain, run, started, runoff);
        Ok(())
    }

    fn keep_results(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        run: &mut Run,
        Started { job, scratch, old, .. }: Started,
        runoff: Option<Runoff>,
    ) {
        let step = graph.step(job.id).expect("only steps have outputs");
        let runoff = runoff.filter(|_| last_hydraulic(graph).is_some_and(|last| last.0 == job.id));
        for (output, old) in job.outputs.iter().zip(old) {
            let (version, samples) = ((job.id, output.at.1), terrain.tile(output.at.1));
            let mut data =
                old.unwrap_or_else(|| terrain.blank_tile_data(step.channel, samples).into());
            let (written, mut effect) = (output.written_by(step), TileEffect::default());
            let mut small_patch = None;
            if step.channel == Channel::Heights {
                let patch = Patch::of(&scratch.heights, written);
                effect = TileEffect::of_heights(patch.moved(&data, samples), terrain);
                patch.apply(Arc::make_mut(&mut data), samples);
                let is_small = 4 * written.area() < 3 * u64::from(TILE * TILE);
                let is_due = || (graph.depth(output.at, job.id) + 1).is_multiple_of(WHOLE_EVERY);
                small_patch = (self.is_live && is_small && !is_due()).then_some(patch);
            } else {
                let new = scratch.tile_data(step.channel, samples);
                effect.is_change = new.difference(&data, samples).is_some();
                data = new.into();
            }
            if self.is_live {
                let whole = || Kept::Whole(Arc::clone(&data));
                let kept = small_patch.map_or_else(whole, |patch| Kept::Patch(patch.into()));
                self.cache.insert(version, kept, step.worth());
            }
            if self.wanted.get(output.at.1).is_some() {
                effect.runoff = runoff.as_ref().map(|all| copy_runoff([all], written).into());
                self.effects.insert(version, effect);
            }
            self.deliver(terrain, run, output, data);
        }
    }

    fn restore(
        &mut self,
        terrain: &mut Terrain,
        run: &mut Run,
        job: &Job,
        step: &Step,
        patch: &Arc<Patch>,
    ) {
        let (output, samples) = (&job.outputs[0], terrain.tile(job.outputs[0].at.1));
        let blank = || terrain.blank_tile_data(step.channel, samples).into();
        let mut data = run.take(&job.inputs[0]).unwrap_or_else(blank);
        patch.apply(Arc::make_mut(&mut data), samples);
        let kept = match output.slot.is_some_and(|slot| run.plan.slots[slot].is_read) {
            true => Kept::Whole(Arc::clone(&data)),
            false => Kept::Patch(Arc::clone(patch)),
        };
        self.cache.insert((job.id, output.at.1), kept, step.worth());
        self.deliver(terrain, run, output, data);
    }

    /// Hands a tile to the jobs that wait for it, and to the terrain if no later step writes it.
    fn deliver(
        &mut self,
        terrain: &mut Terrain,
        run: &mut Run,
        output: &Samples,
        data: Arc<TileData>,
    ) {
        let slot = &mut run.plan.slots[output.slot.expect("an output has a slot")];
        slot.data = (slot.uses > 0).then_some(data);
        if slot.is_final {
            self.show(terrain, run, output);
        }
    }

    /// Puts a tile's last version into the terrain.
    pub(super) fn show(&mut self, terrain: &mut Terrain, run: &mut Run, last: &Samples) {
        let (at @ (channel, tile), samples): (_, CellRect) = (last.at, terrain.tile(last.at.1));
        self.stale.remove(&at);
        let writer = last.slot.map(|slot| run.plan.slots[slot].writer);
        let was_held = match writer {
            Some(_) => self.held.insert(at, writer),
            None => self.held.remove(&at),
        };
        // The terrain holds it now, and gives it back when it is wanted.
        writer.inspect(|&writer| self.cache.remove((writer, tile)));
        let blank = || was_held.map(|_| terrain.blank_tile_data(channel, samples).into());
        let Some(data) = run.take(last).or_else(blank) else { return };
        if let Some(changed) = data.difference(&terrain.tile_data(channel, samples), samples) {
            terrain.set_tile_data(samples, &data).expect("it was read from a terrain");
            self.changes.push((channel, changed));
        }
    }
}
