//! The names of the files in an `.hfregions` folder.

use std::path::{Path, PathBuf};

use crate::{Access, Error};

pub(super) fn region_files(folder: &Path, access: &Access) -> Result<Vec<PathBuf>, Error> {
    access.check(folder)?;
    let mut files: Vec<PathBuf> = Vec::new();
    if folder.exists() {
        let entries =
            std::fs::read_dir(folder).and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
        files = entries.map_err(|error| Error::new(error).in_file(folder))?;
    }
    files.retain(|file| region_of(file).is_some());
    files.sort();
    Ok(files)
}

pub(super) fn region_name([x, y]: [i32; 2]) -> String {
    format!("region_{x}_{y}.hfr")
}

pub(super) fn region_of(file: &Path) -> Option<[i32; 2]> {
    let name = file.file_name()?.to_str()?.to_ascii_lowercase();
    let (x, y) = name.strip_prefix("region_")?.strip_suffix(".hfr")?.split_once('_')?;
    Some([x.parse().ok()?, y.parse().ok()?])
}
