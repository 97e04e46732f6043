//! Levels that wear presets, recipes and images.

use std::collections::BTreeMap;
use std::fs;

use glam::{Vec2, Vec3};
use hf_forge::{Image, Map};
use hf_io::forge::{RecipeFile, decode_image};
use hf_io::level::{Export, LevelFile};
use hf_level::{Node, Scene};
use hf_synth::Material;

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
        ("grey.png", hf_io::png::encode_gray8(1, &[60]).unwrap()),
        ("bumps.png", hf_io::png::encode_rgba(1, &[[128, 100, 250, 255]]).unwrap()),
        ("cut.jpg", b"\xff\xd8\xff".into()),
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

fn image_of(file: &gltf::Gltf, texture: gltf::Texture) -> Image {
    let gltf::image::Source::View { view, .. } = texture.source().source() else {
        panic!("not embedded")
    };
    decode_image(&file.blob.as_ref().unwrap()[view.offset()..][..view.length()]).unwrap()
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

/// Each triangle of a node, as its material and its vertices.
fn worn(node: &Node) -> impl Iterator<Item = (&Material, [usize; 3])> {
    let mesh = &node.part.mesh;
    mesh.ranges.iter().zip(&node.materials).flat_map(|(range, material)| {
        let indices = &mesh.indices[range.indices.start as usize..range.indices.end as usize];
        indices.as_chunks().0.iter().map(move |three| (material, three.map(|at| at as usize)))
    })
}

#[test]
fn textured_terrain_shows_each_samples_mix_however_light_it_is() {
    let (scene, nodes) = build(YARD).unwrap();
    let (terrain, mesh) = (scene.terrain.unwrap(), &nodes[0].part.mesh);
    let mut lightened = 0;
    for (material, vertex) in worn(&nodes[0]).flat_map(|(own, three)| three.map(|at| (own, at))) {
        let [x, _, z] = mesh.positions[vertex];
        for channel in (0..3).filter(|_| x.fract() == 0.0 && z.fract() == 0.0) {
            let of = |(id, weight): (u8, u8)| {
                terrain.materials[usize::from(id)].mean_color()[channel] * f32::from(weight)
            };
            let wanted: f32 = terrain.weights.mix([x as i32, z as i32]).map(of).sum();
            let shown = material.mean_color()[channel] * f32::from(mesh.colors[vertex][channel]);
            assert!((wanted - shown).abs() < 0.6 + 0.03 * wanted, "{} at {x}, {z}", material.name);
        }
        lightened += usize::from(terrain.original_of(material).is_some());
    }
    assert!(lightened > 100);
}

#[test]
fn a_texture_ends_where_its_material_is_half_of_the_paint() {
    let (_, nodes) = build(YARD).unwrap();
    let mesh = &nodes[0].part.mesh;
    let corners_of = |start: &'static str| {
        let own = worn(&nodes[0]).filter(move |(material, _)| material.name.starts_with(start));
        own.flat_map(|(_, three)| three.map(|at| mesh.positions[at]))
    };
    let grass: Vec<_> = corners_of("grass").collect();
    let border: Vec<_> = corners_of("cobbles").filter(|at| grass.contains(at)).collect();
    assert!(border.len() > 50);
    // The brush has half its weight 6 m from its middle. Whole triangles would be a metre off that.
    for [x, _, z] in border {
        let radius = ((x - 10.0) * (x - 10.0) + (z - 10.0) * (z - 10.0)).sqrt();
        assert!((radius - 6.0).abs() < 0.15, "{radius}");
    }
}

