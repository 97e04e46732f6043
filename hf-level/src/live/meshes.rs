//! Keeps the nodes up to date with an evaluation's changes, and logs what an engine has to patch.

use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, CellRect};
use hf_synth::{Item, ItemChange, ItemId, Lod, Reconciler};

use super::Update;
use crate::evaluator::{Changes, Log, View};
use crate::ground::Channel;
use crate::parallel::map_in_order;
use crate::scene::node_name;
use crate::scene::{TERRAIN_CHUNK, terrain_name};
use crate::{Node, Scene};

/// The chunks that one piece of work meshes.
const BATCH: usize = 16;
const BUILDING_BATCH: usize = 2;

#[derive(Default)]
pub(super) struct Meshes {
    pub nodes: BTreeMap<String, Node>,
    /// The chunks of terrain that were in view when it last heard.
    chunks: Option<CellRect>,
    stale_chunks: BTreeSet<Cell>,
    /// A terrain of more samples has no nodes.
    pub most_samples: Option<u64>,
    water: Vec<String>,
    floors: Reconciler,
    /// Nodes that go once the floors are done, unless a layer that was added again has them too.
    orphans: BTreeSet<String>,
    pub buildings_meshed: u64,
    /// What has not been reported yet. It outlasts an update that fails.
    mesh_log: Log<String>,
    collider_log: Log<String>,
    heights: Vec<CellRect>,
    weights: Vec<CellRect>,
}

impl Meshes {
    pub fn set_view(&mut self, view: View, changes: &mut Changes) {
        self.floors.set_window(if let View::Window(extent) = view { Some(extent) } else { None });
        changes.floors = true;
    }

    /// Marks the chunks of terrain that the changes reach, and those that come into view or leave it.
    pub fn take_in_ground(&mut self, scene: &Scene, changes: &mut Changes) {
        let terrain = scene.terrain.as_ref();
        let (old, now) = (self.chunks, terrain.map(|terrain| terrain.chunks()));
        let is_new = std::mem::take(&mut changes.new_terrain);
        let is_all = std::mem::take(&mut changes.terrain_look) || is_new;
        if is_all || old != now {
            let stays =
                |chunk| [old, now].iter().all(|all| all.is_some_and(|all| all.contains(chunk)));
            let either = old.iter().chain(&now).flat_map(CellRect::cells);
            self.stale_chunks.extend(either.filter(|&chunk| is_all || !stays(chunk)));
            self.chunks = now;
        }
        if is_new {
            self.heights = terrain.map(|terrain| terrain.samples).into_iter().collect();
            self.weights = self.heights.clone();
        } else if let Some(terrain) = terrain.filter(|_| old != now) {
            // Ground that comes into view is new to the engine, even where no edit has touched it.
            let entered = terrain
                .chunks()
                .cells()
                .filter(|&chunk| old.is_none_or(|old| !old.contains(chunk)));
            for quads in entered.map(|chunk| CellRect::of_chunk(chunk, TERRAIN_CHUNK)) {
                let samples = CellRect::new(
                    quads.min(),
                    terrain.samples.clamp_cell(quads.max().map(|c| c + 1)),
                );
                self.heights.push(samples);
                self.weights.push(samples);
            }
        }
        for (channel, samples) in changes.ground.drain(..) {
            if channel == Channel::Weights { &mut self.weights } else { &mut self.heights }
                .push(samples);
            // A sample tilts its neighbours' normals, and each of those is a corner of four quads.
            let quads = CellRect::new(samples.grown(2).min(), samples.grown(1).max());
            let chunks = now.and_then(|all| all.intersection(quads.chunks(TERRAIN_CHUNK)));
            self.stale_chunks.extend(chunks.iter().flat_map(CellRect::cells));
        }
    }

    pub fn is_done(&self, changes: &Changes) -> bool {
        let Changes { terrain_look, water, floors, buildings, .. } = changes;
        self.stale_chunks.is_empty() && buildings.is_empty() && !(terrain_look | water | floors)
    }

    pub fn take_update(&mut self, changes: &mut Changes, is_done: bool) -> Update {
        Update {
            meshes: self.mesh_log.take(),
            colliders: self.collider_log.take(),
            objects: changes.objects.take(),
            instances: changes.instances.take(),
            heights: std::mem::take(&mut self.heights),
            weights: std::mem::take(&mut self.weights),
            is_done,
        }
    }

