use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hf_grid::{Cell, CellRect};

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

/// What an engine has to patch after an update of a [`LiveScene`](crate::LiveScene).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// Nodes by name, for their meshes, materials and places.
    pub meshes: Delta<String>,
    /// Nodes by name, for their colliders. Painting changes none.
    pub colliders: Delta<String>,
    /// Objects by ID.
    pub objects: Delta<String>,
    /// Chunks of instances, by their scatter's ID and their index in its
    /// [`Instances`](hf_brush::Instances).
    pub instances: Delta<(String, Cell)>,
    /// Rectangles of the terrain's samples that hold every changed height and hole.
    pub heights: Vec<CellRect>,
    /// Rectangles of the terrain's samples that hold every changed material weight.
    pub weights: Vec<CellRect>,
    /// Whether the scene has caught up with the document.
    pub is_done: bool,
}

/// For each key that has been touched, whether it existed at first, and whether it does now.
pub(super) struct Log<K>(BTreeMap<K, [bool; 2]>);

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

    fn take(&mut self) -> Delta<K> {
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

/// What has not been reported yet. It outlasts an update that fails.
#[derive(Default)]
pub(super) struct News {
    pub meshes: Log<String>,
    pub colliders: Log<String>,
    pub objects: Log<String>,
    pub instances: Log<(String, Cell)>,
    pub heights: Vec<CellRect>,
    pub weights: Vec<CellRect>,
}

impl News {
    pub fn take(&mut self, is_done: bool) -> Update {
        Update {
            meshes: self.meshes.take(),
            colliders: self.colliders.take(),
            objects: self.objects.take(),
            instances: self.instances.take(),
            heights: std::mem::take(&mut self.heights),
            weights: std::mem::take(&mut self.weights),
            is_done,
        }
    }
}
