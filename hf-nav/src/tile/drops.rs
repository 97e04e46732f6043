//! Finds the edges from which the agent can step off, and land on lower ground.

use glam::{DVec2, DVec3};

use super::spans::{Span, Spans};
use super::{Across, Areas, Tile};
use crate::Agent;

/// The agent's heights between two drops along one ledge.
const SPACING: f64 = 1.5;

pub(super) fn find(agent: &Agent, spans: &Spans, tile: &mut Tile) {
    let (window, mut drops) = (spans.window, Vec::new());
    let in_metres = |at: DVec2, y: f32| {
        let at = (window.first + at) * window.cell;
        DVec3::new(at.x, y.into(), at.y)
    };
    for polygon in 0..tile.polygons.len() as u32 {
        let corners = tile.corners_of(polygon);
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        for (from, to) in edges.filter(|(from, _)| from.across == Across::Wall) {
            let [a, b] =
                [from, to].map(|end| DVec2::from(end.at.map(f64::from)) + window.border as f64);
            let count = (a.distance(b) * window.cell / (SPACING * f64::from(agent.height))).ceil();
            for share in (0..count as u32).map(|at| (f64::from(at) + 0.5) / count) {
                let (start, y) = (a.lerp(b, share), from.y + (to.y - from.y) * share as f32);
                if let Some((end, floor)) = landing(agent, spans, start, y, (b - a).normalize()) {
                    drops.push((polygon, [in_metres(start, y), in_metres(end, floor)]));
                }
            }
        }
    }
    tile.drops = drops;
}

/// Where the agent comes down if it walks straight out from an edge that runs `along`.
fn landing(
    agent: &Agent,
    spans: &Spans,
    start: DVec2,
    y: f32,
    along: DVec2,
) -> Option<(DVec2, f32)> {
    let (radius, side) = (agent.radius_in_cells() as i32, spans.window.side);
    let place =
        |out: i32, aside: i32| start + along.perp() * f64::from(out) + along * f64::from(aside);
    // The gap in which its body is, as it walks level.
    let gap = |at: DVec2| -> Option<&Span> {
        let [x, z] = at.to_array().map(|at| (at as usize).min(side - 1));
        let fits = |span: &&Span| span.floor <= y + agent.climb && span.ceiling >= y + agent.height;
        spans.column(z * side + x).find(fits)
    };
    let far = 2 * radius + 3;
    let end = gap(place(far, 0))?;
    if end.area == Areas::CLOSED || end.floor >= y - agent.climb || end.floor < y - agent.drop {
        return None;
    }
    for aside in -radius..=radius {
        let mut is_past_ledge = false;
        for out in 0..=far {
            // Nothing may stand in the way, and past the ledge there is neither a gulf nor a second ledge.
            let floor = gap(place(out, aside))?.floor;
            let is_low = floor < y - agent.climb;
            if floor < end.floor - agent.climb || is_past_ledge && !is_low {
                return None;
            }
            is_past_ledge |= is_low;
        }
    }
    Some((place(far, 0), end.floor))
}
