use std::path::Path;
use std::process::{Command, Stdio};

use hf_grid::*;
use hf_io::hflevel::{Dialect, HfLevel};
use proptest::prelude::*;
use serde_json::Value;

fn level_of(layer: Layer) -> HfLevel {
    let mut layers = LayerStack::new();
    layers.add(layer).unwrap();
    HfLevel::new(layers)
}

/// Heightfields with the same heights may store them differently, so those are compared by reading.
fn contents(level: &HfLevel) -> Vec<(Layer, Vec<(u32, bool)>)> {
    let content = |(_, layer): (_, &Layer)| {
        let corners = CellRect::new([-110, -110], [110, 110]).cells();
        let ground = layer
            .heightmap()
            .map(|map| corners.map(|at| (map.height(at).to_bits(), map.is_hole(at))).collect());
        let mut flat = layer.clone();
        flat.set_heightmap(None);
        (flat, ground.unwrap_or_default())
    };
    level.layers.iter().map(content).collect()
}

fn body(plain_file: &[u8]) -> Value {
    serde_json::from_slice(plain_file.strip_prefix(b"HFLEVEL1\n").unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn what_loads_equals_memory_after_every_save_undo_and_region_size(
        steps in prop::collection::vec((0..9u8, [-100..100, -100..100]), 8), chunk_size in 3..40u32,
    ) {
        let (folder, mut layer) = (tempfile::tempdir().unwrap(), Layer::new("a \"b\""));
        let place = Transform::turned([0.3, 1.0, -7.0], 0.5).unwrap();
        layer.set_grid(PaintGrid::default().with_transform(place).with_cell_size(0.7).unwrap()).unwrap();
        layer.set_structure(Structure::default().with_ceiling(true).with_wall_height(2.4).unwrap()).unwrap();
        layer.set_chunk_size(chunk_size).unwrap();
        layer.set_heightmap(Some(Heightfield::flat(2.5).unwrap()));
        let (mut level, mut history, path) = (level_of(layer), History::new(), folder.path().join("a.hflevel"));
        let id = level.layers.active().unwrap();
        for (kind, at) in steps {
            let around = CellRect::from(at).grown(4);
            match kind {
                0 => _ = history.undo(&mut level.layers),
                1 | 2 => level.set_region_size([None, Some(64), Some(100)][at[0].rem_euclid(3) as usize]).unwrap(),
                _ => history.record(&mut level.layers, |layers| {
                    let layer = &mut layers[id];
                    layer.fill_rect(around.grown(if kind == 3 { 99 } else { 0 }), kind > 3).unwrap();
                    if kind > 3 {
                        layer.set_paint(at, CellPaint { material: kind, blend: [0, 9, 255] });
                        layer.set_wall_height(at, Some(1.1)).unwrap();
                        layer.set_opening(Edge { corner: at, along: Axis::Z }, Some(Opening::door(2.1).unwrap()));
                        layer.add_opening(Edge { corner: at, along: Axis::Z }, Opening::new(f32::from(kind) / 2.0, None).unwrap()).unwrap();
                    }
                    layer.edit_heightmap(|map| (map.set(at, [0.5, -0.5, 1e-7][usize::from(kind) % 3]).unwrap(), map.set_hole(at, true)));
                }),
            }
            prop_assert!(level.save(&path, Dialect::Exact).unwrap().is_empty());
            let read = HfLevel::read(&path).unwrap();
            prop_assert!(contents(&read) == contents(&level) && read.warnings.is_empty());
            let [ours, theirs] = [&level, &read].map(|level| level.encode(Dialect::Exact).unwrap());
            prop_assert!(ours.level == theirs.level && ours.regions == theirs.regions);
        }
    }
}

#[test]
fn keys_that_are_not_ours_pass_through_untouched() {
    let text = r#"{"future":1.50,"settings":{"sun":[1e3]},"state":{"brushes":[{"b":1, "a":2}],"paint_layers":[{"display_name":"Up","chunk_size":2,"chunks":[{"cx":0,"cy":0,"bits":[1],"wear":7}]}]}}"#;
    let saved = HfLevel::decode(format!("HFLEVEL1\n{text}").as_bytes())
        .unwrap()
        .encode(Dialect::Plain)
        .unwrap();
    for part in [
        r#""future":1.50"#,
        r#""sun":[1e3]"#,
        r#"[{"b":1, "a":2}]"#,
        r#""display_name":"Up""#,
        r#""wear":7"#,
    ] {
        assert!(String::from_utf8_lossy(&saved.level).contains(part), "{part}");
    }
}

#[test]
fn the_plain_dialect_has_no_slots_rounds_heights_and_says_so() {
    let mut layer = Layer::new("a");
    layer.fill_rect(CellRect::new([-2, 5], [1, 5]), true).unwrap();
    layer.set_heightmap(Some(Heightfield::from_pattern(|[x, _]| x as f32 + 1.0)));
    let files = level_of(layer).encode(Dialect::Plain).unwrap();
    assert_eq!(
        files.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "layer \"a\": for HammerForge 0.2.0, heights are kept only under the floor, in steps of 0.012 m, and those down to -1 m become 0"
        ]
    );
    assert_eq!(
        body(&files.level)["state"]["paint_layers"][0].get("terrain_slot_tints"),
        Some(&Value::Null)
    );
    let read = HfLevel::decode(&files.level).unwrap();
    assert_eq!(
        [-2, -1, 0, 1, 2].map(|x| read.layers.iter().next().unwrap().1.ground([x, 6])),
        [0.0, 0.0, 1.0, 2.0, 3.0]
    );
}

