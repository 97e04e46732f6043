//! Heights on their way out: resized, cut into tiles and encoded.

use hf_grid::{Cell, CellRect, HeightSource, Limits, Raster};

use crate::Error;
use crate::image::check_size;

/// A way to store heights. The 16-bit ones spread [`Heights::range`] over 0 to 65,535.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// 16-bit grey PNG.
    #[cfg(feature = "png")]
    Png16,
    /// 16-bit little-endian RAW.
    Raw16,
    /// Metres, as little-endian floats.
    Raw32,
    /// Metres, as an EXR's 32-bit channel `Y`.
    #[cfg(feature = "exr")]
    Exr32,
    /// Metres, as an EXR's 16-bit channel `Y`. Above 1,024 m its steps are a metre or more.
    #[cfg(feature = "exr")]
    Exr16,
}

/// A grid of heights in metres, to be written. Column 0 is the least x, and row 0 the least z.
///
/// ```
/// use hf_grid::{CellRect, Heightfield};
/// use hf_io::heightmap::{Format, Heights};
///
/// let ramp = Heightfield::from_pattern(|[x, _]| x as f32).with_bounds(CellRect::new([0, 0], [4, 2]));
/// let tiles = Heights::of(&ramp)?.tiles(3)?;
/// assert_eq!(tiles[1].1.range(), [0.0, 4.0]);
/// assert_eq!(tiles[1].1.encode(Format::Raw16)?[..6], [0, 128, 255, 191, 255, 255]);
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Heights {
    raster: Raster,
    origin: [f64; 2],
    spacing: [f64; 2],
    range: [f32; 2],
    limits: Limits,
}

impl Heights {
    /// All of a bounded ground. Fails past [`hf_grid::Limit::Pixels`].
    pub fn of(ground: &(impl HeightSource + ?Sized)) -> Result<Self, Error> {
        Self::of_part(ground, ground.bounds())
    }

    /// Some samples of any ground. Fails past [`hf_grid::Limit::Pixels`].
    pub fn of_part(
        ground: &(impl HeightSource + ?Sized),
        samples: CellRect,
    ) -> Result<Self, Error> {
        Self::of_part_with(ground, samples, Limits::default())
    }

    /// Like [`Self::of_part`], within `limits`, which then hold for resizing it too.
    pub fn of_part_with(
        ground: &(impl HeightSource + ?Sized),
        samples: CellRect,
        limits: Limits,
    ) -> Result<Self, Error> {
        let ([width, depth], grid, mut values) = (samples.size(), ground.grid(), Vec::new());
        check_size(width as u64, depth as u64, limits)?;
        ground.read(samples, &mut values);
        let raster = Raster::new(width, values, None).map_err(Error::new)?;
        let (origin, spacing) = (grid.position(samples.min()), grid.spacing().map(f64::from));
        Ok(Self { range: raster.extremes(), raster, origin, spacing, limits })
    }

    /// The heights, row by row.
    pub fn values(&self) -> &[f32] {
        self.raster.values()
    }

    /// The least and the greatest of them.
    pub fn extremes(&self) -> [f32; 2] {
        self.raster.extremes()
    }

    /// The x and z of the first sample, in metres.
    pub fn origin(&self) -> [f64; 2] {
        self.origin
    }

    /// The metres from the first sample to the last, along x and z.
    pub fn extent(&self) -> [f64; 2] {
        [0, 1].map(|axis| (self.size()[axis] - 1) as f64 * self.spacing[axis])
    }

