//! Texture recipes: their pictures, and the files that they are exported as.

mod open_recipe;
pub mod palette;

pub use open_recipe::OpenRecipe;

use std::path::Path;

use hf_forge::{Image, Map, Recipe};
use hf_io::Folder;
use hf_io::forge::RecipeFile;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Studio;
use super::folder::{About, FilePath};
use super::reply::{Buffers, Reply, plain};
use crate::tile;

const PREVIEW_TILES: usize = 4;
const THUMBNAIL_SIZE: u32 = 192;

pub fn schema(_: &Studio, _: IgnoredAny) -> Reply {
    plain(serde_json::from_str(&Recipe::schema())?)
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shown {
    Color,
    Height,
    Normal,
    Roughness,
}

#[derive(Deserialize)]
pub struct Render {
    path: FilePath,
    /// As the page has it from the server, but for the layers that Solo hides.
    recipe: Recipe,
    map: Shown,
}

/// Gives the atlas, and a tiled picture too unless that would only repeat one tile.
pub fn render(studio: &Studio, Render { path, recipe, map }: Render) -> Reply {
    let map = match map {
        Shown::Color => Map::Color,
        Shown::Height => Map::Height,
        Shown::Normal => Map::Normal,
        Shown::Roughness => Map::Roughness,
    };
    let (texture, mut buffers) =
        (recipe.render(&mut Folder::beside(&path, &studio.access))?, Buffers::default());
    let size = texture.tile_size();
    let count = PREVIEW_TILES.min(Image::MAX_PIXELS.isqrt() / size);
    let is_mixed = texture.set_kind().is_some() || recipe.variants > 1;
    let tiled = is_mixed.then(|| texture.tiled(map, count)).transpose()?;
    let json = json!({
        "atlas": buffers.add_image(&texture.image(map)),
        "tiled": tiled.map(|image| buffers.add_image(&image)),
        "tileSize": size,
        "tiles": texture.tiles().len(),
        "fps": texture.fps(),
    });
    buffers.with(json)
}

/// A small picture of a saved recipe.
pub fn thumbnail(studio: &Studio, About { path }: About) -> Reply {
    let mut file = RecipeFile::read_with(&path, &studio.access)?;
    let recipe = file.recipe_mut();
    recipe.variants = 1;
    if recipe.from_existing.is_none() || recipe.size.is_some() {
        recipe.size = Some(recipe.size.unwrap_or(u32::MAX).min(THUMBNAIL_SIZE));
    }
    let (texture, mut buffers) = (file.render(&mut file.folder())?, Buffers::default());
    let count = if texture.set_kind().is_some() { PREVIEW_TILES } else { 1 };
    let json = buffers.add_image(&texture.tiled(Map::Color, count)?);
    buffers.with(json)
}

/// Writes what `hforge tile --maps` does of the saved recipe, to `baked/NAME.png` beside it.
pub fn export(studio: &Studio, About { path }: About) -> Reply {
    let file =
        RecipeFile::read_with(path.of_kind(&[".forge.yaml", ".forge.json"])?, &studio.access)?;
    let mut folder = file.folder();
    let texture = file.render(&mut folder)?;
    let inputs: Vec<_> = folder.used().chain([path.as_ref()]).map(Path::to_owned).collect();
    let target = path.folder().join("baked");
    let output = target.join(format!("{}.png", path.stem()));
    let form = tile::Form { maps: true, tiled: None };
    let summary = tile::write(&texture, &form, &output, (path.as_ref(), &inputs), &studio.access)?;
    plain(json!({"summary": format!("{summary}, in {}", target.display())}))
}
