use glam::{Vec2, Vec3};
use hf_grid::GroundQueries;
use hf_level::{LiveScene, Node, Scene};
use hf_synth::{Alpha, FaultKind, check_meshes};
use serde_json::{Value, json};

use crate::mirror::Mirror;
use crate::surface::{first_hit, warnings};
use crate::{OneImage, build, document};

fn water_of(terrain: Value) -> (Scene, Node) {
    let scene = build(json!({"terrain": terrain})).unwrap();
    let node = scene.nodes().into_iter().find(|node| node.group == "water").unwrap();
    let faults = check_meshes([(node.part.transform, &node.part.mesh)]);
    let is_rim = |kind| matches!(kind, FaultKind::OpenEdge | FaultKind::Buried);
    assert_eq!(faults.iter().find(|fault| !is_rim(fault.kind)), None);
    (scene, node)
}

fn in_world(node: &Node) -> impl Iterator<Item = (usize, Vec3)> {
    let place = |&at| Vec3::from(node.part.transform.to_world(at).map(|v| v as f32));
    node.part.mesh.positions.iter().map(place).enumerate()
}

#[test]
fn the_sea_has_its_depth_and_its_shore_and_hides_more_where_it_is_deeper() {
    // The beach falls by 1 in 10, and meets the sea at x = 0.
    let beach = json!({"rect": {"size": [400, 400], "rise": 40, "height": -20, "mode": "set"}});
    let (_, sea) = water_of(json!({"sea_level": 0, "edits": [beach]}));
    let (mesh, mut alphas) = (&sea.part.mesh, Vec::new());
    for (index, at) in in_world(&sea) {
        let [depth, shore] = mesh.uvs2[index];
        assert!((depth + at.x / 10.0).abs() < 1e-3, "{at}: {depth}");
        assert!((shore + at.x.clamp(-16.0, 16.0)).abs() < 0.01, "{at}: {shore}");
        assert_eq!(mesh.flow[index], [0.0; 2]);
        alphas.push((depth, mesh.colors[index][3]));
    }
    alphas.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(
        alphas.is_sorted_by_key(|pair| pair.1)
            && alphas[0].1 < 50
            && alphas.last().unwrap().1 > 235
    );
    assert!(alphas.iter().any(|pair| pair.0.abs() < 0.11), "no vertex is on the shore");
    assert!(sea.materials[0].alpha == Alpha::Blend && sea.materials[0].normal_map.is_some());
    assert!(mesh.triangle_count() < 200, "{}", mesh.triangle_count());
}

#[test]
fn a_lake_has_few_triangles_and_covers_all_its_bed() {
    let lake =
        json!({"circle": {"radius": 90, "height": -5, "skirt": 10, "mode": "carve", "water": -1}});
    let (scene, lake) = water_of(json!({"edits": [lake]}));
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).y / 2.0;
    let covered: f32 = lake.part.mesh.triangles().map(|one| area(one.map(Vec3::from))).sum();
    assert!((covered / (std::f32::consts::PI * 100.0 * 100.0) - 1.0).abs() < 0.03, "{covered}");
    // The ground under it has two triangles to the square metre.
    assert!((lake.part.mesh.triangle_count() as f32) < 2.0 * covered / 8.0);
    let ground = &scene.terrain.as_ref().unwrap().heights;
    for (index, at) in in_world(&lake) {
        let bed = ground.surface_at([at.x, at.z]).unwrap().height();
        assert!((lake.part.mesh.uvs2[index][0] - (at.y - bed)).abs() < 1e-4, "{at}");
    }
}

#[test]
fn a_river_flows_from_its_first_point_to_its_last() {
    for (path, way) in [([[60, 30], [-60, -30]], -1.0), ([[-60, -30], [60, 30]], 1.0)] {
        let (_, river) = water_of(json!({"edits": [{"river": {"path": path, "width": 6}}]}));
        let (mesh, mut wet) = (&river.part.mesh, 0);
        for (index, at) in
            in_world(&river).filter(|&(index, at)| mesh.uvs2[index][0] > 0.2 && at.x.abs() < 40.0)
        {
            let flow = Vec2::from(mesh.flow[index]);
            assert!(
                flow.normalize().dot(Vec2::new(2.0, 1.0).normalize() * way) > 0.99,
                "{at}: {flow}"
            );
            assert!((0.1..=3.0).contains(&flow.length()));
            wet += 1;
        }
        assert!(wet > 20, "{wet}");
    }
}