#[test]
fn cliffs_and_caves_are_not_stretched_and_cut_borders_leave_no_cracks() {
    let level = "
terrain:
  bounds: [0, 0, 96, 48]
  materials: [grass, rock, trail]
  edits:
    - circle: {at: [64, 24], radius: 10, height: 20, skirt: 8}
    - paint: {material: rock, filter: {slope: [40, 90], slope_fade: 10}}
    - paint: {material: trail, path: [[30, 10], [90, 40]], brush: {radius: 4}}
solids: [{cave: {path: [[40, 1, 14], [64, 3, 24]], radius: 3, roughness: 0.3}}]
";
    let (mut scene, full) = build(level).unwrap();
    scene.set_max_error(Some(0.05)).unwrap();
    for nodes in [full, scene.nodes()] {
        let mut edges = BTreeMap::<_, i32>::new();
        for Node { name, part, .. } in &nodes {
            for &corners in part.mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|at| Vec3::from(part.mesh.positions[at as usize]));
                let [p, q, r] = corners.map(|at| Vec2::from(part.mesh.uvs[at as usize]));
                let [area, on_texture] =
                    [(b - a).cross(c - a).length(), (q - p).perp_dot(r - p).abs()];
                let most = if name.starts_with("terrain") { 1.34 } else { 1.45 };
                assert!(area < 0.05 || area < most * on_texture, "{name}: {}", area / on_texture);

                let point =
                    |at: Vec3| part.transform.to_world(at).map(|v| (v * 1e4).round() as i64);
                for [from, to] in [[a, b], [b, c], [c, a]].map(|ends| ends.map(point)) {
                    *edges.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
                }
            }
        }
        let is_on_rim = |[x, _, z]: &[i64; 3]| [0, 960_000].contains(x) || [0, 480_000].contains(z);
        edges.retain(|ends, balance| *balance != 0 && !ends.iter().all(is_on_rim));
        assert_eq!(edges, BTreeMap::new());
    }
}

#[test]
fn the_gltf_holds_a_recipes_own_pixels_at_its_size_in_metres() {
    let (scene, nodes) = build(YARD).unwrap();
    let file = gltf::Gltf::from_slice(&Export::new(&scene, &nodes).level_glb().unwrap()).unwrap();
    let material = file.materials().find(|material| material.name() == Some("cobbles")).unwrap();
    let texture = material.pbr_metallic_roughness().base_color_texture().unwrap().texture();
    let worn = image_of(&file, texture.clone());
    let unlit = COBBLES.replacen('{', "{light: 0, shadow: 0, ", 1);
    let recipe = RecipeFile::parse(unlit.into(), "").unwrap();
    let tile = recipe.render(&mut hf_forge::NoFiles).unwrap();
    assert_eq!(worn, tile.image(Map::Color));
    assert_eq!(
        image_of(&file, material.normal_texture().unwrap().texture()),
        tile.image(Map::Normal)
    );
    let rough = material.pbr_metallic_roughness().metallic_roughness_texture().unwrap().texture();
    let greens = |image: Image| Vec::from_iter(image.pixels().iter().map(|pixel| pixel[1]));
    assert_eq!(greens(image_of(&file, rough)), greens(tile.image(Map::Roughness)));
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
        ("materials: {a: {texture: cut.jpg}}", "cut.jpg: not a valid JPEG"),
        ("materials: {rock: {normal_map: grass}}", "materials.rock.normal_map: a map is a .png"),
        ("materials: {rock: {directx_normals: true}}", "this needs a `normal_map`"),
        ("materials: {rock: {roughness: 2}}", "materials.rock.roughness: roughness must be from 0"),
        ("materials: {a: {size: 2}}", "a material needs a `color` or a `texture`"),
        ("materials: {rock: {size: 0}}", "materials.rock.size: size must be from 0.01"),
    ] {
        let message = build(level).map(drop).unwrap_err();
        assert!(message.contains(wanted), "{message}");
    }
}

const STAIRS: &str = "
materials:
  iron: {texture: farm/hay.png, normal_map: bumps.png, directx_normals: true, roughness_map: grey.png, metallic_map: bumps.png}
floors:
  - {id: yard, angle: 20, material: stone, wall_material: rock, edits: [{rect: {from: [0, 0], to: [9, 3]}}]}
  - {id: loft, angle: 20, y: 3, edits: [{rect: {from: [7, 0], to: [9, 3]}}]}
connectors: [{from: {layer: yard, cell: [1, 1]}, to: {layer: loft, cell: [7, 1]}, material: iron}]
solids: [{cylinder: {at: [20, 0], radius: 2, height: 3, material: stone}}]
terrain: {bounds: [30, 0, 50, 20], materials: [grass], edits: [{noise: {amplitude: 6, wavelength: 12}}]}
";

