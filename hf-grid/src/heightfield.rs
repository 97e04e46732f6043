use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::cell_set::BitTile;
use crate::height_source::{check_heights, made_valid, make_valid, read_clamped};
use crate::tiles::{TILE, TILE_AREA, TilePatch, Tiles, index_in_tile, tile_of, tile_rect};
use crate::{Cell, CellRect, CellSet, GridError, HeightSource, InvalidValue, SampleGrid, Undoable};

/// Aligned, so that no vector of heights straddles two cache lines.
#[derive(Clone, PartialEq)]
#[repr(align(32))]
struct HeightTile([f32; TILE_AREA]);

/// The ground where nothing has been written.
#[derive(Clone)]
enum Base {
    Level(f32),
    Pattern(Arc<dyn Fn(Cell) -> f32 + Send + Sync>),
}

impl Base {
    #[inline]
    fn height(&self, sample: Cell) -> f32 {
        match self {
            Self::Level(height) => *height,
            Self::Pattern(pattern) => made_valid(pattern(sample)),
        }
    }

    fn tile(&self, tile: Cell) -> Box<HeightTile> {
        let mut heights = Box::new(HeightTile([0.0; TILE_AREA]));
        self.read(tile_rect(tile), &mut heights.0, tile_rect(tile));
        heights
    }

    /// Fills `part` of a buffer that covers `samples`.
    fn read(&self, part: CellRect, out: &mut [f32], samples: CellRect) {
        let [x, top] = part.min();
        for z in top..=part.max()[1] {
            let row = &mut out[samples.index([x, z])..][..part.size()[0]];
            match self {
                Self::Level(height) => row.fill(*height),
                Self::Pattern(_) => (x..).zip(row).for_each(|(x, h)| *h = self.height([x, z])),
            }
        }
    }
}

impl PartialEq for Base {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Level(a), Self::Level(b)) => a == b,
            (Self::Pattern(a), Self::Pattern(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl std::fmt::Debug for Base {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Level(height) => write!(f, "{height}"),
            Self::Pattern(_) => f.write_str("pattern"),
        }
    }
}

/// Sparse `f32` heights over a base that costs no memory. Read it through [`HeightSource`].
///
/// Each sample is stored once, so tiles cannot disagree along their borders.
///
/// ```
/// use hf_grid::{Heightfield, HeightSource};
///
/// let mut ground = Heightfield::flat(5.0)?;
/// ground.set([64, -1], 7.5)?;
/// assert_eq!([ground.height([63, -1]), ground.height([64, -1])], [5.0, 7.5]);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Heightfield {
    grid: SampleGrid,
    bounds: CellRect,
    base: Base,
    tiles: Tiles<HeightTile>,
    holes: CellSet,
    changes: Changes,
    /// The samples that were set outright, while a layer that keeps a log has lent this out.
    pub(crate) write_log: Option<CellSet>,
}

/// The samples changed in each tile, as their bounding rectangle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes(FxHashMap<Cell, CellRect>);

impl Changes {
    pub fn add(&mut self, within_one_tile: CellRect) {
        let known = self.0.entry(tile_of(within_one_tile.min())).or_insert(within_one_tile);
        *known = known.union(within_one_tile);
    }

    pub fn take(&mut self, out: &mut Vec<CellRect>) {
        out.clear();
        out.extend(self.0.drain().map(|(_, samples)| samples));
        out.sort_unstable_by_key(CellRect::min);
    }
}

impl PartialEq for Heightfield {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, self.bounds, &self.base) == (other.grid, other.bounds, &other.base)
            && self.tiles == other.tiles
            && self.holes == other.holes
    }
}

impl Default for Heightfield {
    /// Unbounded ground at height 0, with samples 1 m apart.
    fn default() -> Self {
        Self {
            grid: SampleGrid::default(),
            bounds: CellRect::WORLD,
            base: Base::Level(0.0),
            tiles: Tiles::default(),
            holes: CellSet::new(),
            changes: Changes::default(),
            write_log: None,
        }
    }
}

