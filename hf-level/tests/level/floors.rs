use std::collections::BTreeSet;

use hf_grid::{CellRect, Layer};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::build;

fn painted(edits: Value) -> (Layer, Vec<String>) {
    let scene = build(json!({"floors": [{"edits": edits}]})).unwrap();
    (
        scene.layers.iter().next().unwrap().1.clone(),
        scene.warnings.iter().map(|w| w.place.clone()).collect(),
    )
}

fn rect(from: [i32; 2], to: [i32; 2]) -> Value {
    json!({"rect": {"from": from, "to": to}})
}

proptest! {
    #[test]
    fn enabled_edits_apply_in_order(edits in prop::collection::vec(([-9..9, -9..9], [-9..9, -9..9], any::<[bool; 2]>()), 0..9)) {
        let mut cells = BTreeSet::new();
        for &(from, to, [erase, _]) in edits.iter().filter(|edit| edit.2[1]) {
            CellRect::new(from, to).cells().for_each(|cell| _ = if erase { cells.remove(&cell) } else { cells.insert(cell) });
        }
        let edits = edits.iter().map(|(from, to, [erase, enabled])| json!({"rect": {"from": from, "to": to, "erase": erase, "enabled": enabled}}));
        prop_assert_eq!(painted(edits.collect()).0.cells().iter().collect::<BTreeSet<_>>(), cells);
    }
}

#[test]
fn each_tool_paints_its_cells() {
    let ring = json!({"brush": {"path": [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]}});
    for (edits, count) in [
        (json!([{"line": {"from": [0, 0], "to": [4, 2]}}]), 5),
        (json!([{"brush": {"path": [[0, 0]], "radius": 3, "shape": "circle"}}]), 13),
        (json!([ring, {"bucket": {"at": [2, 2]}}]), 25),
        (json!([{"bucket": {"at": [2, 2], "within": [[0, 0], [2, 3]]}}]), 12),
    ] {
        assert_eq!(painted(edits).0.cells().len(), count);
    }
    let (layer, _) = painted(json!([
        rect([0, 0], [1, 0]),
        {"blend": {"path": [[1, 0]], "slot": "c", "weight": 0.2}},
        {"wall_height": {"from": [1, 0], "to": [9, 9], "height": 1}},
    ]));
    assert_eq!(
        (layer.paint([1, 0]).blend, layer.wall_height([1, 0]), layer.wall_height([2, 0])),
        ([0, 51, 0], Some(1.0), None)
    );
}

#[test]
fn plans_are_not_flipped() {
    for plan in
        [json!({"file": "a", "at": [10, 20]}), json!({"rows": "##.\n#  \n", "at": [10, 20]})]
    {
        assert_eq!(
            painted(json!([{"plan": plan}])).0.cells().iter().collect::<Vec<_>>(),
            [[10, 20], [11, 20], [10, 21]]
        );
    }
}

#[test]
fn an_edit_that_changes_nothing_gets_a_warning() {
    let (_, warnings) = painted(json!([
        {"opening": {"from": [0, 0], "to": [1, 0]}},
        rect([0, 0], [3, 3]),
        rect([1, 1], [2, 2]),
        {"opening": {"from": [0, 3], "to": [2, 3]}},
        {"wall": {"from": [0, 4], "to": [2, 4]}},
    ]));
    assert_eq!(
        warnings,
        ["floors[0].edits[2].rect", "floors[0].edits[3].opening", "floors[0].edits[4].wall"]
    );
}

#[test]
fn materials_reach_the_nodes_by_name() {
    let edit =
        |x: i32, material| json!({"rect": {"from": [x, 0], "to": [x, 0], "material": material}});
    let floor = json!({"material": "oak", "wall_material": "rock", "edits": [rect([0, 0], [5, 0]), edit(1, "dirt"), edit(2, "oak"), edit(3, "dirt")]});
    let nodes = build(json!({"materials": {"oak": {"color": "#ff8000"}}, "floors": [floor]}))
        .unwrap()
        .nodes();
    assert_eq!(
        nodes[0].materials.iter().map(|m| m.name.as_str()).collect::<Vec<_>>(),
        ["oak", "dirt", "rock"]
    );
    assert_eq!(nodes[0].materials[0], hf_synth::Material::new("oak", [255, 128, 0]));
}

#[test]
fn connectors_go_with_their_layers() {
    let mut level = json!({
        "floors": [{"id": "yard", "edits": [rect([0, 0], [11, 7])]}, {"id": "loft", "y": 3, "edits": [rect([0, 0], [5, 7])]}],
        "connectors": [{"from": {"layer": "yard", "cell": [11, 6]}, "to": {"layer": "loft", "cell": [5, 6]}}],
        "auto_connectors": {},
    });
    let names = |level: &Value| {
        build(level.clone()).unwrap().nodes().into_iter().map(|node| node.name).collect::<Vec<_>>()
    };
    assert_eq!(names(&level)[2..], ["hf:connector:v1:loft:5,6->yard:11,6"]);
    level["connectors"][0]["enabled"] = false.into();
    assert_eq!(names(&level)[2..], ["hf:connector:v1:loft:5,3->yard:11,3"]);
    (level["connectors"][0]["enabled"], level["floors"][1]["enabled"]) =
        (true.into(), false.into());
    assert_eq!(names(&level), ["hf:shell:v1:yard:0,0"]);
    level["connectors"][0]["to"]["layer"] = "lofft".into();
    assert_eq!(
        build(level).unwrap_err().to_string(),
        "connectors[0].to.layer: there is no layer \"lofft\"; the nearest is \"loft\""
    );
}

