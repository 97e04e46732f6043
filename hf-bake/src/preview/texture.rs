//! What a surface looks like, before it is lit.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use hf_forge::Image;
use hf_synth::{Alpha, Material};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::key::Key;

/// A preview never shows more of a texture than this many pixels a side.
const MAX_SIDE: usize = 1024;

#[derive(Clone)]
pub struct Look {
    /// Linear.
    pub color: Vec3,
    /// A texture, and its repeats to a unit of UV.
    texture: Option<(Arc<Texture>, f32)>,
    /// The texture's alpha, out of 255, below which the surface is cut away.
    cutoff: Option<f32>,
}

struct Texture {
    /// Of its file.
    hash: u128,
    /// Ever smaller copies.
    levels: Vec<Level>,
    /// Kept only if it has pixels to see through.
    with_alpha: Option<Image>,
}

impl From<Vec3> for Look {
    fn from(color: Vec3) -> Self {
        Self { color, texture: None, cutoff: None }
    }
}

impl Look {
    pub fn shaded(self, shade: f32) -> Self {
        Self { color: self.color * shade, ..self }
    }

    pub fn keyed(&self, key: Key) -> Key {
        let texture = self.texture.as_ref().map(|(texture, scale)| (texture.hash, scale.to_bits()));
        key.with_numbers(&self.color.to_array()).with((texture, self.cutoff.map(f32::to_bits)))
    }

    /// Tells whether there is any surface at some UVs. `None` if there is everywhere.
    pub fn cutout(&self) -> Option<impl Fn(Vec2) -> bool> {
        let ((texture, scale), cutoff) = self.texture.as_ref().zip(self.cutoff)?;
        let image = texture.with_alpha.as_ref()?;
        Some(move |uv: Vec2| {
            let within = (uv * scale).fract_gl();
            let pixel = [0, 1].map(|axis| {
                ((within[axis] * image.size()[axis] as f32) as usize).min(image.size()[axis] - 1)
            });
            f32::from(image.pixels()[pixel[1] * image.size()[0] + pixel[0]][3]) >= cutoff
        })
    }

    /// `place` gives the UVs, and the area of UV that the pixel covers.
    pub fn at(&self, place: impl FnOnce() -> (Vec2, f32)) -> Vec3 {
        let Some((texture, scale)) = &self.texture else { return self.color };
        let (levels, (uv, area)) = (&texture.levels, place());
        let is_coarse = |level: &&Level| area * scale * scale * level.texels.len() as f32 <= 2.0;
        self.color
            * levels.iter().find(is_coarse).unwrap_or(&levels[levels.len() - 1]).at(uv * scale)
    }
}

/// Decodes each texture once. They are known by address, so the materials must outlive it.
#[derive(Default)]
pub struct Looks(BTreeMap<*const u8, Option<Arc<Texture>>>);

impl Looks {
    /// A texture that cannot be decoded counts as a middle grey.
    pub fn of(&mut self, material: &Material) -> Look {
        let color = Vec3::from_slice(&material.color);
        let Some(file) = &material.texture else { return color.into() };
        let cutoff = match material.alpha {
            Alpha::Cutout(below) => Some(below),
            Alpha::Blend => Some(0.5),
            _ => None,
        };
        let cutoff = cutoff.map(|share| share * 255.0 / material.color[3]);
        match self.0.entry(file.as_ptr()).or_insert_with(|| decode(file)) {
            Some(texture) => {
                Look { color, texture: Some((Arc::clone(texture), material.texture_scale)), cutoff }
            }
            None => (color * 0.3).into(),
        }
    }
}

fn decode(file: &[u8]) -> Option<Arc<Texture>> {
    let image = hf_io::forge::decode_image(file)
        .ok()
        .or_else(|| decode_jpeg(file))
        .or_else(|| decode_webp(file))?;
    let has_alpha = image.pixels().iter().any(|pixel| pixel[3] < 255);
    Some(Arc::new(Texture {
        hash: Key::new("texture").with(file).value(),
        levels: levels(&image),
        with_alpha: has_alpha.then_some(image),
    }))
}

fn decode_jpeg(file: &[u8]) -> Option<Image> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(
        ZCursor::new(file),
        options.set_max_width(8192).set_max_height(8192),
    );
    let bytes = decoder.decode().ok()?;
    Image::new(decoder.dimensions()?.0, bytes.as_chunks().0.to_vec()).ok()
}

fn decode_webp(file: &[u8]) -> Option<Image> {
    let mut decoder = image_webp::WebPDecoder::new(std::io::Cursor::new(file)).ok()?;
    let length = decoder.output_buffer_size().filter(|&bytes| bytes <= 4 * Image::MAX_PIXELS)?;
    let mut bytes = vec![0; length];
    decoder.read_image(&mut bytes).ok()?;
    let pixels = match decoder.has_alpha() {
        true => bytes.as_chunks().0.to_vec(),
        false => bytes.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect(),
    };
    Image::new(decoder.dimensions().0 as usize, pixels).ok()
}

struct Level {
    size: [usize; 2],
    texels: Vec<Vec3>,
}

fn levels(image: &Image) -> Vec<Level> {
    let linear: Vec<_> = (0..=255).map(|byte| Material::new("", [byte; 3]).color[0]).collect();
    let size = image.size();
    let first = Level::reduced(size, size[0].max(size[1]).div_ceil(MAX_SIDE), |index| {
        Vec3::from([0, 1, 2].map(|channel| linear[usize::from(image.pixels()[index][channel])]))
    });
    let halved = |last: &Level| {
        (last.texels.len() > 1).then(|| Level::reduced(last.size, 2, |index| last.texels[index]))
    };
    std::iter::successors(Some(first), halved).collect()
}

impl Level {
    /// The means of squares of `step` by `step` texels.
    fn reduced([width, height]: [usize; 2], step: usize, texel: impl Fn(usize) -> Vec3) -> Self {
        let size = [width, height].map(|side| side.div_ceil(step));
        let mean = |index: usize| {
            let [x, y] = [index % size[0] * step, index / size[0] * step];
            let square = (0..step * step)
                .map(|i| texel((y + i / step) % height * width + (x + i % step) % width));
            square.sum::<Vec3>() / (step * step) as f32
        };
        Self { size, texels: (0..size[0] * size[1]).map(mean).collect() }
    }

    fn at(&self, uv: Vec2) -> Vec3 {
        let taps = |uv: f32, side: usize| {
            let within = uv - uv as i32 as f32 + f32::from(uv < 0.0);
            let at = within * side as i32 as f32 + 0.5;
            let next = (at as u32 as usize).min(side);
            let wrapped =
                [if next == 0 { side } else { next } - 1, if next == side { 0 } else { next }];
            (wrapped, at - at as i32 as f32)
        };
        let ((columns, across), (rows, down)) =
            (taps(uv.x, self.size[0]), taps(uv.y, self.size[1]));
        let [above, below] = rows.map(|y| {
            let [left, right] = columns.map(|x| self.texels[y * self.size[0] + x]);
            left.lerp(right, across)
        });
        above.lerp(below, down)
    }
}
