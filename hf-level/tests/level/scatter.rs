use hf_brush::Instance;
use serde_json::{Value, json};

use crate::build;

fn level(scatter: Value) -> Value {
    json!({
        "terrain": {"bounds": [0, 0, 100, 100], "base": 5, "materials": ["grass", "rock"], "edits": [
            {"paint": {"material": "rock", "area": {"bounds": [80, 0, 100, 100]}}},
        ]},
        "floors": [{"id": "hall", "y": 7, "edits": [
            {"rect": {"from": [10, 10], "to": [29, 29]}},
            {"rect": {"from": [10, 10], "to": [14, 29], "material": "dirt"}},
        ]}],
        "scatter": scatter,
    })
}

/// The instances of the list's last scatter.
fn placed(scatter: Value) -> Vec<Instance> {
    build(level(scatter)).unwrap().scatter.last().unwrap().instances.iter().cloned().collect()
}

fn pines(keys: Value) -> Value {
    let mut scatter = json!({"model": "pine", "density": 0.1});
    keys.as_object().unwrap().iter().for_each(|(key, value)| scatter[key] = value.clone());
    scatter
}

#[test]
fn rules_only_remove_instances() {
    type Rule = fn([f32; 3]) -> bool;
    let all = placed(json!([pines(json!({"floor_clearance": 0}))]));
    assert!((900..1100).contains(&all.len()) && all.iter().all(|one| one.position()[1] == 5.0));
    let rules: [(Value, Rule); 3] = [
        (json!({}), |[x, _, z]| !((9.0..31.0).contains(&x) && (9.0..31.0).contains(&z))),
        (json!({"floor_clearance": 0, "exclude": [{"bounds": [0, 0, 100, 40]}]}), |[_, _, z]| {
            z > 40.0
        }),
        (json!({"area": {"bounds": [50, 0, 100, 100]}}), |[x, _, _]| x >= 50.0),
    ];
    for (keys, rule) in rules {
        let expected: Vec<_> = all.iter().filter(|one| rule(one.position())).cloned().collect();
        assert_eq!(placed(json!([pines(keys)])), expected);
    }
    let erase = json!({"floor_clearance": 0, "erase": [format!("{:016x}", all[0].id())]});
    assert_eq!(placed(json!([pines(erase)])), all[1..]);
    let on_rock = placed(json!([pines(json!({"material": "rock"}))]));
    assert!(on_rock.len() > 150 && on_rock.iter().all(|one| one.position()[0] > 79.0));
}

#[test]
fn a_scatter_depends_on_its_id_and_not_on_its_place_in_the_list() {
    let other = pines(json!({"id": "other"}));
    assert_eq!(placed(json!([other, pines(json!({}))])), placed(json!([pines(json!({}))])));
    assert_ne!(
        placed(json!([other]))[0].position(),
        placed(json!([pines(json!({}))]))[0].position()
    );
}

#[test]
fn one_scatter_keeps_away_from_another() {
    let rocks = json!({"model": "rock"});
    let trees =
        placed(json!([rocks, pines(json!({"avoid": [{"scatter": "rock", "distance": 3}]}))]));
    assert!(trees.len() > 500);
    for [x, _, z] in placed(json!([rocks])).iter().map(Instance::position) {
        assert!(
            trees
                .iter()
                .map(Instance::position)
                .all(|[u, _, v]| (x - u) * (x - u) + (z - v) * (z - v) >= 9.0)
        );
    }
    let error =
        build(level(json!([pines(json!({"avoid": [{"scatter": "rock", "distance": 3}]})), rocks])))
            .unwrap_err();
    assert_eq!(
        error.to_string(),
        "scatter[0].avoid[0].scatter: there is no earlier scatter \"rock\""
    );
}

#[test]
fn on_a_layer_the_density_is_per_cell() {
    let crates = placed(
        json!([{"model": "crate", "layer": "hall", "density": 2, "material": "dirt", "scale": [2, 2], "yaw": [90, 90]}]),
    );
    assert_eq!(crates.len(), 200);
    let expected = (7.2, 2.0, std::f32::consts::FRAC_PI_2);
    assert!(
        crates.iter().all(|one| (one.position()[1], one.scale(), one.yaw()) == expected
            && one.position()[0] <= 15.0)
    );
}

