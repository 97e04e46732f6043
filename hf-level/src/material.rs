use std::collections::BTreeMap;

use hf_synth::Material;

use crate::include::Parts;
use crate::problem::{Place, Problem, unknown};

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

pub(crate) fn channels(rgb: u32) -> [u8; 3] {
    let [_, channels @ ..] = rgb.to_be_bytes();
    channels
}

/// The presets, and the level's own materials over them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Palette(BTreeMap<String, [u8; 3]>);

impl Default for Palette {
    fn default() -> Self {
        Self(PRESETS.map(|(name, rgb)| (name.to_owned(), channels(rgb))).into())
    }
}

impl Palette {
    /// Where two parts define one name, the earlier counts.
    pub fn new(parts: Parts) -> Result<Self, Problem> {
        let mut palette = Self::default();
        let own =
            parts.iter().flat_map(|part| part.level.materials.iter().map(move |one| (one, part)));
        for ((name, def), part) in own.collect::<Vec<_>>().into_iter().rev() {
            let digits = def.color.strip_prefix('#').unwrap_or(&def.color);
            let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).ok_or_else(|| {
                let message =
                    format!("a colour is six hex digits, such as b59a78, got {:?}", def.color);
                part.place("materials").key(name).key("color").problem(message)
            })?;
            palette.0.insert(name.clone(), channels(rgb));
        }
        Ok(palette)
    }

    pub fn get(&self, name: &str, place: &Place) -> Result<Material, Problem> {
        self.srgb(name, place).map(|color| Material::new(name, color))
    }

    pub fn srgb(&self, name: &str, place: &Place) -> Result<[u8; 3], Problem> {
        let known = self.0.keys().map(String::as_str);
        self.0.get(name).copied().ok_or_else(|| {
            place.problem(unknown("material", name, known) + ", or define it under `materials`")
        })
    }

    /// One of [`PRESETS`], in the level's own colour if it has one.
    pub fn preset(&self, name: &str) -> Material {
        Material::new(name, self.0[name])
    }
}
