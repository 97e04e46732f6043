use hf_grid::{HeightSource, Seed};
use hf_level::document::*;
use hf_level::{Action, Change, Document, Position};
use proptest::prelude::*;
use serde_json::json;

use crate::mirror::Mirror;
use crate::random::Dice;
use crate::{OneImage, build, document};

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(crate::cases(12)))]

    #[test]
    fn peers_agree_through_changes_undos_and_saves(seed: u64) {
        let mut dice = Dice(Seed::new(seed), 0);
        let mut ours = document(dice.level());
        let (mut theirs, mut states) = (ours.clone(), vec![ours.level().clone()]);
        for _ in 0..60 {
            let change = dice.change(&ours);
            prop_assert_eq!(theirs.apply(through_json(&change)), ours.apply(change));
            if ours.steps()[0] == states.len() {
                states.push(ours.level().clone());
            }
            prop_assert_eq!(Some(ours.level()), states.last());
        }
        let reopened = Document::new(through_json(&ours.to_saved())).unwrap();
        prop_assert_eq!((reopened.level(), reopened.content_hash()), (ours.level(), theirs.content_hash()));

        for state in states.iter().rev().skip(1) {
            theirs.apply(through_json(&ours.undo().unwrap())).unwrap();
            prop_assert!(ours.level() == state && theirs.level() == state);
        }
        prop_assert_eq!(ours.undo(), None);
        prop_assert_ne!(ours.content_hash(), reopened.content_hash());
        for state in &states[1..] {
            theirs.apply(ours.redo().unwrap()).unwrap();
            prop_assert!(ours.level() == state && theirs.level() == state);
        }
    }

    #[test]
    fn collapsing_old_edits_changes_no_byte(seed: u64) {
        let mut dice = Dice(Seed::new(seed), 0);
        let mut document = document(dice.level());
        let before = Mirror::of(document.level().build(&mut OneImage).unwrap());
        for keep in [dice.below(9), 0] {
            let changes = [document.collapse_terrain(keep, &mut OneImage), document.collapse_floor("yard", keep / 2, &mut OneImage)];
            for change in changes {
                let refusal = document.apply(through_json(&change.unwrap())).err();
                prop_assert!(refusal.is_none_or(|problem| problem.message.ends_with("is locked")));
            }
            let after = Mirror::of(through_json(&document.to_saved()).build(&mut OneImage).unwrap());
            prop_assert_eq!(before.difference(&after), "");
        }
        prop_assert_eq!(document.level().floors[0].edits.len(), 1);
    }
}

#[test]
fn the_content_hash_and_made_ids_are_pinned() {
    let document =
        document(json!({"terrain": {"edits": [{"raise": {"by": 0.1, "path": [[1, 2]]}}]}}));
    assert_eq!(document.level().terrain.as_ref().unwrap().edits[0].id(), Some("raise-bd661fbc7f"));
    assert_eq!(document.content_hash(), 0xd3d0f45c50a57b6da0d0828303d9914d);
}

