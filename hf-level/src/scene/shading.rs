//! Bakes occlusion into the nodes of floors, solids and the ground.
//!
//! A node is shaded by exactly those neighbours whose extents come within [`SHADE_REACH`] of its own.
//! So a build, a region and a live scene agree, as long as each knows of at least those.

use std::collections::BTreeMap;
use std::hash::Hash;

use hf_grid::{Cell, HeightSource, Transform};
use hf_synth::{GroundShade, ItemId, Mesh, Part, parts_near};

use super::TERRAIN_CHUNK;
use crate::cutting::Tiling;
use crate::extent::{Extent, chunks_under, extent_of_mesh, extent_of_part, grown, meet};
use crate::{Memo, Node, Scene, Terrain};

/// Nothing is darkened by what is farther away than this many metres, seen from above.
pub(crate) const SHADE_REACH: f64 = 5.0;
/// A structure that lies over more squares of the index than this is tried for every node instead.
const MOST_SQUARES: u64 = 64;

/// The floors, connectors and buildings that may shade some nodes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Structures {
    all: Vec<Structure>,
    /// Places in `all`, by the squares that they lie over. The large ones are under `None`.
    index: BTreeMap<Option<Cell>, Vec<usize>>,
}

#[derive(Clone, Debug)]
struct Structure {
    /// A building has none, and shades only the ground.
    id: Option<ItemId>,
    transform: Transform,
    /// Its positions and indices alone.
    mesh: Mesh,
    extent: Extent,
}

impl Structures {
    /// Some parts of floors, and those of a scene's buildings that meet a window.
    pub fn new<'a>(
        scene: &Scene,
        floors: impl IntoIterator<Item = (ItemId, &'a Part)>,
        window: Extent,
    ) -> Self {
        let mut structures = Self::default();
        for (id, part) in floors.into_iter().filter(|(id, _)| !matches!(id, ItemId::Ground(..))) {
            let mut mesh = Mesh::default();
            (mesh.positions, mesh.indices) =
                (part.mesh.positions.clone(), part.mesh.indices.clone());
            structures.add(Some(id), part.transform, mesh);
        }
        for house in scene.buildings.values().filter(|house| meet(house.extent(), window)) {
            structures.add(None, house.transform, house.ceilings());
        }
        structures
    }

    /// All that may shade what lies in an extent. It meshes those floors.
    pub fn round(scene: &Scene, extent: Extent) -> Self {
        let window = grown(extent, SHADE_REACH + 1.0);
        let floors = parts_near(&scene.layers, &scene.connectors, window);
        Self::new(scene, floors.iter().map(|(id, part)| (*id, part)), window)
    }

    fn add(&mut self, id: Option<ItemId>, transform: Transform, mesh: Mesh) {
        let extent = extent_of_mesh(&transform, &mesh);
        let squares: Vec<_> = match chunks_under(extent) {
            squares if squares.area() > MOST_SQUARES => vec![None],
            squares => squares.cells().map(Some).collect(),
        };
        squares.into_iter().for_each(|at| self.index.entry(at).or_default().push(self.all.len()));
        self.all.push(Structure { id, transform, mesh, extent });
    }

    fn meeting(&self, window: Extent) -> impl Iterator<Item = &Structure> {
        let mut found: Vec<usize> = match chunks_under(window) {
            squares if squares.area() > MOST_SQUARES => (0..self.all.len()).collect(),
            squares => {
                let keys = squares.cells().map(Some).chain([None]);
                keys.filter_map(|key| self.index.get(&key)).flatten().copied().collect()
            }
        };
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|at| &self.all[at]).filter(move |one| meet(one.extent, window))
    }

    /// Shades a chunk of a layer, or a connector. A floor with a heightmap keeps the second UVs of its
    /// blend image.
    pub fn shade_floor(&self, memo: &Memo, id: ItemId, part: &mut Part) {
        if !matches!(id, ItemId::Ground(..)) {
            let near = self.meeting(grown(extent_of_part(part), SHADE_REACH));
            let floors = near.filter(|other| other.id.is_some_and(|other| other != id));
            shade(memo, part, floors.map(|one| (one.transform, &one.mesh)));
        }
    }
}

