//! The probes that read much of the land: for valleys, for rivers and roads that are found, and for
//! filters by flow or distance.
//!
//! A survey never holds the ground. It gathers a coarse copy a piece at a time, and works on that.

mod found;
mod found_water;
mod reading;
mod sampling;
mod steps;
mod valleys;

pub(crate) use found::{FoundShape, RiverSearch, RoadSearch};
pub(crate) use reading::{DistanceRule, LandRules, Reading};
pub(crate) use sampling::{Pick, Sampling};

use std::sync::Arc;

use hf_brush::{ValleyRelief, Valleys};
use hf_grid::{CellRect, HeightSource, quad_height};
use hf_sdf::PlacedShape;

use super::{LevelShape, Outline, Probe, ProbeKind, SampleSet};
use crate::{FileError, ResultStore};
use valleys::{DRAFT_SAMPLES, ValleyWork};

pub(crate) struct Survey {
    /// What the edit's filter, or a scatter's, needs.
    pub rules: Option<LandRules>,
    /// What the edit itself needs, with the ground that it needs for that.
    pub task: Option<(Task, Sampling)>,
}

pub(crate) enum Task {
    /// The height at a place within the quad that is sampled.
    Start([f32; 2]),
    Valleys(Valleys, Arc<Outline>),
    Rivers(Box<RiverSearch>),
    Road(Box<RoadSearch>),
}

/// What a survey has found.
#[derive(Default)]
pub(crate) struct Findings {
    pub reading: Option<Arc<Reading>>,
    pub start: Option<f32>,
    pub valleys: Option<(Sampling, ValleyRelief)>,
    pub shapes: Vec<FoundShape>,
}

/// What a survey takes from other edits.
#[derive(Default)]
pub(crate) struct Sources<'a> {
    /// For each rule of distance, the outlines that it measures from.
    pub outlines: Vec<Vec<PlacedShape>>,
    /// The earlier roads and water, for a road to meet.
    pub shapes: Vec<&'a LevelShape>,
    /// An earlier reading of the very same ground, which spares gathering it.
    pub twin: Option<&'a Reading>,
}

/// A survey that is under way.
pub(crate) struct Surveying {
    /// The heights for the rules, and those for the task.
    gathered: [Vec<f32>; 2],
    carving: Option<ValleyWork>,
    store: Option<Arc<dyn ResultStore>>,
}

impl Survey {
    pub fn into_probe(self) -> Probe {
        let reads = self.samplings().into_iter().flatten().map(Sampling::samples).collect();
        Probe { reads, kind: ProbeKind::Survey(Box::new(self)) }
    }

    fn samplings(&self) -> [Option<&Sampling>; 2] {
        [self.rules.as_ref().and_then(LandRules::sampling), self.task.as_ref().map(|task| &task.1)]
    }

    /// Whether its rules read all the ground.
    pub fn reads_land(&self) -> bool {
        self.samplings()[0].is_some()
    }

    /// Where the rivers or the road that it finds may lie.
    pub fn presence(&self) -> Option<&SampleSet> {
        match &self.task.as_ref()?.0 {
            Task::Rivers(search) => Some(&search.presence),
            Task::Road(search) => Some(&search.presence),
            Task::Start(_) | Task::Valleys(..) => None,
        }
    }

    pub fn begin(&self, store: Option<Arc<dyn ResultStore>>) -> Surveying {
        let gathered = self.samplings().map(|one| one.map_or_else(Vec::new, Sampling::blank));
        Surveying { gathered, carving: None, store }
    }

    /// Takes in a part of the ground. The parts may come in any order.
    pub fn gather(&self, state: &mut Surveying, ground: &impl HeightSource, part: CellRect) {
        for (sampling, heights) in self.samplings().into_iter().zip(&mut state.gathered) {
            sampling.inspect(|sampling| sampling.gather(heights, ground, part));
        }
    }

    /// Once all is gathered, does a piece of the work. Returns whether only [`Self::finish`] is left.
    pub fn advance(&self, state: &mut Surveying) -> Result<bool, FileError> {
        Ok(self.carving(state)?.is_none_or(ValleyWork::advance))
    }

    /// Whether a draft would be much quicker than the real thing.
    pub fn has_draft(&self) -> bool {
        matches!(&self.task, Some((Task::Valleys(..), sampling)) if sampling.count() > DRAFT_SAMPLES)
    }

    fn carving<'a>(
        &self,
        state: &'a mut Surveying,
    ) -> Result<Option<&'a mut ValleyWork>, FileError> {
        if let (Some((Task::Valleys(tool, _), sampling)), None) = (&self.task, &state.carving) {
            let design = std::mem::take(&mut state.gathered[1]);
            state.carving =
                Some(ValleyWork::begin(tool, sampling.lattice()?, design, state.store.take())?);
        }
        Ok(state.carving.as_mut())
    }

    /// Does all that is left, or a draft of it.
    pub fn finish(
        &self,
        mut state: Surveying,
        sources: Sources,
        is_draft: bool,
    ) -> Result<Findings, FileError> {
        self.carving(&mut state)?;
        let Surveying { gathered: [land, heights], carving, .. } = state;
        let Sources { outlines, shapes, twin } = sources;
        let reading = self.rules.as_ref().map(|rules| rules.read(land, twin, outlines));
        let mut found =
            Findings { reading: reading.transpose()?.map(Arc::new), ..Findings::default() };
        let Some((task, sampling)) = &self.task else { return Ok(found) };
        match task {
            Task::Start(uv) => found.start = Some(quad_height(sampling.corners(&heights), *uv)),
            Task::Valleys(_, outline) => {
                let mut relief = carving.expect("it has begun").finish(is_draft);
                let weights = sampling.weights(outline)?;
                if weights.contains(&0.0) {
                    relief.fade_towards(|at| weights[at] == 0.0);
                }
                found.valleys = Some((*sampling, relief));
            }
            Task::Rivers(search) => found.shapes = search.find(sampling, &heights)?,
            Task::Road(search) => {
                found.shapes = Vec::from_iter(search.find(sampling, &heights, &shapes)?)
            }
        }
        Ok(found)
    }
}
