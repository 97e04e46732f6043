use fearless_simd::{Level, dispatch};

use crate::{Cell, CellRect, GridError, HeightSliceMut, InvalidValue};

/// The corners of a quad's two triangles, counter-clockwise seen from above.
///
/// Every mesh, collider and query splits a quad along this diagonal, from its least corner to its
/// greatest.
pub const QUAD_TRIANGLES: [[Cell; 3]; 2] = [[[0, 0], [0, 1], [1, 1]], [[0, 0], [1, 1], [1, 0]]];

/// The height on [`QUAD_TRIANGLES`] at `[u, v]` in the unit square. `corners` are row by row.
#[inline]
pub fn quad_height(corners: [f32; 4], [u, v]: [f32; 2]) -> f32 {
    let [h00, h10, h01, h11] = corners;
    if u >= v {
        h00 + (h10 - h00) * u + (h11 - h10) * v
    } else {
        h00 + (h01 - h00) * v + (h11 - h01) * u
    }
}

/// Where height samples lie in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SampleGrid {
    origin: [f32; 2],
    spacing: [f32; 2],
}

impl Default for SampleGrid {
    /// Samples 1 m apart, with `[0, 0]` at the world's origin.
    fn default() -> Self {
        Self { origin: [0.0; 2], spacing: [1.0; 2] }
    }
}

impl SampleGrid {
    /// Takes the place of sample `[0, 0]`, and the metres between samples along x and z. Fails if the
    /// place is beyond 10,000 km, or a spacing is not from 0.001 to 100,000.
    pub fn new(
        origin: impl Into<[f32; 2]>,
        spacing: impl Into<[f32; 2]>,
    ) -> Result<Self, InvalidValue> {
        let (origin, spacing) = (origin.into(), spacing.into());
        for axis in 0..2 {
            InvalidValue::check_place("origin", origin[axis])?;
            InvalidValue::check("spacing", spacing[axis], 0.001..=1e5, "m")?;
        }
        Ok(Self { origin, spacing })
    }

    /// The place of sample `[0, 0]`.
    #[inline]
    pub fn origin(&self) -> [f32; 2] {
        self.origin
    }

    /// The metres between samples, along x and z.
    #[inline]
    pub fn spacing(&self) -> [f32; 2] {
        self.spacing
    }

    /// The place of a sample.
    #[inline]
    pub fn position(&self, sample: Cell) -> [f64; 2] {
        [0, 1]
            .map(|i| f64::from(self.origin[i]) + f64::from(sample[i]) * f64::from(self.spacing[i]))
    }

    /// The quad that holds a point, named by its least sample, and the point's place in it.
    #[inline]
    pub fn locate(&self, point: impl Into<[f32; 2]>) -> (Cell, [f32; 2]) {
        let point = point.into();
        let at = [0, 1].map(|i| {
            (f64::from(point[i]) - f64::from(self.origin[i])) / f64::from(self.spacing[i])
        });
        (at.map(|v| v.floor() as i32), at.map(|v| (v - v.floor()) as f32))
    }
}

/// Ground that can be read as a grid of heights.
///
/// Only [`height`](Self::height) is required, and any `Fn(Cell) -> f32` is a source.
pub trait HeightSource {
    /// The height of a sample in metres. Outside the bounds, that of the nearest sample inside.
    fn height(&self, sample: Cell) -> f32;

    /// Where the samples lie.
    fn grid(&self) -> SampleGrid {
        SampleGrid::default()
    }

    /// The samples that exist.
    fn bounds(&self) -> CellRect {
        CellRect::WORLD
    }

    /// Whether the quad whose least corner is `quad` is left out of the ground.
    fn is_hole(&self, _quad: Cell) -> bool {
        false
    }

    /// False only if no quad in the rectangle is a hole. Meshers skip their test of each quad then.
    fn may_have_holes(&self, quads: CellRect) -> bool {
        quads.cells().any(|quad| self.is_hole(quad))
    }

