use std::io::Read;

use base64::Engine;
use fastnoise_lite::{CellularDistanceFunction, FastNoiseLite, FractalType, NoiseType};
use hf_grid::{CellRect, Heightfield, InvalidValue, Layer, Limits, Raster};

use super::schema::{HeightChunk, LayerDef, Noise};
use crate::Error;

/// The ground under any sculpted chunks: the noise if there is any, or else the image.
pub(super) fn base(def: &LayerDef, limits: Limits) -> Result<Option<Heightfield>, Error> {
    let image = (!def.heightmap_b64.is_empty()).then(|| decode(&def.heightmap_b64, limits));
    let image = image.transpose().map_err(|error| error.within("heightmap_b64"))?;
    let is_set = |noise: &&Noise| {
        noise.r#type.or(noise.octaves).or(noise.seed).is_some() || noise.frequency.is_some()
    };
    // An empty object beside an image is how "no noise" can be saved.
    if let Some(settings) =
        def.heightmap_noise.as_ref().filter(|noise| is_set(noise) || image.is_none())
    {
        let noise = noise(settings).map_err(|error| error.within("heightmap_noise"))?;
        return Ok(Some(Heightfield::from_pattern(move |[x, y]| {
            noise.get_noise_2d(x as f32, y as f32) * 0.5 + 0.5
        })));
    }
    Ok(image.map(|image| {
        let placed = def.heightmap_origin.map_or(CellRect::WORLD, |origin| {
            let last = [0, 1].map(|axis| origin[axis].0.saturating_add(image.pixels().max()[axis]));
            CellRect::new(origin.map(|c| c.0), last)
        });
        Heightfield::from_pattern(move |corner| image.repeated(placed.clamp_cell(corner)))
    }))
}

pub(super) fn sculpt(layer: &mut Layer, chunk: &HeightChunk, limits: Limits) -> Result<(), Error> {
    let (image, size) = (decode(&chunk.heights, limits)?, layer.chunk_size());
    let corners = CellRect::of_chunk([chunk.cx.0, chunk.cy.0], size);
    corners.check(u64::MAX).map_err(Error::new)?;
    if image.size() != corners.size() {
        let [width, height] = image.size();
        return Err(Error::new(format!(
            "expected {size} by {size} heights, got {width} by {height}"
        )));
    }
    if layer.heightmap().is_none() {
        layer.set_heightmap(Some(Heightfield::default()));
    }
    layer
        .edit_heightmap(|map| map.write(corners, image.values()))
        .transpose()
        .map(drop)
        .map_err(Error::new)
}

/// Godot's `FastNoiseLite` resource, whose defaults differ from the library's.
fn noise(def: &Noise) -> Result<FastNoiseLite, Error> {
    use NoiseType::*;
    const TYPES: [NoiseType; 6] =
        [OpenSimplex2, OpenSimplex2S, Cellular, Perlin, ValueCubic, Value];
    let check =
        |name, value, range| InvalidValue::check(name, value, range, "").map_err(Error::new);
    let kind = check("type", def.r#type.map_or(1.0, |kind| kind.0 as f32), 0.0..=5.0)?;
    let octaves = check("octaves", def.octaves.map_or(4.0, |count| count.0 as f32), 1.0..=10.0)?;
    let mut noise = FastNoiseLite::with_seed(def.seed.map_or(0, |seed| seed.0));
    noise.set_noise_type(Some(TYPES[kind as usize]));
    noise.set_frequency(Some(check("frequency", def.frequency.unwrap_or(0.01), -1e3..=1e3)?));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves as i32));
    noise.set_cellular_distance_function(Some(CellularDistanceFunction::Euclidean));
    Ok(noise)
}

/// Heights before the layer's scale, from a PNG's red channel or from compressed floats.
fn decode(text: &str, limits: Limits) -> Result<Raster, Error> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(text);
    let bytes = bytes.map_err(|error| Error::new(format!("not valid base64: {error}")))?;
    if let Some(floats) = bytes.strip_prefix(b"HFHM") {
        return decode_floats(floats, limits);
    }
    let image = crate::png::Pixels::decode(&bytes, limits)?.red()?;
    let values = image.values().iter().map(|value| value / image.full_scale().unwrap_or(1.0));
    Raster::new(image.size()[0], values.collect(), None).map_err(Error::new)
}

fn decode_floats(bytes: &[u8], limits: Limits) -> Result<Raster, Error> {
    let (header, frame) = bytes
        .split_first_chunk::<16>()
        .ok_or_else(|| Error::new("the HFHM header is cut short"))?;
    let [version, width, height, length] =
        [0, 1, 2, 3].map(|i| u64::from(u32::from_le_bytes(header.as_chunks().0[i])));
    crate::image::check_size(width, height, limits)?;
    if version != 1 {
        return Err(Error::new(format!("HFHM version {version} cannot be read, only version 1")));
    } else if length != width * height * 4 {
        return Err(Error::new(format!("{width} by {height} floats are not {length} bytes")));
    }
    let damaged = |why: &dyn std::fmt::Display| {
        Error::new(format!("the compressed heights are damaged: {why}"))
    };
    let mut floats = Vec::new();
    let decoder =
        ruzstd::decoding::StreamingDecoder::new(frame).map_err(|error| damaged(&error))?;
    decoder.take(length + 1).read_to_end(&mut floats).map_err(|error| damaged(&error))?;
    if floats.len() as u64 != length {
        return Err(damaged(&format_args!("they are not {length} bytes long")));
    }
    let values = floats.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float));
    Raster::new(width as usize, values.collect(), None).map_err(Error::new)
}
