use glam::{DVec3, Vec2, Vec3};
use hf_level::document::{CellSpan, FloorEdit};
use hf_level::{Action, Change, Document, Level, LiveScene, NoFiles, Node};
use hf_synth::{Lod, check_piece_mesh};
use serde_json::{Value, json};

use crate::build;

/// The baked light where a ray first meets the front of a face.
fn light(nodes: &[Node], from: [f64; 3], way: [f64; 3]) -> f32 {
    let (from, way, mut nearest) = (DVec3::from(from), DVec3::from(way), (f64::MAX, f32::NAN));
    for Node { part, .. } in nodes.iter().filter(|node| !node.group.starts_with("fittings")) {
        for (indices, corners) in part.mesh.indices.chunks(3).zip(part.mesh.triangles()) {
            let [a, b, c] = corners.map(|at| DVec3::from(part.transform.to_world(at)) - from);
            let shares =
                DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|side| side.dot(way)));
            let far = a.dot(b.cross(c)) / shares.element_sum();
            if shares.max_element() < 0.0 && (0.0..nearest.0).contains(&far) {
                let shares = (shares / shares.element_sum()).as_vec3();
                let share =
                    |at: usize| Vec2::from(part.mesh.uvs2[indices[at] as usize]) * shares[at];
                let map = part.mesh.occlusion.as_ref();
                nearest = (far, map.map_or(1.0, |map| map.sample(share(0) + share(1) + share(2))));
            }
        }
    }
    nearest.1
}

const DOWN: [f64; 3] = [0.0, -1.0, 0.0];
const NORTH: [f64; 3] = [0.0, 0.0, -1.0];

/// Its only roof is the floor of another layer, and it lies over the borders of four chunks.
fn inn() -> Value {
    json!([
        {"id": "inn", "edits": [
            {"rect": {"from": [-8, -10], "to": [7, 1]}},
            {"opening": {"from": [-6, 2], "to": [-3, 2], "sill": 0.9, "height": 1.3}},
        ]},
        {"id": "loft", "y": 3, "edits": [{"rect": {"from": [-8, -10], "to": [7, 1]}}]},
    ])
}

#[test]
fn a_room_is_darker_than_the_wall_round_its_window() {
    let nodes = build(json!({"floors": inn()})).unwrap().nodes();
    let [wall, through_window] = [-1.3, -4.4].map(|x| light(&nodes, [x, 1.57, 9.0], NORTH));
    assert!(wall > 0.95 && (0.3..0.45).contains(&through_window), "{wall} {through_window}");

    let floor = |x, z| light(&nodes, [x, 1.0, z], DOWN);
    let [by_window, middle, corner] = [floor(-4.4, 0.7), floor(2.1, -4.3), floor(7.9, -9.93)];
    assert!(by_window > middle + 0.05 && middle > corner + 0.1, "{by_window} {middle} {corner}");
    assert!((floor(-0.01, -4.3) - floor(0.01, -4.3)).abs() < 0.01, "a seam between chunks");
    assert_eq!(light(&nodes, [2.1, 9.0, -4.3], DOWN), 1.0);
}

#[test]
fn a_house_shades_its_rooms_and_the_ground_round_it() {
    let house = json!({"id": "hut", "at": [-4, 3], "style": "timber", "windows": 0, "plan": "###\n###\n###",
        "openings": [{"square": [0, 0], "side": "north", "kind": "door"}]});
    let nodes = build(json!({"terrain": {}, "buildings": [house]})).unwrap().nodes();
    let [outside, inside] = [20.0, 8.0].map(|z| light(&nodes, [0.9, 1.9, z], NORTH));
    assert!(outside > 0.9 && inside < 0.6, "{outside} {inside}");
    let [beside, near, far] = [12.5, 13.6, 17.3].map(|z| light(&nodes, [0.9, 0.1, z], DOWN));
    assert!(beside < 0.8 && beside < near && near < 1.0 && far == 1.0, "{beside} {near} {far}");
    let is_shaded = |node: &&Node| node.group == "terrain" && node.part.mesh.occlusion.is_some();
    assert!(nodes.iter().filter(is_shaded).count() <= 4);
}

