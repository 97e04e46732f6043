//! The floor paint of the HammerForge plugin for Godot: `.hflevel` files and their `.hfr` regions.
//!
//! Plain and compressed files are read, with heights as 8-bit PNG, as compressed floats, as noise,
//! and as sculpted chunks. The format is also how to save layers and heightfields of your own.

mod container;
mod encoded;
mod heights;
mod kept;
mod layers;
mod own;
mod pending;
mod region_names;
mod save;
mod schema;
mod storage;
mod stream;
#[cfg(feature = "level")]
mod to_level;
mod write;
mod write_heights;
mod write_layer;

pub use encoded::{Dialect, Encoded};
pub use storage::{DirectoryStorage, MemoryStorage, Storage, StoredFile};
pub use stream::{RegionManager, Streamed};
#[cfg(feature = "level")]
pub use to_level::Converted;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hf_grid::{LayerStack, Limit, Limits};
use hf_synth::{Connector, ConnectorKind, ConnectorStyle, find_connectors};

use crate::{Access, Error};
use kept::Kept;
use pending::Pending;
use region_names::{region_files, region_name, region_of};
use schema::{LevelFile, RegionFile, Settings};

const MISSING: &str = "the level lists this region, but its file is missing, so it is empty";

/// What a HammerForge level holds of floor paint.
#[derive(Debug)]
#[non_exhaustive]
pub struct HfLevel {
    /// The paint layers, named by the plugin's IDs.
    pub layers: LayerStack,
    /// What the file holds that is not read, and region files that are missing.
    pub warnings: Vec<Error>,
    auto_connectors: Option<ConnectorStyle>,
    /// The regions that the index lists, if the cells are kept in regions.
    regions: Option<Vec<[i32; 2]>>,
    region_size: Option<u32>,
    kept: Kept,
    /// The regions that the index itself held, so that their files are out of date.
    superseded: BTreeSet<[i32; 2]>,
    access: Access,
}

impl HfLevel {
    /// A level of these layers, to save.
    pub fn new(layers: LayerStack) -> Self {
        Self {
            layers,
            warnings: Vec::new(),
            auto_connectors: None,
            regions: None,
            region_size: None,
            kept: Kept::default(),
            superseded: BTreeSet::new(),
            access: Access::default(),
        }
    }

