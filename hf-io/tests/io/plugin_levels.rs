//! Levels saved by the real plugin, against what it had in memory.

use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{CellRect, Layer};
use hf_io::hflevel::HfLevel;
use hf_synth::{Item, ItemId, Reconciler};
use serde_json::{Value, from_value};

use crate::{test_data, test_json};

fn field<T: serde::de::DeserializeOwned>(object: &Value, key: &str) -> T {
    from_value(object[key].clone()).unwrap()
}

fn check_cells(layer: &Layer, expected: &Value) {
    let runs: Vec<[i32; 3]> = field(expected, "cell_runs_y_x0_x1");
    let cells: Vec<_> =
        runs.iter().flat_map(|&[z, x0, x1]| (x0..=x1).map(move |x| [x, z])).collect();
    assert_eq!(layer.cells().iter().collect::<Vec<_>>(), cells);
    assert_eq!(
        (layer.cells().len(), layer.chunk_size()),
        (field(expected, "cell_count"), field(expected, "chunk_size"))
    );

    let all = layer
        .chunks()
        .into_iter()
        .flat_map(|chunk| CellRect::of_chunk(chunk, layer.chunk_size()).cells());
    let painted =
        all.map(|cell| (cell, layer.paint(cell))).filter(|(_, paint)| *paint != Default::default());
    let painted: BTreeSet<_> =
        painted.map(|([x, z], p)| (x, z, p.material, p.blend[0], p.blend[1], p.blend[2])).collect();
    assert_eq!(painted, field(expected, "attrs_x_y_mat_b_c_d"));
}

#[test]
#[ignore = "needs HF_TEST_DATA"]
fn every_level_gives_the_plugins_cells_ids_boxes_and_heights() {
    let mut heights_seen = 0;
    for (file, truth, heights) in [
        ("empty", "empty", ""),
        ("layers", "layers", "heights_after_png_x_y_h"),
        ("layers_compressed", "layers", "heights_before_save_x_y_h"),
        ("regions", "regions", ""),
    ] {
        let HfLevel { mut layers, warnings, .. } =
            HfLevel::read(test_data(&format!("hflevel/{file}.hflevel"))).unwrap();
        let truth: Vec<Value> =
            field(&test_json(&format!("hflevel/{truth}.expected.json")), "layers");
        assert_eq!((layers.iter().len(), warnings.len()), (truth.len(), 0));
        let mut scene = Reconciler::new().with_boxes(true).with_shells(false);
        scene.update(&mut layers, &[]);
        let mut items: BTreeMap<_, _> =
            scene.items().map(|(id, item)| (id.display(&layers).to_string(), (id, item))).collect();

        for ((_, layer), expected) in layers.iter().zip(&truth) {
            assert_eq!(layer.name(), expected["id"]);
            check_cells(layer, expected);
            for id in ["floor_ids", "wall_ids"]
                .into_iter()
                .flat_map(|key| field::<Vec<String>>(expected, key))
            {
                let Some((_, Item::Box(ours))) = items.remove(&id) else {
                    panic!("{file} lacks {id}")
                };
                let theirs: [[f64; 3]; 2] =
                    ["center", "size"].map(|key| field(&expected["boxes"][&id], key));
                let ours = [ours.transform.origin(), ours.size.map(f64::from)];
                let agree = ours
                    .as_flattened()
                    .iter()
                    .zip(theirs.as_flattened())
                    .all(|(a, b)| (a - b).abs() < 1e-5);
                assert!(agree, "{id}: {ours:?} is not {theirs:?}");
            }
            for floor in field::<Vec<Value>>(expected, "heightmap_floors") {
                let Some((ItemId::Ground(..), Item::Part(part))) =
                    items.remove(floor["id"].as_str().unwrap())
                else {
                    panic!("{floor}")
                };
                assert_eq!(part.mesh.indices.len(), floor["vertices"]);
            }
            for (x, z, height) in
                field::<Option<Vec<(i32, i32, f32)>>>(expected, heights).unwrap_or_default()
            {
                assert!((layer.ground([x, z]) - height).abs() < 1e-6);
                heights_seen += 1;
            }
        }
        assert_eq!(items.keys().next(), None);
    }
    assert_eq!(heights_seen, 16);
}
