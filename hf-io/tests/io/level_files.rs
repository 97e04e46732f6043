use hf_io::level::LevelFile;

fn error_of(text: &str) -> String {
    let built =
        LevelFile::parse(text.into(), "a.yaml").and_then(|file| file.build(&mut file.folder()));
    built.unwrap_err().to_string()
}

#[test]
fn mistakes_are_told_with_line_column_and_cause() {
    let edit = |edit: &str| format!("floors:\n  - edits:\n      - {edit}\n");
    for (text, expected) in [
        ("".into(), "a.yaml:1:1: the file is empty"),
        ("flors: []".into(), "a.yaml:1:1: unknown key \"flors\"; the nearest is `floors`"),
        ("version: 2\nwings: 1".into(), "a.yaml:1:10: version 2 is from a newer Heightforge"),
        ("floors: [{y: 1, y: 2}]".into(), "a.yaml:1:17: duplicate"),
        ("floors: [{y: .nan}]".into(), "a.yaml:1:14: "),
        ("materials: {a: {color: 12e345}}\nfloors: [{cell: 0}]".into(), "a.yaml:2:11: floors[0]"),
        (
            edit("plan:\n          rows:\n            ..#\n            .##"),
            "a.yaml:4:11: floors[0].edits[0].plan.rows: this is one row with spaces in it",
        ),
        ("floors: [{ceiling: yes}]".into(), "a.yaml:1:20: expected true or false"),
        (
            "floors: [{id: a}, {id: a}]".into(),
            "a.yaml:1:20: floors[1].id: the id \"a\" is already used",
        ),
        (edit("rect: {from:[0, 0]}"), "a.yaml:3:20: put a space after the colon"),
        ("floors: [{y: 0}, {y: 3}]".into(), "a.yaml:1:18: floors[1]: give this an `id`"),
        ("scatter: [{filter: {}}]".into(), "a.yaml:1:12: unknown key \"filter\"; a scatter takes"),
        (edit("rekt: {}"), "a.yaml:3:9: unknown name \"rekt\"; the nearest is `rect`"),
        (edit("rect: {from: [0, 0]}"), "a.yaml:3:15: the key `to` is missing"),
        (edit("rect: {from: [0, 0], to: [1.5, 2]}"), "a.yaml:3:35: expected a whole number"),
        (edit("rect: {from: [0, 0], to: [1, 2, 3]}"), "a.yaml:3:"),
        (edit("rect: {from: [0, 0], to: [1, 2"), "a.yaml:3:"),
        (
            edit("rect: {from: [0, 0], to: [1, 1], material: gras}"),
            "a.yaml:3:42: floors[0].edits[0].rect.material: there is no material \"gras\"; the nearest is \"grass\"",
        ),
        (
            edit("wall: {from: [0, 0], to: [1, 1]}"),
            "a.yaml:3:9: floors[0].edits[0].wall: [0, 0] and [1, 1] must be two corners on one grid line",
        ),
        (edit("plan: {file: gone.png}"), "a.yaml:3:16: floors[0].edits[0].plan.file: gone.png: "),
        (format!("floors: {}", "[".repeat(9999)), "a.yaml:1:"),
    ] {
        let error = error_of(&text);
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_colour_that_yaml_takes_for_a_comment_is_refused() {
    for (text, position) in [
        ("materials:\n  red:\n    texture: grass\n    color: #ff0000\n", "4:12"),
        ("materials:\r\n  é#: {color: #ff0000}\r\nfloors: []", "2:15"),
        ("objects:\n  - at: [0, 0]\n    props:\n      tints:\n        - #ff0000 # red\n", "5:11"),
        ("objects: [{props: {tints: [#ff0000, #00ff00]}}]", "1:28"),
    ] {
        let why = "a # starts a comment; write this colour as \"#ff0000\", in quotes";
        assert_eq!(error_of(text), format!("a.yaml:{position}: {why}"));
    }
    let text = "objects: # was: #ff0000\n  - at: [0, 0] #ff0000\n    props: #facade of the mill\n      \
        a: 'é, #ff0000, b'\n      b: |\n        tint: #ff0000\n";
    let level = LevelFile::parse(text.into(), "a").unwrap().level().clone();
    assert_eq!(
        serde_json::to_value(level).unwrap()["objects"][0]["props"],
        serde_json::json!({"a": "é, #ff0000, b", "b": "tint: #ff0000\n"})
    );
}

#[test]
fn a_row_of_a_plan_that_yaml_takes_for_a_comment_is_refused() {
    let building = |plan: &str| format!("buildings:\n  - at: [0, 0]\n    plan:{plan}");
    for (plan, position) in [
        ("\n      .##\n      ###\n", "5:7"),
        ("\n      ####\n      .#a\n", "4:7"),
        ("\n      ###\n      ###\n      .##", "5:7"),
        (" .##\n      ###\n", "4:7"),
        (" |\n      .##\n    ###\n", "5:5"),
        (" |\n      ##\n    upper:\n      - |\n        ##\n      #.\n", "8:7"),
    ] {
        let error = error_of(&building(plan));
        let expected = format!("a.yaml:{position}: a # starts a comment; if this is a row");
        assert!(error.starts_with(&expected), "{error}");
    }
    for rest in
        ["#\n# Trees\n", "##########\n", "    #old\n", "\n    #  .##\n    # ###\n    #  ##\n"]
    {
        let text = building(&format!(" |\n      .##\n      ###\n{rest}"));
        let file = LevelFile::parse(text.into(), "a").unwrap();
        assert_eq!(file.level().buildings[0].plan.as_deref(), Some(".##\n###\n"));
    }
}

#[test]
fn a_level_reads_alike_however_it_was_saved() {
    let clean = "version: 1\nfloors:\n  - id: é\n    y: 3\n    edits:\n      - rect: {from: [0, 0], to: [1, 2]}\n";
    let json = "{\n\t\"version\": 1,\n\t\"floors\": [{\"id\":\"\\u00e9\", \"y\": 3.0, \"edits\": [{\"rect\": {\"from\": [0.0,0e0], \"to\": [1,2]}}]}]\n}";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let read = |text: Vec<u8>| LevelFile::parse(text, "a").unwrap().level().clone();
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        format!("---\n{clean}connectors:\n").into(),
        json.into(),
        utf16,
    ] {
        assert_eq!(read(text), read(clean.into()));
    }
}

#[test]
fn an_error_in_an_included_file_has_that_files_name_and_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    for (inner, expected) in [
        (
            "version: 1\ninclude:\n  - {file: inner.yaml}",
            "parts/inner.yaml:3:6: include[0].file: the includes make a cycle",
        ),
        (
            "objects:\n  - {id: a, at: [0, 0]}\n  - {id: a, at: [1, 0]}",
            "parts/inner.yaml:3:6: objects[1].id: the id",
        ),
        ("\nobject: []", "parts/inner.yaml:2:1: unknown key"),
    ] {
        std::fs::write(folder.path().join("parts/inner.yaml"), inner).unwrap();
        let text = "include: [{file: parts\\inner.yaml}]";
        let file = LevelFile::parse(text.into(), folder.path().join("a.yaml")).unwrap();
        let error = file.build(&mut file.folder()).unwrap_err().to_string();
        assert!(error.replace('\\', "/").contains(expected), "{error}");
    }
}