#[test]
fn a_river_ends_where_a_lake_or_the_sea_takes_over() {
    let slope = json!({"rect": {"size": [128, 128], "rise": 8, "height": -4, "mode": "set"}});
    let river = json!({"river": {"id": "river", "path": [[50, 0], [-40, 0]], "width": 4}});
    let lake = json!({"circle": {"at": [-30, 0], "radius": 12, "height": -9, "mode": "carve", "water": -2.7, "keep_level": true}});
    let sunk = json!({"river": {"id": "river", "path": [[50, 0], [-18, 0], [-30, 0]], "heights": [2, -2.6, -2.6], "width": 4, "keep_level": true}});
    for (terrain, end) in [
        (json!({"sea_level": -1, "edits": [slope, river]}), -16.0..-8.0),
        (json!({"edits": [slope, sunk, lake]}), -24.0..-18.0),
    ] {
        let nodes = build(json!({"terrain": terrain})).unwrap().nodes();
        let river = nodes.iter().find(|node| node.name == "water:river").unwrap();
        let corners = river.part.mesh.triangles().flatten();
        let west = corners.map(|at| river.part.transform.to_world(at)[0]).fold(0.0, f64::min);
        assert!(end.contains(&west), "{west}");
    }
}

#[test]
fn a_river_that_runs_into_an_earlier_pond_does_not_drain_it() {
    let pond = json!({"circle": {"id": "pond", "radius": 8, "skirt": 4, "mode": "carve", "height": -3, "water": -0.5}});
    let river = json!({"river": {"path": [[-64, 0], [0, 0]], "width": 4}});
    let scene =
        build(json!({"terrain": {"bounds": [-64, -64, 64, 64], "edits": [pond, river]}})).unwrap();
    assert_eq!(warnings(&scene), [""; 0]);
    let pond = scene.nodes().into_iter().find(|node| node.name == "water:pond").unwrap();
    let mut middle = in_world(&pond).filter(|(_, at)| at.x > -4.0).peekable();
    assert!(middle.peek().is_some() && middle.all(|(_, at)| (at.y + 0.5).abs() < 1e-3));
}

#[test]
fn a_river_falls_into_a_pond_below_its_bed_and_does_not_run_dry() {
    let pond =
        json!({"circle": {"radius": 8, "skirt": 4, "mode": "carve", "height": -7, "water": -4}});
    let river = json!({"river": {"id": "river", "path": [[-64, 0], [0, 0]], "width": 4}});
    let scene =
        build(json!({"terrain": {"bounds": [-64, -64, 64, 64], "edits": [river, pond]}})).unwrap();
    let river = scene.nodes().into_iter().find(|node| node.name == "water:river").unwrap();
    let middle = Vec::from_iter(in_world(&river).filter(|(_, at)| at.z == 0.0 && at.x < -9.0));
    assert!(middle.len() > 50, "{}", middle.len());
    for (index, at) in middle {
        let depth = river.part.mesh.uvs2[index][0];
        assert!(depth > 0.1, "{at}: {depth}");
    }
}

#[test]
fn waters_that_meet_at_one_level_share_no_plane() {
    let pond = |x| json!({"circle": {"at": [x, 0], "radius": 8, "mode": "carve", "height": -3, "water": -0.5}});
    let found = |seed| {
        json!([
            {"noise": {"amplitude": 9, "wavelength": 90, "seed": seed}},
            {"rivers": {"flow": 800, "depth": 0.4, "lake_area": 40}},
        ])
    };
    for edits in (0..4).map(found).chain([json!([pond(0), pond(12)])]) {
        let terrain = json!({"bounds": [-96, -96, 96, 96], "edits": edits});
        let nodes = build(json!({"terrain": terrain})).unwrap().nodes();
        let waters = nodes.iter().filter(|node| node.group == "water");
        let faults = check_meshes(waters.map(|node| (node.part.transform, &node.part.mesh)));
        assert_eq!(
            faults.iter().find(|fault| fault.kind == FaultKind::Overlapping),
            None,
            "{edits}"
        );
    }
}

