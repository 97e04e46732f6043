use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, CellRect, GroundQueries, HeightSource, InvalidValue, Undoable};
use rustc_hash::FxHashMap;

use super::Instance;
use crate::area::{Extent, ground_extent};
use crate::{Area, BrushError};

/// A chunk as `[z, x]`, so that maps keep chunks row by row.
type Key = [i32; 2];

/// Instances grouped into square chunks, with undo and a record of the chunks that changed.
///
/// Exclusions are applied here, after scattering, so they never move the instances that remain.
///
/// ```
/// use hf_brush::{Area, Instances, Scatter};
/// use hf_grid::{Heightfield, Seed, GroundQueries};
///
/// let (ground, clearing) = (Heightfield::default(), Area::circle([0.0, 0.0], 10.0)?);
/// let mut trees = Instances::default();
/// trees.extend(Scatter::new(Seed::new(1), 0.1)?.place(&ground, Area::circle([0.0, 0.0], 30.0)?, ())?);
/// assert!(trees.erase(&ground, clearing)? > 20);
///
/// trees.follow(&Heightfield::flat(5.0)?, Area::everywhere());
/// assert!(trees.iter().all(|tree| tree.position()[1] == 5.0));
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Instances {
    chunk_size: f32,
    /// Each list is in order of ID, and none is empty.
    chunks: BTreeMap<Key, Vec<Instance>>,
    journal: Option<BTreeMap<Key, Vec<Instance>>>,
    changed: BTreeSet<Key>,
}

impl Default for Instances {
    /// Chunks of 64 m.
    fn default() -> Self {
        Self { chunk_size: 64.0, chunks: BTreeMap::new(), journal: None, changed: BTreeSet::new() }
    }
}

impl PartialEq for Instances {
    fn eq(&self, other: &Self) -> bool {
        self.chunk_size == other.chunk_size && self.chunks == other.chunks
    }
}

