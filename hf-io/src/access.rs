use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hf_grid::{Limit, Limits};

use crate::{Error, ErrorKind};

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
}

impl Access {
    /// Sets the sizes past which input is refused.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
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
        std::fs::read(&path).map_err(|error| Error::new(error).in_file(path))
    }

    /// Fails where [`Self::read`] would refuse.
    pub(crate) fn check_file(&self, path: &Path) -> Result<(), Error> {
        self.check(path)?;
        let check = || match std::fs::metadata(path).map_err(Error::new)? {
            about if !about.is_file() => Err(Error::new("this is not a file")),
            about if self.limits.is_passed(Limit::FileBytes, about.len()) => {
                let what = format!("{} bytes are", about.len());
                Err(Error::past_limit(what, Limit::FileBytes, self.limits))
            }
            _ => Ok(()),
        };
        check().map_err(|error| error.in_file(path))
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
