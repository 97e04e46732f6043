use base64::Engine;
use hf_grid::Layer;
use hf_io::hflevel::HfLevel;
use proptest::prelude::*;
use serde_json::{Value, json};

fn plain(body: &Value) -> Vec<u8> {
    format!("HFLEVEL1\n{body}").into_bytes()
}

fn compressed(body: &Value) -> Vec<u8> {
    let text = body.to_string();
    [
        format!("HFLEVEL1C {}\n", text.len()).into_bytes(),
        miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 6),
    ]
    .concat()
}

fn level_of(layer: Value) -> Value {
    json!({"version": 2, "state": {"paint_layers": [layer]}})
}

fn first_layer(level: &HfLevel) -> Layer {
    level.layers.iter().next().unwrap().1.clone()
}

fn read(layer: Value) -> Layer {
    first_layer(&HfLevel::decode(&plain(&level_of(layer))).unwrap())
}

fn floats(width: u32, values: &[f32]) -> String {
    let count = values.len() as u32;
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let frame =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let header = [1, width, count / width, count * 4].map(u32::to_le_bytes);
    base64::engine::general_purpose::STANDARD
        .encode([b"HFHM", header.as_flattened(), &frame].concat())
}

fn rich_level() -> Value {
    level_of(json!({
        "id": "a", "chunk_size": 3.0, "height_scale": 2, "heightmap_b64": floats(2, &[0.5, 2.5, -0.5, 1.0]),
        "grid": {"cell_size": 0.5, "origin": {"__hf_type": "Vector3", "value": [1, 2, 3]}, "basis": {"__hf_type": "Other"}},
        "terrain_slot_paths": null, "terrain_slot_tints": [{"__hf_type": "Color", "value": "#ff8040bf"}],
        "wall_heights": [{"x": -3, "y": 0, "height": 5}],
        "height_chunks": [{"cx": 1, "cy": 0, "heights": floats(3, &[9.0; 9])}],
        "chunks": [{"cx": -1, "cy": 0, "bits": [3.0, 1], "material_ids": [0, 7, 0, 0, 0, 0, 0, 0, 0], "blend_weights": []}],
    }))
}

#[test]
fn plain_and_compressed_files_give_every_key() {
    for file in [plain(&rich_level()), compressed(&rich_level())] {
        let layer = first_layer(&HfLevel::decode(&file).unwrap());
        assert_eq!(layer.cells().iter().collect::<Vec<_>>(), [[-3, 0], [-2, 0], [-1, 2]]);
        assert_eq!((layer.paint([-2, 0]).material, layer.wall_height([-3, 0])), (7, Some(5.0)));
        assert_eq!(layer.grid().cell_centre([0, 0]), [1.25, 2.0, 3.25]);
        assert_eq!(layer.slots().each_ref().map(|slot| slot.tint()[0]), [0xff, 0x8c, 0x73, 0x80]);
        let heights =
            [[0, 0], [-1, 0], [2, 1], [3, 0], [5, 2], [6, 0]].map(|corner| layer.ground(corner));
        assert_eq!(heights, [1.0, 5.0, -1.0, 18.0, 18.0, 1.0]);
    }
}

#[test]
fn an_origin_clamps_the_image_instead_of_repeating_it() {
    let layer = read(
        json!({"heightmap_b64": floats(3, &[1.0, 2.0, 3.0]), "heightmap_origin": [1, 0], "height_scale": 1}),
    );
    assert_eq!([-9, 1, 2, 3, 9].map(|x| layer.ground([x, 4])), [2.0, 2.0, 3.0, 1.0, 1.0]);
}

#[test]
fn noise_is_never_flat_and_wins_over_the_image() {
    let mut seen = Vec::new();
    for kind in 0..6 {
        let layer = read(
            json!({"heightmap_noise": {"type": kind, "seed": 7}, "heightmap_b64": floats(1, &[5.0])}),
        );
        let heights = [[3, 4], [40, -70], [-900, 15]].map(|corner| layer.ground(corner));
        assert!(
            heights[0] != heights[1]
                && heights.iter().all(|h| (0.0..=10.0).contains(h))
                && !seen.contains(&heights)
        );
        seen.push(heights);
    }
    let defaults = read(json!({"heightmap_noise": {}}));
    let spelled_out =
        read(json!({"heightmap_noise": {"type": 1, "frequency": 0.01, "octaves": 4, "seed": 0}}));
    assert_eq!(defaults.ground([31, 17]), spelled_out.ground([31, 17]));
    assert_ne!(defaults.ground([31, 17]), defaults.ground([0, 0]));
}

