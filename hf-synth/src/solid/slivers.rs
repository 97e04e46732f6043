//! Rids a face of triangles that are too thin to survive rounding.
//!
//! The sweep takes any triangle that has area. Where corners are nearly in line, as those of stairs or
//! of a turned wall can be, the other diagonal nearly always gives two sound ones.

use glam::DVec2;

/// Ticks across which a triangle is a sliver. Boxes have none so thin.
const THIN: f64 = 0.5;

/// Flips the diagonals beside slivers for as long as that widens them. It keeps the face's outline.
pub(super) fn flip_slivers(points: &[DVec2], triangles: &mut [[u32; 3]]) {
    let width = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        (b - a).perp_dot(c - a) / longest.sqrt()
    };
    let mut has_flipped = true;
    while std::mem::take(&mut has_flipped) {
        for index in 0..triangles.len() {
            let own = triangles[index];
            if width(own) >= THIN {
                continue;
            }
            let flip = |[a, b, c]: [u32; 3]| {
                let beside =
                    |(at, &other)| Some((at, turns(other).find(|one| one[..2] == [b, a])?));
                let (other, theirs @ [_, _, d]) = triangles.iter().enumerate().find_map(beside)?;
                let new = [[a, d, c], [d, b, c]];
                let is_wider =
                    width(new[0]).min(width(new[1])) > width(own).min(width(theirs)) + 1e-6;
                is_wider.then_some((other, new))
            };
            if let Some((other, new)) = turns(own).find_map(flip) {
                ([triangles[index], triangles[other]], has_flipped) = (new, true);
            }
        }
    }
}

/// A triangle, starting from each of its corners.
fn turns([a, b, c]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    [[a, b, c], [b, c, a], [c, a, b]].into_iter()
}

#[test]
fn a_sliver_takes_the_other_diagonal() {
    let points = [[0.0, 0.0], [900.0, 0.0], [400.0, 0.01], [400.0, -500.0]].map(DVec2::from);
    let mut triangles = [[0, 1, 2], [1, 0, 3]];
    flip_slivers(&points, &mut triangles);
    assert_eq!(triangles, [[0, 3, 2], [3, 1, 2]]);
}
