//! Rivers, lakes and roads that are found. Each becomes an ordinary edit, which is checked and run as
//! if the level had it. So writing one into the level changes nothing. Water is found where the land
//! holds it, and stays as it is unless a later edit cuts its bank, which `found_water` tells.

use std::sync::Arc;

use hf_brush::{Lake, Lattice, RiverReach, RoadFinder, WaterFinder};
use hf_grid::HeightSource;

use super::Sampling;
use super::found_water::FoundWater;
use crate::document::{Mode, Polygon, River, Road, TerrainEdit};
use crate::ground::{Finding, LevelShape, Op, Role, SampleSet};
use crate::{FileError, Terrain};

/// The most rivers and lakes that one edit may find.
const MOST_WATERS: usize = 4096;
/// A found road is searched for on about this many samples at the most.
const ROAD_SAMPLES: f32 = 200.0 * 200.0;
/// How high over water a found road runs, in metres.
const CLEARANCE: f32 = 1.5;
/// A road that comes within this many metres of a stop's height meets it, by a bank or a cutting.
const NEAR_ENOUGH: f32 = 3.0;

pub(crate) struct FoundShape {
    pub edit: TerrainEdit,
    pub op: Op,
    pub shape: Arc<LevelShape>,
    pub(super) water: FoundWater,
}

pub(crate) struct RiverSearch {
    pub finder: WaterFinder,
    /// The IDs of what it finds begin with this and a dot.
    pub id: String,
    pub material: Option<String>,
    /// With no edits.
    pub terrain: Terrain,
    pub presence: SampleSet,
}

pub(crate) struct RoadSearch {
    pub finder: RoadFinder,
    /// With its stops for a path, in the world's own space.
    pub road: Road,
    pub role: Role,
    pub terrain: Terrain,
    pub presence: SampleSet,
}

/// `None` if it misses the terrain.
fn place(
    edit: TerrainEdit,
    terrain: &Terrain,
    ground: &impl HeightSource,
    earlier: &[&LevelShape],
) -> Result<Option<FoundShape>, FileError> {
    let op = crate::edits::check_alone(&edit, terrain).map_err(|problem| problem.message)?;
    let finding = op.probe.as_ref().map(|probe| probe.find(ground, earlier.iter().copied()));
    let Some(Finding::Shape(shape)) = finding.transpose()? else { return Ok(None) };
    Ok(Some(FoundShape { edit, op, shape, water: FoundWater::default() }))
}

/// To the millimetre, which keeps a file short.
fn rounded(metres: f32) -> f32 {
    ((f64::from(metres) * 1000.0).round() / 1000.0) as f32
}

impl RiverSearch {
    pub fn find(&self, sampling: &Sampling, heights: &[f32]) -> Result<Vec<FoundShape>, FileError> {
        let waters = self.finder.find(sampling.lattice()?, heights)?;
        let count = waters.rivers.len() + waters.lakes.len();
        if count > MOST_WATERS {
            let fix = "raise `flow` or `lake_area`";
            return Err(format!(
                "it finds {count} rivers and lakes, past the limit of {MOST_WATERS}; {fix}"
            )
            .into());
        }
        let lakes = waters.lakes.iter().map(|lake| self.lake(lake, sampling));
        let edits: Vec<_> =
            lakes.chain(waters.rivers.iter().map(|one| self.river(one, sampling))).collect();
        let ground = sampling.ground(heights, self.terrain.heights.bounds())?;
        let found = edits.into_iter().map(|edit| place(edit, &self.terrain, &ground, &[]));
        found.filter_map(Result::transpose).collect()
    }

    /// It is named after a place that no other has, in quarters of a sample.
    fn name(&self, kind: &str, place: [f32; 2], sampling: &Sampling) -> String {
        let [x, z] =
            [0, 1].map(|axis| (4.0 * place[axis] / sampling.spacing()[axis]).round() as i32);
        format!("{}.{kind}_{x}_{z}", self.id)
    }

