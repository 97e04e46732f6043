//! Evaluates the parts of a terrain that are wanted, and keeps them up to date with its edits.
//!
//! Each tile has a chain of versions, one for each step that writes it. To get a tile's last version,
//! `plan` goes back along the chains until it meets versions that are at hand, and `run` does the steps
//! from there. After a change, `invalidate` forgets the versions that it can reach. Any version can be
//! worked out again, so the cache only ever saves time. A build of everything needs no versions, and its
//! plan is `in_place`.

mod breaches;
mod cache;
mod dependencies;
mod effects;
mod follow;
mod graph;
mod in_place;
mod invalidate;
mod patch;
mod plan;
mod run;
mod shores;
mod sources;
mod stored;
mod survey;
mod surveying;

pub(crate) use dependencies::Dependencies;
pub(crate) use follow::Follower;
pub(crate) use graph::{Entry, Graph, OpId};
pub(crate) use plan::Peak;
pub(crate) use survey::Grounds;

use std::collections::BTreeSet;
use std::sync::Arc;

use hf_grid::{Cell, CellRect, CellSet, HeightSource};
use rustc_hash::FxHashMap;

use crate::ground::{Channel, LevelShape, SampleSet, TILE, TileData, Watcher};
use crate::{Problem, ResultStore, Terrain};
use cache::{Cache, Kept};
use effects::TileEffect;
use graph::{END, MapTile, StepId, Version};
use plan::{Plan, Planner, Rules};
use run::Run;

/// The results of a [`Graph`]. Those that are final are in a [`Terrain`], which the caller keeps.
#[derive(Default)]
pub(crate) struct Ground {
    /// Whether results are cached for later changes.
    is_live: bool,
    pub store: Option<Arc<dyn ResultStore>>,
    cache: Cache,
    wanted: SampleSet,
    is_partial: bool,
    /// The tiles that any plan has needed.
    planned: CellSet,
    /// The tiles of the terrain that are not blank, each with the step whose result it is, while that
    /// is good.
    held: FxHashMap<MapTile, Option<StepId>>,
    /// The wanted tiles that the terrain does not have the last version of.
    stale: BTreeSet<MapTile>,
    /// The operation of each of the terrain's shapes.
    shape_ops: Vec<OpId>,
    /// The operations whose shapes the terrain has not caught up with.
    stale_shapes: BTreeSet<OpId>,
    effects: FxHashMap<Version, TileEffect>,
    /// Steps to run again on tiles, for the sake of their effects.
    reruns: Vec<Version>,
    plan: Option<Run>,
    /// In a build in place, the ground under the rims of found waters as they were found.
    kept_banks: FxHashMap<(OpId, usize), Vec<f32>>,
    /// Whether a survey may keep a finding that is out of date, or make a rough one, for the time being.
    pub makes_drafts: bool,
    /// The surveys that have done so.
    unsettled: BTreeSet<OpId>,
    /// The plan that does the first of those again.
    settling: Option<Run>,
    /// The samples of the terrain that have changed since the caller took them.
    pub changes: Vec<(Channel, CellRect)>,
    /// Likewise, the shapes that have come or gone.
    pub changed_shapes: Vec<Arc<LevelShape>>,
    /// Likewise, the scatters whose readings of the land are new.
    pub changed_readings: Vec<String>,
    /// The operation that was last worked on.
    pub in_hand: Option<OpId>,
    /// The samples that steps have been run on.
    pub samples_run: u64,
}

impl Ground {
    /// One that caches results within a budget.
    pub fn live(budget: usize) -> Self {
        let mut ground = Self { is_live: true, ..Self::default() };
        ground.set_budget(budget);
        ground
    }

    /// Forgets every result, for another graph.
    pub fn clear(&mut self) {
        let (is_live, samples_run, store) = (self.is_live, self.samples_run, self.store.take());
        let makes_drafts = self.makes_drafts;
        *self = Self { is_live, samples_run, store, makes_drafts, ..Self::live(self.cache.budget) };
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.cache.budget = bytes;
        self.cache.trim();
    }

    pub fn cache_bytes(&self) -> usize {
        self.cache.bytes
    }

