use hf_grid::{Cell, CellRect, Layer};

use crate::error::check_work;
use crate::{BrushError, Ink};

/// Paints a rectangle, and returns whether the layer changed.
/// Fails past [`Layer::MAX_EDIT_CELLS`], or with a side of more than 2²⁰ cells.
pub fn paint_rect(layer: &mut Layer, rect: CellRect, ink: Ink) -> Result<bool, BrushError> {
    rect.check(Layer::MAX_EDIT_CELLS)?;
    check_work("cells along a side", rect.size()[0].max(rect.size()[1]) as u64, 1 << 20)?;
    Ok(rect.split(64).fold(false, |any, (_, part)| {
        let [width, depth] = part.size();
        ink.apply_strip(layer, part.min(), &[u64::MAX >> (64 - width); 64][..depth]) | any
    }))
}

/// Paints the area round `start` that is, like it, all filled or all empty, and returns whether the
/// layer changed. Cells join by their sides.
///
/// The area stops at `bounds`. Without them, open ground is refused. So is an area that spreads
/// over more ground than a square of 16,384 cells.
///
/// ```
/// use hf_brush::{BrushError, Ink, bucket};
/// use hf_grid::{CellRect, Layer};
///
/// let mut layer = Layer::new("yard");
/// assert_eq!(bucket(&mut layer, [0, 0], None, Ink::Fill), Err(BrushError::OpenGround([0, 0])));
/// bucket(&mut layer, [0, 0], Some(CellRect::new([0, 0], [3, 3])), Ink::Fill)?;
/// assert_eq!(layer.cells().len(), 16);
/// # Ok::<(), BrushError>(())
/// ```
pub fn bucket(
    layer: &mut Layer,
    start: Cell,
    bounds: Option<CellRect>,
    ink: Ink,
) -> Result<bool, BrushError> {
    CellRect::from(start).check(1)?;
    let cells = layer.cells();
    let area = if bounds.is_some() || cells.contains(start) {
        cells.connected(start, bounds.unwrap_or(CellRect::WORLD))?
    } else {
        // An empty area that touches the rectangle round all filled cells has a way out.
        let open = BrushError::OpenGround(start);
        let painted = cells.bounds().ok_or(open.clone())?;
        let area = cells.connected(start, painted)?;
        let enclosed = |found: CellRect| painted.union(found.grown(1)) == painted;
        area.bounds().is_some_and(enclosed).then_some(area).ok_or(open)?
    };
    Ok(ink.apply(layer, &area))
}
