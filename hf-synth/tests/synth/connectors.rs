use hf_grid::*;
use hf_synth::*;

use crate::support::*;

fn between(ids: [LayerId; 2], from: Cell, to: Cell, style: ConnectorStyle) -> Connector {
    Connector::new(
        Landing { layer: ids[0], cell: from },
        Landing { layer: ids[1], cell: to },
        style,
    )
}

fn styled(kind: ConnectorKind) -> ConnectorStyle {
    ConnectorStyle::default().with_kind(kind)
}

/// Walks in a straight line from the floor at `start` mm, and returns the height at the end.
#[track_caller]
fn walk(shape: &[Triangle], from: [f64; 2], to: [f64; 2], start: i64, greatest_step: i64) -> i64 {
    (0..=400).fold(start, |height, i| {
        let [x, z] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(i) / 400.0);
        let spans = column(shape, x, z);
        let under = spans.iter().position(|span| (span[1] - height).abs() <= greatest_step);
        let under =
            under.unwrap_or_else(|| panic!("no footing near {height} at {x}, {z}: {spans:?}"));
        let headroom = spans.get(under + 1).map_or(i64::MAX, |above| above[0] - spans[under][1]);
        assert!(headroom >= 2100, "{headroom} mm of headroom at {x}, {z}");
        spans[under][1]
    })
}

#[track_caller]
fn assert_two_faces_at_each_edge(triangles: &[Triangle]) {
    let mut edges = std::collections::BTreeSet::new();
    for [a, b, c] in triangles.iter().map(|t| t.map(|p| p.map(|v| (v * 1e4).round() as i64))) {
        assert!([[a, b], [b, c], [c, a]].into_iter().all(|edge| edges.insert(edge)), "{a:?}");
    }
}

#[test]
fn the_risers_of_open_stairs_are_evenly_lit() {
    for (rise, run) in [(4.4, 8), (3.0, 5), (2.5, 9)] {
        let (stack, ids) =
            stack_of([room("a", 0.0, [0, 0], [2, 2]), room("b", rise, [2 + run, 0], [12, 2])]);
        let stairs = between(ids, [2, 1], [2 + run, 1], styled(ConnectorKind::Stairs));
        let scene = build(&stack, &[stairs]);
        let (_, part) = scene.parts().find(|(id, _)| matches!(id, ItemId::Connector(_))).unwrap();
        let mut mesh = part.mesh.clone();
        mesh.bake_occlusion(&part.transform, []);
        let on_risers = (0..mesh.positions.len()).filter(|&at| mesh.normals[at][0] < -0.9);
        let lights: Vec<_> =
            on_risers.map(|at| mesh.occlusion.as_ref().unwrap().sample(mesh.uvs2[at])).collect();
        assert!(
            lights.len() > 40 && lights.iter().all(|light| (0.65..0.9).contains(light)),
            "{lights:?}"
        );
    }
}

#[test]
fn stairs_open_an_uneven_floor_above_them_and_leave_the_one_below_whole() {
    let uneven = |name, y| {
        let mut layer = room(name, y, [0, 0], [11, 11]);
        let mut bumps = Heightfield::default();
        for corner in CellRect::new([0, 0], [12, 12]).cells() {
            bumps.set(corner, 0.3 * Seed::new(1).at(corner).unit()).unwrap();
        }
        layer.set_heightmap(Some(bumps));
        layer.set_chunk_size(4).unwrap();
        layer
    };
    let (stack, ids) = stack_of([uneven("a", 0.0), uneven("b", 2.0)]);
    fn sheets(scene: &Reconciler, layer: LayerId) -> impl Iterator<Item = &Part> {
        let is_sheet = move |id: &ItemId| matches!(id, ItemId::Ground(own, _) if *own == layer);
        scene.parts().filter(move |(id, _)| is_sheet(id)).map(|(_, part)| part)
    }
    // Seen from above, as it is drawn and as it collides.
    let areas = |scene: &Reconciler, layer| {
        let flat = |[a, b, c]: [[f32; 3]; 3]| {
            ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
        };
        sheets(scene, layer).fold([0.0; 2], |[drawn, solid], part| {
            let (points, faces) = part.colliders[0].to_triangles();
            let own = faces.iter().map(|face| flat(face.map(|at| points[at as usize])));
            [drawn + part.mesh.triangles().map(flat).sum::<f32>(), solid + own.sum::<f32>()]
        })
    };
    // A flight is a cell wide, and runs from the edge of one cell to the edge of the other.
    for (to, length) in [([7, 2], 4.0), ([7, 7], 4.0 * 2.0_f32.sqrt()), ([10, 8], 8.75)] {
        let scene = build(&stack, &[between(ids, [2, 2], to, ConnectorStyle::default())]);
        assert_eq!(areas(&scene, ids[0]), [144.0; 2]);
        let open = areas(&scene, ids[1]).map(|area| 144.0 - area);
        assert!(open.iter().all(|area| (area - length).abs() < 1e-3), "{open:?} to {to:?}");
        let faults = check_meshes(sheets(&scene, ids[1]).map(|part| (part.transform, &part.mesh)));
        assert!(faults.iter().all(|fault| fault.kind == FaultKind::OpenEdge), "{faults:?}");
    }
}

#[test]
fn stairs_open_the_wall_and_the_slab_and_collide_as_a_ramp() {
    for loft_end in [5, 11] {
        let (stack, ids) =
            stack_of([room("a", 0.0, [0, 0], [11, 7]), room("b", 3.0, [0, 0], [loft_end, 7])]);
        let scene = build(&stack, &[between(ids, [11, 6], [5, 6], ConnectorStyle::default())]);
        assert_clean(&scene);
        assert_eq!(walk(&triangles(&scene), [11.5, 6.5], [5.5, 6.5], 200, 200), 3200);
        assert_eq!(walk(&collision(&scene), [11.5, 6.5], [5.5, 6.5], 200, 10), 3200);
        assert_eq!(column(&triangles(&scene), 10.6, 6.5)[0], [0, 575]);
        assert_two_faces_at_each_edge(&triangles(&scene));
    }
}

