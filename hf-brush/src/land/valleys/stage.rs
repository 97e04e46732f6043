//! The balance of uplift and erosion on one lattice.
//!
//! The uplift at a sample is what the design has lost there, plus a multiple of what it has lost round
//! about. With the streams held fixed, the balance is then one implicit step from the lifted design.
//! Each step finds the streams on the last one's result, and so the network grows and settles.

use hf_grid::{Noise, Seed};

use super::{Valleys, noise};
use crate::land::drainage::{OUTLET, higher, lower};
use crate::land::{Drainage, Lattice, StreamPower};

/// That of the stream-power law, as measured in real rivers.
const EXPONENT: f32 = 0.45;
/// A stream that drains a square of the valleys' size would cut this many sizes times its slope.
const RATE: f32 = 3.0;
/// The uplift for each metre that is lost round about.
const UPLIFT: f32 = 7.0;
/// The share of the way to its goal that the uplift goes in a step. With more it would overshoot.
const UPLIFT_PACE: f32 = 0.1;

// The index under a seed of each noise.
const WARP: [u64; 2] = [1, 2];
const GRAIN: u64 = 3;
const ROCK: u64 = 4;
const SWELL: u64 = 5;

pub(super) struct Stage {
    pub settings: Valleys,
    pub size: f32,
    pub lattice: Lattice,
    pub design: Vec<f32>,
    pub heights: Vec<f32>,
    /// The height that the design has lost round about.
    pub losses: Vec<f32>,
    pub drainage: Drainage,
    /// The most that a sample with no stream may stand above its receiver, per metre.
    steepest: Vec<f32>,
    softness: Vec<f32>,
    law: StreamPower,
    next: Vec<f32>,
    steps_left: u32,
}

impl Stage {
    /// Coarse lattices are cheap, and decide where the great valleys run.
    pub fn steps_on(lattice: Lattice, size: f32) -> u32 {
        ((600.0 * lattice.pitch() / size) as u32).clamp(6, 40)
    }

    /// The first streams run over a swell, which gathers them. On the bare design they would run
    /// down each slope side by side.
    pub fn first(settings: Valleys, lattice: Lattice, design: Vec<f32>) -> Self {
        let size = settings.size_on(lattice);
        let swell = lattice.noise(noise(settings.seed.mix(SWELL), 0.8 * size, 3), [0.0; 2]);
        let slopes = lattice.blurred(&lattice.gradients(&design), size / 2.0);
        let heights = lattice.map_indices(|at| design[at] + 2.0 * size * slopes[at] * swell[at]);
        Self::new(settings, lattice, design, heights, vec![0.0; lattice.count()])
    }

    /// Carries the result over to a finer lattice.
    pub fn refined(&self, lattice: Lattice, design: Vec<f32>) -> Self {
        let heights = self.warped(lattice, &design, [4.0, 1.0], 1);
        let losses = self.lattice.resampled(&self.losses, lattice);
        Self::new(self.settings, lattice, design, heights, losses)
    }

    /// Lays what has changed over the design on a lattice, pushed about by a noise whose wavelength
    /// and amplitude are in samples. Otherwise every valley would keep to the grid's eight directions.
    pub fn warped(
        &self,
        to: Lattice,
        design: &[f32],
        [wavelength, amplitude]: [f32; 2],
        octaves: u32,
    ) -> Vec<f32> {
        let (from, seed) = (self.lattice, seed_of(self.settings, self.lattice));
        let push = |index| noise(seed.mix(index), wavelength * from.pitch(), octaves);
        let [east, south] = WARP.map(|index| to.noise(push(index), [0.0; 2]));
        let changes = from.map_indices(|at| self.heights[at] - self.design[at]);
        let [across, down] = from.scale_to(to);
        // The edge is never cut, so it must not be pushed inwards.
        let pushed = |line: f32, by: f32, lines: usize| {
            let room = lower(line, (lines - 1) as f32 - line) - 1.0;
            line + by * lower(amplitude, higher(room, 0.0))
        };
        to.map(|x, z| {
            let at = z * to.width + x;
            let column = pushed(x as f32 * across, east[at], from.width);
            let row = pushed(z as f32 * down, south[at], from.depth);
            let is_land = design[at] >= self.drainage.sea;
            design[at] + if is_land { from.cubic_at(&changes, [column, row]) } else { 0.0 }
        })
    }

