//! Levels into other folders, into `.hflevel` files and back.

use std::fs;
use std::path::Path;

use hf_grid::Layer;
use hf_io::hflevel::HfLevel;
use hf_io::level::LevelFile;

use crate::support::*;

#[test]
fn a_level_that_is_converted_into_another_folder_bakes_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        hf_io::save::one(folder.path().join("town").join(name), bytes.into()).unwrap()
    };
    let (mut glb, rock) = (hf_io::gltf::Glb::new(), hf_synth::Model::stand_in("rock").unwrap());
    let mesh = glb.mesh("rock", &rock.mesh, &rock.materials).unwrap();
    glb.node("rock", "rock", Default::default(), mesh);
    write("props/rock.glb", &glb.finish().unwrap());
    write("grey.png", &hf_io::png::encode_gray8(2, &[0, 90, 180, 250]).unwrap());
    write("../hut.txt", b"##\n#.");
    write(
        "parts/hut.yaml",
        b"floors: [{material: ../grey.png, edits: [plan: {file: ../../hut.txt}]}]",
    );
    write(
        "a.yaml",
        b"# The town.
terrain:
  bounds: [0, 0, 30, 30]
  materials: [ground, grey.png]
  edits:
    - heightmap: {file: ./grey.png, range: [0, 2]}
    - paint: {material: grey.png, path: [[9, 9]], brush: {radius: 6, mask: grey.png}}
objects: [{id: fir, at: [1, 1], model: 'res://fir.tscn'}]
scatter: [{model: props/rock.glb, density: 0.05}, {model: pine}]
include: [{file: parts/hut.yaml}]
",
    );
    let bake = |level: &str| {
        succeed(folder.path(), &["bake", level, "-o", "out", "--only", "level,height,materials"]);
        let mut files = contents(folder.path().join("out"));
        (node_names(&files.remove("level.glb").unwrap()), files)
    };
    let original = bake("town/a.yaml");
    for copy in ["b.yaml", "town/b.json", "town/parts/b.json", "new/../far/away/b.yaml"] {
        succeed(folder.path(), &["convert", "town/a.yaml", copy]);
        assert!(bake(copy) == original, "{copy}");
    }
    let text = fs::read_to_string(folder.path().join("b.yaml")).unwrap();
    assert!(
        text.starts_with("# The town.")
            && text.contains("res://fir.tscn")
            && text.contains("{model: pine}"),
        "{text}"
    );
}

#[test]
fn converting_to_an_hflevel_loses_nothing_unless_asked_to() {
    let room = "floors: [{edits: [rect: {from: [0, 0], to: [3, 3]}]}]\n";
    for (more, loss) in [
        ("buildings: [{at: [9, 9], plan: '#'}]", "1 building"),
        ("objects: [{at: [0, 0]}]\nterrain: {bounds: [0, 0, 4, 4]}", "the terrain, 1 object"),
        ("solids: [box: {at: [9, 9], y: 0, size: [1, 1, 1]}]", "1 solid"),
        ("navigation: {}", "the navigation"),
        ("materials: {wall: {color: ff0000}}", "the looks of the floors' materials"),
    ] {
        let folder = folder_with(&format!("{room}{more}"));
        let (status, text) = status_and_text(folder.path(), &words("convert a.yaml a.hflevel"));
        assert!(
            status == 1 && text.contains(&format!("no place for {loss}; add --lossy")),
            "{text}"
        );
        assert!(!folder.path().join("a.hflevel").exists());
        succeed(folder.path(), &words("convert a.yaml a.hflevel --lossy"));
        assert_eq!(info(folder.path(), &["a.hflevel"])["layers"][0]["cells"], 16);
    }
}

