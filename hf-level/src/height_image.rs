use hf_grid::{Cell, CellRect, FileError, Raster, RasterDoubt};

/// An image of heights or weights that is read a window at a time, so that it need not fit in memory. A
/// [`Raster`] is one. Any thread may read it, for as long as a scene or a world has the edit.
///
/// Its values, and what it says of itself, must be those of the same file as a [`Raster`].
pub trait HeightImage: Send + Sync {
    /// The number of columns and of rows. Neither is 0.
    fn size(&self) -> [usize; 2];

    /// Replaces `out` with the values of some pixels, row by row. They lie inside the image, and are
    /// at most 2¹⁸. A pixel with no data has a value that carries on those round it.
    fn read(&self, pixels: CellRect, out: &mut Vec<f32>) -> Result<(), FileError>;

    /// The greatest value that an integer format can hold. A float format has none.
    fn full_scale(&self) -> Option<f32>;

    /// The metres between pixels, if the file has a true scale.
    fn spacing(&self) -> Option<[f32; 2]> {
        None
    }

    /// How many pixels have no data.
    fn void_count(&self) -> u64 {
        0
    }

    /// Whether a pixel has no data.
    fn is_void(&self, _pixel: Cell) -> bool {
        false
    }

    /// What the file left open, such as a value in it that often stands for no data.
    fn doubts(&self) -> Vec<RasterDoubt> {
        Vec::new()
    }
}

impl HeightImage for Raster {
    fn size(&self) -> [usize; 2] {
        self.size()
    }

    fn read(&self, pixels: CellRect, out: &mut Vec<f32>) -> Result<(), FileError> {
        let all = self.pixels();
        if all.union(pixels) != all {
            return Err("the pixels lie outside the image".into());
        }
        out.clear();
        for z in pixels.min()[1]..=pixels.max()[1] {
            out.extend(&self.values()[all.index([pixels.min()[0], z])..][..pixels.size()[0]]);
        }
        Ok(())
    }

    fn full_scale(&self) -> Option<f32> {
        self.full_scale()
    }

    fn spacing(&self) -> Option<[f32; 2]> {
        self.spacing()
    }

    fn void_count(&self) -> u64 {
        self.voids().len()
    }

    fn is_void(&self, pixel: Cell) -> bool {
        self.voids().contains(pixel)
    }

    fn doubts(&self) -> Vec<RasterDoubt> {
        let likely = self.likely_nodata().map(RasterDoubt::NoData);
        likely.into_iter().chain(self.doubts().iter().copied()).collect()
    }
}
