//! The terrain's paint at the vertices of a mesh.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use hf_grid::{CellRect, HeightSource, quad_height};
use hf_synth::Mesh;

use crate::Terrain;
use crate::material::is_only_a_color;

pub(super) struct Paint {
    /// The mean colour of each vertex's mix.
    pub colors: Vec<Vec3>,
    /// Each material that is there, with its share of each vertex. Those that are only a colour need no
    /// lines between them, and count together as `None`.
    pub shares: Vec<(Option<u8>, Vec<f32>)>,
    /// The metres between samples.
    pub spacing: Vec2,
}

impl Paint {
    /// `mesh` counts from the least corner of `quads`.
    pub fn at_vertices(terrain: &Terrain, quads: CellRect, mesh: &Mesh) -> Self {
        let spacing = Vec2::from(terrain.heights.grid().spacing());
        let samples = CellRect::new(quads.min(), quads.max().map(|c| c + 1));
        let places: Vec<_> =
            mesh.positions.iter().map(|&at| Place::of(at, spacing, quads)).collect();
        let mut colors = vec![Vec3::ZERO; places.len()];
        let mut shares = BTreeMap::<Option<u8>, Vec<f32>>::new();
        for (id, weights) in terrain.weights.planes(samples).expect("a chunk is small") {
            let material = terrain.materials.get(usize::from(id));
            let mean = material.map_or(Vec3::ONE, |material| material.mean_color().into());
            let key = material.filter(|material| !is_only_a_color(material)).map(|_| id);
            let sums = shares.entry(key).or_insert_with(|| vec![0.0; places.len()]);
            for ((color, sum), place) in colors.iter_mut().zip(sums).zip(&places) {
                let share = place.read(&weights, samples.size()[0]) / 255.0;
                *color += mean * share;
                *sum += share;
            }
        }
        Self { colors, shares: shares.into_iter().collect(), spacing }
    }

    /// The place in [`Self::shares`] of the material that has most of a vertex.
    pub fn strongest_at(&self, vertex: usize) -> usize {
        let share = |at: &usize| self.shares[*at].1[vertex];
        (0..self.shares.len()).max_by(|a, b| share(a).total_cmp(&share(b))).unwrap_or(0)
    }
}

/// For each material, the share of it that a simplified mesh may lose unnoticed. The eye follows about the
/// square root of light, so a trace of snow shows on grass where much more gravel would not.
pub(in crate::scene) fn paint_errors(terrain: &Terrain) -> Vec<f32> {
    /// Of the square root of light. It is about 15 steps of sRGB's 255.
    const UNNOTICED: f32 = 0.06;
    let means = || terrain.materials.iter().map(|material| Vec3::from(material.mean_color()));
    let darkest = means().fold(Vec3::ONE, Vec3::min);
    let root = darkest.map(f32::sqrt) + UNNOTICED;
    let unnoticed = root * root - darkest;
    let error = |mean: Vec3| (unnoticed / (mean - darkest).max(unnoticed)).min_element();
    means().map(error).collect()
}

/// A point of a chunk: its quad, and how far into that it is.
struct Place {
    quad: [usize; 2],
    within: Vec2,
}

impl Place {
    fn of([x, _, z]: [f32; 3], spacing: Vec2, quads: CellRect) -> Self {
        // A vertex on a sample has just that sample's paint, whichever chunk it is counted from.
        const STEPS: f32 = 256.0;
        let size = Vec2::from(quads.size().map(|count| count as f32));
        let steps =
            ((Vec2::new(x, z) / spacing * STEPS + 0.5).floor() / STEPS).clamp(Vec2::ZERO, size);
        let quad = steps.floor().min(size - 1.0);
        Self { quad: quad.to_array().map(|count| count as usize), within: steps - quad }
    }

    fn read(&self, weights: &[u8], width: usize) -> f32 {
        let first = self.quad[1] * width + self.quad[0];
        let corners = [0, 1, width, width + 1].map(|step| f32::from(weights[first + step]));
        quad_height(corners, self.within.into())
    }
}
