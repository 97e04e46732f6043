//! Takes the space that floors, connectors and buildings enclose out of the ground.

use hf_grid::{CellRect, HeightSource, Layer};
use hf_solid::{Solid, Solids};
use hf_synth::{Mesh, Mesher};

use super::{Gathering, Indoors, Surroundings};
use crate::extent::{Extent, extent_of_cells, mapped, meet, overlap};
use crate::{PlacedBuilding, Terrain};

/// How high the ground is cleared over a floor that has neither a ceiling nor walls as high.
const HEADROOM: f32 = 3.0;
/// Likewise, over one that is open to the sky.
const SKY: f32 = 20_000.0;
/// How far under its floor a room's hollow starts, so that the ground's face is inside the slab.
const UNDER_FLOOR: f32 = 0.05;

/// Gives the space that it takes for floors and connectors. `walled` has the IDs of the buildings that a
/// retaining wall may reach into.
pub(super) fn gather(
    around: Surroundings,
    terrain: &Terrain,
    walled: &[&str],
    all: &mut Gathering,
) -> Vec<Indoors> {
    let (scene, window) = (around.scene, all.window);
    let Some(dirt) = &scene.works_looks.dirt else { return Vec::new() };
    // The works of roads can be higher than the ground.
    let has_works = !all.solids.is_empty();
    let is_buried = |extent: Extent, underside: f64| {
        overlap(extent, window).is_some_and(|part| has_works || highest(terrain, part) > underside)
    };
    let (mut mesher, mut mesh, mut hollows) = (Mesher::new(), Mesh::default(), Vec::new());
    let mut indoors = Vec::new();
    for &(_, (id, painted)) in
        around.obstacles.layers.iter().filter(|(extent, _)| meet(*extent, window))
    {
        let layer = &scene.layers[id];
        let headroom = if scene.open_to_sky.contains(&id) { SKY } else { HEADROOM };
        for chunk in chunks_near(layer, painted, window) {
            let cells = CellRect::of_chunk(chunk, layer.chunk_size());
            if is_buried(
                extent_of_cells(layer, cells.grown(layer.reach())),
                underside(layer, cells),
            ) && crate::check::has_filled(layer, cells)
            {
                let place = mesher.hollow(layer, chunk, headroom, &mut mesh);
                hollows.push(Solid::from_mesh(&place, &mesh));
                indoors.extend(Indoors::of_hollow(terrain, &place, &mesh));
            }
        }
    }
    for (extent, room, connector) in &around.obstacles.connectors {
        let underside = room.transform.origin()[1] - f64::from(room.size[1]) / 2.0;
        if is_buried(*extent, underside)
            && let Ok(place) = mesher.connector_hollow(&scene.layers, connector, &mut mesh)
        {
            hollows.push(Solid::from_mesh(&place, &mesh));
            indoors.extend(Indoors::of_hollow(terrain, &place, &mesh));
        }
    }
    for (id, house) in &scene.buildings {
        if (house.is_buried || walled.contains(&id.as_str())) && meet(house.extent(), window) {
            hollows.extend(rooms(house));
        }
    }
    all.extend((None, dirt), Solids::carve_lined, hollows);
    indoors
}

fn highest(terrain: &Terrain, extent: Extent) -> f64 {
    let (quads, mut heights) = (terrain.quads_under(extent), Vec::new());
    terrain.heights.read(CellRect::new(quads.min(), quads.max().map(|c| c + 1)), &mut heights);
    heights.into_iter().fold(f32::MIN, f32::max).into()
}

/// No part of a layer's hollow over some cells is lower than this.
fn underside(layer: &Layer, cells: CellRect) -> f64 {
    let corners =
        cells.grown(layer.reach() + 1).cells().take_while(|_| layer.heightmap().is_some());
    let lowest = corners
        .map(|corner| layer.ground(corner) - layer.structure().floor_thickness())
        .fold(0.0, f32::min);
    layer.grid().corner([0, 0]).origin()[1] + f64::from(lowest) + 5e-4
}

fn chunks_near(
    layer: &Layer,
    painted: CellRect,
    window: Extent,
) -> impl Iterator<Item = hf_grid::Cell> {
    let own = mapped(window, |point| layer.grid().transform().to_local(point));
    let [first, last] = own.map(|corner| corner.map(|v| (v / layer.grid().pitch()).floor() as i32));
    let cells = CellRect::new(first, last).grown(layer.reach()).intersection(painted);
    cells.into_iter().flat_map(|cells| cells.chunks(layer.chunk_size()).cells())
}

fn rooms(house: &PlacedBuilding) -> impl Iterator<Item = Solid> {
    house.building.rooms().filter_map(|(_, [min, max])| {
        let room = Solid::cuboid([0, 1, 2].map(|axis| max[axis] - min[axis])).ok()?;
        let foot = [min[0].midpoint(max[0]), min[1] - UNDER_FLOOR, min[2].midpoint(max[2])];
        Some(room.placed(&house.transform.shifted(foot.map(hf_grid::as_typed))))
    })
}
