//! Gives a way out to the samples that have no lower neighbour.

use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use super::{PIT, Steps, higher};
use crate::land::Lattice;

/// The basin of all that already drains to an outlet.
const OPEN: u32 = 0;
const UNKNOWN: u32 = u32::MAX;
/// The ways to the neighbours that come later in a slice.
const ONWARD: [u8; 4] = [1, 3, 5, 7];

/// Where two basins meet: a sample, and the way to its neighbour in the other.
#[derive(Clone, Copy, Debug)]
struct Pass {
    height: f32,
    sample: u32,
    way: u8,
}

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Depressions {
    pits: Vec<u32>,
    queue: Vec<u32>,
    basins: Vec<u32>,
    lowest: FxHashMap<[u32; 2], Pass>,
    passes: Vec<Pass>,
    /// A forest of the basins that are joined so far.
    joined: Vec<u32>,
    /// For each basin, how many of the chosen passes it has left, and the XOR of their places.
    links: Vec<[u32; 2]>,
}

impl Depressions {
    /// Afterwards no way is a pit.
    pub fn drain(&mut self, lattice: Lattice, heights: &[f32], ways: &mut [u8]) {
        self.pits.clear();
        for (first, chunk) in (0..).step_by(64).zip(ways.chunks(64)) {
            if chunk.iter().fold(false, |any, &way| any | (way == PIT)) {
                self.pits.extend((first..).zip(chunk).filter(|at| *at.1 == PIT).map(|at| at.0));
            }
        }
        self.cross_flats(lattice, heights, ways);
        if !self.pits.is_empty() {
            self.label_basins(lattice, ways);
            self.find_passes(lattice, heights);
            self.choose_passes(lattice);
            self.spill(lattice, ways);
        }
    }

    /// Leads level ground to its nearest way out. Level ground with none keeps one pit.
    fn cross_flats(&mut self, lattice: Lattice, heights: &[f32], ways: &mut [u8]) {
        let (steps, queue) = (Steps::of(lattice), &mut self.queue);
        let level_with = |sample: usize| {
            let around = (0..8).map(move |way| (way, steps.follow(sample, way)));
            around.filter(move |&(_, other)| heights[other] == heights[sample])
        };
        let spread = |queue: &mut Vec<u32>, ways: &mut [u8]| {
            let mut next = 0;
            while let Some(&sample) = queue.get(next) {
                for (way, other) in level_with(sample as usize) {
                    if ways[other] == PIT {
                        ways[other] = way ^ 1;
                        queue.push(other as u32);
                    }
                }
                next += 1;
            }
            queue.clear();
        };
        // The rim is marked only once all of it is known, or it would creep across in slice order.
        let way_out = |&pit: &u32| {
            Some((pit, level_with(pit as usize).find(|&(_, other)| ways[other] != PIT)?.0))
        };
        let rim: Vec<_> = self.pits.iter().filter_map(way_out).collect();
        queue.clear();
        for (pit, way) in rim {
            ways[pit as usize] = way;
            queue.push(pit);
        }
        spread(queue, ways);
        self.pits.retain(|&pit| {
            let is_left = ways[pit as usize] == PIT;
            if is_left {
                ways[pit as usize] = 0;
                queue.push(pit);
                spread(queue, ways);
            }
            is_left
        });
        self.pits.iter().for_each(|&pit| ways[pit as usize] = PIT);
    }

    /// Numbers each sample by its pit, from 1.
    fn label_basins(&mut self, lattice: Lattice, ways: &[u8]) {
        let (steps, basins) = (Steps::of(lattice), &mut self.basins);
        basins.clear();
        basins.extend(ways.iter().map(|&way| if way < super::OUTLET { UNKNOWN } else { OPEN }));
        (1..).zip(&self.pits).for_each(|(basin, &pit)| basins[pit as usize] = basin);
        for start in 0..ways.len() {
            let mut sample = steps.follow(start, ways[start]);
            let mut basin = basins[sample];
            if basin == UNKNOWN {
                let first = sample;
                while basins[sample] == UNKNOWN {
                    sample = steps.follow(sample, ways[sample]);
                }
                (basin, sample) = (basins[sample], first);
                while basins[sample] == UNKNOWN {
                    basins[sample] = basin;
                    sample = steps.follow(sample, ways[sample]);
                }
            }
            basins[start] = basin;
        }
    }

