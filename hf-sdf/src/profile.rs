//! The heights along a route that follows the ground. `gaps` are the metres between stations.

/// Smoothing passes. They spread a bump over about two stations either way.
const PASSES: usize = 12;

/// Fits `heights`, which start as the ground's, to a grade. A pinned station gets its pin's height,
/// unless the pins are too steep for each other.
pub(crate) fn grade(heights: &mut [f64], gaps: &[f64], grade: f64, pins: &[Option<f64>]) {
    smooth(heights, gaps, |_| false);
    let [cut, filled] = envelopes(gaps, grade, |i| Some(heights[i]));
    let [ceiling, floor] = envelopes(gaps, grade, |i| pins[i]);
    for (i, height) in heights.iter_mut().enumerate() {
        let [least, most] = [floor[i].min(ceiling[i]), floor[i].max(ceiling[i])];
        *height = f64::midpoint(cut[i], filled[i]).max(least).min(most);
    }
    smooth(heights, gaps, |i| pins[i].is_some());
}

/// Fits the values of a closed route, whose last station is its first. `fit` is given three laps, so
/// that the middle one has no ends.
pub(crate) fn round_loop(values: &mut [f64], gaps: &[f64], fit: impl FnOnce(&mut [f64], &[f64])) {
    let (mut laps, count) = (three_laps(values), gaps.len());
    fit(&mut laps, &gaps.repeat(3));
    values.copy_from_slice(&laps[count..=2 * count]);
    values[count] = values[0];
}

pub(crate) fn three_laps<T: Copy>(stations: &[T]) -> Vec<T> {
    [&stations[..stations.len() - 1].repeat(3), &stations[..1]].concat()
}

/// Lowers `heights`, which start as the ground's, until they never climb and keep to a grade.
pub(crate) fn descend(heights: &mut [f64], gaps: &[f64], grade: f64) {
    for i in 1..heights.len() {
        heights[i] = heights[i].min(heights[i - 1]);
    }
    let [cut, _] = envelopes(gaps, grade, |i| Some(heights[i]));
    heights.copy_from_slice(&cut);
    smooth(heights, gaps, |_| false);
    // Smoothing lifts hollows, and water there would stand above its banks.
    heights.iter_mut().zip(cut).for_each(|(height, cut)| *height = height.min(cut));
}

/// The highest line within the grade that is above no value, and the lowest that is below none.
pub(crate) fn envelopes(
    gaps: &[f64],
    grade: f64,
    value: impl Fn(usize) -> Option<f64>,
) -> [Vec<f64>; 2] {
    [1.0, -1.0].map(|sign| {
        let mut line: Vec<_> =
            (0..=gaps.len()).map(|i| value(i).map_or(f64::INFINITY, |v| v * sign)).collect();
        for (i, gap) in gaps.iter().enumerate() {
            line[i + 1] = line[i + 1].min(line[i] + gap * grade);
        }
        for (i, gap) in gaps.iter().enumerate().rev() {
            line[i] = line[i].min(line[i + 1] + gap * grade);
        }
        line.into_iter().map(|v| v * sign).collect()
    })
}

/// Moves each value halfway to the line between its neighbours, which makes no slope steeper.
pub(crate) fn smooth(values: &mut [f64], gaps: &[f64], is_fixed: impl Fn(usize) -> bool) {
    for _ in 0..PASSES {
        let mut before = values[0];
        for i in 1..gaps.len() {
            let share = gaps[i - 1] / (gaps[i - 1] + gaps[i]).max(f64::MIN_POSITIVE);
            let straight = before + (values[i + 1] - before) * share;
            before = values[i];
            if !is_fixed(i) {
                values[i] = f64::midpoint(values[i], straight);
            }
        }
    }
}
