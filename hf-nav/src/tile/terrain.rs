//! Reads a heightfield at the middle of each cell, which needs no triangles.

use hf_grid::quad_height;

use super::columns::Columns;
use super::{Areas, Window};
use crate::Agent;
use crate::ground::Ground;

/// The window's cells along one axis whose middles lie in one quad.
struct Run {
    /// Counted from the ground's first.
    quad: usize,
    cells: std::ops::Range<usize>,
}

/// The runs along an axis, and each cell's place in its quad.
fn runs(ground: &Ground, window: Window, axis: usize) -> (Vec<Run>, Vec<f32>) {
    let (origin, spacing) = (ground.grid.origin()[axis], ground.grid.spacing()[axis]);
    let quads = f64::from(ground.samples.min()[axis])..f64::from(ground.samples.max()[axis]);
    let (mut runs, mut within) = (Vec::<Run>::new(), Vec::with_capacity(window.side));
    for cell in 0..window.side {
        let middle = (window.first[axis] + cell as f64 + 0.5) * window.cell;
        let at = (middle - f64::from(origin)) / f64::from(spacing);
        let least = at.floor();
        within.push((at - least) as f32);
        if quads.contains(&least) {
            let quad = (least - quads.start) as usize;
            match runs.last_mut().filter(|run| run.quad == quad) {
                Some(run) => run.cells.end += 1,
                None => runs.push(Run { quad, cells: cell..cell + 1 }),
            }
        }
    }
    (runs, within)
}

pub(super) fn lay(agent: &Agent, ground: &Ground, areas: &mut Areas, columns: &mut Columns) {
    let window = columns.window;
    let [(along_x, us), (along_z, vs)] = [0, 1].map(|axis| runs(ground, window, axis));
    let palette: Vec<_> = ground.areas.iter().map(|area| areas.index(area)).collect();
    let (width, [dx, dz]) = (ground.samples.size()[0], ground.grid.spacing());
    let steepest = (agent.rise_per_cell() / agent.cell) as f32;
    let is_level =
        |x: f32, z: f32| (x / dx) * (x / dx) + (z / dz) * (z / dz) <= steepest * steepest;
    for (rows, run) in along_z.iter().flat_map(|rows| along_x.iter().map(move |run| (rows, run))) {
        let least = rows.quad * width + run.quad;
        if ground.holes.get(least) == Some(&true) {
            continue;
        }
        let corners = [least, least + 1, least + width, least + width + 1];
        let heights @ [h00, h10, h01, h11] = corners.map(|at| ground.heights[at]);
        let halves = [is_level(h11 - h01, h01 - h00), is_level(h10 - h00, h11 - h10)];
        let paint = corners.map(|at| palette[ground.paint.get(at).map_or(0, |&at| at.into())]);
        let is_plain = paint == [paint[0]; 4];
        for row in rows.cells.clone() {
            for column in run.cells.clone() {
                let [u, v] = [us[column], vs[row]];
                let y = quad_height(heights, [u, v]);
                let area = if is_plain { paint[0] } else { strongest(paint, [u, v]) };
                columns.add(row * window.side + column, [y, y], area, halves[usize::from(u >= v)]);
            }
        }
    }
}

/// The area that has most weight at a place in a quad. Borders so run across quads, and not in steps.
fn strongest(paint: [u16; 4], [u, v]: [f32; 2]) -> u16 {
    let weights = [(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v];
    let weight_of =
        |area: u16| (0..4).map(|at| if paint[at] == area { weights[at] } else { 0.0 }).sum::<f32>();
    let weighed = paint.map(|area| (weight_of(area), area));
    weighed.into_iter().fold(weighed[0], |best, next| if next.0 > best.0 { next } else { best }).1
}
