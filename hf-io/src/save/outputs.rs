//! A folder of generated files, which knows which of its files were generated.
//!
//! It has a record with a line of JSON for each: its name, its kind and a hash of its bytes. A file is
//! only ever deleted if the record has its name and its hash, so a damaged record deletes less, never
//! more. The record is also what writers lock, so it is changed in place and never replaced.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::flush::{flush, flush_folder, is_unsupported};
use super::staging::{Staging, cannot_write, is_plain_name, permissions_to_keep, tidy};
use crate::{Access, Error};

const RECORD: &str = ".hforge-outputs";
/// The folder that takes the files which outputs have displaced. Engines do not import a hidden one.
const DISPLACED: &str = ".hforge-replaced";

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

/// What replacing some outputs comes to.
struct Change {
    /// The names of the files to write.
    fresh: BTreeSet<String>,
    /// Those of them that someone else has written there, each with the hash of that file.
    displaced: Vec<(String, String)>,
    stale: BTreeSet<Entry>,
    /// The record afterwards.
    entries: BTreeSet<Entry>,
}

fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", XxHash3_128::oneshot(bytes))
}

/// What [`OutputFolder::replace`] did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replaced {
    /// How many files it wrote. The others had the right bytes already.
    pub written: usize,
    /// One for each stale output that it left alone, since someone has changed it. That is no longer
    /// counted as an output. One more names the files that it moved out of an output's way.
    pub warnings: Vec<Error>,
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
///     OutputFolder::open(folder.path(), &Default::default(), || ())?.replace(&maps, |kind| kind == "map")?;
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
    access: Access,
}

/// Keeps [`OutputFolder::open`] waiting until it is dropped. Any number can be held at once.
#[derive(Debug)]
pub struct SharedFolder {
    _record: File,
}

