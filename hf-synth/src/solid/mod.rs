//! The surface of a union of convex pieces, as merged faces that meet vertex to vertex.
//!
//! Lengths here are in ticks of about 0.1 mm. Boxes have whole coordinates, so they meet exactly;
//! slanted pieces meet within [`NEAR`]. The steps are:
//!
//! 1. [`Pieces`] gathers convex pieces, and carves them.
//! 2. `visible` clips each face against the other pieces, leaving convex fragments.
//! 3. `outline` merges the fragments of each plane and owner, and keeps only the true corners.
//! 4. `triangulate` fills each outline without adding or dropping a vertex, and `slivers` mends the result.
//!
//! Where all pieces are boxes, `box_grid` takes the place of steps 2 and 3.
//!
//! Whether a point is a corner depends only on the pieces that touch it. So two chunks, meshed
//! apart, agree on the vertices of their border.

mod box_grid;
mod buckets;
mod cutter;
mod frame;
mod outline;
mod pieces;
mod polygon;
mod slivers;
mod surface;
mod triangulate;
mod vertices;
mod visible;

pub(crate) use cutter::parts_outside;
#[cfg(feature = "kit")]
pub(crate) use frame::TICKS_PER_METRE;
pub(crate) use frame::{Bounds, Frame, Space, ticks};
pub(crate) use pieces::{Label, Pieces};
pub(crate) use polygon::Plane;
pub(crate) use surface::Surfacer;

/// Ticks within which a point is on a plane or a line: far above rounding error, and far below any
/// feature.
pub(crate) const NEAR: f64 = 1e-4;

/// A whole-number name for a coordinate, the same for values that differ by rounding error.
/// The odd offset keeps round fractions away from the steps.
fn quantize(ticks: f64) -> i64 {
    // Without SSE4.1, `floor` is a call.
    let (steps, towards_zero) = (steps(ticks), steps(ticks) as i64);
    towards_zero.saturating_sub(i64::from(steps < towards_zero as f64))
}

fn steps(ticks: f64) -> f64 {
    ticks * STEPS_PER_TICK + 0.463_647_609
}

/// Like [`quantize`], also for values that rounding error has put on both sides of a step.
#[derive(Debug, Default)]
struct Quantizer {
    /// For each step that a value has been close to, the name that this got.
    close_calls: rustc_hash::FxHashMap<i64, i64>,
}

impl Quantizer {
    #[inline]
    fn name(&mut self, ticks: f64) -> i64 {
        let (name, steps) = (quantize(ticks), steps(ticks));
        let past = steps - name as f64;
        if (past - 0.5).abs() < 0.5 - NEAR * STEPS_PER_TICK {
            return name;
        }
        self.close_call(name + i64::from(past > 0.5), name)
    }

    #[cold]
    fn close_call(&mut self, step: i64, name: i64) -> i64 {
        *self.close_calls.entry(step).or_insert(name)
    }
}

const STEPS_PER_TICK: f64 = 256.0;

/// A point without its rounding error, so that every chunk writes it alike.
fn settled(point: glam::DVec3) -> glam::DVec3 {
    point.map(|ticks| quantize(ticks) as f64 / STEPS_PER_TICK)
}

#[test]
fn values_on_both_sides_of_a_step_get_one_name() {
    let (step, mut quantizer) = ((1000.0 - steps(0.0)) / STEPS_PER_TICK, Quantizer::default());
    assert_ne!(quantize(step - 1e-9), quantize(step + 1e-9));
    assert_eq!(quantizer.name(step - 1e-9), quantizer.name(step + 1e-9));
}
