//! What settles once the valleys are cut: floors for the rivers, and silt in the hollows.

use super::stage::Stage;
use crate::Curve;
use crate::land::drainage::{higher, lower};

/// The rise per metre of a silted hollow, which is enough for water to find its way across.
const SILT_SLOPE: f32 = 3e-4;

impl Stage {
    /// Gives the design and the finished heights.
    pub fn finish(mut self) -> (Vec<f32>, Vec<f32>) {
        if self.settings.strength == 0.0 {
            return (self.design.clone(), self.design);
        }
        // The more samples a valley spans, the longer the straight runs that have to be bent.
        let scale = (self.size / self.lattice.pitch() / 128.0).clamp(0.25, 1.0);
        self.heights = self.warped(self.lattice, &self.design, [24.0 * scale, 9.0 * scale], 3);
        self.lay_floors();
        // The parts of the process that do not weaken with the strength must still end at nothing.
        let share = (4.0 * self.settings.strength).min(1.0);
        for (height, &design) in self.heights.iter_mut().zip(&self.design) {
            let is_land = design >= self.drainage.sea;
            *height = if is_land { design + (*height - design) * share } else { design };
        }
        self.carry_to_edge();
        self.silt_up(share);
        (self.design, self.heights)
    }

    /// Raises each river by a part of what was cut round it, and floods its valley to that height.
    fn lay_floors(&mut self) {
        let (lattice, deposition) = (self.lattice, self.settings.deposition);
        if deposition == 0.0 {
            return;
        }
        self.drainage.route_checked(&self.heights);
        let thickness = lattice.map_indices(|at| {
            let greatness = self.drainage.flow(at).sqrt() / self.size;
            deposition * 0.7 * self.losses[at] * (1.0 - Curve::Smooth.at(greatness))
        });
        let (mut floors, distances) = (self.heights.clone(), lattice.distances());
        let mut fills = vec![0.0; lattice.count()];
        for (sample, receiver) in self.drainage.upstream().filter(|pair| pair.0 != pair.1) {
            let (height, way) = (self.heights[sample], usize::from(self.drainage.ways[sample]));
            let rise = 0.1 * self.losses[sample] / self.size * distances[way];
            let flooded = lower(floors[receiver] + rise - height, fills[receiver] + rise);
            fills[sample] = higher(thickness[sample], flooded);
            floors[sample] += fills[sample];
        }
        // Rivers wander over their floors, and level the seams between one's fill and the next.
        let (near, pitch) = (lattice.blurred(&fills, 0.0), lattice.pitch());
        for _ in 0..6 {
            let looseness =
                |at: usize| near[at] / (near[at] + 0.02 * self.losses[at] + 1e-3 * pitch);
            floors = lattice.diffused(&floors, looseness);
        }
        self.heights = floors;
    }

    /// The edge is where rivers end, so it is never cut. Where none does, it would stand as a wall.
    fn carry_to_edge(&mut self) {
        let [width, depth] = self.lattice.size();
        let ends = (0..depth).flat_map(|z| [[0, z], [width - 1, z]]);
        let edge = (0..width).flat_map(|x| [[x, 0], [x, depth - 1]]).chain(ends);
        for [x, z] in edge.filter(|_| width > 2 && depth > 2) {
            let (at, inner) =
                (z * width + x, z.clamp(1, depth - 2) * width + x.clamp(1, width - 2));
            let carried = self.heights[inner] + higher(self.design[at] - self.design[inner], 0.0);
            if self.design[at] >= self.drainage.sea {
                self.heights[at] = lower(self.design[at], carried);
            }
        }
    }

    /// Fills the hollows, as deep as they were cut or dammed and by a little more. The rest are lakes.
    fn silt_up(&mut self, share: f32) {
        let range =
            |pick: fn(f32, f32) -> f32| self.design.iter().copied().fold(self.design[0], pick);
        let silt = 0.04 * share * self.settings.deposition * (range(higher) - range(lower));
        self.drainage.route_checked(&self.heights);
        let (mut levels, distances) = (self.heights.clone(), self.lattice.distances());
        for (sample, receiver) in self.drainage.upstream() {
            let (height, base) = (self.heights[sample], levels[receiver]);
            if height < base {
                let rise = SILT_SLOPE * distances[usize::from(self.drainage.ways[sample])];
                levels[sample] = base + rise;
                let most = higher(height, self.design[sample]) + silt + self.losses[sample];
                self.heights[sample] = lower(levels[sample], most);
            }
        }
    }
}
