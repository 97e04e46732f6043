//! Objects stand on what is there, and follow lines.

use glam::{DQuat, DVec3};
use hf_level::document::TerrainEdit;
use hf_level::{Action, Change, LiveScene, Object};
use serde_json::json;

use crate::surface::*;
use crate::{OneImage, build, document};

fn in_world(object: &Object, point: [f32; 3]) -> DVec3 {
    let wide = |vector: [f32; 3]| DVec3::from(vector.map(f64::from));
    wide(object.position)
        + DQuat::from_array(object.rotation.map(f64::from)) * (wide(point) * wide(object.scale))
}

#[test]
fn an_object_in_a_house_stands_on_the_floor_of_its_storey() {
    let mut level = json!({
        "terrain": {"edits": [{"ramp": {"from": [-20, 0, 0], "to": [20, 8, 0], "width": 60}}]},
        "buildings": [{"id": "inn", "at": [-4, -3], "style": "timber", "storeys": 2, "ground": "steps", "plan": "###\n###"}],
        "objects": [{"at": [-3.1, 2.1]}, {"at": [-3.1, 2.1], "layer": "inn", "storey": 1}, {"at": [-3.1, 2.1], "storey": 1}],
    });
    let scene = build(level.clone()).unwrap();
    let (nodes, heights) =
        (scene.nodes(), scene.objects.iter().map(|one| f64::from(one.position[1])));
    let heights: Vec<_> = heights
        .inspect(|y| assert!((height_under(&nodes, [-3.1, y + 0.5, 2.1]) - y).abs() < 1e-4))
        .collect();
    assert!(
        heights[0] > 5.0 && heights[1] > heights[0] + 2.5 && heights[2] == heights[1],
        "{heights:?}"
    );

    level["objects"] = json!([{"at": [0, 0], "layer": "inn", "storey": 2}]);
    assert_eq!(
        build(level).unwrap_err().to_string(),
        "objects[0]: storey 2 of building \"inn\" has no floor at [0.0, 0.0]"
    );
}

#[test]
fn an_object_stands_on_a_solid_or_in_a_pit_and_scatter_keeps_out_of_them_all() {
    let scene = build(json!({
        "terrain": {"bounds": [-20, -20, 20, 20]},
        "solids": [{"box": {"at": [-9, 0], "size": [4, 2, 4]}}, {"box": {"at": [9, 0], "y": -2, "size": [4, 3, 4], "mode": "carve"}}],
        "objects": [{"at": [-9, 0]}, {"at": [9, 0]}, {"at": [0, 9], "model": "rock", "scale": [6, 1, 2], "pitch": 0.0}],
        "scatter": [{"model": "grass", "density": 4}],
    }))
    .unwrap();
    assert_eq!(
        scene.objects.iter().map(|one| one.position[1]).collect::<Vec<_>>(),
        [2.0, -2.0, 0.0]
    );
    let count = |[x, z]: [f32; 2], [wide, deep]: [f32; 2]| {
        let places = scene.scatter[0].instances.iter().map(|one| one.position());
        places.filter(|at| (at[0] - x).abs() < wide && (at[2] - z).abs() < deep).count()
    };
    assert_eq!(
        [
            count([-9.0, 0.0], [2.6, 2.6]),
            count([9.0, 0.0], [2.0, 2.0]),
            count([0.0, 9.0], [2.5, 0.8])
        ],
        [0; 3]
    );
    assert!(count([0.0, 12.0], [2.5, 0.8]) > 15);
}

#[test]
fn pitch_and_roll_turn_an_object_about_its_own_axes() {
    let objects = json!([{"at": [0, 0], "angle": 90, "pitch": 90}, {"at": [0, 0], "angle": 90, "roll": 90, "scale": [2, 1, 1]}]);
    let scene = build(json!({"objects": objects})).unwrap();
    assert!(in_world(&scene.objects[0], [0.0, 1.0, 0.0]).abs_diff_eq(DVec3::X, 1e-6));
    assert!(in_world(&scene.objects[1], [1.0, 0.0, 0.0]).abs_diff_eq(2.0 * DVec3::Y, 1e-6));
}

