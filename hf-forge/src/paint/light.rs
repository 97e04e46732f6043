//! Paints light from the top left, and the shadows of hollows, into a tile's colours.

use fearless_simd::dispatch;

use super::surface::{Surface, around};
use super::{SIDE, Tiling, clamp, each, pack, unpack};

/// Pixel art's light goes in steps of this size.
const STEP: f32 = 0.16;

#[derive(Clone, Copy)]
pub(crate) struct Light {
    pub relief: f32,
    pub light: f32,
    pub shadow: f32,
}

impl Light {
    pub fn paint(self, tiling: Tiling, surface: &mut Surface) {
        if self.light == 0.0 && self.shadow == 0.0 {
            return;
        }
        let (size, apron, stride) = (surface.size, surface.apron, surface.stride());
        let (heights, width) = (&surface.heights, 2 * tiling.shadow()[0] + 1);
        let bands = surface.colors.chunks_mut(size * SIDE).enumerate().collect();
        // Shadows come from the mean height of a box that lies towards the light. Its top left
        // corner is the apron's. The sums are integers, so it does not matter where a band starts.
        each(
            bands,
            |[columns, sums]: &mut [Vec<u32>; 2], (band, colors): (usize, &mut [[u8; 4]])| {
                let row = |y: usize| &heights[y * stride..][..stride];
                *columns = vec![0; stride];
                sums.resize(stride + 1, 0);
                dispatch!(tiling.level, _simd => {
                    for y in band * SIDE..band * SIDE + width - 1 {
                        add_row(columns, row(y), 1);
                    }
                    for (y, colors) in (band * SIDE..).zip(colors.chunks_exact_mut(size)) {
                        add_row(columns, row(y + width - 1), 1);
                        let mut total = 0u32;
                        for (sum, &column) in sums[1..].iter_mut().zip(&*columns) {
                            total = total.wrapping_add(column);
                            *sum = total;
                        }
                        self.paint_row(tiling, colors, around(heights, size, apron, y), sums, width);
                        add_row(columns, row(y), -1);
                    }
                });
            },
        );
    }

    #[inline(always)]
    fn paint_row(
        self,
        tiling: Tiling,
        colors: &mut [[u8; 4]],
        [here, left, right, above, below]: [&[u16]; 5],
        sums: &[u32],
        width: usize,
    ) {
        let (size, depth) = (colors.len(), self.relief / 65535.0);
        let (before, after) = (&sums[..size], &sums[width..][..size]);
        let [here, left, right] = [&here[..size], &left[..size], &right[..size]];
        let [above, below] = [&above[..size], &below[..size]];
        let (steepness, mean) = (depth * tiling.side() / 2.0, 1.0 / (width * width) as f32);
        for x in 0..size {
            let across = (f32::from(right[x]) - f32::from(left[x])) * steepness;
            let down = (f32::from(below[x]) - f32::from(above[x])) * steepness;
            let facing =
                (0.36 * across + 0.48 * down + 0.5) / (across * across + down * down + 1.0).sqrt();
            let over = after[x].wrapping_sub(before[x]) as i32 as f32 * mean - f32::from(here[x]);
            let sunk = clamp(over * (depth * 70.0), -0.12, 4.0);
            let gain = (facing - 0.5) * self.light - sunk / (1.0 + sunk) * (0.8 * self.shadow);
            let gain = clamp(if gain > 0.0 { gain * 1.1 } else { gain * 0.75 }, -0.72, 0.6);
            let stepped = clamp((gain / STEP + 0.5).floor(), -2.0, 1.0) * STEP;
            let gain = if tiling.is_pixel { stepped } else { gain };
            // Light is warm, and so shade is cool.
            let [r, g, b, alpha] = unpack(colors[x]);
            colors[x] = pack([r + r * gain, g + g * (gain * 0.95), b + b * (gain * 0.8), alpha]);
        }
    }
}

#[inline(always)]
fn add_row(columns: &mut [u32], heights: &[u16], sign: i32) {
    for (sum, &height) in columns.iter_mut().zip(heights) {
        *sum = sum.wrapping_add_signed(i32::from(height) * sign);
    }
}
