use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect};

use crate::builder::tiles_under;
use crate::tile::Corner;
use crate::{Agent, Area, Tile, narrow};

/// Where one agent can walk, as convex polygons in square tiles. The agent's middle may be anywhere on
/// them, since they keep its radius from every wall. Clones share their tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct NavMesh {
    agent: Agent,
    pub(crate) tiles: BTreeMap<Cell, Arc<Tile>>,
    pub(crate) ladders: Vec<[[f32; 3]; 2]>,
    /// How many of the tiles' areas have each cost, by its bits. A search needs the least.
    costs: BTreeMap<u32, usize>,
}

/// Names a polygon until its tile changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PolygonId {
    pub(crate) tile: Cell,
    pub(crate) index: u32,
}

/// One convex polygon of a [`NavMesh`].
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a> {
    pub(crate) id: PolygonId,
    pub(crate) tile: &'a Tile,
    cell: f64,
}

/// A point on a [`NavMesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Where the agent's feet are.
    pub position: [f32; 3],
    /// The polygon under them.
    pub polygon: PolygonId,
}

/// A way from one polygon to another that is not a walk.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// What the agent does there.
    pub kind: LinkKind,
    /// Where it starts.
    pub from: Place,
    /// Where it ends.
    pub to: Place,
}

/// What an agent does at a [`Link`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// It jumps down from a ledge, and cannot come back that way.
    Drop,
    /// It climbs, either way.
    Ladder,
}

impl NavMesh {
    /// One with no tiles.
    pub fn new(agent: Agent) -> Self {
        Self { agent, tiles: BTreeMap::new(), ladders: Vec::new(), costs: BTreeMap::new() }
    }

    /// Who it is for.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The tile at an index, if there is anywhere to stand in it.
    pub fn tile(&self, at: Cell) -> Option<&Tile> {
        self.tiles.get(&at).map(|tile| &**tile)
    }

    /// The indices of its tiles, in order.
    pub fn tiles(&self) -> impl Iterator<Item = Cell> {
        self.tiles.keys().copied()
    }

    /// Takes over the tiles and the ladders of another part of the same world. Returns false, and
    /// takes nothing, if that is for another agent.
    pub fn merge(&mut self, other: &Self) -> bool {
        if self.agent == other.agent {
            other.tiles.iter().for_each(|(&at, tile)| _ = self.put(at, Some(tile.clone())));
            for ladder in &other.ladders {
                if !self.ladders.contains(ladder) {
                    self.ladders.push(*ladder);
                }
            }
        }
        self.agent == other.agent
    }

    /// Makes the ladders and some tiles the same as in a mesh for the same agent. With what
    /// [`Builder::update`](crate::Builder::update) returns, it keeps a game's own copy current.
    pub fn copy_from(&mut self, other: &Self, tiles: &[Cell]) {
        self.ladders.clone_from(&other.ladders);
        tiles.iter().for_each(|&at| _ = self.put(at, other.tiles.get(&at).cloned()));
    }

