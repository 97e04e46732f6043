use hf_grid::*;
use hf_synth::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

/// Floor and wall by their definitions, on a raster of 0.1 m.
fn slow_volume(layer: &Layer, per_cell: i32) -> f64 {
    let is_floor = |spot: Cell| layer.cells().contains(spot.map(|c| c.div_euclid(per_cell)));
    let height = |spot: Cell| match is_floor(spot) {
        true => 0.2,
        false if CellRect::from(spot).grown(2).cells().any(is_floor) => 3.0,
        false => 0.0,
    };
    CellRect::new([-8 * per_cell; 2], [12 * per_cell; 2]).cells().map(height).sum::<f64>() * 0.01
}

proptest! {
    #[test]
    fn walls_are_the_floor_grown_less_the_floor(edits in vec(fill(), 1..20), per_cell in 1..6, chunk_size in 1..9u32) {
        let mut layer = Layer::new("a");
        layer.set_grid(PaintGrid::default().with_cell_size(per_cell as f32 / 10.0).unwrap()).unwrap();
        layer.set_chunk_size(chunk_size).unwrap();
        edits.iter().for_each(|edit| apply(&mut layer, edit));
        let (scene, expected) = (build_one(&layer), slow_volume(&layer, per_cell));
        prop_assert_eq!(faults(&scene), [""; 0]);
        prop_assert!((volume(&triangles(&scene)) - expected).abs() < 1e-4);
        prop_assert!((volume(&collision(&scene)) - expected).abs() < 1e-4);
    }

    #[test]
    fn any_layer_is_a_clean_solid_at_any_chunk_size(sketch in sketch(&[0.0])) {
        let mut layer = sketch.layer("a");
        let scene = build_one(&layer);
        prop_assert_eq!(faults(&scene), [""; 0]);
        prop_assert!((volume(&triangles(&scene)) - volume(&collision(&scene))).abs() < 1e-3);
        layer.set_chunk_size(100).unwrap();
        let whole = build_one(&layer);
        prop_assert_eq!(faults(&whole), [""; 0]);
        prop_assert!((volume(&triangles(&scene)) - volume(&triangles(&whole))).abs() < 1e-3);
    }

    #[test]
    fn any_storeys_and_connectors_join_into_a_clean_solid(
        lower in sketch(&[0.0]), upper in sketch(&[0.0, 0.5, 1.0, 3.0]), picks in picks(),
    ) {
        let (stack, ids) = stack_of([lower.layer("a"), upper.layer("b")]);
        prop_assert_eq!(faults(&build(&stack, &connect(&stack, ids, &picks))), [""; 0]);
    }

    #[test]
    fn shifting_a_plan_by_whole_chunks_only_shifts_the_output(edits in vec(fill(), 1..12), by in [-999..999, -999..999]) {
        let (mut here, mut there) = (Layer::new("a"), Layer::new("a"));
        edits.iter().for_each(|edit| apply(&mut here, edit));
        here.cells().iter().for_each(|[x, z]| _ = there.fill([x + by[0] * 32, z + by[1] * 32], true));
        let (here, there) = (build_one(&here), build_one(&there));
        prop_assert_eq!(here.items().count(), there.items().count());
        for (a, b) in solids(&here).zip(solids(&there)) {
            prop_assert_eq!(a.transform.shifted([by[0] * 32, 0, by[1] * 32].map(f64::from)), b.transform);
            prop_assert_eq!((&a.mesh.positions, &a.mesh.indices), (&b.mesh.positions, &b.mesh.indices));
            prop_assert_eq!(&a.colliders, &b.colliders);
        }
    }
}

#[test]
fn a_room_within_one_chunk_has_the_same_triangle_count_at_any_size() {
    for (from, to) in
        [([0, 0], [0, 0]), ([3, 4], [9, 20]), ([0, 0], [31, 31]), ([-32, -9], [-1, -1])]
    {
        assert_eq!(triangles(&build_one(&room("a", 0.0, from, to))).len(), 36);
    }
}

#[test]
fn corners_are_square_across_chunks() {
    let scene = build_one(&room("a", 0.0, [-2, -2], [33, 0]));
    assert_clean(&scene);
    for [x, z] in [[-2.19, -2.19], [34.19, -2.19], [-2.19, 1.19], [34.19, 1.19]] {
        assert_eq!(column(&triangles(&scene), x, z), [[0, 3000]]);
    }
}

