//! Levels of detail, as `MSFT_lod` has them. The far nodes are in no scene, so other readers skip them.

use glam::DVec3;
use serde_json::{Value, json};

use super::{Glb, GlbMesh};
use crate::pose::Pose;

const LOD: &str = "MSFT_lod";
/// The share of a 16:9 screen, 60° high, that a ball covers from as far away as its radius.
const COVERAGE: f64 = 1.325;

/// What stands in for a node's mesh from farther away. Lengths are metres in the node's space.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lods {
    /// Each mesh, and from how far off it will do. The nearest comes first.
    pub levels: Vec<(GlbMesh, f32)>,
    /// Of a ball round the node's mesh.
    pub radius: f32,
}

impl Lods {
    /// Those of one node that shows a mesh in all of these poses.
    pub(super) fn for_all(&self, poses: &[Pose]) -> Self {
        let places = || poses.iter().map(|pose| pose.translation);
        let corners = places().reduce(DVec3::min).zip(places().reduce(DVec3::max));
        let spread = corners.map_or(0.0, |(min, max)| min.distance(max) / 2.0) as f32;
        let largest = poses.iter().map(|pose| pose.scale.max_element()).fold(0.0, f64::max) as f32;
        let levels = self.levels.iter().map(|&(mesh, distance)| (mesh, distance * largest));
        Self { levels: levels.collect(), radius: spread + self.radius * largest }
    }
}

impl Glb {
    /// Adds the far nodes of a node that has these further keys, and returns the keys with links to them.
    pub(crate) fn with_lods(
        &mut self,
        mut keys: Value,
        name: &str,
        pose: Pose,
        lods: &Lods,
    ) -> Value {
        if lods.levels.is_empty() {
            return keys;
        }
        let far_node = |(level, &(mesh, _)): (usize, &(GlbMesh, f32))| {
            let name = format!("lod{level}:{name}");
            let node = self.placed(&name, pose, Some(mesh), keys.clone());
            self.loose_node(&node)
        };
        let ids: Vec<_> = (1..).zip(&lods.levels).map(far_node).collect();
        keys["extensions"][LOD] = json!({"ids": ids});
        self.used.insert(LOD.into());

        // Engines measure from the middle of a mesh, and no part of it may be too near.
        let size = pose.scale.max_element() * self.units();
        let distances = lods.levels.iter().map(|(_, distance)| f64::from(distance + lods.radius));
        let coverage = distances.clone().map(|distance| {
            let ratio = f64::from(lods.radius) / distance;
            ((COVERAGE * ratio * ratio).min(1.0) * 1e6).round() / 1e6
        });
        // Below the last coverage, nothing would be drawn.
        keys["extras"]["MSFT_screencoverage"] = coverage.chain([0.0]).collect();
        keys["extras"]["hf_lod_distances"] =
            distances.map(|distance| (distance * size * 1e3).round() / 1e3).collect();
        keys
    }
}
