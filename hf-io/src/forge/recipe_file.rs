use std::path::Path;

use hf_forge::{Palette, Recipe, Resolver, Texture};

use super::Source;
use crate::{Access, Error, Folder};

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
        Self::read_with(path, &Access::default())
    }

    /// Like [`Self::read`], within `access`, which its [folder](Self::folder) keeps to as well.
    pub fn read_with(path: impl AsRef<Path>, access: &Access) -> Result<Self, Error> {
        Self::parse_with(access.read(&path)?, path, access)
    }

    /// Reads a recipe's text. `path` names it in errors, and the recipe's own paths start from it.
    pub fn parse(text: Vec<u8>, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse_with(text, path, &Access::default())
    }

    /// Like [`Self::parse`], within `access`, which its [folder](Self::folder) keeps to as well.
    pub fn parse_with(
        text: Vec<u8>,
        path: impl AsRef<Path>,
        access: &Access,
    ) -> Result<Self, Error> {
        let source = Source { path: path.as_ref().to_owned(), text, access: access.clone() };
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
        Folder::beside(&self.source.path, &self.source.access)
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
    read_palette_with(path, &Access::default())
}

/// Like [`read_palette`], within `access`.
pub fn read_palette_with(path: impl AsRef<Path>, access: &Access) -> Result<Palette, Error> {
    Folder::beside(&path, access).read_own_palette(path.as_ref())
}
