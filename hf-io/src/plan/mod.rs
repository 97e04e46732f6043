//! Floor plans in any format whose feature is on, chosen by the file's extension in any letter case.
//!
//! | Extension | Feature | Floor is | Layers |
//! |---|---|---|---|
//! | `.png` | `png` | Each pixel that would be dark on white paper | One, named `plan` |
//! | `.txt` | `plan` | Each `#`, among `.` and spaces | One, named `plan` |
//! | `.tmx`, `.tmj`, `.json` | `tiled` | Each cell with a tile, flipped or not | One for each tile layer, as `GROUP/NAME` |
//! | `.ldtk` | `ldtk` | Each value of an IntGrid but 0 | One for each of a level's IntGrids, as `LEVEL/NAME` |
//!
//! Layers lie where their editor shows them. Hidden ones are read too, and marked. [`FloorPlan::floors`]
//! leaves those out, and joins the layers that run on from one LDtk level to the next.

#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod blocks;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(feature = "tiled")]
mod tiled;

#[cfg(feature = "tiled")]
pub use tiled::is_tiled_json;

use std::io::Read;
use std::path::Path;

use hf_grid::{FloorPlan, Limits};

use crate::{Access, Error};

/// Takes a file's bytes, its path, and a way to read any other file that it names.
type Decoder = fn(&[u8], &Path, Limits, Others) -> Result<Vec<FloorPlan>, Error>;
type Others<'a> = &'a mut dyn FnMut(&Path) -> Result<Vec<u8>, Error>;

const FORMATS: &[(&str, Decoder)] = &[
    #[cfg(feature = "png")]
    ("png", |bytes, _, limits, _| {
        Ok(vec![FloorPlan::from_image("plan", &crate::png::Pixels::decode(bytes, limits)?.plan()?)])
    }),
    ("txt", |bytes, _, _, _| {
        let text = crate::text::decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        Ok(vec![FloorPlan::from_text("plan", &text).map_err(Error::new)?])
    }),
    #[cfg(feature = "tiled")]
    ("tmx", |bytes, _, limits, _| tiled::decode_xml(bytes, limits)),
    #[cfg(feature = "tiled")]
    ("tmj", |bytes, _, limits, _| tiled::decode_json(bytes, limits)),
    #[cfg(feature = "tiled")]
    ("json", |bytes, _, limits, _| tiled::decode_json(bytes, limits)),
    #[cfg(feature = "ldtk")]
    ("ldtk", ldtk::decode),
];

/// The extensions that can be read, in lower case.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.0)
}

/// Reads a plan's layers, from the bottom up. Their names all differ: a repeated one gets ` 2` and so
/// on. Fails if it cannot be read, is not valid or is past a limit.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<FloorPlan>, Error> {
    read_with(path, &Access::default())
}

/// Like [`read`], within `access`.
pub fn read_with(path: impl AsRef<Path>, access: &Access) -> Result<Vec<FloorPlan>, Error> {
    read_listing_files(path.as_ref(), access, &mut |_| ())
}

/// `note` hears of each other file just before it is read.
pub(crate) fn read_listing_files(
    path: &Path,
    access: &Access,
    note: &mut dyn FnMut(&Path),
) -> Result<Vec<FloorPlan>, Error> {
    let mut others = |other: &Path| {
        note(other);
        access.read(other)
    };
    layers(&access.read(path)?, path, access.limits(), &mut others)
        .map_err(|error| error.in_file(path))
}

/// Reads a plan from bytes or any other reader. `name` gives the format and names it in errors, and an
/// LDtk project's separate level files are looked for beside it.
///
/// ```
/// let layers = hf_io::plan::decode("##.\n.#.\n".as_bytes(), "hut.TXT")?;
/// assert_eq!((layers[0].cells.len(), layers[0].bounds.size()), (3, [3, 2]));
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn decode(reader: impl Read, name: impl AsRef<Path>) -> Result<Vec<FloorPlan>, Error> {
    decode_with(reader, name, &Access::default())
}

/// Like [`decode`], within `access`.
pub fn decode_with(
    reader: impl Read,
    name: impl AsRef<Path>,
    access: &Access,
) -> Result<Vec<FloorPlan>, Error> {
    let mut others = |other: &Path| access.read(other);
    let layers = access
        .read_all(reader)
        .and_then(|bytes| layers(&bytes, name.as_ref(), access.limits(), &mut others));
    layers.map_err(|error| error.in_file(name))
}

fn layers(
    bytes: &[u8],
    name: &Path,
    limits: Limits,
    others: Others,
) -> Result<Vec<FloorPlan>, Error> {
    let extension = crate::extension(name);
    let Some((_, decode)) = FORMATS.iter().find(|format| format.0 == extension) else {
        return Err(Error::new(format!(
            "a floor plan must be .{}",
            extensions().collect::<Vec<_>>().join(", .")
        )));
    };
    let mut layers = decode(bytes, name, limits, others)?;
    let mut names = std::collections::BTreeSet::new();
    for layer in &mut layers {
        let numbered = (2..).map(|count| format!("{} {count}", layer.name));
        let mut tries = [layer.name.clone()].into_iter().chain(numbered);
        layer.name = tries.find(|name| names.insert(name.clone())).unwrap_or_default();
    }
    Some(layers)
        .filter(|all| !all.is_empty())
        .ok_or_else(|| Error::new("it has no layer of tiles or IntGrid"))
}