#[test]
fn work_past_the_limits_is_refused_before_it_is_done() {
    let far = 200_000_000;
    for (level, place) in [
        (json!({"terrain": {"bounds": [0, 0, 1e6, 1e6]}}), "terrain.bounds"),
        (json!({"terrain": {"bounds": [0, 0, 10, 10], "spacing": 3}}), "terrain.bounds"),
        (json!({"floors": [{"edits": [rect([0, 0], [far, far])]}]}), "floors[0].edits[0].rect"),
        (
            json!({"floors": [{"edits": [{"brush": {"path": [[-far, 0], [far, 0]]}}]}]}),
            "floors[0].edits[0].brush",
        ),
        (json!({"floors": [{"edits": [{"bucket": {"at": [0, 0]}}]}]}), "floors[0].edits[0].bucket"),
        (json!({"floors": [{"chunk_size": 1, "edits": [rect([0, 0], [999, 999])]}]}), "floors[0]"),
    ] {
        assert_eq!(build(level).unwrap_err().place, place);
    }
}

#[test]
fn a_door_and_a_window_share_an_edge_and_stay_so_in_a_snapshot() {
    let opening = |sill, height| json!({"opening": {"from": [1, 6], "to": [3, 6], "sill": sill, "height": height}});
    let edits = [rect([0, 0], [5, 5]), opening(2.3, 0.3), opening(0.0, 2.3)];
    let mut document = crate::document(json!({"floors": [{"id": "hall", "edits": edits}]}));
    for _ in 0..2 {
        let scene = document.level().build(&mut crate::OneImage).unwrap();
        let edge = hf_grid::Edge { corner: [2, 6], along: hf_grid::Axis::X };
        let state = scene.layers.iter().next().unwrap().1.edge(edge);
        assert!(state.openings().map(|gap| gap.sill()).eq([0.0, 2.3]) && scene.warnings.is_empty());
        document.apply(document.collapse_floor("hall", 0, &mut crate::OneImage).unwrap()).unwrap();
    }
    let nine = (0..9).map(|index| opening(f64::from(index) * 0.2, 0.1));
    let edits: Vec<_> = [rect([0, 0], [5, 5])].into_iter().chain(nine).collect();
    assert_eq!(
        build(json!({"floors": [{"edits": edits}]})).unwrap_err().place,
        "floors[0].edits[9].opening"
    );
}

#[test]
fn likely_slips_get_a_warning() {
    let opening = |sill, height| json!({"opening": {"from": [1, 6], "to": [3, 6], "sill": sill, "height": height}});
    let room = rect([0, 0], [5, 5]);
    let twins = json!([{"id": "a", "edits": [room]}, {"id": "b", "edits": [room]}]);
    for (level, expected) in [
        (
            json!({"floors": [{"edits": [room, opening(0.0, 2.0), opening(1.9, 0.3)]}]}),
            "replaces an earlier opening",
        ),
        (
            json!({"floors": [{"cell": 0.25, "edits": [rect([0, 0], [1, 5]), opening(0.0, 2.0)]}]}),
            "it is 0.5 m wide, but finds a wall to open along only 0.25 m",
        ),
        (json!({"floors": [{"edits": [room, opening(4.0, 2.0)]}]}), "does not reach its sill"),
        (
            json!({"floors": [{"edits": [room, {"blend": {"path": [[1, 1]]}}]}]}),
            "only on a layer with a `heightmap`",
        ),
        (json!({"floors": twins}), "one hides the other"),
        (json!({"auto_connectors": null}), "found no floor's edge"),
        (json!({"terrain": {}, "scatter": [{"model": "pnie"}]}), "gets a marker"),
    ] {
        let warnings = build(level).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.message.contains(expected)), "{warnings:?}");
    }
}

#[test]
fn floors_of_more_chunks_than_fit_in_memory_are_refused_before_any_is_meshed() {
    for (chunk_size, side) in [(32, 16_000), (1, 500)] {
        let edits = json!([{"rect": {"from": [0, 0], "to": [side, side]}}]);
        let error = crate::build(json!({"floors": [{"chunk_size": chunk_size, "edits": edits}]}))
            .unwrap_err();
        assert_eq!(
            (error.kind, &*error.place),
            (hf_level::ProblemKind::PastLimit(hf_grid::Limit::Chunks), "floors[0]")
        );
    }
}
