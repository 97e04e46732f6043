//! What the manual tells a new user to do.

use std::fs;

use crate::support::*;

/// Each YAML block is added to the file that it names, each diff is applied, and each command is run.
#[test]
fn every_step_of_the_tutorial_works_without_a_warning() {
    let (folder, page) = (tempfile::tempdir().unwrap(), include_str!("../../../docs/tutorial.md"));
    for (title, body) in
        page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        let (kind, name) = title.split_once(' ').unwrap_or((title, ""));
        let (path, lines) = (folder.path().join(name), body.lines().collect::<Vec<_>>());
        let mut text = fs::read_to_string(&path).unwrap_or_default();
        match kind {
            "yaml" => text += body,
            "diff" => {
                for pair in lines.chunks(2) {
                    assert!(text.contains(&pair[0][1..]), "{pair:?}");
                    text = text.replace(&pair[0][1..], &pair[1][1..]);
                }
            }
            _ => {
                for output in lines.iter().map(|line| run(folder.path(), &words(line)[1..])) {
                    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
                }
                continue;
            }
        }
        fs::write(path, text).unwrap();
    }
    let glb = fs::read(folder.path().join("game/level.glb")).unwrap();
    assert!(node_names(&glb).contains(&"building:farmhouse".into()));
    assert!(
        glb_json(&glb)["materials"].as_array().unwrap().iter().any(|one| one["name"] == "cobbles")
    );
    if let Some(picture) = std::env::var_os("TUTORIAL_PICTURE") {
        fs::copy(folder.path().join("out/preview.png"), picture).unwrap();
    }
}

#[test]
fn the_island_bakes_without_a_warning_and_the_same_once_its_rivers_and_road_are_written() {
    let (folder, page) =
        (tempfile::tempdir().unwrap(), include_str!("../../../docs/landscapes.md"));
    let block = |kind: &str| page.split(kind).nth(1).unwrap().split("```").next().unwrap();
    // Coarser ground keeps the test quick.
    let level = block("```yaml\n").replace("spacing: 2", "spacing: 8");
    fs::write(folder.path().join("island.level.yaml"), level).unwrap();
    succeed(folder.path(), &words(block("```sh\n").trim())[1..]);
    let [found, written] = ["island", "edited"].map(|name| {
        let output = run(folder.path(), &words(&format!("convert {name}.level.yaml {name}.r32")));
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        fs::read(folder.path().join(format!("{name}.r32"))).unwrap()
    });
    let text = fs::read_to_string(folder.path().join("edited.level.yaml")).unwrap();
    assert!(found == written && text.contains("streams.river_") && !text.contains("find"));
}

#[test]
fn a_new_folder_has_a_level_that_opens_and_keeps_what_was_there() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("game")).unwrap();
    fs::write(folder.path().join("game/village.level.yaml"), "# Mine.").unwrap();
    assert!(succeed(folder.path(), &words("new game")).starts_with("Wrote "));
    assert_eq!(fs::read(folder.path().join("game/village.level.yaml")).unwrap(), b"# Mine.");
    assert!(
        info(folder.path(), &["game/house.level.yaml"])["layers"][0]["cells"].as_u64() > Some(100)
    );
}
