//! Files that the caller supplies, in place of those on the disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, ErrorKind};

/// Where files come from, if not from the disk: a game's archive, a web page or an engine's assets.
/// Pass one to [`Access::with_files`](crate::Access::with_files).
///
/// A name has `/` between its folders, and no `.` or `..` among them. A map from names to bytes is a
/// source.
pub trait FileSource: Send + Sync {
    /// A file's bytes. The error's kind must be [`io::ErrorKind::NotFound`] if there is no such file, since
    /// some are only looked for, such as the `.prj` beside a heightmap.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// The names of the files directly in a folder, without that folder's. The top one is `""`. Only a
    /// heightmap in tiles needs this.
    fn names_in(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}

impl<B: AsRef<[u8]> + Send + Sync> FileSource for BTreeMap<String, B> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let is_it = |key: &String| plain_name(Path::new(key)).is_some_and(|key| key == name);
        let file = self.get(name).or_else(|| Some(self.iter().find(|(key, _)| is_it(key))?.1));
        Ok(file.ok_or(io::ErrorKind::NotFound)?.as_ref().to_vec())
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let within = |name: String| {
            let (own, file) = name.rsplit_once('/').unwrap_or(("", &name));
            (own == folder).then(|| file.to_owned())
        };
        self.keys().filter_map(|key| within(plain_name(Path::new(key))?)).collect()
    }
}

type Answer = Result<Arc<[u8]>, Arc<io::Error>>;

/// A source with its answers so far, so that it is asked for each file once.
pub(crate) struct Supplied {
    source: Box<dyn FileSource>,
    answers: Mutex<BTreeMap<String, Answer>>,
}

impl Supplied {
    pub fn new(source: impl FileSource + 'static) -> Self {
        Self { source: Box::new(source), answers: Mutex::default() }
    }

    pub fn name_of(path: &Path) -> Result<String, Error> {
        plain_name(path).ok_or_else(|| {
            let cause = "this leads out of the folder of the files that were supplied";
            Error::new(cause).with_kind(ErrorKind::OutsideFolder).in_file(path)
        })
    }

    pub fn read(&self, path: &Path) -> Result<Arc<[u8]>, Error> {
        self.answer(Self::name_of(path)?).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => "there is no such file".to_owned(),
                _ => error.to_string(),
            };
            Error::new(io::Error::new(error.kind(), cause)).in_file(path)
        })
    }

    /// One that cannot be read is there too, so that reading it gives the cause.
    pub fn has(&self, path: &Path) -> bool {
        let failure = plain_name(path).map(|name| self.answer(name).err());
        failure
            .is_some_and(|error| error.is_none_or(|error| error.kind() != io::ErrorKind::NotFound))
    }

    pub fn names_in(&self, folder: &Path) -> Vec<String> {
        let _turn = self.answers.lock();
        plain_name(folder).map(|name| self.source.names_in(&name)).unwrap_or_default()
    }

    /// The lock is held meanwhile, so a source is never called from two threads at once.
    fn answer(&self, name: String) -> Answer {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let ask = |name: &String| self.source.read(name).map(Arc::from).map_err(Arc::new);
        answers.entry(name).or_insert_with_key(ask).clone()
    }
}

impl std::fmt::Debug for Supplied {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Supplied").finish_non_exhaustive()
    }
}

impl PartialEq for Supplied {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Supplied {}

/// `None` if the path is absolute, or leads above its start.
fn plain_name(path: &Path) -> Option<String> {
    let mut steps = Vec::new();
    for step in path.components() {
        match step {
            Component::Normal(name) => steps.push(name.to_str()?),
            Component::CurDir => {}
            Component::ParentDir => _ = steps.pop()?,
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(steps.join("/"))
}
