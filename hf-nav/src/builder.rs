use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use hf_grid::{Cell, CellRect, InvalidValue};
use rustc_hash::FxHashMap;

use crate::tile::Scratch;
use crate::walls::passes_through;
use crate::{Agent, Body, Extent, NavError, NavMesh, Tile, widen};

/// The bodies that reach one tile. They are in order of name, whatever order they came in.
type Sources = BTreeMap<Arc<str>, Vec<Arc<Body>>>;

/// Keeps a [`NavMesh`] up to date with named lists of bodies. A change rebuilds only the tiles that it
/// reaches, and the mesh is the same whatever changes led to it.
///
/// ```
/// use hf_nav::{Agent, Area, Body, Builder, Shape};
///
/// let block = |centre, size| Body::solid(Shape::cuboid(centre, size).unwrap(), Area::default());
/// let mut builder = Builder::new(Agent::default());
/// builder.set("yard", [block([0.0, -0.1, 0.0], [60.0, 0.2, 60.0])])?;
/// assert_eq!(builder.update().len(), 100);
///
/// builder.set("crate", [block([3.0, 0.5, 3.0], [1.0; 3])])?;
/// assert_eq!(builder.update(), [[0, 0]]);
/// # Ok::<(), hf_nav::NavError>(())
/// ```
pub struct Builder {
    mesh: NavMesh,
    window: Option<CellRect>,
    named: FxHashMap<Arc<str>, Named>,
    sources: FxHashMap<Cell, Sources>,
    stale: BTreeSet<Cell>,
    scratch: Scratch,
}

/// One name's bodies, and the tiles of the window that they reach.
type Named = (Vec<Arc<Body>>, Vec<Cell>);

impl std::fmt::Debug for Builder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Builder").field("pending", &self.stale.len()).finish_non_exhaustive()
    }
}

impl Builder {
    /// The most tiles that one mesh may have. With cells of 0.1 m, they cover 3.2 km by 3.2 km.
    pub const MAX_TILES: u64 = 1 << 18;

    /// One with no bodies.
    pub fn new(agent: Agent) -> Self {
        Self::within(agent, CellRect::WORLD)
    }

    /// One that builds only some tiles. They are the same as in a mesh of all, so the parts of a world
    /// can be built apart and put together with [`NavMesh::merge`].
    pub fn within(agent: Agent, tiles: CellRect) -> Self {
        Self {
            mesh: NavMesh::new(agent),
            window: Some(tiles),
            named: FxHashMap::default(),
            sources: FxHashMap::default(),
            stale: BTreeSet::new(),
            scratch: Scratch::default(),
        }
    }

