//! From the values that a file stores to a raster of heights.

use hf_grid::{Raster, RasterDoubt, RasterHints};

use super::geo::{Georeference, System, units};
use super::metadata::Metadata;
use crate::Error;

/// A file's values as it stores them.
pub(crate) struct Samples {
    pub width: usize,
    pub values: Vec<f32>,
    /// The greatest value of an integer format that may be a mere picture of the ground.
    pub full_scale: Option<f32>,
    /// Whether a georeference shows that it is no picture, as in a TIFF. A PNG has one either way.
    pub is_metres_if_placed: bool,
    /// The brightness of each stored value, if it is a picture and they are not the same.
    pub shades: Option<Vec<f32>>,
    /// The samples that a mask or an alpha channel leaves out. It is empty if there is neither.
    pub is_masked: Vec<bool>,
    pub metadata: Metadata,
}

/// Heights in metres or of a full scale, with NaN for no data and the north first: a file or a set.
pub(super) struct Grid {
    pub width: usize,
    pub values: Vec<f32>,
    pub full_scale: Option<f32>,
    pub place: Option<Georeference>,
    pub doubts: Vec<RasterDoubt>,
}

impl Samples {
    #[cfg(any(
        feature = "asc",
        feature = "exr",
        feature = "png",
        feature = "raw",
        feature = "tiff"
    ))]
    pub fn new(width: usize, values: Vec<f32>, full_scale: Option<f32>) -> Self {
        let metadata = Metadata::default();
        Self {
            width,
            values,
            full_scale,
            is_metres_if_placed: false,
            shades: None,
            is_masked: Vec::new(),
            metadata,
        }
    }

    /// Leaves out the samples at which a mask of the same size is 0.
    #[cfg(feature = "tiff")]
    pub(super) fn mask_out(&mut self, mask: &[f32]) {
        self.is_masked.resize(self.values.len(), false);
        for (is_masked, &opacity) in self.is_masked.iter_mut().zip(mask) {
            *is_masked |= opacity == 0.0;
        }
    }

    /// For the weights of a brush or a material, which have a place but are no heights.
    pub(super) fn into_weights(self) -> Result<Grid, Error> {
        let Metadata { nodata, transform, system, .. } = self.metadata;
        let system = system.map(|system| System { vertical_unit: None, ..system });
        let metadata = Metadata { nodata, transform, system, ..Metadata::default() };
        Self { metadata, is_masked: Vec::new(), ..self }.into_grid(&RasterHints::default())
    }

    pub fn into_raster(self, hints: &RasterHints) -> Result<Raster, Error> {
        self.into_grid(hints)?.into_raster()
    }

    pub(super) fn into_grid(self, hints: &RasterHints) -> Result<Grid, Error> {
        let Metadata { nodata, scale, offset, unit, transform, system } = self.metadata;
        let mut values = self.values;
        for (value, _) in values.iter_mut().zip(self.is_masked).filter(|pair| pair.1) {
            *value = f32::NAN;
        }
        let nodata = [nodata, hints.nodata].map(|value| value.unwrap_or(f32::NAN));
        for value in values.iter_mut().filter(|value| value.abs() > 1e30 || nodata.contains(value))
        {
            *value = f32::NAN;
        }

        let place = transform.map(|transform| Georeference { transform, system: system.clone() });
        let (scale, offset) = (scale.unwrap_or(1.0), offset.unwrap_or(0.0));
        let is_measured = (scale, offset) != (1.0, 0.0)
            || self.is_metres_if_placed && (place.is_some() || unit.is_some());
        let full_scale = self.full_scale.filter(|_| !is_measured);
        let mut grid = Grid { width: self.width, values, full_scale, place, doubts: Vec::new() };
        if full_scale.is_none() {
            let vertical = system.as_ref().and_then(|system| system.vertical_unit);
            let named = unit.as_deref().map(units::of_heights).transpose()?.flatten();
            let is_in_feet = system.is_some_and(|system| system.has_other_length_than_metres());
            if is_in_feet && vertical.or(named).is_none() && (scale, offset) == (1.0, 0.0) {
                grid.doubts.push(RasterDoubt::HeightUnit);
            }
            // The band's own unit wins, but only the system says whether its values are depths.
            let metres = named.or(vertical).unwrap_or(1.0).copysign(vertical.unwrap_or(1.0));
            grid.rescale(scale * metres, offset * metres)?;
        } else if let Some(shades) = self.shades {
            for value in grid.values.iter_mut().filter(|value| !value.is_nan()) {
                *value = shades.get(*value as usize).copied().unwrap_or(0.0);
            }
        }
        grid.put_north_first();
        Ok(grid)
    }
}

impl Grid {
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.values.len() / self.width.max(1)]
    }

    fn rescale(&mut self, scale: f64, offset: f64) -> Result<(), Error> {
        if !scale.is_normal() || !offset.is_finite() {
            return Err(Error::new(format!(
                "a scale of {scale} and an offset of {offset} give no heights"
            )));
        }
        if (scale, offset) != (1.0, 0.0) {
            // Afterwards, such a value could no longer be told from a height.
            self.doubts.extend(RasterDoubt::likely_nodata(&self.values).map(RasterDoubt::NoData));
            for value in &mut self.values {
                *value = (f64::from(*value) * scale + offset) as f32;
            }
        }
        Ok(())
    }

    /// Undoes the mirroring of a file whose columns run westwards or whose rows run northwards.
    fn put_north_first(&mut self) {
        let [width, height] = self.size();
        // With no coordinate system, nothing says that y is north.
        let Some(place) = self.place.as_mut().filter(|place| place.system.is_some()) else {
            return;
        };
        if place.transform.column_step[0] < 0.0 {
            self.values.chunks_mut(width).for_each(<[f32]>::reverse);
            place.transform.reverse_columns(width);
        }
        if place.transform.is_mirrored() {
            self.values.reverse();
            self.values.chunks_mut(width).for_each(<[f32]>::reverse);
            place.transform.reverse_rows(height);
        }
    }

    pub fn into_raster(mut self) -> Result<Raster, Error> {
        if self.values.iter().all(|value| value.is_nan()) {
            return Err(Error::new("no sample has any data"));
        }
        let size = self.size();
        let spacing = self.place.map(|place| place.spacing(size, &mut self.doubts)).transpose()?;
        let raster = Raster::new_with_voids(self.width, self.values, self.full_scale);
        let raster = raster.map_err(Error::new)?.with_doubts(self.doubts);
        match spacing {
            Some(metres) => raster.with_spacing(metres.map(|v| v as f32)).map_err(Error::new),
            None => Ok(raster),
        }
    }
}
