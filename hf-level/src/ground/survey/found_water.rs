//! Tells whether later edits have let a found river or lake out.
//!
//! Found water is not tight all round: a lake runs out into a river, and each reach into the next.
//! Settling all of it would lower it at each such place. So it keeps its level until the rim of its
//! sheet hangs higher in the air than it did when it was found.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use hf_grid::{CellRect, HeightSource};
use rustc_hash::FxHashSet;

use super::FoundShape;
use crate::Terrain;
use crate::document::TerrainEdit;
use crate::ground::probe::height_at;
use crate::ground::{LevelShape, Probe, SampleSet, ShoreProbe};

/// The metres by which a rim may come to hang before that counts as a breach.
const SLIGHT: f32 = 0.05;

/// What is worked out for a found shape after its survey. The regions of a world share it.
#[derive(Default)]
pub(super) struct FoundWater {
    shore: OnceLock<SampleSet>,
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
    /// The samples that decide its level.
    pub fn shore(&self, terrain: &Terrain) -> &SampleSet {
        self.water.shore.get_or_init(|| {
            let shape = self.op.probe.as_ref().and_then(Probe::shape);
            shape.map(|shape| Probe::shore(shape, terrain).reads).unwrap_or_default()
        })
    }

    /// The same, if they have been asked for.
    pub fn known_shore(&self) -> Option<&SampleSet> {
        self.water.shore.get()
    }

    /// The samples that it bears on.
    pub fn presence(&self) -> Option<&SampleSet> {
        Some(&self.op.probe.as_ref()?.shape()?.presence)
    }

    /// Whether it bears on any of some samples. `around` is their bounds, by which most miss.
    pub fn reaches(&self, samples: &SampleSet, around: Option<CellRect>) -> bool {
        let own = self.water.around.get_or_init(|| self.presence()?.bounds());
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
        let shore = ShoreProbe { sea: terrain.sea };
        let overhang = |(index, &[x, y, z]): (usize, &[f32; 3])| {
            let over_ground = Some(y - height_at([x, z], ground)).filter(|&gap| gap > SLIGHT)?;
            let water = shore.other_water(others, |other| other.water_at([x, z]));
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
        let ([x, y, z], shore) =
            (self.rim(terrain)[overhang.index], ShoreProbe { sea: terrain.sea });
        let water = shore.other_water(others, |other| other.placed.water_at([x, z]));
        overhang.metres > y - water.map_or(bank, |level| level.max(bank)) + SLIGHT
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
        match (self.edit.clone(), self.shown().settled.is_some()) {
            (TerrainEdit::Polygon(lake), true) => TerrainEdit::Polygon(lake.keep_level(false)),
            (TerrainEdit::River(river), true) => TerrainEdit::River(river.keep_level(false)),
            (edit, _) => edit,
        }
    }
}
