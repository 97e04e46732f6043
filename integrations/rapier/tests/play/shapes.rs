//! What arrives in Rapier is what the level says.

use hf_grid::GroundQueries;
use hf_level::nav::{Area, Body, Builder, Shape};
use hf_rapier_example::Physics;
use rapier3d::prelude::*;

use crate::{parse, walker};

#[test]
fn the_heightfield_has_the_terrains_triangles_and_its_holes() {
    let scene = parse(
        "terrain: {bounds: [-8, -4, 80, 9], spacing: [1, 0.5], edits: [
            {noise: {amplitude: 2, wavelength: 2}}, {hole: {area: {bounds: [2, 2, 5, 4]}}}]}",
    );
    let (physics, heights) =
        (Physics::new(&scene).unwrap(), &scene.terrain.as_ref().unwrap().heights);
    let mut holes = 0;
    for (x, z) in
        (0..66).flat_map(|x| (0..9).map(move |z| (x as f32 * 1.31 - 7.7, z as f32 * 1.13 - 3.9)))
    {
        let hit =
            physics.solids().cast_ray(&Ray::new(Vector::new(x, 9.0, z), Vector::NEG_Y), 99.0, true);
        match (hit, heights.surface_at([x, z])) {
            (Some((_, fall)), Some(ground)) => assert!((9.0 - fall - ground.height()).abs() < 1e-3),
            (None, None) => holes += 1,
            other => panic!("{other:?} at {x}, {z}"),
        }
    }
    assert!(holes > 0);
}

#[test]
fn volumes_and_water_are_sensors_and_colliders_have_materials() {
    let physics = Physics::new(&parse(
        "
terrain:
  bounds: [-32, -32, 32, 32]
  materials: [grass]
  edits: [{river: {id: brook, path: [[-30, -20], [0, -20], [10, -30]], width: 3, depth: 1}}]
floors:
  - {at: [-20, 0], material: road, edits: [{rect: {from: [0, 0], to: [5, 5]}}, {rect: {from: [4, 0], to: [5, 5], material: dirt}}]}
objects:
  - {id: ambush, at: [5, 5], angle: 90, volume: {size: [6, 3, 2]}}
  - {id: aura, at: [20, 5], scale: 2, volume: {radius: 1}}
  - {id: yard, at: [0, 20], volume: {corners: [[0, 0], [6, 0], [6, 2], [2, 2], [2, 6], [0, 6]], height: 2}}
  - {id: stone, at: [-5, 5], model: rock}
",
    ))
    .unwrap();
    for (point, expected) in [
        ([5.0, 2.9, 7.9], &["ambush"][..]),
        ([7.0, 1.0, 5.0], &[]),
        ([21.9, 0.1, 5.0], &["aura"]),
        ([21.9, 1.5, 5.0], &[]),
        ([5.0, 1.0, 21.0], &["yard"]),
        ([1.0, 1.0, 25.0], &["yard"]),
        ([3.0, 1.0, 23.0], &[]),
        ([-20.3, -0.8, -20.1], &["water:brook"]),
        ([-20.3, 0.5, -20.1], &[]),
        ([-5.0, -0.8, -29.0], &[]),
    ] {
        assert_eq!(physics.volumes_at(point.into()), expected, "{point:?}");
    }
    let under = [[5.0, 5.0], [-19.0, 1.0], [-15.0, 1.0], [-20.1, 1.0], [-5.0, 5.0]];
    let materials = under.map(|[x, z]| physics.material_under(Vector::new(x, 9.0, z)).unwrap());
    assert_eq!(materials, ["grass", "road", "dirt", "wall", "boulder"]);
}

#[test]
fn the_judge_fails_a_path_through_a_tree_unless_that_has_no_collider() {
    let mut bare = Builder::new(Default::default());
    bare.set(
        "ground",
        [Body::solid(Shape::cuboid([0.0; 3], [16.0, 0.0, 16.0]).unwrap(), Area::default())],
    )
    .unwrap();
    bare.update();
    let [from, to] = [-4.0, 4.0].map(|x| bare.mesh().nearest([x, 0.0, 0.0], 1.0).unwrap());
    let straight = bare.mesh().path(from, to).unwrap();
    let walks = |collider: &str| {
        let level = format!(
            "terrain: {{bounds: [-8, -8, 8, 8]}}\nobjects: [{{at: [0, 0], model: oak, collider: {collider}}}]"
        );
        walker::follow(&Physics::new(&parse(&level)).unwrap(), bare.mesh().agent(), &straight)
            .is_ok()
    };
    assert_eq!(["box", "none"].map(walks), [false, true]);
}
