//! Fills each chart with the light at its texels.

use glam::{Vec2, Vec3};

use super::charts::{Chart, Layout};
use super::light::{Light, Meter};
use super::raster::rows_of;
use super::voxels::Voxels;
use crate::{MaterialRange, Mesh, Surface};

/// What the texels that no triangle uses hold. Only the smaller mipmaps show it.
const UNUSED: u8 = 170;
/// How much a light that is guessed counts, beside one that is seen.
const GUESS_WEIGHT: f32 = 1.0 / 32.0;
/// In metres. A higher step spans enough voxels to be measured like any wall.
const HIGHEST_RISER: f32 = 0.5;

/// The pixels of the mesh's map.
pub(super) fn shade(mesh: &Mesh, layout: &Layout, voxels: &Voxels) -> Vec<u8> {
    let mut pixels = vec![UNUSED; layout.side * layout.side];
    let (mut meter, mut patch) = (Meter::new(voxels), Patch::default());
    let corners = mesh.indices.as_chunks::<3>().0;
    for chart in &layout.charts {
        patch.reset(chart.texels(layout.scale));
        for &triangle in &layout.triangles[chart.triangles.clone()] {
            let corners = corners[triangle as usize].map(|at| mesh.positions[at as usize].into());
            let normal = layout.normals[triangle as usize];
            let is_riser = is_riser(mesh, chart, triangle, normal);
            patch.measure((chart, layout.scale), (corners, normal), |point| match is_riser {
                true => meter.measure_riser(point, (corners, normal)),
                false => meter.measure(point, normal),
            });
        }
        let [x, y] = chart.corner;
        patch.write_smoothed(&mut pixels[y * layout.side + x..], layout.side);
    }
    pixels
}

/// Whether a triangle is on the upright face of a connector's step.
fn is_riser(mesh: &Mesh, chart: &Chart, triangle: u32, normal: Vec3) -> bool {
    let is_own = |range: &&MaterialRange| range.indices.contains(&(3 * triangle));
    normal.y.abs() < 0.01
        && chart.size.min_element() <= HIGHEST_RISER
        && mesh.ranges.iter().find(is_own).is_some_and(|range| range.surface == Surface::Connector)
}

/// One chart's texels, with a border of empty ones.
#[derive(Default)]
struct Patch {
    size: [usize; 2],
    /// The light times its weight, and that weight.
    samples: Vec<Vec2>,
    /// One row of those, smoothed down the columns.
    row: Vec<Vec2>,
}

impl Patch {
    fn reset(&mut self, size @ [width, height]: [usize; 2]) {
        self.size = size;
        self.samples.clear();
        self.samples.resize((width + 2) * (height + 2), Vec2::ZERO);
    }

    /// Measures the texels that a triangle touches, on its plane, unless an earlier one has.
    fn measure(
        &mut self,
        (chart, scale): (&Chart, f32),
        (corners, normal): ([Vec3; 3], Vec3),
        mut light_at: impl FnMut(Vec3) -> Light,
    ) {
        let [right, down, out] = chart.axes;
        if normal == Vec3::ZERO {
            return;
        }
        let on_plane = |axis: Vec3| (axis - out * (axis.dot(normal) / out.dot(normal))) / scale;
        let (per_column, per_row) = (on_plane(right), on_plane(down));
        let flat = corners.map(|corner| chart.flatten(corner, scale));
        let first = corners[0] - per_column * flat[0].x - per_row * flat[0].y;
        rows_of(flat, 0.5, self.size, |row, columns| {
            for column in columns {
                let sample = &mut self.samples[(row + 1) * (self.size[0] + 2) + column + 1];
                if sample.y == 0.0 {
                    let point = first + per_column * column as f32 + per_row * row as f32;
                    *sample = match light_at(point) {
                        Light::Seen(light) => Vec2::new(light, 1.0),
                        Light::Guessed(light) => Vec2::new(light, 1.0) * GUESS_WEIGHT,
                    };
                }
            }
        });
    }

    /// Gives each pixel the weighted mean of the nine samples round it. That also fills the ring of
    /// texels that filtering reads beyond the triangles.
    fn write_smoothed(&mut self, pixels: &mut [u8], stride: usize) {
        let [width, height] = self.size;
        for y in 0..height {
            let [above, here, below] =
                [y, y + 1, y + 2].map(|row| &self.samples[row * (width + 2)..][..width + 2]);
            self.row.clear();
            self.row.extend((0..width + 2).map(|x| above[x] + 2.0 * here[x] + below[x]));
            for (pixel, near) in pixels[y * stride..].iter_mut().zip(self.row.windows(3)) {
                let sum = near[0] + 2.0 * near[1] + near[2];
                if sum.y > 0.0 {
                    *pixel = (255.0 * sum.x / sum.y + 0.5) as u8;
                }
            }
        }
    }
}
