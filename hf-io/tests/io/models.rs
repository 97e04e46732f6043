use base64::Engine;
use hf_io::gltf::{Glb, decode_model, read_model};
use hf_io::level::{Export, LevelFile, material_maps};
use hf_synth::{Alpha, Model};
use proptest::prelude::*;
use serde_json::{Value, json};

/// A textured quad as a strip, with no normals, mirrored in x under a node that is moved up.
fn leaf() -> Value {
    let floats = [0f32, 0., 0., 0., 0., 1., 1., 0., 0., 1., 0., 1., 0., 0., 0., 1., 1., 0., 1., 1.];
    let data = base64::engine::general_purpose::STANDARD
        .encode(floats.map(f32::to_le_bytes).as_flattened());
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [0, 2, 0], "children": [1]}, {"scale": [-3, 1, 1], "mesh": 0}],
        "meshes": [{"primitives": [{"mode": 5, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"name": "leaf", "alphaMode": "MASK", "doubleSided": true, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "my%20leaf.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "buffers": [{"byteLength": 80, "uri": format!("data:application/octet-stream;base64,{data}")}],
    })
}

fn texture() -> Vec<u8> {
    hf_io::png::encode_rgba(1, &[[0, 200, 0, 255]]).unwrap()
}

fn decode(bytes: &[u8]) -> Result<Model, hf_io::Error> {
    decode_model(bytes, |_| Ok(texture()))
}

fn likeness(model: Model) -> (hf_synth::Mesh, Vec<hf_synth::Material>) {
    (model.mesh, model.materials)
}

fn as_glb(model: &Model) -> Vec<u8> {
    let mut glb = Glb::new();
    let mesh = glb.mesh("a", &model.mesh, &model.materials).unwrap();
    glb.node("b", "c", Default::default(), mesh);
    glb.finish().unwrap()
}

#[test]
fn a_users_model_is_scattered_with_its_place_and_texture() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("leaf.gltf"), leaf().to_string()).unwrap();
    std::fs::write(folder.path().join("my leaf.png"), texture()).unwrap();
    let model = read_model(folder.path().join("leaf.gltf")).unwrap();
    assert_eq!((model.mesh.positions[3], model.mesh.triangle_count()), ([-3.0, 2.0, 1.0], 2));
    assert_eq!(model.mesh.normals, [[0.0, 1.0, 0.0]; 4]);
    let material = &model.materials[0];
    assert_eq!(
        (material.alpha, material.double_sided, material.texture.as_deref()),
        (Alpha::Cutout(0.5), true, Some(&texture()[..]))
    );
    assert_eq!(likeness(decode(&as_glb(&model)).unwrap()), likeness(model));

    let text = "terrain: {bounds: [0, 0, 30, 30]}\nscatter: [{id: leaves, model: .\\leaf.gltf, scale: [1, 2]}]";
    let file = LevelFile::parse(text.into(), folder.path().join("a.yaml")).unwrap();
    let scene = file.build(&mut file.folder()).unwrap();
    let scatter = &scene.scatter;
    let baked = gltf::Gltf::from_slice(&Export::new(&scene, &[]).level_glb().unwrap()).unwrap();
    assert_eq!(
        (baked.meshes().len(), baked.images().len(), baked.nodes().len()),
        (1, 1, 3 * scatter[0].instances.len() + 1)
    );
    for (ours, theirs) in scatter[0].instances.iter().zip(baked.nodes().last().unwrap().children())
    {
        assert_eq!(theirs.name().unwrap(), format!("leaves:{:016x}", ours.id()));
        assert!(
            theirs
                .transform()
                .matrix()
                .as_flattened()
                .iter()
                .zip(ours.matrix())
                .all(|(a, b)| (a - b).abs() < 1e-5)
        );
    }
}

