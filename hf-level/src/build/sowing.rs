//! Places the instances of one scatter, in the whole level or in a window of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use hf_brush::{Filter, Instance, Instances, Scatter};
use hf_grid::{Cell, CellRect, HeightSource, Heightfield, Layer, LayerId};
use hf_synth::Model;

use super::clearing::Clearing;
use crate::document::ScatterDef;
use crate::ground::{Outline, Watcher};
use crate::problem::Place;
use crate::{Problem, Scene, Terrain};

/// The least and the greatest corner of a rectangle in the world.
pub(crate) type Extent = [[f64; 2]; 2];

/// The side of a chunk of [`Instances`], in metres.
pub(crate) const CHUNK: f64 = 64.0;

pub(crate) enum Soil {
    /// With the quads that it may cover.
    Terrain(Outline, Option<CellRect>),
    Layer(LayerId),
    /// A layer that is switched off.
    Hidden,
}

/// A scatter that has been checked.
pub(crate) struct Sowing {
    /// With `merge`, its `avoid` has the neighbouring scatters too.
    pub def: ScatterDef,
    pub place: Place,
    pub tool: Scatter,
    pub soil: Soil,
    pub filter: Filter,
    pub clearance: f32,
    pub erased: BTreeSet<u64>,
    pub exclude: Vec<Outline>,
    /// The later items that take some of its instances away.
    pub clearings: Vec<Arc<Clearing>>,
    pub model: Arc<Model>,
}

/// The chunks of instances that an extent touches, after it has grown by `margin`.
pub(crate) fn chunks_near([min, max]: Extent, margin: f64) -> CellRect {
    let chunk = |at: [f64; 2], by: f64| at.map(|v| ((v + by) / CHUNK).floor() as i32);
    CellRect::new(chunk(min, -margin), chunk(max, margin))
}

pub(crate) fn extent_of_chunks(chunks: CellRect) -> Extent {
    [chunks.min(), chunks.max().map(|c| c + 1)].map(|at| at.map(|c| f64::from(c) * CHUNK))
}

/// The extent round the corners of another, once each has gone through `map`.
pub(crate) fn mapped([min, max]: Extent, map: impl Fn([f64; 3]) -> [f64; 3]) -> Extent {
    let corners = [min, [max[0], min[1]], [min[0], max[1]], max].map(|[x, z]| map([x, 0.0, z]));
    [f64::min, f64::max]
        .map(|pick| [0, 2].map(|i| corners.iter().fold(corners[0][i], |a, b| pick(a, b[i]))))
}

pub(crate) fn extent_of_cells(layer: &Layer, cells: CellRect) -> Extent {
    let local = [cells.min(), cells.max().map(|c| c + 1)]
        .map(|at| at.map(|c| f64::from(c) * layer.grid().pitch()));
    mapped(local, |point| layer.grid().transform().shifted(point).origin())
}

impl Sowing {
    /// Where it can have instances.
    pub fn extent(&self, scene: &Scene) -> Option<Extent> {
        match self.soil {
            Soil::Terrain(_, quads) => Some(scene.terrain.as_ref()?.extent_of(quads?.grown(1))),
            Soil::Layer(id) => {
                Some(extent_of_cells(&scene.layers[id], scene.layers[id].cells().bounds()?))
            }
            Soil::Hidden => None,
        }
    }

