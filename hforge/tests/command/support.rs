use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const HFORGE: &str = env!("CARGO_BIN_EXE_hforge");

pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../examples/{name}.level.yaml"))
}

pub fn test_data() -> PathBuf {
    std::env::var_os("HF_TEST_DATA").expect("HF_TEST_DATA is not set").into()
}

pub fn run(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(HFORGE).current_dir(folder).args(arguments).output().unwrap()
}

/// The exit status, and all that it printed.
pub fn status_and_text(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = run(folder, arguments);
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// Its standard output.
#[track_caller]
pub fn succeed(folder: &Path, arguments: &[&str]) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

pub fn info(folder: &Path, arguments: &[&str]) -> Value {
    serde_json::from_str(&succeed(folder, &[&["info", "--json"], arguments].concat())).unwrap()
}

/// A folder that holds `a.yaml`.
pub fn folder_with(level: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.yaml"), level).unwrap();
    folder
}

/// Every file under a folder, by its path from there, but for the records of outputs.
pub fn contents(folder: PathBuf) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => files.extend(
                contents(entry.path())
                    .into_iter()
                    .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            ),
            false if name == ".hforge-outputs" => {}
            false => _ = files.insert(name, fs::read(entry.path()).unwrap()),
        }
    }
    files
}

pub fn json(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

/// The JSON chunk of a binary glTF file.
pub fn glb_json(glb: &[u8]) -> Value {
    json(&glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize])
}

pub fn node_names(glb: &[u8]) -> Vec<String> {
    let root = glb_json(glb);
    root["nodes"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|node| node["name"].as_str().unwrap().into())
        .collect()
}
