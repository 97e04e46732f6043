use std::path::Path;

use hf_grid::{Cell, InvalidValue};

use super::{HfLevel, region_files, region_name, region_of};
use crate::Error;

/// Which releases of the plugin a file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Compressed and with exact heights, for the releases after 0.2.0.
    #[default]
    Exact,
    /// For 0.2.0, which has 8-bit heights. Warnings say what is lost.
    Plain,
}

/// The bytes of a level.
#[derive(Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// Those of the `.hflevel`.
    pub level: Vec<u8>,
    /// Those of each region's `.hfr`, if the level has regions.
    pub regions: Vec<(Cell, Vec<u8>)>,
    /// What the dialect could not keep.
    pub warnings: Vec<Error>,
}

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

    /// Saves what [`Self::encode`] gives, and returns its warnings. Each file is replaced atomically,
    /// the regions first. Then the files of regions that are empty now are deleted. Fails as that does,
    /// or if a file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>, dialect: Dialect) -> Result<Vec<Error>, Error> {
        let (path, folder) = (path.as_ref(), path.as_ref().with_extension("hfregions"));
        let Encoded { level, regions, warnings } =
            self.encode(dialect).map_err(|error| error.in_file(path))?;
        // Without regions the folder is not read, so whatever is there can stay.
        let mut stale = self.region_size.map_or(Ok(Vec::new()), |_| region_files(&folder))?;
        stale.retain(|file| {
            regions.binary_search_by_key(&region_of(file), |region| Some(region.0)).is_err()
        });
        if !regions.is_empty() {
            let named = regions.into_iter().map(|(region, bytes)| (region_name(region), bytes));
            crate::save::all(&folder, &named.collect::<Vec<_>>())?;
        }
        crate::save::one(path, level)?;
        for file in stale {
            std::fs::remove_file(&file).map_err(|error| Error::new(error).in_file(file))?;
        }
        Ok(warnings.into_iter().map(|warning| warning.in_file(path)).collect())
    }
}