impl OutputFolder {
    /// Makes the folder if need be, and keeps other writers out until this is dropped. If one is there,
    /// it calls `on_wait` and waits. It also deletes what saves that were killed have left.
    pub fn open(
        folder: impl AsRef<Path>,
        access: &Access,
        on_wait: impl FnOnce(),
    ) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let mut record = locked_record(folder, access, File::try_lock, File::lock, on_wait)?;
        let mut text = Vec::new();
        record.read_to_end(&mut text).map_err(|e| Error::new(e).in_file(folder.join(RECORD)))?;
        let lines = text.split(|&byte| byte == b'\n');
        let entries = lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
        let entries = entries.filter(|entry| is_plain_name(&entry.name)).collect();
        tidy(folder);
        let inputs = BTreeSet::new();
        Ok(Self { folder: folder.to_owned(), record, entries, inputs, access: access.clone() })
    }

    /// For jobs that run side by side, each in an output folder of its own below this one.
    pub fn share(
        folder: impl AsRef<Path>,
        access: &Access,
        on_wait: impl FnOnce(),
    ) -> Result<SharedFolder, Error> {
        locked_record(folder.as_ref(), access, File::try_lock_shared, File::lock_shared, on_wait)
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

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The kind of each output that is in the folder.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.kind.as_str())
    }

    /// A hash of all its outputs, or `None` if one is missing or has been changed.
    pub fn fingerprint(&self) -> Option<u128> {
        let mut hasher = XxHash3_128::new();
        for entry in &self.entries {
            self.holds(entry).then_some(())?;
            hasher.write(format!("{entry:?}").as_bytes());
        }
        Some(hasher.finish_128())
    }

    /// Writes the outputs as [`all`](super::all) does. One that has the right bytes already keeps its
    /// date, so that an engine does not import it again. Of the earlier outputs whose kinds `is_replaced`
    /// holds for, it deletes the rest, unless someone has changed them. A file that has an output's name, and
    /// that someone else made or changed, is moved into `.hforge-replaced`. Fails, with every file as it
    /// was, if an output cannot be written or is one of the inputs.
    pub fn replace(
        &mut self,
        outputs: &[Output],
        is_replaced: impl Fn(&str) -> bool,
    ) -> Result<Replaced, Error> {
        self.replace_sealed(outputs, "", is_replaced)
    }

    /// Like [`Self::replace`], where the output named `seal` vouches for the others. It is there only
    /// while they are all old or all new.
    pub fn replace_sealed(
        &mut self,
        outputs: &[Output],
        seal: &str,
        is_replaced: impl Fn(&str) -> bool,
    ) -> Result<Replaced, Error> {
        let entry = |Output { kind, name, bytes }: &Output| Entry {
            name: name.clone(),
            kind: kind.clone(),
            hash: hash_of(bytes),
        };
        let change = self.plan(outputs.iter().map(entry).collect(), seal, is_replaced)?;
        let fresh = outputs.iter().filter(|output| change.fresh.contains(&output.name));
        let fresh: Vec<_> = fresh.map(|output| (&*output.name, &*output.bytes)).collect();
        let folder = self.folder.clone();
        let staging = Staging::write(&folder, &fresh, &self.access)?;
        self.carry_out(change, staging.path(), seal)
    }

    /// Fails if [`Self::take_from`] would, because a file must not be replaced.
    pub fn check_room_for(&self, other: &Self) -> Result<(), Error> {
        self.plan(other.entries.clone(), "", |_| false).map(drop)
    }

    /// Like [`Self::replace_sealed`], with outputs that it moves from another folder on the same disk.
    /// That is then deleted.
    pub fn take_from(
        &mut self,
        mut other: Self,
        seal: &str,
        is_replaced: impl Fn(&str) -> bool,
    ) -> Result<Replaced, Error> {
        let change = self.plan(other.entries.clone(), seal, is_replaced)?;
        for name in &change.fresh {
            if let Some(permissions) = permissions_to_keep(&self.folder, name)? {
                // Some file systems have no permissions to set.
                _ = fs::set_permissions(other.folder.join(name), permissions);
            }
        }
        let replaced = self.carry_out(change, &other.folder, seal)?;
        other.replace(&[], |_| true)?;
        other.delete_if_unused();
        Ok(replaced)
    }

    fn plan(
        &self,
        new: BTreeSet<Entry>,
        seal: &str,
        is_replaced: impl Fn(&str) -> bool,
    ) -> Result<Change, Error> {
        let names: BTreeSet<_> = new.iter().map(|entry| entry.name.as_str()).collect();
        if let Some(name) = names.iter().find(|name| self.is_input(name)) {
            let cause = "the command reads this file, and would overwrite it; write somewhere else";
            return Err(Error::new(cause).in_file(self.folder.join(name)));
        }
        let others = self.entries.iter().filter(|entry| !names.contains(&*entry.name)).cloned();
        let (stale, kept): (BTreeSet<_>, BTreeSet<_>) =
            others.partition(|entry| is_replaced(&entry.kind) && !self.is_input(&entry.name));
        // Where letter case does not count, deleting a stale name would take a skipped file with it.
        let stale_names: BTreeSet<_> = stale.iter().map(|old| old.name.to_lowercase()).collect();
        let (mut fresh, mut displaced) = (BTreeSet::new(), Vec::new());
        for Entry { name, hash, .. } in &new {
            let found = self.hash_of_file(name);
            if name == seal
                || stale_names.contains(&name.to_lowercase())
                || found.as_ref() != Some(hash)
            {
                fresh.insert(name.clone());
            }
            let is_ours =
                |found: &String| found == hash || self.entries.iter().any(|old| old.hash == *found);
            displaced
                .extend(found.filter(|found| !is_ours(found)).map(|found| (name.clone(), found)));
        }
        fresh.iter().try_for_each(|name| permissions_to_keep(&self.folder, name).map(drop))?;
        Ok(Change { fresh, displaced, stale, entries: &kept | &new })
    }

    /// The fresh files are ready in the folder `from`.
    fn carry_out(
        &mut self,
        Change { fresh, displaced, stale, entries }: Change,
        from: &Path,
        seal: &str,
    ) -> Result<Replaced, Error> {
        let moved = self.move_aside(&displaced)?;
        // Old and new are both on record meanwhile, so a run that is killed forgets no file.
        self.write_record(&(&self.entries | &entries))?;
        if fresh.contains(seal) {
            // There may be none yet.
            _ = fs::remove_file(self.folder.join(seal));
        }
        let warnings = self.delete(&stale)?.into_iter().chain(moved).collect();
        for name in fresh.iter().filter(|name| *name != seal).chain(fresh.get(seal)) {
            let path = self.folder.join(name);
            fs::rename(from.join(name), &path).map_err(|error| cannot_write(&path, error))?;
        }
        flush_folder(&self.folder).map_err(|error| cannot_write(&self.folder, error))?;
        self.write_record(&entries)?;
        self.entries = entries;
        Ok(Replaced { written: fresh.len(), warnings })
    }

    /// Whether the file is there as the entry describes it.
    fn holds(&self, entry: &Entry) -> bool {
        self.hash_of_file(&entry.name).as_ref() == Some(&entry.hash)
    }

    /// `None` unless it is a plain file that can be read.
    fn hash_of_file(&self, name: &str) -> Option<String> {
        let path = self.folder.join(name);
        path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        // Outputs can be large, and all the new ones are in memory meanwhile.
        let (mut file, mut hasher) =
            (BufReader::with_capacity(1 << 16, File::open(path).ok()?), XxHash3_128::new());
        while let part @ [_, ..] = file.fill_buf().ok()? {
            let length = part.len();
            hasher.write(part);
            file.consume(length);
        }
        Some(format!("{:032x}", hasher.finish_128()))
    }

    /// Each file gets the start of its hash before its name, so that it replaces no earlier version.
    fn move_aside(&self, files: &[(String, String)]) -> Result<Option<Error>, Error> {
        let aside = self.folder.join(DISPLACED);
        let names = Vec::from_iter(files.iter().map(|(name, hash)| format!("{hash:.8}-{name}")));
        for ((name, _), new_name) in files.iter().zip(&names) {
            self.access.check(&aside)?;
            fs::create_dir_all(&aside)
                .and_then(|()| fs::rename(self.folder.join(name), aside.join(new_name)))
                .map_err(|error| cannot_write(&aside, error))?;
        }
        let names = names.join(", ");
        let cause = format!(
            "outputs took the place of files that something else had made or changed, which are now here: {names}"
        );
        Ok((!files.is_empty()).then(|| Error::new(cause).in_file(aside)))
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

    /// Returns a warning for each that is kept.
    fn delete(&self, stale: &BTreeSet<Entry>) -> Result<Vec<Error>, Error> {
        let (stale, mut warnings) = (Vec::from_iter(stale), Vec::new());
        // A run that was killed leaves two versions of a file on record.
        for versions in stale.chunk_by(|a, b| a.name == b.name) {
            let path = self.folder.join(&versions[0].name);
            let Ok(about) = path.symlink_metadata() else { continue };
            if !about.permissions().readonly() && versions.iter().any(|entry| self.holds(entry)) {
                fs::remove_file(&path).map_err(|error| cannot_write(&path, error))?;
            } else {
                let cause =
                    "this is no longer an output, but it was kept since it has been changed";
                warnings.push(Error::new(cause).in_file(path));
            }
        }
        Ok(warnings)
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
    access: &Access,
    try_lock: fn(&File) -> Result<(), TryLockError>,
    lock: fn(&File) -> io::Result<()>,
    on_wait: impl FnOnce(),
) -> Result<File, Error> {
    let path = folder.join(RECORD);
    access.check(folder)?;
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
