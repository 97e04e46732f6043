//! What a surface looks like, before it is lit.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};
use hf_forge::Image;
use hf_level::Memo;
use hf_synth::{Alpha, Material};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::key::Key;

/// A preview never shows more of a texture than this many pixels a side.
const MAX_SIDE: usize = 1024;
/// What a texture that cannot be decoded counts as.
const MIDDLE_GREY: [u8; 4] = [149, 149, 149, 255];

#[derive(Clone)]
pub struct Look {
    /// Linear.
    pub color: Vec3,
    /// A texture, and its repeats to a unit of UV.
    texture: Option<(Arc<Texture>, f32)>,
    /// The texture's alpha, out of 255, below which the surface is cut away.
    cutoff: Option<f32>,
    /// Whether the back of a model's triangle shows, as it would in an engine.
    pub has_back: bool,
}

/// It is decoded only if it shows, and the memo lacks what is needed of it.
struct Texture {
    file: Arc<[u8]>,
    hash: u128,
    memo: Memo,
    decoded: OnceLock<Decoded>,
    size: OnceLock<[usize; 2]>,
    /// Copies of ever half the size, each made when it is first needed.
    levels: [OnceLock<Level>; MAX_SIDE.ilog2() as usize + 1],
}

struct Decoded {
    /// No more than [`MAX_SIDE`] along each side.
    size: [usize; 2],
    pixels: Vec<[u8; 4]>,
    has_alpha: bool,
}

/// A look from some distance.
pub struct Swatch<'a> {
    color: Vec3,
    texture: Option<(&'a Level, f32)>,
}

impl Swatch<'_> {
    #[inline]
    pub fn at(&self, uv: Vec2) -> Vec3 {
        self.texture.map_or(self.color, |(level, scale)| self.color * level.at(uv * scale))
    }
}

impl From<Vec3> for Look {
    fn from(color: Vec3) -> Self {
        Self { color, texture: None, cutoff: None, has_back: true }
    }
}

impl Look {
    pub fn keyed(&self, key: Key) -> Key {
        let texture = self.texture.as_ref().map(|(texture, scale)| (texture.hash, scale.to_bits()));
        key.with_numbers(&self.color.to_array()).with((
            texture,
            self.cutoff.map(f32::to_bits),
            self.has_back,
        ))
    }

    /// Tells whether there is any surface at some UVs. `None` if there is everywhere.
    pub fn cutout(&self) -> Option<impl Fn(Vec2) -> bool> {
        let ((texture, scale), cutoff) = self.texture.as_ref().zip(self.cutoff)?;
        let image = Some(texture.decoded()).filter(|image| image.has_alpha)?;
        Some(move |uv: Vec2| {
            let within = (uv * scale).fract_gl();
            let pixel = [0, 1].map(|axis| {
                ((within[axis] * image.size[axis] as f32) as usize).min(image.size[axis] - 1)
            });
            f32::from(image.pixels[pixel[1] * image.size[0] + pixel[0]][3]) >= cutoff
        })
    }

    /// `shade` multiplies its colour, and `area` is the area of UV that a pixel covers.
    pub fn swatch(&self, shade: f32, area: f32) -> Swatch<'_> {
        let texture = self
            .texture
            .as_ref()
            .map(|(texture, scale)| (texture.level(area * scale * scale), *scale));
        Swatch { color: self.color * shade, texture }
    }
}

/// Keeps one of each texture. They are known by address, so the materials must outlive it.
pub struct Looks<'a> {
    textures: BTreeMap<*const u8, Arc<Texture>>,
    memo: &'a Memo,
}

impl<'a> Looks<'a> {
    pub fn new(memo: &'a Memo) -> Self {
        Self { textures: BTreeMap::new(), memo }
    }

    pub fn of(&mut self, material: &Material) -> Look {
        let plain =
            Look { has_back: material.double_sided, ..Vec3::from_slice(&material.color).into() };
        let Some(file) = &material.texture else { return plain };
        let cutoff = match material.alpha {
            Alpha::Cutout(below) => Some(below),
            Alpha::Blend => Some(0.5),
            _ => None,
        };
        let cutoff = cutoff.map(|share| share * 255.0 / material.color[3]);
        let texture = self.textures.entry(file.as_ptr()).or_insert_with(|| {
            Arc::new(Texture {
                file: file.clone(),
                hash: Key::new("texture").with(file).value(),
                memo: self.memo.clone(),
                decoded: OnceLock::new(),
                size: OnceLock::new(),
                levels: Default::default(),
            })
        });
        Look { texture: Some((texture.clone(), material.texture_scale)), cutoff, ..plain }
    }
}

