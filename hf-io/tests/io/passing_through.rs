//! A user's model on its way into a level's files.

use base64::Engine;
use hf_io::gltf::decode_model;
use hf_io::level::{Export, LevelFile};
use hf_level::{FileError, Resolver};
use hf_synth::{Collider, Model};
use serde_json::{Value, json};

struct OneModel<'a>(&'a [u8]);

impl Resolver for OneModel<'_> {
    fn model(&mut self, _: &str) -> Result<std::sync::Arc<Model>, FileError> {
        Ok(decode(self.0)?.into())
    }
}

fn decode(bytes: &[u8]) -> Result<Model, hf_io::Error> {
    decode_model(bytes, |_| hf_io::png::encode_rgba(1, &[[0, 200, 0, 255]]))
}

/// Every model that the level names is `model`.
pub fn bake(
    level: &str,
    model: &[u8],
    write: impl Fn(Export) -> Result<Vec<u8>, hf_io::Error>,
) -> Vec<u8> {
    let file = LevelFile::parse(level.into(), "a.yaml").unwrap();
    let scene = file.build(&mut OneModel(model)).unwrap();
    write(Export::new(&scene, &scene.nodes())).unwrap()
}

fn json_of(glb: &[u8]) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(glb).unwrap().json).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn linked<'a>(root: &'a Value, key: &str, link: &Value) -> &'a Value {
    &root[key][link.as_u64().unwrap() as usize]
}

fn named<'a>(root: &'a Value, key: &str, name: &str) -> &'a Value {
    list(&root[key]).iter().find(|item| item["name"] == name).unwrap()
}

/// A file whose accessor 0 is a triangle 1 m wide, and which has these further keys.
struct Builder(Value);

impl Builder {
    fn new(keys: Value) -> Self {
        let mut root = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [], "bufferViews": [], "buffers": [],
        });
        keys.as_object().unwrap().iter().for_each(|(key, value)| root[key] = value.clone());
        Self(root).floats("VEC3", 3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0])
    }

    fn view(mut self, bytes: &[u8]) -> Self {
        let (at, data) =
            (list(&self.0["buffers"]).len(), base64::prelude::BASE64_STANDARD.encode(bytes));
        self.push(
            "buffers",
            json!({"byteLength": bytes.len(), "uri": format!("data:;base64,{data}")}),
        );
        self.push("bufferViews", json!({"buffer": at, "byteLength": bytes.len()}));
        self
    }

    fn push(&mut self, key: &str, item: Value) {
        self.0[key].as_array_mut().unwrap().push(item);
    }

    fn accessor(mut self, mut accessor: Value, bytes: &[u8]) -> Self {
        accessor["bufferView"] = list(&self.0["bufferViews"]).len().into();
        self.push("accessors", accessor);
        self.view(bytes)
    }

    fn floats(self, kind: &str, count: usize, floats: &[f32]) -> Self {
        let bytes: Vec<_> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        self.accessor(json!({"componentType": 5126, "type": kind, "count": count}), &bytes)
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.to_string().into()
    }

    fn positions(&self) -> Vec<[f32; 3]> {
        decode(&self.bytes()).unwrap().mesh.positions
    }
}

const TWO_OBJECTS: &str = "
floors: [{edits: [rect: {from: [0, 0], to: [0, 0]}]}]
objects:
  - {id: first, at: [0, 0], model: rock}
  - {id: ann, at: [10, 0], model: a.glb, props: {team: red}}
  - {id: bob, at: [0, 20], model: a.glb, scale: 2}";

/// The last corners of what a level's file draws, which are those of its last objects.
fn last_corners(glb: &[u8], count: usize) -> Vec<[f32; 3]> {
    let corners: Vec<_> = decode(glb).unwrap().mesh.triangles().flatten().collect();
    corners[corners.len() - count..].to_vec()
}

