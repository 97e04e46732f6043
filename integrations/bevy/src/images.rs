//! Images as the GPU wants them. Bevy makes no mipmaps by itself.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use hf_synth::OcclusionMap;
use image::RgbaImage;
use image::imageops::thumbnail;

/// One that a shader reads texel by texel.
pub fn exact([width, height]: [usize; 2], bytes: &[u8], format: TextureFormat) -> Image {
    let size = Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, bytes.to_vec(), format, RenderAssetUsages::RENDER_WORLD)
}

/// Mipmaps would mix its charts.
pub fn occlusion(map: &OcclusionMap) -> Image {
    Image {
        sampler: ImageSampler::linear(),
        ..exact([map.side(); 2], map.pixels(), TextureFormat::R8Unorm)
    }
}

/// `None` if the file cannot be read, which leaves its material plain.
pub fn decoded(file: &[u8], is_srgb: bool, is_pixel_art: bool) -> Option<Image> {
    let pixels = image::load_from_memory(file).inspect_err(|error| warn!("{error}")).ok()?;
    Some(repeating(vec![pixels.into_rgba8()], is_srgb, is_pixel_art))
}

/// The layers are all of one size.
pub fn repeating(layers: Vec<RgbaImage>, is_srgb: bool, is_pixel_art: bool) -> Image {
    let (width, height) = layers.first().map_or((1, 1), RgbaImage::dimensions);
    let size = Extent3d { width, height, depth_or_array_layers: layers.len() as u32 };
    let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let halved = |larger: &RgbaImage| {
        let (width, height) = larger.dimensions();
        (width.max(height) > 1).then(|| thumbnail(larger, (width / 2).max(1), (height / 2).max(1)))
    };
    let levels = layers.into_iter().flat_map(|layer| std::iter::successors(Some(layer), halved));

    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(Vec::from_iter(levels.map(RgbaImage::into_raw)).concat());
    image.texture_descriptor.mip_level_count = width.max(height).ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        mag_filter: if is_pixel_art { ImageFilterMode::Nearest } else { ImageFilterMode::Linear },
        // It is allowed only where every filter is linear.
        anisotropy_clamp: if is_pixel_art { 1 } else { 8 },
        ..ImageSamplerDescriptor::linear()
    });
    image
}