#[test]
fn regions_are_found_by_name_and_a_damaged_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (path, regions) =
        (folder.path().join("my.map.hflevel"), folder.path().join("my.map.hfregions"));
    let mut level = level_of(json!({"id": "a", "chunk_size": 1}));
    level["state"]["terrain_regions"] = json!({"regions": [{"x": 5, "y": 5}]});
    std::fs::write(path.with_added_extension("previous"), plain(&level)).unwrap();
    std::fs::create_dir(&regions).unwrap();
    let region = json!({"layers": [{"id": "gone", "chunks": [{}]}, {"id": "a", "chunks": [{"cx": -4, "bits": [1]}]}]});
    std::fs::write(regions.join("region_-1_0.hfr"), compressed(&region)).unwrap();
    std::fs::write(regions.join("region_0_0.hfr.writing"), "half").unwrap();

    let read = HfLevel::read(&path).unwrap();
    assert!(first_layer(&read).cells().contains([-4, 0]));
    assert!(
        read.warnings[0].to_string().contains("backup")
            && read.warnings[1].to_string().contains("region_5_5.hfr")
    );
    std::fs::write(regions.join("region_0_0.hfr"), "HFLEVEL1\n{").unwrap();
    assert!(
        HfLevel::read(&path)
            .unwrap_err()
            .to_string()
            .ends_with("region_0_0.hfr:2:1: the file is cut short")
    );
}

#[test]
fn the_settings_ask_for_connectors() {
    let layer = |id, x, y| json!({"id": id, "chunk_size": 4, "grid": {"layer_y": y}, "chunks": [{"cx": x, "bits": [255, 255]}]});
    let mut level = json!({"state": {"paint_layers": [layer("a", 0, 0), layer("b", 1, 1)]}});
    assert_eq!(HfLevel::decode(&plain(&level)).unwrap().connectors().len(), 0);
    level["settings"] = json!({"bake_auto_connectors": true});
    assert_eq!(HfLevel::decode(&plain(&level)).unwrap().connectors().len(), 1);
}

#[test]
fn bad_files_say_where_and_why() {
    for (file, message) in [
        (b"{}".to_vec(), "line 1, column 1: not a HammerForge file"),
        (b"HFLEVEL1C 99999999999\nx".to_vec(), "past the limit of"),
        (plain(&json!({"state": 1, "version": 3})), "version 3 is from a newer HammerForge"),
        (
            plain(&level_of(json!({"chunk_size": 1e9}))),
            "state.paint_layers[0]: chunk size must be from 1 to 256",
        ),
        (
            plain(&level_of(json!({"chunks": [{"bits": [1]}]}))),
            "chunks[0]: bits: a chunk of 32 by 32 cells needs 128 bytes, got 1",
        ),
        (
            plain(&level_of(json!({"chunks": [{"bits": [256]}]}))),
            "expected a byte from 0 to 255, got 256",
        ),
        (plain(&level_of(json!({"chunks": [{"cx": 2e9}]}))), "cells from the origin"),
        (
            plain(&level_of(json!({"heightmap_b64": floats(1, &[f32::NAN])}))),
            "heightmap_b64: height must be",
        ),
        (
            plain(&level_of(json!({"heightmap_noise": {"type": 9}}))),
            "heightmap_noise: type must be from 0 to 5, got 9",
        ),
    ] {
        let error = HfLevel::decode(&file).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn every_truncation_is_refused() {
    for file in [plain(&rich_level()), compressed(&rich_level())] {
        (0..file.len()).for_each(|length| assert!(HfLevel::decode(&file[..length]).is_err()));
    }
}

proptest! {
    #[test]
    fn a_changed_byte_gives_a_finite_level_or_an_error(at: prop::sample::Index, byte in prop::sample::select(&b"019-e.A\"[}"[..])) {
        let mut file = plain(&rich_level());
        *at.get_mut(&mut file) = byte;
        if let Ok(level) = HfLevel::decode(&file) {
            prop_assert!(level.layers.iter().all(|(_, layer)| layer.ground([1, 1]).is_finite()));
        }
    }
}
