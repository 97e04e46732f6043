use hf_grid::{HeightSource, Seed};
use hf_level::document::*;
use hf_level::{Action, Change, Document, LiveScene, Update};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::mirror::Mirror;
use crate::random::Dice;
use crate::{OneImage, document};

proptest! {
    #![proptest_config(ProptestConfig::with_cases(crate::cases(7)))]

    #[test]
    fn after_any_changes_the_patched_scene_equals_a_build_from_nothing(
        seed: u64,
        budget in prop::sample::select(vec![0, 200_000, usize::MAX]),
    ) {
        let mut dice = Dice(Seed::new(seed), 0);
        let (mut document, mut live, mut mirror) = (document(dice.level()), LiveScene::new(), Mirror::default());
        live.set_cache_budget(budget);
        let mut max_error = None;
        for round in 0..14 {
            if dice.below(12) == 0 {
                max_error = max_error.xor(Some(0.3));
                live.set_max_error(max_error).unwrap();
            }
            // Some updates are cut short, and overtaken by the next change.
            let mut pieces = if dice.below(3) == 0 && round < 13 { dice.below(30) } else { usize::MAX };
            let update = live.update_while(&document, &mut OneImage, || {
                pieces = pieces.saturating_sub(1);
                pieces > 0
            }).unwrap();
            mirror.patch(&live, &update);
            prop_assert!(live.cache_bytes() <= budget && (update.is_done || pieces == 0));
            if update.is_done {
                let mut fresh = document.level().build(&mut OneImage).unwrap();
                fresh.set_max_error(max_error).unwrap();
                if dice.below(3) == 0 {
                    let ours = live.report(&document, &mut OneImage).unwrap();
                    prop_assert_eq!(&ours.warnings, &fresh.warnings);
                    let [ours, fresh] = [ours, &fresh].map(|scene| scene.terrain.as_ref().unwrap());
                    prop_assert_eq!(&ours.earthworks, &fresh.earthworks);
                    prop_assert!(ours.runoff == fresh.runoff);
                }
                prop_assert_eq!(mirror.difference(&Mirror::of(fresh)), "", "round {}", round);
            }
            for _ in 0..=dice.below(2) {
                match dice.below(16) {
                    0 => _ = document.undo(),
                    1 => _ = document.redo(),
                    2 => _ = document.apply(document.collapse_terrain(4 + dice.below(8), &mut OneImage).unwrap()),
                    _ => while document.apply(dice.change(&document)).is_err() {},
                }
            }
        }
    }
}

/// A terrain of 16 by 16 chunks, which has been evaluated.
fn wide(edits: Value) -> (Document, LiveScene) {
    let terrain =
        json!({"bounds": [0, 0, 1024, 1024], "materials": ["grass", "rock"], "edits": edits});
    let (document, mut live) = (document(json!({"terrain": terrain})), LiveScene::new());
    live.update(&document, &mut OneImage).unwrap();
    (document, live)
}

/// The update after a change, and the samples that it ran edits on.
fn cost(
    document: &mut Document,
    live: &mut LiveScene,
    action: Action<TerrainEdit>,
) -> (Update, u64) {
    let before = live.samples_evaluated();
    document.apply(Change::Terrain(action)).unwrap();
    (live.update(document, &mut OneImage).unwrap(), live.samples_evaluated() - before)
}

fn bump(id: &str, at: [f32; 2]) -> TerrainEdit {
    TerrainEdit::Raise(Lift::new(2.0).id(id).path([at]))
}

#[test]
fn a_change_reaches_as_far_as_a_flatten_or_a_road_that_reads_it_and_no_farther() {
    let (mut document, mut live) = wide(json!([
        {"flatten": {"id": "first", "path": [[30, 30], [990, 30]]}},
        {"road": {"path": [[30, 500], [500, 530], [990, 990]], "width": 4, "heights": null, "grade": 0.001}},
    ]));
    let mut changed = |id, at| {
        cost(&mut document, &mut live, Action::insert_before("first", bump(id, at)))
            .0
            .meshes
            .changed
    };
    assert!(changed("at the start", [30.0, 30.0]).contains(&"terrain_15_0".into()));
    assert!(changed("on the road", [30.0, 500.0]).contains(&"terrain_12_12".into()));
    assert_eq!(changed("beside the flatten", [480.0, 40.0]), ["terrain_7_0"]);

    let beside = Action::insert_before("first", bump("in the road's rectangle", [90.0, 930.0]));
    assert!(cost(&mut document, &mut live, beside).1 < 400);
}

