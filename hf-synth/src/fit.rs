//! Colliders for models that bring none.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::stand_in::has_word;
use crate::{Alpha, Collider, Model};

/// Nobody walks through a model that is both lower and thinner than this, in metres.
const PASSAGE: f32 = 1.8;
/// A model of see-through cards that is lower than this is a plant.
const PLANT: f32 = 0.8;
/// The words in the name of a model that one walks through.
const PLANTS: [&str; 7] = ["grass", "reed", "flower", "fern", "bush", "shrub", "weed"];
/// The words that make such a name one of something solid, as in `flower_cart`.
const PLANTED_THINGS: [&str; 24] = [
    "barrel", "basket", "block", "box", "bridge", "cart", "cliff", "crate", "fence", "house",
    "hut", "planter", "platform", "pot", "rock", "roof", "shop", "stall", "stand", "stone",
    "table", "tile", "vase", "wall",
];

/// How a [`Model`] collides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize, serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Fit {
    /// By the model's own colliders, or else by what suits it: a trunk for a tree, a hull for a rock or
    /// a fence, its triangles for a gate or a house, and nothing for grass.
    #[default]
    Auto,
    /// Not at all.
    None,
    /// By the box round it.
    Box,
    /// By an upright capsule: round its trunk if it has one, or else round all of it.
    Capsule,
    /// By its convex hull.
    Convex,
    /// By its triangles.
    Mesh,
}

impl Model {
    /// The colliders of a fit, in the model's space. [`Fit::Auto`] goes by its name as well as its form.
    ///
    /// ```
    /// use hf_synth::{Collider, Fit, Model};
    ///
    /// let fitted = |name| Model::stand_in(name).unwrap().fitted_colliders(Fit::Auto);
    /// assert!(matches!(fitted("oak")[..], [Collider::Capsule { radius: 0.2..0.3, .. }]));
    /// assert!(matches!(fitted("rock")[..], [Collider::Convex { .. }]));
    /// assert!(fitted("grass").is_empty());
    /// ```
    pub fn fitted_colliders(&self, fit: Fit) -> Vec<Collider> {
        if fit == Fit::Auto && !self.colliders.is_empty() {
            return self.colliders.clone();
        } else if self.mesh.is_empty() {
            return Vec::new();
        }
        let [min, max] = self.bounds();
        let (centre, size) = (min.midpoint(max), max - min);
        Vec::from_iter(match fit {
            Fit::Auto => self.suited_collider(),
            Fit::None => None,
            Fit::Box => Some(Collider::Box {
                centre: centre.into(),
                size: size.max(Vec3::splat(0.02)).into(),
            }),
            Fit::Capsule => self.trunk().or_else(|| {
                let radius = (size.xz().max_element() / 2.0).max(0.01);
                Some(Collider::Capsule {
                    centre: centre.into(),
                    radius,
                    height: size.y.max(2.0 * radius),
                })
            }),
            Fit::Convex => Collider::hull(&self.mesh.positions),
            Fit::Mesh => Some(Collider::from_mesh(&self.mesh)),
        })
    }

    fn suited_collider(&self) -> Option<Collider> {
        let ([min, max], file) =
            (self.bounds(), self.name.rsplit(['/', '\\']).next().unwrap_or(""));
        let (size, is) = (max - min, |words: &[&str]| has_word(file, words));
        let is_cards = self.materials.iter().all(|material| material.alpha != Alpha::Opaque);
        let is_plant = is(&PLANTS) && !is(&PLANTED_THINGS);
        if is_plant || is(&["marker"]) || is_cards && max.y < PLANT {
            return None;
        } else if let Some(trunk) = self.trunk() {
            return Some(trunk);
        }
        let (hull, mesh) = (Collider::hull(&self.mesh.positions)?, Collider::from_mesh(&self.mesh));
        let is_small = size.y < PASSAGE && size.xz().min_element() < PASSAGE;
        let is_lump = is(&["rock", "boulder"]) && !is(&["arch", "bridge", "cave", "gate"]);
        // An open mesh has no volume to speak of, and one with a way through has far less than its hull.
        let is_full = (0.95..1.2).contains(&(volume(&mesh, min) / volume(&hull, min)));
        Some(if is_small || is_lump || is_full { hull } else { mesh })
    }

    fn bounds(&self) -> [Vec3; 2] {
        let points = self.mesh.positions.iter().map(|&point| Vec3::from(point));
        points.fold([Vec3::MAX, Vec3::MIN], |[min, max], at| [min.min(at), max.max(at)])
    }

    /// A capsule round its foot, if it is tall and that is much thinner than what it carries.
    fn trunk(&self) -> Option<Collider> {
        let [min, max] = self.bounds();
        let (ground, width) = (min.y.max(0.0), (max - min).xz().min_element());
        let heights = [0.04, 0.08, 0.12].map(|share| ground + (max.y - ground) * share);
        let sections = heights.into_iter().filter_map(|y| self.section(y));
        let (middle, radius) = sections.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (bottom, top) = (min.y - radius, ground + 0.7 * (max.y - ground));
        (max.y - ground > PASSAGE && 2.0 * radius < 0.35 * width).then(|| Collider::Capsule {
            centre: [middle.x, bottom.midpoint(top), middle.y],
            radius,
            height: (top - bottom).max(2.0 * radius),
        })
    }

    /// The circle round the model where it crosses a height.
    fn section(&self, y: f32) -> Option<(Vec2, f32)> {
        let edges = self.mesh.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        let crossing =
            edges.map(|ends| ends.map(Vec3::from)).filter(|[a, b]| (a.y < y) != (b.y < y));
        let points: Vec<_> =
            crossing.map(|[a, b]| a.lerp(b, (y - a.y) / (b.y - a.y)).xz()).collect();
        let [min, max] = [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick));
        let middle = min?.midpoint(max?);
        Some((middle, points.iter().map(|point| point.distance(middle)).fold(0.01, f32::max)))
    }
}

fn volume(collider: &Collider, near: Vec3) -> f32 {
    let (points, triangles) = collider.to_triangles();
    let corners =
        triangles.iter().map(|face| face.map(|at| Vec3::from(points[at as usize]) - near));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}
