//! `hforge kit` and `hforge check`, run as a user would run them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::status_and_text as hforge;

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn with_json(glb: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let (text, rest) =
        glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    let mut root = serde_json::from_slice(text).unwrap();
    change(&mut root);
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [all, json] = [20 + text.len() + rest.len(), text.len()].map(|n| (n as u32).to_le_bytes());
    [&glb[..8], &all, &json, b"JSON", &text, rest].concat()
}

#[test]
fn the_kit_is_the_same_twice_and_passes_the_check_until_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) =
        (folder.path(), |name: String| fs::read(folder.path().join(name)).unwrap());
    assert_eq!(["a", "b"].map(|out| hforge(folder, &["kit", "-o", out]).0), [0, 0]);
    let files = names(&folder.join("a"));
    assert!(files.iter().all(|name| read(format!("a/{name}")) == read(format!("b/{name}"))));
    assert_eq!(files.iter().filter(|name| name.starts_with("wall")).count(), 7 * 4);
    let door: Value = serde_json::from_slice(&read("a/wall_door.json".into())).unwrap();
    assert_eq!(
        door["colliders"][1],
        json!({"shape": "box", "centre": [-1.375, 2.0, -0.01], "size": [0.25, 4.0, 0.32]})
    );

    let meshes = files.iter().map(String::as_str).filter(|name| name.ends_with(".glb"));
    let (status, text) =
        hforge(&folder.join("a"), &Vec::from_iter(["check"].into_iter().chain(meshes)));
    assert_eq!((status, text.matches(": kept").count()), (0, files.len() / 4 * 3), "{text}");

    type Damage = fn(&mut Value);
    fn attributes(root: &mut Value) -> &mut serde_json::Map<String, Value> {
        root["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap()
    }
    fn accessor<'a>(root: &'a mut Value, pointer: &str) -> &'a mut Value {
        let index = root["meshes"][0]["primitives"][0].pointer(pointer).unwrap().as_u64().unwrap();
        &mut root["accessors"][index as usize]
    }
    fn copy(root: &mut Value, from: &str, to: &str) {
        let accessor = attributes(root)[from].clone();
        attributes(root).insert(to.into(), accessor);
    }
    let damages: [(Damage, &str); 9] = [
        (|root| copy(root, "POSITION", "_PIVOT"), "must not have the attribute _PIVOT"),
        (|root| copy(root, "COLOR_0", "COLOR_1"), "must not have the attribute COLOR_1"),
        (|root| copy(root, "TEXCOORD_4", "TEXCOORD_3"), "must be zero"),
        (|root| copy(root, "TEXCOORD_2", "TEXCOORD_1"), "cover no area"),
        (|root| copy(root, "NORMAL", "COLOR_0"), "four normalized unsigned bytes"),
        (|root| _ = attributes(root).remove("TEXCOORD_5"), "TEXCOORD_5 must be two floats"),
        (|root| accessor(root, "/indices")["count"] = 300.into(), "open edge at"),
        (|root| root["nodes"][0]["extras"]["lod"] = 2.into(), "past the budget of 60"),
        (|root| root["nodes"][0]["extras"]["piece"]["cable_points"] = json!([]), "0 cable points"),
    ];
    for (damage, finding) in damages {
        fs::write(folder.join("bad.glb"), with_json(&read("a/wall_door.glb".into()), damage))
            .unwrap();
        let (status, text) = hforge(folder, &["check", "bad.glb"]);
        assert!(status == 1 && text.contains(finding), "{finding}: {text}");
    }
}

#[test]
fn a_bad_style_is_refused_at_its_line_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (
            "walls:\n  thicknes: 0.2",
            "my.style.yaml:2:3: unknown key \"thicknes\"; the nearest is `thickness`",
        ),
        (
            "openings:\n  door: {width: 2.9, height: 3}",
            "my.style.yaml:2:3: openings.door: it reaches 1.45 m",
        ),
        (
            "domes: 3\nversion: 2",
            "my.style.yaml:2:1: version: this style has version 2, which is newer",
        ),
    ];
    for (text, message) in cases {
        fs::write(folder.path().join("my.style.yaml"), text).unwrap();
        let (status, text) = hforge(folder.path(), &["kit", "my.style.yaml", "-o", "out"]);
        assert!(status == 1 && text.contains(message), "{text}");
    }
    assert_eq!(names(folder.path()), ["my.style.yaml"]);
    assert!(
        hforge(folder.path(), &["kit", "gothic", "-o", "out"])
            .1
            .contains("greybox, steampunk, timber")
    );
}

