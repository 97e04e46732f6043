use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch};

/// A setting that was outside its range, or not a number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be from {min} to {max}{}{unit}, got {value}", if unit.is_empty() { "" } else { " " })]
pub struct InvalidValue {
    name: &'static str,
    unit: &'static str,
    min: f32,
    max: f32,
    value: f32,
}

impl InvalidValue {
    /// Passes `value` through if it is in `range`. `unit` is empty for a plain number.
    ///
    /// ```
    /// let error = hf_grid::InvalidValue::check("radius", -1.0, 0.5..=8.0, "m").unwrap_err();
    /// assert_eq!(error.to_string(), "radius must be from 0.5 to 8 m, got -1");
    /// ```
    pub fn check(
        name: &'static str,
        value: f32,
        range: RangeInclusive<f32>,
        unit: &'static str,
    ) -> Result<f32, Self> {
        let (min, max) = (*range.start(), *range.end());
        if range.contains(&value) { Ok(value) } else { Err(Self { name, unit, min, max, value }) }
    }

    /// Like [`Self::check`] for a whole slice, with vector instructions.
    pub fn check_all(
        name: &'static str,
        values: &[f32],
        range: RangeInclusive<f32>,
        unit: &'static str,
    ) -> Result<(), Self> {
        let (min, max) = (*range.start(), *range.end());
        // A count has no early exit, so it vectorizes.
        let valid = dispatch!(Level::new(), _simd => {
            let mut valid = 0u32;
            for &value in values {
                valid = valid.wrapping_add(u32::from((value >= min) & (value <= max)));
            }
            valid
        });
        if valid as usize == values.len() {
            return Ok(());
        }
        values.iter().try_for_each(|&value| Self::check(name, value, min..=max, unit).map(drop))
    }

    /// Passes a coordinate or a height through if it is within [`crate::WORLD_LIMIT`].
    pub fn check_place(name: &'static str, value: f32) -> Result<f32, Self> {
        Self::check(name, value, -crate::WORLD_LIMIT..=crate::WORLD_LIMIT, "m")
    }

    /// The name of the setting.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Why storage refused a change. Nothing was changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A setting was out of range.
    #[error(transparent)]
    Value(#[from] InvalidValue),
    /// A cell lay beyond [`crate::CELL_LIMIT`].
    #[error("cell {0:?} is more than {limit} cells from the origin", limit = crate::CELL_LIMIT)]
    FarCell(crate::Cell),
    /// One call asked for too much.
    #[error("an area of {cells} cells is past the limit of {limit} for one edit{}", advice(*cells))]
    TooLarge {
        /// The size asked for.
        cells: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// A slice did not match the size given with it.
    #[error("expected {expected} samples, got {found}")]
    Length {
        /// Width times height.
        expected: u64,
        /// The slice's length.
        found: usize,
    },
    /// A basis was scaled, sheared or mirrored.
    #[error("the basis must be a rotation, without scale, shear or mirroring, got {0:?}")]
    Basis([[f32; 3]; 3]),
    /// A wall or an opening did not follow a grid line.
    #[error("{0:?} and {1:?} must be two corners on one grid line, sharing either x or z")]
    NotOnGridLine(crate::Cell, crate::Cell),
    /// A stack already held a layer of this name.
    #[error("there is already a layer named {0:?}")]
    RepeatedName(String),
}

fn advice(cells: u64) -> &'static str {
    if cells < crate::CellRect::WORLD.area() { "" } else { "; give the ground bounds" }
}
