use std::collections::BTreeSet;

use hf_grid::{GroundQueries, HeightSource};
use serde_json::{Value, json};

use crate::build;

/// Sample `[40, 40]` is at the world's origin.
fn level(edits: Value) -> Value {
    json!({"terrain": {"bounds": [-40, -40, 40, 40], "base": -2, "materials": ["grass", "road"], "edits": edits}})
}

#[test]
fn each_shape_moves_the_ground_as_its_keys_say() {
    let line = json!([[-20, 0], [20, 0]]);
    for (edit, [x, z], expected) in [
        (json!({"circle": {"at": [5, 0], "radius": 10, "height": 8, "skirt": 10}}), [20, 0], 3.0),
        (
            json!({"circle": {"radius": [2, 12], "angle": 90, "height": 3, "relative": true}}),
            [11, 0],
            1.0,
        ),
        (
            json!({"circle": {"radius": 2, "scale": [5, 1], "height": 3, "tilt": [0, 45]}}),
            [9, 0],
            12.0,
        ),
        (
            json!({"rect": {"size": [10, 10], "height": -6, "mode": "carve", "skirt": 4, "curve": "linear", "shoulder": 1}}),
            [7, 0],
            -5.0,
        ),
        (json!({"rect": {"size": [20, 4], "rise": 10}}), [5, 0], 7.5),
        (
            json!({"polygon": {"corners": [[0, 0], [9, 0], [0, 9]], "height": 1, "mode": "add"}}),
            [2, 2],
            -1.0,
        ),
        (json!({"road": {"path": line, "width": 4, "heights": [0, 4]}}), [10, 1], 3.0),
        (json!({"road": {"path": line, "width": 4, "height": 1}}), [10, 1], 1.0),
        (json!({"river": {"path": line, "width": 4, "depth": 2}}), [10, 1], -4.0),
        (json!({"river": {"path": line, "width": 4, "depth": 2, "height": -3}}), [10, 1], -5.0),
    ] {
        let scene = build(level(json!([edit]))).unwrap();
        let found = scene.terrain.unwrap().heights.height([x + 40, z + 40]);
        assert!((found - expected).abs() < 0.01 && scene.warnings.is_empty(), "{edit}: {found}");
    }
}

#[test]
fn roads_are_painted_and_with_water_keep_scatter_off() {
    let mut level = level(json!([
        {"rect": {"at": [0, 10], "size": [90, 70], "height": 2}},
        {"road": {"path": [[-40, 0], [40, 0]], "width": 6, "material": "road"}},
        {"circle": {"id": "pond", "at": [0, 20], "radius": 8, "height": 0, "mode": "carve", "water": 1}},
    ]));
    (level["terrain"]["sea_level"], level["scatter"]) =
        (0.into(), json!([{"model": "bush", "density": 1}]));
    let scene = build(level).unwrap();
    assert_eq!(scene.terrain.as_ref().unwrap().weights.weight([10, 42], 1), 255);
    let places: Vec<_> = scene.scatter[0].instances.iter().map(|one| one.position()).collect();
    assert!(places.len() > 3000 && places.iter().all(|&[_, y, z]| y >= 0.0 && z.abs() > 3.0));
    assert!(places.iter().all(|&[x, _, z]| x * x + (z - 20.0) * (z - 20.0) > 49.0));

    let water = scene.nodes().into_iter().filter(|node| node.group == "water");
    let levels: Vec<_> = water.map(|node| (node.name, node.part.mesh.positions[0][1])).collect();
    assert_eq!(levels, [("sea".to_owned(), 0.0), ("water:pond".to_owned(), 1.0)]);
}

#[test]
fn a_bad_shape_is_an_error_that_names_its_key() {
    for (edit, place) in [
        (json!({"circle": {"radius": -1}}), "circle.radius"),
        (json!({"rect": {"size": [-4, 3]}}), "rect.size"),
        (json!({"river": {"path": [[0, 0], [9, 0]], "width": -2}}), "river.width"),
        (json!({"polygon": {"corners": [[0, 0], [9, 9], [9, 0], [0, 9]]}}), "polygon.corners"),
        (json!({"rect": {"size": [1, 1], "material": "lava"}}), "rect.material"),
        (json!({"road": {"path": [[0, 0], [9, 0]], "width": 2, "heights": [1]}}), "road.heights"),
    ] {
        assert_eq!(
            build(level(json!([edit]))).unwrap_err().place,
            format!("terrain.edits[0].{place}")
        );
    }
}

