//! Settles the found rivers and lakes whose banks later edits have cut.
//!
//! Where they lie is known only after their survey, so no probe can list their shores. Those are read
//! by plans of their own, for a few shapes at a time, and only for the shapes that are wanted.

use std::sync::Arc;

use hf_grid::{Cell, CellRect, Heightfield};

use super::Ground;
use super::graph::{END, Graph, OpId, Rank};
use super::plan::{PIECE_SIDE, Planner, Samples, blocks};
use super::run::Run;
use crate::ground::{Channel, FoundShape, LevelShape, OtherWaters, Overhang, RimPoint};
use crate::ground::{SampleSet, TILE, overhangs, settle_breaches};
use crate::{Problem, Terrain};

/// A found river or lake, with the operation that found it and its place among that one's shapes.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub op: OpId,
    pub index: usize,
    pub water: &'a FoundShape,
}

impl Found<'_> {
    fn is_pending(&self) -> bool {
        self.water.outcome().is_none()
    }
}

impl Graph {
    /// The rivers and lakes that an operation has found.
    pub(super) fn found_waters(&self, op: OpId) -> impl Iterator<Item = Found<'_>> {
        let findings = self[op].finding.get().filter(|_| self[op].finds_water());
        let shapes =
            findings.and_then(|all| all.findings()).into_iter().flat_map(|all| &all.shapes);
        shapes.enumerate().map(move |(index, water)| Found { op, index, water })
    }

    /// The found lakes that may lie along a shore, of those whose surveys have been made.
    pub(super) fn found_lakes_at<'a>(
        &'a self,
        shore: &'a SampleSet,
    ) -> impl Iterator<Item = Found<'a>> {
        let waters = self.surveys.iter().flat_map(|&op| self.found_waters(op));
        let around = shore.bounds();
        waters.filter(move |one| !one.water.shape.is_river() && one.water.reaches(shore, around))
    }

    fn rank_after(&self, op: OpId) -> Rank {
        (self[op].key, u32::MAX)
    }

    /// Whether any later step writes the heights of its shore.
    fn is_disturbed(&self, found: Found, terrain: &Terrain) -> bool {
        found.water.shore(terrain).parts().any(|(tile, part)| {
            let last = self.writer_before((Channel::Heights, tile), part, END);
            last.is_some_and(|id| self.rank(id) > self.rank_after(found.op))
        })
    }
}

impl Ground {
    /// Settles some of the found water that the terrain is about to show. Returns whether none is left.
    pub(super) fn settle_wanted_water(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
    ) -> Result<bool, Problem> {
        let waters =
            self.wanted_of(graph, &self.stale_shapes).flat_map(|op| graph.found_waters(op));
        let pending = waters.filter(|one| one.is_pending() && one.water.op.reaches(&self.wanted));
        let batch = first_batch(pending);
        self.settle_found(graph, terrain, &batch).map(|()| batch.is_empty())
    }

    /// Makes an operation's survey, and settles all the water that this finds.
    pub fn find_and_settle(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        op: OpId,
    ) -> Result<(), Problem> {
        self.find(graph, terrain, op, &mut crate::ground::unwatched)?;
        loop {
            let batch = first_batch(graph.found_waters(op).filter(Found::is_pending));
            if batch.is_empty() {
                return Ok(());
            }
            self.settle_found(graph, terrain, &batch)?;
        }
    }

    /// A build in place has no other way to recall the ground as the water was found in it.
    pub(super) fn keep_banks(&mut self, graph: &Graph, terrain: &Terrain, op: OpId) {
        for found in graph.found_waters(op).filter(|&one| graph.is_disturbed(one, terrain)) {
            let banks = found.water.rim(terrain).iter().map(|point| point.bank(&terrain.heights));
            self.kept_banks.insert((op, found.index), banks.collect());
        }
    }

    /// What a snapshot has to keep of the banks of each water that an operation has found.
    pub fn open_banks(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        op: OpId,
    ) -> Result<Vec<Vec<(Cell, f32)>>, Problem> {
        if !graph[op].finds_water() {
            return Ok(Vec::new());
        }
        let shores = joined(graph.found_waters(op).map(|one| one.water.shore(terrain)));
        let as_found = self.heights_before(graph, terrain, &shores, graph.rank_after(op))?;
        Ok(graph.found_waters(op).map(|one| one.water.shape.open_banks(&as_found)).collect())
    }