/// A cellar across a border of chunks, with stairs up to the ground. Water at -2 m would run through it.
fn cellar(sea_level: Option<f32>, edits: Value, angle: f32) -> Value {
    let rect = json!([{"rect": {"from": [-8, -3], "to": [8, 3]}}]);
    json!({
        "terrain": {"bounds": [-64, -32, 64, 32], "sea_level": sea_level, "edits": edits},
        "floors": [
            {"id": "yard", "y": -0.1, "angle": angle, "wall_height": 0, "edits": rect},
            {"id": "cellar", "y": -4.5, "angle": angle, "ceiling": true, "edits": rect},
        ],
        "connectors": [{"from": {"layer": "cellar", "cell": [-4, 0]}, "to": {"layer": "yard", "cell": [4, 0]}, "width": 2}],
        "objects": [{"id": "spawn", "at": [-11, 0]}],
        "navigation": {"start": "spawn"},
    })
}

/// The sea, a lake and a river beside the cellar. A bank buries the part that is over it.
fn waters(angle: f32) -> [Value; 3] {
    let bank = json!({"rect": {"size": [26, 22], "height": 0, "mode": "set", "skirt": 0.5}});
    let hollow = |water: Option<f32>| json!({"circle": {"at": [20, 0], "radius": 24, "height": -5, "skirt": 4, "mode": "carve", "water": water}});
    let river =
        json!({"river": {"path": [[-64, 0], [64, 0]], "width": 30, "depth": 8, "heights": [0, 0]}});
    [(Some(-2.0), hollow(None)), (None, hollow(Some(-2.0))), (None, river)]
        .map(|(sea, edit)| cellar(sea, json!([edit, bank]), angle))
}

fn has_water_at(scene: &Scene, [x, z]: [f64; 2]) -> bool {
    let mut water = Vec::from_iter(scene.nodes().into_iter().filter(|node| node.group == "water"));
    // A ray passes through the group of that name.
    water.iter_mut().for_each(|node| node.group.clear());
    first_hit(&water, [x, 9.0, z], [0.0, -1.0, 0.0]).is_some()
}

#[test]
fn water_keeps_out_of_a_cellar_under_dry_land() {
    for level in [0.0, 30.0].into_iter().flat_map(waters) {
        let scene = build(level.clone()).unwrap();
        let place = scene.layers.iter().next().unwrap().1.grid().transform();
        for cell in hf_grid::CellRect::new([-8, -3], [8, 3]).cells() {
            let [x, _, z] = place.to_world([cell[0] as f32 + 0.4, 0.0, cell[1] as f32 + 0.7]);
            assert!(!has_water_at(&scene, [x, z]), "{x} {z}: {level}");
        }
        assert!(has_water_at(&scene, [14.3, 0.4]), "{level}");
        assert_eq!(warnings(&scene), [""; 0]);
        crate::world::assert_regions_make_the_whole(&serde_json::from_value(level).unwrap(), 64);
    }
}

#[test]
fn the_sea_floods_a_cave_and_a_floor_on_its_bed() {
    let scene = build(json!({
        "terrain": {"sea_level": -2, "edits": [{"circle": {"at": [40, 0], "radius": 12, "height": -5, "mode": "carve"}}]},
        "floors": [{"y": -4, "at": [40, 0], "edits": [{"rect": {"from": [0, 0], "to": [3, 3]}}]}],
        "solids": [{"cave": {"path": [[32, -2, 0], [10, -2, 0]], "radius": 2}}],
    }))
    .unwrap();
    assert!(has_water_at(&scene, [15.3, 0.4]) && has_water_at(&scene, [41.3, 1.4]));
}

#[test]
fn live_water_follows_a_cellar_that_comes_turns_and_goes() {
    for (level, turned) in waters(0.0).into_iter().zip(waters(30.0)) {
        let bare = json!({"terrain": level["terrain"]});
        let (mut live, mut mirror) = (LiveScene::new(), Mirror::default());
        for level in [bare.clone(), level, turned, bare] {
            let update = live.update(&document(level.clone()), &mut OneImage).unwrap();
            mirror.patch(&live, &update);
            assert_eq!(mirror.difference(&Mirror::of(build(level).unwrap())), "");
        }
    }
}
