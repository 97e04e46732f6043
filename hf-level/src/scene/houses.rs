//! The buildings of a scene, and their nodes.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use hf_grid::{Cell, Transform};
use hf_solid::Solids;
use hf_synth::{Building, Lod, Material, Mesh, Part, Surface};

use crate::extent::{Extent, chunk_at, chunks_under, mapped};
use crate::parallel::map_in_order;
use crate::{Memo, Node, Scene};

/// A style in some colours.
#[derive(Clone, Debug)]
pub(crate) struct HouseLook {
    /// The style's name, or the stem of its file.
    pub style: Arc<str>,
    /// The one that has the palette as its texture.
    pub material: Material,
    /// As [`hf_synth::Kit::materials`] gives them.
    pub materials: Arc<[Material]>,
}

/// A building in its place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedBuilding {
    /// Its pieces, from which any level of detail can be merged.
    pub building: Building,
    /// From its own space into the world.
    pub transform: Transform,
    /// The one material of its pieces, of its middle and far levels, and of a mesh with data channels.
    pub material: Material,
    /// What its colliders are made of, whatever its colours.
    pub(crate) style: Arc<str>,
    /// Those of its near level, its doors and its windows.
    materials: Arc<[Material]>,
    footprint: Vec<[[f32; 2]; 2]>,
    /// Whether the ground passes through any of its rooms.
    pub(crate) is_buried: bool,
    /// The solids that carve it.
    carvers: Solids,
}

impl PlacedBuilding {
    pub(crate) fn new(building: Building, transform: Transform, look: HouseLook) -> Self {
        let HouseLook { style, material, materials } = look;
        let (footprint, carvers) = (building.footprint().collect(), Solids::new());
        Self {
            footprint,
            building,
            transform,
            style,
            material,
            materials,
            is_buried: false,
            carvers,
        }
    }

    /// Keeps those that may reach it, if they do.
    pub(crate) fn carve(&mut self, carvers: Solids) {
        if !carvers.is_empty()
            && carvers.carve_part(&mut self.solid_part(self.building.mesh(Lod::Near)))
        {
            self.carvers = carvers;
        }
    }

    /// Whether a solid carves it. Its nodes show that, and its [`building`](Self::building)'s pieces do not.
    pub fn is_carved(&self) -> bool {
        !self.carvers.is_empty()
    }

    /// The height of a storey's floor in the world.
    pub(crate) fn floor_height(&self, storey: usize) -> Option<f32> {
        self.building.rooms().find(|room| room.0 == storey)?;
        let floor = self.building.storey_floor(storey);
        Some((self.transform.origin()[1] + f64::from(floor)) as f32)
    }

    /// Whether the steps of a door are at a point.
    pub(crate) fn has_steps_at(&self, [x, z]: [f64; 2]) -> bool {
        let [x, _, z] = self.transform.to_local([x, 0.0, z]).map(|v| v as f32);
        let steps = &self.footprint[self.building.rooms().count()..];
        steps
            .iter()
            .any(|[min, max]| (min[0]..=max[0]).contains(&x) && (min[1]..=max[1]).contains(&z))
    }

    /// The rectangle round it in the world.
    pub(crate) fn extent(&self) -> Extent {
        let corners = self.footprint.as_flattened().iter();
        let fold = |start, pick: fn(f32, f32) -> f32| {
            corners
                .clone()
                .fold([start; 2], |a, b| [pick(a[0], b[0]), pick(a[1], b[1])])
                .map(f64::from)
        };
        let local = [fold(f32::MAX, f32::min), fold(f32::MIN, f32::max)];
        mapped(local, |point| self.transform.shifted(point).origin())
    }

    /// Whether a point is in it or within `margin` of it, seen from above. Courtyards are not.
    pub(crate) fn covers(&self, point: [f32; 3], margin: f32) -> bool {
        let [x, _, z] = self.transform.to_local(point.map(f64::from)).map(|v| v as f32);
        let between = |at: f32, low: f32, high: f32| low - margin <= at && at <= high + margin;
        self.footprint
            .iter()
            .any(|[min, max]| between(x, min[0], max[0]) && between(z, min[1], max[1]))
    }

