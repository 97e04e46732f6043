use std::path::Path;

use hf_grid::InvalidValue;

use super::{Dialect, DirectoryStorage, Encoded, HfLevel, pending};
use crate::Error;

impl HfLevel {
    /// Sets the cells along one side of a region, from 64 to 4,096. With `None`, all is in one file.
    pub fn set_region_size(&mut self, cells: Option<u32>) -> Result<(), InvalidValue> {
        cells
            .map(|cells| InvalidValue::check("region size", cells as f32, 64.0..=4096.0, "cells"))
            .transpose()?;
        self.region_size = cells;
        Ok(())
    }

    /// Writes the layers as they are now, and passes on every other key of the file that was read.
    /// The same content gives the same bytes.
    ///
    /// Paint on a chunk that has no floor is left out. So are the heights of an unbounded pattern
    /// where it has no floor and has not been written to. Fails if a region is listed but was not added.
    ///
    /// ```
    /// use hf_grid::{HeightSource, Heightfield, Layer, LayerStack};
    /// use hf_io::hflevel::{Dialect, HfLevel};
    ///
    /// let (mut layers, mut layer, mut ground) = (LayerStack::new(), Layer::new("land"), Heightfield::flat(2.5)?);
    /// ground.set([-70, 3], -0.1)?;
    /// layer.set_heightmap(Some(ground));
    /// let id = layers.add(layer)?;
    ///
    /// let read = HfLevel::decode(&HfLevel::new(layers).encode(Dialect::Exact)?.level)?;
    /// let ground = read.layers[id].heightmap().unwrap();
    /// assert_eq!([ground.height([-70, 3]), ground.height([900, 0])], [-0.1, 2.5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn encode(&self, dialect: Dialect) -> Result<Encoded, Error> {
        match self.regions.iter().flatten().find(|region| !self.kept.regions.contains_key(*region))
        {
            Some(region) => {
                Err(Error::new(format!("region {region:?} has not been added, and would be lost")))
            }
            None => super::write::write(self, dialect),
        }
    }

    /// Saves what [`Self::encode`] gives, and returns its warnings. The files of regions that are empty
    /// now are deleted. If it fails or is interrupted, [`Self::read`] gives either the old level or the
    /// new one. Fails as `encode` does, or if a file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>, dialect: Dialect) -> Result<Vec<Error>, Error> {
        let path = path.as_ref();
        let mut encoded = self.encode(dialect).map_err(|error| error.in_file(path))?;
        let warnings = std::mem::take(&mut encoded.warnings);
        match self.region_size {
            Some(_) => pending::replace_all(
                encoded,
                &mut DirectoryStorage::new(path).with_access(self.access.clone()),
            )?,
            // Without regions their folder is not read, so whatever is there can stay.
            None => crate::save::one_with(path, encoded.level, &self.access)?,
        }
        Ok(warnings.into_iter().map(|warning| warning.in_file(path)).collect())
    }
}
