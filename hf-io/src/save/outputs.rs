//! A folder of generated files, which knows which of its files were generated.
//!
//! It has a record with a line of JSON for each: its name, its kind and a hash of its bytes. A file is
//! only ever deleted if the record has its name and its hash, so a damaged record deletes less, never
//! more. The record is also what writers lock, so it is changed in place and never replaced.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::cannot_write;
use super::flush::{flush, is_unsupported};
use super::staging::{Staging, is_plain_name, tidy};
use crate::{Error, read_file};

const RECORD: &str = ".hforge-outputs";

/// A generated file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// Your own word for what it is, by which a later run tells whether it replaces this file.
    pub kind: String,
    /// Its name in the folder.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl Output {
    /// Gives all these names and bytes one kind.
    pub fn all(kind: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<Self> {
        files.into_iter().map(|(name, bytes)| Self { kind: kind.to_owned(), name, bytes }).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
struct Entry {
    name: String,
    kind: String,
    hash: String,
}

fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", XxHash3_128::oneshot(bytes))
}

/// What [`OutputFolder::replace`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replaced {
    /// How many files it wrote.
    pub written: usize,
    /// The earlier outputs that it deleted.
    pub deleted: Vec<String>,
    /// The earlier outputs that it left alone, since someone has changed them. They are no longer
    /// counted as outputs.
    pub changed: Vec<String>,
}

/// A folder that one writer at a time fills with generated files, leaving none that are out of date.
///
/// It lists what it wrote in the hidden file `.hforge-outputs`.
///
/// ```
/// use hf_io::save::{Output, OutputFolder};
///
/// let folder = tempfile::tempdir()?;
/// for names in [&["a.png", "b.png"][..], &["a.png"]] {
///     let maps = Output::all("map", names.iter().map(|&name| (name.into(), vec![7])));
///     OutputFolder::open(folder.path(), || ())?.replace(&maps, |kind| kind == "map")?;
/// }
/// assert!(folder.path().join("a.png").exists() && !folder.path().join("b.png").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OutputFolder {
    folder: PathBuf,
    record: File,
    entries: BTreeSet<Entry>,
    inputs: BTreeSet<PathBuf>,
    skips_same: bool,
}

/// Keeps [`OutputFolder::open`] waiting until it is dropped. Any number can be held at once.
#[derive(Debug)]
pub struct SharedFolder {
    _record: File,
}

