use crate::GridError;

/// The `[x, z]` index of a cell, a height sample or a chunk.
pub type Cell = [i32; 2];

/// No coordinate of a stored cell is farther from zero. Cells beyond it are always empty.
pub const CELL_LIMIT: i32 = 1 << 28;

/// Rectangles reach past the limit, so that a window round any stored cell keeps its size.
const RECT_LIMIT: i32 = 2 * CELL_LIMIT;

/// A rectangle of cells or samples that includes both its corners, and so is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellRect {
    min: Cell,
    max: Cell,
}

impl CellRect {
    /// Every cell that can be stored.
    pub const WORLD: Self = Self { min: [-CELL_LIMIT; 2], max: [CELL_LIMIT; 2] };

    /// Spans two opposite corners, in either order. They are clamped to twice [`CELL_LIMIT`].
    #[inline]
    pub fn new(a: Cell, b: Cell) -> Self {
        let clamp = |v: i32| v.clamp(-RECT_LIMIT, RECT_LIMIT);
        Self {
            min: [clamp(a[0].min(b[0])), clamp(a[1].min(b[1]))],
            max: [clamp(a[0].max(b[0])), clamp(a[1].max(b[1]))],
        }
    }

    /// The cells of one chunk, where chunks are `size` cells a side.
    #[inline]
    pub fn of_chunk(chunk: Cell, size: u32) -> Self {
        let size = size.clamp(1, CELL_LIMIT as u32) as i32;
        let min = chunk.map(|c| c.saturating_mul(size));
        Self::new(min, min.map(|c| c.saturating_add(size - 1)))
    }

    /// The corner with the least x and z.
    #[inline]
    pub fn min(&self) -> Cell {
        self.min
    }

    /// The corner with the greatest x and z.
    #[inline]
    pub fn max(&self) -> Cell {
        self.max
    }

    /// The number of columns and of rows.
    #[inline]
    pub fn size(&self) -> [usize; 2] {
        [0, 1].map(|axis| (self.max[axis] - self.min[axis]) as usize + 1)
    }

    /// The number of cells.
    #[inline]
    pub fn area(&self) -> u64 {
        let [width, depth] = self.size();
        width as u64 * depth as u64
    }

    /// Whether the cell is inside.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.clamp_cell(cell) == cell
    }

    /// The cell inside that is nearest to `cell`.
    #[inline]
    pub fn clamp_cell(&self, cell: Cell) -> Cell {
        [0, 1].map(|axis| cell[axis].max(self.min[axis]).min(self.max[axis]))
    }

    /// This rectangle with `by` more cells on every side.
    #[inline]
    pub fn grown(&self, by: u32) -> Self {
        Self::new(
            self.min.map(|c| c.saturating_sub_unsigned(by)),
            self.max.map(|c| c.saturating_add_unsigned(by)),
        )
    }

    /// The least rectangle that holds both.
    #[inline]
    pub fn union(&self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// The cells in both, if there are any.
    #[inline]
    pub fn intersection(&self, other: Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }

    /// The indices of the chunks that this touches, where chunks are `size` cells a side.
    #[inline]
    pub fn chunks(&self, size: u32) -> Self {
        let size = size.clamp(1, CELL_LIMIT as u32) as i32;
        // The usual sizes need no division.
        let shift = (size & (size - 1) == 0).then_some(size.trailing_zeros());
        let chunk = |c: i32| shift.map_or_else(|| c.div_euclid(size), |shift| c >> shift);
        let ([x0, z0], [x1, z1]) = (self.min, self.max);
        Self { min: [chunk(x0), chunk(z0)], max: [chunk(x1), chunk(z1)] }
    }

    /// Every cell, row by row.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Self { min, max } = *self;
        (min[1]..max[1] + 1).flat_map(move |z| (min[0]..max[0] + 1).map(move |x| [x, z]))
    }

    /// The place of a cell in a row-major buffer of this rectangle. The cell is clamped first.
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        let [x, z] = self.clamp_cell(cell);
        (z - self.min[1]) as usize * self.size()[0] + (x - self.min[0]) as usize
    }

    /// Each chunk that this touches, row by row, with the part of this that lies in it.
    #[inline]
    pub fn split(&self, size: u32) -> impl Iterator<Item = (Cell, Self)> + use<> {
        let whole = *self;
        let part = move |chunk| Some((chunk, whole.intersection(Self::of_chunk(chunk, size))?));
        self.chunks(size).cells().filter_map(part)
    }

    #[inline]
    pub(crate) fn tiles(&self) -> impl Iterator<Item = (Cell, Self)> + use<> {
        self.split(crate::tiles::TILE as u32)
    }

    /// Copies these cells between two row-major buffers, whose rectangles both hold them.
    #[inline]
    pub(crate) fn copy<T: Copy>(&self, from: &[T], from_rect: Self, to: &mut [T], to_rect: Self) {
        let ([width, depth], [from_width, _], [to_width, _]) =
            (self.size(), from_rect.size(), to_rect.size());
        let (from, to) = (&from[from_rect.index(self.min)..], &mut to[to_rect.index(self.min)..]);
        if from_width == width && to_width == width {
            return to[..width * depth].copy_from_slice(&from[..width * depth]);
        }
        for (to, from) in to.chunks_mut(to_width).zip(from.chunks(from_width)).take(depth) {
            to[..width].copy_from_slice(&from[..width]);
        }
    }

    /// Fails unless a buffer of this length holds one value for each cell.
    #[inline]
    pub fn check_length(&self, found: usize) -> Result<(), GridError> {
        let expected = self.area();
        if expected == found as u64 { Ok(()) } else { Err(GridError::Length { expected, found }) }
    }

    /// Fails if a corner is beyond [`CELL_LIMIT`], or if there are more than `limit` cells.
    pub fn check(&self, limit: u64) -> Result<(), GridError> {
        if let Some(far) = [self.min, self.max].into_iter().find(|&c| !Self::WORLD.contains(c)) {
            return Err(GridError::FarCell(far));
        }
        let cells = self.area();
        if cells > limit { Err(GridError::TooLarge { cells, limit }) } else { Ok(()) }
    }
}

impl From<Cell> for CellRect {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::new(cell, cell)
    }
}
