//! What a folder has read for a level, so that it reads nothing twice.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hf_grid::{FloorPlan, Raster};
use hf_level::{HeightImage, Level};
use hf_synth::Material;

use crate::{Cache, Error, UsedFiles};

#[derive(Default)]
pub(super) struct Loaded {
    /// Each by its path, and by how it was read.
    pub images: BTreeMap<(PathBuf, String), Arc<Raster>>,
    pub height_images: BTreeMap<(PathBuf, String), Arc<dyn HeightImage>>,
    pub plans: BTreeMap<(PathBuf, String), Arc<[FloorPlan]>>,
    pub levels: BTreeMap<(PathBuf, String), Arc<Level>>,
    pub textures: BTreeMap<PathBuf, Material>,
    pub presets: BTreeMap<String, Option<Material>>,
    /// For each file that was asked for, it and all that were read along with it.
    pub families: BTreeMap<PathBuf, UsedFiles>,
    pub cache: Option<Cache>,
    /// The bytes of a heightmap that may be in memory, if not the usual number.
    pub image_memory: Option<u64>,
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
