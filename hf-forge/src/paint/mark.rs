//! One stone, blade or brick, as a signed distance with a height and a tone.

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

/// Nothing is drawn thinner than a pixel. In smooth textures it fades instead.
const LEAST_RADIUS: f32 = 0.52;
const MAX_SIDES: usize = 12;

/// Places and lengths are in pixels, with y down. Its centre may lie off the tile.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub centre: Vec2,
    /// Half the width and the height of its box.
    pub reach: Vec2,
    pub outline: Outline,
    pub opacity: f32,
    /// The width of its fading edge.
    pub blur: f32,
    pub tone: Graded,
    /// Where marks overlap, the higher one shows. So no order has to hold across the wrap.
    pub height: Graded,
}

/// A value that changes over a mark.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Graded {
    pub base: f32,
    /// Added in the middle, and not at the outline.
    pub swell: f32,
    pub slope: Vec2,
    /// Times the square of the distance left or right.
    pub arch: f32,
}

impl Graded {
    pub fn new(base: f32, swell: f32) -> Self {
        Self { base, swell, ..Self::default() }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, [x, y]: [f32x8<S>; 2], swell: f32x8<S>) -> f32x8<S> {
        swell * self.swell + self.base + x * (x * self.arch + self.slope.x) + y * self.slope.y
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Outline {
    Blob(Blob),
    Stroke(Stroke),
    Slab(Slab),
}

pub(crate) trait Shape {
    /// The distance outside the outline, and the swell, at offsets from the centre.
    fn measure<S: Simd>(&self, at: [f32x8<S>; 2]) -> [f32x8<S>; 2];
}

/// An ellipse whose radius has waves of 2, 3 and 5 to a turn.
#[derive(Clone, Debug)]
pub(crate) struct Blob {
    pub to_unit: [Vec2; 2],
    pub radius: f32,
    pub lobes: [Vec2; 3],
}

/// A tapered line with round ends.
#[derive(Clone, Debug)]
pub(crate) struct Stroke {
    pub half: Vec2,
    pub radii: [f32; 2],
}

/// A convex polygon with round corners and a bevel.
#[derive(Clone, Debug)]
pub(crate) struct Slab {
    /// Outward normals, and how far out the sides lie before they are rounded.
    pub sides: ArrayVec<(Vec2, f32), MAX_SIDES>,
    pub rounding: f32,
    pub bevel: f32,
}

impl Mark {
    fn new(centre: Vec2, reach: Vec2, outline: Outline, opacity: f32) -> Self {
        let (tone, height) = (Graded::new(0.5, 0.0), Graded::new(0.0, 1.0));
        Self { centre, reach, outline, opacity: opacity.min(1.0), blur: 1.0, tone, height }
    }

    /// The first of `radii` lies along `axis`. The lobes' lengths must sum to less than 1.
    pub fn blob(centre: Vec2, axis: Vec2, radii: Vec2, lobes: [Vec2; 3]) -> Self {
        let drawn = radii.max(Vec2::splat(LEAST_RADIUS));
        let (along, across) = (axis * drawn.x, axis.perp() * drawn.y);
        let bulge = lobes.iter().fold(1.0, |sum, lobe| sum + lobe.length());
        let reach =
            Vec2::new(Vec2::new(along.x, across.x).length(), Vec2::new(along.y, across.y).length());
        let (to_unit, radius) = ([axis / drawn.x, axis.perp() / drawn.y], drawn.min_element());
        let outline = Outline::Blob(Blob { to_unit, radius, lobes });
        Self::new(centre, reach * bulge, outline, (radii / drawn).element_product())
    }

    pub fn stroke([from, to]: [Vec2; 2], radii: [f32; 2]) -> Self {
        let (half, drawn) = ((to - from) / 2.0, radii.map(|radius| radius.max(LEAST_RADIUS)));
        let (reach, opacity) =
            (half.abs() + drawn[0].max(drawn[1]), (radii[0] + radii[1]) / (drawn[0] + drawn[1]));
        Self::new(from + half, reach, Outline::Stroke(Stroke { half, radii: drawn }), opacity)
    }

    /// Takes a convex polygon, clockwise as it is seen, and moves its sides in by `inset`.
    /// `roundness` and `bevel` are fractions of the distance from its middle to the nearest side.
    pub fn slab(corners: &[Vec2], inset: f32, roundness: f32, bevel: f32) -> Self {
        let low = corners.iter().fold(Vec2::MAX, |low, &corner| low.min(corner));
        let high = corners.iter().fold(Vec2::MIN, |high, &corner| high.max(corner));
        let (centre, mut sides) = ((low + high) / 2.0, ArrayVec::<_, MAX_SIDES>::new());
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if a.distance(b) > 1e-3 && !sides.is_full() {
                let normal = -(b - a).perp() / a.distance(b);
                sides.push((normal, normal.dot(a - centre) - inset));
            }
        }
        let reach = (high - low) / 2.0;
        let depth =
            sides.iter().fold(reach.min_element(), |least, side| least.min(side.1)).max(0.0);
        let (rounding, bevel) = (depth * roundness, (depth * bevel).max(0.25));
        sides.iter_mut().for_each(|side| side.1 -= rounding);
        Self::new(centre, reach, Outline::Slab(Slab { sides, rounding, bevel }), 1.0)
    }
}

#[inline(always)]
pub(crate) fn unit<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.max(0.0).min(1.0)
}

