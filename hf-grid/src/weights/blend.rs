//! Changes to the mixes. Each rounds the running total of a mix rather than its parts, so that the
//! parts still sum to exactly 255.

use fearless_simd::{Level, dispatch};

use super::{MaterialWeights, WeightTile};
use crate::tiles::{TILE, TILE_AREA, tile_rect, within_tile};
use crate::{Cell, CellRect, GridError, InvalidValue};

/// Smoothed weights wait here until all have been worked out.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    planes: Vec<(Cell, CellRect, u8)>,
    weights: Vec<u8>,
}

impl MaterialWeights {
    /// Moves each sample's mix towards `material` by its amount, from 0 to 1. The amounts are row by
    /// row. Returns whether anything changed. Fails if the length or an amount is wrong.
    pub fn paint(
        &mut self,
        samples: CellRect,
        material: u8,
        amounts: &[f32],
    ) -> Result<bool, GridError> {
        self.shift(samples, material, 255.0, amounts)
    }

    /// Takes that fraction of `material` away, as [`paint`](Self::paint) adds it. The other materials
    /// grow in proportion. Where there are none the base shows, so the base alone cannot be erased. It
    /// fails likewise.
    pub fn erase(
        &mut self,
        samples: CellRect,
        material: u8,
        amounts: &[f32],
    ) -> Result<bool, GridError> {
        self.shift(samples, material, 0.0, amounts)
    }

    /// Moves each mix by its amount towards the mean of the 3 by 3 round it, as they all were before
    /// the call. Samples outside `bounds` count as the nearest one inside, and are not changed. Fails
    /// as [`Self::paint`] does.
    pub fn smooth(
        &mut self,
        samples: CellRect,
        bounds: CellRect,
        amounts: &[f32],
    ) -> Result<bool, GridError> {
        check_amounts(samples, amounts)?;
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.planes.clear();
        scratch.weights.clear();
        for (key, part) in samples.intersection(bounds).iter().flat_map(CellRect::tiles) {
            let mut local = [0.0; TILE_AREA];
            part.copy(amounts, samples, &mut local, part);
            dispatch!(Level::new(), _simd => self.smooth_part(key, part, bounds, &local, &mut scratch));
        }
        let (mut any, mut rest) = (false, &scratch.weights[..]);
        for planes in scratch.planes.chunk_by(|a, b| a.0 == b.0) {
            let (key, part, first) = planes[0];
            if planes.len() == 1 && first == self.base && self.tiles.get(key).is_none() {
                rest = &rest[part.area() as usize..];
                continue;
            }
            any |= self.edit_tile(key, part, |tile| {
                planes.iter().fold(false, |changed, &(_, _, material)| {
                    let (index, area) = (plane_index(tile, material), part.area() as usize);
                    let (plane, before) = (&mut *tile[index].1, &mut [0; TILE_AREA][..area]);
                    let after;
                    (after, rest) = rest.split_at(area);
                    part.copy(plane, tile_rect(key), before, part);
                    part.copy(after, part, plane, tile_rect(key));
                    changed | (before != after)
                })
            });
        }
        self.scratch = scratch;
        Ok(any)
    }

    #[inline(always)]
    fn smooth_part(
        &self,
        key: Cell,
        part: CellRect,
        bounds: CellRect,
        amounts: &[f32],
        scratch: &mut Scratch,
    ) {
        const WHOLE: u32 = 9 * 256;
        let (around, [width, depth]) = (part.grown(1), part.size());
        let mut used = [false; 256];
        for (key, _) in around.tiles() {
            match self.tiles.get(key) {
                Some(planes) => planes.iter().for_each(|plane| used[usize::from(plane.0)] = true),
                None => used[usize::from(self.base)] = true,
            }
        }
        let (mut plane, mut totals) = ([0; (TILE + 2) * (TILE + 2)], [0; TILE_AREA]);
        for material in (0..=255).filter(|&id| used[usize::from(id)]) {
            self.read(around, material, &mut plane);
            if around.union(bounds) != bounds {
                for cell in around.cells().filter(|&cell| !bounds.contains(cell)) {
                    plane[around.index(cell)] = plane[around.index(bounds.clamp_cell(cell))];
                }
            }
            let start = scratch.weights.len();
            scratch.weights.resize(start + width * depth, 0);
            for (z, out) in scratch.weights[start..].chunks_exact_mut(width).enumerate() {
                let row = |z: usize| &plane[z * (width + 2)..][..width + 2];
                let (above, level, below) = (row(z), row(z + 1), row(z + 2));
                let column =
                    |x: usize| u32::from(above[x]) + u32::from(level[x]) + u32::from(below[x]);
                let (totals, amounts) =
                    (&mut totals[z * width..][..width], &amounts[z * width..][..width]);
                for x in 0..width {
                    let (amount, before) = (nearest(amounts[x] * 256.0), totals[x]);
                    totals[x] += 9 * u32::from(level[x + 1]) * (256 - amount)
                        + (column(x) + column(x + 1) + column(x + 2)) * amount;
                    out[x] = ((totals[x] + WHOLE / 2) / WHOLE - (before + WHOLE / 2) / WHOLE) as u8;
                }
            }
            let arrives = scratch.weights[start..].iter().any(|&weight| weight > 0);
            let held = self.tiles.get(key).map_or(material == self.base, |planes| {
                planes.iter().any(|plane| plane.0 == material)
            });
            if arrives || held {
                scratch.planes.push((key, part, material));
            } else {
                scratch.weights.truncate(start);
            }
        }
    }