#[test]
fn stairs_can_collide_as_steps() {
    let (stack, ids) = stack_of([room("a", 0.0, [0, 0], [7, 0]), room("b", 1.0, [8, 0], [9, 0])]);
    let style = styled(ConnectorKind::Stairs).with_step_colliders(true);
    let scene = build(&stack, &[between(ids, [4, 0], [8, 0], style)]);
    let colliders = &solids(&scene).last().unwrap().colliders;
    assert!(colliders.len() == 6 && colliders.iter().all(|c| matches!(c, Collider::Box { .. })));
}

#[test]
fn an_automatic_ramp_faces_up_and_meets_both_floors() {
    for (from, to, start, end) in [
        ([8, 0], [11, 7], [0.5, 3.5], [9.5, 3.5]),
        ([-4, 0], [-1, 7], [7.5, 3.5], [-1.5, 3.5]),
        ([0, 8], [7, 11], [3.5, 0.5], [3.5, 9.5]),
        ([8, 8], [11, 11], [0.5, 0.5], [9.5, 9.5]),
        ([-4, 8], [-1, 11], [7.5, 0.5], [-1.5, 9.5]),
    ] {
        let (stack, _) = stack_of([room("b", 1.0, from, to), room("a", 0.0, [0, 0], [7, 7])]);
        let found = find_connectors(&stack, ConnectorStyle::default().with_width(2).unwrap(), &[]);
        assert_eq!(found.len(), 1);
        let scene = build(&stack, &found);
        assert_clean(&scene);
        assert_eq!(walk(&triangles(&scene), start, end, 200, 20), 1200);
        let ramp = &solids(&scene).last().unwrap().mesh;
        assert!(ramp.normals.iter().any(|normal| normal[1] > 0.8 && normal[1] < 0.99));
    }
}

#[test]
fn a_diagonal_edge_gets_one_diagonal_connector() {
    let (mut lower, mut upper) = (Layer::new("a"), room("b", 1.0, [11, 11], [11, 11]));
    for [x, z] in CellRect::new([0, 0], [11, 11]).cells() {
        _ = if x + z < 12 { lower.fill([x, z], true) } else { upper.fill([x, z], true) };
    }
    let (stack, _) = stack_of([lower, upper]);
    let found = find_connectors(&stack, ConnectorStyle::default(), &[]);
    let [[a, b]] = found.iter().map(Connector::ends).collect::<Vec<_>>()[..] else {
        panic!("{found:?}")
    };
    assert_eq!(b.cell[0] - a.cell[0], b.cell[1] - a.cell[1]);
    assert_clean(&build(&stack, &found));
}

#[test]
fn storeys_with_one_outline_get_no_automatic_connector() {
    let (stack, _) = stack_of([room("a", 0.0, [0, 0], [7, 7]), room("b", 3.0, [0, 0], [7, 7])]);
    assert_eq!(find_connectors(&stack, ConnectorStyle::default(), &[]), []);
}

#[test]
fn a_connector_alone_is_a_closed_solid() {
    let (stack, ids) = stack_of([room("a", 0.0, [0, 0], [7, 7]), room("b", 2.0, [8, 0], [9, 7])]);
    let mut mesh = Mesh::default();
    for kind in [ConnectorKind::Ramp, ConnectorKind::Stairs] {
        for from in [[2, 5], [1, 1], [7, 5]] {
            let place = Mesher::new().connector(
                &stack,
                &between(ids, from, [8, 5], styled(kind)),
                &mut mesh,
            );
            assert!(mesh.triangle_count() >= 12);
            assert_eq!(check_meshes([(place.unwrap(), &mesh)]), []);
        }
    }
}

#[test]
fn a_connector_that_cannot_be_built_says_why() {
    let (stack, ids) = stack_of([room("a", 0.0, [0, 0], [2, 0]), room("b", 3.0, [2, 0], [5, 0])]);
    let why =
        |from, to| between(ids, from, to, ConnectorStyle::default()).check(&stack).unwrap_err();
    assert_eq!(why([0, 1], [5, 0]).to_string(), "cell [0, 1] of layer \"a\" is not painted");
    assert_eq!(why([2, 0], [2, 0]), ConnectorError::NoDirection);
    assert_eq!(
        why([1, 0], [2, 0]),
        ConnectorError::TooSteep { rise: 3.0, layer: "a".into(), cell: [-2, 0] }
    );
}

#[test]
fn automatic_connectors_keep_out_of_each_others_way() {
    let layers = [
        room("low", 0.0, [0, 0], [7, 6]),
        room("mid", 1.0, [-5, 0], [-1, 6]),
        room("top", 3.0, [0, 2], [0, 4]),
    ];
    let (stack, _) = stack_of(layers);
    let found = find_connectors(&stack, ConnectorStyle::default(), &[]);
    let scene = build(&stack, &found);
    assert_clean(&scene);
    assert_eq!(found.len(), 3);
    for ends in found.iter().map(Connector::ends) {
        let [from, to] = ends.map(|end| end.cell.map(|c| f64::from(c) + 0.5));
        let [start, end] = ends.map(|end| stack[end.layer].grid().y() as i64 * 1000 + 200);
        assert_eq!(walk(&triangles(&scene), from, to, start, 200), end);
    }
}
