use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use twox_hash::XxHash3_128;

use crate::UsedFiles;

/// The bytes that [`Cache::trim`] leaves.
const BUDGET: u64 = 1 << 30;
const EXTENSION: &str = "hfcache";

/// A folder of results, each under a hash of all that it was made from.
///
/// Any number of programs can share it, and it can be deleted at any time. Nothing about it fails: what
/// cannot be written or read whole is simply not there.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let [old, new] = [1, 2].map(|version| hf_io::Cache::new(folder.path(), version));
/// old.put(77, b"costly");
/// assert_eq!((old.get(77), new.get(77)), (Some(b"costly".into()), None));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    code: u128,
}

impl Cache {
    /// `code` tells the program that makes the results from every other, and from its other versions.
    pub fn new(folder: impl Into<PathBuf>, code: u128) -> Self {
        Self { folder: folder.into(), code }
    }

    /// A file with no name, which is gone once it is closed.
    pub(crate) fn temporary_file(&self) -> std::io::Result<fs::File> {
        fs::create_dir_all(&self.folder).and_then(|()| tempfile::tempfile_in(&self.folder))
    }

    /// A file under a key, to read and change as you like. It is empty at first, and [`Self::trim`] may
    /// delete it like any result.
    pub fn file(&self, key: u128) -> Option<fs::File> {
        fs::create_dir_all(&self.folder).ok()?;
        let mut options = fs::File::options();
        let file = options.read(true).write(true).create(true).open(self.path(key)).ok()?;
        _ = file.set_modified(SystemTime::now());
        Some(file)
    }

    fn path(&self, key: u128) -> PathBuf {
        let name = XxHash3_128::oneshot([self.code, key].map(u128::to_le_bytes).as_flattened());
        self.folder.join(format!("{name:032x}.{EXTENSION}"))
    }

    /// What was put under a key.
    pub fn get(&self, key: u128) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path(key)).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(16)?);
        // Its date says when it was last of use.
        _ = fs::File::options()
            .append(true)
            .open(self.path(key))
            .map(|file| file.set_modified(SystemTime::now()));
        (checksum == XxHash3_128::oneshot(&bytes).to_le_bytes()).then_some(bytes)
    }

    /// Keeps a result.
    pub fn put(&self, key: u128, bytes: &[u8]) {
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let suffix = format!(".{EXTENSION}");
            let mut file = tempfile::Builder::new().suffix(&suffix).tempfile_in(&self.folder)?;
            file.write_all(bytes)?;
            file.write_all(&XxHash3_128::oneshot(bytes).to_le_bytes())?;
            file.persist(self.path(key)).map_err(|failure| failure.error)
        };
        _ = write();
    }

    /// Keeps a result that also depends on files which are known only once it has been made.
    pub fn put_made_from(&self, key: u128, files: &UsedFiles, bytes: &[u8]) {
        let hashes: Vec<_> = files.hashes().collect();
        // If one was saved meanwhile, there is no telling which version the result is of.
        if let Some(list) = serde_json::to_vec(&hashes).ok().filter(|_| !files.look_changed()) {
            self.put(key, &[&list, &b"\n"[..], bytes].concat());
        }
    }

    /// What [`Self::put_made_from`] kept, if those files are as they were. They are then added to `files`.
    pub fn get_made_from(&self, key: u128, files: &mut UsedFiles) -> Option<Vec<u8>> {
        let bytes = self.get(key)?;
        let end = bytes.iter().position(|&byte| byte == b'\n')?;
        let then: Vec<(PathBuf, Option<u128>)> = serde_json::from_slice(&bytes[..end]).ok()?;
        let mut now = files.clone();
        then.iter().for_each(|(path, _)| now.note(path));
        if !now.hashes().eq(then.iter().map(|(path, hash)| (path.as_path(), *hash))) {
            return None;
        }
        *files = now;
        Some(bytes[end + 1..].to_vec())
    }

    /// Deletes the results that have gone unused for longest, until the rest take at most 1 GiB.
    pub fn trim(&self) {
        trim(&self.folder, BUDGET);
    }
}

fn trim(folder: &Path, budget: u64) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let own = entries.filter(|entry| entry.path().extension().is_some_and(|own| own == EXTENSION));
    let dated = own.filter_map(|entry| {
        let about = entry.metadata().ok()?;
        Some((about.modified().ok()?, about.len(), entry.path()))
    });
    let (mut entries, mut kept) = (Vec::from_iter(dated), 0);
    entries.sort();
    for (_, length, path) in entries.into_iter().rev() {
        kept += length;
        if kept > budget {
            _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_drops_what_is_damaged_or_longest_unused_and_nothing_that_is_not_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, notes) = (Cache::new(folder.path(), 0), folder.path().join("notes.txt"));
        fs::write(&notes, [0; 999]).unwrap();
        for key in 0..3 {
            cache.put(key, &[7; 84]);
            let file = fs::File::options().append(true).open(cache.path(key)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(key as u64))
                .unwrap();
        }
        cache.get(0);
        trim(folder.path(), 200);
        assert_eq!([0, 1, 2].map(|key| cache.get(key).is_some()), [true, false, true]);
        fs::write(cache.path(0), [7; 100]).unwrap();
        assert!(cache.get(0).is_none() && notes.exists());
    }
}
