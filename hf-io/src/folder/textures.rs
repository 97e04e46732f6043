//! Makes a level's materials from presets, recipes and images.

use std::path::Path;

use hf_forge::recipe::{Preset, Style};
use hf_forge::{Image, Map, NoFiles, Recipe};
use hf_synth::Material;
use twox_hash::XxHash3_128;

use super::Folder;
use crate::forge::{Source, decode_image, encode_image};
use crate::{Access, Cache, Error, UsedFiles};

pub(super) fn of_preset(name: &str, cache: Option<&Cache>) -> Option<Material> {
    let preset = Preset::ALL.iter().find(|preset| preset.name() == name)?;
    let render = |_: &mut UsedFiles| {
        let image =
            Recipe::from(*preset).render(&mut NoFiles).map_err(Error::new)?.image(Map::Color);
        Ok(material(&image, encode_image(&image)?))
    };
    cached(cache, &format!("preset {name}"), &mut UsedFiles::default(), render).ok()
}

/// `used` has the file already, and gets those that a recipe names.
pub(super) fn of_file(
    path: &Path,
    access: &Access,
    used: &mut UsedFiles,
    cache: Option<&Cache>,
) -> Result<Material, Error> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        let png = access.read(path)?;
        return Ok(material(&decode_image(&png).map_err(|error| error.in_file(path))?, png));
    }
    let name = format!("recipe {path:?} {:?}", std::path::absolute(path).ok());
    cached(cache, &name, used, |used| of_recipe(path, access, used))
}

fn of_recipe(path: &Path, access: &Access, used: &mut UsedFiles) -> Result<Material, Error> {
    let (source, mut folder) = (Source::read(path, access)?, Folder::beside(path, access));
    let mut recipe: Recipe = source.parse("recipe")?;
    recipe.variants = 1;
    let texture = recipe.render(&mut folder).map_err(|problem| source.locate(&problem));
    used.include(folder.files());
    let texture = texture?;
    if texture.set_kind().is_some() {
        return Err(Error::new("a material is one tile, and this recipe makes a set").in_file(path));
    }
    let image = texture.tiles()[0].image(Map::Color);
    let mut material = material(&image, encode_image(&image)?);
    material.is_pixel_art = recipe.style == Style::Pixel;
    Ok(material)
}

/// The cache has a material as its mean colour, whether it is pixel art, and its PNG.
fn cached(
    cache: Option<&Cache>,
    name: &str,
    used: &mut UsedFiles,
    render: impl FnOnce(&mut UsedFiles) -> Result<Material, Error>,
) -> Result<Material, Error> {
    let Some(cache) = cache else { return render(used) };
    let (key, mut material) = (XxHash3_128::oneshot(name.as_bytes()), Material::new("", [255; 3]));
    let known = cache.get_made_from(key, used).unwrap_or_default();
    if let Some((mean, [is_pixel_art, png @ ..])) = known.split_first_chunk::<12>() {
        (material.texture_mean, material.is_pixel_art) =
            (bytemuck::cast(*mean), *is_pixel_art != 0);
        material.texture = Some(png.into());
        return Ok(material);
    }
    material = render(used)?;
    let (mean, png) = (bytemuck::bytes_of(&material.texture_mean), material.texture.as_deref());
    cache.put_made_from(
        key,
        used,
        &[mean, &[material.is_pixel_art.into()], png.unwrap_or_default()].concat(),
    );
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
