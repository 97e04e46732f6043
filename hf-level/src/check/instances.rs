//! Places the instances of one scatter, in some chunks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hf_brush::{Area, BrushError, Filter, Instance, Instances, Scatter};
use hf_grid::{Cell, CellRect, HeightSource, Heightfield, InvalidValue, Layer, LayerId};
use hf_synth::{Connector, Cuboid, Model};

use super::clearing::Clearing;
use crate::cutting::Tiling;
use crate::document::ScatterDef;
use crate::extent::{Extent, chunk_at, chunks_under, extent_of_cells, extent_of_chunks};
use crate::extent::{extent_of_cuboid, grown, grown_turned, in_plan, mapped, meet, rounded_out};
use crate::ground::{Outline, Reading, Watcher};
use crate::problem::Place;
use crate::standing::{CheckedObject, Footprint};
use crate::{Problem, Scene};

/// Scatter keeps at least this far from the line of a building's wall, in metres.
const LEAST_CLEARANCE: f32 = 0.75;

#[expect(clippy::large_enum_variant, reason = "most scatters are on the terrain")]
pub(crate) enum Footing {
    /// With the quads that it may cover.
    Terrain(Outline, Option<CellRect>),
    Layer(LayerId),
    /// A layer that is switched off.
    Hidden,
}

/// A scatter that has been checked.
pub(crate) struct CheckedScatter {
    /// With `merge`, its `avoid` has the neighbouring scatters too.
    pub def: ScatterDef,
    /// The ID of the level's item. One that mixes models is checked as a scatter for each.
    pub item: String,
    /// Its part of that item's pattern.
    pub part: [f32; 2],
    pub place: Place,
    pub tool: Scatter,
    pub footing: Footing,
    pub filter: Filter,
    pub clearance: f32,
    pub erased: BTreeSet<u64>,
    pub exclude: Vec<Outline>,
    /// The later items that take some of its instances away.
    pub clearings: Vec<Arc<Clearing>>,
    pub model: Arc<Model>,
    /// The files that checking it, and its clearings, read.
    pub files: Vec<String>,
}

impl CheckedScatter {
    /// Where it can have instances.
    pub fn extent(&self, scene: &Scene) -> Option<Extent> {
        match self.footing {
            Footing::Terrain(_, quads) => Some(scene.terrain.as_ref()?.extent_of(quads?.grown(1))),
            Footing::Layer(id) => {
                Some(extent_of_cells(&scene.layers[id], scene.layers[id].cells().bounds()?))
            }
            Footing::Hidden => None,
        }
    }

    /// How far it keeps from floors, connectors and buildings at the most, along their own axes.
    pub fn berth(&self) -> f64 {
        self.clearance.max(LEAST_CLEARANCE).into()
    }

    /// Fails if placing some chunks at once would be refused, for an evaluation that takes them singly.
    pub fn check_size(&self, scene: &Scene, chunks: CellRect) -> Result<(), Problem> {
        let window = extent_of_chunks(chunks);
        match (&self.footing, &scene.terrain) {
            (Footing::Terrain(outline, _), Some(terrain)) => {
                let area =
                    self.place.check(outline.area().and_then(|area| within(area, window)))?;
                self.place.check(self.tool.check(&terrain.heights, area))
            }
            (&Footing::Layer(id), _) => {
                let layer = &scene.layers[id];
                self.place.check(self.tool.check_on_cells(layer, cells_under(layer, window)))
            }
            (Footing::Terrain(..), None) | (Footing::Hidden, _) => Ok(()),
        }
    }

