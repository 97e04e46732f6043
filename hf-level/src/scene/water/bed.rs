//! The ground under some water.

use glam::Vec2;
use hf_grid::{Cell, CellRect, HeightSource};

use crate::Terrain;

/// Water of this many metres hides half of its bed.
const HALF_HIDDEN: f32 = 0.6;
/// The depth of water over ground that has not been evaluated, as beyond a live scene's view.
pub(super) const UNKNOWN_DEPTH: f32 = 100.0;
/// The greatest distance to a shore that is given, in metres.
pub(super) const FARTHEST_SHORE: f32 = 16.0;

/// How much water of some depth hides of its bed, from 0 to 1.
pub(super) fn murk(depth: f32) -> f32 {
    let depth = if depth > 0.0 { depth } else { 0.0 };
    depth / (depth + HALF_HIDDEN)
}

#[derive(Clone, Copy)]
pub(super) struct Bed<'a> {
    pub terrain: &'a Terrain,
    /// The height of the water.
    pub level: f32,
}

impl Bed<'_> {
    pub fn nearest_sample(&self, point: Vec2) -> Cell {
        let ground = &self.terrain.heights;
        let (quad, shares) = ground.grid().locate(point.to_array());
        ground.bounds().clamp_cell([0, 1].map(|axis| quad[axis] + i32::from(shares[axis] >= 0.5)))
    }

    /// Whether the ground at a sample and beside it has been evaluated.
    fn is_known(&self, sample: Cell) -> bool {
        self.terrain.samples.grown(self.terrain.water_margin() - 1).contains(sample)
    }

    /// It is negative where the ground is dry.
    pub fn depth(&self, sample: Cell) -> f32 {
        match self.is_known(sample) {
            true => self.level - self.terrain.heights.height(sample),
            false => UNKNOWN_DEPTH,
        }
    }

    pub fn is_dry(&self, quad: Cell) -> bool {
        CellRect::new(quad, quad.map(|c| c + 1)).cells().all(|corner| self.depth(corner) <= 0.0)
    }

    /// How far off the bed would come to the surface, if it kept its slope. It is negative on dry ground.
    pub fn distance_to_shore(&self, sample: Cell) -> f32 {
        if !self.is_known(sample) {
            return FARTHEST_SHORE;
        }
        let ground = &self.terrain.heights;
        let slope = |axis: usize| {
            let [before, after] = [-1, 1].map(|step| {
                let mut beside = sample;
                beside[axis] += step;
                ground.bounds().clamp_cell(beside)
            });
            let run = (after[axis] - before[axis]).max(1) as f32 * ground.grid().spacing()[axis];
            (ground.height(after) - ground.height(before)) / run
        };
        let steepness = Vec2::new(slope(0), slope(1)).length().max(1e-6);
        (self.depth(sample) / steepness).clamp(-FARTHEST_SHORE, FARTHEST_SHORE)
    }
}
