//! Meshes a scene into named nodes.

use hf_grid::{Cell, CellRect, HeightSource, InvalidValue, Layer, LayerStack, Transform};
use hf_sdf::WaterSurface;
use hf_synth::{
    Collider, FloorRect, ItemId, Lod, Material, MaterialRange, Mesher, Part, Reconciler, Surface,
};

use super::Node;
use super::blend::{dress_terrain, vertex_color};
use crate::parallel::map_in_order;
use crate::{Progress, Scene, Terrain};

/// Quads along one side of a terrain node.
pub(crate) const TERRAIN_CHUNK: u32 = 64;
/// Chunks between two reports of progress.
const BATCH: usize = 256;

impl Scene {
    /// Makes [`Self::nodes`] mesh the terrain with as few triangles as keep its paint, and keep it within
    /// this many metres of every sample. Its colliders are then those meshes. With `None`, each quad has two
    /// triangles. Fails unless it is from 0 to 1,000,000.
    pub fn set_max_error(&mut self, metres: Option<f32>) -> Result<(), InvalidValue> {
        let check = |metres| InvalidValue::check("the greatest error", metres, 0.0..=1e6, "m");
        self.max_error = metres.map(check).transpose()?;
        Ok(())
    }

    /// Meshes the terrain, the water, the floors, the connectors and the buildings.
    pub fn nodes(&self) -> Vec<Node> {
        self.nodes_watched(()).unwrap_or_default()
    }

    /// Like [`Self::nodes`], and reports its progress. Returns `None` if that cancels it.
    pub fn nodes_watched(&self, mut progress: impl Progress) -> Option<Vec<Node>> {
        let chunks: Vec<Cell> =
            self.terrain.iter().flat_map(|terrain| terrain.chunks().cells()).collect();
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
        let (mut nodes, mut done) = (Vec::new(), before_buildings - chunks.len());
        for (terrain, batch) in
            self.terrain.iter().flat_map(|t| chunks.chunks(BATCH).map(move |b| (t, b)))
        {
            nodes.extend(self.terrain_nodes(terrain, batch));
            done += batch.len();
            report(done)?;
        }
        match &self.shared_nodes {
            Some(shared) => nodes.extend_from_slice(shared),
            None => nodes.extend(self.terrain.iter().flat_map(|terrain| self.water_nodes(terrain))),
        }
        nodes.extend(floors.parts().map(|(id, part)| self.floor_node(id, part.clone())));
        for batch in self.buildings.iter().collect::<Vec<_>>().chunks(BATCH / 4) {
            nodes.extend(map_in_order(batch, |(id, house)| house.node(id, Lod::Near, false)));
            done += batch.len();
            report(done)?;
        }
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
            false => crate::material::blended(),
        };
        let materials = part.mesh.ranges.iter().map(|range| material(range.surface)).collect();
        Node { name, group, part, materials }
    }

    pub(crate) fn floor_node(&self, id: ItemId, mut part: Part) -> Node {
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

    pub(crate) fn water_nodes(&self, terrain: &Terrain) -> Vec<Node> {
        let mut sheets: Vec<_> =
            terrain.sea.iter().map(|(_, sheet)| ("sea".to_owned(), sheet)).collect();
        for shape in &terrain.shapes {
            let is_new = |sheet: &&WaterSurface| sheets.iter().all(|(_, other)| other != sheet);
            if let Some(sheet) =
                shape.water.as_ref().filter(|s| !s.indices().is_empty()).filter(is_new)
            {
                // A shape in a snapshot may have the ID of a later one.
                let mut name = format!("water:{}", shape.id);
                while sheets.iter().any(|(other, _)| *other == name) {
                    name.push('+');
                }
                sheets.push((name, sheet));
            }
        }
        let node = |(name, sheet): (String, &WaterSurface)| {
            let (mut part, origin) = (Part::default(), sheet.origin());
            part.transform = Transform::IDENTITY.shifted(origin.map(f64::from));
            let mesh = &mut part.mesh;
            (mesh.positions, mesh.indices) = (sheet.positions().to_vec(), sheet.indices().to_vec());
            keep_inside(mesh, origin, terrain);
            mesh.normals = vec![[0.0, 1.0, 0.0]; mesh.positions.len()];
            mesh.uvs =
                mesh.positions.iter().map(|[x, _, z]| [origin[0] + x, origin[2] + z]).collect();
            mesh.ranges.push(MaterialRange {
                surface: Surface::Water,
                indices: 0..mesh.indices.len() as u32,
            });
            self.node(name, "water".to_owned(), None, part)
        };
        sheets.into_iter().map(node).filter(|node| !node.part.mesh.is_empty()).collect()
    }

    pub(crate) fn terrain_nodes(&self, terrain: &Terrain, chunks: &[Cell]) -> Vec<Node> {
        let node = |mesher: &mut Mesher, &[x, z]: &Cell| {
            let (quads, mut part) = (CellRect::of_chunk([x, z], TERRAIN_CHUNK), Part::default());
            if let Some(metres) = self.max_error {
                let Terrain { heights, weights, .. } = terrain;
                let meshed = mesher.adaptive_painted_terrain(
                    heights,
                    weights,
                    quads,
                    metres,
                    &mut part.mesh,
                );
                part.transform = meshed.expect("the error was checked as it was set");
                part.colliders.push(Collider::from_mesh(&part.mesh));
            } else {
                part.transform = mesher.terrain(&terrain.heights, quads, &mut part.mesh);
                part.colliders.extend(Collider::from_terrain(&terrain.heights, quads));
            }
            let mut node = self.node(terrain_name([x, z]), "terrain".to_owned(), None, part);
            if !terrain.materials.is_empty() {
                node.materials = dress_terrain(terrain, quads, &mut node.part.mesh);
            }
            Some(node).filter(|node| !node.part.mesh.is_empty())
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

/// Ends a sheet of water at the terrain's edge.
fn keep_inside(mesh: &mut hf_synth::Mesh, origin: [f32; 3], terrain: &Terrain) {
    let (grid, bounds) = (terrain.heights.grid(), terrain.heights.bounds());
    let [min, max] = [bounds.min(), bounds.max()].map(|corner| grid.position(corner));
    for (point, axis) in (0..mesh.positions.len()).flat_map(|point| [(point, 0), (point, 1)]) {
        let [least, most] = [min, max].map(|end| (end[axis] - f64::from(origin[2 * axis])) as f32);
        mesh.positions[point][2 * axis] = mesh.positions[point][2 * axis].clamp(least, most);
    }
    let faces_up = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        (b[2] - a[2]) * (c[0] - a[0]) > (b[0] - a[0]) * (c[2] - a[2])
    };
    mesh.indices = mesh.indices.as_chunks().0.iter().filter(faces_up).flatten().copied().collect();
}

pub(crate) fn terrain_name([x, z]: Cell) -> String {
    format!("terrain_{x}_{z}")
}

impl Terrain {
    /// The chunks that have quads.
    pub(crate) fn chunks(&self) -> CellRect {
        CellRect::new(self.samples.min(), self.samples.max().map(|c| c - 1)).chunks(TERRAIN_CHUNK)
    }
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
