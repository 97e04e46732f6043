use hf_grid::HeightSource;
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
        [(pond("max", -3), "its water is all under"), (pond("carve", 1), "its water is above")]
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
        assert!(mesh.positions.len() < 265 * 265 && mesh.triangle_count() == 2 * 256 * 256);
    }
}
