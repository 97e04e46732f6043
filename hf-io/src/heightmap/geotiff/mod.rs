//! The first band of a TIFF's first image, with what GeoTIFF's keys and GDAL's tags say about it.

mod bands;
mod half_floats;
mod keys;
mod tags;

use half::f16;
use hf_grid::Limits;
use tiff_reader::{ExtraSample, Ifd};

use super::geo::Transform;
use super::metadata::{Metadata, number};
use super::{Samples, gdal_xml};
use crate::Error;
use bands::Tiff;
use keys::Keys;
use tags::{doubles, text};

// Tags of the TIFF and GeoTIFF standards, and of GDAL.
const SUBFILE_TYPE: u16 = 254;
const PIXEL_SCALE: u16 = 33550;
const TIE_POINTS: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const GDAL_METADATA: u16 = 42112;
const GDAL_NODATA: u16 = 42113;

/// The subfile type of a mask. That of an overview's mask has another bit too.
const FULL_SIZE_MASK: u32 = 4;
const WHITE_IS_ZERO: u16 = 0;

pub(super) fn decode(bytes: Vec<u8>, limits: Limits) -> Result<Samples, Error> {
    let tiff = Tiff::open(bytes, limits)?;
    let (tiff, is_half) = match half_floats::relabelled(&tiff.file) {
        Some(bytes) => (Tiff::open(bytes, limits)?, true),
        None => (tiff, false),
    };
    let image = tiff.first_image()?;
    let gdal = text(image, GDAL_METADATA).map(gdal_xml::tiff_tag).transpose();
    let (gdal, nodata_colour) = gdal
        .map_err(|error| error.without_position().within("the tag GDAL_METADATA"))?
        .unwrap_or_default();
    let metadata = gdal.or(georeference(image)?);

    let (values, full_scale) = if is_half {
        let nodata = metadata.nodata.map(|value| f16::from_f32(value).to_bits().into());
        let bits = tiff.read(image, 0, nodata)?.into_iter();
        (bits.map(|bits| f16::from_bits(bits as u16).into()).collect(), None)
    } else {
        (tiff.read(image, 0, metadata.nodata)?, bands::full_scale(image))
    };
    let mut samples = Samples {
        is_metres_if_placed: true,
        shades: full_scale.and_then(|full_scale| shades(image, full_scale)),
        metadata,
        ..Samples::new(image.width() as usize, values, full_scale)
    };
    if nodata_colour.len() == usize::from(image.samples_per_pixel()) {
        samples.mask_out(&unlike_colour(&tiff, image, &nodata_colour)?);
    }
    if let Some(band) = alpha_band(image) {
        let alpha = tiff.read(image, band, None)?;
        // An alpha channel that is 0 throughout was never filled in, and marks nothing.
        if alpha.iter().any(|&alpha| alpha != 0.0) {
            samples.mask_out(&alpha);
        }
    }
    let is_mask = |other: &&Ifd| {
        other.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(FULL_SIZE_MASK)
    };
    if let Some(mask) = tiff.file.ifds()[1..].iter().find(is_mask) {
        apply_mask_image(&tiff, mask, &mut samples).map_err(|error| error.within("its mask"))?;
    }
    Ok(samples)
}

/// Leaves out the samples at which another TIFF is 0.
pub(super) fn apply_mask(
    bytes: Vec<u8>,
    samples: &mut Samples,
    limits: Limits,
) -> Result<(), Error> {
    let tiff = Tiff::open(bytes, limits)?;
    apply_mask_image(&tiff, tiff.first_image()?, samples)
}

fn apply_mask_image(tiff: &Tiff, mask: &Ifd, samples: &mut Samples) -> Result<(), Error> {
    let (width, height) = (samples.width, samples.values.len() / samples.width);
    if (mask.width() as usize, mask.height() as usize) != (width, height) {
        let (columns, rows) = (mask.width(), mask.height());
        return Err(Error::new(format!(
            "a mask of {columns} by {rows} does not fit heights of {width} by {height}"
        )));
    }
    tiff.read(mask, 0, None).map(|mask| samples.mask_out(&mask))
}

fn alpha_band(image: &Ifd) -> Option<usize> {
    let extras = image.extra_samples().ok()?;
    let is_alpha =
        |extra: &_| matches!(extra, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha);
    let first_extra = usize::from(image.samples_per_pixel()).checked_sub(extras.len())?;
    Some(first_extra + extras.iter().position(is_alpha)?)
}

/// A mask that is 0 where every band has its value of `colour`.
fn unlike_colour(tiff: &Tiff, image: &Ifd, colour: &[f32]) -> Result<Vec<f32>, Error> {
    let mut mask = vec![0.0; image.width() as usize * image.height() as usize];
    for (band, nodata) in colour.iter().enumerate() {
        for (differs, value) in mask.iter_mut().zip(tiff.read(image, band, None)?) {
            *differs += f32::from(value != *nodata);
        }
    }
    Ok(mask)
}

/// How bright each value is shown, unless that is the value itself.
fn shades(image: &Ifd, full_scale: f32) -> Option<Vec<f32>> {
    if image.photometric_interpretation() == Some(WHITE_IS_ZERO) {
        return Some((0..=full_scale as u16).rev().map(f32::from).collect());
    }
    let palette = image.color_map().ok()??;
    Some(palette.red().iter().map(|&red| f32::from(red) * full_scale / 65535.0).collect())
}

fn georeference(image: &Ifd) -> Result<Metadata, Error> {
    let keys = Keys::of(image);
    let [scale, ties, matrix] =
        [PIXEL_SCALE, TIE_POINTS, TRANSFORMATION].map(|tag| doubles(image, tag));
    let transform = match (&scale[..], &ties[..], &matrix[..]) {
        (&[dx, dy, ..], ties, _) if dx != 0.0 && dy != 0.0 => {
            let [column, row, _, x, y] = ties.first_chunk().copied().unwrap_or_default();
            Some(Transform::north_up([x - column * dx, y + row * dy], [dx, dy]))
        }
        (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => {
            Some(Transform { corner: [x, y], column_step: [xx, yx], row_step: [xy, yy] })
        }
        (_, ties, _) if ties.len() > 6 => {
            return Err(Error::new(
                "it is placed by ground control points; make a grid of it with `gdalwarp IN OUT.tif`",
            ));
        }
        _ => None,
    };
    let transform =
        transform.map(|own| if keys.places_middles() { own.moved_from_middle() } else { own });
    let nodata = text(image, GDAL_NODATA).and_then(number).map(|value| value as f32);
    let mut metadata =
        Metadata { nodata, transform, system: keys.system()?, ..Metadata::default() };
    // With a vertical system, the third figures of the scale and the tie point are those of heights.
    if let (&[_, _, scale, ..], &[_, _, value, _, _, height, ..]) = (&scale[..], &ties[..])
        && scale != 0.0
        && keys.has_vertical_system()
    {
        (metadata.scale, metadata.offset) = (Some(scale), Some(height - value * scale));
    }
    Ok(metadata)
}
