//! Keeps a terrain up to date with its edits.
//!
//! Each tile has a chain of versions, one for each step that writes it. A change forgets the versions
//! that it can reach, and the tiles whose last version went are worked out again from the nearest ones
//! that are left. Any version can be worked out again, so the cache only ever saves time.

mod cache;
mod follow;
mod graph;
mod invalidate;
mod patch;
mod plan;
mod run;

use std::collections::BTreeSet;
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource};
use rustc_hash::FxHashMap;

use crate::ground::{Channel, Finding, LevelShape, Sheet, TILE};
use crate::{FileError, Terrain};
use cache::Cache;
use graph::Graph;
use plan::{Input, Job};

type Spot = (Channel, Cell);
type Version = (StepId, Cell);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct StepId {
    line: u32,
    /// 0 for the line's probe, and from 1 for its steps.
    index: u32,
}

/// A version that the plan needs, and how many times more.
struct Wanted {
    sheet: Option<Arc<Sheet>>,
    uses: u32,
    /// Whether more than a patch wants it, so that a change like this one would want it again.
    is_read: bool,
}

pub(super) struct Ground {
    graph: Graph,
    /// How many lines each of the level's own edits comes to.
    line_counts: Vec<u32>,
    /// The lines that end faded groups.
    fades: BTreeSet<u32>,
    work: u64,
    cache: Cache,
    /// The step whose result the terrain itself holds at each spot, while that is good.
    held: FxHashMap<Spot, StepId>,
    stale: BTreeSet<Spot>,
    unprobed: BTreeSet<u32>,
    /// The line of each of the terrain's shapes.
    shape_lines: Vec<u32>,
    /// The lines whose shapes the terrain has not caught up with.
    stale_shapes: BTreeSet<u32>,
    /// The last to run comes first. `None` until a plan is made.
    jobs: Option<Vec<Job>>,
    working: FxHashMap<Version, Wanted>,
    /// The samples of the terrain that have changed since the caller took them.
    pub changes: Vec<(Channel, CellRect)>,
    /// The samples that steps have been run on.
    pub samples_run: u64,
}

/// A failure, with the place in the list of the line that it is in.
pub(super) type Failure = (usize, FileError);

impl Ground {
    pub fn new(budget: usize) -> Self {
        let (graph, line_counts, fades, held, stale, unprobed, working, changes) =
            Default::default();
        Self {
            graph,
            line_counts,
            fades,
            held,
            stale,
            unprobed,
            working,
            changes,
            work: 0,
            cache: Cache::new(budget),
            shape_lines: Vec::new(),
            stale_shapes: BTreeSet::new(),
            jobs: None,
            samples_run: 0,
        }
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.cache.budget = bytes;
        self.cache.trim();
    }

    /// The cache's bytes, and its budget.
    pub fn cache_size(&self) -> [usize; 2] {
        [self.cache.bytes, self.cache.budget]
    }

    pub fn is_done(&self) -> bool {
        self.stale.is_empty() && self.unprobed.is_empty()
    }

    pub fn has_news(&self) -> bool {
        !self.stale_shapes.is_empty()
    }

    /// Makes a plan, or else does its next job.
    pub fn advance(&mut self, terrain: &mut Terrain) -> Result<(), Failure> {
        let Some(job) = self.jobs.as_mut().and_then(Vec::pop) else {
            let last = |&spot| (spot, self.graph.writers(spot).last().copied());
            let wanted: Vec<Input> = self.stale.iter().map(last).collect();
            self.jobs = Some(self.plan(terrain, &wanted));
            wanted.into_iter().for_each(|input| self.show(terrain, input));
            return Ok(());
        };
        let result = self.run(terrain, &job);
        self.jobs = self.jobs.take().filter(|_| result.is_ok());
        let position = |error| {
            (self.graph.order.iter().take_while(|&&line| line != job.id.line).count(), error)
        };
        result.map_err(position)?;
        for channel in self.graph.step(job.id).map(|step| step.channel).into_iter() {
            for spot in job.tiles.iter().map(|&tile| (channel, tile)) {
                if self.graph.writers(spot).last() == Some(&job.id) && self.stale.contains(&spot) {
                    self.show(terrain, (spot, Some(job.id)));
                }
            }
        }
        Ok(())
    }

