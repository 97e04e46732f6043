use super::MaterialWeights;
use crate::tiles::TILE_AREA;
use crate::{CellRect, GridError};

impl MaterialWeights {
    /// Fills `out`, row by row, with the weights of up to four materials as R, G, B and A. Channels
    /// past the end of `materials` are 0. Fails if the length is wrong.
    ///
    /// ```
    /// let (mut weights, mut pixels) = (hf_grid::MaterialWeights::new(0), [[0; 4]]);
    /// weights.paint([0, 0].into(), 9, &[0.2])?;
    /// for four in weights.materials().chunks(4) {
    ///     weights.export_rgba([0, 0].into(), four, &mut pixels)?;
    ///     assert_eq!(pixels, [[204, 51, 0, 0]]);
    /// }
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn export_rgba(
        &self,
        samples: CellRect,
        materials: &[u8],
        out: &mut [[u8; 4]],
    ) -> Result<(), GridError> {
        samples.check(u64::MAX)?;
        samples.check_length(out.len())?;
        crate::InvalidValue::check("materials in a map", materials.len() as f32, 0.0..=4.0, "")?;
        let mut plane = [0; TILE_AREA];
        for (_, part) in samples.tiles() {
            let mut pixels = [[0; 4]; TILE_AREA];
            for (channel, &material) in materials.iter().enumerate() {
                self.read(part, material, &mut plane);
                pixels.iter_mut().zip(plane).for_each(|(pixel, weight)| pixel[channel] = weight);
            }
            part.copy(&pixels, part, out, samples);
        }
        Ok(())
    }

    /// Fills `ids` and `weights`, row by row, with each sample's four strongest materials, strongest
    /// first. The weights are scaled to sum to 255 again. A spare slot repeats the first ID with a
    /// weight of 0. Fails if a length is wrong.
    ///
    /// ```
    /// let (mut map, mut ids, mut weights) = (hf_grid::MaterialWeights::new(0), [[0; 4]], [[0; 4]]);
    /// map.paint([0, 0].into(), 9, &[0.8])?;
    /// map.export_strongest([0, 0].into(), &mut ids, &mut weights)?;
    /// assert_eq!((ids, weights), ([[9, 0, 9, 9]], [[204, 51, 0, 0]]));
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn export_strongest(
        &self,
        samples: CellRect,
        ids: &mut [[u8; 4]],
        weights: &mut [[u8; 4]],
    ) -> Result<(), GridError> {
        samples.check_length(ids.len())?;
        samples.check_length(weights.len())?;
        for (sample, (ids, weights)) in samples.cells().zip(ids.iter_mut().zip(weights)) {
            let mut best = [(0, 0); 4];
            for entry in self.mix(sample) {
                if let Some(slot) = best.iter().position(|held| held.1 < entry.1) {
                    best.copy_within(slot..3, slot + 1);
                    best[slot] = entry;
                }
            }
            let total: u32 = best.iter().map(|&(_, weight)| u32::from(weight)).sum();
            *ids = best.map(|(id, weight)| if weight > 0 { id } else { best[0].0 });
            *weights = best.map(|(_, weight)| (u32::from(weight) * 255 / total) as u8);
            weights[0] = 255 - weights[1] - weights[2] - weights[3];
        }
        Ok(())
    }
}
