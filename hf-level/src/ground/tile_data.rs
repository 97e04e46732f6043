//! One tile's worth of one of the terrain's maps.

use hf_grid::{Cell, CellRect, GridError, HeightSource};

use super::TILE;
use crate::Terrain;

/// The maps that edits read and write apart, so that painting never makes an erosion run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Channel {
    Heights,
    Holes,
    Weights,
}

impl Channel {
    pub const ALL: [Self; 3] = [Self::Heights, Self::Holes, Self::Weights];
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TileData {
    Heights(Vec<f32>),
    /// The quads that are cut, by their index in the tile.
    Holes(Vec<u16>),
    Weights(Vec<(u8, Vec<u8>)>),
}

impl Terrain {
    /// The samples of a tile that lies at least partly inside the bounds.
    pub(crate) fn tile(&self, tile: Cell) -> CellRect {
        let (whole, bounds) = (CellRect::of_chunk(tile, TILE), self.heights.bounds());
        CellRect::new(bounds.clamp_cell(whole.min()), bounds.clamp_cell(whole.max()))
    }

    pub(crate) fn tile_data(&self, channel: Channel, samples: CellRect) -> TileData {
        match channel {
            Channel::Heights => {
                let mut heights = Vec::new();
                self.heights.read(samples, &mut heights);
                TileData::Heights(heights)
            }
            Channel::Holes if !self.heights.may_have_holes(samples) => TileData::Holes(Vec::new()),
            Channel::Holes => {
                let cut =
                    (0..).zip(samples.cells()).filter(|&(_, quad)| self.heights.is_hole(quad));
                TileData::Holes(cut.map(|(index, _)| index).collect())
            }
            Channel::Weights => TileData::Weights(self.weights.planes(samples).unwrap_or_default()),
        }
    }

    /// Some samples as they are before any edit.
    pub(crate) fn blank_tile_data(&self, channel: Channel, samples: CellRect) -> TileData {
        match channel {
            Channel::Heights => TileData::Heights(vec![self.base; samples.area() as usize]),
            Channel::Holes => TileData::Holes(Vec::new()),
            Channel::Weights => TileData::Weights(vec![(0, vec![255; samples.area() as usize])]),
        }
    }

    /// Makes all other tiles blank, and frees their memory.
    pub(crate) fn keep_only(&mut self, tiles: impl Iterator<Item = (Channel, Cell)>) {
        let mut kept = self.blank();
        for (channel, samples) in tiles.map(|(channel, tile)| (channel, self.tile(tile))) {
            kept.set_tile_data(samples, &self.tile_data(channel, samples))
                .expect("it was read from a terrain");
        }
        (self.heights, self.weights) = (kept.heights, kept.weights);
    }

    pub(crate) fn set_tile_data(
        &mut self,
        samples: CellRect,
        data: &TileData,
    ) -> Result<(), GridError> {
        match data {
            TileData::Heights(heights) => self.heights.write(samples, heights),
            TileData::Holes(cut) if cut.is_empty() && !self.heights.may_have_holes(samples) => {
                Ok(())
            }
            TileData::Holes(cut) => {
                for (index, quad) in (0..).zip(samples.cells()) {
                    self.heights.set_hole(quad, cut.binary_search(&index).is_ok());
                }
                Ok(())
            }
            TileData::Weights(planes) => self.weights.set_planes(samples, planes),
        }
    }
}

impl TileData {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Heights(heights) => heights.len() * 4,
            Self::Holes(cut) => cut.len() * 2,
            Self::Weights(planes) => planes.iter().map(|plane| plane.1.len() + 32).sum(),
        }
    }

    /// The rectangle round the samples at which two versions of a tile differ.
    pub fn difference(&self, other: &Self, samples: CellRect) -> Option<CellRect> {
        match (self, other) {
            (Self::Heights(a), Self::Heights(b)) => differing(a, b, f32::to_bits, samples),
            (Self::Weights(a), Self::Weights(b)) => {
                let none = vec![0; samples.area() as usize];
                let pairs = paired(a, b, &none);
                let each = pairs.filter_map(|(_, a, b)| differing(a, b, u32::from, samples));
                each.reduce(|a, b| a.union(b))
            }
            (Self::Heights(_) | Self::Holes(_) | Self::Weights(_), _) => {
                (self != other).then_some(samples)
            }
        }
    }

    /// Goes back towards an earlier version, so that `opacity` of the change remains.
    pub fn fade(&mut self, before: &Self, opacity: f32) {
        match (&mut *self, before) {
            (Self::Heights(after), Self::Heights(before)) => {
                for (after, &before) in after.iter_mut().zip(before).filter(|(a, b)| **a != **b) {
                    *after = before + (*after - before) * opacity;
                }
            }
            (Self::Weights(after), Self::Weights(before)) => {
                let (none, share) = (vec![0; before[0].1.len()], (opacity * 65536.0) as u32);
                // Rounding the running totals keeps each sum at 255.
                let mut totals = vec![1 << 15; none.len()];
                let mix = |(material, after, before): (u8, &[u8], &[u8])| {
                    let weights =
                        totals.iter_mut().zip(after).zip(before).map(|((total, &a), &b)| {
                            let given = *total >> 16;
                            *total += u32::from(a) * share + u32::from(b) * (65536 - share);
                            ((*total >> 16) - given) as u8
                        });
                    (material, weights.collect())
                };
                *after = paired(after, before, &none).map(mix).collect();
            }
            (Self::Heights(_) | Self::Holes(_) | Self::Weights(_), _) => {}
        }
    }
}

/// Each material of either list in order, with its weights in both.
fn paired<'a>(
    a: &'a [(u8, Vec<u8>)],
    b: &'a [(u8, Vec<u8>)],
    none: &'a [u8],
) -> impl Iterator<Item = (u8, &'a [u8], &'a [u8])> {
    (0..=u8::MAX).filter_map(move |material| {
        let [a, b] = [a, b].map(|planes| planes.iter().find(|plane| plane.0 == material));
        let weights = |plane: Option<&'a (u8, Vec<u8>)>| plane.map_or(none, |plane| &plane.1[..]);
        a.or(b).map(|_| (material, weights(a), weights(b)))
    })
}

fn differing<T: Copy>(
    a: &[T],
    b: &[T],
    bits: impl Fn(T) -> u32,
    samples: CellRect,
) -> Option<CellRect> {
    let (width, [left, top]) = (samples.size()[0], samples.min());
    let (mut columns, mut rows) = ([0; TILE as usize], None);
    for (z, (a, b)) in (top..).zip(a.chunks(width).zip(b.chunks(width))) {
        let mut row = 0;
        for (column, (&a, &b)) in columns.iter_mut().zip(a.iter().zip(b)) {
            (*column, row) = (*column | (bits(a) ^ bits(b)), row | (bits(a) ^ bits(b)));
        }
        if row != 0 {
            rows = Some([rows.map_or(z, |[first, _]: [i32; 2]| first), z]);
        }
    }
    let (first, last) =
        (columns.iter().position(|&c| c != 0)?, columns.iter().rposition(|&c| c != 0)?);
    rows.map(|[top, bottom]| {
        CellRect::new([left + first as i32, top], [left + last as i32, bottom])
    })
}
