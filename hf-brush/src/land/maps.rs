//! Maps that follow from a drainage, for rules that read the land.

use super::Drainage;
use super::drainage::higher;
use crate::{BrushError, Curve};

/// No ground sheds water more slowly than ground with this rise per metre.
const LEAST_SLOPE: f32 = 0.01;
/// The wetness indices, ln(catchment per metre of contour / slope), of dry ridges and of marsh.
const INDICES: [f32; 2] = [3.0, 10.0];

impl Drainage {
    /// [`Self::flow`] at every sample.
    pub fn flows(&self) -> Vec<f32> {
        self.lattice.map_indices(|sample| self.flow(sample))
    }

    /// How damp each sample is, from 0 on steep ridges to 1 in marshes, lakes and the sea. It is the
    /// wetness index of Beven and Kirkby (1979), which rises with flow and falls with slope.
    /// Fails as [`Self::route`] does.
    pub fn wetness(&self, heights: &[f32]) -> Result<Vec<f32>, BrushError> {
        let (lattice, levels) = (self.lattice, self.water_levels(heights)?);
        // Water seeps to the sides of the one line that it is routed along.
        let (flows, slopes) = (lattice.blurred(&self.flows(), 0.0), lattice.gradients(heights));
        Ok(lattice.map_indices(|at| {
            let catchment = higher(flows[at] / lattice.pitch(), lattice.pitch());
            let index = libm::logf(catchment / (slopes[at] + LEAST_SLOPE));
            let wetness = ((index - INDICES[0]) / (INDICES[1] - INDICES[0])).clamp(0.0, 1.0);
            if levels[at] > heights[at] { 1.0 } else { wetness }
        }))
    }

    /// How readily sediment settles at each sample, from 0 to 1. It does where the ground is much
    /// gentler than the slopes that drain to it: on valley floors, on fans and at the feet of cliffs.
    /// Fails as [`Self::route`] does.
    pub fn deposits(&self, heights: &[f32]) -> Result<Vec<f32>, BrushError> {
        let lattice = self.lattice;
        lattice.check_heights(heights)?;
        let slopes = lattice.gradients(heights);
        let mut loads = slopes.clone();
        for (sample, receiver) in self.downstream().filter(|pair| pair.0 != pair.1) {
            loads[receiver] += loads[sample];
        }
        let [loads, flows] = [loads, self.flows()].map(|values| lattice.blurred(&values, 0.0));
        let deposits = lattice.map_indices(|at| {
            let above = loads[at] * lattice.cell_area() / flows[at];
            Curve::Smooth.at(1.25 * (slopes[at] + LEAST_SLOPE) / higher(above, 1e-6))
        });
        Ok(lattice.diffused(&deposits, |_| 1.0))
    }
}
