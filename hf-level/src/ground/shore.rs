//! Reads the finished ground round a shape's water, since any later edit may dam it or let it out.

use std::cell::RefCell;
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource};
use hf_sdf::{HeldWater, OtherWater, Settling, ShapeError, Spill, WaterSurface};

use super::probe::{Substitute, water_stride};
use super::{LevelShape, Probe, ProbeKind, SampleSet, ShapeProbe};
use crate::Terrain;
use crate::extent::{Extent, around, in_plan};

/// The metres by which water may sink with no warning. A river does so by a little wherever a bank dips.
const SLIGHT_FOR_A_LAKE: f32 = 0.01;
const SLIGHT_FOR_A_RIVER: f32 = 0.25;
/// How many samples beyond its skirt water may spread by default, and at most. Without a limit, every
/// region would depend on all the water of its world.
const USUAL_SPREAD: f32 = 64.0;
const MOST_SPREAD: f32 = 1024.0;

#[derive(Clone, Copy)]
pub(crate) struct ShoreProbe {
    pub sea: Option<f32>,
    /// As those of a [`ShapeProbe`].
    pub spread: f32,
    pub keeps_level: bool,
}

/// What the ground has made of a shape's water.
#[derive(Clone, Debug)]
pub(crate) struct Settled {
    /// The shape as it was placed.
    source: Arc<LevelShape>,
    /// Its surface has become the shape's.
    pub water: HeldWater,
    /// Round that surface.
    pub extent: Extent,
    pub keeps_level: bool,
    /// The samples that decided it, and the shape's home. No change elsewhere makes a difference.
    pub read: SampleSet,
}

impl Terrain {
    /// The default of a shape's `spread`, in metres.
    pub(crate) fn usual_spread(&self) -> f32 {
        (USUAL_SPREAD * self.least_spacing()).min(self.most_spread())
    }

    pub(crate) fn most_spread(&self) -> f32 {
        (MOST_SPREAD * self.least_spacing()).min(1e6)
    }

    /// Some samples, and all that are up to `metres` from them.
    pub(crate) fn spread_from(&self, samples: &SampleSet, metres: f32) -> SampleSet {
        samples.grown((metres / self.least_spacing()).ceil() as u32, self.heights.bounds())
    }

    fn least_spacing(&self) -> f32 {
        let [dx, dz] = self.heights.grid().spacing();
        dx.min(dz)
    }
}

impl Probe {
    pub fn shore(shape: &ShapeProbe, terrain: &Terrain) -> Self {
        let &ShapeProbe { spread, keeps_level, .. } = shape;
        let reads = terrain.spread_from(&shape.shore(terrain), spread);
        Self { reads, kind: ProbeKind::Shore(ShoreProbe { sea: terrain.sea, spread, keeps_level }) }
    }
}

impl ShapeProbe {
    /// The samples that tell whether its water stays within its skirt.
    pub fn shore(&self, terrain: &Terrain) -> SampleSet {
        let (outline, ground) = (self.form.place(&|_| 0.0), &terrain.heights);
        let shores = outline.shores(ground, 1.5 * Self::margin(&outline, ground));
        let shores = shores.unwrap_or_else(|_| self.presence.rects().collect());
        // Even a lake that covers all the ground then hears when its shape changes.
        shores.into_iter().chain([self.home.into()]).collect()
    }

    /// Whether the ground has any say in its water.
    pub fn settles(&self) -> bool {
        !self.keeps_level || self.spread > 0.0
    }

    /// If it has water, what a shore must read in order to meet that.
    pub fn wet_parts(&self) -> impl Iterator<Item = SampleSet> {
        let home = |home: Cell| CellRect::from(home).into();
        self.form
            .has_water()
            .then(|| [self.presence.clone(), home(self.home)])
            .into_iter()
            .flatten()
    }
}

impl ShoreProbe {
    /// The shape with its water as the ground, the sea and some other shapes' water hold it.
    pub fn settle(
        self,
        shape: &Arc<LevelShape>,
        ground: &impl HeightSource,
        others: &[&LevelShape],
    ) -> Result<Arc<LevelShape>, ShapeError> {
        let Self { sea, spread, keeps_level } = self;
        let settling = Settling::default().with_stride(water_stride(&shape.placed, ground));
        let settling = settling.with_spread(spread)?.with_kept_level(keeps_level);
        let read = RefCell::new(vec![shape.home]);
        let watched = Substitute(ground.grid(), ground.bounds(), |sample| {
            read.borrow_mut().push(sample);
            ground.height(sample)
        });
        let other_water = |point| {
            let of_shape = |other: &&LevelShape| {
                let kind = if other.is_still() { OtherWater::Still } else { OtherWater::Running };
                other.water_at(point).map(kind)
            };
            let all = others.iter().filter_map(of_shape).chain(sea.map(OtherWater::Still));
            all.max_by(|a, b| a.level().total_cmp(&b.level()))
        };
        let Some(mut water) = shape.placed.held_water(&watched, settling, other_water)? else {
            return Ok(Arc::clone(shape));
        };
        let sheet = std::mem::take(&mut water.surface);
        let (extent, read) =
            (extent_of(&sheet), read.take().into_iter().map(CellRect::from).collect());
        let settled = Some(Settled { source: Arc::clone(shape), water, extent, keeps_level, read });
        Ok(Arc::new(LevelShape { water: Some(sheet), settled, ..LevelShape::clone(shape) }))
    }
}

fn extent_of(sheet: &WaterSurface) -> Extent {
    let [west, north] = in_plan(sheet.origin());
    around(
        sheet.positions().iter().map(|&point| in_plan(point)).map(|[x, z]| [west + x, north + z]),
    )
}

impl LevelShape {
    /// The level of its water, within its skirt and in the hollows that it fills.
    pub fn water_at(&self, point: [f32; 2]) -> Option<f32> {
        self.settled
            .as_ref()
            .map_or_else(|| self.placed.water_at(point), |one| one.water.level_at(point))
    }

    /// The same, only where it is sure to have a sheet.
    pub fn sheet_at(&self, point: [f32; 2]) -> Option<f32> {
        let is_covered = |_: &f32| self.settled.as_ref().is_none_or(|one| one.water.covers(point));
        self.water_at(point).filter(is_covered)
    }

    pub fn has_sunk(&self) -> bool {
        self.settled.as_ref().is_some_and(|settled| settled.water.spill.is_some())
    }

    /// Where its water would have run out, if it had to sink by more than a little.
    pub fn spill(&self) -> Option<Spill> {
        let slight = if self.is_still() { SLIGHT_FOR_A_LAKE } else { SLIGHT_FOR_A_RIVER };
        self.settled.as_ref()?.water.spill.filter(|spill| spill.depth > slight)
    }

    /// Whether both are one shape, whose water has settled twice in the same way.
    pub fn is_settled_as(&self, other: &Self) -> bool {
        let both = self.settled.as_ref().zip(other.settled.as_ref());
        both.is_some_and(|(a, b)| Arc::ptr_eq(&a.source, &b.source)) && self.water == other.water
    }
}
