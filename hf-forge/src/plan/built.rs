//! What walls and roofs are made of.

use crate::pattern::Figure;
use crate::recipe::{CourseGrid, Masonry, Mode, Roofing};
use crate::{Color, Palette, Recipe};

pub(super) struct Built {
    pub name: &'static str,
    pub figure: Figure,
    /// The colours of the pieces, unless the recipe has its own.
    pub palette: Palette,
    pub joints: Palette,
}

impl Built {
    pub fn of(recipe: &Recipe, mode: Mode) -> Option<Self> {
        let (name, figure, (pieces, joints), mortar) = match mode {
            Mode::Wall => {
                let wall = recipe.wall.clone().unwrap_or_default();
                let pattern = wall.pattern.unwrap_or(wall.courses.pattern);
                let courses = CourseGrid { pattern, ..wall.courses };
                ("wall", Figure::Pattern(courses.into()), masonry_colors(pattern), wall.mortar)
            }
            Mode::Roof => {
                let roof = recipe.roof.clone().unwrap_or_default();
                ("roof", Figure::Roof(roof.clone()), roofing_colors(roof.pattern), None)
            }
            _ => return None,
        };
        let [h, s, v] = mortar.unwrap_or(Color::hex(joints)).hsv();
        let [dark, light] = [0.8, 1.2].map(|share| Color::from_hsv([h, s, (v * share).min(1.0)]));
        Some(Self {
            name,
            figure,
            palette: Palette::hex(&pieces),
            joints: Palette::between(dark, light),
        })
    }
}

fn masonry_colors(pattern: Masonry) -> ([u32; 4], u32) {
    match pattern {
        Masonry::Brick => ([0x5e2f2a, 0x8f4633, 0xad5e40, 0xc88a62], 0xcbc0ab),
        Masonry::Ashlar => ([0x66625f, 0x8c867c, 0xaba290, 0xcbc2ab], 0x57524b),
        Masonry::Cobble => ([0x4f545b, 0x777777, 0x958f86, 0xb9ae9b], 0x4a4036),
        Masonry::Plank => ([0x52341f, 0x7e5531, 0xa2743f, 0xc69a5e], 0x2c1d14),
    }
}

fn roofing_colors(pattern: Roofing) -> ([u32; 4], u32) {
    match pattern {
        Roofing::Shingle => ([0x3b2b24, 0x684a35, 0x916c48, 0xb8966a], 0x261c18),
        Roofing::Tile => ([0x5c2a22, 0x93452f, 0xb8643f, 0xd69262], 0x381815),
        Roofing::Slate => ([0x272d3a, 0x434d5e, 0x637082, 0x919ca8], 0x1a1d26),
        Roofing::Thatch => ([0x45301b, 0x85622e, 0xbb9449, 0xe3c87e], 0x45301b),
    }
}