    fn new(
        settings: Valleys,
        lattice: Lattice,
        design: Vec<f32>,
        heights: Vec<f32>,
        losses: Vec<f32>,
    ) -> Self {
        let (size, seed) = (settings.size_on(lattice), seed_of(settings, lattice));
        let mut drainage = Drainage::new(lattice).with_wander(seed);
        drainage.sea = settings.sea.unwrap_or(f32::NEG_INFINITY);
        let hillside = 0.15 * size * settings.diffusion;
        let rate = RATE * settings.strength * size / libm::powf(size * size, EXPONENT);
        let law = StreamPower::within(rate, EXPONENT, [hillside * hillside, 10.0 * size * size]);

        // Bumps as small as the lattice can show start its gullies.
        let grain = lattice.noise(noise(seed.mix(GRAIN), 3.0 * lattice.pitch(), 1), [0.0; 2]);
        let (slopes, bump) = (lattice.gradients(&heights), lattice.pitch() / 2.0);
        let heights = lattice.map_indices(|at| heights[at] + slopes[at] * grain[at] * bump);

        let softness = softness(settings, lattice, &heights, &grain);
        let (talus, slopes) = (libm::tanf(settings.talus), lattice.gradients(&design));
        let steepest =
            lattice.map_indices(|at| higher(1.2 * slopes[at], talus) / softness[at].sqrt());
        Self {
            settings,
            size,
            lattice,
            design,
            heights,
            losses,
            drainage,
            steepest,
            softness,
            law,
            next: vec![0.0; lattice.count()],
            steps_left: Self::steps_on(lattice, size),
        }
    }

    pub fn is_done(&self) -> bool {
        self.steps_left == 0
    }

    pub fn step(&mut self) {
        self.steps_left -= 1;
        self.weigh_losses();
        self.drainage.route_checked(&self.heights);
        let lifted = self.design.iter().zip(&self.losses).zip(&self.drainage.ways);
        for (next, ((design, lost), &way)) in self.next.iter_mut().zip(lifted) {
            *next = design + if way < OUTLET { UPLIFT * lost } else { 0.0 };
        }
        self.law.erode_checked(&self.drainage, &mut self.next, Some(&self.softness));
        self.slide();
        // Going only halfway keeps two streams from taking each other's water by turns.
        self.next.iter_mut().zip(&self.heights).for_each(|(new, old)| *new = (*new + old) / 2.0);
        // Streams carry off the soil that creeps into them.
        let creep = |at| self.settings.diffusion / (self.drainage.counts[at] as f32).sqrt();
        self.heights = self.lattice.diffused(&self.next, creep);
    }

    fn weigh_losses(&mut self) {
        let lattice = self.lattice;
        let lost = lattice.map_indices(|at| self.design[at] - self.heights[at]);
        let around = lattice.blurred(&lost, 0.45 * self.size);
        for (lost, goal) in self.losses.iter_mut().zip(around) {
            *lost += (higher(goal, 0.0) - *lost) * UPLIFT_PACE;
        }
    }

    /// Brings down what is too steep. Where water gathers, debris slides on a gentler slope, so even
    /// the steepest faces have gullies.
    fn slide(&mut self) {
        let (drainage, face) = (&self.drainage, 0.02 * self.size);
        let (per_count, distances) =
            (self.lattice.cell_area() / (face * face), self.lattice.distances());
        let most_rises = self.lattice.map_indices(|at| {
            let wetted = (1.0 + per_count * drainage.counts[at] as f32).sqrt().sqrt().sqrt();
            distances[usize::from(drainage.ways[at] & 7)] * self.steepest[at] / wetted
        });
        for (sample, receiver) in drainage.upstream() {
            let base = higher(self.next[receiver], drainage.sea);
            self.next[sample] = lower(self.next[sample], base + most_rises[sample]);
        }
    }
}

/// Each lattice has its own.
fn seed_of(settings: Valleys, lattice: Lattice) -> Seed {
    settings.seed.mix(lattice.count() as u64)
}

/// How readily each sample erodes, round 1. Rock lies in bodies, and in beds that those bend.
fn softness(settings: Valleys, lattice: Lattice, heights: &[f32], grain: &[f32]) -> Vec<f32> {
    let (size, seed) = (settings.size_on(lattice), settings.seed.mix(ROCK));
    let bodies = lattice.noise(noise(seed, size / 2.0, 4), [0.0; 2]);
    let beds: Noise = noise(seed.mix(ROCK), 1.0, 1);
    lattice.map_indices(|at| {
        let bed = beds.at([(heights[at] / size * 16.0 + bodies[at]).clamp(-1e6, 1e6), 0.5]);
        libm::exp2f(grain[at] + 4.0 * settings.hardness * (bodies[at] + settings.hardness * bed))
    })
}
