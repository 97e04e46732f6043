//! Says why a place cannot be reached, by finding what would have to be different about the agent.

use glam::{DVec2, DVec3};
use hf_grid::Cell;
use rustc_hash::FxHashSet;

use crate::builder::tiles_under;
use crate::tile::Scratch;
use crate::{Agent, Builder, NavMesh, Place, Polygon, Reach, narrow, widen};

/// The tiles round a goal in which an obstacle is looked for, first nearby and then further.
const SEARCHES: [u32; 2] = [2, 7];

/// What keeps an agent from a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// What is wrong there.
    pub kind: ObstacleKind,
    /// The last place that the agent gets to, just before it.
    pub at: [f32; 3],
}

/// What is wrong with an [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// A thinner agent would pass.
    TooNarrow,
    /// A shorter agent would.
    CeilingTooLow,
    /// One that takes higher steps would.
    StepTooHigh,
    /// One that walks up steeper ground would.
    TooSteep,
    /// One that swims would, since the water is over its head.
    TooDeep,
}

/// Finds obstacles for one [`Builder`]'s mesh. It keeps the tiles that it builds for the next question.
pub struct Explainer<'a> {
    builder: &'a Builder,
    reach: &'a Reach,
    trials: Vec<Trial>,
    scratch: Scratch,
}

/// The mesh of an agent that is let off one of its limits.
struct Trial {
    kind: ObstacleKind,
    mesh: NavMesh,
    built: FxHashSet<Cell>,
}

impl std::fmt::Debug for Explainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Explainer").finish_non_exhaustive()
    }
}

impl<'a> Explainer<'a> {
    /// `reach` is what the agent gets to on the builder's mesh.
    pub fn new(builder: &'a Builder, reach: &'a Reach) -> Self {
        // A way is looked for from the goal, so it must not be one that only leads down.
        let agent = Agent { drop: 0.0, ..builder.mesh().agent() };
        let (height, climb) = (agent.height, agent.climb);
        // A window is a high step too, so that is tried last.
        let agents = [
            (ObstacleKind::TooNarrow, Agent { radius: agent.cell(), ..agent }),
            (
                ObstacleKind::CeilingTooLow,
                Agent { height: (0.4 * height).max(climb / 0.9), ..agent },
            ),
            (ObstacleKind::TooSteep, Agent { slope: agent.slope.max(1.25), ..agent }),
            (ObstacleKind::StepTooHigh, Agent { climb: (0.45 * height).max(climb), ..agent }),
            (ObstacleKind::StepTooHigh, Agent { climb: 0.9 * height, ..agent }),
            (ObstacleKind::TooDeep, Agent { swims: true, ..agent }),
        ];
        let trial =
            |(kind, agent)| Trial { kind, mesh: NavMesh::new(agent), built: FxHashSet::default() };
        Self { builder, reach, trials: agents.map(trial).into(), scratch: Scratch::default() }
    }

    /// The likely reason why none of the polygons that are a goal can be reached. They lie between the
    /// two `[x, z]`, and `is_goal` is asked about those of other agents' meshes too.
    ///
    /// `None` if no one limit of the agent's is to blame within seven tiles of the middle: the goal is
    /// walled in, or nothing leads there.
    pub fn explain(
        &mut self,
        corners: [[f32; 2]; 2],
        is_goal: impl Fn(&Polygon) -> bool,
    ) -> Option<Obstacle> {
        let agent = self.builder.mesh().agent();
        let [min, max] = corners.map(|corner| DVec2::from(corner.map(f64::from)));
        let middle = tiles_under(&agent, [min.midpoint(max); 2]);
        for tiles in SEARCHES.map(|tiles| middle.grown(tiles)) {
            let under = tiles_under(&agent, [min, max]).intersection(tiles)?;
            for at in 0..self.trials.len() {
                let Trial { mesh, built, .. } = &mut self.trials[at];
                for tile in tiles.cells().filter(|&tile| built.insert(tile)) {
                    mesh.replace(
                        tile,
                        self.builder.tile_for(&mesh.agent(), tile, &mut self.scratch),
                    );
                }
                let Trial { kind, mesh, .. } = &self.trials[at];
                if let Some(at) = self.way_out(mesh, mesh.polygons_in(under).filter(&is_goal)) {
                    return Some(Obstacle { kind: *kind, at });
                }
            }
        }
        None
    }

    /// Where a way from the goals on a trial's mesh first meets what the true agent reaches.
    fn way_out<'m>(
        &self,
        trial: &'m NavMesh,
        goals: impl Iterator<Item = Polygon<'m>>,
    ) -> Option<[f32; 3]> {
        let (mesh, agent) = (self.builder.mesh(), self.builder.mesh().agent());
        let reached = |point: [f32; 3]| {
            let is_reached = |polygon: &Polygon| self.reach.contains(polygon.id);
            let place = mesh.nearest_where(point, 2.0 * agent.height_error(), is_reached)?;
            let aside = (widen(place.position) - widen(point)).with_y(0.0).length();
            (aside <= agent.cell).then_some(place.position)
        };
        let (_, found) =
            trial.spread(goals.map(|goal| goal.id), |polygon| reached(polygon.middle()).is_some());
        let ends = found.and_then(|(goal, end)| Some([trial.polygon(goal)?, end]))?;
        let [from, to] = ends.map(|end| Place { position: end.middle(), polygon: end.id });
        let waypoints = trial.path(from, to)?.waypoints;
        let legs = waypoints.windows(2).map(|leg| [leg[0], leg[1]].map(|end| widen(end.position)));
        let points = legs.flat_map(|[a, b]: [DVec3; 2]| {
            let steps = (a.distance(b) / agent.cell).ceil();
            (0..steps as u32).map(move |step| narrow(a.lerp(b, f64::from(step) / steps)))
        });
        points.chain([to.position]).find_map(reached)
    }
}
