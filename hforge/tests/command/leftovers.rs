//! What earlier runs have left in a folder, and runs that meet there.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use hf_io::save::OutputFolder;

use crate::support::*;

const LAND: &str = "terrain: {bounds: [0, 0, 128, 64], materials: [ground], edits: [noise: {}]}";
const BAKE: &str = "bake a.yaml -o out --preview-width 64";

fn bake(folder: &Path, flags: &str) -> Vec<String> {
    succeed(folder, &words(format!("{BAKE} {flags}").trim()));
    contents(folder.join("out")).into_keys().collect()
}

#[test]
fn a_file_of_the_users_own_that_has_an_outputs_name_is_moved_aside() {
    let folder = folder_with(LAND);
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("out")).unwrap();
    for (text, count) in [("made by hand", 1), ("painted over", 2)] {
        fs::write(path("out/height.png"), text).unwrap();
        let (status, said) = status_and_text(folder.path(), &words(BAKE));
        let aside = contents(path("out/.hforge-replaced"));
        let (name, _) = aside.iter().find(|(_, bytes)| *bytes == text.as_bytes()).unwrap();
        assert!(status == 0 && aside.len() == count && said.contains(name), "{said}");
    }
    fs::write(path("a.yaml"), LAND.replace("noise: {}", "noise: {seed: 2}")).unwrap();
    bake(folder.path(), "");
    assert_eq!(contents(path("out/.hforge-replaced")).len(), 2);
}

#[test]
fn a_bake_removes_its_own_stale_files_and_no_others() {
    let folder = folder_with(LAND);
    let path = |name: &str| folder.path().join(name);
    bake(folder.path(), "");
    fs::write(path("out/notes.txt"), "mine").unwrap();
    fs::copy(path("out/height.png"), path("out/materials_1.png")).unwrap();
    let mut repainted = fs::read(path("out/materials_0.png")).unwrap();
    repainted[20] ^= 1;
    fs::write(path("out/materials_0.png"), repainted).unwrap();
    fs::create_dir(path("out/.hf-saving-killed")).unwrap();
    fs::write(path("out/.hf-saving-killed/level.glb"), "half").unwrap();

    fs::write(path("a.yaml"), "version: 1").unwrap();
    let kept = "materials_0.png materials_1.png notes.txt preview.png report.json";
    assert_eq!(
        bake(folder.path(), "--only level"),
        words(&format!("collision.glb height.exr height.png level.glb {kept}"))
    );
    assert_eq!(
        bake(folder.path(), "--only level,height"),
        words(&format!("collision.glb level.glb {kept}"))
    );
    let (_, text) = status_and_text(folder.path(), &words(&format!("{BAKE} --for godot")));
    assert!(text.contains("warning: out/materials_0.png: this is no longer an output"), "{text}");
    assert_eq!(
        bake(folder.path(), "--for godot"),
        words("level.glb materials_0.png materials_1.png notes.txt")
    );
}

#[test]
fn an_earlier_output_that_the_level_now_reads_stays() {
    let folder = folder_with(LAND);
    bake(folder.path(), "");
    fs::write(
        folder.path().join("a.yaml"),
        "terrain: {bounds: [0, 0, 9, 9], edits: [heightmap: {file: out/height.exr}]}",
    )
    .unwrap();
    assert_eq!(bake(folder.path(), "--for godot"), words("height.exr level.glb"));
}

#[test]
fn a_whole_bake_and_one_in_regions_replace_each_other() {
    let folder = folder_with(LAND);
    let whole = bake(folder.path(), "");
    assert!(
        bake(folder.path(), "--region-size 64").iter().all(|name| name.starts_with("regions/"))
    );
    assert!(bake(folder.path(), "--only height").contains(&"regions/1_0/level.glb".into()));
    assert_eq!(bake(folder.path(), ""), whole);
    assert!(!folder.path().join("out/regions").exists());
}

#[test]
fn a_record_cannot_lead_a_bake_out_of_its_folder() {
    let folder = folder_with(LAND);
    bake(folder.path(), "");
    let record = folder.path().join("out/.hforge-outputs");
    fs::copy(folder.path().join("out/height.png"), folder.path().join("height.png")).unwrap();
    let text = fs::read_to_string(&record).unwrap().replace("height.png", "../height.png");
    fs::write(record, text + "{\"name\": cut sho").unwrap();
    assert!(
        bake(folder.path(), "--for godot").starts_with(&["height.png".into(), "level.glb".into()])
    );
    assert!(folder.path().join("height.png").exists());
}

#[test]
fn a_second_bake_into_a_busy_folder_says_so_and_waits() {
    for flags in ["--only level", "--region-size 64", "--region-size 64 --region 1,0 --only level"]
    {
        let folder = folder_with(LAND);
        let first =
            OutputFolder::open(folder.path().join("out"), &Default::default(), || unreachable!())
                .unwrap();
        let mut command = Command::new(HFORGE);
        command.args(words(BAKE)).args(words(flags)).current_dir(&folder);
        let mut second = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(second.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert_eq!(line, "Waiting for another command that is writing to out");
        assert!(contents(folder.path().join("out")).is_empty());
        drop(first);
        assert!(
            second.wait().unwrap().success() && !contents(folder.path().join("out")).is_empty()
        );
    }
}

#[test]
fn old_tiles_do_not_join_new_ones() {
    let folder = folder_with(LAND);
    for name in ["land.png", "other.png"] {
        succeed(folder.path(), &["convert", "a.yaml", name, "--tile", "65"]);
    }
    succeed(folder.path(), &words("convert a.yaml land.png --tile 65 --resize 65x65"));
    let widths = ["land_x{x}_y{y}.png", "other_x{x}_y{y}.png"]
        .map(|name| info(folder.path(), &[name])["width"].take());
    assert_eq!(widths, [65, 129]);

    fs::write(folder.path().join("other_x1_y0.png"), "repainted").unwrap();
    let (status, text) =
        status_and_text(folder.path(), &words("convert a.yaml other.png --tile 129"));
    assert!(
        status == 0 && text.contains("other_x1_y0.png: this would be read as one of the tiles"),
        "{text}"
    );
}