#[test]
fn cells_that_touch_at_a_corner_keep_their_whole_floors() {
    let mut layer = room("a", 0.0, [-1, -1], [-1, -1]);
    layer.fill([0, 0], true);
    let scene = build_one(&layer);
    assert_clean(&scene);
    let at = |x, z| column(&triangles(&scene), x, z);
    assert_eq!([at(0.1, 0.1), at(-0.1, -0.1)], [[[0, 200]]; 2]);
    assert_eq!([at(0.1, -0.1), at(-0.1, 0.1)], [[[0, 3000]]; 2]);
}

#[test]
fn openings_and_partitions_stand_where_they_are_asked() {
    let mut layer = room("a", 0.0, [0, 0], [7, 5]);
    partition(&mut layer, [4, 0], [4, 3]);
    partition(&mut layer, [4, 3], [8, 3]);
    open(&mut layer, [4, 1], [4, 2], Opening::door(2.2).unwrap());
    open(&mut layer, [1, 0], [3, 0], Opening::new(0.9, Some(1.2)).unwrap());
    open(&mut layer, [0, 6], [8, 6], Opening::NO_WALL);
    open(&mut layer, [0, 4], [0, 6], Opening::new(1.0, None).unwrap());
    let scene = build_one(&layer);
    assert_clean(&scene);
    for shape in [triangles(&scene), collision(&scene)] {
        assert_eq!(column(&shape, 4.05, 0.5), [[0, 3000]], "partition");
        assert_eq!(column(&shape, 4.15, 0.5), [[0, 200]], "beside it");
        assert_eq!(column(&shape, 3.95, 3.05), [[0, 3000]], "the outside of its turn");
        assert_eq!(column(&shape, 4.0, 1.5), [[0, 200], [2400, 3000]], "door");
        assert_eq!(column(&shape, 2.0, -0.1), [[0, 1100], [2300, 3000]], "window");
        assert_eq!(column(&shape, -0.1, 5.0), [[0, 1200]], "parapet");
        assert!(column(&shape, 4.0, 6.1).is_empty() && column(&shape, 8.1, 6.1).is_empty());
    }
}

#[test]
fn openings_stand_above_each_other_in_walls_and_partitions() {
    let mut layer = room("a", 0.0, [0, 0], [7, 5]);
    partition(&mut layer, [4, 0], [4, 6]);
    let gaps = [(2.1, Some(0.3)), (0.0, Some(2.0)), (2.6, None)];
    for edge in [([1, 0], [3, 0]), ([4, 1], [4, 2])]
        .into_iter()
        .flat_map(|(a, b)| Edge::line(a, b).unwrap())
    {
        gaps.iter().for_each(|&(sill, height)| {
            _ = layer.add_opening(edge, Opening::new(sill, height).unwrap())
        });
    }
    let scene = build_one(&layer);
    assert_clean(&scene);
    for shape in [triangles(&scene), collision(&scene)] {
        for [x, z] in [[1.5, -0.1], [2.5, -0.1], [4.0, 1.5]] {
            assert_eq!(column(&shape, x, z), [[0, 200], [2200, 2300], [2600, 2800]]);
        }
    }
}

#[test]
fn a_floor_takes_the_place_of_the_ceiling_under_it() {
    let mut lower = room("a", 0.0, [0, 0], [7, 3]);
    lower.set_structure(Structure::default().with_ceiling(true)).unwrap();
    let (stack, _) = stack_of([room("b", 3.0, [0, 0], [3, 3]), lower]);
    let scene = build(&stack, &[]);
    assert_clean(&scene);
    assert_eq!(column(&triangles(&scene), 1.5, 1.5), [[0, 200], [3000, 3200]]);
    assert_eq!(column(&triangles(&scene), 6.5, 1.5), [[0, 200], [3000, 3200]]);
    assert_eq!(column(&triangles(&scene), -0.1, 1.5), [[0, 6000]]);
    let surfaces =
        |part: &Part| part.mesh.ranges.iter().map(|range| range.surface).collect::<Vec<_>>();
    let [upper, lower] = [0, 1].map(|i| surfaces(solids(&scene).nth(i).unwrap()));
    assert_eq!(upper, [Surface::Floor(0), Surface::Wall]);
    assert_eq!(lower, [Surface::Floor(0), Surface::Wall, Surface::Ceiling]);
}

