//! Floor plans in any format whose feature is on, chosen by the file's extension in any letter case.
//!
//! | Extension | Feature | Floor is | Layers |
//! |---|---|---|---|
//! | `.png` | `png` | Each pixel that would be dark on white paper | One, named `plan` |
//! | `.txt` | `plan` | Each `#`, among `.` and spaces | One, named `plan` |
//! | `.tmx`, `.tmj` | `tiled` | Each cell with a tile, flipped or not | One for each tile layer, as `GROUP/NAME` |
//! | `.ldtk` | `ldtk` | Each value of an IntGrid but 0 | One for each of a level's IntGrids, as `LEVEL/NAME` |

#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(feature = "tiled")]
mod tiled;

use std::io::Read;
use std::path::Path;

use hf_grid::FloorPlan;

use crate::{Error, read_file};

type Decoder = fn(&[u8], &Path) -> Result<Vec<FloorPlan>, Error>;

const FORMATS: &[(&str, Decoder)] = &[
    #[cfg(feature = "png")]
    ("png", |bytes, _| Ok(vec![FloorPlan::from_image("plan", &crate::png::decode_plan(bytes)?)])),
    ("txt", |bytes, _| {
        Ok(vec![
            FloorPlan::from_text("plan", &encoding_rs::UTF_8.decode(bytes).0)
                .map_err(Error::new)?,
        ])
    }),
    #[cfg(feature = "tiled")]
    ("tmx", |bytes, _| tiled::decode_xml(&encoding_rs::UTF_8.decode(bytes).0)),
    #[cfg(feature = "tiled")]
    ("tmj", |bytes, _| tiled::decode_json(json(bytes)?)),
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
    decode(&read_file(&path)?[..], path)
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
    let (name, extension) = (name.as_ref(), crate::extension(name.as_ref()));
    let decode = || {
        let Some((_, decode)) = FORMATS.iter().find(|format| format.0 == extension) else {
            return Err(Error::new(format!(
                "a floor plan must be .{}",
                extensions().collect::<Vec<_>>().join(", .")
            )));
        };
        let mut layers = decode(&crate::read_all(reader)?, name)?;
        let mut names = std::collections::BTreeSet::new();
        for layer in &mut layers {
            let numbered = (2..).map(|count| format!("{} {count}", layer.name));
            let mut tries = [layer.name.clone()].into_iter().chain(numbered);
            layer.name = tries.find(|name| names.insert(name.clone())).unwrap_or_default();
        }
        Some(layers)
            .filter(|all| !all.is_empty())
            .ok_or_else(|| Error::new("it has no layer of tiles or IntGrid"))
    };
    decode().map_err(|error| error.in_file(name))
}

#[cfg(any(feature = "tiled", feature = "ldtk"))]
fn json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|error| {
        let (text, place) =
            (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
        Error::new(text.trim_end_matches(&place))
            .at_position(error.line() as u64, error.column() as u64)
    })
}

/// Counts what the layers of one file have taken, so that many small ones cannot add up to too much.
#[cfg(any(feature = "tiled", feature = "ldtk"))]
#[derive(Default)]
struct Budget {
    cells: u64,
}

#[cfg(any(feature = "tiled", feature = "ldtk"))]
impl Budget {
    /// The cells of a block that is about to be read.
    fn block(&mut self, corner: hf_grid::Cell, size: [u32; 2]) -> Result<hf_grid::CellRect, Error> {
        if size.contains(&0) {
            return Err(Error::new("its width and height must be above 0"));
        }
        let last = [0, 1].map(|axis| corner[axis].saturating_add_unsigned(size[axis] - 1));
        let cells = hf_grid::CellRect::new(corner, last);
        self.cells += cells.area();
        cells.check(u64::MAX).map_err(Error::new)?;
        crate::image::check_size(self.cells, 1).map(|()| cells)
    }

    fn check_layers(layers: &[FloorPlan]) -> Result<(), Error> {
        let past =
            || Error::new(format!("its layers are past the limit of {}", hf_grid::Limit::Layers));
        (!hf_grid::Limit::Layers.is_passed_by(layers.len() + 1)).then_some(()).ok_or_else(past)
    }
}

/// Adds the cells of a block whose values are not 0.
#[cfg(any(feature = "tiled", feature = "ldtk"))]
fn add_block(
    plan: &mut Option<FloorPlan>,
    name: &str,
    cells: hf_grid::CellRect,
    values: &[u32],
) -> Result<(), Error> {
    if values.len() as u64 != cells.area() {
        let [width, height] = cells.size();
        return Err(Error::new(format!("{} values are not {width} by {height}", values.len())));
    }
    let plan = plan.get_or_insert_with(|| FloorPlan::new(name, cells));
    plan.bounds = plan.bounds.union(cells);
    // Blocks that lie far apart make a plan that no edit could draw.
    plan.bounds.check(hf_grid::Layer::MAX_EDIT_CELLS).map_err(Error::new)?;
    cells
        .cells()
        .zip(values)
        .filter(|pair| *pair.1 != 0)
        .for_each(|(cell, _)| _ = plan.cells.set(cell, true));
    Ok(())
}
