//! Colliders, volumes, navigation and the check of play.

use hf_grid::CellRect;
use hf_level::document::*;
use hf_level::nav::NavMesh;
use hf_level::{Action, Change, Document, Level, LiveScene, NoFiles, Problem, ProblemKind, World};
use hf_synth::Collider;
use serde_json::{Value, json};

fn level(keys: Value) -> Level {
    serde_json::from_value(keys).unwrap()
}

/// A hall, and a store behind its east wall with this opening.
fn store(opening: Value, extra: Value) -> Level {
    let mut keys = json!({
        "floors": [{"id": "hall", "cell": 0.5, "wall_height": 4, "edits": [
            {"rect": {"from": [0, 0], "to": [9, 9]}},
            {"rect": {"from": [10, 0], "to": [19, 9]}},
            {"wall": {"from": [10, 0], "to": [10, 10]}},
            {"opening": opening},
        ]}],
        "objects": [{"id": "spawn", "at": [1, 1], "layer": "hall"}],
        "navigation": {"start": "spawn"},
    });
    extra.as_object().into_iter().flatten().for_each(|(key, value)| keys[key] = value.clone());
    level(keys)
}

fn door(cells: i32, sill: f32, height: f32) -> Value {
    json!({"from": [10, 4], "to": [10, 4 + cells], "sill": sill, "height": height})
}

fn warnings(level: &Level) -> Vec<String> {
    level.build(&mut NoFiles).unwrap().warnings.iter().map(Problem::to_string).collect()
}

#[test]
fn a_room_that_cannot_be_entered_is_named_with_its_rectangle_and_the_cause() {
    assert_eq!(warnings(&store(door(2, 0.0, 2.0), json!({}))), [""; 0]);
    for (opening, cause) in [
        (door(1, 0.0, 2.0), "is too narrow; make it 0.9 m wide"),
        (door(2, 0.0, 1.6), "is too low for an agent of 1.8 m"),
        (door(2, 0.6, 2.0), "is too high for an agent that climbs 0.4 m"),
        (door(1, 2.5, 0.5), "no door, stairs or ground lead to it"),
    ] {
        let found = warnings(&store(opening, json!({})));
        let start = r#"floors[0].edits[1].rect: the room of "hall" at cell [14, 4] cannot be reached from "spawn""#;
        assert!(
            matches!(&found[..], [one] if one.starts_with(start) && one.contains(cause)),
            "{found:?}"
        );
    }
    let ignored = json!({"navigation": {"start": "spawn", "ignore": ["hall"]}});
    assert_eq!(warnings(&store(door(1, 0.0, 2.0), ignored)), [""; 0]);
}

#[test]
fn an_object_must_be_within_an_arms_reach_and_a_volume_entered() {
    let objects = json!({"objects": [
        {"id": "spawn", "at": [1, 1], "layer": "hall"},
        {"id": "on_a_shelf", "at": [0.1, 3], "y": 2},
        {"id": "in_the_rafters", "at": [2, 3], "y": 3.5},
        {"id": "mat", "at": [3, 3], "layer": "hall", "volume": {"size": [1, 0.05, 1]}},
        {"id": "overhead", "at": [3, 3], "y": 2.3, "volume": {"size": [1, 1, 1]}},
        {"id": "outside", "at": [-0.7, 3], "y": 1, "volume": {"radius": 0.5}},
    ]});
    let found = store(door(2, 0.0, 2.0), objects).build(&mut NoFiles).unwrap().warnings;
    let found: Vec<_> = found
        .iter()
        .filter(|one| one.kind == ProblemKind::Unreachable)
        .map(|one| &*one.place)
        .collect();
    assert_eq!(found, ["objects[2]", "objects[4]", "objects[5]"]);
}

#[test]
fn an_arm_reaches_through_a_hatch_and_over_a_ledge_but_through_no_wall() {
    let missed = |opening: Value| {
        let extra = json!({
            "solids": [
                {"box": {"id": "safe", "at": [1, 4], "y": 0.2, "size": [0.6, 2.5, 0.6]}},
                {"box": {"at": [1, 4], "y": 0.5, "size": [0.4, 1, 0.4], "mode": "carve"}},
                {"box": {"id": "ledge", "at": [3, 0.5], "y": 0.2, "size": [1, 1.8, 1]}},
            ],
            "objects": [
                {"id": "spawn", "at": [2.5, 2.5], "layer": "hall"},
                {"id": "in_the_store", "at": [5.3, 2.5], "y": 1.3},
                {"id": "set_into_the_wall", "at": [5, 1], "y": 1.3},
                {"id": "in_the_safe", "at": [1, 4], "y": 1},
                {"id": "on_the_ledge", "at": [3, 0.8], "y": 2},
            ],
            "navigation": {"start": "spawn", "ignore": ["hall"]},
        });
        let found = store(opening, extra).build(&mut NoFiles).unwrap().warnings;
        let found = found.into_iter().filter(|one| one.kind == ProblemKind::Unreachable);
        Vec::from_iter(found.map(|one| one.place.to_string()))
    };
    assert_eq!(missed(door(2, 0.8, 0.8)), ["objects[3]"]);
    assert_eq!(missed(door(2, 3.0, 0.5)), ["objects[1]", "objects[3]"]);
}

