//! A level that has been checked, and how it follows changes.

use std::sync::Arc;

use hf_grid::{HeightSource, LayerId};
use rustc_hash::FxHashMap;

use super::floors::Floors;
use super::ground::Grounds;
use super::{Evaluation, Follower, Graph, View};
use crate::check::CheckedScatter;
use crate::check::{Assets, Blueprint, Checker, ShapeInPlan, terrain_settings};
use crate::cutting::CheckedSolid;
use crate::document::{Item, ScatterDef, check_ids};
use crate::editing::Touched;
use crate::ground::{Watcher, flatten_parts};
use crate::include::read_includes;
use crate::material::Palette;
use crate::parts::{Included, Parts};
use crate::problem::Place;
use crate::standing::CheckedObject;
use crate::{Level, Problem, Resolver, Terrain};

/// The samples for each of which the limits of work and of chunks are granted, in a world that is
/// never evaluated whole.
const SAMPLES_PER_SHARE: u64 = 4096 * 4096;

/// All of a level that does not depend on its finished ground. Its layers and connectors, and the
/// terrain's layout, are in the scene of the evaluation that it was checked with.
pub(crate) struct Program {
    /// What it has not taken in yet.
    pub pending: Touched,
    /// Whether the next change checks each stroke that has grown in pieces again, as one.
    pub joins_drags: bool,
    assets: Assets,
    pub included: Vec<Included>,
    /// The files that the level's own materials were read from.
    pub material_files: Vec<String>,
    /// Where the terrain's own keys are.
    pub terrain_place: Place,
    /// Whether the terrain's edits have to be read again from the start.
    terrain_is_void: bool,
    pub graph: Graph,
    floors: Floors,
    pub blueprints: Vec<(Arc<Blueprint>, Place)>,
    /// The scene has them too.
    pub solids: Vec<(Arc<CheckedSolid>, Place)>,
    pub objects: Vec<CheckedObject>,
    /// Whether any object or solid goes along a line, and so depends on where the terrain's shapes are.
    has_followers: bool,
    grounds: Grounds,
    /// Whether the terrain has changed since those were found.
    pub awaits_ground: bool,
    pub scatters: Vec<Arc<CheckedScatter>>,
    pub navigation: Option<crate::navigation::Settings>,
    /// Those of the items that were checked last.
    pub warnings: Vec<Problem>,
}

impl Default for Program {
    fn default() -> Self {
        Self {
            pending: Touched::ALL,
            joins_drags: false,
            assets: Assets::default(),
            included: Vec::new(),
            material_files: Vec::new(),
            terrain_place: Place::root("terrain"),
            terrain_is_void: false,
            graph: Graph::default(),
            floors: Floors::default(),
            blueprints: Vec::new(),
            solids: Vec::new(),
            objects: Vec::new(),
            has_followers: false,
            grounds: Grounds::new(),
            awaits_ground: false,
            scatters: Vec::new(),
            navigation: None,
            warnings: Vec::new(),
        }
    }
}

impl Program {
    /// Checks all of a level, for an evaluation that has not begun.
    pub fn check(
        level: &Level,
        files: &mut dyn Resolver,
        evaluation: &mut Evaluation,
        progress: Watcher,
    ) -> Result<Self, Problem> {
        check_ids(level, &Place::root(""), files.limits())?;
        let (mut level, mut program) = (level.clone(), Self::default());
        level.fill_ids();
        program.follow(&level, files, evaluation, progress).map(|()| program)
    }

