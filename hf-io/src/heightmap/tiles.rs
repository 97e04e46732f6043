//! A heightmap in many files, named by a pattern such as `land_x{x}_y{y}.png` or `*.hgt`.

use std::path::{Path, PathBuf};

use hf_grid::{Cell, Limit};

use super::mosaic::{self, Tile};
use super::samples::Grid;
use super::values::Room;
use crate::{Access, Error};

/// Each with its axis, and the way that it counts along that.
const SLOTS: [(&str, usize, i32); 3] = [("{x}", 0, 1), ("{y}", 1, 1), ("{-y}", 1, -1)];

/// The tile that a file's name stands for, if it fits the pattern. The first `*` is any text.
fn tile_of(pattern: &str, name: &str) -> Option<Cell> {
    let mut tile = [0, 0];
    let Some((start, end)) = pattern.split_once('*') else {
        return strip_pattern(pattern, name, &mut tile)?.is_empty().then_some(tile);
    };
    // As in a shell, `*` passes over hidden files, such as those that macOS leaves on other disks.
    let rest = strip_pattern(start, name, &mut tile).filter(|_| !name.starts_with('.'))?;
    let mut cuts = rest.char_indices().map(|(at, _)| at).chain([rest.len()]);
    cuts.any(|at| strip_pattern(end, &rest[at..], &mut tile) == Some("")).then_some(tile)
}

/// What is left of a name after the part that fits a pattern, whose numbers go into `tile`.
fn strip_pattern<'a>(mut pattern: &str, mut name: &'a str, tile: &mut Cell) -> Option<&'a str> {
    while let Some(letter) = pattern.chars().next() {
        if let Some(&(slot, axis, sign)) = SLOTS.iter().find(|slot| pattern.starts_with(slot.0)) {
            let digits = name.strip_prefix('-').unwrap_or(name);
            let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            tile[axis] = sign
                * name[..name.len() - rest.len()]
                    .parse::<i32>()
                    .ok()
                    .filter(|n| n.unsigned_abs() < 1 << 24)?;
            (pattern, name) = (&pattern[slot.len()..], rest);
        } else {
            (pattern, name) = (
                &pattern[letter.len_utf8()..],
                name.strip_prefix(|c: char| c.eq_ignore_ascii_case(&letter))?,
            );
        }
    }
    Some(name)
}

/// `None` if the path is no pattern.
fn find(path: &Path, access: &Access) -> Option<Vec<(Cell, PathBuf)>> {
    let has_slot = |name: &str| SLOTS.iter().any(|slot| name.contains(slot.0));
    let is_pattern = |name: &&str| has_slot(name) || name.contains('*') && !access.is_file(path);
    let pattern = path.file_name()?.to_str().filter(is_pattern)?;
    let names = access.names_in(path.parent()?).into_iter();
    let tile = |name: String| Some((tile_of(pattern, &name)?, path.with_file_name(name)));
    let mut tiles: Vec<_> = names.filter_map(tile).collect();
    tiles.sort_unstable();
    Some(tiles)
}

/// The path itself, or the tiles that fit it.
pub(super) fn files_of(path: &Path, access: &Access) -> Vec<PathBuf> {
    let tiles = find(path, access).map(|tiles| tiles.into_iter().map(|tile| tile.1).collect());
    tiles.unwrap_or_else(|| vec![path.to_owned()])
}

pub(super) fn read(
    path: &Path,
    access: &Access,
    room: &mut Room,
    read_one: impl Fn(&Path, &mut Room) -> Result<Grid, Error>,
) -> Result<Grid, Error> {
    // Not even the names in a folder outside are looked at.
    access.check(path)?;
    let Some(paths) = find(path, access) else { return read_one(path, room) };
    let (count, mut tiles, mut pixels) = (paths.len(), Vec::new(), 0);
    for (numbers, path) in paths {
        let grid = read_one(&path, room)?;
        pixels += grid.size().iter().product::<usize>();
        // Tiles that overlap hold more than the whole that they make, whose own size is checked later.
        if access.limits().is_passed(Limit::Pixels, pixels / 2) {
            return Err(Error::past_limit(
                format!("{count} tiles are"),
                Limit::Pixels,
                access.limits(),
            ));
        }
        tiles.push(Tile { path, numbers, grid });
    }
    if tiles.is_empty() {
        return Err(Error::new("no file has a name that fits"));
    }
    mosaic::join(tiles, access.limits(), room)
}