#[test]
fn a_connector_wears_a_users_own_maps_as_gltf_packs_them() {
    let (scene, nodes) = build(STAIRS).unwrap();
    let stairs = nodes.iter().find(|node| node.group == "connectors").unwrap();
    assert_eq!(stairs.materials[0].name, "iron");
    let file = gltf::Gltf::from_slice(&Export::new(&scene, &nodes).level_glb().unwrap()).unwrap();
    let iron = file.materials().find(|material| material.name() == Some("iron")).unwrap();
    let surface = iron.pbr_metallic_roughness();
    assert_eq!([surface.roughness_factor(), surface.metallic_factor()], [1.0; 2]);
    let packed = image_of(&file, surface.metallic_roughness_texture().unwrap().texture());
    assert_eq!(packed.pixels(), [[255, 60, 250, 255]]);
    let normals = image_of(&file, iron.normal_texture().unwrap().texture());
    assert_eq!(normals.pixels(), [[128, 155, 250, 255]]);
}

/// A primitive's corners, for the reference implementation of MikkTSpace.
struct Corners {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    tangents: Vec<[f32; 4]>,
}

impl bevy_mikktspace::Geometry for Corners {
    fn num_faces(&self) -> usize {
        self.positions.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.positions[3 * face + corner]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[3 * face + corner]
    }

    /// With V up, as Blender has it when it works out the tangents that it exports.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.uvs[3 * face + corner];
        [u, -v]
    }

    fn set_tangent(&mut self, own: Option<bevy_mikktspace::TangentSpace>, face: usize, at: usize) {
        self.tangents[3 * face + at] = own.unwrap().tangent_encoded();
    }
}

#[test]
fn whatever_has_a_normal_map_has_mikktspaces_tangents() {
    fn at_corners<T: Copy>(values: impl Iterator<Item = T>, indices: &[u32]) -> Vec<T> {
        let values: Vec<_> = values.collect();
        indices.iter().map(|&index| values[index as usize]).collect()
    }
    let (scene, nodes) = build(STAIRS).unwrap();
    let file = gltf::Gltf::from_slice(&Export::new(&scene, &nodes).level_glb().unwrap()).unwrap();
    let mut compared = 0;
    for primitive in file.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|_| file.blob.as_deref());
        assert_eq!(
            reader.read_tangents().is_some(),
            primitive.material().normal_texture().is_some()
        );
        let Some(written) = reader.read_tangents() else { continue };
        let indices: Vec<_> = reader.read_indices().unwrap().into_u32().collect();
        let mut corners = Corners {
            positions: at_corners(reader.read_positions().unwrap(), &indices),
            normals: at_corners(reader.read_normals().unwrap(), &indices),
            uvs: at_corners(reader.read_tex_coords(0).unwrap().into_f32(), &indices),
            tangents: vec![[0.0; 4]; indices.len()],
        };
        bevy_mikktspace::generate_tangents(&mut corners).unwrap();
        for (ours, theirs) in at_corners(written, &indices).into_iter().zip(corners.tangents) {
            assert!((0..4).all(|i| (ours[i] - theirs[i]).abs() < 0.01), "{ours:?} {theirs:?}");
            compared += 1;
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn triangles_come_in_an_order_that_suits_the_vertex_cache() {
    let (scene, nodes) = build("terrain: {bounds: [0, 0, 64, 64]}").unwrap();
    let file = gltf::Gltf::from_slice(&Export::new(&scene, &nodes).level_glb().unwrap()).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let indices = primitive.reader(|_| file.blob.as_deref()).read_indices().unwrap().into_u32();
    let mut misses = Vec::new();
    for index in indices {
        if !misses.iter().rev().take(16).any(|&cached| cached == index) {
            misses.push(index);
        }
    }
    // Row by row, each vertex is transformed twice.
    assert!(misses.len() < 65 * 65 * 13 / 10, "{}", misses.len());
}
