use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_baked_village_passes_the_check_of_meshes() {
    let (folder, village) = (tempfile::tempdir().unwrap(), example("village"));
    succeed(folder.path(), &["bake", village.to_str().unwrap(), "-o", "out", "--only", "level"]);
    let said = succeed(folder.path(), &["check", "out/level.glb"]);
    assert!(said.contains("terrain: ") && said.contains("Passed"), "{said}");
}

#[test]
fn the_village_bakes_to_the_same_bytes_at_any_thread_count() {
    let (folder, village) = (tempfile::tempdir().unwrap(), example("village"));
    let [one, three] = ["1", "3"].map(|threads| {
        let output = run(
            folder.path(),
            &["bake", village.to_str().unwrap(), "-o", threads, "--threads", threads],
        );
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        contents(folder.path().join(threads))
    });
    assert!(one == three);
    for name in
        ["level.glb", "collision.glb", "preview.png", "report.json", "height.exr", "height.png"]
    {
        assert!(one.contains_key(name), "{name}");
    }
    let lane = &serde_json::from_slice::<Value>(&one["shapes.json"]).unwrap()["lane"];
    assert_eq!(
        (&lane["centre_line"][0][0], lane["outlines"].as_array().unwrap().len()),
        (&json!(-29.0), 1)
    );
    let preview = hf_io::png::decode_plan(&one["preview.png"]).unwrap();
    assert!(
        preview.values().iter().filter(|&&value| value > 110.0).count()
            > preview.values().len() / 20
    );
}

#[test]
fn the_examples_floors_pass_the_mesh_checks() {
    for name in ["house", "village"] {
        let file = hf_io::level::LevelFile::read(example(name)).unwrap();
        let nodes = file.build(&mut file.folder()).unwrap().nodes();
        let built: Vec<_> = nodes.iter().filter(|node| node.name.starts_with("hf:")).collect();
        assert!(built.iter().any(|node| node.group == "connectors"));
        assert_eq!(
            hf_synth::check_meshes(built.iter().map(|node| (node.part.transform, &node.part.mesh))),
            []
        );
    }
}

#[test]
fn a_heightmap_keeps_its_orientation_and_range() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    fs::write(at.join("MAP.PNG"), hf_io::png::encode_gray16(3, &[0, 1, 2, 3, 4, 65535]).unwrap())
        .unwrap();
    let facts = json!({"width": 3, "height": 2, "min": 0.0, "max": 65535.0, "mean": 65545.0 / 6.0, "nodata": 0, "spacing": null, "samples": [3.0, 2.0]});
    assert_eq!(info(at, &["MAP.PNG", "--at", "0,1", "--at", "2,0"]), facts);

    succeed(at, &["bake", "MAP.PNG", "-o", "out", "--range", "-5,65530", "--spacing", "2"]);
    assert_eq!(
        info(at, &["out/height.exr", "--at", "0,1", "--at", "2,0"])["samples"],
        json!([-2.0, -3.0])
    );
    assert_eq!(info(at, &["out/height.png", "--at", "0,1", "--at", "2,0"]), facts);
    let report: Value =
        serde_json::from_slice(&fs::read(at.join("out/report.json")).unwrap()).unwrap();
    assert_eq!(
        [&report["terrain"]["bounds"], &report["terrain"]["range"]],
        [&json!([0.0, 0.0, 4.0, 2.0]), &json!([-5.0, 65530.0])]
    );

    let before = contents(at.join("out"));
    assert_eq!(run(at, &["bake", "out/height.png", "-o", "out"]).status.code(), Some(1));
    assert!(contents(at.join("out")) == before);
    assert_eq!(info(at, &["MAP.PNG", "--as", "plan"])["layers"][0]["cells"], 5);
}

#[test]
fn info_lists_a_levels_ids() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.yaml"),
        "floors: [{id: a, edits: [rect: {from: [-1, 0], to: [-1, 2]}]}]",
    )
    .unwrap();
    let layer = &info(folder.path(), &["a.yaml"])["layers"][0];
    assert_eq!((&layer["id"], &layer["cells"]), (&json!("a"), &json!(3)));
    assert_eq!(layer["floor_ids"], json!(["hf:floor:v1:a:-1,0:-1,0:1x3"]));
    assert_eq!(layer["wall_ids"].as_array().unwrap().len(), 4);
}

#[test]
fn bad_input_exits_with_1_and_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    fs::create_dir(at.join("old")).unwrap();
    fs::write(at.join("old/level.glb"), "earlier").unwrap();
    for (name, text, message) in [
        (
            "a.yaml",
            "floors:\n  - celll: 2",
            "error: a.yaml:2:5: unknown key \"celll\"; the nearest is `cell`",
        ),
        ("a.hflevel", "HFLEVEL1\n{\"state\":", "error: a.hflevel:2:9: the file is cut short"),
        ("a.png", "floors: []", "error: a.png: byte 0: not a valid PNG"),
        ("a.doc", "", "error: a.doc: expected one of .yaml, .json"),
    ] {
        fs::write(at.join(name), text).unwrap();
        for out in ["old", "new"] {
            let output = run(at, &["bake", name, "-o", out]);
            assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
            assert!(
                output.stderr.starts_with(message.as_bytes()),
                "{}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
    assert!(!at.join("new").exists());
    assert_eq!(contents(at.join("old")), [("level.glb".to_owned(), b"earlier".to_vec())].into());
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        &["bake", "a.yaml"][..],
        &["info", "a.yaml", "--range", "0,1"],
        &["info", "a.png", "--at", "1"],
    ] {
        assert_eq!(run(Path::new("."), arguments).status.code(), Some(2));
    }
}

#[test]
fn the_manuals_level_builds_without_warnings() {
    let page = include_str!("../../../docs/level-file.md");
    let level = page.split("```").nth(1).unwrap().strip_prefix("yaml").unwrap();
    let file = hf_io::level::LevelFile::parse(level.into(), "manual").unwrap();
    let scene = file.build(&mut file.folder()).unwrap();
    assert_eq!((scene.warnings.len(), scene.connectors.len(), scene.scatter.len()), (0, 1, 1));
}
