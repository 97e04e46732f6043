use hf_grid::{CellRect, InvalidValue, WORLD_LIMIT};

use crate::BrushError;
use crate::error::check_work;

/// The samples that a thread takes at a time.
const BAND: usize = 1 << 15;

/// How a slice of values lies on the land: its columns and rows, and the metres between them.
/// Places count from its first sample.
///
/// ```
/// let lattice = hf_brush::Lattice::new([3, 2], [10.0, 10.0])?;
/// assert_eq!(lattice.position(5), [20.0, 10.0]);
/// assert_eq!(lattice.value_at(&[0.0, 4.0, 8.0, 0.0, 4.0, 8.0], [15.0, 3.0]), 6.0);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub(super) width: usize,
    pub(super) depth: usize,
    pub(super) spacing: [f32; 2],
}

impl Lattice {
    /// The most samples in one lattice.
    pub const MAX_SAMPLES: u64 = 1 << 27;

    /// Fails unless it has at least 2 samples each way and at most [`Self::MAX_SAMPLES`] in all, from
    /// 0.1 mm to 10,000 km apart.
    pub fn new(size: [usize; 2], spacing: impl Into<[f32; 2]>) -> Result<Self, BrushError> {
        let ([width, depth], spacing) = (size, spacing.into());
        InvalidValue::check("samples along a side", width.min(depth) as f32, 2.0..=f32::MAX, "")?;
        check_work("samples", (width as u64).saturating_mul(depth as u64), Self::MAX_SAMPLES)?;
        InvalidValue::check_all("spacing", &spacing, 1e-4..=WORLD_LIMIT, "m")?;
        Ok(Self { width, depth, spacing })
    }

    /// Its columns and rows.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.depth]
    }

    /// The metres between its columns, and between its rows.
    pub fn spacing(&self) -> [f32; 2] {
        self.spacing
    }

    /// Where the sample with this index lies.
    pub fn position(&self, index: usize) -> [f32; 2] {
        let cell = [index % self.width, index / self.width];
        [0, 1].map(|axis| cell[axis] as f32 * self.spacing[axis])
    }

    /// Blends the four values round a place. Beyond the edge, it gives the edge's.
    /// A value that the slice lacks counts as 0.
    pub fn value_at(&self, values: &[f32], place: impl Into<[f32; 2]>) -> f32 {
        let place = place.into();
        let [(x, across), (z, down)] = [0, 1].map(|axis| {
            let last = self.size()[axis] - 1;
            let steps = (place[axis] / self.spacing[axis]).max(0.0).min(last as f32);
            let first = (steps as usize).min(last - 1);
            (first, steps - first as f32)
        });
        let value = |index: usize| values.get(index).copied().unwrap_or(0.0);
        let row = |first: usize| value(first) + (value(first + 1) - value(first)) * across;
        let [near, far] = [z, z + 1].map(|z| row(z * self.width + x));
        near + (far - near) * down
    }

    /// The index of the sample that is nearest to a place.
    pub(super) fn nearest(&self, place: [f32; 2]) -> usize {
        let (size, spacing) = (self.size(), self.spacing);
        let [x, z] = [0, 1].map(|i| ((place[i] / spacing[i]).round() as usize).min(size[i] - 1));
        z * size[0] + x
    }

    pub(super) fn count(&self) -> usize {
        self.width * self.depth
    }

    /// The metres from its first sample to its last.
    pub(super) fn extent(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.size()[axis] - 1) as f32 * self.spacing[axis])
    }

    pub(super) fn cell_area(&self) -> f32 {
        self.spacing[0] * self.spacing[1]
    }

    /// The side of a square as large as one cell.
    pub(super) fn pitch(&self) -> f32 {
        self.cell_area().sqrt()
    }

    /// What to add to an index for each neighbour. They come in opposite pairs: along x, along z, and
    /// along the two diagonals.
    pub(super) fn offsets(&self) -> [isize; 8] {
        let row = self.width as isize;
        [-1, 1, -row, row, -row - 1, row + 1, -row + 1, row - 1]
    }

    /// The metres to each neighbour.
    pub(super) fn distances(&self) -> [f32; 8] {
        let [across, down] = self.spacing;
        let diagonal = (across * across + down * down).sqrt();
        [across, across, down, down, diagonal, diagonal, diagonal, diagonal]
    }

    /// A row of values without its two ends, and the same for each neighbour. It must not be an edge.
    #[inline(always)]
    pub(super) fn stencil<'a, T>(&self, values: &'a [T], z: usize) -> (&'a [T], [&'a [T]; 8]) {
        let (first, count) = (z * self.width + 1, self.width - 2);
        let (above, below) = (first - self.width, first + self.width);
        let from = |start: usize| &values[start..][..count];
        let around = [
            from(first - 1),
            from(first + 1),
            from(above),
            from(below),
            from(above - 1),
            from(below + 1),
            from(above + 1),
            from(below - 1),
        ];
        (from(first), around)
    }

    /// Has `fill` fill each row, on rayon's threads if there are any.
    pub(super) fn fill_rows<T: Send>(&self, out: &mut [T], fill: impl Fn(usize, &mut [T]) + Sync) {
        let rows = BAND.div_ceil(self.width);
        let fill_band = |(band, out): (usize, &mut [T])| {
            (band * rows..).zip(out.chunks_mut(self.width)).for_each(|(z, row)| fill(z, row));
        };
        #[cfg(feature = "parallel")]
        if out.len() > 2 * BAND {
            use rayon::prelude::*;
            return out.par_chunks_mut(rows * self.width).enumerate().for_each(fill_band);
        }
        out.chunks_mut(rows * self.width).enumerate().for_each(fill_band);
    }

    /// The same for the samples that are not on the edge.
    pub(super) fn fill_inside<T: Send>(
        &self,
        out: &mut [T],
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) {
        self.fill_rows(out, |z, row| {
            if z > 0 && z + 1 < self.depth {
                fill(z, &mut row[1..self.width - 1]);
            }
        });
    }

    /// A value for each column and row.
    pub(super) fn map(&self, value: impl Fn(usize, usize) -> f32 + Sync) -> Vec<f32> {
        let mut out = vec![0.0; self.count()];
        self.fill_rows(&mut out, |z, row| (0..).zip(row).for_each(|(x, out)| *out = value(x, z)));
        out
    }

    /// A value for each index.
    pub(super) fn map_indices(&self, value: impl Fn(usize) -> f32 + Sync) -> Vec<f32> {
        self.map(|x, z| value(z * self.width + x))
    }

    pub(super) fn check_length(&self, length: usize) -> Result<(), BrushError> {
        let last = self.size().map(|side| side as i32 - 1);
        Ok(CellRect::new([0, 0], last).check_length(length)?)
    }

    pub(super) fn check_heights(&self, heights: &[f32]) -> Result<(), BrushError> {
        self.check_length(heights.len())?;
        Ok(InvalidValue::check_all("height", heights, -WORLD_LIMIT..=WORLD_LIMIT, "m")?)
    }
}
