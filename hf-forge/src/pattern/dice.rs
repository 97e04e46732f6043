use glam::Vec2;
use hf_grid::Seed;

use crate::paint::Tiling;
use crate::paint::marks::Footprint;

/// Numbered throws of one seed.
#[derive(Clone, Copy)]
pub(super) struct Dice(pub Seed);

impl Dice {
    /// From 0 to 1.
    pub(super) fn unit(self, throw: u64) -> f32 {
        self.0.mix(throw).unit()
    }

    /// From -1 to 1.
    pub(super) fn signed(self, throw: u64) -> f32 {
        self.unit(throw) * 2.0 - 1.0
    }

    /// Takes this throw and the next.
    pub(super) fn point(self, throw: u64) -> Vec2 {
        Vec2::new(self.signed(throw), self.signed(throw + 1))
    }

    /// The dice of a part, apart from all throws.
    pub(super) fn part(self, index: u32) -> Self {
        Self(self.0.at([index as i32, 1]))
    }

    /// A variant's own dice.
    pub(super) fn varied(self, tiling: Tiling) -> Self {
        if tiling.variant == 0 { self } else { Self(self.0.at([tiling.variant as i32, 2])) }
    }

    /// The dice for the looks of something that all variants have in one place.
    pub(super) fn for_looks(self, tiling: Tiling, footprint: Footprint) -> Self {
        if footprint.is_on_border(tiling) { self } else { self.varied(tiling) }
    }
}
