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
