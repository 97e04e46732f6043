use hf_grid::HeightSource;
use serde_json::{Value, json};

use crate::build;

fn with(edit: Value) -> hf_level::Scene {
    let terrain =
        json!({"bounds": [0, 0, 16, 8], "materials": ["grass", "rock", "road"], "edits": [edit]});
    build(json!({"terrain": terrain})).unwrap()
}

#[test]
fn a_heightmap_keeps_its_true_scale_and_its_voids_are_filled_or_cut() {
    let filled = with(json!({"heightmap": {"file": "dem"}}));
    assert!(filled.warnings[0].message.starts_with("the samples with no data, 1 in all"));
    let ground = filled.terrain.unwrap().heights;
    assert_eq!(
        [[3, 3], [4, 3], [12, 3], [4, 5], [12, 5]].map(|at| ground.height(at)),
        [0.0, 1.0, 3.0, 4.0, 4.0]
    );
    assert!(!ground.may_have_holes(ground.bounds()));

    let cut = with(json!({"heightmap": {"file": "dem", "voids": "hole", "size": [16, 8]}}));
    let ground = &cut.terrain.as_ref().unwrap().heights;
    assert_eq!(
        [[15, 7], [11, 3], [10, 3], [15, 2]].map(|quad| ground.is_hole(quad)),
        [true, true, false, false]
    );
    assert!(cut.warnings.is_empty() && ground.height([16, 0]) == 3.0);
}

#[test]
fn material_maps_count_together_and_leave_the_rest_to_the_old_paint() {
    let maps =
        json!([{"file": "a", "materials": [null, "rock"]}, {"file": "a", "materials": ["road"]}]);
    let weights = with(json!({"material_map": {"maps": maps}})).terrain.unwrap().weights;
    let mix = |at| [0, 1, 2].map(|material| weights.weight(at, material));
    assert_eq!([[0, 0], [8, 0], [16, 8]].map(mix), [[255, 0, 0], [51, 102, 102], [0, 127, 128]]);
}
