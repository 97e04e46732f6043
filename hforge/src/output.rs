//! Writes a command's files, and tells the user what held that up or was left.

use std::path::{Path, PathBuf};

use hf_io::save::{Output, OutputFolder, Replaced};
use hf_io::{Error, Files};

pub fn waiting(folder: &Path) -> impl FnOnce() {
    move || eprintln!("Waiting for another command that is writing to {}", folder.display())
}

/// Waits until no other command is writing there.
pub fn open(folder: &Path, inputs: &[PathBuf]) -> Result<OutputFolder, Error> {
    Ok(OutputFolder::open(folder, waiting(folder))?.with_inputs(inputs))
}

pub fn replace(
    folder: &mut OutputFolder,
    outputs: &[Output],
    is_replaced: impl Fn(&str) -> bool,
) -> Result<Replaced, Error> {
    let replaced = folder.replace(outputs, is_replaced)?;
    for name in &replaced.changed {
        let file = folder.path().join(name);
        eprintln!(
            "warning: {}: this is no longer an output, but it was kept since it has been changed",
            file.display()
        );
    }
    Ok(replaced)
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
