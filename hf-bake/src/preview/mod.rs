//! A lit three-quarter view of a scene, drawn on the CPU.

mod camera;
mod light;
mod navmesh;
mod raster;
mod stage;
mod surface;
mod texture;

use glam::Vec3;
use hf_level::{Node, Scene};

use crate::threads;
use camera::Camera;
use light::Lights;
use raster::{BAND, Picture};
use stage::Pass;
pub(crate) use stage::Stage;
use surface::{Hit, Surfaces};

/// Samples per pixel, along each axis.
const SAMPLES: usize = 2;
/// How much of its colour is left at a crease.
const LINE: f32 = 0.45;
/// From the scene towards the eye: from the south-east, and high enough to see over walls.
const EYE: Vec3 = Vec3::new(0.42, 0.92, 0.72);

/// A lit view of a scene and its [`nodes`](Scene::nodes) from the south-east, as a PNG. Fails unless
/// its width is from 64 to 4,096 pixels.
pub fn preview_png(scene: &Scene, nodes: &[Node], width: u32) -> Result<Vec<u8>, hf_io::Error> {
    check_width(width).map_err(hf_io::Error::new)?;
    png(&Stage::new(scene, nodes), width as usize)
}

pub(crate) fn check_width(pixels: u32) -> Result<u32, hf_grid::InvalidValue> {
    hf_grid::InvalidValue::check("the preview's width", pixels as f32, 64.0..=4096.0, "pixels")
        .map(|_| pixels)
}

pub(crate) fn png(stage: &Stage, width: usize) -> Result<Vec<u8>, hf_io::Error> {
    let height = width * 5 / 8;
    let size = [width, height].map(|pixels| pixels * SAMPLES);
    let camera = Camera::framing(stage, EYE, size, 0.93);
    let (lights, has_glass) = (Lights::new(stage, width * 8 / 5), stage.has(Pass::Glass));
    let srgb: Vec<u8> = (0..=4095).map(|level| to_srgb(level as f32 / 4095.0)).collect();

    let mut pixels = vec![[255; 4]; width * height];
    let bands = pixels.chunks_mut(width * BAND / SAMPLES).enumerate();
    threads::map(bands.collect(), |(band, pixels)| {
        let draw = |pass| Picture::draw(stage, &camera, pass, band);
        let (solid, glass) = (draw(Pass::Solid), has_glass.then(|| draw(Pass::Glass)));
        let mut surfaces = Surfaces::new(stage, &camera, &solid);
        let mut panes = glass.as_ref().map(|glass| Surfaces::new(stage, &camera, glass));
        let is_behind_glass =
            |at: [usize; 2]| glass.as_ref().is_some_and(|glass| glass.depth(at) > solid.depth(at));
        let mut shade = |at: [usize; 2]| {
            let hit = surfaces.at(at);
            let color = hit
                .as_ref()
                .map_or_else(|| backdrop(at[1] as f32 / size[1] as f32), |hit| lights.shade(hit));
            let pane = panes.as_mut().filter(|_| is_behind_glass(at)).and_then(|all| all.at(at));
            pane.map_or(color, |pane| through(&pane, hit, color, &lights))
        };
        let are_alike = |pair: [[usize; 2]; 2]| {
            let is_one_pane = || match pair.map(is_behind_glass) {
                [true, true] => {
                    glass.as_ref().is_some_and(|glass| glass.is_one_surface(stage, pair))
                }
                [first, second] => first == second,
            };
            solid.is_one_surface(stage, pair) && is_one_pane()
        };
        let is_on_line = |at: [usize; 2]| {
            solid.is_edge(stage, at)
                || glass
                    .as_ref()
                    .is_some_and(|glass| is_behind_glass(at) && glass.is_edge(stage, at))
        };
        for (y, row) in (band * BAND / SAMPLES..).zip(pixels.chunks_mut(width)) {
            for (x, pixel) in row.iter_mut().enumerate() {
                let first = [x * SAMPLES, y * SAMPLES];
                let first_color = shade(first);
                let samples = (0..SAMPLES * SAMPLES).map(|i| {
                    let at = [first[0] + i % SAMPLES, first[1] + i / SAMPLES];
                    let color = if are_alike([first, at]) { first_color } else { shade(at) };
                    if is_on_line(at) { color * LINE } else { color }
                });
                let mean = samples.sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
                pixel[..3].copy_from_slice(
                    &mean.to_array().map(|light| srgb[((light * 4095.0) as usize).min(4095)]),
                );
            }
        }
    });
    hf_io::png::encode_rgba(width, &pixels)
}

/// What is left of a colour behind water, or behind a ceiling, which would otherwise hide its rooms.
fn through(pane: &Hit, behind: Option<Hit>, color: Vec3, lights: &Lights) -> Vec3 {
    if !pane.is_water {
        return color.lerp(pane.color, 0.3);
    }
    let depth = behind.map_or(1e3, |bed| (pane.point.y - bed.point.y).max(0.0));
    let murk = depth * depth / (depth * depth + 6.0);
    let bed = color * Vec3::new(0.4, 0.8, 0.95).lerp(Vec3::ONE, 0.1 / (depth + 0.1));
    bed.lerp(lights.shade(pane) * (1.0 - 0.5 * murk), (0.35 + 0.75 * murk).min(1.0))
}

fn backdrop(from_top: f32) -> Vec3 {
    Vec3::new(0.035, 0.05, 0.075).lerp(Vec3::new(0.085, 0.10, 0.125), from_top)
}

fn to_srgb(linear: f32) -> u8 {
    let value = if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    };
    (value * 255.0).round() as u8
}
