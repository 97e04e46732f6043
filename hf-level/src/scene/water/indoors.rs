//! Keeps water out of the rooms under dry land. A sheet of water goes on under its shore, where nothing
//! else shows it.

use glam::{Vec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect, CellSet, HeightSource};
use hf_synth::Mesh;

use super::bed::Bed;
use super::retain_triangles;
use crate::Scene;
use crate::scene::TERRAIN_CHUNK;

impl Scene {
    /// The quads of the rooms that water at some level would run through, in a chunk and just outside it.
    fn rooms_crossed(&self, chunk: Cell, level: f32) -> impl Iterator<Item = CellRect> {
        let rooms = self.cuts.get(&chunk).into_iter().flat_map(|cut| &cut.indoors);
        rooms.filter(move |room| room.is_crossed_by(level)).map(|room| room.quads)
    }

    /// Those of them that are under dry land.
    pub(super) fn dry_quads(&self, chunk: Cell, bed: Bed) -> CellSet {
        let quads = self.rooms_crossed(chunk, bed.level).flat_map(|quads| quads.cells());
        quads.filter(|&quad| bed.is_dry(quad)).collect()
    }

    /// Takes out of a sheet of water the triangles whose middles are in such a quad.
    pub(super) fn keep_outdoors(&self, mesh: &mut Mesh, origin: [f32; 3]) {
        let Some(terrain) = self.terrain.as_ref().filter(|_| !self.cuts.is_empty()) else { return };
        retain_triangles(mesh, |corners| {
            let middle =
                Vec3::from(origin) + corners.into_iter().map(Vec3::from).sum::<Vec3>() / 3.0;
            let (quad, _) = terrain.heights.grid().locate(middle.xz().to_array());
            let chunk = CellRect::from(quad).chunks(TERRAIN_CHUNK).min();
            !(self.rooms_crossed(chunk, middle.y).any(|room| room.contains(quad))
                && Bed { terrain, level: middle.y }.is_dry(quad))
        });
    }
}
