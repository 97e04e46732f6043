use glam::{DVec2, DVec3, Vec3};
use hf_grid::Transform;
use hf_synth::{Alpha, Collider, Kit, Lod, Material, Side, Style, Surface, WallKind};

use crate::support::{Walk, bounds, cast, design, faults, kit, kit_of, kits, triangles};

#[test]
fn every_door_is_of_a_human_size_to_the_eye_and_to_the_touch() {
    for (style, kit) in kits() {
        let house = kit.build(&design(&["ab/ab", "ab/ab"])).unwrap();
        let seen: Vec<_> =
            triangles(&house.textured_mesh(Lod::Near), Transform::IDENTITY).collect();
        let of_collider = |collider: &Collider| {
            let (points, faces) = collider.to_triangles();
            faces
                .into_iter()
                .map(move |face| face.map(|at| Vec3::from(points[at as usize]).as_dvec3()))
        };
        let felt: Vec<_> = house.colliders().iter().flat_map(of_collider).collect();
        assert_eq!(house.doors().count(), 3);
        for (door, faces) in house.doors().flat_map(|door| [(door, &seen), (door, &felt)]) {
            let place = door.transform(&Transform::IDENTITY);
            let [x, y, _] = place.axes().map(DVec3::from);
            let middle = DVec3::from(place.to_world([0.0, 1.0, 0.013]));
            let room = [x, -x, y].map(|way| cast(faces, middle + x * 1e-4, way).unwrap().0);
            assert!(
                DVec3::from(room).abs_diff_eq([0.55, 0.55, 1.15].into(), 1e-3),
                "{style}: {room:?}"
            );
        }
    }
}

#[test]
fn a_leaf_stands_open_and_a_quarter_turn_fills_its_doorway() {
    let (kit, place) = (kit("timber"), Transform::turned([5.0, 1.0, 2.0], 0.4).unwrap());
    let house = kit.build(&design(&["ab"])).unwrap();
    assert_eq!(house.leaves(&place).len(), 2);
    for (door, hinge) in house.doors().zip(house.leaves(&place)) {
        let doorway = door.transform(&place);
        let blocks = |hinge: Transform, x: f32| {
            let leaf: Vec<_> = triangles(kit.leaf(), hinge).collect();
            let inwards = -DVec3::from(doorway.axes()[2]);
            cast(&leaf, doorway.to_world([x, 1.31, 1.0]).into(), inwards).is_some()
        };
        for x in [-0.45, 0.0, 0.53] {
            assert!(!blocks(hinge, x) && blocks(hinge.quarter_turned(3), x), "{x}");
        }
    }
}

#[test]
fn glass_fills_each_window_and_shows_from_both_sides() {
    for (style, kit) in kits() {
        let design = design(&["##"]).with_windows(0.0).unwrap();
        let house =
            kit.build(&design.with_opening(0, [0, 0], Side::North, WallKind::Window)).unwrap();
        let (windows, materials) = (house.windows(), kit.materials([], |_| None).unwrap());
        let [least, most] = bounds(&windows);
        assert!((most.x - least.x - 1.2).abs() < 1e-5 && most.z.abs() < 0.1, "{style}");

        let Surface::Model(glass) = windows.ranges[1].surface else { panic!() };
        let glass = &materials[glass as usize];
        assert!(glass.double_sided && glass.alpha == Alpha::Blend && glass.color[3] < 0.5);
        // Nothing opaque is in the way of a look out.
        let walls: Vec<_> =
            triangles(&house.textured_mesh(Lod::Near), Transform::IDENTITY).collect();
        let eye = least.lerp(most, 0.3).with_z(1.0).as_dvec3();
        assert_eq!(cast(&walls, eye, DVec3::NEG_Z), None, "{style}");
    }
}

#[test]
fn a_style_can_do_without_leaves_and_glass() {
    let kit = kit_of("openings: {leaves: false, glass: false}").unwrap();
    let house = kit.build(&design(&["ab"])).unwrap();
    assert!(house.windows().is_empty() && house.door_cases(Lod::Near).is_empty());
    assert!(house.leaves(&Transform::IDENTITY).is_empty());
    let error = kit_of("openings: {leaf: {width: 2.4, height: 2}}").unwrap_err();
    assert_eq!(error.place, "openings.leaf.width");
}

#[test]
fn a_texture_is_tinted_to_the_colour_of_its_row() {
    let pale = |_: &str| {
        let mut material = Material::new("", [255; 3]);
        (material.texture, material.texture_mean) = (Some([0].into()), [0.5; 3]);
        Some(material)
    };
    let materials = kit("timber").materials([("tiles", "5f6b7a")], pale).unwrap();
    let tiles = materials.iter().find(|material| material.name == "tiles_5f6b7a").unwrap();
    assert!(tiles.texture.is_some());
    assert_eq!(tiles.mean_color(), Material::new("", [0x5f, 0x6b, 0x7a]).mean_color());
}

#[test]
fn houses_on_other_grids_are_clean_and_can_be_walked() {
    for (style, grid) in [("timber", 2.8), ("timber", 4.0), ("steampunk", 3.7), ("greybox", 6.0)] {
        let kit = Kit::new(&Style::built_in(style).unwrap().with_grid(grid)).unwrap();
        kit.ids().for_each(|id| _ = kit.piece(id).unwrap());
        let house = kit.build(&design(&["aab/aa.", "##/##"])).unwrap();
        let mesh = house.textured_mesh(Lod::Near);
        assert_eq!(faults(&mesh), [""; 0], "{style} {grid}");
        let far_end = house.footprint().map(|[_, most]| most[0]).fold(0.0, f32::max);
        assert!(far_end >= 3.0 * grid - 1e-5 && far_end < 3.0 * grid + 1.0);

        let side = f64::from(grid);
        let walk = Walk::over(&mesh, 3.0 * side, |_| -0.19);
        assert!(walk.reaches(DVec2::new(2.5, 0.5) * side, [0.0, 0.02]), "{style} {grid}");
        let upstairs = f64::from(house.storey_floor(1));
        let middles =
            [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5]].map(|at| DVec2::from(at) * side);
        let reached = middles.iter().filter(|&&at| walk.reaches(at, [upstairs, upstairs + 0.02]));
        assert!(reached.count() >= 2, "{style} {grid}");
    }
    for grid in ["grid: 2.5", "grid: 3.25", "grid: 7"] {
        assert_eq!(kit_of(grid).unwrap_err().place, "grid");
    }
}
