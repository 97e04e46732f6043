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
//! Samples with no data are [`Raster::voids`]. They are NaN, infinite or beyond ±10³⁰, have the value
//! that the file or [`RasterHints::nodata`] declares, or are transparent or masked out.
//!
//! A file's own scale, offset and units are applied, so that heights and spacing are in metres. What
//! it leaves open is in [`Raster::doubts`].

#[cfg(feature = "asc")]
mod asc;
mod encode;
mod engine;
mod gdal_xml;
mod geo;
#[cfg(feature = "tiff")]
mod geotiff;
mod metadata;
mod mosaic;
#[cfg(feature = "raw")]
mod raw;
mod samples;
mod setting;
mod sidecars;
mod terrain3d;
mod tiles;

pub use encode::{Format, Heights, check_range};
pub use engine::Engine;
pub(crate) use samples::Samples;
pub use setting::Setting;
pub(crate) use terrain3d::Terrain3d;

use std::io::Read;
use std::path::{Path, PathBuf};

use hf_grid::{Limits, Raster, RasterHints};

use crate::{Access, Error};

type Decoder = fn(Vec<u8>, &Path, &RasterHints, Limits) -> Result<Samples, Error>;

const FORMATS: &[(&[&str], Decoder)] = &[
    #[cfg(feature = "png")]
    (&["png"], |bytes, _, hints, limits| {
        crate::png::height_samples(&bytes, hints.encoding, limits)
    }),
    #[cfg(feature = "exr")]
    (&["exr"], |bytes, _, _, limits| crate::exr::samples(&bytes, limits)),
    #[cfg(feature = "raw")]
    (&["raw", "r16", "r32"], |bytes, name, hints, limits| raw::decode(&bytes, name, hints, limits)),
    #[cfg(feature = "raw")]
    (&["hgt"], |bytes, name, _, limits| raw::decode_hgt(&bytes, name, limits)),
    #[cfg(feature = "tiff")]
    (&["tif", "tiff"], |bytes, _, _, limits| geotiff::decode(bytes, limits)),
    #[cfg(feature = "asc")]
    (&["asc"], |bytes, _, _, limits| asc::decode(&bytes, limits)),
];

/// The extensions that can be read, in lower case.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|format| format.0).copied()
}

/// Reads a heightmap, with the `.prj`, world file, `.aux.xml` and `.msk` beside it.
///
/// If its name has `{x}`, `{y}`, `{-y}` or `*`, it reads every file that fits, as a set of tiles.
/// Georeferenced tiles go where they lie. Others go by the whole numbers in their names, where `{y}`
/// counts southwards and `{-y}` northwards, and those of an odd size whose neighbouring edges are all
/// the same share those edges. A missing tile has no data.
///
/// Fails if it cannot be read, is not valid or is past a limit.
pub fn read(path: impl AsRef<Path>, hints: &RasterHints) -> Result<Raster, Error> {
    read_with(path, hints, &Access::default())
}

/// Like [`read`], within `access`.
pub fn read_with(
    path: impl AsRef<Path>,
    hints: &RasterHints,
    access: &Access,
) -> Result<Raster, Error> {
    let path = path.as_ref();
    let read_one = |path: &Path| {
        let mut samples = samples(access.read(path)?, path, hints, access.limits())?;
        sidecars::apply(path, &mut samples, access)?;
        samples.into_grid(hints).map_err(|error| error.in_file(path))
    };
    tiles::read(path, access, read_one)
        .and_then(samples::Grid::into_raster)
        .map_err(|error| error.in_file(path))
}

/// The files that [`read`] would open for a path: itself or the tiles that fit it, and those beside
/// them that describe them.
pub fn files_of(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files = tiles::files_of(path.as_ref());
    let beside: Vec<_> = files.iter().flat_map(|file| sidecars::possible(file)).collect();
    files.extend(beside.into_iter().filter(|file| file.is_file()));
    files
}

/// The files that [`read`] looks for beside a heightmap and does not find. A program that watches
/// for changes should watch these too.
pub fn absent_sidecars_of(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let files = tiles::files_of(path.as_ref());
    files.iter().flat_map(|file| sidecars::possible(file)).filter(|file| !file.is_file()).collect()
}

/// Reads a heightmap from bytes or any other reader. `name` gives the format, and names it in errors.
/// No other file is opened.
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
    decode_with(reader, name, hints, &Access::default())
}

/// Like [`decode`], within the limits of `access`.
pub fn decode_with(
    reader: impl Read,
    name: impl AsRef<Path>,
    hints: &RasterHints,
    access: &Access,
) -> Result<Raster, Error> {
    let name = name.as_ref();
    let samples =
        access.read_all(reader).and_then(|bytes| samples(bytes, name, hints, access.limits()));
    samples.and_then(|samples| samples.into_raster(hints)).map_err(|error| error.in_file(name))
}

/// Reads a brush's mask: a PNG's alpha if it has any, and otherwise the values as they are stored.
/// It fails as [`read`] does.
pub fn read_mask(path: impl AsRef<Path>) -> Result<Raster, Error> {
    read_mask_with(path, &Access::default())
}

/// Like [`read_mask`], within `access`.
pub fn read_mask_with(path: impl AsRef<Path>, access: &Access) -> Result<Raster, Error> {
    let path = path.as_ref();
    #[cfg(feature = "png")]
    if crate::extension(path) == "png" {
        let image = crate::png::Pixels::decode(&access.read(path)?, access.limits());
        return image.and_then(|image| image.mask()).map_err(|error| error.in_file(path));
    }
    let read_one = |path: &Path| {
        samples(access.read(path)?, path, &RasterHints::default(), access.limits())?.into_weights()
    };
    tiles::read(path, access, read_one)
        .and_then(samples::Grid::into_raster)
        .map_err(|error| error.in_file(path))
}

fn samples(
    bytes: Vec<u8>,
    name: &Path,
    hints: &RasterHints,
    limits: Limits,
) -> Result<Samples, Error> {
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
        decode(bytes, name, hints, limits)
    };
    decode().map_err(|error| error.in_file(name))
}
