//! The files of `v1/` are frozen: they are never edited, and every release opens them whole.

use std::path::{Path, PathBuf};
use std::process::Command;

use hf_grid::{Axis, Edge, HeightSource};
use hf_io::hflevel::HfLevel;
use hf_io::level::LevelFile;
use serde_json::{Value, json};

const LEVELS: [&str; 8] = [
    "banks.level.json",
    "bays.level.json",
    "everything.level.json",
    "hut.level.json",
    "land.level.json",
    "options.level.json",
    "snapshots.level.json",
    "works.level.json",
];

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("v1").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(frozen(name)).unwrap()
}

#[test]
fn every_result_has_its_golden_hash_on_any_number_of_threads() {
    for threads in ["1", "2", "7"] {
        let output = Command::new(env!("CARGO_BIN_EXE_hf-conformance"))
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
    }
}

#[test]
fn the_files_use_every_kind_of_edit_and_layer() {
    let used = LEVELS.map(text).concat() + &text("recipes.json");
    let [level, forge] = [hf_level::Level::schema(), hf_forge::Recipe::schema()]
        .map(|text| serde_json::from_str::<Value>(&text).unwrap());
    let choices =
        |schema: &Value, name: &str| schema["$defs"][name]["oneOf"].as_array().unwrap().clone();
    let edits = ["TerrainEdit", "FloorEdit", "SolidDef"]
        .map(|list| choices(&level, list))
        .concat()
        .into_iter()
        .map(|one| one["required"][0].clone());
    let layers =
        choices(&forge, "Layer").into_iter().map(|one| one["properties"]["type"]["const"].clone());
    let names: Vec<_> = edits.chain(layers).collect();
    assert!(names.len() > 35 && names.iter().all(Value::is_string));
    assert_eq!(names.iter().find(|name| !used.contains(&name.to_string())), None);
}

#[test]
fn the_file_reader_gives_the_documents_that_were_hashed() {
    for name in LEVELS {
        assert_eq!(
            LevelFile::read(frozen(name)).unwrap().level(),
            &serde_json::from_str(&text(name)).unwrap()
        );
    }
    for (name, recipe) in
        serde_json::from_str::<serde_json::Map<_, _>>(&text("recipes.json")).unwrap()
    {
        let file = hf_io::forge::RecipeFile::parse(recipe.to_string().into(), name).unwrap();
        assert_eq!(file.recipe(), &serde_json::from_value(recipe).unwrap());
    }
}

#[test]
fn a_palette_and_a_style_open_whole() {
    let palette = hf_io::forge::read_palette(frozen("moss.palette.yaml")).unwrap();
    assert_eq!(
        json!(palette.stops().iter().map(|stop| stop.color().to_string()).collect::<Vec<_>>()),
        json!(["1e3822", "4e6b2d", "9fa847"])
    );
    let kit = hf_io::kit::read_style(frozen("timber.style.yaml")).unwrap();
    assert_eq!(kit.ids().flat_map(|id| kit.piece(id)).count(), 53);
}

#[test]
fn an_hflevel_opens_whole() {
    let level = HfLevel::read(frozen("yard.hflevel")).unwrap();
    let (_, layer) = level.layers.iter().next().unwrap();
    assert!(level.warnings.is_empty() && layer.structure().ceiling());
    assert_eq!(
        (layer.name(), layer.cells().len(), layer.grid().cell_size()),
        ("yard", 71 * 4, 0.5)
    );
    assert_eq!((layer.paint([1, 1]).blend, layer.wall_height([2, 0])), ([9, 0, 255], Some(1.25)));
    let (map, edge) =
        (layer.heightmap().unwrap(), layer.edge(Edge { corner: [3, 1], along: Axis::Z }));
    assert_eq!((map.height([65, 2]), map.height([0, 0]), map.is_hole([4, 2])), (-0.1, 2.5, true));
    assert!(edge.partition && edge.opening.unwrap().height() == Some(2.1));
}
