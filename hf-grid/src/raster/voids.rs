use crate::{CellRect, CellSet};

/// Replaces each NaN with the mean of the nearest values, working inwards a ring at a time, and
/// returns where they were. Some value must be a number.
pub(super) fn fill(values: &mut [f32], pixels: CellRect) -> CellSet {
    let at = |index: usize| [index % pixels.size()[0], index / pixels.size()[0]].map(|c| c as i32);
    let beside = move |index: usize| {
        let [x, z] = at(index);
        let sides = [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]].into_iter();
        sides.filter(move |&side| pixels.contains(side)).map(move |side| pixels.index(side))
    };
    let (mut voids, mut ring) = (CellSet::new(), Vec::new());
    for index in (0..values.len()).filter(|&index| values[index].is_nan()) {
        voids.set(at(index), true);
        ring.extend(beside(index).any(|side| !values[side].is_nan()).then_some(index));
    }
    while !ring.is_empty() {
        let mean = |&index: &usize| {
            let known = beside(index).map(|side| values[side]).filter(|value| !value.is_nan());
            let (sum, count) =
                known.fold((0.0, 0.0), |(sum, count), v| (sum + f64::from(v), count + 1.0));
            (sum / count) as f32
        };
        let means: Vec<f32> = ring.iter().map(mean).collect();
        ring.iter().zip(means).for_each(|(&index, mean)| values[index] = mean);
        ring = ring.into_iter().flat_map(beside).filter(|&side| values[side].is_nan()).collect();
        ring.sort_unstable();
        ring.dedup();
    }
    voids
}
