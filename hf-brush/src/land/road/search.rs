//! A* over places and headings. Each way carries its own height, so it can leave the ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{RoadFinder, SLACK};
use crate::land::Lattice;
use crate::land::drainage::{higher, lower};

/// The steps that a road can take, in order round the compass.
#[rustfmt::skip]
const HEADINGS: [[i32; 2]; 16] = [
    [1, 0], [2, 1], [1, 1], [1, 2], [0, 1], [-1, 2], [-1, 1], [-2, 1],
    [-1, 0], [-2, -1], [-1, -1], [-1, -2], [0, -1], [1, -2], [1, -1], [2, -1],
];
/// What turning by none, one or two of those costs, in samples.
const TURNS: [f32; 3] = [0.0, 0.4, 1.6];
/// What each metre costs by which a leg ends off the ground.
const MISS: f32 = 500.0;
/// Overrating what is left finds a way that may be this much dearer than the best, and far sooner.
const HASTE: f32 = 1.25;
/// About what a metre of road costs while it winds up a slope.
const CLIMB: f32 = 1.5;
/// The ways that may pass one sample.
const KINDS: usize = 32;
/// In place of the estimate of a way that has gone on, so that no rival follows it.
const DONE: f32 = -1.0;
/// How many steps back a way looks to see that it does not run into itself.
const MEMORY: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Station {
    pub sample: usize,
    pub height: f32,
    /// None at the start of a road.
    pub heading: Option<u8>,
}

struct Node {
    station: Station,
    cost: f32,
    parent: u32,
}

pub(super) struct Search<'a> {
    finder: &'a RoadFinder,
    lattice: Lattice,
    /// The ground, or the least height of a deck where there is water.
    surface: Vec<f32>,
    is_wet: Vec<bool>,
    slopes: Vec<f32>,
    /// The metres of a step at each heading.
    lengths: [f32; 16],
}

impl<'a> Search<'a> {
    pub fn new(finder: &'a RoadFinder, lattice: Lattice, ground: &[f32], decks: &[f32]) -> Self {
        let surface = lattice.map_indices(|at| higher(ground[at], decks[at]));
        let is_wet = decks.iter().zip(ground).map(|(deck, ground)| deck > ground).collect();
        let lengths = HEADINGS.map(|step| {
            let [across, down] = [0, 1].map(|axis| step[axis] as f32 * lattice.spacing[axis]);
            (across * across + down * down).sqrt()
        });
        Self { finder, lattice, surface, is_wet, slopes: lattice.gradients(ground), lengths }
    }

    pub fn surface_at(&self, place: [f32; 2]) -> f32 {
        self.lattice.value_at(&self.surface, place)
    }

    pub fn start(&self, place: [f32; 2]) -> Station {
        Station {
            sample: self.lattice.nearest(place),
            height: self.surface_at(place),
            heading: None,
        }
    }

    fn cell(&self, sample: usize) -> [i32; 2] {
        [sample % self.lattice.width, sample / self.lattice.width].map(|c| c as i32)
    }

    /// Ways that agree in this are rivals, of which only the most promising goes on. Ways near the
    /// ground are told apart more finely than bridges and tunnels.
    fn key(&self, Station { sample, height, heading }: Station) -> usize {
        let (above, heading) = (height - self.surface[sample], usize::from(heading.unwrap_or(0)));
        let kind = match above {
            6.0.. => heading / 4,
            1.5.. => 8 + heading / 2,
            -1.5.. => 16 + heading / 2,
            -6.0.. => 24 + heading / 2,
            _ => 4 + heading / 4,
        };
        sample * KINDS + kind
    }

    /// The stations from one to the sample nearest a stop, with both.
    pub fn leg(&self, from: Station, stop: [f32; 2]) -> Vec<Station> {
        let (goal, grade) = (self.start(stop), higher(self.finder.grade * SLACK, 1e-3));
        if from.sample == goal.sample {
            return vec![from];
        }
        let guide = self.guide(goal.sample, grade);
        let estimate = |Station { sample, height, .. }: Station, cost: f32| {
            // A road that lags behind the ground has that much more to climb.
            let [own, ground] = [height, self.surface[sample]].map(|y| (goal.height - y).abs());
            let lag = higher(own - ground, 0.0);
            cost + HASTE * higher(guide[sample] + CLIMB * lag / grade, CLIMB * own / grade)
        };
        let mut nodes = vec![Node { station: from, cost: 0.0, parent: 0 }];
        let mut estimates = vec![f32::MAX; self.surface.len() * KINDS];
        // Costs are never negative, so their bits are in order too.
        let mut open = BinaryHeap::from([Reverse((0, 0u32))]);
        let mut best = (f32::INFINITY, 0);
        while let Some(Reverse((bits, at))) = open.pop() {
            let Node { station, cost, .. } = nodes[at as usize];
            let known = &mut estimates[self.key(station)];
            if f32::from_bits(bits) >= best.0 {
                break;
            } else if *known < f32::from_bits(bits) {
                continue;
            } else if self.meets_itself(&nodes, at) {
                *known = f32::MAX;
                continue;
            }
            *known = DONE;
            self.each_step(station, goal.height, |station, price| {
                let node = Node { station, cost: cost + price, parent: at };
                let (index, estimate) = (nodes.len() as u32, estimate(station, node.cost));
                let total = node.cost + MISS * (goal.height - station.height).abs();
                let known = &mut estimates[self.key(station)];
                if station.sample == goal.sample && total < best.0 {
                    best = (total, index);
                    nodes.push(node);
                } else if estimate < *known {
                    *known = estimate;
                    open.push(Reverse((estimate.to_bits(), index)));
                    nodes.push(node);
                }
            });
        }
        let mut stations: Vec<_> = ancestry(&nodes, best.1).collect();
        stations.reverse();
        stations
    }

