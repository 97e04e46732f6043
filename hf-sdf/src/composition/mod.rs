mod compose;
mod index;
mod relief;
mod window;

use hf_grid::{Cell, CellRect, HeightSource, SampleGrid};
use rustc_hash::FxHashMap;

use crate::extent::Extent;
use crate::lanes::valid_height;
use crate::tile::with_tile;
use crate::{PlacedShape, ShapeError};
use index::Index;
pub use relief::Relief;
pub use window::Window;

/// Shapes in order, each under an ID of the caller's, and indexed so that a tile pays only for
/// those that reach it.
///
/// After a change, compose again only where the old shape and the new one write:
///
/// ```
/// use hf_grid::{CellRect, Heightfield, SampleGrid};
/// use hf_sdf::{Composition, Shape, Relief};
///
/// let (ground, grid, window) = (Heightfield::default(), SampleGrid::default(), CellRect::new([0, 0], [99, 99]));
/// let (mut shapes, mut relief) = (Composition::default(), Relief::new(grid, window)?);
/// for x in [20.0, 30.0] {
///     let hill = Shape::circle(4.0)?.with_height(3.0)?.with_position([x, 50.0])?.place(&ground);
///     let writes = hill.writes(grid);
///     let stale = shapes.set(1, hill)?.map_or(writes, |old| writes.union(old.writes(grid)));
///     shapes.compose(&ground, &mut relief, stale, ())?;
/// }
/// assert_eq!([relief.pick([20.0, 50.0]), relief.pick([30.0, 50.0])], [None, Some(1)]);
/// # Ok::<(), hf_sdf::ShapeError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Composition {
    shapes: Vec<(u32, PlacedShape)>,
    slots: FxHashMap<u32, usize>,
    index: Index,
}

impl Composition {
    /// Replaces the shape with this ID and returns it, or else adds one after all the others.
    /// Fails if the ID is [`Relief::NO_SHAPE`].
    pub fn set(&mut self, id: u32, shape: PlacedShape) -> Result<Option<PlacedShape>, ShapeError> {
        if id == Relief::NO_SHAPE {
            return Err(ShapeError::ReservedId);
        }
        let slot = *self.slots.entry(id).or_insert(self.shapes.len());
        self.index.set(slot, shape.extent);
        if let Some((_, old)) = self.shapes.get_mut(slot) {
            return Ok(Some(std::mem::replace(old, shape)));
        }
        self.shapes.push((id, shape));
        Ok(None)
    }

    /// Takes a shape out, in a time that grows with the number of shapes.
    pub fn remove(&mut self, id: u32) -> Option<PlacedShape> {
        let first = self.slots.remove(&id)?;
        let (_, removed) = self.shapes.remove(first);
        self.index = Index::default();
        for (slot, (id, shape)) in self.shapes.iter().enumerate() {
            self.slots.insert(*id, slot);
            self.index.set(slot, shape.extent);
        }
        Some(removed)
    }

    /// The shape with this ID.
    pub fn get(&self, id: u32) -> Option<&PlacedShape> {
        self.slots.get(&id).map(|&slot| &self.shapes[slot].1)
    }

    /// Every shape with its ID, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, &PlacedShape)> {
        self.shapes.iter().map(|(id, shape)| (*id, shape))
    }

    /// The ground with all the shapes on it, computed a sample at a time as it is read. Place a
    /// relative shape or a road on this to have it rest on the shapes before it.
    pub fn over<'a>(&'a self, ground: &'a (impl HeightSource + ?Sized)) -> impl HeightSource + 'a {
        Over { composition: self, ground }
    }

    /// The shapes whose extents meet this one, in order. `slots` is working memory.
    pub(crate) fn reaching<'a>(
        &'a self,
        extent: Extent,
        slots: &'a mut Vec<u32>,
    ) -> impl Iterator<Item = (u32, &'a PlacedShape)> {
        self.index.find(extent, slots);
        slots.iter().map(|&slot| &self.shapes[slot as usize]).map(|(id, shape)| (*id, shape))
    }
}

struct Over<'a, G: ?Sized> {
    composition: &'a Composition,
    ground: &'a G,
}

impl<G: HeightSource + ?Sized> HeightSource for Over<'_, G> {
    fn height(&self, sample: Cell) -> f32 {
        let sample = self.bounds().clamp_cell(sample);
        let (point, ground) = (self.grid().position(sample).into(), self.ground.height(sample));
        with_tile(|_, slots| {
            let shapes = self.composition.reaching(Extent::around([point]), slots);
            shapes.fold(valid_height(ground), |height, (_, shape)| shape.height_over(point, height))
        })
    }

    fn grid(&self) -> SampleGrid {
        self.ground.grid()
    }

    fn bounds(&self) -> CellRect {
        self.ground.bounds()
    }

    fn is_hole(&self, quad: Cell) -> bool {
        self.ground.is_hole(quad)
    }
}
