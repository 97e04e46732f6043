//! Lowers water that would spill.

use super::basin::Basin;
use super::beyond::{Beyond, Lip};
use super::flood::Ways;
use super::{FREEBOARD, Spill};
use crate::PlacedShape;
use crate::extent::{Extent, wide};
use crate::figure::{Kind, Path};

/// How much steeper than its bed a river falls towards a place where it spills.
const DRAWDOWN: f64 = 0.05;
/// How often a river is sunk at most. Any leak that is left has the water's edge drawn under the ground.
const MOST_ROUNDS: usize = 8;
/// The metres of water that a river keeps over its bed while it falls to a lake.
pub(super) const LEAST_DEPTH: f32 = 0.25;

/// Why some water has sunk.
#[derive(Default)]
pub(super) struct Leaks {
    pub worst: Option<Spill>,
    /// Whether it is a river, and falls into lower still water.
    pub falls_to_lake: bool,
}

impl PlacedShape {
    fn is_river(&self) -> bool {
        matches!(&self.figure.kind, Kind::Path(path) if !path.chain.is_closed())
    }

    /// Lowers the water until none is lost, and keeps `beyond` up to date.
    pub(super) fn sink(&mut self, basin: &Basin, beyond: &mut Beyond) -> Leaks {
        let (mut worst, mut falls_to_lake) = (None, false);
        for round in 0..MOST_ROUNDS {
            // A river goes on running into a lake, so it falls to that only once.
            let counts = |lip: &Lip| round == 0 || !(lip.leads_to_lake && self.is_river());
            let lips = |ways| {
                let leaks = basin.flood_from_exits(self, beyond, ways).leaks;
                leaks.into_iter().map(|leak| leak.lip).filter(counts)
            };
            let Some(deepest) = lips(Ways::Any).next() else { break };
            worst.get_or_insert(Spill { at: basin.point(deepest.node), depth: deepest.depth });
            if self.is_river() {
                // A flood along the channel would make all of it sink for one breach.
                let across = Vec::from_iter(lips(Ways::Inwards));
                let lips = if across.is_empty() { vec![deepest] } else { across };
                falls_to_lake |= lips.iter().any(|lip| lip.leads_to_lake);
                self.sink_river(basin, lips);
            } else {
                self.datum -= deepest.depth + FREEBOARD;
            }
            *beyond = Beyond::of(basin, self);
        }
        Leaks { worst, falls_to_lake }
    }

    fn sink_river(&mut self, basin: &Basin, lips: Vec<Lip>) {
        let Kind::Path(path) = &self.figure.kind else { return };
        let (mouths, breaches): (Vec<_>, Vec<_>) =
            lips.into_iter().partition(|lip| lip.leads_to_lake);

        let mut at_breaches = self.drops_beside(basin, path, &breaches);
        carry_downstream(path, &mut at_breaches);
        draw_down_upstream(path, &mut at_breaches);

        let mut at_mouths = self.drops_beside(basin, path, &mouths);
        draw_down_upstream(path, &mut at_mouths);
        let points = Vec::from_iter(path.chain.points());
        for (at, drop) in at_mouths.iter_mut().enumerate().filter(|(_, drop)| **drop > 0.0) {
            // The bed is read at its two edges, since only the ground at the shores is sure to be known.
            let along = points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)];
            let aside = along.normalize_or_zero().perp() * f64::from(path.half_width);
            let [left, right] = [points[at] - aside, points[at] + aside]
                .map(|edge| basin.depth(self, basin.nearest_node(edge.as_vec2().into())));
            *drop = drop.min((left.min(right) - LEAST_DEPTH).max(0.0).into());
        }
        carry_downstream(path, &mut at_mouths);

        let Kind::Path(path) = &mut self.figure.kind else { return };
        for (at, height) in path.heights.iter_mut().enumerate() {
            *height -= at_breaches[at].max(at_mouths[at]);
        }
    }

    /// How far each station must drop for the water to be under some lips.
    fn drops_beside(&self, basin: &Basin, path: &Path, lips: &[Lip]) -> Vec<f64> {
        let (mut drops, farthest) = (vec![0.0f64; path.heights.len()], basin.farthest(self));
        for lip in lips {
            let point = basin.point(lip.node);
            let range = self.distance(point, farthest).unwrap_or(farthest).max(self.range);
            // All the segments that have a say in the level at the lip.
            let reach = range + path.half_width + path.margin(range);
            for segment in path.chain.near(Extent::around([wide(point)]), reach) {
                for drop in &mut drops[segment..=segment + 1] {
                    *drop = drop.max((lip.depth + FREEBOARD).into());
                }
            }
        }
        drops
    }
}

/// How far a river falls along one segment.
fn fall(path: &Path, segment: usize) -> f64 {
    (path.heights[segment] - path.heights[segment + 1]).abs()
}

/// Keeps the water low until the bed has fallen as far.
fn carry_downstream(path: &Path, drops: &mut [f64]) {
    for at in 0..drops.len() - 1 {
        drops[at + 1] = drops[at + 1].max(drops[at] - fall(path, at));
    }
}

fn draw_down_upstream(path: &Path, drops: &mut [f64]) {
    for (at, gap) in path.gaps().into_iter().enumerate().rev() {
        drops[at] = drops[at].max(drops[at + 1] - fall(path, at) - gap * DRAWDOWN);
    }
}
