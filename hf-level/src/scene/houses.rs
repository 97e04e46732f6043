//! The buildings of a scene, and their nodes.

use std::collections::BTreeMap;

use hf_grid::{Cell, Transform};
use hf_synth::{Building, Lod, Material, Part};

use crate::extent::{Extent, chunk_at, chunks_under, mapped};
use crate::parallel::map_in_order;
use crate::{Node, Scene};

/// A building in its place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedBuilding {
    /// Its pieces, from which any level of detail can be merged.
    pub building: Building,
    /// From its own space into the world.
    pub transform: Transform,
    /// The one material of all its meshes.
    pub material: Material,
    footprint: Vec<[[f32; 2]; 2]>,
}

impl PlacedBuilding {
    pub(crate) fn new(building: Building, transform: Transform, material: Material) -> Self {
        Self { footprint: building.footprint().collect(), building, transform, material }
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

    pub(crate) fn node(&self, id: &str, lod: Lod, with_channels: bool) -> Node {
        let mut part = Part::default();
        part.transform = self.transform;
        part.mesh = match with_channels {
            true => self.building.mesh_with_channels(lod),
            false => self.building.mesh(lod),
        };
        part.colliders = self.building.colliders();
        Node {
            name: node_name(id),
            group: "buildings".into(),
            part,
            materials: vec![self.material.clone()],
        }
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
        map_in_order(&houses, |(id, house)| house.node(id, lod, with_channels))
    }
}
