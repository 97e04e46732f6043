//! The navigation mesh as items, each of a block of tiles.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};
use hf_grid::{Cell, CellRect, Transform};
use hf_level::Scene;
use hf_level::nav::{LinkKind, Welded};

use super::patch::{Item, Key, Link, Walkable};

/// The tiles along a block's side, which come to about 50 m for the default agent.
const BLOCK: u32 = 8;

/// The blocks that a tile bears on. Its neighbours' edges have its corners.
pub(super) fn keys_near(agent: &str, tile: Cell) -> impl Iterator<Item = Key> {
    let blocks = CellRect::new(tile, tile).grown(1).chunks(BLOCK);
    blocks.cells().map(|block| Key::Navigation(agent.to_owned(), block))
}

pub(super) fn item(scene: &Scene, agent: &str, block: Cell) -> Option<Item> {
    let mesh = &scene.navigation.iter().find(|own| own.agent == agent)?.mesh;
    let tiles = CellRect::of_chunk(block, BLOCK);
    // Near blocks share an origin, so that their common corners come to the same place in an engine.
    let [x, z] =
        tiles.min().map(|at| (f64::from(at) * mesh.agent().tile_size() / 512.0).round() * 512.0);
    let (origin, welded) = (DVec3::new(x, 0.0, z), mesh.welded(tiles, [x, 0.0, z]));
    let local = |point: [f32; 3]| (Vec3::from(point).as_dvec3() - origin).as_vec3().to_array();
    let link = |link: hf_level::nav::Link| Link {
        from: local(link.from.position),
        to: local(link.to.position),
        is_ladder: link.kind == LinkKind::Ladder,
    };
    (!welded.faces.is_empty()).then(|| Item {
        group: "navigation".into(),
        name: agent.to_owned(),
        matrices: vec![Transform::IDENTITY.shifted(origin.into()).matrix()],
        walkable: (0..welded.areas.len()).map(|area| of_area(&welded, area)).collect(),
        links: mesh.links_in(tiles).into_iter().map(link).collect(),
        ..Item::default()
    })
}

fn of_area(welded: &Welded, index: usize) -> Walkable {
    let (area, faces) =
        (&welded.areas[index], || welded.faces.iter().filter(|face| face.area == index));
    let corners = || faces().flat_map(|face| face.corners.iter().copied());
    let used = Vec::from_iter(BTreeSet::from_iter(corners()));
    let own_index = |old: u32| used.partition_point(|&known| known < old) as u32;
    Walkable {
        material: area.material().to_owned(),
        cost: area.cost(),
        door: area.door().unwrap_or_default().to_owned(),
        points: used.iter().map(|&at| welded.vertices[at as usize]).collect(),
        counts: faces().map(|face| face.corners.len() as u32).collect(),
        corners: corners().map(own_index).collect(),
        indices: faces()
            .flat_map(|face| face.triangles.as_flattened())
            .map(|&at| own_index(at))
            .collect(),
    }
}
