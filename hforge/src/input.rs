//! Opens whatever file the user names as a scene.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::CommandFactory;
use hf_io::Error;
use hf_io::hflevel::HfLevel;
use hf_io::level::{Folder, LevelFile};
use hf_level::document::{FloorDef, FloorEdit, Heightmap, Plan, Spacing, TerrainDef, TerrainEdit};
use hf_level::{Level, Resolver, Scene};

/// A file, and what it cannot say about itself.
#[derive(clap::Args)]
pub struct Input {
    /// A level (.yaml, .json), a HammerForge .hflevel, or an image (.png, .exr)
    #[arg(value_name = "INPUT")]
    pub path: PathBuf,
    /// Read a PNG as a floor plan, whose dark pixels are floor, and not as a heightmap
    #[arg(long = "as", value_name = "KIND", value_parser = ["plan"])]
    role: Option<String>,
    /// The metres of a heightmap's 0 and of its full scale [default: 0,100 for PNG]
    #[arg(long, value_name = "MIN,MAX", value_parser = pair::<f32>, allow_hyphen_values = true, conflicts_with = "role")]
    range: Option<[f32; 2]>,
    /// The metres between an image's pixels [default: 1]
    #[arg(long, value_name = "METRES")]
    spacing: Option<f32>,
}

/// Reads two values with a comma between them.
pub fn pair<T: FromStr>(text: &str) -> Result<[T; 2], &'static str> {
    let parsed = text
        .split_once(',')
        .and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    parsed.ok_or("expected two numbers with a comma between them")
}

/// Ends the program as clap does for bad usage.
pub fn bad_usage(message: &str) -> ! {
    crate::Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Level,
    HfLevel,
    Heightmap,
    Plan,
}

pub struct Opened {
    pub scene: Scene,
    pub warnings: Vec<Error>,
}

impl Input {
    pub fn kind(&self) -> Result<Kind, Error> {
        let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
        let kind = match extension.to_str() {
            Some("yaml" | "yml" | "json") => Kind::Level,
            Some("hflevel") => Kind::HfLevel,
            Some("png" | "exr") if self.role.is_some() => return Ok(Kind::Plan),
            Some("png" | "exr") => return Ok(Kind::Heightmap),
            _ => {
                return Err(Error::new("expected a .yaml, .json, .hflevel, .png or .exr file")
                    .in_file(&self.path));
            }
        };
        if self.role.is_some() || self.range.is_some() || self.spacing.is_some() {
            bad_usage(
                "--as, --range and --spacing are for images, and a level has its own keys for them",
            );
        }
        Ok(kind)
    }

    /// Builds the scene, and prints its warnings. Even if that fails, it adds the input and the files
    /// that it got as far as naming to `files`.
    pub fn open(&self, files: &mut Vec<PathBuf>) -> Result<Opened, Error> {
        files.push(self.path.clone());
        let opened = match self.kind()? {
            Kind::Level => {
                let file = LevelFile::read(&self.path)?;
                let mut folder = file.folder();
                let scene = file.build_watched(&mut folder, crate::progress::bar("Applying edits"));
                files.extend(folder.used().map(Path::to_owned));
                let scene = scene?;
                Opened { warnings: file.locate(&scene.warnings), scene }
            }
            Kind::HfLevel => {
                let level = HfLevel::read(&self.path)?;
                let connectors = level.connectors();
                Opened {
                    scene: Scene::from_layers(level.layers, connectors),
                    warnings: level.warnings,
                }
            }
            kind => self.open_image(kind)?,
        };

        opened.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(opened)
    }

    /// Builds the level that holds just this image, with its first pixel at the origin.
    fn open_image(&self, kind: Kind) -> Result<Opened, Error> {
        let mut folder = Folder::new(self.path.parent().unwrap_or(Path::new("")));
        let file = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let blame = |message: &str| Error::new(message).in_file(&self.path);
        let mut level = Level::default();
        if kind == Kind::Plan {
            folder.plan(&file).map_err(Error::new)?;
            let (mut plan, mut floor) = (Plan::default(), FloorDef::default());
            plan.file = Some(file);
            (floor.id, floor.cell, floor.edits) =
                (Some("plan".into()), self.spacing, vec![FloorEdit::Plan(plan)]);
            level.floors.push(floor);
        } else {
            let [width, depth] = folder
                .heightmap(&file)
                .map_err(Error::new)?
                .size()
                .map(|pixels| (pixels - 1) as f32);
            if width.min(depth) < 1.0 {
                return Err(blame("a heightmap needs at least 2 by 2 pixels"));
            }
            let spacing = hf_grid::InvalidValue::check(
                "--spacing",
                self.spacing.unwrap_or(1.0),
                0.001..=1e5,
                "m",
            );
            let spacing = spacing.unwrap_or_else(|error| bad_usage(&error.to_string()));
            let (mut edit, mut terrain) = (Heightmap::default(), TerrainDef::default());
            (edit.file, edit.range) = (file, self.range);
            terrain.bounds = Some([0.0, 0.0, width * spacing, depth * spacing]);
            (terrain.spacing, terrain.edits) =
                (Some(Spacing::Both(spacing)), vec![TerrainEdit::Heightmap(edit)]);
            level.terrain = Some(terrain);
        }
        let scene = level.build(&mut folder).map_err(|problem| blame(&problem.message))?;
        let reword =
            |warning: &hf_level::Problem| match (warning.message.contains("changes nothing"), kind)
            {
                (true, Kind::Plan) => blame("it has no dark pixels, so there is no floor"),
                (true, _) => blame("all its heights are 0; if it is a floor plan, add --as plan"),
                (false, _) => blame(&warning.message),
            };
        let warnings = scene.warnings.iter().map(reword).collect();
        Ok(Opened { scene, warnings })
    }
}
