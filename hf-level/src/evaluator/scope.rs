//! Goes backwards through the stages, from what a view shows to all that this depends on.

use hf_grid::{CellRect, HeightSource};
use rustc_hash::FxHashMap;

use super::Program;
use crate::check::Footing;
use crate::document::Item;
use crate::extent::{EVERYWHERE, Extent, chunks_under, extent_of_chunks};
use crate::extent::{grown, grown_turned, holds, meet, middle, overlap, rounded_out, union};
use crate::ground::{SampleSet, TILE};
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
        for (checked, extent) in program.scatters.iter().zip(&scatter) {
            let Some(extent) = *extent else { continue };
            obstacles = union(obstacles, grown_turned(extent, checked.berth()));
            stood_on.extend(matches!(checked.footing, Footing::Terrain(..)).then_some(extent));
        }
        // A building may overlap any other that it reaches.
        let blueprints = || program.blueprints.iter().map(|(blueprint, _)| blueprint);
        let own = blueprints().filter(|blueprint| holds(owned, middle(blueprint.survey)));
        let near = own.fold(obstacles, |near, blueprint| union(near, blueprint.reach));
        let buildings = (0..).zip(blueprints()).filter(|(_, one)| meet(one.reach, near));
        let buildings: Vec<usize> = buildings.map(|(at, _)| at).collect();
        stood_on.extend(buildings.iter().map(|&at| program.blueprints[at].0.survey));

        let ground = terrain.zip(samples).map_or_else(SampleSet::default, |(terrain, samples)| {
            let bounds = terrain.heights.bounds();
            if samples == bounds {
                return bounds.into();
            }
            // The normals along a mesh's edge come from the samples beyond it.
            let read = stood_on.into_iter().map(|extent| samples_under(terrain, extent));
            read.chain(samples.grown(1).intersection(bounds)).collect()
        });
        Self { owned, samples, ground, scatter, buildings, obstacles }
    }
}

/// The samples that the heights and slopes in an extent are read from: each quad's corners, and the
/// ring round those.
pub(crate) fn samples_under(terrain: &Terrain, extent: Extent) -> CellRect {
    let (quads, bounds) = (terrain.quads_under(rounded_out(extent)), terrain.heights.bounds());
    let corners = [quads.min().map(|c| c - 1), quads.max().map(|c| c + 2)];
    CellRect::new(bounds.clamp_cell(corners[0]), bounds.clamp_cell(corners[1]))
}

/// The samples of the terrain's chunks under an extent, or of the nearest chunk if it misses them.
fn chunks_of_samples(terrain: &Terrain, extent: Extent) -> CellRect {
    let chunks = terrain.quads_under([extent[0], extent[1].map(|v| (v as f32).next_down().into())]);
    let [min, max] = [chunks.min(), chunks.max()].map(|at| CellRect::from(at).chunks(TILE).min());
    let corners = [min, max.map(|c| c + 1)].map(|at| at.map(|c| c * TILE as i32));
    CellRect::new(corners[0], terrain.heights.bounds().clamp_cell(corners[1]))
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
