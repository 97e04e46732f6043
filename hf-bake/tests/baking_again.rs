//! What a second bake redoes, and what a failed one leaves.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use hf_bake::{Bake, Kind, Observer, Options, Source, Stage, Summary};
use hf_io::{ErrorKind, Folder};

const LEVEL: &str = "
materials: {moss: {texture: moss.forge.yaml}}
terrain:
  bounds: [0, 0, 192, 64]
  range: [-20, 20]
  materials: [moss]
  edits:
    - noise: {amplitude: 3}
    - raise: {by: 1, path: [[20, 20]]}
    - raise: {by: 2, path: [[170, 20]]}
    - raise: {by: 0, path: [[90, 20]]}
objects: [{id: spawn, at: [5, 5], props: {team: red}}]
";

struct Project(tempfile::TempDir);

/// Keeps the stages that it has heard of, and cancels at a share of one.
#[derive(Default)]
struct Listener {
    stages: Mutex<Vec<Stage>>,
    cancels_at: Option<(Stage, f32)>,
}

impl Observer for Listener {
    fn progress(&self, stage: Stage, done: f32) -> ControlFlow<()> {
        self.stages.lock().unwrap().push(stage);
        match self.cancels_at.is_some_and(|(last, share)| stage == last && done >= share) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

fn small() -> Options {
    Options::default().with_preview_width(64).unwrap()
}

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("a.yaml", LEVEL);
        project.write("moss.forge.yaml", "{preset: grass, size: 32, palette_ref: moss}");
        project.write("moss.palette.yaml", "colors: ['203010', '608040']");
        project
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn bake(
        &self,
        out: &str,
        options: &Options,
        listener: &Listener,
    ) -> Result<Summary, hf_io::Error> {
        let mut folder = Folder::new(self.0.path());
        let source = Source::read(self.0.path().join("a.yaml"), &mut folder)?;
        Bake::new(&source, options)
            .with_observer(listener)
            .to_folder(&mut folder, self.0.path().join(out))
    }

    /// Every file in a folder, hidden ones too.
    fn files(&self, out: &str) -> BTreeMap<String, Vec<u8>> {
        fn add(path: &Path, name: String, files: &mut BTreeMap<String, Vec<u8>>) {
            files.insert(name.clone(), fs::read(path).unwrap_or_default());
            for entry in fs::read_dir(path).into_iter().flatten().map(Result::unwrap) {
                add(&entry.path(), format!("{name}/{}", entry.file_name().display()), files);
            }
        }
        let mut files = BTreeMap::new();
        add(&self.0.path().join(out), String::new(), &mut files);
        files
    }

    fn fresh(&self, options: &Options) -> BTreeMap<String, Vec<u8>> {
        _ = fs::remove_dir_all(self.0.path().join("fresh"));
        self.bake("fresh", options, &Listener::default()).unwrap();
        self.files("fresh")
    }
}

#[test]
fn a_cached_bake_follows_every_file_and_gives_the_bytes_of_a_fresh_one() {
    let project = Project::new();
    let cached = small().with_cache(project.0.path().join("cache"));
    // How many files it wrote, and whether it built the level.
    let again = || {
        let listener = Listener::default();
        let summary = project.bake("out", &cached, &listener).unwrap();
        assert!(project.files("out") == project.fresh(&small()));
        assert!(
            summary.warnings()[0].contains("terrain.edits[3].raise")
                && summary.inputs().count() == 3
        );
        (summary.written(), listener.stages.into_inner().unwrap().contains(&Stage::Building))
    };
    assert_eq!([again(), again()], [(7, true), (0, false)]);

    project.write("a.yaml", &LEVEL.replace("team: red", "team: tan"));
    assert_eq!([again(), again()], [(1, true), (0, false)]);
    project.write("moss.palette.yaml", "colors: ['203010', 'f08040']");
    assert_eq!(again(), (2, true));
    project.write("a.yaml", &LEVEL.replace("by: 1,", "by: 4,"));
    assert_eq!(again(), (6, true));
    project.write("out/height.png", "damaged");
    assert_eq!(project.bake("out", &cached, &Listener::default()).unwrap().written(), 1);
    fs::remove_dir_all(project.0.path().join("out/.hforge-replaced")).unwrap();
    assert_eq!(again(), (0, false));
}

#[test]
fn a_region_bake_that_fails_or_is_cancelled_leaves_the_last_good_output() {
    let (project, regions) =
        (Project::new(), small().with_region_size(64).unwrap().with_memory(40 << 20));
    for first in [small(), regions.clone()] {
        project.write("a.yaml", LEVEL);
        project.bake("out", &first, &Listener::default()).unwrap();
        let good = project.files("out");

        // The first region is sound and has changed, and the last is beyond the range.
        let changed = LEVEL.replace("by: 1,", "by: 4,");
        project.write("a.yaml", &changed.replace("by: 2,", "by: 90,"));
        let error = project.bake("out", &regions, &Listener::default()).unwrap_err();
        assert!(
            error.to_string().contains("holds them") && project.files("out") == good,
            "{error}"
        );

        project.write("a.yaml", &changed);
        let impatient = Listener { cancels_at: Some((Stage::Regions, 0.9)), ..Listener::default() };
        assert!(project.bake("out", &regions, &impatient).is_err() && project.files("out") == good);

        project.bake("out", &regions, &Listener::default()).unwrap();
        assert!(project.files("out") == project.fresh(&regions));
    }
}

#[test]
fn a_file_that_cannot_be_replaced_in_the_last_region_stops_the_first_too() {
    let (project, regions) =
        (Project::new(), small().with_region_size(64).unwrap().with_only([Kind::Height]));
    project.bake("out", &regions, &Listener::default()).unwrap();
    let locked = project.0.path().join("out/regions/2_0/height.png");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(locked, permissions).unwrap();
    let good = project.files("out");
    project.write("a.yaml", &LEVEL.replace("amplitude: 3", "amplitude: 4"));
    let error = project.bake("out", &regions, &Listener::default()).unwrap_err();
    assert!(error.to_string().contains("read-only") && project.files("out") == good, "{error}");
}

#[test]
fn regions_follow_only_the_files_that_they_read_and_say_what_the_whole_would() {
    let (project, regions) = (Project::new(), small().with_region_size(64).unwrap());
    let level = LEVEL.replace(
        "    - raise: {by: 0",
        "    - road: {path: [[10, 50], [180, 50]], width: 4}\n    - raise: {by: 0",
    ) + "floors: [{edits: [plan: {file: hut.png}]}]";
    let hut = |width| {
        let png = hf_io::png::encode_rgba(width, &vec![[0, 0, 0, 255]; 3 * width]).unwrap();
        fs::write(project.0.path().join("hut.png"), png).unwrap();
    };
    let bake = |out, options| project.bake(out, options, &Listener::default()).unwrap();
    project.write("a.yaml", &level);
    hut(3);
    bake("out", &regions);
    hut(5);
    let again = bake("out", &regions);
    // The hut cuts a chunk that may shade the next region's ground.
    assert_eq!([again.written(), again.unchanged()], [2, 1]);
    assert!(project.files("out") == project.fresh(&regions));

    let whole = small();
    assert_eq!(again.warnings(), bake("whole", &whole).warnings());
    assert_eq!(again.warnings().len(), 1);
    let earthworks = |out, name| {
        serde_json::from_slice::<serde_json::Value>(&project.files(out)[name]).unwrap()["earthworks"].take()
    };
    let volumes = earthworks("out", "/regions/index.json");
    assert!(
        volumes == earthworks("whole", "/report.json") && volumes[0]["cut"].as_f64() > Some(1.0)
    );
}

#[test]
fn an_erosion_is_not_run_again_for_a_later_edit() {
    let project = Project::new();
    let level = LEVEL
        .replace("    - raise: {by: 1", "    - hydraulic: {iterations: 5}\n    - raise: {by: 1");
    let options = Options::default().with_only([Kind::Shapes]);
    let cached = options.clone().with_cache(project.0.path().join("cache"));
    // How many results it added to the cache.
    let bake = |level: &str| {
        let before = project.files("cache").len();
        project.write("a.yaml", level);
        project.bake("out", &cached, &Listener::default()).unwrap();
        assert!(project.files("out") == project.fresh(&options));
        project.files("cache").len() - before
    };
    bake(&level);
    assert_eq!(bake(&level.replace("by: 1,", "by: 4,")), 0);
    assert_eq!(bake(&level.replace("amplitude: 3", "amplitude: 4")), 1);
}

/// A hamlet with something of every kind that a bake keeps. Each `$` is a number that the tests change.
const HAMLET: &str = "
materials: {moss: {texture: moss.forge.yaml}, clay: {color: a08060}}
terrain:
  bounds: [0, 0, 256, 192]
  sea_level: -2
  materials: [moss, clay]
  edits:
    - noise: {amplitude: 3, wavelength: 60}
    - raise: {by: 30, path: [[200, 150]], brush: {radius: 30}}
    - raise: {by: 1, path: [[6$, 20]], brush: {radius: 4}}
    - raise: {by: 0.$1, path: [[129, 100]], brush: {radius: 1}}
    - paint: {material: clay, path: [[100, 5$]], brush: {radius: 6}}
    - hole: {area: {bounds: [64, 130, 66, 13$]}}
floors:
  - {id: yard, y: 4, at: [30, 100], edits: [rect: {from: [0, 0], to: [6, 6]}]}
  - {id: roof, y: 7, at: [30, 100], edits: [rect: {from: [0, 0], to: [$, 6]}]}
buildings:
  - {id: hut, at: [150, 4$], style: timber, plan: '##', windows: 0.$}
solids:
  - box: {id: tower, at: [90, 160], size: [4, 1$, 4]}
objects: [{id: oak, model: pine, at: [22$, 30], scale: 3}]
scatter: [{model: rock, density: 0.002}]
";

fn hamlet(numbers: &[u8]) -> String {
    let parts = HAMLET.split('$').zip(numbers.iter().map(u8::to_string).chain([String::new()]));
    parts.map(|(text, number)| text.to_owned() + &number).collect()
}

#[test]
fn a_bake_that_recalls_meshes_and_tiles_gives_the_bytes_of_a_fresh_one_and_adds_little() {
    let (project, options) = (Project::new(), Options::default().with_preview_width(640).unwrap());
    let cached = options.clone().with_cache(project.0.path().join("cache"));
    // The size of the cache's largest file, which has the meshes.
    let bake = |numbers: &[u8]| {
        project.write("a.yaml", &hamlet(numbers));
        project.bake("out", &cached, &Listener::default()).unwrap();
        let (recalled, fresh) = (project.files("out"), project.fresh(&options));
        let differ = Vec::from_iter(fresh.keys().filter(|&name| recalled[name] != fresh[name]));
        assert!(differ.is_empty(), "{differ:?} after {numbers:?}");
        project.files("cache").values().map(Vec::len).max().unwrap()
    };
    let mut numbers = vec![1; HAMLET.matches('$').count()];
    let first = bake(&numbers);
    let mut size = first;
    for at in 0..numbers.len() {
        numbers[at] = 9;
        let before = std::mem::replace(&mut size, bake(&numbers));
        // The preview's tiles are over half of all.
        assert!((1..first / 2).contains(&(size - before)), "{at}: {before} to {size}");
    }

    // A cache that has been damaged costs only time.
    for (name, mut bytes) in project.files("cache").into_iter().filter(|file| file.1.len() == size)
    {
        bytes.iter_mut().skip(5000).step_by(50_000).for_each(|byte| *byte ^= 1);
        fs::write(project.0.path().join(format!("cache{name}")), bytes).unwrap();
    }
    numbers[0] = 1;
    bake(&numbers);
}

#[test]
fn errors_can_be_told_apart_by_kind() {
    let project = Project::new();
    let impatient = Listener { cancels_at: Some((Stage::Building, 0.0)), ..Listener::default() };
    let error = project.bake("out", &small(), &impatient).unwrap_err();
    assert_eq!((error.kind(), error.position()), (ErrorKind::Cancelled, None));

    let kind = |level: &str| {
        project.write("a.yaml", level);
        project.bake("out", &small(), &Listener::default()).unwrap_err().kind()
    };
    let long =
        "terrain: {edits: [raise: {by: 1, path: [[0, 0], [300000, 0]], brush: {radius: 1}}]}";
    assert_eq!(kind(long), ErrorKind::Limit(hf_grid::Limit::Stamps));
    let astray = "objects: [{id: a, at: [0, 0], layer: attic}]";
    assert_eq!(kind(astray), ErrorKind::Problem(hf_level::ProblemKind::UnknownName));
}
