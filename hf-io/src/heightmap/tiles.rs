//! A heightmap in many files, named by a pattern such as `land_x{x}_y{y}.png`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hf_grid::{Cell, CellRect, RasterHints};

use super::Samples;
use crate::Error;
use crate::image::check_size;

/// Each with its axis, and the way that it counts along that.
const SLOTS: [(&str, usize, i32); 3] = [("{x}", 0, 1), ("{y}", 1, 1), ("{-y}", 1, -1)];

/// The tile that a file's name stands for, if it fits the pattern.
fn tile_of(mut pattern: &str, mut name: &str) -> Option<Cell> {
    let mut tile = [0, 0];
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
    name.is_empty().then_some(tile)
}

/// `None` if the path is no pattern.
fn find(path: &Path) -> Option<Vec<(Cell, PathBuf)>> {
    let pattern =
        path.file_name()?.to_str().filter(|name| SLOTS.iter().any(|slot| name.contains(slot.0)))?;
    let entries = std::fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    let tile = |entry: std::fs::DirEntry| {
        Some((
            tile_of(pattern, entry.file_name().to_str()?)?,
            path.with_file_name(entry.file_name()),
        ))
    };
    let mut tiles: Vec<_> = entries.filter_map(tile).collect();
    tiles.sort_unstable();
    Some(tiles)
}

/// The files that [`read`](super::read) would open for a path: itself, or the tiles that fit it.
pub fn files_of(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let tiles = find(path.as_ref()).map(|tiles| tiles.into_iter().map(|tile| tile.1).collect());
    tiles.unwrap_or_else(|| vec![path.as_ref().to_owned()])
}

pub(super) fn read(
    path: &Path,
    hints: &RasterHints,
    read_one: impl Fn(&Path) -> Result<Samples, Error>,
) -> Result<Samples, Error> {
    let Some(paths) = find(path) else { return read_one(path) };
    let all = paths.iter().map(|tile| CellRect::from(tile.0)).reduce(|a, b| a.union(b));
    let all = all.ok_or_else(|| Error::new("no file has a name that fits"))?;
    let mut tiles = BTreeMap::<Cell, Samples>::new();
    for (at, path) in &paths {
        let mut tile = read_one(path)?;
        tile.mark_voids(hints);
        let [width, height] = size_of(&tile);
        check_size((all.size()[0] * width) as u64, (all.size()[1] * height) as u64)?;
        let first = tiles.values().next().unwrap_or(&tile);
        if (size_of(first), first.full_scale) != ([width, height], tile.full_scale) {
            let [w, h] = size_of(first);
            let message = format!(
                "tiles must be alike in size and depth; this is {width} by {height}, and {} is {w} by {h}",
                paths[0].1.display()
            );
            return Err(Error::new(message).in_file(path));
        } else if tiles.insert(*at, tile).is_some() {
            return Err(Error::new(format!("another file is tile {at:?} too")).in_file(path));
        }
    }
    Ok(join(&tiles, all))
}

fn size_of(tile: &Samples) -> [usize; 2] {
    [tile.width, tile.values.len() / tile.width.max(1)]
}

fn join(tiles: &BTreeMap<Cell, Samples>, all: CellRect) -> Samples {
    let first = tiles.values().next().expect("a set has a tile");
    let size @ [width, height] = size_of(first);
    let edge = |tile: &Samples, axis: usize, line: usize| -> Vec<u32> {
        let (start, step) = if axis == 0 { (line, width) } else { (line * width, 1) };
        tile.values[start..]
            .iter()
            .step_by(step)
            .take(size[1 - axis])
            .map(|v| v.to_bits())
            .collect()
    };
    let steps = [0, 1].map(|axis| {
        let mut pairs = tiles.iter().filter_map(|(&[x, y], tile)| {
            Some((tile, tiles.get(&[[x + 1, y], [x, y + 1]][axis])?))
        });
        let is_shared = size[axis] % 2 == 1
            && size[axis] > 1
            && pairs.all(|(a, b)| edge(a, axis, size[axis] - 1) == edge(b, axis, 0));
        size[axis] - usize::from(is_shared)
    });
    let [columns, rows] = [0, 1].map(|axis| (all.size()[axis] - 1) * steps[axis] + size[axis]);
    let mut values = vec![f32::NAN; columns * rows];
    for (at, tile) in tiles {
        let [left, top] = [0, 1].map(|axis| (at[axis] - all.min()[axis]) as usize * steps[axis]);
        for (to, from) in
            values[top * columns..].chunks_mut(columns).zip(tile.values.chunks(width)).take(height)
        {
            to[left..left + width].copy_from_slice(from);
        }
    }
    // Degrees of longitude narrow from one row of tiles to the next.
    let spacings: Option<Vec<_>> = tiles.values().map(|tile| tile.spacing).collect();
    let spacing = spacings.map(|all| {
        [0, 1].map(|axis| all.iter().map(|one| one[axis]).sum::<f64>() / all.len() as f64)
    });
    Samples { spacing, ..Samples::new(columns, values, first.full_scale) }
}
