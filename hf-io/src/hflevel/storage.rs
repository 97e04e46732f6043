//! Where a level's index and regions are kept.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hf_grid::{Cell, Limits};

use super::region_names::{region_files, region_name, region_of};
use crate::{Access, Error};

/// One file of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StoredFile {
    /// The `.hflevel`, which has the layers' settings and lists the regions.
    Index,
    /// A region's `.hfr`.
    Region(Cell),
}

/// Keeps the files of one level, for a [`RegionManager`](super::RegionManager).
pub trait Storage {
    /// A file's bytes, or `None` if there is no such file.
    fn read(&mut self, file: StoredFile) -> Result<Option<Vec<u8>>, Error>;

    /// Replaces a file. After a failure it must be whole, old or new.
    fn write(&mut self, file: StoredFile, bytes: Vec<u8>) -> Result<(), Error>;

    /// Deletes a region's file, if it has one.
    fn delete(&mut self, region: Cell) -> Result<(), Error>;

    /// The regions that have a file, in any order.
    fn regions(&mut self) -> Result<Vec<Cell>, Error>;

    /// The sizes past which its files are refused.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// What errors call a file.
    fn path(&self, file: StoredFile) -> PathBuf {
        match file {
            StoredFile::Index => "level.hflevel".into(),
            StoredFile::Region(region) => region_name(region).into(),
        }
    }
}

/// `NAME.hflevel` and the folder `NAME.hfregions` beside it. Writes are atomic and durable.
#[derive(Clone, Debug)]
pub struct DirectoryStorage {
    level: PathBuf,
    access: Access,
}

impl DirectoryStorage {
    /// Takes the path of the `.hflevel`.
    pub fn new(level: impl Into<PathBuf>) -> Self {
        Self { level: level.into(), access: Access::default() }
    }

    /// Sets its limits, and where it may read and write.
    pub fn with_access(self, access: Access) -> Self {
        Self { access, ..self }
    }
}

impl Storage for DirectoryStorage {
    fn read(&mut self, file: StoredFile) -> Result<Option<Vec<u8>>, Error> {
        let path = self.path(file);
        let exists = path.try_exists().map_err(|error| Error::new(error).in_file(&path))?;
        exists.then(|| self.access.read(&path)).transpose()
    }

    fn write(&mut self, file: StoredFile, bytes: Vec<u8>) -> Result<(), Error> {
        crate::save::one_with(self.path(file), bytes, &self.access)
    }

    fn delete(&mut self, region: Cell) -> Result<(), Error> {
        // Its name may be in any letter case.
        let files = region_files(&self.level.with_extension("hfregions"), &self.access)?;
        let mut own = files.iter().filter(|file| region_of(file) == Some(region));
        own.try_for_each(|file| std::fs::remove_file(file).map_err(|e| Error::new(e).in_file(file)))
    }

    fn regions(&mut self) -> Result<Vec<Cell>, Error> {
        Ok(region_files(&self.level.with_extension("hfregions"), &self.access)?
            .iter()
            .filter_map(|file| region_of(file))
            .collect())
    }

    fn limits(&self) -> Limits {
        self.access.limits()
    }

    fn path(&self, file: StoredFile) -> PathBuf {
        match file {
            StoredFile::Index => self.level.clone(),
            StoredFile::Region(region) => {
                self.level.with_extension("hfregions").join(region_name(region))
            }
        }
    }
}

/// Files in memory, for tests and for platforms with no disk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryStorage(BTreeMap<StoredFile, Vec<u8>>);

impl Storage for MemoryStorage {
    fn read(&mut self, file: StoredFile) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.0.get(&file).cloned())
    }

    fn write(&mut self, file: StoredFile, bytes: Vec<u8>) -> Result<(), Error> {
        self.0.insert(file, bytes);
        Ok(())
    }

    fn delete(&mut self, region: Cell) -> Result<(), Error> {
        self.0.remove(&StoredFile::Region(region));
        Ok(())
    }

    fn regions(&mut self) -> Result<Vec<Cell>, Error> {
        let region =
            |file: &StoredFile| if let StoredFile::Region(at) = file { Some(*at) } else { None };
        Ok(self.0.keys().filter_map(region).collect())
    }
}
