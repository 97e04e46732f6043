//! The room that each stand-in takes. It decides where a level's instances go, and so never changes,
//! however the stand-ins come to look.

use std::f32::consts::TAU;

use hf_grid::Seed;

/// A rough shape that is turned on a lathe.
pub(super) struct Envelope {
    /// Radii and heights, from the bottom up.
    profile: &'static [[f32; 2]],
    sides: i32,
    /// Each radius strays by up to this share of itself.
    roughness: f32,
}

pub(super) const TRUNK: Envelope = Envelope {
    profile: &[[0.0, -0.5], [0.26, -0.5], [0.16, 2.0], [0.0, 2.0]],
    sides: 5,
    roughness: 0.0,
};
pub(super) const BOUGHS: Envelope = Envelope {
    profile: &[
        [0.0, 1.1],
        [1.5, 0.9],
        [0.65, 2.5],
        [1.15, 2.35],
        [0.4, 3.9],
        [0.78, 3.75],
        [0.0, 5.6],
    ],
    sides: 7,
    roughness: 0.1,
};
pub(super) const CROWN: Envelope = Envelope {
    profile: &[[0.0, 1.6], [1.3, 2.0], [1.9, 3.0], [1.6, 4.0], [0.8, 4.7], [0.0, 4.9]],
    sides: 7,
    roughness: 0.18,
};
pub(super) const BUSH: Envelope = Envelope {
    profile: &[[0.0, -0.2], [0.5, -0.1], [0.75, 0.4], [0.45, 0.85], [0.0, 0.95]],
    sides: 6,
    roughness: 0.2,
};
pub(super) const BOULDER: Envelope = Envelope {
    profile: &[[0.0, -0.35], [0.7, -0.25], [0.72, 0.25], [0.38, 0.62], [0.0, 0.66]],
    sides: 5,
    roughness: 0.3,
};
pub(super) const TUFT: Envelope =
    Envelope { profile: &[[0.0, -0.05], [0.16, -0.05], [0.0, 0.55]], sides: 3, roughness: 0.3 };
pub(super) const DIAMOND: Envelope =
    Envelope { profile: &[[0.0, 0.0], [0.35, 0.7], [0.0, 1.0]], sides: 4, roughness: 0.0 };

impl Envelope {
    pub fn points(&self) -> impl Iterator<Item = [f32; 3]> {
        (0..self.profile.len())
            .flat_map(move |ring| (0..self.sides).map(move |side| self.point(ring, side)))
    }

    fn point(&self, ring: usize, side: i32) -> [f32; 3] {
        let ([radius, y], sides) = (self.profile[ring], self.sides);
        let luck = Seed::new(ring as u64).at([side, sides]).unit();
        let stray = 1.0 + self.roughness * (2.0 * luck - 1.0);
        let (sin, cos) = libm::sincosf(TAU * (side as f32 + 0.3 * ring as f32) / sides as f32);
        [radius * stray * cos, y, -radius * stray * sin]
    }
}
