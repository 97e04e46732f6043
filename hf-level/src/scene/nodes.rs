//! Meshes a scene into named nodes.

use hf_grid::{Cell, CellRect, Layer, LayerStack};
use hf_synth::{FloorRect, ItemId, Lod, Material, Part, Reconciler};

use super::blend::vertex_color;
use super::{Node, Structures};
use crate::extent::EVERYWHERE;
use crate::parallel::{for_each_in, map_in_order};
use crate::{Progress, Scene, Terrain};

/// Quads along one side of a terrain node.
pub(crate) const TERRAIN_CHUNK: u32 = 64;
/// Chunks between two reports of progress.
const BATCH: usize = 256;

impl Scene {
    /// Meshes the terrain, the solids, the water, the floors, the connectors and the buildings, with
    /// their [occlusion](hf_synth::Mesh::occlusion).
    pub fn nodes(&self) -> Vec<Node> {
        self.nodes_watched(()).unwrap_or_default()
    }

    /// Like [`Self::nodes`], and reports its progress. Returns `None` if that cancels it.
    pub fn nodes_watched(&self, mut progress: impl Progress) -> Option<Vec<Node>> {
        let chunks: Vec<Cell> =
            self.terrain.iter().filter_map(Terrain::chunks).flat_map(|all| all.cells()).collect();
        // A reconciler takes the layers' dirty chunks, which may be another's.
        let (mut floors, mut layers) = (Reconciler::new(), LayerStack::new());
        if self.shared_nodes.is_none() {
            layers = self.layers.clone();
            floors.update_some(&mut layers, &self.connectors, 0);
        }
        let before_buildings = floors.pending() + chunks.len();
        let total = before_buildings + self.buildings.len();

        let mut report = |done: usize| progress.report(done as f32 / total as f32).continue_value();
        while floors.pending() > 0 {
            // Each call looks at every layer, so there must not be many.
            floors.update_some(&mut layers, &self.connectors, BATCH.max(total / 32));
            report(before_buildings - chunks.len() - floors.pending())?;
        }
        let own_structures = self
            .shared_structures
            .is_none()
            .then(|| Structures::new(self, floors.parts(), EVERYWHERE));
        let structures = self.shared_structures.iter().chain(&own_structures).next()?;
        let (mut nodes, mut done) = (Vec::new(), before_buildings - chunks.len());
        for (terrain, batch) in
            self.terrain.iter().flat_map(|t| chunks.chunks(BATCH).map(move |b| (t, b)))
        {
            nodes.extend(self.terrain_nodes(terrain, batch));
            done += batch.len();
            report(done)?;
        }
        nodes.extend(self.cuts.keys().flat_map(|&tile| self.cut_nodes(tile)));
        for batch in nodes.chunks_mut(BATCH) {
            for_each_in(batch, |node| self.shade_tile_node(structures, node));
            report(done)?;
        }
        match &self.shared_nodes {
            Some(shared) => nodes.extend_from_slice(shared),
            None => nodes.extend(self.water_nodes(CellRect::WORLD)),
        }
        for batch in floors.parts().collect::<Vec<_>>().chunks(BATCH / 4) {
            let shaded =
                map_in_order(batch, |&(id, part)| self.shaded_floor_node(id, part, structures));
            nodes.extend(shaded.into_iter().flatten());
            report(done)?;
        }
        for batch in self.buildings.iter().collect::<Vec<_>>().chunks(BATCH / 4) {
            nodes.extend(map_in_order(batch, |(id, house)| {
                house.node_from(&self.memo, id, Lod::Near, false)
            }));
            nodes.extend(batch.iter().flat_map(|(id, house)| house.fitting_nodes(id)));
            done += batch.len();
            report(done)?;
        }
        Some(nodes)
    }

    /// The nodes that navigation needs. It reads the terrain's heights for itself, and needs no mesh of a
    /// building.
    pub(crate) fn nodes_off_the_ground(&self) -> Vec<Node> {
        let mut nodes: Vec<_> = self.cuts.keys().flat_map(|&tile| self.cut_nodes(tile)).collect();
        nodes.extend(self.buildings.iter().map(|(id, house)| house.bare_node(id)));
        if let Some(shared) = &self.shared_nodes {
            nodes.extend_from_slice(shared);
            return nodes;
        }
        let mut floors = Reconciler::new();
        floors.update(&mut self.layers.clone(), &self.connectors);
        nodes.extend(floors.parts().filter_map(|(id, part)| self.floor_node(id, part.clone())));
        nodes.extend(self.water_nodes(CellRect::WORLD));
        nodes
    }

    pub(super) fn node(
        &self,
        name: String,
        group: String,
        layer: Option<hf_grid::LayerId>,
        part: Part,
    ) -> Node {
        let material = |surface| match part.mesh.colors.is_empty() {
            true => self.material(layer, surface),
            false => crate::material::blended(),
        };
        let materials = part.mesh.ranges.iter().map(|range| material(range.surface)).collect();
        Node { name, group, part, materials }
    }

    pub(crate) fn shaded_floor_node(
        &self,
        id: ItemId,
        part: &Part,
        structures: &Structures,
    ) -> Option<Node> {
        let mut node = self.floor_node(id, part.clone())?;
        structures.shade_floor(&self.memo, id, &mut node.part);
        Some(node)
    }

    /// `None` if solids have carved all of it away.
    pub(crate) fn floor_node(&self, id: ItemId, mut part: Part) -> Option<Node> {
        if let ItemId::Ground(layer, chunk) = id {
            tint_ground(&self.layers[layer], chunk, &mut part);
        }
        self.carve_floor(id, &mut part);
        let (layer, group) = match id {
            ItemId::Shell(layer, _) | ItemId::Ground(layer, _) => {
                (Some(layer), format!("floor:{}", self.layers.name(layer)))
            }
            _ => (None, "connectors".to_owned()),
        };
        let mut node = self.node(id.display(&self.layers).to_string(), group, layer, part);
        if let ItemId::Connector(ends) = id
            && let Some(look) = self.connector_looks.get(&ends)
        {
            node.materials.fill(look.material.clone());
        }
        (!node.part.mesh.is_empty()).then_some(node)
    }
}

pub(crate) fn terrain_name([x, z]: Cell) -> String {
    format!("terrain_{x}_{z}")
}

impl Terrain {
    /// The chunks that have quads.
    pub(crate) fn chunks(&self) -> Option<CellRect> {
        Some(quads_of(self.samples)?.chunks(TERRAIN_CHUNK))
    }
}

pub(super) fn quads_of(samples: CellRect) -> Option<CellRect> {
    (samples.area() > 1).then(|| CellRect::new(samples.min(), samples.max().map(|c| c - 1)))
}

/// Colours each vertex with the slots' tints, mixed as the filled cells round it mix them.
fn tint_ground(layer: &Layer, chunk: FloorRect, part: &mut Part) {
    let tints = layer.slots().each_ref().map(|slot| {
        let [r, g, b, _] = slot.tint();
        Material::new("", [r, g, b]).color
    });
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