#[test]
fn a_newer_key_of_ours_and_a_region_that_was_not_read_are_refused() {
    let newer = br#"HFLEVEL1
    {"state": {"paint_layers": [{"heightforge": {"version": 2, "edges": 5}}]}}"#;
    assert!(HfLevel::decode(newer).unwrap_err().to_string().contains("from a newer Heightforge"));
    let index = br#"HFLEVEL1
    {"state": {"terrain_regions": {"regions": [{"x": 1, "y": 2}]}}}"#;
    assert!(
        HfLevel::decode(index)
            .unwrap()
            .encode(Dialect::Exact)
            .unwrap_err()
            .to_string()
            .contains("would be lost")
    );
}

/// Each of its four regions has `count` cells.
fn generation(count: i32) -> HfLevel {
    let mut layer = Layer::new("a");
    (0..4).for_each(|region| {
        _ = layer.fill_rect(CellRect::new([0, region * 64], [count - 1, region * 64]), true)
    });
    let mut level = level_of(layer);
    level.set_region_size(Some(64)).unwrap();
    level
}

#[test]
fn every_file_is_whole_after_a_process_is_killed_while_it_saves() {
    if let Some(path) = std::env::var_os("HF_SAVE_UNTIL_KILLED") {
        return (0..100_000).for_each(|round| {
            _ = generation(20 + round % 2 * 20).save(&path, Dialect::Exact).unwrap()
        });
    }
    for delay in 0..8 {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.hflevel");
        let mut saver = Command::new(std::env::current_exe().unwrap());
        let saver = saver.arg("is_killed").env("HF_SAVE_UNTIL_KILLED", &path).stdout(Stdio::null());
        let mut saver = saver.spawn().unwrap();
        while !path.exists() {
            assert!(saver.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_millis(delay * 3));
        saver.kill().and_then(|()| saver.wait()).unwrap();
        let level = HfLevel::read(&path).unwrap();
        let cells = level.layers.iter().next().unwrap().1.cells();
        assert!((0..4).all(|region| {
            [20, 40].contains(&cells.iter().filter(|at| at[1] == region * 64).count())
        }));
    }
}

#[test]
#[ignore = "needs HF_TEST_DATA"]
fn the_plugins_own_levels_are_saved_whole() {
    let data = Path::new(&std::env::var_os("HF_TEST_DATA").expect("HF_TEST_DATA is not set"))
        .join("hflevel");
    for (name, dialect) in [
        ("layers", Dialect::Exact),
        ("layers_compressed", Dialect::Exact),
        ("regions", Dialect::Exact),
        ("regions", Dialect::Plain),
    ] {
        let (folder, name) = (tempfile::tempdir().unwrap(), format!("{name}.hflevel"));
        let level = HfLevel::read(data.join(&name)).unwrap();
        assert!(level.save(folder.path().join(&name), dialect).unwrap().is_empty());
        assert!(
            contents(&HfLevel::read(folder.path().join(&name)).unwrap()) == contents(&level),
            "{name}"
        );
    }
    let theirs = body(&std::fs::read(data.join("regions.hflevel")).unwrap());
    let ours = HfLevel::read(data.join("regions.hflevel")).unwrap().encode(Dialect::Plain).unwrap();
    // One of the plugin's eight has nothing but empty chunks.
    assert_eq!((ours.regions.len(), &body(&ours.level)["settings"]), (7, &theirs["settings"]));
}