#[test]
fn a_very_long_river_has_water_and_a_repeated_pond_has_one_sheet() {
    let river =
        json!({"river": {"path": [[-3000, -3000], [3000, 3000]], "width": 8, "height": -3}});
    let pond = json!({"circle": {"at": [20, -20], "radius": 3, "water": 1}});
    let nodes = build(level(json!([river, pond, pond]))).unwrap().nodes();
    assert_eq!(nodes.iter().filter(|node| node.group == "water").count(), 2);
}

#[test]
fn water_ends_at_the_terrains_edge_and_warns_if_it_has_no_shore() {
    let pond = |mode, water| json!([{"circle": {"at": [38, 0], "radius": 5, "skirt": 3, "height": -4, "mode": mode, "water": water}}]);
    let scene = build(level(pond("carve", -3))).unwrap();
    let water = scene.nodes().pop().unwrap().part;
    let farthest =
        water.mesh.positions.iter().map(|&at| water.transform.to_world(at)[0]).fold(0.0, f64::max);
    assert!(farthest == 40.0 && scene.warnings.is_empty());
    for (edits, start) in
        [(pond("max", -3), "its water is all under"), (pond("carve", 1), "its water would spill")]
    {
        assert!(build(level(edits)).unwrap().warnings[0].message.starts_with(start));
    }
}

#[test]
fn water_that_dwarfs_the_terrain_is_traced_only_over_it() {
    for edit in [
        json!({"circle": {"radius": 5000, "height": -3, "mode": "carve", "water": -1}}),
        json!({"river": {"path": [[-100, 0], [0, 20], [100, 0]], "width": 4000}}),
    ] {
        let nodes = crate::build(json!({"terrain": {"edits": [edit]}})).unwrap().nodes();
        let mesh = &nodes.iter().find(|node| node.group == "water").unwrap().part.mesh;
        let area = |[a, b, c]: [[f32; 3]; 3]| {
            ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
        };
        assert!(mesh.positions.len() < 265 * 265);
        assert_eq!(mesh.triangles().map(area).sum::<f32>(), 256.0 * 256.0);
    }
}

/// Whether some water has a triangle over a point, with a corner that is higher.
fn covers(water: &hf_level::Node, point: [f32; 3]) -> bool {
    let [x, y, z] = water.part.transform.to_local(point.map(f64::from)).map(|v| v as f32);
    water.part.mesh.triangles().any(|corners @ [a, b, c]| {
        let is_inside = |[from, to]: [[f32; 3]; 2]| {
            (to[2] - from[2]) * (x - from[0]) >= (to[0] - from[0]) * (z - from[2])
        };
        [[a, b], [b, c], [c, a]].into_iter().all(is_inside)
            && corners.iter().any(|corner| corner[1] > y)
    })
}

/// The heights of a level's wet vertices of water, and its warnings. It checks that no edge floats.
fn held(edits: Value) -> ([f32; 2], Vec<String>) {
    let scene =
        crate::build(json!({"terrain": {"bounds": [-40.5, -40, 39.5, 40], "edits": edits}}))
            .unwrap();
    let (ground, mut levels) = (&scene.terrain.as_ref().unwrap().heights, [f32::MAX, f32::MIN]);
    let sheets: Vec<_> = scene.nodes().into_iter().filter(|node| node.group == "water").collect();
    let points = |node: &hf_level::Node| -> Vec<_> {
        let place = |&at| node.part.transform.to_world(at).map(|v| v as f32);
        node.part.mesh.positions.iter().map(place).collect()
    };
    for sheet in &sheets {
        let sides = sheet
            .part
            .mesh
            .indices
            .chunks(3)
            .flat_map(|t| [[t[0], t[1]], [t[1], t[2]], [t[2], t[0]]]);
        let (sides, own): (BTreeSet<_>, _) = (sides.collect(), points(sheet));
        let others = || sheets.iter().filter(|other| other.name != sheet.name);
        for &[a, b] in &sides {
            let [x, y, z] = own[a as usize];
            if y > ground.surface_at([x, z]).unwrap().height() + 0.003 {
                // A sheet dips by a centimetre under one that it overlaps.
                let is_met = || others().any(|other| covers(other, [x, y - 0.013, z]));
                assert!(sides.contains(&[b, a]) || is_met(), "{} floats at {x}, {z}", sheet.name);
                levels = [levels[0].min(y), levels[1].max(y)];
            }
        }
    }
    (levels, scene.warnings.into_iter().map(|warning| warning.message).collect())
}