#[test]
fn materials_split_the_floor_and_uvs_are_metres() {
    let mut layer = room("a", 0.0, [40, 0], [43, 1]);
    layer.set_grid(PaintGrid::default().with_cell_size(2.0).unwrap()).unwrap();
    layer.set_paint([43, 1], CellPaint { material: 7, blend: [0; 3] });
    let mut mesh = Mesh::default();
    let place = Mesher::new().shell(&layer, [1, 0], &mut mesh);
    let painted = mesh.ranges.iter().find(|range| range.surface == Surface::Floor(7)).unwrap();
    assert_eq!(painted.indices.len(), 4 * 3);
    for ((&position, normal), uv) in mesh.positions.iter().zip(&mesh.normals).zip(&mesh.uvs) {
        let [x, y, z] = place.to_world(position).map(|v| v as f32);
        let expected = match *normal {
            [0.0, 1.0, 0.0] => [x, z],
            [0.0, 0.0, 1.0] => [x, -y],
            [1.0, 0.0, 0.0] => [-z, -y],
            _ => continue,
        };
        assert!((uv[0] - expected[0]).abs() + (uv[1] - expected[1]).abs() < 1e-4);
    }
}

#[test]
fn walls_follow_the_ground_only_when_asked() {
    let mut layer = room("a", 1.0, [0, 0], [5, 2]);
    layer.set_heightmap(Some(Heightfield::from_pattern(|[x, _]| x as f32 / 4.0)));
    assert_eq!(column(&triangles(&build_one(&layer)), 4.0, -0.1), [[1000, 4000]]);
    layer.set_structure(Structure::default().with_walls_following_ground(true)).unwrap();
    assert_eq!(column(&triangles(&build_one(&layer)), 4.0, -0.1), [[1800, 5000]]);
    assert_clean(&build_one(&layer));
}

#[test]
fn a_storey_that_is_turned_by_a_hair_joins_the_one_below() {
    for degrees in [0.05f32, 89.93, 180.02] {
        let mut upper = room("b", 3.0, [-4, -3], [3, 4]);
        let turn = Transform::turned([0.3, 0.0, 0.4], degrees.to_radians()).unwrap();
        upper.set_grid(upper.grid().with_transform(turn)).unwrap();
        assert_clean(&build(&stack_of([room("a", 0.0, [-6, -2], [5, 2]), upper]).0, &[]));
    }
}

#[test]
fn a_wall_whose_corner_touches_the_middle_of_a_face_buries_nothing() {
    let (mut lower, mut upper) = (Layer::new("a"), room("b", 0.5, [-1, -1], [0, 0]));
    partition(&mut lower, [0, -3], [0, 0]);
    upper.fill([0, 0], false);
    for (layer, degrees) in [(&mut lower, 90f32), (&mut upper, 30.0)] {
        let turn = Transform::turned([0.0; 3], degrees.to_radians()).unwrap();
        layer.set_grid(layer.grid().with_transform(turn)).unwrap();
    }
    assert_clean(&build(&stack_of([lower, upper]).0, &[]));
}

#[test]
fn two_flights_that_cross_at_a_degree_bury_nothing_in_the_groove_between_them() {
    let (lower, mut upper) = (room("a", 0.0, [-5, -1], [-4, 3]), room("b", 1.0, [1, -1], [4, 0]));
    let turn = Transform::turned([0.0; 3], 30f32.to_radians()).unwrap();
    upper.set_grid(upper.grid().with_transform(turn)).unwrap();
    let (mut stack, [a, b]) = stack_of([lower, upper]);
    for id in [a, b] {
        stack[id].set_heightmap(Some(Heightfield::default()));
    }
    let flight = |from, to, kind| {
        let style = ConnectorStyle::default().with_kind(kind);
        Connector::new(Landing { layer: a, cell: from }, Landing { layer: b, cell: to }, style)
    };
    let flights = [
        flight([-5, 2], [3, -1], ConnectorKind::Ramp),
        flight([-5, 3], [4, 0], ConnectorKind::Stairs),
    ];
    assert_eq!(faults(&build(&stack, &flights)), [""; 0]);
}

#[test]
fn storeys_join_30_km_from_the_origin() {
    let far = |name, y| {
        let mut layer = room(name, y, [100_000, -100_040], [100_040, -100_000]);
        layer.set_grid(layer.grid().with_cell_size(0.3).unwrap()).unwrap();
        layer
    };
    assert_clean(&build(&stack_of([far("a", 0.0), far("b", 3.0)]).0, &[]));
}
