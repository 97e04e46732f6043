//! Where water goes: to the steepest of eight neighbours, and out of each depression by its lowest
//! pass. The stages are those of Cordonnier, Bovy and Braun (2019).

mod depressions;
mod descent;

use hf_grid::{InvalidValue, Seed};

use super::Lattice;
use crate::BrushError;
use depressions::Depressions;
pub(super) use descent::{favour, scrambled};

/// The ways of a sample that has no receiver. Those below are the eight neighbours.
pub(super) const OUTLET: u8 = 8;
const PIT: u8 = 9;

/// The tree that water follows from every sample to the edge or the sea. The value holds working
/// memory, so keep it from one routing to the next.
///
/// ```
/// use hf_brush::{Drainage, Lattice};
///
/// #[rustfmt::skip]
/// let heights = [
///     9.0, 9.0, 9.0, 9.0, 9.0,
///     9.0, 2.0, 5.0, 3.0, 1.0,
///     9.0, 9.0, 9.0, 9.0, 9.0,
/// ];
/// let mut drainage = Drainage::new(Lattice::new([5, 3], [10.0, 10.0])?);
/// drainage.route(&heights)?;
/// assert_eq!(drainage.receiver(6), Some(7)); // The hollow fills, and spills over the sill.
/// assert_eq!(drainage.water_levels(&heights)?[6], 5.0);
/// assert_eq!((drainage.flow(9), drainage.basins()[6]), (400.0, 9));
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drainage {
    pub(super) lattice: Lattice,
    pub(super) sea: f32,
    wander: Option<Seed>,
    /// For each sample, which neighbour its water goes to.
    pub(super) ways: Vec<u8>,
    /// Every sample, after all that drain through it.
    pub(super) order: Vec<u32>,
    /// The samples that drain through each, with itself.
    pub(super) counts: Vec<u32>,
    /// The neighbours that drain to each sample, and are not in the order yet.
    waiting: Vec<u8>,
    depressions: Depressions,
}

/// What to add to an index for each way. It has 16 places so that looking one up needs no check.
#[derive(Clone, Copy)]
pub(super) struct Steps([isize; 16]);

impl Steps {
    pub fn of(lattice: Lattice) -> Self {
        let mut steps = [0; 16];
        steps[..8].copy_from_slice(&lattice.offsets());
        Self(steps)
    }

    /// An outlet or a pit gives itself.
    #[inline(always)]
    pub fn follow(&self, sample: usize, way: u8) -> usize {
        sample.wrapping_add_signed(self.0[usize::from(way & 15)])
    }
}

impl Drainage {
    /// Until it is routed, every sample is an outlet.
    pub fn new(lattice: Lattice) -> Self {
        let count = lattice.count();
        Self {
            lattice,
            sea: f32::NEG_INFINITY,
            wander: None,
            ways: vec![OUTLET; count],
            order: (0..count as u32).collect(),
            counts: vec![1; count],
            waiting: vec![0; count],
            depressions: Depressions::default(),
        }
    }

    /// Makes all ground below this height an outlet, as the edge is. Fails beyond 10,000 km.
    pub fn with_sea(self, level: f32) -> Result<Self, InvalidValue> {
        Ok(Self { sea: InvalidValue::check_place("sea level", level)?, ..self })
    }

    /// Lets each sample prefer some of its lower neighbours by chance. Over many samples, water then
    /// follows the true slope, and not the nearest of the grid's eight directions.
    pub fn with_wander(self, seed: impl Into<Seed>) -> Self {
        Self { wander: Some(seed.into()), ..self }
    }

    /// Finds the way from every sample, and how much drains through it. Fails if `heights` does not
    /// fit the lattice, or one is beyond 10,000 km.
    pub fn route(&mut self, heights: &[f32]) -> Result<(), BrushError> {
        self.lattice.check_heights(heights)?;
        self.route_checked(heights);
        Ok(())
    }

    pub(super) fn route_checked(&mut self, heights: &[f32]) {
        descent::steepest_ways(self.lattice, heights, self.sea, self.wander, &mut self.ways);
        self.depressions.drain(self.lattice, heights, &mut self.ways);
        self.accumulate();
    }

    /// The sample that this one's water goes to, unless it is an outlet or outside the lattice.
    pub fn receiver(&self, sample: usize) -> Option<usize> {
        let way = usize::from(*self.ways.get(sample)?);
        Some(sample.wrapping_add_signed(*self.lattice.offsets().get(way)?))
    }

    /// The square metres that drain through a sample, with its own. Outside the lattice it is 0.
    pub fn flow(&self, sample: usize) -> f32 {
        self.counts.get(sample).map_or(0.0, |&count| count as f32 * self.lattice.cell_area())
    }

    /// For each sample, the outlet that it drains to.
    pub fn basins(&self) -> Vec<u32> {
        let mut outlets: Vec<u32> = (0..self.lattice.count() as u32).collect();
        self.upstream().for_each(|(sample, receiver)| outlets[sample] = outlets[receiver]);
        outlets
    }

    /// The heights with every depression filled to its brim, and the sea to its level. Where this is
    /// above the ground, there is a lake or the sea. Fails as [`Self::route`] does.
    pub fn water_levels(&self, heights: &[f32]) -> Result<Vec<f32>, BrushError> {
        self.lattice.check_heights(heights)?;
        Ok(self.levels(heights))
    }

    pub(super) fn levels(&self, heights: &[f32]) -> Vec<f32> {
        let mut levels: Vec<_> = heights.iter().map(|&height| higher(height, self.sea)).collect();
        for (sample, receiver) in self.upstream() {
            levels[sample] = higher(levels[sample], levels[receiver]);
        }
        levels
    }

    /// Each sample with its receiver, from the ridges down. An outlet is its own receiver.
    pub(super) fn downstream(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let steps = Steps::of(self.lattice);
        let samples = self.order.iter().map(|&sample| sample as usize);
        samples.map(move |sample| (sample, steps.follow(sample, self.ways[sample])))
    }

    /// The same, from the outlets up.
    pub(super) fn upstream(&self) -> impl Iterator<Item = (usize, usize)> {
        self.downstream().rev()
    }

    /// Sorts the samples and counts what drains through them. A sample joins the queue once all its
    /// donors have left it. That is done by arithmetic, since a branch would be guessed wrong so often.
    fn accumulate(&mut self) {
        descent::count_donors(self.lattice, &self.ways, &mut self.waiting);
        let (steps, count) = (Steps::of(self.lattice), self.lattice.count());
        self.counts.fill(1);
        self.order.resize(count + 1, 0);
        let (ways, order) = (&self.ways[..count], &mut self.order[..]);
        let (counts, waiting) = (&mut self.counts[..count], &mut self.waiting[..count]);
        let mut end = 0;
        for (sample, &donors) in waiting.iter().enumerate() {
            order[end] = sample as u32;
            end += usize::from(donors == 0);
        }
        for next in 0..count {
            let sample = order[next] as usize;
            if ways[sample] < OUTLET {
                let receiver = steps.follow(sample, ways[sample]);
                counts[receiver] += counts[sample];
                waiting[receiver] -= 1;
                order[end] = receiver as u32;
                end += usize::from(waiting[receiver] == 0);
            }
        }
        self.order.truncate(count);
    }
}

/// Unlike `f32::max`, it picks the same zero on every processor.
#[inline(always)]
pub(super) fn higher(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn lower(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