impl Instances {
    /// An empty set whose chunks are from 1 m to 100 km a side.
    pub fn new(chunk_size: f32) -> Result<Self, InvalidValue> {
        let chunk_size = InvalidValue::check("chunk size", chunk_size, 1.0..=1e5, "m")?;
        Ok(Self { chunk_size, ..Self::default() })
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.chunks.values().map(Vec::len).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Every instance, in the order of [`chunks`](Self::chunks).
    pub fn iter(&self) -> impl Iterator<Item = &Instance> {
        self.chunks.values().flatten()
    }

    /// The chunks that hold anything, row by row, each with its instances in order of ID.
    pub fn chunks(&self) -> impl Iterator<Item = (Cell, &[Instance])> {
        self.chunks.iter().map(|(&[z, x], list)| ([x, z], &list[..]))
    }

    /// The instances of one chunk, in order of ID.
    pub fn chunk(&self, [x, z]: Cell) -> &[Instance] {
        self.chunks.get(&[z, x]).map_or(&[], |list| list)
    }

    /// Replaces the contents of `chunks` with those changed since the last call, row by row.
    pub fn take_changes(&mut self, chunks: &mut Vec<Cell>) {
        chunks.clear();
        chunks.extend(std::mem::take(&mut self.changed).into_iter().map(|[z, x]| [x, z]));
    }

    /// Removes the instances that `keep` refuses, and returns how many that was.
    pub fn retain(&mut self, mut keep: impl FnMut(&Instance) -> bool) -> usize {
        let keys: Vec<Key> = self.chunks.keys().copied().collect();
        keys.into_iter().map(|key| self.edit(key, |list| list.retain(&mut keep))).sum()
    }

    /// Removes the instances of one chunk, and returns how many that was.
    pub fn clear_chunk(&mut self, [x, z]: Cell) -> usize {
        self.edit([z, x], Vec::clear)
    }

    /// Removes one instance, and returns whether it was there. It searches every chunk.
    pub fn erase_id(&mut self, id: u64) -> bool {
        let holds = |list: &[Instance]| list.binary_search_by_key(&id, Instance::id).is_ok();
        let key = self.chunks.iter().find(|(_, list)| holds(list)).map(|(&key, _)| key);
        key.is_some_and(|key| {
            self.edit(key, |list| list.retain(|instance| instance.id() != id)) > 0
        })
    }

    /// Removes the instances in an area, seen from above, and returns how many that was. A weight
    /// below 1 removes that share of them. The ground is read only by the area's filter. Fails if a
    /// material filter has no materials.
    pub fn erase(
        &mut self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Result<usize, BrushError> {
        area.check_materials()?;
        let filter = |instance: &Instance| match area.is_filtered() {
            false => 1.0,
            true => {
                ground.surface_at(instance.place()).map_or(0.0, |at| area.filter_point(ground, &at))
            }
        };
        let mut erased = 0;
        for pass in area.passes(ground_extent(ground)) {
            let stays = |instance: &Instance| {
                let weight = pass.weight_at(instance.place().map(f64::from));
                weight == 0.0 || instance.seed.mix(super::ERASE).unit() >= weight * filter(instance)
            };
            for key in self.keys_in(pass.clipped(ANYWHERE)) {
                erased += self.edit(key, |list| list.retain(stays));
            }
        }
        Ok(erased)
    }

    /// Removes the instances that are less than `metres` from any of `others`, seen from above, and
    /// returns how many that was. Fails unless the distance is from 0.05 to 100,000.
    pub fn avoid(&mut self, others: &Instances, metres: f32) -> Result<usize, InvalidValue> {
        let metres = InvalidValue::check("distance to avoid", metres, 0.05..=1e5, "m")?;
        let mut near = FxHashMap::<Cell, Vec<[f32; 2]>>::default();
        for place in others.iter().map(Instance::place) {
            near.entry(cell_of(place.map(f64::from), metres)).or_default().push(place);
        }
        Ok(self.retain(|instance| {
            let place = instance.place();
            let cells = CellRect::from(cell_of(place.map(f64::from), metres)).grown(1).cells();
            let mut rivals = cells.filter_map(|cell| near.get(&cell)).flatten();
            rivals.all(|&other| glam::Vec2::from(place).distance(other.into()) >= metres)
        }))
    }

    /// Stands the instances in an area on the ground as it is now. Those with no ground under them
    /// stay as they are. Filters are not run again; to do that, scatter again.
    pub fn follow(&mut self, ground: &(impl HeightSource + ?Sized), area: Area) {
        for pass in area.passes(ground_extent(ground)) {
            for key in self.keys_in(pass.clipped(ANYWHERE)) {
                self.edit(key, |list| {
                    for instance in
                        list.iter_mut().filter(|i| pass.weight_at(i.place().map(f64::from)) > 0.0)
                    {
                        ground.surface_at(instance.place()).inspect(|at| instance.stand_on(at));
                    }
                });
            }
        }
    }

    /// Moves each instance to the height that `height` gives for it, if that is a finite one.
    pub fn set_heights(&mut self, mut height: impl FnMut(&Instance) -> Option<f32>) {
        for key in Vec::from_iter(self.chunks.keys().copied()) {
            self.edit(key, |list| {
                for instance in list {
                    let new = height(instance).filter(|new| new.is_finite());
                    instance.position[1] = new.unwrap_or(instance.position[1]);
                }
            });
        }
    }

    fn keys_in(&self, extent: Option<Extent>) -> Vec<Key> {
        let Some(extent) = extent else { return Vec::new() };
        let [[left, top], [right, bottom]] = extent.map(|corner| cell_of(corner, self.chunk_size));
        let rows = self.chunks.range([top, left]..=[bottom, right]).map(|(&key, _)| key);
        rows.filter(|[_, x]| (left..=right).contains(x)).collect()
    }

    /// Changes one chunk's list, and returns by how many it shrank.
    fn edit(&mut self, key: Key, change: impl FnOnce(&mut Vec<Instance>)) -> usize {
        let old = self.chunks.remove(&key).unwrap_or_default();
        let mut new = old.clone();
        change(&mut new);
        let removed = old.len().saturating_sub(new.len());
        if new != old {
            self.changed.insert(key);
            if let Some(journal) = &mut self.journal {
                journal.entry(key).or_insert(old);
            }
        }
        if !new.is_empty() {
            self.chunks.insert(key, new);
        }
        removed
    }
}

const ANYWHERE: Extent = [[f64::MIN; 2], [f64::MAX; 2]];

#[inline]
pub(super) fn cell_of([x, z]: [f64; 2], size: f32) -> Cell {
    let cell = |v: f64| (v / f64::from(size)).floor() as i32;
    [cell(x), cell(z)]
}

/// An instance replaces any of the same ID in its chunk, so scattering twice doubles nothing.
impl Extend<Instance> for Instances {
    fn extend<I: IntoIterator<Item = Instance>>(&mut self, instances: I) {
        let mut added = FxHashMap::<Cell, Vec<Instance>>::default();
        for instance in instances {
            added
                .entry(cell_of(instance.place().map(f64::from), self.chunk_size))
                .or_default()
                .push(instance);
        }
        for ([x, z], mut added) in added {
            self.edit([z, x], |list| {
                added.reverse();
                added.append(list);
                added.sort_by_cached_key(Instance::id);
                added.dedup_by_key(|instance| instance.id());
                added.shrink_to_fit();
                *list = added;
            });
        }
    }
}

/// What one recording changed in [`Instances`]. It holds only the chunks that changed.
#[derive(Clone)]
pub struct InstancesPatch(BTreeMap<Key, Vec<Instance>>);

impl Undoable for Instances {
    type Patch = InstancesPatch;

    fn begin(&mut self) {
        self.journal.get_or_insert_default();
    }

    fn finish(&mut self) -> Option<InstancesPatch> {
        let mut journal = self.journal.take()?;
        journal.retain(|&[z, x], old| old != self.chunk([x, z]));
        (!journal.is_empty()).then_some(InstancesPatch(journal))
    }

    fn swap(&mut self, patch: &mut InstancesPatch) {
        for (&key, other) in &mut patch.0 {
            self.edit(key, |list| std::mem::swap(list, other));
        }
    }
}

impl std::fmt::Debug for InstancesPatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("InstancesPatch").finish_non_exhaustive()
    }
}
