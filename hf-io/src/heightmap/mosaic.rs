//! Joins tiles into one grid: where their georeference puts them, or else by the numbers in their names.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hf_grid::{Cell, Limits};

use super::geo::{Georeference, Transform};
use super::samples::Grid;
use super::values::Room;
use crate::Error;
use crate::image::check_size;

/// How far off the first tile's grid another may lie, in cells. Text formats round their figures.
const TOLERANCE: f64 = 0.1;

pub(super) struct Tile {
    pub path: PathBuf,
    /// The numbers in its name, counted eastwards and southwards.
    pub numbers: Cell,
    pub grid: Grid,
}

/// The column and row of a tile's first sample, from any common origin.
type Offset = [i64; 2];

/// There must be a tile. Where tiles overlap, the last that has data wins.
pub(super) fn join(tiles: Vec<Tile>, limits: Limits, room: &mut Room) -> Result<Grid, Error> {
    let first = &tiles[0];
    for tile in &tiles {
        if tile.grid.full_scale != first.grid.full_scale {
            return Err(unlike(tile, first, "depth"));
        } else if tile.grid.place.is_some() != first.grid.place.is_some() {
            return Err(unlike(tile, first, "whether they are georeferenced"));
        }
    }
    let places: Vec<_> = tiles.iter().filter_map(|tile| tile.grid.place.as_ref()).collect();
    // Some programs give every tile the same corner, which places none of them.
    let is_placed = places.iter().any(|place| place.transform.corner != places[0].transform.corner);
    let offsets = if is_placed { by_place(&tiles, &places)? } else { by_name(&tiles)? };

    let (least, [width, height]) = extent(&tiles, &offsets);
    check_size(width, height, limits)?;
    let width = width as usize;
    let (mut values, mut doubts) = (room.zeros([width, height as usize])?, Vec::new());
    values.update(|_, band| {
        band.fill(f32::NAN);
        Ok(())
    })?;
    for (Tile { grid, .. }, offset) in tiles.iter().zip(offsets) {
        let [left, top] = [0, 1].map(|axis| (offset[axis] - least[axis]) as usize);
        let mut joined = vec![0.0; grid.size()[0]];
        for row in 0..grid.size()[1] {
            let first = (top + row) * width + left;
            values.read(first, &mut joined)?;
            let known =
                joined.iter_mut().zip(grid.values.row(row)?).filter(|pair| !pair.1.is_nan());
            known.for_each(|(to, from)| *to = from);
            values.write(first, &joined)?;
        }
        for doubt in &grid.doubts {
            if !doubts.contains(doubt) {
                doubts.push(*doubt);
            }
        }
    }
    let place = places.first().map(|&place| {
        let corner =
            place.transform.point(if is_placed { least.map(|at| at as f64) } else { [0.0; 2] });
        Georeference { transform: Transform { corner, ..place.transform }, ..place.clone() }
    });
    Ok(Grid { values, full_scale: first.grid.full_scale, place, doubts })
}

fn unlike(tile: &Tile, first: &Tile, what: &str) -> Error {
    let message =
        format!("tiles must be alike, and this differs from {} in {what}", first.path.display());
    Error::new(message).in_file(&tile.path)
}

/// The least offset, and the columns and rows from there that hold every tile.
fn extent(tiles: &[Tile], offsets: &[Offset]) -> (Offset, [u64; 2]) {
    let least = [0, 1].map(|axis| offsets.iter().map(|offset| offset[axis]).min().unwrap_or(0));
    let end = |axis: usize| {
        let ends = tiles.iter().zip(offsets).map(|(tile, offset)| {
            offset[axis].abs_diff(least[axis]).saturating_add(tile.grid.size()[axis] as u64)
        });
        ends.max().unwrap_or(0)
    };
    (least, [0, 1].map(end))
}

