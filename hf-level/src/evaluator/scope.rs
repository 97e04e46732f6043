//! Goes backwards through the stages, from what a view shows to all that this depends on.

use hf_grid::{CellRect, HeightSource};
use rustc_hash::FxHashMap;

use super::Program;
use crate::check::{EAVES, Footing};
use crate::cutting::Tiling;
use crate::document::{Item, Spared};
use crate::extent::{EVERYWHERE, Extent, chunks_under, extent_of_chunks};
use crate::extent::{grown, grown_turned, holds, meet, middle, overlap, rounded_out, union};
use crate::ground::{SampleSet, TILE};
use crate::scene::SHADE_REACH;
use crate::{Scene, Terrain};

/// What is asked of an evaluation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    Everything,
    /// What lies round a viewer. It is evaluated in whole chunks, which stay good as it moves.
    Window(Extent),
    /// Some samples of the terrain, and what stands in an extent.
    Region(Option<CellRect>, Extent),
}

pub(crate) struct Scope {
    /// What stands in this is the view's own.
    pub owned: Extent,
    /// The terrain's samples that the view shows.
    pub samples: Option<CellRect>,
    /// Those that it depends on.
    pub ground: SampleSet,
    /// For each scatter, where its instances are needed.
    pub scatter: Vec<Option<Extent>>,
    /// The buildings that it owns, or that bear on what it does, by their places in the program.
    pub buildings: Vec<usize>,
    /// No floor or connector outside this bears on its instances.
    pub obstacles: Extent,
    /// The floors and connectors that meet this are cut or carved, and so are needed with their neighbours.
    pub cut_floors: Option<Extent>,
    /// The tiles whose cuts it shows, and those that it depends on.
    pub shown_tiles: CellRect,
    pub tiles: CellRect,
    /// The solids that bear on it, by their places in the scene.
    pub solids: Vec<usize>,
}

impl Scope {
    pub fn new(program: &Program, scene: &Scene, view: View) -> Self {
        let terrain = scene.terrain.as_ref();
        let (samples, owned) = match view {
            View::Everything => (terrain.map(|terrain| terrain.heights.bounds()), EVERYWHERE),
            View::Window(extent) => {
                (terrain.map(|terrain| chunks_of_samples(terrain, extent)), extent)
            }
            View::Region(samples, extent) => (samples, extent),
        };
        let scatter = scatter_extents(program, scene, owned, matches!(view, View::Window(_)));
        let (mut obstacles, mut stood_on) = (owned, vec![owned]);
        let own_objects = program.objects.iter().filter(|object| holds(owned, object.home()));
        stood_on.extend(
            own_objects.filter(|_| view != View::Everything).flat_map(|object| object.survey()),
        );
        for (checked, extent) in program.scatters.iter().zip(&scatter) {
            let Some(extent) = *extent else { continue };
            obstacles = union(obstacles, grown_turned(extent, checked.berth()));
            stood_on.extend(matches!(checked.footing, Footing::Terrain(..)).then_some(extent));
        }
        let tiling = Tiling::of(scene);
        let shown_tiles = tiling.under(owned);
        // What stands near the tiles that it shows shades them.
        obstacles = union(obstacles, grown(tiling.reach_of_all(shown_tiles), SHADE_REACH));
        let tiles = tiling.under(obstacles);
        let mut cut_floors = None;
        if view != View::Everything {
            for site in program.sites(scene, tiling.reach_of_all(tiles)) {
                let Some(cut) = tiling.touched_by(site.extent).intersection(tiles) else {
                    continue;
                };
                stood_on.push(grown(tiling.reach_of_all(cut), site.margin));
                cut_floors = cut_floors.into_iter().chain([tiling.reach_of_all(cut)]).reduce(union);
            }
            let structures = grown(owned, widest_floor_part(scene));
            if scene
                .solids
                .iter()
                .any(|solid| solid.cuts(Spared::Floors) && solid.meets(structures))
            {
                cut_floors = cut_floors.into_iter().chain([structures]).reduce(union);
            }
        }
        obstacles = cut_floors.into_iter().fold(obstacles, union);
        // A building may overlap any other that it reaches.
        let blueprints = || program.blueprints.iter().map(|(blueprint, _)| blueprint);
        let own = blueprints().filter(|blueprint| holds(owned, middle(blueprint.survey)));
        let near = own.fold(obstacles, |near, blueprint| union(near, blueprint.reach));
        let buildings = (0..).zip(blueprints()).filter(|(_, one)| meet(one.reach, near));
        let buildings: Vec<usize> = buildings.map(|(at, _)| at).collect();
        stood_on.extend(buildings.iter().map(|&at| program.blueprints[at].0.survey));
        let reaches = buildings.iter().map(|&at| grown(program.blueprints[at].0.reach, EAVES));
        let with_solids = grown(reaches.fold(obstacles, union), 1.0);
        let solids = (0..).zip(&scene.solids).filter(|(_, solid)| solid.meets(with_solids));
        let solids: Vec<usize> = solids.map(|(at, _)| at).collect();
        for solid in solids.iter().map(|&at| &scene.solids[at]) {
            stood_on.extend(solid.datum().map(|point| [point.map(f64::from); 2]));
            let carved = overlap(solid.extent, with_solids).filter(|_| solid.carves);
            stood_on.extend(
                carved.zip(solid.ground_margin()).map(|(part, margin)| grown(part, margin)),
            );
        }

        let ground = terrain.zip(samples).map_or_else(SampleSet::default, |(terrain, samples)| {
            let bounds = terrain.heights.bounds();
            if samples == bounds {
                return bounds.into();
            }
            // The normals along a mesh's edge, and the depth of water there, come from the samples beyond it.
            let read = stood_on.into_iter().map(|extent| samples_under(terrain, extent));
            let has_water = terrain.sea.is_some() || program.graph.has_water();
            let margin = if has_water { terrain.water_margin() } else { 1 };
            read.chain(samples.grown(margin).intersection(bounds)).collect()
        });
        Self {
            owned,
            samples,
            ground,
            scatter,
            buildings,
            obstacles,
            cut_floors,
            shown_tiles,
            tiles,
            solids,
        }
    }
}

