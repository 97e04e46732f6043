use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect};

/// Samples along one side of a tile.
pub(crate) const TILE: u32 = 64;
/// More tiles than this are not listed if they about fill a rectangle, so that an edit of a whole
/// world takes no more memory than a small one.
const MOST_LISTED: u64 = 1024;

/// Some of the terrain's samples. It may hold more than it was given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SampleSet {
    /// One rectangle in each tile that has any, in order of tile.
    Listed(Vec<(Cell, CellRect)>),
    Wide(CellRect),
}

impl Default for SampleSet {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl FromIterator<CellRect> for SampleSet {
    fn from_iter<I: IntoIterator<Item = CellRect>>(rects: I) -> Self {
        let (mut tiles, mut around, mut is_wide) = (BTreeMap::new(), None, false);
        for rect in rects {
            around = Some(rect.union(around.unwrap_or(rect)));
            is_wide |= rect.area() > MOST_LISTED * u64::from(TILE * TILE);
            for (tile, part) in rect.split(TILE).take_while(|_| !is_wide) {
                tiles.entry(tile).and_modify(|known| *known = part.union(*known)).or_insert(part);
            }
        }
        let count = tiles.len() as u64;
        let is_filled = |all: &CellRect| count > MOST_LISTED.max(all.chunks(TILE).area() / 2);
        let wide = around.filter(|all| is_wide || is_filled(all));
        wide.map_or_else(|| Self::Listed(tiles.into_iter().collect()), Self::Wide)
    }
}

impl From<CellRect> for SampleSet {
    fn from(rect: CellRect) -> Self {
        [rect].into_iter().collect()
    }
}

impl SampleSet {
    /// Each tile, with its samples.
    pub fn parts(&self) -> impl Iterator<Item = (Cell, CellRect)> {
        self.within(CellRect::WORLD)
    }

    /// As few rectangles as it is stored in.
    pub fn rects(&self) -> impl Iterator<Item = CellRect> {
        self.listed().iter().map(|part| part.1).chain(self.wide())
    }

    pub fn bounds(&self) -> Option<CellRect> {
        self.rects().reduce(|a, b| a.union(b))
    }

    pub fn tile_count(&self) -> u64 {
        self.wide().map_or(self.listed().len() as u64, |rect| rect.chunks(TILE).area())
    }

    pub fn touches(&self, samples: CellRect) -> bool {
        self.within(samples).next().is_some()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.rects().any(|rect| other.touches(rect))
    }

    pub fn get(&self, tile: Cell) -> Option<CellRect> {
        match self {
            Self::Listed(parts) => {
                parts.binary_search_by_key(&tile, |part| part.0).ok().map(|at| parts[at].1)
            }
            Self::Wide(rect) => rect.intersection(CellRect::of_chunk(tile, TILE)),
        }
    }

    /// The parts of it that lie in a rectangle.
    pub fn within(&self, samples: CellRect) -> impl Iterator<Item = (Cell, CellRect)> {
        let (tiles, listed) = (samples.chunks(TILE), self.listed());
        let first = listed.partition_point(|part| part.0 < tiles.min());
        let columns = listed[first..].iter().take_while(move |part| part.0 <= tiles.max());
        let wide = self.wide().and_then(|rect| rect.intersection(samples));
        let inside =
            columns.filter_map(move |&(tile, part)| Some((tile, part.intersection(samples)?)));
        inside.chain(wide.into_iter().flat_map(|rect| rect.split(TILE)))
    }

    pub fn grown(&self, by: u32, bounds: CellRect) -> Self {
        self.rects().filter_map(|rect| rect.grown(by).intersection(bounds)).collect()
    }

    /// Its rectangle, if its tiles are too many to list.
    pub fn wide(&self) -> Option<CellRect> {
        if let Self::Wide(rect) = self { Some(*rect) } else { None }
    }

    fn listed(&self) -> &[(Cell, CellRect)] {
        if let Self::Listed(parts) = self { parts } else { &[] }
    }
}