#[test]
fn a_ladder_leads_to_a_loft_and_one_that_ends_in_the_air_is_named() {
    let with = |ladders: Value| {
        let floor = |id, y| json!({"id": id, "y": y, "wall_height": 0, "edits": [{"rect": {"from": [0, 0], "to": [4, 4]}}]});
        let found = warnings(&level(json!({
            "floors": [floor("yard", 0), floor("loft", 4)],
            "objects": [{"id": "spawn", "at": [1, 1], "layer": "yard"}],
            "navigation": {"start": "spawn", "ladders": ladders},
        })));
        Vec::from_iter(found.iter().map(|one| one.split(':').next().unwrap().to_owned()))
    };
    assert_eq!(with(json!([{"from": [5, 0.2, 2], "to": [5, 4.2, 2]}])), [""; 0]);
    let loose = with(json!([{"from": [5, 0.2, 2], "to": [9, 4.2, 2]}]));
    assert_eq!(loose, ["navigation.ladders[0].to", "floors[1].edits[0].rect"]);
}

#[test]
fn every_room_of_a_house_is_reached_but_by_an_agent_that_is_too_tall_for_its_doors() {
    let house = |height: f32| {
        level(json!({
            "terrain": {"bounds": [-8, -8, 16, 16]},
            "buildings": [{"id": "mill", "at": [0, 0], "angle": 20, "style": "timber", "storeys": 2, "plan": "aab\naab"}],
            "objects": [{"id": "spawn", "at": [-6, 12]}],
            "navigation": {"start": "spawn", "height": height},
        }))
    };
    let scene = house(1.8).build(&mut NoFiles).unwrap();
    assert_eq!(scene.warnings, []);
    assert!(
        scene.navigation[0]
            .mesh
            .polygons()
            .any(|one| one.area().door().is_some_and(|id| id.starts_with("mill:")))
    );
    let found = warnings(&house(2.7));
    assert!(
        found.len() == 4 && found[0].starts_with("buildings[0]") && found[0].contains("too low"),
        "{found:?}"
    );
}

#[test]
fn bad_keys_get_an_error_at_their_place() {
    let navigation = |keys: Value| json!({"navigation": keys});
    let object = |keys: Value| json!({"objects": [{"id": "spawn", "at": [1, 1], "volume": keys}]});
    for (extra, place, words) in [
        (navigation(json!({"radius": 0})), "navigation.radius", "the agent's radius"),
        (navigation(json!({"height": 0})), "navigation.height", "the agent's height"),
        (
            navigation(json!({"agents": {"rat": {"cell": 5}}})),
            "navigation.agents.rat.cell",
            "the cell",
        ),
        (navigation(json!({"agents": {"../x": {}}})), "navigation.agents.../x", "name"),
        (navigation(json!({"start": "span"})), "navigation.start", "the nearest is \"spawn\""),
        (
            navigation(json!({"start": "spawn", "bounds": [4, 4, 9, 9]})),
            "navigation.start",
            "outside",
        ),
        (navigation(json!({"bounds": [4, 4, 0, 9]})), "navigation.bounds", "greater"),
        (navigation(json!({"costs": {"road": -1}})), "navigation.costs.road", "a cost"),
        (
            json!({"objects": [{"id": "spawn", "at": [5, 1], "layer": "hall"}]}),
            "navigation.start",
            "in a wall",
        ),
        (
            json!({"terrain": {"bounds": [0, 0, 9000, 9000], "spacing": 100}}),
            "navigation",
            "give it bounds",
        ),
        (object(json!({"size": [1, 0, 1]})), "objects[0].volume.size", "0.01"),
        (object(json!({"size": [1, 1, 1], "radius": 2})), "objects[0].volume", "give `size`"),
        (
            object(json!({"corners": [[0, 0], [2, 2], [2, 0], [0, 2]], "height": 1})),
            "objects[0].volume.corners",
            "crosses",
        ),
    ] {
        let error = store(door(2, 0.0, 2.0), extra).build(&mut NoFiles).unwrap_err();
        assert!(error.place == place && error.message.contains(words), "{error}");
    }
}

