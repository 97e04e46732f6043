#![doc = include_str!("../README.md")]

mod access;
#[cfg(feature = "level")]
mod cache;
#[cfg(feature = "colors")]
pub mod colors;
mod error;
#[cfg(feature = "exr")]
pub mod exr;
#[cfg(feature = "forge")]
mod folder;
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
mod supplied;
mod text;
#[cfg(feature = "forge")]
mod used_files;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use access::{Access, read_file};
#[cfg(feature = "level")]
pub use cache::Cache;
pub use error::{Error, ErrorKind};
#[cfg(feature = "forge")]
pub use folder::Folder;
pub use supplied::FileSource;
#[cfg(feature = "forge")]
pub use used_files::UsedFiles;

/// The names and the bytes of files that belong in one folder.
pub type Files = Vec<(String, Vec<u8>)>;

/// In lower case.
fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
