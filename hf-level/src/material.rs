use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use hf_grid::InvalidValue;
use hf_synth::Material;

use crate::document::{MaterialDef, file_stem, is_image, short_name};
use crate::parts::Parts;
use crate::problem::{Place, unknown};
use crate::resolver::Files;
use crate::{Problem, Resolver};

/// The metres that one tile of a texture covers.
const DEFAULT_SIZE: f32 = 3.0;

/// The names that every level has, with their sRGB colours.
const PRESETS: [(&str, u32); 18] = [
    ("beach", 0xdccb98),
    ("bog", 0x4d5535),
    ("ceiling", 0x9aa3ad),
    ("deep_water", 0x27507a),
    ("desert", 0xd2ad6e),
    ("dirt", 0x8a6b48),
    ("floor", 0xb59a78),
    ("grass", 0x6c9448),
    ("ground", 0x8a9468),
    ("hill", 0x889a52),
    ("road", 0x8e887e),
    ("rock", 0x857f78),
    ("shallow_water", 0x4f93ad),
    ("stairs", 0xc8793f),
    ("stone", 0x918b82),
    ("tilled", 0x604630),
    ("trail", 0xb39a6e),
    ("wall", 0xdcd6ca),
];

/// For a mesh whose vertices carry its colours.
pub(crate) fn blended() -> Material {
    Material::new("blended", [255; 3])
}

/// Whether vertex colours on [`blended`] can show all of a material.
pub(crate) fn is_only_a_color(material: &Material) -> bool {
    let usual = Material::new("", [0; 3]);
    let surface = |material: &Material| (material.roughness, material.metallic);
    !material.has_images() && surface(material) == surface(&usual)
}

/// A copy, as light as can be, of each of a terrain's materials that another is lighter than.
pub(crate) fn lightened(all: &[Material], resolver: &mut dyn Resolver) -> BTreeMap<u8, Material> {
    let lightest = all.iter().map(|one| Vec3::from(one.mean_color())).fold(Vec3::ZERO, Vec3::max);
    let copy = |(id, material): (u8, &Material)| {
        if is_only_a_color(material) || Vec3::from(material.mean_color()) == lightest {
            return None;
        }
        let mut copy = material.clone();
        (copy.name, copy.color) = (format!("{}_border", material.name), [1.0; 4]);
        if let Some(lighter) = material.texture.as_ref().and_then(|own| resolver.lightened(own)) {
            (copy.texture, copy.texture_mean) = (lighter.texture, lighter.texture_mean);
        }
        Some((id, copy))
    };
    (0..=u8::MAX).zip(all).filter_map(copy).collect()
}

/// The name and sRGB colour of a layer's material ID that no level has named, as in a scene that is
/// [made from layers](crate::Scene::from_layers). ID 0 has none, since it is the preset `floor`.
pub fn unnamed_floor(id: u8) -> Option<(String, [u8; 3])> {
    /// They are told apart at a glance.
    const COLORS: [u32; 6] = [0x8f9fb0, 0xa87866, 0x86a07c, 0xc2b068, 0x9c86a8, 0x6f9c9c];
    let color = COLORS[usize::from(id.checked_sub(1)?) % COLORS.len()];
    Some((format!("floor_{id}"), channels(color)))
}

pub(crate) fn channels(rgb: u32) -> [u8; 3] {
    let [_, channels @ ..] = rgb.to_be_bytes();
    channels
}

/// The presets that have a texture. The others are a grey box's plain colours.
fn has_texture(name: &str) -> bool {
    !matches!(name, "ceiling" | "floor" | "ground" | "stairs" | "wall")
        && PRESETS.iter().any(|preset| preset.0 == name)
}

/// The material that a level gives to a connector.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ConnectorLook {
    /// As the level names it, which may be by its file.
    pub name: String,
    pub material: Material,
}

/// The level's own materials, and the files that its terrain lists. They come before the presets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Palette(BTreeMap<String, Material>);

impl Palette {
    /// Where two parts define one name, the earlier counts.
    pub fn new(parts: Parts, files: &mut Files) -> Result<Self, Problem> {
        let mut own = BTreeMap::new();
        for part in parts.iter() {
            for (name, def) in &part.level.materials {
                let material = defined(name, def, &part.place("materials").key(name), files)?;
                own.entry(name.clone()).or_insert(material);
            }
            let listed = part.level.terrain.iter().flat_map(|def| def.materials.iter().enumerate());
            for (index, file) in listed.filter(|(_, name)| file_stem(name).is_some()) {
                let material =
                    textured(file, &part.place("terrain.materials").index(index), files)?;
                own.entry(material.name.clone()).or_insert(material);
            }
        }
        Ok(Self(own))
    }

    /// Fails unless `name` is a material's or a file's.
    pub fn check(&self, name: &str, place: &Place) -> Result<(), Problem> {
        let known = || self.0.keys().map(String::as_str).chain(PRESETS.map(|preset| preset.0));
        if file_stem(name).is_some() || known().any(|known| known == name) {
            return Ok(());
        }
        Err(place.unknown(unknown("material", name, known()) + ", or define it under `materials`"))
    }

    pub fn get(&self, name: &str, place: &Place, files: &mut Files) -> Result<Material, Problem> {
        self.check(name, place)?;
        match self.0.get(name) {
            Some(own) => Ok(own.clone()),
            None if has_texture(name) || file_stem(name).is_some() => textured(name, place, files),
            None => Ok(plain(name)),
        }
    }

