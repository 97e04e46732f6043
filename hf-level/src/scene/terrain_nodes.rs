//! The terrain's own meshes: in full or simplified, and for far away.

use hf_grid::{Cell, CellRect, HeightSource, InvalidValue, Transform};
use hf_synth::{Adaptive, Collider, Material, Mesh, Mesher, Part};

use super::blend::{color_terrain, dress_terrain, paint_errors};
use super::nodes::{TERRAIN_CHUNK, terrain_name};
use crate::cutting::Holed;
use crate::extent::meet;
use crate::material::blended;
use crate::parallel::map_in_order;
use crate::{Node, Scene, Terrain};

/// How many times the near mesh's error a far one may have.
const FAR_ERROR: f32 = 8.0;
/// How far a material's share may be from what a far mesh's colours show.
const FAR_PAINT_ERROR: f32 = 0.4;

/// A chunk of terrain for far away. It has the colours of the paint, and no texture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FarTerrain {
    /// The name of the node that it stands in for, and whose space it is in.
    pub name: String,
    /// Its sides are those of that node, so it joins its neighbours whether they are near or far.
    pub mesh: Mesh,
    /// That of its one range.
    pub material: Material,
    /// No sample is more than this many metres from it.
    pub max_error: f32,
}

impl Scene {
    /// Makes [`Self::nodes`] mesh the terrain with as few triangles as keep its paint, and keep it within
    /// this many metres of every sample. It stays exact round floors, buildings and objects. Its colliders
    /// are then those meshes. With `None`, it has every sample. Fails unless it is from 0 to 1,000,000.
    pub fn set_max_error(&mut self, metres: Option<f32>) -> Result<(), InvalidValue> {
        let check = |metres| InvalidValue::check("the greatest error", metres, 0.0..=1e6, "m");
        self.max_error = metres.map(check).transpose()?;
        Ok(())
    }

    /// A coarser mesh for each chunk of a terrain that [is simplified](Self::set_max_error).
    pub fn far_terrain(&self) -> Vec<FarTerrain> {
        let Some((terrain, near_error)) = self.terrain.as_ref().zip(self.max_error) else {
            return Vec::new();
        };
        let max_error = (near_error * FAR_ERROR).min(hf_grid::WORLD_LIMIT);
        let paint_errors = paint_errors(terrain);
        let near =
            Adaptive::new(near_error).with_paint(&terrain.weights).with_paint_errors(&paint_errors);
        let far = |&chunk: &Cell| {
            let quads = CellRect::of_chunk(chunk, TERRAIN_CHUNK);
            let exact = self.exact_samples(terrain, quads);
            let settings = near.with_exact(&exact).coarser_inside(max_error, FAR_PAINT_ERROR);
            let mut mesh = self.with_ground(terrain, chunk, |ground| {
                self.simplified(&mut Mesher::new(), ground, quads, settings)
            });
            let mut material = blended();
            match terrain.materials.is_empty() {
                true => material = self.material(None, hf_synth::Surface::Ground),
                false => {
                    color_terrain(terrain, quads, &mut mesh);
                    mesh.uvs.clear();
                }
            }
            mesh.uvs2.clear();
            let name = terrain_name(chunk);
            (!mesh.is_empty()).then_some(FarTerrain { name, mesh, material, max_error })
        };
        let chunks: Vec<_> = terrain.chunks().iter().flat_map(CellRect::cells).collect();
        map_in_order(&chunks, far).into_iter().flatten().collect()
    }

    pub(crate) fn terrain_nodes(&self, terrain: &Terrain, chunks: &[Cell]) -> Vec<Node> {
        let node = |mesher: &mut Mesher, &chunk: &Cell| {
            let part = self.terrain_part(mesher, terrain, chunk);
            let is_pinned = |ends| self.is_beside_a_cut(terrain, chunk, ends);
            (!part.mesh.is_empty())
                .then(|| self.ground_node(terrain, (chunk, ""), part, &is_pinned))
        };
        #[cfg(feature = "parallel")]
        {
            use rayon::prelude::*;
            chunks.par_iter().map_init(Mesher::new, node).flatten_iter().collect()
        }
        #[cfg(not(feature = "parallel"))]
        {
            let mut mesher = Mesher::new();
            chunks.iter().filter_map(|chunk| node(&mut mesher, chunk)).collect()
        }
    }

