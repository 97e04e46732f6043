//! Keeps one file's unsaved work on disk, so that it outlives the server.
//!
//! A journal is text. Its first line is a [`Header`], its second the saved file's text as JSON, and its
//! third the whole document. Each further line is an [`Entry`], appended before the page is answered, so
//! a change costs its own size and not the document's. A journal is locked while a studio has it, and
//! deleted once nothing is unsaved.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use hf_io::Access;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use crate::studio::folder::FilePath;

const FOLDER: &str = ".hforge-unsaved";
const IGNORE_FILE: &str = ".gitignore";
const ENDING: &str = "journal";
/// Once its entries outgrow the document by this much, a journal starts again.
const MAX_SURPLUS_BYTES: usize = 32 << 20;

/// Which file the work is on, and what that held when it was last read or saved.
#[derive(Deserialize, Serialize)]
pub struct Header {
    pub path: FilePath,
    pub stamp: Option<String>,
    pub hash: Option<u128>,
    /// So that its comments outlast its deletion. It has a line of its own, which a listing does not read.
    #[serde(skip)]
    pub text: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    /// The JSON of a change that is a step of its own.
    Apply(&'a str),
    /// The JSON of a change that joins the latest step.
    Amend(&'a str),
    Undo,
    Redo,
}

impl<'a> Entry<'a> {
    fn line(self) -> String {
        match self {
            Self::Apply(change) => format!("apply {change}\n"),
            Self::Amend(change) => format!("amend {change}\n"),
            Self::Undo => "undo \n".into(),
            Self::Redo => "redo \n".into(),
        }
    }

    pub fn parse(line: &'a str) -> Option<Self> {
        match line.split_once(' ')? {
            ("apply", change) => Some(Self::Apply(change)),
            ("amend", change) => Some(Self::Amend(change)),
            ("undo", _) => Some(Self::Undo),
            ("redo", _) => Some(Self::Redo),
            _ => None,
        }
    }
}

pub struct Journal {
    file: File,
    location: PathBuf,
    /// How many steps a replay could undo, and how many redo.
    steps: [usize; 2],
    /// The bytes that may still be appended.
    room: usize,
    is_flushed: bool,
}

impl Journal {
    /// The files that have journals.
    pub fn paths(access: &Access) -> impl Iterator<Item = FilePath> {
        let inside = access.check(FOLDER);
        let entries = inside.into_iter().flat_map(fs::read_dir).flatten().flatten();
        entries.filter_map(|entry| {
            let location =
                Some(entry.path()).filter(|at| at.extension() == Some(ENDING.as_ref()))?;
            let line = BufReader::new(File::open(access.check(location).ok()?).ok()?)
                .lines()
                .next()?
                .ok()?;
            serde_json::from_str(&line).ok().map(|header: Header| header.path)
        })
    }

    /// Starts one. Fails if another studio has made one for the same file.
    pub fn create(header: &Header, document: &str, access: &Access) -> io::Result<Self> {
        let location = location_of(&header.path, access)?;
        fs::create_dir_all(FOLDER)?;
        // Version control should pass the folder by, but the work is safe without that.
        _ = File::create_new(Path::new(FOLDER).join(IGNORE_FILE))
            .and_then(|mut file| file.write_all(b"*\n"));
        if location.exists() {
            return Err(io::Error::other("another studio has unsaved changes to this file"));
        }
        Self::write(location, header, document)
    }

    /// Starts again from the document as it is now, in one step.
    pub fn restart(&mut self, header: &Header, document: &str) -> io::Result<()> {
        *self = Self::write(self.location.clone(), header, document)?;
        Ok(())
    }

    fn write(location: PathBuf, header: &Header, document: &str) -> io::Result<Self> {
        let staged = location.with_extension("new");
        // One may be left from a studio that was killed here.
        _ = fs::remove_file(&staged);
        let mut file = File::create_new(&staged)?;
        lock(&file)?;
        let (about, text) = (serde_json::to_string(header)?, serde_json::to_string(&header.text)?);
        file.write_all(format!("{about}\n{text}\n{document}\n").as_bytes())?;
        // Some file systems cannot flush. The journal then still outlives the process.
        _ = file.sync_all();
        fs::rename(&staged, &location)?;
        let room = document.len() + MAX_SURPLUS_BYTES;
        Ok(Self { file, location, steps: [0; 2], room, is_flushed: true })
    }

    /// Takes over a file's journal, if it has one, and gives its whole lines. A last line that a kill
    /// has cut short is dropped: no page was told that it had been done.
    pub fn resume(path: &FilePath, access: &Access) -> io::Result<Option<(Self, String)>> {
        let location = location_of(path, access)?;
        if !location.exists() {
            return Ok(None);
        }
        let mut file = File::options().read(true).write(true).open(&location)?;
        lock(&file)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1));
        file.set_len(bytes.len() as u64)?;
        io::Seek::seek(&mut file, io::SeekFrom::End(0))?;
        let room = MAX_SURPLUS_BYTES;
        let journal = Self { file, location, steps: [0; 2], room, is_flushed: true };
        Ok(Some((journal, String::from_utf8_lossy(&bytes).into_owned())))
    }