    fn lake(&self, lake: &Lake, sampling: &Sampling) -> TerrainEdit {
        let corners: Vec<_> =
            lake.shore.iter().map(|&at| sampling.to_world(at).map(rounded)).collect();
        // The true shore is within half a sample of the outline, and the water goes on under the skirt.
        let skirt = 0.75 * sampling.spacing()[0].max(sampling.spacing()[1]);
        let lake = Polygon::new(corners)
            .id(self.name("lake", lake.shore[0], sampling))
            .water(rounded(lake.level));
        TerrainEdit::Polygon(lake.mode(Mode::Add).skirt(skirt).material(self.material.clone()))
    }

    fn river(&self, reach: &RiverReach, sampling: &Sampling) -> TerrainEdit {
        let path: Vec<_> =
            reach.points.iter().map(|&[x, _, z]| sampling.to_world([x, z]).map(rounded)).collect();
        let heights: Vec<_> = reach.points.iter().map(|point| rounded(point[1])).collect();
        let ([x, _, z], depth) = (reach.points[0], rounded(reach.depth));
        // With this `height`, its `heights` are those of the water.
        let river = River::new(path, rounded(reach.width))
            .heights(heights)
            .depth(depth)
            .height(depth / 4.0);
        let river = river.id(self.name("river", [x, z], sampling)).material(self.material.clone());
        TerrainEdit::River(river)
    }
}

impl RoadSearch {
    /// `earlier` has the roads and the water that it may meet. `None` if it misses the terrain.
    pub fn find(
        &self,
        sampling: &Sampling,
        heights: &[f32],
        earlier: &[&LevelShape],
    ) -> Result<Option<FoundShape>, FileError> {
        let (fine, extent) = (sampling.lattice()?, self.terrain.extent_of(sampling.samples()));
        let sides = [0, 1].map(|axis| ((extent[1][axis] - extent[0][axis]) as f32).max(1e-3));
        let pitch = (sides[0] * sides[1] / ROAD_SAMPLES).sqrt().max(1.5 * self.road.width);
        let size = sides.map(|side| ((side / pitch) as usize).clamp(1, 2000) + 1);
        let lattice = Lattice::new(size, [0, 1].map(|axis| sides[axis] / (size[axis] - 1) as f32))?;
        let places = || (0..size[0] * size[1]).map(|at| lattice.position(at));
        let ground: Vec<_> = places().map(|place| fine.value_at(heights, place)).collect();

        // A river that runs between two samples of the search still has to be crossed.
        let reach = lattice.spacing().map(|metres| metres / 3.0);
        let deck = |place: [f32; 2]| {
            let around = [[0.0, 0.0], [-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]];
            let around = around.map(|way| [0, 1].map(|axis| place[axis] + way[axis] * reach[axis]));
            let level_at = |place: [f32; 2]| {
                let levels = earlier
                    .iter()
                    .filter_map(|shape| shape.placed.water_at(sampling.to_world(place)));
                levels
                    .chain(self.terrain.sea_level())
                    .reduce(f32::max)
                    .filter(|&level| level > fine.value_at(heights, place))
            };
            around.into_iter().filter_map(level_at).map(|level| level + CLEARANCE).reduce(f32::max)
        };
        let decks: Vec<_> =
            places().zip(&ground).map(|(at, &dry)| deck(at).unwrap_or(dry)).collect();

        let stops: Vec<_> = self.road.path.iter().map(|&stop| sampling.to_lattice(stop)).collect();
        let way = self.finder.find(lattice, &ground, Some(&decks), &stops)?;
        let path = way.iter().map(|&[x, _, z]| sampling.to_world([x, z]).map(rounded)).collect();
        let profile = Some(way.iter().map(|point| rounded(point[1])).collect());
        let road = Road { path, heights: profile, grade: None, find: None, ..self.road.clone() };
        let ground = sampling.ground(heights, self.terrain.heights.bounds())?;
        let mut found = place(TerrainEdit::Road(road), &self.terrain, &ground, earlier)?;

        let missed = |&stop: &[f32; 2]| {
            let [_, y, _] = way.iter().rfind(|&&[x, _, z]| [x, z] == stop)?;
            let above = y - lattice.value_at(&decks, stop);
            (above.abs() > NEAR_ENOUGH).then_some((sampling.to_world(stop), above))
        };
        if let Some(FoundShape { shape, .. }) = &mut found {
            Arc::make_mut(shape).missed_stops = stops.iter().filter_map(missed).collect();
        }
        Ok(found)
    }
}