impl Texture {
    fn decoded(&self) -> &Decoded {
        self.decoded.get_or_init(|| {
            let image = hf_io::forge::decode_image(&self.file).ok();
            let image =
                image.or_else(|| decode_jpeg(&self.file)).or_else(|| decode_webp(&self.file));
            let (size, pixels) = image
                .as_ref()
                .map_or(([1; 2], &[MIDDLE_GREY][..]), |image| (image.size(), image.pixels()));
            let (size, pixels) = match size[0].max(size[1]).div_ceil(MAX_SIDE) {
                1 => (size, pixels.to_vec()),
                step => {
                    let (size, means) = means(size, pixels, step, |pixel| pixel.map(f32::from));
                    (size, means.into_iter().map(|mean| mean.map(|part| part as u8)).collect())
                }
            };
            let has_alpha = pixels.iter().any(|pixel| pixel[3] < 255);
            Decoded { size, pixels, has_alpha }
        })
    }

    /// Numbers that follow from its pixels. `what` tells them from others.
    fn recalled<T: bytemuck::Pod>(&self, what: impl Hash, make: impl FnOnce() -> Vec<T>) -> Vec<T> {
        let slot = self.memo.slot("of a texture", |mut hasher| (self.hash, what).hash(&mut hasher));
        let to_bytes = |numbers: &Vec<T>| bytemuck::pod_collect_to_vec(numbers);
        slot.get_or_make(make, to_bytes, |bytes| Some(bytemuck::pod_collect_to_vec(&bytes)))
    }

    /// The largest of which no more than two texels fall in `share` of the texture.
    fn level(&self, share: f32) -> &Level {
        let size =
            *self.size.get_or_init(|| self.recalled("size", || vec![self.decoded().size])[0]);
        let (mut texels, mut halvings) = (share * (size[0] * size[1]) as f32, 0);
        while texels > 2.0 && halvings < size[0].max(size[1]).ilog2() {
            (texels, halvings) = (texels / 4.0, halvings + 1);
        }
        self.levels[halvings as usize].get_or_init(|| {
            let step = 1 << halvings;
            let texels = self.recalled(("level", step), || {
                let light: [f32; 256] =
                    std::array::from_fn(|byte| Material::new("", [byte as u8; 3]).color[0]);
                let linear = |[r, g, b, _]: [u8; 4]| {
                    [light[usize::from(r)], light[usize::from(g)], light[usize::from(b)]]
                };
                means(size, &self.decoded().pixels, step, linear).1
            });
            Level { size: size.map(|side| (side / step).max(1)), texels }
        })
    }
}

/// The size and the texels of an image that has the mean `value` of each square of `step` by `step` pixels.
fn means<const N: usize>(
    size: [usize; 2],
    pixels: &[[u8; 4]],
    step: usize,
    value: impl Fn([u8; 4]) -> [f32; N],
) -> ([usize; 2], Vec<[f32; N]>) {
    let [across, down] = size.map(|side| side.min(step));
    let (width, height) = (size[0] / across, size[1] / down);
    let mut sums = vec![[0.0; N]; width * height];
    for (y, row) in pixels.chunks(size[0]).take(height * down).enumerate() {
        for (sum, run) in sums[y / down * width..][..width].iter_mut().zip(row.chunks_exact(across))
        {
            run.iter().for_each(|&pixel| {
                sum.iter_mut().zip(value(pixel)).for_each(|(sum, part)| *sum += part)
            });
        }
    }
    sums.as_flattened_mut().iter_mut().for_each(|sum| *sum /= (across * down) as f32);
    ([width, height], sums)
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
    texels: Vec<[f32; 3]>,
}

impl Level {
    #[inline]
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
        let along = |y: usize| {
            let texel = |x: usize| Vec3::from(self.texels[y * self.size[0] + x]);
            texel(columns[0]).lerp(texel(columns[1]), across)
        };
        along(rows[0]).lerp(along(rows[1]), down)
    }
}
