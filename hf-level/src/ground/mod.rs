//! The terrain's edits in a form that says what each writes and reads, and can run in any window.

mod flatten;
mod image;
mod landmarks;
mod mask;
mod outline;
mod probe;
mod resample;
mod rim;
mod sample_set;
mod shore;
mod sparing;
mod step;
mod survey;
mod terrain;
mod tile_data;

pub(crate) use flatten::{FlatEdit, Source, building_of_pad, flatten, flatten_parts, pad_name};
pub(crate) use image::{Image, Metres};
pub(crate) use mask::{PlacedMask, pixels_of, read_mask};
pub(crate) use outline::Outline;
pub(crate) use probe::{Finding, LevelShape, Probe, ProbeKind, Role, ShapeProbe, height_at};
pub(crate) use rim::{OtherWaters, Overhang, RimPoint, overhangs, settle_breaches};
pub(crate) use sample_set::{SampleSet, TILE};
pub(crate) use shore::{Settled, ShoreProbe};
pub(crate) use sparing::Spared;
pub(crate) use step::{Effect, Step, Tool};
pub(crate) use survey::{
    DistanceRule, Findings, FoundShape, LandRules, Pick, Reading, RiverSearch, RoadSearch,
};
pub(crate) use survey::{Sampling, Sources, Survey, Surveying, Task};
pub use terrain::{Earthwork, Terrain};
pub(crate) use tile_data::{Channel, TileData};

/// One entry of the flattened list, checked and ready to run: first its probe, and then its steps.
#[derive(Default)]
pub(crate) struct Op {
    pub probe: Option<Probe>,
    pub steps: Vec<Step>,
    pub drag: Option<Drag>,
    /// For a building, the rectangle round it, which filters measure from.
    pub walls: Option<hf_sdf::Shape>,
}

impl Op {
    pub fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { steps: steps.into_iter().collect(), ..Self::default() }
    }
}

/// Where a stroke has got to, so that it can go on from there.
#[derive(Clone)]
pub(crate) struct Drag {
    pub stroke: hf_brush::Stroke,
    /// Of one sample, in the unit of the level's limit.
    pub cost: u64,
}

/// Hears progress. One type for all callers, so that the tools are compiled once.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(f32) -> std::ops::ControlFlow<()>;

pub(crate) fn unwatched(_: f32) -> std::ops::ControlFlow<()> {
    std::ops::ControlFlow::Continue(())
}
