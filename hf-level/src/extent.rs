//! Rectangles of the world, in metres.

use hf_grid::{Cell, CellRect, Layer};
use hf_synth::{Cuboid, Part};

/// The least and the greatest corner.
pub(crate) type Extent = [[f64; 2]; 2];

pub(crate) const EVERYWHERE: Extent = [[f64::MIN; 2], [f64::MAX; 2]];
/// The side of a chunk of [`hf_brush::Instances`], in metres.
pub(crate) const CHUNK: f64 = 64.0;

pub(crate) fn middle([min, max]: Extent) -> [f64; 2] {
    [0, 1].map(|axis| min[axis].midpoint(max[axis]))
}

/// The extent round some points. With none, it holds nothing.
pub(crate) fn around(points: impl IntoIterator<Item = [f64; 2]>) -> Extent {
    points.into_iter().fold([EVERYWHERE[1], EVERYWHERE[0]], |all, point| union(all, [point; 2]))
}

pub(crate) fn grown([min, max]: Extent, by: f64) -> Extent {
    [min.map(|v| v - by), max.map(|v| v + by)]
}

/// Holds all that is within `by` of an extent along axes that may be turned.
pub(crate) fn grown_turned(extent: Extent, by: f64) -> Extent {
    rounded_out(grown(extent, std::f64::consts::SQRT_2 * by))
}

/// Holds the points of an extent wherever they go as they are rounded to `f32`.
pub(crate) fn rounded_out([min, max]: Extent) -> Extent {
    [min.map(|v| (v as f32).next_down().into()), max.map(|v| (v as f32).next_up().into())]
}

pub(crate) fn union(a: Extent, b: Extent) -> Extent {
    [[0, 1].map(|axis| a[0][axis].min(b[0][axis])), [0, 1].map(|axis| a[1][axis].max(b[1][axis]))]
}

pub(crate) fn overlap(a: Extent, b: Extent) -> Option<Extent> {
    let min = [0, 1].map(|axis| a[0][axis].max(b[0][axis]));
    let max = [0, 1].map(|axis| a[1][axis].min(b[1][axis]));
    (min[0] <= max[0] && min[1] <= max[1]).then_some([min, max])
}

pub(crate) fn meet(a: Extent, b: Extent) -> bool {
    overlap(a, b).is_some()
}

/// Its greatest edges are left out, so that extents side by side share no point.
pub(crate) fn holds([min, max]: Extent, point: [f64; 2]) -> bool {
    (0..2).all(|axis| (min[axis]..max[axis]).contains(&point[axis]))
}

/// A point seen from above.
pub(crate) fn in_plan([x, _, z]: [f32; 3]) -> [f64; 2] {
    [x.into(), z.into()]
}

/// A triangle's area seen from above. It is negative if the triangle faces down.
pub(crate) fn upward_area([a, b, c]: [[f32; 3]; 3]) -> f32 {
    ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
}

pub(crate) fn chunk_at(point: [f64; 2]) -> Cell {
    point.map(|v| (v / CHUNK).floor() as i32)
}

/// The chunks of instances that an extent touches.
pub(crate) fn chunks_under([min, max]: Extent) -> CellRect {
    // Plain division would round the last number below 0 up into chunk 0.
    let [min, max] = [min, max].map(|corner| corner.map(|v| v.div_euclid(CHUNK) as i32));
    CellRect::new(min, max)
}

/// All the points of some chunks of instances.
pub(crate) fn extent_of_chunks(chunks: CellRect) -> Extent {
    let corner = |at: Cell| at.map(|c| f64::from(c) * CHUNK);
    [corner(chunks.min()), corner(chunks.max().map(|c| c + 1))]
}

/// The extent round the corners of another, once each has gone through `map`.
pub(crate) fn mapped([min, max]: Extent, map: impl Fn([f64; 3]) -> [f64; 3]) -> Extent {
    let corners = [min, [max[0], min[1]], [min[0], max[1]], max].map(|[x, z]| map([x, 0.0, z]));
    [f64::min, f64::max]
        .map(|pick| [0, 2].map(|i| corners.iter().fold(corners[0][i], |a, b| pick(a, b[i]))))
}

pub(crate) fn extent_of_cells(layer: &Layer, cells: CellRect) -> Extent {
    let local = [cells.min(), cells.max().map(|c| c + 1)]
        .map(|at| at.map(|c| f64::from(c) * layer.grid().pitch()));
    mapped(local, |point| layer.grid().transform().shifted(point).origin())
}

pub(crate) fn extent_of_cuboid(Cuboid { transform, size, .. }: &Cuboid) -> Extent {
    let local = [-0.5, 0.5].map(|side| [size[0], size[2]].map(|size| side * f64::from(size)));
    mapped(local, |point| transform.shifted(point).origin())
}

pub(crate) fn extent_of_part(part: &Part) -> Extent {
    extent_of_mesh(&part.transform, &part.mesh)
}

pub(crate) fn extent_of_mesh(place: &hf_grid::Transform, mesh: &hf_synth::Mesh) -> Extent {
    let own = around(mesh.positions.iter().copied().map(in_plan));
    mapped(own, |point| place.shifted(point).origin())
}
