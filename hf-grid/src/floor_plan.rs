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
    /// How its cells lie among those of the file's other layers.
    pub grid: PlanGrid,
    /// How many storeys up it stands when the whole file is built.
    pub storey: i32,
    /// The name of a floor that it is one part of. The parts have the same grid and storey.
    pub floor: Option<String>,
    /// Whether its editor hides it.
    pub is_hidden: bool,
}

/// The size and the place of a plan's cells, where one file has several grids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanGrid {
    /// The side of a cell, where that of the file's usual cell is 1.
    pub cell: f32,
    /// Where the least corner of cell `[0, 0]` is, in cells.
    pub shift: [f32; 2],
}

impl Default for PlanGrid {
    fn default() -> Self {
        Self { cell: 1.0, shift: [0.0; 2] }
    }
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
        Self {
            name: name.into(),
            cells: CellSet::new(),
            bounds,
            grid: PlanGrid::default(),
            storey: 0,
            floor: None,
            is_hidden: false,
        }
    }

    /// The floors that a file's editor shows, each as the layers that are its parts.
    pub fn floors(layers: &[Self]) -> Vec<Vec<&Self>> {
        let mut floors: Vec<Vec<&Self>> = Vec::new();
        for layer in layers.iter().filter(|layer| !layer.is_hidden) {
            match floors
                .iter_mut()
                .find(|parts| layer.floor.is_some() && parts[0].floor == layer.floor)
            {
                Some(parts) => parts.push(layer),
                None => floors.push(vec![layer]),
            }
        }
        floors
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
