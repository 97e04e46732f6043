//! An input that has been read, and can be built whole or as a world.

use std::path::{Path, PathBuf};

use hf_io::Error;
use hf_io::hflevel::HfLevel;
use hf_io::level::{Folder, LevelFile};
use hf_level::document::{Plan, TerrainDef, TerrainEdit};
use hf_level::{Level, Problem, Progress, Resolver, Scene, World};

use super::{Input, Kind, keys_as_flags};

pub struct Opened {
    pub scene: Scene,
    /// How many were printed.
    pub warnings: usize,
}

enum Content {
    File(LevelFile),
    /// A level that holds just a heightmap or a plan.
    Made(Level, Kind),
    /// Its layers are read when it is built.
    HfLevel,
}

/// Each method adds the files that the level got as far as naming to `files`, even if it fails.
pub struct Source {
    path: PathBuf,
    content: Content,
    /// Warnings about the file that the level made for it would not give.
    warnings: Vec<Problem>,
    pub folder: Folder,
}

impl Input {
    pub fn source(&self, files: &mut Vec<PathBuf>) -> Result<Source, Error> {
        files.extend(hf_io::heightmap::files_of(&self.path));
        let mut folder = Folder::new(self.path.parent().unwrap_or(Path::new("")));
        let mut warnings = Vec::new();
        let content = match self.kind()? {
            Kind::Level => Content::File(LevelFile::read(&self.path)?),
            Kind::HfLevel => Content::HfLevel,
            Kind::Plan => Content::Made(self.level_of_plan(&mut folder, files)?, Kind::Plan),
            kind => {
                files.extend(hf_io::heightmap::absent_sidecars_of(&self.path));
                Content::Made(self.level_of_heightmap(&mut folder, &mut warnings)?, kind)
            }
        };
        Ok(Source { path: self.path.clone(), content, warnings, folder })
    }

    /// Builds the scene, and prints its warnings.
    pub fn open(&self, files: &mut Vec<PathBuf>) -> Result<Opened, Error> {
        self.source(files)?.build(files, crate::progress::watcher("Applying edits"))
    }

    fn level_of_plan(&self, folder: &mut Folder, files: &mut Vec<PathBuf>) -> Result<Level, Error> {
        let layers = folder.plan(&self.name()).map_err(Error::new);
        files.extend(folder.used().map(Path::to_owned));
        let floors =
            self.floors(&layers?, |layer| Plan::new().file(self.name()).layer(&*layer.name))?;
        Ok(Level::new().floors(floors))
    }

    /// Its first pixel is at the origin.
    fn level_of_heightmap(
        &self,
        folder: &mut Folder,
        warnings: &mut Vec<Problem>,
    ) -> Result<Level, Error> {
        let edit = self.heightmap();
        let image = folder.heightmap(&edit.file, &edit.hints()).map_err(Error::new)?;
        if image.size().contains(&1) {
            return Err(Error::new("a heightmap needs at least 2 by 2 pixels").in_file(&self.path));
        }
        let spacing =
            self.spacing.map(|metres| [metres; 2]).or(image.spacing()).unwrap_or([1.0; 2]);
        let [width, depth] = [0, 1].map(|axis| (image.size()[axis] - 1) as f32 * spacing[axis]);
        let sized = edit.clone().size([width, depth]);
        // Unless the user gave the spacing, this size is no more certain than the file.
        let is_silenced =
            |&doubt: &_| self.spacing.is_none() && sized.settles(doubt) && !edit.settles(doubt);
        warnings.extend(image.doubts().iter().copied().filter(is_silenced).map(Problem::new));
        let edit = TerrainEdit::Heightmap(sized);
        Ok(Level::new().terrain(
            TerrainDef::new().bounds([0.0, 0.0, width, depth]).spacing(spacing).edits([edit]),
        ))
    }
}

impl Source {
    /// `None` for an `.hflevel`, which has no level.
    fn with_level<T>(
        &mut self,
        files: &mut Vec<PathBuf>,
        work: impl FnOnce(&Level, &mut Folder) -> Result<T, Problem>,
    ) -> Result<Option<T>, Error> {
        let result = match &self.content {
            Content::File(file) => work(file.level(), &mut self.folder),
            Content::Made(level, _) => work(level, &mut self.folder),
            Content::HfLevel => return Ok(None),
        };
        files.extend(self.folder.used().chain(self.folder.absent()).map(Path::to_owned));
        result.map(Some).map_err(|problem| self.locate(problem))
    }

    pub fn terrain_size(&mut self, files: &mut Vec<PathBuf>) -> Result<Option<[usize; 2]>, Error> {
        Ok(self.with_level(files, Level::terrain_size)?.flatten())
    }

    /// Also prints its warnings.
    pub fn world(&mut self, files: &mut Vec<PathBuf>) -> Result<World, Error> {
        let world = self.with_level(files, |level, folder| {
            folder.preload(level);
            World::new(level, folder)
        })?;
        let world = world.ok_or_else(|| Error::new("it has no terrain").in_file(&self.path))?;
        warn(&self.locate_all(&[&self.warnings, world.warnings()].concat()));
        Ok(world)
    }

    /// Also prints its warnings.
    pub fn build(
        &mut self,
        files: &mut Vec<PathBuf>,
        progress: impl Progress,
    ) -> Result<Opened, Error> {
        let build = |level: &Level, folder: &mut Folder| {
            folder.preload(level);
            level.build_watched(folder, progress)
        };
        if let Some(scene) = self.with_level(files, build)? {
            let warnings = self.locate_all(&[&self.warnings[..], &scene.warnings].concat());
            return Ok(Opened { warnings: warn(&warnings), scene });
        }
        let level = HfLevel::read(&self.path)?;
        let connectors = level.connectors();
        Ok(Opened {
            warnings: warn(&level.warnings),
            scene: Scene::from_layers(level.layers, connectors),
        })
    }

    pub fn locate(&self, problem: Problem) -> Error {
        self.locate_all(&[problem]).remove(0)
    }

    /// The user never saw a level that was made for them, so its keys become flags.
    fn locate_all(&self, problems: &[Problem]) -> Vec<Error> {
        let reword = |Problem { message, .. }: &Problem| match (
            message.contains("changes nothing"),
            &self.content,
        ) {
            (true, Content::Made(_, Kind::Plan)) => {
                "a layer of it has no floor: no dark pixel, # or tile".to_owned()
            }
            (true, _) => "all its heights are 0; if it is a floor plan, add --as plan".to_owned(),
            (false, _) => keys_as_flags(message),
        };
        match &self.content {
            Content::File(file) => file.locate(problems),
            _ => problems
                .iter()
                .map(|problem| Error::new(reword(problem)).in_file(&self.path))
                .collect(),
        }
    }
}

fn warn(warnings: &[Error]) -> usize {
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    warnings.len()
}
