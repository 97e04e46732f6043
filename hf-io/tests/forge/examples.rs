use std::path::Path;

use hf_forge::Map;
use hf_grid::Seed;
use hf_io::forge::RecipeFile;

#[test]
fn each_example_keeps_its_bytes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/textures");
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    let checksum = |name: &String| {
        let file = RecipeFile::read(folder.join(name)).unwrap();
        let texture = file.render(&mut file.folder()).unwrap();
        let maps = [Map::Color, Map::Normal, Map::Roughness].map(|map| texture.image(map));
        let words =
            maps.iter().flat_map(|map| map.pixels()).map(|&pixel| u32::from_le_bytes(pixel));
        let words = words.chain(texture.heights().into_iter().map(u32::from));
        format!(
            "{name} {:016x}\n",
            words.fold(Seed::default(), |seed, word| seed.mix(word.into())).bits()
        )
    };
    let found: String =
        names.iter().filter(|name| name.ends_with(".forge.yaml")).map(checksum).collect();
    assert!(found.lines().eq(include_str!("examples.golden").lines()), "they are now:\n{found}");
}