    /// Brings the terrain's shapes up to date, and returns those that went or came. All must be done.
    pub fn update_shapes(&mut self, shapes: &mut Vec<Arc<LevelShape>>) -> Vec<Arc<LevelShape>> {
        let stale = std::mem::take(&mut self.stale_shapes);
        let mut is_stale = self.shape_lines.iter().map(|line| stale.contains(line));
        let mut changed: Vec<_> =
            shapes.extract_if(.., |_| is_stale.next() == Some(true)).collect();
        self.shape_lines.retain(|line| !stale.contains(line));
        for line in stale.into_iter().filter(|line| self.graph.lines.contains_key(line)) {
            let Some(shape) = self.shape(line).cloned() else { continue };
            let key = |line: &u32| self.graph.lines[line].key;
            let at = self.shape_lines.partition_point(|other| key(other) < key(&line));
            self.shape_lines.insert(at, line);
            shapes.insert(at, Arc::clone(&shape));
            changed.push(shape);
        }
        changed
    }

    fn shape(&self, line: u32) -> Option<&Arc<LevelShape>> {
        if let Some(Finding::Shape(shape)) = &self.graph.lines[&line].finding {
            Some(shape)
        } else {
            None
        }
    }

    /// The last shape that decides a sample. All must be done.
    pub fn pick(&mut self, terrain: &Terrain, sample: Cell) -> Option<&str> {
        let point = terrain.heights.grid().position(sample).map(|v| v as f32);
        let (tile, samples) = CellRect::from(sample)
            .split(TILE)
            .next()
            .map(|(tile, _)| (tile, terrain.tile(tile)))?;
        let writers = self.graph.writers((Channel::Heights, tile)).to_vec();
        for (at, id) in writers.iter().enumerate().rev() {
            let near = self.shape(id.line).filter(|shape| shape.placed.weight_at(point) > 0.0);
            let Some(shape) = near.cloned() else { continue };
            let input = ((Channel::Heights, tile), at.checked_sub(1).map(|at| writers[at]));
            self.plan(terrain, &[input])
                .iter()
                .rev()
                .try_for_each(|job| self.run(terrain, job))
                .ok()?;
            let ground = match self.take(input).as_deref() {
                Some(Sheet::Heights(heights)) => heights[samples.index(sample)],
                _ => terrain.base,
            };
            if shape.placed.decides(point, ground) {
                return Some(&self.graph.lines[&id.line].id);
            }
        }
        None
    }

    /// Uses a version that the plan wanted. `None` if it is blank or not there yet.
    fn take(&mut self, ((_, tile), writer): Input) -> Option<Arc<Sheet>> {
        let version = (writer?, tile);
        let wanted = self.working.get_mut(&version)?;
        let sheet = wanted.sheet.clone()?;
        wanted.uses -= 1;
        if wanted.uses == 0 {
            self.working.remove(&version);
        }
        Some(sheet)
    }

    /// Puts a spot's last version into the terrain, if it is there yet.
    fn show(&mut self, terrain: &mut Terrain, input @ (spot @ (channel, tile), writer): Input) {
        let samples = terrain.tile(tile);
        let blank = || writer.is_none().then(|| Arc::new(terrain.blank().sheet(channel, samples)));
        let Some(sheet) = self.take(input).or_else(blank) else { return };
        if let Some(changed) = sheet.difference(&terrain.sheet(channel, samples), samples) {
            terrain.set_sheet(samples, &sheet).expect("the sheet was read from a terrain");
            self.changes.push((channel, changed));
        }
        self.stale.remove(&spot);
        // The terrain holds it now, and gives it back when it is wanted.
        writer.inspect(|&writer| self.cache.remove((writer, tile)));
        match writer {
            Some(writer) => self.held.insert(spot, writer),
            None => self.held.remove(&spot),
        };
    }
}
