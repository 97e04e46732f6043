//! Does the jobs of a plan, and keeps what they give.

use std::ops::ControlFlow;
use std::sync::Arc;

use hf_brush::{Erosion, Runoff};
use hf_grid::{Cell, CellRect};
use rustc_hash::FxHashMap;

use super::Ground;
use super::cache::Kept;
use super::effects::{TileEffect, copy_runoff, last_hydraulic};
use super::graph::{Graph, OpId};
use super::patch::Patch;
use super::plan::{Action, Job, Plan, Samples};
use super::stored::StoredResult;
use crate::ground::{Channel, Finding, Spared, Step, Surveying, TILE, TileData};
use crate::{FileError, Problem, Terrain};

/// One version of a tile in this many is cached whole, which bounds the patches that any other needs.
const WHOLE_EVERY: usize = 16;
/// The steps of single samples that one piece of an erosion takes, unless one iteration is more.
const EROSION_PIECE: u64 = 1 << 20;

/// A step's job that has its inputs.
struct Started {
    job: Job,
    window: CellRect,
    /// Has the inputs, and then the results. Without one, the terrain does.
    scratch: Option<Terrain>,
    /// Each output as it was: its tile unless that is blank, or without a scratch what the step writes.
    old: Vec<Option<Arc<TileData>>>,
    /// For the end of a faded group, the tiles as they were at its start.
    before: Vec<(Cell, Option<Arc<TileData>>)>,
    stored: Option<StoredResult>,
    pieces_done: usize,
    erosion: Option<Erosion>,
}

impl Started {
    /// Does the next piece. After the last, it gives an erosion's flow maps, if it has any.
    fn advance(
        &mut self,
        step: &Step,
        (finding, spared): (Option<&Finding>, &[Spared]),
        terrain: &mut Terrain,
    ) -> Result<ControlFlow<Option<Runoff>>, FileError> {
        let ground = self.scratch.as_mut().unwrap_or(terrain);
        let Some(mut erosion) = self.erosion.take() else {
            self.erosion = step.run(
                ground,
                finding,
                self.window,
                [self.pieces_done, step.pieces()],
                &self.before,
                spared,
            )?;
            self.pieces_done += 1;
            let is_done = self.erosion.is_none() && self.pieces_done == step.pieces();
            return Ok(if is_done { ControlFlow::Break(None) } else { ControlFlow::Continue(()) });
        };
        if !erosion.advance((EROSION_PIECE / erosion.samples().area()).max(1) as u32) {
            self.erosion = Some(erosion);
            return Ok(ControlFlow::Continue(()));
        }
        let (_, runoff) = erosion.finish(&mut ground.heights)?;
        self.stored.iter().for_each(|stored| stored.save(ground, runoff.as_ref()));
        Ok(ControlFlow::Break(runoff))
    }

    /// From 0 to 1.
    fn share_done(&self, graph: &Graph) -> f32 {
        let pieces = graph.step(self.job.id).map_or(1, Step::pieces);
        self.erosion.as_ref().map_or(self.pieces_done as f32 / pieces as f32, Erosion::share_done)
    }
}

/// A plan that is being carried out.
pub(super) struct Run {
    pub plan: Plan,
    /// The job that has pieces left.
    in_hand: Option<Started>,
    /// The surveys that have begun.
    pub surveys: FxHashMap<OpId, Surveying>,
    /// The survey that it does again while the old finding is still in use, and then the new one.
    pub settles: Option<(OpId, Option<Finding>)>,
    /// The work that is done, and all of it.
    work: [u64; 2],
}

impl Run {
    pub fn new(plan: Plan, graph: &Graph) -> Self {
        let all = plan.jobs.iter().map(|job| work_of(job, graph)).sum();
        Self { plan, in_hand: None, surveys: FxHashMap::default(), settles: None, work: [0, all] }
    }

    pub fn settling(self, op: OpId) -> Self {
        Self { settles: Some((op, None)), ..self }
    }

    pub fn is_done(&self) -> bool {
        self.plan.jobs.is_empty() && self.in_hand.is_none()
    }

