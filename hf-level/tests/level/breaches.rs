//! Found rivers and lakes whose banks a later edit cuts.

use hf_grid::Seed;
use hf_level::document::TerrainEdit;
use hf_level::{Action, Change, Document, Level, LiveScene, Node, World};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::mirror::Mirror;
use crate::random::Dice;
use crate::surface::{first_hit, warnings};
use crate::world::assert_regions_make_the_whole;
use crate::{OneImage, build, document};

fn level(edits: Value) -> Value {
    json!({"terrain": {"bounds": [-64, -128, 64, 128], "edits": edits}})
}

fn then(mut level: Value, edit: Value) -> Value {
    level["terrain"]["edits"].as_array_mut().unwrap().push(edit);
    level
}

/// A crater in a table 10 m high, which fills to its brim.
fn crater() -> Value {
    level(json!([
        {"rect": {"size": [90, 200], "height": 10, "skirt": 4}},
        {"circle": {"radius": 20, "height": 2, "skirt": 6, "mode": "carve"}},
        {"rivers": {"id": "streams", "flow": 1e9, "lake_area": 100}},
    ]))
}

/// A valley along x = 0 that falls by 1 in 25 towards the south, and the river in it.
fn valley(dam: Option<f32>) -> Value {
    let side = |x| json!({"ramp": {"from": [0, 0, 0], "to": [x, 20, 0], "width": 300}});
    let tilt = json!({"rect": {"size": [300, 300], "angle": 90, "rise": 12, "mode": "add"}});
    let dam = dam.map(|top| json!({"rect": {"at": [0, 60], "size": [128, 8], "height": top}}));
    let rivers = json!({"rivers": {"id": "streams", "flow": 3000, "width": 3}});
    level([side(65), side(-65), tilt].into_iter().chain(dam).chain([rivers]).collect())
}

fn trench(at: [i32; 2], size: [i32; 2], floor: f32) -> Value {
    json!({"rect": {"id": "trench", "at": at, "size": size, "height": floor, "mode": "carve"}})
}

fn waters(nodes: impl IntoIterator<Item = Node>) -> Vec<Node> {
    let mut waters = Vec::from_iter(nodes.into_iter().filter(|node| node.group == "water"));
    // A ray passes through the group of that name.
    waters.iter_mut().for_each(|node| node.group.clear());
    waters
}

fn waters_of(level: Value) -> Vec<Node> {
    waters(build(level).unwrap().nodes())
}

/// The height of the highest water at a point, even if that is under the ground.
fn water_at(waters: &[Node], [x, z]: [f64; 2]) -> f64 {
    99.0 - first_hit(waters, [x, 99.0, z], [0.0, -1.0, 0.0]).unwrap().1
}

fn breached() -> [Value; 3] {
    [
        then(crater(), trench([40, 0], [50, 6], 7.0)),
        then(valley(None), trench([33, -40], [66, 6], 6.0)),
        then(valley(Some(8.0)), trench([0, 60], [30, 20], 5.0)),
    ]
}

/// Hollows that open into the crater's lake, the valley's river, and the lake that this runs through.
fn bays() -> [(Value, Value, [f64; 2]); 3] {
    [
        (crater(), trench([0, 45], [6, 60], 7.0), [0.3, 72.4]),
        (valley(None), trench([8, -40], [16, 6], 6.0), [13.3, -39.6]),
        (valley(Some(8.0)), trench([18, 30], [34, 6], 5.0), [32.3, 30.4]),
    ]
}

fn with_cuts() -> impl Iterator<Item = Value> {
    breached().into_iter().chain(bays().map(|(level, bay, _)| then(level, bay)))
}

#[test]
fn found_water_fills_a_later_hollow_and_keeps_its_level() {
    for (level, bay, [x, z]) in bays() {
        let mut dug = then(level.clone(), bay.clone());
        dug["scatter"] = json!([{"id": "grass", "model": "tree", "density": 0.5}]);
        let scene = build(dug).unwrap();
        assert_eq!(warnings(&scene), [""; 0], "{bay}");
        let [before, after] = [waters_of(level), waters(scene.nodes())];
        let mouth = [0.3, if z > 70.0 { 0.4 } else { z }];
        for point in [mouth, [x, z]] {
            let rise = water_at(&after, point) - water_at(&before, mouth);
            assert!(rise.abs() < 0.1, "{bay}: {rise} at {point:?}");
        }
        let mut places = scene.scatter[0].instances.iter().map(|one| one.position().map(f64::from));
        assert!(places.all(|at| (at[0] - x).abs().max((at[2] - z).abs()) > 1.5), "{bay}");
    }
}

