//! Keeps the navigation meshes up to date with a scene. A build is the case in which all is new.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hf_grid::{Cell, CellRect};
use hf_nav::{Agent, Builder, NavError, NavMesh};
use hf_synth::Model;

use super::bodies::{self, Bodies, Solids};
use super::{Navigation, Settings};
use crate::evaluator::{Log, Program};
use crate::extent::{Extent, grown, meet, overlap};
use crate::ground::Watcher;
use crate::scene::TERRAIN_CHUNK;
use crate::{Node, Problem, Scene, Terrain};

/// One part of a scene, whose bodies are replaced together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Ground(Cell),
    Node(String),
    Object(String),
    Instances(String, Cell),
    /// The doors of all layers.
    Doors,
}

impl Source {
    /// That of its bodies in a builder.
    fn name(&self) -> String {
        format!("{self:?}")
    }

    /// Whether a name is that of a floor, a connector, a building or a solid, rather than of a model.
    pub(super) fn is_of_a_node(name: &str) -> bool {
        name.starts_with("Node(")
    }
}

pub(crate) struct Navigator {
    pub settings: Settings,
    /// One for each agent.
    pub(super) builders: Vec<Builder>,
    /// What is to be read from the scene again.
    pub stale: BTreeSet<Source>,
    /// By their models' addresses.
    solids: BTreeMap<usize, Solids>,
}

/// The tiles whose middles are in an extent, so that extents side by side share none.
fn tiles_in(agent: &Agent, extent: Extent) -> Option<CellRect> {
    let limit = f64::from(hf_grid::CELL_LIMIT);
    let [first, end] = extent
        .map(|at| at.map(|v| (v / agent.tile_size() - 0.5).ceil().clamp(-limit, limit) as i32));
    (first[0] < end[0] && first[1] < end[1]).then(|| CellRect::new(first, end.map(|at| at - 1)))
}

impl Settings {
    /// An agent's tiles that reach into the bounds, and have their middles in an extent.
    pub fn tiles(&self, agent: &Agent, within: Extent) -> Option<CellRect> {
        let bounds = grown(self.bounds, agent.tile_size() / 2.0 - 1e-6);
        tiles_in(agent, overlap(bounds, within)?)
    }
}

impl Navigator {
    pub fn new(settings: &Settings) -> Self {
        let builders = settings.agents.iter().map(|(_, agent)| Builder::new(*agent)).collect();
        Self {
            settings: settings.clone(),
            builders,
            stale: BTreeSet::new(),
            solids: BTreeMap::new(),
        }
    }

    /// Builds the tiles of an extent from a finished scene, and gives them to it. `None` if the level has no
    /// navigation.
    pub fn build(
        program: &Program,
        scene: &mut Scene,
        within: Extent,
        progress: Watcher,
    ) -> Result<Option<Self>, Problem> {
        let Some(settings) = &program.navigation else { return Ok(None) };
        let mut navigator = Self::new(settings);
        navigator.follow(settings, within, scene)?;
        let nodes = scene.nodes_off_the_ground();
        let nodes: BTreeMap<_, _> =
            nodes.into_iter().map(|node| (node.name.clone(), node)).collect();
        navigator.outdate_all(scene, &nodes);
        navigator.read(scene, &nodes, usize::MAX)?;
        let total = navigator.pending();
        while !navigator.is_done() {
            navigator.build_tiles(scene, 256, &mut Log::default());
            if progress(1.0 - navigator.pending() as f32 / total as f32).is_break() {
                return Err(Settings::place().cancelled());
            }
        }
        navigator.find_starts(scene);
        Ok(Some(navigator))
    }

    /// Takes settings whose meshes are alike, and the extent that is wanted.
    pub fn follow(
        &mut self,
        settings: &Settings,
        within: Extent,
        scene: &mut Scene,
    ) -> Result<(), Problem> {
        self.settings.clone_from(settings);
        scene.navigation.truncate(settings.agents.len());
        for (at, (builder, (name, agent))) in
            self.builders.iter_mut().zip(&settings.agents).enumerate()
        {
            let tiles = settings.tiles(agent, within);
            blame(builder.set_window(tiles).and_then(|()| builder.set_ladders(&settings.ladders)))?;
            if scene.navigation.len() == at {
                let (agent, mesh) = (name.clone(), NavMesh::new(*agent));
                scene.navigation.push(Navigation {
                    agent,
                    mesh,
                    tiles: CellRect::WORLD,
                    start: None,
                });
            }
            scene.navigation[at].mesh.copy_from(builder.mesh(), &[]);
        }
        Ok(())
    }

    pub fn outdate_all(&mut self, scene: &Scene, nodes: &BTreeMap<String, Node>) {
        let chunks =
            scene.terrain.iter().filter_map(Terrain::chunks).flat_map(|chunks| chunks.cells());
        self.stale.extend(chunks.map(Source::Ground).chain([Source::Doors]));
        self.stale.extend(nodes.keys().cloned().map(Source::Node));
        self.stale.extend(scene.objects.iter().map(|object| Source::Object(object.id.clone())));
        for scatter in &scene.scatter {
            let chunks = scatter.instances.chunks();
            self.stale
                .extend(chunks.map(|(chunk, _)| Source::Instances(scatter.id.clone(), chunk)));
        }
    }

