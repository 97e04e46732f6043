use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use twox_hash::XxHash3_128;

use crate::Access;

/// The files that some work has read, each as it was just before that. So a save at any later moment
/// shows as a change, even one in the middle of the work.
///
/// ```
/// let (folder, mut used) = (tempfile::tempdir()?, hf_io::UsedFiles::default());
/// let path = folder.path().join("a.txt");
/// std::fs::write(&path, "old")?;
/// used.note(&path);
/// std::fs::write(&path, "new")?;
/// assert!(used.have_changed());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct UsedFiles {
    states: BTreeMap<PathBuf, State>,
    access: Access,
}

#[derive(Clone, Copy, Debug)]
struct State {
    /// Its date and length, if it is a file.
    outside: Option<(SystemTime, u64)>,
    /// `None` if there is nothing to read.
    hash: Option<u128>,
}

fn outside_of(path: &Path, access: &Access) -> Option<(SystemTime, u64)> {
    let about =
        access.is_on_disk().then(|| path.metadata())?.ok().filter(std::fs::Metadata::is_file)?;
    Some((about.modified().ok()?, about.len()))
}

/// Of a file's bytes, or of the names in a folder or in a set of tiles.
fn hash_of(path: &Path, access: &Access) -> Option<u128> {
    access.check(path).ok()?;
    let mut hasher = XxHash3_128::new();
    if !access.is_on_disk() && access.is_file(path) {
        return Some(XxHash3_128::oneshot(&access.read(path).ok()?));
    } else if access.is_file(path) {
        let (mut file, mut buffer) = (std::fs::File::open(path).ok()?, vec![0; 1 << 16]);
        while let length @ 1.. = file.read(&mut buffer).ok()? {
            hasher.write(&buffer[..length]);
        }
        return Some(hasher.finish_128());
    }
    let mut members = Vec::from_iter(access.names_in(path).iter().map(|name| path.join(name)));
    if members.is_empty() {
        members = crate::heightmap::files_within(path, access);
    }
    members.retain(|member| access.is_file(member));
    members.sort();
    for name in members.iter().filter_map(|member| member.file_name()) {
        hasher.write(name.as_encoded_bytes());
        hasher.write(b"/");
    }
    (!members.is_empty()).then(|| hasher.finish_128())
}

impl UsedFiles {
    /// It opens no file that `access` does not reach.
    pub fn new(access: Access) -> Self {
        Self { states: BTreeMap::new(), access }
    }

    /// Call it before reading a file, or looking for one that may not be there. It also takes a folder or
    /// the name of a set of tiles, for which files are in that. Only the first call for a path counts.
    pub fn note(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        if !self.states.contains_key(path) {
            // The date comes first, so that it is never newer than the bytes.
            self.states.insert(
                path.to_owned(),
                State {
                    outside: outside_of(path, &self.access),
                    hash: hash_of(path, &self.access),
                },
            );
        }
    }

    /// Like [`Self::note`], but does not read a file again that `known` has.
    #[cfg(feature = "level")]
    pub(crate) fn note_as_in(&mut self, path: &Path, known: &Self) {
        match known.states.get(path) {
            Some(state) => _ = self.states.entry(path.to_owned()).or_insert(*state),
            None => self.note(path),
        }
    }

    /// Adds those that it does not have yet.
    pub fn include(&mut self, others: &Self) {
        for (path, state) in &others.states {
            self.states.entry(path.clone()).or_insert(*state);
        }
    }

    /// Every path that was noted, whether or not it was there.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.states.keys().map(PathBuf::as_path)
    }

    /// Whether any would now be read otherwise. It reads them all to find out.
    pub fn have_changed(&self) -> bool {
        self.states.iter().any(|(path, state)| hash_of(path, &self.access) != state.hash)
    }

    /// Whether any has another date or length, or has come or gone. It reads no file, so it misses a save
    /// of the same length within one tick of the file system's clock.
    pub fn look_changed(&self) -> bool {
        self.states.iter().any(|(path, state)| {
            outside_of(path, &self.access) != state.outside
                || (state.outside.is_none() && hash_of(path, &self.access) != state.hash)
        })
    }

    /// Each path with a hash of what it held.
    #[cfg(feature = "level")]
    pub(crate) fn hashes(&self) -> impl Iterator<Item = (&Path, Option<u128>)> {
        self.states.iter().map(|(path, state)| (path.as_path(), state.hash))
    }
}
