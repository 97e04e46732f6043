//! A smooth surface through an image's pixels: bicubic patches, whose slopes agree where they meet.

use hf_grid::{Cell, CellRect};

/// The value at a column and a row. `values` are those of `window`, which has the pixels up to 2 away
/// from there, as far as the image goes.
pub(super) fn smooth(values: &[f32], window: CellRect, [x, z]: [f64; 2]) -> f64 {
    let value = |pixel: Cell| f64::from(values[window.index(pixel)]);
    let [columns, rows] = [0, 1].map(|axis| [window.min()[axis], window.max()[axis]]);
    let down =
        |of_row: &dyn Fn(i32) -> f64| curve(z, rows, |row| [of_row(row), slope(row, rows, of_row)]);
    curve(x, columns, |column| {
        let across = |row| slope(column, columns, |column| value([column, row]));
        [down(&|row| value([column, row])), down(&across)]
    })
}

/// The slope at one of a line of values from `first` to `last`. It is never much steeper than its
/// gentler side, so that level ground beside a cliff does not ripple.
fn slope(at: i32, [first, last]: [i32; 2], value: impl Fn(i32) -> f64) -> f64 {
    let before = (at > first).then(|| value(at) - value(at - 1));
    let after = (at < last).then(|| value(at + 1) - value(at));
    let Some((before, after)) = before.zip(after) else { return before.or(after).unwrap_or(0.0) };
    let most = 3.0 * before.abs().min(after.abs());
    before.midpoint(after).max(-most).min(most)
}

/// The cubic between the two knots round a place, each of which has a value and a slope.
fn curve(place: f64, [_, last]: [i32; 2], knot: impl Fn(i32) -> [f64; 2]) -> f64 {
    let (at, share) = (place as i32, place.fract());
    let [from, leaving] = knot(at);
    if share == 0.0 || at >= last {
        return from;
    }
    let [to, arriving] = knot(at + 1);
    let rise = to - from;
    let bend = (leaving - rise) * (1.0 - share) - (arriving - rise) * share;
    from + share * (rise + (1.0 - share) * bend)
}