    /// The instances of some chunks, or of all. The scene must have the scatters that this one
    /// avoids. `on_erase` hears of each instance that the `erase` list takes out.
    pub fn sow(
        &self,
        scene: &Scene,
        chunks: Option<CellRect>,
        on_erase: &mut dyn FnMut(u64),
        progress: Watcher,
    ) -> Result<Instances, Problem> {
        let (place, window) = (&self.place, chunks.map(extent_of_chunks));
        let mut placed = match (&self.soil, &scene.terrain) {
            (Soil::Terrain(outline, _), Some(terrain)) => {
                let mut area = place.check(outline.area())?.with_filter(self.filter);
                if let Some(window) = window {
                    let limit = f64::from(hf_grid::WORLD_LIMIT);
                    let [min, max] = window.map(|at| at.map(|v| v.clamp(-limit, limit) as f32));
                    area = place.check(area.within(min, max))?;
                }
                let area = area.with_materials(&terrain.weights);
                let mut placed = place.check(self.tool.place(&terrain.heights, area, progress))?;
                clear_roads_and_water(&mut placed, terrain, window);
                scene.clear_buildings(&mut placed, self.clearance);
                if self.clearance > 0.0 {
                    clear_floors(&mut placed, scene, self.clearance);
                    clear_connectors(
                        &mut placed,
                        scene,
                        [self.clearance, f32::INFINITY, self.clearance],
                    );
                }
                placed
            }
            (&Soil::Layer(id), _) => {
                let (layer, grid) = (&scene.layers[id], scene.layers[id].grid());
                let cells = window.map_or(CellRect::WORLD, |window| {
                    let local = mapped(window, |point| grid.transform().to_local(point));
                    let [min, max] = local.map(|at| at.map(|v| (v / grid.pitch()).floor() as i32));
                    CellRect::new(min, max).grown(1 + (1.0 / grid.cell_size()) as u32)
                });
                let mut placed =
                    place.check(self.tool.place_on_cells(layer, cells, self.filter, progress))?;
                placed.retain(|one| chunks.is_none_or(|chunks| chunks.contains(chunk_of(one))));
                clear_connectors(&mut placed, scene, [0.0; 3]);
                placed
            }
            _ => Vec::new(),
        };
        for erased in placed.extract_if(.., |instance| self.erased.contains(&instance.id())) {
            on_erase(erased.id());
        }

        // Taking some away moves none of the rest.
        let mut instances = Instances::default();
        instances.extend(placed);
        for outline in self.exclude.iter().chain(self.clearings.iter().map(|one| &one.outline)) {
            // Only a filter would read the ground.
            place.check(instances.erase(&Heightfield::default(), place.check(outline.area())?))?;
        }
        for avoid in &self.def.avoid {
            let Some(other) = scene.scatter.iter().find(|other| other.id == avoid.scatter) else {
                continue;
            };
            let near = window.map(|window| {
                let (reach, mut near) =
                    (chunks_near(window, avoid.distance.into()), Instances::default());
                near.extend(
                    chunks_in(&other.instances, reach)
                        .into_iter()
                        .flat_map(|c| other.instances.chunk(c))
                        .copied(),
                );
                near
            });
            place.check(
                instances.avoid(near.as_ref().unwrap_or(&other.instances), avoid.distance),
            )?;
        }
        Ok(instances)
    }
}

/// The chunks of a rectangle that hold instances.
pub(crate) fn chunks_in(instances: &Instances, chunks: CellRect) -> Vec<Cell> {
    if chunks.area() <= 1024 {
        return chunks.cells().filter(|&chunk| !instances.chunk(chunk).is_empty()).collect();
    }
    instances.chunks().map(|(chunk, _)| chunk).filter(|&chunk| chunks.contains(chunk)).collect()
}

fn chunk_of(instance: &Instance) -> Cell {
    let [x, _, z] = instance.position().map(f64::from);
    chunks_near([[x, z]; 2], 0.0).min()
}

fn clear_roads_and_water(placed: &mut Vec<Instance>, terrain: &Terrain, window: Option<Extent>) {
    placed.retain(|instance| terrain.sea_level().is_none_or(|sea| instance.position()[1] >= sea));
    let (grid, wanted) = (terrain.heights.grid(), window.map(|window| chunks_near(window, 1.0)));
    for shape in terrain.shapes.iter().filter(|shape| shape.is_road || shape.water.is_some()) {
        let samples = shape.placed.writes(grid).grown(1);
        let chunks = chunks_near([samples.min(), samples.max()].map(|at| grid.position(at)), 1.0);
        if wanted.is_none_or(|wanted| wanted.intersection(chunks).is_some()) {
            placed.retain(|instance| {
                let [x, y, z] = instance.position();
                let is_on_road = shape.is_road && shape.placed.contains([x, z], 0.5);
                !is_on_road && shape.placed.water_at([x, z]).is_none_or(|level| y >= level)
            });
        }
    }
}

fn clear_floors(placed: &mut Vec<Instance>, scene: &Scene, metres: f32) {
    for (_, layer) in scene.layers.iter() {
        let Some(painted) = layer.cells().bounds() else { continue };
        placed.retain(|instance| !is_near_floor(layer, painted, instance.position(), metres));
    }
}

/// Removes the instances that are within `margin` of a connector, along its own axes.
fn clear_connectors(placed: &mut Vec<Instance>, scene: &Scene, margin: [f32; 3]) {
    for way in scene.connectors.iter().filter_map(|connector| connector.cuboid(&scene.layers).ok())
    {
        placed.retain(|instance| {
            let local = way.transform.to_local(instance.position().map(f64::from));
            (0..3).any(|axis| local[axis].abs() > f64::from(way.size[axis] / 2.0 + margin[axis]))
        });
    }
}

/// Whether a filled cell is within `metres` of a point along both of the layer's axes, seen from above.
fn is_near_floor(layer: &Layer, painted: CellRect, point: [f32; 3], metres: f32) -> bool {
    let [x, _, z] = layer.grid().transform().to_local(point.map(f64::from));
    let corner =
        |by: f32| [x, z].map(|v| ((v + f64::from(by)) / layer.grid().pitch()).floor() as i32);
    let near = CellRect::new(corner(-metres), corner(metres)).intersection(painted);
    let is_filled = |(_, part): (Cell, CellRect)| {
        let (mut rows, [width, depth]) = ([0; 64], part.size());
        layer.cells().read_strip(part.min(), &mut rows[..depth]);
        rows.iter().any(|row| row << (64 - width) != 0)
    };
    near.is_some_and(|near| near.split(64).any(is_filled))
}
