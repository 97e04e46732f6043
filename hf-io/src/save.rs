//! Writes several files so that a failure leaves the earlier ones as they were.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};

use crate::Error;

const STAGING: &str = ".hf-saving-";

/// Deletes what saves that were killed have left in `folder`. No other may be under way there.
pub fn tidy(folder: impl AsRef<Path>) {
    let inside = crate::confine::check(folder.as_ref());
    for entry in inside.iter().flat_map(fs::read_dir).flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGING) {
            // It harms nothing if it stays.
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Replaces one file atomically and durably, as [`all`] does. Fails, with the old file as it was, if it
/// cannot be written.
pub fn one(path: impl AsRef<Path>, bytes: Vec<u8>) -> Result<(), Error> {
    let path = path.as_ref();
    let name = path.file_name().and_then(|name| name.to_str());
    let name = name.ok_or_else(|| Error::new("this is no file's name in Unicode").in_file(path))?;
    all(Path::new(".").join(path.parent().unwrap_or(path)), &[(name.to_owned(), bytes)])
}

/// Writes each name and its bytes into `folder`, which is made if need be.
///
/// All are written in full and flushed beside their places before the first is moved in, and each
/// move is atomic. Fails if a name is anything but a plain file name.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// hf_io::save::all(folder.path(), &[("a.txt".into(), b"new".to_vec())])?;
/// assert_eq!(std::fs::read(folder.path().join("a.txt"))?, b"new");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn all(folder: impl AsRef<Path>, files: &[(String, Vec<u8>)]) -> Result<(), Error> {
    let folder = folder.as_ref();
    crate::confine::check(folder)?;
    for (name, _) in files {
        if !Path::new(name).components().eq([Component::Normal(name.as_ref())]) {
            return Err(Error::new(format!("{name:?} is not a plain file name")).in_file(folder));
        } else if folder.join(name).is_dir() {
            return Err(Error::new("a folder is in the way").in_file(folder.join(name)));
        }
    }
    let blame = |path: &Path, error: io::Error| {
        Error::new(format!("cannot write here: {error}")).in_file(path)
    };
    fs::create_dir_all(folder).map_err(|error| blame(folder, error))?;
    let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(folder);
    let staging = staging.map_err(|error| blame(folder, error))?;
    let stage = |name: &str, bytes: &[u8]| {
        let mut file = fs::File::create(staging.path().join(name))?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    for (name, bytes) in files {
        stage(name, bytes).map_err(|error| blame(&folder.join(name), error))?;
    }
    for (name, _) in files {
        let path = folder.join(name);
        fs::rename(staging.path().join(name), &path).map_err(|error| blame(&path, error))?;
    }
    // The new names are safe from a power cut only once the folder is flushed too.
    #[cfg(unix)]
    fs::File::open(folder)
        .and_then(|folder| folder.sync_all())
        .map_err(|error| blame(folder, error))?;
    Ok(())
}
