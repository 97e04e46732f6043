//! Keeps track of what later edits have made of a found river or lake.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use hf_grid::CellRect;

use super::FoundShape;
use crate::Terrain;
use crate::document::TerrainEdit;
use crate::ground::{LevelShape, Probe, RimPoint, SampleSet, ShapeProbe};

/// What is worked out for a found shape after its survey. The regions of a world share it.
#[derive(Default)]
pub(super) struct FoundWater {
    shore: OnceLock<SampleSet>,
    surroundings: OnceLock<SampleSet>,
    around: OnceLock<Option<CellRect>>,
    rim: OnceLock<Vec<RimPoint>>,
    outcome: Mutex<Option<Arc<LevelShape>>>,
}

impl FoundShape {
    fn probe(&self) -> &ShapeProbe {
        self.op.probe.as_ref().and_then(Probe::shape).expect("its shape was placed by that")
    }

    /// The samples that tell whether it has a breach.
    pub fn shore(&self, terrain: &Terrain) -> &SampleSet {
        self.water.shore.get_or_init(|| self.probe().shore(terrain))
    }

    /// Those that then decide its outcome.
    pub fn surroundings(&self, terrain: &Terrain) -> &SampleSet {
        let around = || terrain.spread_from(self.shore(terrain), self.spread());
        self.water.surroundings.get_or_init(around)
    }

    /// Whether it has an outcome, and `has_changed` says so of any samples that decided that.
    pub fn is_outdated(&self, has_changed: impl Fn(&SampleSet) -> bool) -> bool {
        self.outcome().as_ref().is_some_and(|outcome| {
            let read = outcome.settled.as_ref().map(|settled| &settled.read);
            self.water.shore.get().into_iter().chain(read).any(has_changed)
        })
    }

    /// The samples that it may come to bear on.
    pub fn reach(&self) -> &SampleSet {
        self.probe().reach()
    }

    /// Whether it bears on any of some samples. `around` is their bounds, by which most miss.
    pub fn reaches(&self, samples: &SampleSet, around: Option<CellRect>) -> bool {
        let own = self.water.around.get_or_init(|| self.reach().bounds());
        own.zip(around).is_some_and(|(own, around)| own.intersection(around).is_some())
            && self.op.reaches(samples)
    }

    pub fn rim(&self, terrain: &Terrain) -> &[RimPoint] {
        self.water.rim.get_or_init(|| self.shape.rim(&terrain.heights))
    }

    /// How many metres beyond its skirt it may fill a hollow.
    pub fn spread(&self) -> f32 {
        self.probe().spread
    }

    /// The shape as later edits leave it, once that is known.
    pub fn outcome(&self) -> MutexGuard<'_, Option<Arc<LevelShape>>> {
        self.water.outcome.lock().expect("it is held only to be read or replaced")
    }

    /// That, or else the shape as it was found.
    pub fn shown(&self) -> Arc<LevelShape> {
        Arc::clone(self.outcome().as_ref().unwrap_or(&self.shape))
    }

    /// The ordinary edit that comes to the same as [`Self::shown`].
    pub fn written(&self) -> TerrainEdit {
        let (keeps_level, spread) = match self.shown().settled.as_ref().map(|one| one.keeps_level) {
            None => (true, None),
            Some(true) => (true, Some(self.spread())),
            Some(false) => (false, None),
        };
        match self.edit.clone() {
            TerrainEdit::Polygon(lake) => {
                TerrainEdit::Polygon(lake.keep_level(keeps_level).spread(spread))
            }
            TerrainEdit::River(river) => {
                TerrainEdit::River(river.keep_level(keeps_level).spread(spread))
            }
            road => road,
        }
    }
}
