//! The twelve terrains, each a palette and a few layers.

mod details;
mod layers;

use crate::Palette;
use crate::recipe::settings::names;

names! {
    /// A terrain: a palette, with details of its own.
    Preset {
        /// Tufts of blades.
        Grass,
        /// Clods and a few stones.
        Dirt,
        /// Furrows.
        Tilled,
        /// Wind ripples.
        Desert,
        /// Dry, stony pasture.
        Hill,
        /// Pools, moss and reeds.
        Bog,
        /// Fine sand with bits of shell.
        Beach,
        /// A net of light, and glints.
        ShallowWater,
        /// Dark swell, and glints.
        DeepWater,
        /// Trodden earth and grit.
        Trail,
        /// Small, worn setts.
        Road,
        /// Cracked plates.
        Rock,
    }
}

impl Preset {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::Grass,
        Self::Dirt,
        Self::Tilled,
        Self::Desert,
        Self::Hill,
        Self::Bog,
        Self::Beach,
        Self::ShallowWater,
        Self::DeepWater,
        Self::Trail,
        Self::Road,
        Self::Rock,
    ];

    /// Its name, its colours, its roughness, how many stones it has, and whether it has veins.
    fn facts(self) -> (&'static str, [u32; 4], f32, (u32, bool)) {
        match self {
            Self::Grass => ("grass", [0x2f5533, 0x4e7c38, 0x77a046, 0xb2c868], 0.85, (0, false)),
            Self::Dirt => ("dirt", [0x4e3627, 0x755437, 0x937047, 0xb39365], 0.95, (26, false)),
            Self::Tilled => ("tilled", [0x33231c, 0x523826, 0x704f32, 0x906d47], 0.95, (14, false)),
            Self::Desert => ("desert", [0xb9824b, 0xd1a160, 0xe2bb78, 0xf1d79c], 0.9, (0, false)),
            Self::Hill => ("hill", [0x48592f, 0x6f833b, 0x99a54e, 0xcbc678], 0.85, (12, false)),
            Self::Bog => ("bog", [0x26301f, 0x414d29, 0x5f6a33, 0x8d8f47], 0.7, (0, false)),
            Self::Beach => ("beach", [0xbba377, 0xd5c090, 0xe5d4a6, 0xf5ebc8], 0.85, (9, false)),
            Self::ShallowWater => {
                ("shallow_water", [0x2a7c9c, 0x3a97ae, 0x57b4bd, 0xb5e8df], 0.1, (0, false))
            }
            Self::DeepWater => {
                ("deep_water", [0x142f58, 0x1b4573, 0x25608d, 0x5fa0bf], 0.1, (0, false))
            }
            Self::Trail => ("trail", [0x7d6040, 0xa08156, 0xb89b6b, 0xd3bb8c], 0.9, (40, false)),
            Self::Road => ("road", [0x55514e, 0x7d7770, 0x9b948a, 0xbdb5a5], 0.8, (0, false)),
            Self::Rock => ("rock", [0x474b52, 0x6d6d6d, 0x8f8a82, 0xb3ada1], 0.8, (0, true)),
        }
    }

    /// Its name, as a file spells it.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// Its colours.
    pub fn palette(self) -> Palette {
        Palette::hex(&self.facts().1)
    }

    pub(crate) fn roughness(self) -> f32 {
        self.facts().2
    }
}
