mod doubt;
mod hints;
mod voids;

pub use doubt::RasterDoubt;
pub use hints::{HeightEncoding, RasterHints, SampleType};

use crate::{CellRect, CellSet, GridError, Heightfield, InvalidValue, SampleGrid};

/// One channel of an image, in its file's own units: a heightmap, a mask or a floor plan.
///
/// Column 0 is the least x, and row 0 the least z.
///
/// ```
/// let image = hf_grid::Raster::new(2, vec![0.0, 51.0, 102.0, 255.0], Some(255.0))?;
/// assert_eq!(image.size(), [2, 2]);
/// assert_eq!(image.interpolate([0.5, 1.0]), 178.5);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    width: usize,
    values: Vec<f32>,
    full_scale: Option<f32>,
    spacing: Option<[f32; 2]>,
    voids: CellSet,
    doubts: Vec<RasterDoubt>,
}

impl Raster {
    /// Takes whole rows of `width` values. An integer format has a `full_scale`, such as 255.
    /// Fails if there are no rows, or a value is not finite or is beyond [`crate::WORLD_LIMIT`].
    pub fn new(width: usize, values: Vec<f32>, full_scale: Option<f32>) -> Result<Self, GridError> {
        crate::HeightSlice::new(&values, width, SampleGrid::default())?;
        let check = |scale| InvalidValue::check("full scale", scale, 1.0..=f32::MAX, "");
        Ok(Self {
            width,
            values,
            full_scale: full_scale.map(check).transpose()?,
            spacing: None,
            voids: CellSet::new(),
            doubts: Vec::new(),
        })
    }

    /// Like [`Self::new`], but takes NaN as no data. Such a pixel becomes one of the
    /// [`voids`](Self::voids), with a value that carries on those round it. Fails if all are NaN.
    pub fn new_with_voids(
        width: usize,
        mut values: Vec<f32>,
        full_scale: Option<f32>,
    ) -> Result<Self, GridError> {
        let is_whole = !values.is_empty()
            && values.len().is_multiple_of(width)
            && values.len() as u64 <= crate::Limit::Pixels.ceiling();
        let last = is_whole.then(|| [width, values.len() / width].map(|count| count as i32 - 1));
        let voids = last.map(|last| voids::fill(&mut values, CellRect::new([0, 0], last)));
        Ok(Self { voids: voids.unwrap_or_default(), ..Self::new(width, values, full_scale)? })
    }

    /// Sets the metres between pixels, along x and z. Fails unless they are from 0.000001 to 1,000,000.
    pub fn with_spacing(self, metres: [f32; 2]) -> Result<Self, InvalidValue> {
        let [x, z] = metres.map(|step| InvalidValue::check("pixel size", step, 1e-6..=1e6, "m"));
        Ok(Self { spacing: Some([x?, z?]), ..self })
    }

    /// The metres between pixels, if the file has a true scale.
    pub fn spacing(&self) -> Option<[f32; 2]> {
        self.spacing
    }

    /// Records what the file left open, and how it was taken.
    pub fn with_doubts(self, doubts: Vec<RasterDoubt>) -> Self {
        Self { doubts, ..self }
    }

    /// What the file left open, for the user to be told.
    pub fn doubts(&self) -> &[RasterDoubt] {
        &self.doubts
    }

    /// The image as ground, with its first pixel at the origin and its own spacing, or else 1 m.
    /// `metres` are the heights of 0 and of its full scale, which is 1 for a float format.
    ///
    /// Fails if a height or the spacing is out of a heightfield's range.
    ///
    /// ```
    /// use hf_grid::{HeightSource, Raster};
    ///
    /// let image = Raster::new(2, vec![0.0, 51.0, 102.0, 255.0], Some(255.0))?;
    /// assert_eq!(image.to_heightfield([-10.0, 40.0])?.height([0, 1]), 10.0);
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn to_heightfield(&self, metres: [f32; 2]) -> Result<Heightfield, GridError> {
        let [low, high] = metres.map(f64::from);
        let per_unit = (high - low) / f64::from(self.full_scale.unwrap_or(1.0));
        let grid = SampleGrid::new([0.0; 2], self.spacing.unwrap_or([1.0; 2]))?;
        let mut ground = Heightfield::default().with_grid(grid).with_bounds(self.pixels());
        for (z, row) in (0..).zip(self.values.chunks(self.width)) {
            let heights: Vec<_> =
                row.iter().map(|&v| (low + f64::from(v) * per_unit) as f32).collect();
            ground.write(CellRect::new([0, z], [self.width as i32 - 1, z]), &heights)?;
        }
        Ok(ground)
    }

    /// The pixels that have no data.
    pub fn voids(&self) -> &CellSet {
        &self.voids
    }

    /// A value in it that files often use for no data without saying so: -32768, -32767 or -9999.
    pub fn likely_nodata(&self) -> Option<f32> {
        RasterDoubt::likely_nodata(&self.values)
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.values.len() / self.width]
    }

    /// Every pixel's column and row, as a rectangle.
    pub fn pixels(&self) -> CellRect {
        CellRect::new([0, 0], self.size().map(|count| count as i32 - 1))
    }

    /// The values, row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The least and the greatest value.
    pub fn extremes(&self) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], &v: &f32| {
            [if v < low { v } else { low }, if v > high { v } else { high }]
        };
        // Lanes that do not wait for each other vectorize.
        let (mut lows, mut highs) = ([self.values[0]; 8], [self.values[0]; 8]);
        let (vectors, rest) = self.values.as_chunks::<8>();
        for values in vectors {
            for lane in 0..8 {
                [lows[lane], highs[lane]] = widen([lows[lane], highs[lane]], &values[lane]);
            }
        }
        lows.iter().chain(&highs).chain(rest).fold([self.values[0]; 2], widen)
    }

    /// The greatest value that an integer format can hold. A float format has none.
    pub fn full_scale(&self) -> Option<f32> {
        self.full_scale
    }

    /// The value at a column and row that need not be whole. It is clamped to the image.
    pub fn interpolate(&self, at: [f64; 2]) -> f64 {
        let pixels = self.pixels();
        let [x, z] = [0, 1].map(|axis| at[axis].max(0.0).min(pixels.max()[axis].into()));
        let value = |dx, dz| f64::from(self.values[pixels.index([x as i32 + dx, z as i32 + dz])]);
        let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let row = |dz| mix(value(0, dz), value(1, dz), x.fract());
        mix(row(0), row(1), z.fract())
    }

    /// The value at a column and row of the image repeated without end.
    pub fn repeated(&self, pixel: crate::Cell) -> f32 {
        let [x, z] = [0, 1].map(|axis| pixel[axis].rem_euclid(self.size()[axis] as i32) as usize);
        self.values[z * self.width + x]
    }
}
