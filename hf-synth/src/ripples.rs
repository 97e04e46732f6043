//! The material of water, which needs no file.

use std::f32::consts::TAU;

use glam::Vec2;
use hf_grid::Seed;

use crate::{Alpha, Material};

const SIDE: usize = 256;
/// The metres that the ripples repeat over.
const TILE: f32 = 12.0;
const WAVES: u64 = 28;
/// The greatest slope of each wave.
const STEEPNESS: f32 = 0.034;

impl Material {
    /// Clear, glossy and rippled, for UVs in metres. It is white, and takes its colour from the vertices.
    pub fn water() -> Self {
        Self {
            normal_map: Some(ripples().into()),
            texture_scale: 1.0 / TILE,
            roughness: 0.12,
            alpha: Alpha::Blend,
            ..Self::new("water", [255; 3])
        }
    }
}

/// A normal map, as a PNG file. Each wave fits the tile a whole number of times, so it has no seam.
fn ripples() -> Vec<u8> {
    let cosines: [f32; SIDE] =
        std::array::from_fn(|step| libm::cosf(TAU * step as f32 / SIDE as f32));
    let mut slopes = vec![Vec2::ZERO; SIDE * SIDE];
    for wave in 0..WAVES {
        let (seed, share) = (Seed::new(11).mix(wave), wave as f32 / WAVES as f32);
        let (sin, cos) = libm::sincosf(2.6 * seed.unit());
        let crests = (Vec2::new(cos, sin) * (3.0 + 30.0 * share * share)).round();
        let slope = crests.normalize() * STEEPNESS;
        let [across, down] = crests.to_array().map(|count| (count + SIDE as f32) as usize);
        let phase = (seed.mix(1).unit() * SIDE as f32) as usize;
        for (y, row) in slopes.chunks_mut(SIDE).enumerate() {
            for (x, sum) in row.iter_mut().enumerate() {
                *sum += slope * cosines[(x * across + y * down + phase) % SIDE];
            }
        }
    }
    // Green points up the picture, and its rows run down it.
    let pixel = |slope: &Vec2| {
        let normal = Vec2::new(-slope.x, slope.y).extend(1.0).normalize();
        normal.to_array().map(|part| (127.5 * part + 128.0) as u8)
    };
    let pixels: Vec<u8> = slopes.iter().flat_map(pixel).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut image| image.write_image_data(&pixels));
    written.expect("the pixels fill the image, and memory takes any write");
    file
}
