//! A lit three-quarter view of a scene, drawn on the CPU.

mod camera;
mod coarse;
mod light;
mod navmesh;
mod pixel;
mod raster;
mod stage;
mod surface;
mod texture;

use glam::Vec3;
use hf_level::{Node, Scene};

use crate::threads;
use camera::Camera;
use light::Lights;
use pixel::{SAMPLES, Shader};
use raster::{BAND, Picture};
use stage::Pass;
pub(crate) use stage::Stage;

/// From the scene towards the eye: from the south-east, and high enough to see over walls.
const EYE: Vec3 = Vec3::new(0.42, 0.92, 0.72);

/// A lit view of a scene and its [`nodes`](Scene::nodes) from the south-east, as a PNG. Fails unless
/// its width is from 64 to 4,096 pixels.
pub fn preview_png(scene: &Scene, nodes: &[Node], width: u32) -> Result<Vec<u8>, hf_io::Error> {
    check_width(width).map_err(hf_io::Error::new)?;
    png(&Stage::new(scene, nodes, width), width as usize)
}

pub(crate) fn check_width(pixels: u32) -> Result<u32, hf_grid::InvalidValue> {
    hf_grid::InvalidValue::check("the preview's width", pixels as f32, 64.0..=4096.0, "pixels")
        .map(|_| pixels)
}

pub(crate) fn png(stage: &Stage, width: usize) -> Result<Vec<u8>, hf_io::Error> {
    let height = width * 5 / 8;
    let size = [width, height].map(|pixels| pixels * SAMPLES);
    let camera = Camera::framing(stage, EYE, size, 0.93);
    let lights = Lights::new(stage, width * 8 / 5);
    let srgb: [u8; 4096] = std::array::from_fn(|level| to_srgb(level as f32 / 4095.0));
    let byte = |light: f32| srgb[((light * 4095.0) as u32).min(4095) as usize];

    let mut pixels = vec![[255; 4]; width * height];
    let bands = pixels.chunks_mut(width * BAND / SAMPLES).enumerate();
    let blank = || [Pass::Solid, Pass::Glass].map(|pass| Picture::new(&camera, pass));
    threads::for_each_with(bands, blank, |pictures, (band, pixels)| {
        pictures.iter_mut().for_each(|picture| picture.draw(stage, &camera, band));
        let mut shader = Shader::new(stage, &camera, &lights, pictures);
        for (y, row) in (band * BAND / SAMPLES..).zip(pixels.chunks_mut(width)) {
            for (x, pixel) in row.iter_mut().enumerate() {
                let light = shader.pixel([x, y]);
                *pixel = [byte(light.x), byte(light.y), byte(light.z), 255];
            }
        }
    });
    hf_io::png::encode_rgba(width, &pixels)
}

fn to_srgb(linear: f32) -> u8 {
    let value = if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    };
    (value * 255.0).round() as u8
}
