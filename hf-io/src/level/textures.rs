//! Makes a level's materials from presets, recipes and images.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hf_forge::recipe::{Preset, Style};
use hf_forge::{Image, Map, NoFiles, Recipe};
use hf_synth::Material;

use crate::forge::{RecipeFile, decode_image, encode_image};
use crate::{Error, read_file};

pub(super) fn of_preset(name: &str) -> Option<Material> {
    let preset = Preset::ALL.iter().find(|preset| preset.name() == name)?;
    let image = Recipe::from(*preset).render(&mut NoFiles).ok()?.image(Map::Color);
    Some(material(&image, encode_image(&image).ok()?))
}

/// The files that a recipe names are added to `used`.
pub(super) fn of_file(path: &Path, used: &mut BTreeSet<PathBuf>) -> Result<Material, Error> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        let png = read_file(path)?;
        return Ok(material(&decode_image(&png).map_err(|error| error.in_file(path))?, png));
    }
    let mut file = RecipeFile::read(path)?;
    let mut folder = file.folder();
    file.recipe_mut().variants = 1;
    let texture = file.render(&mut folder);
    used.extend(folder.used().map(Path::to_owned));
    let texture = texture?;
    if texture.set_kind().is_some() {
        return Err(Error::new("a material is one tile, and this recipe makes a set").in_file(path));
    }
    let image = texture.tiles()[0].image(Map::Color);
    let mut material = material(&image, encode_image(&image)?);
    material.is_pixel_art = file.recipe().style == Style::Pixel;
    Ok(material)
}

fn material(image: &Image, png: Vec<u8>) -> Material {
    let mut counts = [[0u32; 3]; 256];
    for pixel in image.pixels() {
        (0..3).for_each(|channel| counts[usize::from(pixel[channel])][channel] += 1);
    }
    let mean = |channel: usize| {
        let linear = |byte: u8| f64::from(Material::new("", [byte; 3]).color[0]);
        let sum =
            (0..=255).zip(&counts).map(|(byte, count)| linear(byte) * f64::from(count[channel]));
        (sum.sum::<f64>() / image.pixels().len() as f64) as f32
    };
    let mut material = Material::new("", [255; 3]);
    (material.texture, material.texture_mean) = (Some(png.into()), [0, 1, 2].map(mean));
    material
}
