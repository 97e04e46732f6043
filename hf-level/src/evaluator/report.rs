//! Notes what an evaluated scene shows, and turns such observations into warnings and earthworks.

use hf_grid::{GroundQueries, ProblemKind};
use rustc_hash::FxHashSet;

use super::{Evaluation, Program, View};
use crate::document::{Item, is_made};
use crate::extent::{Extent, holds, in_plan, middle};
use crate::ground::{Source, Step};
use crate::observations::{Fact, Observations, volume_of};
use crate::problem::unknown;
use crate::scene::overlaps;
use crate::standing::CheckedObject;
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
        self.groundless.iter().for_each(|id| seen.note(Fact::ObjectHasNoGround, id));
        let cuts = scene.cuts.iter().filter(|(tile, _)| scene.shows_tile(**tile));
        cuts.flat_map(|(_, cut)| &cut.showing).for_each(|id| seen.note(Fact::SolidShows, id));
        let carved = (0..houses.len()).filter(|&at| is_own(at) && houses[at].is_carved());
        let carved: Vec<_> = carved.map(|at| blueprints[at].reach).collect();
        for solid in &scene.solids {
            if solid.carves && carved.iter().any(|&house| solid.meets(house)) {
                seen.note(Fact::SolidShows, solid.id());
            }
            let is_own = solid.windows.first().is_some_and(|&window| holds(owned, middle(window)));
            let datum = solid.datum().zip(scene.terrain.as_ref()).filter(|_| is_own);
            if datum.is_some_and(|(point, terrain)| terrain.datum_at(point).is_none()) {
                seen.note(Fact::SolidHasNoGround, solid.id());
            }
        }
        let is_own = |instance: &&hf_brush::Instance| holds(owned, in_plan(instance.position()));
        let scatters = scene.scatter.iter().zip(&program.scatters);
        for ((scatter, checked), erased) in scatters.zip(self.scatters.erased()) {
            let places = scatter.instances.iter().find(is_own).map(|_| Fact::PlacesInstances);
            let erases = erased.iter().filter(is_own).map(|one| Fact::ErasesInstance(one.id()));
            erases.chain(places).for_each(|fact| seen.note(fact, &checked.item));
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

/// What a fact about water or a road says is wrong.
fn fault_of(fact: &Fact) -> Option<String> {
    if let Fact::WaterSpills(centimetres, [x, z]) = fact {
        let metres = f64::from(*centimetres) / 100.0;
        let fix = "lower its level, raise that bank, raise any lake that it runs into, or raise `spread` if that place leads to a long bay; a shape that stands on the ground needs `mode: carve` to dig a bed";
        return Some(format!(
            "its water would spill at [{x}, {z}], so it stops {metres} m lower there; {fix}"
        ));
    }
    let Fact::RoadMissesStop(decimetres, [x, z]) = fact else { return None };
    let (metres, side) =
        (f64::from(decimetres.abs()) / 10.0, if *decimetres < 0 { "under" } else { "over" });
    let fix = "raise its `grade`, or give it more room with `margin`";
    Some(format!(
        "no way within its grade reaches the stop at [{x}, {z}], so it passes {metres} m {side} that; {fix}"
    ))
}

/// What the facts about found water say of the place where it has sunk most.
fn worst_drain<'a>(facts: impl Iterator<Item = &'a Fact>) -> Option<String> {
    /// A later erosion or noise over all the land may lower it by this many centimetres.
    const UNNOTICED: u32 = 50;
    let drops = facts.filter_map(|fact| match *fact {
        Fact::WaterSpills(centimetres, at) if centimetres > UNNOTICED => Some((centimetres, at)),
        _ => None,
    });
    let (centimetres, [x, z]) = drops.max()?;
    let metres = f64::from(centimetres) / 100.0;
    let fix = "to have the water fill that cut or flow through it, put that edit before this one";
    Some(format!(
        "a later edit cuts a bank at [{x}, {z}], so the water there is {metres} m lower; {fix}"
    ))
}

