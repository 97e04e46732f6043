//! Carves floors, connectors and buildings with the level's solids.

use hf_grid::Cell;
use hf_solid::Solids;
use hf_synth::{ItemId, Material, Mesh, Part, parts_near};

use super::{CheckedSolid, Surroundings, Tiling};
use crate::Scene;
use crate::document::Spared;
use crate::extent::{Extent, extent_of_part, grown, meet, overlap, union};
use crate::scene::TERRAIN_CHUNK;

impl CheckedSolid {
    pub fn cuts(&self, structures: Spared) -> bool {
        self.carves && !self.def.keys().spare.contains(&structures)
    }
}

impl Scene {
    /// What carves one kind of structure within an extent.
    pub(crate) fn carvers(&self, structures: Spared, extent: Extent) -> Solids {
        let mut carvers = Solids::new();
        for solid in
            self.solids.iter().filter(|solid| solid.cuts(structures) && solid.meets(extent))
        {
            solid
                .within(self, grown(extent, 1.0))
                .into_iter()
                .for_each(|one| _ = carvers.carve(one));
        }
        carvers
    }

    /// Carves a chunk of a floor, or a connector. The faces that this leaves are the tiles'.
    pub(crate) fn carve_floor(&self, id: ItemId, part: &mut Part) {
        if !self.solids.iter().any(|solid| solid.cuts(Spared::Floors)) {
            return;
        }
        let extent = extent_of_part(part);
        let near = self.solids.iter().filter(|solid| solid.cuts(Spared::Floors));
        let Some(reached) = reached(near.map(|solid| &**solid), extent) else { return };
        let others =
            if is_sheet(id) { Vec::new() } else { self.closed_floors(grown(reached, 1.0)) };
        let others = others.iter().filter(|(other, _)| *other != id);
        let others: Vec<_> = others.map(|(_, part)| (part.transform, &part.mesh)).collect();
        let chunks = (Tiling::of(self).grid, TERRAIN_CHUNK);
        self.carvers(Spared::Floors, extent).carve_open_part(part, &others, chunks);
    }

    fn closed_floors(&self, window: Extent) -> Vec<(ItemId, Part)> {
        let mut parts = parts_near(&self.layers, &self.connectors, window);
        parts.retain(|(id, _)| !is_sheet(*id));
        // A live scene's layers are in the order in which they came.
        parts.sort_by_cached_key(|(id, _)| id.display(&self.layers).to_string());
        parts
    }
}

/// A floor with a heightmap has no inside.
fn is_sheet(id: ItemId) -> bool {
    matches!(id, ItemId::Ground(..))
}

/// Round all of an extent that some solids reach.
fn reached<'a>(solids: impl Iterator<Item = &'a CheckedSolid>, extent: Extent) -> Option<Extent> {
    let near = solids.filter(|solid| meet(solid.extent, extent));
    near.flat_map(|solid| &solid.windows)
        .filter_map(|&window| overlap(window, extent))
        .reduce(union)
}

/// The faces that each solid leaves in the floors of a tile, with their material.
pub(super) fn linings<'a>(
    around: Surroundings<'a>,
    tile: Cell,
) -> Vec<(&'a CheckedSolid, Material, Mesh)> {
    let (scene, tiling) = (around.scene, Tiling::of(around.scene));
    let cutting =
        || around.solids.iter().map(|solid| &**solid).filter(|solid| solid.cuts(Spared::Floors));
    let reached =
        reached(cutting(), tiling.reach(tile)).filter(|&reached| around.obstacles.meet(reached));
    let Some(reached) = reached else { return Vec::new() };
    let (floors, mut carvers, mut owners) =
        (scene.closed_floors(grown(reached, 1.0)), Solids::new(), Vec::new());
    for solid in cutting() {
        for one in solid.within(scene, tiling.reach(tile)) {
            carvers.carve(one);
            owners.push(solid);
        }
    }
    let meshes: Vec<_> = floors.iter().map(|(_, part)| (part.transform, &part.mesh)).collect();
    let dressed = |lining: hf_solid::Lining| {
        let (solid, (floor, surface)) = (owners[lining.solid], lining.like);
        let layer = if let ItemId::Shell(layer, _) = floors[floor].0 { Some(layer) } else { None };
        let own = solid.def.keys().material.map(|_| solid.material.clone());
        (solid, own.unwrap_or_else(|| scene.material(layer, surface)), lining.mesh)
    };
    carvers.linings(&meshes, tiling.grid, tiling.quads(tile)).into_iter().map(dressed).collect()
}
