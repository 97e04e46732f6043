//! What an edit reads from the ground once, before it writes anything.

use std::cell::RefCell;
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource, SampleGrid, quad_height};
use hf_sdf::{Crossings, PlacedShape, Roadway, Shape, ShapeError, Span, SpanKind, WaterSurface};
use rustc_hash::FxHashMap;

use super::{Findings, Pick, SampleSet, Sampling, Settled, ShoreProbe, Spared, Survey, Task};
use crate::extent::{Extent, grown, rounded_out, union};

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
    Survey(Box<Survey>),
    Shore(ShoreProbe),
}

/// What a shape has to do with the others.
#[derive(Clone, Debug)]
pub(crate) enum Role {
    Plain,
    /// It joins earlier roads, and crosses earlier rivers. It is paved with one of the terrain's materials.
    Road {
        crossings: Crossings,
        half_width: f32,
        paving: Option<u8>,
    },
    River,
    /// It leaves roads and earlier pads alone. Its height counts from the ground at `datum`, if it has one.
    Pad {
        outline: Arc<PlacedShape>,
        datum: Option<[f32; 2]>,
    },
}

impl Role {
    /// What a later pad leaves alone of a shape. A road has to have been placed for that.
    pub fn spared<'a>(
        &'a self,
        placed: Option<&'a LevelShape>,
    ) -> impl Iterator<Item = Spared<'a>> {
        let pad =
            if let Self::Pad { outline, .. } = self { Some(Spared::Pad(outline)) } else { None };
        placed.into_iter().flat_map(LevelShape::road_on_ground).map(Spared::Road).chain(pad)
    }
}

pub(crate) struct ShapeProbe {
    pub id: String,
    pub role: Role,
    pub form: Shape,
    /// Whether its water stays as it is given, whatever becomes of its shore.
    pub keeps_level: bool,
    /// How many metres beyond its skirt its water may fill a hollow.
    pub spread: f32,
    /// The samples that this may come to cover, if it has water that spreads.
    pub flooded: Option<SampleSet>,
    /// The samples whose heights, water or instances it bears on, as it is placed.
    pub presence: SampleSet,
    /// One of those, which decides the region that lists it.
    pub home: Cell,
    /// For a road or a river, what a later road must read in order to meet it.
    pub road: Option<SampleSet>,
    /// In a snapshot, the heights to read in place of the ground's.
    pub recorded: Option<FxHashMap<Cell, f32>>,
    /// For found water in a snapshot, its [`LevelShape::open_banks`].
    pub open_banks: Option<FxHashMap<Cell, f32>>,
}

#[derive(Clone)]
pub(crate) enum Finding {
    Height(f32),
    Shape(Arc<LevelShape>),
    Survey(Arc<Findings>),
}

impl Finding {
    pub fn findings(&self) -> Option<&Findings> {
        if let Self::Survey(findings) = self { Some(findings) } else { None }
    }

    /// The shape that was placed, or those that were found.
    pub fn shapes(&self) -> impl DoubleEndedIterator<Item = &Arc<LevelShape>> {
        let own = if let Self::Shape(shape) = self { Some(shape) } else { None };
        own.into_iter()
            .chain(self.findings().into_iter().flat_map(|all| &all.shapes).map(|one| &one.shape))
    }

