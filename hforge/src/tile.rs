use std::path::{Path, PathBuf};

use hf_forge::{Map, Texture};
use hf_io::forge::{RecipeFile, encode_image, tile_set};
use hf_io::{Access, Error};
use rayon::prelude::*;

use crate::input::bad_usage;
use crate::progress;

#[derive(clap::Args)]
pub struct Options {
    /// A .forge.yaml file
    recipe: PathBuf,
    /// The PNG to write. Several tiles make an atlas, with OUT.tsx for Tiled beside it
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Write a preview of 4 by 4 tiles, or of N by N, in place of the tile or the atlas
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "4", value_parser = clap::value_parser!(u8).range(1..=64))]
    tiled: Option<u8>,
    /// Also write OUT.height.png (16-bit), OUT.normal.png and OUT.roughness.png
    #[arg(long)]
    maps: bool,
    /// A tile's side, in place of the recipe's
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(8..=4096))]
    size: Option<u32>,
    /// A seed in place of the recipe's
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let name = options.output.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    if !name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("png")) {
        bad_usage("the output's name must end in .png");
    }
    if options.recipe.to_string_lossy().to_lowercase().ends_with(".level.yaml") {
        return Err(Error::new("this is a level, for `hforge bake`").in_file(&options.recipe));
    }

    let mut file = RecipeFile::read_with(&options.recipe, access)?;
    let (mut folder, recipe) = (file.folder(), file.recipe_mut());
    (recipe.size, recipe.seed) =
        (options.size.or(recipe.size), options.seed.unwrap_or(recipe.seed));
    let texture = file.render_watched(&mut folder, progress::watcher("Drawing"))?;
    let inputs: Vec<_> = folder.used().chain([&*options.recipe]).map(Path::to_owned).collect();
    let form = Form { maps: options.maps, tiled: options.tiled };
    write(&texture, &form, &options.output, (&options.recipe, &inputs), access)
}

/// What is written of a texture.
pub struct Form {
    /// The height, normal and roughness maps too.
    pub maps: bool,
    /// A preview of this many tiles a side, in place of the tile or the atlas.
    pub tiled: Option<u8>,
}

/// Writes the PNG `output` and what goes beside it, and says what that was. It replaces none of the
/// `inputs`, which `recipe` is one of.
pub fn write(
    texture: &Texture,
    form: &Form,
    output: &Path,
    (recipe, inputs): (&Path, &[PathBuf]),
    access: &Access,
) -> Result<String, Error> {
    let [name, stem] = [output.file_name(), output.file_stem()]
        .map(|part| part.and_then(|part| part.to_str()).unwrap_or_default());
    let mut maps = vec![(name.to_owned(), Map::Color)];
    if form.maps {
        let others =
            [("height", Map::Height), ("normal", Map::Normal), ("roughness", Map::Roughness)];
        maps.extend(others.map(|(kind, map)| (format!("{stem}.{kind}.png"), map)));
    }
    let encoded =
        maps.into_par_iter().map(|(name, map)| Ok((name, encode(texture, map, form.tiled)?)));
    let mut files =
        encoded.collect::<Result<Vec<_>, Error>>().map_err(|error| error.in_file(recipe))?;
    let (count, size) = (texture.tiles().len(), texture.tile_size());
    if count > 1 && form.tiled.is_none() {
        files.push((format!("{stem}.tsx"), tile_set(texture, stem, name).into_bytes()));
    }

    let target = Path::new(".").join(output.parent().unwrap_or(Path::new("")));
    crate::output::protect_inputs(&target, &files, inputs)?;
    hf_io::save::all_with(&target, &files, access)?;
    let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    let tiles = if count == 1 { "tile" } else { "tiles" };
    let repeats = form.tiled.map_or(String::new(), |n| format!(", laid out {n} by {n}"));
    Ok(format!("Wrote {}: {count} {tiles} of {size} by {size} pixels{repeats}", names.join(", ")))
}

fn encode(texture: &Texture, map: Map, tiled: Option<u8>) -> Result<Vec<u8>, Error> {
    match (tiled, map) {
        (Some(count), _) => {
            let advise =
                |problem| Error::new(format!("{problem}; lower --size, or give --tiled=2"));
            encode_image(&texture.tiled(map, count.into()).map_err(advise)?)
        }
        (None, Map::Height) => {
            hf_io::png::encode_gray16(texture.grid()[0] * texture.tile_size(), &texture.heights())
        }
        (None, _) => encode_image(&texture.image(map)),
    }
}
