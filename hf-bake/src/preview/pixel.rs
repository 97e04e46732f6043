//! The colour of a pixel, from its samples.

use glam::Vec3;

use super::camera::Camera;
use super::light::Lights;
use super::raster::Picture;
use super::stage::Stage;
use super::surface::Surfaces;

/// Samples per pixel, along each axis.
pub const SAMPLES: usize = 2;
/// How much of its colour is left at a crease.
const LINE: f32 = 0.45;

/// Shades the pixels of one band.
pub struct Shader<'a> {
    stage: &'a Stage<'a>,
    lights: &'a Lights,
    /// The samples from the top of the picture to its bottom.
    height: f32,
    /// The metres by which a ray from the eye falls in a unit of depth.
    fall: f32,
    solid: &'a Picture,
    /// `None` if the band has no glass.
    glass: Option<&'a Picture>,
    surfaces: Surfaces<'a>,
    panes: Surfaces<'a>,
}

impl<'a> Shader<'a> {
    pub fn new(
        stage: &'a Stage,
        camera: &'a Camera,
        lights: &'a Lights,
        [solid, glass]: &'a [Picture; 2],
    ) -> Self {
        Self {
            stage,
            lights,
            height: camera.size[1] as f32,
            fall: super::EYE.normalize().y / camera.pixels_per_metre,
            solid,
            glass: Some(glass).filter(|glass| !glass.is_blank()),
            surfaces: Surfaces::new(stage, camera, solid),
            panes: Surfaces::new(stage, camera, glass),
        }
    }

    /// In linear light. It shades the first sample, and then only those that show something else.
    pub fn pixel(&mut self, [x, y]: [usize; 2]) -> Vec3 {
        let first = [x * SAMPLES, y * SAMPLES];
        let first_color = self.sample(first);
        let last = first.map(|at| at + SAMPLES - 1);
        let is_evenly_glazed = |glass: &Picture| {
            glass.is_uniform(first) && self.is_behind_glass(first) == self.is_behind_glass(last)
        };
        if self.solid.is_uniform(first) && self.glass.is_none_or(is_evenly_glazed) {
            return first_color;
        }
        let mut sum = Vec3::ZERO;
        for index in 0..SAMPLES * SAMPLES {
            let at = [first[0] + index % SAMPLES, first[1] + index / SAMPLES];
            let color = if index == 0 || self.are_alike([first, at]) {
                first_color
            } else {
                self.sample(at)
            };
            sum += if self.is_on_line(at) { color * LINE } else { color };
        }
        sum / (SAMPLES * SAMPLES) as f32
    }

    fn sample(&mut self, at: [usize; 2]) -> Vec3 {
        let glass = self.glass.filter(|_| self.is_behind_glass(at));
        let Some((glass, pane)) = glass.and_then(|glass| Some((glass, self.panes.at(at)?))) else {
            return self.solid_color(at);
        };
        if !pane.is_water {
            // A ceiling would otherwise hide its rooms.
            return self.solid_color(at).lerp(pane.color, 0.3);
        }
        let depth = ((glass.depth(at) - self.solid.depth(at)) * self.fall).min(1e3);
        let murk = depth * depth / (depth * depth + 6.0);
        let (water, cover) = (self.lights.shade(&pane) * (1.0 - 0.5 * murk), 0.35 + 0.75 * murk);
        if cover >= 1.0 {
            return water;
        }
        let tint = Vec3::new(0.4, 0.8, 0.95).lerp(Vec3::ONE, 0.1 / (depth + 0.1));
        (self.solid_color(at) * tint).lerp(water, cover)
    }

    fn solid_color(&mut self, at: [usize; 2]) -> Vec3 {
        match self.surfaces.at(at) {
            Some(hit) => self.lights.shade(&hit),
            None => backdrop(at[1] as i32 as f32 / self.height),
        }
    }

    #[inline]
    fn is_behind_glass(&self, at: [usize; 2]) -> bool {
        self.glass.is_some_and(|glass| glass.depth(at) > self.solid.depth(at))
    }

    #[inline]
    fn are_alike(&self, pair: [[usize; 2]; 2]) -> bool {
        self.solid.is_one_surface(pair)
            && match (self.is_behind_glass(pair[0]), self.is_behind_glass(pair[1])) {
                (true, true) => self.glass.is_some_and(|glass| glass.is_one_surface(pair)),
                (first, second) => first == second,
            }
    }

    #[inline]
    fn is_on_line(&self, at: [usize; 2]) -> bool {
        self.solid.is_edge(self.stage, at)
            || self
                .glass
                .is_some_and(|glass| self.is_behind_glass(at) && glass.is_edge(self.stage, at))
    }
}

fn backdrop(from_top: f32) -> Vec3 {
    Vec3::new(0.035, 0.05, 0.075).lerp(Vec3::new(0.085, 0.10, 0.125), from_top)
}
