use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hf_forge::{Color, FileError, Image, Palette, Resolver};
use hf_grid::nearest_name;

use crate::{Error, UsedFiles, read_file};

const PALETTE: &str = ".palette.yaml";

/// Reads the files that a recipe names, relative to one folder. Each image is read once.
#[derive(Debug)]
pub struct Folder {
    base: PathBuf,
    images: BTreeMap<PathBuf, Arc<Image>>,
    used: UsedFiles,
}

impl Folder {
    /// Paths start from `base`.
    pub fn new(base: impl Into<PathBuf>) -> Self {
        Self { base: base.into(), images: BTreeMap::new(), used: UsedFiles::default() }
    }

    pub(super) fn beside(file: &Path) -> Self {
        Self::new(file.parent().unwrap_or(Path::new("")))
    }

    /// The files that have been asked for.
    pub fn used(&self) -> impl Iterator<Item = &Path> {
        self.used.paths()
    }

    /// The same, as they were then.
    pub fn files(&self) -> &UsedFiles {
        &self.used
    }

    /// The path of a file that is there, or else the name most like it that has one of `endings`.
    fn find(&mut self, what: &str, file: &str, endings: &[&str]) -> Result<PathBuf, Error> {
        // A recipe typed on Windows has to open everywhere.
        let path = self.base.join(file.replace('\\', "/"));
        crate::confine::check(&path)?;
        self.used.note(&path);
        if path.try_exists().unwrap_or(true) {
            return Ok(path);
        }
        let stem = |name: &str| name.strip_suffix(PALETTE).unwrap_or(name).to_owned();
        let entries = Path::new(".").join(path.parent().unwrap_or(&path)).read_dir();
        let names = entries
            .into_iter()
            .flatten()
            .flatten()
            .flat_map(|entry| entry.file_name().into_string());
        let fits =
            |name: &String| endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let names: BTreeSet<_> = names.filter(fits).map(|name| stem(&name)).collect();
        let typed = stem(&path.file_name().unwrap_or_default().to_string_lossy());
        let nearest = nearest_name(&typed, names.iter().map(String::as_str));
        let hint = nearest.map(|name| format!("; the nearest is {name:?}")).unwrap_or_default();
        Err(Error::new(format!("there is no {what} at {}{hint}", path.display())))
    }
}

impl Resolver for Folder {
    fn image(&mut self, file: &str) -> Result<Arc<Image>, FileError> {
        let path = self.find("image", file, &[".png"])?;
        if !self.images.contains_key(&path) {
            let image =
                super::decode_image(&read_file(&path)?).map_err(|error| error.in_file(&path))?;
            self.images.insert(path.clone(), Arc::new(image));
        }
        Ok(Arc::clone(&self.images[&path]))
    }

    /// `name` is the file's path, with or without `.palette.yaml`.
    fn palette(&mut self, name: &str) -> Result<Palette, FileError> {
        let file = [name.strip_suffix(PALETTE).unwrap_or(name), PALETTE].concat();
        let path = self.find("palette", &file, &[PALETTE])?;
        let mut own = Self::beside(&path);
        let palette = super::palette_with(&path, &mut own);
        self.used.include(&own.used);
        Ok(palette?)
    }

    fn colors(&mut self, file: &str) -> Result<Vec<Color>, FileError> {
        let path = self.find("list of colours", file, &[".gpl", ".hex"])?;
        Ok(crate::colors::read(path)?.into_iter().map(Color::from).collect())
    }
}
