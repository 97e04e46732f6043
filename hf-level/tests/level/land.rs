//! Valleys, found rivers and roads, and the rules that read the land.

use hf_grid::{CellRect, GroundQueries, HeightSource};
use hf_level::document::*;
use hf_level::{Action, Change, Document, Level, LiveScene, ProblemKind, Scene, Terrain, World};
use serde_json::{Value, json};

use crate::mirror::Mirror;
use crate::{OneImage, build, document};

/// 256 m across, with a sample each metre.
fn level(edits: Value) -> Value {
    json!({"terrain": {"materials": ["grass", "rock"], "edits": edits}})
}

fn terrain(level: Value) -> Terrain {
    let scene = build(level).unwrap();
    assert_eq!(scene.warnings, []);
    scene.terrain.unwrap()
}

fn hill() -> Value {
    json!({"raise": {"by": 50, "path": [[0, 0]], "brush": {"radius": 120, "falloff": 1, "curve": "linear"}}})
}

/// A valley along x = 0, which falls towards the south.
fn trough() -> [Value; 3] {
    let side = |x| json!({"ramp": {"from": [0, 0, 0], "to": [x, 40, 0], "width": 300}});
    let tilt = json!({"rect": {"size": [300, 300], "angle": 90, "rise": 12, "mode": "add"}});
    [side(130), side(-130), tilt]
}

fn with(first: &[Value], rest: Value) -> Value {
    level(first.iter().chain(rest.as_array().unwrap()).cloned().collect())
}

fn rock(terrain: &Terrain, [x, z]: [i32; 2]) -> u8 {
    terrain.weights.weight([x + 128, z + 128], 1)
}

fn height(terrain: &Terrain, point: [f32; 2]) -> f32 {
    terrain.heights.surface_at(point).unwrap().height()
}

#[test]
fn valleys_keep_to_their_area_and_leave_no_step_round_it() {
    let area = json!({"circle": {"at": [40, 0], "radius": 60}});
    let before = terrain(level(json!([hill()])));
    let after = terrain(level(json!([hill(), {"valleys": {"area": area}}])));
    let mut most = [0.0f32; 3];
    for sample @ [x, z] in before.samples().cells() {
        let from_rim = libm::hypotf((x - 168) as f32, (z - 128) as f32) - 60.0;
        let zone = usize::from(from_rim < 0.0) + usize::from(from_rim < -1.0);
        most[zone] =
            most[zone].max((after.heights.height(sample) - before.heights.height(sample)).abs());
    }
    assert!(most[0] == 0.0 && most[1] < 0.5 && most[2] > 3.0, "{most:?}");
}

#[test]
fn a_stroke_after_valleys_is_as_cheap_as_any_and_one_before_shows_before_it_settles() {
    let mut document = document(level(json!([hill(), {"valleys": {"id": "valleys"}}])));
    let (mut live, mut mirror) = (LiveScene::new(), Mirror::default());
    let mut update = |document: &Document, is_draft: bool| {
        let before = live.samples_evaluated();
        let update = match is_draft {
            true => live.update_draft(document, &mut OneImage).unwrap(),
            false => live.update(document, &mut OneImage).unwrap(),
        };
        mirror.patch(&live, &update);
        let is_exact = mirror == Mirror::of(document.level().build(&mut OneImage).unwrap());
        assert_eq!(is_exact, update.is_done);
        (
            live.samples_evaluated() - before,
            is_exact,
            height(live.scene().terrain.as_ref().unwrap(), [30.0, 30.0]),
        )
    };
    assert!(!update(&document, true).1);
    let (_, _, ground) = update(&document, false);
    let bump = |id: &str| TerrainEdit::Raise(Lift::new(3.0).id(id).path([[30.0, 30.0]]));
    document.apply(Change::Terrain(Action::add(bump("after")))).unwrap();
    let (cost, is_exact, _) = update(&document, true);
    assert!(cost < 400 && is_exact);

    document.apply(Change::Terrain(Action::insert_before("valleys", bump("before")))).unwrap();
    let (cost, is_exact, drafted) = update(&document, true);
    assert!(cost < 4 * 64 * 64 && !is_exact && (drafted - ground - 6.0).abs() < 1e-3);
    assert!(update(&document, false).1);
}

