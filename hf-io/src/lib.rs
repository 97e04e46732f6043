#![doc = include_str!("../README.md")]

#[cfg(feature = "level")]
mod cache;
#[cfg(feature = "colors")]
pub mod colors;
pub mod confine;
mod error;
#[cfg(feature = "exr")]
pub mod exr;
#[cfg(feature = "forge")]
pub mod forge;
#[cfg(feature = "gltf")]
pub mod gltf;
pub mod heightmap;
#[cfg(feature = "hflevel")]
pub mod hflevel;
mod image;
#[cfg(feature = "kit")]
pub mod kit;
#[cfg(feature = "level")]
pub mod level;
#[cfg(any(feature = "gltf", feature = "obj"))]
mod mesh;
#[cfg(feature = "obj")]
mod names;
#[cfg(feature = "obj")]
pub mod obj;
#[cfg(feature = "plan")]
pub mod plan;
#[cfg(feature = "png")]
pub mod png;
#[cfg(any(feature = "gltf", feature = "obj"))]
mod pose;
#[cfg(feature = "save")]
pub mod save;
mod text;
#[cfg(feature = "forge")]
mod used_files;
#[cfg(feature = "yaml")]
pub mod yaml;

#[cfg(feature = "level")]
pub use cache::Cache;
pub use error::Error;
use hf_grid::Limit;
#[cfg(feature = "forge")]
pub use used_files::UsedFiles;

/// The names and the bytes of files that belong in one folder.
pub type Files = Vec<(String, Vec<u8>)>;

/// Reads a whole file. Fails past [`Limit::FileBytes`], and for a folder or a device.
pub fn read_file(path: impl AsRef<std::path::Path>) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    confine::check(path)?;
    let read = || match std::fs::metadata(path).map_err(Error::new)? {
        about if !about.is_file() => Err(Error::new("this is not a file")),
        about if Limit::FileBytes.is_passed_by(about.len()) => Err(Error::new(format!(
            "{} bytes are past the limit of {}",
            about.len(),
            Limit::FileBytes
        ))),
        _ => std::fs::read(path).map_err(Error::new),
    };
    read().map_err(|error| error.in_file(path))
}

fn read_all(reader: impl std::io::Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut reader.take(Limit::FileBytes.get() + 1), &mut bytes)
        .map_err(Error::new)?;
    if Limit::FileBytes.is_passed_by(bytes.len()) {
        return Err(Error::new(format!("its bytes are past the limit of {}", Limit::FileBytes)));
    }
    Ok(bytes)
}

/// In lower case.
fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
