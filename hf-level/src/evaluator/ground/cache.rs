//! Tiles as they were after a step, kept within a budget.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::Version;
use super::patch::Patch;
use crate::ground::TileData;

/// What an entry takes besides its samples.
const OVERHEAD: usize = 192;

#[derive(Clone)]
pub(super) enum Kept {
    Whole(Arc<TileData>),
    /// It needs the version before it.
    Patch(Arc<Patch>),
}

impl Kept {
    fn bytes(&self) -> usize {
        OVERHEAD
            + match self {
                Self::Whole(sheet) => sheet.bytes(),
                Self::Patch(patch) => patch.bytes(),
            }
    }
}

/// The entry with the least worth goes first. Worth is the work that an entry saves, on top of the
/// worth of the latest to go, so that one that is never used again does go in the end.
#[derive(Default)]
pub(super) struct Cache {
    pub budget: usize,
    pub bytes: usize,
    entries: FxHashMap<Version, (Kept, Worth)>,
    by_worth: BTreeMap<Worth, Version>,
    floor: u64,
    count: u64,
}

/// With a count that settles ties.
type Worth = (u64, u64);

impl Cache {
    pub fn get(&self, version: Version) -> Option<&Kept> {
        self.entries.get(&version).map(|entry| &entry.0)
    }

    /// Adds an entry, or renews its worth.
    pub fn insert(&mut self, version: Version, kept: Kept, work: u64) {
        self.remove(version);
        self.count += 1;
        let worth = (self.floor.saturating_add(work), self.count);
        self.bytes += kept.bytes();
        self.by_worth.insert(worth, version);
        self.entries.insert(version, (kept, worth));
        self.trim();
    }

    pub fn remove(&mut self, version: Version) {
        if let Some((kept, worth)) = self.entries.remove(&version) {
            self.bytes -= kept.bytes();
            self.by_worth.remove(&worth);
        }
    }

    pub fn trim(&mut self) {
        while let Some((&(worth, _), &version)) = self.by_worth.first_key_value()
            && self.bytes > self.budget
        {
            self.floor = worth;
            self.remove(version);
        }
    }
}