    /// Says which samples the terrain is to have from now on, with the shapes that reach them. It
    /// loses the others.
    pub fn want(&mut self, graph: &Graph, terrain: &mut Terrain, wanted: SampleSet) {
        if wanted == self.wanted {
            return;
        }
        let old = std::mem::replace(&mut self.wanted, wanted);
        let is_wanted = |tile: Cell| self.wanted.get(tile).is_some();
        let new = self.wanted.parts().map(|part| part.0).filter(|&tile| old.get(tile).is_none());
        self.stale.extend(new.flat_map(|tile| Channel::ALL.map(|channel| (channel, tile))));
        self.stale.retain(|at| is_wanted(at.1));
        self.effects.retain(|version, _| is_wanted(version.1));
        let gone: BTreeSet<_> =
            self.held.extract_if(|at, _| !is_wanted(at.1)).map(|one| one.0).collect();
        if !gone.is_empty() {
            terrain.keep_only(self.held.keys().copied());
            self.changes
                .extend(gone.into_iter().map(|(channel, tile)| (channel, terrain.tile(tile))));
        }
        (self.is_partial, self.plan) =
            (self.wanted.bounds() != Some(terrain.heights.bounds()), None);
        self.reruns.clear();
        self.settling = None;
        // Of the shapes that one of these has found, others may reach what is wanted now.
        self.stale_shapes.extend(graph.surveys.iter().filter(|&&op| graph[op].finds_shapes()));
        let shown: BTreeSet<_> = self.shape_ops.iter().copied().collect();
        self.stale_shapes.extend(&shown ^ &graph.shapes_in(&self.wanted).collect());
    }

    /// Asks one that has not begun for some heights, and for nothing else.
    pub fn want_heights(&mut self, bounds: CellRect, wanted: SampleSet) {
        self.stale.extend(wanted.parts().map(|(tile, _)| (Channel::Heights, tile)));
        (self.is_partial, self.wanted) = (wanted.bounds() != Some(bounds), wanted);
    }

    pub fn is_done(&self) -> bool {
        self.stale.is_empty() && self.stale_shapes.is_empty() && self.reruns.is_empty()
    }

    /// How much of the work in hand is done, from 0 to 1.
    pub fn share_done(&self, graph: &Graph) -> f32 {
        self.plan.as_ref().map_or(self.is_done().into(), |run| run.share_done(graph))
    }

    /// Makes a plan, or else does its next piece.
    pub fn advance(&mut self, graph: &Graph, terrain: &mut Terrain) -> Result<(), Problem> {
        let run = match self.plan.take() {
            Some(mut run) => self.work(graph, terrain, &mut run).map(|()| run)?,
            None if self.is_in_place(terrain) => Run::new(Plan::in_place(graph, terrain), graph),
            None => self.plan_stale(graph, terrain),
        };
        if run.is_done() && self.settle_wanted_water(graph, terrain)? {
            self.stale.clear();
            self.reruns.clear();
            self.update_shapes(graph, terrain);
        } else {
            self.plan = Some(run);
        }
        Ok(())
    }

    /// Does all that is left.
    pub fn finish(&mut self, graph: &Graph, terrain: &mut Terrain) -> Result<(), Problem> {
        while !self.is_done() {
            self.advance(graph, terrain)?;
        }
        Ok(())
    }

    /// Does an operation's probe, and nothing that this does not depend on.
    pub fn find(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        op: OpId,
        progress: Watcher,
    ) -> Result<(), Problem> {
        self.is_partial = true;
        let (plan, ()) = self.plan_with(graph, terrain, |planner| planner.want_finding(op));
        let mut run = Run::new(plan, graph);
        while !run.is_done() {
            self.work(graph, terrain, &mut run)?;
            if progress(run.share_done(graph)).is_break() {
                return Err(graph[op].place.cancelled());
            }
        }
        Ok(())
    }

