//! Keeps the nodes up to date with an evaluation's changes, and logs what an engine has to patch.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use hf_grid::{Cell, CellRect};
use hf_synth::{Item, ItemChange, ItemId, Lod, Reconciler};

use super::Update;
use crate::cutting::Tiling;
use crate::evaluator::{Changes, Delta, Log, View};
use crate::extent::{Extent, extent_of_part, grown, meet, middle};
use crate::ground::Channel;
use crate::parallel::{for_each_in, map_in_order};
use crate::scene::{SHADE_REACH, Structures, TERRAIN_CHUNK, WaterCache, node_name, terrain_name};
use crate::{Node, Scene};

/// The chunks that one piece of work meshes.
const BATCH: usize = 16;
const BUILDING_BATCH: usize = 2;
const FLOOR_BATCH: usize = 2;
/// The tiles whose ground is kept without its shade. A drag shades the same few again and again.
const MOST_BARE: usize = 16;

/// What has to be made again of a tile's nodes.
#[derive(Clone, Copy, Default)]
struct TileWork {
    ground: Option<GroundWork>,
    solids: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GroundWork {
    Shade,
    /// The shade too.
    Mesh,
}

impl TileWork {
    const SHADE: Self = Self { ground: Some(GroundWork::Shade), solids: false };
    const GROUND: Self = Self { ground: Some(GroundWork::Mesh), solids: false };
    const SOLIDS: Self = Self { ground: None, solids: true };
    const ALL: Self = Self { solids: true, ..Self::GROUND };
}

#[derive(Default)]
pub(super) struct Meshes {
    pub nodes: BTreeMap<String, Node>,
    /// The chunks of terrain that were in view when it last heard.
    chunks: Option<CellRect>,
    stale_tiles: BTreeMap<Cell, TileWork>,
    /// The ground of the tiles that have lately been shaded again, from the latest on.
    bare_ground: VecDeque<(Cell, Vec<Node>)>,
    /// A terrain of more samples has no nodes.
    pub most_samples: Option<u64>,
    /// The names of the nodes of each tile's solids.
    solids: BTreeMap<Cell, Vec<String>>,
    water: Vec<String>,
    water_cache: WaterCache,
    floors: Reconciler,
    /// Whether only the floors round a viewer are meshed.
    has_window: bool,
    /// The rectangle round each of their parts.
    floor_extents: BTreeMap<ItemId, Extent>,
    /// Where their parts have changed since they were last all meshed.
    moved_floors: Vec<Extent>,
    /// The parts whose nodes are to be made again.
    stale_floors: BTreeSet<ItemId>,
    /// The names of each building's doors and windows.
    fittings: BTreeMap<String, Vec<String>>,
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
        self.has_window = matches!(view, View::Window(_));
        changes.floors = true;
    }