#[test]
fn a_hollow_with_a_low_side_drains_found_water_only_to_that() {
    let notch = json!({"rect": {"at": [25, 70], "size": [50, 4], "height": 9, "mode": "carve"}});
    let waters = waters_of(then(then(crater(), bays()[0].1.clone()), notch));
    for point in [[0.3, 0.4], [0.3, 72.4]] {
        assert!((water_at(&waters, point) - 8.98).abs() < 1e-3);
    }
}

#[test]
fn a_found_lake_drains_to_the_floor_of_a_later_cut() {
    let stroke = json!({"lower": {"by": 2, "area": {"bounds": [10, -4, 60, 4]}}});
    let road = json!({"road": {"path": [[10, 0], [60, 0]], "width": 4, "height": 6}});
    for (cut, level) in [(trench([40, 0], [50, 6], 7.0), 6.98), (stroke, 7.98), (road, 5.98)] {
        let scene = build(then(crater(), cut.clone())).unwrap();
        let found = water_at(&waters(scene.nodes()), [0.3, 0.4]);
        assert!((found - level).abs() < 1e-3, "{found}: {cut}");
        let (said, drop) = (warnings(&scene), format!("is {:.0} m lower", 10.0 - level));
        assert!(said.len() == 1 && said[0].contains(&drop), "{said:?}");
    }
    assert!((water_at(&waters_of(crater()), [0.3, 0.4]) - 10.0).abs() < 1e-3);
}

#[test]
fn a_found_river_sinks_at_a_later_cut_and_nowhere_far_from_it() {
    let [before, after] = [valley(None), breached()[1].clone()].map(waters_of);
    let drop = |z| water_at(&before, [0.3, z]) - water_at(&after, [0.3, z]);
    let [old, new] = [&before, &after].map(|waters| water_at(waters, [0.3, -39.6]));
    assert!(old > 7.0 && (5.7..6.0).contains(&new), "{old} {new}");
    assert_eq!([drop(-80.4), drop(110.4)], [0.0; 2]);
}

#[test]
fn a_river_follows_the_lake_that_it_feeds_down() {
    let [before, after] = [valley(Some(8.0)), breached()[2].clone()].map(waters_of);
    // The river that leaves it has cut the thin dam down to half of the hollow's depth.
    let [old, new] = [&before, &after].map(|waters| water_at(waters, [0.3, 45.4]));
    assert!((old - 5.88).abs() < 1e-3 && (4.0..5.0).contains(&new), "{old} {new}");
    // The river that feeds it ends just past here, where the lake's bed is at 5.6 m.
    let [old, new] = [&before, &after].map(|waters| water_at(waters, [0.3, 5.4]));
    assert!(old > 5.87 && (5.3..5.6).contains(&new), "{old} {new}");
}

/// How far an edit lowers the water, every 10 m along a valley.
fn drops(level: Value, edit: &Value) -> Vec<f64> {
    let [before, after] = [level.clone(), then(level, edit.clone())].map(waters_of);
    let points = (-9..12).map(|z| [0.3, f64::from(z) * 10.0 + 0.4]);
    points.map(|point| water_at(&before, point) - water_at(&after, point)).collect()
}

#[test]
fn edits_that_cut_no_bank_leave_found_water_at_its_level() {
    let path = [[-40, 100], [40, 100]];
    for edit in [
        json!({"raise": {"by": 0.1}}),
        json!({"noise": {"amplitude": 0.02, "wavelength": 9}}),
        trench([0, 40], [4, 4], -5.0),
        json!({"road": {"path": path, "width": 4, "find": {}}}),
        json!({"road": {"path": path, "width": 4, "crossing": "ford"}}),
        json!({"road": {"path": path, "width": 4, "crossing": "bridge"}}),
    ] {
        let drops = drops(valley(Some(8.0)), &edit);
        assert!(drops.iter().all(|drop| drop.abs() < 1e-5), "{edit}: {drops:?}");
    }
}

