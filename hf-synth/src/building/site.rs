//! How a building meets the ground: its floor's height, its plinth steps and its door steps.

use std::cell::Cell as Flag;

use hf_grid::{Cell, WORLD_LIMIT};

use super::storey::Wall;
use super::{Side, StoreyPlan};
use crate::Problem;
use crate::kit::id::DOOR_STEPS;
use crate::kit::measures::{BURIED, Measures, THRESHOLD};
use crate::solid::TICKS_PER_METRE;

/// The ground is sampled this far apart, in ticks.
const SAMPLE: f64 = 5_000.0;
/// How far the plinth goes below the lowest sample.
const EMBED: f64 = 2_000.0;
const MAX_PLINTH_STEPS: f64 = 48.0;

/// How far from the plan's squares the ground is looked at, in ticks: out to the foot of the longest
/// door steps, or a sample beside a plinth.
pub(super) fn reach(size: &Measures) -> f64 {
    (size.half_core + THRESHOLD + size.tread * f64::from(DOOR_STEPS)).max(SAMPLE)
}

/// Even steps of at most a sample across a square, from its middle, and `beyond` more at each end.
fn across(size: &Measures, beyond: i32) -> impl Iterator<Item = f64> + use<> {
    let (half, steps) = (size.half, (size.half / SAMPLE).ceil());
    let last = steps as i32 + beyond;
    (-last..=last).map(move |index| f64::from(index) * half / steps)
}

pub(super) struct Site<'a> {
    size: &'a Measures,
    ground: &'a dyn Fn([f32; 2]) -> f32,
    /// The ground floor's height, in ticks: one riser over the highest ground under it.
    pub floor: f64,
    bad_sample: Flag<Option<([f32; 2], f32)>>,
}

impl<'a> Site<'a> {
    pub fn new(size: &'a Measures, plan: &StoreyPlan, ground: &'a dyn Fn([f32; 2]) -> f32) -> Self {
        let mut site = Self { size, ground, floor: 0.0, bad_sample: Flag::new(None) };
        let lattice = || across(size, 0);
        let under = |square| {
            lattice().flat_map(move |u| lattice().map(move |w| (square, u, w - size.half)))
        };
        let heights =
            plan.squares().flat_map(under).map(|(at, u, w)| site.height(at, Side::South, u, w));
        site.floor = heights.fold(f64::MIN, f64::max) + size.riser;
        site
    }

    /// The ground over the floor, at a point along and out of the wall on one side of a square.
    fn height(&self, square: Cell, side: Side, u: f64, w: f64) -> f64 {
        let (side_length, half) = (self.size.square, self.size.half);
        let point = [0, 1].map(|axis| {
            let [along, out] = [side.turned(1), side].map(|way| f64::from(way.step()[axis]));
            let ticks = f64::from(square[axis]) * side_length + half + along * u + out * (half + w);
            (ticks / TICKS_PER_METRE) as f32
        });
        let metres = (self.ground)(point);
        if metres.abs() <= WORLD_LIMIT {
            return crate::solid::ticks(metres) - self.floor;
        }
        self.bad_sample.set(Some((point, metres)));
        -self.floor
    }

    /// Fails if the ground has given anything but a height.
    pub fn check(&self) -> Result<(), Problem> {
        self.bad_sample.get().map_or(Ok(()), |(point, metres)| {
            Err(Problem::at("ground", format!("its height at {point:?} is {metres}")))
        })
    }

    /// How many plinth steps it takes to reach the ground all along a wall.
    pub fn plinth_steps(&self, wall: &Wall) -> Result<u32, Problem> {
        let points = across(self.size, 1).flat_map(|u| [0.0, SAMPLE].map(|w| (u, w)));
        let drop =
            points.map(|(u, w)| -self.height(wall.square, wall.side, u, w)).fold(0.0, f64::max);
        let steps = ((drop + EMBED) / self.size.footing).ceil();
        if steps > MAX_PLINTH_STEPS {
            let [drop, most] =
                [drop, MAX_PLINTH_STEPS * self.size.footing - EMBED].map(|t| t / TICKS_PER_METRE);
            return Err(Problem::at(
                "ground",
                format!(
                    "it lies {drop:.1} m under the floor beside square {:?}, and a plinth reaches {most:.1} m",
                    wall.square
                ),
            ));
        }
        Ok(steps as u32)
    }

    /// How many steps a door in this wall needs, or why none reach the ground.
    pub fn door_steps(&self, wall: &Wall) -> Result<u8, String> {
        let size = self.size;
        let height = |u, w| self.height(wall.square, wall.side, u, w);
        let foot = |count: u8| size.half_core + THRESHOLD + size.tread * f64::from(count);
        let fits = |&count: &u8| {
            let bottom = -size.riser * f64::from(count + 1);
            let corners = [-size.half, size.half]
                .map(|u| [height(u * 0.85, 0.0), height(u * 0.85, foot(count))]);
            height(0.0, if count == 0 { size.half_core } else { foot(count) }) >= bottom - 100.0
                && (count == 0 || corners.as_flattened().iter().all(|&y| y > bottom - BURIED))
        };
        (0..=DOOR_STEPS).find(fits).ok_or_else(|| {
            format!(
                "the ground before it lies {:.2} m under the floor, and {DOOR_STEPS} steps go down {:.2} m",
                -height(0.0, foot(DOOR_STEPS)) / TICKS_PER_METRE,
                size.riser * f64::from(DOOR_STEPS + 1) / TICKS_PER_METRE,
            )
        })
    }
}