/// All that is built from a layer.
fn described(layer: &Layer) -> String {
    let cells = layer.cells().iter().map(|at| {
        let ground =
            hf_grid::CellRect::from(at).grown(1).cells().map(|corner| layer.ground(corner));
        (
            at,
            layer.paint(at).blend,
            layer.paint(at).material > 0,
            layer.wall_height(at),
            Vec::from_iter(ground),
        )
    });
    let edges = Vec::from_iter(layer.edges_in(hf_grid::CellRect::WORLD));
    let tints =
        layer.heightmap().map(|_| layer.slots().each_ref().map(|slot| slot.tint()[..3].to_vec()));
    let settings =
        (layer.name(), layer.grid().corner([3, 4]).matrix(), layer.structure(), layer.chunk_size());
    format!("{settings:?} {tints:?} {edges:?} {:?}", Vec::from_iter(cells))
}

fn assert_converts_whole(hflevel: &Path) {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), &["convert", hflevel.to_str().unwrap(), "back.level.yaml"]);
    let file = LevelFile::read(folder.path().join("back.level.yaml")).unwrap();
    let (ours, theirs) = (file.build(&mut file.folder()).unwrap(), HfLevel::read(hflevel).unwrap());
    assert_eq!(ours.connectors, theirs.connectors());
    let [ours, theirs] = [ours.layers, theirs.layers]
        .map(|all| Vec::from_iter(all.iter().map(|(_, layer)| described(layer))));
    assert!(ours == theirs, "{}", hflevel.display());
}

#[test]
fn an_hflevel_converts_back_to_a_level() {
    let folder = folder_with(
        "floors:
  - id: hall
    at: [3.5, -20]
    angle: 30
    y: 1.2
    cell: 0.5
    ceiling: true
    wall_height: 2.5
    edits:
      - brush: {path: [[-9, -4], [40, 6]], radius: 4, shape: circle}
      - rect: {from: [0, -2], to: [4, 2], material: rock}
      - wall_height: {from: [-9, -9], to: [0, 9], height: 1}
      - wall: {from: [6, -3], to: [6, 2]}
      - opening: {from: [6, -1], to: [6, 1], height: 2}
  - id: lawn
    chunk_size: 16
    heightmap: {file: bumps.png, range: [-1, 2], slots: [stairs, wall]}
    edits: [rect: {from: [-7, -3], to: [9, 9]}, blend: {path: [[0, 0]], radius: 3, weight: 0.4}]",
    );
    let bumps = hf_io::png::encode_gray8(3, &[0, 90, 180, 250, 7, 33]).unwrap();
    fs::write(folder.path().join("bumps.png"), bumps).unwrap();
    succeed(folder.path(), &words("convert a.yaml a.hflevel --lossy"));
    assert_converts_whole(&folder.path().join("a.hflevel"));
}

#[test]
#[ignore = "needs HF_TEST_DATA"]
fn the_plugins_own_files_convert_to_levels() {
    for name in ["empty", "layers", "regions"] {
        assert_converts_whole(&test_data().join(format!("hflevel/{name}.hflevel")));
    }
}

#[test]
fn a_size_past_the_limit_is_called_that() {
    let folder = folder_with("terrain: {bounds: [0, 0, 4, 4]}");
    let (status, text) =
        status_and_text(folder.path(), &words("convert a.yaml a.png --resize 100000x100000"));
    assert!(
        status == 1
            && text.starts_with("error: --resize: 100000 by 100000 pixels are past the limit"),
        "{text}"
    );
}

#[test]
fn found_rivers_are_written_with_a_line_for_each() {
    let folder = folder_with(
        "terrain:\n  edits:\n    - noise: {amplitude: 30, wavelength: 200}\n    - rivers: {id: streams, flow: 4000}\n",
    );
    succeed(folder.path(), &words("convert a.yaml b.level.yaml --write-found streams"));
    let text = fs::read_to_string(folder.path().join("b.level.yaml")).unwrap();
    let rivers = text.lines().filter(|line| line.trim_start().starts_with("- river:")).count();
    assert!(rivers > 2 && rivers == text.matches("river:").count(), "{text}");
}