    /// Checks what is pending of a level in which everything has an ID, and tells the evaluation what
    /// this outdates. `progress` can cancel it.
    pub fn follow(
        &mut self,
        level: &Level,
        files: &mut dyn Resolver,
        evaluation: &mut Evaluation,
        progress: Watcher,
    ) -> Result<(), Problem> {
        evaluation.scene.warnings.clear();
        evaluation.ground.store = files.store();
        if self.pending.settings {
            self.follow_settings(level, files, evaluation)?;
            (self.pending.settings, evaluation.is_outdated) = (false, true);
        }
        let has_ground = evaluation.has_ground() && self.pending.terrain.is_none();
        let Evaluation { scene, ground, view, .. } = evaluation;
        let samples = scene.terrain.as_ref().map_or(1, |terrain| terrain.heights.bounds().area());
        let shares =
            if *view == View::Everything { 1 } else { samples.div_ceil(SAMPLES_PER_SHARE) };
        let mut checker = Checker::new(files, &mut self.assets, scene);
        checker.shares = shares;
        checker.progress = Some(progress);
        let parts = Parts { own: level, included: &self.included };
        // A scatter that reads the land has a survey among the terrain's operations.
        if self.pending.rest
            && (self.scatters.iter().any(|one| one.def.reads_land())
                || level.scatter.iter().any(ScatterDef::reads_land))
        {
            self.pending.terrain = Some([0, 0]);
        }
        if let Some(untouched) = self.pending.terrain
            && let Some(terrain) = checker.scene.terrain.take()
        {
            let revision = self.graph.shape_revision;
            let (graph, joins_drags) = (&mut self.graph, self.joins_drags);
            let mut follower = Follower { graph, ground, terrain: &terrain, joins_drags };
            let followed = follower.follow(&mut checker, parts, untouched);
            checker.scene.terrain = Some(terrain);
            followed?;
            self.awaits_ground = !self.grounds.is_empty();
            if self.graph.shape_revision != revision {
                self.pending.rest |= self.has_followers;
                evaluation.is_outdated |= *view != View::Everything;
                checker.dress_works(&self.graph, parts)?;
            }
        }
        (self.pending.terrain, self.joins_drags) = (None, false);
        // While only the terrain changes, the floors wait for it, so that its steps can be interrupted.
        if self.pending.rest || (self.awaits_ground && has_ground) {
            let known = Some(&self.grounds).filter(|_| !self.awaits_ground);
            let grounds =
                ground.survey_floors(&self.graph, checker.scene.terrain.as_ref(), parts, known)?;
            self.pending.rest |= grounds != self.grounds;
            (self.grounds, self.awaits_ground) = (grounds, false);
        }
        if self.pending.rest {
            checker.work = self.graph.work();
            checker.grounds =
                self.grounds.iter().map(|(name, found)| (name.clone(), found.1)).collect();
            checker.dress_works(&self.graph, parts)?;
            let (changed, restyled) =
                (&mut evaluation.changed_floors, &mut evaluation.changes.restyled);
            self.floors.follow(&mut checker, parts, changed, restyled)?;
            checker.follow_connectors(parts, restyled)?;
            let known: FxHashMap<_, _> =
                self.blueprints.iter().map(|(one, _)| (one.def.name(), one)).collect();
            self.blueprints = checker.blueprints(parts, |id| known.get(id).copied())?;
            self.has_followers = parts.iter().any(|part| part.level.has_followers());
            let terrain = checker.scene.terrain.as_ref().filter(|_| self.has_followers);
            let in_plan = |(_, entry): (_, &super::ground::Entry)| {
                let shape = entry.shape_probe()?;
                ShapeInPlan::of(&shape.id, &shape.form, &shape.role, terrain?)
            };
            let shapes: Vec<_> =
                self.graph.iter().take_while(|_| terrain.is_some()).filter_map(in_plan).collect();
            let known: FxHashMap<_, _> =
                self.solids.iter().map(|(one, _)| (one.id(), one)).collect();
            self.solids = checker.solids((&shapes, parts), |id| known.get(id).copied())?;
            checker.scene.solids = self.solids.iter().map(|(solid, _)| Arc::clone(solid)).collect();
            self.objects = checker.objects((&shapes, parts), &self.blueprints)?;
            self.scatters = checker.scatters(parts)?.into_iter().map(Arc::new).collect();
            self.navigation = crate::navigation::Settings::check(&mut checker, parts)?;
            self.follow_structures(&mut evaluation.scene, &mut evaluation.changes);
            (self.pending.rest, evaluation.is_outdated, evaluation.changes.floors) =
                (false, true, true);
        }
        self.warnings = std::mem::take(&mut evaluation.scene.warnings);
        Ok(())
    }

