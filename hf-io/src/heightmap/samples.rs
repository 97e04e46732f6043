//! From the values that a file stores to a raster of heights.

use bitvec::vec::BitVec;
use hf_grid::{Raster, RasterDoubt, RasterHints};

use super::geo::{Georeference, System, units};
use super::metadata::Metadata;
use super::values::Values;
use crate::Error;

/// A file's values as it stores them.
pub(crate) struct Samples {
    pub values: Values,
    /// The greatest value of an integer format that may be a mere picture of the ground.
    pub full_scale: Option<f32>,
    /// Whether a georeference shows that it is no picture, as in a TIFF. A PNG has one either way.
    pub is_metres_if_placed: bool,
    /// The brightness of each stored value, if it is a picture and they are not the same.
    pub shades: Option<Vec<f32>>,
    /// The samples that a mask or an alpha channel leaves out. It is empty if there is neither.
    pub is_masked: BitVec,
    pub metadata: Metadata,
}

/// Heights in metres or of a full scale, with NaN for no data and the north first: a file or a set.
pub(super) struct Grid {
    pub values: Values,
    pub full_scale: Option<f32>,
    pub place: Option<Georeference>,
    pub doubts: Vec<RasterDoubt>,
}

impl Samples {
    pub fn new(values: Values, full_scale: Option<f32>) -> Self {
        Self {
            values,
            full_scale,
            is_metres_if_placed: false,
            shades: None,
            is_masked: BitVec::new(),
            metadata: Metadata::default(),
        }
    }

    pub fn mask_out(&mut self, index: usize) {
        if self.is_masked.is_empty() {
            self.is_masked.resize(self.values.size().iter().product(), false);
        }
        self.is_masked.set(index, true);
    }

    /// For the weights of a brush or a material, which have a place but are no heights.
    pub(super) fn into_weights(self) -> Result<Grid, Error> {
        let Metadata { nodata, transform, system, .. } = self.metadata;
        let system = system.map(|system| System { vertical_unit: None, ..system });
        let metadata = Metadata { nodata, transform, system, ..Metadata::default() };
        Self { metadata, is_masked: BitVec::new(), ..self }.into_grid(&RasterHints::default())
    }

    pub fn into_raster(self, hints: &RasterHints) -> Result<Raster, Error> {
        self.into_grid(hints)?.into_raster()
    }

    pub(super) fn into_grid(self, hints: &RasterHints) -> Result<Grid, Error> {
        let Metadata { nodata, scale, offset, unit, transform, system } = self.metadata;
        let mut values = self.values;
        let nodata = [nodata, hints.nodata].map(|value| value.unwrap_or(f32::NAN));
        values.update(|first, band| {
            let masked = self.is_masked.get(first..first + band.len()).unwrap_or_default();
            masked.iter_ones().for_each(|index| band[index] = f32::NAN);
            let is_void = |value: &&mut f32| value.abs() > 1e30 || nodata.contains(value);
            band.iter_mut().filter(is_void).for_each(|value| *value = f32::NAN);
            Ok(())
        })?;

        let place = transform.map(|transform| Georeference { transform, system: system.clone() });
        let (scale, offset) = (scale.unwrap_or(1.0), offset.unwrap_or(0.0));
        let is_measured = (scale, offset) != (1.0, 0.0)
            || self.is_metres_if_placed && (place.is_some() || unit.is_some());
        let full_scale = self.full_scale.filter(|_| !is_measured);
        let mut grid = Grid { values, full_scale, place, doubts: Vec::new() };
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
            grid.values.update(|_, band| {
                for value in band.iter_mut().filter(|value| !value.is_nan()) {
                    *value = shades.get(*value as usize).copied().unwrap_or(0.0);
                }
                Ok(())
            })?;
        }
        grid.put_north_first()?;
        Ok(grid)
    }
}

impl Grid {
    pub fn size(&self) -> [usize; 2] {
        self.values.size()
    }

    fn rescale(&mut self, scale: f64, offset: f64) -> Result<(), Error> {
        if !scale.is_normal() || !offset.is_finite() {
            return Err(Error::new(format!(
                "a scale of {scale} and an offset of {offset} give no heights"
            )));
        }
        if (scale, offset) != (1.0, 0.0) {
            let mut suspects = Vec::new();
            self.values.update(|_, band| {
                // Afterwards, such a value could no longer be told from a height.
                suspects.extend(RasterDoubt::likely_nodata(band));
                band.iter_mut()
                    .for_each(|value| *value = (f64::from(*value) * scale + offset) as f32);
                Ok(())
            })?;
            self.doubts.extend(RasterDoubt::likely_nodata(&suspects).map(RasterDoubt::NoData));
        }
        Ok(())
    }

    /// Undoes the mirroring of a file whose columns run westwards or whose rows run northwards.
    fn put_north_first(&mut self) -> Result<(), Error> {
        let [width, height] = self.size();
        let Some(place) = self.place.as_mut().filter(|place| place.is_a_map()) else {
            return Ok(());
        };
        if place.transform.column_step[0] < 0.0 {
            self.values.update(|_, band| {
                band.chunks_mut(width).for_each(<[f32]>::reverse);
                Ok(())
            })?;
            place.transform.reverse_columns(width);
        }
        if place.transform.is_mirrored() {
            for (top, bottom) in (0..height / 2).zip((0..height).rev()) {
                let (upper, lower) = (self.values.row(top)?, self.values.row(bottom)?);
                self.values.write(top * width, &lower)?;
                self.values.write(bottom * width, &upper)?;
            }
            place.transform.reverse_rows(height);
        }
        Ok(())
    }

    /// Fails if no sample has data, and otherwise says whether any has none.
    pub fn check_for_data(&self) -> Result<bool, Error> {
        let ([width, height], mut has_data, mut has_voids) = (self.size(), false, false);
        for row in 0..height {
            let voids = self.values.row(row)?.iter().filter(|value| value.is_nan()).count();
            (has_data, has_voids) = (has_data || voids < width, has_voids || voids > 0);
        }
        has_data.then_some(has_voids).ok_or_else(|| Error::new("no sample has any data"))
    }

    /// The metres between samples, if it has a place. It adds what that leaves open to the doubts.
    pub fn spacing(&mut self) -> Result<Option<[f32; 2]>, Error> {
        let spacing =
            self.place.as_ref().map(|place| place.spacing(self.values.size(), &mut self.doubts));
        Ok(spacing.transpose()?.map(|metres| metres.map(|step| step as f32)))
    }

    pub fn into_raster(mut self) -> Result<Raster, Error> {
        self.check_for_data()?;
        let (spacing, [width, _]) = (self.spacing()?, self.size());
        let raster = Raster::new_with_voids(width, self.values.into_vec()?, self.full_scale);
        let raster = raster.map_err(Error::new)?.with_doubts(self.doubts);
        match spacing {
            Some(metres) => raster.with_spacing(metres).map_err(Error::new),
            None => Ok(raster),
        }
    }
}
