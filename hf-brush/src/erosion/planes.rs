use fearless_simd::{f32x8, prelude::*};
use hf_grid::{CellRect, HeightSource, HeightTarget};

use crate::block::{BLANK, blocks, rows};
use crate::error::check_work;
use crate::sculpt::move_ground;
use crate::snapshot::Snapshot;
use crate::{Area, BrushError, Volume};

pub(super) const LANES: usize = 8;
/// The samples that a thread takes at a time.
const BAND: usize = 1 << 14;

/// The layout of an erosion's planes: its samples and the ring round them as one long row, with a
/// margin at both ends. The ring has no weight, so nothing wraps from one side to the other.
pub(super) struct Planes {
    pub samples: CellRect,
    stride: usize,
    margin: usize,
    length: usize,
    /// The distance to each neighbour, in the order of [`Self::around`].
    pub distances: [f32; 8],
    pub weights: Vec<f32>,
}

impl Planes {
    /// Returns the heights too, or `None` if the area misses the ground.
    pub fn read(
        ground: &impl HeightSource,
        area: Area,
        iterations: u32,
    ) -> Result<Option<(Self, Vec<f32>)>, BrushError> {
        area.check(ground)?;
        let Some(footprint) = area.footprint(ground, |_| 0) else { return Ok(None) };
        let (samples, ring) = (footprint.writes, footprint.writes.grown(1));
        samples.check(Area::MAX_SAMPLES)?;
        check_work("erosion steps of a sample", ring.area() * u64::from(iterations), 1 << 36)?;

        let ([across, down], count, stride) =
            (ground.grid().spacing(), ring.area() as usize, ring.size()[0]);
        let diagonal = (across * across + down * down).sqrt();
        let mut planes = Self {
            samples,
            stride,
            margin: stride + 1,
            length: count.next_multiple_of(LANES),
            distances: [across, across, down, down, diagonal, diagonal, diagonal, diagonal],
            weights: Vec::new(),
        };
        let mut weights = planes.blank();
        area.weights(ground, ring, &mut weights[planes.filled()])?;
        planes.weights = weights;
        let (mut snapshot, mut heights) = (Snapshot::default(), planes.blank());
        snapshot.take(ground, samples);
        heights[planes.filled()].copy_from_slice(&snapshot.heights);
        Ok(Some((planes, heights)))
    }

    pub fn blank(&self) -> Vec<f32> {
        vec![0.0; self.length + 2 * self.margin]
    }

    /// Where the samples and their ring lie in a plane.
    pub fn filled(&self) -> std::ops::Range<usize> {
        self.margin..self.margin + self.samples.grown(1).area() as usize
    }

    /// The rows of some samples in a plane.
    pub fn rows(&self, part: CellRect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let margin = self.margin;
        rows(part, self.samples.grown(1)).map(move |row| row.start + margin..row.end + margin)
    }

    pub fn write(
        &self,
        ground: &mut impl HeightTarget,
        plane: &[f32],
    ) -> Result<Volume, BrushError> {
        let (mut heights, mut moves, mut volume) = (Vec::new(), BLANK, Volume::default());
        for block in blocks(self.samples) {
            ground.read(block, &mut heights);
            let width = block.size()[0];
            for ((moves, old), row) in
                moves.chunks_mut(width).zip(heights.chunks(width)).zip(self.rows(block))
            {
                for ((lift, old), new) in moves.iter_mut().zip(old).zip(&plane[row]) {
                    *lift = new - old;
                }
            }
            volume += move_ground(ground, block, &mut heights, &mut moves, 1.0)?;
        }
        Ok(volume)
    }

    /// Has `step` fill the planes band by band. It gets the index of each band's first sample.
    pub fn sweep<const N: usize>(
        &self,
        planes: [&mut Vec<f32>; N],
        step: impl Fn(usize, [&mut [[f32; LANES]]; N]) + Sync,
    ) {
        let mut bands = planes.map(|plane| {
            plane[self.margin..][..self.length].as_chunks_mut().0.chunks_mut(BAND / LANES)
        });
        let starts = (self.margin..self.margin + self.length).step_by(BAND);
        let work = starts
            .map(|start| (start, bands.each_mut().map(|band| band.next().unwrap_or_default())));
        #[cfg(feature = "parallel")]
        if self.length > 2 * BAND {
            use rayon::prelude::*;
            return work
                .collect::<Vec<_>>()
                .into_par_iter()
                .for_each(|(start, bands)| step(start, bands));
        }
        work.for_each(|(start, bands)| step(start, bands));
    }

    /// The values at `at`, and those of their eight neighbours in opposite pairs.
    #[inline(always)]
    pub fn around<S: Simd>(&self, simd: S, plane: &[f32], at: usize) -> (f32x8<S>, [f32x8<S>; 8]) {
        let above = &plane[at - self.stride - 1..][..LANES + 2];
        let level = &plane[at - 1..][..LANES + 2];
        let below = &plane[at + self.stride - 1..][..LANES + 2];
        let neighbours = [
            load(simd, level, 0),
            load(simd, level, 2),
            load(simd, above, 1),
            load(simd, below, 1),
            load(simd, above, 0),
            load(simd, below, 2),
            load(simd, above, 2),
            load(simd, below, 0),
        ];
        (load(simd, level, 1), neighbours)
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, plane: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &plane[at..at + LANES])
}

/// Adds opposite neighbours first, so that mirrored ground gives mirrored results.
#[inline(always)]
pub(super) fn total<S: Simd>([a, b, c, d, e, f, g, h]: [f32x8<S>; 8]) -> f32x8<S> {
    ((a + b) + (c + d)) + ((e + f) + (g + h))
}