/// A dome over a radius of 1, less steep at its foot than a sphere.
#[inline(always)]
fn dome<S: Simd>(radius: f32x8<S>) -> f32x8<S> {
    let inside = (-(radius * radius) + 1.0).max(0.0);
    inside * (-inside * 0.6 + 1.6)
}

#[inline(always)]
fn dot<S: Simd>([x, y]: [f32x8<S>; 2], with: Vec2) -> f32x8<S> {
    x * with.x + y * with.y
}

/// Multiplies complex numbers, which adds their angles.
#[inline(always)]
fn turn<S: Simd>([a, b]: [f32x8<S>; 2], [c, d]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
    [a * c - b * d, a * d + b * c]
}

impl Shape for Blob {
    #[inline(always)]
    fn measure<S: Simd>(&self, at: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let (u, v) = (dot(at, self.to_unit[0]), dot(at, self.to_unit[1]));
        let length = (u * u + v * v).sqrt().max(1e-6);
        let once = [u / length, v / length];
        let twice = turn(once, once);
        let thrice = turn(twice, once);
        let [a, b, c] = self.lobes;
        let radius = length / (dot(twice, a) + dot(thrice, b) + dot(turn(twice, thrice), c) + 1.0);
        [(radius - 1.0) * self.radius, dome(radius)]
    }
}

impl Shape for Stroke {
    #[inline(always)]
    fn measure<S: Simd>(&self, at @ [x, y]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let along = dot(at, self.half / self.half.length_squared().max(1e-9)).max(-1.0).min(1.0);
        let (dx, dy) = (x - along * self.half.x, y - along * self.half.y);
        let [first, last] = self.radii;
        let radius = along * ((last - first) / 2.0) + (last + first) / 2.0;
        let distance = (dx * dx + dy * dy).sqrt();
        [distance - radius, dome(distance / radius)]
    }
}

impl Shape for Slab {
    #[inline(always)]
    fn measure<S: Simd>(&self, at: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let simd = at[0].simd;
        let (mut squares, mut nearest) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, -1e6));
        for &(normal, out) in &self.sides {
            let past = dot(at, normal) - out;
            squares += past.max(0.0) * past.max(0.0);
            nearest = nearest.max(past);
        }
        let distance = squares.sqrt() + nearest.min(0.0) - self.rounding;
        [distance, dome(unit(distance * (1.0 / self.bevel) + 1.0))]
    }
}
