//! What the readers of other editors' maps share: layers that come as rectangles of numbers.

use hf_grid::{Cell, CellRect, FloorPlan, Layer, Limit, Limits};

use crate::Error;

/// Counts what the layers of one file have taken, so that many small ones cannot add up to too much.
pub(super) struct Budget {
    cells: u64,
    limits: Limits,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { cells: 0, limits }
    }

    /// The cells of a block that is about to be read.
    pub fn block(&mut self, corner: Cell, size: [u32; 2]) -> Result<CellRect, Error> {
        if size.contains(&0) {
            return Err(Error::new("its width and height must be above 0"));
        }
        let last = [0, 1].map(|axis| corner[axis].saturating_add_unsigned(size[axis] - 1));
        let cells = CellRect::new(corner, last);
        self.cells += cells.area();
        cells.check(u64::MAX).map_err(Error::new)?;
        crate::image::check_size(self.cells, 1, self.limits).map(|()| cells)
    }

    /// Fails if there is no room for one more.
    pub fn check_layers(&self, layers: &[FloorPlan]) -> Result<(), Error> {
        let past = || Error::past_limit("its layers are", Limit::Layers, self.limits);
        (!self.limits.is_passed(Limit::Layers, layers.len() + 1)).then_some(()).ok_or_else(past)
    }
}

/// Adds the cells of a block whose values are not 0.
pub(super) fn add_block(
    plan: &mut Option<FloorPlan>,
    name: &str,
    cells: CellRect,
    values: &[u32],
) -> Result<(), Error> {
    if values.len() as u64 != cells.area() {
        let [width, height] = cells.size();
        return Err(Error::new(format!("{} values are not {width} by {height}", values.len())));
    }
    let plan = plan.get_or_insert_with(|| FloorPlan::new(name, cells));
    plan.bounds = plan.bounds.union(cells);
    // Blocks that lie far apart make a plan that no edit could draw.
    plan.bounds.check(Layer::MAX_EDIT_CELLS).map_err(Error::new)?;
    for (cell, _) in cells.cells().zip(values).filter(|pair| *pair.1 != 0) {
        plan.cells.set(cell, true);
    }
    Ok(())
}

pub(super) fn json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_str(&crate::text::decode(bytes)?).map_err(|error| {
        let (text, place) =
            (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
        Error::new(text.trim_end_matches(&place))
            .at_position(error.line() as u64, error.column().max(1) as u64)
    })
}
