//! A heightmap that is too large for memory, and is read from its temporary file a window at a time.

use std::sync::Arc;

use hf_grid::{
    Cell, CellRect, CellSet, FileError, HeightSlice, InvalidValue, RasterDoubt, SampleGrid,
};
use hf_level::HeightImage;

use super::samples::Grid;
use super::values::{BAND_VALUES, Room, Values, bands};
use super::voids;
use crate::Error;

/// The rows of a band, unless the image is very wide. A level reads windows of about this size.
const BAND_ROWS: usize = 64;

struct StoredImage {
    /// In bands of rows, each stored column by column, so that a window is one read in each band.
    values: Values,
    band_rows: usize,
    full_scale: Option<f32>,
    spacing: Option<[f32; 2]>,
    voids: CellSet,
    doubts: Vec<RasterDoubt>,
}

/// The same heights as [`Grid::into_raster`] gives, wherever the grid is kept.
pub(super) fn of(mut grid: Grid, room: &mut Room) -> Result<Arc<dyn HeightImage>, Error> {
    if grid.values.is_in_memory() {
        return Ok(Arc::new(grid.into_raster()?));
    }
    let has_voids = grid.check_for_data()?;
    let check = |step| InvalidValue::check("pixel size", step, 1e-6..=1e6, "m").map_err(Error::new);
    let spacing = grid.spacing()?;
    spacing.iter().flatten().try_for_each(|&step| check(step).map(drop))?;
    let Grid { mut values, full_scale, mut doubts, .. } = grid;
    let voids = if has_voids { voids::fill(&mut values, room)? } else { CellSet::new() };

    let [width, height] = values.size();
    let band_rows = (4 * BAND_VALUES / width).clamp(1, BAND_ROWS);
    let (mut by_rows, mut by_columns, mut likely_nodata) = (Vec::new(), Vec::new(), Vec::new());
    for rows in bands(height, band_rows) {
        by_rows.resize(rows.len() * width, 0.0);
        values.read(rows.start * width, &mut by_rows)?;
        HeightSlice::new(&by_rows, width, SampleGrid::default()).map_err(Error::new)?;
        likely_nodata.extend(RasterDoubt::likely_nodata(&by_rows));
        by_columns.clear();
        (0..width).for_each(|x| by_columns.extend(by_rows[x..].iter().step_by(width)));
        values.write(rows.start * width, &by_columns)?;
    }
    doubts.splice(..0, RasterDoubt::likely_nodata(&likely_nodata).map(RasterDoubt::NoData));
    Ok(Arc::new(StoredImage { values, band_rows, full_scale, spacing, voids, doubts }))
}

impl HeightImage for StoredImage {
    fn size(&self) -> [usize; 2] {
        self.values.size()
    }

    fn read(&self, pixels: CellRect, out: &mut Vec<f32>) -> Result<(), FileError> {
        let size @ [width, height] = self.size();
        let all = CellRect::new([0, 0], size.map(|count| count as i32 - 1));
        if all.union(pixels) != all {
            return Err("the pixels lie outside the image".into());
        }
        let ([left, top], [columns, rows]) = (pixels.min().map(|c| c as usize), pixels.size());
        let mut part = Vec::new();
        out.clear();
        for first in (top - top % self.band_rows..top + rows).step_by(self.band_rows) {
            let depth = self.band_rows.min(height - first);
            part.resize(columns * depth, 0.0);
            self.values.read(first * width + left * depth, &mut part)?;
            for z in first.max(top)..(first + depth).min(top + rows) {
                out.extend(part[z - first..].iter().step_by(depth));
            }
        }
        Ok(())
    }

    fn full_scale(&self) -> Option<f32> {
        self.full_scale
    }

    fn spacing(&self) -> Option<[f32; 2]> {
        self.spacing
    }

    fn void_count(&self) -> u64 {
        self.voids.len()
    }

    fn is_void(&self, pixel: Cell) -> bool {
        self.voids.contains(pixel)
    }

    fn doubts(&self) -> Vec<RasterDoubt> {
        self.doubts.clone()
    }
}
