//! What an evaluation has changed in its scene.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, CellRect, LayerId};

use crate::ground::Channel;

#[derive(Default)]
pub(crate) struct Changes {
    /// Whether the terrain has come, gone, or been laid out anew.
    pub new_terrain: bool,
    /// Whether the terrain's materials have changed.
    pub terrain_look: bool,
    pub ground: Vec<(Channel, CellRect)>,
    /// The tiles whose cuts have changed.
    pub cuts: Vec<Cell>,
    /// Where the solids that carve floors have.
    pub carved: Vec<crate::extent::Extent>,
    /// Where buildings and cuts have come or gone, which shade the ground and the solids round them.
    pub shaded: Vec<crate::extent::Extent>,
    /// Where floors and connectors have changed, in view or not.
    pub floor_areas: Vec<crate::extent::Extent>,
    pub water: bool,
    /// Whether any layer or connector may have changed. The layers themselves know where.
    pub floors: bool,
    /// The layers whose materials may have changed.
    pub restyled: BTreeSet<LayerId>,
    /// By ID, each with whether it still has the same pieces.
    pub buildings: BTreeMap<String, bool>,
    pub objects: Log<String>,
    pub instances: Log<(String, Cell)>,
}

/// What an update did to one kind of thing. Each key is in at most one list, and each list is in order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delta<K> {
    /// What is new.
    pub added: Vec<K>,
    /// What differs from what it was.
    pub changed: Vec<K>,
    /// What is gone.
    pub removed: Vec<K>,
}

impl<K> Delta<K> {
    /// Whether nothing happened.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.removed.is_empty()
    }

    /// What was added or changed, and so has to be read again.
    pub fn fresh(&self) -> impl Iterator<Item = &K> {
        self.added.iter().chain(&self.changed)
    }
}

/// For each key that has been touched, whether it existed at first, and whether it does now.
pub(crate) struct Log<K>(BTreeMap<K, [bool; 2]>);

impl<K> Default for Log<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord> Log<K> {
    pub fn note(&mut self, key: K, existed: bool, exists: bool) {
        match self.0.entry(key) {
            Entry::Occupied(mut known) => known.get_mut()[1] = exists,
            Entry::Vacant(vacant) => _ = vacant.insert([existed, exists]),
        }
    }

    /// Notes the key if its value differs.
    pub fn compare<V: PartialEq>(
        &mut self,
        key: impl FnOnce() -> K,
        old: Option<V>,
        new: Option<V>,
    ) {
        if old != new {
            self.note(key(), old.is_some(), new.is_some());
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.keys()
    }

    pub fn take(&mut self) -> Delta<K> {
        let mut delta = Delta { added: Vec::new(), changed: Vec::new(), removed: Vec::new() };
        for (key, state) in std::mem::take(&mut self.0) {
            match state {
                [false, true] => delta.added.push(key),
                [true, true] => delta.changed.push(key),
                [true, false] => delta.removed.push(key),
                [false, false] => {}
            }
        }
        delta
    }
}