    fn pending(&self) -> usize {
        self.builders.iter().map(Builder::pending).sum()
    }

    pub fn is_done(&self) -> bool {
        self.stale.is_empty() && self.pending() == 0
    }

    /// Does one piece of a live scene's work, and logs the tiles that it changes, by agent.
    pub fn advance(
        &mut self,
        scene: &mut Scene,
        nodes: &BTreeMap<String, Node>,
        log: &mut Log<(String, Cell)>,
    ) -> Result<(), Problem> {
        match self.stale.is_empty() {
            true => self.build_tiles(scene, 16, log),
            false => self.read(scene, nodes, 16)?,
        }
        if self.is_done() {
            self.find_starts(scene);
        }
        Ok(())
    }

    fn build_tiles(&mut self, scene: &mut Scene, most: usize, log: &mut Log<(String, Cell)>) {
        let mut both = self.builders.iter_mut().zip(&mut scene.navigation);
        let Some((builder, own)) = both.find(|(builder, _)| builder.pending() > 0) else { return };
        let changed = builder.update_some(most);
        for &tile in &changed {
            let [existed, exists] =
                [&own.mesh, builder.mesh()].map(|mesh| mesh.tile(tile).is_some());
            log.note((own.agent.clone(), tile), existed, exists);
        }
        own.mesh.copy_from(builder.mesh(), &changed);
    }

    /// Gives the builders the bodies of some stale sources. One that fails stays stale.
    fn read(
        &mut self,
        scene: &Scene,
        nodes: &BTreeMap<String, Node>,
        most: usize,
    ) -> Result<(), Problem> {
        let batch: Vec<_> = self.stale.iter().take(most).cloned().collect();
        let is_wanted = |id: &String| batch.binary_search(&Source::Object(id.clone())).is_ok();
        let has_objects = batch.iter().any(|source| matches!(source, Source::Object(_)));
        let objects = scene.objects.iter().filter(|object| has_objects && is_wanted(&object.id));
        let objects: BTreeMap<_, _> = objects.map(|object| (&object.id, object)).collect();
        for source in &batch {
            let bodies = match source {
                Source::Ground(chunk) => {
                    let terrain = scene.terrain.as_ref().filter(|all| self.needs(all, *chunk));
                    terrain.map(|terrain| bodies::of_ground(&self.settings, terrain, *chunk))
                }
                Source::Node(name) => nodes.get(name).map(|node| self.of_node(scene, node)),
                Source::Object(id) => objects.get(id).and_then(|object| {
                    Some(self.copies(object.model.as_ref()?, std::iter::once(object.affine())))
                }),
                Source::Instances(id, chunk) => {
                    scene.scatter.iter().find(|one| one.id == *id).map(|one| {
                        self.copies(
                            &one.model,
                            one.instances.chunk(*chunk).iter().map(bodies::place_of_instance),
                        )
                    })
                }
                Source::Doors => {
                    let doors = scene.layers.iter().map(|(_, layer)| bodies::doors_of_layer(layer));
                    Some(doors.collect::<Result<Vec<_>, _>>().map(|all| all.concat()))
                }
            };
            let (name, bodies) = (source.name(), blame(bodies.transpose())?.unwrap_or_default());
            for builder in &mut self.builders {
                blame(builder.set(&name, bodies.iter().cloned()))?;
            }
            self.stale.remove(source);
        }
        self.solids.retain(|_, solids| Arc::strong_count(&solids.model) > 1);
        Ok(())
    }

    /// Whether the terrain has a chunk, and that has a say in any tile within the bounds.
    fn needs(&self, terrain: &Terrain, chunk: Cell) -> bool {
        let extent = terrain.extent_of(CellRect::of_chunk(chunk, TERRAIN_CHUNK).grown(1));
        let is_near = |(_, agent): &(_, Agent)| {
            meet(self.settings.bounds, grown(extent, agent.tile_size() + agent.tile_margin()))
        };
        terrain.chunks().is_some_and(|all| all.contains(chunk))
            && self.settings.agents.iter().any(is_near)
    }

    fn of_node(&self, scene: &Scene, node: &Node) -> Bodies {
        let mut all = bodies::of_node(&self.settings, scene, node)?;
        let id = node.name.strip_prefix("building:");
        if let Some((id, house)) = id.and_then(|id| scene.buildings.get_key_value(id)) {
            all.extend(bodies::doors_of_building(id, house)?);
        }
        Ok(all)
    }

    fn copies(
        &mut self,
        model: &Arc<Model>,
        places: impl Iterator<Item = glam::DAffine3>,
    ) -> Bodies {
        let address = Arc::as_ptr(model).addr();
        if !self.solids.contains_key(&address) {
            self.solids.insert(address, Solids::new(&self.settings, model)?);
        }
        self.solids[&address].at(places)
    }
}

fn blame<T>(result: Result<T, NavError>) -> Result<T, Problem> {
    Settings::place().check(result)
}
