//! The rows of a strip between two crossings of any lattice, where each octave's terms stay the same.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use super::NoiseKind;
use super::lattice::across_rows;
use super::octave::{Octave, Row, SIDE};

pub(super) struct Run<'a, S: Simd> {
    /// What every row starts from.
    pub base: [f32x16<S>; 4],
    /// Which of an octave's `rows` the band has.
    pub half: usize,
    pub rows: Range<usize>,
    pub band: &'a mut [f32],
    pub stride: usize,
    pub left: usize,
}

impl<S: Simd> Run<'_, S> {
    #[inline(always)]
    pub fn fill(self, kind: NoiseKind, ridged: bool, octaves: &[Octave]) {
        match (kind, ridged, octaves) {
            (NoiseKind::Value, false, [a, b]) => self.few_values([a, b]),
            (NoiseKind::Value, false, [a, b, c]) => self.few_values([a, b, c]),
            (NoiseKind::Value, false, [a, b, c, d]) => self.few_values([a, b, c, d]),
            (_, false, _) => self.any::<false>(kind, octaves),
            (_, true, _) => self.any::<true>(kind, octaves),
        }
    }

    /// Value noise has one term an octave, so those of a few can stay in registers.
    #[inline(always)]
    fn few_values<const N: usize>(mut self, octaves: [&Octave; N]) {
        let mut rises = [self.base; N];
        for (rises, octave) in rises.iter_mut().zip(octaves) {
            for (part, rise) in rises.iter_mut().enumerate() {
                *rise = quarter(rise.simd, &octave.terms[1], part);
            }
        }
        for z in self.rows.clone() {
            let mut sums = self.base;
            for (rises, octave) in rises.iter().zip(octaves) {
                let faded = octave.rows[self.half].faded[z % SIDE];
                for (sum, &rise) in sums.iter_mut().zip(rises) {
                    *sum += rise * faded;
                }
            }
            self.store(z, sums);
        }
    }

    #[inline(always)]
    fn any<const RIDGED: bool>(mut self, kind: NoiseKind, octaves: &[Octave]) {
        for z in self.rows.clone() {
            let mut sums = self.base;
            for Octave { terms: [start, a, b, c], rows, .. } in octaves {
                let (t, faded) = (rows[self.half].offsets[z], rows[self.half].faded[z]);
                for (part, sum) in sums.iter_mut().enumerate() {
                    let simd = sum.simd;
                    let terms =
                        [quarter(simd, a, part), quarter(simd, b, part), quarter(simd, c, part)];
                    let change = across_rows(kind, terms, t, faded);
                    let ridge = (quarter(simd, start, part) + change).abs() * -2.0;
                    *sum += if RIDGED { ridge } else { change };
                }
            }
            self.store(z, sums);
        }
    }

    /// Stores as many of the sums as fit.
    #[inline(always)]
    fn store(&mut self, z: usize, [a, b, c, d]: [f32x16<S>; 4]) {
        let out = &mut self.band[z * self.stride + self.left..(z + 1) * self.stride];
        let row = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
        match out.as_chunks_mut().0.first_chunk_mut::<4>() {
            Some([w, x, y, z]) => [*w, *x, *y, *z] = row,
            None => out.copy_from_slice(&{ row }.as_flattened()[..out.len()]),
        }
    }
}

#[inline(always)]
pub(super) fn quarter<S: Simd>(simd: S, row: &Row, part: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, &row.as_chunks().0[part])
}
