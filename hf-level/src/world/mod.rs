//! A level that is evaluated a region at a time.

pub(crate) mod extent;
mod floors;
mod ground;
mod plan;
mod region;
mod region_scene;

pub use region::RegionPlan;

use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource, InvalidValue};

use crate::build::sowing::Sowing;
use crate::build::{Assets, Blueprint, Builder, blank_ground, terrain_settings};
use crate::document::TerrainDef;
use crate::editing::hash::content_hash;
use crate::ground::{Channel, all_lines};
use crate::include::{Parts, read_includes};
use crate::material::Palette;
use crate::nodes::TERRAIN_CHUNK;
use crate::problem::Place;
use crate::{Level, Problem, Resolver, Scene, Terrain};
use floors::Floors;
use ground::Ground;
use plan::{Peak, Plan, Planner};

/// The samples for each of which the limit of work is granted.
const SAMPLES_PER_SHARE: u64 = 4096 * 4096;

/// A level that has been checked, of which any region can be built alone and on any thread. The
/// regions together have the same bytes as [`Level::build`] gives, and the terrain may be far larger
/// than memory: up to 65,537² samples.
///
/// Regions are squares of the terrain, counted from its least corner. The outer ones also take what
/// lies beyond it, and a level with no terrain is one region. Floors and the files that the level names
/// are held whole. A region has no warnings, earthworks or flow maps.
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
    /// What all regions have: the palette, layers and connectors, with every object.
    common: Scene,
    ground: Option<Ground>,
    floors: Floors,
    blueprints: Vec<(Arc<Blueprint>, Place)>,
    sowings: Vec<Sowing>,
    /// Of each object's keys, in the order of the scene's.
    object_hashes: Vec<u128>,
    settings_hash: u128,
    /// Where the terrain's own keys are.
    place: Place,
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
        let (own, included) = level.with_includes(files)?;
        let parts = Parts { own: &own, included: &included };

        let mut common = Scene { palette: Palette::new(parts, files)?, ..Scene::default() };
        let mut assets = Assets::default();
        let mut builder = Builder::new(files, &mut assets, &mut common);
        let blank = builder.blank_world(parts)?;
        builder.shares =
            blank.as_ref().map_or(1, |all| all.samples().area().div_ceil(SAMPLES_PER_SHARE));
        let ground =
            blank.clone().map(|blank| Ground::new(&mut builder, blank, &all_lines(parts, 0)));
        let ground = ground.transpose()?;
        builder.scene.terrain = blank;
        builder.floors(parts)?;
        builder.connectors(parts)?;
        let blueprints = builder.blueprints(parts, |_| None)?;
        builder.objects(parts)?;
        let sowings = builder.sowings(parts)?;
        common.drop_repeated_warnings();

        let objects = parts.items("objects", |level| &level.objects);
        let mut hashes: std::collections::BTreeMap<_, _> =
            objects.map(|(def, ..)| (def.id.as_deref(), content_hash(def))).collect();
        let object_hashes =
            common.objects.iter().map(|one| hashes.remove(&Some(&*one.id)).unwrap_or(0)).collect();
        let place = terrain_settings(parts).map_or_else(|| Place::root("terrain"), |found| found.1);
        let (floors, settings_hash) = (Floors::new(&mut common), settings_hash(parts));
        let (side, budget) = (1024, 1 << 30);
        Ok(Self {
            common,
            ground,
            floors,
            blueprints,
            sowings,
            object_hashes,
            settings_hash,
            place,
            side,
            budget,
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
        self.ground.as_ref().map(|ground| &ground.blank)
    }

    /// The indices of all regions.
    pub fn regions(&self) -> CellRect {
        let chunks = self.blank_terrain().map_or([0, 0].into(), Terrain::chunks);
        chunks.chunks(self.side / TERRAIN_CHUNK)
    }

    /// What was odd about the level, as far as that shows without its ground.
    pub fn warnings(&self) -> &[Problem] {
        &self.common.warnings
    }

    /// Works out what a region depends on, which is quick. Fails if there is no such region, or if its
    /// halo is past the memory budget. That names the edit which widens it most.
    pub fn plan(&self, region: Cell) -> Result<RegionPlan<'_>, Problem> {
        if !self.regions().contains(region) {
            let ([x, z], [last_x, last_z]) = (region, self.regions().max());
            return Err(self.place.problem(format!(
                "there is no region {x},{z}; they run from 0,0 to {last_x},{last_z}"
            )));
        }
        RegionPlan::new(self, region)
    }

    /// Replaces `out` with the heights of any samples, row by row, such as a strip of a wandering
    /// window. Beyond the bounds, they are those of the edge. Fails if the level has no terrain, or past
    /// the memory budget.
    pub fn read_heights(&self, samples: CellRect, out: &mut Vec<f32>) -> Result<(), Problem> {
        let ground =
            self.ground.as_ref().ok_or_else(|| self.place.problem("there is no terrain"))?;
        self.check_peak(
            Peak { bytes: samples.area().saturating_mul(12), line: None },
            &self.place,
        )?;
        let bounds = ground.blank.heights.bounds();
        let mut planner = Planner::new(&ground.entries, bounds);
        let inside = [samples.min(), samples.max()].map(|corner| bounds.clamp_cell(corner));
        planner.need(Channel::Heights, CellRect::new(inside[0], inside[1]));
        let plan: Plan = planner.plan(&Default::default(), true, self.budget);
        self.check_peak(plan.peak, &self.place)?;
        ground
            .evaluate(&plan, &mut |_| std::ops::ControlFlow::Continue(()))?
            .heights
            .read(samples, out);
        Ok(())
    }

    /// `otherwise` is blamed if no edit is.
    fn check_peak(&self, peak: Peak, otherwise: &Place) -> Result<(), Problem> {
        if peak.bytes <= self.budget {
            return Ok(());
        }
        let edit =
            self.ground.as_ref().zip(peak.line).map(|(ground, line)| &ground.entries[line].place);
        let [needed, budget] = [peak.bytes, self.budget].map(|bytes| bytes.div_ceil(1 << 20));
        Err(edit.unwrap_or(otherwise).problem(format!(
            "with the ground that this reads round it, a region needs {needed} MiB or more, past the memory budget of {budget} MiB"
        )))
    }
}

/// Of the keys that bear on every region.
fn settings_hash(parts: Parts) -> u128 {
    let of_part = |level: &Level| {
        let terrain = level.terrain.as_ref().map(|def| {
            let TerrainDef { bounds, spacing, base, sea_level, range, ref materials, edits: _ } =
                *def;
            (bounds, spacing, base, sea_level, range, materials.clone())
        });
        content_hash(&(&level.materials, terrain)).to_le_bytes()
    };
    content_hash(&parts.iter().map(|part| of_part(part.level)).collect::<Vec<_>>())
}
