//! A heightmap that follows a viewer over ground of any size.

use hf_grid::{Cell, CellRect, HeightSource, InvalidValue, SampleGrid};

use super::relief::nearest_sample;
use super::{Composition, Relief};
use crate::ShapeError;
use crate::extent::{floored, in_samples, wide};
use crate::tile::SIDE;

const TILE: i32 = SIDE as i32;

/// The most tiles along a side of a strip.
const LONGEST: i32 = 16;

/// Heights, influence and holes round a viewer, on a square twice as wide as the view.
///
/// When the viewer leaves a margin round its centre, the window jumps after them and the ground that it
/// uncovers goes stale. Fill the stale strips one at a time, all at once or over several frames: what
/// stays in view is never computed again, or even moved, for the buffers wrap round their edges. A stale
/// sample holds whatever was there before.
///
/// ```
/// use hf_grid::{HeightSource, Heightfield, SampleGrid};
/// use hf_sdf::{Composition, Shape, Window};
///
/// let (ground, mut shapes) = (Heightfield::default(), Composition::default());
/// shapes.set(7, Shape::circle(9.0)?.with_height(5.0)?.with_position([300.0, 0.0])?.place(&ground))?;
///
/// let mut window = Window::new(SampleGrid::default(), 256)?;
/// for (x, expected) in [(0.0, 512 * 512), (50.0, 0), (130.0, 128 * 512)] {
///     window.follow([x, 0.0])?;
///     let mut computed = 0;
///     while let Some(strip) = window.compose_next(&shapes, &ground)? {
///         computed += strip.area(); // Upload it, at window.texel(strip.min()).
///     }
///     assert_eq!(computed, expected);
/// }
/// assert_eq!((window.height([300, 0]), window.pick([300.0, 0.0])), (5.0, Some(7)));
/// # Ok::<(), hf_sdf::ShapeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Window {
    view: i32,
    margin: i32,
    limits: CellRect,
    centre: Cell,
    heights: Vec<f32>,
    influence: Vec<u32>,
    holes: Vec<u8>,
    /// For each tile of the buffers, the tile of the world that it holds, if that is up to date.
    fresh: Vec<Option<Cell>>,
    strip: Relief,
}

impl Window {
    /// A stale window round sample `[0, 0]`. `view` is the width in samples of the square that must stay
    /// inside it, and is rounded up to a multiple of 64. Fails unless that is from 128 to 4,096.
    pub fn new(grid: SampleGrid, view: u32) -> Result<Self, ShapeError> {
        InvalidValue::check("view", view as f32, 128.0..=4096.0, "samples")?;
        let view = view.next_multiple_of(SIDE as u32) as i32;
        let count = (4 * view * view) as usize;
        Ok(Self {
            view,
            margin: view / 8 * 3,
            limits: CellRect::WORLD,
            centre: [0; 2],
            heights: vec![0.0; count],
            influence: vec![Relief::NO_SHAPE; count],
            holes: vec![0; count],
            fresh: vec![None; count / (SIDE * SIDE)],
            strip: Relief::new(grid, [0, 0].into())?,
        })
    }

    /// Sets how many samples the viewer may be from the centre, along x or z. It is three eighths of
    /// the view by default. Fails unless it is at least 40, and less than half the view.
    pub fn with_margin(self, samples: u32) -> Result<Self, InvalidValue> {
        InvalidValue::check(
            "margin",
            samples as f32,
            40.0..=(self.view / 2 - 1) as f32,
            "samples",
        )?;
        Ok(Self { margin: samples as i32, ..self })
    }

    /// Keeps the window and its strips to these samples, such as a level's. All of it goes stale.
    pub fn with_bounds(mut self, samples: CellRect) -> Self {
        let [min, max] = [samples.min(), samples.max()].map(|c| CellRect::WORLD.clamp_cell(c));
        self.limits = CellRect::new(min, max);
        self.centre = snapped(self.limits.clamp_cell(self.centre));
        self.fresh.fill(None);
        self
    }

    /// Recentres on a viewer at `[x, z]` metres if they are outside the margin, and returns whether it
    /// did. Fails if they are beyond [`hf_grid::WORLD_LIMIT`].
    pub fn follow(&mut self, viewer: impl Into<[f32; 2]>) -> Result<bool, InvalidValue> {
        let viewer = crate::error::check_pair(viewer, |v| InvalidValue::check_place("viewer", v))?;
        let sample = self.limits.clamp_cell(floored(in_samples(self.grid(), wide(viewer))));
        let has_left = !CellRect::from(self.centre).grown(self.margin as u32).contains(sample);
        if has_left {
            self.centre = snapped(sample);
        }
        Ok(has_left)
    }

    /// Makes these samples stale, with the rest of their tiles of 64 by 64. Call it where a shape or the
    /// ground has changed.
    pub fn invalidate(&mut self, samples: CellRect) {
        let tiles = samples.chunks(SIDE as u32);
        for held in &mut self.fresh {
            held.take_if(|tile| tiles.contains(*tile));
        }
    }

