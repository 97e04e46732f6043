use std::fmt;
use std::path::{Path, PathBuf};

use hf_io::hflevel::HfLevel;
use hf_io::level::LevelFile;
use hf_io::{Error, Folder};
use hf_level::{Level, Problem, ProblemKind, Scene};

use crate::key::Key;
use crate::observer::{Observer, Stage, cancelled};

type Wording = Box<dyn Fn(&Problem) -> String + Send + Sync>;

enum Content {
    File(LevelFile),
    /// Its text is in no file yet.
    Unsaved(LevelFile),
    Made(Level),
    /// Layers that were painted in another editor.
    Layers(Box<Scene>, Vec<Error>),
}

/// A level to bake, and the name that its errors and warnings get.
pub struct Source {
    path: PathBuf,
    content: Content,
    warnings: Vec<Problem>,
    wording: Option<Wording>,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Source {
    fn new(path: &Path, content: Content) -> Self {
        Self { path: path.to_owned(), content, warnings: Vec::new(), wording: None }
    }

    /// Reads a level file or an `.hflevel`, and counts it among the files that `folder` has used.
    pub fn read(path: impl AsRef<Path>, folder: &mut Folder) -> Result<Self, Error> {
        let path = path.as_ref();
        folder.files_mut().note(path);
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("hflevel")) {
            return Ok(Self::new(
                path,
                Content::File(LevelFile::read_with(path, folder.access())?),
            ));
        }
        HfLevel::files_of(path, folder.access())
            .iter()
            .for_each(|file| folder.files_mut().note(file));
        let level = HfLevel::read_with(path, folder.access())?;
        let connectors = level.connectors();
        let scene = Scene::from_layers(level.layers, connectors);
        Ok(Self::new(path, Content::Layers(scene.into(), level.warnings)))
    }

    pub(crate) fn of_unsaved(file: LevelFile) -> Self {
        let path = file.path().to_owned();
        Self::new(&path, Content::Unsaved(file))
    }

    /// A level that has no file. `name` stands for one in messages.
    pub fn of_level(level: Level, name: impl AsRef<Path>) -> Self {
        Self::new(name.as_ref(), Content::Made(level))
    }

    /// For a level that was made from some other file: what was odd about that.
    pub fn with_warnings(self, warnings: Vec<Problem>) -> Self {
        Self { warnings, ..self }
    }

    /// For a level that the user never saw: how to put its problems in words that they know.
    pub fn with_wording(
        self,
        wording: impl Fn(&Problem) -> String + Send + Sync + 'static,
    ) -> Self {
        Self { wording: Some(Box::new(wording)), ..self }
    }

    /// Builds the whole scene, and tells `observer` its warnings.
    pub fn build(&self, folder: &mut Folder, observer: &dyn Observer) -> Result<Scene, Error> {
        let level = match &self.content {
            Content::File(file) | Content::Unsaved(file) => file.level(),
            Content::Made(level) => level,
            Content::Layers(scene, warnings) => {
                warnings.iter().for_each(|warning| observer.warning(warning));
                return Ok(Scene::clone(scene));
            }
        };
        folder.preload(level);
        let scene = level.build_watched(folder, |done| observer.progress(Stage::Building, done));
        let scene = scene.map_err(|problem| self.locate(problem))?;
        self.warn(&scene.warnings, observer);
        Ok(scene)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn level(&self) -> Option<&Level> {
        match &self.content {
            Content::File(file) | Content::Unsaved(file) => Some(file.level()),
            Content::Made(level) => Some(level),
            Content::Layers(..) => None,
        }
    }

    /// Adds what tells it from any other source that has the same files.
    pub(crate) fn keyed(&self, key: Key) -> Key {
        let key = key.with((&self.path, std::path::absolute(&self.path).ok()));
        match &self.content {
            Content::Made(level) => key.with(format!("{level:?} {:?}", self.warnings)),
            Content::Unsaved(file) => key.with(file.text()),
            Content::File(_) | Content::Layers(..) => key,
        }
    }

    /// Tells its own warnings and those of its level.
    pub(crate) fn warn(&self, problems: &[Problem], observer: &dyn Observer) {
        self.locate_all(&[&self.warnings, problems].concat())
            .iter()
            .for_each(|one| observer.warning(one));
    }

    pub(crate) fn locate(&self, problem: Problem) -> Error {
        // The edit that was in hand is not to blame for a cancel.
        match problem.kind == ProblemKind::Cancelled {
            true => cancelled(),
            false => self.locate_all(&[problem]).remove(0),
        }
    }

    pub(crate) fn locate_all(&self, problems: &[Problem]) -> Vec<Error> {
        if let Content::File(file) | Content::Unsaved(file) = &self.content {
            return file.locate(problems);
        }
        let worded = |mut problem: Problem| {
            if let Some(wording) = &self.wording {
                (problem.message, problem.place) = (wording(&problem), String::new());
            }
            Error::new(problem).in_file(&self.path)
        };
        problems.iter().cloned().map(worded).collect()
    }
}
