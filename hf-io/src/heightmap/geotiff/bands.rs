//! The values of a TIFF's bands, as floats.

use std::ops::Range;
use std::sync::Arc;

use half::f16;
use hf_grid::{Limit, Limits};
use tiff_reader::source::{BytesSource, FileSource, SharedSource};
use tiff_reader::{Ifd, OpenOptions, TiffError, TiffFile};

use super::half_floats;
use super::tags::{FLOAT, SIGNED, UNSIGNED};
use crate::Error;
use crate::heightmap::Input;
use crate::heightmap::values::{BAND_VALUES, bands};
use crate::image::check_size;

/// The codes of no compression, LZW, deflate by both of its codes, PackBits, LERC and ZSTD.
const READ_COMPRESSIONS: [u16; 7] = [1, 5, 8, 32946, 32773, 34887, 50000];

pub(super) struct Tiff {
    pub file: TiffFile,
    /// Whether the first image has 16-bit floats, which the library takes for integers.
    pub has_half_floats: bool,
    limits: Limits,
}

impl Tiff {
    pub fn open(input: Input, limits: Limits) -> Result<Self, Error> {
        let options = OpenOptions {
            // Each block is read once.
            block_cache_bytes: 0,
            decode_output_bytes: limits.get(Limit::FileBytes).try_into().unwrap_or(usize::MAX),
            ..OpenOptions::default()
        };
        let explain = |error| explain(error, limits);
        let source: SharedSource = match input {
            Input::Bytes(bytes) => Arc::new(BytesSource::new(bytes)),
            Input::File(path) => Arc::new(FileSource::open(path).map_err(|error| match error {
                TiffError::Io(cause, _) => Error::new(cause),
                other => explain(other),
            })?),
        };
        let open = |source| TiffFile::from_source_with_options(source, options).map_err(explain);
        let file = open(Arc::clone(&source))?;
        Ok(match half_floats::relabelled(&file, source) {
            Some(source) => Self { file: open(Arc::new(source))?, has_half_floats: true, limits },
            None => Self { file, has_half_floats: false, limits },
        })
    }

    pub fn first_image(&self) -> Result<&Ifd, Error> {
        self.file.ifd(0).map_err(|error| explain(error, self.limits))
    }

    /// The rows in which to read an image, so that each block is decoded once. Fails if it is past a
    /// limit, or its compression is not read.
    pub fn runs_of_rows(&self, image: &Ifd) -> Result<Vec<Range<usize>>, Error> {
        let [block_width, block_height] = block_size(image);
        check_size(image.width().into(), image.height().into(), self.limits)?;
        check_size(block_width as u64, block_height as u64, self.limits)?;
        check_compression(image.compression())?;
        image.raster_layout().map_err(|error| explain(error, self.limits))?;
        let rows =
            BAND_VALUES.div_ceil(image.width().max(1) as usize).next_multiple_of(block_height);
        Ok(bands(image.height() as usize, rows).collect())
    }

    /// One run of rows of the first image's first band.
    pub fn heights(&self, rows: Range<usize>, nodata: Option<f32>) -> Result<Vec<f32>, Error> {
        let image = self.first_image()?;
        let mut values = self.read(image, 0, rows.clone())?;
        let stored = |value: f32| {
            if self.has_half_floats { f16::from_f32(value).to_bits().into() } else { value }
        };
        // The blocks that a sparse file leaves out have no data, or else are 0.
        if let Some(nodata) = nodata {
            fill_absent_blocks(image, rows.start, &mut values, stored(nodata));
        }
        if self.has_half_floats {
            values.iter_mut().for_each(|bits| *bits = f16::from_bits(*bits as u16).into());
        }
        Ok(values)
    }

