//! Pulls a path taut through a row of edges, like a string.

use glam::{DVec3, Vec3Swizzles};

use super::nearest::nearest_on_edge;

/// The points after `start`, of the shortest line through edges that are given right end first. It has
/// more where the edges are further than `tolerance` above or below it.
pub(super) fn pull_taut(
    start: DVec3,
    edges: &[[DVec3; 2]],
    end: DVec3,
    tolerance: f64,
) -> Vec<DVec3> {
    let (mut points, mut from, mut passed) = (Vec::new(), start, 0);
    loop {
        let turn = next_turn(from, &edges[passed..], end);
        let (to, reached) = turn.map_or((end, edges.len()), |(to, at)| (to, passed + at));
        let crossings: Vec<_> =
            edges[passed..reached].iter().map(|&edge| crossing(edge, from, to)).collect();
        follow_ground(from, &crossings, to, tolerance, &mut points);
        if turn.is_none() {
            return points;
        }
        (from, passed) = (to, reached + 1);
    }
}

/// The first corner that the string bends round, and the index of its edge.
fn next_turn(apex: DVec3, edges: &[[DVec3; 2]], end: DVec3) -> Option<(DVec3, usize)> {
    // Above 0 if `b` lies to the left of `a`, seen from the apex and from above.
    let leftness = |a: DVec3, b: DVec3| (b - apex).xz().perp_dot((a - apex).xz());
    let is_at_apex = |edge: [DVec3; 2]| {
        nearest_on_edge(edge, apex.xz()).xz().distance_squared(apex.xz()) < 1e-10
    };
    let all = edges.iter().copied().chain([[end; 2]]).enumerate();
    let mut all = all.skip_while(|&(_, edge)| is_at_apex(edge));
    let (first, ends) = all.next()?;
    let [mut right, mut left] = ends.map(|end| (end, first));
    for (at, [next_right, next_left]) in all {
        if leftness(left.0, next_right) > 0.0 {
            return Some(left);
        } else if leftness(right.0, next_left) < 0.0 {
            return Some(right);
        }
        if leftness(right.0, next_right) >= 0.0 {
            right = (next_right, at);
        }
        if leftness(left.0, next_left) <= 0.0 {
            left = (next_left, at);
        }
    }
    None
}

/// Where a straight leg passes an edge, at the edge's height.
fn crossing([a, b]: [DVec3; 2], from: DVec3, to: DVec3) -> DVec3 {
    let leg = (to - from).xz();
    let across = (b - a).xz().perp_dot(leg);
    match across.abs() > 1e-12 {
        true => a.lerp(b, ((from - a).xz().perp_dot(leg) / across).clamp(0.0, 1.0)),
        false => nearest_on_edge([a, b], from.xz()),
    }
}

/// Adds those of a straight leg's crossings that its height needs, and its end.
fn follow_ground(
    start: DVec3,
    crossings: &[DVec3],
    end: DVec3,
    tolerance: f64,
    out: &mut Vec<DVec3>,
) {
    let mut stretches = vec![(start, crossings, end)];
    while let Some((from, between, to)) = stretches.pop() {
        let error = |at: &DVec3| (at.y - nearest_on_edge([from, to], at.xz()).y).abs();
        let worst = between.iter().map(error).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        match worst.filter(|&(_, error)| error > tolerance) {
            Some((at, _)) => stretches.extend([
                (between[at], &between[at + 1..], to),
                (from, &between[..at], between[at]),
            ]),
            None => out.push(to),
        }
    }
}
