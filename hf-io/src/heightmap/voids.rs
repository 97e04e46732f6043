//! Fills the samples that have no data as [`hf_grid::Raster::new_with_voids`] does, a row at a time.
//!
//! That works inwards in rings, so a sample becomes the mean of those neighbours which are one step
//! nearer to any data. A chain of such neighbours is a shortest path, and never goes both up and down.
//! So a sweep downwards, which knows only the data above, is already right for every sample that the one
//! below it depends on, and a sweep back upwards settles the rest.

use hf_grid::CellSet;

use super::values::{Room, Values};
use crate::Error;

const NO_DATA_IN_SIGHT: u32 = u32::MAX;

struct Row {
    values: Vec<f32>,
    /// The steps from each sample to the nearest that has data.
    steps: Vec<u32>,
}

/// Replaces each NaN, and returns where they were. Some value must be a number.
pub(super) fn fill(values: &mut Values, room: &mut Room) -> Result<CellSet, Error> {
    let [width, height] = values.size();
    // The steps are kept as the bits of floats. Rows with no voids stay as zeros, and are never written.
    let (mut steps, mut voids) = (room.zeros(values.size())?, CellSet::new());
    let mut above: Option<Row> = None;
    for z in 0..height {
        let own = values.row(z)?;
        let start = |value: &f32| if value.is_nan() { NO_DATA_IN_SIGHT } else { 0 };
        let mut row = Row { steps: own.iter().map(start).collect(), values: own };
        if row.has_voids() {
            for (x, part) in (0..).step_by(64).zip(row.steps.chunks(64)) {
                let bits =
                    part.iter().rev().fold(0, |bits, &steps| bits << 1 | u64::from(steps > 0));
                voids.paint_strip([x, z as i32], &[bits], true);
            }
            row.fill([above.as_ref(), None]);
            values.write(z * width, &row.values)?;
            steps.write(z * width, bytemuck::cast_slice(&row.steps))?;
        }
        above = Some(row);
    }

    let (mut below, mut current) = (None, above);
    for z in (0..height).rev() {
        let load = |z| {
            let steps = steps.row(z)?.into_iter().map(f32::to_bits).collect();
            Ok::<_, Error>(Row { values: values.row(z)?, steps })
        };
        let above = z.checked_sub(1).map(load).transpose()?;
        if let Some(row) = current.as_mut().filter(|row| row.has_voids()) {
            row.fill([above.as_ref(), below.as_ref()]);
            values.write(z * width, &row.values)?;
        }
        (below, current) = (current, above);
    }
    Ok(voids)
}

impl Row {
    fn has_voids(&self) -> bool {
        self.steps.iter().any(|&steps| steps > 0)
    }

    /// `beside` are the rows above and below, where they are known.
    fn fill(&mut self, beside: [Option<&Row>; 2]) {
        let width = self.values.len();
        for other in beside.into_iter().flatten() {
            for (own, theirs) in self.steps.iter_mut().zip(&other.steps) {
                *own = theirs.saturating_add(1).min(*own);
            }
        }
        for (x, from) in (1..width).map(|x| (x, x - 1)).chain((1..width).rev().map(|x| (x - 1, x)))
        {
            self.steps[x] = self.steps[from].saturating_add(1).min(self.steps[x]);
        }
        // Each sample comes after the neighbours in its row that it is the mean of.
        let needs_right =
            |steps: &[u32], x: usize| steps.get(x + 1).is_some_and(|&right| right < steps[x]);
        for (x, is_going_left) in
            (0..width).map(|x| (x, false)).chain((0..width).rev().map(|x| (x, true)))
        {
            let is_void = (1..NO_DATA_IN_SIGHT).contains(&self.steps[x]);
            if is_void && needs_right(&self.steps, x) == is_going_left {
                self.values[x] = self.mean_of_nearer(x, beside);
            }
        }
    }

    fn mean_of_nearer(&self, x: usize, [above, below]: [Option<&Row>; 2]) -> f32 {
        let (mut sum, mut count) = (0.0, 0.0);
        // The order of the sum counts, to the last bit.
        for (row, at) in
            [(Some(self), x.wrapping_sub(1)), (Some(self), x + 1), (above, x), (below, x)]
        {
            let is_nearer =
                |row: &&Row| row.steps.get(at).is_some_and(|&steps| steps < self.steps[x]);
            if let Some(row) = row.filter(is_nearer) {
                (sum, count) = (sum + f64::from(row.values[at]), count + 1.0);
            }
        }
        (sum / count) as f32
    }
}
