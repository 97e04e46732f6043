//! A level that is evaluated a region at a time.

mod floors;
mod hashes;
mod navigation;
mod region;

pub use region::RegionPlan;

use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource, InvalidValue, ProblemKind};

use crate::check::{blank_ground, terrain_settings};
use crate::evaluator::{Evaluation, Ground, Peak, Program, Report, View};
use crate::extent::EVERYWHERE;
use crate::ground::{Channel, SampleSet, unwatched};
use crate::include::read_includes;
use crate::parts::Parts;
use crate::problem::Place;
use crate::scene::{REGION_SIDE, TERRAIN_CHUNK};
use crate::{Level, Observations, Problem, Progress, Resolver, ResultStore, Scene, Terrain};
use floors::Floors;
use hashes::Hashes;

/// A level that has been checked, of which any region can be built alone and on any thread. The
/// regions together have the same bytes as [`Level::build`] gives, and the terrain may be far larger
/// than memory: up to 65,537² samples.
///
/// Regions are squares of the terrain, counted from its least corner. The outer ones also take what
/// lies beyond it, and a level with no terrain is one region. A region has its share of the earthworks
/// and flow maps, and [`report`](Self::report) has the warnings that only all of them can tell.
///
/// ```
/// use hf_grid::HeightSource;
/// use hf_level::document::*;
/// use hf_level::{Level, NoFiles, World};
///
/// let hill = TerrainEdit::Circle(Circle::new(30.0).at([9000.0, 200.0]).height(18.0));
/// let level = Level::new().terrain(TerrainDef::new().bounds([0.0, 0.0, 16384.0, 16384.0]).edits([hill]));
/// let world = World::new(&level, &mut NoFiles)?.with_region_size(256)?;
/// assert_eq!(world.regions().size(), [64, 64]);
///
/// let scene = world.plan([35, 0])?.build(())?;
/// assert_eq!(scene.terrain.as_ref().unwrap().heights.height([9000, 200]), 18.0);
/// assert_eq!(scene.nodes()[0].name, "terrain_140_0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct World {
    program: Program,
    /// What checking has left: the terrain before any edit, the palette, the layers and connectors.
    checked: Scene,
    floors: Floors,
    hashes: Hashes,
    store: Option<Arc<dyn ResultStore>>,
    /// How far from its middle anything has a say in a tile of navigation.
    halo: f64,
    places: crate::navigation::Places,
    side: u32,
    budget: u64,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("regions", &self.regions()).finish_non_exhaustive()
    }
}

impl Level {
    /// The columns and rows of its terrain's samples, without building anything. It tells whether the
    /// level needs a [`World`]. Fails at bad bounds, or at an include that cannot be read.
    pub fn terrain_size(&self, files: &mut impl Resolver) -> Result<Option<[usize; 2]>, Problem> {
        let included =
            if self.terrain.is_some() { Vec::new() } else { read_includes(self, files)? };
        let settings = terrain_settings(Parts { own: self, included: &included });
        settings.map(|(def, place)| Ok(blank_ground(def, &place)?.bounds().size())).transpose()
    }
}

impl World {
    /// Checks a level, reads its files and paints its floors. Fails where [`Level::build`] would,
    /// but for faults that show only on the finished ground.
    pub fn new(level: &Level, files: &mut impl Resolver) -> Result<Self, Problem> {
        let mut evaluation = Evaluation::once(Scene::default(), View::Region(None, EVERYWHERE));
        let mut program = Program::check(level, files, &mut evaluation, &mut unwatched)?;
        program.warnings = program.report(&Observations::default(), None, false).warnings;
        let checked = evaluation.scene;
        let hashes = Hashes::new(level, &program, &checked, files);
        let floors = Floors::new(&checked, &program, files);
        let halo = program
            .navigation
            .as_ref()
            .map_or(0.0, |all| crate::navigation::halo(all, &program, &checked));
        let places =
            crate::navigation::Places::new(Parts { own: level, included: &program.included });
        Ok(Self {
            halo,
            places,
            program,
            checked,
            floors,
            hashes,
            store: files.store(),
            side: REGION_SIDE,
            budget: 1 << 30,
        })
    }

    /// Sets the quads along one side of a region: 1,024 by default. Fails unless it is a multiple of
    /// 64, up to 8,192.
    pub fn with_region_size(self, quads: u32) -> Result<Self, InvalidValue> {
        let nearest = quads.clamp(1, 8192).next_multiple_of(TERRAIN_CHUNK) as f32;
        InvalidValue::check(
            "region size, in steps of 64,",
            quads as f32,
            nearest..=nearest,
            "quads",
        )?;
        Ok(Self { side: quads, ..self })
    }

    /// Sets the most bytes that evaluating one region's ground may take, with its halo: the ground
    /// round it that its edits read. It is 1 GiB by default.
    pub fn with_memory_budget(self, bytes: u64) -> Self {
        Self { budget: bytes, ..self }
    }

