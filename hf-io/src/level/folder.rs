use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hf_grid::{FloorPlan, Raster, RasterHints};
use hf_level::{FileError, Level, Resolver};
use hf_synth::{Material, Model};
use twox_hash::XxHash3_128;

use super::{LevelFile, textures};
use crate::{Error, heightmap, read_file};

/// Reads the files that a level names, relative to one folder. Each image, recipe and level is read
/// once, so make a new one after files have changed.
#[derive(Debug)]
pub struct Folder {
    base: PathBuf,
    /// Each by its path, and by how it was read.
    images: BTreeMap<(PathBuf, String), Arc<Raster>>,
    plans: BTreeMap<(PathBuf, String), Arc<[FloorPlan]>>,
    levels: BTreeMap<(PathBuf, String), Arc<Level>>,
    textures: BTreeMap<PathBuf, Material>,
    presets: BTreeMap<String, Option<Material>>,
    used: BTreeSet<PathBuf>,
    absent: BTreeSet<PathBuf>,
}

impl Folder {
    /// Paths start from `base`.
    pub fn new(base: impl Into<PathBuf>) -> Self {
        let (images, plans, levels, textures, presets, used) = Default::default();
        Self {
            base: base.into(),
            images,
            plans,
            levels,
            textures,
            presets,
            used,
            absent: BTreeSet::new(),
        }
    }

    /// The files that have been asked for.
    pub fn used(&self) -> impl Iterator<Item = &Path> {
        self.used.iter().map(PathBuf::as_path)
    }

    /// The files that were not there, and would be read if they were, such as a heightmap's `.prj`.
    pub fn absent(&self) -> impl Iterator<Item = &Path> {
        self.absent.iter().map(PathBuf::as_path)
    }

    /// A hash of the contents of the used files that are not levels. With a
    /// [`RegionPlan::hash`](hf_level::RegionPlan::hash) it covers all that a region depends on. Fails
    /// if one cannot be read.
    pub fn content_hash(&self) -> Result<u128, Error> {
        let is_level =
            |path: &&Path| self.levels.contains_key(&(path.to_path_buf(), String::new()));
        let mut hashes = Vec::new();
        // The name of a set of tiles is no file.
        for path in self.used().filter(|path| path.is_file() && !is_level(path)) {
            hashes.extend(path.file_name().unwrap_or_default().to_string_lossy().bytes());
            hashes.extend(XxHash3_128::oneshot(&read_file(path)?).to_le_bytes());
        }
        Ok(XxHash3_128::oneshot(&hashes))
    }

    /// Renders the textures of a level's materials side by side, where a build would ask for them one
    /// at a time. One that fails is left for the build to report.
    #[cfg(feature = "parallel")]
    pub fn preload(&mut self, level: &Level) {
        use rayon::prelude::*;

        let own = level
            .materials
            .iter()
            .filter_map(|(name, def)| def.texture.as_ref().or(def.color.is_none().then_some(name)));
        let listed = level.terrain.iter().flat_map(|terrain| &terrain.materials);
        let names: BTreeSet<_> =
            own.chain(listed.filter(|&name| !level.materials.contains_key(name))).collect();
        let load = |name: &String| {
            let mut folder = Self::new(&self.base);
            match name.contains('.') {
                true => _ = folder.texture(name),
                false => _ = folder.preset(name),
            }
            folder
        };
        for mut loaded in
            Vec::from_iter(names).into_par_iter().with_max_len(1).map(load).collect::<Vec<_>>()
        {
            self.textures.append(&mut loaded.textures);
            self.presets.append(&mut loaded.presets);
            self.used.append(&mut loaded.used);
        }
    }

    fn path(&mut self, file: &str) -> PathBuf {
        // A level typed on Windows has to open everywhere.
        let path = self.base.join(file.replace('\\', "/"));
        self.used.insert(path.clone());
        path
    }
}

/// Reads a file the first time that it is asked for.
fn once<T: ?Sized>(
    known: &mut BTreeMap<(PathBuf, String), Arc<T>>,
    key: (PathBuf, String),
    read: impl FnOnce(&Path) -> Result<Arc<T>, Error>,
) -> Result<Arc<T>, FileError> {
    Ok(Arc::clone(match known.entry(key) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            let path = &new.key().0;
            let value = read(path).map_err(|error| error.in_file(path))?;
            new.insert(value)
        }
    }))
}

impl Resolver for Folder {
    fn level(&mut self, file: &str) -> Result<Arc<Level>, FileError> {
        let key = (self.path(file), String::new());
        once(&mut self.levels, key, |path| Ok(Arc::new(LevelFile::read(path)?.level)))
    }

    fn heightmap(&mut self, file: &str, hints: &RasterHints) -> Result<Arc<Raster>, FileError> {
        let key = (self.path(file), format!("{hints:?}"));
        crate::confine::check(&key.0)?;
        self.used.extend(heightmap::files_of(&key.0));
        self.absent.extend(heightmap::absent_sidecars_of(&key.0));
        once(&mut self.images, key, |path| heightmap::read(path, hints).map(Arc::new))
    }

    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        let key = (self.path(file), "mask".to_owned());
        once(&mut self.images, key, |path| heightmap::read_mask(path).map(Arc::new))
    }

    fn material_map(&mut self, file: &str) -> Result<Vec<Arc<Raster>>, FileError> {
        let path = self.path(file);
        let channels = match &*crate::extension(&path) {
            "png" => crate::png::decode_channels(&read_file(&path)?)
                .map_err(|error| error.in_file(&path))?,
            _ => vec![heightmap::read_mask(&path)?],
        };
        Ok(channels.into_iter().map(Arc::new).collect())
    }

    fn model(&mut self, file: &str) -> Result<Arc<Model>, FileError> {
        let path = self.path(file);
        let beside = |name: &str| {
            self.used.insert(path.with_file_name(name));
            read_file(path.with_file_name(name))
        };
        let model = crate::gltf::decode_model(&read_file(&path)?, beside);
        Ok(Arc::new(model.map_err(|error| error.in_file(&path))?))
    }

    fn style(&mut self, file: &str) -> Result<hf_synth::Kit, FileError> {
        Ok(crate::kit::read_style(self.path(file))?)
    }

    fn plan(&mut self, file: &str) -> Result<Arc<[FloorPlan]>, FileError> {
        let key = (self.path(file), String::new());
        once(&mut self.plans, key, |path| {
            let mut others = Vec::new();
            let layers = crate::plan::read_listing_files(path, &mut others);
            self.used.extend(others);
            layers.map(Arc::from)
        })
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
