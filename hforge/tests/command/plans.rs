//! A plan lies where its editor shows it, whether it is baked alone, converted, or named by a level.

use std::path::Path;

use hf_io::level::LevelFile;
use hf_level::{Document, LiveScene, Scene};
use serde_json::{Value, json};

/// A floor's name, its `y`, and the least and greatest x and z of its cells.
type Extent = (String, f32, [f32; 4]);

fn extents(scene: &Scene) -> Vec<Extent> {
    let extent = |layer: &hf_grid::Layer| {
        let (grid, cells) = (layer.grid(), layer.cells().bounds().unwrap());
        let [low, high] =
            [cells.min(), cells.max().map(|at| at + 1)].map(|at| grid.corner(at).origin());
        (layer.name().to_owned(), grid.y(), [low[0], low[2], high[0], high[2]].map(|at| at as f32))
    };
    scene.layers.iter().map(|(_, layer)| extent(layer)).collect()
}

fn hforge(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let run = std::process::Command::new(env!("CARGO_BIN_EXE_hforge"))
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if run.status.success() { Ok(text(run.stdout)) } else { Err(text(run.stderr)) }
}

/// A folder with a map in it.
struct Map(tempfile::TempDir, &'static str);

impl Map {
    fn new(name: &'static str, text: impl ToString) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), text.to_string()).unwrap();
        Self(folder, name)
    }

    fn level(&self, text: &str) -> LevelFile {
        LevelFile::parse(text.into(), self.0.path().join("a.level.yaml")).unwrap()
    }

    fn built(&self, text: &str) -> Scene {
        let file = self.level(text);
        file.build(&mut file.folder()).unwrap()
    }

    /// The floors of the whole map, which are the same whether it is opened or converted.
    fn alone(&self) -> Vec<Extent> {
        hforge(self.0.path(), &["convert", self.1, "whole.level.yaml"]).unwrap();
        hforge(self.0.path(), &["convert", self.1, "whole.hflevel"]).unwrap();
        let converted = extents(
            &self.built(&std::fs::read_to_string(self.0.path().join("whole.level.yaml")).unwrap()),
        );
        let opened = hf_io::hflevel::HfLevel::read(self.0.path().join("whole.hflevel")).unwrap();
        assert_eq!(extents(&Scene::from_layers(opened.layers, Vec::new())), converted);
        converted
    }

    /// What a level's floor covers when it draws one layer.
    fn drawn(&self, keys: &str) -> [f32; 4] {
        extents(&self.built(&format!("floors: [{{edits: [plan: {{file: {}, {keys}}}]}}]", self.1)))
            [0]
        .2
    }
}

fn tmx(attributes: &str, content: &str) -> Map {
    let layers =
        content.replace("/>", r#" width="2" height="1"><data encoding="csv">1,1</data></layer>"#);
    Map::new("a.tmx", format!(r#"<map tilewidth="16" tileheight="8" {attributes}>{layers}</map>"#))
}

fn int_grid(name: &str, pixels: u32) -> Value {
    let side = 32 / pixels;
    json!({"__identifier": name, "__type": "IntGrid", "__cWid": side, "__cHei": side, "__gridSize": pixels,
        "intGridCsv": vec![1; (side * side) as usize]})
}

fn level(name: &str, x: i32, depth: i32, layers: &[Value]) -> Value {
    json!({"identifier": name, "worldX": x, "worldY": 0, "worldDepth": depth, "pxWid": 32, "pxHei": 32, "layerInstances": layers})
}

fn ldtk(levels: &[Value]) -> Map {
    Map::new("a.ldtk", json!({"defaultGridSize": 16, "worldLayout": "Free", "levels": levels}))
}

fn floor(name: &str, y: f32, cells: [f32; 4]) -> Extent {
    (name.to_owned(), y, cells)
}

#[test]
fn a_tiled_layer_moves_by_its_own_offset_and_its_groups() {
    let map = tmx(
        "",
        r#"<layer name="a"/><group name="g" offsetx="64"><layer name="b" offsetx="-4" offsety="16"/></group>"#,
    );
    assert_eq!(
        map.alone(),
        [floor("a", 0.0, [0.0, 0.0, 2.0, 1.0]), floor("g/b", 3.0, [3.75, 2.0, 5.75, 3.0])]
    );
    assert_eq!(map.drawn("layer: g/b, at: [1, 0]"), [4.75, 2.0, 6.75, 3.0]);
    // On the screen, one column on is half a tile to the right and half a tile down.
    let slanted = r#"<layer name="a" offsetx="8" offsety="4"/>"#;
    assert_eq!(tmx(r#"orientation="isometric""#, slanted).drawn(""), [1.0, 0.0, 3.0, 1.0]);
    assert_eq!(tmx(r#"orientation="oblique" skewx="16""#, slanted).drawn(""), [0.0, 0.5, 2.0, 1.5]);
}

#[test]
fn a_hidden_layer_is_left_out_unless_it_is_named() {
    let map = tmx(
        "",
        r#"<group name="g" visible="0"><layer name="a" offsetx="16"/></group><layer name="b"/>"#,
    );
    assert_eq!(map.alone(), [floor("b", 0.0, [0.0, 0.0, 2.0, 1.0])]);
    assert_eq!((map.drawn("")[0], map.drawn("layer: g/a")[0]), (0.0, 1.0));

    let mut hidden = int_grid("Notes", 16);
    hidden["visible"] = json!(false);
    let project = ldtk(&[level("A", 0, 0, &[int_grid("Ground", 16), hidden.clone()])]);
    assert_eq!(project.alone(), [floor("A/Ground", 0.0, [0.0, 0.0, 2.0, 2.0])]);
    let unseen = ldtk(&[level("A", 0, 0, &[hidden])]);
    assert!(
        hforge(unseen.0.path(), &["info", "a.ldtk"])
            .unwrap_err()
            .contains("all of its layers are hidden")
    );
}

#[test]
fn a_tiled_map_may_be_named_json() {
    let layer = json!({"type": "tilelayer", "name": "a", "width": 1, "height": 1, "offsety": 32, "data": [1]});
    let map = Map::new(
        "a.json",
        json!({"type": "map", "tilewidth": 16, "tileheight": 16, "layers": [layer]}),
    );
    assert_eq!(map.alone(), [floor("a", 0.0, [0.0, 2.0, 1.0, 3.0])]);
    assert_eq!(map.drawn(""), [0.0, 2.0, 1.0, 3.0]);
}

#[test]
fn int_grids_of_any_size_cover_their_level() {
    let mut coarse = int_grid("coarse", 32);
    coarse["__pxTotalOffsetY"] = json!(-8);
    let map = ldtk(&[level("A", 168, 0, &[coarse, int_grid("fine", 8), int_grid("usual", 16)])]);
    let (hall, moved) = ([10.5, 0.0, 12.5, 2.0], [10.5, -0.5, 12.5, 1.5]);
    assert_eq!(
        map.alone(),
        [floor("A/usual", 0.0, hall), floor("A/fine", 3.0, hall), floor("A/coarse", 6.0, moved)]
    );
    assert_eq!(
        ["A/usual", "A/fine", "coarse"].map(|name| map.drawn(&format!("layer: {name}"))),
        [hall, hall, moved]
    );

    let sized = map.built("floors: [{cell: 1, edits: [plan: {file: a.ldtk, layer: fine}, plan: {file: a.ldtk, layer: usual}]}]");
    assert_eq!(extents(&sized)[0].2, [10.0, 0.0, 25.0, 4.0]);
    assert_eq!(
        sized.warnings.iter().map(|warning| &*warning.place).collect::<Vec<_>>(),
        ["floors[0].edits[1].plan"]
    );
}

#[test]
fn a_floor_keeps_its_plans_grid_while_it_is_edited_and_collapsed() {
    let map = ldtk(&[level("A", 164, 0, &[int_grid("fine", 8), int_grid("usual", 16)])]);
    let file = map.level("floors: [{id: f, edits: [plan: {id: p, file: a.ldtk, layer: fine}, rect: {from: [20, 0], to: [20, 5]}]}]");
    let (mut document, mut files, mut live) =
        (Document::new(file.level().clone()).unwrap(), file.folder(), LiveScene::new());
    let mut check = |document: &Document, right: [f32; 4]| {
        live.update(document, &mut file.folder()).unwrap();
        assert_eq!(extents(live.scene())[0].2, right);
        assert_eq!(extents(&document.level().build(&mut file.folder()).unwrap())[0].2, right);
    };
    for (is_hidden, right) in [(true, [20.0, 0.0, 21.0, 6.0]), (false, [10.25, 0.0, 12.25, 3.0])] {
        document
            .apply(hf_level::Change::Floor("f".into(), hf_level::Action::hide("p", is_hidden)))
            .unwrap();
        check(&document, right);
    }
    document.apply(document.collapse_floor("f", 0, &mut files).unwrap()).unwrap();
    check(&document, [10.25, 0.0, 12.25, 3.0]);
}

#[test]
fn a_floor_runs_across_levels_of_one_depth_and_depths_are_stacked() {
    let ground = [int_grid("Ground", 16)];
    let levels = [
        level("West", 0, 0, &ground),
        level("Attic", 0, 1, &ground),
        level("East", 32, 0, &ground),
        level("Cellar", 0, -1, &ground),
    ];
    let (map, room, hall) = (ldtk(&levels), [0.0, 0.0, 2.0, 2.0], [0.0, 0.0, 4.0, 2.0]);
    assert_eq!(
        map.alone(),
        [
            floor("Ground", 0.0, hall),
            floor("Attic/Ground", 3.0, room),
            floor("Cellar/Ground", -3.0, room)
        ]
    );
    assert_eq!(
        ["Ground", "West/Ground", "Ground at depth 1"]
            .map(|name| map.drawn(&format!("layer: {name}"))),
        [hall, room, room]
    );

    let world = |name, levels| json!({"identifier": name, "levels": levels});
    let worlds = Map::new(
        "a.ldtk",
        json!({"levels": [], "worlds": [world("One", &levels[..2]), world("Two", &levels[2..])]}),
    );
    assert_eq!(
        worlds.alone().iter().map(|floor| floor.1).collect::<Vec<_>>(),
        [0.0, 3.0, 9.0, 6.0]
    );
}

#[test]
fn a_level_counts_the_files_beside_its_plan_and_its_heightmap() {
    let mut own = level("A", 0, 0, &[int_grid("Ground", 16)]);
    let text = own.to_string();
    (own["layerInstances"], own["externalRelPath"]) = (Value::Null, json!("A.ldtkl"));
    let map = ldtk(&[own]);
    let grid = "ncols 2\nnrows 2\ncellsize 1\n1 2 3 4";
    for (name, text) in
        [("A.ldtkl", &*text), ("a.asc", grid), ("a.prj", "Projection UTM\nZunits 0.5")]
    {
        std::fs::write(map.0.path().join(name), text).unwrap();
    }
    let file = map.level("floors: [edits: [plan: {file: a.ldtk}]]\nterrain: {bounds: [0, 0, 1, 1], edits: [heightmap: {file: a.asc}]}");
    let mut files = file.folder();
    let scene = file.build(&mut files).unwrap();
    assert_eq!(hf_grid::HeightSource::height(&scene.terrain.unwrap().heights, [1, 1]), 8.0);
    for name in ["A.ldtkl", "a.prj"] {
        assert!(files.used().any(|path| path.ends_with(name)), "{name}");
    }
    assert!(files.files().paths().any(|path| path.ends_with("a.asc.aux.xml")));
}