impl Heightfield {
    /// Unbounded, level ground. Fails if the height, in metres, is beyond 10,000 km.
    pub fn flat(height: f32) -> Result<Self, InvalidValue> {
        Ok(Self {
            base: Base::Level(InvalidValue::check_place("base", height)?),
            ..Self::default()
        })
    }

    /// Unbounded ground that follows `pattern`, such as a repeating image, until it is written to.
    /// A write changes only its own samples. NaN reads as 0.
    pub fn from_pattern(pattern: impl Fn(Cell) -> f32 + Send + Sync + 'static) -> Self {
        Self { base: Base::Pattern(Arc::new(pattern)), ..Self::default() }
    }

    /// Sets where the samples lie.
    pub fn with_grid(self, grid: SampleGrid) -> Self {
        Self { grid, ..self }
    }

    /// Limits the ground to these samples. Writes outside them are dropped.
    pub fn with_bounds(self, samples: CellRect) -> Self {
        let [min, max] = [samples.min(), samples.max()].map(|c| CellRect::WORLD.clamp_cell(c));
        Self { bounds: CellRect::new(min, max), ..self }
    }

    /// Sets one sample. Fails if the height is not finite or beyond [`crate::WORLD_LIMIT`].
    pub fn set(&mut self, sample: Cell, height: f32) -> Result<(), GridError> {
        self.write(sample.into(), &[height])
    }

    /// Sets a rectangle of samples from a row-major slice. Fails, with nothing written, if the
    /// length is wrong or a height is not finite or beyond [`crate::WORLD_LIMIT`].
    pub fn write(&mut self, samples: CellRect, heights: &[f32]) -> Result<(), GridError> {
        self.write_back(samples, heights)?;
        if let Some((log, inside)) = self.write_log.as_mut().zip(samples.intersection(self.bounds))
        {
            inside.cells().for_each(|sample| _ = log.set(sample, true));
        }
        Ok(())
    }

    /// Like [`Self::write`], for heights that a brush has worked out from those that were there.
    pub(crate) fn write_back(
        &mut self,
        samples: CellRect,
        heights: &[f32],
    ) -> Result<(), GridError> {
        check_heights(samples, heights)?;
        let Some(inside) = samples.intersection(self.bounds) else { return Ok(()) };
        for (key, part) in inside.tiles() {
            let tile = self.tiles.get_or_insert(key, || self.base.tile(key));
            part.copy(heights, samples, &mut tile.0, tile_rect(key));
            self.changes.add(part);
        }
        Ok(())
    }

    /// Lends `samples` to `edit` if they all lie in one stored tile, and returns whether they did.
    pub(crate) fn edit_stored(
        &mut self,
        samples: CellRect,
        edit: &mut dyn FnMut(&mut [f32], usize) -> bool,
    ) -> bool {
        let key = tile_of(samples.min());
        if key != tile_of(samples.max()) || self.bounds.union(samples) != self.bounds {
            return false;
        }
        let Some(tile) = self.tiles.get_mut(key) else { return false };
        let heights = &mut tile.0[index_in_tile(samples.min())..=index_in_tile(samples.max())];
        if edit(heights, TILE) {
            self.changes.add(samples);
        }
        make_valid(heights);
        true
    }

    /// Cuts or mends the quad whose least corner is `quad`, and returns whether that changed it.
    pub fn set_hole(&mut self, quad: Cell, hole: bool) -> bool {
        let changed = self.bounds.contains(quad) && self.holes.set(quad, hole);
        if changed {
            self.changes.add(quad.into());
        }
        changed
    }

    /// The quads that are cut, each by its least corner.
    pub fn holes(&self) -> &CellSet {
        &self.holes
    }

    /// Frees the memory round these samples wherever the heights are those of unwritten ground.
    pub fn shrink(&mut self, samples: CellRect) {
        for key in self
            .tiles
            .keys()
            .into_iter()
            .filter(|&key| tile_rect(key).intersection(samples).is_some())
        {
            if self.tiles.get(key) == Some(&self.base.tile(key)) {
                self.tiles.remove(key);
            }
        }
    }

