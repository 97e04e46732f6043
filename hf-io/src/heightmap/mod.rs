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
#[cfg_attr(
    not(all(feature = "png", feature = "tiff")),
    allow(dead_code, reason = "formats need parts")
)]
mod input;
mod metadata;
mod mosaic;
#[cfg(feature = "raw")]
mod raw;
#[cfg_attr(not(feature = "level"), allow(dead_code, reason = "formats need parts"))]
mod samples;
mod setting;
mod sidecars;
#[cfg(feature = "level")]
mod stored_image;
mod terrain3d;
mod tiles;
#[cfg_attr(not(feature = "level"), allow(dead_code, reason = "formats need parts"))]
mod values;
#[cfg(feature = "level")]
mod voids;

pub use encode::{Format, Heights, check_range};
pub use engine::Engine;
pub(crate) use input::Input;
#[cfg(feature = "png")]
pub(crate) use input::Stream;
pub(crate) use samples::Samples;
pub use setting::Setting;
pub(crate) use terrain3d::Terrain3d;
pub(crate) use values::Room;

use std::io::Read;
use std::path::{Path, PathBuf};

use hf_grid::{Limits, Raster, RasterHints};

use crate::{Access, Error};

#[cfg(feature = "level")]
pub(crate) type Image = std::sync::Arc<dyn hf_level::HeightImage>;
type Decoder = fn(Input, &Path, &RasterHints, Limits, &mut Room) -> Result<Samples, Error>;

const FORMATS: &[(&[&str], Decoder)] = &[
    #[cfg(feature = "png")]
    (&["png"], |input, _, hints, limits, room| {
        crate::png::height_samples(input, hints.encoding, limits, room)
    }),
    #[cfg(feature = "exr")]
    (&["exr"], |input, _, _, limits, room| {
        crate::exr::samples(input.into_stream()?.0, limits, room)
    }),
    #[cfg(feature = "raw")]
    (&["raw", "r16", "r32"], raw::decode),
    #[cfg(feature = "raw")]
    (&["hgt"], |input, name, _, limits, room| raw::decode_hgt(input, name, limits, room)),
    #[cfg(feature = "tiff")]
    (&["tif", "tiff"], |input, _, _, limits, room| geotiff::decode(input, limits, room)),
    #[cfg(feature = "asc")]
    (&["asc"], |input, _, _, limits, room| asc::decode(input, limits, room)),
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
    let grid = read_grid(path.as_ref(), hints, access, &mut Room::in_memory());
    grid.and_then(samples::Grid::into_raster).map_err(|error| error.in_file(path))
}

/// Like [`read_with`], but what does not fit in the room's memory stays in its file.
#[cfg(feature = "level")]
pub(crate) fn read_by_window(
    path: &Path,
    hints: &RasterHints,
    access: &Access,
    room: &mut Room,
) -> Result<Image, Error> {
    stored_image::of(read_grid(path, hints, access, room)?, room)
}

fn read_grid(
    path: &Path,
    hints: &RasterHints,
    access: &Access,
    room: &mut Room,
) -> Result<samples::Grid, Error> {
    tiles::read(path, access, room, |path, room| {
        let mut samples =
            samples(Input::of_file(path, access)?, path, hints, access.limits(), room)?;
        sidecars::apply(path, &mut samples, access)?;
        samples.into_grid(hints).map_err(|error| error.in_file(path))
    })
}

/// The files that [`read`] would open for a path: itself or the tiles that fit it, and those beside
/// them that describe them.
pub fn files_of(path: impl AsRef<Path>) -> Vec<PathBuf> {
    files_within(path.as_ref(), &Access::default())
}

pub(crate) fn files_within(path: &Path, access: &Access) -> Vec<PathBuf> {
    let mut files = tiles::files_of(path, access);
    files.extend(possible_sidecars(path, access).into_iter().filter(|file| access.is_file(file)));
    files
}

pub(crate) fn possible_sidecars(path: &Path, access: &Access) -> Vec<PathBuf> {
    tiles::files_of(path, access).iter().flat_map(|file| sidecars::possible(file)).collect()
}

/// The files that [`read`] looks for beside a heightmap and does not find. A program that watches
/// for changes should watch these too.
pub fn absent_sidecars_of(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let possible = possible_sidecars(path.as_ref(), &Access::default());
    possible.into_iter().filter(|file| !file.is_file()).collect()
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
    let samples = access.read_all(reader).and_then(|bytes| {
        samples(Input::Bytes(bytes), name, hints, access.limits(), &mut Room::in_memory())
    });
    samples.and_then(|samples| samples.into_raster(hints)).map_err(|error| error.in_file(name))
}

/// Reads a brush's mask: a PNG's alpha if it has any, and otherwise the values as they are stored.
/// It fails as [`read`] does.
pub fn read_mask(path: impl AsRef<Path>) -> Result<Raster, Error> {
    read_mask_with(path, &Access::default())
}

/// Like [`read_mask`], within `access`.
pub fn read_mask_with(path: impl AsRef<Path>, access: &Access) -> Result<Raster, Error> {
    let grid = mask_grid(path.as_ref(), access, &mut Room::in_memory());
    grid.and_then(samples::Grid::into_raster).map_err(|error| error.in_file(path))
}

/// Like [`read_mask_with`], but what does not fit in the room's memory stays in its file.
#[cfg(feature = "level")]
pub(crate) fn read_mask_by_window(
    path: &Path,
    access: &Access,
    room: &mut Room,
) -> Result<Image, Error> {
    stored_image::of(mask_grid(path, access, room)?, room)
}

/// Likewise, each channel of a PNG, or the one of any other image.
#[cfg(feature = "level")]
pub(crate) fn read_channels_by_window(
    path: &Path,
    access: &Access,
    room: &mut Room,
) -> Result<Vec<Image>, Error> {
    channel_grids(path, access, room)?
        .into_iter()
        .map(|grid| stored_image::of(grid, room))
        .collect()
}

/// The same, in memory.
#[cfg(feature = "level")]
pub(crate) fn read_channels(path: &Path, access: &Access) -> Result<Vec<Raster>, Error> {
    let grids = channel_grids(path, access, &mut Room::in_memory())?;
    grids.into_iter().map(samples::Grid::into_raster).collect()
}

#[cfg(feature = "level")]
fn channel_grids(
    path: &Path,
    access: &Access,
    room: &mut Room,
) -> Result<Vec<samples::Grid>, Error> {
    if crate::extension(path) != "png" {
        return Ok(vec![mask_grid(path, access, room)?]);
    }
    let channels =
        crate::png::channel_samples(Input::of_file(path, access)?, access.limits(), room)?;
    channels.into_iter().map(Samples::into_weights).collect()
}

fn mask_grid(path: &Path, access: &Access, room: &mut Room) -> Result<samples::Grid, Error> {
    #[cfg(feature = "png")]
    if crate::extension(path) == "png" {
        let input = Input::of_file(path, access)?;
        return crate::png::mask_samples(input, access.limits(), room)?.into_weights();
    }
    tiles::read(path, access, room, |path, room| {
        let input = Input::of_file(path, access)?;
        samples(input, path, &RasterHints::default(), access.limits(), room)?.into_weights()
    })
}

fn samples(
    input: Input,
    name: &Path,
    hints: &RasterHints,
    limits: Limits,
    room: &mut Room,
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
        decode(input, name, hints, limits, room)
    };
    decode().map_err(|error| error.in_file(name))
}
