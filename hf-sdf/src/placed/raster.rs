//! One shape on a grid of samples.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use hf_brush::{Area, Volume};
use hf_grid::{CellRect, GridError, HeightSource, HeightTarget, MaterialWeights};

use super::kernel::{Falloff, roughen};
use super::{PlacedShape, range};
use crate::ShapeError;
use crate::error::{check_margin, check_work};
use crate::lanes::{LANES, Rows};
use crate::tile::{Blocks, Frame, Plane, SIDE, Tile, with_tile};

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &Plane<f32>, first: usize) -> Rows<S, LANES> {
    let mut rows = [f32x8::splat(simd, 0.0); LANES];
    for (z, row) in rows.iter_mut().enumerate() {
        *row = f32x8::from_slice(simd, &plane.0[first + z * SIDE..][..LANES]);
    }
    rows
}

impl PlacedShape {
    /// Shapes the ground, and returns the earth that was moved. To do only a window, pass a
    /// [`HeightSliceMut`](hf_grid::HeightSliceMut) of it.
    ///
    /// Fails, with nothing changed, if the rectangle round the shape holds more than
    /// [`Area::MAX_SAMPLES`] of the ground's samples, or needs more than about 2³⁵ distances.
    pub fn apply(&self, ground: &mut (impl HeightTarget + ?Sized)) -> Result<Volume, ShapeError> {
        let mut volume = Volume::default();
        for (frame, part, blocks) in self.tiles(ground, self.range, 1)? {
            volume += with_tile(|tile, _| {
                tile.edit(&frame, ground, part, |tile| self.shape(&frame, blocks, tile, 0))
            })?;
        }
        Ok(volume)
    }

    /// Paints a material inside the outline, and returns whether any weight changed. The paint
    /// thins along the shape's curve for `fade` metres outside, so a fade wider than the shoulder and
    /// skirt reaches past [`writes`](Self::writes).
    /// Fails as [`Self::apply`] does, or unless `fade` is from 0 to 1,000,000 m.
    pub fn paint(
        &self,
        materials: &mut MaterialWeights,
        ground: &(impl HeightSource + ?Sized),
        material: u8,
        fade: f32,
    ) -> Result<bool, ShapeError> {
        let fade = Falloff::new(0.0, check_margin("fade", fade)?, self.effect.curve);
        let (range, mut changed) = (range(&self.figure, &self.effect, fade.end), false);
        for (frame, part, blocks) in self.tiles(ground, range, 1)? {
            changed |= with_tile(|tile, _| -> Result<_, GridError> {
                self.measure(&frame, blocks, tile, range, Some(fade));
                materials.paint(part, material, tile.packed(&frame, part))
            })?;
        }
        Ok(changed)
    }

    /// Rectangles of the ground's samples that together hold all within `margin` metres of the shape's
    /// skirt. For a winding road they cover far less than [`writes`](Self::writes). Each lies in one
    /// chunk of 64 by 64. The limits are 64 times those of [`apply`](Self::apply).
    pub fn areas(
        &self,
        ground: &(impl HeightSource + ?Sized),
        margin: f32,
    ) -> Result<Vec<CellRect>, ShapeError> {
        let tiles = self.tiles(ground, self.range + check_margin("margin", margin)?, 64)?;
        let area = |(frame, part, blocks): (Frame, CellRect, Blocks)| {
            let columns = blocks.to_le_bytes().into_iter().fold(0, |all, row| all | row);
            let first = [columns.trailing_zeros(), blocks.trailing_zeros() / LANES as u32];
            let last = [columns.ilog2(), blocks.ilog2() / LANES as u32];
            let sample = |block: [u32; 2], within: usize| {
                [0, 1].map(|i| frame.samples.min()[i] + (block[i] as usize * LANES + within) as i32)
            };
            CellRect::new(sample(first, 0), sample(last, LANES - 1)).intersection(part)
        };
        Ok(tiles.filter_map(area).collect())
    }

