use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hf_grid::{FloorPlan, Raster, RasterHints};
use hf_level::{FileError, Level, Resolver};
use hf_synth::{Material, Model};
use twox_hash::XxHash3_128;

use super::{LevelFile, textures};
use crate::{Cache, Error, UsedFiles, heightmap, read_file};

/// Reads the files that a level names, relative to one folder. Each image, recipe and level is read
/// once, so make a new one after files have changed.
#[derive(Debug, Default)]
pub struct Folder {
    base: PathBuf,
    /// Each by its path, and by how it was read.
    images: BTreeMap<(PathBuf, String), Arc<Raster>>,
    plans: BTreeMap<(PathBuf, String), Arc<[FloorPlan]>>,
    levels: BTreeMap<(PathBuf, String), Arc<Level>>,
    textures: BTreeMap<PathBuf, Material>,
    presets: BTreeMap<String, Option<Material>>,
    used: UsedFiles,
    /// For each file that was asked for, it and all that were read along with it.
    families: BTreeMap<PathBuf, UsedFiles>,
    cache: Option<Cache>,
}

impl Folder {
    /// Paths start from `base`.
    pub fn new(base: impl Into<PathBuf>) -> Self {
        Self { base: base.into(), ..Self::default() }
    }

    /// Keeps the textures that it renders in a cache, or in none.
    pub fn set_cache(&mut self, cache: Option<Cache>) {
        self.cache = cache;
    }

    /// The files that have been read.
    pub fn used(&self) -> impl Iterator<Item = &Path> {
        self.used.paths().filter(|path| path.is_file())
    }

    /// Every file that has been read or looked for, as it was then.
    pub fn files(&self) -> &UsedFiles {
        &self.used
    }

    /// The same, to note the level's own file in.
    pub fn files_mut(&mut self) -> &mut UsedFiles {
        &mut self.used
    }

    /// A hash of the contents of the used files that are not levels. With a
    /// [`RegionPlan::hash`](hf_level::RegionPlan::hash) it covers all that a region depends on.
    pub fn content_hash(&self) -> u128 {
        let is_level = |path: &Path| self.levels.contains_key(&(path.to_owned(), String::new()));
        let families = self.families.iter().filter(|(path, _)| !is_level(path));
        let hashes = families
            .flat_map(|(_, family)| family.hashes())
            .map(|(_, hash)| hash.unwrap_or(0).to_le_bytes());
        XxHash3_128::oneshot(Vec::from_iter(hashes).as_flattened())
    }

    /// Renders the textures of a level's materials side by side, given the feature `parallel`, where a build would ask for them one
    /// at a time. One that fails is left for the build to report.
    pub fn preload(&mut self, level: &Level) {
        let own = level
            .materials
            .iter()
            .filter_map(|(name, def)| def.texture.as_ref().or(def.color.is_none().then_some(name)));
        let listed = level.terrain.iter().flat_map(|terrain| &terrain.materials);
        let names: BTreeSet<_> =
            own.chain(listed.filter(|&name| !level.materials.contains_key(name))).collect();
        let load = |name: &String| {
            let mut folder = Self { cache: self.cache.clone(), ..Self::new(&self.base) };
            match name.contains('.') {
                true => _ = folder.texture(name),
                false => _ = folder.preset(name),
            }
            folder
        };
        #[cfg(feature = "parallel")]
        let loaded: Vec<_> = {
            use rayon::prelude::*;
            Vec::from_iter(names).into_par_iter().with_max_len(1).map(load).collect()
        };
        #[cfg(not(feature = "parallel"))]
        let loaded: Vec<_> = names.into_iter().map(load).collect();
        for mut loaded in loaded {
            self.textures.append(&mut loaded.textures);
            self.presets.append(&mut loaded.presets);
            self.families.append(&mut loaded.families);
            self.used.include(&loaded.used);
        }
    }

    /// Runs `read` on a file's path. It notes any other file in the family before it reads that.
    fn read<T>(
        &mut self,
        file: &str,
        read: impl FnOnce(&mut Self, &Path, &mut UsedFiles) -> Result<T, Error>,
    ) -> Result<T, FileError> {
        // A level typed on Windows has to open everywhere.
        let path = self.base.join(file.replace('\\', "/"));
        let mut family = self.families.remove(&path).unwrap_or_default();
        family.note_as_in(&path, &self.used);
        let result = read(self, &path, &mut family).map_err(|error| error.in_file(&path));
        self.used.include(&family);
        self.families.insert(path, family);
        Ok(result?)
    }
}

/// Reads a file the first time that it is asked for in this way.
fn once<T: ?Sized>(
    known: &mut BTreeMap<(PathBuf, String), Arc<T>>,
    (path, way): (&Path, &str),
    read: impl FnOnce() -> Result<Arc<T>, Error>,
) -> Result<Arc<T>, Error> {
    Ok(Arc::clone(match known.entry((path.to_owned(), way.to_owned())) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(read()?),
    }))
}

impl Resolver for Folder {
    fn level(&mut self, file: &str) -> Result<Arc<Level>, FileError> {
        self.read(file, |this, path, _| {
            once(&mut this.levels, (path, ""), || Ok(Arc::new(LevelFile::read(path)?.level)))
        })
    }

    fn heightmap(&mut self, file: &str, hints: &RasterHints) -> Result<Arc<Raster>, FileError> {
        self.read(file, |this, path, family| {
            once(&mut this.images, (path, &format!("{hints:?}")), || {
                crate::confine::check(path)?;
                let others = heightmap::files_of(path)
                    .into_iter()
                    .chain(heightmap::absent_sidecars_of(path));
                others.for_each(|other| family.note(other));
                heightmap::read(path, hints).map(Arc::new)
            })
        })
    }

    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.read(file, |this, path, _| {
            once(&mut this.images, (path, "mask"), || heightmap::read_mask(path).map(Arc::new))
        })
    }

    fn material_map(&mut self, file: &str) -> Result<Vec<Arc<Raster>>, FileError> {
        let channels = self.read(file, |_, path, _| match &*crate::extension(path) {
            "png" => crate::png::decode_channels(&read_file(path)?),
            _ => Ok(vec![heightmap::read_mask(path)?]),
        });
        Ok(channels?.into_iter().map(Arc::new).collect())
    }

    fn model(&mut self, file: &str) -> Result<Arc<Model>, FileError> {
        self.read(file, |_, path, family| {
            let beside = |name: &str| {
                family.note(path.with_file_name(name));
                read_file(path.with_file_name(name))
            };
            crate::gltf::decode_model(&read_file(path)?, beside).map(Arc::new)
        })
    }

    fn style(&mut self, file: &str) -> Result<hf_synth::Kit, FileError> {
        self.read(file, |_, path, _| crate::kit::read_style(path))
    }

    fn plan(&mut self, file: &str) -> Result<Arc<[FloorPlan]>, FileError> {
        self.read(file, |this, path, family| {
            once(&mut this.plans, (path, ""), || {
                crate::plan::read_listing_files(path, &mut |other| family.note(other))
                    .map(Arc::from)
            })
        })
    }

    fn texture(&mut self, file: &str) -> Result<Material, FileError> {
        self.read(file, |this, path, family| {
            if !this.textures.contains_key(path) {
                this.textures
                    .insert(path.to_owned(), textures::of_file(path, family, this.cache.as_ref())?);
            }
            Ok(this.textures[path].clone())
        })
    }

    fn preset(&mut self, name: &str) -> Option<Material> {
        let render = || textures::of_preset(name, self.cache.as_ref());
        self.presets.entry(name.to_owned()).or_insert_with(render).clone()
    }
}