#[test]
fn a_refused_change_says_why_and_changes_nothing() {
    let bump = |id: &str| TerrainEdit::Raise(Lift::new(1.0).id(id));
    let mut document = document(json!({"terrain": {"edits": [
        {"group": {"id": "outer", "edits": [{"group": {"id": "vault", "locked": true, "edits": [bump("gold")]}}]}},
        bump("hill"),
    ]}}));
    let before = document.level().clone();
    for (action, message) in [
        (Action::add(bump("gold")), r#"the id "gold" is already used in this list"#),
        (Action::remove("hil"), r#"there is no edit "hil"; the nearest is "hill""#),
        (Action::hide("gold", true), r#"the group "vault" is locked"#),
        (Action::remove("outer"), r#"the group "vault" is locked"#),
        (Action::fade("vault", 0.5), r#"the group "vault" is locked"#),
        (Action::move_to("hill", Position::In("vault".into())), r#"the group "vault" is locked"#),
        (
            Action::move_to("outer", Position::Before("vault".into())),
            r#""outer" cannot go before or inside itself"#,
        ),
        (
            Action::add(TerrainEdit::Circle(Circle::new(1.0).height(f32::INFINITY))),
            "expected a finite number",
        ),
        (Action::fade("hill", 0.5), r#""hill" is no group"#),
        (Action::fade("outer", 2.0), "opacity must be from 0 to 1, got 2"),
        (Action::extend("hill", [[0.0, 0.0]]), r#""hill" has no `path`"#),
    ] {
        let batch = [Action::add(bump("fine")), action].map(Change::Terrain);
        assert_eq!(document.apply(Change::Batch(batch.into())).unwrap_err().message, message);
        assert_eq!((document.level(), document.steps()), (&before, [0, 0]));
    }
}

#[test]
fn a_repeated_id_in_a_group_is_an_error_at_its_place() {
    let edits = json!([{"smooth": {"id": "a"}}, {"group": {"edits": [{"smooth": {"id": "a"}}]}}]);
    let error = build(json!({"terrain": {"edits": edits}})).unwrap_err();
    assert_eq!(error.place, "terrain.edits[1].group.edits[0].smooth.id");
}

#[test]
fn a_faded_group_shows_that_share_of_its_whole_effect() {
    let mesa =
        |x| json!({"circle": {"at": [x, 10], "radius": 6, "height": 10, "material": "rock"}});
    let inner = json!({"group": {"opacity": 0.5, "edits": [mesa(40)]}});
    let edits = json!([{"group": {"opacity": 0.4, "edits": [mesa(10), mesa(14), inner]}}]);
    let level = json!({"terrain": {"bounds": [0, 0, 99, 20], "materials": ["grass", "rock"], "edits": edits}});
    let terrain = build(level).unwrap().terrain.unwrap();
    let at = |x| (terrain.heights.height([x, 10]), terrain.weights.weight([x, 10], 1));
    assert_eq!([6, 12, 40, 80].map(at), [(4.0, 102), (4.0, 102), (2.0, 51), (0.0, 0)]);
}

#[test]
fn a_snapshot_outlasts_wider_bounds_and_refuses_damage_or_another_spacing() {
    let edits = json!([{"circle": {"at": [10, 10], "radius": 3, "height": 7, "material": "rock"}}]);
    let mut document = document(
        json!({"terrain": {"bounds": [0, 0, 20, 20], "materials": ["grass", "rock"], "edits": edits}}),
    );
    document.apply(document.collapse_terrain(0, &mut OneImage).unwrap()).unwrap();
    let saved = serde_json::to_value(document.to_saved()).unwrap();
    let with = |key: &str, value| {
        let mut level = saved.clone();
        *level.pointer_mut(key).unwrap() = value;
        build(level).map(|scene| scene.terrain.unwrap())
    };
    assert_eq!(
        with("/terrain/bounds", json!([-70, -5, 90, 20])).unwrap().heights.height([80, 15]),
        7.0
    );
    assert_eq!(
        with("/terrain/materials", json!(["grass", "dirt", "rock"]))
            .unwrap()
            .weights
            .weight([10, 10], 2),
        255
    );
    assert!(
        with("/terrain/bounds", json!([0.5, 0, 20.5, 20]))
            .unwrap_err()
            .message
            .contains("must lie on those")
    );

    let key = "/terrain/edits/0/snapshot/tiles/0";
    let tile = saved.pointer(key).unwrap().as_str().unwrap();
    for damaged in
        [&tile[..tile.len() - 8], &tile.replacen("0,0", "9,0", 1), &tile.replacen('A', "B", 3), ""]
    {
        assert_eq!(
            with(key, json!(damaged)).unwrap_err().place,
            "terrain.edits[0].snapshot.tiles[0]"
        );
    }
}

#[test]
fn undo_leaves_a_peers_changes_alone() {
    let mut document = document(json!({"terrain": {}}));
    let stroke = |id| {
        Change::Terrain(Action::add(TerrainEdit::Smooth(Smooth::new().id(id).path([[0.0, 0.0]]))))
    };
    document.apply(stroke("first")).unwrap();
    document.apply(stroke("ours")).unwrap();
    document.apply_remote(stroke("theirs")).unwrap();
    document.amend(Change::Terrain(Action::extend("ours", [[9.0, 0.0]]))).unwrap();
    document.apply_remote(Change::Terrain(Action::remove("first"))).unwrap();

    document.undo();
    assert_eq!(document.undo(), Some(Change::Batch(Vec::new())));
    assert_eq!(
        ["first", "ours", "theirs"].map(|id| document.terrain_edit(id).is_some()),
        [false, false, true]
    );
}

#[test]
fn setters_take_borrowed_values_and_required_keys() {
    let (name, points) = (String::from("ridge"), vec![[0.0, 1.0, 0.5], [2.0, 3.0, 1.0]]);
    let borrowed = Lift::new(1.0).by(2.0).id(&name).path(&points[..]);
    assert_eq!(borrowed, Lift::new(2.0).id("ridge").path(points));
}

#[test]
fn what_names_an_item_follows_its_renaming_and_the_undoing_of_that() {
    let named = |[layer, scatter, include]: [&str; 3]| {
        let (barn, cell) = (format!("{include}/barn"), [0, 0]);
        json!({
            "floors": [{"id": layer}, {"id": "other"}],
            "connectors": [{"id": "way", "from": {"layer": layer, "cell": cell}, "to": {"layer": barn, "cell": cell}}],
            "objects": [{"id": "spawn", "at": [0, 0], "layer": layer}, {"id": "lost", "at": [0, 0], "layer": "hall"}],
            "scatter": [
                {"id": scatter, "model": "pine", "layer": layer},
                {"model": "rock", "avoid": [{"scatter": scatter, "distance": 2}]},
            ],
            "include": [{"id": include, "file": "farm"}],
        })
    };
    let mut ours = document(named(["yard", "pines", "farm"]));
    let before = ours.level().clone();
    assert!(ours.apply(Change::Floors(Action::rename("yard", "other"))).is_err());
    assert_eq!(*ours.level(), before);

    let renamings = vec![
        Change::Floors(Action::rename("yard", "hall")),
        Change::Scatter(Action::rename("pines", "wood")),
        Change::Include(Action::rename("farm", "ranch")),
    ];
    ours.apply(Change::Batch(renamings)).unwrap();
    assert_eq!(ours.level(), document(named(["hall", "wood", "ranch"])).level());
    ours.undo();
    assert_eq!(*ours.level(), before);
}

#[test]
fn a_change_that_its_check_refuses_leaves_the_history_alone() {
    let add = |id: &str| Change::Floors(Action::add(FloorDef::new().id(id)));
    let mut ours = document(json!({}));
    ours.apply(add("kept")).unwrap();
    ours.apply(add("undone")).unwrap();
    ours.undo();
    let refuse = |changed: &Document| Err(hf_level::Problem::new(changed.level().floors.len()));
    assert_eq!(ours.amend_if(add("refused"), refuse).unwrap_err().message, "2");
    assert_eq!(ours.steps(), [1, 1]);
    ours.redo();
    assert_eq!(
        ours.level(),
        document(json!({"floors": [{"id": "kept"}, {"id": "undone"}]})).level()
    );
}
