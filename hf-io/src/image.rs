//! What the image formats share.

use std::path::Path;

use hf_grid::Raster;

use crate::{Error, read_file};

type Decoder = fn(&[u8]) -> Result<Raster, Error>;

/// Each format's extension, and its decoders for heightmaps and for masks.
const FORMATS: &[(&str, [Decoder; 2])] = &[
    #[cfg(feature = "png")]
    ("png", [crate::png::decode_heightmap, crate::png::decode_mask]),
    #[cfg(feature = "exr")]
    ("exr", [crate::exr::decode, crate::exr::decode]),
];

/// Reads a heightmap in the format that its extension names.
pub fn read_heightmap(path: impl AsRef<Path>) -> Result<Raster, Error> {
    read(path.as_ref(), 0)
}

/// Reads a brush's mask in the format that its extension names.
pub fn read_mask(path: impl AsRef<Path>) -> Result<Raster, Error> {
    read(path.as_ref(), 1)
}

fn read(path: &Path, decoder: usize) -> Result<Raster, Error> {
    let extension = path.extension().unwrap_or_default();
    let Some((_, decoders)) = FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name))
    else {
        let known: Vec<_> = FORMATS.iter().map(|(name, _)| format!(".{name}")).collect();
        return Err(Error::new(format!("an image must be {}", known.join(" or "))).in_file(path));
    };
    decoders[decoder](&read_file(path)?).map_err(|error| error.in_file(path))
}

/// Refuses an image by its header, before any memory is set aside for it.
pub(crate) fn check_size(width: u64, height: u64) -> Result<(), Error> {
    if width.saturating_mul(height) > Raster::MAX_PIXELS {
        let message =
            format!("{width} by {height} pixels are past the limit of {}", Raster::MAX_PIXELS);
        return Err(Error::new(message));
    }
    Ok(())
}

/// The number of rows in a buffer that is to be written.
pub(crate) fn whole_rows(width: usize, pixels: usize) -> Result<usize, Error> {
    if pixels == 0 || !pixels.is_multiple_of(width) {
        return Err(Error::new(format!("{pixels} pixels are no whole number of rows of {width}")));
    }
    check_size(width as u64, (pixels / width) as u64).map(|()| pixels / width)
}