    /// Some rows of a band, as they are stored.
    pub fn read(&self, image: &Ifd, band: usize, rows: Range<usize>) -> Result<Vec<f32>, Error> {
        let layout = image.raster_layout().map_err(|error| explain(error, self.limits))?;
        let bytes = self
            .file
            .read_band_window_bytes_from_ifd(
                image,
                band,
                rows.start,
                0,
                rows.len(),
                image.width() as usize,
            )
            .map_err(|error| explain(error, self.limits))?;
        fn each<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().map(|&sample| value(sample)).collect()
        }
        Ok(match (layout.sample_format, layout.bytes_per_sample) {
            (UNSIGNED, 1) => each(&bytes, |b| u8::from_ne_bytes(b).into()),
            (UNSIGNED, 2) => each(&bytes, |b| u16::from_ne_bytes(b).into()),
            (UNSIGNED, 4) => each(&bytes, |b| u32::from_ne_bytes(b) as f32),
            (UNSIGNED, 8) => each(&bytes, |b| u64::from_ne_bytes(b) as f32),
            (SIGNED, 1) => each(&bytes, |b| i8::from_ne_bytes(b).into()),
            (SIGNED, 2) => each(&bytes, |b| i16::from_ne_bytes(b).into()),
            (SIGNED, 4) => each(&bytes, |b| i32::from_ne_bytes(b) as f32),
            (SIGNED, 8) => each(&bytes, |b| i64::from_ne_bytes(b) as f32),
            (FLOAT, 4) => each(&bytes, f32::from_ne_bytes),
            (FLOAT, 8) => each(&bytes, |b| f64::from_ne_bytes(b) as f32),
            _ => {
                return Err(explain(
                    TiffError::UnsupportedBitsPerSample(layout.bits_per_sample),
                    self.limits,
                ));
            }
        })
    }
}

fn explain(error: TiffError, limits: Limits) -> Error {
    Error::new(match error {
        TiffError::Io(..) | TiffError::Truncated { .. } | TiffError::OffsetOutOfBounds { .. } => {
            "the TIFF is cut short or damaged".to_owned()
        }
        TiffError::DecodeOutputTooLarge { requested, .. } => {
            return Error::past_limit(
                format!("it inflates to {requested} bytes,"),
                Limit::FileBytes,
                limits,
            );
        }
        TiffError::UnsupportedBitsPerSample(_) | TiffError::UnsupportedSampleFormat(_) => {
            format!(
                "{error}; convert it with `gdal_translate -ot Float32 -co NBITS=32 IN.tif OUT.tif`"
            )
        }
        other => format!("cannot read this TIFF: {other}"),
    })
}

/// The greatest value of an image that could be a picture.
pub(super) fn full_scale(image: &Ifd) -> Option<f32> {
    let layout = image.raster_layout().ok()?;
    (layout.sample_format == UNSIGNED && layout.bits_per_sample <= 16)
        .then(|| ((1u32 << layout.bits_per_sample) - 1) as f32)
}

fn check_compression(code: u16) -> Result<(), Error> {
    let name = match code {
        _ if READ_COMPRESSIONS.contains(&code) => return Ok(()),
        2..=4 => "CCITT".to_owned(),
        6 | 7 => "JPEG".to_owned(),
        33003 | 33005 | 34712 => "JPEG 2000".to_owned(),
        34925 => "LZMA".to_owned(),
        50001 => "WebP".to_owned(),
        50002 | 52546 => "JPEG XL".to_owned(),
        other => format!("method {other}"),
    };
    Err(Error::new(format!(
        "it is compressed with {name}, and only LZW, deflate, PackBits, ZSTD and LERC are read; \
         convert it with `gdal_translate -co COMPRESS=DEFLATE IN.tif OUT.tif`"
    )))
}

/// The columns and rows of a tile or a strip.
fn block_size(image: &Ifd) -> [usize; 2] {
    let strip = (image.width(), image.rows_per_strip().min(image.height()));
    let (width, height) = image.tile_width().zip(image.tile_height()).unwrap_or(strip);
    [width, height].map(|count| count.max(1) as usize)
}

/// For the first band, whose blocks come first.
fn fill_absent_blocks(image: &Ifd, first_row: usize, values: &mut [f32], nodata: f32) {
    let (width, [block_width, block_height]) = (image.width() as usize, block_size(image));
    let lengths =
        image.tile_byte_counts().or_else(|| image.strip_byte_counts()).unwrap_or_default();
    let rows_of_blocks = values.chunks_mut(width.saturating_mul(block_height));
    for (rows, lengths) in rows_of_blocks
        .zip(lengths.chunks(width.div_ceil(block_width)).skip(first_row / block_height))
    {
        for row in rows.chunks_mut(width) {
            let absent = row.chunks_mut(block_width).zip(lengths).filter(|block| *block.1 == 0);
            absent.for_each(|(part, _)| part.fill(nodata));
        }
    }
}
