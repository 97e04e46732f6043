//! What a recipe settles to, for drawing.

use hf_grid::Seed;

use crate::Image;
use crate::paint::ramp::Ramp;
use crate::pattern::Source;
use crate::recipe::{BlendMode, Fill};

/// A fill and what goes over it.
pub(crate) struct Terrain {
    pub name: &'static str,
    pub seed: Seed,
    pub fill: Fill,
    pub ramp: Ramp,
    pub roughness: f32,
    pub is_clear: bool,
    /// An image in place of the fill, and how much its brightness counts as height.
    pub image: Option<(Image, f32)>,
    pub coats: Vec<Coat>,
}

/// A layer that is ready to be laid out.
pub(crate) struct Coat {
    /// Where it is in the recipe, for errors.
    pub place: String,
    pub source: Source,
    /// A mask, and whether it is inverted.
    pub mask: Option<(Source, bool)>,
    /// A decal has none.
    pub ramp: Option<Ramp>,
    /// Whether its tone follows the fill's patches.
    pub follows_fill: bool,
    pub opacity: f32,
    pub blend_mode: BlendMode,
    pub height: f32,
    pub roughness: Option<f32>,
    pub below: Option<f32>,
    pub above: Option<f32>,
}
