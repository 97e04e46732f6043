//! A level that is open in a game or a tool: change it, and get back what to patch.
//!
//! A [`Session`] holds a level's text, its history, its files and its live scene. The bindings for C, the
//! web, Godot and Bevy are thin layers over it, and the studio draws the same [`Patch`]es.
//!
//! ```
//! use hf_bake::session::{Session, Step};
//!
//! let text = "# A meadow.\nterrain: {bounds: [0, 0, 128, 128], edits: []}\n";
//! let mut level = Session::parse(text.into(), "meadow.level.yaml", &Default::default())?;
//! assert_eq!(level.update()?.items.len(), 4);
//!
//! let crater = r#"{"terrain": {"insert": {"item": {"circle": {"at": [20, 20], "radius": 4, "height": -2, "skirt": 3, "mode": "add"}}}}}"#;
//! level.apply_json(crater.as_bytes(), Step::New)?;
//! assert_eq!(level.update()?.items[0].name, "terrain_0_0");
//! assert_eq!(level.ground_at([20.0, 20.0]).unwrap().position[1], -2.0);
//!
//! level.undo();
//! assert_eq!(level.text()?, text);
//! # Ok::<(), hf_io::Error>(())
//! ```

mod drawings;
mod ground;
mod notice;
mod packet;
mod patch;
mod patcher;
mod queries;
mod walkable;

pub use notice::{Notice, Notices};
pub use packet::Packet;
pub use patch::*;
pub use patcher::{Contents, Patcher, TerrainAs};
pub use queries::GroundPoint;

use std::path::Path;

use hf_io::level::LevelFile;
use hf_io::save::Output;
use hf_io::{Access, Error, Folder};
use hf_level::{Change, Document, LiveScene, Problem, Update};
use serde::de::DeserializeOwned;

use crate::bake::WHOLE_SAMPLES;
use crate::{Bake, Observer, Options, Source, Summary, outputs};

const MOST_UNDO_STEPS: usize = 1000;

/// What a change does to the history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// It is a step of its own to undo. The latest 1,000 are kept.
    #[default]
    New,
    /// It joins the last step, as each move of a drag does.
    Joined,
    /// It came from a peer, who has checked it. It stays out of the history.
    Remote,
}

/// An open level. It can move between threads.
#[derive(Debug)]
pub struct Session {
    /// As it was opened.
    file: LevelFile,
    document: Document,
    files: Folder,
    live: LiveScene,
    patcher: Patcher,
    /// Whether the level could not be evaluated when that was last tried.
    is_broken: bool,
}

impl Session {
    /// Reads a level file, and evaluates nothing yet. Fails if it cannot be read or is not a level.
    pub fn open(path: impl AsRef<Path>, access: &Access) -> Result<Self, Error> {
        Self::parse(access.read(&path)?, path, access)
    }

    /// Likewise from its text. `path` names it in errors, and the level's own paths start from it.
    pub fn parse(text: Vec<u8>, path: impl AsRef<Path>, access: &Access) -> Result<Self, Error> {
        let file = LevelFile::parse_with(text, path, access)?;
        let document = Document::with_limits(file.level().clone(), access.limits())
            .map_err(|problem| file.locate(&[problem]).remove(0))?;
        let (live, patcher) = (LiveScene::new(), Patcher::new(Contents::default()));
        Ok(Self { files: file.folder(), file, document, live, patcher, is_broken: false })
    }

    /// Sets what its patches hold. The next one has everything.
    pub fn with_contents(self, contents: Contents) -> Self {
        Self { patcher: Patcher::new(contents), ..self }
    }

    /// Takes a new text, and reads its files again through `access`. The history ends, and the next patch
    /// has only what differs. Fails, and changes nothing, if the text is not a level.
    pub fn reload(&mut self, text: Vec<u8>, access: &Access) -> Result<(), Error> {
        let Self { file, document, files, .. } = Self::parse(text, self.file.path(), access)?;
        (self.file, self.document, self.files) = (file, document, files);
        self.live.reload_files();
        Ok(())
    }

    /// The name that it was opened by.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The level as it is now.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Its scene, as of the last update.
    pub fn live(&self) -> &LiveScene {
        &self.live
    }

