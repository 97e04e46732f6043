//! Level files, the files that they name, and what a scene is written as.

mod export;
mod folder;

pub use export::{HeightFiles, collision_glb, height_files, level_glb, material_maps, shapes_json};
pub use folder::Folder;

use std::path::{Path, PathBuf};

use hf_level::{Level, Problem, Progress, Resolver, Scene};

use crate::yaml::{self, Positions};
use crate::{Error, read_file};

/// A level with the text that it came from, so that errors can give their line and column.
///
/// ```
/// use hf_io::level::LevelFile;
///
/// let file = LevelFile::parse("floors:\n  - {id: yard, cell: -1}".into(), "a.level.yaml")?;
/// let error = file.build(&mut file.folder()).unwrap_err();
/// assert_eq!(
///     error.to_string(),
///     "a.level.yaml:2:16: floors[0].cell: cell size must be from 0.01 to 1000 m, got -1",
/// );
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LevelFile {
    path: PathBuf,
    text: Vec<u8>,
    level: Level,
}

impl LevelFile {
    /// Reads a level in YAML or JSON.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(read_file(&path)?, path)
    }

    /// Reads a level's text. `path` names it in errors, and the level's own paths start from it.
    pub fn parse(text: Vec<u8>, path: impl AsRef<Path>) -> Result<Self, Error> {
        let level = yaml::parse(&text, "level").map_err(|error| error.in_file(&path))?;
        Ok(Self { path: path.as_ref().to_owned(), text, level })
    }

    /// The document.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// A resolver for the files beside this one.
    pub fn folder(&self) -> Folder {
        Folder::new(self.path.parent().unwrap_or(Path::new("")))
    }

    /// Builds the level. Pass the scene's warnings to [`Self::locate`] to give them their lines.
    pub fn build(&self, files: &mut impl Resolver) -> Result<Scene, Error> {
        self.build_watched(files, ())
    }

    /// Like [`Self::build`], and reports its progress.
    pub fn build_watched(
        &self,
        files: &mut impl Resolver,
        progress: impl Progress,
    ) -> Result<Scene, Error> {
        self.level
            .build_watched(files, progress)
            .map_err(|problem| self.locate(&[problem]).remove(0))
    }

    /// Gives each problem this file's name, and its line and column in it.
    pub fn locate(&self, problems: &[Problem]) -> Vec<Error> {
        if problems.is_empty() {
            return Vec::new();
        }
        let positions = Positions::of(&self.text);
        let located = |problem: &Problem| {
            positions.error(&problem.place, &problem.message).in_file(&self.path)
        };
        problems.iter().map(located).collect()
    }
}
