use hf_grid::{Cell, CellRect, HeightSource};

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
    pub fn take(&mut self, ground: &impl HeightSource, samples: CellRect) {
        self.samples = samples.grown(1);
        ground.read(self.samples, &mut self.heights);
        let ([width, depth], bounds) = (self.samples.size(), ground.bounds());
        for (axis, step, along, count) in [(0, 1, width, depth), (1, width, 1, width)] {
            let last = (self.samples.size()[axis] - 1) * step;
            let sides = [
                (samples.min()[axis] == bounds.min()[axis], [0, step, 2 * step]),
                (samples.max()[axis] == bounds.max()[axis], [last, last - step, last - 2 * step]),
            ];
            for (_, [outer, edge, inner]) in sides.into_iter().filter(|side| side.0) {
                for line in (0..count).map(|index| index * along) {
                    self.heights[line + outer] =
                        2.0 * self.heights[line + edge] - self.heights[line + inner];
                }
            }
        }
    }

    pub fn height(&self, sample: Cell) -> f32 {
        self.heights[self.samples.index(sample)]
    }

    /// The angle from level at a sample, from the four samples beside it.
    pub fn slope(&self, [x, z]: Cell, spacing: [f32; 2]) -> f32 {
        let across = (self.height([x + 1, z]) - self.height([x - 1, z])) / (2.0 * spacing[0]);
        let down = (self.height([x, z + 1]) - self.height([x, z - 1])) / (2.0 * spacing[1]);
        libm::atanf((across * across + down * down).sqrt())
    }
}
