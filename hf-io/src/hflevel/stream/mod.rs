//! Keeps only the regions near one place in memory.

mod contents;

mod unseen;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};

use hf_grid::{Cell, CellRect, Layer, LayerStack};

use super::pending::{self, Pending};
use super::{Dialect, HfLevel, MISSING, Storage, StoredFile, container, write};
use crate::{Access, Error};
use contents::Regions;
use unseen::Logs;

const DEFAULT_REGION_SIZE: u32 = 512;
const MAX_RADIUS: u32 = 32;

/// What a move did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Streamed {
    /// The regions that came into memory, nearest first.
    pub loaded: Vec<Cell>,
    /// The regions that left it.
    pub unloaded: Vec<Cell>,
    /// Each region that could not be read, and is left out; that could not be written, and stays; or
    /// whose file is missing, and which is loaded empty.
    pub errors: Vec<Error>,
}

/// Streams a level's cells, paint and heights, a region at a time, in and out of its layers.
///
/// It finds changes itself, and saves before it lets a changed region go. Each save is whole, so whatever
/// fails or is interrupted, the storage holds the level as it was at one moment.
///
/// Cells can be filled, erased and painted and heights set anywhere, loaded or not. A tool that reads
/// what is there, such as a bucket, a sculpting brush or an undo, sees only what is loaded, so call
/// [`Self::load_area`] first. Partitions, openings and holes are in the index, and always loaded. Keep
/// each layer's chunk size, and don't reuse a removed layer's name.
///
/// ```
/// use hf_grid::{Layer, LayerStack};
/// use hf_io::hflevel::{HfLevel, MemoryStorage, RegionManager};
///
/// let mut layers = LayerStack::new();
/// let id = layers.add(Layer::new("ground"))?;
/// let mut world = RegionManager::create(HfLevel::new(layers), MemoryStorage::default())?.with_radius(1);
/// world.move_to([0, 0]);
/// world.layers_mut()[id].fill([5, 7], true);
///
/// assert!(world.move_to([9000, 0]).unloaded.contains(&[0, 0]));
/// assert!(world.layers()[id].cells().is_empty());
/// world.move_to([0, 0]);
/// assert!(world.layers()[id].cells().contains([5, 7]));
/// world.save()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RegionManager<S> {
    level: HfLevel,
    storage: S,
    regions: Regions,
    radius: u32,
    budget: u64,
    /// Each with a hash of what its file holds, or `None` if that is nothing.
    loaded: BTreeMap<Cell, Option<u64>>,
    /// What the regions near by took when they were last loaded.
    sizes: BTreeMap<Cell, u64>,
    /// The regions that the index lists but that have no file. They stay listed until they get one.
    missing: BTreeSet<Cell>,
    /// The regions whose files may be out of date, since a save of them did not finish.
    pending: Pending,
    /// What the storage is known to hold as its index.
    index: Option<Vec<u8>>,
    /// Empty but during a call. Between calls the layers have them.
    logs: Logs,
}

/// Why a region did not come in.
enum NotLoaded {
    Unreadable(Error),
    Damaged(Error),
}

impl From<NotLoaded> for Error {
    fn from(why: NotLoaded) -> Self {
        let (NotLoaded::Unreadable(error) | NotLoaded::Damaged(error)) = why;
        error
    }
}

impl<S: Storage> RegionManager<S> {
    /// Reads a level's index. No region is loaded until the first move.
    ///
    /// Fails if the level keeps its cells in the index, or its regions are no multiple of 32 cells
    /// wide. Pass such a level to [`Self::create`].
    pub fn open(mut storage: S) -> Result<Self, Error> {
        let path = storage.path(StoredFile::Index);
        let bytes =
            storage.read(StoredFile::Index)?.ok_or_else(|| Error::new("there is no such file"));
        let index = bytes.map_err(|error| error.in_file(&path))?;
        let (mut level, pending) =
            HfLevel::decode_index(&index, &Access::default().with_limits(storage.limits()))
                .map_err(|error| error.in_file(&path))?;
        let is_bare = |(_, layer): (_, &Layer)| {
            layer.cells().is_empty()
                && layer.heightmap().is_none_or(|map| map.stored_areas().is_empty())
        };
        let regions = level.region_size.and_then(Regions::new);
        let regions = regions.filter(|_| level.layers.iter().all(is_bare));
        let regions = regions.ok_or_else(|| {
            Error::new("to be streamed, its cells must all be in regions of a multiple of 32 cells")
                .in_file(path)
        })?;
        let listed = BTreeSet::from_iter(level.regions.iter().flatten().copied());
        let stored = storage.regions()?.into_iter().chain(pending.0.keys().copied()).collect();
        Logs::default().attach(&mut level);
        Ok(Self {
            level,
            storage,
            regions,
            radius: 2,
            budget: 256 << 20,
            loaded: BTreeMap::new(),
            sizes: BTreeMap::new(),
            missing: &listed - &stored,
            pending,
            index: Some(index),
            logs: Logs::default(),
        })
    }

