//! Worlds that are baked region by region, and `--max-error`.

use std::fs;
use std::process::{Command, Stdio};

use hf_grid::Raster;
use serde_json::json;

use crate::support::*;

const WORLD: &str = "
terrain:
  bounds: [-100, 0, 250, 200]
  materials: [grass, rock]
  sea_level: -4
  edits:
    - noise: {amplitude: 9, wavelength: 70}
    - raise: {id: bump, by: 0.25, path: [[-60, 40]]}
    - road: {id: lane, path: [[-90, 150], [240, 110]], width: 5, material: rock}
    - thermal: {iterations: 5}
floors: [{id: yard, y: 12, at: [20, 120], edits: [{rect: {from: [0, 0], to: [40, 9]}}]}]
scatter: [{id: pines, model: pine, density: 0.003}]
";
const BAKE: &str = "bake a.yaml --region-size 128 --preview-width 64 --max-error 0.2 -o";

fn bake(folder: &tempfile::TempDir, rest: &str) -> String {
    succeed(folder.path(), &words(&format!("{BAKE} {rest}")))
}

#[test]
fn regions_share_one_range_and_their_edges_and_make_the_whole() {
    let folder = folder_with(WORLD);
    assert!(bake(&folder, "out").starts_with("Baked 6 regions"));
    succeed(folder.path(), &words("bake a.yaml -o whole --only height,level --max-error 0.2"));
    for name in ["height.png", "height.exr"] {
        let read = |path: &str| {
            hf_io::heightmap::read(folder.path().join(path).join(name), &Default::default())
                .unwrap()
        };
        let whole: Raster = read("whole");
        for [x, z] in hf_grid::CellRect::new([0, 0], [2, 1]).cells() {
            let part = read(&format!("out/regions/{x}_{z}"));
            assert_eq!(part.size(), [if x < 2 { 129 } else { 95 }, if z < 1 { 129 } else { 73 }]);
            assert!(
                part.pixels()
                    .cells()
                    .all(|at| part.repeated(at)
                        == whole.repeated([at[0] + 128 * x, at[1] + 128 * z]))
            );
        }
    }
    let (files, is_own) = (contents(folder.path().join("out/regions")), |name: &String| {
        name.starts_with("terrain_") || name.starts_with("hf:") || name.starts_with("pines:")
    });
    let glbs = files.iter().filter(|(name, _)| name.ends_with("level.glb"));
    let mut names = [
        glbs.flat_map(|(_, glb)| node_names(glb)).collect(),
        node_names(&fs::read(folder.path().join("whole/level.glb")).unwrap()),
    ];
    names.iter_mut().for_each(|names: &mut Vec<_>| _ = (names.retain(is_own), names.sort()));
    assert!(names[0].len() > 100 && names[0] == names[1]);
    let index = json(&files["index.json"]);
    assert_eq!(
        (&index["regions"][5]["folder"], &index["regions"][5]["bounds"]),
        (&json!("2_1"), &json!([156.0, 128.0, 250.0, 200.0]))
    );
}

#[test]
fn only_what_has_changed_or_is_missing_is_baked_again_to_the_bytes_of_a_fresh_bake() {
    let level = WORLD.replace("  sea_level", "  range: [-20, 20]\n  sea_level");
    let folder = folder_with(&level);
    bake(&folder, "out");
    assert!(bake(&folder, "out").starts_with("Baked 0 regions"));
    fs::write(folder.path().join("a.yaml"), level.replace("by: 0.25", "by: 2")).unwrap();
    fs::remove_file(folder.path().join("out/regions/2_1/height.png")).unwrap();
    assert!(bake(&folder, "out").starts_with("Baked 2 regions"));
    bake(&folder, "fresh --threads 1");
    assert!(contents(folder.path().join("out")) == contents(folder.path().join("fresh")));

    fs::write(folder.path().join("a.yaml"), level.replace("250, 200", "100, 200")).unwrap();
    let (_, text) = status_and_text(
        folder.path(),
        &words(&format!("{BAKE} out --only height --select yard,yrad")),
    );
    let warnings = [
        "warning: --select \"yrad\" matches no group, layer, building, solid, object or scatter",
        "warning: a.yaml:11:7: terrain.edits[3].thermal: this edit changes nothing",
    ];
    assert_eq!(Vec::from_iter(text.lines().skip(1)), warnings);
    let files = contents(folder.path().join("out/regions"));
    let has = |name| ["1_1", "2_1"].map(|region| files.contains_key(&format!("{region}/{name}")));
    assert_eq!([has("height.png"), has("level.glb")], [[true, false], [true, true]]);
}