    /// Replaces the contents of `out` with the rectangle's heights, row by row.
    fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
        out.clear();
        out.extend(samples.cells().map(|sample| self.height(sample)));
    }
}

impl<F: Fn(Cell) -> f32> HeightSource for F {
    fn height(&self, sample: Cell) -> f32 {
        self(sample)
    }
}

/// Fills `out` for a bounded source, repeating its edge. `copy` fills a piece of a row inside it.
pub(crate) fn read_clamped(
    bounds: CellRect,
    samples: CellRect,
    out: &mut Vec<f32>,
    mut copy: impl FnMut(Cell, &mut [f32]),
) {
    let [width, depth] = samples.size();
    out.resize(width * depth, 0.0);
    let [first, last] = [samples.min(), samples.max()].map(|corner| bounds.clamp_cell(corner)[0]);
    let start = (first - samples.min()[0]).clamp(0, width as i32 - 1) as usize;
    let end = start + (last - first) as usize + 1;
    for (z, row) in (samples.min()[1]..).zip(out.chunks_exact_mut(width)) {
        copy(bounds.clamp_cell([first, z]), &mut row[start..end]);
        let (left, right) = (row[start], row[end - 1]);
        row[..start].fill(left);
        row[end..].fill(right);
    }
}

/// A row-major slice of the caller's, as a [`HeightSource`] whose first sample is `[0, 0]`.
#[derive(Clone, Copy, Debug)]
pub struct HeightSlice<'a> {
    heights: &'a [f32],
    bounds: CellRect,
    grid: SampleGrid,
}

impl<'a> HeightSlice<'a> {
    /// Fails unless `heights` is one or more whole rows of `width` finite heights.
    pub fn new(heights: &'a [f32], width: usize, grid: SampleGrid) -> Result<Self, GridError> {
        let size = [width.max(1), heights.len().div_ceil(width.max(1)).max(1)];
        let bounds = CellRect::new([0, 0], size.map(|n| i32::try_from(n - 1).unwrap_or(i32::MAX)));
        if width == 0 {
            return Err(GridError::Length { expected: 0, found: heights.len() });
        }
        check_heights(bounds, heights)?;
        Ok(Self { heights, bounds, grid })
    }
}

pub(crate) fn check_heights(samples: CellRect, heights: &[f32]) -> Result<(), GridError> {
    samples.check_length(heights.len())?;
    Ok(InvalidValue::check_all("height", heights, -crate::WORLD_LIMIT..=crate::WORLD_LIMIT, "m")?)
}

pub(crate) fn made_valid(height: f32) -> f32 {
    if height.is_nan() { 0.0 } else { height.clamp(-crate::WORLD_LIMIT, crate::WORLD_LIMIT) }
}

pub(crate) fn make_valid(heights: &mut [f32]) {
    // As integers, sizes keep their order and NaN is above them all.
    let greatest = dispatch!(Level::new(), _simd => {
        let mut greatest = 0;
        for height in &*heights {
            greatest = (height.to_bits() & 0x7fff_ffff).max(greatest);
        }
        greatest
    });
    if greatest > crate::WORLD_LIMIT.to_bits() {
        heights.iter_mut().for_each(|height| *height = made_valid(*height));
    }
}

/// Both kinds of slice are read in the same way.
macro_rules! read_from_slice {
    ($slice:ty) => {
        impl HeightSource for $slice {
            #[inline]
            fn height(&self, sample: Cell) -> f32 {
                self.heights[self.bounds.index(sample)]
            }

            fn grid(&self) -> SampleGrid {
                self.grid
            }

            fn bounds(&self) -> CellRect {
                self.bounds
            }

            fn may_have_holes(&self, _quads: CellRect) -> bool {
                false
            }

            fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
                read_clamped(self.bounds, samples, out, |start, row| {
                    row.copy_from_slice(&self.heights[self.bounds.index(start)..][..row.len()]);
                });
            }
        }
    };
}

read_from_slice!(HeightSlice<'_>);
read_from_slice!(HeightSliceMut<'_>);
