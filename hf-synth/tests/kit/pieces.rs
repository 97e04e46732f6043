use std::collections::BTreeSet;

use glam::{DVec3, Vec3};
use hf_grid::Transform;
use hf_synth::{Collider, Join, Kit, Lod, Piece, Style, check_piece_fittings, check_piece_mesh};

use crate::support::{Triangle, bounds, cast, faults, kit, kits, triangles};

fn steampunk(name: &str, joins: [Join; 2]) -> Piece {
    let kit = kit("steampunk");
    kit.piece(kit.find(name).unwrap().with_joins(joins).unwrap()).unwrap()
}

fn straight(name: &str) -> Piece {
    steampunk(name, [Join::Straight; 2])
}

/// How far out of the wall's line its outside is at a point, in millimetres, unless it is open.
fn proud(piece: &Piece, u: f64, v: f64) -> Option<i64> {
    let faces: Vec<Triangle> = triangles(&piece.meshes[0], Transform::IDENTITY).collect();
    let (distance, _) = cast(&faces, DVec3::new(u + 1e-5, v + 3e-5, 2.0), DVec3::NEG_Z)?;
    Some(((2.0 - distance) * 1e3).round() as i64)
}

#[test]
fn every_piece_is_clean_and_keeps_the_contract_with_every_join() {
    for (style, kit) in kits() {
        // Each join at each end. An end's triangles don't depend on the other end.
        let pairs = Join::ALL
            .iter()
            .flat_map(|&join| [[join; 2], [join, Join::Straight], [Join::Straight, join]]);
        let ids: BTreeSet<_> =
            pairs.flat_map(|joins| kit.ids().filter_map(move |id| id.with_joins(joins))).collect();
        assert!(ids.len() > 250);
        for id in ids {
            let piece = kit.piece(id).unwrap_or_else(|error| panic!("{style}: {error}"));
            for (mesh, most) in piece.meshes.iter().zip([600, 345, 60]) {
                assert!((4..=most).contains(&mesh.triangle_count()), "{style} {id}");
                assert_eq!(faults(mesh), [""; 0], "{style} {id} within {most}");
            }
            assert!(piece.colliders.len() <= 8 && piece.growth_points.len() == 24, "{style} {id}");
        }
    }
}

#[test]
fn two_kits_make_the_same_pieces() {
    let other = Kit::new(&Style::built_in("steampunk").unwrap()).unwrap();
    let id = other.find("wall_windows").unwrap();
    assert_eq!(other.piece(id), kit("steampunk").piece(id));
    assert_eq!(other.material("a"), kit("steampunk").material("a"));
}

#[test]
fn steampunk_walls_have_their_measurements() {
    let plain = straight("wall_plain");
    assert_eq!(bounds(&plain.meshes[0]).map(|end| [end.x, end.y]), [[-1.5, 0.0], [1.5, 4.0]]);
    let across =
        [-1.49, -1.39, -1.37, -0.13, -0.11, 0.11, 0.13, 1.39].map(|u| proud(&plain, u, 2.0));
    assert_eq!(across.map(Option::unwrap), [330, 330, 150, 150, 330, 330, 150, 330]);
    let plinth = [0.1, 0.405, 0.43, 0.46].map(|v| proud(&plain, 0.75, v).unwrap());
    assert_eq!(plinth, [270, 270, 250, 150]);

    let upper = straight("wall_upper_plain");
    let pipe = [2.68, 2.70, 2.75, 2.80, 2.82].map(|v| proud(&upper, 0.75, v).unwrap() > 150);
    assert_eq!((pipe, bounds(&upper.meshes[0])[1].y), ([false, true, true, true, false], 3.0));
}