#[test]
fn a_bake_that_is_killed_goes_on_where_it_was() {
    let folder = folder_with(WORLD);
    let mut command = Command::new(HFORGE);
    let mut baking = command
        .args(words(BAKE))
        .args(["out", "--threads", "1"])
        .current_dir(&folder)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while !folder.path().join("out/regions/1_0").exists() {
        assert!(baking.try_wait().unwrap().is_none_or(|status| status.success()));
        std::thread::yield_now();
    }
    baking.kill().and_then(|()| baking.wait()).unwrap();
    assert!(!bake(&folder, "out").starts_with("Baked 6"));
    bake(&folder, "fresh");
    assert!(contents(folder.path().join("out")) == contents(folder.path().join("fresh")));
}

#[test]
#[ignore = "needs GNU parallel"]
fn a_build_farm_gives_the_same_bytes() {
    let folder = folder_with(WORLD);
    // Each job of the second has a project folder of its own, as on another machine.
    let script = format!(
        "set -e
        jobs() {{ \"$0\" {BAKE} out --list-regions | parallel --halt now,fail=1 \"$@\"; }}
        jobs -q \"$0\" {BAKE} shared --region {{}}
        jobs \"mkdir job{{#}} && cp a.yaml job{{#}} && cd job{{#}} && '$0' {BAKE} out --region {{}}\"
        mkdir -p gathered/regions && cp -r job*/out/regions/* gathered/regions"
    );
    let farm = Command::new("sh")
        .args(["-c", &script, HFORGE])
        .current_dir(&folder)
        .env("HFORGE_CACHE", "")
        .output();
    assert!(farm.as_ref().unwrap().status.success(), "{farm:?}");
    bake(&folder, "whole");
    for name in ["shared", "gathered"] {
        assert!(bake(&folder, name).starts_with("Baked 0 regions"));
        assert!(contents(folder.path().join(name)) == contents(folder.path().join("whole")));
    }
}

#[test]
fn a_halo_past_the_budget_and_a_region_that_is_not_there_are_refused_before_any_writing() {
    let folder = folder_with(
        "terrain:\n  bounds: [0, 0, 16384, 16384]\n  edits:\n    - smooth: {}\n    - hydraulic: {iterations: 1500}\n",
    );
    assert_eq!(succeed(folder.path(), &words("bake a.yaml --list-regions")).lines().count(), 256);
    for (flags, start) in [
        ("--threads 2", "error: a.yaml:5:7: terrain.edits[1].hydraulic: with the ground"),
        ("--region 16,0", "error: a.yaml:1:1: terrain: there is no region 16,0"),
    ] {
        let (status, text) =
            status_and_text(folder.path(), &words(&format!("bake a.yaml -o out {flags}")));
        assert!(status == 1 && text.starts_with(start), "{text}");
    }
    assert!(!folder.path().join("out").exists());
}

#[test]
#[ignore = "needs HF_TEST_DATA"]
fn real_ground_is_within_the_error_at_every_sample() {
    let (folder, source) =
        (tempfile::tempdir().unwrap(), test_data().join("heightmaps/N57E011.hgt"));
    succeed(
        folder.path(),
        &["bake", source.to_str().unwrap(), "-o", ".", "--max-error", "1", "--only", "level"],
    );
    let truth = hf_io::heightmap::read(&source, &Default::default()).unwrap();
    let (mesh, [dx, dz]) = (
        hf_io::gltf::read_model(folder.path().join("level.glb")).unwrap().mesh,
        truth.spacing().unwrap(),
    );
    let mut is_covered = vec![false; truth.values().len()];
    for corners in mesh.triangles() {
        let [a, b, c] = corners.map(|[x, _, z]| [(x / dx).round() as i32, (z / dz).round() as i32]);
        let side = |p: [i32; 2], q: [i32; 2], at: [i32; 2]| {
            (q[1] - p[1]) * (at[0] - p[0]) - (q[0] - p[0]) * (at[1] - p[1])
        };
        for at in hf_grid::CellRect::new(a, b).union(c.into()).cells() {
            let shares = [side(b, c, at), side(c, a, at), side(a, b, at)];
            if shares.iter().all(|&share| share >= 0) {
                let height: f64 = shares
                    .iter()
                    .zip(corners)
                    .map(|(&share, corner)| f64::from(share) * f64::from(corner[1]))
                    .sum();
                assert!(
                    (height / f64::from(side(a, b, c)) - f64::from(truth.repeated(at))).abs()
                        <= 1.0001,
                    "{at:?}"
                );
                is_covered[truth.pixels().index(at)] = true;
            }
        }
    }
    assert!(!is_covered.contains(&false) && mesh.triangle_count() < truth.values().len() / 2);
}
