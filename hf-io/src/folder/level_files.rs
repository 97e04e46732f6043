//! The files that a level names.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use hf_grid::{FloorPlan, Limits, Raster, RasterHints};
use hf_level::{FileError, Level, Resolver, ResultStore};
use hf_synth::{Material, Model};
use twox_hash::XxHash3_128;

use super::loaded::once;
use super::{Folder, pictures, textures};
use crate::heightmap::Image;
use crate::{Access, Cache, Error, UsedFiles, heightmap, yaml};

impl Folder {
    /// Sets the bytes that a terrain's heightmap, a mask or a material map may take in memory, at 4 for
    /// each value. The rest is decoded into a temporary file, and read from there by window. It is 65 MiB
    /// by default.
    pub fn set_image_memory(&mut self, bytes: u64) {
        self.loaded.image_memory = Some(bytes);
    }

    /// Keeps the textures that it renders, and the results of erosions, in a cache, or in none.
    pub fn set_cache(&mut self, cache: Option<Cache>) {
        self.loaded.cache = cache;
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
            let mut folder = Self::new_with(&self.base, &self.access);
            folder.set_cache(self.loaded.cache.clone());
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
        for mut other in loaded {
            self.loaded.textures.append(&mut other.loaded.textures);
            self.loaded.presets.append(&mut other.loaded.presets);
            self.loaded.families.append(&mut other.loaded.families);
            self.used.include(&other.used);
        }
    }

    /// Runs `read` on a file's path. It notes any other file in the family before it reads that.
    fn read<T>(
        &mut self,
        file: &str,
        read: impl FnOnce(&mut Self, &Path, &mut UsedFiles) -> Result<T, Error>,
    ) -> Result<T, FileError> {
        let path = self.path_of(file);
        let mut family = self
            .loaded
            .families
            .remove(&path)
            .unwrap_or_else(|| UsedFiles::new(self.access.clone()));
        family.note_as_in(&path, &self.used);
        let result = read(self, &path, &mut family).map_err(|error| error.in_file(&path));
        self.used.include(&family);
        self.loaded.families.insert(path, family);
        result.map_err(Error::into_file_error)
    }
}

impl ResultStore for Cache {
    fn get(&self, key: u128) -> Option<Vec<u8>> {
        Cache::get(self, key)
    }

    fn put(&self, key: u128, bytes: &[u8]) {
        Cache::put(self, key, bytes);
    }
}

impl Resolver for Folder {
    fn limits(&self) -> Limits {
        self.access.limits()
    }

    fn fingerprint(&mut self, file: &str) -> Option<u128> {
        let family = self.loaded.families.get(&self.path_of(file))?;
        let hashes = family.hashes().map(|(_, hash)| hash.unwrap_or(0).to_le_bytes());
        Some(XxHash3_128::oneshot(Vec::from_iter(hashes).as_flattened()))
    }

    fn store(&self) -> Option<Arc<dyn ResultStore>> {
        Some(Arc::new(self.loaded.cache.clone()?))
    }

    fn level(&mut self, file: &str) -> Result<Arc<Level>, FileError> {
        self.read(file, |this, path, _| {
            once(&mut this.loaded.levels, (path, ""), || {
                yaml::parse_with(&this.access.read(path)?, "level", this.access.limits())
                    .map(Arc::new)
            })
        })
    }

    fn heightmap(&mut self, file: &str, hints: &RasterHints) -> Result<Arc<Raster>, FileError> {
        self.read(file, |this, path, family| {
            once(&mut this.loaded.images, (path, &format!("{hints:?}")), || {
                note_heightmap(path, &this.access, family)?;
                heightmap::read_with(path, hints, &this.access).map(Arc::new)
            })
        })
    }

