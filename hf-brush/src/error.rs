use std::ops::RangeInclusive;

use hf_grid::{Cell, GridError, InvalidValue};

/// Why a tool refused to work. Nothing was changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BrushError {
    /// A setting was out of range.
    #[error(transparent)]
    Value(#[from] InvalidValue),
    /// The storage refused the change.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// A bucket had nothing to stop it.
    #[error("cell {0:?} is on open ground: enclose it, or give the bucket bounds")]
    OpenGround(Cell),
    /// A filter named a material, and the area had no weights to read it from.
    #[error("a material filter needs material weights: give them with `Area::with_materials`")]
    NoMaterials,
    /// The caller's [`crate::Progress`] asked to stop.
    #[error("the work was cancelled")]
    Cancelled,
    /// One call asked for too much work.
    #[error("{count} {what} are past the limit of {limit} for one call")]
    #[non_exhaustive]
    TooMuch {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        count: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// A stroke is past [`hf_grid::Limit::Stamps`].
    #[error("{count} stamps are past the limit of {limit} (`stamps`)")]
    TooManyStamps {
        /// How many it has.
        count: u64,
        /// How many it may have.
        limit: u64,
    },
}

pub(crate) fn report(
    progress: &mut impl hf_grid::Progress,
    done: usize,
    of: usize,
) -> Result<(), BrushError> {
    progress.report(done as f32 / of as f32).continue_value().ok_or(BrushError::Cancelled)
}

pub(crate) fn check_work(what: &'static str, count: u64, limit: u64) -> Result<(), BrushError> {
    if count > limit { Err(BrushError::TooMuch { what, count, limit }) } else { Ok(()) }
}

pub(crate) fn check_point(name: &'static str, point: [f32; 2]) -> Result<[f32; 2], InvalidValue> {
    Ok([InvalidValue::check_place(name, point[0])?, InvalidValue::check_place(name, point[1])?])
}

pub(crate) fn check_fraction(name: &'static str, value: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check(name, value, 0.0..=1.0, "")
}

pub(crate) fn check_angle(radians: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check("angle", radians, -1e4..=1e4, "radians")
}

/// Both ends must lie within `limits`, and the second must not be below the first.
pub(crate) fn check_range(
    names: [&'static str; 2],
    range: RangeInclusive<f32>,
    limits: RangeInclusive<f32>,
    unit: &'static str,
) -> Result<[f32; 2], InvalidValue> {
    let greatest = *limits.end();
    let least = InvalidValue::check(names[0], *range.start(), limits, unit)?;
    Ok([least, InvalidValue::check(names[1], *range.end(), least..=greatest, unit)?])
}