/// It has too many samples to be surveyed whole.
#[test]
fn regions_refine_one_coarse_pass_to_the_bytes_of_a_build() {
    let edits = json!([
        {"noise": {"amplitude": 60, "wavelength": 200, "octaves": 2}},
        {"valleys": {"size": 60}},
        {"rivers": {"flow": 20000, "bounds": [4000, 0, 4500, 140]}},
        {"paint": {"material": "rock", "filter": {"flow": [500, 1e9]}}},
    ]);
    let terrain =
        json!({"bounds": [0, 0, 8701, 139], "materials": ["grass", "rock"], "edits": edits});
    let level: Level = serde_json::from_value(json!({"terrain": terrain})).unwrap();
    let whole = level.build(&mut OneImage).unwrap().terrain.unwrap();
    let world = World::new(&level, &mut OneImage).unwrap().with_region_size(192).unwrap();
    world.survey(()).unwrap();
    for region in [[0, 0], [21, 0], [22, 0], [45, 0]] {
        let part = world.plan(region).unwrap().build(()).unwrap().terrain.unwrap();
        let state = |of: &Terrain, at| (of.heights.height(at), of.weights.weight(at, 1));
        assert!(part.samples().cells().all(|at| state(&part, at) == state(&whole, at)));
    }
}

#[test]
fn flow_wetness_and_deposit_find_the_valley_for_every_kind_of_tool() {
    for filter in
        [json!({"flow": [5000, 1e12]}), json!({"wetness": [0.7, 1]}), json!({"deposit": [0.25, 1]})]
    {
        let plain = terrain(with(&trough(), json!([])));
        let tools = json!([{"paint": {"material": "rock", "filter": filter}}, {"lower": {"by": 1, "filter": filter}}]);
        let mut level = with(&trough(), tools);
        let ground = terrain(level.clone());
        assert_eq!([[0, 90], [60, 90]].map(|at| rock(&ground, at)), [255, 0], "{filter}");
        let sunk = |at| height(&plain, at) - height(&ground, at);
        assert!((sunk([0.0, 90.0]) - 1.0).abs() < 1e-4 && sunk([60.0, 90.0]) == 0.0);

        (level["terrain"]["edits"], level["scatter"]) = (json!(trough()), json!([filter]));
        (level["scatter"][0]["model"], level["scatter"][0]["density"]) =
            ("bush".into(), 0.5.into());
        let bushes = &build(level).unwrap().scatter[0].instances;
        let in_valley = bushes.iter().filter(|bush| bush.position()[0].abs() < 6.0).count();
        assert!(bushes.len() > 50 && in_valley * 10 > bushes.len() * 9, "{filter}");
    }
}

#[test]
fn a_distance_is_measured_from_shapes_water_and_buildings_wherever_they_stand() {
    let painted = |from: &str| {
        let filter = json!({"distance": [{"from": from, "range": [2, 6]}]});
        let mut level = level(json!([
            {"rect": {"at": [0, 128], "size": [300, 56.5], "height": -5, "mode": "set"}},
            {"paint": {"material": "rock", "filter": filter}},
            {"road": {"id": "lane", "path": [[-100, -100], [100, -100]], "width": 4}},
            {"circle": {"at": [0, 50], "radius": 10, "height": -1, "mode": "carve", "water": -0.5, "skirt": 1}},
        ]));
        level["terrain"]["sea_level"] = (-3).into();
        level["buildings"] = json!([{"id": "hut", "at": [0, 0], "plan": "#", "ground": "steps"}]);
        let scene = build(level).unwrap();
        let unknown =
            scene.warnings.iter().filter(|one| one.kind == ProblemKind::UnknownName).count();
        let terrain = scene.terrain.unwrap();
        let rows = (-128..=128).filter(|&z| rock(&terrain, [0, z]) == 255);
        let starts = rows.filter(|&z| rock(&terrain, [0, z - 1]) == 0);
        (starts.collect::<Vec<_>>(), unknown)
    };
    for (from, starts) in [("lane", &[-108, -96][..]), ("water", &[34, 62, 94]), ("hut", &[-6, 5])]
    {
        assert_eq!(painted(from), (starts.to_vec(), 0), "{from}");
    }
    assert_eq!((painted("roads"), painted("buildings")), (painted("lane"), painted("hut")));
    assert_eq!(painted("lanes"), (vec![], 1));
}

#[test]
fn a_filter_follows_a_shape_that_is_renamed() {
    let distance = json!([{"from": "mound", "range": [0, 5]}]);
    let paint = json!({"paint": {"material": "rock", "filter": {"distance": distance}}});
    let mut level = level(
        json!([{"circle": {"id": "mound", "radius": 9, "height": 2}}, {"group": {"edits": [paint]}}]),
    );
    level["scatter"] = json!([{"model": "bush", "density": 0.1, "distance": distance}]);
    let mut document = document(level);
    let scene = |document: &Document| Mirror::of(document.level().build(&mut OneImage).unwrap());
    let before = scene(&document);
    document.apply(Change::Terrain(Action::rename("mound", "barrow"))).unwrap();
    assert_eq!(scene(&document).difference(&before), "");
}

