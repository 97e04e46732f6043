//! Heightmaps in any format whose feature is on, chosen by the file's extension in any letter case.
//!
//! | Extension | Feature | Values |
//! |---|---|---|
//! | `.png` | `png` | Of the full scale, or metres with [`RasterHints::encoding`] |
//! | `.exr` | `exr` | Metres |
//! | `.raw`, `.r16`, `.r32` | `raw` | As [`hf_grid::SampleType`] says |
//! | `.hgt` | `raw` | Metres |
//! | `.tif`, `.tiff` | `tiff` | Metres, but of the full scale for 8 or 16 unsigned bits with no georeference |
//! | `.asc` | `asc` | Metres |
//!
//! Samples with no data are [`Raster::voids`]. They are NaN, infinite or beyond ±10³⁰, or have the
//! value that the file or [`RasterHints::nodata`] declares.

#[cfg(feature = "asc")]
mod asc;
#[cfg(any(feature = "asc", feature = "raw", feature = "tiff"))]
mod earth;
mod encode;
mod engine;
#[cfg(feature = "tiff")]
mod geotiff;
#[cfg(feature = "raw")]
mod raw;
mod terrain3d;
mod tiles;

pub use encode::{Format, Heights, check_range};
pub use engine::{Engine, Setting};
pub(crate) use terrain3d::Terrain3d;
pub use tiles::files_of;

use std::io::Read;
use std::path::Path;

use hf_grid::{Raster, RasterHints};

use crate::{Error, read_file};

/// A file's values before their voids are found.
pub(crate) struct Samples {
    pub width: usize,
    pub values: Vec<f32>,
    pub full_scale: Option<f32>,
    pub nodata: Option<f32>,
    pub spacing: Option<[f64; 2]>,
}

impl Samples {
    pub fn new(width: usize, values: Vec<f32>, full_scale: Option<f32>) -> Self {
        Self { width, values, full_scale, nodata: None, spacing: None }
    }

    fn mark_voids(&mut self, hints: &RasterHints) {
        let nodata = [self.nodata, hints.nodata].map(|value| value.unwrap_or(f32::NAN));
        for value in
            self.values.iter_mut().filter(|value| value.abs() > 1e30 || nodata.contains(value))
        {
            *value = f32::NAN;
        }
    }

    pub fn into_raster(mut self, hints: &RasterHints) -> Result<Raster, Error> {
        self.mark_voids(hints);
        if self.values.iter().all(|value| value.is_nan()) {
            return Err(Error::new("no sample has any data"));
        }
        let raster =
            Raster::new_with_voids(self.width, self.values, self.full_scale).map_err(Error::new)?;
        match self.spacing {
            Some(metres) => raster.with_spacing(metres.map(|v| v as f32)).map_err(Error::new),
            None => Ok(raster),
        }
    }
}

type Decoder = fn(&[u8], &Path, &RasterHints) -> Result<Samples, Error>;

const FORMATS: &[(&[&str], Decoder)] = &[
    #[cfg(feature = "png")]
    (&["png"], |bytes, _, hints| crate::png::height_samples(bytes, hints.encoding)),
    #[cfg(feature = "exr")]
    (&["exr"], |bytes, _, _| crate::exr::samples(bytes)),
    #[cfg(feature = "raw")]
    (&["raw", "r16", "r32"], raw::decode),
    #[cfg(feature = "raw")]
    (&["hgt"], |bytes, name, _| raw::decode_hgt(bytes, name)),
    #[cfg(feature = "tiff")]
    (&["tif", "tiff"], |bytes, _, _| geotiff::decode(bytes)),
    #[cfg(feature = "asc")]
    (&["asc"], |bytes, _, _| asc::decode(bytes)),
];

/// The extensions that can be read, in lower case.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|format| format.0).copied()
}

/// Reads a heightmap. If its name has `{x}`, `{y}` or `{-y}`, it reads every file that has whole
/// numbers there, as a set of tiles. `{y}` counts southwards, and `{-y}` northwards.
///
/// Tiles of an odd size whose neighbouring edges are all the same share those edges. A missing tile
/// has no data. Fails if it cannot be read, is not valid or is past a limit.
pub fn read(path: impl AsRef<Path>, hints: &RasterHints) -> Result<Raster, Error> {
    let path = path.as_ref();
    let samples = tiles::read(path, hints, |path| samples(&read_file(path)?, path, hints));
    samples.and_then(|samples| samples.into_raster(hints)).map_err(|error| error.in_file(path))
}

/// Reads a heightmap from bytes or any other reader. `name` gives the format, and names it in errors.
///
/// ```
/// # #[cfg(feature = "asc")] {
/// let text = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9999\n5 7\n-9999 9";
/// let dem = hf_io::heightmap::decode(text.as_bytes(), "dem.asc", &Default::default())?;
/// assert_eq!((dem.spacing(), dem.voids().len()), (Some([30.0; 2]), 1));
/// assert_eq!(dem.values(), [5.0, 7.0, 7.0, 9.0]);
/// # }
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn decode(
    reader: impl Read,
    name: impl AsRef<Path>,
    hints: &RasterHints,
) -> Result<Raster, Error> {
    let name = name.as_ref();
    let samples = crate::read_all(reader).and_then(|bytes| samples(&bytes, name, hints));
    samples.and_then(|samples| samples.into_raster(hints)).map_err(|error| error.in_file(name))
}

/// Reads a brush's mask: a PNG's alpha if it has any, and otherwise what [`read`] would. It fails
/// likewise.
pub fn read_mask(path: impl AsRef<Path>) -> Result<Raster, Error> {
    let path = path.as_ref();
    #[cfg(feature = "png")]
    if crate::extension(path) == "png" {
        return crate::png::decode_mask(&read_file(path)?).map_err(|error| error.in_file(path));
    }
    read(path, &RasterHints::default())
}

fn samples(bytes: &[u8], name: &Path, hints: &RasterHints) -> Result<Samples, Error> {
    let extension = crate::extension(name);
    let decode = || {
        let Some((names, decode)) = FORMATS.iter().find(|format| format.0.contains(&&*extension))
        else {
            return Err(Error::new(format!(
                "a heightmap must be .{}",
                extensions().collect::<Vec<_>>().join(", .")
            )));
        };
        if names[0] != "raw" && (hints.size.is_some() || hints.sample.is_some() || hints.big_endian)
        {
            return Err(Error::new(
                "only a RAW file takes a size, a type of sample or a byte order",
            ));
        } else if names[0] != "png" && hints.encoding.is_some() {
            return Err(Error::new("only a PNG takes an encoding"));
        }
        decode(bytes, name, hints)
    };
    decode().map_err(|error| error.in_file(name))
}
