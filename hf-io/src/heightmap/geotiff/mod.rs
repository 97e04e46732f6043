//! The first band of a TIFF's first image, with what GeoTIFF's keys and GDAL's tags say about it.

mod bands;
mod half_floats;
mod keys;
mod tags;

use hf_grid::Limits;
use tiff_reader::{ExtraSample, Ifd};

use super::geo::Transform;
use super::metadata::{Metadata, number};
use super::{Input, Room, Samples, gdal_xml};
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

pub(super) fn decode(input: Input, limits: Limits, room: &mut Room) -> Result<Samples, Error> {
    let tiff = Tiff::open(input, limits)?;
    let image = tiff.first_image()?;
    let gdal = text(image, GDAL_METADATA).map(gdal_xml::tiff_tag).transpose();
    let (gdal, nodata_colour) = gdal
        .map_err(|error| error.without_position().within("the tag GDAL_METADATA"))?
        .unwrap_or_default();
    let metadata = gdal.or(georeference(image)?);

    let (runs, width) = (tiff.runs_of_rows(image)?, image.width() as usize);
    let mut values = room.zeros([width, image.height() as usize])?;
    for rows in runs {
        values.write(rows.start * width, &tiff.heights(rows, metadata.nodata)?)?;
    }
    let full_scale = bands::full_scale(image).filter(|_| !tiff.has_half_floats);
    let mut samples = Samples {
        is_metres_if_placed: true,
        shades: full_scale.and_then(|full_scale| shades(image, full_scale)),
        metadata,
        ..Samples::new(values, full_scale)
    };
    if let Some(band) = alpha_band(image) {
        mask_out_zeros(&tiff, image, band, &mut samples)?;
        // An alpha channel that is 0 throughout was never filled in, and marks nothing.
        if samples.is_masked.all() {
            samples.is_masked.clear();
        }
    }
    if nodata_colour.len() == usize::from(image.samples_per_pixel()) {
        mask_out_colour(&tiff, image, &nodata_colour, &mut samples)?;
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
pub(super) fn apply_mask(input: Input, samples: &mut Samples, limits: Limits) -> Result<(), Error> {
    let tiff = Tiff::open(input, limits)?;
    apply_mask_image(&tiff, tiff.first_image()?, samples)
}

fn apply_mask_image(tiff: &Tiff, mask: &Ifd, samples: &mut Samples) -> Result<(), Error> {
    let [width, height] = samples.values.size();
    if (mask.width() as usize, mask.height() as usize) != (width, height) {
        let (columns, rows) = (mask.width(), mask.height());
        return Err(Error::new(format!(
            "a mask of {columns} by {rows} does not fit heights of {width} by {height}"
        )));
    }
    mask_out_zeros(tiff, mask, 0, samples)
}

fn mask_out_zeros(
    tiff: &Tiff,
    image: &Ifd,
    band: usize,
    samples: &mut Samples,
) -> Result<(), Error> {
    for rows in tiff.runs_of_rows(image)? {
        let indexed = (rows.start * image.width() as usize..).zip(tiff.read(image, band, rows)?);
        indexed.filter(|pair| pair.1 == 0.0).for_each(|(index, _)| samples.mask_out(index));
    }
    Ok(())
}

fn alpha_band(image: &Ifd) -> Option<usize> {
    let extras = image.extra_samples().ok()?;
    let is_alpha =
        |extra: &_| matches!(extra, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha);
    let first_extra = usize::from(image.samples_per_pixel()).checked_sub(extras.len())?;
    Some(first_extra + extras.iter().position(is_alpha)?)
}

/// Leaves out the samples at which every band has its value of `colour`.
fn mask_out_colour(
    tiff: &Tiff,
    image: &Ifd,
    colour: &[f32],
    samples: &mut Samples,
) -> Result<(), Error> {
    let width = image.width() as usize;
    for rows in tiff.runs_of_rows(image)? {
        let mut is_alike = vec![true; rows.len() * width];
        for (band, nodata) in colour.iter().enumerate() {
            for (is_alike, value) in
                is_alike.iter_mut().zip(tiff.read(image, band, rows.clone())?)
            {
                *is_alike &= value == *nodata;
            }
        }
        let indexed = (rows.start * width..).zip(is_alike);
        indexed.filter(|pair| pair.1).for_each(|(index, _)| samples.mask_out(index));
    }
    Ok(())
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
            // Programs that write a negative one mean north-up all the same, and GDAL reads it so.
            let dy = dy.abs();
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
