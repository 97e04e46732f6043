//! Tools work through an area in blocks that fit the fastest cache and line up with storage tiles.

use hf_grid::CellRect;

pub(crate) const SIDE: usize = 64;

/// One value per sample of a block, row by row, and room for a last row to run over.
pub(crate) type Block = [f32; SIDE * SIDE + SIDE];

pub(crate) static BLANK: Block = [0.0; SIDE * SIDE + SIDE];

pub(crate) fn blocks(samples: CellRect) -> impl Iterator<Item = CellRect> {
    samples.split(SIDE as u32).map(|(_, block)| block)
}

/// The rows of `part` in a row-major buffer that covers `whole`.
pub(crate) fn rows(
    part: CellRect,
    whole: CellRect,
) -> impl Iterator<Item = std::ops::Range<usize>> {
    let ([width, depth], first, stride) = (part.size(), whole.index(part.min()), whole.size()[0]);
    (0..depth).map(move |row| first + row * stride..first + row * stride + width)
}