    /// A guess at the cost from each sample to a goal, by Dijkstra's method. It lets a road turn
    /// freely, and charges a step that is too steep as the winding that would take its place.
    fn guide(&self, goal: usize, grade: f32) -> Vec<f32> {
        let mut costs = vec![f32::INFINITY; self.surface.len()];
        let structure = 1.0 + lower(self.finder.bridge[1], self.finder.tunnel[1]);
        let mut open = BinaryHeap::from([Reverse((0, goal))]);
        costs[goal] = 0.0;
        while let Some(Reverse((bits, from))) = open.pop() {
            if bits != costs[from].to_bits() {
                continue;
            }
            for (heading, length) in self.lengths.into_iter().enumerate() {
                let Some((sample, passed)) = self.step(from, heading) else { continue };
                let winding =
                    higher(length, (self.surface[sample] - self.surface[from]).abs() / grade);
                let is_wet = passed.iter().any(|&at| self.is_wet[at]);
                let on_ground = winding * self.finder.cost(0.0, self.slopes[sample], is_wet);
                let cost = costs[from] + lower(on_ground, length * structure);
                if cost < costs[sample] {
                    costs[sample] = cost;
                    open.push(Reverse((cost.to_bits(), sample)));
                }
            }
        }
        costs
    }

    /// Where a step leads, and the two samples that it passes between. For a short one, those are its ends.
    fn step(&self, from: usize, heading: usize) -> Option<(usize, [usize; 2])> {
        let ([x, z], [across, down]) = (self.cell(from), HEADINGS[heading]);
        let [width, depth] = self.lattice.size();
        let (column, row) = ((x + across) as usize, (z + down) as usize);
        (column < width && row < depth).then(|| {
            let passed = (z + down / 2) as usize * width + (x + across / 2) as usize;
            (row * width + column, [passed, from + row * width + column - passed])
        })
    }

    fn meets_itself(&self, nodes: &[Node], at: u32) -> bool {
        let own = nodes[at as usize].station.sample;
        ancestry(nodes, at).take(MEMORY).skip(5).any(|earlier| {
            let gap = own.abs_diff(earlier.sample);
            gap <= 1 || gap.abs_diff(self.lattice.width) <= 1
        })
    }

    /// Gives each station that can follow one, with what getting there costs. The road can make for
    /// the ground, stay level, or make for the height of its goal.
    fn each_step(&self, from: Station, goal: f32, mut take: impl FnMut(Station, f32)) {
        for turn in if from.heading.is_some() { -2..=2 } else { 0..=15i32 } {
            let heading = (i32::from(from.heading.unwrap_or(0)) + turn) as usize & 15;
            let Some((sample, passed)) = self.step(from.sample, heading) else { continue };
            let middle = self.surface[passed[0]].midpoint(self.surface[passed[1]]);
            let is_wet = self.is_wet[passed[0]] || self.is_wet[passed[1]];
            let length = self.lengths[heading];
            let bend = from.heading.map_or(0.0, |_| TURNS[turn.unsigned_abs() as usize]);
            let most = self.finder.grade * SLACK * length;
            let heights = [self.surface[sample], from.height, goal]
                .map(|aim| higher(lower(aim, from.height + most), from.height - most));
            for (_, &height) in
                heights.iter().enumerate().filter(|&(i, h)| !heights[..i].contains(h))
            {
                let cost = |above, is_wet| self.finder.cost(above, self.slopes[sample], is_wet);
                let on_the_way = cost(height.midpoint(from.height) - middle, is_wet);
                let at_the_end = cost(height - self.surface[sample], self.is_wet[sample]);
                let price = on_the_way.midpoint(at_the_end) * length + bend * self.lattice.pitch();
                take(Station { sample, height, heading: Some(heading as u8) }, price);
            }
        }
    }
}

/// A node's station, and those before it.
fn ancestry(nodes: &[Node], last: u32) -> impl Iterator<Item = Station> {
    let parent = |&at: &u32| (at > 0).then(|| nodes[at as usize].parent);
    std::iter::successors(Some(last), parent).map(|at| nodes[at as usize].station)
}
