//! PNG images of any depth and colour type, interlaced or not. No gamma is applied.

use std::io::{BufRead, Cursor, Seek};

use hf_grid::{HeightEncoding, Limit, Limits, Raster};
use png::{BitDepth, ColorType, Transformations};

use crate::Error;
use crate::heightmap::{Input, Room, Samples};
use crate::image::{check_size, whole_rows};

/// Reads the grey or the red channel. An indexed image gives its palette's colours. Fails if it is
/// damaged or past a limit.
pub fn decode_heightmap(bytes: &[u8]) -> Result<Raster, Error> {
    Pixels::decode(bytes, Limits::default())?.red()
}

/// The first column and row of each of the passes in which pixels are stored, and its steps along those.
const ONE_PASS: &[[usize; 4]] = &[[0, 0, 1, 1]];
const INTERLACED_PASSES: &[[usize; 4]] = &[
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

pub(crate) fn height_samples(
    input: Input,
    encoding: Option<HeightEncoding>,
    limits: Limits,
    room: &mut Room,
) -> Result<Samples, Error> {
    let (mut stream, _) = input.into_stream()?;
    let at_byte = |error: Error, byte: u64| error.within(format_args!("byte {byte}"));
    let samples = open(&mut stream, limits).and_then(|reader| read_heights(reader, encoding, room));
    let samples = samples.map_err(|error| at_byte(error, stream.stream_position().unwrap_or(0)))?;
    samples.ok_or_else(|| {
        Error::new("an encoding is for 8-bit colour, and this image is grey or has 16 bits")
    })
}

/// Goes a row at a time. `None` if the image cannot have that encoding.
fn read_heights(
    mut reader: png::Reader<impl BufRead + Seek>,
    encoding: Option<HeightEncoding>,
    room: &mut Room,
) -> Result<Option<Samples>, Error> {
    let (mut pixels, info) = (Pixels::empty(&reader), reader.info());
    if encoding.is_some() && (pixels.channels < 3 || pixels.full_scale != 255.0) {
        return Ok(None);
    }
    let (width, height) = (info.width as usize, info.height as usize);
    let passes = if info.interlaced { INTERLACED_PASSES } else { ONE_PASS };
    let full_scale = encoding.is_none().then_some(pixels.full_scale);
    let mut samples = Samples::new(room.zeros([width, height])?, full_scale);
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < width) {
        for z in (top..height).step_by(down) {
            let stored = reader.next_row().map_err(explain)?.ok_or_else(cut_short)?;
            stored.data().clone_into(&mut pixels.bytes);
            let mut row = if across > 1 { samples.values.row(z)? } else { vec![0.0; width] };
            for (x, [r, g, b, alpha]) in (left..width).step_by(across).zip(pixels.rgba()) {
                row[x] = encoding.map_or(r, |encoding| metres([r, g, b], encoding));
                if alpha == 0.0 {
                    samples.mask_out(z * width + x);
                }
            }
            samples.values.write(z * width, &row)?;
        }
    }
    // Asking for one more row checks that the data end as they should.
    reader.next_row().map_err(explain)?;
    reader.finish().map_err(explain)?;
    // An alpha channel that is 0 throughout was never filled in, and marks nothing.
    if encoding.is_none() && samples.is_masked.all() {
        samples.is_masked.clear();
    }
    Ok(Some(samples))
}

fn metres([r, g, b]: [f32; 3], encoding: HeightEncoding) -> f32 {
    match (f64::from(r * 65536.0 + g * 256.0 + b), encoding) {
        (packed, HeightEncoding::Terrarium) => (packed / 256.0 - 32768.0) as f32,
        (packed, _) => (packed / 10.0 - 10000.0) as f32,
    }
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

fn open<R: BufRead + Seek>(stream: R, limits: Limits) -> Result<png::Reader<R>, Error> {
    let mut decoder = png::Decoder::new(stream);
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(explain)?.size();
    check_size(width.into(), height.into(), limits)?;
    decoder.read_info().map_err(explain)
}

fn explain(error: png::DecodingError) -> Error {
    match error {
        png::DecodingError::IoError(_) => cut_short(),
        other => Error::new(format!("not a valid PNG: {other}")),
    }
}

fn cut_short() -> Error {
    Error::new("the PNG is cut short")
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
        let mut reader = open(cursor, limits)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut bytes).map_err(explain)?;
        reader.finish().map_err(explain)?;
        bytes.truncate(frame.buffer_size());
        Ok(Self { width: frame.width as usize, bytes, ..Self::empty(&reader) })
    }

    /// No rows yet, of the kind that a reader gives.
    fn empty(reader: &png::Reader<impl BufRead + Seek>) -> Self {
        let (color, depth) = reader.output_color_type();
        let full_scale = if depth == BitDepth::Sixteen { 65535.0 } else { 255.0 };
        Self {
            width: reader.info().width as usize,
            channels: color.samples(),
            full_scale,
            bytes: Vec::new(),
        }
    }

    pub fn red(&self) -> Result<Raster, Error> {
        self.raster(|[red, ..]| red)
    }

    #[cfg(feature = "level")]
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