    /// Replaces the bodies of a name. An empty list removes them. Fails past [`Self::MAX_TILES`].
    pub fn set(
        &mut self,
        name: &str,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<(), NavError> {
        // A body that is as it was is compared once, and not again in each tile.
        let old = self.named.get(name).map_or(&[][..], |(bodies, _)| bodies);
        let shared = |(at, body): (usize, Body)| {
            old.get(at).filter(|old| ***old == body).cloned().unwrap_or_else(|| Arc::new(body))
        };
        self.put(name.into(), bodies.into_iter().enumerate().map(shared).collect())
    }

    /// Changes the tiles that it builds, as a viewer moves. Those that stay are not built again. Fails past
    /// [`Self::MAX_TILES`], and then has some of each window until it is given another.
    pub fn set_window(&mut self, tiles: Option<CellRect>) -> Result<(), NavError> {
        if std::mem::replace(&mut self.window, tiles) == tiles {
            return Ok(());
        }
        let all = self.named.iter().map(|(name, (bodies, _))| (name.clone(), bodies.clone()));
        let all: BTreeMap<_, _> = all.collect();
        all.into_iter()
            .try_for_each(|(name, bodies)| self.put(name, bodies))
            .inspect_err(|_| self.window = None)
    }

    fn put(&mut self, name: Arc<str>, bodies: Vec<Arc<Body>>) -> Result<(), NavError> {
        let by_tile = self.sort_into_tiles(&bodies)?;
        let (_, old) = self.named.remove(&name).unwrap_or_default();
        for tile in old.into_iter().filter(|tile| !by_tile.contains_key(tile)) {
            self.stale.insert(tile);
            let sources = self.sources.entry(tile).or_default();
            sources.remove(&name);
            if sources.is_empty() {
                self.sources.remove(&tile);
            }
        }
        if !bodies.is_empty() {
            self.named.insert(name.clone(), (bodies, by_tile.keys().copied().collect()));
        }
        for (tile, new) in by_tile {
            let (extent, cell) = (self.extent_read_by(tile), self.mesh.agent().cell);
            let old = self.sources.entry(tile).or_default().entry(name.clone()).or_default();
            let is_alike = |(old, new): (&Arc<Body>, &Arc<Body>)| {
                Arc::ptr_eq(old, new) || old.is_alike_in(new, extent, cell)
            };
            if old.len() != new.len() || !old.iter().zip(&new).all(is_alike) {
                self.stale.insert(tile);
            }
            *old = new;
        }
        Ok(())
    }

    /// Replaces the ladders, each of which joins two points both ways. An end holds to the nearest
    /// ground within [`NavMesh::ladder_reach`]. Fails at a point past 10,000 km.
    pub fn set_ladders(&mut self, ladders: &[[[f32; 3]; 2]]) -> Result<(), NavError> {
        for &value in ladders.as_flattened().as_flattened() {
            InvalidValue::check_place("a ladder's end", value)?;
        }
        self.mesh.ladders = ladders.to_vec();
        Ok(())
    }

    /// How many tiles are waiting for an update.
    pub fn pending(&self) -> usize {
        self.stale.len()
    }

    /// Builds all tiles that are waiting, and returns those that came out different, in order.
    pub fn update(&mut self) -> Vec<Cell> {
        self.update_some(usize::MAX)
    }

    /// Like [`Self::update`], for up to this many tiles. Call it in a loop to show progress, to keep
    /// to a frame's time, or to stop early.
    pub fn update_some(&mut self, most: usize) -> Vec<Cell> {
        let batch: Vec<_> = std::iter::from_fn(|| self.stale.pop_first()).take(most).collect();
        let tiles = self.build(&batch);
        let built = batch.into_iter().zip(tiles);
        built.filter_map(|(at, tile)| self.mesh.replace(at, tile).then_some(at)).collect()
    }

    /// Whether the straight line between two points passes right through a solid, among the bodies whose
    /// names `counts` accepts. A line that ends inside a solid does not. It is meant for short lines, such as
    /// an arm, since it looks in every tile under the rectangle round them.
    pub fn has_wall_between(&self, ends: [[f32; 3]; 2], counts: impl Fn(&str) -> bool) -> bool {
        let tiles = tiles_under(&self.mesh.agent(), ends.map(|end| widen(end).xz()));
        let named = tiles.cells().filter_map(|tile| self.sources.get(&tile)).flatten();
        let bodies = named.filter(|(name, _)| counts(name)).flat_map(|(_, bodies)| bodies);
        passes_through(bodies.map(|body| &**body), ends)
    }

    /// The mesh as of the last update.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The mesh, without the bodies.
    pub fn into_mesh(self) -> NavMesh {
        self.mesh
    }

    /// Builds a tile for any agent whose cells are the same and whose radius is no larger.
    pub(crate) fn tile_for(&self, agent: &Agent, at: Cell, scratch: &mut Scratch) -> Option<Tile> {
        let bodies = self.sources.get(&at)?.values().flatten();
        scratch.build(agent, at, &bodies.map(|body| &**body).collect::<Vec<_>>())
    }

    fn build(&mut self, batch: &[Cell]) -> Vec<Option<Tile>> {
        let agent = self.mesh.agent();
        // Waking threads, and warming their buffers, costs more than a few tiles do.
        #[cfg(feature = "parallel")]
        if batch.len() > 8 && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            let build = |scratch: &mut Scratch, &at: &Cell| self.tile_for(&agent, at, scratch);
            return batch.par_iter().with_min_len(4).map_init(Scratch::default, build).collect();
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        let tiles = batch.iter().map(|&at| self.tile_for(&agent, at, &mut scratch)).collect();
        self.scratch = scratch;
        tiles
    }

    fn sort_into_tiles(
        &self,
        bodies: &[Arc<Body>],
    ) -> Result<FxHashMap<Cell, Vec<Arc<Body>>>, NavError> {
        let check = |tiles: u64| match tiles > Self::MAX_TILES {
            true => Err(NavError::TooManyTiles { tiles, limit: Self::MAX_TILES }),
            false => Ok(()),
        };
        let (agent, mut by_tile) = (self.mesh.agent(), FxHashMap::<_, Vec<_>>::default());
        let mut count = self.sources.len() as u64;
        for body in bodies {
            let [min, max] = body.extent();
            let reach = [min - agent.tile_margin(), max + agent.tile_margin()];
            let Some(tiles) =
                self.window.and_then(|all| tiles_under(&agent, reach).intersection(all))
            else {
                continue;
            };
            check(tiles.area())?;
            for tile in tiles.cells() {
                let list = by_tile.entry(tile).or_default();
                count += u64::from(list.is_empty() && !self.sources.contains_key(&tile));
                list.push(body.clone());
            }
            check(count)?;
        }
        Ok(by_tile)
    }

    fn extent_read_by(&self, tile: Cell) -> Extent {
        let agent = self.mesh.agent();
        let corner = DVec2::from(tile.map(f64::from)) * agent.tile_size();
        [corner - agent.tile_margin(), corner + agent.tile_size() + agent.tile_margin()]
    }
}

pub(crate) fn tiles_under(agent: &Agent, extent: Extent) -> CellRect {
    let tile = |at: DVec2| (at / agent.tile_size()).floor().to_array().map(|at| at as i32);
    CellRect::new(tile(extent[0]), tile(extent[1]))
}