impl OutputFolder {
    /// Makes the folder if need be, and keeps other writers out until this is dropped. If one is there,
    /// it calls `on_wait` and waits. It also deletes what saves that were killed have left.
    pub fn open(folder: impl AsRef<Path>, on_wait: impl FnOnce()) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let mut record = locked_record(folder, File::try_lock, File::lock, on_wait)?;
        let mut text = Vec::new();
        record.read_to_end(&mut text).map_err(|e| Error::new(e).in_file(folder.join(RECORD)))?;
        let lines = text.split(|&byte| byte == b'\n');
        let entries = lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
        let entries = entries.filter(|entry| is_plain_name(&entry.name)).collect();
        tidy(folder);
        let inputs = BTreeSet::new();
        Ok(Self { folder: folder.to_owned(), record, entries, inputs, skips_same: false })
    }

    /// For jobs that run side by side, each in an output folder of its own below this one.
    pub fn share(folder: impl AsRef<Path>, on_wait: impl FnOnce()) -> Result<SharedFolder, Error> {
        locked_record(folder.as_ref(), File::try_lock_shared, File::lock_shared, on_wait)
            .map(|record| SharedFolder { _record: record })
    }

    /// Whether a folder has been opened as one of outputs.
    pub fn exists(folder: impl AsRef<Path>) -> bool {
        folder.as_ref().join(RECORD).is_file()
    }

    /// Names the files that the outputs were made from, which are never deleted or overwritten.
    pub fn with_inputs(self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = files.into_iter().filter_map(|file| file.as_ref().canonicalize().ok());
        Self { inputs: inputs.collect(), ..self }
    }

    /// Sets whether a file that has the right bytes already is left with its date, so that an engine does
    /// not import it again.
    pub fn with_same_skipped(self, skips_same: bool) -> Self {
        Self { skips_same, ..self }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The kind of each output that is in the folder.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.kind.as_str())
    }

    /// Writes the outputs as [`all`](super::all) does. Of the earlier ones whose kinds `is_replaced`
    /// holds for, it deletes the rest, unless someone has changed them. Fails, with every file as it
    /// was, if an output cannot be written or is one of the inputs.
    pub fn replace(
        &mut self,
        outputs: &[Output],
        is_replaced: impl Fn(&str) -> bool,
    ) -> Result<Replaced, Error> {
        if let Some(output) = outputs.iter().find(|output| self.is_input(&output.name)) {
            let cause = "the command reads this file, and would overwrite it; write somewhere else";
            return Err(Error::new(cause).in_file(self.folder.join(&output.name)));
        }
        let names: BTreeSet<_> = outputs.iter().map(|output| output.name.as_str()).collect();
        let others = self.entries.iter().filter(|entry| !names.contains(&*entry.name)).cloned();
        let (stale, mut entries): (BTreeSet<_>, BTreeSet<_>) =
            others.partition(|entry| is_replaced(&entry.kind) && !self.is_input(&entry.name));
        entries.extend(outputs.iter().map(|Output { kind, name, bytes }| Entry {
            name: name.clone(),
            kind: kind.clone(),
            hash: hash_of(bytes),
        }));

        // Where letter case does not count, deleting a stale name would take a skipped file with it.
        let stale_names: BTreeSet<_> = stale.iter().map(|old| old.name.to_lowercase()).collect();
        let is_same = |output: &Output| {
            !stale_names.contains(&output.name.to_lowercase())
                && fs::read(self.folder.join(&output.name)).is_ok_and(|old| old == output.bytes)
        };
        let fresh = outputs.iter().filter(|output| !(self.skips_same && is_same(output)));
        let fresh: Vec<_> = fresh.map(|output| (&*output.name, &*output.bytes)).collect();
        let staging = Staging::write(&self.folder, &fresh)?;

        // Old and new are both on record meanwhile, so a run that is killed forgets no file.
        self.write_record(&(&self.entries | &entries))?;
        let replaced = Replaced { written: fresh.len(), ..self.delete(&stale)? };
        staging.move_in()?;
        self.write_record(&entries)?;
        self.entries = entries;
        Ok(replaced)
    }

    /// If no output is left, deletes the record, and then the folder if that is empty. Nobody may be
    /// waiting to open it.
    pub fn delete_if_unused(self) {
        if self.entries.is_empty() {
            drop(self.record);
            // It stays if it has other files.
            _ = fs::remove_file(self.folder.join(RECORD))
                .and_then(|()| fs::remove_dir(&self.folder));
        }
    }

    fn is_input(&self, name: &str) -> bool {
        !self.inputs.is_empty()
            && self.folder.join(name).canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    fn delete(&self, stale: &BTreeSet<Entry>) -> Result<Replaced, Error> {
        let mut replaced = Replaced::default();
        let known: BTreeSet<_> = stale.iter().map(|entry| (&entry.name, &entry.hash)).collect();
        for name in stale.iter().map(|entry| &entry.name).collect::<BTreeSet<_>>() {
            let path = self.folder.join(name);
            let Ok(about) = path.symlink_metadata() else { continue };
            let is_as_written = about.is_file()
                && !about.permissions().readonly()
                && read_file(&path).is_ok_and(|bytes| known.contains(&(name, &hash_of(&bytes))));
            if is_as_written {
                fs::remove_file(&path).map_err(|error| cannot_write(&path, error))?;
                replaced.deleted.push(name.clone());
            } else {
                replaced.changed.push(name.clone());
            }
        }
        Ok(replaced)
    }

    fn write_record(&self, entries: &BTreeSet<Entry>) -> Result<(), Error> {
        let write = |mut record: &File| {
            let mut text = Vec::new();
            for entry in entries {
                serde_json::to_writer(&mut text, entry)?;
                text.push(b'\n');
            }
            record.rewind()?;
            record.write_all(&text)?;
            record.set_len(text.len() as u64)?;
            flush(record)
        };
        write(&self.record).map_err(|error| cannot_write(&self.folder.join(RECORD), error))
    }
}

fn locked_record(
    folder: &Path,
    try_lock: fn(&File) -> Result<(), TryLockError>,
    lock: fn(&File) -> io::Result<()>,
    on_wait: impl FnOnce(),
) -> Result<File, Error> {
    let path = folder.join(RECORD);
    crate::confine::check(folder)?;
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, error))?;
    // Writing through a link would change a file that is not ours.
    if path.symlink_metadata().is_ok_and(|about| !about.is_file()) {
        return Err(Error::new("this must be a plain file; delete it").in_file(path));
    }
    let open = || {
        let record =
            File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        match try_lock(&record) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                on_wait();
                lock(&record)?;
            }
            Err(TryLockError::Error(error)) if is_unsupported(&error) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
        Ok(record)
    };
    open().map_err(|error| cannot_write(&path, error))
}
