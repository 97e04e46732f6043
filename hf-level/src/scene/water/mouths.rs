//! Ends a river where a lake or the sea takes over. Water is see-through, so two sheets in one place
//! would show as a dark patch.

use glam::Vec3;
use hf_grid::HeightSource;
use hf_synth::Mesh;

use crate::Terrain;
use crate::extent::{Extent, holds, in_plan, meet};
use crate::ground::LevelShape;

/// A river that is at most this many metres above still water is level with it.
const LEVEL_WITH: f32 = 0.03;

/// The shapes that have still water, each with the extent that this may cover.
pub(super) fn lakes_of(terrain: &Terrain) -> Vec<(Extent, &LevelShape)> {
    let lakes = terrain.shapes.iter().filter(|shape| shape.water.is_some() && shape.is_still());
    lakes.map(|lake| (lake.berth(terrain.heights.grid()), &**lake)).collect()
}

/// Takes out of a river's sheet the triangles that lie wholly in the sea or in one of the `lakes`.
pub(super) fn end_at_still_water(
    terrain: &Terrain,
    lakes: &[(Extent, &LevelShape)],
    (river, origin): (&LevelShape, [f32; 3]),
    mesh: &mut Mesh,
) {
    let own = river.berth(terrain.heights.grid());
    let lakes: Vec<_> = lakes.iter().filter(|(extent, _)| meet(*extent, own)).collect();
    let is_covered = |&point: &[f32; 3]| {
        let point @ [x, y, z] = (Vec3::from(origin) + Vec3::from(point)).to_array();
        // Only inside its outline is a lake sure to have a sheet.
        let over = lakes.iter().filter(|(extent, lake)| {
            holds(*extent, in_plan(point)) && lake.placed.contains([x, z], 0.0)
        });
        let mut levels = over.filter_map(|(_, lake)| lake.water_at([x, z])).chain(terrain.sea);
        levels.any(|level| y <= level + LEVEL_WITH)
    };
    let covered: Vec<_> = mesh.positions.iter().map(is_covered).collect();
    let shows = |corners: &&[u32; 3]| corners.iter().any(|&corner| !covered[corner as usize]);
    mesh.indices = mesh.indices.as_chunks().0.iter().filter(shows).flatten().copied().collect();
}
