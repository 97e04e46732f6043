//! The values of a TIFF's bands, as floats.

use hf_grid::{Limit, Limits};
use tiff_reader::{Ifd, OpenOptions, TiffError, TiffFile};

use crate::Error;
use crate::image::check_size;

// The values of the tag SampleFormat.
pub(super) const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
pub(super) const FLOAT: u16 = 3;

/// The codes of no compression, LZW, deflate by both of its codes, PackBits, LERC and ZSTD.
const READ_COMPRESSIONS: [u16; 7] = [1, 5, 8, 32946, 32773, 34887, 50000];

pub(super) struct Tiff {
    pub file: TiffFile,
    limits: Limits,
}

impl Tiff {
    pub fn open(bytes: Vec<u8>, limits: Limits) -> Result<Self, Error> {
        let options = OpenOptions {
            // Each block is read once.
            block_cache_bytes: 0,
            decode_output_bytes: limits.get(Limit::FileBytes).try_into().unwrap_or(usize::MAX),
            ..OpenOptions::default()
        };
        let file = TiffFile::from_bytes_with_options(bytes, options);
        Ok(Self { file: file.map_err(|error| explain(error, limits))?, limits })
    }

    pub fn first_image(&self) -> Result<&Ifd, Error> {
        self.file.ifd(0).map_err(|error| explain(error, self.limits))
    }

    /// The blocks that a sparse file leaves out are filled with `nodata`, or else with 0.
    pub fn read(&self, image: &Ifd, band: usize, nodata: Option<f32>) -> Result<Vec<f32>, Error> {
        check_size(image.width().into(), image.height().into(), self.limits)?;
        check_size(block_size(image)[0] as u64, block_size(image)[1] as u64, self.limits)?;
        check_compression(image.compression())?;
        let layout = image.raster_layout().map_err(|error| explain(error, self.limits))?;
        let bytes = self
            .file
            .read_band_bytes_from_ifd(image, band)
            .map_err(|error| explain(error, self.limits))?;
        fn each<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().map(|&sample| value(sample)).collect()
        }
        let mut values = match (layout.sample_format, layout.bytes_per_sample) {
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
        };
        if let Some(nodata) = nodata {
            fill_absent_blocks(image, &mut values, nodata);
        }
        Ok(values)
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
fn fill_absent_blocks(image: &Ifd, values: &mut [f32], nodata: f32) {
    let (width, [block_width, block_height]) = (image.width() as usize, block_size(image));
    let lengths =
        image.tile_byte_counts().or_else(|| image.strip_byte_counts()).unwrap_or_default();
    let rows_of_blocks = values.chunks_mut(width.saturating_mul(block_height));
    for (rows, lengths) in rows_of_blocks.zip(lengths.chunks(width.div_ceil(block_width))) {
        for row in rows.chunks_mut(width) {
            let absent = row.chunks_mut(block_width).zip(lengths).filter(|block| *block.1 == 0);
            absent.for_each(|(part, _)| part.fill(nodata));
        }
    }
}