    /// Moves one material's weight towards `goal`, and scales the others to fill the rest.
    fn shift(
        &mut self,
        samples: CellRect,
        material: u8,
        goal: f32,
        amounts: &[f32],
    ) -> Result<bool, GridError> {
        check_amounts(samples, amounts)?;
        let (base, mut any) = (self.base, false);
        for (key, part) in samples.tiles() {
            let ([left, first], [width, depth]) = (within_tile(part.min()), part.size());
            let (whole, [top, bottom]) = (tile_rect(key), [part.min()[1], part.max()[1]]);
            let rows = CellRect::new([whole.min()[0], top], [whole.max()[0], bottom]);
            let (own, wanted) = (&mut [[0; TILE]; TILE][..depth], &mut [[0; TILE]; TILE][..depth]);
            self.read(rows, material, own.as_flattened_mut());
            let amounts = amounts[samples.index(part.min())..].chunks(samples.size()[0]);
            dispatch!(Level::new(), _simd => {
                let mut row = [0.0; TILE];
                for ((wanted, own), amounts) in wanted.iter_mut().zip(&*own).zip(amounts) {
                    row[left..][..width].copy_from_slice(&amounts[..width]);
                    *wanted = shifted(own, goal, &row);
                }
            });
            let mut uncovers = false;
            for (wanted, &own) in wanted.as_flattened_mut().iter_mut().zip(own.as_flattened()) {
                *wanted = if own == 255 && material == base { own } else { *wanted };
                uncovers |= own == 255 && *wanted < 255;
            }
            if wanted == own {
                continue;
            }
            any |= self.edit_tile(key, part, |tile| {
                if uncovers {
                    plane_index(tile, base);
                }
                let index = plane_index(tile, material);
                tile[index].1[first * TILE..][..depth * TILE]
                    .copy_from_slice(wanted.as_flattened());
                dispatch!(Level::new(), _simd => {
                    for (z, (own, wanted)) in (first..).zip(own.iter().zip(&*wanted)) {
                        share_the_rest(tile, z, [material, base], own, wanted);
                    }
                });
                true
            });
        }
        Ok(any)
    }

    /// Lends a tile to `edit`, which says whether it changed `part`, and then drops what is unused.
    pub(super) fn edit_tile(
        &mut self,
        key: Cell,
        part: CellRect,
        edit: impl FnOnce(&mut WeightTile) -> bool,
    ) -> bool {
        let base = self.base;
        let tile =
            self.tiles.get_or_insert(key, || Box::new(vec![(base, Box::new([255; TILE_AREA]))]));
        let changed = edit(tile);
        tile.retain(|(_, plane)| **plane != [0; TILE_AREA]);
        if matches!(tile[..], [(only, _)] if only == base) {
            self.tiles.remove(key);
        }
        if changed {
            self.changes.add(part);
        }
        changed
    }
}

#[inline(always)]
fn shifted(weights: &[u8; TILE], goal: f32, amounts: &[f32; TILE]) -> [u8; TILE] {
    let mut shifted = *weights;
    for (weight, amount) in shifted.iter_mut().zip(amounts) {
        *weight = nearest(f32::from(*weight) + (goal - f32::from(*weight)) * amount) as u8;
    }
    shifted
}

/// Scales the other materials of row `z`, after one went from the weights `old` to `new`.
#[inline(always)]
fn share_the_rest(
    tile: &mut WeightTile,
    z: usize,
    [material, base]: [u8; 2],
    old: &[u8; TILE],
    new: &[u8; TILE],
) {
    let (mut scales, mut totals, mut given) = ([0.0; TILE], [0.0; TILE], [0; TILE]);
    for x in 0..TILE {
        scales[x] = f32::from(255 - new[x]) / f32::from((255 - old[x]).max(1));
    }
    for (id, plane) in tile.iter_mut().filter(|plane| plane.0 != material) {
        let is_base = *id == base;
        for (x, weight) in plane.as_chunks_mut::<TILE>().0[z].iter_mut().enumerate() {
            totals[x] += f32::from(*weight + u8::from(is_base & (old[x] == 255)));
            let total = nearest(totals[x] * scales[x]);
            (*weight, given[x]) = ((total - given[x]) as u8, total);
        }
    }
}

/// Rounds a value from 0 to 511 in a way that vectorizes, which a cast does not.
#[inline(always)]
fn nearest(value: f32) -> u32 {
    (value + 8_388_608.0).to_bits() & 0x1ff
}

/// Where a material's plane is, after adding a blank one if there was none.
pub(super) fn plane_index(tile: &mut WeightTile, material: u8) -> usize {
    tile.binary_search_by_key(&material, |plane| plane.0).unwrap_or_else(|index| {
        tile.insert(index, (material, Box::new([0; TILE_AREA])));
        index
    })
}

fn check_amounts(samples: CellRect, amounts: &[f32]) -> Result<(), GridError> {
    samples.check(u64::MAX)?;
    samples.check_length(amounts.len())?;
    Ok(InvalidValue::check_all("amount", amounts, 0.0..=1.0, "")?)
}