    /// Makes the floors that count from the ground wait for it again.
    pub fn await_ground(&mut self) {
        self.awaits_ground = !self.grounds.is_empty();
    }

    /// Makes the next change ask for every file again.
    pub fn forget_files(&mut self) {
        (self.assets, self.pending, self.terrain_is_void) = (Assets::default(), Touched::ALL, true);
        self.floors.forget();
        self.blueprints.clear();
    }

    /// Brings the places of the terrain's edits up to date, which is too slow to do at every change.
    pub fn find_places(&mut self, level: &Level) {
        let flat_edits = flatten_parts(Parts { own: level, included: &self.included }, 0);
        self.graph.set_places(flat_edits.into_iter().map(|flat| flat.place));
    }

    /// A hash of a layer's own keys and materials, and the files that it was painted from.
    pub fn layer_sources(&self, layer: LayerId) -> (u128, &[String]) {
        self.floors.sources(layer)
    }

    fn follow_settings(
        &mut self,
        level: &Level,
        files: &mut dyn Resolver,
        evaluation: &mut Evaluation,
    ) -> Result<(), Problem> {
        self.included = read_includes(level, files)?;
        let parts = Parts { own: level, included: &self.included };
        self.terrain_place =
            terrain_settings(parts).map_or(Place::root("terrain"), |found| found.1);
        let Evaluation { scene, changes, view, .. } = evaluation;
        let mut checker = Checker::new(files, &mut self.assets, scene);
        let palette = Palette::new(parts, &mut checker.files)?;
        if palette != checker.scene.palette {
            (checker.scene.palette, changes.water, changes.terrain_look) = (palette, true, true);
            self.floors.forget();
            checker.scene.works_looks = Default::default();
        }
        evaluation.cuts.forget();
        let blank = checker.blank_terrain(parts, *view == View::Everything)?;
        self.material_files = checker.files.read;
        let sea = |terrain: &Option<Terrain>| terrain.as_ref().and_then(Terrain::sea_level);
        // Surveys are checked against the sea.
        self.terrain_is_void |=
            !self.graph.surveys.is_empty() && sea(&scene.terrain) != sea(&blank);
        match (&mut scene.terrain, blank) {
            (Some(old), Some(new)) if !self.terrain_is_void && can_carry_on(old, &new) => {
                changes.terrain_look |= old.materials != new.materials;
                if old.sea_level() != new.sea_level() {
                    (old.sea, changes.water) = (new.sea, true);
                    evaluation.scatters.forget();
                }
                (old.materials, old.lightened) = (new.materials, new.lightened);
                old.range = new.range;
            }
            (old, new) => {
                (*old, self.graph, self.terrain_is_void) = (new, Graph::default(), false);
                (changes.new_terrain, changes.water) = (true, true);
                changes.ground.clear();
                evaluation.ground.clear();
                changes.cuts.extend(std::mem::take(&mut scene.cuts).into_keys());
                changes.carved.push(crate::extent::EVERYWHERE);
                self.grounds.clear();
                evaluation.buildings.touch(crate::extent::EVERYWHERE);
                evaluation.scatters.forget();
            }
        }
        Ok(())
    }
}

/// Whether the edits that were checked against one terrain mean the same on another.
fn can_carry_on(old: &Terrain, new: &Terrain) -> bool {
    let layout =
        |terrain: &Terrain| (terrain.heights.grid(), terrain.heights.bounds(), terrain.base);
    layout(old) == layout(new)
        && old.materials.len() <= new.materials.len()
        && old.materials.iter().zip(&new.materials).all(|(old, new)| old.name == new.name)
}