    /// Lists the lowest pass between each two basins, from the lowest up.
    fn find_passes(&mut self, lattice: Lattice, heights: &[f32]) {
        const RUN: usize = 32;
        let (basins, lowest) = (&self.basins[..], &mut self.lowest);
        lowest.clear();
        // A row may run over into the next, since the edge is all one basin.
        for way in ONWARD {
            let offset = lattice.offsets()[usize::from(way)] as usize;
            let runs = basins.chunks(RUN).zip(basins[offset..].chunks(RUN));
            dispatch!(Level::new(), _simd => {
                for (first, (own, other)) in (0..).step_by(RUN).zip(runs) {
                    let pairs = own.iter().zip(other).enumerate();
                    let mut borders = pairs.fold(0u32, |bits, (i, (a, b))| bits | u32::from(a != b) << i);
                    while borders != 0 {
                        let i = borders.trailing_zeros() as usize;
                        borders &= borders - 1;
                        let height = higher(heights[first + i], heights[first + i + offset]);
                        let pass = Pass { height, sample: (first + i) as u32, way };
                        let between = [own[i].min(other[i]), own[i].max(other[i])];
                        let known = lowest.entry(between).or_insert(pass);
                        if height < known.height {
                            *known = pass;
                        }
                    }
                }
            });
        }
        self.passes.clear();
        self.passes.extend(lowest.values());
        self.passes.sort_unstable_by(|a, b| {
            a.height.total_cmp(&b.height).then((a.sample, a.way).cmp(&(b.sample, b.way)))
        });
    }

    /// Keeps the passes of the minimum spanning tree, by Kruskal's method.
    fn choose_passes(&mut self, lattice: Lattice) {
        let (steps, joined) = (Steps::of(lattice), &mut self.joined);
        joined.clear();
        joined.extend(0..=self.pits.len() as u32);
        self.passes.retain(|pass| {
            let [a, b] = pass.ends(steps).map(|end| root(joined, self.basins[end]));
            joined[a.max(b) as usize] = a.min(b);
            a != b
        });
    }

    /// Turns round the ways from each basin's pass down to its pit. A leaf of the tree has only one
    /// pass left, which must be its way out, so the leaves are taken off one by one.
    fn spill(&mut self, lattice: Lattice, ways: &mut [u8]) {
        let (steps, links) = (Steps::of(lattice), &mut self.links);
        links.clear();
        links.resize(self.pits.len() + 1, [0; 2]);
        for (place, pass) in (0..).zip(&self.passes) {
            for end in pass.ends(steps) {
                let [count, places] = &mut links[self.basins[end] as usize];
                (*count, *places) = (*count + 1, *places ^ place);
            }
        }
        for first in 1..links.len() {
            let mut basin = first;
            while let ([1, place], true) = (links[basin], basin != OPEN as usize) {
                let pass = self.passes[place as usize];
                let [first, second] = pass.ends(steps);
                let (mut sample, mut way, beyond) = match self.basins[first] as usize == basin {
                    true => (first, pass.way, second),
                    false => (second, pass.way ^ 1, first),
                };
                while let downhill @ 0..8 = std::mem::replace(&mut ways[sample], way) {
                    (sample, way) = (steps.follow(sample, downhill), downhill ^ 1);
                }
                links[basin] = [0; 2];
                basin = self.basins[beyond] as usize;
                links[basin] = [links[basin][0] - 1, links[basin][1] ^ place];
            }
        }
    }
}

impl Pass {
    fn ends(self, steps: Steps) -> [usize; 2] {
        [self.sample as usize, steps.follow(self.sample as usize, self.way)]
    }
}

fn root(joined: &mut [u32], mut basin: u32) -> u32 {
    while joined[basin as usize] != basin {
        joined[basin as usize] = joined[joined[basin as usize] as usize];
        basin = joined[basin as usize];
    }
    basin
}
