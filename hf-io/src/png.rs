//! PNG images of any depth and colour type, interlaced or not. No gamma is applied.

use std::io::{BufRead, Cursor, Seek};
use std::iter::StepBy;
use std::ops::Range;

use hf_grid::{HeightEncoding, Limit, Limits, Raster, RasterHints};
use png::{BitDepth, ColorType, DeflateCompression, Transformations};

use crate::Error;
use crate::heightmap::{Input, Room, Samples, Stream};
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
    let samples = with_reader(input, limits, |reader| read_heights(reader, encoding, room))?;
    samples.ok_or_else(|| {
        Error::new("an encoding is for 8-bit colour, and this image is grey or has 16 bits")
    })
}

/// The alpha channel if any pixel is not opaque, and otherwise the grey or the red one.
pub(crate) fn mask_samples(
    input: Input,
    limits: Limits,
    room: &mut Room,
) -> Result<Samples, Error> {
    with_reader(input, limits, |reader| {
        let has_alpha = Pixels::empty(&reader).channels.is_multiple_of(2);
        let (mut channels, is_opaque) =
            read_channels(reader, if has_alpha { &[0, 3] } else { &[0] }, room)?;
        Ok(channels.swap_remove(usize::from(!is_opaque)))
    })
}

/// Each channel that the image has.
#[cfg(feature = "level")]
pub(crate) fn channel_samples(
    input: Input,
    limits: Limits,
    room: &mut Room,
) -> Result<Vec<Samples>, Error> {
    with_reader(input, limits, |reader| {
        let count = Pixels::empty(&reader).channels;
        Ok(read_channels(reader, if count == 2 { &[0, 3] } else { &[0, 1, 2, 3][..count] }, room)?
            .0)
    })
}

type Reader<'a> = png::Reader<&'a mut dyn Stream>;

/// An error of `read` is given the byte that it had come to.
fn with_reader<T>(
    input: Input,
    limits: Limits,
    read: impl FnOnce(Reader) -> Result<T, Error>,
) -> Result<T, Error> {
    let (mut stream, _) = input.into_stream()?;
    let result = open(&mut *stream as &mut dyn Stream, limits).and_then(read);
    result.map_err(|error| {
        error.within(format_args!("byte {}", stream.stream_position().unwrap_or(0)))
    })
}

/// Shows `visit` each row that is stored, with its number and the columns of its pixels.
fn each_row(
    mut reader: Reader,
    mut visit: impl FnMut(usize, StepBy<Range<usize>>, &Pixels) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut pixels, [width, height]) = (Pixels::empty(&reader), size_of(&reader));
    let passes = if reader.info().interlaced { INTERLACED_PASSES } else { ONE_PASS };
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < width) {
        for z in (top..height).step_by(down) {
            let stored = reader.next_row().map_err(explain)?.ok_or_else(cut_short)?;
            stored.data().clone_into(&mut pixels.bytes);
            visit(z, (left..width).step_by(across), &pixels)?;
        }
    }
    // Asking for one more row checks that the data end as they should.
    reader.next_row().map_err(explain)?;
    reader.finish().map_err(explain)
}

fn size_of(reader: &Reader) -> [usize; 2] {
    [reader.info().width as usize, reader.info().height as usize]
}

/// Sets some columns of a row.
fn write_row(
    samples: &mut Samples,
    (z, columns): (usize, StepBy<Range<usize>>),
    values: impl Iterator<Item = f32>,
) -> Result<(), Error> {
    let [width, _] = samples.values.size();
    let mut row = if columns.len() < width { samples.values.row(z)? } else { vec![0.0; width] };
    columns.zip(values).for_each(|(x, value)| row[x] = value);
    samples.values.write(z * width, &row)
}

/// Some of red, green, blue and alpha, and whether every pixel is opaque.
fn read_channels(
    reader: Reader,
    wanted: &[usize],
    room: &mut Room,
) -> Result<(Vec<Samples>, bool), Error> {
    let (full_scale, mut is_opaque) = (Pixels::empty(&reader).full_scale, true);
    let blank = |_| Ok(Samples::new(room.zeros(size_of(&reader))?, Some(full_scale)));
    let mut channels = wanted.iter().map(blank).collect::<Result<Vec<_>, Error>>()?;
    each_row(reader, |z, columns, pixels| {
        is_opaque = is_opaque && pixels.rgba().all(|[.., alpha]| alpha == full_scale);
        channels.iter_mut().zip(wanted).try_for_each(|(samples, &channel)| {
            write_row(samples, (z, columns.clone()), pixels.rgba().map(|pixel| pixel[channel]))
        })
    })?;
    Ok((channels, is_opaque))
}

