use hf_grid::{CellRect, HeightSource};

use crate::block::LANES;

/// A copy of some heights and the ring round them, for tools that read a sample's neighbours.
///
/// Past the ground's edge the ring carries the slope on, so that a tilted plane stays a plane.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub samples: CellRect,
    pub heights: Vec<f32>,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self { samples: [0, 0].into(), heights: Vec::new() }
    }
}

impl Snapshot {
    /// `samples` must lie inside the ground's bounds.
    pub fn take(&mut self, ground: &(impl HeightSource + ?Sized), samples: CellRect) {
        self.take_with(ground, samples, 0);
    }

    /// Keeps more columns at both sides, for vectors to run over into.
    pub fn take_padded(&mut self, ground: &(impl HeightSource + ?Sized), samples: CellRect) {
        self.take_with(ground, samples, LANES as u32);
    }

    fn take_with(
        &mut self,
        ground: &(impl HeightSource + ?Sized),
        samples: CellRect,
        columns: u32,
    ) {
        let (ring, wide, bounds) = (samples.grown(1), samples.grown(1 + columns), ground.bounds());
        self.samples =
            CellRect::new([wide.min()[0], ring.min()[1]], [wide.max()[0], ring.max()[1]]);
        ground.read(self.samples, &mut self.heights);
        for (axis, step) in [(0, 1), (1, self.samples.size()[0] as isize)] {
            for (corner, edge, inwards) in
                [(ring.min(), bounds.min(), step), (ring.max(), bounds.max(), -step)]
            {
                if (corner[axis] - edge[axis]) * (inwards.signum() as i32) >= 0 {
                    continue;
                }
                let [mut first, mut last] = [ring.min(), ring.max()];
                (first[axis], last[axis]) = (corner[axis], corner[axis]);
                for outer in CellRect::new(first, last).cells().map(|at| self.samples.index(at)) {
                    let [edge, inner] =
                        [1, 2].map(|n| self.heights[outer.wrapping_add_signed(n * inwards)]);
                    self.heights[outer] = 2.0 * edge - inner;
                }
            }
        }
    }
}
