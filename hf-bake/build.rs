//! Hashes the code that a bake's bytes depend on, so that no result of other code is taken for ours.
//!
//! From a checkout or by git, that is the source of the crates beside this one, and the lock file. From a
//! registry they are not there, and the version alone tells releases apart.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

const CRATES: [&str; 10] =
    ["bake", "brush", "forge", "grid", "io", "level", "nav", "sdf", "solid", "synth"];

fn add(path: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    if path.is_file() {
        // Git may have changed the ends of lines.
        hasher
            .write(&Vec::from_iter(std::fs::read(path)?.into_iter().filter(|&byte| byte != b'\r')));
        return Ok(());
    }
    let entries = std::fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<std::io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    hasher.write(env!("CARGO_PKG_VERSION").as_bytes());
    let sources = CRATES.map(|name| format!("../hf-{name}/src"));
    for path in sources.iter().map(String::as_str).chain(["src", "../Cargo.lock"]) {
        if Path::new(path).exists() {
            println!("cargo::rerun-if-changed={path}");
            add(Path::new(path), &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=HF_CODE_HASH={:016x}", hasher.finish());
    Ok(())
}