    /// Gives each of some waters its outcome, and first the found lakes that hold up its rivers.
    pub(super) fn settle_found(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        waters: &[Found],
    ) -> Result<(), Problem> {
        let layout = &Terrain { sea: terrain.sea, ..terrain.blank() };
        for are_rivers in [false, true] {
            let is_next =
                |one: &&Found| one.water.shape.is_river() == are_rivers && one.is_pending();
            let waters: Vec<_> = waters.iter().filter(is_next).copied().collect();
            if waters.is_empty() {
                continue;
            }
            let shores = joined(waters.iter().map(|one| one.water.surroundings(layout)));
            // A later change has to reach them, even if none is read now.
            shores.parts().for_each(|(tile, _)| _ = self.planned.set(tile, true));
            self.run_aside(graph, terrain, |planner| {
                graph.waters_holding(&shores, are_rivers).for_each(|op| planner.want_finding(op))
            })?;
            if are_rivers {
                self.settle_found(graph, terrain, &Vec::from_iter(graph.found_lakes_at(&shores)))?;
            }
            self.settle_breached(graph, terrain, layout, waters)?;
        }
        Ok(())
    }

    /// The water that holds them up must be known.
    fn settle_breached(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        layout: &Terrain,
        waters: Vec<Found>,
    ) -> Result<(), Problem> {
        let mut at_risk = Vec::new();
        for found @ Found { water, .. } in waters {
            let others = graph.other_waters(&water.shape, water.surroundings(layout));
            if graph.is_disturbed(found, layout) || others.iter().any(|other| other.has_sunk()) {
                at_risk.push((found, others));
            } else {
                *water.outcome() = Some(Arc::clone(&water.shape));
            }
        }
        let shores = joined(at_risk.iter().map(|(found, _)| found.water.shore(layout)));
        let finished = self.heights_before(graph, terrain, &shores, END)?;
        let mut breached = Vec::new();
        for (found @ Found { water, .. }, others) in &at_risk {
            let others: Vec<&LevelShape> = others.iter().map(|other| &**other).collect();
            let breaches = self.breaches(graph, terrain, *found, &finished, &others)?;
            if breaches.is_empty() {
                *water.outcome() = Some(Arc::clone(&water.shape));
            } else {
                breached.push((found, breaches, others));
            }
        }
        let surroundings = joined(breached.iter().map(|one| one.0.water.surroundings(layout)));
        let finished = self.heights_before(graph, terrain, &surroundings, END)?;
        for (&Found { op, water, .. }, breaches, others) in breached {
            let others = OtherWaters { sea: layout.sea, shapes: &others };
            let outcome =
                settle_breaches(&water.shape, water.spread(), &breaches, &finished, others);
            *water.outcome() = Some(graph[op].place.check(outcome)?);
        }
        Ok(())
    }

    /// The points of a water's rim at which later edits have cut its bank.
    fn breaches(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        found @ Found { water, .. }: Found,
        finished: &Heightfield,
        others: &[&LevelShape],
    ) -> Result<Vec<RimPoint>, Problem> {
        let others = OtherWaters { sea: terrain.sea, shapes: others };
        let overhangs = overhangs(water.rim(terrain), finished, others);
        let banks = self.banks_as_found(graph, terrain, found, &overhangs, finished)?;
        let breaches =
            overhangs.iter().zip(banks).filter(|&(gap, bank)| gap.is_breach(bank, others));
        Ok(breaches.map(|(gap, _)| gap.point).collect())
    }

    /// The ground under some overhangs of a water's rim, as the edit that found it left that.
    fn banks_as_found(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        found @ Found { op, index, .. }: Found,
        overhangs: &[Overhang],
        finished: &Heightfield,
    ) -> Result<Vec<f32>, Problem> {
        if let Some(banks) = self.kept_banks.remove(&(op, index)) {
            return Ok(overhangs.iter().map(|gap| banks[gap.index]).collect());
        }
        let mut earlier = None;
        if graph.is_disturbed(found, terrain) {
            let samples = overhangs.iter().map(|gap| gap.point.samples_under(finished)).collect();
            earlier = Some(self.heights_before(graph, terrain, &samples, graph.rank_after(op))?);
        }
        let ground = earlier.as_ref().unwrap_or(finished);
        Ok(overhangs.iter().map(|gap| gap.point.bank(ground)).collect())
    }