#[test]
fn buildings_are_baked_merged_or_as_pieces_and_with_channels_only_if_asked() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("plain.style.yaml"), "version: 1").unwrap();
    let level = "buildings:\n  - {id: hut, style: plain.style.yaml, plan: '###', windows: 0}";
    fs::write(folder.join("a.level.yaml"), level).unwrap();
    for flags in [&[][..], &["--pieces"], &["--channels"], &["--pieces", "--channels"]] {
        let bake = ["bake", "a.level.yaml", "--preview-width", "64", "--no-lods", "-o", "."];
        assert_eq!(hforge(folder, &[&bake, flags].concat()).0, 0);
        for file in ["level.glb", "buildings.lod1.glb", "buildings.lod2.glb"] {
            with_json(&fs::read(folder.join(file)).unwrap(), |root| {
                let all = root["meshes"].as_array().unwrap().iter();
                let (leaves, meshes): (Vec<_>, Vec<_>) =
                    all.partition(|mesh| mesh["name"] == "door_leaf");
                assert_eq!(leaves.len(), usize::from(file == "level.glb"));
                let attributes = &meshes[0]["primitives"][0]["attributes"];
                let has = ["COLOR_0", "TEXCOORD_5"].map(|name| attributes[name].is_u64());
                assert_eq!(has, [flags.contains(&"--channels"); 2]);
                let (meshes, nodes) = (meshes.len(), root["nodes"].as_array().unwrap().len());
                assert!(if flags.contains(&"--pieces") { nodes > 2 * meshes } else { meshes == 1 });
            });
            assert_eq!(hforge(folder, &["check", file]).0, 0);
        }
    }
    let schema: Value = serde_json::from_str(&hforge(folder, &["schema", "style"]).1).unwrap();
    assert!(schema["properties"]["parts"].is_object());
}

#[test]
fn a_baked_level_passes_the_check_and_is_no_piece() {
    let folder = tempfile::tempdir().unwrap();
    let house = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/house.level.yaml");
    assert_eq!(hforge(folder.path(), &["bake", house, "--preview-width", "64", "-o", "."]).0, 0);
    let (status, text) = hforge(folder.path(), &["check", "level.glb"]);
    assert!(status == 0 && text.contains("floors: ") && !text.contains("contract"), "{text}");
    let (status, text) = hforge(folder.path(), &["check", "preview.png"]);
    assert!(status == 1 && text.contains("this is not a .glb or a .gltf"), "{text}");
}

#[test]
fn a_turned_room_of_several_chunks_passes_the_check_far_from_the_origin() {
    for at in [300, -30_000] {
        let folder = tempfile::tempdir().unwrap();
        let level = format!(
            "floors: [{{at: [{at}, 300], angle: 30, edits: [rect: {{from: [0, 0], to: [39, 7]}}]}}]"
        );
        std::fs::write(folder.path().join("a.yaml"), level).unwrap();
        assert_eq!(hforge(folder.path(), &["bake", "a.yaml", "--only", "level", "-o", "."]).0, 0);
        let (status, text) = hforge(folder.path(), &["check", "level.glb"]);
        assert_eq!(status, 0, "{text}");
    }
}

#[test]
fn baked_occlusion_is_read_by_the_second_uvs_and_is_kept_from_godot() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.yaml"), "buildings: [{style: greybox, plan: '#'}]").unwrap();
    for (flags, is_shaded) in [(&[][..], true), (&["--for", "godot"], false)] {
        let bake = ["bake", "a.yaml", "--only", "level", "-o", "."];
        assert_eq!(hforge(folder.path(), &[&bake, flags].concat()).0, 0);
        with_json(&fs::read(folder.path().join("level.glb")).unwrap(), |root| {
            let mut materials = root["materials"].as_array().unwrap().iter();
            assert_eq!(materials.any(|one| one["occlusionTexture"]["texCoord"] == 1), is_shaded);
        });
    }
}
