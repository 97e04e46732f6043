use glam::Vec3;

use super::camera::Camera;
use super::raster::{BAND, Picture};
use super::stage::{Pass, Stage};
use super::surface::Hit;

/// From the scene towards the sun, which stands to the viewer's left.
const SUN: Vec3 = Vec3::new(-0.66, 0.64, 0.3934);
const SUNLIGHT: Vec3 = Vec3::new(1.1, 1.0, 0.84);
const SKYLIGHT: Vec3 = Vec3::new(0.35, 0.41, 0.52);
const BOUNCE: Vec3 = Vec3::new(0.26, 0.23, 0.19);
const CUT: Vec3 = Vec3::new(0.09, 0.085, 0.08);

/// Sun and sky, with what the sun sees.
pub struct Lights {
    camera: Camera,
    side: usize,
    depths: Vec<f32>,
}

impl Lights {
    /// The sun's view is `side` pixels square.
    pub fn new(stage: &Stage, side: usize) -> Self {
        let camera = Camera::framing(stage, SUN, [side; 2], 0.98);
        let mut depths = vec![0.0; side * side];
        crate::threads::map(
            depths.chunks_mut(side * BAND).enumerate().collect(),
            |(band, depths)| {
                let seen = Picture::draw(stage, &camera, Pass::Solid, band);
                depths.iter_mut().zip(seen.depths()).for_each(|(depth, seen)| *depth = seen);
            },
        );
        Self { camera, side, depths }
    }

    pub fn shade(&self, hit: &Hit) -> Vec3 {
        if hit.is_cut {
            return CUT;
        }
        let facing = hit.normal.dot(SUN);
        let sun = if facing > 0.0 { facing * self.share_lit(hit) } else { 0.0 };
        hit.color * (BOUNCE.lerp(SKYLIGHT, hit.normal.y * 0.5 + 0.5) + SUNLIGHT * sun)
    }

    /// Weighs three by three pixels of the sun's view, so that shadows have soft edges.
    fn share_lit(&self, hit: &Hit) -> f32 {
        // Lifting the point keeps a surface from shading itself.
        let at = self.camera.project(hit.point + hit.normal * (2.2 / self.camera.pixels_per_metre));
        let taps = |at: f32| {
            let (nearest, share) = (at as u32, at - at as i32 as f32);
            let place = |at: u32| (at as usize).min(self.side - 1);
            [
                (place(nearest.saturating_sub(1)), 1.0 - share),
                (place(nearest), 1.0),
                (place(nearest.saturating_add(1)), share),
            ]
        };
        let mut lit = 0.0;
        for (y, row_weight) in taps(at.y) {
            for (x, weight) in taps(at.x) {
                lit += if self.depths[y * self.side + x] <= at.z + 1.0 {
                    weight * row_weight
                } else {
                    0.0
                };
            }
        }
        lit / 4.0
    }
}