    /// The instances of some chunks, and those that the `erase` list takes out of them. The scene must
    /// have the scatters that this one avoids.
    pub fn place_in(
        &self,
        (scene, obstacles): (&Scene, &Obstacles),
        chunks: CellRect,
        progress: Watcher,
    ) -> Result<(Instances, Vec<Instance>), Problem> {
        let (place, window) = (&self.place, extent_of_chunks(chunks));
        let blame = |error: BrushError| match error {
            BrushError::Cancelled => place.cancelled(),
            error => place.problem(error),
        };
        let mut placed = match (&self.footing, &scene.terrain) {
            (Footing::Terrain(outline, _), Some(terrain)) => {
                let placed = outline.with_weights(window, |area| {
                    let area = within(area, window)?.with_filter(self.filter);
                    let reading = terrain.readings.get(&self.item).map(|reading| &**reading);
                    Reading::apply(reading, area.with_materials(&terrain.weights), |area| {
                        self.tool.place(&terrain.heights, area, progress)
                    })
                });
                let mut placed = place.check(placed)?.map_err(blame)?;
                placed.retain(|one| terrain.sea_level().is_none_or(|sea| one.position()[1] >= sea));
                let shapes = terrain.shapes.iter().filter(|shape| shape.keeps_scatter_off());
                let shapes = shapes.map(|shape| (shape.berth(terrain.heights.grid()), shape));
                keep_off(&mut placed, window, shapes, |shape, point| shape.covers(point));
                self.keep_off_structures(&mut placed, scene, obstacles, window);
                placed
            }
            (&Footing::Layer(id), _) => {
                let (layer, cells) = (&scene.layers[id], cells_under(&scene.layers[id], window));
                let mut placed =
                    self.tool.place_on_cells(layer, cells, self.filter, progress).map_err(blame)?;
                placed.retain(|one| chunks.contains(chunk_at(in_plan(one.position()))));
                obstacles.keep_off_connectors(&mut placed, window, [0.0; 3]);
                placed
            }
            (Footing::Terrain(..), None) | (Footing::Hidden, _) => Vec::new(),
        };
        let is_on_terrain = matches!(self.footing, Footing::Terrain(..));
        obstacles.keep_out_of_objects(&mut placed, window, is_on_terrain);
        self.keep_off_cuts(&mut placed, scene, is_on_terrain);
        let erased =
            placed.extract_if(.., |instance| self.erased.contains(&instance.id())).collect();

        // Taking some away moves none of the rest.
        let mut instances = Instances::default();
        instances.extend(placed);
        for outline in self.exclude.iter().chain(self.clearings.iter().map(|one| &one.outline)) {
            // Only a filter would read the ground.
            let erase = |area: Area| instances.erase(&Heightfield::default(), area);
            place.check(place.check(outline.with_weights(window, erase))?)?;
        }
        for avoid in &self.def.avoid {
            let Some(other) = scene.scatter.iter().find(|other| other.id == avoid.scatter) else {
                continue;
            };
            let (reach, mut near) =
                (chunks_under(grown(window, avoid.distance.into())), Instances::default());
            let held = chunks_in(&other.instances, reach);
            near.extend(held.into_iter().flat_map(|chunk| other.instances.chunk(chunk)).copied());
            place.check(instances.avoid(&near, avoid.distance))?;
        }
        Ok((instances, erased))
    }

    /// Removes the instances whose ground has been cut away, and those that would touch a solid.
    fn keep_off_cuts(&self, placed: &mut Vec<Instance>, scene: &Scene, is_on_terrain: bool) {
        if scene.cuts.is_empty() {
            return;
        }
        let (tiling, margin) =
            (Tiling::of(scene), if is_on_terrain { self.clearance } else { 0.0 });
        let height = self.model.envelope().iter().fold(0.1, |top: f32, point| top.max(point[1]));
        placed.retain(|instance| {
            let foot @ [x, _, z] = instance.position();
            let under = scene.cuts.get(&tiling.tile_at(in_plan(foot))).filter(|_| is_on_terrain);
            let near = tiling.under(grown([in_plan(foot); 2], f64::from(margin) + 1e-3)).cells();
            let mut near = near.filter_map(|tile| scene.cuts.get(&tile));
            under.is_none_or(|cut| cut.has_ground_at([x, z]))
                && !near.any(|cut| cut.is_in_the_way(foot, margin, height * instance.scale()))
        });
    }

    fn keep_off_structures(
        &self,
        placed: &mut Vec<Instance>,
        scene: &Scene,
        obstacles: &Obstacles,
        window: Extent,
    ) {
        let houses =
            scene.buildings.values().map(|one| (grown_turned(one.extent(), self.berth()), one));
        keep_off(placed, window, houses, |house, point| house.covers(point, self.berth() as f32));
        if self.clearance > 0.0 {
            let layers = obstacles
                .layers
                .iter()
                .map(|(extent, layer)| (grown_turned(*extent, self.berth()), layer));
            keep_off(placed, window, layers, |&&(id, painted), point| {
                is_near_floor(&scene.layers[id], painted, point, self.clearance)
            });
            obstacles.keep_off_connectors(
                placed,
                window,
                [self.clearance, f32::INFINITY, self.clearance],
            );
        }
    }
}

/// Where a scene's floors, connectors and objects are, which is worked out once for all scatters.
#[derive(Default)]
pub(crate) struct Obstacles {
    /// Each layer with the rectangle round its cells.
    pub layers: Vec<(Extent, (LayerId, CellRect))>,
    /// The room that each connector takes.
    pub connectors: Vec<(Extent, Cuboid, Connector)>,
    pub objects: Vec<Footprint>,
}

impl Obstacles {
    pub fn of(Scene { layers, connectors, .. }: &Scene, objects: &[CheckedObject]) -> Self {
        let painted = layers.iter().filter_map(|(id, layer)| Some((id, layer.cells().bounds()?)));
        let rooms = connectors.iter().filter_map(|&one| Some((one.cuboid(layers).ok()?, one)));
        Self {
            layers: painted
                .map(|(id, cells)| {
                    (extent_of_cells(&layers[id], cells.grown(layers[id].reach())), (id, cells))
                })
                .collect(),
            connectors: rooms.map(|(room, one)| (extent_of_cuboid(&room), room, one)).collect(),
            objects: objects.iter().filter_map(|object| object.footprint.clone()).collect(),
        }
    }

