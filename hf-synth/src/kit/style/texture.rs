//! What a row of the palette is made of, and the materials that show it.

use serde::Deserialize;

use crate::{Alpha, Material};

/// A pale, colourless texture, which a row's colour tints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Texture {
    /// Trowelled plaster or limewash.
    Plaster,
    /// Sawn wood, with its grain along each beam.
    Timber,
    /// Boards side by side.
    Boards,
    /// Bricks in pale mortar.
    Brick,
    /// Dressed blocks of stone.
    Masonry,
    /// Clay roof tiles.
    Tiles,
    /// Roof slates.
    Slates,
}

impl Texture {
    /// The name by which it is asked for, and the metres that one tile of it covers.
    fn source(self) -> (&'static str, f32) {
        match self {
            Self::Plaster => ("house_plaster", 2.5),
            Self::Timber => ("house_timber", 1.5),
            Self::Boards => ("house_boards", 2.0),
            Self::Brick => ("house_brick", 1.5),
            Self::Masonry => ("house_masonry", 2.0),
            Self::Tiles => ("house_tiles", 2.0),
            Self::Slates => ("house_slates", 2.0),
        }
    }

    /// The texture, tinted so that from afar it has the colour of `plain`.
    pub fn over(
        self,
        plain: Material,
        textures: &mut dyn FnMut(&str) -> Option<Material>,
    ) -> Material {
        let (name, size) = self.source();
        let Some(textured) = textures(name) else { return plain };
        let wanted = [0, 1, 2].map(|channel| plain.color[channel] / textured.texture_mean[channel]);
        // A tint can only darken, so a colour that is too light keeps its hue.
        let excess = wanted.into_iter().fold(1.0, f32::max);
        let [r, g, b] = wanted.map(|channel| channel / excess);
        Material { name: plain.name, color: [r, g, b, 1.0], texture_scale: 1.0 / size, ..textured }
    }
}

/// One sheet of it shows from both sides.
pub(super) fn glass() -> Material {
    let mut glass = Material::new("glass", [0x7c, 0x9c, 0xac]);
    (glass.color[3], glass.alpha, glass.double_sided) = (0.25, Alpha::Blend, true);
    glass.roughness = 0.06;
    glass
}