    /// A level lid over each of its rooms, which is all that the ground needs to know of it.
    pub(crate) fn ceilings(&self) -> Mesh {
        let mut mesh = Mesh::default();
        for (_, [[west, _, north], [east, y, south]]) in self.building.rooms() {
            let first = mesh.positions.len() as u32;
            let corners = [[west, north], [west, south], [east, south], [east, north]];
            mesh.positions.extend(corners.map(|[x, z]| [x, y, z]));
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        mesh
    }

    /// Its node, with no mesh unless its colliders are made from that.
    pub(crate) fn bare_node(&self, id: &str) -> Node {
        let mesh = if self.is_carved() { self.building.mesh(Lod::Near) } else { Mesh::default() };
        let (part, materials) = (self.solid_part(mesh), vec![self.material.clone()]);
        Node { name: node_name(id), group: "buildings".into(), part, materials }
    }

    /// Its merged node, as [`Scene::building_nodes`] gives it for the building with this ID.
    ///
    /// The near level has a textured material for each row of the palette, and occlusion. The others,
    /// and any with data channels, have the one [`material`](Self::material).
    pub fn node(&self, id: &str, lod: Lod, with_channels: bool) -> Node {
        self.node_from(&Memo::default(), id, lod, with_channels)
    }

    pub(crate) fn node_from(&self, memo: &Memo, id: &str, lod: Lod, with_channels: bool) -> Node {
        let is_textured = lod == Lod::Near && !with_channels;
        let merged = || match with_channels {
            true => self.building.mesh_with_channels(lod),
            false if is_textured => self.building.textured_mesh(lod),
            false => self.building.mesh(lod),
        };
        let finished = |mut mesh: Mesh| {
            if is_textured {
                self.building.bake_occlusion(&mut mesh);
            }
            // A copy has no spare room.
            mesh.clone()
        };
        let part = if self.is_carved() {
            let mut part = self.solid_part(merged());
            part.mesh = finished(part.mesh);
            part
        } else {
            let slot = memo.slot("building", |mut hasher| {
                (lod, with_channels).hash(&mut hasher);
                self.building.write_hash(hasher);
            });
            self.solid_part(slot.mesh(|| finished(merged())))
        };
        let materials = match is_textured {
            true => self.materials_of(&part.mesh),
            false => vec![self.material.clone()],
        };
        Node { name: node_name(id), group: "buildings".into(), part, materials }
    }

    /// The glass of its windows as `windows:ID`, and the leaf of each door as `door:ID:N`, in the group
    /// `fittings:ID`. They have no colliders. A leaf's origin is its hinge, and it stands open.
    pub fn fitting_nodes(&self, id: &str) -> Vec<Node> {
        let windows = (format!("windows:{id}"), self.transform, self.building.windows());
        let hinges = self.building.leaves(&self.transform).into_iter().enumerate();
        let leaf = self.building.kit().leaf();
        let doors =
            hinges.map(|(number, hinge)| (format!("door:{id}:{number}"), hinge, leaf.clone()));
        let node = |(name, transform, mesh): (String, Transform, Mesh)| {
            let mut part = Part::default();
            (part.transform, part.mesh) = (transform, mesh);
            if self.is_carved() {
                self.carve_fitting(&mut part);
            }
            let materials = self.materials_of(&part.mesh);
            let is_shown = !part.mesh.is_empty();
            is_shown.then(|| Node { name, group: format!("fittings:{id}"), part, materials })
        };
        [windows].into_iter().chain(doors).filter_map(node).collect()
    }

    /// Leaves are closed solids, and windows are open sheets.
    fn carve_fitting(&self, part: &mut Part) {
        if part.mesh.uvs.is_empty() {
            self.carvers.carve_open_part(part, &[], (Default::default(), super::TERRAIN_CHUNK));
        } else {
            let light = part.mesh.occlusion.clone();
            self.carvers.carve_part(part);
            part.mesh.occlusion = light;
        }
    }

    /// The material of each range of a textured mesh.
    pub(crate) fn materials_of(&self, mesh: &Mesh) -> Vec<Material> {
        let material = |surface| match surface {
            Surface::Model(row) => self.materials[row as usize].clone(),
            _ => self.material.clone(),
        };
        mesh.ranges.iter().map(|range| material(range.surface)).collect()
    }

    /// One of its meshes with its colliders, as the solids leave them.
    fn solid_part(&self, mesh: Mesh) -> Part {
        let mut part = Part::default();
        (part.transform, part.mesh) = (self.transform, mesh);
        part.colliders = self.building.colliders();
        if self.is_carved() {
            self.carvers.carve_part(&mut part);
        }
        part
    }
}

/// Each house that has the middle of a square inside an earlier one, and that one.
pub(crate) fn overlaps(houses: &[&PlacedBuilding]) -> Vec<[usize; 2]> {
    let (mut near, mut pairs) = (BTreeMap::<Cell, Vec<usize>>::new(), Vec::new());
    for (at, house) in houses.iter().enumerate() {
        let middle = |[min, max]: &[[f32; 2]; 2]| {
            house.transform.to_world([min[0].midpoint(max[0]), 0.0, min[1].midpoint(max[1])])
        };
        let host = house.footprint.iter().map(middle).find_map(|point @ [x, _, z]| {
            let others = near.get(&chunk_at([x, z]))?;
            others.iter().copied().find(|&other| houses[other].covers(point.map(|v| v as f32), 0.0))
        });
        pairs.extend(host.map(|other| [at, other]));
        chunks_under(house.extent())
            .cells()
            .for_each(|chunk| near.entry(chunk).or_default().push(at));
    }
    pairs
}

pub(crate) fn node_name(id: &str) -> String {
    format!("building:{id}")
}

impl Scene {
    /// One merged node for each building, named `building:ID`. [`Self::nodes`] has them at the near
    /// level, without the data channels that ordinary viewers would take for colours.
    pub fn building_nodes(&self, lod: Lod, with_channels: bool) -> Vec<Node> {
        let houses: Vec<_> = self.buildings.iter().collect();
        map_in_order(&houses, |(id, house)| house.node_from(&self.memo, id, lod, with_channels))
    }
}
