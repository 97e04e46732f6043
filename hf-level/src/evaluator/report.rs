//! Notes what an evaluated scene shows, and turns such observations into warnings and earthworks.

use hf_grid::{GroundQueries, ProblemKind};
use rustc_hash::FxHashSet;

use super::{Evaluation, Program, View};
use crate::document::{Item, is_made};
use crate::extent::{Extent, holds, in_plan, middle};
use crate::ground::{Source, Step};
use crate::observations::{Fact, Observations, volume_of};
use crate::scene::overlaps;
use crate::{Earthwork, Problem, Terrain};

/// What there is to say of a whole [`World`](crate::World): the same as a build of it would.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// As [`Scene::warnings`](crate::Scene::warnings).
    pub warnings: Vec<Problem>,
    /// As [`Terrain::earthworks`].
    pub earthworks: Vec<Earthwork>,
}

impl Evaluation {
    /// Gives the scene its observations and flow maps. All must be done.
    pub(super) fn observe(&mut self, program: &Program) {
        let (mut seen, owned, scene) = (Observations::default(), self.owned, &mut self.scene);
        if let Some(terrain) = &mut scene.terrain {
            self.ground.observe(&program.graph, terrain, &mut seen);
            observe_shapes(terrain, owned, &mut seen);
        }
        let (scene, has_terrain) = (&*scene, scene.terrain.is_some());
        let placed = program.blueprints.iter().map(|(blueprint, _)| blueprint);
        let (blueprints, houses): (Vec<_>, Vec<_>) =
            placed.filter_map(|one| Some((one, scene.buildings.get(one.def.name())?))).unzip();
        let is_own = |at: usize| holds(owned, middle(blueprints[at].survey));
        for (_, blueprint) in blueprints.iter().enumerate().filter(|&(at, _)| is_own(at)) {
            if has_terrain && blueprint.ground_under_middle(scene).is_none() {
                seen.note(Fact::BuildingHasNoGround, blueprint.def.name());
            }
        }
        for [later, earlier] in overlaps(&houses).into_iter().filter(|pair| is_own(pair[0])) {
            let other = blueprints[earlier].def.name().to_owned();
            seen.note(Fact::BuildingOverlaps(other), blueprints[later].def.name());
        }
        for object in scene.objects.iter().filter(|object| has_terrain && object.follows_terrain) {
            if scene.terrain_height([object.position[0], object.position[2]]).is_none() {
                seen.note(Fact::ObjectHasNoGround, &object.id);
            }
        }
        let is_own = |instance: &&hf_brush::Instance| holds(owned, in_plan(instance.position()));
        for (scatter, erased) in scene.scatter.iter().zip(self.scatters.erased()) {
            let places = scatter.instances.iter().find(is_own).map(|_| Fact::PlacesInstances);
            let erases = erased.iter().filter(is_own).map(|one| Fact::ErasesInstance(one.id()));
            erases.chain(places).for_each(|fact| seen.note(fact, &scatter.id));
        }
        self.scene.observations = seen;
    }

    /// Gives the scene the warnings and earthworks that follow from its observations.
    pub fn report(&mut self, program: &Program) {
        let (scene, is_complete) = (&mut self.scene, self.view == View::Everything);
        let report = program.report(&scene.observations, scene.terrain.as_ref(), is_complete);
        scene.warnings = report.warnings;
        if let Some(terrain) = &mut scene.terrain {
            terrain.earthworks = report.earthworks;
        }
    }
}

fn observe_shapes(terrain: &Terrain, owned: Extent, seen: &mut Observations) {
    let mut waters = Vec::new();
    for shape in terrain.shapes.iter().filter(|shape| shape.keeps_scatter_off()) {
        let water = shape.water.as_ref().filter(|water| !waters.contains(water));
        waters.extend(water);
        if shape.is_road || water.is_some() {
            seen.note(Fact::ChangesGround, &shape.id);
        }
        let Some(water) = shape.water.as_ref().filter(|_| !shape.is_kept) else { continue };
        let (origin, mut is_wet) = (water.origin(), [false; 2]);
        for &[x, y, z] in water.positions() {
            let at = [origin[0] + x, origin[2] + z];
            let ground = holds(owned, at.map(f64::from)).then(|| terrain.heights.surface_at(at));
            ground.flatten().inspect(|ground| is_wet[usize::from(ground.height() < y)] = true);
        }
        for (fact, is_so) in [Fact::WaterIsCovered, Fact::WaterShows].into_iter().zip(is_wet) {
            is_so.then(|| seen.note(fact, &shape.id));
        }
    }
}

