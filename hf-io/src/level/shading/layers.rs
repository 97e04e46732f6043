//! A terrain's materials as two texture arrays.

use std::sync::Arc;

use glam::Vec2;
use hf_forge::Image;
use hf_synth::Material;

use crate::Error;
use crate::folder::pictures;

/// The most pixels along a layer, and down all the layers in one image, which any GPU of today takes.
const MOST_SIDE: usize = 1024;
const MOST_ROWS: usize = 16_384;
const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];
const MIDDLE_HEIGHT: [u8; 4] = [128; 4];
const WHITE: [u8; 4] = [255; 4];

/// Materials in the form that [`hf_synth::shaders::TERRAIN`] reads, with a layer for each.
///
/// ```
/// let layers = hf_io::level::TerrainLayers::new(&[hf_synth::Material::new("snow", [240, 243, 247])])?;
/// assert_eq!((layers.side, &layers.colors[..]), (1, &[[240, 243, 247, 128]][..]));
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainLayers {
    /// The pixels along each side of a layer.
    pub side: usize,
    /// Each layer's sRGB colours, with its heights as alpha.
    pub colors: Vec<[u8; 4]>,
    /// Each layer's normals as red and green, its roughness as blue and its occlusion as alpha.
    pub surfaces: Vec<[u8; 4]>,
    /// Each material's texel of the shader's `looks`.
    pub looks: Vec<[f32; 4]>,
}

impl TerrainLayers {
    /// Layers are as large as the largest colour image, up to 1,024 pixels. Fails if an image is not a
    /// PNG or a JPEG.
    pub fn new(materials: &[Material]) -> Result<Self, Error> {
        let colors = materials.iter().map(|material| decoded(material, &material.texture, WHITE));
        let colors = colors.collect::<Result<Vec<_>, _>>()?;
        let largest = colors.iter().flat_map(Image::size).max().unwrap_or(1);
        let room = MOST_ROWS / materials.len().next_power_of_two();
        // Pixel art is enlarged, so that filtering leaves its pixels square.
        let is_pixel_art = materials.iter().any(|material| material.is_pixel_art);
        let side = if is_pixel_art { MOST_SIDE / 2 } else { 1 }.max(largest.next_power_of_two());

        let mut layers = Self { side: side.min(MOST_SIDE).min(room.max(1)), ..Self::default() };
        for (material, colors) in materials.iter().zip(&colors) {
            layers.push(material, colors)?;
        }
        Ok(layers)
    }

    fn push(&mut self, material: &Material, colors: &Image) -> Result<(), Error> {
        let fitted = |image: &Image| resized(image, self.side, material.is_pixel_art);
        let map = |file, missing| decoded(material, file, missing).map(|image| fitted(&image));
        let (colors, heights) = (fitted(colors), map(&material.height_map, MIDDLE_HEIGHT)?);
        let normals = map(&material.normal_map, FLAT_NORMAL)?;
        let (roughness, occlusion) =
            (map(&material.roughness_map, WHITE)?, map(&material.occlusion_map, WHITE)?);

        let tinted = [0, 1, 2].map(|channel| tint_table(material.color[channel]));
        for (at, color) in colors.into_iter().enumerate() {
            let [red, green, blue] =
                [0, 1, 2].map(|channel| tinted[channel][usize::from(color[channel])]);
            let rough = (f32::from(roughness[at][1]) * material.roughness + 0.5) as u8;
            self.colors.push([red, green, blue, heights[at][0]]);
            self.surfaces.push([normals[at][0], normals[at][1], rough, occlusion[at][0]]);
        }
        let hides_repeat = material.has_images() && !material.is_pixel_art;
        self.looks.push([material.texture_scale, hides_repeat.into(), 0.0, 0.0]);
        Ok(())
    }
}

/// An image that is `missing` all over stands for none.
fn decoded(
    material: &Material,
    file: &Option<Arc<[u8]>>,
    missing: [u8; 4],
) -> Result<Image, Error> {
    let image = match file {
        Some(file) => pictures::decode(file),
        None => Image::new(1, vec![missing]).map_err(Error::new),
    };
    image.map_err(|error| error.within(format_args!("material {:?}", material.name)))
}

/// What each sRGB byte becomes when its light is multiplied.
fn tint_table(factor: f32) -> [u8; 256] {
    let lights: [f32; 256] = std::array::from_fn(|byte| pictures::linear(byte as u8));
    let halfway: Vec<f32> = lights.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    lights.map(|light| halfway.partition_point(|&limit| limit < light * factor) as u8)
}

/// Stretches a repeating image to a square.
fn resized(image: &Image, side: usize, keeps_pixels: bool) -> Vec<[u8; 4]> {
    let [width, height] = image.size();
    if [width, height] == [side; 2] {
        return image.pixels().to_vec();
    } else if [width, height] == [1; 2] {
        return vec![image.pixels()[0]; side * side];
    }
    let texel = |x: f32, y: f32| {
        let [column, row] = [(x, width), (y, height)]
            .map(|(at, count)| (at as i32).rem_euclid(count as i32) as usize);
        image.pixels()[row * width + column].map(f32::from)
    };
    let blended = |at: Vec2| {
        let at = if keeps_pixels { at.floor() } else { at - 0.5 };
        let (first, share) = (at.floor(), at - at.floor());
        let row = |y: f32| mix(texel(first.x, y), texel(first.x + 1.0, y), share.x);
        mix(row(first.y), row(first.y + 1.0), share.y)
    };
    // A pixel of a smaller copy is the mean of several places.
    let taps = width.max(height).div_ceil(2 * side);
    let step = Vec2::new(width as f32, height as f32) / (side * taps) as f32;
    let pixel = |index: usize| {
        let (x, y) = (index % side * taps, index / side * taps);
        let place =
            |tap: usize| (Vec2::new((x + tap % taps) as f32, (y + tap / taps) as f32) + 0.5) * step;
        let mean = (0..taps * taps)
            .fold([0.0; 4], |mean, tap| mix(mean, blended(place(tap)), 1.0 / (tap + 1) as f32));
        mean.map(|value| (value + 0.5) as u8)
    };
    (0..side * side).map(pixel).collect()
}

fn mix(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}
