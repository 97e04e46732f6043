use crate::{CellRect, CellSet, Raster};

/// The cells of one layer of a drawing: a picture, some text, or a map from another editor.
///
/// ```
/// let plan = hf_grid::FloorPlan::from_text("hut", "##.\n #\n")?;
/// assert_eq!(plan.cells.iter().collect::<Vec<_>>(), [[0, 0], [1, 0], [1, 1]]);
/// # Ok::<(), hf_grid::PlanError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloorPlan {
    /// The layer's name in its file.
    pub name: String,
    /// The cells that are floor.
    pub cells: CellSet,
    /// All that the drawing covers, floor or not.
    pub bounds: CellRect,
}

/// A character that has no meaning in a plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {} has {mark:?} in column {}; use # for floor and . for none", at[1] + 1, at[0] + 1)]
pub struct PlanError {
    mark: char,
    at: [i32; 2],
}

impl FloorPlan {
    /// A plan with no floor yet.
    pub fn new(name: impl Into<String>, bounds: CellRect) -> Self {
        Self { name: name.into(), cells: CellSet::new(), bounds }
    }

    /// Takes the pixels below half of the full scale as floor.
    pub fn from_image(name: impl Into<String>, brightness: &Raster) -> Self {
        let (middle, pixels) = (brightness.full_scale().unwrap_or(1.0) / 2.0, brightness.pixels());
        let dark = pixels.cells().zip(brightness.values()).filter(|pair| *pair.1 < middle);
        Self { cells: dark.map(|pair| pair.0).collect(), ..Self::new(name, pixels) }
    }

    /// Takes lines of `#` for floor, and `.` or a space for none. Fails at any other character.
    pub fn from_text(name: impl Into<String>, text: &str) -> Result<Self, PlanError> {
        let mut plan = Self::new(name, [0, 0].into());
        for (z, row) in (0..i32::MAX).zip(text.lines()) {
            for (x, mark) in (0..i32::MAX).zip(row.trim_end().chars()) {
                if !matches!(mark, '#' | '.' | ' ') {
                    return Err(PlanError { mark, at: [x, z] });
                }
                plan.cells.set([x, z], mark == '#');
                plan.bounds = plan.bounds.union([x, z].into());
            }
        }
        Ok(plan)
    }
}