#[test]
fn models_collide_by_default_and_copies_share_their_shapes() {
    let scene = level(json!({
        "terrain": {"bounds": [0, 0, 32, 32]},
        "objects": [{"at": [1, 1], "model": "pine"}, {"at": [2, 2], "model": "pine", "collider": "box"}, {"at": [3, 3], "model": "res://door.tscn"}],
        "scatter": [{"model": "pine"}, {"model": "grass"}, {"model": "rock", "collider": "none"}],
    }));
    let scene = scene.build(&mut NoFiles).unwrap();
    let [fitted, boxed, unknown] = [0, 1, 2].map(|at| scene.objects[at].model.as_ref().unwrap());
    assert!(matches!(
        (&fitted.colliders[..], &boxed.colliders[..]),
        ([Collider::Capsule { .. }], [Collider::Box { .. }])
    ));
    assert!(std::sync::Arc::ptr_eq(fitted, &scene.scatter[0].model));
    assert_eq!(
        [unknown, &scene.scatter[1].model, &scene.scatter[2].model]
            .map(|model| model.colliders.len()),
        [0; 3]
    );
}

/// It has something of everything on the borders between regions of 64 quads, which are at 0 and 32.
fn country() -> Level {
    level(json!({
        "terrain": {"bounds": [-32, -32, 60, 24], "spacing": 0.5, "sea_level": -1, "materials": ["grass", "road"], "edits": [
            {"noise": {"id": "hills", "amplitude": 2, "wavelength": 30}},
            {"road": {"id": "lane", "path": [[-30, 9], [55, 12]], "width": 3, "height": 0.5, "material": "road"}},
            {"river": {"id": "brook", "path": [[-10, -30], [20, -20], [50, -28]], "width": 3, "depth": 1}},
        ]},
        "floors": [{"id": "deck", "y": 1.2, "at": [-4, -4], "angle": 10, "wall_height": 0, "edits": [{"rect": {"from": [0, 0], "to": [8, 8]}}]}],
        "buildings": [{"id": "mill", "at": [28, -4], "style": "timber", "storeys": 2, "plan": "###\n###"}],
        "solids": [
            {"cylinder": {"id": "tower", "at": [32, -14], "y": -2, "radius": 4, "height": 6}},
            {"arch": {"id": "gate", "at": [32, -14], "y": -0.5, "size": [2, 3, 12], "mode": "carve"}},
        ],
        "objects": [
            {"id": "spawn", "at": [-20, 9]},
            {"id": "crag", "at": [-5, 20], "model": "rock", "scale": 9},
            {"id": "kerb", "model": "rock", "along": {"shape": "lane", "offset": 3, "every": 5}},
        ],
        "scatter": [{"id": "oaks", "model": "oak", "density": 0.03}],
        "navigation": {"start": "spawn", "cell": 0.15, "agents": {"troll": {"radius": 0.9, "height": 3}}},
    }))
}

#[test]
fn regions_have_the_tiles_the_links_and_the_warnings_of_the_whole() {
    let whole = country().build(&mut NoFiles).unwrap();
    let world = World::new(&country(), &mut NoFiles).unwrap().with_region_size(64).unwrap();
    let mut merged: Vec<_> =
        whole.navigation.iter().map(|one| (NavMesh::new(one.mesh.agent()), 0)).collect();
    for region in world.regions().cells() {
        let scene = world.plan(region).unwrap().build(()).unwrap();
        for ((part, whole), (merged, count)) in
            scene.navigation.iter().zip(&whole.navigation).zip(&mut merged)
        {
            assert!(
                part.mesh.welded(part.tiles, [0.0; 3]) == whole.mesh.welded(part.tiles, [0.0; 3])
            );
            assert_eq!(part.mesh.links_in(part.tiles), whole.mesh.links_in(part.tiles));
            assert!(merged.merge(&part.mesh));
            *count += part.mesh.polygons_in(part.tiles).count();
        }
    }
    for ((merged, count), whole) in merged.iter().zip(&whole.navigation) {
        assert!(*merged == whole.mesh && *count == whole.mesh.polygons().count());
    }
    let unreached = Vec::from_iter(
        whole.warnings.into_iter().filter(|one| one.kind == ProblemKind::Unreachable),
    );
    assert!(!unreached.is_empty() && !whole.navigation[0].mesh.links().is_empty());
    assert_eq!(world.check_play().unwrap(), unreached);
}

