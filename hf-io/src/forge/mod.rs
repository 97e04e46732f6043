//! Texture recipes, the files that they name, and the Tiled tile sets that they make.

mod images;
mod recipe_file;
mod source;
mod tile_set;

pub use images::{decode_image, encode_image};
pub use recipe_file::{RecipeFile, read_palette, read_palette_with};
pub(crate) use source::Source;
pub use tile_set::tile_set;