    /// Replaces what the storage holds with a whole level, and opens that. Its regions have 512 cells a
    /// side, or its own number rounded up to a multiple of 32.
    pub fn create(mut level: HfLevel, mut storage: S) -> Result<Self, Error> {
        level.region_size = Some(
            level.region_size.unwrap_or(DEFAULT_REGION_SIZE).next_multiple_of(write::REGION_CHUNK),
        );
        pending::replace_all(level.encode(Dialect::Exact)?, &mut storage)?;
        Self::open(storage)
    }

    /// Sets how many regions to keep on each side of the centre's: 2 by default, and at most 32.
    pub fn with_radius(self, regions: u32) -> Self {
        Self { radius: regions.min(MAX_RADIUS), ..self }
    }

    /// Sets the most bytes that loaded regions may take: 256 MiB by default. Past that the farthest are
    /// left out, but never the centre's.
    pub fn with_memory_budget(self, bytes: u64) -> Self {
        Self { budget: bytes, ..self }
    }

    /// The layers, with what is loaded of them.
    pub fn layers(&self) -> &LayerStack {
        &self.level.layers
    }

    /// The layers, to edit or to mesh. Loading and unloading mark their chunks as dirty.
    pub fn layers_mut(&mut self) -> &mut LayerStack {
        &mut self.level.layers
    }

    /// Where the files are.
    pub fn storage_mut(&mut self) -> &mut S {
        &mut self.storage
    }

    /// The regions that are in memory.
    pub fn loaded(&self) -> impl Iterator<Item = Cell> {
        self.loaded.keys().copied()
    }

    /// About the bytes that they take.
    pub fn loaded_bytes(&self) -> u64 {
        self.loaded().map(|region| self.regions.bytes(&self.level, region)).sum()
    }

    /// Loads the regions round a cell, and lets the others go.
    pub fn move_to(&mut self, cell: Cell) -> Streamed {
        self.unlogged(|this| this.keep_round(cell))
    }

    /// Loads every region that has any of these cells, until the next move. Fails if one cannot be read,
    /// or if they are more than 65 by 65.
    pub fn load_area(&mut self, cells: CellRect) -> Result<(), Error> {
        let mut wanted = BTreeSet::new();
        for (_, layer) in self.level.layers.iter() {
            let regions = cells.chunks(self.regions.side(layer));
            regions.check(u64::from(2 * MAX_RADIUS + 1).pow(2)).map_err(Error::new)?;
            wanted.extend(regions.cells());
        }
        self.unlogged(|this| wanted.into_iter().try_for_each(|region| Ok(this.load(region)?)))
    }

    /// Writes the changed regions and the index, all or none. Only a region whose file is damaged is
    /// left out, and gives an error. Nothing is written on drop.
    pub fn save(&mut self) -> Result<(), Error> {
        self.unlogged(Self::store_all)?.map_or(Ok(()), Err)
    }

