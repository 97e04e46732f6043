//! Blurring, resampling and measuring the values on a lattice.

use fearless_simd::{Level, dispatch};
use hf_grid::{CellRect, Noise, SampleGrid};

use super::Lattice;
use super::drainage::lower;

/// The weights of four values in a row for a place between the middle two, on a Catmull-Rom spline.
fn cubic_weights(t: f32) -> [f32; 4] {
    let rest = 1.0 - t;
    let [before, after] = [-0.5 * t * rest * rest, -0.5 * t * t * rest];
    [before, rest - 2.0 * before + after, t - 2.0 * after + before, after]
}

impl Lattice {
    /// One over the same land with about half as many samples each way.
    pub(super) fn halved(&self) -> Self {
        let [width, depth] = self.size().map(|side| side / 2 + 1);
        let [across, down] = self.extent();
        Self { width, depth, spacing: [across / (width - 1) as f32, down / (depth - 1) as f32] }
    }

    /// A smooth surface through the values, at a column and a row that need not be whole.
    pub(super) fn cubic_at(&self, values: &[f32], place: [f32; 2]) -> f32 {
        let [(columns, across), (rows, down)] = [0, 1].map(|axis| {
            let last = self.size()[axis] - 1;
            let steps = place[axis].clamp(0.0, last as f32);
            let at = steps as usize;
            let indices = [at.saturating_sub(1), at, (at + 1).min(last), (at + 2).min(last)];
            (indices, cubic_weights(steps - at as f32))
        });
        let row = |z: usize| {
            let row = &values[z * self.width..][..self.width];
            (0..4).fold(0.0, |sum, i| sum + row[columns[i]] * across[i])
        };
        (0..4).fold(0.0, |sum, i| sum + row(rows[i]) * down[i])
    }

    /// Its columns and rows for each one of another lattice over the same land.
    pub(super) fn scale_to(&self, other: Self) -> [f32; 2] {
        [0, 1].map(|axis| (self.size()[axis] - 1) as f32 / (other.size()[axis] - 1) as f32)
    }

    /// The values on another lattice over the same land.
    pub(super) fn resampled(&self, values: &[f32], to: Self) -> Vec<f32> {
        let [across, down] = self.scale_to(to);
        to.map(|x, z| self.cubic_at(values, [x as f32 * across, z as f32 * down]))
    }

    /// Spreads each value like a bell, to about `metres` either way.
    pub(super) fn blurred(&self, values: &[f32], metres: f32) -> Vec<f32> {
        let [across, down] =
            self.spacing.map(|step| (metres / step / 2.0).round().max(1.0) as usize);
        let mut values = values.to_vec();
        for _ in 0..3 {
            values = self.box_down(&self.box_across(&values, across), down);
        }
        values
    }

    fn box_across(&self, values: &[f32], radius: usize) -> Vec<f32> {
        let (mut out, last, radius) =
            (vec![0.0; self.count()], self.width - 1, radius.min(self.width));
        self.fill_rows(&mut out, |z, out| {
            let value = |x: usize| f64::from(values[z * self.width + x.min(last)]);
            let mut sum = (0..radius).map(value).sum::<f64>() + value(0) * radius as f64;
            for (x, out) in out.iter_mut().enumerate() {
                sum += value(x + radius);
                *out = (sum / (2 * radius + 1) as f64) as f32;
                sum -= value(x.saturating_sub(radius));
            }
        });
        out
    }

