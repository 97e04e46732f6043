//! PNG images of any depth and colour type, interlaced or not. No gamma is applied.

use std::io::Cursor;

use hf_grid::{HeightEncoding, Limit, Limits, Raster};
use png::{BitDepth, ColorType, Transformations};

use crate::Error;
use crate::heightmap::Samples;
use crate::image::{check_size, whole_rows};

/// Reads the grey or the red channel. An indexed image gives its palette's colours. Fails if it is
/// damaged or past a limit.
pub fn decode_heightmap(bytes: &[u8]) -> Result<Raster, Error> {
    Pixels::decode(bytes, Limits::default())?.red()
}

pub(crate) fn height_samples(
    bytes: &[u8],
    encoding: Option<HeightEncoding>,
    limits: Limits,
) -> Result<Samples, Error> {
    let image = Pixels::decode(bytes, limits)?;
    let Some(encoding) = encoding else {
        // An alpha channel that is 0 throughout was never filled in, and marks nothing.
        let has_alpha = image.rgba().any(|[.., alpha]| alpha > 0.0);
        let value =
            |[red, .., alpha]: [f32; 4]| if has_alpha && alpha == 0.0 { f32::NAN } else { red };
        let values = image.rgba().map(value).collect();
        return Ok(Samples::new(image.width, values, Some(image.full_scale)));
    };
    if image.channels < 3 || image.full_scale != 255.0 {
        return Err(Error::new(
            "an encoding is for 8-bit colour, and this image is grey or has 16 bits",
        ));
    }
    let metres =
        |[r, g, b, alpha]: [f32; 4]| match (f64::from(r * 65536.0 + g * 256.0 + b), encoding) {
            _ if alpha == 0.0 => f32::NAN,
            (packed, HeightEncoding::Terrarium) => (packed / 256.0 - 32768.0) as f32,
            (packed, _) => (packed / 10.0 - 10000.0) as f32,
        };
    Ok(Samples::new(image.width, image.rgba().map(metres).collect(), None))
}

/// Reads each channel that the image has apart: grey, or red, green and blue, and then any alpha. Fails
/// if it is damaged or past a limit.
pub fn decode_channels(bytes: &[u8]) -> Result<Vec<Raster>, Error> {
    Pixels::decode(bytes, Limits::default())?.channels()
}

/// Reads the alpha channel if any pixel is not opaque, and otherwise the grey or the red one. Fails if
/// it is damaged or past a limit.
pub fn decode_mask(bytes: &[u8]) -> Result<Raster, Error> {
    Pixels::decode(bytes, Limits::default())?.mask()
}

/// Reads the brightness that the image would have on white paper. Fails if it is damaged or past a
/// limit.
pub fn decode_plan(bytes: &[u8]) -> Result<Raster, Error> {
    Pixels::decode(bytes, Limits::default())?.plan()
}

/// Reads the width, and rows of 8-bit RGBA. Refuses an image of more than `max_pixels` by its header.
pub fn decode_rgba(bytes: &[u8], max_pixels: u64) -> Result<(usize, Vec<[u8; 4]>), Error> {
    if let Ok((width, height)) =
        png::Decoder::new(Cursor::new(bytes)).read_header_info().map(|info| info.size())
        && u64::from(width) * u64::from(height) > max_pixels
    {
        return Err(Error::new(format!(
            "{width} by {height} pixels are past the limit of {max_pixels}"
        )));
    }
    let limits = Limits::default().raised(Limit::Pixels, max_pixels.min(Limit::Pixels.ceiling()));
    let image = Pixels::decode(bytes, limits.map_err(Error::new)?)?;
    let byte = |channel: f32| (channel * 255.0 / image.full_scale + 0.5) as u8;
    Ok((image.width, image.rgba().map(|pixel| pixel.map(byte)).collect()))
}

/// Writes rows of `width` 16-bit grey pixels. Fails unless they are whole rows.
pub fn encode_gray16(width: usize, pixels: &[u16]) -> Result<Vec<u8>, Error> {
    let bytes: Vec<u8> = pixels.iter().flat_map(|pixel| pixel.to_be_bytes()).collect();
    encode(
        [width, whole_rows(width, pixels.len())?],
        ColorType::Grayscale,
        BitDepth::Sixteen,
        &bytes,
    )
}

