//! Simplified terrain, lists of instances and levels of detail.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

use crate::support::*;

const MEADOW: &str = "
terrain: {bounds: [0, 0, 128, 48], edits: [{noise: {amplitude: 6, wavelength: 40}}]}
buildings: [{id: hut, at: [60, 20], plan: '##', ground: steps}]
objects: [{id: spawn, at: [20.3, 30.6]}]
scatter: [{id: pines, model: pine, density: 0.02}]
";

const FOREST: &str = "
terrain: {bounds: [0, 0, 128, 128], materials: [grass]}
scatter: [{id: pines, model: pine, density: 0.7, min_distance: 0.5}]
";

fn bake(level: &str, flags: &str) -> BTreeMap<String, Vec<u8>> {
    let folder = folder_with(level);
    succeed(folder.path(), &words(&format!("bake a.yaml -o out {flags}")));
    contents(folder.path().join("out"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The nodes whose names start so.
fn nodes<'a>(root: &'a Value, start: &'a str) -> impl Iterator<Item = &'a Value> {
    list(&root["nodes"])
        .iter()
        .filter(move |node| node["name"].as_str().unwrap().starts_with(start))
}

fn place(node: &Value) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| node["translation"][axis].as_f64().unwrap() as f32))
}

/// Those of the nodes whose names start so, moved to their places.
fn triangles(glb: &[u8], start: &str) -> Vec<[Vec3; 3]> {
    let root = glb_json(glb);
    let binary = &glb[28 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize..];
    let item = |key: &str, link: &Value| &root[key][link.as_u64().unwrap() as usize];
    let bytes = |accessor: &Value| {
        let view = item("bufferViews", &item("accessors", accessor)["bufferView"]);
        let [offset, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap());
        &binary[offset as usize..][..length as usize]
    };
    let mut all = Vec::new();
    for node in nodes(&root, start).filter(|node| !node["mesh"].is_null()) {
        for primitive in list(&item("meshes", &node["mesh"])["primitives"]) {
            let numbers = bytes(&primitive["attributes"]["POSITION"]).as_chunks().0;
            let corner = |&index: &[u8; 2]| {
                let first = 3 * usize::from(u16::from_le_bytes(index));
                place(node) + Vec3::from([0, 1, 2].map(|i| f32::from_le_bytes(numbers[first + i])))
            };
            let indices = bytes(&primitive["indices"]).as_chunks().0.as_chunks::<3>().0;
            all.extend(indices.iter().map(|three| three.each_ref().map(corner)));
        }
    }
    all
}

fn height(ground: &[[Vec3; 3]], at: Vec2) -> f32 {
    let on = |&[a, b, c]: &[Vec3; 3]| {
        let area = |from: Vec3, to: Vec3| (from.xz() - at).perp_dot(to.xz() - at);
        let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
        let shares = areas / areas.element_sum();
        (shares.min_element() > -1e-5).then(|| shares.dot(Vec3::new(a.y, b.y, c.y)))
    };
    ground.iter().find_map(on).unwrap()
}

#[test]
fn terrain_is_within_a_twentieth_of_its_spacing_and_exact_at_structures() {
    let [full, usual] = ["--only level --max-error 0", "--only level"]
        .map(|flags| triangles(&bake(MEADOW, flags)["level.glb"], "terrain"));
    assert_eq!(full.len(), 2 * 128 * 48);
    assert!(usual.len() < full.len() / 2, "{}", usual.len());
    let error = |at: Vec2| (height(&full, at) - height(&usual, at)).abs();
    let samples = (0..=128).step_by(3).flat_map(|x| (0..=48).map(move |z| [x, z]));
    let worst = samples.map(|at| error(at.map(|c| c as f32).into())).fold(0.0, f32::max);
    assert!((0.03..0.0501).contains(&worst), "{worst}");
    let round_hut = (0..30).map(|step| Vec2::new(59.0 + 0.27 * step as f32, 19.6));
    assert!(round_hut.chain([Vec2::new(20.3, 30.6)]).all(|at| error(at) < 1e-4));
}

#[test]
fn instances_stand_on_the_mesh_that_is_written() {
    let glb = &bake(MEADOW, "--only level --max-error 0.5")["level.glb"];
    let (ground, root) = (triangles(glb, "terrain"), glb_json(glb));
    let feet: Vec<_> = nodes(&root, "pines:").map(place).collect();
    assert!(feet.len() > 50);
    assert!(feet.iter().all(|foot| (height(&ground, foot.xz()) - foot.y).abs() < 1e-3));
}

#[test]
fn far_meshes_are_smaller_and_far_terrain_keeps_its_sides() {
    let glb = &bake(MEADOW, "--only level")["level.glb"];
    let root = glb_json(glb);
    for name in ["terrain_0_0", "building:hut", "pines:"] {
        let (far_name, node) = (format!("lod1:{name}"), nodes(&root, name).next().unwrap());
        let linked =
            &root["nodes"][node["extensions"]["MSFT_lod"]["ids"][0].as_u64().unwrap() as usize];
        assert!(linked["name"].as_str().unwrap().starts_with(&far_name));
        assert_eq!(place(linked), place(node));
        assert!(triangles(glb, &far_name).len() < triangles(glb, name).len(), "{name}");
    }
    let along_border = |name| {
        let corners = triangles(glb, name).into_iter().flatten().filter(|at| at.x == 64.0);
        BTreeSet::from_iter(corners.map(|at| at.to_array().map(f32::to_bits)))
    };
    assert_eq!(along_border("lod1:terrain_0_0"), along_border("terrain_1_0"));
    assert!(root["extensionsRequired"].is_null());
    let without = bake(MEADOW, "--only level --no-lods");
    assert_eq!(nodes(&glb_json(&without["level.glb"]), "lod").count(), 0);
}

#[test]
fn past_ten_thousand_instances_are_lists_that_the_target_reads() {
    let files = bake(FOREST, "--only level,collision,report");
    let count = json(&files["report.json"])["instances"].as_u64().unwrap();
    assert!(count > 10_000, "{count}");
    for name in ["level.glb", "collision.glb"] {
        let root = glb_json(&files[name]);
        let listed = nodes(&root, "pines:").map(|node| {
            let link = &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"];
            root["accessors"][link.as_u64().unwrap() as usize]["count"].as_u64().unwrap()
        });
        assert_eq!(listed.sum::<u64>(), count, "{name}");
    }
    let required = &glb_json(&files["level.glb"])["extensionsRequired"];
    assert_eq!(*required, json!(["EXT_mesh_gpu_instancing", "KHR_mesh_quantization"]));

    let root = glb_json(&bake(FOREST, "--only level --no-instancing --no-lods")["level.glb"]);
    assert_eq!(nodes(&root, "pines:").count() as u64, count);
    assert!(root["extensionsRequired"].is_null());

    let files = bake(FOREST, "--for godot --only level");
    assert_eq!(Vec::from_iter(files.keys()), ["level.glb", "model_pines.glb", "scatter.tscn"]);
    let root = glb_json(&files["level.glb"]);
    assert!(nodes(&root, "pines").count() == 0 && root["extensionsRequired"].is_null());
    let scene = String::from_utf8_lossy(&files["scatter.tscn"]);
    let numbers = scene.split_once("chunks = ").unwrap().1.split(',').count();
    assert_eq!(numbers as u64, 8 * count);
}