impl Program {
    /// Unless the observations are complete, it leaves out what could be otherwise elsewhere, such as
    /// that an edit changes nothing.
    pub fn report(
        &self,
        seen: &Observations,
        terrain: Option<&Terrain>,
        is_complete: bool,
    ) -> Report {
        let mut warnings = self.warnings.clone();
        if is_complete {
            self.warn_of_edits(seen, &mut warnings);
        }
        self.warn_of_standing(seen, &mut warnings);
        if is_complete {
            self.warn_of_scatters(seen, &mut warnings);
        }
        // Each copy of an included level has the same faults.
        let mut said = FxHashSet::default();
        warnings.retain(|warning| said.insert(warning.to_string()));

        let earthworks = terrain.map(|terrain| self.earthworks(seen, terrain, true));
        let mut earthworks = earthworks.unwrap_or_default();
        earthworks.retain(|earthwork| is_complete || !earthwork.volume.is_zero());
        Report { warnings, earthworks }
    }

    /// Without `by_place`, it lists only the edits that moved earth, and by their IDs.
    pub fn earthworks(
        &self,
        seen: &Observations,
        terrain: &Terrain,
        by_place: bool,
    ) -> Vec<Earthwork> {
        let moving =
            self.graph.iter().filter(|(_, one)| one.op.steps.iter().any(Step::is_earthwork));
        let earthworks = moving.filter_map(|(_, entry)| {
            let units =
                Some(seen.volume(&entry.name())).filter(|&sum| by_place || sum != [0; 2])?;
            let place = if by_place { entry.place.to_string() } else { entry.name().into() };
            let id = (!is_made(&entry.id)).then(|| entry.id.clone());
            Some(Earthwork { place, id, volume: volume_of(units, terrain.quad_area()) })
        });
        earthworks.collect()
    }

    fn warn_of_edits(&self, seen: &Observations, warnings: &mut Vec<Problem>) {
        for (_, entry) in self.graph.iter().filter(|(_, one)| matches!(one.source, Source::Edit(_)))
        {
            let has = |fact| seen.has(&fact, &entry.id);
            let shore = match [Fact::WaterShows, Fact::WaterIsCovered].map(has) {
                [false, true] => Some(
                    "its water is all under the ground; a pond needs `mode: carve`, and `water` above its `height`",
                ),
                [true, false] => Some(
                    "its water is above the ground all round its edge; lower `water`, or widen the `skirt`",
                ),
                [true, true] | [false, false] => None,
            };
            warnings
                .extend(shore.map(|fault| entry.place.problem_of(ProblemKind::Misplaced, fault)));
            if !has(Fact::ChangesGround) {
                warnings.push(
                    entry.place.problem_of(ProblemKind::NoEffect, "this edit changes nothing"),
                );
            }
        }
    }

    fn warn_of_standing(&self, seen: &Observations, warnings: &mut Vec<Problem>) {
        for (blueprint, place) in &self.blueprints {
            for fact in seen.facts(blueprint.def.name()) {
                if let Fact::BuildingOverlaps(other) = fact {
                    let message = format!("it overlaps building {other:?}");
                    warnings.push(place.problem_of(ProblemKind::Misplaced, message));
                } else if *fact == Fact::BuildingHasNoGround {
                    warnings.push(
                        place.problem_of(ProblemKind::Misplaced, "there is no ground under it"),
                    );
                }
            }
        }
        for (object, place) in self.objects.iter().zip(&self.object_places) {
            if seen.has(&Fact::ObjectHasNoGround, &object.id) {
                let message =
                    "there is no ground under it, so it stands at a height of 0; give it a `y`";
                warnings.push(place.problem_of(ProblemKind::Misplaced, message));
            }
        }
    }

    fn warn_of_scatters(&self, seen: &Observations, warnings: &mut Vec<Problem>) {
        for checked in &self.scatters {
            let (has, place) = (|fact| seen.has(&fact, checked.def.name()), &checked.place);
            for id in checked.erased.iter().filter(|&&id| !has(Fact::ErasesInstance(id))) {
                let message = format!("there is no instance {id:016x} to erase");
                warnings.push(place.key("erase").problem_of(ProblemKind::NoEffect, message));
            }
            if !has(Fact::PlacesInstances) {
                warnings
                    .push(place.problem_of(ProblemKind::NoEffect, "this scatter places nothing"));
            }
        }
    }
}