#[test]
fn stand_ins_are_closed_and_face_outwards() {
    for name in ["pine", "old oaks", "Bush", "rock", "grass", "marker"] {
        let Model { mesh, .. } = Model::stand_in(name).unwrap();
        let faults = hf_synth::check_meshes([(Default::default(), &mesh)]);
        assert!(faults.iter().all(|fault| fault.kind == hf_synth::FaultKind::Buried), "{name}");
        let under = |[a, b, c]: [[f32; 3]; 3]| {
            ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) * (a[1] + b[1] + c[1])
        };
        assert!(mesh.triangles().map(under).sum::<f32>() > 0.0, "{name}");
    }
}

#[test]
fn material_maps_hold_four_materials_each() {
    let text = "terrain: {bounds: [0, 0, 1, 1], materials: [grass, rock, dirt, bog, road], edits: [paint: {material: road, area: {bounds: [1, 0, 1, 0]}}]}";
    let file = LevelFile::parse(text.into(), "a.yaml").unwrap();
    let maps = material_maps(&file.build(&mut file.folder()).unwrap().terrain.unwrap()).unwrap();
    let reds: Vec<_> = maps
        .iter()
        .map(|map| hf_io::png::decode_heightmap(map).unwrap().values().to_vec())
        .collect();
    assert_eq!(reds, [[255.0, 0.0, 255.0, 255.0], [0.0, 255.0, 0.0, 0.0]]);
}

#[test]
fn broken_models_say_why() {
    for (pointer, value, message) in [
        ("/nodes/0/children/0", json!(0), "cycle"),
        ("/accessors/0/count", json!(0), "accessors[0]: it is empty"),
        (
            "/accessors/0",
            json!({"componentType": 5126, "count": 4_000_000_000u32, "type": "VEC3"}),
            "past the limit",
        ),
        ("/accessors/0/count", json!(40), "cut short"),
        ("/accessors/1/type", json!("SCALAR"), "expected 2 numbers in each element, got 1"),
        ("/bufferViews/0/byteLength", json!(81), "bufferViews[0]: its buffer is cut short"),
        ("/asset/version", json!("1.0"), "this is glTF 1.0"),
        (
            "/materials/0/pbrMetallicRoughness/baseColorTexture",
            json!({"index": 0, "texCoord": 1}),
            "no UVs",
        ),
        (
            "/meshes/0/primitives/0/attributes/POSITION",
            json!(9),
            "meshes[0]: there is no accessors[9]",
        ),
        ("/scenes/0/nodes", json!([]), "no triangles"),
    ] {
        let mut file = leaf();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = decode(file.to_string().as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_model_is_read_back_exactly(corners in prop::collection::vec(([-1e4f32..1e4, -1e4f32..1e4, -1e4f32..1e4], [-9f32..9.0, -9f32..9.0], any::<[u8; 4]>()), 3..40), srgb: [u8; 3]) {
        let (mut model, corners) = (Model::default(), &corners[..corners.len() / 3 * 3]);
        model.mesh.positions = corners.iter().map(|corner| corner.0).collect();
        model.mesh.uvs = corners.iter().map(|corner| corner.1).collect();
        model.mesh.colors = corners.iter().map(|corner| corner.2).collect();
        model.mesh.normals = vec![[0.0, 0.0, -1.0]; corners.len()];
        model.mesh.indices = (0..corners.len() as u32).rev().collect();
        model.close_range(hf_synth::Material::new("any", srgb));
        prop_assert_eq!(likeness(decode(&as_glb(&model)).unwrap()), likeness(model));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn a_damaged_model_is_refused_or_can_be_written(at: prop::sample::Index, byte in prop::sample::select(&b"\x000123569x"[..]), cut: bool) {
        let mut file = as_glb(&decode(leaf().to_string().as_bytes()).unwrap());
        if cut {
            file.truncate(at.index(file.len()));
            prop_assert!(decode(&file).is_err());
        } else {
            *at.get_mut(&mut file) = byte;
            if decode(&file).is_ok() {
                let baked = crate::passing_through::bake("objects: [{at: [0, 0], model: a.glb}]", &file, |all| all.level_glb());
                prop_assert!(baked.starts_with(b"glTF"));
            }
        }
    }
}
