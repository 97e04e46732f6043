//! Many shapes on a grid of samples.

use hf_brush::{Area, Progress, Volume};
use hf_grid::{CellRect, HeightSource, HeightTarget, SampleGrid};

use super::{Composition, Relief};
use crate::ShapeError;
use crate::error::check_work;
use crate::extent::Extent;
use crate::placed::Hill;
use crate::tile::{Frame, SIDE, Tile, with_tile};

/// The rows that are done between two reports of progress.
const BATCH: i32 = 16 * SIDE as i32;

/// The columns whose tiles share one search of the index.
const STRIP: u32 = 16 * SIDE as u32;

/// Whole rows of a [`Relief`] that lie in one row of tiles.
struct Band<'a> {
    rows: CellRect,
    heights: &'a mut [f32],
    influence: &'a mut [u32],
}

/// Cuts the rows from `top` to `bottom` into bands.
fn bands(relief: &mut Relief, [mut top, bottom]: [i32; 2]) -> impl Iterator<Item = Band<'_>> {
    let ([left, _], [right, _]) = (relief.samples.min(), relief.samples.max());
    let first = relief.samples.index([left, top]);
    let (mut heights, mut influence) =
        (&mut relief.heights[first..], &mut relief.influence[first..]);
    std::iter::from_fn(move || {
        let last = (top <= bottom).then_some(bottom.min(top | (SIDE as i32 - 1)))?;
        let rows = CellRect::new([left, std::mem::replace(&mut top, last + 1)], [right, last]);
        let count = ..rows.area() as usize;
        let (heights, influence) = (heights.split_off_mut(count)?, influence.split_off_mut(count)?);
        Some(Band { rows, heights, influence })
    })
}

impl Composition {
    /// Computes these samples of a relief afresh, as the ground with every shape on it. The relief
    /// may have another grid than the ground, which is then interpolated.
    ///
    /// Fails, with nothing changed, if that needs more than about 2³⁵ distances. If it is
    /// cancelled, the rows that were done stay done.
    pub fn compose(
        &self,
        ground: &(impl HeightSource + Sync + ?Sized),
        relief: &mut Relief,
        samples: CellRect,
        mut progress: impl Progress,
    ) -> Result<(), ShapeError> {
        let Some(samples) = samples.intersection(relief.samples) else { return Ok(()) };
        let (grid, [_, top], [_, bottom]) = (relief.grid, samples.min(), samples.max());
        self.check(grid, samples)?;
        let fill = |mut band: Band| {
            let rows = samples.intersection(band.rows).into_iter();
            for (_, strip) in rows.flat_map(|rows| rows.split(STRIP)) {
                self.fill(ground, grid, strip, &mut band);
            }
        };
        for first in (top..=bottom).step_by(BATCH as usize) {
            let done = (first - top) as f32 / samples.size()[1] as f32;
            progress.report(done).continue_value().ok_or(ShapeError::Cancelled)?;
            let bands = bands(relief, [first, bottom.min(first + BATCH - 1)]);
            // Waking threads costs more than a small area does.
            #[cfg(feature = "parallel")]
            if samples.area() > 1 << 17 {
                use rayon::iter::{ParallelBridge, ParallelIterator};
                bands.par_bridge().for_each(fill);
                continue;
            }
            bands.for_each(fill);
        }
        Ok(())
    }

    /// Puts every shape into these samples of the ground itself, and returns the earth that was
    /// moved. The limits are those of [`PlacedShape::apply`](crate::PlacedShape::apply).
    pub fn apply(
        &self,
        ground: &mut (impl HeightTarget + ?Sized),
        samples: CellRect,
    ) -> Result<Volume, ShapeError> {
        let (grid, mut volume) = (ground.grid(), Volume::default());
        let Some(samples) = samples.intersection(ground.bounds()) else { return Ok(volume) };
        self.check(grid, samples)?;
        with_tile(|tile, slots| {
            for (_, part) in samples.split(SIDE as u32) {
                self.index.find(Extent::of_samples(grid, part), slots);
                if !slots.is_empty() {
                    let frame = Frame::new(grid, part);
                    volume +=
                        tile.edit(&frame, ground, part, |tile| self.shape(&frame, slots, tile))?;
                }
            }
            Ok(volume)
        })
    }

    fn fill(
        &self,
        ground: &(impl HeightSource + ?Sized),
        grid: SampleGrid,
        strip: CellRect,
        band: &mut Band,
    ) {
        with_tile(|tile, slots| {
            self.index.find(Extent::of_samples(grid, strip), slots);
            let count = slots.len();
            for (_, part) in strip.split(SIDE as u32) {
                let frame = Frame::new(grid, part);
                tile.load(&frame, ground);
                tile.ids.0.fill(Relief::NO_SHAPE);
                self.shape(
                    &frame,
                    self.index.narrow(Extent::of_samples(grid, part), slots, count),
                    tile,
                );
                frame.copy(part, &tile.heights, band.heights, band.rows);
                frame.copy(part, &tile.ids, band.influence, band.rows);
            }
        });
    }

    pub(crate) fn check(&self, grid: SampleGrid, samples: CellRect) -> Result<(), ShapeError> {
        samples.check(Area::MAX_SAMPLES)?;
        check_work(with_tile(|_, slots| {
            self.index.find(Extent::of_samples(grid, samples), slots);
            slots.iter().map(|&slot| self.shapes[slot as usize].1.work(grid, samples)).sum()
        }))
    }

    fn shape(&self, frame: &Frame, slots: &[u32], tile: &mut Tile) {
        let entry = |&slot: &u32| &self.shapes[slot as usize];
        let is_hill = |slot: &u32| entry(slot).1.as_hill().is_some();
        for run in slots.chunk_by(|a, b| is_hill(a) && is_hill(b)) {
            for run in run.chunks(Hill::MOST_AT_ONCE) {
                let hills =
                    run.iter().map(entry).filter_map(|(id, shape)| Some((*id, shape.as_hill()?)));
                if run.len() > 1 && Hill::raise_visible(hills, frame, tile) {
                    continue;
                }
                for (id, shape) in run.iter().map(entry) {
                    let blocks = shape.blocks(frame);
                    if blocks != 0 {
                        shape.shape(frame, blocks, tile, *id);
                    }
                }
            }
        }
    }
}