    /// The files that it has read or looked for so far. Watch these to know when to reload it.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files.files().paths()
    }

    /// Makes a change, which shows in the next update. One that would spoil a good level, as a negative
    /// radius would, is refused and changes nothing.
    pub fn apply(&mut self, change: Change, step: Step) -> Result<(), Error> {
        let Self { document, files, live, patcher, is_broken, .. } = self;
        let check = |changed: &Document| match live.update_while(changed, files, || false) {
            Ok(update) => {
                patcher.note(&update);
                *is_broken = false;
                Ok(())
            }
            // It may take several changes to mend a level.
            Err(_) if *is_broken => Ok(()),
            Err(problem) => Err(problem),
        };
        let made = match step {
            Step::New => document.apply_if(change, check),
            Step::Joined => document.amend_if(change, check),
            Step::Remote => document.apply_remote(change),
        };
        document.keep_latest(MOST_UNDO_STEPS);
        // What was refused is in no text, and so has no line.
        made.map_err(|problem| Error::new(problem).in_file(self.file.path()))
    }

    /// Likewise for a [`Change`] as JSON.
    pub fn apply_json(&mut self, change: &[u8], step: Step) -> Result<(), Error> {
        self.apply(parse_json(change, "the change")?, step)
    }

    /// Takes back the last step, if there is one. Gives the change that did so as JSON, to send to peers.
    pub fn undo(&mut self) -> Option<String> {
        serde_json::to_string(&self.document.undo()?).ok()
    }

    /// Likewise, makes the last step that was taken back again.
    pub fn redo(&mut self) -> Option<String> {
        serde_json::to_string(&self.document.redo()?).ok()
    }

    /// Keeps the scene to the square within `radius` metres of a point, as [`LiveScene::set_view`] does. A
    /// large world needs this before its first update.
    pub fn set_view(&mut self, point: impl Into<[f32; 2]>, radius: f32) -> Result<(), Error> {
        self.live.set_view(point, radius).map_err(Error::new)
    }

    /// Makes the scene hold all of the level again.
    pub fn clear_view(&mut self) {
        self.live.clear_view();
    }

    /// Catches up with the changes and the view, and gives all that differs from the last patch. Fails
    /// where a build would, and the next patch then has what this one would have had.
    pub fn update(&mut self) -> Result<Patch, Error> {
        let update = self.live.update(&self.document, &mut self.files);
        self.patch(update)
    }

    /// Like [`Self::update`], but stops once `has_time` says no. Call it each frame until [`Patch::is_done`].
    pub fn update_while(&mut self, has_time: impl FnMut() -> bool) -> Result<Patch, Error> {
        let update = self.live.update_while(&self.document, &mut self.files, has_time);
        self.patch(update)
    }

    /// Whether a bake would divide it into regions. Such a level is best shown with [a view](Self::set_view).
    pub fn is_large(&mut self) -> Result<bool, Error> {
        let size = self.document.level().terrain_size(&mut self.files);
        Ok(size
            .map_err(|problem| self.locate(problem))?
            .is_some_and(|[width, depth]| width * depth > WHOLE_SAMPLES))
    }

    /// All of the level in one patch, with the meshes that a bake with these options has. Those of the
    /// terrain are simplified by default. It has no bearing on the patches of updates.
    pub fn baked_patch(
        &mut self,
        options: &Options,
        observer: &dyn Observer,
    ) -> Result<Patch, Error> {
        let mut scene = self.source()?.build(&mut self.files, observer)?;
        let nodes = outputs::mesh(&mut scene, &options.form, ())?;
        Patcher::new(self.patcher.contents()).whole(&scene, &nodes)
    }

    /// What is odd about the level, such as a room that cannot be reached. It checks all of the level, or
    /// all that is in view, so call it when a drag ends.
    pub fn warnings(&mut self) -> Result<Vec<Error>, Error> {
        let report = self.live.report(&self.document, &mut self.files);
        let warnings = report.map(|scene| scene.warnings.clone());
        let warnings = warnings.map_err(|problem| self.locate(problem))?;
        Ok(self.current_file()?.locate(&warnings))
    }

    /// The text to save. It keeps the comments and the layout of the one that was opened.
    pub fn text(&self) -> Result<String, Error> {
        self.file.rewritten(&self.document.to_saved())
    }

    /// The files that `hforge bake` would write of [that text](Self::text), in memory.
    pub fn bake(
        &mut self,
        options: &Options,
        observer: &dyn Observer,
    ) -> Result<Vec<Output>, Error> {
        Bake::new(&self.source()?, options).with_observer(observer).in_memory(&mut self.files)
    }

    /// Writes them into a folder on the disk. A large world then needs the memory of only a few regions.
    pub fn bake_to_folder(
        &mut self,
        output: impl AsRef<Path>,
        options: &Options,
        observer: &dyn Observer,
    ) -> Result<Summary, Error> {
        let source = self.source()?;
        self.files.files_mut().note(self.file.path());
        Bake::new(&source, options).with_observer(observer).to_folder(&mut self.files, output)
    }

    fn patch(&mut self, update: Result<Update, Problem>) -> Result<Patch, Error> {
        self.is_broken = update.is_err();
        self.patcher.note(&update.map_err(|problem| self.locate(problem))?);
        self.patcher.patch(&self.live)
    }

    fn source(&self) -> Result<Source, Error> {
        self.current_file().map(Source::of_unsaved)
    }

    fn current_file(&self) -> Result<LevelFile, Error> {
        LevelFile::parse_with(self.text()?.into(), self.file.path(), self.files.access())
    }

    /// Gives a problem its line in the text as it would be saved now.
    fn locate(&self, problem: Problem) -> Error {
        self.current_file().map_or_else(|error| error, |file| file.locate(&[problem]).remove(0))
    }
}

/// It is read as a level is, which names the nearest key to a mistyped one.
pub(crate) fn parse_json<T: DeserializeOwned>(text: &[u8], what: &str) -> Result<T, Error> {
    if text.trim_ascii().is_empty() {
        return Err(Error::new("expected JSON, and there is no text").within(what));
    }
    hf_io::yaml::parse(text, what).map_err(|error| error.within(what))
}
