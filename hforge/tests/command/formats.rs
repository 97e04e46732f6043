//! Other tools' files, through the command.

use serde_json::Value;

use crate::support::*;

#[test]
fn sixteen_bit_levels_stay_as_they_are_through_tiles_and_back() {
    let folder = tempfile::tempdir().unwrap();
    let levels: Vec<u8> = (0..15u16).flat_map(|n| (n * n * 37 + 1).to_le_bytes()).collect();
    std::fs::write(folder.path().join("a.RAW"), &levels).unwrap();
    assert_eq!(
        succeed(
            folder.path(),
            &[
                "convert",
                "a.RAW",
                "t.png",
                "--size",
                "5x3",
                "--range",
                "-20,320.574",
                "--tile",
                "3"
            ]
        ),
        "Wrote 2 tiles beside t.png: 3 by 3 samples, 1 by 1 m apart; 0 is -20 m and 65535 is 320.574 m\n"
    );
    succeed(folder.path(), &["convert", "t_x{x}_y{y}.png", "b.r16"]);
    assert_eq!(std::fs::read(folder.path().join("b.r16")).unwrap(), levels);
}

#[test]
fn a_plan_converts_to_a_level_with_the_same_cells() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.txt"), "...\r\n.##\r\n #\r\n").unwrap();
    succeed(folder.path(), &["convert", "a.txt", "a.level.yaml"]);
    succeed(folder.path(), &["convert", "a.level.yaml", "a.json"]);
    let [plan, yaml, json] =
        ["a.txt", "a.level.yaml", "a.json"].map(|name| info(folder.path(), &[name]));
    assert!(plan == yaml && plan == json && plan["layers"][0]["cells"] == 3);
}

#[test]
fn a_palette_keeps_its_colours_through_every_format() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.HEX"), "#00ff80\r\n102030\r\n000123\r\n").unwrap();
    for step in [
        "a.HEX b.gpl",
        "b.gpl c.palette.yaml",
        "c.palette.yaml d.palette.yaml",
        "d.palette.yaml e.hex",
    ] {
        assert!(
            succeed(folder.path(), &words(&format!("convert {step}"))).ends_with(": 3 colours\n")
        );
    }
    assert_eq!(std::fs::read(folder.path().join("e.hex")).unwrap(), b"00ff80\n102030\n000123\n");
    assert_eq!(run(folder.path(), &words("convert e.hex e.png")).status.code(), Some(2));
}

#[test]
#[ignore = "needs HF_TEST_DATA"]
fn real_heightmaps_and_plans_have_their_true_values_and_bake() {
    let data = test_data();
    let manifest: Value =
        serde_json::from_slice(&std::fs::read(data.join("manifest.json")).unwrap()).unwrap();
    let (out, mut checked) = (tempfile::tempdir().unwrap(), 0);
    for entry in manifest["files"].as_array().unwrap() {
        let (name, mut truth) = (entry["file"].as_str().unwrap(), &entry["truth"]);
        let mut arguments = vec![name];
        if name.ends_with("_be.raw") {
            arguments.extend(["--size", "125x200", "--big-endian"]);
        } else if let Some(declared) = truth.get("if_minus_32768_is_void") {
            arguments.extend(["--nodata", "-32768"]);
            truth = declared;
        }
        if let Some(layers) = truth.get("tile_layers").or(truth.get("int_grids")) {
            let true_cells =
                |layer: &Value| layer.get("nonzero").unwrap_or(&layer["counts"]["1"]).clone();
            let found = info(&data, &arguments);
            let cells =
                found["layers"].as_array().unwrap().iter().map(|layer| layer["cells"].clone());
            let mut right: Vec<_> = layers.as_array().unwrap().iter().map(true_cells).collect();
            // The levels of this project are one floor.
            if name.ends_with(".ldtk") {
                right = vec![right.iter().filter_map(Value::as_u64).sum::<u64>().into()];
            }
            assert!(cells.eq(right), "{name}");
        } else if let Some(samples) =
            truth["samples"].as_array().filter(|_| !name.ends_with("patch_rgba8.png"))
        {
            let places: Vec<_> =
                samples.iter().map(|at| format!("--at={},{}", at["x"], at["y"])).collect();
            let found = info(
                &data,
                &[arguments.clone(), places.iter().map(String::as_str).collect()].concat(),
            );
            let keys =
                ["width", "height", "min", "max", "mean"].map(|key| (&found[key], &truth[key]));
            let values = samples
                .iter()
                .enumerate()
                .map(|(at, sample)| (&found["samples"][at], &sample["value"]));
            for (ours, theirs) in
                keys.into_iter().chain(values).chain([(&found["nodata"], &truth["nodata_count"])])
            {
                let (ours, theirs) = (ours.as_f64().unwrap(), theirs.as_f64().unwrap());
                assert!(
                    (ours - theirs).abs() <= theirs.abs() * 1e-6,
                    "{name}: {ours} for {theirs}"
                );
            }
        } else {
            continue;
        }
        // The larger ones are PNG and EXR, like others here, or take long without optimization.
        if truth["width"].as_u64().is_none_or(|width| width <= 256) {
            let bake = ["bake", "--preview-width", "64", "-o", out.path().to_str().unwrap()];
            succeed(&data, &[&bake, &arguments[..]].concat());
        }
        checked += 1;
    }
    assert_eq!(checked, 31);
}

#[test]
fn a_likely_slip_is_named() {
    let folder = folder_with("terrain: {bounds: [0, 0, 8, 8]}");
    std::fs::write(
        folder.path().join("h.png"),
        hf_io::png::encode_gray16(2, &[0, 1, 2, 3]).unwrap(),
    )
    .unwrap();
    for (line, status, wanted) in [
        ("convert h.png h.exr", 0, "taken as 0 to 100 m"),
        ("bake a.yaml -o level.glb", 2, "-o names a folder"),
        ("bake a.yaml -o out --spacing 2", 2, "Usage: hforge bake"),
        ("tile a.level.yaml -o a.png", 1, "this is a level, for `hforge bake`"),
    ] {
        let output = run(folder.path(), &words(line));
        let text = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && text.contains(wanted), "{line}: {text}");
    }
}
