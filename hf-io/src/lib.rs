#![doc = include_str!("../README.md")]

#[cfg(feature = "colors")]
pub mod colors;
mod error;
#[cfg(feature = "exr")]
pub mod exr;
#[cfg(feature = "forge")]
pub mod forge;
#[cfg(feature = "gltf")]
pub mod gltf;
#[cfg(feature = "hflevel")]
pub mod hflevel;
#[cfg(any(feature = "png", feature = "exr"))]
mod image;
#[cfg(feature = "kit")]
pub mod kit;
#[cfg(feature = "level")]
pub mod level;
#[cfg(feature = "png")]
pub mod png;
#[cfg(feature = "save")]
pub mod save;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use error::Error;
#[cfg(any(feature = "png", feature = "exr"))]
pub use image::{read_heightmap, read_mask};

/// The most bytes that any file may have, or inflate to.
pub const MAX_FILE_BYTES: u64 = 1 << 31;

/// Reads a whole file. Fails past [`MAX_FILE_BYTES`], and for a folder or a device.
pub fn read_file(path: impl AsRef<std::path::Path>) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let read = || match std::fs::metadata(path).map_err(Error::new)? {
        about if !about.is_file() => Err(Error::new("this is not a file")),
        about if about.len() > MAX_FILE_BYTES => {
            Err(Error::new(format!("{} bytes are past the limit of {MAX_FILE_BYTES}", about.len())))
        }
        _ => std::fs::read(path).map_err(Error::new),
    };
    read().map_err(|error| error.in_file(path))
}
