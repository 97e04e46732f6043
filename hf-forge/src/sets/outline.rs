//! The signed distance to a tile's outline. Near an edge it depends only on that edge's Wang data.

use glam::Vec2;

use super::{SetKind, Wang};
use crate::paint::{Tiling, clamp};

/// Lengths are in tiles, from the tile's middle.
pub(super) struct Outline {
    kind: SetKind,
    wang: Wang,
    has_middle: bool,
    half_width: f32,
    /// The radii of corners that bulge, and of those that are bays.
    radii: [f32; 2],
    /// How far from the outline its noise and its fading may reach.
    pub room: f32,
}

impl Outline {
    pub fn new(
        kind: SetKind,
        wang: Wang,
        has_middle: bool,
        half_width: f32,
        roundness: f32,
        tiling: Tiling,
    ) -> Self {
        // Curves end before the border, so that they cross it straight.
        let straight = 0.5 - (tiling.shared_border() / tiling.side()).min(0.25);
        let (radii, room) = match kind {
            SetKind::Corner => ([straight; 2], 0.2),
            _ => {
                let bay = (straight - half_width).max(0.0);
                ([half_width, bay], half_width.min(bay).max(0.05))
            }
        };
        Self {
            kind,
            wang,
            has_middle,
            half_width,
            radii: radii.map(|radius| radius * roundness),
            room,
        }
    }

    /// From -1 well outside to 1 well inside.
    pub fn depth(&self, at: [f32; 2]) -> f32 {
        let at = Vec2::from(at);
        let distance = match self.kind {
            SetKind::Corner => self.by_corners(at),
            _ if self.has_middle => self.by_edges(at),
            _ => -1.0,
        };
        clamp(distance / self.room, -1.0, 1.0)
    }

    fn by_edges(&self, at: Vec2) -> f32 {
        let (is_right, is_lower) = (at.x > 0.0, at.y > 0.0);
        let corner = self.wang[[[7, 1], [5, 3]][usize::from(is_lower)][usize::from(is_right)]];
        let within = self.half_width - at.abs();
        match (self.wang[if is_right { 2 } else { 6 }], self.wang[if is_lower { 4 } else { 0 }]) {
            (true, true) if corner => 1.0,
            (true, true) => -in_quadrant(-within, self.radii[1]),
            (true, false) => within.y,
            (false, true) => within.x,
            (false, false) => in_quadrant(within, self.radii[0]),
        }
    }

    fn by_corners(&self, at: Vec2) -> f32 {
        const TOWARDS: [Vec2; 4] =
            [Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE];
        let corners = [1, 3, 5, 7].map(|i| self.wang[i]);
        let nearest = |wanted: bool| {
            let of = (0..4).filter(|&i| corners[i] == wanted);
            of.map(|i| in_quadrant(at * TOWARDS[i], self.radii[0])).fold(-1.0, f32::max)
        };
        match corners {
            [true, true, false, false] => at.x,
            [false, true, true, false] => at.y,
            [false, false, true, true] => -at.x,
            [true, false, false, true] => -at.y,
            _ if corners.into_iter().filter(|&is_on| is_on).count() > 2 => -nearest(false),
            _ => nearest(true),
        }
    }
}

/// How far a point is inside the quadrant of positive x and y, whose corner is rounded.
fn in_quadrant(at: Vec2, radius: f32) -> f32 {
    let short = radius - at;
    radius - short.max(Vec2::ZERO).length() - short.max_element().min(0.0)
}
