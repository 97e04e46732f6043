//! Colliders, volumes and navigation in baked files, and the check of play.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// The manual's hut, and the finding that it shows for it.
fn manual() -> [&'static str; 2] {
    let blocks: Vec<_> = include_str!("../../../docs/play.md").split("```").collect();
    [blocks[1].strip_prefix("yaml\n").unwrap(), blocks[3].lines().nth(2).unwrap()]
}

fn extras(glb: &[u8], start: &str) -> Vec<Value> {
    let nodes = glb_json(glb)["nodes"].as_array().unwrap().clone();
    let named = nodes.into_iter().filter(|node| node["name"].as_str().unwrap().starts_with(start));
    named.map(|node| node["extras"].clone()).collect()
}

#[test]
fn the_check_fails_as_the_manual_says_and_passes_once_the_door_is_mended() {
    let ([level, finding], folder) = (manual(), tempfile::tempdir().unwrap());
    let write = |text: &str| fs::write(folder.path().join("hut.level.yaml"), text).unwrap();
    let answer = |line: &str| status_and_text(folder.path(), &words(line));
    write(level);
    let (status, text) = answer("check hut.level.yaml");
    assert_eq!((status, text.lines().next().unwrap()), (1, finding));
    for flags in ["--only navmesh", "--for godot"] {
        let (status, text) = answer(&format!("bake hut.level.yaml -o out {flags}"));
        assert!(status == 0 && text.contains(&format!("warning: {finding}")), "{text}");
    }
    write(&level.replace("1.6", "2.1"));
    assert!(
        succeed(folder.path(), &words("check hut.level.yaml"))
            .ends_with("can be reached\nPassed\n")
    );

    for (from, to, words) in [
        ("at: [2, 10]", "at: [-0.1, 2]", "the agent cannot stand at \"spawn\""),
        ("{start: spawn}", "{start: spawn, radius: 0}", "navigation.radius"),
        ("navigation: {start: spawn}", "", "add an object"),
    ] {
        write(&level.replace(from, to));
        let (status, text) = answer("check hut.level.yaml");
        assert!(status == 1 && text.contains(words), "{text}");
    }
}

#[test]
fn the_check_goes_on_after_a_bad_file_and_names_an_error_before_a_missing_start() {
    let ([level, finding], folder) = (manual(), folder_with("solids: [{box: {size: [0, 1, 1]}}]"));
    fs::write(folder.path().join("hut.level.yaml"), level).unwrap();
    let (status, text) = status_and_text(folder.path(), &words("check a.yaml hut.level.yaml"));
    assert!(status == 1 && text.contains(finding) && text.contains("solids[0].box"), "{text}");
}

#[test]
fn the_examples_can_be_played() {
    for name in ["house", "mountain", "valley", "village", "world"] {
        let (status, text) =
            status_and_text(".".as_ref(), &["check", example(name).to_str().unwrap()]);
        assert!(status == 0 && !text.contains("warning"), "{text}");
    }
}

#[test]
fn a_bake_has_triggers_materials_a_heightfield_and_a_mesh_for_each_agent() {
    let keys = "{start: spawn, agents: {cat: {radius: 0.15, height: 0.4}}, ladders: [{from: [9, 0, 9], to: [12, 0, 9]}]}";
    let folder = folder_with(&manual()[0].replace("1.6", "2.1").replace("{start: spawn}", keys));
    succeed(
        folder.path(),
        &words("bake a.yaml -o out --only collision,navmesh --scale 100 --max-error 0"),
    );
    let files = contents(folder.path().join("out"));
    assert_eq!(Vec::from_iter(files.keys()), ["collision.glb", "navmesh.glb", "navmesh_cat.glb"]);

    let collision = &files["collision.glb"];
    let trigger =
        json!({"shape": "box", "trigger": true, "volume": "ambush", "props": {"wave": 2}});
    assert_eq!(extras(collision, "volume:"), [trigger]);
    let heightfield = json!({"columns": 33, "rows": 33, "spacing": [100.0, 100.0], "holes": []});
    let ground = json!({"shape": "mesh", "material": "ground", "heightfield": heightfield});
    assert_eq!(extras(collision, "terrain_0_0:"), [ground]);
    let trunks = extras(collision, "oak:");
    assert!(
        trunks.len() > 5
            && trunks.iter().all(|one| one["shape"] == "capsule" && one["material"] == "bark")
    );

    assert_eq!(extras(&files["navmesh.glb"], "door:")[0]["door"], "hut:2,4");
    assert_eq!(
        extras(&files["navmesh.glb"], "ladder"),
        [json!({"link": "ladder", "to": [1200.0, 0.0, 900.0], "two_way": true})]
    );

    succeed(folder.path(), &words("bake a.yaml -o out --for godot"));
    let files = contents(folder.path().join("out"));
    assert_eq!(Vec::from_iter(files.keys()), ["level.glb", "navmesh.tscn", "navmesh_cat.tscn"]);
    assert_eq!(
        glb_json(&files["level.glb"])["extensions"]["OMI_physics_shape"]["shapes"][0]["type"],
        "box"
    );
}

#[test]
fn a_bake_in_regions_has_the_same_finding_and_a_mesh_in_each() {
    let folder = folder_with(&manual()[0].replace("16, 16]}", "16, 16], spacing: 0.25}"));
    let (_, whole) = status_and_text(folder.path(), &words("check a.yaml"));
    let (status, text) = status_and_text(
        folder.path(),
        &words("bake a.yaml -o out --only navmesh --region-size 64"),
    );
    assert!(status == 0 && text.contains(whole.lines().next().unwrap()), "{text}");
    let files = contents(folder.path().join("out"));
    assert_eq!(files.keys().filter(|name| name.ends_with("/navmesh.glb")).count(), 4);
}
