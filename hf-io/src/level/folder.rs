use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hf_grid::Raster;
use hf_level::{FileError, Level, Resolver};
use hf_synth::{Material, Model};

use super::{LevelFile, textures};
use crate::{Error, read_file};

/// Reads the files that a level names, relative to one folder. Each image, recipe and level is read
/// once, so make a new one after files have changed.
#[derive(Debug)]
pub struct Folder {
    base: PathBuf,
    images: BTreeMap<(&'static str, PathBuf), Arc<Raster>>,
    levels: BTreeMap<PathBuf, Arc<Level>>,
    textures: BTreeMap<PathBuf, Material>,
    presets: BTreeMap<String, Option<Material>>,
    used: BTreeSet<PathBuf>,
}

impl Folder {
    /// Paths start from `base`.
    pub fn new(base: impl Into<PathBuf>) -> Self {
        let (images, levels, textures, presets, used) = Default::default();
        Self { base: base.into(), images, levels, textures, presets, used }
    }

    /// The files that have been asked for.
    pub fn used(&self) -> impl Iterator<Item = &Path> {
        self.used.iter().map(PathBuf::as_path)
    }

    fn path(&mut self, file: &str) -> PathBuf {
        // A level typed on Windows has to open everywhere.
        let path = self.base.join(file.replace('\\', "/"));
        self.used.insert(path.clone());
        path
    }

    fn image(
        &mut self,
        role: &'static str,
        file: &str,
        read: impl FnOnce(&Path) -> Result<Raster, Error>,
    ) -> Result<Arc<Raster>, FileError> {
        let key = (role, self.path(file));
        if !self.images.contains_key(&key) {
            let image = read(&key.1).map_err(|error| error.in_file(&key.1))?;
            self.images.insert(key.clone(), Arc::new(image));
        }
        Ok(Arc::clone(&self.images[&key]))
    }
}

impl Resolver for Folder {
    fn level(&mut self, file: &str) -> Result<Arc<Level>, FileError> {
        let path = self.path(file);
        if !self.levels.contains_key(&path) {
            self.levels.insert(path.clone(), Arc::new(LevelFile::read(&path)?.level));
        }
        Ok(Arc::clone(&self.levels[&path]))
    }

    fn heightmap(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.image("heightmap", file, |path| crate::read_heightmap(path))
    }

    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.image("mask", file, |path| crate::read_mask(path))
    }

    fn model(&mut self, file: &str) -> Result<Arc<Model>, FileError> {
        Ok(Arc::new(crate::gltf::read_model(self.path(file))?))
    }

    fn style(&mut self, file: &str) -> Result<hf_synth::Kit, FileError> {
        Ok(crate::kit::read_style(self.path(file))?)
    }

    fn plan(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.image("plan", file, |path| crate::png::decode_plan(&read_file(path)?))
    }

    fn texture(&mut self, file: &str) -> Result<Material, FileError> {
        let path = self.path(file);
        if !self.textures.contains_key(&path) {
            self.textures.insert(path.clone(), textures::of_file(&path, &mut self.used)?);
        }
        Ok(self.textures[&path].clone())
    }

    fn preset(&mut self, name: &str) -> Option<Material> {
        self.presets.entry(name.to_owned()).or_insert_with(|| textures::of_preset(name)).clone()
    }
}
