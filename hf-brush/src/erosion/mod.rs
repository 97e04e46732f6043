//! Erosion as steps on a grid. Each step reads one set of planes and writes another, so a result
//! depends on neither the order of the samples nor the number of threads.

mod hydraulic;
mod planes;
mod thermal;

pub use hydraulic::{Hydraulic, Runoff};
pub use thermal::Thermal;

use hf_grid::{CellRect, HeightTarget, InvalidValue};

use crate::error::report;
use crate::{BrushError, Progress, Volume};
use hydraulic::Flowing;
use planes::Planes;

/// An erosion that is under way, for spreading one over frames. It works on a copy of the ground,
/// and gives the same result however it is divided.
///
/// ```
/// use hf_brush::{Area, Thermal};
/// use hf_grid::Heightfield;
///
/// let mut ground = Heightfield::default();
/// ground.set([0, 0], 20.0)?;
/// let (mut at_once, area) = (ground.clone(), Area::circle([0.0, 0.0], 9.0)?);
/// let mut erosion = Thermal::default().begin(&ground, area)?.unwrap();
/// while !erosion.advance(7) {}
/// erosion.finish(&mut ground)?;
/// Thermal::default().apply(&mut at_once, area, ())?;
/// assert_eq!(ground, at_once);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
pub struct Erosion {
    planes: Planes,
    heights: Vec<f32>,
    /// Room for the heights after the next iteration.
    next: Vec<f32>,
    process: Process,
    done: u32,
    iterations: u32,
}

enum Process {
    Thermal(Thermal),
    Hydraulic(Box<Flowing>),
}

impl std::fmt::Debug for Erosion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Erosion").field("done", &self.done).finish_non_exhaustive()
    }
}

impl Erosion {
    fn new(planes: Planes, heights: Vec<f32>, process: Process, iterations: u32) -> Self {
        Self { next: planes.blank(), planes, heights, process, done: 0, iterations }
    }

    /// The samples that each iteration goes over.
    pub fn samples(&self) -> CellRect {
        self.planes.samples
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        self.done as f32 / self.iterations.max(1) as f32
    }

    /// Does up to this many iterations, and returns whether all are done.
    pub fn advance(&mut self, iterations: u32) -> bool {
        for _ in 0..iterations.min(self.iterations - self.done) {
            match &mut self.process {
                Process::Thermal(tool) => tool.iterate(&self.planes, &self.heights, &mut self.next),
                Process::Hydraulic(state) => {
                    state.iterate(&self.planes, &self.heights, &mut self.next)
                }
            }
            std::mem::swap(&mut self.heights, &mut self.next);
            self.done += 1;
        }
        self.done == self.iterations
    }

    /// Writes the heights as they are now into the ground that it began on. A hydraulic erosion also
    /// gives its maps.
    pub fn finish(
        self,
        ground: &mut (impl HeightTarget + ?Sized),
    ) -> Result<(Volume, Option<Runoff>), BrushError> {
        let volume = self.planes.write(ground, &self.heights)?;
        Ok(match &self.process {
            Process::Thermal(_) => (volume, None),
            Process::Hydraulic(state) => {
                (volume, Some(state.runoff(&self.planes, ground.grid(), volume)))
            }
        })
    }

    fn run(
        mut self,
        ground: &mut (impl HeightTarget + ?Sized),
        mut progress: impl Progress,
    ) -> Result<(Volume, Option<Runoff>), BrushError> {
        while self.done < self.iterations {
            self.advance(1);
            report(&mut progress, self.done as usize, self.iterations as usize)?;
        }
        self.finish(ground)
    }
}

fn check_iterations(iterations: u32) -> Result<u32, InvalidValue> {
    InvalidValue::check("iterations", iterations as f32, 0.0..=10_000.0, "").map(|_| iterations)
}

fn check_talus(radians: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check("talus angle", radians, 0.0..=1.57, "radians")
}
