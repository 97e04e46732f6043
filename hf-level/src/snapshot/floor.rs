//! A layer's tile is its rows of cells, each filled cell's paint and wall height, and its edges.
//! An edge is listed once for each of its openings.

use std::collections::BTreeSet;

use hf_grid::{Axis, Cell, CellPaint, CellRect, Edge, Layer, Opening};

use super::packing::{pack, push_words, take_words, tile_of, unpack};
use crate::document::FloorSnapshot;

const MAX_TILE_BYTES: usize = 1 << 20;
/// Stands for no height. It is a NaN, so no real one has these bits.
const NONE: u32 = u32::MAX;

/// The tiles of 64 by 64 in which a layer has anything within a rectangle.
fn used_tiles(layer: &Layer, cells: CellRect) -> BTreeSet<Cell> {
    let tiles = cells.chunks(64);
    if tiles.area() <= 64 {
        return tiles.cells().collect();
    }
    let filled = layer.cells().strips().map(|(at, _)| at);
    let all = filled.chain(layer.edges_in(cells).map(|(edge, _)| edge.corner));
    all.map(|at| CellRect::from(at).chunks(64).min()).filter(|&tile| tiles.contains(tile)).collect()
}

/// Makes a rectangle of one layer the same as another's, and returns whether that changed it.
pub(crate) fn copy_cells(from: &Layer, to: &mut Layer, cells: CellRect) -> bool {
    let (mut changed, tiles) = (false, &used_tiles(from, cells) | &used_tiles(to, cells));
    for part in
        tiles.into_iter().filter_map(|tile| CellRect::of_chunk(tile, 64).intersection(cells))
    {
        let ([width, depth], mut rows) = (part.size(), [0; 64]);
        let mask = u64::MAX >> (64 - width);
        from.cells().read_strip(part.min(), &mut rows[..depth]);
        changed |= to.fill_strip(part.min(), &rows.map(|row| !row & mask)[..depth], false);
        changed |= to.fill_strip(part.min(), &rows.map(|row| row & mask)[..depth], true);
        if [from, to].iter().any(|l| l.may_have_paint(part) || l.may_have_wall_heights(part)) {
            for cell in part.cells() {
                changed |= to.set_paint(cell, from.paint(cell));
                changed |= to.set_wall_height(cell, from.wall_height(cell)) == Ok(true);
            }
        }
        let edges: Vec<_> = from.edges_in(part).chain(to.edges_in(part)).collect();
        for (edge, _) in edges {
            changed |= to.copy_edge(edge, from);
        }
    }
    changed
}

impl FloorSnapshot {
    /// A layer's cells, paint and walls. `materials` names its material IDs, from 1.
    pub fn of(layer: &Layer, materials: Vec<String>) -> Self {
        Self::new().materials(materials).tiles(tiles_of(layer))
    }
}

fn tiles_of(layer: &Layer) -> Vec<String> {
    let text = |tile| {
        let (cells, mut rows, mut bytes) = (CellRect::of_chunk(tile, 64), [0; 64], Vec::new());
        layer.cells().read_strip(cells.min(), &mut rows);
        bytes.extend(rows.iter().flat_map(|row| row.to_le_bytes()));
        let filled = || cells.cells().filter(|&cell| layer.cells().contains(cell));
        let paint =
            |CellPaint { material, blend: [b, c, d] }| u32::from_le_bytes([material, b, c, d]);
        push_words(filled().map(|cell| paint(layer.paint(cell))), &mut bytes);
        push_words(
            filled().map(|cell| layer.wall_height(cell).map_or(NONE, f32::to_bits)),
            &mut bytes,
        );
        let edges = layer.edges_in(cells).flat_map(|(edge, state)| {
            let flags = u32::from(edge.along == Axis::Z) << 1 | u32::from(state.partition);
            let key = (cells.index(edge.corner) as u32) << 2 | flags;
            let gaps = state
                .openings()
                .map(|gap| [gap.sill().to_bits(), gap.height().map_or(NONE, f32::to_bits)]);
            let gaps = gaps.chain(state.opening.is_none().then_some([NONE; 2]));
            gaps.flat_map(move |[sill, height]| [key, sill, height])
        });
        push_words(edges, &mut bytes);
        pack(tile, &bytes)
    };
    used_tiles(layer, CellRect::WORLD).into_iter().map(text).collect()
}

/// `ids` are those that the snapshot's materials have now.
fn read_tile(layer: &mut Layer, cells: CellRect, mut bytes: &[u8], ids: &[u8]) -> Option<()> {
    let rows: Vec<_> =
        bytes.split_off(..512)?.as_chunks().0.iter().map(|&row| u64::from_le_bytes(row)).collect();
    layer.fill_strip(cells.min(), &rows, true);
    let (paints, heights, edges) =
        (take_words(&mut bytes)?, take_words(&mut bytes)?, take_words(&mut bytes)?);
    let metres = |bits: u32| (bits != NONE).then(|| f32::from_bits(bits));
    let filled: Vec<_> = cells.cells().filter(|&cell| layer.cells().contains(cell)).collect();
    for ((cell, paint), height) in filled.into_iter().zip(paints).zip(heights) {
        let [material, blend @ ..] = paint.to_le_bytes();
        layer.set_paint(cell, CellPaint { material: *ids.get(usize::from(material))?, blend });
        layer.set_wall_height(cell, metres(height)).ok()?;
    }
    for &[key, sill, height] in edges.as_chunks().0 {
        let [x, z] = [key >> 2, key >> 8].map(|c| (c % 64) as i32);
        let along = if key & 2 == 0 { Axis::X } else { Axis::Z };
        let edge = Edge { corner: [cells.min()[0] + x, cells.min()[1] + z], along };
        layer.set_partition(edge, key & 1 == 1);
        if let Some(sill) = metres(sill) {
            layer.add_opening(edge, Opening::new(sill, metres(height)).ok()?).ok()?;
        }
    }
    Some(())
}

/// Adds a snapshot's tile to a layer, if it lies in a window. `None` if it is damaged.
pub(crate) fn restore_cells(
    layer: &mut Layer,
    text: &str,
    window: CellRect,
    ids: &[u8],
) -> Option<()> {
    let cells = CellRect::of_chunk(tile_of(text)?, 64);
    match cells.intersection(window) {
        Some(_) => read_tile(layer, cells, &unpack(text, MAX_TILE_BYTES)?, ids),
        None => Some(()),
    }
}
