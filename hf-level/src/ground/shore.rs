//! Reads the finished ground round a shape's water, since any later edit may dam it or let it out.

use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource};
use hf_sdf::{HeldWater, ShapeError, Spill};

use super::probe::water_stride;
use super::{LevelShape, Probe, ProbeKind, SampleSet, ShapeProbe};
use crate::Terrain;

/// The metres by which water may sink with no warning. A river does so by a little wherever a bank dips.
const SLIGHT_FOR_A_LAKE: f32 = 0.01;
const SLIGHT_FOR_A_RIVER: f32 = 0.25;

pub(crate) struct ShoreProbe {
    pub sea: Option<f32>,
}

/// What the ground has made of a shape's water.
#[derive(Clone, Debug)]
pub(crate) struct Settled {
    /// The shape as it was placed.
    source: Arc<LevelShape>,
    /// Its surface has become the shape's.
    water: HeldWater,
}

impl Probe {
    pub fn shore(shape: &ShapeProbe, terrain: &Terrain) -> Self {
        let (outline, ground) = (shape.form.place(&|_| 0.0), &terrain.heights);
        let shores = outline.shores(ground, 1.5 * ShapeProbe::margin(&outline, ground));
        let shores = shores.unwrap_or_else(|_| shape.presence.rects().collect());
        // Even a lake that covers all the ground then hears when its shape changes.
        let reads = shores.into_iter().chain([shape.home.into()]).collect();
        Self { reads, kind: ProbeKind::Shore(ShoreProbe { sea: terrain.sea }) }
    }
}

impl ShapeProbe {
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
    /// The highest of the sea and of some shapes' levels.
    pub fn other_water(
        &self,
        others: &[&LevelShape],
        level: impl Fn(&LevelShape) -> Option<f32>,
    ) -> Option<f32> {
        others.iter().filter_map(|other| level(other)).chain(self.sea).reduce(f32::max)
    }

    /// The shape with its water as the ground, the sea and some other shapes' water hold it.
    pub fn settle(
        &self,
        shape: &Arc<LevelShape>,
        ground: &impl HeightSource,
        others: &[&LevelShape],
    ) -> Result<Arc<LevelShape>, ShapeError> {
        let other_water = |point| self.other_water(others, |other| other.water_at(point));
        let water =
            shape.placed.held_water(ground, water_stride(&shape.placed, ground), other_water)?;
        let Some(mut water) = water else { return Ok(Arc::clone(shape)) };
        let sheet = Some(std::mem::take(&mut water.surface));
        let settled = Some(Settled { source: Arc::clone(shape), water });
        Ok(Arc::new(LevelShape { water: sheet, settled, ..LevelShape::clone(shape) }))
    }
}

impl LevelShape {
    /// The level of its water, within its skirt.
    pub fn water_at(&self, point: [f32; 2]) -> Option<f32> {
        self.settled
            .as_ref()
            .map_or_else(|| self.placed.water_at(point), |one| one.water.level_at(point))
    }

    pub fn has_sunk(&self) -> bool {
        self.settled.as_ref().is_some_and(|settled| settled.water.spill.is_some())
    }

    /// Where its water would have run out, if it had to sink by more than a little.
    pub fn spill(&self) -> Option<Spill> {
        let is_river = || !self.placed.centre_line().is_empty();
        let slight = || if is_river() { SLIGHT_FOR_A_RIVER } else { SLIGHT_FOR_A_LAKE };
        self.settled.as_ref()?.water.spill.filter(|spill| spill.depth > slight())
    }

    /// Whether both are one shape, whose water has settled twice in the same way.
    pub fn is_settled_as(&self, other: &Self) -> bool {
        let both = self.settled.as_ref().zip(other.settled.as_ref());
        both.is_some_and(|(a, b)| Arc::ptr_eq(&a.source, &b.source)) && self.water == other.water
    }
}
