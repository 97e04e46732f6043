//! Tells what later edits have made of a found river or lake.
//!
//! Found water is not tight all round: a lake runs out into a river, and each reach into the next.
//! Settling all of it would lower it at each such place. So it stays as it is until there is a breach,
//! where the rim of its sheet hangs higher in the air than it did when it was found. If the breaches
//! lead into hollows, it fills those and keeps its level. Otherwise it settles as drawn water does.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use hf_grid::{CellRect, HeightSource};
use hf_sdf::ShapeError;
use rustc_hash::FxHashSet;

use super::FoundShape;
use crate::Terrain;
use crate::document::TerrainEdit;
use crate::ground::probe::height_at;
use crate::ground::shore::highest_water;
use crate::ground::{LevelShape, Probe, SampleSet, ShapeProbe, ShoreProbe};

/// The metres by which a rim may come to hang before that counts as a breach.
const SLIGHT: f32 = 0.05;

/// What is worked out for a found shape after its survey. The regions of a world share it.
#[derive(Default)]
pub(super) struct FoundWater {
    shore: OnceLock<SampleSet>,
    surroundings: OnceLock<SampleSet>,
    around: OnceLock<Option<CellRect>>,
    rim: OnceLock<Vec<[f32; 3]>>,
    outcome: Mutex<Option<Arc<LevelShape>>>,
}

/// A point of a rim that hangs in the air, once all edits have run.
pub(crate) struct Overhang {
    /// Its place in [`FoundShape::rim`].
    pub index: usize,
    metres: f32,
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
        let around = || terrain.spread_from(self.shore(terrain), self.probe().spread);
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

    /// The vertices on the border of its sheet, as far as they are over the terrain.
    pub fn rim(&self, terrain: &Terrain) -> &[[f32; 3]] {
        self.water.rim.get_or_init(|| {
            let Some(sheet) = &self.shape.water else { return Vec::new() };
            let triangles = sheet.indices().as_chunks().0.iter();
            let edges = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let all: FxHashSet<_> = edges.clone().collect();
            let ([west, _, north], land) =
                (sheet.origin(), terrain.extent_of(terrain.heights.bounds()));
            edges
                .filter(|&[from, to]| !all.contains(&[to, from]))
                .map(|[from, _]| sheet.positions()[from as usize])
                .map(|[x, y, z]| [west + x, y, north + z])
                .filter(|&[x, _, z]| crate::extent::meet(land, [[x.into(), z.into()]; 2]))
                .collect()
        })
    }

    /// The samples that give the ground's height under a point of its rim.
    pub fn under_rim(&self, terrain: &Terrain, index: usize) -> CellRect {
        let [x, _, z] = self.rim(terrain)[index];
        crate::ground::probe::corners_under([x, z], &terrain.heights)
    }

    /// That height.
    pub fn bank(&self, terrain: &Terrain, index: usize, ground: &impl HeightSource) -> f32 {
        let [x, _, z] = self.rim(terrain)[index];
        height_at([x, z], ground)
    }

    /// Where its rim hangs over the finished ground, and over the other water as that has settled.
    pub fn overhangs(
        &self,
        terrain: &Terrain,
        ground: &impl HeightSource,
        others: &[&LevelShape],
    ) -> Vec<Overhang> {
        let overhang = |(index, &[x, y, z]): (usize, &[f32; 3])| {
            let over_ground = Some(y - height_at([x, z], ground)).filter(|&gap| gap > SLIGHT)?;
            let water = highest_water(terrain.sea, others, |other| other.water_at([x, z]));
            let metres = water.map_or(over_ground, |level| over_ground.min(y - level));
            (metres > SLIGHT).then_some(Overhang { index, metres })
        };
        self.rim(terrain).iter().enumerate().filter_map(overhang).collect()
    }

    /// Whether an overhang was less when the water was found, and the ground under it was at `bank`.
    pub fn is_breach(
        &self,
        terrain: &Terrain,
        overhang: &Overhang,
        bank: f32,
        others: &[&LevelShape],
    ) -> bool {
        let [x, y, z] = self.rim(terrain)[overhang.index];
        let water = highest_water(terrain.sea, others, |other| other.placed.water_at([x, z]));
        overhang.metres > y - water.map_or(bank, |level| level.max(bank)) + SLIGHT
    }

    /// What becomes of it on the finished ground, if it has breaches at these points of its rim.
    pub fn settle(
        &self,
        terrain: &Terrain,
        breaches: &[usize],
        ground: &impl HeightSource,
        others: &[&LevelShape],
    ) -> Result<Arc<LevelShape>, ShapeError> {
        let shore = ShoreProbe { sea: terrain.sea, spread: self.probe().spread, keeps_level: true };
        let filled = shore.settle(&self.shape, ground, others)?;
        let leaks = |&index: &usize| {
            let [x, _, z] = self.rim(terrain)[index];
            filled.settled.as_ref().is_some_and(|settled| settled.water.leaks_at([x, z]))
        };
        if breaches.iter().any(leaks) {
            ShoreProbe { keeps_level: false, ..shore }.settle(&self.shape, ground, others)
        } else {
            Ok(filled)
        }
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
            Some(true) => (true, Some(self.probe().spread)),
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