fn by_place(tiles: &[Tile], places: &[&Georeference]) -> Result<Vec<Offset>, Error> {
    let first = places[0];
    let misfit = |tile, what: &str| {
        let advice = "; join them with `gdalwarp TILES OUT.tif`";
        unlike(tile, &tiles[0], &format!("{what}{advice}"))
    };
    // `turn` is added to western longitudes.
    let offsets = |turn: f64| {
        let unwrapped = |[x, y]: [f64; 2]| [if x < 0.0 { x + turn } else { x }, y];
        let origin = Transform { corner: unwrapped(first.transform.corner), ..first.transform };
        let offset = |(tile, place): (_, &&Georeference)| {
            if place.system.as_ref().zip(first.system.as_ref()).is_some_and(|(a, b)| !a.matches(b))
            {
                return Err(misfit(tile, "its coordinate system"));
            }
            let own = Transform { corner: unwrapped(place.transform.corner), ..place.transform };
            let (start, size) =
                (origin.cell(own.corner), tile.grid.size().map(|count| count as f64));
            let end = origin.cell(own.point(size));
            let is_near = |a: f64, b: f64| (a - b).abs() <= TOLERANCE;
            if !(0..2).all(|axis| is_near(end[axis] - start[axis], size[axis])) {
                Err(misfit(tile, "the size of its cells"))
            } else if !start.iter().all(|at| is_near(*at, at.round())) {
                Err(misfit(tile, "where the edges of its cells lie"))
            } else {
                Ok(start.map(|at| at.round() as i64))
            }
        };
        tiles.iter().zip(places).map(offset).collect::<Result<Vec<_>, _>>()
    };
    // Tiles on both sides of 180° are neighbours, not a planet apart.
    let plain = offsets(0.0)?;
    let columns = |offsets: &[Offset]| extent(tiles, offsets).1[0];
    let turn = first.system.as_ref().and_then(|system| system.full_circle());
    let wrapped = turn.and_then(|turn| offsets(turn).ok());
    Ok(wrapped.filter(|wrapped| columns(wrapped) < columns(&plain) / 2).unwrap_or(plain))
}

fn by_name(tiles: &[Tile]) -> Result<Vec<Offset>, Error> {
    let size @ [width, height] = tiles[0].grid.size();
    let mut grids = BTreeMap::new();
    for tile in tiles {
        if tile.grid.size() != size {
            let [columns, rows] = tile.grid.size();
            return Err(unlike(
                tile,
                &tiles[0],
                &format!("size: {columns} by {rows} is not {width} by {height}"),
            ));
        } else if grids.insert(tile.numbers, &tile.grid).is_some() {
            let message = format!(
                "another file is tile {:?} too; tiles with no georeference need {{x}} and {{y}} to tell them apart",
                tile.numbers
            );
            return Err(Error::new(message).in_file(&tile.path));
        }
    }
    let mut steps = size.map(|count| count as i64);
    for axis in (0..2).filter(|&axis| size[axis] % 2 == 1 && size[axis] > 1) {
        let next = |[x, y]: Cell| grids.get(&[[x + 1, y], [x, y + 1]][axis]);
        let mut is_shared = true;
        for (a, b) in grids.iter().filter_map(|(&numbers, grid)| Some((grid, next(numbers)?))) {
            is_shared = is_shared && edge(a, axis, size[axis] - 1)? == edge(b, axis, 0)?;
        }
        steps[axis] -= i64::from(is_shared);
    }
    Ok(tiles
        .iter()
        .map(|tile| [0, 1].map(|axis| i64::from(tile.numbers[axis]) * steps[axis]))
        .collect())
}

/// The bits of a column, or for the axis 1 of a row.
fn edge(grid: &Grid, axis: usize, line: usize) -> Result<Vec<u32>, Error> {
    let values = match axis {
        0 => (0..grid.size()[1]).map(|row| Ok(grid.values.row(row)?[line])).collect(),
        _ => grid.values.row(line),
    };
    Ok(values?.into_iter().map(f32::to_bits).collect())
}
