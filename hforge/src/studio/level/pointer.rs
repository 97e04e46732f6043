//! What lies under the pointer, and where in space to draw the cursor and the selection.

use glam::Vec3;
use hf_grid::{
    Cell, CellRect, GroundQueries, HeightSource, Heightfield, Layer, PaintGrid, SampleGrid,
};
use hf_level::{Scene, Terrain};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Viewed;
use crate::studio::Studio;
use crate::studio::reply::{Failure, Reply, plain};

const FARTHEST: f32 = 1e8;
/// A floor that is no more metres than this above another is level with it.
const LEAST_RISE: f32 = 0.01;
type Line = Vec<[f32; 2]>;

#[derive(Clone, Copy, Deserialize)]
pub struct Ray {
    pub origin: [f32; 3],
    pub direction: [f32; 3],
}

impl Ray {
    fn at_height(self, y: f32) -> Option<[f32; 3]> {
        let (origin, direction) = (Vec3::from(self.origin), Vec3::from(self.direction));
        let far = (y - origin.y) / direction.y;
        (0.0..FARTHEST).contains(&far).then(|| (origin + direction * far).into())
    }

    fn on_ground(self, heights: &impl HeightSource) -> Option<[f32; 3]> {
        Some(heights.cast_ray(self.origin, self.direction, FARTHEST).ok()??.position)
    }

    /// Where it meets a layer's floor, painted or not.
    fn on_layer(self, layer: &Layer) -> Option<Hit> {
        let (grid, corner) = (layer.grid(), layer.grid().corner([0, 0]));
        let point = self.at_height(corner.origin()[1] as f32 + layer.slab())?;
        let [x, _, z] = corner.to_local(point.map(f64::from));
        let at = [x, z].map(|metres| (metres / grid.pitch()) as f32);
        Some(Hit { point, at, layer: Some(layer.name().to_owned()) })
    }

    /// Where it meets the painted cells of each layer.
    fn on_floors(self, scene: &Scene) -> impl Iterator<Item = Hit> {
        scene.layers.iter().filter_map(move |(_, layer)| {
            self.on_layer(layer)
                .filter(|hit| layer.cells().contains(hit.at.map(|v| v.floor() as i32)))
        })
    }

    fn distance_to(self, hit: &Hit) -> f32 {
        Vec3::from(self.origin).distance(hit.point.into())
    }
}

/// The ground with its holes closed, so that a tool can point at a hole.
struct Unbroken<'a>(&'a Heightfield);

impl HeightSource for Unbroken<'_> {
    fn height(&self, sample: Cell) -> f32 {
        self.0.height(sample)
    }

    fn grid(&self) -> SampleGrid {
        self.0.grid()
    }

    fn bounds(&self) -> CellRect {
        self.0.bounds()
    }
}

#[derive(Serialize)]
struct Hit {
    /// In the world.
    point: [f32; 3],
    /// In metres, or in cells for a tool that works on cells.
    at: [f32; 2],
    layer: Option<String>,
}

impl Hit {
    fn in_metres(point: [f32; 3], layer: Option<String>) -> Self {
        Self { point, at: [point[0], point[2]], layer }
    }
}

/// What a tool works on. Points on the ground are in metres, and those on a layer in its cells.
#[derive(Clone, Copy)]
enum Sheet<'a> {
    Ground(&'a Scene),
    Level(f32),
    Layer { grid: &'a PaintGrid, slab: f32 },
}

impl<'a> Sheet<'a> {
    fn of(scene: &'a Scene, layer: Option<&str>) -> Self {
        match layer.and_then(|name| scene.layers.find(name)).map(|id| &scene.layers[id]) {
            Some(layer) => Self::Layer { grid: layer.grid(), slab: layer.slab() },
            None => Self::Ground(scene),
        }
    }

    fn to_world(self, [x, z]: [f32; 2]) -> [f32; 3] {
        match self {
            Self::Ground(scene) => {
                // Beyond the terrain's edge, lines go on at the height of that.
                let height = scene.terrain.as_ref().map_or(0.0, |Terrain { heights, .. }| {
                    let nearest = heights.bounds().clamp_cell(heights.grid().locate([x, z]).0);
                    let surface = Unbroken(heights).surface_at([x, z]);
                    surface.map_or_else(|| heights.height(nearest), |point| point.height())
                });
                [x, height, z]
            }
            Self::Level(y) => [x, y, z],
            Self::Layer { grid, slab } => {
                let local = [x * grid.cell_size(), slab, z * grid.cell_size()];
                grid.corner([0, 0]).to_world(local).map(|metres| metres as f32)
            }
        }
    }

    fn lay(self, lines: &[Line], [x, z]: [f32; 2]) -> Vec<Vec<[f32; 3]>> {
        let laid = |line: &Line| line.iter().map(|[u, v]| self.to_world([x + u, z + v])).collect();
        lines.iter().map(laid).collect()
    }
}

/// What the pointer is looked for on.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    Ground,
    /// The ground or a painted floor, whichever is nearer.
    Standing,
    Layer(String),
    /// The lowest painted floor that is higher than this layer.
    Above(String),
}

