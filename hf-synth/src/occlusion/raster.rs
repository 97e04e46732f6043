//! Finds the points of a lattice that a triangle covers.

use std::ops::Range;

use glam::Vec2;

/// Shows `visit` each row of whole points that lie in a triangle, or within `margin` of it along both
/// axes. Only those from 0 up to `size` count. A triangle with no area covers none.
#[inline]
pub(super) fn rows_of(
    corners @ [a, b, c]: [Vec2; 3],
    margin: f32,
    size: [usize; 2],
    mut visit: impl FnMut(usize, Range<usize>),
) {
    let (low, high) = (a.min(b).min(c) - margin, a.max(b).max(c) + margin);
    let rows = whole_numbers(low.y, high.y, size[1]);
    let area = (b - a).perp_dot(c - a);
    if rows.is_empty() || whole_numbers(low.x, high.x, size[0]).is_empty() || area == 0.0 {
        return;
    }
    // Each side that is not level bounds the rows on their left or on their right.
    let sides = [0, 1, 2].map(|side| {
        let (from, way) = (corners[side], corners[(side + 1) % 3] - corners[side]);
        let lean = way.x / way.y;
        (from, lean, margin * (1.0 + lean.abs()), way.y * area)
    });
    for row in rows {
        let (mut left, mut right) = (low.x, high.x);
        for &(from, lean, slack, facing) in &sides {
            let crossing = from.x + (row as f32 - from.y) * lean;
            if facing > 0.0 && crossing + slack < right {
                right = crossing + slack;
            } else if facing < 0.0 && crossing - slack > left {
                left = crossing - slack;
            }
        }
        visit(row, whole_numbers(left, right, size[0]));
    }
}

/// Those from `low` to `high` that are less than `count`. Casts round towards 0, and stop there.
#[inline]
fn whole_numbers(low: f32, high: f32, count: usize) -> Range<usize> {
    let below = low as u32;
    let first = below.saturating_add(u32::from((below as f32) < low)) as usize;
    first..count.min((high + 1.0) as u32 as usize)
}

#[test]
fn rows_match_a_test_of_every_point() {
    let seed = hf_grid::Seed::new(7);
    for case in 0..300 {
        let part = |index: u64| seed.mix(case).mix(index).unit() * 16.0 - 3.0;
        let corners @ [a, b, c] = [0, 2, 4].map(|index| Vec2::new(part(index), part(index + 1)));
        let mut found = Vec::new();
        rows_of(corners, 0.0, [10, 9], |y, columns| found.extend(columns.map(|x| [x, y])));
        let is_inside = |&[x, y]: &[usize; 2]| {
            let point = Vec2::new(x as f32, y as f32);
            let sides =
                [[a, b], [b, c], [c, a]].map(|[from, to]| (to - from).perp_dot(point - from));
            sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
        };
        let all = (0..9).flat_map(|y| (0..10).map(move |x| [x, y]));
        assert_eq!(found, all.filter(is_inside).collect::<Vec<_>>(), "{corners:?}");
    }
}
