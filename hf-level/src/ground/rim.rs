//! Tells where later edits have cut the banks of a found river or lake, and what becomes of it then.
//!
//! Found water is not tight all round: a lake runs out into a river, and each reach into the next.
//! Settling all of it would lower it at each such place. So it stays as it is until there is a breach,
//! where the rim of its sheet hangs higher in the air than it did when it was found. If the breaches
//! lead into hollows, it fills those and keeps its level. Otherwise it settles as drawn water does.

use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource};
use hf_sdf::ShapeError;
use rustc_hash::{FxHashMap, FxHashSet};

use super::probe::{Substitute, corners_under};
use super::{LevelShape, ShoreProbe, height_at};
use crate::extent::{in_plan, meet};

/// The metres by which a rim may come to hang before that counts as a breach.
const SLIGHT: f32 = 0.05;

/// A vertex on the border of a sheet of water.
#[derive(Clone, Copy)]
pub(crate) struct RimPoint([f32; 3]);

/// A point of a rim that hangs in the air, once all edits have run.
pub(crate) struct Overhang {
    /// Its place in the rim.
    pub index: usize,
    pub point: RimPoint,
    metres: f32,
}

/// The water that a shape's own may meet.
#[derive(Clone, Copy)]
pub(crate) struct OtherWaters<'a> {
    pub sea: Option<f32>,
    pub shapes: &'a [&'a LevelShape],
}

impl OtherWaters<'_> {
    fn highest(self, level: impl Fn(&LevelShape) -> Option<f32>) -> Option<f32> {
        self.shapes.iter().filter_map(|shape| level(shape)).chain(self.sea).reduce(f32::max)
    }
}

impl LevelShape {
    /// The border of its sheet, as far as that is over the ground.
    pub fn rim(&self, ground: &impl HeightSource) -> Vec<RimPoint> {
        let Some(sheet) = &self.water else { return Vec::new() };
        let triangles = sheet.indices().as_chunks().0.iter();
        let edges = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let all: FxHashSet<_> = edges.clone().collect();
        let ([west, _, north], samples) = (sheet.origin(), ground.bounds());
        let land = [samples.min(), samples.max()].map(|at| ground.grid().position(at));
        edges
            .filter(|&[from, to]| !all.contains(&[to, from]))
            .map(|[from, _]| sheet.positions()[from as usize])
            .map(|[x, y, z]| [west + x, y, north + z])
            .filter(|&point| meet(land, [in_plan(point); 2]))
            .map(RimPoint)
            .collect()
    }

    /// The samples under those points of its rim that are above the ground. A snapshot keeps these, in
    /// place of all the ground that the water was found in.
    pub fn open_banks(&self, ground: &impl HeightSource) -> Vec<(Cell, f32)> {
        let open = self.rim(ground).into_iter().filter(|point| point.bank(ground) < point.0[1]);
        let samples = open.flat_map(|point| point.samples_under(ground).cells());
        samples.map(|sample| (sample, ground.height(sample))).collect()
    }

    /// The breaches of found water in a snapshot, which has kept its [`Self::open_banks`].
    pub fn breaches_since(
        &self,
        open_banks: &FxHashMap<Cell, f32>,
        ground: &impl HeightSource,
        others: OtherWaters,
    ) -> Vec<RimPoint> {
        let as_found = Substitute(ground.grid(), ground.bounds(), |sample| open_banks[&sample]);
        let is_breach = |overhang: &Overhang| {
            let mut samples = overhang.point.samples_under(ground).cells();
            let was_open = samples.all(|at| open_banks.contains_key(&at));
            !was_open || overhang.is_breach(overhang.point.bank(&as_found), others)
        };
        let overhangs = overhangs(&self.rim(ground), ground, others);
        overhangs.into_iter().filter(is_breach).map(|overhang| overhang.point).collect()
    }
}

impl RimPoint {
    /// The samples that give the ground's height under it.
    pub fn samples_under(self, ground: &impl HeightSource) -> CellRect {
        corners_under(self.place(), ground)
    }

    /// That height.
    pub fn bank(self, ground: &impl HeightSource) -> f32 {
        height_at(self.place(), ground)
    }

    fn place(self) -> [f32; 2] {
        [self.0[0], self.0[2]]
    }
}

/// Where a rim hangs over the finished ground, and over the other water as that has settled.
pub(crate) fn overhangs(
    rim: &[RimPoint],
    ground: &impl HeightSource,
    others: OtherWaters,
) -> Vec<Overhang> {
    let overhang = |(index, &point @ RimPoint([_, y, _])): (usize, &RimPoint)| {
        let over_ground = Some(y - point.bank(ground)).filter(|&gap| gap > SLIGHT)?;
        let water = others.highest(|other| other.water_at(point.place()));
        let metres = water.map_or(over_ground, |level| over_ground.min(y - level));
        (metres > SLIGHT).then_some(Overhang { index, point, metres })
    };
    rim.iter().enumerate().filter_map(overhang).collect()
}

impl Overhang {
    /// Whether it was less when the water was found, and the ground under it was at `bank`.
    pub fn is_breach(&self, bank: f32, others: OtherWaters) -> bool {
        let as_placed = |other: &LevelShape| other.placed.water_at(self.point.place());
        let below = others.highest(as_placed).map_or(bank, |level| level.max(bank));
        let metres = self.point.0[1] - below;
        // Where it has always fallen into another channel, there is no bank to cut.
        let is_in_channel = || others.shapes.iter().any(|other| as_placed(other).is_some());
        self.metres > metres + SLIGHT && !(metres > SLIGHT && is_in_channel())
    }
}

/// What becomes of found water with some breaches on the finished ground.
pub(crate) fn settle_breaches(
    shape: &Arc<LevelShape>,
    spread: f32,
    breaches: &[RimPoint],
    ground: &impl HeightSource,
    others: OtherWaters,
) -> Result<Arc<LevelShape>, ShapeError> {
    if breaches.is_empty() {
        return Ok(Arc::clone(shape));
    }
    let shore = ShoreProbe { sea: others.sea, spread, keeps_level: true };
    let filled = shore.settle(shape, ground, others.shapes)?;
    let leaks = |point: &RimPoint| {
        filled.settled.as_ref().is_some_and(|settled| settled.water.leaks_at(point.place()))
    };
    if breaches.iter().any(leaks) {
        ShoreProbe { keeps_level: false, ..shore }.settle(shape, ground, others.shapes)
    } else {
        Ok(filled)
    }
}
