//! How far round a tile a scene has to be known, for that tile to be the same as in a build of everything.

use glam::{DVec2, Vec3};
use hf_synth::Model;

use super::Settings;
use crate::Scene;
use crate::evaluator::Program;
use crate::extent::{Extent, extent_of_cuboid};

/// A triangle of water belongs where its middle is, and is no larger than this.
const WATER: f64 = 16.0;

/// From the middle of a tile. Anything belongs to the place where its middle or its origin is, so this
/// takes in the furthest that anything reaches from there.
pub(crate) fn halo(settings: &Settings, program: &Program, scene: &Scene) -> f64 {
    let across = |[min, max]: Extent| DVec2::from(min).distance(max.into());
    let objects = program.objects.iter().filter_map(|one| {
        // A row stretches its objects to meet each other, but never to twice their length.
        let stretch = if one.row.is_some() { 2.0 } else { 1.0 };
        Some(
            radius(one.object.model.as_ref()?)
                * Vec3::from(one.object.scale).max_element()
                * stretch,
        )
    });
    let scatters = program
        .scatters
        .iter()
        .map(|one| radius(&one.model) * one.def.scale.map_or(1.0, |[least, most]| least.max(most)));
    let houses = program.blueprints.iter().map(|(house, _)| across(house.reach));
    let layers = scene.layers.iter().map(|(_, layer)| {
        f64::from(layer.chunk_size() + 2 * layer.reach())
            * layer.grid().pitch()
            * std::f64::consts::FRAC_1_SQRT_2
    });
    let flights = scene.connectors.iter().filter_map(|one| one.cuboid(&scene.layers).ok());
    let flights = flights.map(|room| across(extent_of_cuboid(&room)));
    let things = objects.chain(scatters).map(f64::from).chain(houses).chain(layers).chain(flights);
    let tiles =
        settings.agents.iter().map(|(_, agent)| agent.tile_size() / 2.0 + agent.tile_margin());
    things.fold(WATER, f64::max) + tiles.fold(0.0, f64::max)
}

fn radius(model: &Model) -> f32 {
    let points = model.colliders.iter().flat_map(|collider| collider.to_triangles().0);
    points.map(|point| Vec3::from(point).length()).fold(0.0, f32::max)
}
