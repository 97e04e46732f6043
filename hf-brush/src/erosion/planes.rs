use fearless_simd::{f32x8, prelude::*};
use hf_grid::{CellRect, HeightSource, HeightTarget};

use crate::block::{BLANK, around, blocks, load_any, rows};
use crate::error::check_work;
use crate::sculpt::move_ground;
use crate::snapshot::Snapshot;
use crate::{Area, BrushError, Volume};

/// The values in a vector. A stencil of wider ones does not fit in AVX2's registers, and takes twice as long.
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
    /// The distance to each neighbour, in the order of [`around`].
    pub distances: [f32; 8],
    pub weights: Vec<f32>,
    full: Vec<bool>,
}

impl Planes {
    /// Returns the heights too, or `None` if the area misses the ground.
    pub fn read(
        ground: &(impl HeightSource + ?Sized),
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
            full: Vec::new(),
        };
        let mut weights = planes.blank();
        area.weights(ground, ring, &mut weights[planes.filled()])?;
        let is_full = |at: usize| {
            let rows = [at - stride, at, at + stride].map(|at| &weights[at - 1..at + LANES + 1]);
            rows.iter().all(|row| row.iter().fold(true, |full, &weight| full & (weight == 1.0)))
        };
        planes.full =
            (planes.margin..).step_by(LANES).take(planes.length / LANES).map(is_full).collect();
        planes.weights = weights;
        let size = planes.weights.len();
        let mut snapshot = Snapshot { samples, heights: Vec::with_capacity(size) };
        snapshot.take(ground, samples);
        let mut heights = snapshot.heights;
        heights.resize(size, 0.0);
        heights.rotate_right(planes.margin);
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
        ground: &mut (impl HeightTarget + ?Sized),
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

    #[inline(always)]
    pub fn around<S: Simd>(&self, simd: S, plane: &[f32], at: usize) -> (f32x8<S>, [f32x8<S>; 8]) {
        around(simd, plane, at, self.stride)
    }

    /// For `count` vectors from `start` on: a plane's values, those of each neighbour in the order of
    /// [`around`], and whether all nine have a weight of 1. Equal lengths spare loops their checks.
    #[inline(always)]
    pub fn band<'a>(&'a self, plane: &'a [f32], start: usize, count: usize) -> Band<'a> {
        let from = |at: usize| &plane[at..].as_chunks().0[..count];
        let (above, below) = (start - self.stride, start + self.stride);
        Band {
            own: from(start),
            around: [
                from(start - 1),
                from(start + 1),
                from(above),
                from(below),
                from(above - 1),
                from(below + 1),
                from(above + 1),
                from(below - 1),
            ],
            full: &self.full[(start - self.margin) / LANES..][..count],
        }
    }
}

pub(super) struct Band<'a> {
    own: &'a [[f32; LANES]],
    around: [&'a [[f32; LANES]]; 8],
    full: &'a [bool],
}

impl Band<'_> {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, index: usize) -> Stencil<S> {
        let own = f32x8::load_array_ref(simd, &self.own[index]);
        let mut around = [own; 8];
        for (value, row) in around.iter_mut().zip(&self.around) {
            *value = f32x8::load_array_ref(simd, &row[index]);
        }
        Stencil { own, around, is_full: self.full[index] }
    }
}

/// One vector of a [`Band`].
#[derive(Clone, Copy)]
pub(super) struct Stencil<S: Simd> {
    pub own: f32x8<S>,
    pub around: [f32x8<S>; 8],
    pub is_full: bool,
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, plane: &[f32], at: usize) -> f32x8<S> {
    load_any(simd, plane, at)
}