#[test]
fn what_is_found_can_be_written_into_the_level_with_no_change() {
    let road = json!({"id": "pass", "path": [[-110, 100], [5, 5]], "width": 3, "find": {}, "material": "rock"});
    let crater = json!({"circle": {"at": [-70, -60], "radius": 12, "height": -6, "skirt": 10, "mode": "add"}});
    let rivers = json!({"id": "streams", "flow": 1500, "material": "rock"});
    let mut level =
        level(json!([hill(), {"valleys": {}}, crater, {"rivers": rivers}, {"road": road}]));
    level["scatter"] =
        json!([{"model": "bush", "distance": [{"from": "streams", "range": [0, 9]}]}]);
    let mut document = document(level);
    let scene = |document: &Document| document.level().build(&mut OneImage).unwrap();
    let before = scene(&document);
    let ids = || before.terrain.iter().flat_map(Terrain::shapes).filter_map(|shape| shape.0);
    let count = |kind: &str| ids().filter(|id| id.starts_with(kind)).count();
    assert!(count("streams.river") > 5 && count("streams.lake") > 0 && count("pass") == 1);
    assert_eq!(before.warnings, []);

    for id in ["streams", "pass"] {
        document.apply(document.write_found(id, &mut OneImage).unwrap()).unwrap();
        assert_eq!(
            document.write_found(id, &mut OneImage).unwrap_err().kind,
            ProblemKind::UnknownName
        );
    }
    assert_eq!(Mirror::of(scene(&document)).difference(&Mirror::of(before)), "");
}

#[test]
fn a_found_road_winds_up_a_hill_within_its_grade() {
    let road = json!({"id": "pass", "at": [10, 0], "angle": 90, "path": [[0, -120], [0, -20]], "width": 3, "grade": 0.1, "find": {}});
    let terrain = terrain(level(json!([hill(), {"road": road}])));
    let line = terrain.shape("pass").unwrap().centre_line();
    let run = |a: [f32; 3], b: [f32; 3]| libm::hypotf(b[0] - a[0], b[2] - a[2]);
    assert!(
        line.windows(2)
            .all(|pair| (pair[1][1] - pair[0][1]).abs() <= 0.102 * run(pair[0], pair[1]))
    );
    let ends = [line[0], line[line.len() - 1]];
    assert!(run(ends[0], [-110.0, 0.0, 0.0]) < 0.01 && run(ends[1], [-10.0, 0.0, 0.0]) < 0.01);
    assert!((ends[1][1] - 50.0 * 110.0 / 120.0).abs() < 0.3, "{ends:?}");
    assert!(line.iter().all(|&[x, y, z]| (height(&terrain, [x, z]) - y).abs() < 0.5));
}

#[test]
fn roads_bridge_found_rivers_whether_they_are_drawn_or_found() {
    for keys in [json!({"crossing": "bridge"}), json!({"find": {}})] {
        let mut road = json!({"path": [[-30, 90], [30, 90]], "width": 4});
        road.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let rivers = json!({"rivers": {"flow": 20000, "width": 4}});
        let without = terrain(with(&trough(), json!([rivers])));
        let scene = build(with(&trough(), json!([rivers, {"road": road}]))).unwrap();
        let bed =
            |terrain: &Terrain| (60..120).map(|z| height(terrain, [0.0, z as f32])).sum::<f32>();
        assert_eq!(bed(scene.terrain.as_ref().unwrap()), bed(&without), "{keys}");
        assert!(scene.nodes().iter().any(|node| node.name.starts_with("solid")), "{keys}");
    }
}

#[test]
fn a_mix_shares_one_pattern_by_weight_and_is_avoided_as_one() {
    let wood = |keys: Value| {
        let mut level = level(json!([]));
        let rocks =
            json!({"model": "rock", "density": 0.1, "avoid": [{"scatter": "wood", "distance": 2}]});
        level["scatter"] = json!([keys, rocks]);
        (level["scatter"][0]["id"], level["scatter"][0]["density"]) = ("wood".into(), 0.05.into());
        build(level)
    };
    let mixed =
        wood(json!({"models": [{"model": "pine", "weight": 3}, {"model": "bush"}]})).unwrap();
    let plain = wood(json!({"model": "pine"})).unwrap();
    let counts =
        |scene: &Scene| scene.scatter.iter().map(|one| one.instances.len()).collect::<Vec<_>>();
    let ([pines, bushes, rocks], [all, same_rocks]) = (&counts(&mixed)[..], &counts(&plain)[..])
    else {
        panic!("a mix of two is two scatters")
    };
    assert!(pines + bushes == *all && rocks == same_rocks && pines.abs_diff(3 * bushes) < all / 10);
    assert_eq!((&*mixed.scatter[1].id, &*mixed.scatter[1].model.name), ("wood:bush", "bush"));
    let clumped = wood(json!({"model": "pine", "clump": {"size": 20, "cover": 0.3}})).unwrap();
    assert!(counts(&clumped)[0].abs_diff(all * 3 / 10) < all / 15);
    for bad in [
        json!({}),
        json!({"model": "pine", "models": [{"model": "bush"}]}),
        json!({"models": [{"model": "bush", "weight": 0}]}),
    ] {
        assert!(wood(bad).unwrap_err().place.starts_with("scatter[0]"));
    }
}

