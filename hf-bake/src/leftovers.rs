//! Clears away the regions of an earlier bake that the level no longer has.

use std::path::{Path, PathBuf};

use hf_io::save::OutputFolder;
use hf_io::{Error, UsedFiles};

use crate::bake::Run;
use crate::stamp;

/// The folder that holds the regions' own.
pub const REGIONS: &str = "regions";
/// The kind of its one output.
pub const INDEX: &str = "index";
/// The folder in it where regions wait to be moved in.
pub const STAGED: &str = ".hf-staged";

fn regions_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders
        .map(|entry| entry.path())
        .filter(|path| is_region(path) && OutputFolder::exists(path))
        .collect()
}

/// Deletes what this bake replaces in each region's folder for which `is_gone` holds, and the index once
/// no region is left. The caller has `root` open, which keeps every other bake out.
pub fn clear_regions(
    run: &Run,
    root: &Path,
    inputs: &UsedFiles,
    is_gone: impl Fn(&Path) -> bool,
) -> Result<(), Error> {
    let (all, form) = (root.join(REGIONS), &run.options.form);
    clear_staged(run, &all);
    for path in regions_in(&all).into_iter().filter(|path| is_gone(path)) {
        let mut region = run.open(&path, inputs)?;
        let keeps_files = region.kinds().any(|kind| kind != stamp::KIND && !form.replaces(kind));
        run.tell(
            region.replace(&[], |kind| {
                form.replaces(kind) || (kind == stamp::KIND && !keeps_files)
            })?,
        );
        region.delete_if_unused();
    }
    if OutputFolder::exists(&all) && regions_in(&all).is_empty() {
        let mut folder = run.open(&all, inputs)?;
        run.tell(folder.replace(&[], |kind| kind == INDEX)?);
        folder.delete_if_unused();
    }
    Ok(())
}

/// Deletes the regions that were not moved in. Any that cannot be deleted harm nothing.
pub fn clear_staged(run: &Run, regions: &Path) {
    let staged = regions.join(STAGED);
    for mut region in
        regions_in(&staged).iter().flat_map(|path| run.open(path, &UsedFiles::default()))
    {
        _ = region.replace(&[], |_| true);
        region.delete_if_unused();
    }
    // The outer one is empty too if it was made only to hold this.
    _ = std::fs::remove_dir(staged).and_then(|()| std::fs::remove_dir(regions));
}

/// Whether it is named `X_Z`. A copy that the user has made of one is theirs.
fn is_region(folder: &Path) -> bool {
    let indices = folder.file_name().and_then(|name| name.to_str()?.split_once('_'));
    indices.is_some_and(|(x, z)| x.parse::<u32>().is_ok() && z.parse::<u32>().is_ok())
}