#[test]
fn painting_runs_no_erosion_and_changes_no_collider() {
    let (mut document, mut live) = wide(json!([{"thermal": {"id": "scree", "iterations": 2}}]));
    let paint = TerrainEdit::Paint(PaintDef::new("rock").path([[90.0, 90.0]]));
    let (update, samples) = cost(&mut document, &mut live, Action::insert_before("scree", paint));
    assert!(samples < 400 && update.colliders.is_empty() && update.heights.is_empty());
    assert_eq!((update.meshes.changed.len(), update.weights.len()), (1, 1));
}

#[test]
fn small_strokes_take_little_cache_and_are_not_run_again() {
    let dab = |n: u32, by: f32| {
        let path = [[70 + n % 7 * 8, 70 + n / 7 * 8]];
        json!({"raise": {"id": n.to_string(), "by": by, "path": path, "brush": {"radius": 5}}})
    };
    let (mut document, mut live) = wide((0..42).map(|n| dab(n, 1.0)).collect());
    assert!(live.cache_bytes() < 5 * 64 * 64 * 4);

    let change = Action::replace(serde_json::from_value(dab(41, 2.0)).unwrap());
    assert!(cost(&mut document, &mut live, change).1 <= 13 * 13);
    let fresh = document.level().build(&mut OneImage).unwrap().nodes();
    assert!(fresh.iter().all(|node| live.node(&node.name) == Some(node)));
}

#[test]
fn a_drag_costs_only_its_new_stamps_even_with_no_cache() {
    let (mut document, mut live) =
        wide(json!([{"noise": {}}, {"smooth": {"id": "drag", "path": [[10, 90]]}}]));
    live.set_cache_budget(0);
    for step in 1..100 {
        let points = [[10.0 + step as f32 * 2.0, 90.0]];
        let samples = cost(&mut document, &mut live, Action::extend("drag", points)).1;
        // One stamp, and the ring that smoothing reads, in each job that it falls into.
        assert!((17 * 17..=21 * 21).contains(&samples), "{samples}");
    }
}

#[test]
fn a_change_that_alters_nothing_reports_nothing() {
    let (mut document, mut live) =
        wide(json!([{"rect": {"id": "lid", "size": [200, 200], "height": 1, "mode": "set"}}]));
    let (update, samples) =
        cost(&mut document, &mut live, Action::insert_before("lid", bump("under", [9.0, 9.0])));
    assert!(samples > 0 && update.meshes.is_empty() && update.heights.is_empty());
    live.reload_files();
    assert!(live.update(&document, &mut OneImage).unwrap().meshes.is_empty());
}

#[test]
fn after_a_bad_value_the_scene_stays_and_an_undo_mends_it() {
    let (mut document, mut live) = wide(json!([]));
    document.apply(Change::Terrain(Action::add(bump("good", [30.0, 30.0])))).unwrap();
    for (bad, place) in [
        (
            Change::Terrain(Action::add(TerrainEdit::Circle(Circle::new(-1.0)))),
            "terrain.edits[1].circle.radius",
        ),
        (Change::Scatter(Action::add(ScatterDef::new("pine").density(-1.0))), "scatter[0].density"),
    ] {
        document.apply(bad).unwrap();
        assert_eq!(live.update(&document, &mut OneImage).unwrap_err().place, place);
        assert_eq!(live.scene().terrain.as_ref().unwrap().heights.height([30, 30]), 0.0);
        document.undo();
    }
    assert_eq!(live.update(&document, &mut OneImage).unwrap().meshes.changed, ["terrain_0_0"]);
}

#[test]
fn an_error_in_a_floor_edit_has_its_place() {
    let mut document = document(json!({"floors": [{"edits": [{"group": {"id": "rooms"}}]}]}));
    let mut live = LiveScene::new();
    live.update(&document, &mut OneImage).unwrap();
    let item = FloorEdit::Rect(CellSpan::new([0, 0], [1, 1]).material("lava"));
    let insert = Action::Insert { item, at: hf_level::Position::In("rooms".into()) };
    document.apply(Change::Floor("floor".into(), insert)).unwrap();
    let error = live.update(&document, &mut OneImage).unwrap_err();
    assert_eq!(error.place, "floors[0].edits[0].group.edits[0].rect.material");
    assert_eq!(Err(error), document.level().build(&mut OneImage).map(drop));
}

