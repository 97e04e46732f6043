//! What an edit reads from the ground once, before it writes anything.

use std::cell::RefCell;
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource, SampleGrid, quad_height};
use hf_sdf::{PlacedShape, Shape, ShapeError, WaterSurface};
use rustc_hash::FxHashMap;

use super::SampleSet;
use crate::extent::{Extent, grown, rounded_out};

/// Scatter keeps this many metres from a road's outline.
const VERGE: f32 = 0.5;
/// The most steps across a shape's traced outline, or its water.
const MOST_STEPS: usize = 4000;

pub(crate) struct Probe {
    pub reads: SampleSet,
    pub kind: ProbeKind,
}

pub(crate) enum ProbeKind {
    /// The height at a point, such as the start of a flatten.
    Height([f32; 2]),
    Shape(Box<ShapeProbe>),
}

pub(crate) struct ShapeProbe {
    pub id: String,
    pub form: Shape,
    /// The samples whose heights, water or instances it bears on.
    pub presence: SampleSet,
    /// One of those, which decides the region that lists it.
    pub home: Cell,
    /// For a road, what a later road must read in order to join it.
    pub road: Option<SampleSet>,
    /// In a snapshot, the heights to read in place of the ground's.
    pub recorded: Option<FxHashMap<Cell, f32>>,
}

#[derive(Clone)]
pub(crate) enum Finding {
    Height(f32),
    Shape(Arc<LevelShape>),
}

#[derive(Debug)]
pub(crate) struct LevelShape {
    pub id: String,
    pub placed: PlacedShape,
    pub is_road: bool,
    pub water: Option<WaterSurface>,
    pub home: Cell,
    /// Whether it is in a snapshot.
    pub is_kept: bool,
    /// The heights that placing it read, which a snapshot has to keep.
    pub ground_read: Vec<(Cell, f32)>,
}

impl LevelShape {
    pub fn keeps_scatter_off(&self) -> bool {
        self.is_road || self.water.is_some()
    }

    /// Round all the instances that it may keep off.
    pub fn berth(&self, grid: SampleGrid) -> Extent {
        let samples = self.placed.writes(grid).grown(1);
        rounded_out(grown([samples.min(), samples.max()].map(|at| grid.position(at)), VERGE.into()))
    }

    /// Whether a point is on its road, or under its water.
    pub fn covers(&self, [x, y, z]: [f32; 3]) -> bool {
        (self.is_road && self.placed.contains([x, z], VERGE))
            || self.placed.water_at([x, z]).is_some_and(|level| y < level)
    }
}

impl ShapeProbe {
    /// How far past its skirt a road or water can bear on anything, in metres. Traced water passes the
    /// skirt by up to the diagonal of a step, and lies over a quad whose corners are as far again.
    pub fn margin(outline: &PlacedShape, ground: &impl HeightSource) -> f32 {
        VERGE + 2.0 * std::f32::consts::SQRT_2 * water_step(outline, ground)
    }

    pub fn reaches(&self, samples: &SampleSet) -> bool {
        samples.touches(self.home.into()) || self.presence.meets(samples)
    }
}

/// Whether tracing all of a shape would cost far more than the ground does.
fn dwarfs(shape: &PlacedShape, ground: &impl HeightSource) -> bool {
    shape.writes(ground.grid()).area() > 4 * ground.bounds().area().max(256 * 256)
}

fn step_across(samples: CellRect, most_steps: usize, grid: SampleGrid) -> f32 {
    let ([width, depth], [dx, dz]) = (samples.size(), grid.spacing());
    dx.max(dz) * width.max(depth).div_ceil(most_steps) as f32
}

/// The metres between the points at which to trace a shape's outline.
pub(super) fn trace_step(shape: &PlacedShape, ground: &impl HeightSource) -> f32 {
    let [width, depth] = ground.bounds().size();
    let most = if dwarfs(shape, ground) { (2 * width.max(depth)).max(512) } else { MOST_STEPS };
    step_across(shape.writes(ground.grid()), most.min(MOST_STEPS), ground.grid())
}

fn water_step(shape: &PlacedShape, ground: &impl HeightSource) -> f32 {
    let traced = if dwarfs(shape, ground) { ground.bounds() } else { shape.writes(ground.grid()) };
    step_across(traced, MOST_STEPS, ground.grid())
}

fn water_of(
    shape: &PlacedShape,
    ground: &impl HeightSource,
) -> Result<Option<WaterSurface>, ShapeError> {
    let (step, bounds) = (water_step(shape, ground), ground.bounds());
    let [min, max] =
        [bounds.min(), bounds.max()].map(|at| ground.grid().position(at).map(|v| v as f32));
    if dwarfs(shape, ground) {
        shape.water_surface_within(step, min, max)
    } else {
        shape.water_surface(step)
    }
}

/// Ground of the same layout as another, whose heights come from a function.
struct Substitute<F>(SampleGrid, CellRect, F);

impl<F: Fn(Cell) -> f32> HeightSource for Substitute<F> {
    fn height(&self, sample: Cell) -> f32 {
        self.2(self.1.clamp_cell(sample))
    }

    fn grid(&self) -> SampleGrid {
        self.0
    }

    fn bounds(&self) -> CellRect {
        self.1
    }
}

impl Probe {
    pub fn height_at(point: [f32; 2], ground: &impl HeightSource) -> Self {
        let (quad, bounds) = (quad_under(point, ground).0, ground.bounds());
        let corners = CellRect::new(bounds.clamp_cell(quad.min()), bounds.clamp_cell(quad.max()));
        Self { reads: [corners].into_iter().collect(), kind: ProbeKind::Height(point) }
    }

    pub fn shape(&self) -> Option<&ShapeProbe> {
        if let ProbeKind::Shape(shape) = &self.kind { Some(shape) } else { None }
    }

    /// `earlier` has the earlier roads that it may join, in order.
    pub fn find<'a>(
        &self,
        ground: &impl HeightSource,
        earlier: impl Iterator<Item = &'a LevelShape>,
    ) -> Result<Finding, ShapeError> {
        let shape = match &self.kind {
            ProbeKind::Shape(shape) => shape,
            ProbeKind::Height(point) => {
                let (quad, uv) = quad_under(*point, ground);
                let mut corners = quad.cells().map(|sample| ground.height(sample));
                let corners = [(); 4].map(|()| corners.next().unwrap_or(0.0));
                return Ok(Finding::Height(quad_height(corners, uv)));
            }
        };
        let is_road = shape.road.is_some();
        let roads = is_road.then_some(earlier).into_iter().flatten().filter(|other| other.is_road);
        let read = RefCell::new(Vec::new());
        let height = |sample| {
            let height = match &shape.recorded {
                Some(recorded) => recorded.get(&sample).copied().unwrap_or(0.0),
                None => ground.height(sample),
            };
            read.borrow_mut().push((sample, height));
            height
        };
        let source = Substitute(ground.grid(), ground.bounds(), height);
        let placed = shape.form.place_joining(&source, roads.map(|road| &road.placed));
        Ok(Finding::Shape(Arc::new(LevelShape {
            id: shape.id.clone(),
            water: water_of(&placed, ground)?,
            placed,
            is_road,
            home: shape.home,
            is_kept: shape.recorded.is_some(),
            ground_read: read.take(),
        })))
    }
}

fn quad_under(point: [f32; 2], ground: &impl HeightSource) -> (CellRect, [f32; 2]) {
    let (quad, uv) = ground.grid().locate(point);
    let quad = CellRect::WORLD.clamp_cell(quad);
    (CellRect::new(quad, quad.map(|c| c + 1)), uv)
}