    /// The terrain before any edit, which gives the world's layout and materials.
    pub fn blank_terrain(&self) -> Option<&Terrain> {
        self.checked.terrain.as_ref()
    }

    /// The indices of all regions.
    pub fn regions(&self) -> CellRect {
        let chunks = self.blank_terrain().and_then(Terrain::chunks).unwrap_or([0, 0].into());
        chunks.chunks(self.side / TERRAIN_CHUNK)
    }

    /// What was odd about the level, as far as that shows without its ground.
    pub fn warnings(&self) -> &[Problem] {
        &self.program.warnings
    }

    /// The warnings and earthworks of [`Level::build`], from the merged
    /// [`observations`](Scene::observations) of every region.
    ///
    /// ```
    /// # use hf_level::{document::*, *};
    /// let bank = TerrainEdit::Rect(Rect::new([99.5, 9.5]).height(2.0));
    /// let level = Level::new().terrain(TerrainDef::new().edits([bank, TerrainEdit::Raise(Lift::new(0.0))]));
    /// let (world, mut seen) = (World::new(&level, &mut NoFiles)?.with_region_size(128)?, Observations::default());
    /// for region in world.regions().cells() {
    ///     seen.merge(&world.plan(region)?.build(())?.observations);
    /// }
    /// let report = world.report(&seen);
    /// assert_eq!(report.earthworks[0].volume.fill, 2.0 * 99.0 * 9.0);
    /// assert_eq!(report.warnings[0].to_string(), "terrain.edits[1].raise: this edit changes nothing");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn report(&self, observations: &Observations) -> Report {
        self.program.report(observations, self.blank_terrain(), true)
    }

    /// Does the one coarse pass over the whole world that `valleys`, `rivers`, a road that finds its way
    /// or a filter by flow needs. Call it before building regions side by side, or each of the first
    /// few does that for itself. It does nothing the second time. Fails if it is cancelled.
    pub fn survey(&self, mut progress: impl Progress) -> Result<(), Problem> {
        let (graph, Some(terrain)) = (&self.program.graph, self.blank_terrain()) else {
            return Ok(());
        };
        let surveys: Vec<_> = graph.iter().filter(|one| graph.surveys.contains(&one.0)).collect();
        for (done, &(op, _)) in surveys.iter().enumerate() {
            let (mut ground, count) = (Ground::default(), surveys.len() as f32);
            ground.store = self.store.clone();
            ground.find(graph, &mut terrain.blank(), op, &mut |part| {
                progress.report((done as f32 + part) / count)
            })?;
        }
        Ok(())
    }

    /// Works out what a region depends on, which is quick. Fails if there is no such region, or if its
    /// halo is past the memory budget. That names the edit which widens it most.
    pub fn plan(&self, region: Cell) -> Result<RegionPlan<'_>, Problem> {
        if !self.regions().contains(region) {
            let ([x, z], [last_x, last_z]) = (region, self.regions().max());
            return Err(self.program.terrain_place.problem(format!(
                "there is no region {x},{z}; they run from 0,0 to {last_x},{last_z}"
            )));
        }
        RegionPlan::new(self, region)
    }

    /// Replaces `out` with the heights of any samples, row by row, such as a strip of a wandering
    /// window. Beyond the bounds, they are those of the edge. Fails if the level has no terrain, or past
    /// the memory budget.
    pub fn read_heights(&self, samples: CellRect, out: &mut Vec<f32>) -> Result<(), Problem> {
        let place = &self.program.terrain_place;
        let mut terrain =
            self.blank_terrain().ok_or_else(|| place.problem("there is no terrain"))?.blank();
        self.check_peak(Peak { bytes: samples.area().saturating_mul(12), widest: None }, place)?;
        let (graph, bounds) = (&self.program.graph, terrain.heights.bounds());
        let inside = [samples.min(), samples.max()].map(|corner| bounds.clamp_cell(corner));
        let wanted = SampleSet::from(CellRect::new(inside[0], inside[1]));
        let needs =
            graph.dependencies(bounds, (&wanted, &[Channel::Heights]), [].into_iter(), self.budget);
        self.check_peak(self.hashes.of_ground(&needs).1, place)?;
        let mut ground = Ground::default();
        ground.store = self.store.clone();
        ground.want_heights(bounds, wanted);
        ground.finish(graph, &mut terrain)?;
        terrain.heights.read(samples, out);
        Ok(())
    }

    /// `otherwise` is blamed if no edit is.
    fn check_peak(&self, peak: Peak, otherwise: &Place) -> Result<(), Problem> {
        if peak.bytes <= self.budget {
            return Ok(());
        }
        let place = peak.widest.map_or(otherwise, |op| &self.program.graph[op].place);
        let [needed, budget] = [peak.bytes, self.budget].map(|bytes| bytes.div_ceil(1 << 20));
        Err(place.problem_of(ProblemKind::PastMemoryBudget, format!(
            "with the ground that this reads round it, a region needs {needed} MiB or more, past the memory budget of {budget} MiB"
        )))
    }
}
