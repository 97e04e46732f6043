//! What the layers hold of one region: its size in memory, and emptying it.

use std::collections::BTreeSet;

use hf_grid::{Cell, CellPaint, CellRect, HeightSource, Heightfield, Layer};

use crate::hflevel::HfLevel;
use crate::hflevel::write::REGION_CHUNK;

/// The side of the tiles that a layer keeps things in.
const TILE: u32 = 64;

/// Each region is a square of chunks. It covers other cells in a layer whose chunks are not of the usual size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Regions {
    chunks: u32,
}

impl Regions {
    pub fn new(cells: u32) -> Option<Self> {
        cells.is_multiple_of(REGION_CHUNK).then_some(Self { chunks: cells / REGION_CHUNK })
    }

    pub fn chunks(self, region: Cell) -> CellRect {
        CellRect::of_chunk(region, self.chunks)
    }

    /// The cells of a layer along a region's side.
    pub fn side(self, layer: &Layer) -> u32 {
        self.chunks * layer.chunk_size()
    }

    pub fn cells(self, layer: &Layer, region: Cell) -> CellRect {
        CellRect::of_chunk(region, self.side(layer))
    }

    /// The regions that have this cell of some layer.
    pub fn under(self, level: &HfLevel, cell: Cell) -> BTreeSet<Cell> {
        let sizes = level.layers.iter().map(|(_, layer)| layer.chunk_size());
        let sizes = sizes.chain((level.layers.iter().len() == 0).then_some(REGION_CHUNK));
        sizes.map(|size| CellRect::from(cell).chunks(self.chunks * size).min()).collect()
    }

    /// The regions in which the layers may have anything.
    pub fn occupied(self, level: &HfLevel) -> BTreeSet<Cell> {
        let mut regions = BTreeSet::new();
        for (_, layer) in level.layers.iter() {
            let floors =
                layer.chunks().into_iter().map(|chunk| CellRect::from(chunk).chunks(self.chunks));
            let heights = layer.heightmap().into_iter().flat_map(Heightfield::stored_areas);
            let heights = heights.map(|area| area.chunks(self.chunks * layer.chunk_size()));
            regions.extend(floors.chain(heights).flat_map(|regions| regions.cells()));
        }
        regions
    }

    /// About what a region takes in memory.
    pub fn bytes(self, level: &HfLevel, region: Cell) -> u64 {
        let of_layer = |(_, layer): (_, &Layer)| {
            let cells = self.cells(layer, region);
            let floors = layer.cells().strips().filter(|strip| cells.contains(strip.0)).count();
            let attributes = cells.split(TILE).map(|(_, part)| {
                usize::from(layer.may_have_paint(part))
                    + usize::from(layer.may_have_wall_heights(part))
            });
            let words = attributes.sum::<usize>() + sculpted(layer, cells).len();
            (floors + 32 * words) as u64 * u64::from(TILE * TILE / 8)
        };
        level.layers.iter().map(of_layer).sum()
    }

    pub fn clear(self, level: &mut HfLevel, region: Cell) {
        for (_, layer) in level.layers.iter_mut() {
            let cells = self.cells(layer, region);
            for chunk in
                layer.chunks().into_iter().filter(|&chunk| self.chunks(region).contains(chunk))
            {
                let part = CellRect::of_chunk(chunk, layer.chunk_size());
                _ = layer.fill_rect(part, false);
            }
            for (_, part) in cells.split(TILE) {
                if layer.may_have_paint(part) || layer.may_have_wall_heights(part) {
                    part.cells().for_each(|cell| {
                        _ = (
                            layer.set_paint(cell, CellPaint::default()),
                            layer.set_wall_height(cell, None),
                        )
                    });
                }
            }
            let Some(base) =
                level.kept.layers.get(layer.name()).and_then(|kept| kept.base.as_ref())
            else {
                continue;
            };
            let (parts, mut plain) = (sculpted(layer, cells), Vec::new());
            layer.edit_heightmap(|map| {
                for part in parts {
                    base.read(part, &mut plain);
                    map.write(part, &plain).expect("they were read from a heightfield");
                }
                map.shrink(cells);
            });
        }
    }
}

/// The parts of some corners whose heights take memory.
pub(super) fn sculpted(layer: &Layer, corners: CellRect) -> Vec<CellRect> {
    let Some(map) = layer.heightmap() else { return Vec::new() };
    let inside = |area: CellRect| area.intersection(corners)?.intersection(map.bounds());
    map.stored_areas().into_iter().filter_map(inside).collect()
}
