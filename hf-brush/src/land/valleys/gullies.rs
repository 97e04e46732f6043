//! Halves the spacing of a part of the land, and cuts the gullies that now fit. Water runs only a few
//! samples, as in Schott and others (2024), so a part needs only a narrow rim round it.

use fearless_simd::{Level, dispatch};
use hf_grid::{CellRect, SampleGrid};

use super::{Valleys, noise};
use crate::land::Lattice;
use crate::land::drainage::{OUTLET, favour, higher, scrambled};

const ROUNDS: u32 = 3;
/// The samples that water runs in each round.
const RUN: u32 = 5;
/// How far a result reaches. In each round, finding the ways and widening the cuts take a sample too.
const RIM: u32 = ROUNDS * (RUN + 2);

pub(super) struct Window {
    pub samples: CellRect,
    pub heights: Vec<f32>,
    pub design: Vec<f32>,
}

/// `coarser` gives any samples at twice the spacing.
pub(super) fn refine(
    settings: Valleys,
    spacing: [f32; 2],
    samples: CellRect,
    coarser: impl FnOnce(CellRect) -> Window,
) -> Window {
    let padded = samples.grown(RIM);
    let coarse = coarser(padded.chunks(2).grown(2));
    let [width, depth] = padded.size();
    let lattice = Lattice { width, depth, spacing };
    let mut heights = doubled(&coarse.heights, coarse.samples, padded);
    cut(settings, lattice, padded, &mut heights);
    let heights = crate::block::rows(samples, padded).flat_map(|row| &heights[row]).copied();
    let design = doubled(&coarse.design, coarse.samples, samples);
    Window { samples, heights: heights.collect(), design }
}

/// Keeps the values, and puts others between them on a Catmull-Rom spline.
fn doubled(values: &[f32], from: CellRect, to: CellRect) -> Vec<f32> {
    let between = |[a, b, c, d]: [f32; 4]| (b + c) * 0.5 + ((b - a) + (c - d)) * 0.0625;
    let (stride, mut row) = (from.size()[0], Vec::new());
    let mut out = Vec::with_capacity(to.area() as usize);
    for z in to.min()[1]..=to.max()[1] {
        let line = |offset| &values[from.index([from.min()[0], (z >> 1) + offset])..][..stride];
        row.clear();
        match (z & 1, [-1, 0, 1, 2].map(line)) {
            (0, [_, own, ..]) => row.extend_from_slice(own),
            (_, [a, b, c, d]) => row.extend((0..stride).map(|x| between([a[x], b[x], c[x], d[x]]))),
        }
        out.extend((to.min()[0]..=to.max()[0]).map(|x| {
            let at = ((x >> 1) - from.min()[0]) as usize;
            if x & 1 == 0 {
                row[at]
            } else {
                between([row[at - 1], row[at], row[at + 1], row[at + 2]])
            }
        }));
    }
    out
}

fn cut(settings: Valleys, lattice: Lattice, samples: CellRect, heights: &mut [f32]) {
    let count = lattice.count();
    let mut grain = vec![0.0; count];
    let bumps = noise(settings.seed, 3.3, 1).fill(SampleGrid::default(), samples, &mut grain);
    bumps.expect("it has a value for each sample");
    let depth = settings.strength.min(1.0) * (1.0 - settings.diffusion);
    let sea = settings.sea.unwrap_or(f32::NEG_INFINITY);
    let (mut links, mut flows, mut next) =
        (vec![[0.0; 2]; count], vec![1.0; count], vec![1.0; count]);
    let mut ways = vec![0.0; count];
    for _ in 0..ROUNDS {
        find_links(settings, lattice, samples, heights, &mut links);
        ways.iter_mut().zip(&links).for_each(|(way, link)| *way = link[0]);
        for _ in 0..RUN {
            gather(lattice, &ways, &flows, &mut next);
            std::mem::swap(&mut flows, &mut next);
        }
        dispatch!(Level::new(), _simd => {
            let inputs = links.iter().zip(&flows).zip(&grain);
            for (sunk, ((&[_, drop], flow), grain)) in next.iter_mut().zip(inputs) {
                // A stream sinks towards its receiver. The ribs between streams rise by about as much.
                let power = flow.sqrt() * (1.0 + 0.5 * grain);
                *sunk = depth * drop * (power - 1.8) / (power + 2.0);
            }
        });
        for (height, sunk) in heights.iter_mut().zip(lattice.diffused(&next, |_| 0.8)) {
            *height = if *height < sea { *height } else { higher(*height - sunk, sea) };
        }
        // The rim is never gathered into, so it must not keep a cut for a flow.
        next.fill(1.0);
    }
}

/// For each sample, its way as a number, and the drop along that.
fn find_links(
    settings: Valleys,
    lattice: Lattice,
    samples: CellRect,
    heights: &[f32],
    links: &mut [[f32; 2]],
) {
    let (per_metre, [left, top]) = (lattice.distances().map(f32::recip), samples.min());
    lattice.fill_inside(links, |z, links| {
        let salt = settings.seed.at([0, top + z as i32]).bits() as u32;
        dispatch!(Level::new(), _simd => {
            let (own, around) = lattice.stencil(heights, z);
            let links = &mut links[..own.len()];
            for x in 0..own.len() {
                let dice = scrambled(salt.wrapping_add_signed(left).wrapping_add(x as u32));
                let (mut steepest, mut chosen, mut its_drop) = (0.0, f32::from(OUTLET), 0.0);
                for way in 0..8 {
                    let drop = own[x] - around[way][x];
                    let slope = drop * per_metre[way] * favour(dice, way);
                    chosen = if slope > steepest { way as f32 } else { chosen };
                    its_drop = if slope > steepest { drop } else { its_drop };
                    steepest = higher(slope, steepest);
                }
                links[x] = [chosen, its_drop];
            }
        });
    });
}

/// Moves the water on by one sample, and rains on each.
fn gather(lattice: Lattice, ways: &[f32], flows: &[f32], next: &mut [f32]) {
    lattice.fill_inside(next, |z, next| {
        dispatch!(Level::new(), _simd => {
            let ((own, ways), (_, flows)) = (lattice.stencil(ways, z), lattice.stencil(flows, z));
            let next = &mut next[..own.len()];
            for x in 0..own.len() {
                let mut sum = 1.0;
                for way in 0..8 {
                    let flow = flows[way][x];
                    sum += if ways[way][x] == (way ^ 1) as f32 { flow } else { 0.0 };
                }
                next[x] = sum;
            }
        });
    });
}