impl Scene {
    /// Shades a chunk of the terrain, what is left of its cut quads, or the faces of a tile's solids.
    pub(crate) fn shade_tile_node(&self, structures: &Structures, node: &mut Node) {
        let part = &mut node.part;
        match self.terrain.as_ref().filter(|_| node.group == "terrain") {
            Some(terrain) => self.shade_ground(terrain, structures, part),
            None => {
                let window = grown(extent_of_part(part), SHADE_REACH);
                shade(&self.memo, part, self.cut_meshes(window, true));
            }
        }
    }

    fn shade_ground(&self, terrain: &Terrain, structures: &Structures, part: &mut Part) {
        let ([x, y, z], spacing) = (part.transform.origin(), terrain.heights.grid().spacing());
        let size = span_of_second_uvs(&part.mesh)
            .unwrap_or(spacing.map(|metres| metres * TERRAIN_CHUNK as f32));
        let window = grown([[x, z], [x + f64::from(size[0]), z + f64::from(size[1])]], SHADE_REACH);
        let mut shade = GroundShade::new(part.transform, size);
        structures.meeting(window).for_each(|one| shade.add(&one.transform, &one.mesh));
        self.cut_meshes(window, false).for_each(|(place, mesh)| shade.add(&place, mesh));

        part.mesh.occlusion = shade.bake(|[across, down]| {
            let point = [x + f64::from(across), z + f64::from(down)].map(|metres| metres as f32);
            Some(self.terrain_height(point)? - y as f32)
        });
        if part.mesh.occlusion.is_some() && part.mesh.uvs2.is_empty() {
            part.mesh.uvs2 =
                part.mesh.positions.iter().map(|[x, _, z]| [x / size[0], z / size[1]]).collect();
        }
    }

    /// The faces of solids that meet a window, and perhaps what they have left of the ground.
    fn cut_meshes(
        &self,
        window: Extent,
        with_ground: bool,
    ) -> impl Iterator<Item = (Transform, &Mesh)> {
        let cuts = self.cuts_in(Tiling::of(self).touched_by(window));
        let meshes = cuts.flat_map(move |(_, cut)| {
            let faces = cut.nodes.iter().map(|node| &node.part.mesh);
            faces.chain(with_ground.then_some(&cut.ground)).map(|mesh| (cut.transform, mesh))
        });
        meshes.filter(move |(place, mesh)| {
            !mesh.is_empty() && meet(extent_of_mesh(place, mesh), window)
        })
    }
}

fn shade<'a>(memo: &Memo, part: &mut Part, others: impl Iterator<Item = (Transform, &'a Mesh)>) {
    let others: Vec<_> = others.collect();
    let slot = memo.slot("shaded", |mut hasher| {
        for (place, mesh) in [(part.transform, &part.mesh)].iter().chain(&others) {
            let [x, y, z] = place.axes();
            [x, y, z, place.origin()].map(|vector| vector.map(f64::to_bits)).hash(&mut hasher);
            mesh.write_hash(hasher);
        }
    });
    let mut mesh = std::mem::take(&mut part.mesh);
    part.mesh = slot.mesh(|| {
        mesh.bake_occlusion(&part.transform, others);
        mesh
    });
}

/// The metres along x and z over which a chunk's second UVs run from 0 to 1. At the terrain's edge that
/// is less than a whole chunk.
fn span_of_second_uvs(mesh: &Mesh) -> Option<[f32; 2]> {
    let span = |axis: usize| {
        let vertices = mesh.uvs2.iter().zip(&mesh.positions);
        let (uv, position) = vertices.max_by(|a, b| a.0[axis].total_cmp(&b.0[axis]))?;
        (uv[axis] > 0.0).then(|| position[2 * axis] / uv[axis])
    };
    Some([span(0)?, span(1)?])
}
