//! Queries at one point. They give the same bits as a sample that lies there.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::DVec2;
use hf_grid::Noise;

use super::kernel::roughen;
use super::{PlacedShape, range};
use crate::extent::{Extent, wide};
use crate::figure::Kind;
use crate::lanes::{LANES, Places, Rows, valid_height};

#[inline(always)]
fn roughen_at<S: Simd>(row: &mut Rows<S, 1>, noise: Option<(Noise, f32)>, point: DVec2) {
    if let Some((noise, amplitude)) = noise {
        roughen(row, [f32x8::splat(row[0].simd, noise.at(point.as_vec2()))], amplitude);
    }
}

impl PlacedShape {
    /// The shape's weight: 1 inside the outline and on the shoulder, and 0 beyond the skirt.
    pub fn weight_at(&self, point: impl Into<[f32; 2]>) -> f32 {
        let Some(distance) = self.distance_within(wide(point.into()), self.range) else {
            return 0.0;
        };
        dispatch!(Level::new(), simd => self.skirt.weights([f32x8::splat(simd, distance)])[0][0])
    }

    /// Whether a point is inside the outline, or less than `margin` metres outside it. Use it to
    /// keep scatter off a road.
    pub fn contains(&self, point: impl Into<[f32; 2]>, margin: f32) -> bool {
        let range = range(&self.figure, &self.effect, margin.abs().min(1e9));
        self.distance_within(wide(point.into()), range).is_some_and(|distance| distance < margin)
    }

    /// The metres from a point to the outline, which are negative inside it. `None` if they are more
    /// than `reach`.
    pub fn distance(&self, point: impl Into<[f32; 2]>, reach: f32) -> Option<f32> {
        let range = range(&self.figure, &self.effect, reach.abs().min(1e9));
        self.distance_within(wide(point.into()), range).filter(|&distance| distance <= reach)
    }

    /// Whether the outline comes within `reach` of a point, if its noise is taken at its worst.
    pub fn may_come_within(&self, point: impl Into<[f32; 2]>, reach: f32) -> bool {
        let noise = self.effect.outline_noise.map_or(0.0, |(_, amplitude)| amplitude);
        self.distance(point, reach + 2.0 * noise).is_some()
    }

    /// Half the width of a path's top, with its shoulder. Other shapes have none.
    pub fn half_width(&self) -> Option<f32> {
        let Kind::Path(path) = &self.figure.kind else { return None };
        Some(path.half_width + self.effect.shoulder)
    }

    /// Whether a point is inside the outline or on the shoulder, or less than `margin` metres outside them.
    /// With no margin, one that is just on their edge is not.
    pub fn is_on_top(&self, point: impl Into<[f32; 2]>, margin: f32) -> bool {
        self.contains(point, self.effect.shoulder + margin - 1e-3)
    }

    /// What the shape makes of ground that is at height `ground` at a point.
    pub fn height_at(&self, point: impl Into<[f32; 2]>, ground: f32) -> f32 {
        self.height_over(wide(point.into()), valid_height(ground))
    }

    /// Whether the shape decides a point where the ground is at height `ground`, as it would in a
    /// [`Relief`](crate::Relief)'s influence map.
    pub fn decides(&self, point: impl Into<[f32; 2]>, ground: f32) -> bool {
        self.over(wide(point.into()), valid_height(ground)).1
    }

    /// The level of the shape's water, if it has any and the point is within its skirt. Ground
    /// below that level is under water.
    pub fn water_at(&self, point: impl Into<[f32; 2]>) -> Option<f32> {
        let (point, level) = (point.into(), self.effect.water?);
        (self.weight_at(point) > 0.0).then(|| self.level_at(wide(point), level, self.range))
    }

    /// The points along the middle of a path, as `[x, y, z]` at the height of its top before tilt
    /// and noise. Other shapes have none.
    pub fn centre_line(&self) -> Vec<[f32; 3]> {
        let Kind::Path(path) = &self.figure.kind else { return Vec::new() };
        let lift = self.datum + self.effect.height;
        let stations = path.chain.points().zip(&path.heights);
        stations.map(|(at, &y)| [at.x as f32, valid_height(y as f32 + lift), at.y as f32]).collect()
    }

    /// The distance to the rough outline, as exact as `range` allows. `None` is far outside.
    pub(crate) fn distance_within(&self, point: DVec2, range: f32) -> Option<f32> {
        let places = Places { xs: &[point.x; LANES], zs: &[point.y] };
        self.figure.extent.grown(range).meets(&places.extent()).then(|| {
            dispatch!(Level::new(), simd => {
                let mut distances = self.figure.distances(simd, places, range);
                roughen_at(&mut distances, self.effect.outline_noise, point);
                distances[0][0]
            })
        })
    }

    /// The height `above` the datum, or above the middle of a route that is within `range`.
    pub(crate) fn level_at(&self, point: DVec2, above: f32, range: f32) -> f32 {
        let places = Places { xs: &[point.x; LANES], zs: &[point.y] };
        let route = match &self.figure.kind {
            Kind::Path(path) => dispatch!(Level::new(), simd => {
                path.surface(simd, places, &self.figure.distances(simd, places, range), 0.0)[0][0]
            }),
            _ => 0.0,
        };
        valid_height(self.datum + above + route)
    }

    /// The height of the top, if the point is inside the outline or on the shoulder.
    pub(super) fn top_at(&self, point: DVec2) -> Option<f32> {
        let on_top = self.distance_within(point, self.range)? < self.effect.shoulder;
        on_top.then(|| dispatch!(Level::new(), simd => self.top_and_weight(simd, point)[0][0]))
    }

    pub(crate) fn height_over(&self, point: DVec2, ground: f32) -> f32 {
        self.over(point, ground).0
    }

    /// The new height, and whether the shape decides it.
    fn over(&self, point: DVec2, ground: f32) -> (f32, bool) {
        if !self.extent.meets(&Extent { min: point, max: point }) {
            return (ground, false);
        }
        dispatch!(Level::new(), simd => {
            let [top, weight] = self.top_and_weight(simd, point);
            let values = [f32x8::splat(simd, ground), top, weight];
            let (heights, decides) = self.effect.mode.combine(values, self.foot(), self.effect.blend);
            (heights[0], decides.to_bitmask() & 1 == 1)
        })
    }

    #[inline(always)]
    fn top_and_weight<S: Simd>(&self, simd: S, point: DVec2) -> [f32x8<S>; 2] {
        let places = Places { xs: &[point.x; LANES], zs: &[point.y] };
        let mut distances = self.figure.distances(simd, places, self.range);
        let mut tops = self.tops(simd, places, &distances);
        roughen_at(&mut distances, self.effect.outline_noise, point);
        roughen_at(&mut tops, self.effect.surface_noise, point);
        [tops[0], self.skirt.weights(distances)[0]]
    }
}
