//! Rectangles of the world, in metres.

use crate::build::sowing::Extent;

pub fn middle([min, max]: Extent) -> [f64; 2] {
    [0, 1].map(|axis| min[axis].midpoint(max[axis]))
}

pub fn grown([min, max]: Extent, by: f64) -> Extent {
    [min.map(|v| v - by), max.map(|v| v + by)]
}

pub fn union(a: Extent, b: Extent) -> Extent {
    [[0, 1].map(|axis| a[0][axis].min(b[0][axis])), [0, 1].map(|axis| a[1][axis].max(b[1][axis]))]
}

pub fn overlap(a: Extent, b: Extent) -> Option<Extent> {
    let [min, max] = [(0, f64::max as fn(_, _) -> _), (1, f64::min)]
        .map(|(end, pick)| [0, 1].map(|axis| pick(a[end][axis], b[end][axis])));
    (min[0] <= max[0] && min[1] <= max[1]).then_some([min, max])
}

pub fn meet(a: Extent, b: Extent) -> bool {
    overlap(a, b).is_some()
}