    /// From 0 to 1.
    pub fn share_done(&self, graph: &Graph) -> f32 {
        let in_hand = self.in_hand.as_ref().map_or(0, |started| {
            (work_of(&started.job, graph) as f64 * f64::from(started.share_done(graph))) as u64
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
    /// Does the next job, or a piece of it if it is an erosion or a long stroke.
    pub(super) fn work(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        run: &mut Run,
    ) -> Result<(), Problem> {
        let next = run.in_hand.as_ref().map(|started| &started.job).or(run.plan.jobs.last());
        let Some(job) = next else { return Ok(()) };
        let (id, work, entry) = (job.id, work_of(job, graph), &graph[job.id.op]);
        if let Some(shore) = graph.river_shore(id.op) {
            self.settle_found(graph, terrain, &Vec::from_iter(graph.found_lakes_at(shore)))?;
        }
        self.in_hand = Some(id.op);
        if run.in_hand.is_none() {
            run.in_hand = entry.place.check(self.start(graph, terrain, run))?;
        }
        if let Some((mut started, step)) = run.in_hand.take().zip(graph.step(id)) {
            let found = (entry.finding.get(), &graph.spared_tops(id.op)[..]);
            match entry.place.check(started.advance(step, found, terrain))? {
                ControlFlow::Continue(()) => run.in_hand = Some(started),
                ControlFlow::Break(runoff) => {
                    self.keep_results(graph, terrain, run, started, runoff)
                }
            }
        }
        run.work[0] += if run.in_hand.is_none() { work } else { 0 };
        Ok(())
    }

    /// Takes the next job, and returns it if its step has to run.
    fn start(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        run: &mut Run,
    ) -> Result<Option<Started>, FileError> {
        let job = run.plan.jobs.pop().expect("there is a next job");
        let (entry, step) = (&graph[job.id.op], graph.step(job.id));
        if let (Action::Patch(patch), Some(step)) = (&job.action, step) {
            self.restore(terrain, run, &job, step, patch);
            return Ok(None);
        } else if let (Some(survey), Action::Gather | Action::Probe) = (entry.survey(), &job.action)
        {
            return self.advance_survey(graph, terrain, run, (job, survey)).map(|()| None);
        } else if let Action::KeepBanks = job.action {
            self.keep_banks(graph, terrain, job.id.op);
            return Ok(None);
        } else if let Action::Keep = job.action {
            for output @ Samples { at: (channel, tile), .. } in &job.outputs {
                let data = terrain.tile_data(*channel, terrain.tile(*tile));
                self.deliver(terrain, run, output, data.into());
            }
            return Ok(None);
        }
        let (mut scratch, mut old) = (None, vec![None; job.outputs.len()]);
        if run.plan.is_in_place {
            for (old, output) in old.iter_mut().zip(&job.outputs) {
                *old = Some(terrain.tile_data(output.at.0, output.part).into());
            }
        } else {
            let scratch = scratch.insert(terrain.blank());
            for input in &job.inputs {
                let Some(data) = run.take(input) else { continue };
                scratch.set_tile_data(terrain.tile(input.at.1), &data)?;
                if let Ok(output) = job.outputs.binary_search_by_key(&input.at, |one| one.at) {
                    old[output] = Some(data);
                }
            }
        }
        let ground = scratch.as_mut().unwrap_or(terrain);
        let (&Action::Run(window, ref before), Some(step)) = (&job.action, step) else {
            if let Some(settled) = graph.read_shore(job.id.op, &ground.heights) {
                _ = entry.finding.set(settled?);
                return Ok(None);
            }
            let roads = graph.joined_roads(job.id.op);
            let roads = roads.iter().flat_map(|&road| graph[road].shapes()).map(|shape| &**shape);
            // Another region, or another piece of a long probe, may have found the same meanwhile.
            if let Some(probe) = entry.op.probe.as_ref().filter(|_| entry.finding.get().is_none()) {
                _ = entry.finding.set(probe.find(&ground.heights, roads)?);
            }
            return Ok(None);
        };
        let stored = self.store.clone().zip(entry.store_key);
        let stored = stored.map(|(store, key)| StoredResult::new(store, key, &job, step, ground));
        let loaded = stored.as_ref().and_then(|stored| stored.load(ground));
        let before = before.iter().map(|input| (input.at.1, run.take(input))).collect();
        let started =
            Started { job, window, scratch, old, before, stored, pieces_done: 0, erosion: None };
        let Some(runoff) = loaded else {
            self.samples_run += window.area();
            return Ok(Some(started));
        };
        self.keep_results(graph, terrain, run, started, runoff);
        Ok(None)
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
            let (version, written) = ((job.id, output.at.1), output.written_by(step));
            let samples = if scratch.is_some() { terrain.tile(output.at.1) } else { written };
            let mut data =
                old.unwrap_or_else(|| terrain.blank_tile_data(step.channel, samples).into());
            let (results, mut effect) =
                (scratch.as_ref().unwrap_or(terrain), TileEffect::default());
            let mut patch = None;
            if step.channel == Channel::Heights {
                let patch = patch.insert(Patch::of(&results.heights, written));
                effect = patch.effect(&data, samples, terrain);
            } else {
                let new = results.tile_data(step.channel, samples);
                (effect.is_change, data) = (new != *data, new.into());
            }
            if self.wanted.get(output.at.1).is_some() {
                effect.runoff = runoff.as_ref().map(|all| copy_runoff([all], written).into());
                self.effects.insert(version, effect);
            }
            if scratch.is_none() {
                continue;
            }
            patch.iter().for_each(|patch| patch.apply(Arc::make_mut(&mut data), samples));
            if self.is_live {
                let is_small = 4 * written.area() < 3 * u64::from(TILE * TILE);
                let is_due = || (graph.depth(output.at, job.id) + 1).is_multiple_of(WHOLE_EVERY);
                let patch = patch.filter(|_| is_small && !is_due());
                let whole = || Kept::Whole(Arc::clone(&data));
                let kept = patch.map_or_else(whole, |patch| Kept::Patch(patch.into()));
                self.cache.insert(version, kept, step.worth());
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
