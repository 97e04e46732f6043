use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use hf_io::Error;
use hf_level::{Problem, ProblemKind};

/// What a bake is doing. It prints as words for a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Applying a whole level's edits.
    Building,
    /// Meshing that level.
    Meshing,
    /// The coarse pass over a whole world that its valleys, rivers or filters need.
    Surveying,
    /// Finding the least and the greatest height of all regions.
    Measuring,
    /// Baking those regions.
    Regions,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Building => "Applying edits",
            Self::Meshing => "Meshing",
            Self::Surveying => "Surveying the land",
            Self::Measuring => "Measuring heights",
            Self::Regions => "Baking regions",
        })
    }
}

/// Hears how a bake goes, on any of its threads. `()` hears nothing.
pub trait Observer: Sync {
    /// How much of a stage is done, from 0 to 1. A `Break` cancels the bake, which then fails.
    fn progress(&self, _stage: Stage, _done: f32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Something is odd, but does not stop the bake.
    fn warning(&self, _warning: &Error) {}

    /// Another bake is writing to this folder, and this one is about to wait for it.
    fn waiting(&self, _folder: &Path) {}
}

impl Observer for () {}

pub(crate) fn cancelled() -> Error {
    Error::new(Problem::new("the bake was cancelled").with_kind(ProblemKind::Cancelled))
}
