//! The terrain's edits in a form that says what each writes and reads, and can run in any window.

mod image;
mod lines;
mod outline;
mod probe;
mod region;
mod sheet;
mod step;

pub(crate) use image::{Image, Metres};
pub(crate) use lines::{Line, Source, all_lines, pad_name, push_lines};
pub(crate) use outline::Outline;
pub(crate) use probe::{Finding, LevelShape, Probe, ProbeKind, ShapeProbe, trace_step};
pub(crate) use region::{Region, TILE};
pub(crate) use sheet::{Channel, Sheet};
pub(crate) use step::{Effect, MakeSculpt, Step, Tool};

/// One line of the list, checked and ready to run: first its probe, and then its steps.
#[derive(Default)]
pub(crate) struct Op {
    pub probe: Option<Probe>,
    pub steps: Vec<Step>,
    /// Where a stroke has got to, so that a drag can go on from there.
    pub stroke: Option<hf_brush::Stroke>,
}

/// Hears progress. One type for all callers, so that the tools are compiled once.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(f32) -> std::ops::ControlFlow<()>;

pub(crate) fn unwatched(_: f32) -> std::ops::ControlFlow<()> {
    std::ops::ControlFlow::Continue(())
}
