//! The stages of routing that look only at a sample's neighbours, and so run a vector at a time.

use fearless_simd::{Level, dispatch};
use hf_grid::Seed;

use super::{OUTLET, PIT};
use crate::land::Lattice;

/// With wander, a slope counts for between this and this plus 15, by four bits of a hash.
const LEAST_FAVOUR: f32 = 14.0;

/// Gives each sample its steepest lower neighbour. The edge is left as it is.
pub(super) fn steepest_ways(
    lattice: Lattice,
    heights: &[f32],
    sea: f32,
    wander: Option<Seed>,
    ways: &mut [u8],
) {
    let per_metre = lattice.distances().map(f32::recip);
    lattice.fill_inside(ways, |z, ways| {
        let rows = || lattice.stencil(heights, z);
        match wander.map(|seed| seed.mix(z as u64).bits() as u32) {
            Some(salt) => dispatch!(Level::new(), _simd => {
                steepest_in_row::<true>(rows(), per_metre, sea, salt, ways)
            }),
            None => dispatch!(Level::new(), _simd => {
                steepest_in_row::<false>(rows(), per_metre, sea, 0, ways)
            }),
        }
    });
}

#[inline(always)]
fn steepest_in_row<const WANDERS: bool>(
    (own, around): (&[f32], [&[f32]; 8]),
    per_metre: [f32; 8],
    sea: f32,
    salt: u32,
    ways: &mut [u8],
) {
    let ways = &mut ways[..own.len()];
    for x in 0..own.len() {
        let dice = scrambled(salt.wrapping_add(x as u32));
        let (mut steepest, mut chosen) = (0.0, u32::from(PIT));
        for way in 0..8 {
            let mut slope = (own[x] - around[way][x]) * per_metre[way];
            if WANDERS {
                slope *= favour(dice, way);
            }
            chosen = if slope > steepest { way as u32 } else { chosen };
            steepest = if slope > steepest { slope } else { steepest };
        }
        ways[x] = if own[x] < sea { OUTLET } else { chosen as u8 };
    }
}

/// How much a sample with this hash likes one of its neighbours.
#[inline(always)]
pub(in crate::land) fn favour(dice: u32, way: usize) -> f32 {
    LEAST_FAVOUR + ((dice >> (4 * way)) & 15) as i32 as f32
}

/// A hash that needs only 32-bit lanes.
#[inline(always)]
pub(in crate::land) fn scrambled(number: u32) -> u32 {
    let mixed = (number ^ (number >> 16)).wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b);
    mixed ^ (mixed >> 14)
}

/// Counts the neighbours that drain to each sample.
pub(super) fn count_donors(lattice: Lattice, ways: &[u8], donors: &mut [u8]) {
    let offsets = lattice.offsets();
    lattice.fill_rows(donors, |z, donors| {
        let first = z * lattice.width;
        donors.fill(0);
        // A row may run over into the next, since nothing drains from the edge.
        dispatch!(Level::new(), _simd => {
            for (way, offset) in (0..).zip(offsets) {
                let start = first as isize - offset;
                let skipped = (-start).clamp(0, donors.len() as isize) as usize;
                let neighbours = ways.get(start.max(0) as usize..).unwrap_or_default();
                for (count, &theirs) in donors[skipped..].iter_mut().zip(neighbours) {
                    *count += u8::from(theirs == way);
                }
            }
        });
    });
}
