//! The files beside a heightmap that say what its own format cannot.

use std::path::{Path, PathBuf};

use super::geo::{Transform, prj};
use super::input::Input;
use super::metadata::number;
use super::{Samples, gdal_xml};
use crate::text::{error_at_word, excerpt, parse_ignoring_names};
use crate::{Access, Error};

#[derive(Clone, Copy)]
enum Sidecar {
    /// `dem.tif.aux.xml`, in which GDAL and ArcGIS add to a file or correct it.
    Auxiliary,
    /// `dem.tfw`, with the size and the place of the cells.
    World,
    /// `dem.prj`, with the coordinate system.
    Projection,
    /// `dem.tif.msk`, a TIFF that is 0 where there is no data.
    Mask,
}

impl Sidecar {
    const ALL: [Self; 4] = [Self::Auxiliary, Self::World, Self::Projection, Self::Mask];

    /// The names that it may have beside a heightmap, the likeliest first.
    fn paths(self, data: &Path) -> Vec<PathBuf> {
        let format = crate::extension(data);
        let endings: &[&str] = match (self, &*format) {
            (Self::Auxiliary, _) => &["aux.xml"],
            (Self::Mask, _) => &["msk"],
            (Self::World, "png") => &["pgw", "pngw", "wld"],
            (Self::World, "tif") => &["tfw", "tifw", "wld"],
            (Self::World, "tiff") => &["tfw", "tiffw", "wld"],
            (Self::Projection, "asc" | "png" | "tif" | "tiff") => &["prj"],
            (Self::World | Self::Projection, _) => &[],
        };
        let named = |ending: String| match self {
            Self::Auxiliary | Self::Mask => data.with_added_extension(ending),
            Self::World | Self::Projection => data.with_extension(ending),
        };
        endings
            .iter()
            .flat_map(|ending| [ending.to_string(), ending.to_uppercase()])
            .map(named)
            .collect()
    }

    fn find(self, data: &Path, access: &Access) -> Option<PathBuf> {
        self.paths(data).into_iter().find(|path| access.is_file(path))
    }

    fn read<T>(
        self,
        data: &Path,
        access: &Access,
        decode: impl FnOnce(Vec<u8>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.find(data, access)
            .map(|path| access.read(&path).and_then(decode).map_err(|error| error.in_file(path)))
            .transpose()
    }
}

/// Every name that is looked for beside a heightmap.
pub(super) fn possible(data: &Path) -> Vec<PathBuf> {
    Sidecar::ALL.iter().flat_map(|sidecar| sidecar.paths(data)).collect()
}

/// As in GDAL, an `.aux.xml` overrules the file itself, and the others fill in what is still unsaid.
pub(super) fn apply(data: &Path, samples: &mut Samples, access: &Access) -> Result<(), Error> {
    let auxiliary = Sidecar::Auxiliary
        .read(data, access, |bytes| parse_ignoring_names(&bytes, gdal_xml::sidecar))?;
    let mut metadata = auxiliary.unwrap_or_default().or(std::mem::take(&mut samples.metadata));
    if metadata.transform.is_none() {
        metadata.transform =
            Sidecar::World.read(data, access, |bytes| world_file(&crate::text::decode(&bytes)?))?;
    }
    // Beside an image that has no place, a `.prj` belongs to some other file of the same name.
    if metadata.system.is_none() && metadata.transform.is_some() {
        let system = Sidecar::Projection
            .read(data, access, |bytes| parse_ignoring_names(&bytes, prj::system))?;
        metadata.system = system.flatten();
    }
    samples.metadata = metadata;
    let Some(mask) = Sidecar::Mask.find(data, access) else { return Ok(()) };
    apply_mask(Input::of_file(&mask, access)?, samples, access.limits())
        .map_err(|error| error.in_file(mask))
}

fn world_file(text: &str) -> Result<Transform, Error> {
    let figure = |word| {
        let wrong =
            || error_at_word(text, word, format!("expected a number, got {}", excerpt(word)));
        number(word).filter(|figure| figure.is_finite()).ok_or_else(wrong)
    };
    let figures = text.split_whitespace().take(6).map(figure).collect::<Result<Vec<_>, _>>()?;
    let [xx, yx, xy, yy, x, y] = figures[..] else {
        return Err(Error::new(format!(
            "a world file has six numbers, and this has {}",
            figures.len()
        )));
    };
    Ok(Transform { corner: [x, y], column_step: [xx, yx], row_step: [xy, yy] }.moved_from_middle())
}

#[cfg(feature = "tiff")]
use super::geotiff::apply_mask;

#[cfg(not(feature = "tiff"))]
fn apply_mask(_: Input, _: &mut Samples, _: hf_grid::Limits) -> Result<(), Error> {
    Err(Error::new("this mask is a TIFF, and hf-io was built without its feature `tiff`"))
}
