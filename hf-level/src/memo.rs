//! Results that are kept from one process to the next, under hashes of what they were made from.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use hf_synth::Mesh;
use twox_hash::XxHash3_128;

use crate::ResultStore;
use crate::hash::checksum;

/// Where a [`Scene`](crate::Scene) keeps its costly meshes, so that the scene of a changed level need only
/// make those that differ. It never changes a result, and by default it keeps nothing.
///
/// It is for a tool that builds a level afresh each time, as a bake does. It keeps the meshes of buildings and
/// of [simplified](crate::Scene::set_max_error) terrain, and the shade on floors and solids. A
/// [`LiveScene`](crate::LiveScene) needs none, since it holds its meshes already. Erosions run before there
/// is a scene, so [`Resolver::store`](crate::Resolver::store) gives their store, which may be the same one.
///
/// ```
/// use std::{collections::BTreeMap, sync::{Arc, Mutex}};
/// use hf_level::document::*;
/// use hf_level::{Memo, NoFiles, ResultStore};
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
/// let store = Arc::new(InMemory::default());
/// let mut counts = Vec::new();
/// for height in [1.0, 2.0] {
///     let hill = Lift::new(height).path([[20.0, 20.0]]);
///     let terrain = TerrainDef::new().bounds([0.0, 0.0, 256.0, 64.0]).edits([TerrainEdit::Raise(hill)]);
///     let mut scene = Level::new().terrain(terrain).build(&mut NoFiles)?;
///     scene.set_max_error(Some(0.1))?;
///     scene.memo = Memo::new(store.clone());
///     scene.nodes();
///     counts.push(store.0.lock().unwrap().len());
/// }
/// assert_eq!(counts, [4, 5]); // Of the four chunks, only the hill's was meshed again.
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

    /// The place of one result, for an exporter that keeps its own work beside the scene's. `kind` names
    /// the sort of result, and `inputs` must feed the hasher all that it is made from. With no store,
    /// `inputs` is not called and the slot stays empty.
    ///
    /// ```
    /// # let (memo, mesh) = (hf_level::Memo::default(), hf_synth::Mesh::default());
    /// # let encode = |mesh: &hf_synth::Mesh| mesh.to_bytes();
    /// let slot = memo.slot("my format", |hasher| mesh.write_hash(hasher));
    /// let file = slot.get_or_make(|| encode(&mesh), Vec::clone, Some);
    /// ```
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
    /// What was put there. `None` if nothing was, or if the store has lost or damaged it.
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

    /// The result that is there. If there is none, or `from_bytes` refuses it, it makes and keeps one.
    pub fn get_or_make<T>(
        self,
        make: impl FnOnce() -> T,
        to_bytes: impl FnOnce(&T) -> Vec<u8>,
        from_bytes: impl FnOnce(Vec<u8>) -> Option<T>,
    ) -> T {
        self.get().and_then(from_bytes).unwrap_or_else(|| {
            let result = make();
            self.put(|| to_bytes(&result));
            result
        })
    }

    pub(crate) fn mesh(self, make: impl FnOnce() -> Mesh) -> Mesh {
        self.get_or_make(make, Mesh::to_bytes, |bytes| Mesh::from_bytes(&bytes))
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
