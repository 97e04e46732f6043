//! Each limit, raised by `--limit`.

use std::fs::{self, File};
use std::path::Path;

use hf_grid::{Limit, Limits};

use crate::support::{folder_with, status_and_text, succeed, words};

/// Writes input that is past a limit by default. Gives the command that reads it and, where letting it
/// in is quick, a value that does so with what the command then says.
fn input_past(limit: Limit, folder: &Path) -> (&'static str, Option<(&'static str, &'static str)>) {
    let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    let zeros =
        |name: &str, length| File::create(folder.join(name)).unwrap().set_len(length).unwrap();
    let level = |text: &str, raised| {
        write("a.yaml", text);
        ("info a.yaml", raised)
    };
    let list = |key: &str, count: usize, keys: &str| {
        let items: String = (0..count).map(|n| format!("  - {{id: n{n}{keys}}}\n")).collect();
        format!("{key}:\n{items}")
    };
    match limit.name() {
        "file-bytes" => {
            write("a.hflevel", "HFLEVEL1C 3000000000\nx");
            ("info a.hflevel", Some(("4e9", "of 3000000000 bytes were inflated")))
        }
        "text-bytes" => {
            zeros("a.yaml", 70_000_000);
            ("info a.yaml", Some(("8e7", "not UTF-8")))
        }
        "nesting" => {
            let nested = "[".repeat(40) + &"]".repeat(40);
            level(
                &format!("objects: [{{at: [0, 0], y: 0, props: {{a: {nested}}}}}]"),
                Some(("64", "0 layers")),
            )
        }
        "pixels" => {
            write("a.asc", "ncols 20000\nnrows 20000\n1 2 3");
            level(
                "terrain: {edits: [{heightmap: {file: a.asc}}]}",
                Some(("5e8", "3 values are not")),
            )
        }
        "samples" => level("terrain: {bounds: [0, 0, 7000, 7000]}", None),
        "layers" => level(&list("floors", 1100, ""), Some(("2e3", "1100 layers"))),
        "chunks" => level(
            "floors: [{chunk_size: 4, edits: [{rect: {from: [0, 0], to: [2999, 2999]}}]}]",
            None,
        ),
        "squares" => {
            let rows = format!("{}\\n", "#".repeat(16)).repeat(16);
            level(
                &list("buildings", 65, &format!(", at: [0, 0], storeys: 8, plan: \"{rows}\"")),
                None,
            )
        }
        "instances" => {
            level("terrain: {bounds: [0, 0, 512, 512]}\nscatter: [{model: rock, density: 9}]", None)
        }
        "includes" => {
            write("b.yaml", &list("include", 130, ", file: c.yaml"));
            write("c.yaml", "version: 1");
            level(&list("include", 130, ", file: b.yaml"), None)
        }
        "vertices" => {
            let nodes = vec!["{}"; 66_000].join(",");
            write(
                "a.gltf",
                &format!(
                    r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}], "scenes": [{{}}]}}"#
                ),
            );
            level("objects: [{at: [0, 0], y: 0, model: a.gltf}]", Some(("2e7", "no nodes")))
        }
        "stamps" => {
            let path = "[[0, 0], [60000, 0], [0, 0], [60000, 0]]";
            level(
                &format!(
                    "terrain: {{edits: [{{raise: {{by: 1, path: {path}, brush: {{radius: 0.5}}}}}}]}}"
                ),
                None,
            )
        }
        "work" => level(
            "terrain: {bounds: [0, 0, 6000, 6000], edits: [{thermal: {iterations: 10000}}]}",
            None,
        ),
        other => panic!("{other} has no test"),
    }
}

#[test]
fn each_limit_is_named_with_its_flag_and_is_raised_by_that() {
    for &limit in Limit::ALL {
        let (folder, name) = (tempfile::tempdir().unwrap(), limit.name());
        let (command, enough) = input_past(limit, folder.path());
        let run = |value: &str| {
            status_and_text(folder.path(), &words(&format!("{command} --limit {name}={value}")))
        };
        let barely = Limits::default().get(limit) + 1;
        let (status, text) = run(&barely.to_string());
        let expected = format!("{barely} (`{name}`)");
        assert!(status == 1 && text.contains(&expected), "{name}: {text}");
        assert!(text.contains(&format!("\nhint: --limit {name}=N raises it")), "{name}: {text}");
        if let Some((value, then)) = enough {
            let text = run(value).1;
            assert!(text.contains(then) && !text.contains("hint:"), "{name}: {text}");
        }
    }
}

#[test]
fn what_a_raised_limit_lets_in_is_written_too() {
    let nested = "[".repeat(40) + &"]".repeat(40);
    let folder = folder_with(&format!("objects: [{{at: [0, 0], y: 0, props: {{a: {nested}}}}}]"));
    succeed(folder.path(), &words("convert a.yaml b.json --limit nesting=64"));
    succeed(folder.path(), &words("bake b.json -o out --only level --limit nesting=64"));
    let glb = fs::read(folder.path().join("out/level.glb")).unwrap();
    assert!(String::from_utf8_lossy(&glb).contains(&nested));
}
