//! A hidden folder in which files are written in full before they are moved into place.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Component, Path};

use tempfile::TempDir;

use super::flush::{flush, flush_folder};
use crate::{Access, Error};

const PREFIX: &str = ".hf-saving-";

/// Files that are ready to be moved in. Dropping it deletes them.
pub(super) struct Staging<'a> {
    folder: &'a Path,
    names: Vec<&'a str>,
    hidden: TempDir,
    /// A shared lock on the folder, which tells [`tidy`] that this save is alive.
    _under_way: Option<File>,
}

impl<'a> Staging<'a> {
    pub fn write(
        folder: &'a Path,
        files: &[(&'a str, &[u8])],
        access: &Access,
    ) -> Result<Self, Error> {
        access.check(folder)?;
        let replaced = files.iter().map(|(name, _)| permissions_to_keep(folder, name));
        let replaced = replaced.collect::<Result<Vec<_>, _>>()?;
        fs::create_dir_all(folder).map_err(|error| cannot_write(folder, error))?;
        // Not every system can lock a folder, and the save is as safe without.
        let under_way = File::open(folder).ok().filter(|folder| folder.try_lock_shared().is_ok());
        let hidden = tempfile::Builder::new().prefix(PREFIX).tempdir_in(folder);
        let hidden = hidden.map_err(|error| cannot_write(folder, error))?;
        for (&(name, bytes), permissions) in files.iter().zip(replaced) {
            let write = || {
                // Two names that this file system takes for one must not overwrite each other.
                let mut file = File::create_new(hidden.path().join(name))?;
                // Some file systems have no permissions to set.
                _ = permissions.map(|permissions| file.set_permissions(permissions));
                file.write_all(bytes)?;
                flush(&file)
            };
            write().map_err(|error| cannot_write(&folder.join(name), error))?;
        }
        let names = files.iter().map(|&(name, _)| name).collect();
        Ok(Self { folder, names, hidden, _under_way: under_way })
    }

    pub fn path(&self) -> &Path {
        self.hidden.path()
    }

    pub fn move_in(self) -> Result<(), Error> {
        for name in &self.names {
            let path = self.folder.join(name);
            fs::rename(self.hidden.path().join(name), &path)
                .map_err(|error| cannot_write(&path, error))?;
        }
        flush_folder(self.folder).map_err(|error| cannot_write(self.folder, error))
    }
}

pub(super) fn is_plain_name(name: &str) -> bool {
    Path::new(name).components().eq([Component::Normal(name.as_ref())])
}

/// Those of the file that has this name now, if there is one. Fails if it must not be replaced.
pub(super) fn permissions_to_keep(
    folder: &Path,
    name: &str,
) -> Result<Option<fs::Permissions>, Error> {
    if !is_plain_name(name) {
        return Err(Error::new(format!("{name:?} is not a plain file name")).in_file(folder));
    }
    let path = folder.join(name);
    match fs::metadata(&path) {
        Ok(old) if old.is_dir() => Err(Error::new("a folder is in the way").in_file(path)),
        Ok(old) if old.permissions().readonly() => {
            Err(Error::new("it is read-only, so it was not replaced").in_file(path))
        }
        old => Ok(old.ok().map(|old| old.permissions())),
    }
}

/// Deletes what saves that were killed have left in `folder`, unless another is under way there.
pub(super) fn tidy(folder: &Path) {
    // Listed first, so that a save which starts after the test below is not among them.
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let left: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .collect();
    let is_busy = || {
        File::open(folder).is_ok_and(|own| matches!(own.try_lock(), Err(TryLockError::WouldBlock)))
    };
    if !left.is_empty() && !is_busy() {
        // One that cannot be deleted harms nothing.
        left.iter().for_each(|entry| _ = fs::remove_dir_all(entry.path()));
    }
}

pub(super) fn cannot_write(path: &Path, error: std::io::Error) -> Error {
    Error::new(format!("cannot write here: {error}")).in_file(path)
}
