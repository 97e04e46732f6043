//! Texture recipes, the files that they name, and the Tiled tile sets that they make.

mod folder;
mod tile_set;

pub use folder::Folder;
pub use tile_set::tile_set;

use std::path::{Path, PathBuf};

use hf_forge::recipe::{PaletteDef, Version};
use hf_forge::{Image, Palette, Problem, Recipe, Resolver, Texture};
use serde::de::DeserializeOwned;

use crate::yaml::{self, Positions};
use crate::{Error, read_file};

const MAX_TEXT_BYTES: usize = 1 << 20;

/// A recipe with the text that it came from, so that errors can give their line and column.
///
/// ```
/// use hf_io::forge::RecipeFile;
///
/// let file = RecipeFile::parse("preset: bog\nsize: 4".into(), "bog.forge.yaml")?;
/// let error = file.render(&mut file.folder()).unwrap_err();
/// assert_eq!(error.to_string(), "bog.forge.yaml:2:1: size: size must be from 8 to 4096, got 4");
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RecipeFile {
    source: Source,
    recipe: Recipe,
}

impl RecipeFile {
    /// Reads a recipe in YAML or JSON, of up to 1 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(read_file(&path)?, path)
    }

    /// Reads a recipe's text. `path` names it in errors, and the recipe's own paths start from it.
    pub fn parse(text: Vec<u8>, path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = Source { path: path.as_ref().to_owned(), text };
        Ok(Self { recipe: source.parse("recipe")?, source })
    }

    /// The document.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The document, to change before it is rendered.
    pub fn recipe_mut(&mut self) -> &mut Recipe {
        &mut self.recipe
    }

    /// A resolver for the files beside this one.
    pub fn folder(&self) -> Folder {
        Folder::beside(&self.source.path)
    }

    /// Draws the recipe's tiles. Fails where [`Recipe::render`] does, with the line and column.
    pub fn render(&self, files: &mut impl Resolver) -> Result<Texture, Error> {
        self.recipe.render(files).map_err(|problem| self.source.locate(&problem))
    }

    /// Like [`Self::render`], and reports its progress. Cancelling gives an error.
    pub fn render_watched(
        &self,
        files: &mut impl Resolver,
        progress: impl hf_grid::Progress,
    ) -> Result<Texture, Error> {
        self.recipe.render_watched(files, progress).map_err(|problem| self.source.locate(&problem))
    }
}

/// Reads a `.palette.yaml` file. Fails if it cannot be read, is not valid or is past a limit.
pub fn read_palette(path: impl AsRef<Path>) -> Result<Palette, Error> {
    palette_with(path.as_ref(), &mut Folder::beside(path.as_ref()))
}

fn palette_with(path: &Path, files: &mut Folder) -> Result<Palette, Error> {
    let source = Source { path: path.to_owned(), text: read_file(path)? };
    source.parse::<PaletteDef>("palette")?.resolve(files).map_err(|problem| source.locate(&problem))
}

/// Reads a PNG of any depth and colour type as a decal or a texture. Fails if it is damaged or past a
/// limit.
pub fn decode_image(bytes: &[u8]) -> Result<Image, Error> {
    let (width, pixels) = crate::png::decode_rgba(bytes, Image::MAX_PIXELS as u64)?;
    Image::new(width, pixels).map_err(Error::new)
}

/// Writes an image as a PNG.
pub fn encode_image(image: &Image) -> Result<Vec<u8>, Error> {
    crate::png::encode_rgba(image.size()[0], image.pixels())
}

#[derive(Clone, Debug)]
struct Source {
    path: PathBuf,
    text: Vec<u8>,
}

impl Source {
    fn parse<T: DeserializeOwned>(&self, kind: &str) -> Result<T, Error> {
        #[derive(serde::Deserialize)]
        struct Versioned<V> {
            #[serde(rename = "version")]
            _version: V,
        }

        if self.text.len() > MAX_TEXT_BYTES {
            let message =
                format!("{} bytes are past the limit of {MAX_TEXT_BYTES}", self.text.len());
            return Err(Error::new(message).in_file(&self.path));
        }
        // A newer file is refused for its version, and not for a new key that comes before that.
        let of_version = || {
            yaml::parse::<Versioned<f64>>(&self.text, kind).ok()?;
            yaml::parse::<Versioned<Version>>(&self.text, kind).err()
        };
        yaml::parse(&self.text, kind)
            .map_err(|error| of_version().unwrap_or(error).in_file(&self.path))
    }

    fn locate(&self, problem: &Problem) -> Error {
        match problem.place.as_str() {
            "" => Error::new(problem.message.as_str()).at_position(1, 1),
            place => Positions::of(&self.text).error(place, &problem.message),
        }
        .in_file(&self.path)
    }
}
