//! The images of materials: reading them, and making one from others.

use std::sync::Arc;

use hf_forge::Image;
use hf_synth::Material;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::Error;
use crate::forge::decode_image;

/// The side of a square of [`Image::MAX_PIXELS`].
const MAX_SIDE: usize = 8192;
/// A material gives way to another at half, so this is light enough for any mix of it with snow.
const LIGHTENED: f32 = 0.6;
const FLOOR: f32 = 0.002;

/// Reads a PNG or a JPEG.
pub(crate) fn decode(file: &[u8]) -> Result<Image, Error> {
    if !file.starts_with(b"\xff\xd8") {
        return decode_image(file);
    }
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGBA)
        .set_max_width(MAX_SIDE)
        .set_max_height(MAX_SIDE)
        .set_strict_mode(true)
        // Its vector code rounds differently from one processor to the next.
        .set_use_unsafe(false);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    let bytes =
        decoder.decode().map_err(|error| Error::new(format!("not a valid JPEG: {error}")))?;
    let (width, _) = decoder.dimensions().unwrap_or_default();
    Image::new(width, bytes.as_chunks().0.to_vec()).map_err(Error::new)
}

pub(super) fn encode(width: usize, pixels: &[[u8; 4]]) -> Result<Arc<[u8]>, Error> {
    crate::png::encode_texture(width, pixels).map(Arc::from)
}

/// An sRGB byte's light, from 0 to 1.
pub(crate) fn linear(byte: u8) -> f32 {
    Material::new("", [byte; 3]).color[0]
}

/// For red, green and blue, how many pixels have each value.
fn histograms(image: &Image) -> [[u32; 256]; 3] {
    let mut counts = [[0; 256]; 3];
    for pixel in image.pixels() {
        (0..3).for_each(|channel| counts[channel][usize::from(pixel[channel])] += 1);
    }
    counts
}

/// In linear RGB.
pub(super) fn mean_color(image: &Image) -> [f32; 3] {
    histograms(image).map(|counts| mean_light(&counts, |byte| byte))
}

/// That of a channel with this histogram, once each value has been changed.
fn mean_light(counts: &[u32; 256], change: impl Fn(u8) -> u8) -> f32 {
    let light =
        (0..=255).zip(counts).map(|(byte, &n)| f64::from(linear(change(byte))) * f64::from(n));
    (light.sum::<f64>() / f64::from(counts.iter().sum::<u32>())) as f32
}

/// A material whose texture is this one, with each channel scaled up to a mean of about [`LIGHTENED`].
pub(super) fn lightened(texture: &[u8]) -> Result<Material, Error> {
    let (image, light): (_, Vec<_>) = (decode(texture)?, (0..=255).map(linear).collect());
    let counts = histograms(&image);
    let tables = counts.map(|counts| {
        // Some light is added to a channel that has hardly any, which no factor would raise.
        let gain = (LIGHTENED / (mean_light(&counts, |byte| byte) + FLOOR)).max(1.0);
        let scaled = |own: &f32| light[..255].partition_point(|&step| step < (own + FLOOR) * gain);
        Vec::from_iter(light.iter().map(|own| scaled(own) as u8))
    });
    let change = |channel: usize, byte: u8| tables[channel][usize::from(byte)];
    let pixel = |&[r, g, b, alpha]: &[u8; 4]| [change(0, r), change(1, g), change(2, b), alpha];
    let pixels: Vec<_> = image.pixels().iter().map(pixel).collect();
    let mut material = Material::new("", [255; 3]);
    material.texture = Some(encode(image.size()[0], &pixels)?);
    material.texture_mean = [0, 1, 2].map(|at| mean_light(&counts[at], |byte| change(at, byte)));
    Ok(material)
}

/// The image that glTF wants: the green of `roughness`, and the blue of `metallic`. One that is missing
/// counts as white, and the smaller is stretched.
pub(super) fn roughness_with_metal(
    roughness: Option<&[u8]>,
    metallic: Option<&[u8]>,
) -> Result<Arc<[u8]>, Error> {
    let white = || Image::new(1, vec![[255; 4]]).map_err(Error::new);
    let (roughness, metallic) =
        (roughness.map_or_else(white, decode)?, metallic.map_or_else(white, decode)?);
    let [width, height] = roughness.size().max(metallic.size());
    let stretched = |image: &Image, index: usize| {
        let [columns, rows] = image.size();
        image.pixels()[index / width * rows / height * columns + index % width * columns / width]
    };
    let pixel = |index| [255, stretched(&roughness, index)[1], stretched(&metallic, index)[2], 255];
    encode(width, &Vec::from_iter((0..width * height).map(pixel)))
}

/// Turns a normal map whose green points down into one whose green points up.
pub(super) fn with_green_flipped(normals: &[u8]) -> Result<Arc<[u8]>, Error> {
    let image = decode(normals)?;
    let flipped = image.pixels().iter().map(|&[r, g, b, _]| [r, 255 - g, b, 255]);
    encode(image.size()[0], &flipped.collect::<Vec<_>>())
}
