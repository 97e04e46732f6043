//! Clears away the regions of an earlier bake that the level no longer has.

use std::path::{Path, PathBuf};

use hf_io::Error;
use hf_io::save::OutputFolder;

use super::options::Form;
use super::stamp;
use crate::output;

/// The folder that holds the regions' own.
pub const REGIONS: &str = "regions";
/// The kind of its one output.
pub const INDEX: &str = "index";

/// Deletes what `form` replaces in each region's folder for which `is_gone` holds, and the index once no
/// region is left. The caller has `root` open, which keeps every other bake out.
pub fn clear_regions(
    root: &Path,
    inputs: &[PathBuf],
    form: &Form,
    is_gone: impl Fn(&Path) -> bool,
) -> Result<(), Error> {
    let all = root.join(REGIONS);
    let regions = || {
        let entries = std::fs::read_dir(&all).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders
            .map(|entry| entry.path())
            .filter(|path| is_region(path) && OutputFolder::exists(path))
    };
    for path in regions().filter(|path| is_gone(path)).collect::<Vec<_>>() {
        let mut region = output::open(&path, inputs)?;
        let keeps_files = region.kinds().any(|kind| kind != stamp::KIND && !form.replaces(kind));
        let is_replaced = |kind: &str| form.replaces(kind) || (kind == stamp::KIND && !keeps_files);
        output::replace(&mut region, &[], is_replaced)?;
        region.delete_if_unused();
    }
    if OutputFolder::exists(&all) && regions().next().is_none() {
        let mut folder = output::open(&all, inputs)?;
        output::replace(&mut folder, &[], |kind| kind == INDEX)?;
        folder.delete_if_unused();
    }
    Ok(())
}

/// Whether it is named `X_Z`. A copy that the user has made of one is theirs.
fn is_region(folder: &Path) -> bool {
    let indices = folder.file_name().and_then(|name| name.to_str()?.split_once('_'));
    indices.is_some_and(|(x, z)| x.parse::<u32>().is_ok() && z.parse::<u32>().is_ok())
}