#[test]
fn pick_gives_the_shape_that_decides_a_place() {
    let hill = |id, x, height| json!({"circle": {"id": id, "at": [x, 50], "radius": 20, "height": height}});
    let (_, mut live) = wide(
        json!([hill("tall", 50, 9), hill("low", 70, 3), hill("twin", 95, 3), {"noise": {"amplitude": 0.1}}]),
    );
    for budget in [usize::MAX, 0] {
        live.set_cache_budget(budget);
        let picked =
            [60.0, 72.0, 80.0, 200.0, -5.0].map(|x| live.pick([x, 50.0]).map(str::to_owned));
        assert_eq!(
            picked.each_ref().map(Option::as_deref),
            [Some("tall"), Some("low"), Some("twin"), None, None]
        );
    }
}

#[test]
fn a_live_scene_can_go_to_another_thread() {
    let (document, mut live) = (document(crate::farm()), LiveScene::new());
    let update = std::thread::spawn(move || live.update(&document, &mut OneImage)).join().unwrap();
    assert_eq!(update.unwrap().objects.added, ["door"]);
}

#[test]
fn an_erosion_is_spread_over_pieces_and_goes_on_where_it_stopped() {
    let edits = json!([{"noise": {"amplitude": 30}}, {"hydraulic": {"iterations": 150}}]);
    let (document, mut live) = (document(json!({"terrain": {"edits": edits}})), LiveScene::new());
    // The pieces after the one that begins the erosion, and before the terrain shows it.
    let mut eroding = 0;
    while !live.update_while(&document, &mut OneImage, || false).unwrap().is_done {
        let is_blank = live.scene().terrain.as_ref().unwrap().heights.stored_areas().is_empty();
        eroding += usize::from(is_blank && live.samples_evaluated() >= 2 * 257 * 257);
    }
    assert!(eroding >= 9 && live.samples_evaluated() == 2 * 257 * 257, "{eroding}");
    let fresh = document.level().build(&mut OneImage).unwrap().terrain.unwrap();
    assert!(live.scene().terrain.as_ref().unwrap().heights == fresh.heights);
}

#[test]
fn a_long_stroke_of_smoothing_is_spread_over_pieces() {
    let path: Vec<_> = (0..30).map(|turn| [60 * (turn % 2), turn]).collect();
    let stroke = json!({"smooth": {"path": path, "brush": {"radius": 30, "spacing": 0.05}}});
    let level = |edits| document(json!({"terrain": {"edits": edits}}));
    let pieces = |document: &Document| {
        let (mut live, mut pieces) = (LiveScene::new(), 0);
        while !live.update_while(document, &mut OneImage, || false).unwrap().is_done {
            pieces += 1;
        }
        (pieces, live.scene().terrain.clone().unwrap().heights)
    };
    let (rough, smoothed) = (level(json!([{"noise": {}}])), level(json!([{"noise": {}}, stroke])));
    let ((few, before), (many, after)) = (pieces(&rough), pieces(&smoothed));
    assert!(many >= few + 5, "{few} and {many}");

    let brush = hf_brush::Brush::new(30.0).unwrap().with_spacing(0.05).unwrap();
    let path: Vec<_> = path.iter().map(|point| point.map(|v| v as f32)).collect();
    let (stamps, mut at_once) = (hf_brush::Stroke::along(&brush, &path).unwrap(), before);
    hf_brush::Sculpt::smooth()
        .apply(&mut at_once, hf_brush::Area::stroke(&brush, &stamps))
        .unwrap();
    assert!(after == at_once);
    assert!(smoothed.level().build(&mut OneImage).unwrap().terrain.unwrap().heights == at_once);
}

#[test]
fn a_scatter_that_a_build_refuses_at_once_places_nothing() {
    let floors = json!([{"id": "yard", "edits": [{"rect": {"from": [0, 0], "to": [599, 599]}}]}]);
    for level in [
        json!({"terrain": {"bounds": [0, 0, 640, 640]}, "scatter": [{"model": "rock", "density": 50}]}),
        json!({"floors": floors, "scatter": [{"model": "rock", "layer": "yard", "density": 50}]}),
    ] {
        let (document, mut live) = (document(level), LiveScene::new());
        let error = live.update(&document, &mut OneImage).unwrap_err();
        assert_eq!(Err(error), document.level().build(&mut OneImage).map(drop));
        assert!(live.scene().scatter[0].instances.is_empty());
    }
}
