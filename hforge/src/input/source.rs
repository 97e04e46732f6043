//! Any input as a level.

use hf_bake::Source;
use hf_io::{Access, Error, Folder};
use hf_level::document::{Plan, TerrainDef, TerrainEdit};
use hf_level::{Level, Problem, ProblemKind, Resolver, Scene};

use super::{Input, Kind, keys_as_flags};
use crate::progress::Terminal;

impl Input {
    /// The folder that it is in, which has noted it already.
    pub fn folder(&self, access: &Access) -> Folder {
        let mut folder = Folder::beside(&self.path, access);
        folder.files_mut().note(&self.path);
        folder
    }

    pub fn source(&self, folder: &mut Folder) -> Result<Source, Error> {
        match self.kind(folder.access())? {
            Kind::Level | Kind::HfLevel => Source::read(&self.path, folder),
            Kind::Plan => self.source_of_plan(folder),
            Kind::Heightmap => self.source_of_heightmap(folder),
        }
    }

    /// Builds the scene, and prints its warnings.
    pub fn build(&self, folder: &mut Folder) -> Result<Scene, Error> {
        self.source(folder)?.build(folder, &Terminal::new())
    }

    /// The user never saw this level, so its keys become flags. `if_idle` says why an edit of it would
    /// change nothing.
    fn made(&self, level: Level, if_idle: &'static str) -> Source {
        Source::of_level(level, &self.path).with_wording(move |problem| {
            match problem.kind == ProblemKind::NoEffect {
                true => if_idle.to_owned(),
                false => keys_as_flags(&problem.message),
            }
        })
    }

    fn source_of_plan(&self, folder: &mut Folder) -> Result<Source, Error> {
        let layers = folder.plan(&self.name()).map_err(Error::new)?;
        let floors =
            self.floors(&layers, |layer| Plan::new().file(self.name()).layer(&*layer.name))?;
        Ok(self.made(
            Level::new().floors(floors),
            "a layer of it has no floor: no dark pixel, # or tile",
        ))
    }

    /// Its first pixel is at the origin.
    fn source_of_heightmap(&self, folder: &mut Folder) -> Result<Source, Error> {
        let edit = self.heightmap();
        let image = folder.height_image(&edit.file, &edit.hints()).map_err(Error::new)?;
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
        let warnings = image.doubts().into_iter().filter(is_silenced).map(Problem::new).collect();
        let terrain = TerrainDef::new().bounds([0.0, 0.0, width, depth]).spacing(spacing);
        let level = Level::new().terrain(terrain.edits([TerrainEdit::Heightmap(sized)]));
        Ok(self
            .made(level, "all its heights are 0; if it is a floor plan, add --as plan")
            .with_warnings(warnings))
    }
}
