//! Writes a command's files, and tells the user what held that up or was left.

use std::path::{Path, PathBuf};

use hf_io::save::{Output, OutputFolder};
use hf_io::{Access, Error, Files};

pub fn say_waiting(folder: &Path) {
    eprintln!("Waiting for another command that is writing to {}", folder.display());
}

/// Writes files of one kind, and deletes those of that kind that an earlier run wrote and this does not.
/// Returns a warning for each of those that has been changed, and is kept.
pub fn replace(
    folder: &Path,
    kind: &str,
    files: Files,
    inputs: &[PathBuf],
    access: &Access,
) -> Result<Vec<Error>, Error> {
    let mut open = OutputFolder::open(folder, access, || say_waiting(folder))?.with_inputs(inputs);
    Ok(open.replace(&Output::all(kind, files), |earlier| earlier == kind)?.warnings)
}

/// For a command whose files the user names, and which keeps no record of them.
pub fn protect_inputs(folder: &Path, outputs: &Files, inputs: &[PathBuf]) -> Result<(), Error> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let is_input = |path: &PathBuf| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
    match outputs.iter().map(|(name, _)| folder.join(name)).find(is_input) {
        Some(path) => Err(Error::new(
            "the command reads this file, and would overwrite it; write somewhere else",
        )
        .in_file(path)),
        None => Ok(()),
    }
}
