use fearless_simd::{Level, dispatch, prelude::*};
use hf_grid::{CellRect, HeightSource, SampleGrid, SurfacePoint};

use super::form::curvature;
use crate::block::{BLANK, LANES, SIDE, blocks, rows};
use crate::curve::saturate;
use crate::snapshot::Snapshot;
use crate::{Area, BrushError};

impl Area<'_> {
    /// Fills `out`, row by row, with the filtered weights at a rectangle of the ground's samples,
    /// taking the greatest where stamps overlap. Use it to brush a map of your own. Fails if `out` has
    /// another length, the work is past its limit, or a material filter has no materials.
    pub fn weights(
        &self,
        ground: &(impl HeightSource + ?Sized),
        samples: CellRect,
        out: &mut [f32],
    ) -> Result<(), BrushError> {
        samples.check_length(out.len())?;
        self.check_materials()?;
        let parts = || {
            self.passes_on(ground)
                .filter_map(|(pass, all)| Some((pass, all.intersection(samples)?)))
        };
        let work =
            parts().map(|(pass, part)| part.area() * pass.cost()).fold(0, u64::saturating_add);
        crate::error::check_work("weights", work, 1 << 32)?;

        out.fill(0.0);
        let (mut weights, mut snapshot) = (BLANK, Snapshot::default());
        for (pass, part) in parts() {
            for block in blocks(part) {
                pass.fill(ground.grid(), block, &mut weights);
                for (row, weights) in rows(block, samples).zip(weights.chunks(block.size()[0])) {
                    out[row]
                        .iter_mut()
                        .zip(weights)
                        .for_each(|(out, &new)| *out = if new > *out { new } else { *out });
                }
            }
        }
        if let Some(inside) = samples.intersection(ground.bounds()).filter(|_| self.is_filtered()) {
            snapshot.take_padded(ground, inside);
            for (z, row) in (inside.min()[1]..).zip(rows(inside, samples)) {
                let line = CellRect::new([inside.min()[0], z], [inside.max()[0], z]);
                self.filter_samples(&snapshot, ground.grid(), line, &mut out[row]);
            }
        }
        Ok(())
    }

    /// Multiplies the weights of some samples, row by row, by the filter. The snapshot must be padded.
    pub(crate) fn filter_samples(
        &self,
        ground: &Snapshot,
        grid: SampleGrid,
        samples: CellRect,
        weights: &mut [f32],
    ) {
        let ([left, top], [width, depth]) = (samples.min(), samples.size());
        let ([across, down], stride) =
            (grid.spacing().map(|metres| 0.5 / metres), ground.samples.size()[0]);
        let (filter, mut factors) = (self.filter, [0.0; SIDE]);
        for (z, row) in (top..).zip(weights.chunks_exact_mut(width).take(depth)) {
            for (x, weights) in (left..).step_by(SIDE).zip(row.chunks_mut(SIDE)) {
                let (first, count) = (ground.samples.index([x, z]), weights.len());
                dispatch!(Level::new(), simd => {
                    let vectors = factors.as_chunks_mut().0.iter_mut();
                    for (at, factors) in (first..first + count).step_by(LANES).zip(vectors) {
                        filter.by_relief(simd, ground, grid, at).store_array(factors);
                    }
                });
                if let Some(map) = self.materials.filter(|_| filter.reads_materials()) {
                    for i in (0..count).filter(|&i| weights[i] > 0.0) {
                        let share = |id| f32::from(map.weight([x + i as i32, z], id)) / 255.0;
                        if factors[i] > 0.0 {
                            factors[i] = filter.times_shares(factors[i], share);
                        }
                    }
                }
                weights.iter_mut().zip(&factors).for_each(|(weight, factor)| *weight *= factor);
                if filter.form.is_open() && self.rule.is_none() {
                    continue;
                }
                let [heights, west, east, north, south] =
                    [first, first - 1, first + 1, first - stride, first + stride]
                        .map(|start| &ground.heights[start..start + count]);
                for (i, weight) in weights.iter_mut().enumerate().filter(|one| *one.1 > 0.0) {
                    let place = grid.position([x + i as i32, z]).map(|v| v as f32);
                    let rise = [(east[i] - west[i]) * across, (south[i] - north[i]) * down];
                    let around = [west[i], east[i], north[i], south[i]];
                    let bend = || curvature(heights[i], around, grid.spacing());
                    *weight *= filter.form.weight(place, rise, bend) * self.rule_at(place);
                }
            }
        }
    }

    /// The filter's weight at a point of the ground.
    #[inline]
    pub(crate) fn filter_point(
        &self,
        ground: &(impl HeightSource + ?Sized),
        point: &SurfacePoint,
    ) -> f32 {
        let [x, y, z] = point.position;
        let share = |id| self.materials.map_or(0.0, |map| map.share_at(ground.grid(), [x, z], id));
        match self.filter.weight(y, || super::gradient_at(point), share) {
            0.0 => 0.0,
            weight => {
                let bend = || curvature_at(ground, [x, z]);
                weight * self.filter.form_weight(point, bend) * self.rule_at([x, z])
            }
        }
    }

    #[inline]
    fn rule_at(&self, place: [f32; 2]) -> f32 {
        self.rule.map_or(1.0, |rule| saturate(rule(place)))
    }
}

/// That of the nearest sample. At the edge, the slope is taken to go on as it is.
fn curvature_at(ground: &(impl HeightSource + ?Sized), place: [f32; 2]) -> f32 {
    let (quad, within) = ground.grid().locate(place);
    let nearest = [0, 1].map(|axis| quad[axis].saturating_add((within[axis] >= 0.5).into()));
    let mut ring = Snapshot::default();
    ring.take(ground, ground.bounds().clamp_cell(nearest).into());
    curvature(ring.heights[4], [3, 5, 1, 7].map(|at| ring.heights[at]), ground.grid().spacing())
}
