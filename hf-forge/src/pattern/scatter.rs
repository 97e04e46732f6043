//! Spreads things over a torus.

use glam::Vec2;

use super::dice::Dice;
use crate::paint::Tiling;
use crate::paint::marks::Footprint;

/// `count` things, each made by `make` from its place in pixels and its own dice.
///
/// A variant keeps the first tile's things that touch the border, and has its own in the middle.
/// Nothing is faded, and the density stays even.
pub(super) fn scatter<T>(
    tiling: Tiling,
    dice: Dice,
    (count, evenness): (u32, f32),
    make: impl Fn(Vec2, Dice, &mut Vec<T>),
    footprint: impl Fn(&T) -> Footprint,
) -> Vec<T> {
    let mut all = Vec::new();
    let mut add = |dice: Dice, wants_border: Option<bool>| {
        for (index, point) in (0..).zip(points(dice.part(0), count, evenness)) {
            let start = all.len();
            make(point * tiling.side(), dice.part(1).part(index), &mut all);
            let is_on_border =
                || all[start..].iter().any(|part| footprint(part).is_on_border(tiling));
            if wants_border.is_some_and(|wanted| wanted != is_on_border()) {
                all.truncate(start);
            }
        }
    };
    if tiling.variant == 0 {
        add(dice, None);
    } else {
        add(dice, Some(true));
        add(dice.varied(tiling), Some(false));
    }
    all
}

/// Points in the unit square, each the loneliest of a few candidates (Mitchell, 1991). Unlike a
/// jittered grid they have no rows, and unlike a Poisson disc their number is exact.
fn points(dice: Dice, count: u32, evenness: f32) -> Vec<Vec2> {
    const NONE: u32 = u32::MAX;
    let (candidates, across) = (1 + (evenness * 8.0) as u64, (count.isqrt() as usize).max(1));
    let cell_of =
        |point: Vec2| point.to_array().map(|c| ((c * across as f32) as usize).min(across - 1));
    let around = |c: usize| {
        [if c == 0 { across - 1 } else { c - 1 }, c, if c + 1 == across { 0 } else { c + 1 }]
    };
    // Each cell's latest point, and for each point the one before it in its cell.
    let (mut latest, mut before) = (vec![NONE; across * across], Vec::new());
    let mut points = Vec::<Vec2>::new();
    for index in 0..count {
        let (dice, mut best) = (dice.part(index), (-1.0, Vec2::ZERO));
        for candidate in 0..candidates {
            let point = Vec2::new(dice.unit(2 * candidate), dice.unit(2 * candidate + 1));
            let ([x, y], mut room) = (cell_of(point), 1.0f32);
            for row in around(y) {
                for column in around(x) {
                    let mut other = latest[row * across + column];
                    while other != NONE && room > best.0 {
                        let apart = (points[other as usize] - point).abs();
                        room = room.min(apart.min(1.0 - apart).length_squared());
                        other = before[other as usize];
                    }
                }
            }
            best = if room > best.0 { (room, point) } else { best };
        }
        let [x, y] = cell_of(best.1);
        before.push(std::mem::replace(&mut latest[y * across + x], index));
        points.push(best.1);
    }
    points
}