#[test]
fn wear_over_all_the_land_leaves_water_in_a_found_river() {
    for edit in [
        json!({"noise": {"amplitude": 0.5, "wavelength": 9}}),
        json!({"thermal": {"iterations": 10}}),
        json!({"hydraulic": {"iterations": 10}}),
    ] {
        // The water is 0.9 m deep or more.
        let drops = drops(valley(None), &edit);
        assert!(drops.iter().all(|&drop| drop < 0.5), "{edit}: {drops:?}");
    }
}

#[test]
fn breached_water_is_the_same_in_regions_and_in_a_view() {
    for level in with_cuts() {
        let document = document(level);
        assert_regions_make_the_whole(document.level(), 64);
        let (mut live, whole) = (LiveScene::new(), document.level().build(&mut OneImage).unwrap());
        live.set_view([-20.0, -20.0], 1.0).unwrap();
        live.update(&document, &mut OneImage).unwrap();
        let at = [-0.3, -10.4];
        assert!(
            (water_at(&waters(live.nodes().cloned()), at) - water_at(&waters(whole.nodes()), at))
                .abs()
                < 1e-5
        );
    }
}

#[test]
fn live_water_follows_a_cut_that_comes_and_goes() {
    for (mut level, has_cache) in with_cuts().zip([true, false].into_iter().cycle()) {
        let cut = level["terrain"]["edits"].as_array_mut().unwrap().pop().unwrap();
        let cut: TerrainEdit = serde_json::from_value(cut).unwrap();
        let (mut document, mut live, mut mirror) =
            (document(level), LiveScene::new(), Mirror::default());
        live.set_cache_budget(if has_cache { usize::MAX } else { 0 });
        let changes = [Action::add(cut.clone()), Action::remove("trench"), Action::add(cut)];
        for change in [None].into_iter().chain(changes.map(Some)) {
            change.into_iter().for_each(|one| document.apply(Change::Terrain(one)).unwrap());
            let update = live.update(&document, &mut OneImage).unwrap();
            mirror.patch(&live, &update);
            assert_eq!(mirror.difference(&built(&document)), "");
        }
    }
}

#[test]
fn a_cut_beyond_a_view_or_a_region_drains_the_lake_in_it() {
    let cut = trench([40, 8], [50, 6], 7.0);
    let hash = |level: Value| {
        let level: Level = serde_json::from_value(level).unwrap();
        let world = World::new(&level, &mut OneImage).unwrap().with_region_size(64).unwrap();
        world.plan([0, 1]).unwrap().hash()
    };
    assert_ne!(hash(crater()), hash(then(crater(), cut.clone())));

    let (mut document, mut live) = (document(crater()), LiveScene::new());
    live.set_view([-20.0, -20.0], 1.0).unwrap();
    live.update(&document, &mut OneImage).unwrap();
    document.apply(Change::Terrain(Action::add(serde_json::from_value(cut).unwrap()))).unwrap();
    assert!(!live.update(&document, &mut OneImage).unwrap().meshes.is_empty());
    assert!((water_at(&waters(live.nodes().cloned()), [-5.3, -5.4]) - 6.98).abs() < 1e-3);
}

#[test]
fn live_water_follows_a_cut_at_the_far_end_of_its_bay() {
    let pond = json!({"circle": {"radius": 20, "height": 2, "mode": "carve", "water": 9.5}});
    let drawn = level(json!([crater()["terrain"]["edits"][0], pond]));
    let notch = json!({"rect": {"id": "notch", "at": [25, 70], "size": [50, 4], "height": 9, "mode": "carve"}});
    let notch: TerrainEdit = serde_json::from_value(notch).unwrap();
    for level in [crater(), drawn] {
        let mut document = document(then(level, bays()[0].1.clone()));
        let (mut live, mut mirror) = (LiveScene::new(), Mirror::default());
        for change in [None, Some(Action::add(notch.clone())), Some(Action::remove("notch"))] {
            change.into_iter().for_each(|one| document.apply(Change::Terrain(one)).unwrap());
            let update = live.update(&document, &mut OneImage).unwrap();
            mirror.patch(&live, &update);
            assert_eq!(mirror.difference(&built(&document)), "");
            assert_regions_make_the_whole(document.level(), 64);
        }
    }
}

fn built(document: &Document) -> Mirror {
    Mirror::of(document.level().build(&mut OneImage).unwrap())
}

