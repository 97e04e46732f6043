//! OpenEXR images, as half or full floats.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::*;
use hf_grid::{Limits, Raster};

use crate::Error;
use crate::heightmap::Samples;
use crate::image::{check_size, whole_rows};

/// Reads the channel `Y`, or else `R`, or else the only one. Fails if there is none of those, or the
/// file is damaged or past a limit.
pub fn decode(bytes: &[u8]) -> std::result::Result<Raster, Error> {
    samples(bytes, Limits::default())?.into_raster(&Default::default())
}

pub(crate) fn samples(bytes: &[u8], limits: Limits) -> std::result::Result<Samples, Error> {
    let explain = |error| Error::new(format!("not a valid EXR, or cut short: {error}"));
    let about = MetaData::read_from_buffered(Cursor::new(bytes), false)
        .map_err(|e| explain(e).within("header"))?;
    for header in &about.headers {
        // Every channel is decoded, and four is as many as a picture has.
        let copies = header.channels.list.len().div_ceil(4) as u64;
        check_size(
            header.layer_size.width() as u64,
            header.layer_size.height() as u64 * copies,
            limits,
        )?;
    }
    let reader =
        read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let image = reader.all_attributes().non_parallel().from_buffered(Cursor::new(bytes));
    let layer = image.map_err(|error| explain(error).within("pixel data"))?.layer_data;

    let channels = &layer.channel_data.list;
    let named = |name| channels.iter().find(|channel| channel.name.eq_case_insensitive(name));
    let channel = named("Y").or(named("R")).or(channels.first().filter(|_| channels.len() == 1));
    let channel = channel.ok_or_else(|| {
        let names: Vec<_> = channels.iter().map(|channel| channel.name.to_string()).collect();
        Error::new(format!("expected a channel Y or R, found {names:?}"))
    })?;
    Ok(Samples::new(layer.size.width(), channel.sample_data.values_as_f32().collect(), None))
}

/// Writes rows of `width` 32-bit floats as the channel `Y`. Fails unless they are whole rows.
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

fn write(width: usize, values: &[impl IntoSample]) -> std::result::Result<Vec<u8>, Error> {
    let size = (width, whole_rows(width, values.len())?);
    let channels = SpecificChannels::build()
        .with_channel("Y")
        .with_pixel_fn(|Vec2(x, y)| (values[y * width + x],));
    let image = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).map_err(Error::new)?;
    Ok(file.into_inner())
}