    /// Marks the chunks of terrain that the changes reach, and those that come into view or leave it.
    pub fn take_in_ground(&mut self, scene: &Scene, changes: &mut Changes) {
        let terrain = scene.terrain.as_ref();
        let (old, now) = (self.chunks, terrain.and_then(|terrain| terrain.chunks()));
        let is_new = std::mem::take(&mut changes.new_terrain);
        let is_all = std::mem::take(&mut changes.terrain_look) || is_new;
        if is_all || old != now {
            let stays =
                |chunk| [old, now].iter().all(|all| all.is_some_and(|all| all.contains(chunk)));
            let either = old.iter().chain(&now).flat_map(CellRect::cells);
            self.mark(either.filter(|&chunk| is_all || !stays(chunk)), TileWork::ALL);
            self.water_cache.sea.retain(|&chunk, _| !is_new && stays(chunk));
            changes.water = true;
            self.chunks = now;
        }
        if is_new {
            self.heights = terrain.map(|terrain| terrain.samples).into_iter().collect();
            self.weights = self.heights.clone();
        } else if let Some(terrain) = terrain.filter(|_| old != now) {
            // Ground that comes into view is new to the engine, even where no edit has touched it.
            let entered = now
                .iter()
                .flat_map(CellRect::cells)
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
        changes.cuts.iter().for_each(|tile| _ = self.water_cache.sea.remove(tile));
        self.mark(changes.cuts.drain(..), TileWork::ALL);
        for extent in changes.shaded.drain(..).filter(|_| !scene.is_unshaded) {
            self.mark_ground_near(scene, extent);
            self.mark_solids_near(scene, extent);
        }
        // Without a window, the reconciler tells of every change to a floor, and more exactly.
        let has_window = self.has_window;
        self.moved_floors.extend(changes.floor_areas.drain(..).filter(|_| has_window));
        for (channel, samples) in changes.ground.drain(..) {
            if channel == Channel::Weights { &mut self.weights } else { &mut self.heights }
                .push(samples);
            // A sample tilts its neighbours' normals, and each of those is a corner of four quads.
            let quads = CellRect::new(samples.grown(2).min(), samples.grown(1).max());
            let chunks = now.and_then(|all| all.intersection(quads.chunks(TERRAIN_CHUNK)));
            self.mark(chunks.iter().flat_map(CellRect::cells), TileWork::GROUND);
            if channel != Channel::Weights && terrain.is_some_and(|all| all.may_have_water(samples))
            {
                chunks
                    .iter()
                    .flat_map(CellRect::cells)
                    .for_each(|at| _ = self.water_cache.sea.remove(&at));
                changes.water = true;
            }
        }
    }

    fn mark(&mut self, tiles: impl IntoIterator<Item = Cell>, work: TileWork) {
        for tile in tiles {
            let known = self.stale_tiles.entry(tile).or_default();
            known.ground = known.ground.max(work.ground);
            known.solids |= work.solids;
        }
    }

    /// Marks the ground that something in an extent may shade.
    fn mark_ground_near(&mut self, scene: &Scene, extent: Extent) {
        let tiles = Tiling::of(scene).touched_by(grown(extent, SHADE_REACH));
        let chunks = self.chunks.and_then(|all| all.intersection(tiles));
        let chunks = chunks.iter().flat_map(CellRect::cells);
        self.mark(chunks.chain(scene.cuts_in(tiles).map(|(tile, _)| tile)), TileWork::SHADE);
    }

    /// The same for solids, which only other cuts shade.
    fn mark_solids_near(&mut self, scene: &Scene, extent: Extent) {
        let is_near = |node: &Node| meet(grown(extent_of_part(&node.part), SHADE_REACH), extent);
        let cuts = scene.cuts_in(Tiling::of(scene).touched_by(grown(extent, SHADE_REACH)));
        let tiles = cuts.map(|(tile, _)| tile);
        self.mark(
            tiles.filter(|&tile| scene.solid_nodes(tile).iter().any(is_near)),
            TileWork::SOLIDS,
        );
    }

    pub fn is_done(&self, changes: &Changes) -> bool {
        let Changes { terrain_look, water, floors, buildings, cuts, carved, .. } = changes;
        self.stale_tiles.is_empty()
            && self.stale_floors.is_empty()
            && self.moved_floors.is_empty()
            && changes.shaded.is_empty()
            && changes.floor_areas.is_empty()
            && buildings.is_empty()
            && cuts.is_empty()
            && carved.is_empty()
            && !(terrain_look | water | floors)
    }

    /// The names of those that have changed since the last update was taken.
    pub fn changed_nodes(&self) -> impl Iterator<Item = &String> {
        self.mesh_log.keys().chain(self.collider_log.keys())
    }

    /// Likewise, the terrain's samples.
    pub fn changed_samples(&self) -> impl Iterator<Item = &CellRect> {
        self.heights.iter().chain(&self.weights)
    }

    pub fn take_update(
        &mut self,
        changes: &mut Changes,
        navigation: Delta<(String, Cell)>,
        is_done: bool,
    ) -> Update {
        Update {
            meshes: self.mesh_log.take(),
            colliders: self.collider_log.take(),
            objects: changes.objects.take(),
            instances: changes.instances.take(),
            heights: std::mem::take(&mut self.heights),
            weights: std::mem::take(&mut self.weights),
            navigation,
            is_done,
        }
    }

    pub fn advance(&mut self, scene: &mut Scene, changes: &mut Changes) {
        self.take_in_ground(scene, changes);
        if changes.floors {
            self.advance_floors(scene, changes);
        } else if !changes.carved.is_empty() {
            let carved = std::mem::take(&mut changes.carved);
            self.mark_floors_near(&carved, 0.0);
        } else if !self.moved_floors.is_empty() {
            let moved = std::mem::take(&mut self.moved_floors);
            if !scene.is_unshaded {
                self.mark_floors_near(&moved, SHADE_REACH);
                moved.into_iter().for_each(|extent| self.mark_ground_near(scene, extent));
            }
        } else if !self.stale_floors.is_empty() {
            self.advance_floor_nodes(scene);
        } else if std::mem::take(&mut changes.water) {
            let nodes = scene.water_nodes_with(CellRect::WORLD, &mut self.water_cache);
            let names = nodes.iter().map(|node| node.name.clone()).collect();
            let old = std::mem::replace(&mut self.water, names);
            self.replace(old, nodes);
        } else if !self.stale_tiles.is_empty() {
            self.advance_terrain(scene);
        } else {
            let batch = std::iter::from_fn(|| changes.buildings.pop_first()).take(BUILDING_BATCH);
            self.advance_buildings(scene, &batch.collect::<Vec<_>>());
        }
    }

    fn advance_terrain(&mut self, scene: &Scene) {
        let batch: Vec<_> =
            std::iter::from_fn(|| self.stale_tiles.pop_first()).take(BATCH).collect();
        let is_remeshed = |tile: Cell| {
            batch
                .iter()
                .any(|&(other, work)| other == tile && work.ground == Some(GroundWork::Mesh))
        };
        self.bare_ground.retain(|&(tile, _)| !is_remeshed(tile));
        let ground = batch.iter().filter(|(_, work)| work.ground.is_some());
        let tiles: Vec<_> = ground.map(|&(tile, _)| tile).collect();
        let (mut nodes, mut names) = (Vec::new(), Vec::new());
        for (&tile, bare) in tiles.iter().zip(map_in_order(&tiles, |&at| self.ground_of(scene, at)))
        {
            if !is_remeshed(tile) {
                self.bare_ground.retain(|&(other, _)| other != tile);
                self.bare_ground.push_front((tile, bare.clone()));
                self.bare_ground.truncate(MOST_BARE);
            }
            names.extend(["", "_cut"].map(|ending| terrain_name(tile) + ending));
            nodes.extend(bare);
        }
        for &(tile, _) in batch.iter().filter(|(_, work)| work.solids) {
            let solids = scene.solid_nodes(tile);
            names.extend(self.solids.remove(&tile).into_iter().flatten());
            let own = solids.iter().map(|node| node.name.clone()).collect();
            self.solids.extend((!solids.is_empty()).then_some((tile, own)));
            nodes.extend_from_slice(solids);
        }
        self.shade_tile_nodes(scene, &mut nodes);
        self.replace(names, nodes);
    }

    /// The nodes of a tile's whole quads and of its cut ones, with no shade.
    fn ground_of(&self, scene: &Scene, tile: Cell) -> Vec<Node> {
        if let Some((_, bare)) = self.bare_ground.iter().find(|known| known.0 == tile) {
            return bare.clone();
        }
        let meshed = scene.terrain.iter().filter(|all| {
            self.chunks.is_some_and(|chunks| chunks.contains(tile))
                && self.most_samples.is_none_or(|most| all.samples.area() <= most)
        });
        let whole = meshed.flat_map(|terrain| scene.terrain_nodes(terrain, &[tile]));
        whole.chain(scene.cut_ground_node(tile)).collect()
    }

    fn shade_tile_nodes(&self, scene: &Scene, nodes: &mut [Node]) {
        if scene.is_unshaded {
            return;
        }
        let tiling = Tiling::of(scene);
        for_each_in(nodes, |node| {
            let tile = tiling.tile_at(middle(extent_of_part(&node.part)));
            let is_ground = node.group == "terrain";
            let structures = is_ground.then(|| self.structures_round(scene, tiling.reach(tile)));
            scene.shade_tile_node(&structures.unwrap_or_default(), node);
        });
    }

    /// All that may shade what lies in an extent. The floors must be done.
    fn structures_round(&self, scene: &Scene, extent: Extent) -> Structures {
        if self.has_window {
            // Those just outside it have no parts.
            return Structures::round(scene, extent);
        }
        let window = grown(extent, SHADE_REACH + 1.0);
        let near = self.floor_extents.iter().filter(|(_, own)| meet(**own, window));
        let part = |(&id, _)| match self.floors.get(id)? {
            Item::Part(part) => Some((id, &**part)),
            _ => None,
        };
        Structures::new(scene, near.filter_map(part), window)
    }

    /// Takes IDs, each with whether its building has the same pieces as before, and so keeps its mesh.
    fn advance_buildings(&mut self, scene: &Scene, batch: &[(String, bool)]) {
        let nodes = map_in_order(batch, |(id, is_alike)| {
            let house = scene.buildings.get(id)?;
            let Some(old) = self.nodes.get(&node_name(id)).filter(|_| *is_alike) else {
                return Some(house.node(id, Lod::Near, false));
            };
            let mut node = old.clone();
            node.part.transform = house.transform;
            node.materials = house.materials_of(&node.part.mesh);
            Some(node)
        });
        for ((id, is_alike), node) in batch.iter().zip(nodes) {
            self.buildings_meshed += u64::from(node.is_some() && !is_alike);
            self.set(node_name(id), node);
            let house = scene.buildings.get(id);
            let fittings = house.map(|house| house.fitting_nodes(id)).unwrap_or_default();
            let old = self.fittings.remove(id).unwrap_or_default();
            let names = fittings.iter().map(|node| node.name.clone()).collect();
            self.fittings.extend(house.is_some().then(|| (id.clone(), names)));
            self.replace(old, fittings);
        }
    }

    fn advance_floors(&mut self, scene: &mut Scene, changes: &mut Changes) {
        for change in self.floors.update_some(&mut scene.layers, &scene.connectors, BATCH).to_vec()
        {
            match change {
                ItemChange::Removed(id) => {
                    self.moved_floors.extend(self.floor_extents.remove(&id));
                    self.orphans.insert(id.display(&scene.layers).to_string());
                }
                ItemChange::Added(id) | ItemChange::Changed(id) => self.note_floor(id, scene),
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
        self.stale_floors.extend(all.filter(is_restyled));
    }

    /// Takes in a part that is new or has changed. Its node waits until its neighbours are known.
    fn note_floor(&mut self, id: ItemId, scene: &Scene) {
        if let Some(Item::Part(part)) = self.floors.get(id) {
            let extent = extent_of_part(part);
            self.moved_floors
                .extend(self.floor_extents.insert(id, extent).into_iter().chain([extent]));
            self.orphans.remove(&id.display(&scene.layers).to_string());
            self.stale_floors.insert(id);
        }
    }

    fn mark_floors_near(&mut self, extents: &[Extent], reach: f64) {
        for (&id, &own) in &self.floor_extents {
            let is_near = |&extent: &Extent| meet(extent, grown(own, reach));
            if !self.stale_floors.contains(&id) && extents.iter().any(is_near) {
                self.stale_floors.insert(id);
            }
        }
    }

    fn advance_floor_nodes(&mut self, scene: &Scene) {
        let ids = std::iter::from_fn(|| self.stale_floors.pop_first()).take(FLOOR_BATCH);
        let named_nodes = map_in_order(&ids.collect::<Vec<_>>(), |&id| {
            let Some(Item::Part(part)) = self.floors.get(id) else { return None };
            let node = match scene.is_unshaded {
                true => scene.floor_node(id, (**part).clone()),
                false => scene.shaded_floor_node(
                    id,
                    part,
                    &self.structures_round(scene, extent_of_part(part)),
                ),
            };
            Some((id.display(&scene.layers).to_string(), node))
        });
        named_nodes.into_iter().flatten().for_each(|(name, node)| self.set(name, node));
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
