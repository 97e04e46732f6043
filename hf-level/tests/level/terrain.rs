use std::ops::ControlFlow;

use hf_grid::{CellRect, HeightSource};
use hf_level::{Level, NoFiles, Terrain};
use serde_json::{Value, json};

use crate::build;

/// Sample `[20, 20]` is at the world's origin.
fn level(edits: Value) -> Value {
    json!({"terrain": {"bounds": [-20, -20, 20, 20], "materials": ["grass", "rock"], "edits": edits}})
}

#[track_caller]
fn edited(edits: Value) -> Terrain {
    let scene = build(level(edits)).unwrap();
    assert_eq!(scene.warnings, []);
    scene.terrain.unwrap()
}

fn height(terrain: &Terrain, [x, z]: [i32; 2]) -> f32 {
    terrain.heights.height([x + 20, z + 20])
}

/// 16 m high, with a slope of 45°.
fn cone() -> Value {
    json!({"raise": {"by": 16, "path": [[0, 0]], "brush": {"radius": 16, "falloff": 1, "curve": "linear"}}})
}

#[test]
fn each_sculpting_edit_moves_the_ground_as_its_keys_say() {
    let hard = json!({"radius": 3, "falloff": 0, "spacing": 1});
    for (edit, at, expected) in [
        (
            json!({"raise": {"by": 1, "path": [[0, 0, 0.5]], "brush": {"radius": 8, "strength": 0.4}}}),
            [6, 0],
            10.1,
        ),
        (json!({"lower": {"by": 1, "path": [[0, 0], [6, 0]], "brush": hard}}), [4, 0], 10.0),
        (
            json!({"raise": {"by": 1, "path": [[0, 0]], "brush": {"radius": 3, "falloff": 0, "shape": "square", "angle": 45}}}),
            [4, 0],
            13.0,
        ),
        (json!({"raise": {"by": 1, "area": {"polygon": [[2, -1], [9, -1], [9, 5]]}}}), [8, 0], 9.0),
        (
            json!({"raise": {"by": 1, "area": {"mask": {"file": "a", "bounds": [-3, -2, 3, 2]}}}}),
            [0, 0],
            16.5,
        ),
        (json!({"raise": {"by": 1, "filter": {"height": [15.5, 99]}}}), [0, 0], 17.0),
        (
            json!({"smooth": {"path": [[0, 0]], "brush": hard}}),
            [0, 0],
            16.0 - (4.0 + 4.0 * 2f32.sqrt()) / 9.0,
        ),
        (json!({"flatten": {"path": [[10, 0], [4, 0]], "brush": hard}}), [3, 0], 6.0),
        (
            json!({"flatten": {"height": 3, "direction": "up", "area": {"circle": {"at": [0, 0], "radius": 19}}}}),
            [18, 0],
            3.0,
        ),
        (json!({"terrace": {"step": 5, "area": {"bounds": [0, 0, 9, 9]}}}), [5, 0], 10.0),
        (
            json!({"stamp": {"file": "a", "height": 10, "base": 30, "area": {"bounds": [-3, -2, 3, 2]}}}),
            [0, 0],
            35.0,
        ),
        (json!({"ramp": {"from": [-10, 0, 0], "to": [10, 8, 0], "width": 3}}), [5, 1], 6.0),
    ] {
        let found = height(&edited(json!([cone(), edit])), at);
        assert!((found - expected).abs() < 1e-4, "{edit}: {found}");
    }
}

#[test]
fn noise_and_erosion_follow_their_keys() {
    let noisy = |seed| {
        edited(json!([{"noise": {"seed": seed, "amplitude": 2, "wavelength": 5, "period": 10}}]))
    };
    assert_ne!(height(&noisy(1), [3, 4]), height(&noisy(2), [3, 4]));
    assert!((height(&noisy(1), [3, 4]) - height(&noisy(1), [13, -6])).abs() < 1e-5);

    let slid = edited(json!([cone(), {"thermal": {"id": "scree", "talus": 30}}]));
    let [raised, moved] = &slid.earthworks[..] else { panic!() };
    assert!((raised.volume.fill / (std::f64::consts::PI * 4096.0 / 3.0) - 1.0).abs() < 0.01);
    assert!(
        moved.id.as_deref() == Some("scree")
            && (moved.volume.cut / moved.volume.fill - 1.0).abs() < 1e-3
    );
    assert_eq!(
        build(level(json!([cone(), {"thermal": {"talus": 60}}]))).unwrap().warnings.len(),
        1
    );

    let runoff = edited(json!([cone(), {"hydraulic": {"iterations": 30}}])).runoff.unwrap();
    assert!(runoff.volume.cut > 0.0 && runoff.flow.len() == 41 * 41);
}