    /// The ID of the last shape that decides a sample. All must be done.
    pub fn pick<'a>(
        &mut self,
        graph: &'a Graph,
        terrain: &mut Terrain,
        sample: Cell,
    ) -> Option<&'a str> {
        let point = terrain.heights.grid().position(sample).map(|v| v as f32);
        let at = (Channel::Heights, CellRect::from(sample).chunks(TILE).min());
        let writer_before = |rank| graph.writer_before(at, sample.into(), rank);
        for id in std::iter::successors(writer_before(END), |&id| writer_before(graph.rank(id))) {
            let near = graph[id.op].shapes().rfind(|shape| shape.placed.weight_at(point) > 0.0);
            let Some(shape) = near else { continue };
            let (plan, before) = self.plan_with(graph, terrain, |planner| {
                planner.want(at, sample.into(), graph.rank(id), true)
            });
            let mut run = Run::new(plan, graph);
            while !run.is_done() {
                self.work(graph, terrain, &mut run).ok()?;
            }
            let ground = match run.take(&before).as_deref() {
                Some(TileData::Heights(heights)) => heights[terrain.tile(at.1).index(sample)],
                Some(TileData::Holes(_) | TileData::Weights(_)) | None => terrain.base,
            };
            if shape.placed.decides(point, ground) {
                return Some(&graph[id.op].id);
            }
        }
        None
    }

    fn is_in_place(&self, terrain: &Terrain) -> bool {
        !self.is_live && self.wanted == terrain.heights.bounds().into()
    }

    /// Plans all that is left to do, and shows the tiles that need no job.
    fn plan_stale(&mut self, graph: &Graph, terrain: &mut Terrain) -> Run {
        let stale = self.stale.iter().filter_map(|&at| Some((at, self.wanted.get(at.1)?)));
        let (stale, reruns): (Vec<_>, _) = (stale.collect(), self.reruns.clone());
        let shapes: Vec<_> = self.wanted_of(graph, &self.stale_shapes).collect();
        let (mut plan, last) = self.plan_with(graph, terrain, |planner| {
            for (id, tile) in reruns {
                let channel = graph.step(id).map_or(Channel::Heights, |step| step.channel);
                planner.add_slot(id, (channel, tile), terrain.tile(tile), None);
            }
            shapes.into_iter().for_each(|op| planner.want_finding(graph.shown(op)));
            stale
                .into_iter()
                .map(|(at, part)| planner.want(at, part, END, true))
                .collect::<Vec<_>>()
        });
        last.iter().flat_map(|tile| tile.slot).for_each(|slot| plan.slots[slot].is_final = true);
        let mut run = Run::new(plan, graph);
        for tile in &last {
            if tile.slot.is_none_or(|slot| run.plan.slots[slot].data.is_some()) {
                self.show(terrain, &mut run, tile);
            }
        }
        run
    }

    /// Plans what `ask` wants, from the versions that the cache and the terrain have.
    fn plan_with<T>(
        &mut self,
        graph: &Graph,
        terrain: &Terrain,
        ask: impl FnOnce(&mut Planner) -> T,
    ) -> (Plan, T) {
        let (whole_tiles, is_partial) = (self.is_live, self.is_partial);
        let rules = Rules { whole_tiles, is_partial, uses_findings: true, budget: u64::MAX };
        let mut find = |at @ (channel, tile): MapTile, writer: Option<StepId>| {
            self.planned.set(tile, true);
            let version = (writer.filter(|_| self.is_live)?, tile);
            let cached = self.cache.get(version).cloned();
            let kept = match (&cached, self.held.get(&at) == Some(&writer)) {
                (Some(Kept::Patch(_)) | None, true) => {
                    Kept::Whole(terrain.tile_data(channel, terrain.tile(tile)).into())
                }
                (Some(Kept::Patch(_)) | None, false) => return cached,
                (Some(Kept::Whole(data)), _) => Kept::Whole(Arc::clone(data)),
            };
            self.cache.insert(version, kept.clone(), graph.step(version.0)?.worth());
            Some(kept)
        };
        let mut planner = Planner::new(graph, terrain.heights.bounds(), rules, &mut find);
        let asked = ask(&mut planner);
        (planner.finish(), asked)
    }

    /// Those of some operations that are still there, and whose shapes reach what is wanted.
    fn wanted_of(&self, graph: &Graph, ops: &BTreeSet<OpId>) -> impl Iterator<Item = OpId> {
        let is_wanted =
            |op: &OpId| graph.entries.get(op).is_some_and(|one| one.shows_in(&self.wanted));
        ops.iter().copied().filter(is_wanted)
    }

    /// Brings the terrain's shapes and readings up to date, once the stale ones have been found.
    fn update_shapes(&mut self, graph: &Graph, Terrain { shapes, readings, .. }: &mut Terrain) {
        let stale = std::mem::take(&mut self.stale_shapes);
        if stale.is_empty() {
            return;
        }
        let mut is_stale = self.shape_ops.iter().map(|op| stale.contains(op));
        let mut gone: Vec<_> = shapes.extract_if(.., |_| is_stale.next() == Some(true)).collect();
        let mut come = Vec::new();
        self.shape_ops.retain(|op| !stale.contains(op));
        for op in self.wanted_of(graph, &stale).collect::<Vec<_>>() {
            let found = graph[graph.shown(op)].shapes_near(&self.wanted);
            let at = self.shape_ops.partition_point(|&other| graph[other].key < graph[op].key);
            self.shape_ops.splice(at..at, found.iter().map(|_| op));
            shapes.splice(at..at, found.iter().cloned());
            come.extend(found);
        }
        shores::drop_common(&mut gone, &mut come);
        self.changed_shapes.extend(gone.into_iter().chain(come));
        shores::drop_unchanged(&mut self.changed_shapes);
        let old = std::mem::replace(readings, graph.readings().collect());
        let is_new =
            |(id, new): &(&String, _)| old.get(*id).is_none_or(|old| !Arc::ptr_eq(old, *new));
        self.changed_readings.extend(readings.iter().filter(is_new).map(|(id, _)| id.clone()));
    }
}
