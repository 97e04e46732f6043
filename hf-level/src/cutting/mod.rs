//! What solids, floors, bridges and tunnels make of the ground.
//!
//! The world is cut a tile at a time. Each tile gathers the solids that reach it, in this order: the
//! works of roads and pads, the hollows of floors and buildings, and the level's own solids. Long things
//! are made only as far as the tile needs them, so nothing here depends on ground that is far away.

mod cut;
mod hollows;
mod indoors;
mod recent;
mod retaining;
mod roadworks;
mod solid;
mod structures;
mod tiling;

pub(crate) use cut::{Cut, Holed};
pub(crate) use indoors::Indoors;
pub(crate) use recent::RecentCuts;
pub(crate) use solid::{CheckedSolid, Form};
pub(crate) use tiling::Tiling;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource, Heightfield};
use hf_solid::{Solid, Solids};
use hf_synth::{Collider, Material, Mesh, Part, Surface};

use crate::check::Obstacles;
use crate::extent::Extent;
use crate::ground::LevelShape;
use crate::{Node, Scene};

/// The materials of what a level has without asking for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WorksLooks {
    /// Of bridges, tunnels and retaining walls.
    pub stone: Option<Material>,
    /// Of the ground where a floor has cut it.
    pub dirt: Option<Material>,
}

/// All that may reach a tile.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub obstacles: &'a Obstacles,
    /// The terrain's roads and pads, in order.
    pub works: &'a [Arc<LevelShape>],
    /// Those of the level's solids that do, in order.
    pub solids: &'a [Arc<CheckedSolid>],
}

/// A tile's solids, each with the ID of the item that it is part of and with its material.
struct Gathering<'a> {
    window: Extent,
    solids: Solids,
    /// A hollow has no ID.
    looks: Vec<(Option<&'a str>, Material)>,
}

impl<'a> Gathering<'a> {
    fn add(&mut self, id: &'a str, material: &Material, solids: impl IntoIterator<Item = Solid>) {
        self.extend((Some(id), material), Solids::add, solids);
    }

    fn extend(
        &mut self,
        (id, material): (Option<&'a str>, &Material),
        push: fn(&mut Solids, Solid) -> &mut Solids,
        solids: impl IntoIterator<Item = Solid>,
    ) {
        for solid in solids {
            push(&mut self.solids, solid);
            self.looks.push((id, material.clone()));
        }
    }
}

impl Surroundings<'_> {
    /// `None` if nothing changes the tile.
    pub fn cut(self, tile: Cell, recent: Option<&RecentCuts>) -> Option<Cut> {
        let (scene, tiling) = (self.scene, Tiling::of(self.scene));
        let mut all =
            Gathering { window: tiling.reach(tile), solids: Solids::new(), looks: Vec::new() };
        let mut indoors = Vec::new();
        if let Some(terrain) = &scene.terrain {
            roadworks::gather(self, terrain, &mut all);
            let walled = retaining::gather(self, terrain, &mut all);
            indoors = hollows::gather(self, terrain, &walled, &mut all);
            indoors.retain_mut(|room| {
                let near = room.quads.intersection(tiling.quads(tile).grown(1));
                near.inspect(|&near| room.quads = near).is_some()
            });
            indoors.dedup();
        }
        for solid in self.solids {
            let push = match (solid.carves, solid.def.keys().material) {
                (false, _) => Solids::add,
                (true, None) => Solids::carve,
                (true, Some(_)) => Solids::carve_lined,
            };
            all.extend((Some(solid.id()), &solid.material), push, solid.within(scene, all.window));
        }
        if all.solids.is_empty() {
            return None;
        }
        // One sample has no quads.
        let no_ground =
            Heightfield::default().with_grid(tiling.grid).with_bounds(CellRect::from([0, 0]));
        let ground: &dyn HeightSource =
            scene.terrain.as_ref().map_or(&no_ground, |terrain| &terrain.heights);
        let mut chunk = match recent {
            Some(recent) => recent.cut(all.solids, ground, tiling.quads(tile)),
            None => all.solids.cut(ground, tiling.quads(tile)),
        };

        let mut showing: BTreeSet<_> =
            chunk.showing.iter().filter_map(|&step| all.looks[step].0).collect();
        let mut by_item = BTreeMap::<Option<&str>, Dressed>::new();
        for (owner, mesh) in std::mem::take(&mut chunk.faces) {
            let material = |step: u32| &all.looks[step as usize].1;
            by_item.entry(all.looks[owner].0).or_default().append(mesh, material);
        }
        for (solid, material, mesh) in structures::linings(self, tile) {
            showing.insert(solid.id());
            by_item.entry(Some(solid.id())).or_default().append(mesh, |_| &material);
        }
        let nodes =
            by_item.into_iter().map(|(id, faces)| faces.node(id, tile, chunk.transform)).collect();
        let showing = showing.into_iter().map(str::to_owned).collect();
        Cut::new(chunk, nodes, showing, indoors, tiling.grid)
    }
}

/// Faces whose surfaces are places in a list of materials.
#[derive(Default)]
struct Dressed {
    mesh: Mesh,
    materials: Vec<Material>,
}

impl Dressed {
    fn append<'a>(&mut self, mut mesh: Mesh, material_of: impl Fn(u32) -> &'a Material) {
        for range in &mut mesh.ranges {
            let Surface::Solid(step) = range.surface else { continue };
            let material = material_of(step);
            let known = self.materials.iter().position(|known| known == material);
            range.surface = Surface::Solid(known.unwrap_or(self.materials.len()) as u32);
            self.materials.extend(known.is_none().then(|| material.clone()));
        }
        self.mesh.append(&mesh);
    }

    /// With one range for each material.
    fn node(self, id: Option<&str>, [x, z]: Cell, transform: hf_grid::Transform) -> Node {
        let (mut part, Self { mut mesh, materials }) = (Part::default(), self);
        let (indices, mut ranges) =
            (std::mem::take(&mut mesh.indices), std::mem::take(&mut mesh.ranges));
        ranges.sort_by_key(|range| range.surface);
        for alike in ranges.chunk_by(|a, b| a.surface == b.surface) {
            let start = mesh.indices.len() as u32;
            for range in alike {
                mesh.indices
                    .extend(&indices[range.indices.start as usize..range.indices.end as usize]);
            }
            let indices = start..mesh.indices.len() as u32;
            mesh.ranges.push(hf_synth::MaterialRange { surface: alike[0].surface, indices });
        }
        (part.colliders, part.mesh, part.transform) =
            (vec![Collider::from_mesh(&mesh)], mesh, transform);
        let (name, group) = match id {
            Some(id) => (format!("solid:{id}:{x},{z}"), format!("solid:{id}")),
            None => (format!("terrain_{x}_{z}_earth"), "earth".to_owned()),
        };
        Node { name, group, part, materials }
    }
}