    /// Whether any floor or connector may lie in an extent.
    pub fn meet(&self, extent: Extent) -> bool {
        let mut all = self
            .layers
            .iter()
            .map(|layer| layer.0)
            .chain(self.connectors.iter().map(|room| room.0));
        all.any(|own| meet(own, extent))
    }

    fn keep_out_of_objects(&self, placed: &mut Vec<Instance>, window: Extent, is_on_terrain: bool) {
        let objects = self.objects.iter().map(|object| (object.extent, object));
        keep_off(placed, window, objects, |object, point| object.covers(point, is_on_terrain));
    }

    /// Removes the instances that are within `margin` of a connector, along its own axes.
    fn keep_off_connectors(&self, placed: &mut Vec<Instance>, window: Extent, margin: [f32; 3]) {
        let rooms = self
            .connectors
            .iter()
            .map(|(extent, room, _)| (grown_turned(*extent, margin[0].into()), room));
        keep_off(placed, window, rooms, |room, point| {
            let local = room.transform.to_local(point.map(f64::from));
            (0..3).all(|axis| local[axis].abs() <= f64::from(room.size[axis] / 2.0 + margin[axis]))
        });
    }
}

fn within(area: Area, window: Extent) -> Result<Area, InvalidValue> {
    let limit = f64::from(hf_grid::WORLD_LIMIT);
    let [min, max] = window.map(|at| at.map(|v| v.clamp(-limit, limit) as f32));
    area.within(min, max)
}

fn cells_under(layer: &Layer, window: Extent) -> CellRect {
    let local = mapped(rounded_out(window), |point| layer.grid().transform().to_local(point));
    let [min, max] = local.map(|at| at.map(|v| (v / layer.grid().pitch()).floor() as i32));
    CellRect::new(min, max).grown(1)
}

/// The chunks of a rectangle that hold instances.
pub(crate) fn chunks_in(instances: &Instances, chunks: CellRect) -> Vec<Cell> {
    if chunks.area() <= 1024 {
        return chunks.cells().filter(|&chunk| !instances.chunk(chunk).is_empty()).collect();
    }
    instances.chunks().map(|(chunk, _)| chunk).filter(|&chunk| chunks.contains(chunk)).collect()
}

/// Removes the instances that any obstacle covers. Each comes with an extent round all that it can, and
/// is tried only on the instances near that.
fn keep_off<T>(
    placed: &mut Vec<Instance>,
    window: Extent,
    obstacles: impl Iterator<Item = (Extent, T)>,
    covers: impl Fn(&T, [f32; 3]) -> bool,
) {
    let mut obstacles = obstacles.filter(|(extent, _)| meet(*extent, window)).peekable();
    if placed.is_empty() || obstacles.peek().is_none() {
        return;
    }
    let (mut by_chunk, mut is_covered) =
        (BTreeMap::<Cell, Vec<usize>>::new(), vec![false; placed.len()]);
    for (at, instance) in placed.iter().enumerate() {
        by_chunk.entry(chunk_at(in_plan(instance.position()))).or_default().push(at);
    }
    for (extent, obstacle) in obstacles {
        let chunks = chunks_under(extent);
        let near =
            by_chunk.range(chunks.min()..=chunks.max()).filter(|(at, _)| chunks.contains(**at));
        for &at in near.flat_map(|(_, instances)| instances) {
            let point = placed[at].position();
            is_covered[at] =
                is_covered[at] || (meet(extent, [in_plan(point); 2]) && covers(&obstacle, point));
        }
    }
    let mut is_covered = is_covered.into_iter();
    placed.retain(|_| is_covered.next() == Some(false));
}

/// Whether a filled cell is within `metres` of a point along both of the layer's axes, seen from above.
fn is_near_floor(layer: &Layer, painted: CellRect, point: [f32; 3], metres: f32) -> bool {
    let [x, _, z] = layer.grid().transform().to_local(point.map(f64::from));
    let corner =
        |by: f32| [x, z].map(|v| ((v + f64::from(by)) / layer.grid().pitch()).floor() as i32);
    let near = CellRect::new(corner(-metres), corner(metres)).intersection(painted);
    near.is_some_and(|near| has_filled(layer, near))
}

/// Whether any of some cells is filled.
pub(crate) fn has_filled(layer: &Layer, cells: CellRect) -> bool {
    cells.split(64).any(|(_, part)| {
        let (mut rows, [width, depth]) = ([0; 64], part.size());
        layer.cells().read_strip(part.min(), &mut rows[..depth]);
        rows.iter().any(|row| row << (64 - width) != 0)
    })
}
