//! Roads meet rivers, hills and pads.

use hf_grid::HeightSource;
use hf_level::Scene;
use serde_json::{Value, json};

use crate::surface::*;
use crate::{OneImage, build, document};

fn height(scene: &Scene, [x, z]: [i32; 2]) -> f32 {
    scene.terrain.as_ref().unwrap().heights.height([x + 64, z + 30])
}

fn level(edits: Value) -> Value {
    json!({"terrain": {"bounds": [-64, -30, 40, 30], "materials": ["grass", "trail"], "edits": edits}})
}

fn road(keys: Value) -> Value {
    let mut road =
        json!({"id": "way", "path": [[-40, 0], [40, 0]], "width": 4, "material": "trail"});
    road.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    json!({"road": road})
}

#[test]
fn a_road_never_fills_a_channel() {
    let deep = json!({"river": {"path": [[0, -30], [0, 30]], "width": 6, "heights": [-3, -3]}});
    let shallow = json!({"river": {"path": [[0, -30], [0, 30]], "width": 6}});
    for (river, keys, deck) in [
        (&deep, json!({}), Some(0.0)),
        (&deep, json!({"heights": [0.5, 0.5]}), Some(0.5)),
        (&deep, json!({"crossing": "ford"}), None),
        (&shallow, json!({}), None),
        (&shallow, json!({"crossing": "bridge"}), Some(1.25)),
    ] {
        let (alone, scene) = (
            build(level(json!([river]))).unwrap(),
            build(level(json!([river, road(keys.clone())]))).unwrap(),
        );
        for sample in (-3..=3).flat_map(|x| (-9..=9).map(move |z| [x, z])) {
            assert!(height(&scene, sample) <= height(&alone, sample), "{keys} at {sample:?}");
        }
        let nodes = scene.nodes();
        assert_eq!(cracks(&scene, &nodes), [], "{keys}");
        let top = height_under(&nodes, [0.1, 9.0, 0.2]);
        assert!(
            (top - deck.unwrap_or(height(&alone, [0, 0]).into())).abs() < 0.05,
            "{keys}: {top}"
        );
        if let Some(deck) = deck {
            let parapet = first_hit(&nodes, [0.1, deck + 0.5, 0.0], [0.0, 0.0, 1.0]).unwrap();
            assert_eq!((&*parapet.0.group, parapet.1), ("solid:way", 2.0));
            // The water passes under an arch.
            let under = f64::from(height(&alone, [0, 0])) + 0.5;
            assert!(first_hit(&nodes, [2.0, under, -9.0], [0.0, 0.0, 1.0]).is_none(), "{keys}");
        }
        // No step is higher than a player's.
        let walk: Vec<_> = (-100..100)
            .map(|step| height_under(&nodes, [f64::from(step) * 0.25 + 0.1, 9.0, 0.2]))
            .collect();
        assert!(walk.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.2), "{keys}");
    }
}

#[test]
fn a_road_tunnels_through_a_hill_and_leaves_its_top_alone() {
    let hill = json!({"rect": {"size": [10, 99], "height": 14, "skirt": 12}});
    for keys in [json!({"tunnel": 5, "heights": [0, 0]}), json!({"tunnel": 5})] {
        let mut level = level(json!([hill, road(keys.clone())]));
        level["scatter"] = json!([{"model": "grass", "density": 1}]);
        let scene = build(level.clone()).unwrap();
        let nodes = scene.nodes();
        assert_eq!(cracks(&scene, &nodes), []);
        assert_eq!(
            (height(&scene, [0, 0]), scene.terrain.as_ref().unwrap().weights.weight([64, 30], 1)),
            (14.0, 0)
        );
        assert!(
            first_hit(&as_colliders(&nodes), [-39.0, 1.7, 0.3], [1.0, 0.0, 0.0]).is_none(),
            "{keys}"
        );
        assert!(height_under(&nodes, [0.1, 2.0, 0.2]).abs() < 0.05);
        assert!(
            scene.scatter[0]
                .instances
                .iter()
                .any(|one| one.position()[0].abs() < 3.0 && one.position()[2].abs() < 1.5)
        );

        let mut document = document(level);
        document.apply(document.collapse_terrain(0, &mut OneImage).unwrap()).unwrap();
        assert!(document.level().build(&mut OneImage).unwrap().nodes() == nodes);
    }
}

#[test]
fn a_pad_leaves_a_road_and_an_earlier_pad_alone_behind_a_wall() {
    let ramp = json!({"ramp": {"from": [0, 20, -40], "to": [0, -4, 40], "width": 200}});
    let house = |id: &str, at: [i32; 2]| json!({"id": id, "at": at, "style": "greybox", "plan": "###\n###\n###"});
    let mut level = level(json!([ramp, road(json!({}))]));
    let bare = build(level.clone()).unwrap();
    level["buildings"] = json!([house("inn", [-5, -12])]);
    let one = build(level.clone()).unwrap();
    level["buildings"] = json!([house("inn", [-5, -12]), house("barn", [-5, -26])]);
    let two = build(level).unwrap();

    let is_alike = |a: &Scene, b: &Scene, zs: std::ops::RangeInclusive<i32>, xs: i32| {
        zs.flat_map(|z| (-xs..=xs).map(move |x| [x, z])).all(|at| height(a, at) == height(b, at))
    };
    assert!(is_alike(&bare, &two, -2..=2, 30) && is_alike(&one, &two, -14..=-3, 6));
    assert_eq!(height(&two, [-6, -5]), 10.25);
    let nodes = two.nodes();
    assert_eq!(cracks(&two, &nodes), []);
    let (wall, far) = first_hit(&nodes, [-6.1, 9.0, 0.0], [0.0, 0.0, -1.0]).unwrap();
    assert_eq!((&*wall.group, far), ("solid:pad:inn", 2.0));
    assert_eq!(
        first_hit(&nodes, [4.9, 11.5, -9.0], [0.0, 0.0, -1.0]).unwrap().0.group,
        "solid:pad:barn"
    );
}
