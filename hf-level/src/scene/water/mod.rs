//! The nodes of the sea, lakes and rivers.

mod bed;
mod current;
mod indoors;
mod level_water;
mod meeting;

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect, HeightSource, Transform};
use hf_synth::{Alpha, Material, MaterialRange, Mesh, Part, Surface};

use super::{Node, TERRAIN_CHUNK};
use crate::cutting::Indoors;
use crate::extent::{meet, upward_area};
use crate::ground::LevelShape;
use crate::{Scene, Terrain};
use bed::{Bed, FARTHEST_SHORE, UNKNOWN_DEPTH, murk};
use current::Current;
use meeting::Waters;

/// Quads along one side of a region by default.
pub(crate) const REGION_SIDE: u32 = 1024;
/// No copy of the land that water is traced on is coarser than this many samples a side.
const COARSE_SIDE: usize = 1024;
/// How much water hides of what is under it, at its shore and where it is deep.
const ALPHAS: [f32; 2] = [0.15, 1.0];

/// What a live scene keeps from one meshing of its water to the next.
#[derive(Default)]
pub(crate) struct WaterCache {
    /// The sea's triangles over each chunk of the terrain. One must be removed when its ground
    /// or its rooms change.
    pub sea: BTreeMap<Cell, Vec<[Cell; 3]>>,
    /// The level that those were made for.
    sea_level: Option<f32>,
    material: Option<Material>,
}

/// Some water's triangles, before their vertices have anything but positions.
struct Sheet<'a> {
    name: String,
    /// Where the positions count from. Its height is 0.
    origin: [f32; 3],
    mesh: Mesh,
    /// The sea has none.
    shape: Option<&'a LevelShape>,
    /// The vertices from this one on are of the sea beyond the ground that has been evaluated.
    open_from: usize,
}

impl Scene {
    /// The sea over some samples, and the water of each shape. Water that is level is meshed only in
    /// the chunks of those samples.
    pub(crate) fn water_nodes(&self, samples: CellRect) -> Vec<Node> {
        self.water_nodes_with(samples, &mut WaterCache::default())
    }

    pub(crate) fn water_nodes_with(&self, samples: CellRect, cache: &mut WaterCache) -> Vec<Node> {
        let Some(terrain) = &self.terrain else { return Vec::new() };
        let (mut sheets, waters) = (shapes_sheets(terrain), Waters::of(terrain));
        for Sheet { origin, mesh, shape, .. } in &mut sheets {
            let Some(shape) = shape else { continue };
            let neighbours = waters.round(shape);
            neighbours.lower_rim(mesh, *origin);
            if !shape.is_still() {
                neighbours.end_river(mesh, *origin);
            }
            neighbours.tuck_under(mesh, *origin);
            keep_inside(mesh, *origin, terrain);
            if shape.is_still() {
                level_water::simplify_lake(self, terrain, samples, *origin, mesh);
            }
            self.keep_outdoors(mesh, *origin);
        }
        if std::mem::replace(&mut cache.sea_level, terrain.sea) != terrain.sea {
            cache.sea.clear();
        }
        let sea = level_water::sea(self, terrain, samples, &mut cache.sea);
        let wet = sea.into_iter().chain(sheets).filter(|sheet| !sheet.mesh.is_empty());
        let node = |sheet| {
            self.water_node(terrain, sheet, cache.material.get_or_insert_with(Material::water))
        };
        wet.map(node).collect()
    }

    /// `clear` is the material that it has unless the level gives `shallow_water` a texture.
    fn water_node(&self, terrain: &Terrain, sheet: Sheet, clear: &Material) -> Node {
        let Sheet { name, origin, mut mesh, shape, open_from } = sheet;
        let [mut material, deep] =
            ["shallow_water", "deep_water"].map(|name| self.palette.preset(name));
        let mut colors = [Vec3::ONE; 2];
        if material.texture.is_none() {
            // Water looks darker than its colour, since little of the light comes back out of it.
            colors = [Vec3::from(material.mean_color()), Vec3::from(deep.mean_color()) * 0.6];
            material = clear.clone();
            material.name = "shallow_water".to_owned();
        }
        material.alpha = Alpha::Blend;

        let current = shape.and_then(|shape| Current::of(&shape.placed));
        for (vertex, &point) in mesh.positions.iter().enumerate() {
            let point = Vec3::from(origin) + Vec3::from(point);
            let bed = Bed { terrain, level: point.y };
            let sample = bed.nearest_sample(point.xz());
            let [depth, shore] = match vertex < open_from {
                true => [bed.depth(sample), bed.distance_to_shore(sample)],
                false => [UNKNOWN_DEPTH, FARTHEST_SHORE],
            };
            let color = colors[0].lerp(colors[1], murk(depth));
            let alpha = ALPHAS[0] + (ALPHAS[1] - ALPHAS[0]) * murk(depth);
            mesh.colors
                .push([color.x, color.y, color.z, alpha].map(|part| (part * 255.0 + 0.5) as u8));
            mesh.uvs.push(point.xz().into());
            mesh.uvs2.push([depth, shore]);
            let flow = current.as_ref().map(|current| current.at(point.xz()) * murk(depth).sqrt());
            mesh.flow.push(flow.unwrap_or_default().into());
        }
        mesh.normals = vec![[0.0, 1.0, 0.0]; mesh.positions.len()];
        let indices = 0..mesh.indices.len() as u32;
        mesh.ranges.push(MaterialRange { surface: Surface::Water, indices });
        let mut part = Part::default();
        (part.transform, part.mesh) = (Transform::IDENTITY.shifted(origin.map(f64::from)), mesh);
        Node { name, group: "water".to_owned(), part, materials: vec![material] }
    }
}

