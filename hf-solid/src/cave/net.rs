//! Meshes a cave's field by surface nets (Gibson, 1998): a vertex in each cube that the wall passes
//! through, and a quad across each edge that it crosses.
//!
//! The samples are fixed to the world, and are worked out in blocks. So any window gives the same faces,
//! and leaving blocks out only closes the solid sooner.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::field::Field;
use crate::bounds::Bounds;
use crate::forms::Draft;
use crate::solid::snapped;
use crate::{Solid, Window};

/// The samples along one side of a block.
const BLOCK: f64 = 8.0;
/// The cosine of the sharpest angle that is shaded as a curve.
const CREASE: f64 = 0.4;

struct Samples {
    cell: f64,
    blocks: FxHashMap<[i64; 3], Vec<f32>>,
}

pub(super) fn mesh(field: &Field, window: Window) -> Solid {
    // A face's normals depend on the vertices two cubes away.
    let window = Bounds::column(window).grown(4.0 * field.cell);
    let mut near = BTreeMap::<[i64; 3], Vec<usize>>::new();
    for (index, lobe) in field.lobes.iter().enumerate() {
        let block = |point: DVec3| (point / (field.cell * BLOCK)).floor();
        let reach = field.reach_of(lobe);
        let (first, last) =
            (block(reach.min).max(block(window.min)), block(reach.max).min(block(window.max)));
        lattice(first, last).for_each(|at| near.entry(whole(at)).or_default().push(index));
    }
    let mut samples = Samples { cell: field.cell, blocks: FxHashMap::default() };
    for (&block, lobes) in &near {
        let values =
            samples_of(block).map(|at| field.at(samples.place(at), lobes) as f32).collect();
        samples.blocks.insert(block, values);
    }

    let (mut draft, mut vertices) = (Draft::default(), FxHashMap::default());
    for &block in near.keys() {
        let inside =
            samples_of(block).zip(&samples.blocks[&block]).filter(|(_, value)| **value < 0.0);
        for (sample, axis) in inside.flat_map(|(at, _)| (0..3).map(move |axis| (at, axis))) {
            let [along, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
            for (beyond, start) in [(sample + along, sample), (sample - along, sample - along)] {
                if samples.value(beyond) >= 0.0 {
                    let mut corners = [start - u - v, start - v, start, start - u].map(|cube| {
                        *vertices.entry(whole(cube)).or_insert_with(|| samples.vertex(cube))
                    });
                    if start != sample {
                        corners.reverse();
                    }
                    add_quad(&mut draft, corners, axis);
                }
            }
        }
    }
    draft.finish(Some(CREASE))
}

/// Samples, cubes and blocks are named by vectors of whole numbers. This makes a key of one.
fn whole(at: DVec3) -> [i64; 3] {
    at.to_array().map(|part| part as i64)
}

fn lattice(first: DVec3, last: DVec3) -> impl Iterator<Item = DVec3> {
    let (first, last) = (whole(first), whole(last));
    let along = move |axis: usize| (first[axis]..=last[axis]).map(|part| part as f64);
    along(2)
        .flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| DVec3::new(x, y, z))))
}

fn samples_of(block: [i64; 3]) -> impl Iterator<Item = DVec3> {
    let first = DVec3::from(block.map(|part| part as f64)) * BLOCK;
    lattice(first, first + (BLOCK - 1.0))
}

impl Samples {
    /// The lattice is off round numbers, so that a level floor does not lie in a plane of samples.
    fn place(&self, sample: DVec3) -> DVec3 {
        (sample + DVec3::new(0.317, 0.413, 0.271)) * self.cell
    }

    fn value(&self, sample: DVec3) -> f64 {
        let block = (sample / BLOCK).floor();
        let (values, at) = (self.blocks.get(&whole(block)), sample - block * BLOCK);
        values.map_or(self.cell, |all| all[((at.z * BLOCK + at.y) * BLOCK + at.x) as usize].into())
    }

    /// The mean of the points at which the wall crosses a cube's edges.
    fn vertex(&self, cube: DVec3) -> DVec3 {
        let (mut sum, mut count) = (DVec3::ZERO, 0.0);
        for from in lattice(cube, cube + 1.0) {
            for to in (0..3).filter(|&i| from[i] == cube[i]).map(|i| from + DVec3::AXES[i]) {
                let [here, there] = [from, to].map(|sample| self.value(sample));
                if (here < 0.0) != (there < 0.0) {
                    // Off the samples themselves, so that no two cubes have one vertex.
                    let share = (here / (here - there)).clamp(0.01, 0.99);
                    sum += self.place(from).lerp(self.place(to), share);
                    count += 1.0;
                }
            }
        }
        snapped(sum / count)
    }
}

/// The directions in which U and V grow on a face: those of the world's plane that it faces most. One
/// that faces a corner, where that would stretch by half, has those of the corner's diagonal.
fn texture_axes(normal: DVec3) -> [DVec3; 2] {
    let facing = normal.abs();
    if facing.max_element() < 0.7 {
        let diagonal = normal.signum().normalize();
        let right = DVec3::Y.cross(diagonal).normalize();
        return [right, right.cross(diagonal)];
    }
    match facing.max_position() {
        0 => [DVec3::Z, DVec3::NEG_Y],
        1 => [DVec3::X, DVec3::Z],
        _ => [DVec3::X, DVec3::NEG_Y],
    }
}

/// Divides it along its shorter diagonal.
fn add_quad(draft: &mut Draft, [a, b, c, d]: [DVec3; 4], axis: usize) {
    let halves = match a.distance_squared(c) <= b.distance_squared(d) {
        true => [[a, b, c], [a, c, d]],
        false => [[a, b, d], [b, c, d]],
    };
    for corners @ [a, b, c] in halves {
        let [right, down] = texture_axes((b - a).cross(c - a).normalize_or(DVec3::AXES[axis]));
        draft.triangle(corners, corners.map(|at| DVec2::new(at.dot(right), at.dot(down))));
    }
}