#[test]
fn water_stops_where_it_would_spill_on_the_finished_ground() {
    let lake = |x: i32, water: f32| json!({"circle": {"at": [x, 0], "radius": 10, "height": -4, "mode": "carve", "water": water}});
    let ditch = json!({"rect": {"at": [0, 25], "size": [4, 40], "height": -2, "mode": "carve"}});
    let dam = json!({"rect": {"at": [0, 10], "size": [8, 3], "height": 0}});
    assert_eq!(held(json!([lake(0, -1.0)])), ([-1.0; 2], vec![]));
    assert_eq!(held(json!([ditch, lake(0, -1.0), dam])), ([-1.0; 2], vec![]));
    assert_eq!(held(json!([lake(-6, -1.0), lake(6, -1.0)])), ([-1.01, -1.0], vec![]));

    let (levels, warnings) = held(json!([lake(0, -1.0), ditch]));
    assert!(
        levels == [-2.02; 2] && warnings[0].contains(", 10], so it stops 1 m lower"),
        "{warnings:?}"
    );
    assert_eq!(held(json!([lake(0, 1.5), lake(0, 1.5)])).0.map(|y| (y * 100.0).round()), [-2.0; 2]);
}

#[test]
fn water_fills_a_hollow_that_lies_within_its_spread() {
    let bay = json!({"rect": {"at": [0, 15], "size": [4, 20], "height": -2, "mode": "carve"}});
    let with = |spread: Option<f32>, keeps_level: bool| {
        let lake = json!({"radius": 10, "height": -4, "mode": "carve", "water": -1, "spread": spread, "keep_level": keeps_level});
        json!([{"circle": lake}, bay])
    };
    for edits in [with(None, false), with(Some(16.0), false), with(Some(16.0), true)] {
        assert_eq!(held(edits), ([-1.0; 2], vec![]));
    }
    for spread in [0.0, 14.0] {
        assert_eq!(held(with(Some(spread), false)).0, [-2.02; 2]);
    }
    let refusal = crate::build(json!({"terrain": {"edits": with(Some(2000.0), false)}}));
    assert!(refusal.unwrap_err().to_string().contains("circle.spread"));
}

#[test]
fn water_runs_into_lower_water_and_does_not_cover_it() {
    let pond = |x: i32, water: f32| json!({"circle": {"at": [x, 0], "radius": 6, "height": -4, "mode": "carve", "water": water}});
    let ditch = json!({"rect": {"size": [30, 4], "height": -2, "mode": "carve"}});
    assert_eq!(held(json!([pond(-15, -1.0), pond(15, -3.0), ditch])).0, [-3.0, -2.02]);
}

#[test]
fn a_lip_inside_the_skirt_holds_water_and_none_lies_beyond_it() {
    let hill = json!({"circle": {"radius": 9, "height": 10, "skirt": 12}});
    let crater = json!({"circle": {"radius": 3, "height": 5, "skirt": 16, "curve": "tip", "mode": "carve", "water": 7}});
    assert_eq!(held(json!([hill, crater])), ([7.0; 2], vec![]));
}

#[test]
fn a_river_sinks_from_a_breach_on_and_keeps_its_level_upstream() {
    let canal =
        json!({"river": {"path": [[-34, 0], [34, 0]], "width": 2, "depth": 2, "height": 0}});
    let breach = json!({"rect": {"at": [20, 21], "size": [3, 42], "height": -1, "mode": "carve"}});
    assert_eq!(held(json!([canal])).1, [""; 0]);
    let ([low, high], warnings) = held(json!([canal, breach]));
    assert!((low + 1.02).abs() < 0.02 && (high + 0.5).abs() < 0.02, "{low} to {high}");
    assert!(warnings.len() == 1 && warnings[0].contains("stops 0.5 m lower"), "{warnings:?}");
}

#[test]
fn no_water_floats_on_rough_ground() {
    for seed in 0..12 {
        held(json!([
            {"noise": {"amplitude": 5, "wavelength": 30, "seed": seed}},
            {"river": {"path": [[-30, -25], [0, -18], [28, -28]], "width": 3}},
            {"circle": {"at": [0, 18], "radius": 6, "relative": true, "height": -4, "water": -1, "mode": "carve", "skirt": seed % 4 * 3}},
            {"noise": {"amplitude": 0.5, "wavelength": 5, "seed": seed}},
        ]));
    }
}
