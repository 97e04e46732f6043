//! A tile's three maps, before any light is painted in.

use super::Tiling;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Surface {
    pub size: usize,
    /// How far the heights go on past each edge, so that light and normals need not wrap.
    pub apron: usize,
    pub colors: Vec<[u8; 4]>,
    pub heights: Vec<u16>,
    pub roughness: Vec<u8>,
}

impl Surface {
    pub fn new(tiling: Tiling) -> Self {
        let (size, apron) = (tiling.size, tiling.apron());
        let heights = vec![0; (size + 2 * apron) * (size + 2 * apron)];
        let (colors, roughness) = (vec![[0; 4]; size * size], vec![0; size * size]);
        Self { size, apron, colors, heights, roughness }
    }

    /// The length of a row of heights.
    pub fn stride(&self) -> usize {
        self.size + 2 * self.apron
    }

    /// A pixel's height, from 0 to 1.
    pub fn height(&self, [x, y]: [usize; 2]) -> f32 {
        f32::from(self.heights[(y + self.apron) * self.stride() + x + self.apron]) / 65535.0
    }

    /// The mean height along the top and the left edge, which all variants share.
    pub fn mean_border_height(&self) -> f32 {
        let sum: f32 = (0..self.size).map(|i| self.height([i, 0]) + self.height([0, i])).sum();
        sum / (2 * self.size) as f32
    }

    /// Fills the apron from the opposite edges.
    pub fn wrap_apron(&mut self) {
        let (size, apron, stride) = (self.size, self.apron, self.stride());
        for row in self.heights.chunks_exact_mut(stride) {
            row.copy_within(size..size + apron, 0);
            row.copy_within(apron..2 * apron, size + apron);
        }
        self.heights.copy_within(size * stride..(size + apron) * stride, 0);
        self.heights.copy_within(apron * stride..2 * apron * stride, (size + apron) * stride);
    }
}

/// The heights of a row's pixels, and of those left of, right of, above and below them.
#[inline(always)]
pub(crate) fn around(heights: &[u16], size: usize, apron: usize, row: usize) -> [&[u16]; 5] {
    let stride = size + 2 * apron;
    let first = (row + apron) * stride + apron;
    let from = |start: usize| &heights[start..][..size];
    [from(first), from(first - 1), from(first + 1), from(first - stride), from(first + stride)]
}
