//! The weights of a rectangle, exactly as they are stored.

use super::MaterialWeights;
use super::blend::plane_index;
use crate::tiles::{TILE_AREA, tile_rect};
use crate::{CellRect, GridError, InvalidValue};

/// The most samples in one call.
const MAX_SAMPLES: u64 = 1 << 28;

impl MaterialWeights {
    /// Each material that has weight in a rectangle, in order, with its weights row by row.
    /// Fails past 2²⁸ samples.
    ///
    /// ```
    /// let (mut weights, pair) = (hf_grid::MaterialWeights::new(0), hf_grid::CellRect::new([0, 0], [1, 0]));
    /// weights.set_planes(pair, &[(0, vec![255, 55]), (7, vec![0, 200])])?;
    /// assert_eq!(weights.planes([1, 0].into())?, [(0, vec![55]), (7, vec![200])]);
    /// assert!(weights.set_planes(pair, &[(0, vec![255, 254])]).is_err());
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn planes(&self, samples: CellRect) -> Result<Vec<(u8, Vec<u8>)>, GridError> {
        samples.check(MAX_SAMPLES)?;
        let tiles = samples.tiles().filter_map(|(key, _)| self.tiles.get(key));
        let mut used: Vec<u8> = tiles.flatten().map(|plane| plane.0).chain([self.base]).collect();
        used.sort_unstable();
        used.dedup();
        let plane = |material| {
            let mut weights = vec![0; samples.area() as usize];
            self.read(samples, material, &mut weights);
            weights.iter().any(|&weight| weight > 0).then_some((material, weights))
        };
        Ok(used.into_iter().filter_map(plane).collect())
    }

    /// Sets a rectangle from what [`planes`](Self::planes) gives, in any order. Fails, with nothing
    /// changed, if a length is wrong or a sample's weights do not sum to 255.
    pub fn set_planes(
        &mut self,
        samples: CellRect,
        planes: &[(u8, Vec<u8>)],
    ) -> Result<(), GridError> {
        samples.check(MAX_SAMPLES)?;
        planes.iter().try_for_each(|(_, weights)| samples.check_length(weights.len()))?;
        let mut sums = vec![0.0; samples.area() as usize];
        for (_, weights) in planes {
            sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum += f32::from(weight));
        }
        InvalidValue::check_all("the sum of a mix", &sums, 255.0..=255.0, "")?;
        for (key, part) in samples.tiles() {
            self.edit_tile(key, part, |tile| {
                let (whole, mut added) = (tile_rect(key), [0; TILE_AREA]);
                tile.iter_mut()
                    .for_each(|(_, plane)| part.copy(&added, whole, &mut **plane, whole));
                // Adding lets a material be listed twice.
                for (material, weights) in planes {
                    part.copy(weights, samples, &mut added, whole);
                    let index = plane_index(tile, *material);
                    tile[index].1.iter_mut().zip(&added).for_each(|(sum, weight)| *sum += weight);
                }
                true
            });
        }
        Ok(())
    }
}