    /// Each tile that the shape reaches, with the part of it to write and the blocks to compute.
    /// `leeway` multiplies the limits.
    fn tiles<G: HeightSource + ?Sized>(
        &self,
        ground: &G,
        range: f32,
        leeway: u64,
    ) -> Result<impl Iterator<Item = (Frame, CellRect, Blocks)> + use<'_, G>, ShapeError> {
        let grid = ground.grid();
        let samples = self.figure.extent.grown(range).samples(grid).intersection(ground.bounds());
        if let Some(samples) = samples {
            samples.check(Area::MAX_SAMPLES * leeway)?;
            check_work(samples.area() as f64 / leeway as f64 * self.figure.cost(range))?;
        }
        let parts = samples.into_iter().flat_map(|samples| samples.split(SIDE as u32));
        Ok(parts.filter_map(move |(_, part)| {
            let frame = Frame::new(grid, part);
            let blocks = self.blocks_within(&frame, range);
            (blocks != 0).then_some((frame, part, blocks))
        }))
    }

    /// The wanted blocks that the shape may change.
    pub(crate) fn blocks(&self, frame: &Frame) -> Blocks {
        self.blocks_within(frame, self.range)
    }

    /// A distance changes no faster than the place does, so a block's centre speaks for all of it.
    pub(crate) fn blocks_within(&self, frame: &Frame, range: f32) -> Blocks {
        let limit = range + frame.block_radius;
        dispatch!(Level::new(), simd => {
            let mut blocks = 0;
            let distances = self.figure.distances(simd, frame.centres(), limit * 2.0);
            for (z, row) in distances.into_iter().enumerate() {
                blocks |= row.simd_lt(limit).to_bitmask() << (z * LANES);
            }
            blocks & frame.wanted
        })
    }

    fn fill_noise(&self, frame: &Frame, planes: &mut [Plane<f32>]) {
        let noises = [&self.effect.outline_noise, &self.effect.surface_noise];
        for (noise, plane) in noises.into_iter().zip(planes) {
            if let Some((noise, _)) = noise {
                let filled = noise.fill(frame.grid, frame.samples, &mut plane.0);
                debug_assert!(filled.is_ok(), "a plane holds one tile");
            }
        }
    }

    /// Replaces the tile's heights with the weights of `fade`, or else with distances to the rough
    /// outline. Other blocks count as `range` away.
    pub(super) fn measure(
        &self,
        frame: &Frame,
        blocks: Blocks,
        tile: &mut Tile,
        range: f32,
        fade: Option<Falloff>,
    ) {
        self.fill_noise(frame, &mut tile.noise[..1]);
        tile.heights.0.fill(if fade.is_some() { 0.0 } else { range });
        dispatch!(Level::new(), simd => for (places, first) in frame.blocks(blocks) {
            let mut rows = self.figure.distances(simd, places, range);
            if let Some((_, amplitude)) = self.effect.outline_noise {
                roughen(&mut rows, load(simd, &tile.noise[0], first), amplitude);
            }
            if let Some(fade) = fade {
                rows = fade.weights(rows);
            }
            for (z, row) in rows.into_iter().enumerate() {
                row.store_slice(&mut tile.heights.0[first + z * SIDE..][..LANES]);
            }
        });
    }

    /// Changes the heights in some blocks, and puts `id` on the samples that the shape decides.
    pub(crate) fn shape(&self, frame: &Frame, blocks: Blocks, tile: &mut Tile, id: u32) {
        if let Some(hill) = self.as_hill() {
            return hill.raise(frame, blocks, tile, id);
        }
        self.fill_noise(frame, &mut tile.noise);
        dispatch!(Level::new(), simd => for (places, first) in frame.blocks(blocks) {
            let mut distances = self.figure.distances(simd, places, self.range);
            let mut tops = self.tops(simd, places, &distances);
            if let Some((_, amplitude)) = self.effect.outline_noise {
                roughen(&mut distances, load(simd, &tile.noise[0], first), amplitude);
            }
            if let Some((_, amplitude)) = self.effect.surface_noise {
                roughen(&mut tops, load(simd, &tile.noise[1], first), amplitude);
            }
            let (weights, effect) = (self.skirt.weights(distances), &self.effect);
            for z in 0..LANES {
                let values = [tops[z], weights[z]];
                tile.combine(first + z * SIDE, id, effect.mode, values, self.foot(), effect.blend);
            }
        });
    }
}