#[test]
fn materials_samplers_lights_and_extensions_arrive_as_they_were() {
    let texture = json!({"index": 1, "texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 2], "rotation": 0}}});
    let material = json!({
        "name": "lacquer", "emissiveFactor": [1, 0.5, 0], "extras": {"wetTexture": {"index": 77}},
        "pbrMetallicRoughness": {"baseColorTexture": texture, "metallicFactor": 0.25},
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_clearcoat": {"clearcoatTexture": {"index": 0}}, "OWN_glitter": {"grains": 3}},
    });
    let used = [
        "KHR_lights_punctual",
        "KHR_materials_clearcoat",
        "KHR_materials_unlit",
        "KHR_materials_variants",
        "KHR_texture_transform",
        "OWN_glitter",
    ];
    let variants =
        json!({"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [1]}]}});
    let model = Builder::new(json!({
        "nodes": [{"name": "post", "mesh": 0, "children": [1]}, {"name": "lamp", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 1}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_1": 1}, "material": 1, "extensions": variants}]}],
        "materials": [{"name": "wet"}, material],
        "textures": [{"source": 0, "name": "coat"}, {"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33071}],
        "images": [{"uri": "a.png"}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot"}, {"type": "point"}]}, "KHR_materials_variants": {"variants": [{"name": "dry"}, {"name": "rain"}]}},
        "extensionsUsed": used, "extensionsRequired": ["KHR_materials_unlit"],
    }))
    .floats("VEC2", 3, &[0.0, 0.0, 0.25, 0.0, 0.0, 0.25]);
    assert_eq!(decode(&model.bytes()).unwrap().mesh.uvs, [[0.5, 0.0], [1.0, 0.0], [0.5, 0.5]]);

    let root = json_of(&bake(TWO_OBJECTS, &model.bytes(), |all| all.level_glb()));
    assert_eq!(
        [&root["extensionsUsed"], &root["extensionsRequired"]],
        [&json!(used), &json!(["KHR_materials_unlit"])]
    );
    let mut arrived = named(&root, "materials", "lacquer").clone();
    let links = [
        ("/pbrMetallicRoughness/baseColorTexture/index", 1),
        ("/extensions/KHR_materials_clearcoat/clearcoatTexture/index", 0),
    ];
    let [base, coat] = links.map(|(path, old)| {
        linked(
            &root,
            "textures",
            &std::mem::replace(arrived.pointer_mut(path).unwrap(), old.into()),
        )
    });
    assert_eq!(arrived, material);
    assert_eq!(
        [linked(&root, "samplers", &base["sampler"]), &coat["name"]],
        [&json!({"wrapS": 33071}), &json!("coat")]
    );
    // The other image is the floor's occlusion.
    assert_eq!([list(&root["images"]).len(), list(&root["cameras"]).len()], [2, 1]);

    let ann = named(&root, "nodes", "ann");
    assert_eq!(ann["extras"], json!({"team": "red", "hf_model": "a.glb"}));
    let post = linked(&root, "nodes", &ann["children"][0]);
    let light =
        &linked(&root, "nodes", &post["children"][0])["extensions"]["KHR_lights_punctual"]["light"];
    assert_eq!(
        linked(&root["extensions"]["KHR_lights_punctual"], "lights", light)["type"],
        "point"
    );
    let mapping = &linked(&root, "meshes", &post["mesh"])["primitives"][0]["extensions"]["KHR_materials_variants"]
        ["mappings"][0];
    assert_eq!(linked(&root, "materials", &mapping["material"])["name"], "wet");
    assert_eq!(
        linked(&root["extensions"]["KHR_materials_variants"], "variants", &mapping["variants"][0])
            ["name"],
        "rain"
    );
}

#[test]
fn each_copy_has_its_own_skin_and_animation() {
    let pointer = |to: &str| json!({"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": to}}}});
    let channels = json!([{"sampler": 0, "target": {"node": 2, "path": "translation"}}, pointer("/nodes/2/scale"), pointer("/materials/0/emissiveFactor")]);
    // The armature is in centimetres, and its one joint stands a metre above where it was bound.
    let model = Builder::new(json!({
        "nodes": [{"scale": [0.01, 0.01, 0.01], "children": [1, 2]}, {"mesh": 0, "skin": 0, "translation": [900, 0, 0]}, {"name": "bone", "translation": [0, 100, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "material": 0}]}],
        "materials": [{"name": "skin"}],
        "skins": [{"joints": [2], "inverseBindMatrices": 3}],
        "animations": [{"name": "wave", "samplers": [{"input": 4, "output": 0}], "channels": channels}],
    }))
    .accessor(json!({"componentType": 5121, "type": "VEC4", "count": 3}), &[0; 12])
    .accessor(json!({"componentType": 5121, "type": "VEC4", "count": 3, "normalized": true}), &[255, 0, 0, 0].repeat(3))
    .floats("MAT4", 1, &[100., 0., 0., 0., 0., 100., 0., 0., 0., 0., 100., 0., 0., 0., 0., 1.])
    .floats("SCALAR", 3, &[0.0, 1.0, 2.0]);
    assert_eq!(model.positions(), [[0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 2.0, 0.0]]);

    let glb = bake(TWO_OBJECTS, &model.bytes(), |all| all.level_glb());
    let expected =
        [[10., 1., 0.], [11., 1., 0.], [10., 2., 0.], [0., 2., 20.], [2., 2., 20.], [0., 4., 20.]];
    assert_eq!(last_corners(&glb, 6), expected);
    let root = json_of(&glb);
    for owner in ["ann", "bob"] {
        let armature = linked(&root, "nodes", &named(&root, "nodes", owner)["children"][0]);
        let (bone, channels) = (
            &armature["children"][1],
            &named(&root, "animations", &format!("{owner}_wave"))["channels"],
        );
        let skin = list(&root["materials"]).iter().position(|one| one["name"] == "skin").unwrap();
        let aimed = [
            json!({"sampler": 0, "target": {"node": bone, "path": "translation"}}),
            pointer(&format!("/nodes/{bone}/scale")),
            pointer(&format!("/materials/{skin}/emissiveFactor")),
        ];
        assert_eq!(list(channels), aimed);
    }
    let scatter = "terrain: {bounds: [0, 0, 30, 30]}\nscatter: [{model: a.glb}]";
    let root = json_of(&bake(scatter, &model.bytes(), |all| all.with_instancing(true).level_glb()));
    let (copies, channels) =
        (list(&root["skins"]).len(), list(&named(&root, "animations", "wave")["channels"]).len());
    assert!(copies > 3 && channels == 2 * copies + 1);
}

#[test]
fn quantized_sparse_morphed_and_instanced_vertices_are_where_they_show() {
    let shorts = [0i16, 0, 0, 0, 32767, 0, 0, 0, 0, -32768, 0, 0].map(i16::to_le_bytes);
    let mut model = Builder::new(json!({
        "nodes": [{"mesh": 0, "translation": [0, 0, 1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}}],
        "meshes": [{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 1}, "targets": [{"POSITION": 3}]}, {"mode": 1, "attributes": {"POSITION": 0}}]}],
    }))
    .accessor(json!({"componentType": 5122, "type": "VEC3", "count": 3, "normalized": true}), shorts.as_flattened())
    .floats("VEC3", 2, &[0.0, 0.0, 0.0, 5.0, 0.0, 0.0])
    .view(&[2]);
    model.0["bufferViews"][1]["byteStride"] = 8.into();
    let sparse = json!({"count": 1, "indices": {"bufferView": 3, "componentType": 5121}, "values": {"bufferView": 2, "byteOffset": 12}});
    model.push(
        "accessors",
        json!({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse}),
    );
    let expected =
        [[0., 0., 1.], [1., 0., 1.], [2.5, -1., 1.], [5., 0., 1.], [6., 0., 1.], [7.5, -1., 1.]];
    assert_eq!(model.positions(), expected);
    let glb = bake(TWO_OBJECTS, &model.bytes(), |all| all.with_scale(100.0).unwrap().level_glb());
    assert_eq!(
        last_corners(&glb, 6),
        expected.map(|[x, y, z]| [200.0 * x, 200.0 * y, 2000.0 + 200.0 * z])
    );
    assert!(named(&json_of(&glb), "nodes", "ann")["scale"].is_null());
}

#[test]
fn godot_gets_floats_and_no_extension_that_it_would_refuse_the_level_for() {
    let shorts = [0i16, 0, 0, 32767, 0, 0, 0, -32768, 0].map(i16::to_le_bytes);
    let needing = |extension: &str| {
        Builder::new(json!({
            "asset": {"version": "2.0", "copyright": "CC0"},
            "meshes": [{"primitives": [{"attributes": {"POSITION": 1}}]}],
            "extensionsUsed": [extension], "extensionsRequired": [extension],
        }))
        .accessor(
            json!({"componentType": 5122, "type": "VEC3", "count": 3, "normalized": true}),
            shorts.as_flattened(),
        )
        .bytes()
    };
    let level = "objects: [{id: a, at: [5, 0], model: a.glb, collider: none}]";
    let glb = bake(level, &needing("KHR_mesh_quantization"), |all| all.godot_glb());
    assert_eq!(last_corners(&glb, 3), [[5., 0., 0.], [6., 0., 0.], [5., -1., 0.]]);
    let root = json_of(&glb);
    assert!(root["extensionsUsed"].is_null() && root["extensionsRequired"].is_null());
    assert!(list(&root["accessors"]).iter().all(|one| one["componentType"] == 5126));
    assert_eq!(root["asset"]["copyright"], "CC0");

    let refusal = bake(level, &needing("KHR_materials_sheen"), |all| {
        Ok(all.godot_glb().unwrap_err().to_string().into())
    });
    let refusal = String::from_utf8(refusal).unwrap();
    assert!(refusal.contains("object \"a\"") && refusal.contains("KHR_materials_sheen"));
}

#[test]
fn in_godot_the_collider_of_a_door_swings_with_it() {
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    let model = Builder::new(json!({
        "nodes": [{"name": "leaf", "mesh": 0, "children": [1]}, {"name": "UCX_leaf", "mesh": 0}],
        "animations": [{"samplers": [{"input": 1, "output": 0}], "channels": [channel]}],
    }))
    .floats("SCALAR", 3, &[0.0, 1.0, 2.0]);
    let level = "objects: [{id: door, at: [0, 0], model: a.glb}]";
    let root = json_of(&bake(level, &model.bytes(), |all| all.godot_glb()));
    let collider = linked(&root, "nodes", &named(&root, "nodes", "leaf")["children"][0]);
    assert_eq!([&collider["name"], &collider["mesh"]], [&json!("UCX_leaf-convcolonly"), &json!(0)]);
    assert!(list(&root["nodes"]).iter().all(|node| node["name"] != "model_colliders"));
}

#[test]
fn a_list_of_instances_shows_a_model_of_several_parts_as_its_nodes_would() {
    let nodes = json!([{"mesh": 0, "rotation": [0, 0.6, 0, 0.8], "children": [1]}, {"mesh": 0, "translation": [1, 2, 3], "scale": [1, 2, 3]}]);
    let model = Builder::new(json!({"nodes": nodes})).bytes();
    let level = "terrain: {bounds: [0, 0, 30, 30], edits: [noise: {}]}\nscatter: [{model: a.glb, scale: [1, 2], align: 1}]";
    let [plain, instanced] = [false, true].map(|instancing| {
        let only_scatter = |group: &str, _: &str| group == "scatter";
        let glb = bake(level, &model, |all| {
            all.with_selection(&only_scatter)
                .with_instancing(instancing)
                .with_scale(10.0)
                .unwrap()
                .level_glb()
        });
        assert_eq!(json_of(&glb)["extensionsRequired"].is_array(), instancing);
        let mut points = decode(&glb).unwrap().mesh.positions;
        points.sort_by(|a, b| (a[0] + 7.3 * a[1]).total_cmp(&(b[0] + 7.3 * b[1])));
        points.into_flattened()
    });
    assert!(plain.len() > 50 && plain.len() == instanced.len());
    assert!(plain.iter().zip(instanced).all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
fn only_the_finest_level_of_detail_is_drawn_and_colliders_collide() {
    // A model with no collider of its own gets one that is fitted.
    for (names, drawn, solid) in [
        (&["tree_LOD0", "tree_LOD1", "tree-colonly"][..], &[0][..], 1),
        (&["Tree", "Tree.lod2.001", "UCX_Tree_01", "Tree Collider"], &[0], 2),
        (&["rock_LOD2", "rock_LOD1", "moss"], &[1, 2], 1),
        (&["trunk_LOD0", "leaf_LOD1", "leaf_LOD2", "card_LOD3"], &[0, 1], 1),
        (&["wall_collision"], &[], 1),
        (&["lodge", "lode_1", "protocol", "collision course"], &[0, 1, 2, 3], 1),
    ] {
        let nodes = names
            .iter()
            .enumerate()
            .map(|(at, name)| json!({"name": name, "mesh": 0, "translation": [0, 0, at]}));
        let scene = json!({"nodes": Vec::from_iter(0..names.len())});
        let model =
            Builder::new(json!({"nodes": Vec::from_iter(nodes), "scenes": [scene]})).bytes();
        let level = "objects: [{id: a, at: [0, 0], model: a.glb}]";
        let depths = |glb: &[u8]| {
            Vec::from_iter(
                decode(glb).unwrap().mesh.triangles().map(|corners| corners[0][2] as i32),
            )
        };
        let baked = bake(level, &model, |all| all.level_glb());
        assert_eq!(depths(&model), drawn, "{names:?}");
        let root = json_of(&baked);
        let written = list(&root["nodes"]).iter().filter(|node| !node["mesh"].is_null());
        assert_eq!(Vec::from_iter(written.map(|node| node["translation"][2].clone())), drawn);
        assert_eq!(list(&root["nodes"]).len(), drawn.len() + 2);
        let is_warned = names.contains(&"card_LOD3") || drawn.is_empty();
        assert_eq!(decode(&model).unwrap().warnings.len(), usize::from(is_warned));

        let shapes = |write: fn(Export) -> _| {
            let root = json_of(&bake(level, &model, write));
            let is_shape = |node: &&Value| {
                node["extras"]["shape"].is_string()
                    || node["name"].as_str().unwrap().ends_with("colonly")
            };
            list(&root["nodes"]).iter().filter(is_shape).count()
        };
        assert_eq!([shapes(|all| all.collision_glb()), shapes(|all| all.godot_glb())], [solid; 2]);
        let is_convex = |collider: &Collider| matches!(collider, Collider::Convex { .. });
        assert_eq!(
            decode(&model).unwrap().colliders.iter().any(is_convex),
            names.contains(&"UCX_Tree_01")
        );
    }
}

#[test]
fn what_cannot_be_read_or_carried_is_named() {
    let refusal = |keys| decode(&Builder::new(keys).bytes()).unwrap_err().to_string();
    assert!(
        refusal(json!({"extensionsRequired": ["KHR_draco_mesh_compression"]}))
            .contains("export it again without Draco")
    );
    assert!(
        refusal(json!({"extensionsRequired": ["EXT_meshopt_compression"]}))
            .contains("export it again without meshopt")
    );
    let hinge = json!({"nodes": [{"mesh": 0, "extensions": {"OWN_hinge": {"otherNode": 0}}}], "extensionsUsed": ["OWN_hinge"]});
    let model = Builder::new(hinge.clone()).bytes();
    let file = LevelFile::parse(TWO_OBJECTS.into(), "a.yaml").unwrap();
    let warnings = file.build(&mut OneModel(&model)).unwrap().warnings;
    assert!(
        warnings
            .iter()
            .any(|warning| warning.message.starts_with("a.glb: the extension OWN_hinge"))
    );
    assert!(
        !json_of(&bake(TWO_OBJECTS, &model, |all| all.level_glb()))
            .to_string()
            .contains("OWN_hinge")
    );
    let mut required = hinge;
    required["extensionsRequired"] = json!(["OWN_hinge"]);
    assert!(refusal(required).contains("it requires the extension OWN_hinge"));
}

#[test]
fn a_reference_is_an_empty_node_that_names_it() {
    for name in ["res://trees/fir.tscn", "Assets/Trees/Fir.prefab", "/Game/Trees/Fir.Fir"] {
        let level = format!(
            "terrain: {{bounds: [0, 0, 30, 30]}}\nobjects: [{{at: [0, 0], model: '{name}'}}]\nscatter: [{{model: '{name}'}}]"
        );
        let root =
            json_of(&bake(&level, b"never read", |all| all.with_instancing(true).level_glb()));
        let copies: Vec<_> =
            list(&root["nodes"]).iter().filter(|node| node["extras"]["hf_model"] == name).collect();
        assert!(copies.len() > 4 && copies.iter().all(|node| node["mesh"].is_null()));
    }
}

#[test]
fn the_files_beside_a_model_count_as_used() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.gltf"),
        Builder::new(json!({"images": [{"uri": "bark.png"}]})).bytes(),
    )
    .unwrap();
    let mut files = hf_io::Folder::new(folder.path());
    let error = files.model("a.gltf").unwrap_err().to_string();
    assert!(error.contains("a.gltf: images[0]: ") && error.contains("bark.png: "), "{error}");
    assert!(files.files().paths().any(|path| path.ends_with("bark.png")));
}
