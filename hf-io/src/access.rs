use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hf_grid::{Limit, Limits};

use crate::supplied::Supplied;
use crate::{Error, ErrorKind, FileSource};

/// How large input may be, and where files may be read and written.
///
/// The default has the default limits and reaches any file. Functions whose names end in `_with` take
/// one, and pass it on to every further file: a level's images, a model's buffers, a heightmap's `.prj`.
///
/// ```
/// use hf_grid::{Limit, Limits};
///
/// let folder = tempfile::tempdir()?;
/// let limits = Limits::default().raised(Limit::Pixels, 1 << 30)?;
/// let access = hf_io::Access::default().with_limits(limits).confined_to(folder.path())?;
/// assert!(access.check(folder.path().join("new/a.png")).is_ok());
/// assert!(access.check(folder.path().join("../a.png")).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access {
    limits: Limits,
    root: Option<Arc<Path>>,
    supplied: Option<Arc<Supplied>>,
}

impl Access {
    /// Sets the sizes past which input is refused.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Reads every file from `source`, and none from the disk. Each is asked for once, and is then kept for
    /// as long as this or any copy of it. A path that is absolute, or leads above the source's top, is refused.
    ///
    /// ```
    /// let files = std::collections::BTreeMap::from([("maps/a.txt".to_owned(), b"hills")]);
    /// let access = hf_io::Access::default().with_files(files);
    /// assert_eq!(access.read("levels/../maps/a.txt")?, b"hills");
    /// assert!(access.read("../a.txt").is_err());
    /// # Ok::<(), hf_io::Error>(())
    /// ```
    pub fn with_files(self, source: impl FileSource + 'static) -> Self {
        Self { supplied: Some(Arc::new(Supplied::new(source))), ..self }
    }

    /// The same limits and folder, for the disk. It undoes [`Self::with_files`].
    pub fn on_disk(self) -> Self {
        Self { supplied: None, ..self }
    }

    /// Refuses any path that leads out of `folder`, for a program that opens other people's files.
    /// Fails if there is no such folder, or it is outside one that was set before.
    pub fn confined_to(self, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let root = self.check(&folder)?.canonicalize();
        let root = root.map_err(|error| Error::new(error).in_file(folder))?;
        Ok(Self { root: Some(root.into()), ..self })
    }

    /// The sizes past which input is refused.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Fails if a path, which need not exist yet, leads out of the folder by `..` or by a symbolic link.
    /// Gives the path with its links followed, or as it is if no folder is set.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let path = path.as_ref();
        if self.supplied.is_some() {
            return Supplied::name_of(path).map(PathBuf::from);
        }
        let Some(root) = &self.root else { return Ok(path.to_owned()) };
        followed(path).filter(|real| real.starts_with(root)).ok_or_else(|| {
            let cause = format!("this leads out of the folder {}", root.display());
            Error::new(cause).with_kind(ErrorKind::OutsideFolder).in_file(path)
        })
    }

    /// Reads a whole file. Fails past [`Limit::FileBytes`], outside the folder, and for a folder or a
    /// device.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        self.check_file(path.as_ref())?;
        match &self.supplied {
            Some(files) => Ok(files.read(path.as_ref())?.to_vec()),
            None => std::fs::read(&path).map_err(|error| Error::new(error).in_file(path)),
        }
    }

    /// Fails where [`Self::read`] would refuse.
    pub(crate) fn check_file(&self, path: &Path) -> Result<(), Error> {
        self.check(path)?;
        let length = self.length_of(path).map_err(|error| error.in_file(path))?;
        if self.limits.is_passed(Limit::FileBytes, length) {
            let what = format!("{length} bytes are");
            return Err(Error::past_limit(what, Limit::FileBytes, self.limits).in_file(path));
        }
        Ok(())
    }

    fn length_of(&self, path: &Path) -> Result<u64, Error> {
        if let Some(files) = &self.supplied {
            return Ok(files.read(path)?.len() as u64);
        }
        let about = std::fs::metadata(path).map_err(Error::new)?;
        about.is_file().then_some(about.len()).ok_or_else(|| Error::new("this is not a file"))
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        self.supplied.is_none()
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.supplied.as_ref().map_or_else(|| path.is_file(), |files| files.has(path))
    }

    /// The names of what is in a folder, in order. There are none if it cannot be read.
    pub(crate) fn names_in(&self, folder: &Path) -> Vec<String> {
        let on_disk = || {
            let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            entries.flat_map(|entry| entry.file_name().into_string()).collect()
        };
        let mut names = self.supplied.as_ref().map_or_else(on_disk, |files| files.names_in(folder));
        names.sort_unstable();
        names
    }

    pub(crate) fn read_all(&self, reader: impl Read) -> Result<Vec<u8>, Error> {
        let (mut bytes, most) = (Vec::new(), self.limits.get(Limit::FileBytes));
        reader.take(most + 1).read_to_end(&mut bytes).map_err(Error::new)?;
        if bytes.len() as u64 > most {
            return Err(Error::past_limit("its bytes are", Limit::FileBytes, self.limits));
        }
        Ok(bytes)
    }
}

/// Reads a whole file, as the default [`Access`] does.
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
    Access::default().read(path)
}

/// `None` for a link to nothing, and for `..` after a folder that is not there.
fn followed(path: &Path) -> Option<PathBuf> {
    let whole = std::path::absolute(Path::new(".").join(path)).ok()?;
    let existing = whole.ancestors().find(|start| start.symlink_metadata().is_ok())?;
    let mut real = existing.canonicalize().ok()?;
    for step in whole.strip_prefix(existing).ok()?.components() {
        let Component::Normal(name) = step else { return None };
        real.push(name);
    }
    Some(real)
}
