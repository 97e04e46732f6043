//! A lit three-quarter view of a scene, drawn on the CPU.

mod camera;
mod canvas;
mod coarse;
mod light;
mod navmesh;
mod pixel;
mod raster;
mod stage;
mod surface;
mod texture;
mod tiles;

use glam::Vec3;
use hf_level::{Memo, Node, Scene};

use crate::key::Key;
use crate::threads;
use camera::Camera;
use canvas::{BAND_ROWS, Canvas, pixel_columns};
use light::Lights;
use pixel::{SAMPLES, Shader};
use raster::Picture;
use stage::Pass;
pub(crate) use stage::Stage;
use tiles::{Patches, View};

/// From the scene towards the eye: from the south-east, and high enough to see over walls.
const EYE: Vec3 = Vec3::new(0.42, 0.92, 0.72);

/// A lit view of a scene and its [`nodes`](Scene::nodes) from the south-east, as a PNG. Fails unless
/// its width is from 64 to 4,096 pixels.
pub fn preview_png(scene: &Scene, nodes: &[Node], width: u32) -> Result<Vec<u8>, hf_io::Error> {
    check_width(width).map_err(hf_io::Error::new)?;
    png(&Stage::new(scene, nodes, width), width as usize, &scene.memo)
}

pub(crate) fn check_width(pixels: u32) -> Result<u32, hf_grid::InvalidValue> {
    hf_grid::InvalidValue::check("the preview's width", pixels as f32, 64.0..=4096.0, "pixels")
        .map(|_| pixels)
}

pub(crate) fn png(stage: &Stage, width: usize, memo: &Memo) -> Result<Vec<u8>, hf_io::Error> {
    let size = [width, width * 5 / 8].map(|pixels| pixels * SAMPLES);
    let (camera, sun) = (Camera::framing(stage, EYE, size, 0.93), light::sun(stage, width * 8 / 5));
    let (mut canvas, mut lit) = (Canvas::blank(&camera), View::of_sun(&sun).tiles(true));
    if memo.has_store() {
        let patches = Patches::new(stage, [View::of_eye(&camera), View::of_sun(&sun)]);
        let setting = sun.keyed(camera.keyed(Key::new("setting").with_numbers(&stage.ground)));
        canvas.recall(memo, setting.value(), &patches.hashes());
        lit = patches.lighting(&canvas.missing);
    }
    draw_missing(&mut canvas, stage, &camera, &Lights::new(stage, sun, &lit));
    canvas.keep();
    hf_io::png::encode_rgba(width, &canvas.pixels)
}

fn draw_missing(canvas: &mut Canvas, stage: &Stage, camera: &Camera, lights: &Lights) {
    let srgb: [u8; 4096] = std::array::from_fn(|level| to_srgb(level as f32 / 4095.0));
    let byte = |light: f32| srgb[((light * 4095.0) as u32).min(4095) as usize];

    let (width, missing) = (canvas.width, &canvas.missing);
    let bands = canvas.pixels.chunks_mut(width * BAND_ROWS).enumerate();
    let blank = || [Pass::Solid, Pass::Glass].map(|pass| Picture::new(camera, pass));
    threads::for_each_with(bands, blank, |pictures, (band, pixels)| {
        let Some(span) = missing.span(band) else { return };
        pictures.iter_mut().for_each(|picture| picture.draw(stage, camera, band, span.clone()));
        let mut shader = Shader::new(stage, camera, lights, pictures);
        for (column, _) in missing.in_band(band).iter().enumerate().filter(|(_, is)| **is) {
            for (y, row) in (band * BAND_ROWS..).zip(pixels.chunks_mut(width)) {
                for x in pixel_columns(column, width) {
                    let light = shader.pixel([x, y]);
                    row[x] = [byte(light.x), byte(light.y), byte(light.z), 255];
                }
            }
        }
    });
}

fn to_srgb(linear: f32) -> u8 {
    let value = if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    };
    (value * 255.0).round() as u8
}
