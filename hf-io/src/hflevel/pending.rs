//! Saves an index and its regions as one, though each is a file of its own.
//!
//! First the index is replaced by one that also holds the regions that change. That one atomic write is
//! the save. Then the regions' files follow, and last the plain index. Whoever finds regions in an index
//! takes those in place of their files.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use hf_grid::Cell;
use serde::{Deserialize, Serialize};

use super::kept::Object;
use super::schema::{Int, Versioned};
use super::{Encoded, Storage, StoredFile, container};
use crate::Error;

const KEY: &str = "heightforge_pending";

/// The new bytes of regions' files, with `None` for one that is to be deleted.
#[derive(Clone, Debug, Default)]
pub(super) struct Pending(pub BTreeMap<Cell, Option<Vec<u8>>>);

#[derive(Deserialize, Serialize)]
struct Entry<C> {
    region: [C; 2],
    file: Option<String>,
}

impl Pending {
    /// Takes them out of an index's keys.
    pub fn take(root: &mut Object) -> Result<Self, Error> {
        let Some(text) = root.0.remove(KEY) else { return Ok(Self::default()) };
        let damaged = |cause: &dyn ToString| Error::new(cause.to_string()).within(KEY);
        let entries: Vec<Entry<Int>> = serde_json::from_str(text.get()).map_err(|e| damaged(&e))?;
        let decode = |Entry { region, file }: Entry<Int>| {
            let bytes =
                file.map(|text| BASE64.decode(text)).transpose().map_err(|e| damaged(&e))?;
            Ok((region.map(|c| c.0), bytes))
        };
        entries.into_iter().map(decode).collect::<Result<_, _>>().map(Self)
    }

    /// The first step. Once it has succeeded, everything is saved.
    pub fn commit(&self, index: &[u8], storage: &mut impl Storage) -> Result<(), Error> {
        let (Versioned { .. }, mut root) = container::parse(index, storage.limits())?;
        let entry = |(&region, bytes): (&Cell, &Option<Vec<u8>>)| Entry {
            region,
            file: bytes.as_ref().map(|bytes| BASE64.encode(bytes)),
        };
        root.set(KEY, self.0.iter().map(entry).collect::<Vec<_>>());
        let json = serde_json::to_vec(&root).map_err(Error::new)?;
        storage.write(StoredFile::Index, container::packed(&json, storage.limits())?)
    }

    pub fn write_regions(&self, storage: &mut impl Storage) -> Result<(), Error> {
        self.0.iter().try_for_each(|(&region, bytes)| match bytes {
            Some(bytes) => storage.write(StoredFile::Region(region), bytes.clone()),
            None => storage.delete(region),
        })
    }
}

/// Replaces all that a storage holds with a level that has regions.
pub(super) fn replace_all(level: Encoded, storage: &mut impl Storage) -> Result<(), Error> {
    let mut pending = Pending(storage.regions()?.into_iter().map(|old| (old, None)).collect());
    for (region, bytes) in level.regions {
        let old = storage.read(StoredFile::Region(region));
        match old.is_ok_and(|old| old.as_ref() == Some(&bytes)) {
            true => pending.0.remove(&region),
            false => pending.0.insert(region, Some(bytes)),
        };
    }
    // With no index yet, there is no old level to mix with.
    if !pending.0.is_empty() && !matches!(storage.read(StoredFile::Index), Ok(None)) {
        pending.commit(&level.level, storage)?;
    }
    pending.write_regions(storage)?;
    storage.write(StoredFile::Index, level.level)
}
