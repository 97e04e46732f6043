//! Keeps the results of erosions in the caller's store, under a hash of all that they were made from.

use std::sync::Arc;

use hf_brush::Runoff;
use hf_grid::{CellRect, HeightSource};

use super::effects::copy_runoff;
use super::graph::Entry;
use super::plan::{Job, around};
use crate::ground::{Step, TileData};
use crate::hash::{Key, bytes_of, checksum, content_hash};
use crate::{Resolver, ResultStore, Terrain};

/// Covers an erosion's keys and files, and the layout of the terrain that it was checked against.
pub(super) fn store_key(
    entry: &Entry,
    terrain: &Terrain,
    files: &mut dyn Resolver,
) -> Option<u128> {
    // What a survey reads is not among a job's inputs.
    if !entry.op.steps.iter().any(Step::is_erosion)
        || entry.survey().is_some()
        || files.store().is_none()
    {
        return None;
    }
    let (grid, mut key) = (terrain.heights.grid(), Key::default());
    let materials: Vec<_> = terrain.materials.iter().map(|material| &material.name).collect();
    key.add(content_hash(&(&entry.source, grid.origin(), grid.spacing(), materials)));
    key.add_rect(terrain.heights.bounds());
    for file in &entry.files {
        key.add(files.fingerprint(file)?);
    }
    Some(key.finish())
}

/// One job's place in the store.
pub(super) struct StoredResult {
    store: Arc<dyn ResultStore>,
    key: u128,
    samples: CellRect,
}

impl StoredResult {
    /// `inputs` has the job's inputs. Since the key covers their very samples, it does not matter
    /// which edits led to them.
    pub fn new(
        store: Arc<dyn ResultStore>,
        edit: u128,
        job: &Job,
        step: &Step,
        inputs: &Terrain,
    ) -> Self {
        let mut key = Key::default();
        key.add(edit);
        job.outputs.iter().for_each(|output| key.add_rect(output.part));
        for input in &job.inputs {
            key.add_rect(input.part);
            match inputs.tile_data(input.at.0, input.part) {
                TileData::Heights(heights) => key.add_bytes(&bytes_of(&heights)),
                TileData::Holes(cut) => key.add(content_hash(&cut)),
                TileData::Weights(planes) => planes.iter().for_each(|(material, weights)| {
                    key.add_bytes(&[*material]);
                    key.add_bytes(weights);
                }),
            }
        }
        Self { store, key: key.finish(), samples: around(&job.outputs, step) }
    }

    /// Puts the stored heights into `results`, and gives the flow maps if there were any. `None` if
    /// nothing is stored, or it is damaged.
    pub fn load(&self, results: &mut Terrain) -> Option<Option<Runoff>> {
        let bytes = self.store.get(self.key)?;
        let (bytes, sum) = bytes.split_last_chunk()?;
        if *sum != checksum(self.key, bytes) {
            return None;
        }
        let mut maps = bytes.chunks_exact(4 * self.samples.area() as usize).map(|map| {
            map.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect::<Vec<_>>()
        });
        results.heights.write(self.samples, &maps.next()?).ok()?;
        let Some(both) = maps.next().zip(maps.next()) else { return Some(None) };
        let mut runoff = Runoff::dry(self.samples).ok()?;
        (runoff.flow, runoff.deposit) = both;
        Some(Some(runoff))
    }

    pub fn save(&self, results: &Terrain, runoff: Option<&Runoff>) {
        let mut heights = Vec::new();
        results.heights.read(self.samples, &mut heights);
        let mut bytes = bytes_of(&heights);
        if let Some(runoff) = runoff.map(|all| copy_runoff([all], self.samples)) {
            [runoff.flow, runoff.deposit].iter().for_each(|map| bytes.append(&mut bytes_of(map)));
        }
        bytes.extend(checksum(self.key, &bytes));
        self.store.put(self.key, &bytes);
    }
}
