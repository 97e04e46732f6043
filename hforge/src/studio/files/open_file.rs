//! One file that is being edited: its document, how that stands to the disk, and its journal.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use axum::http::StatusCode;
use hf_io::Access;
use serde::Serialize;
use serde_json::{Value, json};

use super::content::{Content, Kind, Manner};
use super::journal::{Entry, Header, Journal};
use super::texts::Texts;
use crate::studio::folder::FilePath;
use crate::studio::reply::Failure;

/// The file as it was last read or saved. A new one has none of these.
#[derive(Default)]
struct Saved {
    stamp: Option<String>,
    /// That of its document.
    hash: Option<u128>,
    texts: Texts,
}

/// What has become of the file since then.
#[derive(PartialEq, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
enum Disk {
    Same,
    /// It has been written, and `why` it cannot be read, if that is so.
    Changed {
        stamp: Option<String>,
        why: Option<String>,
    },
    Deleted,
}

pub struct OpenFile {
    path: FilePath,
    access: Access,
    kind: Kind,
    pub content: Box<dyn Content>,
    saved: Saved,
    disk: Disk,
    /// The file's date and length when it was last looked at.
    glance: Option<(SystemTime, u64)>,
    /// Whether the document differs from the saved one. In a drag that is not worked out.
    is_edited: Option<bool>,
    /// The drag that made the latest step, which alone may go on with it.
    gesture: Option<String>,
    journal: Option<Journal>,
    /// Why the journal is behind the document.
    journal_error: Option<String>,
    /// What the user should know about the work that was restored.
    recovery_note: Option<String>,
    revision: u64,
}

fn next_revision() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

impl OpenFile {
    fn new(
        path: &FilePath,
        access: &Access,
        kind: Kind,
        content: Box<dyn Content>,
        saved: Saved,
    ) -> Self {
        Self {
            path: path.clone(),
            access: access.clone(),
            kind,
            content,
            saved,
            disk: Disk::Same,
            glance: None,
            is_edited: None,
            gesture: None,
            journal: None,
            journal_error: None,
            recovery_note: None,
            revision: next_revision(),
        }
    }

    /// One that is not on disk until it is saved.
    pub fn create(path: &FilePath, access: &Access, json: &str) -> Result<Self, Failure> {
        let kind = Kind::of(path)?;
        let mut file =
            Self::new(path, access, kind, kind.restore(path, access, json)?, Saved::default());
        file.finish_step();
        Ok(file)
    }

    /// With the unsaved work of its journal, if it has one.
    pub fn open(path: &FilePath, access: &Access) -> Result<Self, Failure> {
        let kind = Kind::of(path)?;
        let blame = |error: io::Error| Failure::bad_input(format!("{path}: {error}"));
        let Some((mut journal, text)) = Journal::resume(path, access).map_err(blame)? else {
            return Self::read(path, access, kind);
        };
        let mut lines = text.lines();
        let mut restored = Self::restore(path, access, kind, [(); 3].map(|()| lines.next()));
        let is_whole = restored.as_mut().is_some_and(|file| {
            lines.all(|line| {
                let done = Entry::parse(line).filter(|&entry| file.replay(entry));
                done.inspect(|&entry| journal.count(entry)).is_some()
            })
        });
        let mut file = restored.map_or_else(|| Self::read(path, access, kind), Ok)?;
        if is_whole {
            file.journal = Some(journal);
        } else {
            let aside = journal.set_aside().map_err(blame)?;
            file.recovery_note = Some(format!(
                "Not all unsaved changes to {path} could be restored. Their record is in {}.",
                aside.display()
            ));
        }
        file.look_at_disk();
        Ok(file)
    }

    fn read(path: &FilePath, access: &Access, kind: Kind) -> Result<Self, Failure> {
        let (bytes, stamp) = path.read(access)?;
        let content = kind.read(path, access, &bytes)?;
        let saved = Saved {
            stamp: Some(stamp),
            hash: Some(content.hash()),
            texts: Texts::starting_with(bytes),
        };
        Ok(Self { is_edited: Some(false), ..Self::new(path, access, kind, content, saved) })
    }

