mod dirty;
mod edges;
mod repaint;
mod settings;
mod undo;
mod write_log;

pub use dirty::Dirty;
pub use edges::{Axis, Edge, EdgeState, Opening};
pub use settings::{Slot, Structure};
pub use undo::LayerPatch;
pub use write_log::WriteLog;

use fearless_simd::{Level, dispatch};

use crate::cell_set::{bit_range, set_bits};
use crate::tiles::{TILE, TILE_AREA, Tiles, tile_rect};
use crate::{
    Cell, CellRect, CellSet, GridError, HeightSource, Heightfield, InvalidValue, PaintGrid,
    WORLD_LIMIT,
};
use dirty::DirtyChunks;
use edges::Edges;

/// What a cell is painted with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellPaint {
    /// The material ID, which splits the floor's mesh.
    pub material: u8,
    /// The weights of slots B, C and D, out of 255. Slot A has the rest.
    pub blend: [u8; 3],
}

impl CellPaint {
    /// The weights of slots A to D, which sum to 1.
    pub fn weights(&self) -> [f32; 4] {
        let [b, c, d] = self.blend.map(f32::from);
        let a = (255.0 - b - c - d).max(0.0);
        [a, b, c, d].map(|weight| weight / (a + b + c + d))
    }
}

/// A wall height as the complement of its bits, so that zero, the default, is none.
#[derive(Clone, Copy, Default, PartialEq)]
struct WallHeight(u32);

/// One painted floor: which cells are filled, and what stands on them.
///
/// Only painted areas take memory. The chunk size scopes IDs, meshes and dirty tracking, and has
/// no effect on the cells.
#[derive(Clone, Debug)]
pub struct Layer {
    name: String,
    grid: PaintGrid,
    structure: Structure,
    slots: [Slot; 4],
    chunk_size: u32,
    cells: CellSet,
    paint: Tiles<[CellPaint; TILE_AREA]>,
    wall_heights: Tiles<[WallHeight; TILE_AREA]>,
    edges: Edges,
    heightmap: Option<Heightfield>,
    height_scale: f32,
    dirty: DirtyChunks,
    write_log: Option<Box<WriteLog>>,
}

/// Compares settings and content, not what is dirty or being recorded.
impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.grid, self.structure) == (&other.name, other.grid, other.structure)
            && (&self.slots, self.chunk_size) == (&other.slots, other.chunk_size)
            && (&self.cells, &self.paint, &self.edges) == (&other.cells, &other.paint, &other.edges)
            && self.wall_heights == other.wall_heights
            && (&self.heightmap, self.height_scale) == (&other.heightmap, other.height_scale)
    }
}

impl Layer {
    /// The greatest chunk size.
    pub const MAX_CHUNK_SIZE: u32 = 256;
    /// The most cells that one call may fill or erase.
    pub const MAX_EDIT_CELLS: u64 = 1 << 28;

    /// An empty layer with 1 m cells in chunks of 32. The name appears in the IDs of its parts.
    pub fn new(name: impl Into<String>) -> Self {
        let mut layer = Self {
            name: name.into(),
            grid: PaintGrid::default(),
            structure: Structure::default(),
            slots: Slot::defaults(),
            chunk_size: 32,
            cells: CellSet::new(),
            paint: Tiles::default(),
            wall_heights: Tiles::default(),
            edges: Edges::default(),
            heightmap: None,
            height_scale: 1.0,
            dirty: DirtyChunks::new(1, 1),
            write_log: None,
        };
        layer.dirty_everything();
        layer
    }

    /// The name given to [`Self::new`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The filled cells.
    #[inline]
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// Fills or erases one cell, and returns whether that changed it.
    pub fn fill(&mut self, cell: Cell, filled: bool) -> bool {
        self.fill_strip(cell, &[1], filled)
    }

