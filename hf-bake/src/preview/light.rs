use glam::Vec3;

use super::camera::Camera;
use super::raster::{BAND, Picture};
use super::stage::{Pass, Stage};
use super::surface::Hit;
use super::tiles::Tiles;

/// From the scene towards the sun, which stands to the viewer's left.
const SUN: Vec3 = Vec3::new(-0.66, 0.64, 0.3934);
const SUNLIGHT: Vec3 = Vec3::new(1.1, 1.0, 0.84);
const SKYLIGHT: Vec3 = Vec3::new(0.35, 0.41, 0.52);
const BOUNCE: Vec3 = Vec3::new(0.26, 0.23, 0.19);
const CUT: Vec3 = Vec3::new(0.09, 0.085, 0.08);

/// The sun's view, which is `side` pixels square.
pub fn sun(stage: &Stage, side: usize) -> Camera {
    Camera::framing(stage, SUN, [side; 2], 0.98)
}

/// Sun and sky, with what the sun sees.
pub struct Lights {
    camera: Camera,
    side: usize,
    /// In 16 bits, since shading waits mostly for these to be fetched.
    depths: Vec<u16>,
}

impl Lights {
    /// It draws only the tiles of the sun's view that are `needed`.
    pub fn new(stage: &Stage, camera: Camera, needed: &Tiles<bool>) -> Self {
        let side = camera.size[0];
        let mut depths = vec![0; side * side];
        let bands = depths.chunks_mut(side * BAND).enumerate();
        let blank = || Picture::new(&camera, Pass::Shadow);
        crate::threads::for_each_with(bands, blank, |seen, (band, depths)| {
            let Some(span) = needed.span(band) else { return };
            seen.draw(stage, &camera, band, span);
            let rows = depths.chunks_mut(side).zip(seen.rows_of_depths());
            for (row, seen) in rows {
                row.iter_mut().zip(seen).for_each(|(own, &depth)| *own = camera.depth_step(depth));
            }
        });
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
            let nearest = (at as i32).clamp(1, self.side as i32 - 2);
            (nearest as usize - 1, (at - nearest as f32).clamp(0.0, 1.0))
        };
        let ((left, across), (top, down)) = (taps(at.x), taps(at.y));
        let own = self.camera.depth_step(at.z + 1.0);
        let row = |y: usize| {
            let depths = &self.depths[(top + y) * self.side + left..][..3];
            let lit = |x: usize| f32::from(depths[x] <= own);
            lit(0) * (1.0 - across) + lit(1) + lit(2) * across
        };
        (row(0) * (1.0 - down) + row(1) + row(2) * down) / 4.0
    }
}
