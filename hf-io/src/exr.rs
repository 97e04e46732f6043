//! OpenEXR images, as half or full floats.

use std::io::{Cursor, Read, Seek};

use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::prelude::*;
use hf_grid::{Limits, Raster};

use crate::Error;
use crate::heightmap::{Room, Samples};
use crate::image::{check_size, whole_rows};

/// Reads the channel `Y`, or else `R`, or else the only one. Fails if there is none of those, or the
/// file is damaged or past a limit.
pub fn decode(bytes: &[u8]) -> std::result::Result<Raster, Error> {
    samples(Cursor::new(bytes), Limits::default(), &mut Room::in_memory())?
        .into_raster(&Default::default())
}

pub(crate) fn samples(
    stream: impl Read + Seek,
    limits: Limits,
    room: &mut Room,
) -> std::result::Result<Samples, Error> {
    let explain = |error| Error::new(format!("not a valid EXR, or cut short: {error}"));
    let reader =
        exr::block::read(stream, false).map_err(|error| explain(error).within("header"))?;
    for header in reader.headers() {
        // Every channel is decoded, and four is as many as a picture has.
        let copies = header.channels.list.len().div_ceil(4) as u64;
        check_size(
            header.layer_size.width() as u64,
            header.layer_size.height() as u64 * copies,
            limits,
        )?;
    }
    let layer = reader.headers().iter().position(|header| !header.deep);
    let layer = layer.ok_or_else(|| Error::new("it has only deep data, which is no image"))?;
    let header = reader.headers()[layer].clone();
    let (channel, Vec2(width, height)) =
        (height_channel(&header.channels.list)?, header.layer_size);

    let in_pixels = |error| explain(error).within("pixel data");
    let chunks = reader.filter_chunks(false, |_, tile, block| {
        block.layer == layer && tile.is_largest_resolution_level()
    });
    let mut values = room.zeros([width, height])?;
    for block in chunks.map_err(in_pixels)?.sequential_decompressor(false) {
        let block = block.map_err(in_pixels)?;
        let Vec2(right, bottom) = block.index.pixel_position + block.index.pixel_size;
        if block.index.layer != layer || right > width || bottom > height {
            return Err(Error::new("a block lies outside the image").within("pixel data"));
        }
        for line in block.lines(&header.channels).filter(|line| line.location.channel == channel) {
            let floats =
                floats(line, header.channels.list[channel].sample_type).map_err(in_pixels)?;
            let Vec2(x, y) = line.location.position;
            values.write(y * width + x, &floats)?;
        }
    }
    Ok(Samples::new(values, None))
}

fn height_channel(channels: &[ChannelDescription]) -> std::result::Result<usize, Error> {
    let named = |name| channels.iter().position(|channel| channel.name.eq_case_insensitive(name));
    named("Y").or(named("R")).or((channels.len() == 1).then_some(0)).ok_or_else(|| {
        let names: Vec<_> = channels.iter().map(|channel| channel.name.to_string()).collect();
        Error::new(format!("expected a channel Y or R, found {names:?}"))
    })
}

fn floats(line: LineRef, kind: SampleType) -> exr::error::Result<Vec<f32>> {
    match kind {
        SampleType::F16 => line.read_samples::<f16>().map(|half| Ok(half?.to_f32())).collect(),
        SampleType::F32 => line.read_samples().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|whole| Ok(whole? as f32)).collect(),
    }
}

/// Writes rows of `width` 32-bit floats as the channel `Y`. Fails unless they are whole rows. The file
/// has ZIP compression, unless that would save less than a tenth.
///
/// ```
/// let file = hf_io::exr::encode(2, &[0.5, 2.5, -0.5, 8848.86])?;
/// assert_eq!(hf_io::exr::decode(&file)?.values(), [0.5, 2.5, -0.5, 8848.86]);
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn encode(width: usize, values: &[f32]) -> std::result::Result<Vec<u8>, Error> {
    write(width, values)
}

/// Like [`encode`], with 16-bit floats. Fails past ±65,504, the most that they hold.
pub fn encode_half(width: usize, values: &[f32]) -> std::result::Result<Vec<u8>, Error> {
    hf_grid::InvalidValue::check_all("a half float", values, -65504.0..=65504.0, "")
        .map_err(Error::new)?;
    write(width, &values.iter().map(|&value| f16::from_f32(value)).collect::<Vec<_>>())
}

/// One row in this many is compressed on trial.
const TRIAL_STEP: usize = 16;

fn write(width: usize, values: &[impl IntoSample]) -> std::result::Result<Vec<u8>, Error> {
    whole_rows(width, values.len())?;
    // Rough ground has noise in most of its bits. Compressing that is slow, and saves a twentieth.
    let trial: Vec<_> = values.chunks(width).step_by(TRIAL_STEP).flatten().copied().collect();
    let trial_bytes = write_as(Compression::ZIP16, width, &trial)?.len();
    let saves_a_tenth = trial_bytes <= size_of_val(&trial[..]) / 10 * 9;
    let compression = if saves_a_tenth { Compression::ZIP16 } else { Compression::Uncompressed };
    write_as(compression, width, values)
}

fn write_as(
    compression: Compression,
    width: usize,
    values: &[impl IntoSample],
) -> std::result::Result<Vec<u8>, Error> {
    let channels = SpecificChannels::build()
        .with_channel("Y")
        .with_pixel_fn(|Vec2(x, y)| (values[y * width + x],));
    let encoding = Encoding { compression, ..Encoding::SMALL_LOSSLESS };
    let image = Image::from_encoded_channels((width, values.len() / width), encoding, channels);
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).map_err(Error::new)?;
    Ok(file.into_inner())
}