#[test]
fn a_regions_hash_follows_a_collider_just_across_its_border() {
    let hash = |fit| {
        let mut level = country();
        level.objects[1].collider = fit;
        World::new(&level, &mut NoFiles)
            .unwrap()
            .with_region_size(64)
            .unwrap()
            .plan([1, 1])
            .unwrap()
            .hash()
    };
    assert_ne!(hash(Fit::Auto), hash(Fit::Box));
}

#[test]
fn a_live_scene_keeps_the_meshes_and_the_warnings_of_a_build_and_reports_each_changed_tile() {
    let (mut document, mut live) = (Document::new(country()).unwrap(), LiveScene::new());
    live.set_max_error(Some(0.3)).unwrap();
    live.update(&document, &mut NoFiles).unwrap();
    let rock = |at| ObjectDef::new(at).id("rock").model("rock");
    let mound = TerrainEdit::Raise(Lift::new(2.0).path([[10.0, 18.0]]));
    let settings = country().navigation.unwrap();
    let changes = [
        json!({"objects": Action::add(rock([14.0, 10.0]))}),
        json!({"objects": Action::replace(rock([15.0, 10.0]))}),
        json!({"terrain": Action::add(mound)}),
        json!({"terrain": Action::<TerrainEdit>::remove("brook")}),
        json!({"scatter": Action::replace(ScatterDef::new("oak").id("oaks").density(0.03).collider(Fit::None))}),
        json!({"navigation": settings.clone().ladders([LadderDef::new([0.0, 0.5, 8.0], [0.0, 1.4, 2.0])])}),
        json!({"objects": {"rename": {"id": "spawn", "to": "gate"}}}),
        json!({"solids": {"remove": {"id": "gate"}}}),
        json!({"solids": {"remove": {"id": "tower"}}}),
        json!({"buildings": Action::<BuildingDef>::remove("mill")}),
        json!({"floors": Action::<FloorDef>::remove("deck")}),
        json!({"navigation": {"cell": 0.3, "costs": {"grass": 2}}}),
        json!({"navigation": null}),
    ];
    for (step, change) in changes.into_iter().enumerate() {
        let before = live.scene().navigation.first().map(|own| own.mesh.clone()).unwrap();
        document.apply(serde_json::from_value::<Change>(change).unwrap()).unwrap();
        let mut told = Vec::new();
        // Every other change is taken in a piece at a time.
        while {
            let update = live.update_while(&document, &mut NoFiles, || step % 2 == 0).unwrap();
            let tiles = update.navigation.fresh().chain(&update.navigation.removed);
            told.extend(tiles.filter(|(agent, _)| agent.is_empty()).map(|(_, tile)| *tile));
            !update.is_done
        } {}
        let built = document.level().build(&mut NoFiles).unwrap();
        assert!(live.scene().navigation == built.navigation, "step {step}");
        assert_eq!(live.report(&document, &mut NoFiles).unwrap().warnings, built.warnings);
        let now = |tile| built.navigation.first()?.mesh.tile(tile);
        let all = CellRect::from([0, 0]).grown(9).cells();
        assert!(
            all.filter(|&tile| before.tile(tile) != now(tile)).all(|tile| told.contains(&tile)),
            "step {step}"
        );
        assert!(step != 1 || (1..=2).contains(&told.len()), "{told:?}");
    }
}

#[test]
fn a_moving_view_has_only_tiles_of_the_whole() {
    let mut wide = country();
    wide.terrain =
        wide.terrain.map(|terrain| terrain.bounds([-128.0, -64.0, 128.0, 64.0]).spacing(1.0));
    wide.navigation = Some(NavigationDef::new().cell(0.3));
    let whole = wide.build(&mut NoFiles).unwrap().navigation.remove(0).mesh;
    let (document, mut live) = (Document::new(wide).unwrap(), LiveScene::new());
    for x in [-64.0, 0.0, 64.0] {
        live.set_view([x, 0.0], 60.0).unwrap();
        live.update(&document, &mut NoFiles).unwrap();
        let mesh = &live.scene().navigation[0].mesh;
        assert!(mesh.tiles().all(|tile| mesh.tile(tile) == whole.tile(tile)));
        assert!(
            mesh.nearest([x, 0.0, 9.0], 5.0).is_some()
                && mesh.nearest([x + 80.0, 0.0, 9.0], 5.0).is_none()
        );
    }
}
