//! What a folder has read for a level, so that it reads nothing twice.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hf_grid::{FloorPlan, Raster};
use hf_level::Level;
use hf_synth::Material;

use crate::heightmap::{Image, Room};
use crate::{Access, Cache, Error, UsedFiles};

/// Enough for 4,097² pixels.
const IMAGE_MEMORY: u64 = 65 << 20;

#[derive(Default)]
pub(super) struct Loaded {
    /// Each by its path, and by how it was read.
    pub images: BTreeMap<(PathBuf, String), Arc<Raster>>,
    pub height_images: BTreeMap<(PathBuf, String), Image>,
    pub material_maps: BTreeMap<(PathBuf, String), Arc<[Image]>>,
    pub plans: BTreeMap<(PathBuf, String), Arc<[FloorPlan]>>,
    pub levels: BTreeMap<(PathBuf, String), Arc<Level>>,
    pub textures: BTreeMap<PathBuf, Material>,
    pub presets: BTreeMap<String, Option<Material>>,
    /// By the hash of the texture that each was made from.
    pub lightened: BTreeMap<u128, Option<Material>>,
    /// For each file that was asked for, it and all that were read along with it.
    pub families: BTreeMap<PathBuf, UsedFiles>,
    pub cache: Option<Cache>,
    /// The bytes of an image that may be in memory, if not the usual number.
    pub image_memory: Option<u64>,
}

/// Where the values of images are kept.
pub(super) struct Rooms {
    memory: u64,
    cache: Option<Cache>,
}

impl Rooms {
    /// Lends `read` the room for one image.
    pub fn lend<T>(&self, read: impl FnOnce(&mut Room) -> T) -> T {
        // The system's own folder for such files is often in memory, so the cache's comes first.
        let make_file = || {
            let cached = self.cache.as_ref().and_then(|cache| cache.temporary_file().ok());
            cached.map_or_else(tempfile::tempfile, Ok)
        };
        read(&mut Room::new(self.memory, &make_file))
    }
}

impl Loaded {
    pub fn rooms(&self, access: &Access) -> Rooms {
        // Where files are supplied, there may be no disk to spill to.
        let usual = if access.is_on_disk() { IMAGE_MEMORY } else { u64::MAX };
        Rooms { memory: self.image_memory.unwrap_or(usual), cache: self.cache.clone() }
    }
}

impl std::fmt::Debug for Loaded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loaded").field("files", &self.families.keys()).finish_non_exhaustive()
    }
}

/// Reads a file the first time that it is asked for in this way.
pub(super) fn once<T: ?Sized>(
    known: &mut BTreeMap<(PathBuf, String), Arc<T>>,
    (path, way): (&Path, &str),
    read: impl FnOnce() -> Result<Arc<T>, Error>,
) -> Result<Arc<T>, Error> {
    Ok(Arc::clone(match known.entry((path.to_owned(), way.to_owned())) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(read()?),
    }))
}