    pub fn advance(&mut self, scene: &mut Scene, changes: &mut Changes) {
        self.take_in_ground(scene, changes);
        if changes.floors {
            self.advance_floors(scene, changes);
        } else if std::mem::take(&mut changes.water) {
            let nodes: Vec<_> =
                scene.terrain.iter().flat_map(|all| scene.water_nodes(all)).collect();
            let names = nodes.iter().map(|node| node.name.clone()).collect();
            let old = std::mem::replace(&mut self.water, names);
            self.replace(old, nodes);
        } else if !self.stale_chunks.is_empty() {
            self.advance_terrain(scene);
        } else {
            let batch = std::iter::from_fn(|| changes.buildings.pop_first()).take(BUILDING_BATCH);
            self.advance_buildings(scene, &batch.collect::<Vec<_>>());
        }
    }

    fn advance_terrain(&mut self, scene: &Scene) {
        let mut chunks: Vec<_> =
            std::iter::from_fn(|| self.stale_chunks.pop_first()).take(BATCH).collect();
        let names = chunks.iter().copied().map(terrain_name).collect();
        chunks.retain(|&chunk| self.chunks.is_some_and(|all| all.contains(chunk)));
        let meshed = scene.terrain.iter();
        let meshed =
            meshed.filter(|all| self.most_samples.is_none_or(|most| all.samples.area() <= most));
        let nodes = meshed.flat_map(|terrain| scene.terrain_nodes(terrain, &chunks)).collect();
        self.replace(names, nodes);
    }

    /// Takes IDs, each with whether its building has the same pieces as before, and so keeps its mesh.
    fn advance_buildings(&mut self, scene: &Scene, batch: &[(String, bool)]) {
        let nodes = map_in_order(batch, |(id, is_alike)| {
            let house = scene.buildings.get(id)?;
            let Some(old) = self.nodes.get(&node_name(id)).filter(|_| *is_alike) else {
                return Some(house.node(id, Lod::Near, false));
            };
            let mut node = old.clone();
            (node.part.transform, node.materials) = (house.transform, vec![house.material.clone()]);
            Some(node)
        });
        for ((id, is_alike), node) in batch.iter().zip(nodes) {
            self.buildings_meshed += u64::from(node.is_some() && !is_alike);
            self.set(node_name(id), node);
        }
    }

    fn advance_floors(&mut self, scene: &mut Scene, changes: &mut Changes) {
        for change in self.floors.update_some(&mut scene.layers, &scene.connectors, BATCH).to_vec()
        {
            match change {
                ItemChange::Removed(id) => {
                    _ = self.orphans.insert(id.display(&scene.layers).to_string())
                }
                ItemChange::Added(id) | ItemChange::Changed(id) => self.copy_floor(id, scene),
            }
        }
        changes.floors = self.floors.pending() > 0;
        if changes.floors {
            return;
        }
        std::mem::take(&mut self.orphans).into_iter().for_each(|name| self.set(name, None));
        let restyled = std::mem::take(&mut changes.restyled);
        let is_restyled = |id: &ItemId| match id {
            ItemId::Shell(layer, _) | ItemId::Ground(layer, _) => restyled.contains(layer),
            ItemId::Connector(ends) => restyled.contains(&ends[0].layer),
            _ => false,
        };
        let all = self.floors.parts().map(|(id, _)| id).take_while(|_| !restyled.is_empty());
        all.filter(is_restyled)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| self.copy_floor(id, scene));
    }

    fn copy_floor(&mut self, id: ItemId, scene: &Scene) {
        if let Some(Item::Part(part)) = self.floors.get(id) {
            let node = scene.floor_node(id, (**part).clone());
            self.orphans.remove(&node.name);
            self.set(node.name.clone(), Some(node));
        }
    }

    /// Replaces the nodes of these names.
    fn replace(&mut self, mut names: Vec<String>, nodes: Vec<Node>) {
        for node in nodes {
            names.retain(|name| *name != node.name);
            self.set(node.name.clone(), Some(node));
        }
        names.into_iter().for_each(|name| self.set(name, None));
    }

    fn set(&mut self, name: String, node: Option<Node>) {
        let both = [self.nodes.get(&name), node.as_ref()];
        let [old, new] = both.map(|node| {
            node.map(|n| (n.part.transform, &n.part.mesh, &n.materials, &n.part.blend))
        });
        self.mesh_log.compare(|| name.clone(), old, new);
        let solid = both.map(|node| node.filter(|node| !node.part.colliders.is_empty()));
        let [old, new] =
            solid.map(|node| node.map(|node| (node.part.transform, &node.part.colliders)));
        self.collider_log.compare(|| name.clone(), old, new);
        match node {
            Some(node) => self.nodes.insert(name, node),
            None => self.nodes.remove(&name),
        };
    }
}
