//! The level's own solids.

use hf_synth::check_meshes;
use serde_json::{Value, json};

use crate::build;
use crate::surface::*;

fn tower() -> Value {
    json!([
        {"cylinder": {"id": "tower", "y": 0, "radius": 5, "height": 12, "material": "stone"}},
        {"cylinder": {"y": 0.2, "radius": 4.4, "height": 12, "mode": "carve"}},
        {"arch": {"at": [0, 5], "y": 0.2, "size": [2, 3, 3], "mode": "carve"}},
    ])
}

#[test]
fn a_round_tower_with_a_door_is_clean_and_has_few_colliders() {
    let scene = build(json!({"solids": tower(), "objects": [{"at": [1, 1]}]})).unwrap();
    let nodes = scene.nodes();
    assert_eq!(check_meshes(nodes.iter().map(|node| (node.part.transform, &node.part.mesh))), []);
    assert_eq!(warnings(&scene), [""; 0]);
    assert!(
        nodes.iter().all(|node| node.group == "solid:tower" && node.materials[0].name == "stone")
    );
    assert_eq!(nodes.iter().map(|node| node.part.colliders.len()).sum::<usize>(), 4);
    let through_door = first_hit(&nodes, [0.0, 1.5, 20.0], [0.0, 0.0, -1.0]).unwrap().1;
    assert!((through_door - 24.4).abs() < 1e-4);
}

#[test]
fn a_cave_and_an_overhang_join_the_ground_across_chunks() {
    let hill = json!([{"noise": {"amplitude": 2, "wavelength": 20}}, {"circle": {"at": [12, 0], "radius": 8, "height": 12, "skirt": 14}}]);
    let cave = json!({"path": [[-14, 3, -3], [0, 3, 1], [12, 3, -1]], "radius": 2.5, "roughness": 0.3, "floor": 1.5, "chambers": [{"at": [12, 3, -1], "radius": 5}]});
    let ledge = json!({"path": [[6, 10, 9], [-4, 11, 14], [-9, 0, 15]], "radius": 2, "roughness": 0.4, "mode": "add"});
    let terrain = json!({"bounds": [-64, -64, 40, 40], "edits": hill});
    let scatter = json!([{"model": "pine", "density": 0.3}]);
    let mut scene = build(json!({"terrain": terrain, "solids": [{"cave": cave}, {"cave": ledge}], "scatter": scatter})).unwrap();
    for max_error in [None, Some(0.3)] {
        scene.set_max_error(max_error).unwrap();
        assert_eq!(cracks(&scene, &scene.nodes()), []);
    }
    let floor = scene.cast_ray_at_ground([12.0, 4.0, -1.0], [0.0, -1.0, 0.0]).unwrap();
    assert!((floor[1] - 1.5).abs() < 1e-3);

    // Trees stand over the cave, but neither in its mouth nor under the rock.
    let trees: Vec<_> = scene.scatter[0].instances.iter().map(|one| one.position()).collect();
    assert!(trees.iter().any(|&[x, _, z]| (x - 12.0).abs() < 2.0 && z.abs() < 2.0));
    for [x, y, z] in trees.into_iter().filter(|[x, _, z]| x.abs() < 20.0 && z.abs() < 20.0) {
        let hit = scene.cast_ray_at_ground([x, y + 4.0, z], [0.0, -1.0, 0.0]).unwrap();
        assert!((hit[1] - y).abs() < 1e-3, "{x}, {z}");
    }
}

#[test]
fn a_carving_solid_cuts_floors_and_buildings_unless_it_spares_them() {
    let level = |spare: Value| {
        json!({
            "floors": [{"at": [-3, -3], "wall_material": "rock", "edits": [{"rect": {"from": [0, 0], "to": [5, 5]}}]}],
            "buildings": [{"at": [-1, 9], "style": "greybox", "windows": 0, "plan": "#", "openings": [{"square": [0, 0], "side": "east", "kind": "door"}]}],
            "solids": [{"arch": {"at": [0, 8], "y": 1, "size": [1, 1.5, 12], "mode": "carve", "spare": spare}}],
        })
    };
    for (spare, seen) in [
        (json!([]), None),
        (json!(["buildings"]), Some("buildings")),
        (json!(["floors"]), Some("floor:floor")),
    ] {
        let mut nodes = build(level(spare)).unwrap().nodes();
        // A leaf rests against its frame.
        nodes.retain(|node| !node.group.starts_with("fittings:"));
        assert_eq!(
            check_meshes(nodes.iter().map(|node| (node.part.transform, &node.part.mesh))),
            []
        );
        for nodes in [&nodes, &as_colliders(&nodes)] {
            assert_eq!(
                first_hit(nodes, [0.1, 1.5, 0.0], [0.0, 0.0, 1.0]).map(|hit| &*hit.0.group),
                seen
            );
        }
        let mut linings = nodes.iter().filter(|node| node.name.starts_with("solid"));
        assert!(linings.all(|node| node.materials[0].name == "rock"));
    }
}

#[test]
fn bad_solids_are_refused_at_their_keys_and_idle_ones_are_named() {
    for (solid, message) in [
        (
            json!({"cylinder": {"radius": 1, "height": 1, "sides": 1000000}}),
            "solids[0].cylinder.sides: sides must be from 3 to 256, got 1000000",
        ),
        (
            json!({"cave": {"path": [[1, 2, 3], [1, 2, 3]]}}),
            "solids[0].cave.path: the path has no length",
        ),
        (
            json!({"extrude": {"corners": [[0, 0], [1, 1], [1, 0], [0, 1]], "height": 1}}),
            "solids[0].extrude: the outline crosses itself: the edges from corners 0 and 2 meet",
        ),
        (
            json!({"box": {"size": [1, 0, 1]}}),
            "solids[0].box.size: size must be from 0.001 to 2000 m, got 0",
        ),
        (
            json!({"sweep": {"size": [1, 1]}}),
            "solids[0].sweep: a sweep needs a `path`, or something to go `along`",
        ),
        (
            json!({"sweep": {"size": [1, 1], "along": {"shape": "lane"}}}),
            "solids[0].sweep.along.shape: there is no shape on the terrain named \"lane\"",
        ),
    ] {
        assert_eq!(build(json!({"solids": [solid]})).unwrap_err().to_string(), message);
    }
    let solids = json!([{"box": {"y": -9, "size": [1, 1, 1]}}, {"box": {"y": 9, "size": [1, 1, 1], "mode": "carve"}}, {"box": {"at": [500, 0], "size": [1, 1, 1]}}]);
    assert_eq!(
        warnings(&build(json!({"terrain": {}, "solids": solids})).unwrap()),
        [
            "solids[0].box: none of this solid shows: it is all buried or carved away",
            "solids[1].box: none of this solid shows: it leaves no cut in anything",
            "solids[2].box: there is no ground under it, so its height counts from 0; give it a plain `y`",
        ]
    );
}
