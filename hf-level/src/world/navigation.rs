//! A region's navigation, which is built from a scene that reaches beyond the region.

use hf_grid::{CellRect, HeightSource};

use super::{RegionPlan, World};
use crate::extent::{EVERYWHERE, Extent, grown, overlap};
use crate::ground::{Watcher, unwatched};
use crate::navigation::{Navigator, Settings};
use crate::scene::TERRAIN_CHUNK;
use crate::{Navigation, Problem, ProblemKind, Scene};

/// The side of the largest tile.
fn tile_size(settings: &Settings) -> f64 {
    settings.agents.iter().map(|(_, agent)| agent.tile_size()).fold(0.0, f64::max)
}

impl World {
    /// What [`Level::build`](crate::Level::build) would say cannot be reached from the start. It builds all
    /// within the navigation's `bounds` at once, and gives a warning of the kind
    /// [`Unchecked`](ProblemKind::Unchecked) if that is too much. Fails if the agent cannot stand at the start.
    pub fn check_play(&self) -> Result<Vec<Problem>, Problem> {
        let Some(settings) = self.program.navigation.as_ref().filter(|all| all.start.is_some())
        else {
            return Ok(Vec::new());
        };
        let land = self.blank_terrain().map(|terrain| terrain.extent_of(terrain.heights.bounds()));
        let tiles = settings.agents.iter().filter_map(|(_, agent)| settings.tiles(agent, land?));
        let fits = tiles.map(|tiles| tiles.area()).all(|count| count <= hf_nav::Builder::MAX_TILES);
        let Some(Ok(Some(plan))) = fits.then(|| self.surroundings(EVERYWHERE)) else {
            let message =
                "the level is too large to check whether it can be played; give smaller `bounds`";
            return Ok(vec![Settings::place().problem_of(ProblemKind::Unchecked, message)]);
        };
        let mut scene = plan.build(())?;
        let navigator = Navigator::build(&self.program, &mut scene, EVERYWHERE, &mut unwatched)?;
        navigator.map_or(Ok(Vec::new()), |all| all.verdict(&self.program, &scene, &self.places))
    }

    /// The plan of all that bears on the tiles of an extent, and on those next to them. `None` if it has none.
    pub(super) fn surroundings(&self, extent: Extent) -> Result<Option<RegionPlan<'_>>, Problem> {
        let Some(settings) = &self.program.navigation else { return Ok(None) };
        let side = tile_size(settings);
        let Some(tiles) = overlap(grown(extent, side), grown(settings.bounds, side)) else {
            return Ok(None);
        };
        let needed = grown(tiles, self.halo);
        let Some((terrain, all)) =
            self.blank_terrain().and_then(|terrain| Some((terrain, terrain.chunks()?)))
        else {
            return RegionPlan::over(self, [0, 0], None, needed).map(Some);
        };
        let land = terrain.extent_of(terrain.heights.bounds());
        let on_land = needed
            .map(|corner| [0, 1].map(|axis| corner[axis].clamp(land[0][axis], land[1][axis])));
        let chunks = terrain.quads_under(on_land).chunks(TERRAIN_CHUNK);
        let [first, last] = [chunks.min(), chunks.max()].map(|at| all.clamp_cell(at));
        let [min, max] =
            [first, last.map(|c| c + 1)].map(|at| at.map(|c| c * TERRAIN_CHUNK as i32));
        let samples = CellRect::new(min, terrain.heights.bounds().clamp_cell(max));
        let extent = crate::extent::union(needed, terrain.extent_of(samples));
        RegionPlan::over(self, [0, 0], Some(samples), extent).map(Some)
    }

    /// The navigation of an extent, from the scene of its surroundings.
    pub(super) fn navigate(
        &self,
        extent: Extent,
        mut around: Scene,
        progress: Watcher,
    ) -> Result<Vec<Navigation>, Problem> {
        let Some(settings) = &self.program.navigation else { return Ok(Vec::new()) };
        Navigator::build(&self.program, &mut around, grown(extent, tile_size(settings)), progress)?;
        let own = |one: Navigation| {
            Some(Navigation { tiles: settings.tiles(&one.mesh.agent(), extent)?, ..one })
        };
        Ok(around.navigation.into_iter().filter_map(own).collect())
    }
}
