use hf_grid::Seed;

use crate::Recipe;
use crate::paint::Tiling;

/// What settling each part of a recipe needs.
pub(super) struct Planner<'a, R> {
    pub recipe: &'a Recipe,
    pub tiling: Tiling,
    pub seed: Seed,
    pub files: &'a mut R,
}