    fn restore(
        path: &FilePath,
        access: &Access,
        kind: Kind,
        [header, text, document]: [Option<&str>; 3],
    ) -> Option<Self> {
        let Header { stamp, hash, .. } = serde_json::from_str(header?).ok()?;
        let content = kind.restore(path, access, document?).ok()?;
        let text: Option<String> = serde_json::from_str(text?).ok()?;
        let texts = text.map(|text| Texts::starting_with(text.into())).unwrap_or_default();
        Some(Self::new(path, access, kind, content, Saved { stamp, hash, texts }))
    }

    fn replay(&mut self, entry: Entry) -> bool {
        match entry {
            Entry::Apply(change) => self.content.replay(change, false).is_ok(),
            Entry::Amend(change) => self.content.replay(change, true).is_ok(),
            Entry::Undo => self.content.undo(),
            Entry::Redo => self.content.redo(),
        }
    }

    /// It differs whenever anything that a window shows does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_unsaved(&self) -> bool {
        self.is_edited != Some(false) || self.disk == Disk::Deleted
    }

    /// What the panels show. It grows with the document, so it is not sent during a drag.
    pub fn state(&mut self) -> Result<Value, Failure> {
        self.finish_step();
        let mut state = self.content.describe()?;
        state["isUnsaved"] = self.is_unsaved().into();
        state["steps"] = json!(self.content.steps());
        state["disk"] = json!(self.disk);
        state["journalError"] = json!(self.journal_error);
        state["recoveryNote"] = json!(self.recovery_note);
        Ok(state)
    }

    /// Edits with the same `gesture` are one step, unless anything else comes between them.
    pub fn edit(
        &mut self,
        edit: Value,
        gesture: Option<String>,
        typed_at: Option<String>,
    ) -> Result<(), Failure> {
        let joins = gesture.is_some() && gesture == self.gesture;
        // A journal starts from before the first change, so that a restart can still undo that.
        let before = self.journal.is_none().then(|| self.content.to_json()).transpose()?;
        let manner = Manner { joins, is_dragged: gesture.is_some(), typed_at };
        let Some(change) = self.content.edit(edit, &manner)? else {
            return Ok(());
        };
        if let Some(before) = before {
            self.journal = Journal::create(&self.header(), &before, &self.access).ok();
        }
        self.gesture = gesture;
        self.note(if joins { Entry::Amend(&change) } else { Entry::Apply(&change) });
        Ok(())
    }

    /// With a `gesture`, it takes back only a step that this made.
    pub fn undo(&mut self, gesture: Option<String>) {
        if (gesture.is_none() || gesture == self.gesture) && self.content.undo() {
            self.gesture = None;
            self.saved.texts.go_back_to(self.content.steps()[0]);
            self.note(Entry::Undo);
        }
    }

    pub fn redo(&mut self) {
        if self.content.redo() {
            self.gesture = None;
            self.note(Entry::Redo);
        }
    }

    /// Fails if another program has changed the file, unless it now has the stamp `replace`.
    pub fn save(&mut self, replace: Option<String>) -> Result<(), Failure> {
        self.look_at_disk();
        let seen = match &self.disk {
            Disk::Changed { stamp, .. } if replace.is_some() && *stamp == replace => replace,
            Disk::Changed { .. } => {
                let message = format!("{} has changed on disk", self.path);
                return Err(Failure::new(StatusCode::CONFLICT, message));
            }
            Disk::Same if !self.is_unsaved() => return Ok(()),
            Disk::Same | Disk::Deleted => self.saved.stamp.clone(),
        };
        let is_theirs = matches!(self.disk, Disk::Changed { .. });
        let (bytes, stamp) = self.path.write(&self.access, seen.as_deref(), |old| {
            let ours = self.saved.texts.latest().filter(|_| !is_theirs);
            self.content.to_file(ours.or(old.as_deref()))
        })?;
        match is_theirs {
            true => self.saved.texts = Texts::starting_with(bytes),
            false => self.saved.texts.add_saved(self.content.steps()[0], bytes),
        }
        (self.saved.stamp, self.saved.hash) = (Some(stamp), Some(self.content.hash()));
        (self.disk, self.is_edited, self.gesture) = (Disk::Same, Some(false), None);
        (self.recovery_note, self.revision) = (None, next_revision());
        self.finish_step();
        Ok(())
    }

    /// Drops the unsaved work.
    pub fn discard(&mut self) -> Result<(), Failure> {
        let deleted = self.journal.take().map_or(Ok(()), Journal::delete);
        deleted.map_err(|error| Failure::bad_input(format!("cannot discard the changes: {error}")))
    }

    pub fn refresh(&mut self) {
        self.look_at_disk();
        if self.content.refresh_files() {
            self.revision = next_revision();
        }
    }

    /// Like [`Self::look_at_disk`], but reads the file only if it has another date or length.
    pub fn glance_at_disk(&mut self) {
        let about = self.path.as_ref().metadata().ok();
        let glance = about.and_then(|about| Some((about.modified().ok()?, about.len())));
        if std::mem::replace(&mut self.glance, glance) != glance || glance.is_none() {
            self.look_at_disk();
        } else if self.journal.as_ref().is_some_and(Journal::is_gone) {
            self.finish_step();
        }
    }

    /// Follows a file that another program has changed, unless that would lose work.
    fn look_at_disk(&mut self) {
        let disk = match self.path.find(&self.access) {
            Ok(None) if self.saved.stamp.is_none() => Disk::Same,
            Ok(None) => Disk::Deleted,
            Ok(Some((_, stamp))) if self.saved.stamp.as_ref() == Some(&stamp) => Disk::Same,
            Ok(Some((bytes, stamp))) => self.meet(bytes, stamp),
            Err(error) => Disk::Changed { stamp: None, why: Some(error.to_string()) },
        };
        if disk != self.disk {
            (self.disk, self.revision) = (disk, next_revision());
        }
        self.finish_step();
    }

    /// Takes in what another program has written.
    fn meet(&mut self, bytes: Vec<u8>, stamp: String) -> Disk {
        let theirs = match self.kind.read(&self.path, &self.access, &bytes) {
            Ok(theirs) => theirs,
            Err(why) => return Disk::Changed { stamp: Some(stamp), why: Some(why.message) },
        };
        let [our_hash, their_hash] = [&self.content, &theirs].map(|one| Some(one.hash()));
        // They agree with us, or have changed only comments and layout, which a save keeps.
        let is_harmless = their_hash == our_hash || their_hash == self.saved.hash;
        if !is_harmless && our_hash != self.saved.hash {
            return Disk::Changed { stamp: Some(stamp), why: None };
        } else if !is_harmless {
            (self.content, self.gesture) = (theirs, None);
        }
        self.saved =
            Saved { stamp: Some(stamp), hash: their_hash, texts: Texts::starting_with(bytes) };
        (self.is_edited, self.revision) = (None, next_revision());
        Disk::Same
    }

    /// Records what the document has just done.
    fn note(&mut self, entry: Entry) {
        (self.is_edited, self.revision) = (None, next_revision());
        let is_current = self.journal_error.is_none();
        let usable = self.journal.as_mut().filter(|journal| is_current && journal.can_take(entry));
        if usable.is_none_or(|journal| journal.append(entry).is_err()) {
            self.write_journal_afresh();
        }
    }

    /// Works out whether anything is unsaved, and makes sure that there is a journal just if so.
    fn finish_step(&mut self) {
        if self.is_edited.is_none() {
            self.is_edited = Some(self.saved.hash != Some(self.content.hash()));
        }
        if !self.is_unsaved() {
            self.journal_error = self.discard().err().map(|failure| failure.message);
            return;
        }
        self.journal.take_if(|journal| journal.is_gone());
        match &mut self.journal {
            Some(journal) if self.journal_error.is_none() => journal.flush(),
            _ => self.write_journal_afresh(),
        }
    }

    fn write_journal_afresh(&mut self) {
        let (header, document) = (self.header(), self.content.to_json());
        let document = document.map_err(|failure| io::Error::other(failure.message));
        let written = document.and_then(|document| match &mut self.journal {
            Some(journal) => journal.restart(&header, &document),
            None => Journal::create(&header, &document, &self.access)
                .map(|new| self.journal = Some(new)),
        });
        self.journal_error = written.err().map(|error| error.to_string());
    }

    fn header(&self) -> Header {
        let Saved { stamp, hash, texts } = &self.saved;
        let text = texts.latest().and_then(|text| String::from_utf8(text.into()).ok());
        Header { path: self.path.clone(), stamp: stamp.clone(), hash: *hash, text }
    }
}
