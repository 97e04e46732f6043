//! Where structures meet the ground, which a simplified terrain keeps exact.

use std::collections::BTreeSet;

use hf_grid::CellRect;

use super::{Changes, Program};
use crate::Scene;
use crate::extent::{Extent, extent_of_cells, extent_of_cuboid, grown};
use crate::scene::TERRAIN_CHUNK;

/// The metres round a floor or a building that count as its own.
const APRON: f64 = 2.0;

impl Program {
    /// Lists the scene's structures again, and marks the terrain under those that have come or gone.
    pub(super) fn follow_structures(&self, scene: &mut Scene, changes: &mut Changes) {
        let now = self.structures(scene);
        let before = std::mem::replace(&mut scene.structures, now);
        let Some(terrain) = scene.terrain.as_ref().filter(|_| scene.max_error.is_some()) else {
            return;
        };
        let [before, now] = [&before, &scene.structures].map(|all| {
            let quads = all.iter().map(|&extent| terrain.quads_under(extent));
            BTreeSet::from_iter(quads.map(|quads| [quads.min(), quads.max()]))
        });
        for &[min, max] in before.symmetric_difference(&now) {
            changes.cuts.extend(CellRect::new(min, max).grown(1).chunks(TERRAIN_CHUNK).cells());
        }
    }

    /// It needs no ground, so every region has the same list.
    fn structures(&self, scene: &Scene) -> Vec<Extent> {
        let mut built = Vec::from_iter(self.blueprints.iter().map(|(house, _)| house.reach));
        for (_, layer) in scene.layers.iter() {
            let Some(painted) = layer.cells().bounds() else { continue };
            let chunks = layer.chunks().into_iter();
            let parts = chunks.map(|chunk| CellRect::of_chunk(chunk, layer.chunk_size()));
            let parts = parts.filter_map(|cells| cells.intersection(painted));
            built.extend(parts.map(|cells| extent_of_cells(layer, cells)));
        }
        let rooms = scene.connectors.iter().filter_map(|one| one.cuboid(&scene.layers).ok());
        built.extend(rooms.map(|room| extent_of_cuboid(&room)));
        let feet = self.objects.iter().flat_map(|one| one.survey().chain([[one.home(); 2]]));
        built.into_iter().map(|extent| grown(extent, APRON)).chain(feet).collect()
    }
}