    /// The polygon of an ID.
    pub fn polygon(&self, id: PolygonId) -> Option<Polygon<'_>> {
        let tile = self.tile(id.tile).filter(|tile| (id.index as usize) < tile.polygons.len())?;
        Some(Polygon { id, tile, cell: self.agent.cell })
    }

    /// All polygons, a tile at a time.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.polygons_in(CellRect::WORLD)
    }

    /// The polygons of some tiles.
    pub fn polygons_in(&self, tiles: CellRect) -> impl Iterator<Item = Polygon<'_>> {
        let ([min_x, min_z], [max_x, max_z]) = (tiles.min(), tiles.max());
        // Tiles are in order of x, so each step leaps to the next column that has any.
        let column_from = move |x: i32| {
            let (&[x, _], _) = self.tiles.range([x, i32::MIN]..).next()?;
            (x <= max_x).then_some(x)
        };
        let columns = std::iter::successors(column_from(min_x), move |x| column_from(x + 1));
        let (cell, tiles) =
            (self.agent.cell, columns.flat_map(move |x| self.tiles.range([x, min_z]..=[x, max_z])));
        tiles.flat_map(move |(&at, tile)| {
            (0..tile.polygons.len() as u32).map(move |index| Polygon {
                id: PolygonId { tile: at, index },
                tile,
                cell,
            })
        })
    }

    /// The polygons of the tiles that are within a distance of a point, seen from above.
    pub(crate) fn polygons_near(
        &self,
        at: DVec2,
        within: f64,
    ) -> impl Iterator<Item = Polygon<'_>> {
        self.polygons_in(tiles_under(&self.agent, [at - within, at + within]))
    }

    /// The square metres that its polygons cover, seen from above.
    pub fn square_metres(&self) -> f64 {
        self.polygons().map(|polygon| polygon.square_metres()).sum()
    }

    /// Returns whether that changes anything.
    pub(crate) fn replace(&mut self, at: Cell, tile: Option<Tile>) -> bool {
        self.tile(at) != tile.as_ref() && self.put(at, tile.map(Arc::new))
    }

    fn put(&mut self, at: Cell, tile: Option<Arc<Tile>>) -> bool {
        for area in tile.iter().flat_map(|tile| &tile.areas) {
            *self.costs.entry(area.cost().to_bits()).or_default() += 1;
        }
        let old = match tile {
            Some(tile) => self.tiles.insert(at, tile),
            None => self.tiles.remove(&at),
        };
        for area in old.iter().flat_map(|tile| &tile.areas) {
            self.costs.entry(area.cost().to_bits()).and_modify(|count| *count -= 1);
        }
        self.costs.retain(|_, count| *count > 0);
        true
    }

    pub(crate) fn least_cost(&self) -> f64 {
        self.costs.keys().next().map_or(1.0, |&bits| f32::from_bits(bits).min(1.0).into())
    }
}

impl PolygonId {
    /// The tile that it is in.
    pub fn tile(&self) -> Cell {
        self.tile
    }
}

impl<'a> Polygon<'a> {
    /// Its name in the mesh.
    pub fn id(&self) -> PolygonId {
        self.id
    }

    /// Its material and its cost, and the door that it is in.
    pub fn area(&self) -> &'a Area {
        &self.tile.areas[usize::from(self.tile.polygons[self.id.index as usize].1)]
    }

    /// Its corners, counter-clockwise seen from above. There are from three to eight.
    pub fn corners(&self) -> impl Iterator<Item = [f32; 3]> + use<'a> {
        self.points().map(narrow)
    }

    /// The mean of its corners, which is inside it.
    pub fn middle(&self) -> [f32; 3] {
        narrow(self.points().sum::<DVec3>() / self.own_corners().len() as f64)
    }

    /// The square metres that it covers, seen from above.
    pub fn square_metres(&self) -> f64 {
        self.fan().map(|[a, b, c]| (c - a).xz().perp_dot((b - a).xz()) / 2.0).sum()
    }

    pub(crate) fn own_corners(&self) -> &'a [Corner] {
        self.tile.corners_of(self.id.index)
    }

    pub(crate) fn point(&self, at: usize) -> DVec3 {
        let corners = self.own_corners();
        corners[at % corners.len()].position(self.id.tile, self.cell)
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = DVec3> + use<'a> {
        let (tile, cell) = (self.id.tile, self.cell);
        self.own_corners().iter().map(move |corner| corner.position(tile, cell))
    }

    pub(crate) fn fan(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (2..self.own_corners().len()).map(|at| [0, at - 1, at].map(|at| self.point(at)))
    }

    /// Another polygon of its tile.
    pub(crate) fn sibling(&self, index: u32) -> Self {
        Self { id: PolygonId { index, ..self.id }, ..*self }
    }
}
