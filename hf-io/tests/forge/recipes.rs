use std::fs;

use hf_forge::Texture;
use hf_io::Error;
use hf_io::forge::RecipeFile;

const STOPS: &str = "[{t: 0, h: 350, s: 0.5, v: 0.2}, {t: 1, h: 20, s: 0.5, v: 0.9}]";

/// Renders a recipe in a folder that has a few files. Errors lose the folder's path.
fn render(text: &str) -> Result<Texture, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("art")).unwrap();
    let leaf = hf_io::png::encode_rgba(2, &[[10, 60, 10, 255], [90, 200, 40, 255]]).unwrap();
    for (name, bytes) in [
        ("rust.palette.yaml", format!("stops: {STOPS}").into_bytes()),
        (
            "bad.palette.yaml",
            b"stops:\n  - {t: 0, h: 0, s: 0, v: 0}\n  - {t: 1, h: 0, s: 50, v: 0}".into(),
        ),
        ("art/green.palette.yaml", b"{from_image: leaf.png, count: 2}".into()),
        ("art/leaf.png", leaf),
        ("two.hex", b"000000\nffffff".into()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let file = RecipeFile::parse(text.into(), folder.path().join("a.yaml"));
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    file.and_then(|file| file.render(&mut file.folder()))
        .map_err(|error: Error| error.to_string().replace(&prefix, ""))
}

#[test]
fn the_ways_to_write_one_thing_agree() {
    let layer = |keys: &str| format!("layer_stack: [{{{keys}}}]");
    for forms in [
        vec![
            format!("palette: {STOPS}"),
            format!("palette: {{stops: {STOPS}}}"),
            "palette_ref: rust".into(),
            "palette_ref: rust.palette.yaml".into(),
        ],
        vec!["palette_ref: art\\green".into(), "palette: {colors: [0a3c0a, '#5AC828']}".into()],
        vec![
            "palette: {colors: [001122, 1e5000]}".into(),
            "palette: {colors: ['001122', '1e5000']}".into(),
        ],
        vec!["snap: {file: two.hex}".into(), "snap: {colors: [000000, ffffff]}".into()],
        vec![String::new(), "version: 1\nlayers:\nfill:\nlayer_stack:".into()],
        vec![
            layer("type: waves"),
            layer("type: waves, params: "),
            layer("params: , type: waves"),
            layer("params: {}, type: waves"),
        ],
        vec![
            layer("type: course_grid, params: {rows: 3, bond: stack}"),
            layer("params: {rows: 3.0, bond: stack}, type: course_grid"),
        ],
        vec![layer("type: speckle, id: 7"), layer("type: speckle, id: '7'")],
    ] {
        let textures: Vec<_> =
            forms.iter().map(|form| render(&format!("size: 16\n{form}")).unwrap()).collect();
        assert!(textures.iter().all(|texture| *texture == textures[0]), "{forms:?}");
    }
}

#[test]
fn errors_give_the_file_the_line_and_the_nearest_name() {
    let layer = |keys: &str| format!("layer_stack:\n  - id: a\n    {keys}");
    let mut wrong = Vec::new();
    for (text, wanted) in [
        (
            "size: 16\npreset: gras".into(),
            "a.yaml:2:9: unknown name \"gras\"; the nearest is `grass`",
        ),
        ("sise: 16".into(), "a.yaml:1:1: unknown key \"sise\"; the nearest is `size`"),
        ("size: 1.5".into(), "a.yaml:1:7: expected a whole number"),
        ("sparkle: 1\nversion: 2".into(), "a.yaml:2:10: version 2 is newer than this program"),
        (layer("type: spekle"), "a.yaml:3:11: unknown name \"spekle\"; the nearest is `speckle`"),
        (layer("opacity: 1"), "a.yaml:2:5: the key `type` is missing"),
        (
            layer("type: speckle\n    parms: {}"),
            "a.yaml:4:5: unknown key \"parms\"; the nearest is `params`",
        ),
        (
            layer("type: speckle\n    params:\n      cuont: 3"),
            "a.yaml:5:7: unknown key \"cuont\"; the nearest is `count`",
        ),
        (
            layer("params: {cuont: 3}\n    type: speckle"),
            "a.yaml:4:5: unknown key \"cuont\"; the nearest is `count`",
        ),
        (
            layer("type: speckle\n    params: {size: 4}"),
            "a.yaml:4:14: layer_stack[0].params.size: size must be from 0.001 to 0.5, got 4",
        ),
        (
            layer("type: pixel_brush\n    params: {decal: art/laef.png}"),
            "a.yaml:4:14: layer_stack[0].params.decal: there is no image at art/laef.png; the nearest is \"leaf.png\"",
        ),
        (
            layer("type: waves\n    palette_ref: rsut"),
            "a.yaml:4:5: layer_stack[0].palette_ref: there is no palette at rsut.palette.yaml; the nearest is \"rust\"",
        ),
        (
            "palette_ref: bad".into(),
            "a.yaml:1:1: palette_ref: bad.palette.yaml:3:18: stops[1].s: s must be from 0 to 1, got 50",
        ),
        (
            "palette:\n  - {t: 0.5, h: 0, s: 0, v: 0}\n  - {t: 0.2, h: 0, s: 0, v: 0}".into(),
            "a.yaml:3:6: palette.stops[1].t: stops go in order of t, but 0.2 follows 0.5",
        ),
        ("palette:\n  - {t: 0, h: 0, s: 0}".into(), "a.yaml:2:5: the key `v` is missing"),
        ("palette: rust".into(), "a saved palette goes under `palette_ref`"),
        ("palette: {colors: [red, blue]}".into(), "a.yaml:1:20: expected six hex digits"),
        ("#".repeat(2 << 20), "a.yaml: 2097152 bytes are past the limit"),
    ] {
        let message = render(&text).map(drop).unwrap_err();
        wrong.extend((!message.contains(wanted)).then_some(message));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
