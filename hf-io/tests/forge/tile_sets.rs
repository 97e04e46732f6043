//! Reads the tile sets back with the `tiled` crate.

use hf_forge::Texture;
use hf_io::forge::{RecipeFile, tile_set};

const NAME: &str = "<a & \"b\">";

fn written(recipe: &str) -> (Texture, tiled::Tileset) {
    let file = RecipeFile::parse(
        recipe.into(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/textures/a"),
    )
    .unwrap();
    let (texture, folder) =
        (file.render(&mut file.folder()).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("set.tsx");
    std::fs::write(&path, tile_set(&texture, NAME, "a&b.png")).unwrap();
    (texture, tiled::Loader::new().load_tsx_tileset(path).unwrap())
}

#[test]
fn a_set_has_its_atlas_and_its_wang_data() {
    use tiled::WangSetType::{Corner, Edge, Mixed};
    for (keys, kind, [columns, rows], id, wang) in [
        ("mode: road", Edge, [4, 8], 3, [2, 0, 2, 0, 1, 0, 1, 0]),
        ("mode: corner", Corner, [4, 8], 16 + 9, [0, 2, 0, 1, 0, 1, 0, 2]),
        ("corner: {tiles: 47}", Mixed, [8, 12], 5, [2, 2, 2, 1, 1, 1, 1, 1]),
    ] {
        let (texture, set) = written(&format!("{{size: 10, variants: 2, {keys}}}"));
        let (image, [wang_set]) = (set.image.as_ref().unwrap(), &set.wang_sets[..]) else {
            panic!("one Wang set")
        };
        assert_eq!(
            (&*set.name, set.tile_width, set.columns, set.tilecount),
            (NAME, 10, columns, columns * rows)
        );
        assert!(image.source.ends_with("a&b.png"));
        assert_eq!(
            [image.width, image.height].map(|side| side as usize),
            texture.image(hf_forge::Map::Color).size()
        );
        assert_eq!((wang_set.wang_set_type, wang_set.wang_colors.len()), (kind, 2));
        assert_eq!(
            (wang_set.wang_tiles.len() as u32, wang_set.wang_tiles[&id].wang_id.0),
            (set.tilecount, wang)
        );
        // This reader gives 0 for a tile with no element, where the format's default is 1.
        let xml = tile_set(&texture, "", "");
        let unpicked: Vec<_> =
            xml.lines().filter(|line| line.contains("probability=\"0\"")).collect();
        let lone = [1, 49].map(|id| format!(r#" <tile id="{id}" probability="0"/>"#));
        assert_eq!(unpicked, lone[..if kind == Mixed { 2 } else { 0 }]);
    }
}

#[test]
fn each_variant_of_a_motif_has_its_loop() {
    let (_, set) =
        written("{size: 10, variants: 2, motif: {brush: {decal: flower.png}, frames: 3, fps: 8}}");
    let frames = set.get_tile(3).unwrap().animation.clone().unwrap();
    assert_eq!(
        Vec::from_iter(frames.iter().map(|frame| (frame.tile_id, frame.duration))),
        [(3, 125), (4, 125), (5, 125)]
    );
}
