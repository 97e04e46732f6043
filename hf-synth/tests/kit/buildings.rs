use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use hf_grid::{CellRect, Edge, Layer, Opening, Seed, Transform};
use hf_synth::{Building, Design, Kit, Lod, Roof, Side, StoreyPlan, WallKind};
use proptest::prelude::*;

use crate::support::{
    Triangle, Walk, bounds, cast, count, design, direction, faults, kit, kits, triangles,
};

const SIDE: usize = 5;

/// Up to three storeys. Each is a few rectangles of rooms, with squares knocked out.
fn plans() -> impl Strategy<Value = Vec<String>> {
    let rectangle = (0..SIDE, 0..SIDE, 0..SIDE, 0..SIDE, prop::sample::select(&b"##ab"[..]));
    let storey = (
        prop::collection::vec(rectangle, 1..4),
        prop::collection::vec(0..SIDE * SIDE, 0..4),
        any::<bool>(),
    );
    prop::collection::vec(storey, 1..4).prop_map(|storeys| {
        let (mut marks, mut plans) = ([b'.'; SIDE * SIDE], Vec::new());
        for (rectangles, holes, adds) in storeys {
            for (x0, z0, x1, z1, mark) in
                rectangles.into_iter().filter(|_| adds || plans.is_empty())
            {
                for z in z0.min(z1)..=z0.max(z1) {
                    marks[z * SIDE + x0.min(x1)..=z * SIDE + x0.max(x1)].fill(mark);
                }
            }
            holes.into_iter().for_each(|hole| marks[hole] = b'.');
            marks[0] = if marks.iter().all(|&mark| mark == b'.') { b'#' } else { marks[0] };
            plans.push(
                marks.chunks(SIDE).map(String::from_utf8_lossy).collect::<Vec<_>>().join("/"),
            );
        }
        plans
    })
}

/// The floor of each storey, and the top of the last.
fn levels(style: &str, design: &Design) -> Vec<f64> {
    let ground = if style == "timber" { 3.4 } else { 4.0 };
    [0.0]
        .into_iter()
        .chain((0..design.plans().len()).map(|upper| ground + 3.0 * upper as f64))
        .collect()
}

fn rooms(design: &Design) -> impl Iterator<Item = (usize, DVec2)> {
    let centre = |[x, z]: [i32; 2]| DVec2::new(x.into(), z.into()) * 3.0 + 1.5;
    design
        .plans()
        .iter()
        .enumerate()
        .flat_map(move |(k, plan)| plan.squares().map(move |at| (k, centre(at))))
}

fn instanced(kit: &Kit, building: &Building) -> Vec<Triangle> {
    let (mut pieces, mut faces) = (BTreeMap::new(), Vec::new());
    for placed in building.placements() {
        let piece =
            pieces.entry(placed.piece()).or_insert_with(|| kit.piece(placed.piece()).unwrap());
        faces.extend(triangles(&piece.meshes[1], placed.transform(&Transform::IDENTITY)));
    }
    faces
}

/// Whether a ray passes through the doorway of an outer wall.
fn leaves_by_a_door(building: &Building, from: DVec3, way: DVec3) -> bool {
    building.placements().iter().any(|placed| {
        let (name, place) = (placed.piece().to_string(), placed.transform(&Transform::IDENTITY));
        let [a, b] = [from, from + way].map(|point| DVec3::from(place.to_local(point.into())));
        let on_line = a.lerp(b, a.z / (a.z - b.z));
        let height = if name.starts_with("wall_door") { 3.75 } else { 2.5 };
        name.starts_with("wall")
            && name.contains("door")
            && on_line.x.abs() < 1.25
            && (0.0..height).contains(&on_line.y)
    })
}

