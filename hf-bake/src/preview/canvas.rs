//! The picture's pixels, whose tiles are recalled or drawn.

use std::hash::Hash;
use std::ops::Range;

use hf_level::{Memo, MemoSlot};

use super::camera::Camera;
use super::pixel::SAMPLES;
use super::raster::BAND;
use super::tiles::{Tiles, View};

/// The rows of pixels in a band, and the columns in a tile.
pub const BAND_ROWS: usize = BAND / SAMPLES;

pub struct Canvas<'a> {
    pub width: usize,
    pub pixels: Vec<[u8; 4]>,
    /// The tiles that have to be drawn.
    pub missing: Tiles<bool>,
    /// Each of those that is to be kept, with its band and its column.
    slots: Vec<(MemoSlot<'a>, usize, usize)>,
}

impl<'a> Canvas<'a> {
    pub fn blank(camera: &Camera) -> Self {
        let [width, height] = camera.size.map(|samples| samples / SAMPLES);
        let (pixels, missing) = (vec![[255; 4]; width * height], View::of_eye(camera).tiles(true));
        Self { width, pixels, missing, slots: Vec::new() }
    }

    /// Fills in the tiles that an earlier picture had. `setting` is a hash of what all tiles depend on.
    pub fn recall(&mut self, memo: &'a Memo, setting: u128, hashes: &Tiles<u128>) {
        for (band, pixels) in self.pixels.chunks_mut(self.width * BAND_ROWS).enumerate() {
            for (column, hash) in hashes.in_band(band).iter().enumerate() {
                let slot = memo.slot("preview tile", |mut hasher| {
                    (setting, band, column, hash).hash(&mut hasher);
                });
                let Some(bytes) = slot.get() else {
                    self.slots.push((slot, band, column));
                    continue;
                };
                let columns = pixel_columns(column, self.width);
                let known = bytes.as_chunks().0.chunks(columns.len());
                for (row, known) in pixels.chunks_mut(self.width).zip(known) {
                    row[columns.clone()].copy_from_slice(known);
                }
                self.missing.set([column, band], false);
            }
        }
    }

    /// Keeps the tiles that were missing, once they have been drawn.
    pub fn keep(&self) {
        for &(slot, band, column) in &self.slots {
            let rows = self.pixels.chunks(self.width).skip(band * BAND_ROWS).take(BAND_ROWS);
            let rows = rows.map(|row| row[pixel_columns(column, self.width)].as_flattened());
            slot.put(|| Vec::from_iter(rows).concat());
        }
    }
}

/// Those of a column of tiles, in a picture that is `width` pixels wide.
pub fn pixel_columns(column: usize, width: usize) -> Range<usize> {
    column * BAND_ROWS..width.min((column + 1) * BAND_ROWS)
}