#[test]
fn a_cave_darkens_from_its_mouth_inwards() {
    let hill = json!({"rect": {"at": [0, -40], "size": [60, 60], "height": 12, "skirt": 4}});
    let cave = json!({"cave": {"path": [[0, 2, 0], [0, 2, -40]], "radius": 2, "roughness": 0.2}});
    let nodes = build(json!({"terrain": {"edits": [hill]}, "solids": [cave]})).unwrap().nodes();
    let [mouth, deep] = [-7.5, -30.0].map(|z| light(&nodes, [0.13, 2.0, z], DOWN));
    assert!(mouth > 0.6 && (0.25..=0.41).contains(&deep), "{mouth} {deep}");
}

#[test]
fn second_uvs_are_a_lightmap_layout_at_one_scale() {
    let level = json!({
        "floors": inn(),
        "connectors": [{"from": {"layer": "inn", "cell": [0, -10]}, "to": {"layer": "loft", "cell": [-7, -10]}}],
        "buildings": [{"at": [20, 0], "style": "timber", "plan": "ab"}],
        "solids": [
            {"cylinder": {"at": [40, 20], "radius": 3, "height": 5}},
            {"spiral_stairs": {"at": [50, 20], "radius": 3, "height": 8, "turns": 2}},
        ],
    });
    let mut nodes = build(level).unwrap().nodes();
    nodes.retain(|node| !node.group.starts_with("fittings"));
    assert!(nodes.len() > 10);
    for Node { name, part, .. } in nodes {
        let mesh = part.mesh;
        assert!(mesh.triangle_count() <= 4096, "{name} is too large for the check");
        let breaches = check_piece_mesh(&mesh, Lod::Near, 0);
        assert!(!breaches.iter().any(|breach| breach.contains("lightmap")), "{name}: {breaches:?}");

        let metres = mesh.occlusion.as_ref().unwrap().side() as f32 / 4.0;
        for (indices, corners) in mesh.indices.chunks(3).zip(mesh.triangles()) {
            let [a, b, c] = corners.map(Vec3::from);
            let [p, q, r] =
                [0, 1, 2].map(|at| Vec2::from(mesh.uvs2[indices[at] as usize]) * metres);
            let (area, flat) = ((b - a).cross(c - a).length(), (q - p).perp_dot(r - p).abs());
            assert!((0.7 * area - 1e-4..area + 1e-3).contains(&flat), "{name}: {area} {flat}");
        }
    }
}

#[test]
fn an_unshaded_live_scene_has_the_colliders_of_a_build_and_no_occlusion() {
    let level: Level = serde_json::from_value(json!({
        "terrain": {"bounds": [0, 0, 128, 64], "materials": ["grass", "rock"], "edits": [{"noise": {}}]},
        "floors": [{"id": "hall", "at": [60, 9], "edits": [{"rect": {"id": "room", "from": [0, 0], "to": [9, 5]}}]}],
        "solids": [{"box": {"at": [70, 12], "size": [2, 2, 2], "mode": "carve"}}],
    }))
    .unwrap();
    let (mut document, mut live) = (Document::new(level).unwrap(), LiveScene::unshaded());
    live.update(&document, &mut NoFiles).unwrap();
    let wider = FloorEdit::Rect(CellSpan::new([0, 0], [11, 7]).id("room"));
    document.apply(Change::Floor("hall".into(), Action::replace(wider))).unwrap();
    live.update(&document, &mut NoFiles).unwrap();

    let built = document.level().build(&mut NoFiles).unwrap().nodes();
    assert!(built.iter().any(|node| node.part.mesh.occlusion.is_some()));
    assert_eq!(built.len(), live.nodes().count());
    for node in built {
        let own = &live.node(&node.name).unwrap().part;
        assert!(
            own.mesh.occlusion.is_none() && own.colliders == node.part.colliders,
            "{}",
            node.name
        );
    }
}
