//! Results that are kept from one process to the next, under hashes of what they were made from.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use hf_synth::Mesh;
use twox_hash::XxHash3_128;

use crate::ResultStore;
use crate::hash::checksum;

/// Where a [`Scene`](crate::Scene) keeps its costly meshes, so that the scene of a changed level need only
/// make those that differ. It never changes a result. By default it keeps nothing.
///
/// ```
/// use std::{collections::BTreeMap, sync::{Arc, Mutex}};
/// use hf_level::{Level, Memo, NoFiles, ResultStore, document::TerrainDef};
///
/// #[derive(Default)]
/// struct InMemory(Mutex<BTreeMap<u128, Vec<u8>>>);
///
/// impl ResultStore for InMemory {
///     fn get(&self, key: u128) -> Option<Vec<u8>> {
///         self.0.lock().unwrap().get(&key).cloned()
///     }
///     fn put(&self, key: u128, bytes: &[u8]) {
///         self.0.lock().unwrap().insert(key, bytes.to_vec());
///     }
/// }
///
/// let mut scene = Level::new().terrain(TerrainDef::new()).build(&mut NoFiles)?;
/// scene.set_max_error(Some(0.1))?;
/// scene.memo = Memo::new(Arc::new(InMemory::default()));
/// let (made, recalled) = (scene.nodes(), scene.nodes());
/// assert_eq!(made, recalled);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Memo(Option<Arc<dyn ResultStore>>);

impl std::fmt::Debug for Memo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memo").field("has_store", &self.has_store()).finish()
    }
}

impl Memo {
    /// One that keeps results in a store.
    pub fn new(store: Arc<dyn ResultStore>) -> Self {
        Self(Some(store))
    }

    /// Whether it keeps anything.
    pub fn has_store(&self) -> bool {
        self.0.is_some()
    }

    /// The place of one result. `kind` tells it from results of other sorts, and `inputs` must give the hasher
    /// all that it is made from. That is called only if there is a store.
    pub fn slot(&self, kind: &str, inputs: impl FnOnce(&mut dyn Hasher)) -> MemoSlot<'_> {
        MemoSlot(self.0.as_deref().map(|store| {
            let mut hasher = Wide(XxHash3_128::new());
            kind.hash(&mut hasher);
            inputs(&mut hasher);
            (store, hasher.0.finish_128())
        }))
    }
}

/// The place of one result in a [`Memo`].
#[derive(Clone, Copy)]
pub struct MemoSlot<'a>(Option<(&'a dyn ResultStore, u128)>);

impl std::fmt::Debug for MemoSlot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("MemoSlot").field(&self.0.map(|(_, key)| key)).finish()
    }
}

impl MemoSlot<'_> {
    /// What was put there, if it is still whole.
    pub fn get(self) -> Option<Vec<u8>> {
        let (store, key) = self.0?;
        let mut bytes = store.get(key)?;
        let (result, sum) = bytes.split_last_chunk()?;
        let length = (*sum == checksum(key, result)).then_some(result.len())?;
        bytes.truncate(length);
        Some(bytes)
    }

    /// Keeps a result. `bytes` is called only if there is a store.
    pub fn put(self, bytes: impl FnOnce() -> Vec<u8>) {
        if let Some((store, key)) = self.0 {
            let mut bytes = bytes();
            let sum = checksum(key, &bytes);
            bytes.reserve_exact(sum.len());
            bytes.extend(sum);
            store.put(key, &bytes);
        }
    }

    /// The mesh that is there. If there is none, it makes and keeps one.
    pub(crate) fn mesh(self, make: impl FnOnce() -> Mesh) -> Mesh {
        self.get().and_then(|bytes| Mesh::from_bytes(&bytes)).unwrap_or_else(|| {
            let mesh = make();
            self.put(|| mesh.to_bytes());
            mesh
        })
    }
}

/// A hasher of 128 bits.
struct Wide(XxHash3_128);

impl Hasher for Wide {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finish_128() as u64
    }
}