/// The water of each shape, but for any that repeats an earlier one's.
fn shapes_sheets(terrain: &Terrain) -> Vec<Sheet<'_>> {
    let mut sheets = Vec::<Sheet>::new();
    for shape in &terrain.shapes {
        let Some(water) = shape.water.as_ref().filter(|water| !water.indices().is_empty()) else {
            continue;
        };
        if sheets.iter().any(|other| other.shape.is_some_and(|other| other.water == shape.water)) {
            continue;
        }
        // A shape in a snapshot may have the ID of a later one.
        let mut name = format!("water:{}", shape.id);
        while sheets.iter().any(|other| other.name == name) {
            name.push('+');
        }
        let mut mesh = Mesh::default();
        (mesh.positions, mesh.indices) = (water.positions().to_vec(), water.indices().to_vec());
        sheets.push(Sheet {
            name,
            origin: water.origin(),
            mesh,
            shape: Some(shape),
            open_from: usize::MAX,
        });
    }
    sheets
}

/// Ends a sheet of water at the terrain's edge.
fn keep_inside(mesh: &mut Mesh, origin: [f32; 3], terrain: &Terrain) {
    let (grid, bounds) = (terrain.heights.grid(), terrain.heights.bounds());
    let [min, max] = [bounds.min(), bounds.max()].map(|corner| grid.position(corner));
    for (point, axis) in (0..mesh.positions.len()).flat_map(|point| [(point, 0), (point, 1)]) {
        let [least, most] = [min, max].map(|end| (end[axis] - f64::from(origin[2 * axis])) as f32);
        mesh.positions[point][2 * axis] = mesh.positions[point][2 * axis].clamp(least, most);
    }
    retain_triangles(mesh, |corners| upward_area(corners) > 0.0);
}

fn retain_triangles(mesh: &mut Mesh, keeps: impl Fn([[f32; 3]; 3]) -> bool) {
    let is_kept =
        |triangle: &&[u32; 3]| keeps(triangle.map(|index| mesh.positions[index as usize]));
    mesh.indices = mesh.indices.as_chunks().0.iter().filter(is_kept).flatten().copied().collect();
}

impl Terrain {
    /// How many samples round a region its water reads. A triangle may reach over the border, and the
    /// largest are those of lakes that were found on a coarse copy of the land.
    pub(crate) fn water_margin(&self) -> u32 {
        let ([width, depth], [dx, dz]) =
            (self.heights.bounds().size(), self.heights.grid().spacing());
        let stride = width.max(depth).div_ceil(COARSE_SIDE).next_power_of_two() as f32;
        ((stride * dx.max(dz) / dx.min(dz)).ceil() as u32 + 2).min(TERRAIN_CHUNK)
    }

    /// Whether the ground at some samples may be under any water, or beside it.
    pub(crate) fn may_have_water(&self, samples: CellRect) -> bool {
        self.sea.is_some() || self.may_have_fresh_water(samples)
    }

    /// Whether any water may have to keep out of a room.
    pub(crate) fn may_flood(&self, room: &Indoors) -> bool {
        self.sea.is_some_and(|level| room.is_crossed_by(level))
            || self.may_have_fresh_water(room.quads)
    }

    fn may_have_fresh_water(&self, samples: CellRect) -> bool {
        // A lake is simplified a chunk at a time, from all the ground of that.
        let chunks = samples.grown(self.water_margin()).chunks(TERRAIN_CHUNK);
        let [first, last] =
            [chunks.min(), chunks.max()].map(|at| CellRect::of_chunk(at, TERRAIN_CHUNK));
        let extent = self.extent_of(first.union(last).grown(1));
        let is_near = |shape: &LevelShape| meet(shape.berth(self.heights.grid()), extent);
        self.shapes.iter().any(|shape| shape.water.is_some() && is_near(shape))
    }
}