    /// The columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.raster.size()
    }

    /// The metres between samples, along x and z.
    pub fn spacing(&self) -> [f64; 2] {
        self.spacing
    }

    /// The metres of a 16-bit file's 0 and 65,535: by default the least and the greatest height of the whole
    /// ground, for a tile too.
    pub fn range(&self) -> [f32; 2] {
        self.range
    }

    /// Sets [`Self::range`], from its ends in either order.
    pub fn with_range(self, [a, b]: [f32; 2]) -> Self {
        Self { range: if a <= b { [a, b] } else { [b, a] }, ..self }
    }

    /// Fails if a 16-bit file could not hold all the heights in [`Self::range`], and names the range that
    /// would.
    pub fn check_range(&self) -> Result<(), Error> {
        check_range(self.extremes(), self.range)
    }

    /// The same ground with another number of samples, at least 2 by 2. Corners keep their heights.
    pub fn resized(&self, size: [usize; 2]) -> Result<Self, Error> {
        let [width, depth] = size.map(|count| count.max(2));
        check_size(width as u64, depth as u64, self.limits)?;
        let steps =
            [0, 1].map(|axis| ((self.size()[axis] - 1) as f64, ([width, depth][axis] - 1) as f64));
        let place =
            |at: Cell| [0, 1].map(|axis| f64::from(at[axis]) * steps[axis].0 / steps[axis].1);
        let spacing = [0, 1].map(|axis| self.spacing[axis] * steps[axis].0 / steps[axis].1);
        let all = CellRect::new([0, 0], [width, depth].map(|count| count as i32 - 1));
        Ok(Self { spacing, ..self.sampled(all, |at| self.raster.interpolate(place(at)) as f32)? })
    }

    /// Squares of `side` samples, row by row, each with its column and row. Neighbours share an
    /// edge, and the last ones repeat the ground's edge to fill their square. Fails unless `side` is
    /// odd and at least 3.
    pub fn tiles(&self, side: usize) -> Result<Vec<(Cell, Self)>, Error> {
        check_size(side as u64, side as u64, self.limits)?;
        if side < 3 || side.is_multiple_of(2) {
            return Err(Error::new(format!(
                "a tile's side is an odd number from 3 up, such as 513, not {side}"
            )));
        }
        let (pixels, step) = (self.raster.pixels(), side as u32 - 1);
        let quads = CellRect::new([0, 0], pixels.max().map(|last| (last - 1).max(0)));
        let tile = |at| {
            let quads = CellRect::of_chunk(at, step);
            let samples = CellRect::new(quads.min(), quads.max().map(|c| c + 1));
            Ok((at, self.sampled(samples, |at| self.raster.values()[pixels.index(at)])?))
        };
        quads.chunks(step).cells().map(tile).collect()
    }

    /// Samples these points of a square lattice through the world's origin. `place` gives each one's
    /// column and row here.
    pub(super) fn on_lattice(
        &self,
        points: CellRect,
        spacing: f64,
        place: impl Fn(Cell) -> [f64; 2],
    ) -> Result<Self, Error> {
        check_size(points.size()[0] as u64, points.size()[1] as u64, self.limits)?;
        let sampled = self.sampled(points, |point| self.raster.interpolate(place(point)) as f32)?;
        let origin = points.min().map(|c| f64::from(c) * spacing);
        Ok(Self { origin, spacing: [spacing; 2], ..sampled })
    }

    fn sampled(&self, samples: CellRect, height: impl Fn(Cell) -> f32) -> Result<Self, Error> {
        let raster = Raster::new(samples.size()[0], samples.cells().map(height).collect(), None);
        let origin = [0, 1]
            .map(|axis| self.origin[axis] + f64::from(samples.min()[axis]) * self.spacing[axis]);
        Ok(Self { raster: raster.map_err(Error::new)?, origin, ..*self })
    }

    /// The bytes of a file. Fails if it could not hold a height: one beyond [`Self::range`] in 16
    /// bits, or past ±65,504 in half floats.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        let (values, [low, high]) = (self.raster.values(), self.range.map(f64::from));
        let per_metre = if high > low { 65535.0 / (high - low) } else { 0.0 };
        let level = move |&height: &f32| ((f64::from(height) - low) * per_metre + 0.5) as u16;
        let levels = || self.check_range().map(|()| values.iter().map(level));
        match format {
            #[cfg(feature = "png")]
            Format::Png16 => {
                crate::png::encode_gray16(self.size()[0], &levels()?.collect::<Vec<_>>())
            }
            Format::Raw16 => Ok(levels()?.flat_map(u16::to_le_bytes).collect()),
            Format::Raw32 => Ok(values.iter().flat_map(|h| h.to_le_bytes()).collect()),
            #[cfg(feature = "exr")]
            Format::Exr32 => crate::exr::encode(self.size()[0], values),
            #[cfg(feature = "exr")]
            Format::Exr16 => crate::exr::encode_half(self.size()[0], values),
        }
    }
}

/// Fails if 16 bits that are spread over `range` could not hold heights between these extremes, and
/// names the range that would.
pub fn check_range([least, most]: [f32; 2], [low, high]: [f32; 2]) -> Result<(), Error> {
    // Within half a level, a height is written as well as any other.
    let slack = (f64::from(high) - f64::from(low)) / 65535.0 / 2.0;
    let holds =
        |height: f32| (f64::from(height.clamp(low, high)) - f64::from(height)).abs() <= slack;
    if low <= high && holds(least) && holds(most) {
        return Ok(());
    }
    let [from, to] = [least.floor().min(low), most.ceil().max(high)];
    Err(Error::new(format!(
        "the heights go from {least} to {most} m, so the 16-bit range of {low} to {high} m would cut them; a range of {from},{to} holds them"
    )))
}