    /// The ground's height at the start of a tool's area.
    pub fn start(&self) -> Option<f32> {
        if let Self::Height(height) = self { Some(*height) } else { self.findings()?.start }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LevelShape {
    pub id: String,
    pub placed: PlacedShape,
    pub role: Role,
    pub roadway: Option<Roadway>,
    pub water: Option<WaterSurface>,
    pub home: Cell,
    /// Whether it is in a snapshot.
    pub is_kept: bool,
    /// The heights that placing it read, which a snapshot has to keep.
    pub ground_read: Vec<(Cell, f32)>,
    /// Once its shore has been read, what became of its water.
    pub settled: Option<Settled>,
    /// For a found road, each stop that its grade cannot reach, with the metres that it passes above that.
    pub missed_stops: Vec<([f32; 2], f32)>,
}

impl LevelShape {
    pub fn is_road(&self) -> bool {
        self.roadway.is_some()
    }

    pub fn is_river(&self) -> bool {
        matches!(self.role, Role::River)
    }

    /// Whether any water that it has is level.
    pub fn is_still(&self) -> bool {
        self.placed.half_width().is_none()
    }

    pub fn is_pad(&self) -> bool {
        matches!(self.role, Role::Pad { .. })
    }

    pub fn paving(&self) -> Option<u8> {
        if let Role::Road { paving, .. } = self.role { paving } else { None }
    }

    pub fn spans(&self) -> &[Span] {
        self.roadway.as_ref().map_or(&[], Roadway::spans)
    }

    /// The stretches of a road between its bridges and tunnels.
    pub fn road_on_ground(&self) -> &[PlacedShape] {
        self.roadway.as_ref().map_or(&[], Roadway::on_ground)
    }

    /// What later pads leave alone of it.
    pub fn tops(&self) -> &[PlacedShape] {
        if self.is_pad() { std::slice::from_ref(&self.placed) } else { self.road_on_ground() }
    }

    /// The bridge or the tunnel that a point on the road or its skirt is nearest to, if any.
    pub fn span_beside(&self, point: [f32; 2]) -> Option<&Span> {
        let road = self.roadway.as_ref().filter(|road| !road.spans().is_empty());
        road.filter(|_| self.placed.weight_at(point) > 0.0)?.span_nearest(point)
    }

    /// The height of a bridge's deck at a point.
    pub fn deck_at(&self, point: [f32; 2]) -> Option<f32> {
        let is_bridge = self.span_beside(point)?.kind == SpanKind::Bridge;
        (is_bridge && self.placed.is_on_top(point, 0.0)).then(|| self.placed.height_at(point, 0.0))
    }

    pub fn keeps_scatter_off(&self) -> bool {
        self.is_road() || self.water.is_some()
    }

    /// Round all the instances that it may keep off.
    pub fn berth(&self, grid: SampleGrid) -> Extent {
        let samples = self.placed.writes(grid).grown(1);
        let skirt = [samples.min(), samples.max()].map(|at| grid.position(at));
        let water = self.settled.as_ref().map(|settled| settled.extent);
        rounded_out(grown(water.into_iter().fold(skirt, union), VERGE.into()))
    }

    /// Whether a point is on its road, or under its water.
    pub fn covers(&self, [x, y, z]: [f32; 3]) -> bool {
        self.road_on_ground().iter().any(|road| road.contains([x, z], VERGE))
            || self.water_at([x, z]).is_some_and(|level| y < level)
    }
}

impl ShapeProbe {
    /// How far past its skirt a road or water can bear on anything, in metres. Traced water passes the
    /// skirt by up to the diagonal of a step, and lies over a quad whose corners are as far again.
    pub fn margin(outline: &PlacedShape, ground: &impl HeightSource) -> f32 {
        VERGE + 2.0 * std::f32::consts::SQRT_2 * water_step(outline, ground)
    }

    /// The samples that it may bear on once its water has settled.
    pub fn reach(&self) -> &SampleSet {
        self.flooded.as_ref().unwrap_or(&self.presence)
    }

    pub fn reaches(&self, samples: &SampleSet) -> bool {
        samples.touches(self.home.into()) || self.reach().meets(samples)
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

/// The same, in samples.
pub(super) fn water_stride(shape: &PlacedShape, ground: &impl HeightSource) -> u32 {
    let [dx, dz] = ground.grid().spacing();
    (water_step(shape, ground) / dx.max(dz)).round() as u32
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
pub(super) struct Substitute<F>(pub SampleGrid, pub CellRect, pub F);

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
        Self { reads: corners_under(point, ground).into(), kind: ProbeKind::Height(point) }
    }

    /// The same as [`Self::height_at`], for a survey to do.
    pub fn height_task(point: [f32; 2], ground: &impl HeightSource) -> (Task, Sampling) {
        let (corners, uv) = (corners_under(point, ground), quad_under(point, ground).1);
        (Task::Start(uv), Sampling::new(ground.grid(), corners, Pick::Own))
    }

    pub fn survey(&self) -> Option<&Survey> {
        if let ProbeKind::Survey(survey) = &self.kind { Some(survey) } else { None }
    }

    pub fn shape(&self) -> Option<&ShapeProbe> {
        if let ProbeKind::Shape(shape) = &self.kind { Some(shape) } else { None }
    }

    /// `earlier` has the earlier roads and rivers that it may meet, in order.
    pub fn find<'a>(
        &self,
        ground: &impl HeightSource,
        earlier: impl Iterator<Item = &'a LevelShape>,
    ) -> Result<Finding, ShapeError> {
        let shape = match &self.kind {
            ProbeKind::Shape(shape) => shape,
            ProbeKind::Survey(_) => unreachable!("a survey gathers its own ground"),
            ProbeKind::Shore(_) => unreachable!("a shore is read along with its shape"),
            ProbeKind::Height(point) => return Ok(Finding::Height(height_at(*point, ground))),
        };
        let (read, is_unrecorded) = (RefCell::new(Vec::new()), std::cell::Cell::new(false));
        let height = |sample| {
            let height = match &shape.recorded {
                Some(recorded) => recorded.get(&sample).copied(),
                None => Some(ground.height(sample)),
            };
            is_unrecorded.set(is_unrecorded.get() || height.is_none());
            read.borrow_mut().push((sample, height.unwrap_or(0.0)));
            height.unwrap_or(0.0)
        };
        let source = Substitute(ground.grid(), ground.bounds(), height);
        let roadway = if let Role::Road { crossings, .. } = shape.role {
            let met = earlier.filter(|other| matches!(other.role, Role::Road { .. } | Role::River));
            let (roads, rivers): (Vec<_>, Vec<_>) = met.partition(|other| other.is_road());
            let [roads, rivers]: [Vec<_>; 2] =
                [roads, rivers].map(|all| all.iter().map(|one| &one.placed).collect());
            let road = shape.form.place_road(&source, &roads, &rivers, crossings);
            // A snapshot that lacks the river's bed has the road's earthworks across it.
            Some(if is_unrecorded.get() {
                shape.form.place_joining(&source, roads).into()
            } else {
                road
            })
        } else {
            None
        };
        let placed = match (&roadway, &shape.role) {
            (Some(road), _) => road.shape().clone(),
            (None, &Role::Pad { datum: Some(point), .. }) => {
                let level = height_at(point, ground);
                shape.form.place(&|_| level)
            }
            (None, _) => shape.form.place(&source),
        };
        Ok(Finding::Shape(Arc::new(LevelShape {
            id: shape.id.clone(),
            water: water_of(&placed, ground)?,
            placed,
            role: shape.role.clone(),
            roadway,
            home: shape.home,
            is_kept: shape.recorded.is_some(),
            ground_read: read.take(),
            settled: None,
            missed_stops: Vec::new(),
        })))
    }
}

pub(crate) fn height_at(point: [f32; 2], ground: &impl HeightSource) -> f32 {
    let (quad, uv) = quad_under(point, ground);
    let mut corners = quad.cells().map(|sample| ground.height(sample));
    quad_height([(); 4].map(|()| corners.next().unwrap_or(0.0)), uv)
}

/// The samples that [`height_at`] reads.
pub(super) fn corners_under(point: [f32; 2], ground: &impl HeightSource) -> CellRect {
    let (quad, bounds) = (quad_under(point, ground).0, ground.bounds());
    CellRect::new(bounds.clamp_cell(quad.min()), bounds.clamp_cell(quad.max()))
}

fn quad_under(point: [f32; 2], ground: &impl HeightSource) -> (CellRect, [f32; 2]) {
    let (quad, uv) = ground.grid().locate(point);
    let quad = CellRect::WORLD.clamp_cell(quad);
    (CellRect::new(quad, quad.map(|c| c + 1)), uv)
}