#[test]
fn trim_stops_at_openings() {
    let (door, windows) = (straight("wall_door"), straight("wall_windows"));
    for u in [-1.24, 0.0, 1.24] {
        assert_eq!([0.01, 0.1, 0.4, 3.4, 3.74].map(|v| proud(&door, u, v)), [None; 5]);
        assert!(proud(&door, u, 3.76).is_some());
    }
    assert!(proud(&door, 1.26, 0.1).is_some() && proud(&door, -1.26, 3.4).is_some());
    let open = [-1.36, -1.34, -0.16, -0.14, 0.14, 0.16, 1.34, 1.36]
        .map(|u| proud(&windows, u, 2.0).is_none());
    assert_eq!(open, [false, true, true, false, false, true, true, false]);
}

#[test]
fn each_face_is_mitred_on_its_own() {
    type End = fn(f32) -> f32;
    let ends: [(Join, End); 7] = [
        (Join::Straight, |_| 1.5),
        (Join::Outer, |w| 1.5 + w),
        (Join::Inner, |w| 1.5 - w),
        (Join::TeeInside, |w| 1.5 + w.min(0.0)),
        (Join::TeeOutside, |w| 1.5 - w.max(0.0)),
        (Join::Cross, |w| 1.5 - w.abs()),
        (Join::Free, |_| 1.65),
    ];
    for (join, end) in ends {
        let mesh = &steampunk("wall_plain", [join; 2]).meshes[0];
        let past = |&[u, _, w]: &[f32; 3]| u.abs() - end(w);
        assert!(mesh.positions.iter().all(|point| past(point) < 1e-5), "{join:?}");
        for face in [-0.17, 0.15] {
            let on_face = mesh.positions.iter().filter(|point| (point[2] - face).abs() < 1e-5);
            assert!(on_face.map(past).any(|past| past > -1e-5), "{join:?} at {face}");
        }
    }
}

#[test]
fn a_ground_door_refuses_inner_corners() {
    let door = kit("steampunk").find("wall_door").unwrap();
    assert_eq!(door.with_joins([Join::Inner, Join::Straight]), None);
    assert!(door.with_joins([Join::Outer, Join::TeeInside]).is_some());
}

#[test]
fn a_window_wall_is_one_box_and_a_door_wall_is_piers_and_a_head() {
    let window = Collider::Box { centre: [0.0, 2.0, -0.01], size: [3.0, 4.0, 0.32] };
    assert_eq!(straight("wall_windows").colliders, [window]);
    let size = |collider: &Collider| match collider {
        Collider::Box { size, .. } => [size[0], size[1]],
        other => panic!("{other:?}"),
    };
    let door: Vec<_> = straight("wall_door").colliders.iter().map(size).collect();
    assert_eq!(door, [[2.54, 0.25], [0.25, 4.0], [0.25, 4.0]]);
}

#[test]
fn the_channels_describe_the_piece() {
    let mesh = &straight("wall_plain").meshes[0];
    let at = |point: [f32; 3], normal: [f32; 3]| {
        let is_it = |&i: &usize| {
            Vec3::from(mesh.positions[i]).abs_diff_eq(point.into(), 1e-5)
                && mesh.normals[i] == normal
        };
        let index = (0..mesh.positions.len()).find(is_it).unwrap_or_else(|| panic!("{point:?}"));
        (mesh.colors[index], mesh.pivots[index])
    };
    let (pilaster, pivot) = at([0.12, 4.0, 0.33], [0.0, 0.0, 1.0]);
    assert_eq!((pilaster[2], pilaster[3] < 32, pivot), (255, true, [0.0, 2.0, 0.24]));
    // The brick in the nook between the plinth and the pilaster.
    let (core, pivot) = at([0.12, 0.45, 0.15], [0.0, 0.0, 1.0]);
    assert_eq!((core[1], core[2], pivot), (255, 1, [0.0, 2.0, -0.01]));
    assert!(core[3] > 100, "{core:?}");
    let (bracket, _) = at([0.05, 3.51, 0.54], [0.0, 0.0, 1.0]);
    assert!(bracket[1] < pilaster[1] && pilaster[1] < core[1]);
    assert_eq!(BTreeSet::from([bracket[0], pilaster[0], core[0]]).len(), 3);
}

