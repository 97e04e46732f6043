use fearless_simd::{Level, dispatch};
use hf_grid::InvalidValue;

use super::Drainage;
use super::drainage::{OUTLET, higher};
use crate::BrushError;

/// The powers of flows up to this many samples are looked up. Few samples have more.
const LISTED: usize = 1 << 14;

/// The stream-power law: a stream lowers its bed by `rate * flow^exponent * slope`, with the flow in
/// square metres. The step is the implicit one of Braun and Willett (2013), so any rate is stable.
///
/// Lakes keep their beds, and streams cut no lower than the water that they run into. The value
/// holds working memory, so keep it from step to step.
///
/// ```
/// use hf_brush::{Drainage, Lattice, StreamPower};
///
/// let mut drainage = Drainage::new(Lattice::new([3, 3], [10.0, 10.0])?);
/// let mut heights = [0.0, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0, 0.0];
/// drainage.route(&heights)?;
/// StreamPower::new(1.0, 0.5)?.erode(&drainage, &mut heights, None)?;
/// assert_eq!(heights[4], 4.0); // It lost 1 * √100 times its new slope of 0.4.
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Debug)]
pub struct StreamPower {
    rate: f32,
    exponent: f32,
    /// Added to every flow, so that hillsides have one slope however fine the lattice is.
    least_flow: f32,
    /// No stream has more power than one of this flow.
    most_flow: f32,
    /// The area of a cell, and the law's factor for each count of those.
    powers: (f32, Vec<f32>),
    /// For each sample, its water's level and the share of its drop that it keeps.
    states: Vec<[f32; 2]>,
}

impl StreamPower {
    /// `rate` is the erodibility times the length of the step. Fails unless it is from 0 to 10⁹, and
    /// the exponent from 0 to 1. Real rivers have exponents of about 0.45.
    pub fn new(rate: f32, exponent: f32) -> Result<Self, InvalidValue> {
        InvalidValue::check("rate", rate, 0.0..=1e9, "")?;
        InvalidValue::check("exponent", exponent, 0.0..=1.0, "")?;
        Ok(Self::within(rate, exponent, [0.0, f32::INFINITY]))
    }

    pub(super) fn within(rate: f32, exponent: f32, [least_flow, most_flow]: [f32; 2]) -> Self {
        Self {
            rate,
            exponent,
            least_flow,
            most_flow,
            powers: (0.0, Vec::new()),
            states: Vec::new(),
        }
    }

    /// Does one step along the ways of a drainage. Add any uplift to the heights first. `softness`
    /// multiplies the rate at each sample. Fails if a slice does not fit the lattice, a height is
    /// beyond 10,000 km, or a softness is not from 0 to 1,000.
    pub fn erode(
        &mut self,
        drainage: &Drainage,
        heights: &mut [f32],
        softness: Option<&[f32]>,
    ) -> Result<(), BrushError> {
        drainage.lattice.check_heights(heights)?;
        if let Some(softness) = softness {
            drainage.lattice.check_length(softness.len())?;
            InvalidValue::check_all("softness", softness, 0.0..=1000.0, "")?;
        }
        self.erode_checked(drainage, heights, softness);
        Ok(())
    }

    pub(super) fn erode_checked(
        &mut self,
        drainage: &Drainage,
        heights: &mut [f32],
        softness: Option<&[f32]>,
    ) {
        self.prepare(drainage, heights, softness);
        let states = &mut self.states[..];
        for (sample, receiver) in drainage.upstream() {
            let ([height, kept], base) = (states[sample], states[receiver][0]);
            states[sample][0] = base + higher(height - base, 0.0) * kept;
        }
        for ((height, &[level, _]), &way) in heights.iter_mut().zip(&*states).zip(&drainage.ways) {
            *height = if level < *height && way < OUTLET { level } else { *height };
        }
    }

    fn power(&self, flow: f32) -> f32 {
        self.rate * libm::powf((flow + self.least_flow).min(self.most_flow), self.exponent)
    }

    /// Works out all that does not depend on the receiver's new height.
    fn prepare(&mut self, drainage: &Drainage, heights: &[f32], softness: Option<&[f32]>) {
        let (lattice, area) = (drainage.lattice, drainage.lattice.cell_area());
        let listed = LISTED.min(lattice.count() + 1);
        if (self.powers.0, self.powers.1.len()) != (area, listed) {
            self.powers =
                (area, (0..listed).map(|count| self.power(count as f32 * area)).collect());
        }
        let mut distances = [1.0; 16];
        distances[..8].copy_from_slice(&lattice.distances());
        let mut states = std::mem::take(&mut self.states);
        states.resize(lattice.count(), [0.0; 2]);
        lattice.fill_rows(&mut states, |z, states| {
            let row = z * lattice.width..(z + 1) * lattice.width;
            for (state, &count) in states.iter_mut().zip(&drainage.counts[row.clone()]) {
                let listed = self.powers.1.get(count as usize).copied();
                state[1] = listed.unwrap_or_else(|| self.power(count as f32 * area));
            }
            let (heights, ways) = (&heights[row.clone()], &drainage.ways[row.clone()]);
            dispatch!(Level::new(), _simd => {
                if let Some(softness) = softness {
                    states.iter_mut().zip(&softness[row]).for_each(|(state, by)| state[1] *= by);
                }
                for ((state, &height), &way) in states.iter_mut().zip(heights).zip(ways) {
                    let distance = distances[usize::from(way & 15)];
                    *state = [higher(height, drainage.sea), distance / (distance + state[1])];
                }
            });
        });
        self.states = states;
    }
}