/// Where in a drag a probe is made. A drag points at the ground as that was at its start, since it
/// would otherwise chase what it changes.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Moment {
    Hover,
    Press,
    Drag,
}

#[derive(Deserialize)]
pub struct Probe {
    rays: Vec<Ray>,
    target: Target,
    moment: Moment,
    /// The height that a ray meets if it misses the terrain, so that a stroke can start off its edge.
    level: f32,
    /// How far away a level plane counts. Towards the horizon, one pixel would be kilometres.
    reach: f32,
    /// Lines round the origin, to lay round the last hit.
    cursor: Vec<Line>,
    snap: Option<Snap>,
}

impl Probe {
    fn hit(&self, ray: Ray, scene: &Scene, ground: Option<&Heightfield>) -> Option<Hit> {
        let is_in_reach = |hit: &Hit| ray.distance_to(hit) <= self.reach;
        let layer = |name: &str| scene.layers.find(name).map(|id| &scene.layers[id]);
        let on_plane =
            || Some(Hit::in_metres(ray.at_height(self.level)?, None)).filter(is_in_reach);
        let on_terrain = || Some(Hit::in_metres(ray.on_ground(&Unbroken(ground?))?, None));
        match &self.target {
            Target::Ground => on_terrain().or_else(on_plane),
            Target::Standing => {
                let floors = ray.on_floors(scene).map(|hit| Hit::in_metres(hit.point, hit.layer));
                let seen = ground.and_then(|heights| ray.on_ground(heights));
                let all = floors.chain(seen.map(|point| Hit::in_metres(point, None)));
                all.min_by(|a, b| ray.distance_to(a).total_cmp(&ray.distance_to(b)))
                    .or_else(on_plane)
            }
            Target::Layer(name) => ray.on_layer(layer(name)?).filter(is_in_reach),
            Target::Above(name) => {
                let own = layer(name)?;
                let floor = own.grid().corner([0, 0]).origin()[1] as f32 + own.slab();
                let higher = ray.on_floors(scene).filter(|hit| hit.point[1] > floor + LEAST_RISE);
                higher.min_by(|a, b| a.point[1].total_cmp(&b.point[1]))
            }
        }
    }
}

/// What the cursor keeps to.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Snap {
    Cell,
    Corner,
}

/// Gives the `hits` of the rays that have one, and the `cursor` at the last.
pub fn probe(studio: &Studio, call: Viewed<Probe>) -> Reply {
    call.answer(studio, |stage, view, probe| {
        let (scene, held) = stage.scene_and_held_ground(view);
        let current = scene.terrain.as_ref().map(|terrain| &terrain.heights);
        let ground = match (probe.moment, held) {
            (Moment::Press, Some(held)) => {
                *held = current.cloned();
                current
            }
            (Moment::Drag, Some(held)) => held.as_ref().or(current),
            (Moment::Hover, _) | (_, None) => current,
        };
        let snapped = |at: f32| match probe.snap {
            Some(Snap::Cell) => at.floor(),
            Some(Snap::Corner) => at.round(),
            None => at,
        };
        let hits = probe.rays.iter().filter_map(|&ray| probe.hit(ray, scene, ground));
        let hits: Vec<_> = hits.map(|hit| Hit { at: hit.at.map(snapped), ..hit }).collect();
        let cursor = hits.last().map(|hit| {
            let is_on_terrain = current.is_some_and(|heights| {
                heights.bounds().contains(heights.grid().locate([hit.point[0], hit.point[2]]).0)
            });
            let sheet = match (&hit.layer, probe.snap) {
                (Some(layer), Some(_)) => Sheet::of(scene, Some(layer)),
                (None, _) if is_on_terrain => Sheet::Ground(scene),
                _ => Sheet::Level(hit.point[1]),
            };
            sheet.lay(&probe.cursor, hit.at)
        });
        plain(json!({"hits": hits, "cursor": cursor.unwrap_or_default()}))
    })
}

#[derive(Deserialize)]
pub struct Outline {
    /// The ID of a shape, whose outline is added to the lines.
    shape: Option<String>,
    layer: Option<String>,
    lines: Vec<Line>,
}

/// Lays lines on a sheet. For a layer, it gives the `grid` of its cells too.
pub fn outline(studio: &Studio, call: Viewed<Outline>) -> Reply {
    call.answer(studio, |stage, _, Outline { shape, layer, mut lines }| {
        let scene = stage.live.scene();
        if let (Some(terrain), Some(id)) = (&scene.terrain, shape)
            && let Some(shape) = terrain.shape(&id)
        {
            let loops = shape.outlines(terrain.trace_step(shape)).map_err(Failure::bad_input)?;
            let closed = |points: Line| points.iter().chain(points.first()).copied().collect();
            lines.extend(loops.into_iter().map(closed));
        }
        let sheet = Sheet::of(scene, layer.as_deref());
        let grid = match sheet {
            Sheet::Layer { grid, slab } => json!({
                "matrix": grid.corner([0, 0]).shifted([0.0, slab.into(), 0.0]).matrix(),
                "cell": grid.cell_size(),
            }),
            Sheet::Ground(_) | Sheet::Level(_) => Value::Null,
        };
        plain(json!({"lines": sheet.lay(&lines, [0.0; 2]), "grid": grid}))
    })
}
