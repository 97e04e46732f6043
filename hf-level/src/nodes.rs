//! Meshes a scene into named nodes.

use std::ops::ControlFlow;

use hf_grid::{Cell, CellRect, HeightSource, Layer};
use hf_synth::{Collider, FloorRect, ItemId, Mesher, Part, Reconciler};

use crate::material::to_linear;
use crate::{Material, Scene, Terrain};

/// Quads along one side of a terrain node.
const TERRAIN_CHUNK: u32 = 64;
/// Chunks between two reports of progress.
const BATCH: usize = 256;

/// One mesh of a scene, with all that an engine needs to show it and collide with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Unique in the scene, and the same after any edit elsewhere.
    pub name: String,
    /// What it is part of: `terrain`, `connectors`, or `floor:` and a layer's name.
    pub group: String,
    /// Its mesh and colliders.
    pub part: Part,
    /// The material of each of the mesh's ranges.
    pub materials: Vec<Material>,
}

impl Scene {
    /// Meshes the terrain, the floors and the connectors.
    pub fn nodes(&mut self) -> Vec<Node> {
        self.nodes_watched(|_, _| ControlFlow::Continue(())).unwrap_or_default()
    }

    /// Like [`Self::nodes`], and tells `watch` how many chunks are done, and of how many.
    /// Returns `None` if it breaks.
    pub fn nodes_watched(
        &mut self,
        mut watch: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> Option<Vec<Node>> {
        let bounds = self.terrain.iter().map(|terrain| terrain.heights.bounds());
        let quads =
            bounds.map(|samples| CellRect::new(samples.min(), samples.max().map(|c| c - 1)));
        let chunks: Vec<Cell> =
            quads.flat_map(|quads| quads.chunks(TERRAIN_CHUNK).cells()).collect();
        let mut floors = Reconciler::new();
        floors.update_some(&mut self.layers, &self.connectors, 0);
        let total = floors.pending() + chunks.len();

        while floors.pending() > 0 {
            floors.update_some(&mut self.layers, &self.connectors, BATCH);
            watch(total - chunks.len() - floors.pending(), total).continue_value()?;
        }
        let (mut nodes, mut done) = (Vec::new(), total - chunks.len());
        for (terrain, batch) in
            self.terrain.iter().flat_map(|t| chunks.chunks(BATCH).map(move |b| (t, b)))
        {
            nodes.extend(self.terrain_nodes(terrain, batch));
            done += batch.len();
            watch(done, total).continue_value()?;
        }
        nodes.extend(floors.parts().map(|(id, part)| self.floor_node(id, part.clone())));
        Some(nodes)
    }

    fn node(
        &self,
        name: String,
        group: String,
        layer: Option<hf_grid::LayerId>,
        part: Part,
    ) -> Node {
        let material = |surface| match part.mesh.colors.is_empty() {
            true => self.material(layer, surface),
            false => Material::blended(),
        };
        let materials = part.mesh.ranges.iter().map(|range| material(range.surface)).collect();
        Node { name, group, part, materials }
    }

    fn floor_node(&self, id: ItemId, mut part: Part) -> Node {
        if let ItemId::Ground(layer, chunk) = id {
            tint_ground(&self.layers[layer], chunk, &mut part);
        }
        let (layer, group) = match id {
            ItemId::Shell(layer, _) | ItemId::Ground(layer, _) => {
                (Some(layer), format!("floor:{}", self.layers.name(layer)))
            }
            _ => (None, "connectors".to_owned()),
        };
        self.node(id.display(&self.layers).to_string(), group, layer, part)
    }

    fn terrain_nodes(&self, terrain: &Terrain, chunks: &[Cell]) -> Vec<Node> {
        let node = |mesher: &mut Mesher, &[x, z]: &Cell| {
            let (quads, mut part) = (CellRect::of_chunk([x, z], TERRAIN_CHUNK), Part::default());
            part.transform = mesher.terrain(&terrain.heights, quads, &mut part.mesh);
            part.colliders.extend(Collider::from_terrain(&terrain.heights, quads));
            let name = format!("terrain_{x}_{z}");
            (!part.mesh.is_empty()).then(|| self.node(name, "terrain".to_owned(), None, part))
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
}

/// Colours each vertex with the slots' tints, mixed as the filled cells round it mix them.
fn tint_ground(layer: &Layer, chunk: FloorRect, part: &mut Part) {
    let tints = layer.slots().each_ref().map(|slot| slot.tint().map(to_linear));
    let color = |uv: &[f32; 2]| {
        let corner = [0, 1].map(|axis| chunk.cells().min()[axis] + uv[axis] as i32);
        let around = CellRect::new(corner.map(|c| c - 1), corner).cells();
        let (mut sum, mut count) = ([0.0; 3], 0.0);
        for cell in around.filter(|&cell| layer.cells().contains(cell)) {
            for (weight, tint) in layer.paint(cell).weights().into_iter().zip(tints) {
                sum = [0, 1, 2].map(|channel| sum[channel] + weight * tint[channel]);
            }
            count += 1.0;
        }
        vertex_color(sum.map(|channel| channel / count))
    };
    part.mesh.colors = part.mesh.uvs.iter().map(color).collect();
}

fn vertex_color(linear: [f32; 3]) -> [u8; 4] {
    let [r, g, b] = linear.map(|channel| (channel * 255.0).round() as u8);
    [r, g, b, 255]
}
