//! The files that are being edited. The server is the one owner of each, with its history and its
//! unsaved work, and every window is a view that sends commands.

mod content;
mod history;
mod journal;
mod keys;
mod open_file;
mod texts;

pub use content::{Content, Manner, rewritten};
pub use history::History;
pub use keys::{Key, Step, with_keys};

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use hf_io::Access;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Studio;
use super::folder::{About, FilePath};
use super::names::NewFile;
use super::reply::{Buffers, Failure, Reply, plain};
use journal::Journal;
use open_file::OpenFile;

/// Each file has a lock of its own, so that a slow one holds up no other.
type Slot = Arc<Mutex<Option<OpenFile>>>;

pub struct Files {
    access: Access,
    slots: Mutex<BTreeMap<FilePath, Slot>>,
    unsaved: Mutex<BTreeSet<FilePath>>,
}

/// A panic in one call must not cost the work that the others hold.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Files {
    /// Finds the unsaved work that an earlier studio has left in the folder.
    pub fn resume(access: &Access) -> Self {
        Self {
            access: access.clone(),
            slots: Mutex::default(),
            unsaved: Mutex::new(Journal::paths(access).collect()),
        }
    }

    fn with_slot<T>(&self, path: &FilePath, work: impl FnOnce(&mut Option<OpenFile>) -> T) -> T {
        let slot = Arc::clone(lock(&self.slots).entry(path.clone()).or_default());
        let mut slot = lock(&slot);
        let result = work(&mut slot);
        match slot.as_ref().map(OpenFile::is_unsaved) {
            Some(true) => _ = lock(&self.unsaved).insert(path.clone()),
            Some(false) => _ = lock(&self.unsaved).remove(path),
            None => {}
        }
        result
    }

    /// Opens the file if no window has yet.
    fn with<T>(
        &self,
        path: &FilePath,
        work: impl FnOnce(&mut OpenFile) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.with_slot(path, |slot| match slot {
            Some(file) => work(file),
            None => work(slot.insert(OpenFile::open(path, &self.access)?)),
        })
    }

    /// For a call that only one kind of file answers.
    pub fn with_content<C: Content, T>(
        &self,
        path: &FilePath,
        work: impl FnOnce(&mut C) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.with(path, |file| {
            let content = (&mut *file.content as &mut dyn Any).downcast_mut();
            work(content.ok_or_else(|| Failure::bad_input(format!("{path} is of another kind")))?)
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Command {
    /// Changes nothing, and gets what the window has not had yet.
    Follow,
    /// Looks again at the file on disk, and at those that it names.
    Refresh,
    Edit {
        edit: Value,
        gesture: Option<String>,
        typed_at: Option<String>,
        /// For an edit that finds its place by counting, the revision that it counted in.
        only_at: Option<u64>,
    },
    Undo {
        gesture: Option<String>,
    },
    Redo,
    Save {
        replace: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    path: FilePath,
    /// The window's own name for itself.
    view: String,
    command: Command,
    wants_state: bool,
}

/// Even a command that is refused is answered with the state, so that the window shows what is so.
pub fn run(studio: &Studio, Run { path, view, command, wants_state }: Run) -> Reply {
    studio.files.with(&path, |file| {
        let refusal = obey(file, command).err();
        let mut buffers = Buffers::default();
        let patch = file.content.patch(&view, &mut buffers)?;
        let state = wants_state.then(|| file.state()).transpose()?;
        let mut json = json!({"refusal": refusal, "revision": file.revision()});
        (json["patch"], json["state"]) = (patch, state.unwrap_or_default());
        buffers.with(json)
    })
}

fn obey(file: &mut OpenFile, command: Command) -> Result<(), Failure> {
    match command {
        Command::Follow => {}
        Command::Refresh => file.refresh(),
        Command::Edit { only_at: Some(seen), .. } if seen != file.revision() => {
            let advice = "this file has just been changed elsewhere; look again, and repeat that";
            return Err(Failure::bad_input(advice));
        }
        Command::Edit { edit, gesture, typed_at, .. } => file.edit(edit, gesture, typed_at)?,
        Command::Undo { gesture } => file.undo(gesture),
        Command::Redo => file.redo(),
        Command::Save { replace } => file.save(replace)?,
    }
    Ok(())
}

/// A file's state alone, for what has no view of it, such as the picture on its card.
pub fn state(studio: &Studio, About { path }: About) -> Reply {
    studio.files.with(&path, |file| {
        file.glance_at_disk();
        plain(file.state()?)
    })
}

/// What each window asks every so often, about the file that it shows if there is one. The
/// `revision` is `null` once another window has discarded that.
pub fn status(studio: &Studio, shown: Option<FilePath>) -> Reply {
    let revision_of = |slot: &mut Option<OpenFile>| {
        let file = slot.as_mut()?;
        file.glance_at_disk();
        Some(file.revision())
    };
    let revision = shown.and_then(|path| studio.files.with_slot(&path, revision_of));
    plain(json!({"revision": revision, "unsaved": *lock(&studio.files.unsaved)}))
}

#[derive(Deserialize)]
pub struct Create {
    #[serde(flatten)]
    file: NewFile,
    content: Value,
}

/// A new file is unsaved work until it is first saved.
pub fn create(studio: &Studio, Create { file, content }: Create) -> Reply {
    let path = file.path()?;
    let is_unsaved = lock(&studio.files.unsaved).contains(&path);
    if is_unsaved || path.find(&studio.access)?.is_some() {
        return Err(Failure::new(StatusCode::CONFLICT, format!("{path} is there already")));
    }
    let made = OpenFile::create(&path, &studio.access, &content.to_string())?;
    studio.files.with_slot(&path, |slot| *slot = Some(made));
    plain(json!({"path": path}))
}

/// Drops a file's unsaved work and its history.
pub fn discard(studio: &Studio, About { path }: About) -> Reply {
    studio.files.with_slot(&path, |slot| {
        match slot {
            Some(file) => file.discard()?,
            None => Journal::discard(&path, &studio.access).map_err(Failure::bad_input)?,
        }
        *slot = None;
        lock(&studio.files.unsaved).remove(&path);
        plain(json!({}))
    })
}
