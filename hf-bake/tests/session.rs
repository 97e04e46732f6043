//! What every binding relies on.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use hf_bake::session::{Contents, Item, Notice, Notices, Patch, Session, Step};
use hf_bake::{Kind, Options};
use hf_io::{Access, FileSource};

const LEVEL: &str = "# A pond by a hut.
terrain:
  bounds: [0, 0, 128, 64]
  materials: [grass, rock]
  edits:
    - noise: {amplitude: 1}
    - circle: {id: pond, at: [100, 30], radius: 8, height: -3, skirt: 4, mode: set, water: -1.5}
floors: [{id: hut, at: [10, 10], y: 1, edits: [rect: {from: [0, 0], to: [3, 3]}]}]
objects:
  - {id: spawn, at: [30, 30], props: {team: red}}
  - {id: trap, at: [40, 30], volume: {radius: 2}}
scatter: [{id: rocks, model: rock, density: 0.004}]
navigation: {radius: 0.6, bounds: [20, 20, 70, 40]}
";

fn open(text: &str, contents: &str) -> Session {
    let session = Session::parse(text.into(), "a.level.yaml", &Access::default()).unwrap();
    session.with_contents(Contents::from_json(contents.as_bytes()).unwrap())
}

fn edit(keys: &str) -> Vec<u8> {
    format!(r#"{{"terrain": {{"insert": {{"item": {keys}}}}}}}"#).into_bytes()
}

/// What an engine that takes each patch has.
#[derive(Default)]
struct Engine {
    materials: Vec<hf_synth::Material>,
    models: Vec<String>,
    items: BTreeMap<String, Item>,
    samples: BTreeMap<[i32; 2], (f32, [u8; 4])>,
}

impl Engine {
    fn take(&mut self, patch: Patch) -> bool {
        self.materials.extend(patch.materials);
        self.models.extend(patch.models.into_iter().map(|model| model.name));
        patch.removed.iter().for_each(|key| _ = self.items.remove(key));
        self.items.extend(patch.items.into_iter().map(|item| (item.key.clone(), item)));
        let ground = patch.ground.unwrap_or_default();
        for area in ground.heights {
            let heights = area.samples.cells().zip(area.metres);
            heights.for_each(|(at, metres)| self.samples.entry(at).or_default().0 = metres);
        }
        for area in ground.paint {
            let shares = area.samples.cells().zip(area.weights);
            shares.for_each(|(at, shares)| self.samples.entry(at).or_default().1 = shares);
        }
        patch.is_done
    }

    /// Indices depend on the order in which things came, so what they stand for is compared.
    fn scene(&self) -> Vec<(Item, Option<&String>, Vec<&hf_synth::Material>)> {
        let resolved = |mut item: Item| {
            let model = item.model.take().map(|index| &self.models[index as usize]);
            let worn = item.surfaces.iter_mut().filter_map(|surface| surface.material.take());
            let worn = worn.map(|index| &self.materials[index as usize]).collect();
            (item, model, worn)
        };
        self.items.values().cloned().map(resolved).collect()
    }
}

#[test]
fn patches_add_up_to_the_scene_of_the_saved_text() {
    let changes = [
        edit(
            r#"{"circle": {"at": [52, 30], "radius": 3, "height": -4, "skirt": 1, "mode": "add"}}"#,
        ),
        edit(r#"{"paint": {"material": "rock", "path": [[64, 9]], "brush": {"strength": 0.02}}}"#),
        br#"{"objects": {"remove": {"id": "trap"}}}"#.to_vec(),
        br#"{"terrain": {"hide": {"id": "pond", "hidden": true}}}"#.to_vec(),
    ];
    for terrain in ["plain", "painted", "images"] {
        let contents = format!(r#"{{"terrain": "{terrain}", "navigation": true}}"#);
        let (mut level, mut engine) = (open(LEVEL, &contents), Engine::default());
        assert!(engine.take(level.update().unwrap()));
        assert!(!engine.items["node water:pond"].volume.is_empty());
        assert_eq!(engine.items["object spawn"].props, r#"{"team":"red"}"#);
        for change in &changes {
            level.apply_json(change, Step::New).unwrap();
            while !engine.take(level.update_while(|| false).unwrap()) {}
        }
        let mut fresh = Engine::default();
        fresh.take(open(&level.text().unwrap(), &contents).update().unwrap());
        assert!(engine.scene() == fresh.scene() && engine.samples == fresh.samples, "{terrain}");
        assert!(engine.items.values().any(|item| !item.walkable.is_empty()));
        assert_eq!(engine.samples.len(), if terrain == "images" { 129 * 65 } else { 0 });
        let paint = engine.items["node terrain_1_0"].paint.as_ref();
        let painted = paint.map(|paint| (paint.corner, paint.samples.size()));
        assert_eq!(painted, (terrain == "painted").then_some(([64.0, 0.0], [65, 65])));

        while level.undo().is_some() {}
        assert_eq!(level.text().unwrap(), LEVEL);
    }
}

#[test]
fn a_path_goes_round_a_new_crater() {
    let mut level = open(LEVEL, "{}");
    level.update().unwrap();
    let widest = |level: &Session| {
        let path = level.find_path([45.0, 0.0, 30.0], [62.0, 0.0, 30.0], "").unwrap();
        path.iter().map(|[_, _, z]| (z - 30.0).abs()).reduce(f32::max).unwrap()
    };
    let (straight, before) = (widest(&level), level.ground_at([53.0, 30.0]).unwrap());
    let crater =
        r#"{"circle": {"at": [53, 30], "radius": 3, "height": -4, "skirt": 1, "mode": "add"}}"#;
    level.apply_json(&edit(crater), Step::New).unwrap();
    level.update().unwrap();
    assert!(straight < 2.0 && widest(&level) > 3.5);
    let hit = level.cast_ray([53.0, 9.0, 30.0], [0.0, -1.0, 0.0]).unwrap();
    assert!((hit[1] - before.position[1] + 4.0).abs() < 1e-4 && before.material == "grass");
    let unknown = level.find_path([0.0; 3], [0.0; 3], "troll").unwrap_err();
    assert_eq!(unknown.kind().name(), "unknown_name");
}

#[test]
fn nothing_is_known_of_the_ground_out_of_view() {
    let mut level = open("terrain: {bounds: [0, 0, 65536, 65536], edits: [noise: {}]}", "{}");
    assert_eq!(level.update().unwrap_err().kind().name(), "limit");
    assert!(level.is_large().unwrap() && !open(LEVEL, "{}").is_large().unwrap());
    level.set_view([30_000.0; 2], 10.0).unwrap();
    assert!(level.update().unwrap().is_first);
    let is_known = |at: f32| {
        [
            level.ground_at([at; 2]).is_some(),
            level.cast_ray([at, 99.0, at], [0.0, -1.0, 0.0]).is_some(),
        ]
    };
    assert_eq!([is_known(30_000.0), is_known(500.0)], [[true; 2], [false; 2]]);
}

#[test]
fn a_bad_change_is_refused_and_a_bad_level_can_be_mended() {
    let text = "terrain:\n  edits:\n    - circle: {id: a, radius: -1}\n    - circle: {id: b, radius: -1}\n";
    let mut level = open(text, "{}");
    let Notice { kind, file, line, .. } = Notice::catching(|| level.update()).unwrap_err();
    assert_eq!((kind, &*file, line), ("invalid", "a.level.yaml", 3));
    for id in ["a", "b"] {
        let change = format!(r#"{{"terrain": {{"remove": {{"id": "{id}"}}}}}}"#);
        level.apply_json(change.as_bytes(), Step::Joined).unwrap();
    }
    assert_eq!(level.update().unwrap().items.len(), 16);

    let mended = level.text().unwrap();
    for (change, words) in [
        (edit(r#"{"circle": {"radius": -2}}"#), "radius"),
        (edit(r#"{"circle": {"radios": 2}}"#), "the nearest is"),
        (b"{".to_vec(), "the change"),
        (Vec::new(), "no text"),
    ] {
        let message = level.apply_json(&change, Step::New).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!((level.text().unwrap(), level.update().unwrap().items.len()), (mended, 0));
}

#[test]
fn a_reload_patches_only_what_differs() {
    let mut level = open(LEVEL, "{}");
    level.update().unwrap();
    assert!(level.reload("terrain: [".into(), &Access::default()).is_err());
    level.reload(LEVEL.replace("red", "blue").into(), &Access::default()).unwrap();
    let patch = level.update().unwrap();
    assert_eq!(Vec::from_iter(patch.items.iter().map(|item| &item.key)), ["object spawn"]);
}

/// Counts how often each file is asked for.
struct Counted(BTreeMap<String, Vec<u8>>, Arc<Mutex<Vec<String>>>);

impl FileSource for Counted {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.1.lock().unwrap().push(name.to_owned());
        self.0.read(name)
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        self.0.names_in(folder)
    }
}

fn project() -> BTreeMap<String, Vec<u8>> {
    let tile = |rise: u32| {
        format!("ncols 2\nnrows 2\nxllcorner {rise}\nyllcorner 0\ncellsize 40\n1 {rise}\n3 4")
    };
    let level = "
include: [{file: ../parts/hut.level.yaml}]
terrain:
  bounds: [0, 0, 128, 64]
  materials: [../parts/moss.forge.yaml]
  edits: [heightmap: {file: 'land/*.asc'}, raise: {by: 0, path: [[9, 9]]}]";
    let files = [
        ("levels/a.level.yaml", level.to_owned()),
        ("levels/land/a.asc", tile(0)),
        ("levels/land/b.asc", tile(80)),
        ("parts/hut.level.yaml", "floors: [edits: [rect: {from: [0, 0], to: [2, 2]}]]".to_owned()),
        ("parts/moss.forge.yaml", "{preset: grass, size: 16}".to_owned()),
    ];
    files.map(|(name, text)| (name.to_owned(), text.into_bytes())).into()
}

#[test]
fn supplied_files_bake_to_the_same_bytes_as_those_on_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in project() {
        fs::create_dir_all(folder.path().join(&name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let whole = Options::default().with_preview_width(64).unwrap();
    let regions =
        whole.clone().with_region_size(64).unwrap().with_only([Kind::Level, Kind::Height]);
    for (options, count) in [(whole, 7), (regions, 7)] {
        let (asked, warnings) = (Arc::default(), Notices::default());
        let access = Access::default().with_files(Counted(project(), Arc::clone(&asked)));
        let mut level = Session::open("levels/a.level.yaml", &access).unwrap();
        let files = level.bake(&options, &warnings).unwrap();

        let out = tempfile::tempdir().unwrap();
        let summary =
            hf_bake::bake(folder.path().join("levels/a.level.yaml"), &out, &options).unwrap();
        assert_eq!(files.len(), count, "{:?}", Vec::from_iter(files.iter().map(|file| &file.name)));
        for file in &files {
            assert!(fs::read(out.path().join(&file.name)).unwrap() == file.bytes, "{}", file.name);
        }
        let warnings = warnings.into_vec();
        assert_eq!(warnings.len(), summary.warnings().len());
        assert!(warnings.iter().any(|one| (one.kind, one.line) == ("no_effect", 6)));
        let asked = asked.lock().unwrap().clone();
        assert_eq!(asked.len(), std::collections::BTreeSet::from_iter(&asked).len());
        assert!(level.inputs().any(|path| path.ends_with("land/b.asc")));

        let again = tempfile::tempdir().unwrap();
        assert_eq!(
            level.bake_to_folder(&again, &options, &()).unwrap().written(),
            summary.written()
        );
    }
}

#[test]
fn a_level_reaches_only_the_files_that_were_supplied() {
    let access = Access::default().with_files(project());
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/house.level.yaml");
    for (file, words) in
        [(on_disk, "leads out"), ("../../a.yaml", "leads out"), ("b.yaml", "no such file")]
    {
        let text = format!("include: [file: {file:?}]");
        let mut level = Session::parse(text.into(), "levels/a.level.yaml", &access).unwrap();
        let error = level.update().unwrap_err();
        assert!(error.kind().name() == "file" && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_baked_patch_has_simplified_ground() {
    let mut level = open(LEVEL, "{}");
    let (baked, live) =
        (level.baked_patch(&Options::default(), &()).unwrap(), level.update().unwrap());
    let keys = |patch: &Patch| Vec::from_iter(patch.items.iter().map(|item| item.key.clone()));
    let corners = |patch: &Patch| -> usize {
        patch.items.iter().flat_map(|item| &item.surfaces).map(|one| one.indices.len()).sum()
    };
    assert!(keys(&baked) == keys(&live) && corners(&baked) < corners(&live) / 2);
}

#[test]
fn the_changes_in_the_manual_can_be_made_in_turn_and_taken_back() {
    let page = include_str!("../../docs/engines.md");
    let changes = page.split("```").find_map(|block| block.strip_prefix("json\n")).unwrap();
    let text = "terrain: {bounds: [0, 0, 64, 64], edits: []}\n";
    let mut level = open(text, "{}");
    for change in changes.lines() {
        level.apply_json(change.as_bytes(), Step::New).expect(change);
    }
    assert!(level.update().unwrap().items.iter().any(|item| item.group == "floor:hall"));
    assert_eq!(std::iter::from_fn(|| level.undo()).count(), changes.lines().count());
    assert_eq!(level.text().unwrap(), text);
}

#[test]
fn the_images_of_a_world_are_only_as_large_as_the_view() {
    let mut level = open("terrain: {bounds: [0, 0, 60000, 60000]}", r#"{"terrain": "images"}"#);
    for x in [1000.0, 30_000.0] {
        level.set_view([x, 1000.0], 50.0).unwrap();
        let ground = level.update().unwrap().ground.unwrap();
        let samples = ground.layout.unwrap().samples;
        assert!(samples.contains([x as i32, 1000]) && samples.area() < 300 * 300, "{samples:?}");
        let sent: u64 = ground.heights.iter().map(|part| part.samples.area()).sum();
        assert_eq!(sent, samples.area());
    }
}

#[test]
fn a_reload_sends_no_painted_chunk_that_is_as_it_was() {
    let text = |x: u32| {
        format!("{{terrain: {{bounds: [0, 0, 128, 64]}}, objects: [{{id: sign, at: [{x}, 9]}}]}}")
    };
    let mut level = open(&text(1), r#"{"terrain": "painted"}"#);
    level.update().unwrap();
    level.reload(text(2).into(), &Access::default()).unwrap();
    let sent = Vec::from_iter(level.update().unwrap().items.into_iter().map(|item| item.name));
    assert_eq!(sent, ["sign"]);
}