/// From every room and from all round, only fronts show, and light gets in only by doors.
fn assert_sealed(style: &str, design: &Design, building: &Building, faces: &[Triangle]) {
    let levels = levels(style, design);
    let stairs =
        building.placements().iter().filter(|p| p.piece().to_string().starts_with("stairs"));
    let stairs: Vec<DVec2> =
        stairs.map(|p| glam::Vec3::from(p.position()).xz().as_dvec2()).collect();
    for (index, (storey, at)) in
        (0..).zip(rooms(design)).filter(|(_, room)| !stairs.contains(&room.1))
    {
        let from = DVec3::new(at.x, levels[storey] + 1.7, at.y);
        for way in (0..12).map(|ray| direction(Seed::new(index).mix(ray))) {
            match cast(faces, from, way) {
                Some((_, is_front)) => assert!(is_front, "a back face from {from} along {way}"),
                None => {
                    assert!(leaves_by_a_door(building, from, way), "a leak from {from} along {way}")
                }
            }
            let hit = cast(faces, from - way * 60.0, way);
            assert!(
                hit.is_none_or(|(_, is_front)| is_front),
                "a back face towards {from} along {way}"
            );
        }
    }
}

fn assert_reachable(style: &str, design: &Design, building: &Building) {
    let walk = Walk::over(&building.mesh(Lod::Middle), 3.0 * SIDE as f64, |_| -0.19);
    let levels = levels(style, design);
    for (storey, at) in rooms(design) {
        // A stairwell has no floor but the stairs below.
        let is_well = |p: &hf_synth::Placement| {
            p.piece().to_string() == "slab_stairwell"
                && glam::Vec3::from(p.position()).xz().as_dvec2() == at
        };
        let slack = if building.placements().iter().any(is_well) { 3.0 } else { 0.02 };
        assert!(
            walk.reaches(at, [levels[storey] - slack, levels[storey] + slack]),
            "{at} on storey {storey}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: std::env::var("PROPTEST_CASES").map_or(40, |n| n.parse().unwrap()), max_shrink_iters: 60, ..Default::default() })]

    #[test]
    fn random_plans_are_clean_sealed_and_can_be_walked(
        plans in plans(),
        style in 0..3usize,
        roof in prop::sample::select(&[Roof::Gabled, Roof::Hipped, Roof::Flat][..]),
        seed in 0..1000u64,
    ) {
        let (style, kit) = &kits()[style];
        let design = design(&plans.iter().map(String::as_str).collect::<Vec<_>>()).with_roof(roof).with_seed(seed);
        let building = kit.build(&design);
        if let Err(error) = &building {
            prop_assert!(plans.len() > 1 || error.message.contains("inner corners"), "{}", error);
            prop_assert!(&error.message.contains("cannot be reached"), "{}", error);
        }
        prop_assume!(building.is_ok());
        let building = building.unwrap();
        for lod in Lod::ALL {
            prop_assert_eq!(faults(&building.mesh(lod)), [""; 0], "{:?}", lod);
        }
        assert_reachable(style, &design, &building);

        let blind = design.with_windows(0.0).unwrap();
        let building = kit.build(&blind).unwrap();
        let merged: Vec<_> = triangles(&building.mesh(Lod::Middle), Transform::IDENTITY).collect();
        assert_sealed(style, &blind, &building, &merged);
        assert_sealed(style, &blind, &building, &instanced(kit, &building));
    }
}

#[test]
#[should_panic(expected = "a leak")]
fn the_test_for_leaks_sees_windows() {
    let design = design(&["###/###"]).with_windows(1.0).unwrap();
    let building = kit("steampunk").build(&design).unwrap();
    assert_sealed("steampunk", &design, &building, &instanced(kit("steampunk"), &building));
}

#[test]
fn roofs_rise_with_the_distance_from_the_eaves_over_l_t_and_u_plans() {
    for rows in ["##.../##.../#####/#####", "#####/#####/.##../.##..", "#...#/#...#/#####/#####"] {
        let design = design(&[rows]).with_roof(Roof::Hipped);
        let building = kit("greybox").build(&design).unwrap();
        let faces: Vec<_> = triangles(&building.mesh(Lod::Near), Transform::IDENTITY).collect();
        let inside: Vec<DVec2> = rooms(&design).map(|room| room.1).collect();
        let all = CellRect::new([-1; 2], [5; 2])
            .cells()
            .map(|[x, z]| DVec2::new(x.into(), z.into()) * 3.0 + 1.5);
        let outside: Vec<DVec2> = all.filter(|centre| !inside.contains(centre)).collect();
        for (index, centre) in (0..200).zip(inside.iter().cycle()) {
            let at = centre + direction(Seed::new(index)).xz() * 1.49;
            let from_eaves = outside
                .iter()
                .map(|other| (at - other).abs().max_element() - 1.5)
                .fold(9.0, f64::min);
            let (distance, _) = cast(&faces, DVec3::new(at.x, 20.0, at.y), DVec3::NEG_Y).unwrap();
            // The ridge cap stands 5 cm higher.
            let over = 20.0 - distance - (4.43 + 0.7 * from_eaves);
            assert!(over.abs() < 1e-3 || (over - 0.05).abs() < 1e-3, "{rows} at {at}: {over}");
        }
    }
}

#[test]
fn a_wide_roof_rises_to_a_ridge() {
    for ((style, kit), roof) in
        kits().iter().flat_map(|kit| [(kit, Roof::Gabled), (kit, Roof::Hipped)])
    {
        let building = kit.build(&design(&[&["########"; 7].join("/")]).with_roof(roof)).unwrap();
        assert_eq!(count(&building, "roof_top"), 0);
        let mesh = building.mesh(Lod::Middle);
        assert_eq!(faults(&mesh), [""; 0], "{style}");
        let faces: Vec<_> = triangles(&mesh, Transform::IDENTITY).collect();
        let top = |z| 40.0 - cast(&faces, DVec3::new(11.3, 40.0, z), DVec3::NEG_Y).unwrap().0;
        let [low, middle, high] = [1.1, 5.1, 9.1].map(top);
        assert!(middle - low > 2.0 && (high - middle - (middle - low)).abs() < 1e-3, "{style}");
    }
}

#[test]
fn the_widest_house_has_gables_within_the_contract() {
    let rows = vec!["#".repeat(40); 40].join("/");
    for (_, kit) in kits() {
        let building = kit.build(&design(&[&rows])).unwrap();
        let highest =
            building.placements().iter().find(|one| one.piece().to_string() == "gable_39_40");
        kit.piece(highest.unwrap().piece()).unwrap();
    }
}

#[test]
fn each_wing_ends_in_a_gable() {
    let gables = |rows| count(&kit("timber").build(&design(&[rows])).unwrap(), "gable_0_1");
    let plans = [
        "##/##",
        "###/###",
        "##../##../####/####",
        "######/######/..##../..##..",
        "##.##/##.##/#####/#####",
    ];
    assert_eq!(plans.map(gables), [2, 2, 2, 3, 2]);
}

#[test]
fn courtyards_and_terraces_get_doors() {
    let yard = design(&["#####/#...#/#...#/#####"]);
    let building = kit("greybox").build(&yard).unwrap();
    let walk = Walk::over(&building.mesh(Lod::Near), 15.0, |_| -0.19);
    assert!(count(&building, "wall_door") == 2 && walk.reaches(DVec2::new(7.5, 6.0), [-0.2, 0.0]));

    let terrace = design(&["####/####", "##/##"]).with_roof(Roof::Flat);
    let walk =
        Walk::over(&kit("steampunk").build(&terrace).unwrap().mesh(Lod::Near), 12.0, |_| -0.19);
    assert!(walk.reaches(DVec2::new(9.0, 3.0), [4.0, 4.02]));
}

#[test]
fn stairs_stack_through_a_narrow_tower() {
    for (style, kit) in kits() {
        let tower = design(&["#/#"]).with_storeys(5).unwrap();
        let building = kit.build(&tower).unwrap();
        assert_eq!(count(&building, "stairs"), 4);
        assert_reachable(style, &tower, &building);
    }
}

#[test]
fn the_plinth_reaches_ground_that_slopes_by_0_15_or_30_degrees() {
    for (degrees, way) in
        [0.0f64, 15.0, 30.0].into_iter().flat_map(|d| [0.3, 1.6, 3.0, 4.7].map(|way| (d, way)))
    {
        let fall = DVec2::from(libm::sincos(way)) * libm::tan(degrees.to_radians());
        let ground = |at: DVec2| 100.0 + fall.dot(at);
        let design = design(&["###/##./##."]);
        let building = kit("steampunk")
            .build_on(&design, |[x, z]| ground(DVec2::new(x.into(), z.into())) as f32)
            .unwrap();
        let (mesh, floor) = (building.mesh(Lod::Near), f64::from(building.floor_height()));
        assert_eq!(faults(&mesh), [""; 0]);
        let faces: Vec<_> = triangles(&mesh, Transform::IDENTITY).collect();
        // Just over the ground, nothing gets under the house from outside.
        for (index, (_, room)) in
            (0..300).zip(rooms(&design).collect::<Vec<_>>().into_iter().cycle())
        {
            assert!(ground(room) < floor - 0.19);
            let out = room + direction(Seed::new(index)).xz().normalize() * 20.0;
            let [to, from] =
                [room, out].map(|at| DVec3::new(at.x, ground(at) - floor + 0.01, at.y));
            let hit = cast(&faces, from, to - from);
            assert!(
                hit.is_some_and(|(share, is_front)| is_front && share < 1.0),
                "{degrees} {way} {from}"
            );
        }
        let walk = Walk::over(&mesh, 9.0, |at| ground(at) - floor);
        assert!(walk.reaches(DVec2::splat(1.5), [0.0, 0.02]), "{degrees} {way}");
        assert_eq!(count(&building, "plinth_step") > 12, degrees > 0.0);
    }
}

#[test]
fn openings_and_stairs_can_be_set_by_hand() {
    let design = design(&["###/###", "###/###"])
        .with_windows(0.0)
        .unwrap()
        .with_opening(0, [2, 0], Side::East, WallKind::Door)
        .with_opening(1, [0, 1], Side::South, WallKind::Window)
        .with_stairs(0, [0, 0], Side::East);
    let building = kit("timber").build(&design).unwrap();
    let found = |prefix: &str| {
        let placed =
            building.placements().iter().filter(|p| p.piece().to_string().starts_with(prefix));
        placed.map(|p| (p.position(), p.facing())).collect::<Vec<_>>()
    };
    assert_eq!(found("wall_door"), [([9.0, 0.0, 1.5], Side::East)]);
    assert_eq!(found("wall_upper_window"), [([1.5, 3.4, 6.0], Side::South)]);
    assert_eq!(found("stairs"), [([1.5, 0.0, 1.5], Side::West)]);
}

#[test]
fn a_painted_layer_is_a_plan_and_may_have_free_standing_walls() {
    let mut layer = Layer::new("plan");
    layer.fill_rect(CellRect::new([-7, 3], [-5, 4]), true).unwrap();
    let mut edges = Edge::line([-6, 3], [-6, 5]).unwrap();
    let (first, second) = (edges.next().unwrap(), edges.next().unwrap());
    layer.set_partition(first, true);
    let stub = kit("steampunk")
        .build(&Design::new(StoreyPlan::from_layer(&layer, [-7, 3]).unwrap()))
        .unwrap();
    assert_eq!((count(&stub, "partition_plain"), faults(&stub.mesh(Lod::Near))), (1, vec![]));

    layer.set_partition(second, true);
    assert_eq!(StoreyPlan::from_layer(&layer, [-7, 3]), StoreyPlan::parse("abb\r\nabb\r\n"));
    layer.set_opening(second, Some(Opening::door(2.0).unwrap()));
    let house = kit("greybox")
        .build(&Design::new(StoreyPlan::from_layer(&layer, [-7, 3]).unwrap()))
        .unwrap();
    let door =
        house.placements().iter().find(|p| p.piece().to_string().starts_with("partition_door"));
    assert_eq!(door.unwrap().position(), [3.0, 0.0, 4.5]);
}

#[test]
fn the_seed_alone_decides_and_channels_change_no_shape() {
    let build =
        |seed: u64| kit("steampunk").build(&design(&["aab/aab", "##/##"]).with_seed(seed)).unwrap();
    let (plain, marked) = (build(1).mesh(Lod::Near), build(1).mesh_with_channels(Lod::Near));
    assert_eq!(plain, build(1).mesh(Lod::Near));
    assert_ne!(build(1).placements(), build(2).placements());
    assert!(plain.colors.is_empty() && marked.pivots.len() == marked.positions.len());
    assert_eq!((bounds(&plain), faults(&marked)), (bounds(&marked), vec![]));
    let reach = |(a, b): (&[f32; 3], &[f32; 3])| glam::Vec3::from(*a).distance((*b).into());
    assert!(marked.positions.iter().zip(&marked.pivots).map(reach).all(|metres| metres < 3.5));
}
