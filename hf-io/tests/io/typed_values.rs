//! What a user typed reaches the engine as typed, or the error says what is wrong with it.

use hf_grid::RasterHints;
use hf_io::level::LevelFile;
use hf_io::yaml::{Syntax, write};
use serde_json::json;

fn error_of(text: impl Into<Vec<u8>>) -> String {
    LevelFile::parse(text.into(), "a").unwrap_err().to_string()
}

#[test]
fn props_that_a_double_would_change_are_text() {
    let text = "materials: {props: {color: 001122, size: 00.5}}\nobjects:\n  - at: [007, 0]\n    props:
      words: [01234, 000000, 00e100, 123e45, 12e3456, -01, 3_4, 76561198000000001, 99999999999999999999999]
      numbers: [0, -7, 0.50, 1e3, 1_000, 0x1f, 9007199254740992]
      007: {1: 010}\n";
    let right = json!({
        "words": ["01234", "000000", "00e100", "123e45", "12e3456", "-01", "3_4", "76561198000000001", "99999999999999999999999"],
        "numbers": [0, -7, 0.5, 1000.0, 1000, 31, 9007199254740992_i64],
        "007": {"1": "010"},
    });
    let file = LevelFile::parse(text.into(), "a").unwrap();
    let scene = file.build(&mut hf_level::NoFiles).unwrap();
    assert_eq!((json!(scene.objects[0].props), scene.objects[0].position[0]), (right.clone(), 7.0));
    for syntax in [Syntax::Yaml, Syntax::Json] {
        let again = LevelFile::parse(write(file.level(), syntax).unwrap().into(), "a").unwrap();
        assert_eq!(json!(again.level().objects[0].props["words"]), right["words"]);
    }
    let mut moved = file.level().clone();
    moved.objects[0].at.iter_mut().for_each(|at| at[1] = 2.0);
    assert_eq!(file.rewritten(&moved).unwrap(), text.replace("[007, 0]", "[007, 2]"));
    assert!(
        error_of("objects: [{props: {a: 01, b: 02}, att: 1}]").starts_with("a:1:35: unknown key")
    );
}

#[test]
fn a_list_where_one_value_goes_says_so() {
    let pair = error_of("objects:\n  - {at: [0, 0], scale: [6, 3]}");
    assert!(pair.starts_with("a:2:") && pair.contains("a number, or [x, y, z]"), "{pair}");
    assert_eq!(
        error_of("objects:\n  - {at: [0, 0], angle: [0, 90, 0]}"),
        "a:2:25: expected a single value here, not a list or keys"
    );
}

#[test]
fn a_no_break_space_is_named() {
    let message = "this is a no-break space; type an ordinary one in its place";
    assert_eq!(error_of("version:\u{a0}1"), format!("a:1:9: {message}"));
    assert_eq!(error_of("terrain:\n\u{a0} base: 1"), format!("a:2:1: {message}"));
}

#[test]
fn a_text_that_is_not_utf_8_says_so_with_its_line() {
    let wrong = |place: &str| format!("{place}: this is not UTF-8 text; save the file as UTF-8");
    assert_eq!(error_of(*b"version: 1\n# Gr\xf6\xdfe\n"), wrong("a:2:5"));
    assert_eq!(error_of(*b"v\0e\0r\0"), wrong("a:1:2"));
    let text = b"\n\nT\xfcr";
    assert_eq!(
        hf_io::forge::RecipeFile::parse(text.into(), "a").unwrap_err().to_string(),
        wrong("a:3:2")
    );
    assert_eq!(hf_io::colors::decode_hex(text).unwrap_err().to_string(), wrong("line 3, column 2"));
    for format in hf_io::plan::extensions().filter(|&format| format != "png") {
        let error = hf_io::plan::decode(&text[..], format!("a.{format}")).unwrap_err();
        assert_eq!(error.to_string(), wrong(&format!("a.{format}:3:2")));
    }
    if cfg!(feature = "asc") {
        let error =
            hf_io::heightmap::decode(&text[..], "a.asc", &RasterHints::default()).unwrap_err();
        assert_eq!(error.to_string(), wrong("a.asc:3:2"));
    }
    let model =
        hf_io::gltf::decode_model(b"{\n\"T\xfcr\": 1}", |_| unreachable!("it names no file"));
    assert_eq!(model.unwrap_err().to_string(), wrong("line 2, column 3"));
    // The names of colours are passed over, whatever their encoding.
    assert_eq!(hf_io::colors::decode_gpl(b"GIMP Palette\n1 2 3 Gr\xfcn").unwrap(), [[1, 2, 3]]);
}