    /// One of [`PRESETS`] as a plain colour, unless the level has its own.
    pub fn preset(&self, name: &str) -> Material {
        self.0.get(name).cloned().unwrap_or_else(|| plain(name))
    }
}

fn plain(name: &str) -> Material {
    let rgb = PRESETS.iter().find(|preset| preset.0 == name).map_or(0xffffff, |preset| preset.1);
    Material::new(name, channels(rgb))
}

/// The material of a preset or a file.
fn textured(source: &str, place: &Place, files: &mut Files) -> Result<Material, Problem> {
    let found = match file_stem(source) {
        Some(_) => Some(place.check_file(files.reading(source).texture(source))?),
        None => files.resolver.preset(source),
    };
    let Some(mut material) = found else { return Ok(plain(source)) };
    (material.name, material.texture_scale) = (short_name(source).to_owned(), 1.0 / DEFAULT_SIZE);
    Ok(material)
}

fn defined(
    name: &str,
    def: &MaterialDef,
    place: &Place,
    files: &mut Files,
) -> Result<Material, Problem> {
    let only_resized = Some(name).filter(|name| def.color.is_none() && has_texture(name));
    let mut material = match (def.texture.as_deref().or(only_resized), &def.color) {
        (Some(source), _) if has_texture(source) || file_stem(source).is_some() => {
            textured(source, &place.key("texture"), files)?
        }
        (Some(source), _) => {
            let presets = PRESETS.iter().map(|preset| preset.0).filter(|name| has_texture(name));
            let message =
                unknown("preset", source, presets) + ", or name a .forge.yaml, .png or .jpg file";
            return Err(place.key("texture").unknown(message));
        }
        (None, Some(_)) => Material::new(name, [255; 3]),
        (None, None) => return Err(place.problem("a material needs a `color` or a `texture`")),
    };
    if let Some(color) = &def.color {
        let digits = color.strip_prefix('#').unwrap_or(color);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).ok_or_else(|| {
            let message = format!("a colour is six hex digits, such as b59a78, got {color:?}");
            place.key("color").problem(message)
        })?;
        let tint = Material::new(name, channels(rgb)).color;
        material.color = [0, 1, 2, 3].map(|i| material.color[i] * tint[i]);
    }
    if let Some(size) = def.size {
        let size = InvalidValue::check("size", size, 0.01..=10_000.0, "m");
        material.texture_scale = 1.0 / place.key("size").check(size)?;
    }
    add_maps(&mut material, def, place, files)?;
    for (key, given, own) in [
        ("roughness", def.roughness, &mut material.roughness),
        ("metallic", def.metallic, &mut material.metallic),
    ] {
        let Some(share) = given else { continue };
        *own = place.key(key).check(InvalidValue::check(key, share, 0.0..=1.0, ""))?;
    }
    if def.size.is_none() && material.has_images() {
        material.texture_scale = 1.0 / DEFAULT_SIZE;
    }
    material.name = name.to_owned();
    Ok(material)
}

/// Gives a material the user's own images, in place of any that it was generated with.
fn add_maps(
    material: &mut Material,
    def: &MaterialDef,
    place: &Place,
    files: &mut Files,
) -> Result<(), Problem> {
    let mut read = |key, name: &Option<String>| match name {
        Some(name) => image(name, &place.key(key), files),
        None => Ok(None),
    };
    let mut normals = read("normal_map", &def.normal_map)?;
    let mut roughness = read("roughness_map", &def.roughness_map)?;
    let metallic = read("metallic_map", &def.metallic_map)?;
    let occlusion = read("occlusion_map", &def.occlusion_map)?;
    let heights = read("height_map", &def.height_map)?;

    if def.directx_normals {
        let key = place.key("directx_normals");
        let given = normals.ok_or_else(|| key.problem("this needs a `normal_map`"))?;
        normals = Some(key.check_file(files.resolver.with_green_flipped(&given))?);
    }
    if roughness.is_some() {
        material.roughness = 1.0;
    }
    // glTF reads metal from the image of roughness, so even a number alone needs that image's blue.
    roughness = roughness.or(material.roughness_map.take());
    if let Some(metallic) = metallic {
        material.metallic = 1.0;
        if def.metallic_map != def.roughness_map {
            let packed = files.resolver.roughness_with_metal(roughness.as_deref(), Some(&metallic));
            roughness = Some(place.key("metallic_map").check_file(packed)?);
        }
    } else if roughness.is_some() && def.metallic.is_some_and(|share| share > 0.0) {
        let packed = files.resolver.roughness_with_metal(roughness.as_deref(), None);
        roughness = Some(place.key("metallic").check_file(packed)?);
    }
    material.roughness_map = roughness;
    material.normal_map = normals.or(material.normal_map.take());
    material.occlusion_map = occlusion.or(material.occlusion_map.take());
    material.height_map = heights.or(material.height_map.take());
    Ok(())
}

fn image(name: &str, place: &Place, files: &mut Files) -> Result<Option<Arc<[u8]>>, Problem> {
    if !is_image(name) {
        return Err(place.problem(format!("a map is a .png or a .jpg file, got {name:?}")));
    }
    Ok(place.check_file(files.reading(name).texture(name))?.texture)
}

/// A material's mean colour in sRGB.
pub(crate) fn srgb(material: &Material) -> [u8; 3] {
    let linear = |byte: u8| Material::new("", [byte; 3]).color[0];
    let below_half = |byte: u8, wanted: f32| linear(byte) + linear(byte + 1) < 2.0 * wanted;
    material
        .mean_color()
        .map(|wanted| (0..255).find(|&byte| !below_half(byte, wanted)).unwrap_or(255))
}
