//! Keeps the cut tiles up to date. Each depends only on what comes within a few quads of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource};
use rustc_hash::FxHashMap;

use super::{Evaluation, Graph, Program};
use crate::check::Checker;
use crate::cutting::{CheckedSolid, Cut, RecentCuts, Surroundings, Tiling};
use crate::extent::{Extent, extent_of_cells, extent_of_cuboid, grown, meet};
use crate::ground::{LevelShape, Role};
use crate::parallel::map_in_order;
use crate::parts::Parts;
use crate::problem::Place;
use crate::{Problem, Scene};

/// The tiles that one piece of work cuts, in a build and in a live scene.
const BATCH: usize = 64;
const LIVE_BATCH: usize = 2;
/// A change that reaches more tiles than this has the level's sites listed again, in place of its tiles.
const MANY: u64 = 1024;

/// A place at which the ground may be cut, or a solid may stand.
pub(crate) struct Site {
    pub extent: Extent,
    /// How far round a tile the ground is read for it.
    pub margin: f64,
}

impl Program {
    /// All the sites that meet an extent. It needs no ground.
    pub(crate) fn sites(&self, scene: &Scene, within: Extent) -> Vec<Site> {
        let mut sites = Vec::new();
        let mut add =
            |extent, margin| sites.extend(meet(extent, within).then_some(Site { extent, margin }));
        for solid in scene.solids.iter().filter(|solid| meet(solid.extent, within)) {
            solid
                .windows
                .iter()
                .for_each(|&window| add(window, solid.ground_margin().unwrap_or(0.0)));
        }
        let Some(terrain) = &scene.terrain else { return sites };
        for (_, layer) in scene.layers.iter() {
            let extent = |cells: CellRect| extent_of_cells(layer, cells.grown(layer.reach()));
            if layer.cells().bounds().is_some_and(|painted| meet(extent(painted), within)) {
                let chunks = layer.chunks().into_iter();
                chunks.for_each(|chunk| {
                    add(extent(CellRect::of_chunk(chunk, layer.chunk_size())), 0.0)
                });
            }
        }
        let rooms = scene.connectors.iter().filter_map(|one| one.cuboid(&scene.layers).ok());
        rooms.for_each(|room| add(grown(extent_of_cuboid(&room), 0.01), 0.0));
        let houses = self.blueprints.iter().map(|(house, _)| house);
        houses.filter(|house| house.overhangs).for_each(|house| add(house.reach, 0.0));

        let spacing = terrain.heights.grid().spacing();
        let wall_reach = 16.0 * f64::from(spacing[0].max(spacing[1])) + 1.0;
        for (op, role, presence) in self.graph.works().filter(|_| scene.works_looks.stone.is_some())
        {
            let (margin, is_built) = match *role {
                Role::Road { half_width, .. } => {
                    (4.0 * f64::from(half_width) + 8.0, self.graph.may_have_spans(op))
                }
                Role::Pad { .. } => (wall_reach, !self.graph.spared_by(op).is_empty()),
                Role::Plain | Role::River => continue,
            };
            let areas = presence.rects().filter(|_| is_built);
            areas.for_each(|samples| add(terrain.extent_of(samples.grown(4)), margin));
        }
        sites
    }
}

