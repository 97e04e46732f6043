use std::collections::BTreeMap;

use hf_grid::InvalidValue;
use hf_synth::Material;

use crate::Problem;
use crate::document::{MaterialDef, file_stem, short_name};
use crate::parts::Parts;
use crate::problem::{Place, unknown};
use crate::resolver::Files;

/// The metres that one tile of a texture covers.
const DEFAULT_SIZE: f32 = 3.0;

/// The names that every level has, with their sRGB colours.
const PRESETS: [(&str, u32); 17] = [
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
    ("tilled", 0x604630),
    ("trail", 0xb39a6e),
    ("wall", 0xdcd6ca),
];

/// For a mesh whose vertices carry its colours.
pub(crate) fn blended() -> Material {
    Material::new("blended", [255; 3])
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
                unknown("preset", source, presets) + ", or name a .forge.yaml or .png file";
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
    material.name = name.to_owned();
    Ok(material)
}

/// A material's mean colour in sRGB.
pub(crate) fn srgb(material: &Material) -> [u8; 3] {
    let linear = |byte: u8| Material::new("", [byte; 3]).color[0];
    let below_half = |byte: u8, wanted: f32| linear(byte) + linear(byte + 1) < 2.0 * wanted;
    material
        .mean_color()
        .map(|wanted| (0..255).find(|&byte| !below_half(byte, wanted)).unwrap_or(255))
}