    /// Whether a replay would do with this entry what the document has done.
    pub fn can_take(&self, entry: Entry) -> bool {
        match entry {
            Entry::Apply(change) | Entry::Amend(change) => change.len() < self.room,
            Entry::Undo => self.steps[0] > 0,
            Entry::Redo => self.steps[1] > 0,
        }
    }

    pub fn append(&mut self, entry: Entry) -> io::Result<()> {
        let line = entry.line();
        self.file.write_all(line.as_bytes())?;
        self.room = self.room.saturating_sub(line.len());
        self.is_flushed = false;
        self.count(entry);
        Ok(())
    }

    /// Notes what an entry that is in the file does to the history.
    pub fn count(&mut self, entry: Entry) {
        let [done, undone] = self.steps;
        self.steps = match entry {
            Entry::Apply(_) => [done + 1, 0],
            Entry::Amend(_) => [done, 0],
            Entry::Undo => [done.saturating_sub(1), undone + 1],
            Entry::Redo => [done + 1, undone.saturating_sub(1)],
        };
    }

    /// Makes it safe from a power cut too, where the file system can.
    pub fn flush(&mut self) {
        if !std::mem::replace(&mut self.is_flushed, true) {
            _ = self.file.sync_data();
        }
    }

    /// Moves one that cannot be replayed in full out of the way, and says where it is now.
    pub fn set_aside(self) -> io::Result<PathBuf> {
        let mut names = (1..).map(|count| self.location.with_extension(format!("damaged-{count}")));
        let free = names.find(|name| !name.exists()).unwrap_or_default();
        fs::rename(&self.location, &free)?;
        Ok(Path::new(FOLDER).join(free.file_name().unwrap_or_default()))
    }

    /// The last one takes the folder with it.
    pub fn delete(self) -> io::Result<()> {
        fs::remove_file(&self.location).or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => Ok(()),
            _ => Err(error),
        })?;
        let mut rest = fs::read_dir(FOLDER).into_iter().flatten().flatten();
        if rest.all(|entry| entry.file_name() == IGNORE_FILE) {
            // It harms nothing if it stays.
            _ = fs::remove_file(Path::new(FOLDER).join(IGNORE_FILE));
            _ = fs::remove_dir(FOLDER);
        }
        Ok(())
    }

    /// Deletes a file's journal without replaying it.
    pub fn discard(path: &FilePath, access: &Access) -> io::Result<()> {
        Self::resume(path, access)?.map_or(Ok(()), |(journal, _)| journal.delete())
    }

    /// Whether something, such as `git clean`, has deleted it.
    pub fn is_gone(&self) -> bool {
        !self.location.exists()
    }
}

fn location_of(path: &FilePath, access: &Access) -> io::Result<PathBuf> {
    let name = format!("{:032x}.{ENDING}", XxHash3_128::oneshot(path.as_str().as_bytes()));
    access.check(Path::new(FOLDER).join(name)).map_err(io::Error::other)
}

fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another studio has unsaved changes to this file"))
        }
        // A file system without locks is still worth writing to.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