/// No chunk of a layer and no connector reaches farther than this from its middle, with a metre to spare.
fn widest_floor_part(scene: &Scene) -> f64 {
    let chunk = |(_, layer): (_, &hf_grid::Layer)| {
        f64::from(layer.chunk_size() + 2 * layer.reach()) * layer.grid().pitch()
    };
    let rooms =
        scene.connectors.iter().filter_map(|connector| connector.cuboid(&scene.layers).ok());
    let rooms = rooms.map(|room| f64::from(room.size[0] + room.size[2]));
    scene.layers.iter().map(chunk).chain(rooms).fold(0.0, f64::max) + 1.0
}

/// The samples that the heights and slopes in an extent are read from: each quad's corners, and the
/// ring round those.
pub(crate) fn samples_under(terrain: &Terrain, extent: Extent) -> CellRect {
    let (quads, bounds) = (terrain.quads_under(rounded_out(extent)), terrain.heights.bounds());
    let corners = [quads.min().map(|c| c - 1), quads.max().map(|c| c + 2)];
    CellRect::new(bounds.clamp_cell(corners[0]), bounds.clamp_cell(corners[1]))
}

/// The samples of the terrain's chunks under an extent, or the nearest sample if it misses them.
fn chunks_of_samples(terrain: &Terrain, extent: Extent) -> CellRect {
    let bounds = terrain.heights.bounds();
    let shared = overlap(extent, terrain.extent_of(bounds));
    if shared.is_none_or(|[min, max]| min[0] == max[0] || min[1] == max[1]) {
        let nearest = terrain.heights.grid().locate(middle(extent).map(|v| v as f32)).0;
        return bounds.clamp_cell(nearest).into();
    }
    let chunks = terrain.quads_under([extent[0], extent[1].map(|v| (v as f32).next_down().into())]);
    let [min, max] = [chunks.min(), chunks.max()].map(|at| CellRect::from(at).chunks(TILE).min());
    let corners = [min, max.map(|c| c + 1)].map(|at| at.map(|c| c * TILE as i32));
    CellRect::new(corners[0], bounds.clamp_cell(corners[1]))
}

/// A scatter that a later one avoids is needed as far out as that one looks.
fn scatter_extents(
    program: &Program,
    scene: &Scene,
    owned: Extent,
    in_chunks: bool,
) -> Vec<Option<Extent>> {
    let scatters = &program.scatters;
    let by_name: FxHashMap<_, _> =
        (0..).zip(scatters).map(|(at, one)| (one.def.name(), at)).collect();
    let mut extents = vec![Some(owned); scatters.len()];
    for (at, checked) in scatters.iter().enumerate().rev() {
        let covered = checked.extent(scene).map(rounded_out);
        let needed =
            extents[at].zip(covered).and_then(|(wanted, covered)| overlap(wanted, covered));
        let whole_chunks = |[min, max]: Extent| {
            let [min, max] = extent_of_chunks(chunks_under([min, max.map(f64::next_down)]));
            [min, max.map(f64::next_down)]
        };
        extents[at] = needed.map(|extent| if in_chunks { whole_chunks(extent) } else { extent });
        for avoid in &checked.def.avoid {
            let other: Option<usize> = by_name.get(&*avoid.scatter).copied();
            let Some((own, other)) = extents[at].zip(other) else { continue };
            let reach = rounded_out(grown(own, avoid.distance.into()));
            extents[other] = extents[other].map(|known| union(known, reach));
        }
    }
    extents
}
