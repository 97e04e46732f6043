use super::stage::Stage;
use super::{ValleyRelief, Valleys};
use crate::land::Lattice;

/// The first lattice has at least this many samples across the largest valleys.
const LEAST_ACROSS: f32 = 10.0;
/// No lattice is halved to fewer samples along a side.
const LEAST_SIDE: usize = 12;

/// A [`Valleys`] that is under way, for spreading one over frames. It gives the same result however
/// it is divided.
pub struct Carving {
    settings: Valleys,
    /// The design on each lattice that is still to come, with the finest first.
    finer: Vec<(Lattice, Vec<f32>)>,
    stage: Stage,
    /// The steps of single samples that are done, and all of them.
    work: [u64; 2],
}

impl std::fmt::Debug for Carving {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Carving").field("done", &self.share_done()).finish_non_exhaustive()
    }
}

impl Carving {
    pub(super) fn new(settings: Valleys, mut lattice: Lattice, mut design: Vec<f32>) -> Self {
        let size = settings.size_on(lattice);
        let (settings, mut finer) = (Valleys { size: Some(size), ..settings }, Vec::new());
        while settings.strength > 0.0
            && lattice.halved().pitch() * LEAST_ACROSS <= size
            && lattice.halved().size().iter().all(|&side| side >= LEAST_SIDE)
        {
            let coarse = lattice.resampled(&lattice.diffused(&design, |_| 1.0), lattice.halved());
            finer.push((lattice, std::mem::replace(&mut design, coarse)));
            lattice = lattice.halved();
        }
        let lattices = finer.iter().map(|one| one.0).chain([lattice]);
        let all = lattices.map(|one| one.count() as u64 * u64::from(Stage::steps_on(one, size)));
        Self {
            work: [0, all.sum()],
            stage: Stage::first(settings, lattice, design),
            settings,
            finer,
        }
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        (self.work[0] as f64 / self.work[1] as f64) as f32
    }

    /// Does one step, and returns whether all are done.
    pub fn advance(&mut self) -> bool {
        if !self.stage.is_done() {
            self.stage.step();
            self.work[0] += self.stage.lattice.count() as u64;
        } else if let Some((lattice, design)) = self.finer.pop() {
            self.stage = self.stage.refined(lattice, design);
        }
        self.stage.is_done() && self.finer.is_empty()
    }

    /// Does all that is left.
    pub fn finish(mut self) -> ValleyRelief {
        while !self.advance() {}
        let lattice = self.stage.lattice;
        let (design, heights) = self.stage.finish();
        ValleyRelief::new(self.settings, lattice, design, heights)
    }

    /// A quick, blurred likeness of the result, from the lattices of up to `samples` samples.
    pub fn draft(mut self, samples: usize) -> ValleyRelief {
        let larger = self.finer.iter().take_while(|one| one.0.count() > samples).count();
        let Some((lattice, design)) = self.finer.drain(..larger).next() else {
            return self.finish();
        };
        let settings = self.settings;
        let (coarse, changes) = self.finish().into_changes();
        let mut heights = coarse.resampled(&changes, lattice);
        heights.iter_mut().zip(&design).for_each(|(height, design)| *height += design);
        ValleyRelief::new(settings, lattice, design, heights)
    }
}
