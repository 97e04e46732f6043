use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::lattice::wrap;
use super::octave::{Octave, SIDE};
use super::run::{Run, quarter};
use super::scattered::scattered;
use super::{MAX_OCTAVES, Noise, NoiseKind};
use crate::{Cell, CellRect, GridError, SampleGrid};

/// The part of the output that is filled at a time: up to [`SIDE`] columns of every row.
struct Strip<'a> {
    grid: SampleGrid,
    first: Cell,
    out: &'a mut [f32],
    stride: usize,
    left: usize,
}

impl Noise {
    /// Fills `out`, row by row, with the noise at a rectangle of samples. The values are those of
    /// [`at`](Self::at), however a grid is cut into rectangles. Fails if the length is wrong.
    ///
    /// ```
    /// use hf_grid::{CellRect, Noise, SampleGrid};
    ///
    /// let (noise, mut values) = (Noise::default(), [0.0; 6]);
    /// noise.fill(SampleGrid::default(), CellRect::new([4, 0], [6, 1]), &mut values)?;
    /// assert_eq!(values[4], noise.at([5.0, 1.0]));
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn fill(
        &self,
        grid: SampleGrid,
        samples: CellRect,
        out: &mut [f32],
    ) -> Result<(), GridError> {
        samples.check_length(out.len())?;
        let ([x, z], [stride, _]) = (samples.min(), samples.size());
        let mut octaves = ArrayVec::<Octave, MAX_OCTAVES>::new();
        octaves.extend(self.lattices().map(|(lattice, amplitude)| Octave::new(lattice, amplitude)));
        let (level, octaves) = (Level::new(), &mut octaves[..]);
        for left in (0..stride).step_by(SIDE) {
            let strip = Strip { grid, first: [x + left as i32, z], out, stride, left };
            match self.kind {
                NoiseKind::Value if self.is_separable() => {
                    dispatch!(level, simd => self.by_rows(simd, NoiseKind::Value, octaves, strip));
                }
                NoiseKind::Gradient if self.is_separable() => {
                    dispatch!(level, simd => self.by_rows(simd, NoiseKind::Gradient, octaves, strip));
                }
                _ => dispatch!(level, _simd => self.by_points(octaves, strip)),
            }
        }
        Ok(())
    }

    /// The places of the samples from `first` on, along one axis.
    #[inline(always)]
    fn places(&self, grid: SampleGrid, axis: usize, first: i32) -> [f64; SIDE] {
        let mut places = [0.0; SIDE];
        for (i, place) in places.iter_mut().enumerate() {
            *place = grid.position([first + i as i32; 2])[axis];
        }
        self.wrap_all(axis, &mut places);
        places
    }

    #[inline(always)]
    fn wrap_all(&self, axis: usize, places: &mut [f64; SIDE]) {
        if let Some(period) = self.period {
            for place in places {
                *place = wrap(*place, period[axis]);
            }
        }
    }

    /// Hashes each lattice row once. Between two of them, a sample is a few products an octave.
    #[inline(always)]
    fn by_rows<S: Simd>(&self, simd: S, kind: NoiseKind, octaves: &mut [Octave], strip: Strip) {
        let columns = self.places(strip.grid, 0, strip.first[0]);
        for octave in &mut *octaves {
            octave.columns.locate(simd, octave.lattice, kind, 0, &columns);
            octave.row = None;
        }
        let bands = strip.out.chunks_mut(strip.stride.saturating_mul(SIDE));
        let is_located = strip.left > 0 && bands.len() <= 2;
        for (index, band) in bands.enumerate() {
            let half = index % 2;
            if !is_located {
                let rows = self.places(strip.grid, 1, strip.first[1] + (index * SIDE) as i32);
                for octave in &mut *octaves {
                    octave.rows[half].locate(simd, octave.lattice, kind, 1, &rows);
                }
            }
            let mut crossings =
                octaves.iter().fold(0, |all, octave| all | octave.rows[half].starts);
            let (mut z, depth) = (0, band.len() / strip.stride);
            while z < depth {
                let mut base = [f32x16::splat(simd, 0.0); 4];
                for octave in &mut *octaves {
                    octave.enter(simd, kind, octave.rows[half].cells[z]);
                    let height = f32x16::splat(simd, octave.amplitude);
                    for (part, sum) in base.iter_mut().enumerate() {
                        *sum += if self.ridged {
                            height
                        } else {
                            quarter(simd, &octave.terms[0], part)
                        };
                    }
                }
                crossings &= crossings - 1;
                let end = depth.min(crossings.trailing_zeros() as usize);
                let (stride, left) = (strip.stride, strip.left);
                Run { base, half, rows: z..end, band, stride, left }.fill(
                    kind,
                    self.ridged,
                    octaves,
                );
                z = end;
            }
        }
    }

    #[inline(always)]
    fn by_points(&self, octaves: &[Octave], strip: Strip) {
        let (warp, columns) = (self.warp_lattices(), self.places(strip.grid, 0, strip.first[0]));
        for (z, out) in (strip.first[1]..).zip(strip.out.chunks_exact_mut(strip.stride)) {
            let mut places = [columns, [self.wrapped(strip.grid.position([0, z]))[1]; SIDE]];
            if self.warp > 0.0 {
                let mut pushes = [[0.0; SIDE]; 2];
                for (push, lattice) in pushes.iter_mut().zip(warp) {
                    *push = scattered(lattice, NoiseKind::Gradient, &places);
                }
                for (axis, (places, pushes)) in places.iter_mut().zip(&pushes).enumerate() {
                    for (place, push) in places.iter_mut().zip(pushes) {
                        *place += f64::from(push * self.warp);
                    }
                    self.wrap_all(axis, places);
                }
            }
            let mut sums = [0.0; SIDE];
            for octave in octaves {
                for (sum, value) in
                    sums.iter_mut().zip(&scattered(octave.lattice, self.kind, &places))
                {
                    *sum += self.shaped(*value, octave.amplitude);
                }
            }
            let count = SIDE.min(strip.stride - strip.left);
            out[strip.left..][..count].copy_from_slice(&sums[..count]);
        }
    }
}