/// `None` if the image cannot have that encoding.
fn read_heights(
    reader: Reader,
    encoding: Option<HeightEncoding>,
    room: &mut Room,
) -> Result<Option<Samples>, Error> {
    let (Pixels { channels, full_scale, width, .. }, size) =
        (Pixels::empty(&reader), size_of(&reader));
    if encoding.is_some() && (channels < 3 || full_scale != 255.0) {
        return Ok(None);
    }
    let mut samples = Samples::new(room.zeros(size)?, encoding.is_none().then_some(full_scale));
    each_row(reader, |z, columns, pixels| {
        if channels.is_multiple_of(2) {
            let clear = columns.clone().zip(pixels.rgba()).filter(|(_, pixel)| pixel[3] == 0.0);
            clear.for_each(|(x, _)| samples.mask_out(z * width + x));
        }
        let height =
            |[r, g, b, _]: [f32; 4]| encoding.map_or(r, |encoding| metres([r, g, b], encoding));
        write_row(&mut samples, (z, columns), pixels.rgba().map(height))
    })?;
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
    let samples =
        mask_samples(Input::Bytes(bytes.into()), Limits::default(), &mut Room::in_memory());
    samples?.into_raster(&RasterHints::default())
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
    let pixels = match (image.full_scale, image.channels) {
        (255.0, 4) => image.bytes.as_chunks().0.to_vec(),
        (255.0, 3) => image.bytes.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect(),
        _ => image.rgba().map(|pixel| pixel.map(byte)).collect(),
    };
    Ok((image.width, pixels))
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

/// Like [`encode_rgba`], for a material's image. One that is opaque has no alpha channel.
#[cfg(feature = "level")]
pub(crate) fn encode_texture(width: usize, pixels: &[[u8; 4]]) -> Result<Vec<u8>, Error> {
    let (mut rgb, mut is_opaque) = (vec![[0; 3]; pixels.len()], true);
    for (out, &[r, g, b, alpha]) in rgb.iter_mut().zip(pixels) {
        *out = [r, g, b];
        is_opaque &= alpha == 255;
    }
    let (color, bytes) = match is_opaque {
        true => (ColorType::Rgb, rgb.as_flattened()),
        false => (ColorType::Rgba, pixels.as_flattened()),
    };
    // A texture is mostly noise, in which a search for repeats finds little.
    let size = [width, whole_rows(width, pixels.len())?];
    encode_with(DeflateCompression::FdeflateUltraFast, size, (color, BitDepth::Eight), bytes)
}

/// Like [`encode_gray8`], for a square of baked occlusion. It takes a ninth of the time, for a sixth more bytes.
#[cfg(feature = "gltf")]
pub(crate) fn encode_occlusion(side: usize, pixels: &[u8]) -> Result<Vec<u8>, Error> {
    let grey = (ColorType::Grayscale, BitDepth::Eight);
    encode_with(DeflateCompression::FdeflateUltraFast, [side; 2], grey, pixels)
}

/// A large image is compressed both ways on trial, in one strip of this many rows out of every [`TRIAL_STEP`].
const TRIAL_ROWS: usize = 8;
const TRIAL_STEP: usize = 16;

fn encode(
    size: [usize; 2],
    color: ColorType,
    depth: BitDepth,
    bytes: &[u8],
) -> Result<Vec<u8>, Error> {
    // The default level takes several times as long again, for files 2 to 18% smaller.
    let (quick, thorough) = (DeflateCompression::FdeflateUltraFast, DeflateCompression::Level(2));
    let row = bytes.len() / size[1];
    let strips = bytes.chunks(row * TRIAL_ROWS).step_by(TRIAL_STEP);
    let trial = Vec::from_iter(strips).concat();
    let trial_size = |compression| {
        let file = encode_with(compression, [size[0], trial.len() / row], (color, depth), &trial);
        file.map(|file| file.len())
    };
    // The search for repeats takes four fifths of the time, and in rough ground it finds few.
    let is_noisy =
        size[1] > TRIAL_ROWS * TRIAL_STEP && trial_size(quick)? * 5 <= trial_size(thorough)? * 6;
    encode_with(if is_noisy { quick } else { thorough }, size, (color, depth), bytes)
}

fn encode_with(
    compression: DeflateCompression,
    size: [usize; 2],
    (color, depth): (ColorType, BitDepth),
    bytes: &[u8],
) -> Result<Vec<u8>, Error> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_deflate_compression(compression);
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