#[test]
fn anchors_lie_on_the_outside_with_cables_high_and_plants_low() {
    let piece = straight("wall_window");
    let faces: Vec<Triangle> = triangles(&piece.meshes[0], Transform::IDENTITY).collect();
    for anchor in piece.cable_points.iter().chain(&piece.growth_points) {
        let [point, normal] = [anchor.position, anchor.normal].map(|v| Vec3::from(v).as_dvec3());
        let (distance, is_front) = cast(&faces, point + normal * 1e-3, -normal).unwrap();
        assert!(is_front && (distance - 1e-3).abs() < 1e-5 && point.z > 0.0, "{anchor:?}");
    }
    assert!(piece.cable_points.iter().all(|anchor| anchor.position[1] > 2.5));
    assert!(piece.growth_points.is_sorted_by(|a, b| a.score >= b.score));
    assert!(piece.growth_points.iter().map(|anchor| anchor.position[1]).sum::<f32>() / 24.0 < 1.2);
}

#[test]
fn the_contract_finds_each_breach() {
    let piece = straight("wall_windows");
    let broken = |lod, damage: fn(&mut hf_synth::Mesh)| {
        let mut mesh = piece.meshes[0].clone();
        damage(&mut mesh);
        check_piece_mesh(&mesh, lod, 0).join("; ")
    };
    assert_eq!(broken(Lod::Near, |_| {}), "");
    assert!(broken(Lod::Far, |_| {}).contains("past the budget of 60"));
    assert!(broken(Lod::Near, |mesh| mesh.colors.clear()).contains("lack data colours"));
    assert!(
        broken(Lod::Near, |mesh| mesh.pivots[0][0] += 1.0).contains("more than one rank or pivot")
    );
    assert!(broken(Lod::Near, |mesh| mesh.uvs2.fill([0.5; 2])).contains("cover no area"));
    assert!(broken(Lod::Near, |mesh| mesh.uvs2[0][0] = 1.5).contains("unit square"));
    let fold =
        |mesh: &mut hf_synth::Mesh| mesh.uvs2.iter_mut().for_each(|uv| uv[0] = (uv[0] - 0.5).abs());
    assert!(broken(Lod::Near, fold).contains("overlap in its lightmap"));
    assert!(
        broken(Lod::Near, |mesh| mesh.ranges.push(mesh.ranges[0].clone())).contains("2 materials")
    );

    let mut mesh = piece.meshes[0].clone();
    mesh.indices.truncate(3 * 314);
    assert!(check_piece_mesh(&mesh, Lod::Middle, 314).is_empty());
    assert_eq!(check_piece_mesh(&mesh, Lod::Middle, 315).len(), 1);

    let pier = |x| Collider::Box { centre: [x, 2.0, 0.0], size: [0.3, 4.0, 0.3] };
    let fittings = |colliders: &[Collider], cables, growth| {
        check_piece_fittings(colliders, cables, growth).join("; ")
    };
    assert_eq!(fittings(&[pier(0.0), pier(2.7)], 3, 24), "");
    assert!(fittings(&[pier(0.0), pier(1.5)], 3, 24).contains("a gap of 1.20 m"));
    assert!(fittings(&vec![pier(0.0); 9], 3, 24).contains("9 colliders"));
    assert!(
        fittings(&[], 6, 23).contains("6 cable points")
            && fittings(&[], 5, 23).contains("23 growth")
    );
}

#[test]
fn each_built_in_style_is_the_one_in_its_file() {
    for name in hf_synth::Style::built_in_names() {
        let file = format!("{}/styles/{name}.style.yaml", env!("CARGO_MANIFEST_DIR"));
        let written = serde_saphyr::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
        assert_eq!(hf_synth::Style::built_in(name), Some(written));
    }
}
