use std::sync::Arc;

use crate::{Color, FileError, Image, NoFiles, Palette};

/// Supplies the files that a recipe names. Each method refuses by default, so write those you need.
///
/// `hf-level` has a trait of this name for the files of a level. Each gives its own crate's types, and
/// neither crate needs the other. `hf_io::Folder` is both.
pub trait Resolver {
    /// A decal, a reference picture or the image of `from_existing`.
    fn image(&mut self, file: &str) -> Result<Arc<Image>, FileError> {
        Err(format!("there is no image {file:?}").into())
    }

    /// The palette that a `palette_ref` names.
    fn palette(&mut self, name: &str) -> Result<Palette, FileError> {
        Err(format!("there is no palette {name:?}").into())
    }

    /// A list of colours to snap to.
    fn colors(&mut self, file: &str) -> Result<Vec<Color>, FileError> {
        Err(format!("there is no colour list {file:?}").into())
    }
}

impl Resolver for NoFiles {}