    fn box_down(&self, values: &[f32], radius: usize) -> Vec<f32> {
        let (mut sums, radius) = (vec![0.0; self.width], radius.min(self.depth));
        let add = |sums: &mut [f64], z: usize, times: f64| {
            let row = &values[z.min(self.depth - 1) * self.width..];
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value) * times);
        };
        add(&mut sums, 0, radius as f64);
        (0..radius).for_each(|z| add(&mut sums, z, 1.0));
        let mut out = Vec::with_capacity(self.count());
        for z in 0..self.depth {
            add(&mut sums, z + radius, 1.0);
            out.extend(sums.iter().map(|sum| (sum / (2 * radius + 1) as f64) as f32));
            add(&mut sums, z.saturating_sub(radius), -1.0);
        }
        out
    }

    /// Moves each value inside the edge towards its neighbours' mean, by a share that is given for
    /// its index. The weights spread a point alike in all directions.
    pub(super) fn diffused(&self, values: &[f32], share: impl Fn(usize) -> f32 + Sync) -> Vec<f32> {
        let mut out = values.to_vec();
        self.fill_inside(&mut out, |z, out| {
            out.iter_mut().zip(z * self.width + 1..).for_each(|(out, index)| *out = share(index));
            dispatch!(Level::new(), _simd => {
                let (own, around) = self.stencil(values, z);
                let out = &mut out[..own.len()];
                for x in 0..own.len() {
                    let pair = |way: usize| (around[way][x] - own[x]) + (around[way + 1][x] - own[x]);
                    let pull = (pair(0) + pair(2)) * 0.2 + (pair(4) + pair(6)) * 0.05;
                    out[x] = own[x] + pull * out[x];
                }
            });
        });
        out
    }

    /// The rise per metre at each sample, between its neighbours.
    pub(super) fn gradients(&self, heights: &[f32]) -> Vec<f32> {
        self.map(|x, z| {
            let [west, east] = [x.saturating_sub(1), (x + 1).min(self.width - 1)];
            let [north, south] = [z.saturating_sub(1), (z + 1).min(self.depth - 1)];
            let across = (heights[z * self.width + east] - heights[z * self.width + west])
                / ((east - west) as f32 * self.spacing[0]);
            let down = (heights[south * self.width + x] - heights[north * self.width + x])
                / ((south - north) as f32 * self.spacing[1]);
            (across * across + down * down).sqrt()
        })
    }

    /// A noise at each sample, if the first lies at `origin`.
    pub(super) fn noise(&self, noise: Noise, origin: [f32; 2]) -> Vec<f32> {
        let mut values = vec![0.0; self.count()];
        let samples = CellRect::new([0, 0], self.size().map(|side| side as i32 - 1));
        if let Ok(grid) = SampleGrid::new(origin, self.spacing) {
            noise.fill(grid, samples, &mut values).expect("it has a value for each sample");
        }
        values
    }

    /// The metres from each sample to the nearest for which `is_target` holds, or infinity if there is
    /// none. It is exact, by the lower envelope of parabolas of Felzenszwalb and Huttenlocher (2012).
    pub fn distances_to(&self, is_target: impl Fn(usize) -> bool) -> Vec<f32> {
        let start = |index| if is_target(index) { 0.0 } else { f32::INFINITY };
        let mut metres: Vec<f32> = (0..self.count()).map(start).collect();
        let (width, [across, down]) = (self.width, self.spacing);
        for index in width..metres.len() {
            metres[index] = lower(metres[index], metres[index - width] + down);
        }
        for index in (width..metres.len()).rev() {
            metres[index - width] = lower(metres[index - width], metres[index] + down);
        }
        self.fill_rows(&mut metres, |_, row| {
            let place = |x: usize| x as f64 * f64::from(across);
            // Each parabola's place, its least value, and where it begins to be the lowest.
            let mut envelope: Vec<[f64; 3]> = Vec::new();
            for (x, &metres) in row.iter().enumerate().filter(|one| one.1.is_finite()) {
                let (at, least) = (place(x), f64::from(metres) * f64::from(metres));
                let crossing = |&[other, theirs, _]: &[f64; 3]| {
                    (least - theirs) / (2.0 * (at - other)) + (at + other) / 2.0
                };
                while envelope.pop_if(|last| crossing(last) <= last[2]).is_some() {}
                envelope.push([at, least, envelope.last().map_or(f64::NEG_INFINITY, crossing)]);
            }
            let mut nearest = 0;
            for (x, metres) in row.iter_mut().enumerate().filter(|_| !envelope.is_empty()) {
                while envelope.get(nearest + 1).is_some_and(|next| next[2] < place(x)) {
                    nearest += 1;
                }
                let [at, least, _] = envelope[nearest];
                *metres = (least + (place(x) - at) * (place(x) - at)).sqrt() as f32;
            }
        });
        metres
    }
}
