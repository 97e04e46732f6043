//! The carving of a survey's valleys, which the caller's store may have from an earlier build.

use std::sync::Arc;

use hf_brush::{Carving, Lattice, ValleyRelief, Valleys};

use crate::hash::{Key, bytes_of, checksum};
use crate::{FileError, ResultStore};

/// The most samples that a draft is worked out on.
pub(super) const DRAFT_SAMPLES: usize = 160 * 160;

type Shelf = (Arc<dyn ResultStore>, u128);

pub(super) enum ValleyWork {
    Stored(ValleyRelief),
    /// With the store and the key for its result.
    Carving(Box<Carving>, Option<Shelf>),
}

impl ValleyWork {
    pub fn begin(
        tool: &Valleys,
        lattice: Lattice,
        design: Vec<f32>,
        store: Option<Arc<dyn ResultStore>>,
    ) -> Result<Self, FileError> {
        let shelf = store.map(|store| {
            let mut key = Key::default();
            key.add_bytes(format!("{tool:?} {lattice:?}").as_bytes());
            key.add_bytes(&bytes_of(&design));
            (store, key.finish())
        });
        Ok(match shelf.as_ref().and_then(load) {
            Some(heights) => Self::Stored(tool.restore(lattice, design, heights)?),
            None => Self::Carving(tool.begin(lattice, design)?.into(), shelf),
        })
    }

    /// Does a step, and returns whether all are done.
    pub fn advance(&mut self) -> bool {
        if let Self::Carving(carving, _) = self { carving.advance() } else { true }
    }

    pub fn finish(self, is_draft: bool) -> ValleyRelief {
        match self {
            Self::Stored(relief) => relief,
            Self::Carving(carving, _) if is_draft => carving.draft(DRAFT_SAMPLES),
            Self::Carving(carving, shelf) => {
                let relief = carving.finish();
                if let Some((store, key)) = shelf {
                    let bytes = bytes_of(relief.heights());
                    store.put(key, &[&bytes[..], &checksum(key, &bytes)].concat());
                }
                relief
            }
        }
    }
}

/// `None` if nothing is stored, or it is damaged.
fn load((store, key): &Shelf) -> Option<Vec<f32>> {
    let stored = store.get(*key)?;
    let (bytes, _) =
        stored.split_last_chunk().filter(|(bytes, sum)| **sum == checksum(*key, bytes))?;
    Some(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect())
}