#[test]
fn paint_and_holes_reach_the_mesh() {
    let edits = json!([
        cone(),
        {"paint": {"material": "rock", "filter": {"slope": [40, 90]}}},
        {"paint": {"material": "rock", "erase": true, "area": {"bounds": [-20, -20, -1, 20]}}},
        {"smooth_paint": {"area": {"bounds": [-3, 7, 3, 9]}}},
        {"hole": {"area": {"bounds": [18, 18, 20, 20]}}},
    ]);
    let terrain = edited(edits.clone());
    let rock = |[x, z]: [i32; 2]| terrain.weights.weight([x + 20, z + 20], 1);
    assert_eq!([[8, 0], [19, 0], [-8, 0], [0, 8]].map(rock), [255, 0, 0, 170]);

    let mesh = build(level(edits)).unwrap().nodes().remove(0).part.mesh;
    assert_eq!(mesh.triangle_count(), 2 * (40 * 40 - 4));
    let [red, green, ..] =
        terrain.materials[1].color.map(|channel| (channel * 255.0).round() as u8);
    assert_eq!(mesh.colors[20 * 41 + 28][..2], [red, green]);
}

#[test]
fn an_invalid_setting_gives_the_rule_the_unit_and_the_value() {
    for (edit, expected) in [
        (
            json!({"smooth": {"path": [[0, 0]], "brush": {"radius": 0}}}),
            "smooth.brush.radius: radius must be from 0.001 to 100000 m, got 0",
        ),
        (
            json!({"thermal": {"talus": 95}}),
            "thermal.talus: talus must be from 0 to 89 degrees, got 95",
        ),
        (
            json!({"smooth": {"filter": {"slope": [30, 10]}}}),
            "smooth.filter.slope: greatest slope must be from 30 to 90 degrees, got 10",
        ),
        (json!({"smooth": {"brush": {}}}), "smooth.brush: a brush needs a `path`"),
        (
            json!({"paint": {"material": "rok"}}),
            "paint.material: there is no material in terrain.materials named \"rok\"; the nearest is \"rock\", or add it to that list",
        ),
    ] {
        assert_eq!(
            build(level(json!([edit]))).unwrap_err().to_string(),
            format!("terrain.edits[0].{expected}")
        );
    }
    let endless = json!([{"smooth": {"path": [[-1e6, 0], [1e6, 0]], "brush": {"radius": 0.01}}}]);
    assert_eq!(build(level(endless)).unwrap_err().place, "terrain.edits[0].smooth.path[1]");
}

#[test]
fn a_build_reports_rising_progress_and_can_be_cancelled() {
    let level: Level = serde_json::from_value(level(json!([cone(), {"thermal": {}}]))).unwrap();
    let mut heard = Vec::new();
    let listen = |done| {
        heard.push(done);
        ControlFlow::Continue(())
    };
    let scene = level.build_watched(&mut NoFiles, listen).unwrap();
    assert!(heard.is_sorted() && heard.len() > 2 && heard.last() == Some(&1.0));
    let stop = |done| if done > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert_eq!(
        level.build_watched(&mut NoFiles, stop).unwrap_err().place,
        "terrain.edits[1].thermal"
    );
    assert_eq!(scene.nodes_watched(stop), None);
}

#[test]
fn an_enlarged_heightmap_stays_a_ramp_and_keeps_its_corners() {
    let heights = |edit: Value| {
        let level = json!({"terrain": {"bounds": [-4, 0, 4, 4], "base": -1, "edits": [{"heightmap": edit}]}});
        let (ground, mut heights) = (build(level).unwrap().terrain.unwrap().heights, Vec::new());
        ground.read(ground.bounds(), &mut heights);
        heights
    };
    let ramp: Vec<f32> = CellRect::new([0, 0], [8, 4])
        .cells()
        .map(|[x, z]| 10.0 + x as f32 + z as f32 / 2.0)
        .collect();
    assert_eq!(heights(json!({"file": "a", "range": [10, 20]})), ramp);
    let placed = heights(
        json!({"file": "a", "range": [0, 10], "crop": [1, 0, 2, 2], "spacing": 2, "at": [-3, 1], "offset": 1}),
    );
    assert_eq!(placed[..4], [5.0, 7.0, 9.0, -1.0]);
}
