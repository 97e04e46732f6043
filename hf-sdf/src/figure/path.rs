use std::ops::{Add, Mul};

use fearless_simd::{f32x8, prelude::*};
use glam::DVec2;

use super::chain::{Chain, Segment};
use crate::lanes::{Places, Rows, turned};
use crate::{Route, profile};

/// The radius, in widths, of the widest bend that is fully banked.
const FULLY_BANKED: f64 = 10.0;

/// A route in the world. Its stations are the ends of its segments.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub chain: Chain,
    pub half_width: f32,
    /// The height at each station.
    pub heights: Vec<f64>,
    /// The rise per metre to the right at each station.
    banks: Vec<f64>,
    /// The metres travelled at each station.
    travelled: Vec<f64>,
}

/// The surface along one segment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stretch {
    /// The height at the segment's start.
    pub height: f32,
    pub grade: f32,
    pub bank: f32,
    /// The route's ends, in metres along it from the segment's start.
    pub ends: [f32; 2],
}

impl Path {
    pub fn new(route: &Route, line: &[(DVec2, f64)]) -> Self {
        let chain = Chain::new(line.iter().map(|station| station.0));
        let mut heights: Vec<_> = line.iter().map(|station| station.1).collect();
        heights.resize(chain.segments.len() + 1, line[0].1);
        let (mut banks, mut travelled) = (vec![0.0; heights.len()], vec![0.0]);
        for (i, segment) in chain.segments.iter().enumerate() {
            travelled.push(travelled[i] + f64::from(segment.length));
        }
        let bank_between = |first: &Segment, second: &Segment| {
            let [before, after] = [first.turn, second.turn].map(crate::extent::wide);
            let run = f64::from(first.length + second.length).max(1e-9) / 2.0;
            let tightness = before.perp_dot(after) / run * FULLY_BANKED * f64::from(route.width);
            tightness.clamp(-1.0, 1.0) * f64::from(route.bank)
        };
        for (bank, pair) in banks[1..].iter_mut().zip(chain.segments.windows(2)) {
            *bank = bank_between(&pair[0], &pair[1]);
        }
        let gaps: Vec<_> = chain.segments.iter().map(|segment| segment.length.into()).collect();
        if chain.is_closed() {
            banks[0] = bank_between(&chain.segments[gaps.len() - 1], &chain.segments[0]);
            profile::round_loop(&mut banks, &gaps, |banks, gaps| {
                profile::smooth(banks, gaps, |_| false)
            });
        } else {
            profile::smooth(&mut banks, &gaps, |_| false);
        }
        Self { chain, half_width: route.width / 2.0, heights, banks, travelled }
    }

    /// The part from one station to a later one.
    pub fn part(&self, [first, last]: [usize; 2]) -> Self {
        Self {
            chain: Chain::new(self.chain.points().take(last + 1).skip(first)),
            half_width: self.half_width,
            heights: self.heights[first..=last].to_vec(),
            banks: self.banks[first..=last].to_vec(),
            travelled: self.travelled[first..=last]
                .iter()
                .map(|all| all - self.travelled[first])
                .collect(),
        }
    }

    pub fn gaps(&self) -> Vec<f64> {
        self.chain.segments.iter().map(|segment| segment.length.into()).collect()
    }

    #[inline(always)]
    pub fn stretch(&self, i: usize) -> Stretch {
        let (length, end) =
            (self.chain.segments[i].length, self.travelled[self.chain.segments.len()]);
        // A loop has no ends, unless it comes back at another height.
        let is_endless = self.chain.is_closed() && self.heights.first() == self.heights.last();
        let beyond = if is_endless { end } else { 0.0 };
        Stretch {
            height: self.heights[i] as f32,
            grade: (self.heights[i + 1] - self.heights[i]) as f32 / length.max(1e-6),
            bank: f32::midpoint(self.banks[i] as f32, self.banks[i + 1] as f32),
            ends: [-beyond, end + beyond].map(|metres| (metres - self.travelled[i]) as f32),
        }
    }

    /// The point halfway along.
    pub fn middle(&self) -> DVec2 {
        let half = self.travelled[self.chain.segments.len()] / 2.0;
        let index = self.travelled.partition_point(|&metres| metres < half).saturating_sub(1);
        let segment = &self.chain.segments[index];
        segment.start.move_towards(segment.end, half - self.travelled[index])
    }

    #[inline(always)]
    pub fn distances<S: Simd, const R: usize>(
        &self,
        simd: S,
        places: Places<R>,
        range: f32,
    ) -> Rows<S, R> {
        let mut rows = self.chain.distances(simd, places, range + self.half_width);
        for row in &mut rows {
            *row -= self.half_width;
        }
        rows
    }

    /// How much farther than the nearest a segment may be and still have a say, this far outside.
    #[inline(always)]
    pub fn margin<T: Mul<f32, Output = T> + Add<f32, Output = T>>(&self, outside: T) -> T {
        outside * 1.5 + self.half_width / 2.0
    }

    /// The route's height at places whose [`distances`](Self::distances) are known. Banking goes on
    /// for `banked` metres to each side.
    ///
    /// The nearest segment alone would leave a step wherever two stretches are equally near: inside
    /// each bend, and where the route crosses itself. So all that are nearly as near have a say.
    #[inline(never)]
    pub fn surface<S: Simd, const R: usize>(
        &self,
        simd: S,
        places: Places<R>,
        distances: &Rows<S, R>,
        banked: f32,
    ) -> Rows<S, R> {
        simd.vectorize(
            #[inline(always)]
            || self.average(simd, places, distances, banked),
        )
    }

    #[inline(always)]
    fn average<S: Simd, const R: usize>(
        &self,
        simd: S,
        places: Places<R>,
        distances: &Rows<S, R>,
        banked: f32,
    ) -> Rows<S, R> {
        let zero = f32x8::splat(simd, 0.0);
        let (mut limits, mut scales, mut farthest) = ([zero; R], [zero; R], zero);
        for row in 0..R {
            let margin = self.margin(distances[row].max(0.0));
            limits[row] = distances[row] + self.half_width + margin;
            scales[row] = margin.recip();
            farthest = farthest.max(limits[row]);
        }
        let (mut sums, mut totals) = ([zero; R], [zero; R]);
        for i in self.chain.near(places.extent(), farthest.reduce_max()) {
            let segment = &self.chain.segments[i];
            let length = segment.length.max(1e-6);
            let Stretch { height, grade, bank, ends: [first, last] } = self.stretch(i);
            let (x, zs) = places.offsets(simd, segment.start);
            for row in 0..R {
                let [along, across] = turned(x, zs[row], segment.turn);
                let distance = segment.squared_distance([along, across]).sqrt();
                let nearness = ((limits[row] - distance) * scales[row]).max(0.0);
                let say = nearness * nearness * nearness * length;
                // Each segment's grade goes on past its ends, so an even grade stays even.
                let rise = along.max(first).min(last) * grade;
                sums[row] += (rise + across.max(-banked).min(banked) * bank + height) * say;
                totals[row] += say;
            }
        }
        for (sum, total) in sums.iter_mut().zip(totals) {
            *sum /= total.max(f32::MIN_POSITIVE);
        }
        sums
    }
}
