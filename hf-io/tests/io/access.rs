//! Limits and the folder that files are confined to, which are values.

use std::fs;
use std::path::{Path, PathBuf};

use hf_grid::{Layer, LayerStack, Limit, Limits};
use hf_io::hflevel::{Dialect, HfLevel};
use hf_io::level::LevelFile;
use hf_io::save::{self, OutputFolder};
use hf_io::{Access, ErrorKind, UsedFiles};

/// The folders `in` and `out`, and an access that keeps to the first.
struct Sandbox {
    root: tempfile::TempDir,
    access: Access,
}

impl Sandbox {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        ["in", "out"].iter().for_each(|name| fs::create_dir(root.path().join(name)).unwrap());
        Self { access: Access::default().confined_to(root.path().join("in")).unwrap(), root }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The error from building a level in `in`, if there is one.
    fn error_of(&self, level: &str, access: &Access) -> String {
        let file =
            LevelFile::parse_with(level.into(), self.path("in/a.level.yaml"), access).unwrap();
        file.build(&mut file.folder()).err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[track_caller]
    fn assert_refused_only_if_confined(&self, level: &str) {
        let [confined, free] =
            [&self.access, &Access::default()].map(|own| self.error_of(level, own));
        assert!(confined.contains("leads out of the folder"), "{level}: {confined}");
        assert!(!free.contains("leads out"), "{level}: {free}");
    }
}

fn png() -> Vec<u8> {
    hf_io::png::encode_gray16(2, &[0, 1, 2, 3]).unwrap()
}

#[test]
fn no_file_that_a_level_leads_to_is_read_outside_the_folder() {
    let sandbox = Sandbox::new();
    ["out/a.png", "out/t_0_0.png"].iter().for_each(|name| sandbox.write(name, png()));
    sandbox.write("out/a.palette.yaml", "colors: [ff0000, 00ff00]");
    sandbox.write("in/b.level.yaml", "terrain: {materials: [../out/a.png]}");
    sandbox.write("in/palette.forge.yaml", "{size: 8, palette_ref: ../out/a}");
    sandbox.write("in/snap.forge.yaml", "{size: 8, snap: {file: ../out/a.hex}}");
    sandbox.write(
        "in/image.forge.yaml",
        "{mode: from_existing, from_existing: {image: ../out/a.png}}",
    );
    let model = |key: &str| {
        format!(r#"{{"asset": {{"version": "2.0"}}, "{key}": [{{"uri": "../out/a.png"}}]}}"#)
    };
    sandbox.write("in/buffer.gltf", model("buffers"));
    sandbox.write("in/image.gltf", model("images"));
    let edits = [
        "heightmap: {file: ../out/a.png}",
        "heightmap: {file: '../out/t_{x}_{y}.png'}",
        "stamp: {file: ../out/a.png, height: 1}",
        "material_map: {maps: [{file: ../out/a.png, materials: [grass]}]}",
    ];
    for edit in edits {
        sandbox.assert_refused_only_if_confined(&format!("terrain: {{edits: [{{{edit}}}]}}"));
    }
    for material in [
        "../out/a.png",
        "../out/a.forge.yaml",
        "palette.forge.yaml",
        "snap.forge.yaml",
        "image.forge.yaml",
    ] {
        sandbox.assert_refused_only_if_confined(&format!("terrain: {{materials: [{material}]}}"));
    }
    for model in ["../out/a.glb", "buffer.gltf", "image.gltf"] {
        sandbox
            .assert_refused_only_if_confined(&format!("objects: [{{at: [0, 0], model: {model}}}]"));
    }
    for level in [
        "include: [{file: ../out/a.level.yaml}]",
        "include: [{file: b.level.yaml}]",
        "floors: [{edits: [{plan: {file: ../out/a.png}}]}]",
        "floors: [{heightmap: {file: ../out/a.png}}]",
        "buildings: [{at: [0, 0], plan: '#', style: ../out/a.style.yaml}]",
    ] {
        sandbox.assert_refused_only_if_confined(level);
    }
}

#[test]
#[cfg(feature = "ldtk")]
fn nor_is_a_plans_separate_level() {
    let sandbox = Sandbox::new();
    let level = r#""identifier": "A", "worldX": 0, "worldY": 0, "pxWid": 8, "pxHei": 8"#;
    sandbox.write(
        "in/a.ldtk",
        format!(r#"{{"levels": [{{{level}, "externalRelPath": "../out/a.ldtkl"}}]}}"#),
    );
    sandbox.assert_refused_only_if_confined("floors: [{edits: [{plan: {file: a.ldtk}}]}]");
}

#[test]
#[cfg(unix)]
fn nor_is_a_sidecar_or_a_tile_that_is_a_link() {
    for link in ["a_0.png.aux.xml", "a_0.pgw", "a_0.prj", "a_0.png.msk", "a_1.png"] {
        let sandbox = Sandbox::new();
        sandbox.write("in/a_0.png", png());
        sandbox.write("in/a_0.wld", "1 0 0 -1 0 0");
        sandbox.write("out/secret", "secret");
        std::os::unix::fs::symlink("../out/secret", sandbox.path("in").join(link)).unwrap();
        sandbox.assert_refused_only_if_confined(
            "terrain: {edits: [{heightmap: {file: 'a_{x}.png'}}]}",
        );
    }
}

#[test]
fn a_file_outside_is_not_read_for_its_hash() {
    let sandbox = Sandbox::new();
    sandbox.write("out/a.txt", "old");
    let mut both = [UsedFiles::new(sandbox.access.clone()), UsedFiles::default()];
    both.iter_mut().for_each(|used| used.note(sandbox.path("out/a.txt")));
    sandbox.write("out/a.txt", "new");
    assert_eq!(both.map(|used| used.have_changed()), [false, true]);
}

#[test]
#[cfg(unix)]
fn nothing_is_written_outside_the_folder() {
    let sandbox = Sandbox::new();
    let access = &sandbox.access;
    for link in ["in/link", "in/b.hfregions"] {
        std::os::unix::fs::symlink("../out", sandbox.path(link)).unwrap();
    }
    let save_level = |path: &Path, region_size| {
        let (mut layers, mut layer) = (LayerStack::new(), Layer::new("a"));
        layer.fill([0, 0], true);
        layers.add(layer).unwrap();
        let mut level = HfLevel::new(layers).with_access(access.clone());
        level.set_region_size(region_size).unwrap();
        level.save(path, Dialect::Exact).map(drop)
    };
    let mut results = vec![save_level(&sandbox.path("in/b.hflevel"), Some(64))];
    for folder in ["out", "in/../out/new", "in/link", "in/link/new"].map(|name| sandbox.path(name))
    {
        results.extend([
            save::one_with(folder.join("a"), vec![1], access),
            save::all_with(&folder, &[("a".into(), vec![1])], access),
            OutputFolder::open(&folder, access, || ()).map(drop),
            OutputFolder::share(&folder, access, || ()).map(drop),
            save_level(&folder.join("a.hflevel"), None),
            save_level(&folder.join("a.hflevel"), Some(64)),
            access.clone().confined_to(&folder).map(drop),
        ]);
    }
    for result in results {
        assert_eq!(result.map_err(|error| error.kind()), Err(ErrorKind::OutsideFolder));
    }
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 0);
    save_level(&sandbox.path("in/new/a.hflevel"), Some(64)).unwrap();
}

#[test]
fn two_limits_hold_side_by_side() {
    let raised =
        Access::default().with_limits(Limits::default().raised(Limit::Layers, 2000).unwrap());
    let floors: String = (0..1100).map(|n| format!("  - {{id: n{n}}}\n")).collect();
    let file = LevelFile::parse_with(format!("floors:\n{floors}").into(), "a", &raised).unwrap();
    let layers = file.build(&mut file.folder()).unwrap().layers;
    let bytes = HfLevel::new(layers).encode(Dialect::Exact).unwrap().level;
    for _ in 0..2 {
        assert_eq!(HfLevel::decode_with(&bytes, &raised).unwrap().layers.iter().len(), 1100);
        assert_eq!(HfLevel::decode(&bytes).unwrap_err().kind(), ErrorKind::Limit(Limit::Layers));
        let refusal = file.build(&mut hf_io::Folder::new("")).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Limit(Limit::Layers));
    }
}
