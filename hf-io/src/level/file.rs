use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hf_level::{Level, Problem, Progress, Resolver, Scene};

use crate::yaml::{self, Positions};
use crate::{Access, Error, Folder};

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
    access: Access,
}

impl LevelFile {
    /// Reads a level in YAML or JSON. Fails if it cannot be read, is not valid or is past a limit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_with(path, &Access::default())
    }

    /// Like [`Self::read`], within `access`, which its [folder](Self::folder) keeps to as well.
    pub fn read_with(path: impl AsRef<Path>, access: &Access) -> Result<Self, Error> {
        Self::parse_with(access.read(&path)?, path, access)
    }

    /// Reads a level's text. `path` names it in errors, and the level's own paths start from it.
    pub fn parse(text: Vec<u8>, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse_with(text, path, &Access::default())
    }

    /// Like [`Self::parse`], within `access`, which its [folder](Self::folder) keeps to as well.
    pub fn parse_with(
        text: Vec<u8>,
        path: impl AsRef<Path>,
        access: &Access,
    ) -> Result<Self, Error> {
        let level = yaml::parse_with(&text, "level", access.limits())
            .map_err(|error| error.in_file(&path))?;
        Ok(Self { path: path.as_ref().to_owned(), text, level, access: access.clone() })
    }

    /// The document.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The name that it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes that it was read from.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// A resolver for the files beside this one.
    pub fn folder(&self) -> Folder {
        Folder::beside(&self.path, &self.access)
    }

    /// Builds the level. Pass the scene's warnings to [`Self::locate`] to give them their lines. Fails
    /// where [`Level::build`] does.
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

    /// Gives each problem the name of this file or of the included one that it is in, and its line and
    /// column there.
    pub fn locate(&self, problems: &[Problem]) -> Vec<Error> {
        let mut files = BTreeMap::new();
        let located = |problem: &Problem| {
            let (path, positions) = files.entry(problem.file.clone()).or_insert_with(|| {
                let Some(file) = &problem.file else {
                    return (
                        self.path.clone(),
                        Positions::of_with(&self.text, self.access.limits()),
                    );
                };
                let path = self.path.with_file_name(file);
                let positions = Positions::of_with(
                    &self.access.read(&path).unwrap_or_default(),
                    self.access.limits(),
                );
                (path, positions)
            });
            positions
                .error(&problem.place, &problem.message)
                .with_kind(problem.kind.into())
                .in_file(path)
        };
        problems.iter().map(located).collect()
    }

    /// The text of this file, changed to say `level`. Comments and layout stay wherever the content
    /// does, so a change to one edit is a small diff. The text is UTF-8. Fails at a number that is not
    /// finite.
    ///
    /// ```
    /// use hf_io::level::LevelFile;
    /// use hf_level::{Action, Change, Document};
    ///
    /// let text = "objects:\n  # Red starts here.\n  - {id: red, at: [1, 2]}\n  - {id: blue, at: [9, 2]}\n";
    /// let file = LevelFile::parse(text.into(), "a.level.yaml")?;
    /// let mut document = Document::new(file.level().clone())?;
    /// document.apply(Change::Objects(Action::hide("blue", true)))?;
    /// assert_eq!(file.rewritten(&document.to_saved())?, text.replace("blue,", "blue, enabled: false,"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rewritten(&self, level: &Level) -> Result<String, Error> {
        yaml::rewrite_with(&self.text, &self.level, level, self.access.limits())
            .map_err(|error| error.in_file(&self.path))
    }
}
