//! The ground makes way for floors and connectors.

use hf_grid::HeightSource;
use serde_json::{Value, json};

use crate::build;
use crate::surface::*;

fn cellar(angle: f32) -> Value {
    let rect = json!([{"rect": {"from": [-8, -3], "to": [8, 3]}}]);
    json!({
        "terrain": {"bounds": [-64, -16, 16, 16]},
        "floors": [
            {"id": "yard", "y": -0.1, "angle": angle, "wall_height": 0, "edits": rect},
            {"id": "cellar", "y": -4, "angle": angle, "ceiling": true, "edits": rect},
        ],
        "connectors": [{"from": {"layer": "cellar", "cell": [-4, 0]}, "to": {"layer": "yard", "cell": [4, 0]}, "width": 2}],
    })
}

#[test]
fn stairs_lead_through_the_ground_to_a_cellar() {
    for (angle, max_error) in [(0.0, None), (0.0, Some(0.1)), (30.0, None)] {
        let mut scene = build(cellar(angle)).unwrap();
        scene.set_max_error(max_error).unwrap();
        let (nodes, place) =
            (scene.nodes(), scene.layers.iter().next().unwrap().1.grid().transform());
        assert_eq!(cracks(&scene, &nodes), [], "{angle}");
        for nodes in [&nodes, &as_colliders(&nodes)] {
            let over_stairs = place.to_world([2.1, 3.0, 0.7]);
            assert_eq!(
                first_hit(nodes, over_stairs, [0.0, -1.0, 0.0]).unwrap().0.group,
                "connectors"
            );
            // From the cellar, all that shows is built.
            for way in [[1.0, 0.1, 0.9], [-1.0, 0.2, 0.1], [0.1, 1.0, 0.1], [0.1, -1.0, 0.1]] {
                let seen = first_hit(nodes, place.to_world([-6.0, -2.5, -1.0]), way).unwrap().0;
                assert!(!is_ground(seen), "{}", seen.name);
            }
        }
    }
}

#[test]
fn a_gallery_runs_into_a_slope_and_no_sky_shows_round_its_mouth() {
    let edits = json!([{"rect": {"from": [0, 0], "to": [15, 3]}}, {"opening": {"from": [16, 0], "to": [16, 4], "height": 2.6}}]);
    let scene = build(json!({
        "terrain": {"bounds": [-20, -12, 20, 12], "edits": [{"ramp": {"from": [0, 0, 0], "to": [-20, 26, 0], "width": 40}}]},
        "floors": [{"id": "mine", "at": [-15, -2], "y": -0.1, "ceiling": true, "edits": edits}],
    }))
    .unwrap();
    let nodes = scene.nodes();
    assert_eq!(cracks(&scene, &nodes), []);
    let (end, far) = first_hit(&nodes, [10.0, 1.5, 0.1], [-1.0, 0.0, 0.0]).unwrap();
    assert_eq!((&*end.group, far), ("floor:mine", 25.0));
    let (beside, far) = first_hit(&nodes, [10.0, 1.3, 2.25], [-1.0, 0.0, 0.0]).unwrap();
    assert!(beside.group == "terrain" && (far - 11.0).abs() < 1e-3);

    let terrain = scene.terrain.as_ref().unwrap();
    let holes = terrain.samples().cells().filter(|&quad| terrain.uncut().is_hole(quad)).count();
    assert!(
        (18..=30).contains(&holes) && !terrain.heights.may_have_holes(terrain.samples()),
        "{holes}"
    );
    let rim = scene.rim_nodes(1);
    assert!((height_under(&rim, [-1.0, 9.0, 3.0]) - 1.3).abs() < 1e-4);
    assert!(first_hit(&rim, [-1.0, 9.0, 5.0], [0.0, -1.0, 0.0]).is_none());
}

#[test]
fn a_floor_that_rests_on_the_ground_cuts_nothing_and_one_that_is_open_to_the_sky_has_no_roof() {
    let level = |y: f32, open_to_sky: bool| {
        let floor = json!({"y": y, "open_to_sky": open_to_sky, "edits": [{"rect": {"from": [0, 0], "to": [5, 5]}}]});
        build(json!({"terrain": {"bounds": [-16, -16, 16, 16]}, "floors": [floor], "objects": [{"at": [2, 2]}]})).unwrap()
    };
    let names: Vec<_> =
        level(0.0, true).nodes().into_iter().filter(is_ground).map(|node| node.name).collect();
    assert_eq!(names, ["terrain_0_0"]);
    for (open_to_sky, height) in [(false, 0.0), (true, -4.8)] {
        let scene = level(-5.0, open_to_sky);
        assert!((height_under(&scene.nodes(), [2.1, 9.0, 2.2]) - height).abs() < 1e-5);
        assert_eq!(scene.objects[0].position[1], height as f32);
    }
}

#[test]
fn what_counts_from_the_ground_rises_with_it() {
    let y = json!({"ground": 0.5});
    let level = |height: f32| {
        json!({
            "terrain": {"edits": [{"circle": {"at": [50, 0], "radius": 30, "height": height}}]},
            "floors": [{"at": [50, 0], "y": y, "edits": [{"rect": {"from": [0, 0], "to": [3, 3]}}]}],
            "buildings": [{"at": [60, 0], "y": y, "style": "greybox", "plan": "#"}],
            "solids": [{"box": {"at": [0, 0], "y": {"ground": 2, "at": [50, 0]}, "size": [1, 1, 1]}}],
            "objects": [{"at": [40, 0], "y": y}],
        })
    };
    for height in [4.0, 9.0] {
        let scene = build(level(height)).unwrap();
        let (nodes, height) = (scene.nodes(), f64::from(height));
        assert!((height_under(&nodes, [51.1, 99.0, 1.2]) - (height + 0.7)).abs() < 1e-5);
        assert_eq!(height_under(&nodes, [64.1, 99.0, 1.2]), height + 0.5);
        assert_eq!(height_under(&nodes, [0.1, 99.0, 0.2]), height + 3.0);
        assert_eq!(f64::from(scene.objects[0].position[1]), height + 0.5);
    }
    let refusal = build(json!({"include": [{"file": "farm", "y": y}]})).unwrap_err();
    assert!(
        refusal.to_string().starts_with("farm: terrain.edits[0].heightmap: its heights are fixed"),
        "{refusal}"
    );
}