    /// Runs work whose writes to the layers are not the user's.
    fn unlogged<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.logs = Logs::detach(&mut self.level);
        for &region in self.loaded.keys() {
            self.logs.forget(self.regions, &self.level, region);
        }
        write::pin_bases(&mut self.level);
        let result = work(self);
        std::mem::take(&mut self.logs).attach(&mut self.level);
        result
    }

    fn keep_round(&mut self, cell: Cell) -> Streamed {
        let (mut streamed, before) = (Streamed::default(), BTreeSet::from_iter(self.loaded()));
        let centres = self.regions.under(&self.level, cell);
        let mut near = BTreeSet::new();
        for &centre @ [x, z] in &centres {
            let around = CellRect::from(centre).grown(self.radius).cells();
            near.extend(around.map(|at| ((at[0] - x).pow(2) + (at[1] - z).pow(2), at)));
        }
        let wanted: BTreeSet<Cell> = near.iter().map(|&(_, region)| region).collect();
        self.sizes.retain(|region, _| wanted.contains(region));
        let mut held = self.held();
        held.difference(&wanted)
            .for_each(|&region| streamed.errors.extend(self.let_go(region).err()));

        let (mut bytes, mut seen) = (0, BTreeSet::new());
        held = self.held();
        for (_, region) in near.into_iter().filter(|&(_, region)| seen.insert(region)) {
            let fits = |bytes: u64, size: u64| {
                centres.contains(&region) || bytes.saturating_add(size) <= self.budget
            };
            let (is_worth_loading, budget) =
                (fits(bytes, self.sizes.get(&region).copied().unwrap_or(0)), self.budget);
            if is_worth_loading || held.contains(&region) {
                if let Err(error) = self.load(region) {
                    streamed.errors.push(error.into());
                    continue;
                }
                self.sizes.insert(region, self.regions.bytes(&self.level, region));
            }
            bytes += self.sizes.get(&region).copied().unwrap_or(0);
            if bytes > budget && !centres.contains(&region) && self.loaded.contains_key(&region) {
                streamed.errors.extend(self.let_go(region).err());
            }
            streamed.loaded.extend(
                (self.loaded.contains_key(&region) && !before.contains(&region)).then_some(region),
            );
        }
        for &region in streamed.loaded.iter().filter(|region| self.missing.contains(*region)) {
            streamed
                .errors
                .push(Error::new(MISSING).in_file(self.storage.path(StoredFile::Region(region))));
        }
        streamed.unloaded =
            before.into_iter().filter(|region| !self.loaded.contains_key(region)).collect();
        streamed
    }

    /// The regions that are loaded, or have been written to though they are not.
    fn held(&mut self) -> BTreeSet<Cell> {
        let written = self.logs.regions(self.regions, &self.level);
        self.regions.occupied(&self.level).into_iter().chain(written).chain(self.loaded()).collect()
    }

    /// False for one that is held only for a partition, or since a neighbour's heights share its memory.
    fn is_in_use(&self, region: Cell) -> bool {
        self.loaded.contains_key(&region)
            || !self.logs.edits(self.regions, &self.level, region).is_empty()
    }

    /// What the layers hold of a region, as JSON, and its hash.
    fn contents(&self, region: Cell) -> Result<(Option<Vec<u8>>, Option<u64>), Error> {
        let json = write::region(&self.level, region, self.regions.chunks(region))?;
        let mut hasher = DefaultHasher::new();
        let hash = json.as_ref().map(|json| (hasher.write(json), hasher.finish()).1);
        Ok((json, hash))
    }

    /// A failure changes nothing.
    fn load(&mut self, region: Cell) -> Result<(), NotLoaded> {
        if self.loaded.contains_key(&region) {
            return Ok(());
        }
        let (file, mut hash) = (StoredFile::Region(region), None);
        let path = self.storage.path(file);
        let bytes =
            self.pending.0.get(&region).cloned().map_or_else(|| self.storage.read(file), Ok);
        if let Some(bytes) = bytes.map_err(|error| NotLoaded::Unreadable(error.in_file(&path)))? {
            let edits = self.logs.edits(self.regions, &self.level, region);
            self.regions.clear(&mut self.level, region);
            let stored =
                self.level.add_region_at(Some(region), &bytes).and_then(|()| self.contents(region));
            if stored.is_err() {
                self.forget(region);
            }
            edits.apply(&mut self.level);
            hash = stored.map_err(|error| NotLoaded::Damaged(error.in_file(&path)))?.1;
        }
        self.loaded.insert(region, hash);
        self.logs.forget(self.regions, &self.level, region);
        Ok(())
    }

    /// Returns the error of a damaged region that had to be left out, if there is one.
    fn store_all(&mut self) -> Result<Option<Error>, Error> {
        let (mut hashes, mut damage) = (Vec::new(), None);
        let mut held = self.held();
        held.retain(|&region| self.is_in_use(region));
        for region in held {
            match self.load(region) {
                Err(NotLoaded::Unreadable(error)) => return Err(error),
                Err(NotLoaded::Damaged(error)) => damage = damage.or(Some(error)),
                Ok(()) => {
                    let (json, hash) = self.contents(region)?;
                    if self.loaded[&region] != hash || self.pending.0.contains_key(&region) {
                        self.pending.0.insert(
                            region,
                            json.map(|json| container::packed(&json, self.storage.limits()))
                                .transpose()?,
                        );
                        hashes.push((region, hash));
                    }
                }
            }
        }
        let pending = &self.pending;
        let mut listed = &BTreeSet::from_iter(self.storage.regions()?) | &self.missing;
        listed.retain(|region| !pending.0.contains_key(region));
        listed
            .extend(pending.0.iter().filter(|(_, file)| file.is_some()).map(|(region, _)| region));
        let index = container::packed(
            &write::index(&self.level, &Vec::from_iter(listed))?,
            self.storage.limits(),
        )?;

        // A write that fails may have happened or not, so until all have succeeded no index is known.
        let is_same_index = self.index.take().is_some_and(|old| old == index);
        let is_one_write = usize::from(!is_same_index) + pending.0.len() <= 1;
        if !is_one_write {
            pending.commit(&index, &mut self.storage)?;
        }
        pending.write_regions(&mut self.storage)?;
        if !(is_one_write && is_same_index) {
            self.storage.write(StoredFile::Index, index.clone())?;
        }
        self.missing.retain(|region| !self.pending.0.contains_key(region));
        self.loaded.extend(hashes);
        (self.pending, self.index) = (Pending::default(), Some(index));
        Ok(damage)
    }

    fn let_go(&mut self, region: Cell) -> Result<(), Error> {
        if !self.is_in_use(region) {
            self.forget(region);
            return Ok(());
        }
        self.load(region)?;
        if self.loaded[&region] != self.contents(region)?.1 || self.pending.0.contains_key(&region)
        {
            let path = self.storage.path(StoredFile::Region(region));
            self.store_all().map_err(|error| error.in_file(path))?;
        }
        self.forget(region);
        Ok(())
    }

    fn forget(&mut self, region: Cell) {
        self.regions.clear(&mut self.level, region);
        self.level.kept.regions.remove(&region);
        self.loaded.remove(&region);
    }
}
