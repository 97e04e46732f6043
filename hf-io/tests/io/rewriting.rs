use hf_io::level::LevelFile;
use hf_io::yaml::{Syntax, write};
use hf_level::document::*;
use hf_level::{Action, Change, Document, Position};
use proptest::prelude::*;

const TYPED: &str = "\
# The valley.
version: 1
materials: {sky: {color: 12e345}}
terrain:
  bounds: [-8.0, -8.0, 8.0, 8.0]   # small
  edits:
  # The first hill.
  - circle: {radius: 3, id: hill, height: 2}  # not too high
  - raise:
      by: 0.10
      # Out and back.
      path: [[0, 0], [1, 1]]

  - group:
      id: extras
      edits:
        - smooth: {}
floors:
  - id: yard   # cobbled
    ceiling: false
    edits:
      - plan:
          rows: |
            ##.
            ###
      - rect: {id: shed, from: [0, 0], to: [1, 1]}
# The end.
";

fn after(text: impl Into<Vec<u8>>, change: impl FnOnce(&Document) -> Change) -> String {
    let file = LevelFile::parse(text.into(), "a").unwrap();
    let mut document = Document::new(file.level().clone()).unwrap();
    document.apply(change(&document)).unwrap();
    file.rewritten(&document.to_saved()).unwrap()
}

#[test]
fn a_change_to_one_edit_touches_only_its_lines() {
    let hill =
        "  # The first hill.\n  - circle: {radius: 3, id: hill, height: 2}  # not too high\n";
    let floor = |action| Change::Floor("yard".into(), action);
    let wall = FloorEdit::Wall(Wall::new([0, 0], [0, 1]));
    for (change, from, to) in [
        (Change::Terrain(Action::hide("hill", true)), "id: hill,", "id: hill, enabled: false,"),
        (Change::Terrain(Action::remove("hill")), hill, ""),
        (
            Change::Terrain(Action::fade("extras", 0.25)),
            "id: extras\n",
            "id: extras\n      opacity: 0.25\n",
        ),
        (
            floor(Action::insert_before("shed", wall)),
            "###\n",
            "###\n      - wall: {from: [0, 0], to: [0, 1]}\n",
        ),
        (floor(Action::remove("shed")), "      - rect: {id: shed, from: [0, 0], to: [1, 1]}\n", ""),
        (Change::Floors(Action::hide("yard", true)), "cobbled\n", "cobbled\n    enabled: false\n"),
        (
            Change::Objects(Action::add(ObjectDef::new([1.0, 2.5]))),
            "# The end",
            "objects:\n  - {at: [1, 2.5]}\n# The end",
        ),
        (Change::Batch(Vec::new()), "", ""),
    ] {
        assert_eq!(after(TYPED, |_| change.clone()), TYPED.replace(from, to));
        let windows = format!("\u{feff}{}", TYPED.replace('\n', "\r\n"));
        assert_eq!(after(windows, |_| change), TYPED.replace(from, to).replace('\n', "\r\n"));
    }
    let grouped =
        after(TYPED, |_| Change::Terrain(Action::move_to("hill", Position::In("extras".into()))));
    let deeper: String = hill.lines().map(|line| format!("      {line}\n")).collect();
    assert_eq!(grouped, TYPED.replace(hill, "").replace("floors:", &format!("{deeper}floors:")));
    let moved = after(TYPED, |_| Change::Terrain(Action::move_to("hill", Position::End)));
    assert_eq!(moved, TYPED.replace(hill, "").replace("floors:", &format!("{hill}floors:")));
}

#[test]
fn an_edit_that_had_no_id_keeps_the_one_that_it_was_changed_under() {
    let mut id = String::new();
    let text = after(TYPED, |document| {
        id = document.level().terrain.as_ref().unwrap().edits[1].id().unwrap().into();
        Change::Terrain(Action::extend(&id, [[2.0, 2.0, 0.5]]))
    });
    let expected = TYPED.replace("[1, 1]]", "[1, 1], [2, 2, 0.5]]");
    assert_eq!(text, expected.replace("      by:", &format!("      id: {id}\n      by:")));
}

#[test]
fn json_stays_json_and_a_change_through_an_alias_leaves_the_others_alone() {
    let hide = |_: &Document| Change::Objects(Action::hide("a", true));
    assert_eq!(
        after(r#"{"objects": [{"id": "a", "at": [1, 2]}]}"#, hide),
        r#"{"objects": [{"id": "a", "enabled": false, "at": [1, 2]}]}"#
    );
    assert_eq!(
        after("objects:\n- {id: a, at: &p [1, 2]}\n- {id: b, at: *p}", hide),
        "objects:\n- {id: a, enabled: false, at: &p [1, 2]}\n- {id: b, at: *p}"
    );
}

#[test]
fn a_level_that_could_not_be_read_back_is_not_written() {
    let file = LevelFile::parse(TYPED.into(), "a").unwrap();
    assert!(file.rewritten(&Level::new().objects([ObjectDef::new([f32::NAN, 0.0])])).is_err());
}

#[test]
fn every_example_is_written_back_whole() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    let folders = [examples.to_owned(), format!("{examples}/tools")];
    let paths = folders.iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let paths = paths.map(|entry| entry.unwrap().path());
    let levels: Vec<_> =
        paths.filter(|path| path.to_string_lossy().ends_with(".level.yaml")).collect();
    assert!(levels.len() > 3);
    for (path, syntax) in
        levels.iter().flat_map(|path| [(path, Syntax::Yaml), (path, Syntax::Json)])
    {
        let file = LevelFile::read(path).unwrap();
        let again = LevelFile::parse(write(file.level(), syntax).unwrap().into(), path).unwrap();
        assert_eq!(again.level(), file.level());
    }
}

proptest! {
    #[test]
    fn any_text_and_number_is_read_back_exactly(
        text in "\\PC*|.*|[ #.\n]*|[yYnN~]|[Nn]ull|1e3|0x1f|[a-z-]{1,3}",
        number in prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL,
        whole: i64,
    ) {
        let props = [(text.as_str(), Property::Text(text.clone())), ("whole!", Property::Integer(whole))];
        let level = Level::new().objects([ObjectDef::new([number, 0.0]).id(text.clone()).props(props)]);
        for syntax in [Syntax::Yaml, Syntax::Json] {
            let file = LevelFile::parse(write(&level, syntax).unwrap().into(), "a").unwrap();
            prop_assert_eq!(file.level(), &level);
        }
    }
}
