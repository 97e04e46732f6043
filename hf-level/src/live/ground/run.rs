//! Does one job of a plan, and caches what it gives.

use std::ops::ControlFlow;
use std::sync::Arc;

use hf_grid::CellRect;
use rustc_hash::FxHashMap;

use super::Ground;
use super::cache::Kept;
use super::patch::Patch;
use super::plan::Job;
use crate::ground::{Channel, Step, TILE};
use crate::{FileError, Terrain};

/// One version of a tile in this many is cached whole, which bounds the patches that any other needs.
const WHOLE_EVERY: usize = 16;

impl Ground {
    pub(super) fn run(&mut self, terrain: &Terrain, job: &Job) -> Result<(), FileError> {
        if let Some(patch) = &job.patch {
            self.restore(terrain, job, patch);
            return Ok(());
        }
        let mut scratch = terrain.blank();
        for &input @ ((_, tile), _) in &job.inputs {
            if let Some(sheet) = self.take(input) {
                scratch.set_sheet(terrain.tile(tile), &sheet)?;
            }
        }
        let mut before = FxHashMap::default();
        for &input @ ((channel, tile), _) in &job.before {
            let blank = || Arc::new(terrain.blank().sheet(channel, terrain.tile(tile)));
            before.insert(tile, self.take(input).unwrap_or_else(blank));
        }
        let (entry, line) = (&self.graph.lines[&job.id.line], job.id.line);
        let Some(step) = self.graph.step(job.id) else {
            let earlier = self.graph.order.iter().take_while(|&&other| other != line);
            let earlier = earlier.filter_map(|&other| self.shape(other)).map(|shape| &**shape);
            let finding =
                entry.op.probe.as_ref().map(|probe| probe.find(&scratch.heights, earlier));
            self.graph.line_mut(line).finding = finding.transpose()?;
            self.unprobed.remove(&line);
            return Ok(());
        };
        let earlier = |tile| before.get(&tile).cloned();
        step.run(&mut scratch, entry.finding.as_ref(), job.window, &earlier, &mut |_| {
            ControlFlow::Continue(())
        })?;
        self.samples_run += job.window.map_or(0, |window| window.area());
        for &tile in &job.tiles {
            let sheet = Arc::new(scratch.sheet(step.channel, terrain.tile(tile)));
            let written =
                step.writes.get(tile).and_then(|part| part.intersection(terrain.tile(tile)));
            let is_small = |part: &CellRect| 4 * part.area() < 3 * u64::from(TILE * TILE);
            let earlier = self.graph.count_before((step.channel, tile), self.graph.rank(job.id));
            let may_patch =
                step.channel == Channel::Heights && !(earlier + 1).is_multiple_of(WHOLE_EVERY);
            let kept = match written.filter(|part| may_patch && is_small(part)) {
                Some(part) => Kept::Patch(Arc::new(Patch::of(&scratch.heights, part))),
                None => Kept::Whole(Arc::clone(&sheet)),
            };
            self.cache.insert((job.id, tile), kept, step.worth());
            self.working.entry((job.id, tile)).and_modify(|wanted| wanted.sheet = Some(sheet));
        }
        Ok(())
    }

    fn restore(&mut self, terrain: &Terrain, job: &Job, patch: &Arc<Patch>) {
        let input @ ((channel, tile), _) = job.inputs[0];
        let (version, samples) = ((job.id, tile), terrain.tile(tile));
        let mut sheet =
            self.take(input).unwrap_or_else(|| terrain.blank().sheet(channel, samples).into());
        patch.apply(Arc::make_mut(&mut sheet), samples);
        let kept = match self.working.get(&version).is_some_and(|wanted| wanted.is_read) {
            true => Kept::Whole(Arc::clone(&sheet)),
            false => Kept::Patch(Arc::clone(patch)),
        };
        self.cache.insert(version, kept, self.graph.step(job.id).map_or(0, Step::worth));
        self.working.entry(version).and_modify(|wanted| wanted.sheet = Some(sheet));
    }
}
