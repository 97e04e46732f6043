//! Levels that wear presets, recipes and images.

use std::fs;

use hf_io::forge::{RecipeFile, decode_image};
use hf_io::level::{Export, LevelFile};
use hf_level::{Node, Scene};

const COBBLES: &str = "{size: 16, style: pixel, wall: {pattern: cobble}}";

fn build(level: &str) -> Result<(Scene, Vec<Node>), String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("farm")).unwrap();
    let barn = "floors: [{material: hay.png, edits: [{rect: {from: [0, 0], to: [1, 1]}}]}]";
    for (name, bytes) in [
        ("cobbles.forge.yaml", COBBLES.into()),
        ("bad.forge.yaml", "size: 16\npreset: gras".into()),
        ("set.forge.yaml", "{size: 8, mode: road}".into()),
        ("farm/barn.level.yaml", barn.into()),
        (
            "farm/hay.png",
            hf_io::png::encode_rgba(2, &[[255, 0, 0, 255], [255, 255, 0, 255]]).unwrap(),
        ),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let file = LevelFile::parse(level.into(), folder.path().join("a.level.yaml")).unwrap();
    let scene = file.build(&mut file.folder()).map_err(|error| error.to_string())?;
    let nodes = scene.nodes();
    Ok((scene, nodes))
}

const YARD: &str = "
materials: {chalk: {color: f0f0f0}}
terrain:
  bounds: [0, 0, 40, 20]
  materials: [grass, cobbles.forge.yaml, chalk]
  edits:
    - paint: {material: cobbles, path: [[10, 10]], brush: {radius: 8}}
    - paint: {material: chalk, path: [[30, 10]], brush: {radius: 8}}
";

#[test]
fn textured_terrain_keeps_its_triangles_and_shows_each_vertexs_mix() {
    let (scene, nodes) = build(YARD).unwrap();
    let (terrain, Node { part, materials, .. }) = (scene.terrain.unwrap(), &nodes[0]);
    assert_eq!(
        Vec::from_iter(materials.iter().map(|one| &one.name)),
        ["blended", "grass", "cobbles"]
    );
    assert_eq!(part.mesh.triangle_count(), 2 * 40 * 20);
    let (mut checked, mut too_dark) = (0, 0);
    for (range, material) in part.mesh.ranges.iter().zip(materials) {
        for &vertex in &part.mesh.indices[range.indices.start as usize..range.indices.end as usize]
        {
            let [x, _, z] = part.mesh.positions[vertex as usize];
            for channel in 0..3 {
                let mix = terrain.weights.mix([x as i32, z as i32]);
                let of = |(id, weight): (u8, u8)| {
                    terrain.materials[usize::from(id)].mean_color()[channel] * f32::from(weight)
                };
                let shown = material.mean_color()[channel]
                    * f32::from(part.mesh.colors[vertex as usize][channel]);
                let short = mix.map(of).sum::<f32>() - shown;
                // A tint cannot brighten, so a trace of a lighter material may be lost.
                let is_untinted = part.mesh.colors[vertex as usize][channel] == 255;
                assert!(
                    short > -0.6 && (short < 0.6 || is_untinted),
                    "{} at {x}, {z}",
                    material.name
                );
                (checked, too_dark) = (checked + 1, too_dark + usize::from(short > 8.0));
            }
        }
    }
    // About 4% are, with near-white chalk fading into grass.
    assert!(too_dark * 20 < checked, "{too_dark} of {checked}");
}

#[test]
fn the_gltf_holds_a_recipes_own_pixels_at_its_size_in_metres() {
    let (scene, nodes) = build(YARD).unwrap();
    let file = gltf::Gltf::from_slice(&Export::new(&scene, &nodes).level_glb().unwrap()).unwrap();
    let material = file.materials().find(|material| material.name() == Some("cobbles")).unwrap();
    let texture = material.pbr_metallic_roughness().base_color_texture().unwrap().texture();
    let gltf::image::Source::View { view, .. } = texture.source().source() else {
        panic!("not embedded")
    };
    let worn =
        decode_image(&file.blob.as_ref().unwrap()[view.offset()..][..view.length()]).unwrap();
    let recipe = RecipeFile::parse(COBBLES.into(), "").unwrap();
    assert_eq!(worn, recipe.render(&mut hf_forge::NoFiles).unwrap().image(hf_forge::Map::Color));
    assert_eq!(texture.sampler().mag_filter(), Some(gltf::texture::MagFilter::Nearest));

    let (scene, nodes) =
        build("materials: {rock: {size: 4}}\nterrain: {bounds: [0, 0, 2, 2], materials: [rock]}")
            .unwrap();
    let glb = Export::new(&scene, &nodes).level_glb().unwrap();
    assert!(
        String::from_utf8_lossy(&glb).contains(r#""KHR_texture_transform":{"scale":[0.25,0.25]}"#)
    );
}

#[test]
fn a_floor_in_an_included_level_finds_its_image_beside_that_level() {
    let (_, nodes) = build("include: [{file: farm/barn.level.yaml}]").unwrap();
    let hay = nodes[0].materials.iter().find(|material| material.name == "hay").unwrap();
    assert_eq!((hay.texture.is_some(), hay.mean_color()), (true, [1.0, 0.5, 0.0]));
}

#[test]
fn a_bad_material_says_where_and_why() {
    for (level, wanted) in [
        (
            "terrain: {materials: [grass, bad.forge.yaml]}",
            "bad.forge.yaml:2:9: unknown name \"gras\"",
        ),
        ("terrain: {materials: [set.forge.yaml]}", "this recipe makes a set"),
        ("terrain: {materials: [none.png]}", "a.level.yaml:1:23: terrain.materials[0]: "),
        ("terrain: {materials: [cobbles.forge.yaml, cobbles]}", "is listed twice"),
        (
            "materials: {a: {texture: gras}}",
            "materials.a.texture: there is no preset \"gras\"; the nearest is \"grass\"",
        ),
        ("materials: {a: {size: 2}}", "a material needs a `color` or a `texture`"),
        ("materials: {rock: {size: 0}}", "materials.rock.size: size must be from 0.01"),
    ] {
        let message = build(level).map(drop).unwrap_err();
        assert!(message.contains(wanted), "{message}");
    }
}
