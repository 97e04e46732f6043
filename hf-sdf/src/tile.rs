//! Work goes by tiles of 64² samples, which fit the fastest cache, and within them by blocks of 8².

use std::cell::Cell;

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};
use glam::DVec2;
use hf_brush::Volume;
use hf_grid::{CellRect, HeightSource, HeightTarget, SampleGrid, quad_height};

use crate::extent::{floored, in_samples, wide};
use crate::lanes::{LANES, Places, valid_height};
use crate::{Mode, ShapeError};

pub(crate) const SIDE: usize = 64;

/// A value for each sample of a tile, row by row.
#[repr(align(64))]
pub(crate) struct Plane<T>(pub [T; SIDE * SIDE]);

/// Some of a tile's blocks, with a bit for each, row by row.
pub(crate) type Blocks = u64;

/// Where a tile's samples lie.
pub(crate) struct Frame {
    pub grid: SampleGrid,
    pub samples: CellRect,
    /// The blocks that hold the samples that were asked for.
    pub wanted: Blocks,
    /// No sample is farther than this from its block's centre.
    pub block_radius: f32,
    lines: [[[f64; LANES]; LANES]; 2],
    centres: [[f64; LANES]; 2],
}

impl Frame {
    /// The frame of the one tile that holds `part`.
    pub fn new(grid: SampleGrid, part: CellRect) -> Self {
        let samples = CellRect::of_chunk(part.chunks(SIDE as u32).min(), SIDE as u32);
        let ([x, z], mut lines) = (samples.min(), [[[0.0; LANES]; LANES]; 2]);
        for i in 0..SIDE {
            [lines[0][i / LANES][i % LANES], lines[1][i / LANES][i % LANES]] =
                grid.position([x + i as i32, z + i as i32]);
        }
        let centres = lines.map(|axis| axis.map(|block| (block[0] + block[LANES - 1]) / 2.0));
        let [[left, top], [right, bottom]] =
            [part.min(), part.max()].map(|at| at.map(|c| c as usize % SIDE / LANES));
        let row: Blocks = (2 << right) - (1 << left);
        let wanted = (top..=bottom).fold(0, |blocks, z| blocks | row << (z * LANES));
        let block_radius = wide(grid.spacing()).length() as f32 * 3.51;
        Self { grid, samples, wanted, block_radius, lines, centres }
    }

    #[inline(always)]
    pub fn centres(&self) -> Places<'_, LANES> {
        Places { xs: &self.centres[0], zs: &self.centres[1] }
    }

    /// Each block's places, and the index in a [`Plane`] of its first sample.
    #[inline(always)]
    pub fn blocks(&self, mut blocks: Blocks) -> impl Iterator<Item = (Places<'_, LANES>, usize)> {
        std::iter::from_fn(move || {
            let block = std::num::NonZero::new(blocks)?.trailing_zeros() as usize;
            blocks &= blocks - 1;
            let [x, z] = [block % LANES, block / LANES % LANES];
            Some((Places { xs: &self.lines[0][x], zs: &self.lines[1][z] }, (z * SIDE + x) * LANES))
        })
    }

    /// Copies `part` of a plane into a buffer that covers `whole`.
    pub fn copy<T: Copy>(&self, part: CellRect, plane: &Plane<T>, out: &mut [T], whole: CellRect) {
        let ([width, depth], stride) = (part.size(), whole.size()[0]);
        let from = plane.0[self.samples.index(part.min())..].chunks(SIDE);
        let rows = out[whole.index(part.min())..].chunks_mut(stride).zip(from).take(depth);
        dispatch!(Level::new(), _simd => for (to, from) in rows {
            // A copy of a known length needs no call.
            match (to[..width].first_chunk_mut::<SIDE>(), from.first_chunk()) {
                (Some(to), Some(from)) => *to = *from,
                _ => to[..width].copy_from_slice(&from[..width]),
            }
        });
    }
}

/// Working memory for one tile.
pub(crate) struct Tile {
    pub heights: Plane<f32>,
    pub ids: Plane<u32>,
    /// The noise of one shape's outline, and that of its surface.
    pub noise: [Plane<f32>; 2],
    pub buffer: Vec<f32>,
}