#[test]
fn instances_stand_right_on_an_uneven_floor() {
    let floor = json!({"y": 2, "heightmap": {"file": "a", "range": [1, 1]}, "edits": [{"rect": {"from": [0, 0], "to": [2, 2]}}]});
    let scene = build(
        json!({"floors": [floor], "scatter": [{"model": "bush", "layer": "floor", "density": 1}]}),
    )
    .unwrap();
    assert_eq!(
        scene.scatter[0].instances.iter().map(|one| one.position()[1]).collect::<Vec<_>>(),
        [3.0; 9]
    );
}

#[test]
fn nothing_is_scattered_in_a_connectors_way() {
    let floor = |id, y, x: [i32; 2]| json!({"id": id, "y": y, "edits": [{"rect": {"from": [x[0], 0], "to": [x[1], 4]}}]});
    let scene = build(json!({
        "terrain": {"bounds": [0, -5, 30, 10]},
        "floors": [floor("low", 0, [0, 4]), floor("high", 3, [20, 24])],
        "connectors": [{"from": {"layer": "low", "cell": [1, 2]}, "to": {"layer": "high", "cell": [20, 2]}}],
        "scatter": [{"model": "bush", "density": 5}, {"model": "rock", "layer": "low", "density": 5}],
    }));
    for (scatter, half_width) in scene.unwrap().scatter.iter().zip([1.5, 0.5]) {
        let beside = scatter
            .instances
            .iter()
            .map(Instance::position)
            .filter(|[x, _, _]| (2.0..20.0).contains(x));
        let nearest = beside.map(|[_, _, z]| (z - 2.5).abs()).fold(f32::MAX, f32::min);
        assert!((half_width..half_width + 0.3).contains(&nearest), "{nearest}");
    }
}

/// The places of all scatters' instances, seen from above.
fn all_places(scatter: Value) -> Vec<[f32; 2]> {
    let scene = build(level(scatter)).unwrap();
    let instances = scene.scatter.iter().flat_map(|scatter| scatter.instances.iter());
    instances.map(Instance::position).map(|[x, _, z]| [x, z]).collect()
}

fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    libm::hypotf(a[0] - b[0], a[1] - b[1])
}

fn stroke(id: &str, model: &str, z: f32) -> Value {
    let path = json!([[40, z], [90, z]]);
    pines(json!({"id": id, "model": model, "merge": true, "min_distance": 3, "path": path}))
}

#[test]
fn strokes_that_merge_keep_their_distance_from_each_other() {
    let once = all_places(json!([stroke("a", "pine", 60.0)]));
    assert_eq!(all_places(json!([stroke("b", "pine", 60.0), stroke("c", "pine", 60.0)])), once);

    let strokes = [stroke("a", "pine", 60.0), stroke("b", "pine", 64.0), stroke("c", "rock", 70.0)];
    let places = all_places(json!(strokes));
    assert!(places.len() > once.len() * 3 / 2);
    for (index, &place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|&other| distance(place, other) >= 3.0), "{place:?}");
    }
}

#[test]
fn a_clearing_takes_away_earlier_instances_of_its_model_and_no_others() {
    let clearing = |model: &str| {
        let brush = json!({"radius": 12, "falloff": 0});
        json!({"id": "glade", "model": model, "clear": true, "path": [[60, 60]], "brush": brush})
    };
    let outside = |places: Vec<[f32; 2]>| -> Vec<_> {
        places.into_iter().filter(|&place| distance(place, [60.0; 2]) >= 12.0).collect()
    };
    let (wood, rocks) = (pines(json!({})), pines(json!({"model": "rock"})));
    let [trees, stones] = [&wood, &rocks].map(|one| all_places(json!([one])));
    assert!(outside(trees.clone()).len() < trees.len() - 30);

    let [no_trees, no_stones] = [&trees, &stones].map(|places| outside(places.clone()));
    assert_eq!(
        all_places(json!([wood, rocks, clearing("any")])),
        [&no_trees[..], &no_stones].concat()
    );
    assert_eq!(
        all_places(json!([wood, rocks, clearing("pine")])),
        [&no_trees[..], &stones].concat()
    );
    assert_eq!(all_places(json!([clearing("any"), wood])), trees);

    let idle = build(level(json!([clearing("any"), wood]))).unwrap();
    assert_eq!(idle.warnings.iter().map(|one| &*one.place).collect::<Vec<_>>(), ["scatter[0]"]);
    let dense = build(level(json!([pines(json!({"clear": true}))])));
    assert_eq!(dense.unwrap_err().place, "scatter[0].clear");
}