impl Checker<'_> {
    /// Finds the materials of bridges, walls and cut ground, if the level may come to have any.
    pub(super) fn dress_works(&mut self, graph: &Graph, parts: Parts) -> Result<(), Problem> {
        let Scene { terrain, palette, works_looks: looks, .. } = &mut *self.scene;
        let mut levels = parts.iter().map(|part| part.level);
        let has_structures =
            levels.any(|level| !(level.floors.is_empty() && level.buildings.is_empty()));
        // Pads come last, so one that is not the first of the works has something to stop at.
        let is_built = |(index, (op, role, _)): (usize, (_, &Role, _))| {
            if let Role::Pad { .. } = role { index > 0 } else { graph.may_have_spans(op) }
        };
        let mut preset =
            |name| palette.get(name, &Place::root("materials"), &mut self.files).map(Some);
        if looks.stone.is_none() && graph.works().enumerate().any(is_built) {
            looks.stone = preset("stone")?;
        }
        if looks.dirt.is_none() && terrain.is_some() && has_structures {
            looks.dirt = preset("dirt")?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Cuts {
    wanted: Option<CellRect>,
    /// Whether all the wanted tiles have to be gone through.
    is_void: bool,
    stale: BTreeSet<Cell>,
    /// The level's solids as the tiles have them, and those that reach each wanted tile.
    solids: Vec<Arc<CheckedSolid>>,
    by_tile: FxHashMap<Cell, Vec<Arc<CheckedSolid>>>,
    /// The terrain's roads and pads, unless they have changed.
    works: Option<Vec<Arc<LevelShape>>>,
    recent: RecentCuts,
}

impl Cuts {
    pub fn is_done(&self) -> bool {
        !self.is_void && self.stale.is_empty()
    }

    /// Makes it do everything again.
    pub fn forget(&mut self) {
        (self.is_void, self.works, self.recent) = (true, None, RecentCuts::default());
    }

    /// Marks the tiles that an extent has a say in.
    pub fn touch(&mut self, tiling: Tiling, extent: Extent) {
        let tiles = self.wanted.and_then(|wanted| wanted.intersection(tiling.touched_by(extent)));
        match tiles.filter(|_| !self.is_void) {
            Some(tiles) if tiles.area() > MANY => self.is_void = true,
            tiles => self.stale.extend(tiles.iter().flat_map(CellRect::cells)),
        }
    }

    /// Likewise for a road or a pad that has come or gone.
    pub fn touch_works(&mut self, tiling: Tiling, shape: &LevelShape) {
        self.works = None;
        self.touch(
            tiling,
            grown(shape.berth(tiling.grid), 4.0 * f64::from(tiling.grid.spacing()[0]) + 3.0),
        );
    }
}

impl Evaluation {
    /// Takes in the tiles that are wanted now, and the scene's solids.
    pub(super) fn follow_cuts(&mut self, program: &Program, wanted: CellRect) {
        let (tiling, old) = (Tiling::of(&self.scene), self.cuts.wanted.replace(wanted));
        if old.is_none() {
            self.cuts.forget();
        } else if old != Some(wanted) {
            let is_new = |tile: &Cell| old.is_none_or(|old| !old.contains(*tile));
            let entered = self.tiles_of_sites(program, wanted).into_iter().filter(is_new);
            self.cuts.stale.extend(
                entered
                    .chain(self.scene.cuts.keys().copied().filter(|&tile| !wanted.contains(tile))),
            );
        }
        let earlier = std::mem::replace(&mut self.cuts.solids, self.scene.solids.clone());
        let now = self.scene.solids.clone();
        let keys = (|at: usize| earlier[at].id(), |at: usize| now[at].id());
        let same = |from: usize, to: usize| Arc::ptr_eq(&earlier[from], &now[to]).then_some(0);
        let kept = super::align::align([earlier.len(), now.len()], keys, same);
        let gone = super::align::dropped(earlier.len(), &kept).into_iter().map(|at| &earlier[at]);
        let new = now.iter().zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(solid, _)| solid);
        gone.chain(new).for_each(|solid| self.touch_solid(solid, solid.extent));

        self.cuts.by_tile.clear();
        for solid in &now {
            let tiles = solid
                .windows
                .iter()
                .filter_map(|&window| tiling.touched_by(window).intersection(wanted));
            for tile in tiles.flat_map(|tiles| tiles.cells()).collect::<BTreeSet<_>>() {
                self.cuts.by_tile.entry(tile).or_default().push(Arc::clone(solid));
            }
        }
    }

    /// Marks all that a solid bears on within an extent.
    fn touch_solid(&mut self, solid: &CheckedSolid, within: Extent) {
        let Some(part) = crate::extent::overlap(solid.extent, within).filter(|_| self.is_live)
        else {
            return;
        };
        let windows = solid.windows.iter().filter(|&&window| meet(window, part));
        windows.for_each(|&window| self.cuts.touch(Tiling::of(&self.scene), window));
        if solid.carves {
            self.buildings.touch_walls(part);
            self.changes.carved.push(part);
        }
    }

    /// Marks all that is cut from some ground, or stands on it.
    pub(super) fn touch_cuts(&mut self, ground: Extent) {
        if self.scene.solids.is_empty() && self.scene.works_looks == Default::default() {
            return;
        }
        let tiling = Tiling::of(&self.scene);
        let widest = self
            .cuts
            .works
            .iter()
            .flatten()
            .filter_map(|shape| shape.placed.half_width())
            .fold(0.0, f32::max);
        let quad = tiling.grid.spacing()[0].max(tiling.grid.spacing()[1]);
        self.cuts.touch(tiling, grown(ground, f64::from(4.0 * widest + 4.0 * quad)));
        for solid in self.cuts.solids.clone() {
            if solid.datum().is_some_and(|point| meet(ground, [point.map(f64::from); 2])) {
                self.touch_solid(&solid, solid.extent);
            } else if let Some(margin) = solid.ground_margin() {
                self.touch_solid(&solid, grown(ground, margin));
            }
        }
    }

    fn tiles_of_sites(&self, program: &Program, wanted: CellRect) -> BTreeSet<Cell> {
        let tiling = Tiling::of(&self.scene);
        let tiles = program.sites(&self.scene, tiling.reach_of_all(wanted)).into_iter();
        let tiles = tiles.filter_map(|site| tiling.touched_by(site.extent).intersection(wanted));
        tiles.flat_map(|tiles| tiles.cells()).collect()
    }

    pub(super) fn advance_cuts(&mut self, program: &Program) {
        let Some(wanted) = self.cuts.wanted else { return };
        if std::mem::take(&mut self.cuts.is_void) {
            self.cuts.stale = self.tiles_of_sites(program, wanted);
            self.cuts.stale.extend(self.scene.cuts.keys());
        }
        let shapes = self.scene.terrain.iter().flat_map(|terrain| &terrain.shapes);
        let works = || shapes.filter(|shape| shape.is_road() || shape.is_pad()).cloned().collect();
        let batch = if self.is_live { LIVE_BATCH } else { BATCH };
        let tiles: Vec<_> =
            std::iter::from_fn(|| self.cuts.stale.pop_first()).take(batch).collect();
        let (scene, obstacles, works) =
            (&self.scene, &self.obstacles, &*self.cuts.works.get_or_insert_with(works));
        let recent = self.is_live.then_some(&self.cuts.recent);
        let cuts = map_in_order(&tiles, |&tile| {
            let solids = self.cuts.by_tile.get(&tile).map_or(&[][..], Vec::as_slice);
            wanted
                .contains(tile)
                .then(|| Surroundings { scene, obstacles, works, solids }.cut(tile, recent))?
        });
        for (tile, cut) in tiles.into_iter().zip(cuts) {
            let old = self.scene.cuts.get(&tile).map(|old| &**old);
            if old == cut.as_ref() {
                continue;
            }
            if self.is_live {
                for [one, other] in [[old, cut.as_ref()], [cut.as_ref(), old]] {
                    self.changes
                        .shaded
                        .extend(one.iter().flat_map(|one| one.extents_unlike(other)));
                }
                self.changes.water |= changes_water(&self.scene, old, cut.as_ref());
                self.changes.cuts.push(tile);
                self.scatters.touch_obstacle(Tiling::of(&self.scene).reach(tile));
                self.objects_are_stale = true;
            }
            self.scene.set_cut(tile, cut);
        }
    }
}

/// Whether the water has other rooms to keep out of, once a tile has a new cut.
fn changes_water(scene: &Scene, old: Option<&Cut>, new: Option<&Cut>) -> bool {
    let Some(terrain) = &scene.terrain else { return false };
    let [old, new] = [old, new].map(|cut| {
        cut.into_iter().flat_map(|cut| &cut.indoors).filter(|room| terrain.may_flood(room))
    });
    old.ne(new)
}