    /// Fills or erases a rectangle, and returns whether any cell changed.
    /// Fails past [`Self::MAX_EDIT_CELLS`] or [`crate::CELL_LIMIT`].
    pub fn fill_rect(&mut self, rect: CellRect, filled: bool) -> Result<bool, GridError> {
        rect.check(Self::MAX_EDIT_CELLS)?;
        let mut changed = false;
        for tile in rect.chunks(TILE as u32).cells() {
            let Some(part) = rect.intersection(tile_rect(tile)) else { continue };
            let [width, depth] = part.size();
            let rows = [bit_range(0, width as i32 - 1); TILE];
            changed |= self.fill_strip(part.min(), &rows[..depth], filled);
        }
        Ok(changed)
    }

    /// Fills or erases the cells set in a strip (see [`CellSet`]), and returns whether any changed.
    /// Erased cells lose their paint and wall height.
    pub fn fill_strip(&mut self, origin: Cell, rows: &[u64], filled: bool) -> bool {
        if let Some(log) = self.write_log.as_mut().filter(|_| !filled) {
            log.erase(origin, rows);
        }
        let Self { cells, dirty, paint, wall_heights, .. } = self;
        let has_attributes = !(paint.is_empty() && wall_heights.is_empty());
        dispatch!(Level::new(), simd => cells.paint_watched(simd, origin, rows, filled, #[inline(always)] |at, flips| {
            dirty.mark_strip(at, flips);
            if !filled && has_attributes {
                clear_values(paint, at, flips);
                clear_values(wall_heights, at, flips);
            }
        }))
    }

    /// What a cell is painted with.
    #[inline]
    pub fn paint(&self, cell: Cell) -> CellPaint {
        self.paint.value(cell)
    }

    /// Paints a cell, filled or not, and returns whether that changed it.
    pub fn set_paint(&mut self, cell: Cell, paint: CellPaint) -> bool {
        if let Some(log) = &mut self.write_log {
            log.paint.set(cell, true);
        }
        let changed = self.paint.set_value(cell, paint);
        if changed {
            self.dirty.mark(cell.into());
        }
        changed
    }

    /// False only if every cell of the rectangle has the default paint.
    pub fn may_have_paint(&self, rect: CellRect) -> bool {
        touches(&self.paint, rect)
    }

    /// The height in metres of the walls beside this cell, if it has one of its own.
    #[inline]
    pub fn wall_height(&self, cell: Cell) -> Option<f32> {
        let WallHeight(stored) = self.wall_heights.value(cell);
        (stored != 0).then(|| f32::from_bits(!stored))
    }

    /// Gives a cell its own wall height, or takes it away, and returns whether that changed it. Fails
    /// at a height that a [`Structure`] would refuse.
    pub fn set_wall_height(
        &mut self,
        cell: Cell,
        metres: Option<f32>,
    ) -> Result<bool, InvalidValue> {
        let metres = metres.map(settings::check_wall_height).transpose()?;
        let stored = WallHeight(metres.map_or(0, |metres| !metres.to_bits()));
        if let Some(log) = &mut self.write_log {
            log.wall_heights.set(cell, true);
        }
        let changed = self.wall_heights.set_value(cell, stored);
        if changed {
            self.dirty.mark(cell.into());
        }
        Ok(changed)
    }

    /// False only if no cell of the rectangle has a wall height of its own.
    #[inline]
    pub fn may_have_wall_heights(&self, rect: CellRect) -> bool {
        touches(&self.wall_heights, rect)
    }

    /// The heights of the cells' corners, before the height scale. A flat layer has none.
    pub fn heightmap(&self) -> Option<&Heightfield> {
        self.heightmap.as_ref()
    }

    /// Gives the layer a heightmap, with one sample per cell corner, or makes it flat.
    pub fn set_heightmap(&mut self, heightmap: Option<Heightfield>) {
        self.heightmap = heightmap;
        self.dirty_everything();
    }

    /// Lends the heightmap to `edit`, and marks what it wrote as dirty. `None` for a flat layer.
    pub fn edit_heightmap<R>(&mut self, edit: impl FnOnce(&mut Heightfield) -> R) -> Option<R> {
        let heightmap = self.heightmap.as_mut()?;
        heightmap.write_log = self.write_log.as_mut().map(|log| std::mem::take(&mut log.heights));
        let result = edit(heightmap);
        if let Some((log, corners)) = self.write_log.as_mut().zip(heightmap.write_log.take()) {
            log.heights = corners;
        }
        self.dirty.mark_heights(heightmap);
        Some(result)
    }

    /// The metres that a heightmap value of 1 stands for. It is 1 by default.
    pub fn height_scale(&self) -> f32 {
        self.height_scale
    }

    /// Sets the height scale, within 100 km either way.
    pub fn set_height_scale(&mut self, metres: f32) -> Result<(), InvalidValue> {
        self.height_scale = InvalidValue::check("height scale", metres, -1e5..=1e5, "m")?;
        self.dirty_everything();
        Ok(())
    }

    /// How far the ground at a cell's least corner is above the grid's `y`, in metres.
    pub fn ground(&self, corner: Cell) -> f32 {
        let scaled = |map: &Heightfield| map.height(corner) * self.height_scale;
        self.heightmap.as_ref().map_or(0.0, scaled).clamp(-WORLD_LIMIT, WORLD_LIMIT)
    }

    /// The metres from the ground up to what one walks on: the floor's thickness, or 0 on a
    /// heightmap, which is the floor itself.
    pub fn slab(&self) -> f32 {
        if self.heightmap.is_some() { 0.0 } else { self.structure.floor_thickness() }
    }

    /// The chunks that hold a filled cell or a partition, row by row.
    pub fn chunks(&self) -> Vec<Cell> {
        let mut chunks = DirtyChunks::new(self.chunk_size, 0);
        for (tile, rows) in self.cells.tiles.unordered() {
            chunks.mark_strip(tile_rect(tile).min(), rows);
        }
        for (edge, _) in self.edges.all().filter(|(_, state)| state.partition) {
            chunks.mark(edge.corner.into());
        }
        let mut list = Vec::new();
        chunks.take(&mut list);
        list
    }

    /// Replaces the contents of `chunks` with those changed since the last call, row by row.
    ///
    /// A chunk is dirty when one of its cells changed, or one within [`Self::reach`] of it.
    ///
    /// ```
    /// use hf_grid::{Dirty, Layer};
    ///
    /// let (mut layer, mut chunks) = (Layer::new("yard"), Vec::new());
    /// assert_eq!(layer.take_dirty(&mut chunks), Dirty::Everything);
    /// layer.fill([31, 5], true);
    /// assert_eq!(layer.take_dirty(&mut chunks), Dirty::Chunks);
    /// assert_eq!(chunks, [[0, 0], [1, 0]]);
    /// ```
    pub fn take_dirty(&mut self, chunks: &mut Vec<Cell>) -> Dirty {
        self.dirty.take(chunks)
    }

    /// From how many cells away a change can alter a chunk's geometry. It is 1, so that only border
    /// cells dirty a neighbour, unless walls are half a cell thick or more.
    pub fn reach(&self) -> u32 {
        // A chunk's walls stand up to one thickness outside it, where they meet walls from as far again.
        ((2.0 * self.structure.wall_thickness() + 0.001) / self.grid.cell_size()) as u32 + 1
    }

    fn dirty_everything(&mut self) {
        self.dirty = DirtyChunks::new(self.chunk_size, self.reach());
    }
}

#[inline]
fn touches<T: Clone + PartialEq>(tiles: &Tiles<T>, rect: CellRect) -> bool {
    if tiles.is_empty() {
        return false;
    }
    let keys = rect.chunks(TILE as u32);
    keys.area() > 4096 || keys.cells().any(|tile| tiles.get(tile).is_some())
}

/// Resets the cells of a strip of at most 64 rows.
fn clear_values<V: Copy + Default + PartialEq>(
    values: &mut Tiles<[V; TILE_AREA]>,
    origin: Cell,
    rows: &[u64],
) {
    if touches(values, CellRect::new(origin, origin.map(|c| c + 63))) {
        for (z, &row) in (origin[1]..).zip(rows) {
            for bit in set_bits(row) {
                values.set_value([origin[0] + bit, z], V::default());
            }
        }
    }
}