type Scratch = (Tile, Vec<u32>);

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Lends this thread's tile and a list for indices, so that warm work allocates nothing.
pub(crate) fn with_tile<T>(work: impl FnOnce(&mut Tile, &mut Vec<u32>) -> T) -> T {
    let mut spare = SPARE.take().unwrap_or_else(|| {
        let [heights, noise @ ..] = [(); 3].map(|()| Plane([0.0; SIDE * SIDE]));
        let tile = Tile { heights, ids: Plane([0; SIDE * SIDE]), noise, buffer: Vec::new() };
        Box::new((tile, Vec::new()))
    });
    let result = work(&mut spare.0, &mut spare.1);
    SPARE.set(Some(spare));
    result
}

impl Tile {
    /// Starts from the ground, which may lie on another grid.
    pub fn load(&mut self, frame: &Frame, ground: &(impl HeightSource + ?Sized)) {
        if ground.grid() == frame.grid {
            ground.read(frame.samples, &mut self.buffer);
            dispatch!(Level::new(), _simd => {
                for (height, &read) in self.heights.0.iter_mut().zip(&self.buffer) {
                    *height = valid_height(read);
                }
            });
        } else {
            for (height, sample) in self.heights.0.iter_mut().zip(frame.samples.cells()) {
                *height = ground_at(ground, frame.grid.position(sample).into());
            }
        }
    }

    /// Puts a shape on the eight samples from `index` on, and `id` on those that it decides.
    #[inline(always)]
    pub fn combine<S: Simd>(
        &mut self,
        index: usize,
        id: u32,
        mode: Mode,
        [top, weight]: [f32x8<S>; 2],
        foot: f32,
        blend: f32,
    ) {
        let (heights, ids) =
            (&mut self.heights.0[index..][..LANES], &mut self.ids.0[index..][..LANES]);
        let simd = top.simd;
        let (new, decides) =
            mode.combine([f32x8::from_slice(simd, heights), top, weight], foot, blend);
        new.store_slice(heights);
        decides.select(u32x8::splat(simd, id), u32x8::from_slice(simd, ids)).store_slice(ids);
    }

    /// Loads the ground, lets `shape` change it, and writes `part` back if it differs.
    pub fn edit(
        &mut self,
        frame: &Frame,
        ground: &mut (impl HeightTarget + ?Sized),
        part: CellRect,
        shape: impl FnOnce(&mut Self),
    ) -> Result<Volume, ShapeError> {
        self.load(frame, ground);
        shape(self);
        let ([width, depth], first) = (part.size(), frame.samples.index(part.min()));
        let mut sums = [[0.0f32; SIDE]; 2];
        let [cuts, fills] = &mut sums;
        let rows = self.heights.0[first..].chunks(SIDE).zip(self.buffer[first..].chunks(SIDE));
        dispatch!(Level::new(), _simd => for (new, old) in rows.take(depth) {
            let (new, old, cuts, fills) = (&new[..width], &old[..width], &mut cuts[..width], &mut fills[..width]);
            for x in 0..width {
                cuts[x] += f32::max(old[x] - new[x], 0.0);
                fills[x] += f32::max(new[x] - old[x], 0.0);
            }
        });
        let (mut volume, quad) = (Volume::default(), wide(frame.grid.spacing()).element_product());
        [volume.cut, volume.fill] =
            sums.map(|columns| columns.into_iter().map(f64::from).sum::<f64>() * quad);
        if !volume.is_zero() {
            ground.write(part, self.packed(frame, part))?;
        }
        Ok(volume)
    }

    /// `part` of the heights, row by row.
    pub fn packed(&mut self, frame: &Frame, part: CellRect) -> &[f32] {
        self.buffer.resize(part.area() as usize, 0.0);
        frame.copy(part, &self.heights, &mut self.buffer, part);
        &self.buffer
    }
}

/// The height of the ground's triangles, holes or not. Beyond its bounds, that of its edge.
pub(crate) fn ground_at(ground: &(impl HeightSource + ?Sized), point: DVec2) -> f32 {
    let at = in_samples(ground.grid(), point);
    let [x, z] = CellRect::WORLD.clamp_cell(floored(at));
    let corners = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]];
    let corners = corners.map(|sample| valid_height(ground.height(sample)));
    valid_height(quad_height(corners, (at - at.floor()).as_vec2().into()))
}