#[test]
fn smooth_resampling_keeps_the_pixels_and_has_no_creases() {
    let resampled = |resample: &str| {
        let image =
            json!({"heightmap": {"file": "creased", "range": [0, 100], "resample": resample}});
        terrain(level(json!([image]))).heights
    };
    let [linear, smooth] = ["linear", "smooth"].map(resampled);
    let pixels = CellRect::new([0, 0], [4, 4]).cells().map(|pixel| pixel.map(|c| c * 64));
    assert!(pixels.into_iter().all(|at| linear.height(at) == smooth.height(at)));
    let sharpest = |ground: &hf_grid::Heightfield| {
        let bend = |x| {
            ground.height([x - 1, 90]) + ground.height([x + 1, 90]) - 2.0 * ground.height([x, 90])
        };
        (1..256).map(|x| bend(x).abs()).fold(0.0, f32::max)
    };
    assert!(sharpest(&smooth) * 5.0 < sharpest(&linear));
}

#[test]
fn bad_keys_are_named() {
    let road = |find: Value| json!({"road": {"path": [[0, 0], [9, 9]], "width": 2, "find": find}});
    for (edit, place) in [
        (json!({"valleys": {"strength": 9}}), "valleys.strength"),
        (json!({"valleys": {"talus": 0}}), "valleys.talus"),
        (json!({"rivers": {"flow": 0}}), "rivers.flow"),
        (json!({"rivers": {"material": "mud"}}), "rivers.material"),
        (road(json!({"bridge": -1})), "road.find.bridge"),
        (json!({"smooth": {"filter": {"flow": [9, 1]}}}), "smooth.filter.flow"),
        (json!({"smooth": {"filter": {"wetness": [0, 50]}}}), "smooth.filter.wetness"),
        (json!({"smooth": {"filter": {"noise": {"size": 5, "cover": 2}}}}), "smooth.filter.noise"),
        (
            json!({"smooth": {"filter": {"distance": [{"from": "a", "range": [5, 1]}]}}}),
            "smooth.filter.distance[0].range",
        ),
    ] {
        assert_eq!(
            build(level(json!([edit]))).unwrap_err().place,
            format!("terrain.edits[0].{place}")
        );
    }
}

#[test]
fn a_found_road_says_what_it_cannot_do() {
    let mesa = json!({"circle": {"at": [10, -10], "radius": 8, "height": 40, "skirt": 4}});
    let road = json!({"road": {"id": "up", "path": [[-25, 25], [10, -10]], "width": 3, "grade": 0.05, "find": {}}});
    let verge =
        json!({"raise": {"by": 1, "filter": {"distance": [{"from": "up", "range": [0, 4]}]}}});
    let mut level =
        json!({"terrain": {"bounds": [-32, -32, 32, 32], "edits": [mesa, verge, road]}});
    let warnings = Vec::from_iter(
        crate::build(level.clone()).unwrap().warnings.iter().map(ToString::to_string),
    );
    for words in ["reaches the stop at [10, -10], so it passes 3", "\"up\" is found only later"] {
        assert!(warnings.iter().any(|warning| warning.contains(words)), "{warnings:?}");
    }
    level["objects"] = json!([{"model": "fence", "along": {"shape": "up"}}]);
    assert!(crate::build(level).unwrap_err().to_string().contains("--write-found up"));
}

#[test]
fn the_material_of_found_rivers_is_on_the_beds_of_their_lakes_too() {
    let edits = json!([
        {"circle": {"radius": 20, "height": -5, "skirt": 6, "mode": "carve"}},
        {"rivers": {"flow": 1e9, "lake_area": 100, "material": "beach"}},
    ]);
    let terrain =
        json!({"bounds": [-64, -64, 64, 64], "materials": ["grass", "beach"], "edits": edits});
    let terrain = build(json!({"terrain": terrain})).unwrap().terrain.unwrap();
    let [middle, outside] = [[64, 64], [4, 4]].map(|sample| terrain.weights.weight(sample, 1));
    assert!(middle > outside, "{middle} {outside}");
}