    fn height_image(&mut self, file: &str, hints: &RasterHints) -> Result<Image, FileError> {
        self.read(file, |this, path, family| {
            let rooms = this.loaded.rooms(&this.access);
            once(&mut this.loaded.height_images, (path, &format!("{hints:?}")), || {
                note_heightmap(path, &this.access, family)?;
                rooms.lend(|room| heightmap::read_by_window(path, hints, &this.access, room))
            })
        })
    }

    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.read(file, |this, path, _| {
            once(&mut this.loaded.images, (path, "mask"), || {
                heightmap::read_mask_with(path, &this.access).map(Arc::new)
            })
        })
    }

    fn mask_image(&mut self, file: &str) -> Result<Image, FileError> {
        self.read(file, |this, path, _| {
            let rooms = this.loaded.rooms(&this.access);
            once(&mut this.loaded.height_images, (path, "mask"), || {
                rooms.lend(|room| heightmap::read_mask_by_window(path, &this.access, room))
            })
        })
    }

    fn material_map(&mut self, file: &str) -> Result<Vec<Arc<Raster>>, FileError> {
        let channels =
            self.read(file, |this, path, _| heightmap::read_channels(path, &this.access));
        Ok(channels?.into_iter().map(Arc::new).collect())
    }

    fn material_images(&mut self, file: &str) -> Result<Vec<Image>, FileError> {
        self.read(file, |this, path, _| {
            let rooms = this.loaded.rooms(&this.access);
            let channels = once(&mut this.loaded.material_maps, (path, ""), || {
                rooms
                    .lend(|room| heightmap::read_channels_by_window(path, &this.access, room))
                    .map(Arc::from)
            });
            Ok(channels?.to_vec())
        })
    }

    fn model(&mut self, file: &str) -> Result<Arc<Model>, FileError> {
        self.read(file, |this, path, family| {
            let beside = |name: &str| {
                family.note(path.with_file_name(name));
                this.access.read(path.with_file_name(name))
            };
            crate::gltf::decode_model_with(&this.access.read(path)?, beside, this.access.limits())
                .map(Arc::new)
        })
    }

    fn style(&mut self, file: &str) -> Result<hf_synth::Kit, FileError> {
        self.read(file, |this, path, _| crate::kit::read_style_with(path, &this.access))
    }

    fn plan(&mut self, file: &str) -> Result<Arc<[FloorPlan]>, FileError> {
        self.read(file, |this, path, family| {
            once(&mut this.loaded.plans, (path, ""), || {
                crate::plan::read_listing_files(path, &this.access, &mut |other| family.note(other))
                    .map(Arc::from)
            })
        })
    }

    fn texture(&mut self, file: &str) -> Result<Material, FileError> {
        self.read(file, |this, path, family| {
            if !this.loaded.textures.contains_key(path) {
                this.loaded.textures.insert(
                    path.to_owned(),
                    textures::of_file(path, &this.access, family, this.loaded.cache.as_ref())?,
                );
            }
            Ok(this.loaded.textures[path].clone())
        })
    }

    fn roughness_with_metal(
        &mut self,
        roughness: Option<&[u8]>,
        metallic: Option<&[u8]>,
    ) -> Result<Arc<[u8]>, FileError> {
        pictures::roughness_with_metal(roughness, metallic).map_err(Error::into_file_error)
    }

    fn with_green_flipped(&mut self, normals: &[u8]) -> Result<Arc<[u8]>, FileError> {
        pictures::with_green_flipped(normals).map_err(Error::into_file_error)
    }

    fn lightened(&mut self, texture: &Arc<[u8]>) -> Option<Material> {
        let known = self.loaded.lightened.entry(XxHash3_128::oneshot(texture));
        known.or_insert_with(|| textures::lightened(texture, self.loaded.cache.as_ref())).clone()
    }

    fn preset(&mut self, name: &str) -> Option<Material> {
        let render = || textures::of_preset(name, self.loaded.cache.as_ref());
        self.loaded.presets.entry(name.to_owned()).or_insert_with(render).clone()
    }
}

/// Notes its tiles, and the files beside them that are there or would count if they were.
fn note_heightmap(path: &Path, access: &Access, family: &mut UsedFiles) -> Result<(), Error> {
    access.check(path)?;
    let others = heightmap::files_within(path, access)
        .into_iter()
        .chain(heightmap::possible_sidecars(path, access));
    others.for_each(|other| family.note(other));
    Ok(())
}
