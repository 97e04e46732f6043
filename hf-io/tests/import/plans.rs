use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use hf_grid::Cell;
use serde_json::json;

/// Three columns and two rows. The last tile is flipped, and the one before it is nothing but flips.
const TILES: [u32; 6] = [7, 0, 0, 1, 0xe000_0000, 0x8000_0002];

fn layers(
    text: impl AsRef<[u8]>,
    name: impl AsRef<std::path::Path>,
) -> Result<Vec<(String, Vec<Cell>)>, String> {
    let plans = hf_io::plan::decode(text.as_ref(), name).map_err(|error| error.to_string())?;
    Ok(plans.into_iter().map(|plan| (plan.name, plan.cells.iter().collect())).collect())
}

pub fn tmx(data: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map orientation=\"orthogonal\">\n<tileset firstgid=\"1\" source=\"gone.tsx\"/>\n<layer name=\"a &amp; b\" width=\"3\" height=\"2\">\n{data}</layer></map>"
    )
}

/// Each compression with its Base64.
pub fn packings() -> [(&'static str, String); 4] {
    let bytes = TILES.map(u32::to_le_bytes).concat();
    let (mut zlib, mut gzip) = (
        ZlibEncoder::new(Vec::new(), Compression::best()),
        GzEncoder::new(Vec::new(), Compression::best()),
    );
    zlib.write_all(&bytes).and_then(|()| gzip.write_all(&bytes)).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    [
        ("", bytes),
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", zstd),
    ]
    .map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes)))
}

#[test]
fn every_form_of_a_tiled_map_gives_the_same_cells() {
    let expected = Ok(vec![("a & b".to_owned(), vec![[0, 0], [0, 1], [2, 1]])]);
    let tmj = |data, compression| {
        json!({"layers": [{"type": "tilelayer", "name": "a & b", "width": 3, "height": 2, "data": data, "compression": compression}]}).to_string()
    };
    let csv = TILES.map(|tile| tile.to_string()).join(",\r\n");
    assert_eq!(
        layers(
            format!("\u{feff}{}", tmx(&format!("<data encoding=\"csv\">\n{csv}\n</data>"))),
            "a.TMX"
        ),
        expected
    );
    let elements = TILES
        .map(|tile| if tile == 0 { "<tile/>".into() } else { format!("<tile gid=\"{tile}\"/>") });
    assert_eq!(layers(tmx(&format!("<data>{}</data>", elements.concat())), "a.tmx"), expected);
    assert_eq!(layers(tmj(json!(TILES), ""), "a.tmj"), expected);
    for (compression, text) in packings() {
        let data =
            format!("<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>");
        assert_eq!(layers(tmx(&data), "a.tmx"), expected);
        assert_eq!(layers(tmj(json!(text), compression), "a.tmj"), expected);
    }
}

#[test]
fn rows_of_text_may_end_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(layers(format!("#.{end}.#{end}"), "a.txt").unwrap()[0].1, [[0, 0], [1, 1]]);
    }
}

#[test]
fn chunks_keep_their_places_and_groups_their_names() {
    let layer = r#"<layer name="l" width="9" height="9"><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">0,4</chunk><chunk x="4" y="0" width="1" height="1">1</chunk></data></layer>"#;
    let found = layers(
        format!(r#"<map infinite="1"><group name="g">{layer}{layer}<objectgroup/></group></map>"#),
        "a.tmx",
    );
    assert_eq!(
        found,
        Ok(["g/l", "g/l 2"].map(|name| (name.to_owned(), vec![[-1, -1], [4, 0]])).into())
    );
}

#[test]
fn a_bad_map_is_refused_with_its_place() {
    for (text, name, message) in [
        (
            tmx("<data encoding=\"csv\">1,2</data>"),
            "a.tmx",
            "a.tmx: layer \"a & b\": 2 values are not 3 by 2",
        ),
        (
            tmx("<data encoding=\"csv\">1;2</data>"),
            "a.tmx",
            "a.tmx:5:1: expected a whole number, got \"1;2\"",
        ),
        (
            tmx("").replace("orthogonal", "hexagonal"),
            "a.tmx",
            "a.tmx: a hexagonal map is no grid of squares",
        ),
        ("<map/>".into(), "a.tmx", "a.tmx: it has no layer of tiles or IntGrid"),
        (
            "{\n\"layers\": 3}".into(),
            "a.tmj",
            "a.tmj:2:11: invalid type: integer `3`, expected a sequence",
        ),
        (
            "#.\n#o".into(),
            "a.txt",
            "a.txt: row 2 has 'o' in column 2; use # for floor and . for none",
        ),
    ] {
        assert_eq!(layers(text, name).unwrap_err(), message);
    }
}

pub fn ldtk(layout: &str) -> serde_json::Value {
    let grid = |name, kind| json!({"__identifier": name, "__type": kind, "__cWid": 2, "__cHei": 1, "__gridSize": 16, "intGridCsv": [0, 3]});
    let level = |name, x| json!({"identifier": name, "worldX": x, "worldY": 32, "pxWid": 32, "pxHei": 16, "layerInstances": [grid("Top", "IntGrid"), grid("Things", "Entities"), grid("Low", "IntGrid")]});
    json!({"worldLayout": layout, "levels": [level("A", -160), level("B", 0)]})
}

#[test]
fn ldtk_levels_lie_where_they_do_in_their_world() {
    let names = ["A/Low", "A/Top", "B/Low", "B/Top"].map(str::to_owned);
    let expect = |a: Cell, b: Cell| {
        Ok(names.clone().into_iter().zip([a, a, b, b].map(|at| vec![at])).collect())
    };
    assert_eq!(layers(ldtk("Free").to_string(), "a.ldtk"), expect([-9, 2], [1, 2]));
    assert_eq!(
        layers(json!({"levels": [], "worlds": [ldtk("LinearHorizontal")]}).to_string(), "a.ldtk"),
        expect([1, 0], [3, 0])
    );

    let (folder, mut project) = (tempfile::tempdir().unwrap(), ldtk("Free"));
    std::fs::write(folder.path().join("B.ldtkl"), project["levels"][1].to_string()).unwrap();
    (project["levels"][1]["layerInstances"], project["levels"][1]["externalRelPath"]) =
        (json!(null), json!("B.ldtkl"));
    assert_eq!(layers(project.to_string(), folder.path().join("a.ldtk")), expect([-9, 2], [1, 2]));
}
