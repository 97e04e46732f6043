//! Makes a level's materials from presets, recipes and images.

use std::path::Path;
use std::sync::Arc;

use hf_forge::recipe::{Preset, Style};
use hf_forge::{Map, NoFiles, Recipe, Tile};
use hf_synth::Material;
use twox_hash::XxHash3_128;

use super::{Folder, pictures};
use crate::forge::Source;
use crate::{Access, Cache, Error, UsedFiles};

/// The pixels along a tile whose recipe gives no size. At 3 m, each is 6 mm.
const SIDE: u32 = 512;

pub(super) fn of_preset(name: &str, cache: Option<&Cache>) -> Option<Material> {
    let recipe = for_a_lit_scene(built_in(name)?);
    let render = |_: &mut UsedFiles| {
        let texture = recipe.render(&mut NoFiles).map_err(Error::new)?;
        of_tile(&texture.tiles()[0], recipe.style)
    };
    cached(cache, &format!("preset {name}"), &mut UsedFiles::default(), render).ok()
}

/// What [`pictures::lightened`] gives. It is kept as its mean colour and then its image.
pub(super) fn lightened(texture: &[u8], cache: Option<&Cache>) -> Option<Material> {
    let key = XxHash3_128::oneshot(&[b"lightened", texture].concat());
    let bytes = cache.and_then(|cache| cache.get(key)).or_else(|| {
        let made = pictures::lightened(texture).ok()?;
        let bytes = [bytemuck::bytes_of(&made.texture_mean), &made.texture?].concat();
        cache.inspect(|cache| cache.put(key, &bytes));
        Some(bytes)
    })?;
    let ((mean, image), mut material) =
        (bytes.split_first_chunk::<12>()?, Material::new("", [255; 3]));
    (material.texture_mean, material.texture) = (bytemuck::cast(*mean), Some(image.into()));
    Some(material)
}

/// The recipe of a material that needs no file.
fn built_in(name: &str) -> Option<Recipe> {
    let keys = match name {
        // The dressed blocks of bridges and walls.
        "stone" => serde_json::json!({
            "mode": "wall",
            "palette": {"colors": ["55534f", "7d7972", "9b948a", "bdb4a4"]},
            "wall": {"pattern": "ashlar", "courses": {"rows": 7, "columns": 4, "grain": 0.7, "wobble": 0.35, "tone_jitter": 0.45}},
        }),
        _ if name.starts_with("house_") => super::house_textures::keys(name)?,
        _ => return Preset::ALL.iter().find(|one| one.name() == name).map(|&one| one.into()),
    };
    Some(serde_json::from_value(keys).expect("these are a recipe's keys"))
}

/// The engine lights a material by its normal map, so no light is painted in.
fn for_a_lit_scene(recipe: Recipe) -> Recipe {
    let has_any_size = recipe.style == Style::Smooth && recipe.from_existing.is_none();
    let size = recipe.size.or(has_any_size.then_some(SIDE));
    recipe.light(0.0).shadow(0.0).variants(1).size(size)
}

/// `used` has the file already, and gets those that a recipe names.
pub(super) fn of_file(
    path: &Path,
    access: &Access,
    used: &mut UsedFiles,
    cache: Option<&Cache>,
) -> Result<Material, Error> {
    let ending = path.extension().unwrap_or_default();
    if ["png", "jpg", "jpeg"].iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        let (file, mut material) = (access.read(path)?, Material::new("", [255; 3]));
        let image = pictures::decode(&file).map_err(|error| error.in_file(path))?;
        material.texture_mean = pictures::mean_color(&image);
        material.texture = Some(file.into());
        return Ok(material);
    }
    let name = format!("recipe {path:?} {:?}", std::path::absolute(path).ok());
    cached(cache, &name, used, |used| of_recipe(path, access, used))
}

fn of_recipe(path: &Path, access: &Access, used: &mut UsedFiles) -> Result<Material, Error> {
    let (source, mut folder) = (Source::read(path, access)?, Folder::beside(path, access));
    let recipe = for_a_lit_scene(source.parse("recipe")?);
    let texture = recipe.render(&mut folder).map_err(|problem| source.locate(&problem));
    used.include(folder.files());
    let texture = texture?;
    if texture.set_kind().is_some() {
        return Err(Error::new("a material is one tile, and this recipe makes a set").in_file(path));
    }
    of_tile(&texture.tiles()[0], recipe.style)
}