    /// The stale samples that will be filled next. A strip is at most 1,024 samples a side, and never
    /// wraps round the buffers.
    pub fn next_strip(&self) -> Option<CellRect> {
        let (tiles, across) = (self.bounds().chunks(SIDE as u32), self.side() as i32 / TILE);
        let is_stale = |tile| tiles.contains(tile) && self.fresh[self.slot(tile)] != Some(tile);
        let [left, top] = tiles.cells().find(|&tile| is_stale(tile))?;
        let after = |first: i32| (first + 1..first + LONGEST).take_while(move |c| c % across != 0);
        let right = after(left).take_while(|&x| is_stale([x, top])).last().unwrap_or(left);
        let is_stale_row = |&z: &i32| (left..=right).all(|x| is_stale([x, z]));
        let bottom = after(top).take_while(is_stale_row).last().unwrap_or(top);
        let [first, last] =
            [[left, top], [right, bottom]].map(|c| CellRect::of_chunk(c, SIDE as u32));
        first.union(last).intersection(self.bounds())
    }

    /// Fills the next strip with the ground and those shapes that reach it, and returns it. Fails as
    /// [`Composition::compose`] does, and the strip then stays stale.
    pub fn compose_next(
        &mut self,
        shapes: &Composition,
        ground: &(impl HeightSource + Sync + ?Sized),
    ) -> Result<Option<CellRect>, ShapeError> {
        let Some(strip) = self.next_strip() else { return Ok(None) };
        self.strip.reuse_for(strip);
        shapes.compose(ground, &mut self.strip, strip, ())?;

        let grid = self.grid();
        let under = |quad: Cell| {
            let middle = wide(grid.spacing()) / 2.0 + glam::DVec2::from(grid.position(quad));
            CellRect::WORLD.clamp_cell(floored(in_samples(ground.grid(), middle)))
        };
        let has_holes = ground.grid() != grid || ground.may_have_holes(strip);
        let ([left, top], [width, _]) = (strip.min(), strip.size());
        let rows = self.strip.heights.chunks(width).zip(self.strip.influence.chunks(width));
        for (z, (heights, influence)) in (top..).zip(rows) {
            let row = self.index([left, z])..self.index([left, z]) + width;
            self.heights[row.clone()].copy_from_slice(heights);
            self.influence[row.clone()].copy_from_slice(influence);
            for (x, hole) in (left..).zip(&mut self.holes[row]) {
                *hole = if has_holes && ground.is_hole(under([x, z])) { 255 } else { 0 };
            }
        }
        for tile in strip.chunks(SIDE as u32).cells() {
            let slot = self.slot(tile);
            self.fresh[slot] = Some(tile);
        }
        Ok(Some(strip))
    }

    /// Like [`compose_next`](Self::compose_next) with no shapes, for ground that is finished already,
    /// such as a level's terrain. It need hold no more than the [`next_strip`](Self::next_strip):
    /// [`HeightSliceMut`](hf_grid::HeightSliceMut) wraps a slice of those heights.
    pub fn copy_next(&mut self, ground: &(impl HeightSource + Sync + ?Sized)) -> Option<CellRect> {
        // With no shapes, a strip is within every limit.
        self.compose_next(&Composition::default(), ground).ok().flatten()
    }

    /// The samples along each side of the buffers.
    pub fn side(&self) -> u32 {
        2 * self.view as u32
    }

    /// The column and row of the buffers that hold a sample: its x and z, modulo the side.
    pub fn texel(&self, sample: Cell) -> [u32; 2] {
        sample.map(|c| c.rem_euclid(2 * self.view) as u32)
    }

    /// The heights in metres, row by row of texels.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The ID of the shape that decides each sample, or [`Relief::NO_SHAPE`], row by row of texels.
    pub fn influence(&self) -> &[u32] {
        &self.influence
    }

    /// 255 at the least sample of each quad that is a hole and otherwise 0, row by row of texels.
    pub fn holes(&self) -> &[u8] {
        &self.holes
    }

    /// The `HfMap` of hf-synth's shaders for these buffers, as a WGSL uniform or a `std140` block holds it.
    pub fn uniforms(&self) -> [u8; 32] {
        let bounds = self.bounds();
        let [least, greatest] = [bounds.min(), bounds.max()].map(|c| c.map(i32::cast_unsigned));
        let pairs =
            [least, greatest, self.texel(bounds.min()), self.grid().spacing().map(f32::to_bits)];
        bytemuck::cast(pairs.map(|pair| pair.map(u32::to_le_bytes)))
    }

    /// The shape that decides the sample nearest to a point, if that sample is in the window.
    pub fn pick(&self, point: impl Into<[f32; 2]>) -> Option<u32> {
        let id = self.influence[self.index(nearest_sample(self, point.into())?)];
        (id != Relief::NO_SHAPE).then_some(id)
    }

    fn index(&self, sample: Cell) -> usize {
        let [column, row] = self.texel(sample);
        (row * self.side() + column) as usize
    }

    fn slot(&self, tile: Cell) -> usize {
        let across = 2 * self.view / TILE;
        (tile[1].rem_euclid(across) * across + tile[0].rem_euclid(across)) as usize
    }
}

/// The nearest corner of a tile.
fn snapped(sample: Cell) -> Cell {
    sample.map(|c| (c + TILE / 2) & -TILE)
}

impl HeightSource for Window {
    #[inline]
    fn height(&self, sample: Cell) -> f32 {
        self.heights[self.index(self.bounds().clamp_cell(sample))]
    }

    fn grid(&self) -> SampleGrid {
        self.strip.grid
    }

    fn bounds(&self) -> CellRect {
        let corner = |by: i32| self.limits.clamp_cell(self.centre.map(|c| c + by));
        CellRect::new(corner(-self.view), corner(self.view - 1))
    }

    fn is_hole(&self, quad: Cell) -> bool {
        self.bounds().contains(quad) && self.holes[self.index(quad)] != 0
    }
}
