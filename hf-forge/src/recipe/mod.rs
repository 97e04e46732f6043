//! A recipe as plain data. Every key has a default, and [`Recipe::render`] checks them all.
//!
//! Lengths are fractions of the tile's side. Angles are in degrees, as in a file: 0 points right
//! and 90 up.

mod chosen_mode;
mod early;
mod layer;
mod modes;
mod palette_def;
#[cfg(feature = "schema")]
mod schema;
#[cfg(feature = "schema")]
pub(crate) mod schema_mends;
pub(crate) mod settings;
mod version;

pub use layer::{BlendMode, Layer, Mask, Pattern, Tint};
pub use modes::{Corner, Edge, FromExisting, Mode, Motif, Road, Wall};
pub use palette_def::PaletteDef;
pub use version::Version;

pub use crate::pattern::cells::VoronoiCells;
pub use crate::pattern::courses::{Bond, CourseGrid, Masonry};
pub use crate::pattern::cracks::BranchingCracks;
pub use crate::pattern::fields::{Clouds, Waves};
pub use crate::pattern::roof::{Roof, Roofing};
pub use crate::pattern::spots::{OrganicBlob, Speckle};
pub use crate::pattern::stamps::{Animation, PixelBrush};
pub use crate::pattern::streaks::Streaks;
pub use crate::preset::Preset;

use crate::Color;
use settings::{names, settings};

settings! {
    /// A texture, or a set of tiles: what a `.forge.yaml` file holds.
    Recipe {
        /// The version of the format.
        version: Version = Version::default();
        /// What to make. The default is the mode whose section is there, or else `base`.
        mode: Option<Mode> = None;
        /// The colours and details to start from. The default is `grass`, or `road` for a road.
        preset: Option<Preset> = None;
        /// A tile's side in pixels. The default is 256, or the width of an existing image.
        size: Option<u32> = None, 8..=4096;
        /// Picks one of the recipe's arrangements.
        seed: u32 = 0;
        /// Smooth, or pixel art.
        style: Style = Style::Smooth;
        /// How many colours pixel art takes from each palette.
        shades: u32 = 5, 2..=32;
        /// Colours in place of the preset's.
        palette: Option<PaletteDef> = None;
        /// The name of a saved palette.
        palette_ref: Option<String> = None;
        /// The noise under everything.
        fill: Fill = Fill::default();
        /// Knobs for the preset's own details.
        layers: Knobs = Knobs::default();
        /// Up to 32 layers, from the bottom up, in place of the preset's details.
        #[cfg_attr(feature = "schema", schemars(length(max = 32)))]
        layer_stack: Option<Vec<Layer>> = None;
        /// Keeps the preset's details under the `layer_stack`.
        keep_details: bool = false;
        /// Leaves out the fill, or the ground of a set.
        transparent: bool = false;
        /// The depth of the height map's whole range, as a fraction of the tile's side.
        relief: f32 = 0.05, 0..=0.5;
        /// How strongly light from the top left is painted in. A level's material has none.
        light: f32 = 1.0, 0..=3;
        /// How strongly shadows are painted into hollows.
        shadow: f32 = 1.0, 0..=3;
        /// How many tiles to make that can lie beside each other in any order.
        variants: u32 = 1, 1..=16;
        /// A fixed list of colours for the result.
        snap: Option<Snap> = None;
        /// For the mode `from_existing`.
        from_existing: Option<FromExisting> = None;
        /// For the mode `motif`.
        motif: Option<Motif> = None;
        /// For the mode `road`.
        road: Option<Road> = None;
        /// For the mode `corner`.
        corner: Option<Corner> = None;
        /// For the mode `wall`.
        wall: Option<Wall> = None;
        /// For the mode `roof`.
        roof: Option<Roof> = None;
        /// The terrain that a set lies on.
        ground: Option<Ground> = None;
        /// How a set's outline meets its ground.
        edge: Option<Edge> = None;
    }
}

impl From<Preset> for Recipe {
    fn from(preset: Preset) -> Self {
        Self { preset: Some(preset), ..Self::default() }
    }
}

names! {
    /// How a texture is drawn.
    Style {
        /// With soft edges and gradients.
        Smooth,
        /// With hard edges, few shades, and nothing thinner than a pixel.
        Pixel,
    }
}

settings! {
    /// Three octaves of periodic value noise, coloured by the palette.
    Fill {
        /// The coarsest octave's cells across the tile.
        scale: u32 = 9, 1..=256;
        /// How much of the palette it spans.
        contrast: f32 = 0.18, 0..=2;
        /// The strength of a fine grit over it.
        grain: f32 = 0.3, 0..=1;
        /// How uneven it is, as a share of `relief`.
        height: f32 = 0.1, 0..=1;
        /// Its value in the roughness map. The default is the preset's.
        roughness: Option<f32> = None, 0..=1;
    }
}

settings! {
    /// Knobs for a preset's own details. Where a `layer_stack` replaces those, only water's apply.
    Knobs {
        /// Multiplies the number of blades, clods and the like.
        density_mul: f32 = 1.0, 0..=4;
        /// Multiplies their spread of hue.
        hue_mul: f32 = 1.0, 0..=4;
        /// Multiplies their spread of brightness.
        val_mul: f32 = 1.0, 0..=4;
        /// Whether there are stones. The default is the preset's.
        stones: Option<bool> = None;
        /// Multiplies their number.
        stone_density: f32 = 1.0, 0..=10;
        /// Whether there are veins. The default is the preset's.
        veins: Option<bool> = None;
        /// Multiplies their number.
        vein_amount: f32 = 1.0, 0..=10;
        /// Multiplies the size of water's ripples. 0 leaves them out.
        ripple_scale: f32 = 1.0, 0..=4;
        /// Multiplies the number of water's glints.
        specular_density: f32 = 1.0, 0..=10;
    }
}

settings! {
    /// The second terrain of a set. Its keys are those of a recipe.
    Ground {
        /// The default is `grass`, or `dirt` under grass.
        preset: Option<Preset> = None;
        /// Colours in place of the preset's.
        palette: Option<PaletteDef> = None;
        /// The name of a saved palette.
        palette_ref: Option<String> = None;
        /// The noise under everything.
        fill: Fill = Fill::default();
        /// Knobs for the preset's own details.
        layers: Knobs = Knobs::default();
        /// Up to 32 layers, in place of the preset's details.
        #[cfg_attr(feature = "schema", schemars(length(max = 32)))]
        layer_stack: Option<Vec<Layer>> = None;
        /// Keeps the preset's details under the `layer_stack`.
        keep_details: bool = false;
    }
}

settings! {
    /// Up to 256 colours, from `colors` and `file` together, that every pixel must be one of.
    Snap {
        /// Colours given here.
        colors: Option<Vec<Color>> = None;
        /// A `.gpl` or `.hex` file.
        file: Option<String> = None;
        /// Mixes the two nearest colours in a fine pattern.
        dither: bool = false;
    }
}