    /// The rectangles of samples that take memory, row by row.
    pub fn stored_areas(&self) -> Vec<CellRect> {
        self.tiles.keys().into_iter().map(tile_rect).collect()
    }

    /// Replaces the contents of `out` with rectangles of the quads to mesh again for what has changed
    /// since the last call. As samples, the same rectangles cover every height that changed.
    ///
    /// ```
    /// let (mut ground, mut quads) = (hf_grid::Heightfield::default(), Vec::new());
    /// ground.set([64, 10], -1.0)?;
    /// ground.take_changes(&mut quads);
    /// assert_eq!(quads[0].chunks(64), hf_grid::CellRect::new([0, 0], [1, 0]));
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn take_changes(&mut self, out: &mut Vec<CellRect>) {
        self.take_written(out);
        // A sample tilts its neighbours' normals, and each of those is a corner of four quads.
        for rect in out {
            let [min, max] = [rect.min().map(|c| c - 2), rect.max().map(|c| c + 1)];
            *rect = CellRect::new(self.bounds.clamp_cell(min), self.bounds.clamp_cell(max));
        }
    }

    /// Like [`Self::take_changes`], but gives only the samples that were written.
    pub(crate) fn take_written(&mut self, out: &mut Vec<CellRect>) {
        self.changes.take(out);
    }
}

impl HeightSource for Heightfield {
    #[inline]
    fn height(&self, sample: Cell) -> f32 {
        let sample = self.bounds.clamp_cell(sample);
        match self.tiles.get(tile_of(sample)) {
            Some(tile) => tile.0[index_in_tile(sample)],
            None => self.base.height(sample),
        }
    }

    fn grid(&self) -> SampleGrid {
        self.grid
    }

    fn bounds(&self) -> CellRect {
        self.bounds
    }

    fn is_hole(&self, quad: Cell) -> bool {
        self.holes.contains(quad)
    }

    fn may_have_holes(&self, quads: CellRect) -> bool {
        !self.holes.is_empty()
            && quads.chunks(TILE as u32).cells().any(|tile| self.holes.tiles.get(tile).is_some())
    }

    fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
        if self.bounds.union(samples) == self.bounds {
            out.resize(samples.area() as usize, 0.0);
            for (key, part) in samples.tiles() {
                match self.tiles.get(key) {
                    Some(tile) => part.copy(&tile.0, tile_rect(key), out, samples),
                    None => self.base.read(part, out, samples),
                }
            }
            return;
        }
        read_clamped(self.bounds, samples, out, |[mut x, z], mut row| {
            while !row.is_empty() {
                let start = index_in_tile([x, z]);
                let (part, rest) = row.split_at_mut(row.len().min(TILE - start % TILE));
                match self.tiles.get(tile_of([x, z])) {
                    Some(tile) => part.copy_from_slice(&tile.0[start..][..part.len()]),
                    None => (x..).zip(&mut *part).for_each(|(x, h)| *h = self.base.height([x, z])),
                }
                (x, row) = (x + part.len() as i32, rest);
            }
        });
    }
}

/// What one recording changed in a [`Heightfield`].
#[derive(Clone)]
pub struct HeightfieldPatch {
    heights: TilePatch<HeightTile>,
    holes: TilePatch<BitTile>,
}

impl Undoable for Heightfield {
    type Patch = HeightfieldPatch;

    fn begin(&mut self) {
        self.tiles.begin();
        self.holes.tiles.begin();
    }

    fn finish(&mut self) -> Option<HeightfieldPatch> {
        let (heights, holes) = (self.tiles.finish(), self.holes.tiles.finish());
        (!heights.is_empty() || !holes.is_empty()).then_some(HeightfieldPatch { heights, holes })
    }

    fn swap(&mut self, patch: &mut HeightfieldPatch) {
        self.tiles.swap(&mut patch.heights, |tile, _, _| self.changes.add(tile_rect(tile)));
        self.holes.tiles.swap(&mut patch.holes, |tile, _, _| self.changes.add(tile_rect(tile)));
    }
}

impl std::fmt::Debug for HeightfieldPatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("HeightfieldPatch").finish_non_exhaustive()
    }
}
