//! Where floors and connectors lie in the ground, so that water can keep out of them.

use hf_grid::{CellRect, Transform};
use hf_synth::Mesh;

use crate::Terrain;
use crate::extent::{around, upward_area};

/// A box round some of the space that a structure takes out of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Indoors {
    pub quads: CellRect,
    /// Of its bottom and its top.
    heights: [f32; 2],
}

impl Indoors {
    /// One over each triangle of a hollow's underside.
    pub(super) fn of_hollow(terrain: &Terrain, place: &Transform, hollow: &Mesh) -> Vec<Self> {
        let heights = hollow.positions.iter().map(|&point| place.to_world(point)[1]);
        let top = heights.fold(f64::MIN, f64::max);
        let faces_down = |corners: &[[f32; 3]; 3]| upward_area(*corners) < 0.0;
        let over = |corners: [[f32; 3]; 3]| {
            let corners = corners.map(|corner| place.to_world(corner));
            let bottom = corners.iter().map(|corner| corner[1]).fold(f64::MAX, f64::min);
            let quads = terrain.quads_under(around(corners.map(|[x, _, z]| [x, z])));
            Self { quads, heights: [bottom as f32, top as f32] }
        };
        hollow.triangles().filter(faces_down).map(over).collect()
    }

    /// Whether level water at a height would run through it.
    pub fn is_crossed_by(&self, level: f32) -> bool {
        (self.heights[0]..self.heights[1]).contains(&level)
    }
}
