//! A terrain tile is its heights, the indices of its holes, and then each material with its weights.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, HeightSource};
use rustc_hash::FxHashMap;

use super::packing::{pack, push_words, take_words, tile_of, unpack};
use crate::Terrain;
use crate::document::{KeptShape, TerrainEdit};
use crate::ground::{Channel, LevelShape, TILE, TileData};

/// Heights, holes and 256 materials.
const MAX_TILE_BYTES: usize = 1 << 21;
const MAX_RECORD_BYTES: usize = 1 << 26;

pub(crate) fn tiles_of(terrain: &Terrain) -> Vec<String> {
    let (blank, mut tiles) = (terrain.blank(), Vec::new());
    for (tile, samples) in terrain.heights.bounds().split(TILE) {
        let maps = Channel::ALL.map(|channel| terrain.tile_data(channel, samples));
        let is_blank = |(data, channel): (&TileData, Channel)| {
            data.difference(&blank.tile_data(channel, samples), samples).is_none()
        };
        if maps.iter().zip(Channel::ALL).all(is_blank) {
            continue;
        }
        let mut bytes = Vec::new();
        for data in maps {
            match data {
                TileData::Heights(heights) => {
                    push_words(heights.into_iter().map(f32::to_bits), &mut bytes)
                }
                TileData::Holes(cut) => push_words(cut.into_iter().map(u32::from), &mut bytes),
                TileData::Weights(planes) => bytes.extend(
                    planes.into_iter().flat_map(|(id, weights)| [id].into_iter().chain(weights)),
                ),
            }
        }
        tiles.push(pack(tile, &bytes));
    }
    tiles
}

/// What a snapshot has to keep of a road or water, besides its effect on the ground.
pub(crate) fn keep(edit: &TerrainEdit, shape: &LevelShape) -> KeptShape {
    let ground = pack_heights(&shape.ground_read);
    KeptShape { edit: Some(Box::new(edit.clone())), ground, banks: None }
}

pub(crate) fn pack_heights(samples: &[(Cell, f32)]) -> String {
    let (heights, mut bytes): (BTreeMap<_, _>, _) = (samples.iter().copied().collect(), Vec::new());
    (0..2).for_each(|axis| push_words(heights.keys().map(|at| at[axis] as u32), &mut bytes));
    push_words(heights.values().map(|height| height.to_bits()), &mut bytes);
    pack([0, 0], &bytes)
}

/// Gives the heights at samples that have moved by `offset`. `None` if the text is damaged.
pub(crate) fn unpack_heights(text: &str, offset: Cell) -> Option<FxHashMap<Cell, f32>> {
    let bytes = &mut &unpack(text, MAX_RECORD_BYTES)?[..];
    let (xs, zs, heights) = (take_words(bytes)?, take_words(bytes)?, take_words(bytes)?);
    let shift = |c: u32, axis: usize| (c as i32).saturating_add(offset[axis]);
    let samples = xs.into_iter().zip(zs).map(|(x, z)| [shift(x, 0), shift(z, 1)]);
    Some(samples.zip(heights.into_iter().map(f32::from_bits)).collect())
}

/// Puts a tile of a terrain that had these bounds into another, `offset` samples on. `None` if it is
/// damaged.
pub(crate) fn restore_tile(
    ground: &mut Terrain,
    text: &str,
    (bounds, offset): (CellRect, Cell),
    ids: &[u8],
) -> Option<()> {
    let samples = CellRect::of_chunk(tile_of(text)?, TILE).intersection(bounds)?;
    let moved = |at: Cell| [0, 1].map(|axis| at[axis].saturating_add(offset[axis]));
    let samples = CellRect::new(moved(samples.min()), moved(samples.max()));
    let maps = maps_of(&unpack(text, MAX_TILE_BYTES)?, samples, ids)?;
    maps.iter().try_for_each(|data| ground.set_tile_data(samples, data)).ok()
}

/// `ids` are those that the snapshot's materials have now.
fn maps_of(mut bytes: &[u8], samples: CellRect, ids: &[u8]) -> Option<[TileData; 3]> {
    let heights = take_words(&mut bytes)?.into_iter().map(f32::from_bits).collect();
    let holes = take_words(&mut bytes)?.into_iter().map(|index| index as u16).collect();
    let plane = |bytes: &[u8]| {
        let id = ids.get(usize::from(bytes[0])).or(ids.is_empty().then_some(&0))?;
        Some((*id, bytes[1..].to_vec()))
    };
    let planes = bytes.chunks(samples.area() as usize + 1).map(plane).collect::<Option<_>>()?;
    Some([TileData::Heights(heights), TileData::Holes(holes), TileData::Weights(planes)])
}