    /// Sets the limits within which it is written, and where it may be saved. One that was read has
    /// those that it was read with.
    pub fn with_access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// Reads a level, and every region in the `.hfregions` folder beside it.
    /// If the file is missing and the plugin's `.previous` backup is there, that is read. Fails if it
    /// cannot be read, is not valid or is past a limit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_with(path, &Access::default())
    }

    /// Like [`Self::read`], within `access`.
    pub fn read_with(path: impl AsRef<Path>, access: &Access) -> Result<Self, Error> {
        let path = path.as_ref();
        let backup = path.with_added_extension("previous");
        let file = if !path.exists() && backup.exists() { &backup } else { path };
        let mut level =
            Self::decode_with(&access.read(file)?, access).map_err(|error| error.in_file(file))?;
        if file != path {
            level.warnings.push(Error::new("the level is missing, so this backup was read"));
        }
        level.read_regions(&path.with_extension("hfregions"))?;
        level.warnings = level.warnings.into_iter().map(|warning| warning.in_file(file)).collect();
        Ok(level)
    }

    /// The files that [`Self::read`] reads or looks for, and the folder of the regions.
    pub fn files_of(path: impl AsRef<Path>, access: &Access) -> Vec<PathBuf> {
        let (path, folder) = (path.as_ref(), path.as_ref().with_extension("hfregions"));
        let regions = region_files(&folder, access).unwrap_or_default();
        [path.to_owned(), path.with_added_extension("previous"), folder]
            .into_iter()
            .chain(regions)
            .collect()
    }

    /// Reads the bytes of an `.hflevel`. If it keeps its cells in regions, pass those to
    /// [`Self::add_region`]. Fails if it is damaged or past a limit.
    ///
    /// ```
    /// let file = br#"HFLEVEL1
    /// {"version": 1, "state": {"paint_layers": [
    ///     {"id": "layer_0", "chunk_size": 2, "chunks": [{"cx": -1, "cy": 0, "bits": [9]}]}
    /// ]}}"#;
    /// let level = hf_io::hflevel::HfLevel::decode(file)?;
    /// let (_, layer) = level.layers.iter().next().unwrap();
    /// assert_eq!(layer.cells().iter().collect::<Vec<_>>(), [[-2, 0], [-1, 1]]);
    /// # Ok::<(), hf_io::Error>(())
    /// ```
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_with(bytes, &Access::default())
    }

    /// Like [`Self::decode`], within `access`.
    pub fn decode_with(bytes: &[u8], access: &Access) -> Result<Self, Error> {
        let (mut level, pending) = Self::decode_index(bytes, access)?;
        for (region, bytes) in pending.0 {
            bytes.iter().try_for_each(|bytes| level.add_region_at(Some(region), bytes))?;
            level.superseded.insert(region);
        }
        Ok(level)
    }

    /// Also gives the regions that an interrupted save has left in the index.
    fn decode_index(bytes: &[u8], access: &Access) -> Result<(Self, Pending), Error> {
        let limits = access.limits();
        let (LevelFile { settings, state }, mut keys) = container::parse(bytes, limits)?;
        let pending = Pending::take(&mut keys)?;
        let (mut layers, mut kept) = (LayerStack::new(), Kept::new(keys));
        if limits.is_passed(Limit::Layers, state.paint_layers.len()) {
            let what = format!("{} layers are", state.paint_layers.len());
            return Err(Error::past_limit(what, Limit::Layers, limits).within("state.paint_layers"));
        }
        for (index, def) in (0..).zip(&state.paint_layers) {
            let added = layers::build(def, &settings, limits).and_then(|(layer, base)| {
                kept.layers.entry(def.id().to_owned()).or_default().base = base;
                layers.add(layer).map_err(Error::new)
            });
            let id =
                added.map_err(|error| error.within(format_args!("state.paint_layers[{index}]")))?;
            if index == state.paint_active_layer.0 {
                layers.set_active(id);
            }
        }
        let unread = [
            ("brushes", &state.brushes),
            ("entities", &state.entities),
            ("paint_connectors", &state.paint_connectors),
        ];
        let warnings =
            unread.into_iter().filter(|(_, list)| !list.is_empty()).map(|(key, list)| {
                Error::new(format!(
                    "only floor paint is read, so these {} are left out of a bake",
                    list.len()
                ))
                .within(format_args!("state.{key}"))
            });
        let index = &state.terrain_regions;
        let streams = settings.region_streaming_enabled
            || index.region_size_cells.is_some()
            || !index.regions.is_empty();
        let size = index
            .region_size_cells
            .or(settings.region_size_cells)
            .map_or(512, |size| size.0.max(64) as u32);
        let level = Self {
            layers,
            kept,
            access: access.clone(),
            superseded: BTreeSet::new(),
            region_size: streams.then_some(size),
            warnings: warnings.collect(),
            auto_connectors: connector_style(&settings)
                .map_err(|error| Error::new(error).within("settings"))?,
            regions: streams
                .then(|| index.regions.iter().map(|region| [region.x.0, region.y.0]).collect()),
        };
        Ok((level, pending))
    }

    /// Adds the cells of an `.hfr` to their layers. Those of unknown layers are skipped, as the plugin
    /// does. Fails if it is damaged or past a limit.
    pub fn add_region(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.add_region_at(None, bytes)
    }

    fn add_region_at(&mut self, at: Option<[i32; 2]>, bytes: &[u8]) -> Result<(), Error> {
        let (region, keys): (RegionFile, _) = container::parse(bytes, self.limits())?;
        let at = at.or(region.region_id.map(|id| id.map(|c| c.0)));
        if at.is_some_and(|at| self.superseded.contains(&at)) {
            return Ok(());
        }
        self.kept.add_region(at, keys);
        for (index, def) in region.layers.iter().enumerate() {
            if let Some(id) = self.layers.find(def.id()) {
                layers::paint(&mut self.layers[id], def, self.access.limits())
                    .map_err(|error| error.within(format_args!("layers[{index}]")))?;
            }
        }
        Ok(())
    }

    /// The ramps and stairs that the level's settings ask to have found.
    pub fn connectors(&self) -> Vec<Connector> {
        self.auto_connectors
            .map(|style| find_connectors(&self.layers, style, &[]))
            .unwrap_or_default()
    }

    fn limits(&self) -> Limits {
        self.access.limits()
    }

    /// Regions are found by their file names. The index only tells which should be there.
    fn read_regions(&mut self, folder: &Path) -> Result<(), Error> {
        let Some(listed) = self.regions.take() else { return Ok(()) };
        let files = region_files(folder, &self.access)?;
        for file in &files {
            self.add_region_at(region_of(file), &self.access.read(file)?)
                .map_err(|error| error.in_file(file))?;
        }
        let found = files.iter().filter_map(|file| region_of(file));
        let found: BTreeSet<_> = found.chain(self.superseded.iter().copied()).collect();
        for region in listed.into_iter().filter(|region| !found.contains(region)) {
            self.warnings.push(Error::new(MISSING).in_file(folder.join(region_name(region))));
        }
        Ok(())
    }
}

fn connector_style(settings: &Settings) -> Result<Option<ConnectorStyle>, hf_grid::InvalidValue> {
    if !settings.bake_auto_connectors {
        return Ok(None);
    }
    let kind = match settings.bake_connector_mode.0 {
        1 => ConnectorKind::Stairs,
        2 => ConnectorKind::ByRise,
        _ => ConnectorKind::Ramp,
    };
    let width = settings.bake_connector_width.map_or(2, |width| width.0.max(1) as u32);
    let step = settings.bake_connector_stair_height.unwrap_or(0.25).max(0.01);
    ConnectorStyle::default().with_kind(kind).with_width(width)?.with_step_height(step).map(Some)
}
