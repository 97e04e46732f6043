use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// Runs a script of `benches/python` that reads and writes 32-bit floats. The interpreter is
/// `HF_PYTHON`, or else the one that `.ci/install` sets up.
pub fn python(script: &str, arguments: &[String], input: &[f32]) -> Vec<f32> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let installed = folder.join("../target/tools/python/bin/python");
    let mut child = Command::new(std::env::var_os("HF_PYTHON").unwrap_or(installed.into()))
        .arg(folder.join("python").join(script))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("run .ci/install, or set HF_PYTHON");
    let bytes: Vec<u8> = input.iter().flat_map(|value| value.to_le_bytes()).collect();
    child.stdin.take().unwrap().write_all(&bytes).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{script} failed");
    output.stdout.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}