#[test]
fn breached_water_can_be_written_into_the_level_or_collapsed_with_no_change() {
    // A river that is drawn into the lake counts on that one's level too.
    let brook = json!({"river": {"path": [[-40, 0], [-18, 0]], "width": 2, "heights": [9.8, 9.8]}});
    for level in with_cuts().chain([then(breached()[0].clone(), brook)]) {
        let original = document(level.clone());
        let (before, edits) = (built(&original), level["terrain"]["edits"].as_array().unwrap());
        let mut changes = vec![original.write_found("streams", &mut OneImage).unwrap()];
        changes.extend((0..3).map(|keep| original.collapse_terrain(keep, &mut OneImage).unwrap()));
        for change in changes {
            let mut changed = document(level.clone());
            changed.apply(change).unwrap();
            assert_eq!(built(&changed).difference(&before), "", "{edits:?}");
        }
        assert_regions_make_the_whole(original.level(), 128);
    }
}

#[test]
fn collapsed_water_follows_a_later_cut_as_found_water_does() {
    for mut level in with_cuts() {
        let expected = built(&document(level.clone()));
        let cut = level["terrain"]["edits"].as_array_mut().unwrap().pop().unwrap();
        let (mut document, mut live, mut mirror) =
            (document(level), LiveScene::new(), Mirror::default());
        let uncut = built(&document);
        let changes = [
            (document.collapse_terrain(0, &mut OneImage).unwrap(), &uncut),
            (Change::Terrain(Action::add(serde_json::from_value(cut).unwrap())), &expected),
        ];
        for (change, expected) in changes {
            document.apply(change).unwrap();
            let update = live.update(&document, &mut OneImage).unwrap();
            mirror.patch(&live, &update);
            assert_eq!(mirror.difference(expected), "");
        }
        assert_regions_make_the_whole(document.level(), 64);
        // A snapshot of a snapshot still knows the banks.
        document.apply(document.collapse_terrain(0, &mut OneImage).unwrap()).unwrap();
        assert_eq!(built(&document).difference(&expected), "");
    }
}

/// A dab or a ditch at the edge of any of some waters.
fn dig_at_a_shore(dice: &mut Dice, waters: &[Node]) -> Value {
    let part = &waters[dice.below(waters.len())].part;
    let vertex = dice.below(part.mesh.positions.len());
    let [x, _, z] = part.transform.to_world(part.mesh.positions[vertex]).map(|v| v as f32);
    let reach = if dice.chance(0.5) { 1.0 } else { 50.0 };
    let end = [x, z].map(|start| start + dice.range(-reach, reach));
    let brush = json!({"radius": dice.range(2.0, 7.0)});
    json!({"lower": {"by": dice.range(0.5, 4.0), "path": [[x, z], end], "brush": brush}})
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(crate::cases(2)))]

    #[test]
    fn dug_shores_are_the_same_live_in_regions_and_once_written_or_collapsed(seed: u64) {
        let mut dice = Dice(Seed::new(seed), 0);
        let mut level = level(json!([
            {"noise": {"amplitude": 9, "wavelength": 90, "seed": seed % 1000}},
            {"river": {"path": [[-50, -100], [10, -70], [50, -110]], "width": 3}},
            {"circle": {"at": [20, 60], "radius": 6, "skirt": 3, "relative": true, "height": -4, "water": -1, "mode": "carve"}},
            {"rivers": {"id": "streams", "flow": 1500, "depth": 0.4, "lake_area": 40}},
        ]));
        level["terrain"]["sea_level"] = json!(dice.chance(0.3).then_some(-3));
        level["scatter"] = json!([{"id": "trees", "model": "tree", "density": 0.03}]);
        let (mut document, mut live, mut mirror) = (document(level), LiveScene::new(), Mirror::default());
        for _ in 0..6 {
            let update = live.update(&document, &mut OneImage).unwrap();
            mirror.patch(&live, &update);
            prop_assert_eq!(mirror.difference(&built(&document)), "");
            let dig = dig_at_a_shore(&mut dice, &waters(live.nodes().cloned()));
            document.apply(Change::Terrain(Action::add(serde_json::from_value(dig).unwrap()))).unwrap();
        }
        assert_regions_make_the_whole(document.level(), 64);
        let before = built(&document);
        let collapse = document.collapse_terrain(dice.below(7), &mut OneImage).unwrap();
        for change in [document.write_found("streams", &mut OneImage).unwrap(), collapse] {
            let mut changed = Document::new(document.level().clone()).unwrap();
            changed.apply(change).unwrap();
            prop_assert_eq!(built(&changed).difference(&before), "");
        }
    }
}
