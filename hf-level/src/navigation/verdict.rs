//! Says what cannot be reached from the start, and why.

use std::collections::BTreeMap;
use std::sync::Arc;

use hf_grid::{CellRect, ProblemKind};
use hf_nav::{Agent, Explainer, NavMesh, Obstacle, ObstacleKind, Polygon};

use super::goals::{self, Goal};
use super::{Navigator, Places, Settings};
use crate::document::Item;
use crate::evaluator::Program;
use crate::extent::{holds, in_plan, meet};
use crate::{Problem, Scene};

/// Finding a cause builds tiles for other agents, so only the first few goals get one.
const MOST_EXPLAINED: usize = 32;
/// An agent that reaches less than this share of the mesh most likely starts in the wrong place.
const STRANDED: f64 = 0.02;

impl Navigator {
    /// The warnings about a whole scene whose meshes are up to date. Fails if the agent cannot stand at the
    /// start.
    pub fn verdict(
        &self,
        program: &Program,
        scene: &Scene,
        places: &Places,
    ) -> Result<Vec<Problem>, Problem> {
        let (builder, mut warnings) = (&self.builders[0], self.loose_ladders());
        let Some(id) = &self.settings.start else { return Ok(warnings) };
        let (mesh, agent) = (builder.mesh(), builder.mesh().agent());
        let reach = mesh.reach(self.start(scene, id)?);
        let is_met = |goal: &Goal| {
            let [min, max] =
                goal.extent.map(|at| at.map(|v| (v / agent.tile_size()).floor() as i32));
            let mut near = mesh.polygons_in(CellRect::new(min, max));
            near.any(|polygon| reach.contains(polygon.id()) && (goal.is_met_on)(&polygon))
        };
        let open: f64 = mesh
            .polygons()
            .filter(|one| reach.contains(one.id()))
            .map(|one| one.square_metres())
            .sum();
        let is_stranded = open < STRANDED * mesh.square_metres();
        let mut explainer = Explainer::new(builder, &reach);
        let missed =
            self.goals(program, scene, places).into_iter().filter(|any| !any.iter().any(is_met));
        for (count, Goal { place, name, extent, is_met_on }) in
            missed.filter_map(|any| any.into_iter().next()).enumerate()
        {
            let mut message = format!("{name} cannot be reached from {id:?}");
            if count < MOST_EXPLAINED {
                let corners = extent.map(|corner| corner.map(|v| v as f32));
                message =
                    format!("{message}: {}", cause(&agent, explainer.explain(corners, is_met_on)));
            }
            if is_stranded {
                message += &format!("; the start is shut in on {open:.0} m² of its own");
            }
            warnings.push(place.problem_of(ProblemKind::Unreachable, message));
        }
        Ok(warnings)
    }

