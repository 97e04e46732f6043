//! The one type that supplies a document's files.
//!
//! It has two traits, because `hf-forge` and `hf-level` each work without the other, and each one's
//! `Resolver` gives that crate's own types.

#[cfg(feature = "level")]
mod house_textures;
#[cfg(feature = "level")]
mod level_files;
#[cfg(feature = "level")]
mod loaded;
#[cfg(feature = "level")]
pub(crate) mod pictures;
#[cfg(feature = "level")]
mod textures;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hf_forge::recipe::PaletteDef;
use hf_forge::{Color, FileError, Image, Palette};
use hf_grid::nearest_name;

use crate::forge::{Source, decode_image};
use crate::{Access, Error, UsedFiles};

const PALETTE: &str = ".palette.yaml";

/// Reads the files that a level or a recipe names, relative to one folder. It is the `Resolver` of both
/// `hf-level` and `hf-forge`. Each image, recipe and level is read once, so make a new one after files
/// have changed.
#[derive(Debug, Default)]
pub struct Folder {
    base: PathBuf,
    access: Access,
    used: UsedFiles,
    decals: BTreeMap<PathBuf, Arc<Image>>,
    #[cfg(feature = "level")]
    loaded: loaded::Loaded,
}

impl Folder {
    /// Paths start from `base`. It has the default [`Access`].
    pub fn new(base: impl Into<PathBuf>) -> Self {
        Self::new_with(base, &Access::default())
    }

    /// Like [`Self::new`], within `access`. A level that is built from it has those limits.
    pub fn new_with(base: impl Into<PathBuf>, access: &Access) -> Self {
        let used = UsedFiles::new(access.clone());
        Self { base: base.into(), access: access.clone(), used, ..Self::default() }
    }

    /// For the files that this one names.
    pub fn beside(file: impl AsRef<Path>, access: &Access) -> Self {
        Self::new_with(file.as_ref().parent().unwrap_or(Path::new("")), access)
    }

    /// Its limits, and where it may read. A bake also writes within it.
    pub fn access(&self) -> &Access {
        &self.access
    }

    /// The files that have been read.
    pub fn used(&self) -> impl Iterator<Item = &Path> {
        self.used.paths().filter(|path| self.access.is_file(path))
    }

    /// Every file that has been read or looked for, as it was then.
    pub fn files(&self) -> &UsedFiles {
        &self.used
    }

    /// The same, to note the document's own file in.
    pub fn files_mut(&mut self) -> &mut UsedFiles {
        &mut self.used
    }

    fn path_of(&self, file: &str) -> PathBuf {
        // A document typed on Windows has to open everywhere.
        self.base.join(file.replace('\\', "/"))
    }

    /// Reads a palette whose paths start from here.
    pub(crate) fn read_own_palette(&mut self, path: &Path) -> Result<Palette, Error> {
        let source = Source::read(path, &self.access)?;
        source
            .parse::<PaletteDef>("palette")?
            .resolve(self)
            .map_err(|problem| source.locate(&problem))
    }

    /// The path of a file that is there, or else the name most like it that has one of `endings`.
    fn find(&mut self, what: &str, file: &str, endings: &[&str]) -> Result<PathBuf, Error> {
        let path = self.path_of(file);
        self.access.check(&path)?;
        self.used.note(&path);
        let may_be_on_disk = self.access.is_on_disk() && path.try_exists().unwrap_or(true);
        if may_be_on_disk || self.access.is_file(&path) {
            return Ok(path);
        }
        let stem = |name: &str| name.strip_suffix(PALETTE).unwrap_or(name).to_owned();
        let names = self.access.names_in(path.parent().unwrap_or(&path)).into_iter();
        let fits =
            |name: &String| endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let names: BTreeSet<_> = names.filter(fits).map(|name| stem(&name)).collect();
        let typed = stem(&path.file_name().unwrap_or_default().to_string_lossy());
        let nearest = nearest_name(&typed, names.iter().map(String::as_str));
        let hint = nearest.map(|name| format!("; the nearest is {name:?}")).unwrap_or_default();
        Err(Error::new(format!("there is no {what} at {}{hint}", path.display())))
    }
}

impl hf_forge::Resolver for Folder {
    fn image(&mut self, file: &str) -> Result<Arc<Image>, FileError> {
        let path = self.find("image", file, &[".png"])?;
        if !self.decals.contains_key(&path) {
            let image =
                decode_image(&self.access.read(&path)?).map_err(|error| error.in_file(&path))?;
            self.decals.insert(path.clone(), Arc::new(image));
        }
        Ok(Arc::clone(&self.decals[&path]))
    }

    /// `name` is the file's path, with or without `.palette.yaml`.
    fn palette(&mut self, name: &str) -> Result<Palette, FileError> {
        let file = [name.strip_suffix(PALETTE).unwrap_or(name), PALETTE].concat();
        let path = self.find("palette", &file, &[PALETTE])?;
        let mut own = Self::beside(&path, &self.access);
        let palette = own.read_own_palette(&path);
        self.used.include(&own.used);
        Ok(palette?)
    }

    fn colors(&mut self, file: &str) -> Result<Vec<Color>, FileError> {
        let path = self.find("list of colours", file, &[".gpl", ".hex"])?;
        Ok(crate::colors::read_with(path, &self.access)?.into_iter().map(Color::from).collect())
    }
}
