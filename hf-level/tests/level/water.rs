use glam::{Vec2, Vec3};
use hf_grid::GroundQueries;
use hf_level::{Node, Scene};
use hf_synth::{Alpha, FaultKind, check_meshes};
use serde_json::{Value, json};

fn water_of(terrain: Value) -> (Scene, Node) {
    let scene = crate::build(json!({"terrain": terrain})).unwrap();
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