    /// Of each list, one has to be met. The objects that one entry lays are such a list.
    fn goals<'a>(
        &'a self,
        program: &Program,
        scene: &'a Scene,
        places: &Places,
    ) -> Vec<Vec<Goal<'a>>> {
        let (agent, mut rooms) = (self.settings.agents[0].1, Vec::new());
        let counts = |id: &str| !self.settings.ignore.iter().any(|ignored| ignored == id);
        for (_, layer) in scene.layers.iter().filter(|(_, layer)| counts(layer.name())) {
            rooms.extend(goals::of_layer(agent, layer, places));
        }
        for (blueprint, place) in &program.blueprints {
            let id = blueprint.def.name();
            if let Some(house) = scene.buildings.get(id).filter(|_| counts(id)) {
                rooms.extend(goals::of_building(agent, house, &blueprint.design, (place, id)));
            }
        }
        let mut all: Vec<_> = rooms.into_iter().map(|room| vec![room]).collect();
        let standing: BTreeMap<_, _> =
            scene.objects.iter().map(|object| (&object.id, object)).collect();
        for entry in program.objects.chunk_by(|a, b| Arc::ptr_eq(&a.place, &b.place)) {
            let id = &entry[0].object.id;
            let of_row = entry[0].row.as_ref().and_then(|_| id.rsplit_once(':'));
            if counts(of_row.map_or(id, |(id, _)| id)) {
                let objects = entry.iter().filter_map(|one| standing.get(&one.object.id));
                all.push(
                    objects
                        .map(|object| goals::of_object(&self.builders[0], object, &entry[0].place))
                        .collect(),
                );
            }
        }
        all.iter_mut().for_each(|any| any.retain(|goal| meet(goal.extent, self.settings.bounds)));
        all
    }

    fn start(&self, scene: &Scene, id: &str) -> Result<hf_nav::Place, Problem> {
        let (mesh, place) = (self.builders[0].mesh(), Settings::place().key("start"));
        let object = scene.objects.iter().find(|object| object.id == id);
        let Some(at) = object
            .map(|object| object.position)
            .filter(|&at| holds(self.settings.bounds, in_plan(at)))
        else {
            return Err(place
                .problem(format!("{id:?} is switched off, or outside the navigation's bounds")));
        };
        footing(mesh, at).ok_or_else(|| {
            let nearest = mesh.nearest(at, 50.0 * mesh.agent().height()).map_or_else(
                || "nowhere near it has room".to_owned(),
                |place| format!("the nearest place with room is {}", point(place.position)),
            );
            let causes = "it is in a wall or too near one, or has no level, dry ground under it";
            place.problem(format!(
                "the agent cannot stand at {id:?}, {}: {causes}; {nearest}",
                point(at)
            ))
        })
    }

    pub(super) fn find_starts(&self, scene: &mut Scene) {
        let start = self.settings.start.as_ref();
        let at = start.and_then(|id| scene.objects.iter().find(|object| object.id == *id));
        for own in &mut scene.navigation {
            own.start = at.and_then(|object| footing(&own.mesh, object.position));
        }
    }

    fn loose_ladders(&self) -> Vec<Problem> {
        let (mesh, mut warnings) = (self.builders[0].mesh(), Vec::new());
        for (index, ends) in self.settings.ladders.iter().enumerate() {
            let is_loose =
                |(_, end): &(&str, &[f32; 3])| mesh.nearest(**end, mesh.ladder_reach()).is_none();
            for (key, _) in ["from", "to"].into_iter().zip(ends).filter(is_loose) {
                let message = format!(
                    "there is nowhere to stand within {} m of this end",
                    metres(mesh.ladder_reach())
                );
                let place = Settings::place().key("ladders").index(index).key(key);
                warnings.push(place.problem_of(ProblemKind::Misplaced, message));
            }
        }
        warnings
    }
}

/// Where an agent that is put at a point comes to stand. It may be nudged, but not through a wall.
fn footing(mesh: &NavMesh, [x, y, z]: [f32; 3]) -> Option<hf_nav::Place> {
    let agent = mesh.agent();
    let is_underfoot = |polygon: &Polygon| {
        let feet = polygon.nearest([x, z]);
        glam::Vec2::new(feet[0] - x, feet[2] - z).length() < agent.radius()
            && (-agent.height()..=agent.climb() + agent.height_error()).contains(&(feet[1] - y))
    };
    mesh.nearest_where([x, y, z], agent.height() + agent.radius(), is_underfoot)
}

fn cause(agent: &Agent, obstacle: Option<Obstacle>) -> String {
    let Some(Obstacle { kind, at, .. }) = obstacle else {
        return "no door, stairs or ground lead to it, or the way there has several faults"
            .to_owned();
    };
    let (at, height) = (point(at), metres(agent.height()));
    match kind {
        ObstacleKind::TooNarrow => {
            let needed = metres(2.0 * agent.radius() + 3.0 * agent.cell());
            format!(
                "a door or a gap near {at} is too narrow; make it {needed} m wide, or move what stands in it"
            )
        }
        ObstacleKind::CeilingTooLow => {
            format!("a ceiling or a door near {at} is too low for an agent of {height} m")
        }
        ObstacleKind::StepTooHigh => {
            format!(
                "a step near {at} is too high for an agent that climbs {} m",
                metres(agent.climb())
            )
        }
        ObstacleKind::TooSteep => {
            format!("the ground near {at} is steeper than {}°", metres(agent.slope().to_degrees()))
        }
        ObstacleKind::TooDeep => format!("the water near {at} is deeper than {height} m"),
        _ => format!("the way ends near {at}"),
    }
}

/// To the centimetre. Adding 0 turns -0 into it.
fn metres(value: f32) -> f32 {
    (value * 100.0).round() / 100.0 + 0.0
}

fn point(at: [f32; 3]) -> String {
    let [x, y, z] = at.map(|v| (v * 10.0).round() / 10.0 + 0.0);
    format!("[{x}, {y}, {z}]")
}