/// Writes rows of `width` 8-bit grey pixels. Fails unless they are whole rows.
pub fn encode_gray8(width: usize, pixels: &[u8]) -> Result<Vec<u8>, Error> {
    encode([width, whole_rows(width, pixels.len())?], ColorType::Grayscale, BitDepth::Eight, pixels)
}

/// Writes rows of `width` 8-bit RGBA pixels. Fails unless they are whole rows.
pub fn encode_rgba(width: usize, pixels: &[[u8; 4]]) -> Result<Vec<u8>, Error> {
    encode(
        [width, whole_rows(width, pixels.len())?],
        ColorType::Rgba,
        BitDepth::Eight,
        pixels.as_flattened(),
    )
}

fn encode(
    size: [usize; 2],
    color: ColorType,
    depth: BitDepth,
    bytes: &[u8],
) -> Result<Vec<u8>, Error> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    // The default level takes several times as long, for files 2 to 18% smaller.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header().map_err(Error::new)?;
    writer.write_image_data(bytes).and_then(|()| writer.finish()).map_err(Error::new)?;
    Ok(file)
}

/// A decoded image of 8 or 16 bits a channel.
pub(crate) struct Pixels {
    width: usize,
    channels: usize,
    full_scale: f32,
    bytes: Vec<u8>,
}

impl Pixels {
    pub fn decode(file: &[u8], limits: Limits) -> Result<Self, Error> {
        let mut cursor = Cursor::new(file);
        Self::read(&mut cursor, limits)
            .map_err(|error| error.within(format_args!("byte {}", cursor.position())))
    }

    fn read(cursor: &mut Cursor<&[u8]>, limits: Limits) -> Result<Self, Error> {
        let explain = |error| match error {
            png::DecodingError::IoError(_) => Error::new("the PNG is cut short"),
            other => Error::new(format!("not a valid PNG: {other}")),
        };
        let mut decoder = png::Decoder::new(cursor);
        decoder.set_transformations(Transformations::EXPAND);
        let (width, height) = decoder.read_header_info().map_err(explain)?.size();
        check_size(width.into(), height.into(), limits)?;
        let mut reader = decoder.read_info().map_err(explain)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut bytes).map_err(explain)?;
        reader.finish().map_err(explain)?;
        bytes.truncate(frame.buffer_size());
        let full_scale = if frame.bit_depth == BitDepth::Sixteen { 65535.0 } else { 255.0 };
        Ok(Self {
            width: frame.width as usize,
            channels: frame.color_type.samples(),
            full_scale,
            bytes,
        })
    }

    pub fn red(&self) -> Result<Raster, Error> {
        self.raster(|[red, ..]| red)
    }

    pub fn channels(&self) -> Result<Vec<Raster>, Error> {
        let channels = if self.channels == 2 { &[0, 3] } else { &[0, 1, 2, 3][..self.channels] };
        channels.iter().map(|&channel| self.raster(|pixel| pixel[channel])).collect()
    }

    pub fn mask(&self) -> Result<Raster, Error> {
        let has_alpha = self.rgba().any(|[.., alpha]| alpha < self.full_scale);
        self.raster(|pixel| pixel[if has_alpha { 3 } else { 0 }])
    }

    pub fn plan(&self) -> Result<Raster, Error> {
        let white = self.full_scale;
        self.raster(|[r, g, b, alpha]| white + ((r + g + b) / 3.0 - white) * alpha / white)
    }

    fn rgba(&self) -> impl Iterator<Item = [f32; 4]> {
        let depth = if self.full_scale > 255.0 { 2 } else { 1 };
        self.bytes.chunks_exact(self.channels * depth).map(move |pixel| {
            let channel = |i: usize| match depth {
                1 => f32::from(pixel[i]),
                _ => f32::from(u16::from_be_bytes([pixel[2 * i], pixel[2 * i + 1]])),
            };
            let [r, g, b] =
                if self.channels < 3 { [channel(0); 3] } else { [0, 1, 2].map(channel) };
            [
                r,
                g,
                b,
                if self.channels.is_multiple_of(2) {
                    channel(self.channels - 1)
                } else {
                    self.full_scale
                },
            ]
        })
    }

    fn raster(&self, value: impl Fn([f32; 4]) -> f32) -> Result<Raster, Error> {
        Raster::new(self.width, self.rgba().map(value).collect(), Some(self.full_scale))
            .map_err(Error::new)
    }
}
