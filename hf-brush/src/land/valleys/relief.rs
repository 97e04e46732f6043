use hf_grid::{CellRect, InvalidValue};

use super::Valleys;
use super::gullies::{Window, refine};
use crate::land::Lattice;
use crate::{BrushError, Curve};

/// The result of [`Valleys`], which can be read at a finer spacing than it was worked out on.
///
/// For a world that is too large to erode whole, erode every 2nd, 4th or 8th sample, and add
/// [`changes`](Self::changes) to each part of the ground as you need it.
///
/// ```
/// use hf_brush::{Lattice, Valleys};
/// use hf_grid::CellRect;
///
/// let design = (0..33 * 33).map(|sample| (sample % 33) as f32 * 4.0).collect();
/// let relief = Valleys::default().begin(Lattice::new([33, 33], [16.0; 2])?, design)?.finish();
/// let part = relief.changes(2, CellRect::new([60, 60], [69, 60]))?; // Samples 4 m apart.
/// assert_eq!(part[5..], relief.changes(2, CellRect::new([65, 60], [69, 60]))?);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct ValleyRelief {
    settings: Valleys,
    lattice: Lattice,
    design: Vec<f32>,
    heights: Vec<f32>,
    /// The share of the changes that is kept at each sample, unless that is all.
    shares: Option<Vec<f32>>,
}

impl std::fmt::Debug for ValleyRelief {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ValleyRelief").field("lattice", &self.lattice).finish_non_exhaustive()
    }
}

impl ValleyRelief {
    pub(super) fn new(
        settings: Valleys,
        lattice: Lattice,
        design: Vec<f32>,
        heights: Vec<f32>,
    ) -> Self {
        Self { settings, lattice, design, heights, shares: None }
    }

    /// The eroded heights on the lattice.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Makes the changes die away towards the samples for which `is_outside` holds, over a third of
    /// the valleys' size, so that eroding a part of the land leaves no step round it.
    pub fn fade_towards(&mut self, is_outside: impl Fn(usize) -> bool) {
        let (metres, width) =
            (self.lattice.distances_to(is_outside), self.settings.size_on(self.lattice) / 3.0);
        self.shares =
            Some(self.lattice.map_indices(|at| 1.0 - Curve::Smooth.at(metres[at] / width)));
    }

    /// What to add to the design at some samples, row by row. They are those of the lattice with its
    /// spacing halved up to 16 times, and each halving adds finer gullies. A sample gets the same bits
    /// in any rectangle. Fails past [`Lattice::MAX_SAMPLES`], or if a sample is outside the lattice.
    pub fn changes(&self, halvings: u32, samples: CellRect) -> Result<Vec<f32>, BrushError> {
        InvalidValue::check("halvings", halvings as f32, 0.0..=16.0, "")?;
        samples.check(Lattice::MAX_SAMPLES / 2)?;
        for (axis, side) in self.lattice.size().into_iter().enumerate() {
            let last = (((side - 1) << halvings) as f32).min(hf_grid::CELL_LIMIT as f32);
            let ends = [samples.min(), samples.max()].map(|corner| corner[axis] as f32);
            InvalidValue::check_all("sample", &ends, 0.0..=last, "")?;
        }
        let Window { heights, design, .. } = self.window(halvings, samples);
        let mut changes: Vec<_> = heights.iter().zip(design).map(|(new, old)| new - old).collect();
        if let Some(shares) = &self.shares {
            let spacing = self.spacing(halvings);
            for (change, sample) in changes.iter_mut().zip(samples.cells()) {
                let place = [0, 1].map(|axis| sample[axis] as f32 * spacing[axis]);
                *change *= self.lattice.value_at(shares, place);
            }
        }
        Ok(changes)
    }

    fn spacing(&self, halvings: u32) -> [f32; 2] {
        self.lattice.spacing.map(|metres| metres / (1 << halvings) as f32)
    }

    /// Beyond the lattice, the land goes on as it is at the edge.
    fn window(&self, halvings: u32, samples: CellRect) -> Window {
        let Some(fewer) = halvings.checked_sub(1) else {
            let all = CellRect::new([0, 0], self.lattice.size().map(|side| side as i32 - 1));
            let read = |values: &[f32]| {
                samples.cells().map(|sample| values[all.index(all.clamp_cell(sample))]).collect()
            };
            return Window { samples, heights: read(&self.heights), design: read(&self.design) };
        };
        let settings = Valleys { seed: self.settings.seed.mix(halvings.into()), ..self.settings };
        refine(settings, self.spacing(halvings), samples, |coarse| self.window(fewer, coarse))
    }

    pub(super) fn into_changes(self) -> (Lattice, Vec<f32>) {
        (self.lattice, self.lattice.map_indices(|at| self.heights[at] - self.design[at]))
    }
}