fn of_tile(tile: &Tile, style: Style) -> Result<Material, Error> {
    let (colors, mut material) = (tile.image(Map::Color), Material::new("", [255; 3]));
    let [side, _] = colors.size();
    material.texture = Some(pictures::encode(side, colors.pixels())?);
    material.texture_mean = pictures::mean_color(&colors);
    material.normal_map = Some(pictures::encode(side, tile.image(Map::Normal).pixels())?);

    // The other maps change slowly, so a large tile has them at half its size.
    let step = if side >= SIDE as usize && side.is_multiple_of(2) { 2 } else { 1 };
    let reduced = |values: Vec<u8>| means_of_squares(&values, side, step);
    let grey = |map: Map| reduced(tile.image(map).pixels().iter().map(|pixel| pixel[0]).collect());
    let packed = reduced(tile.occlusion()).into_iter().zip(grey(Map::Roughness));
    let packed: Vec<_> = packed.map(|(open, rough)| [open, rough, 0, 255]).collect();
    material.roughness_map = Some(pictures::encode(side / step, &packed)?);
    material.occlusion_map = material.roughness_map.clone();
    material.height_map = Some(crate::png::encode_gray8(side / step, &grey(Map::Height))?.into());
    Ok(with_settings(material, style == Style::Pixel))
}

/// Those that all generated materials have.
fn with_settings(mut material: Material, is_pixel_art: bool) -> Material {
    (material.roughness, material.is_pixel_art) = (1.0, is_pixel_art);
    material
}

/// Shrinks a square image along each side by `step`, which is a power of two.
fn means_of_squares(values: &[u8], side: usize, step: usize) -> Vec<u8> {
    let (mut means, mut sums) = (Vec::with_capacity(values.len() / (step * step)), vec![0; side]);
    for rows in values.chunks(side * step) {
        sums.fill(0);
        for row in rows.chunks(side) {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        means.extend(
            sums.chunks(step).map(|run| (run.iter().sum::<u32>() >> (2 * step.ilog2())) as u8),
        );
    }
    means
}

fn cached(
    cache: Option<&Cache>,
    name: &str,
    used: &mut UsedFiles,
    render: impl FnOnce(&mut UsedFiles) -> Result<Material, Error>,
) -> Result<Material, Error> {
    let Some(cache) = cache else { return render(used) };
    let key = XxHash3_128::oneshot(name.as_bytes());
    if let Some(known) = cache.get_made_from(key, used).and_then(|bytes| from_bytes(&bytes)) {
        return Ok(known);
    }
    let material = render(used)?;
    cache.put_made_from(key, used, &to_bytes(&material));
    Ok(material)
}

/// A generated material as its mean colour, whether it is pixel art, and each image after its length.
fn to_bytes(material: &Material) -> Vec<u8> {
    let mut bytes = bytemuck::bytes_of(&material.texture_mean).to_vec();
    bytes.push(material.is_pixel_art.into());
    let Material { texture, normal_map, roughness_map, height_map, .. } = material;
    for image in [texture, normal_map, roughness_map, height_map].into_iter().flatten() {
        bytes.extend((image.len() as u32).to_le_bytes());
        bytes.extend_from_slice(image);
    }
    bytes
}

fn from_bytes(bytes: &[u8]) -> Option<Material> {
    let (mean, rest) = bytes.split_first_chunk::<12>()?;
    let (&is_pixel_art, mut rest) = rest.split_first()?;
    let mut next_image = || -> Option<Arc<[u8]>> {
        let (length, after) = rest.split_first_chunk()?;
        let image;
        (image, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(image.into())
    };
    let mut material = Material::new("", [255; 3]);
    material.texture_mean = bytemuck::cast(*mean);
    material.texture = Some(next_image()?);
    material.normal_map = Some(next_image()?);
    material.roughness_map = Some(next_image()?);
    material.height_map = Some(next_image()?);
    material.occlusion_map = material.roughness_map.clone();
    Some(with_settings(material, is_pixel_art != 0))
}