#[test]
fn a_fence_lies_end_to_end_on_the_ground_with_a_gap_at_a_junction_and_moves_with_its_lane() {
    let lane = |z: f32| json!({"road": {"id": "lane", "path": [[-30, z], [0, z + 4.0], [30, z]], "width": 3}});
    let edits = json!([{"noise": {"amplitude": 4, "wavelength": 40}}, lane(0.0), {"road": {"path": [[0, 4], [0, 40]], "width": 4}}]);
    let along = json!({"shape": "lane", "offset": 3});
    let mut document = document(json!({
        "terrain": {"edits": edits},
        "objects": [{"id": "fence", "model": "fence", "along": along}],
        "solids": [{"sweep": {"id": "kerb", "size": [0.3, 0.2], "along": {"shape": "lane", "offset": -2}}}],
    }));
    let mut live = LiveScene::new();
    live.update(&document, &mut OneImage).unwrap();
    let (scene, mut gaps) = (live.scene(), Vec::new());
    for pair in scene.objects.windows(2) {
        let [end, start] =
            [in_world(&pair[0], [1.0, 0.0, 0.0]), in_world(&pair[1], [-1.0, 0.0, 0.0])];
        let ground =
            scene.cast_ray_at_ground(end.with_y(99.0).as_vec3(), [0.0, -1.0, 0.0]).unwrap();
        assert!((end.y - f64::from(ground[1])).abs() < 1e-3 && end.z > 2.0);
        gaps.extend((end.distance(start) > 1e-3).then_some([end.x, start.x].map(f64::round)));
    }
    assert_eq!((gaps, &*scene.objects[1].id), (vec![[-3.0, 3.0]], "fence:1"));
    assert_eq!(cracks(scene, &scene.nodes()), []);

    let moved: TerrainEdit = serde_json::from_value(lane(-20.0)).unwrap();
    document.apply(Change::Terrain(Action::replace(moved))).unwrap();
    document.apply(Change::Terrain(Action::rename("lane", "track"))).unwrap();
    live.update(&document, &mut OneImage).unwrap();
    assert!(
        live.scene().objects.len() > 29
            && live.scene().objects.iter().all(|one| one.position[2] < -12.0)
    );
    assert_eq!(
        first_hit(&live.scene().nodes(), [0.0, 99.0, -18.0], [0.0, -1.0, 0.0]).unwrap().0.group,
        "solid:kerb"
    );
}

#[test]
fn a_row_goes_round_an_outline_and_along_a_path() {
    let paddock = json!({"rect": {"id": "paddock", "size": [8, 4], "height": 0.1, "skirt": 9}});
    let objects = json!([
        {"id": "fence", "model": "fence", "along": {"shape": "paddock", "offset": 1}},
        {"id": "lamp", "along": {"path": [[0, 20], [10, 20]], "every": 4, "offset": 1, "both_sides": true}, "y": 3},
    ]);
    let scene = build(json!({"terrain": {"edits": [paddock]}, "objects": objects})).unwrap();
    let (fence, lamps) = scene.objects.split_at(16);
    assert!(
        fence.iter().all(|one| (one.position[0].abs() - 5.0)
            .abs()
            .min((one.position[2].abs() - 3.0).abs())
            < 1e-3)
    );
    let lamps: Vec<_> = lamps.iter().map(|one| one.position).collect();
    assert_eq!(lamps, [[2.0, 3.0, 21.0], [6.0, 3.0, 21.0], [2.0, 3.0, 19.0], [6.0, 3.0, 19.0]]);
}

#[test]
fn a_house_sounds_the_same_underfoot_in_any_colours() {
    let house = json!({"style": "timber", "plan": "#", "colors": {"tiles": "20ff20"}});
    let scene = build(json!({"buildings": [house]})).unwrap();
    let nodes = scene.nodes();
    let node = nodes.iter().find(|node| node.group == "buildings").unwrap();
    assert_eq!(scene.collider_materials(node), vec!["timber"; node.part.colliders.len()]);
}
