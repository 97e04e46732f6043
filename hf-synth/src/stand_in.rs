//! Simple models that hold the place of a user's own.

use std::f32::consts::TAU;

use glam::Vec3;
use hf_grid::Seed;

use crate::{Material, Model};

/// Radii and heights, from the bottom up.
type Profile = &'static [[f32; 2]];

/// A profile, its number of sides and its roughness, and its material's name and colour.
type Part = (Profile, i32, f32, &'static str, [u8; 3]);

const BOUGHS: Profile =
    &[[0.0, 1.1], [1.5, 0.9], [0.65, 2.5], [1.15, 2.35], [0.4, 3.9], [0.78, 3.75], [0.0, 5.6]];
const CROWN: Profile = &[[0.0, 1.6], [1.3, 2.0], [1.9, 3.0], [1.6, 4.0], [0.8, 4.7], [0.0, 4.9]];
const TRUNK: Profile = &[[0.0, -0.5], [0.26, -0.5], [0.16, 2.0], [0.0, 2.0]];
const BUSH: Profile = &[[0.0, -0.2], [0.5, -0.1], [0.75, 0.4], [0.45, 0.85], [0.0, 0.95]];
const BOULDER: Profile = &[[0.0, -0.35], [0.7, -0.25], [0.72, 0.25], [0.38, 0.62], [0.0, 0.66]];
const TUFT: Profile = &[[0.0, -0.05], [0.16, -0.05], [0.0, 0.55]];
const MARKER: Part = (&[[0.0, 0.0], [0.35, 0.7], [0.0, 1.0]], 4, 0.0, "marker", [0xd0, 0x58, 0x9c]);

impl Model {
    /// A low-poly model that suits a name: a conifer, a tree, a bush, a rock or a tuft of grass.
    ///
    /// ```
    /// let pine = hf_synth::Model::stand_in("tall_pine").unwrap();
    /// assert_eq!(pine.materials.iter().map(|m| &m.name).collect::<Vec<_>>(), ["bark", "needles"]);
    /// ```
    pub fn stand_in(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let is = |words: &[&str]| {
            name.split(|c: char| !c.is_alphabetic()).any(|word| {
                words.iter().any(|stem| matches!(word.strip_prefix(stem), Some("" | "s" | "es")))
            })
        };
        let trunk = (TRUNK, 5, 0.0, "bark", [0x5e, 0x45, 0x30]);
        let parts: &[_] = if is(&["pine", "fir", "spruce", "conifer"]) {
            &[trunk, (BOUGHS, 7, 0.1, "needles", [0x2f, 0x5e, 0x3c])]
        } else if is(&["tree", "oak", "birch", "beech", "maple"]) {
            &[trunk, (CROWN, 7, 0.18, "leaves", [0x5b, 0x8c, 0x3a])]
        } else if is(&["bush", "shrub", "hedge"]) {
            &[(BUSH, 6, 0.2, "shrub", [0x47, 0x75, 0x38])]
        } else if is(&["rock", "stone", "boulder"]) {
            &[(BOULDER, 5, 0.3, "boulder", [0x96, 0x92, 0x8b])]
        } else if is(&["grass", "reed", "flower", "fern"]) {
            &[(TUFT, 3, 0.3, "tuft", [0x93, 0xad, 0x4e])]
        } else if is(&["marker"]) {
            &[MARKER]
        } else {
            return None;
        };
        Some(Self::of_parts(parts))
    }

    /// A pink diamond, 1 m high, for anything that has no model.
    pub fn marker() -> Self {
        Self::of_parts(&[MARKER])
    }

    fn of_parts(parts: &[Part]) -> Self {
        let mut model = Self::default();
        for &(profile, sides, roughness, name, color) in parts {
            model.turn_on_lathe(profile, sides, roughness);
            model.close_range(Material::new(name, color));
        }
        model
    }

    /// Adds flat-shaded triangles. Each radius strays by up to `roughness` of itself.
    fn turn_on_lathe(&mut self, profile: Profile, sides: i32, roughness: f32) {
        let point = |ring: usize, side: i32| {
            let ([radius, y], side) = (profile[ring], side % sides);
            let stray =
                1.0 + roughness * (2.0 * Seed::new(ring as u64).at([side, sides]).unit() - 1.0);
            let (sin, cos) = libm::sincosf(TAU * (side as f32 + 0.3 * ring as f32) / sides as f32);
            Vec3::new(radius * stray * cos, y, -radius * stray * sin)
        };
        for (ring, side) in
            (1..profile.len()).flat_map(|ring| (0..sides).map(move |side| (ring, side)))
        {
            let (a, b) = (point(ring - 1, side), point(ring - 1, side + 1));
            let (c, d) = (point(ring, side), point(ring, side + 1));
            for corners @ [p, q, r] in [[a, b, c], [b, d, c]] {
                // At the axis, one triangle of each two has no area.
                if let Some(normal) = (q - p).cross(r - p).try_normalize() {
                    let first = self.mesh.positions.len() as u32;
                    self.mesh.positions.extend(corners.map(|corner| corner.to_array()));
                    self.mesh.normals.extend([normal.to_array(); 3]);
                    self.mesh.indices.extend(first..first + 3);
                }
            }
        }
    }
}