fn observe_shapes(terrain: &Terrain, owned: Extent, seen: &mut Observations) {
    let mut waters = Vec::new();
    for shape in terrain.shapes.iter().filter(|shape| shape.keeps_scatter_off()) {
        let water = shape.water.as_ref().filter(|water| !waters.contains(water));
        waters.extend(water);
        if shape.is_road() || water.is_some() {
            seen.note(Fact::ChangesGround, &shape.id);
        }
        for (stop, above) in &shape.missed_stops {
            let at = stop.map(|metres| metres.round() as i32);
            seen.note(Fact::RoadMissesStop((above * 10.0).round() as i32, at), &shape.id);
        }
        let Some(water) = shape.water.as_ref().filter(|_| !shape.is_kept) else { continue };
        if let Some(spill) = shape.spill() {
            let at = spill.at.map(|metres| metres.round() as i32);
            seen.note(Fact::WaterSpills((spill.depth * 100.0).round() as u32, at), &shape.id);
            continue;
        }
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
        self.warn_of_landmarks(&mut warnings);
        if is_complete {
            self.warn_of_edits(seen, &mut warnings);
        }
        self.warn_of_standing(seen, &mut warnings);
        self.warn_of_solids(seen, is_complete, &mut warnings);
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
                [true, false] => {
                    Some("its water covers all of the terrain; lower `water`, or use `sea_level`")
                }
                [true, true] | [false, false] => None,
            };
            warnings
                .extend(shore.map(|fault| entry.place.problem_of(ProblemKind::Misplaced, fault)));
            let drained = entry.finds_water().then(|| worst_drain(seen.facts_of_found(&entry.id)));
            let faults = seen.facts(&entry.id).filter_map(fault_of).chain(drained.flatten());
            warnings
                .extend(faults.map(|fault| entry.place.problem_of(ProblemKind::Misplaced, fault)));
            if !has(Fact::ChangesGround) {
                warnings.push(
                    entry.place.problem_of(ProblemKind::NoEffect, "this edit changes nothing"),
                );
            }
        }
    }

    fn warn_of_landmarks(&self, warnings: &mut Vec<Problem>) {
        for (_, entry) in self.graph.iter() {
            for name in self.graph.unknown_landmarks(entry) {
                if self.graph.iter().any(|(_, other)| other.id == name && other.finds_shapes()) {
                    let message = format!(
                        "{name:?} is found only later; move this after it, to measure a distance from it"
                    );
                    warnings.push(entry.place.problem_of(ProblemKind::UnknownName, message));
                    continue;
                }
                let what = "shape, building or earlier `rivers` to measure a distance from named";
                let known = self.graph.iter().map(|(_, other)| &*other.id).filter(|id| *id != name);
                warnings.push(entry.place.unknown(unknown(
                    what,
                    name,
                    known.chain(["water", "roads", "buildings"]),
                )));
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
        for CheckedObject { object, place, .. } in &self.objects {
            if seen.has(&Fact::ObjectHasNoGround, &object.id) {
                let message =
                    "there is no ground under it, so it stands at a height of 0; give it a `y`";
                warnings.push(place.problem_of(ProblemKind::Misplaced, message));
            }
        }
    }

    fn warn_of_solids(&self, seen: &Observations, is_complete: bool, warnings: &mut Vec<Problem>) {
        for (solid, place) in &self.solids {
            if seen.has(&Fact::SolidHasNoGround, solid.id()) {
                let message =
                    "there is no ground under it, so its height counts from 0; give it a plain `y`";
                warnings.push(place.problem_of(ProblemKind::Misplaced, message));
            }
            if is_complete && !seen.has(&Fact::SolidShows, solid.id()) && !solid.windows.is_empty()
            {
                let why = if solid.carves {
                    "it leaves no cut in anything"
                } else {
                    "it is all buried or carved away"
                };
                warnings.push(
                    place.problem_of(
                        ProblemKind::NoEffect,
                        format!("none of this solid shows: {why}"),
                    ),
                );
            }
        }
    }

    fn warn_of_scatters(&self, seen: &Observations, warnings: &mut Vec<Problem>) {
        for checked in &self.scatters {
            let (has, place) = (|fact| seen.has(&fact, &checked.item), &checked.place);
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