    /// Ground that is right at some samples as they are before `rank`, and nowhere else.
    fn heights_before(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        samples: &SampleSet,
        rank: Rank,
    ) -> Result<Heightfield, Problem> {
        let (mut copy, mut missing) = (terrain.blank(), Vec::new());
        let is_in_place = self.is_in_place(terrain);
        for (tile, part) in samples.parts() {
            let (at, whole) = ((Channel::Heights, tile), terrain.tile(tile));
            let is_wanted = self.wanted.get(tile).is_some_and(|own| own.union(part) == own);
            if rank == END && is_wanted && (is_in_place || !self.stale.contains(&at)) {
                let data = terrain.tile_data(Channel::Heights, whole);
                copy.set_tile_data(whole, &data).expect("it was read from a terrain");
            } else {
                missing.push(Samples { at, part, slot: None });
            }
        }
        for piece in blocks(missing, PIECE_SIDE) {
            let (mut run, tiles) = self.run_aside(graph, terrain, |planner| {
                Vec::from_iter(piece.iter().map(|one| planner.want(one.at, one.part, rank, true)))
            })?;
            for (tile, data) in tiles.iter().filter_map(|one| Some((one.at.1, run.take(one)?))) {
                copy.set_tile_data(terrain.tile(tile), &data).expect("it was read from a terrain");
            }
        }
        Ok(copy.heights)
    }

    /// Plans and runs what `ask` wants, without showing any of it.
    fn run_aside<T>(
        &mut self,
        graph: &Graph,
        terrain: &mut Terrain,
        ask: impl FnOnce(&mut Planner) -> T,
    ) -> Result<(Run, T), Problem> {
        // Unless it is live, steps run on parts of tiles, whose effects must not replace the whole ones'.
        let mut apart = Self { store: self.store.clone(), is_partial: true, ..Self::default() };
        let ground = if self.is_live { self } else { &mut apart };
        let (plan, asked) = ground.plan_with(graph, terrain, ask);
        let mut run = Run::new(plan, graph);
        while !run.is_done() {
            ground.work(graph, terrain, &mut run)?;
        }
        Ok((run, asked))
    }

    /// Forgets the outcomes of found water whose shores `has_changed`, and the levels of all the rivers
    /// that a lake of those, or one of the drawn `lakes`, holds up.
    pub(super) fn forget_levels(
        &mut self,
        graph: &mut Graph,
        has_changed: impl Fn(&SampleSet) -> bool,
        mut lakes: Vec<SampleSet>,
    ) {
        for are_rivers in [false, true] {
            for Found { op, water, .. } in
                graph.surveys.iter().flat_map(|&op| graph.found_waters(op))
            {
                let is_by_lake = |read: &SampleSet| lakes.iter().any(|lake| read.meets(lake));
                if water.shape.is_river() == are_rivers
                    && water.is_outdated(|read| has_changed(read) || are_rivers && is_by_lake(read))
                {
                    *water.outcome() = None;
                    self.stale_shapes.insert(op);
                    lakes.extend((!are_rivers).then(|| water.reach().clone()));
                }
            }
        }
        for (river, shore) in graph.river_shores_at(&lakes) {
            graph.entry_mut(shore).finding.take();
            self.stale_shapes.insert(river);
        }
    }
}

/// The first of some waters, and those that begin in the same piece of the terrain.
fn first_batch<'a>(waters: impl Iterator<Item = Found<'a>>) -> Vec<Found<'a>> {
    let piece = |one: &Found| CellRect::from(one.water.shape.home).chunks(PIECE_SIDE * TILE);
    let mut waters = waters.peekable();
    let first = waters.peek().map(piece);
    waters.filter(|one| Some(piece(one)) == first).collect()
}

fn joined<'a>(sets: impl Iterator<Item = &'a SampleSet>) -> SampleSet {
    sets.flat_map(SampleSet::rects).collect()
}
