//! Writes several files so that a failure leaves the earlier ones as they were.

mod flush;
mod outputs;
mod staging;

pub use outputs::{Output, OutputFolder, Replaced, SharedFolder};

use std::path::Path;

use crate::{Access, Error};
use staging::Staging;

/// Replaces one file atomically and durably, as [`all`] does. Fails, with the old file as it was, if it
/// cannot be written.
pub fn one(path: impl AsRef<Path>, bytes: Vec<u8>) -> Result<(), Error> {
    one_with(path, bytes, &Access::default())
}

/// Like [`one`], within `access`.
pub fn one_with(path: impl AsRef<Path>, bytes: Vec<u8>, access: &Access) -> Result<(), Error> {
    let path = path.as_ref();
    let name = path.file_name().and_then(|name| name.to_str());
    let name = name.ok_or_else(|| Error::new("this is no file's name in Unicode").in_file(path))?;
    all_with(
        Path::new(".").join(path.parent().unwrap_or(path)),
        &[(name.to_owned(), bytes)],
        access,
    )
}

/// Writes each name and its bytes into `folder`, which is made if need be.
///
/// All are written in full and flushed beside their places before the first is moved in, and each
/// move is atomic. A file that is replaced keeps its permissions. Fails if a name is anything but a
/// plain file name, or is that of a read-only file.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// hf_io::save::all(folder.path(), &[("a.txt".into(), b"new".to_vec())])?;
/// assert_eq!(std::fs::read(folder.path().join("a.txt"))?, b"new");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn all(folder: impl AsRef<Path>, files: &[(String, Vec<u8>)]) -> Result<(), Error> {
    all_with(folder, files, &Access::default())
}

/// Like [`all`], within `access`.
pub fn all_with(
    folder: impl AsRef<Path>,
    files: &[(String, Vec<u8>)],
    access: &Access,
) -> Result<(), Error> {
    let files: Vec<_> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
    Staging::write(folder.as_ref(), &files, access)?.move_in()
}