    fn terrain_part(&self, mesher: &mut Mesher, terrain: &Terrain, chunk: Cell) -> Part {
        let (quads, mut part) = (CellRect::of_chunk(chunk, TERRAIN_CHUNK), Part::default());
        self.with_ground(terrain, chunk, |ground| {
            let Some(metres) = self.max_error else {
                part.transform = mesher.terrain(ground, quads, &mut part.mesh);
                return part.colliders.extend(Collider::from_terrain(ground, quads));
            };
            let (exact, paint_errors) = (self.exact_samples(terrain, quads), paint_errors(terrain));
            let settings = Adaptive::new(metres).with_paint(&terrain.weights).with_exact(&exact);
            let settings = settings.with_paint_errors(&paint_errors);
            let first = quads.intersection(ground.bounds()).unwrap_or(quads).min();
            let [x, z] = ground.grid().position(first);
            part.transform = Transform::IDENTITY.shifted([x, 0.0, z]);
            part.mesh = self.simplified(mesher, ground, quads, settings);
            part.colliders.push(Collider::from_mesh(&part.mesh));
        });
        part
    }

    fn simplified(
        &self,
        mesher: &mut Mesher,
        ground: &dyn HeightSource,
        quads: CellRect,
        settings: Adaptive,
    ) -> Mesh {
        self.memo.slot("terrain", |hasher| settings.write_hash(ground, quads, hasher)).mesh(|| {
            let mut mesh = Mesh::default();
            let meshed = mesher.adaptive_terrain_with(ground, quads, settings, &mut mesh);
            meshed.expect("the error was checked as it was set");
            mesh
        })
    }

    /// Lends the heights, with a hole at each quad in or round a chunk that has been cut.
    fn with_ground<T>(
        &self,
        terrain: &Terrain,
        chunk: Cell,
        read: impl FnOnce(&dyn HeightSource) -> T,
    ) -> T {
        match self.cuts.get(&chunk) {
            Some(cut) => read(&Holed(&terrain.heights, &cut.replaced)),
            None => read(&terrain.heights),
        }
    }

    /// The corners of some quads that lie under a structure, and so stay vertices.
    pub(crate) fn exact_samples(&self, terrain: &Terrain, quads: CellRect) -> Vec<CellRect> {
        let corners = |quads: CellRect| CellRect::new(quads.min(), quads.max().map(|c| c + 1));
        let (own, all) = (corners(quads), terrain.extent_of(terrain.heights.bounds()));
        let around = terrain.extent_of(own.grown(2));
        let near = self.structures.iter().filter(|&&one| meet(one, around) && meet(one, all));
        near.filter_map(|&one| corners(terrain.quads_under(one)).intersection(own)).collect()
    }

    /// Whether an edge of a chunk's mesh is one that it shares with cut ground.
    fn is_beside_a_cut(&self, terrain: &Terrain, chunk: Cell, [from, to]: [[f32; 3]; 2]) -> bool {
        let Some(cut) = self.cuts.get(&chunk) else { return false };
        let (first, spacing) =
            (CellRect::of_chunk(chunk, TERRAIN_CHUNK).min(), terrain.heights.grid().spacing());
        let quad_beside = |shift: f32| {
            let steps = |axis: usize| from[2 * axis].midpoint(to[2 * axis]) / spacing[axis] + shift;
            [0, 1].map(|axis| first[axis] + steps(axis).floor() as i32)
        };
        [-0.01, 0.01].into_iter().any(|shift| cut.replaced.contains(quad_beside(shift)))
    }

    /// Painted as the terrain is. `ending` follows the chunk's name. An edge for whose ends `is_pinned`
    /// holds stays whole.
    pub(super) fn ground_node(
        &self,
        terrain: &Terrain,
        (chunk, ending): (Cell, &str),
        part: Part,
        is_pinned: &dyn Fn([[f32; 3]; 2]) -> bool,
    ) -> Node {
        let mut node = self.node(terrain_name(chunk) + ending, "terrain".to_owned(), None, part);
        let stays_bare = self.is_unshaded && ending.is_empty();
        if !terrain.materials.is_empty() && !stays_bare {
            let quads = CellRect::of_chunk(chunk, TERRAIN_CHUNK);
            node.materials = dress_terrain(terrain, quads, &mut node.part, is_pinned);
        }
        node
    }
}
