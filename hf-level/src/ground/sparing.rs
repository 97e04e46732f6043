//! Levels a pad, and leaves the roads and the earlier pads round it as they are.

use hf_grid::{CellRect, HeightSource, Heightfield};
use hf_sdf::PlacedShape;

use crate::FileError;

/// Ground that a pad must not change.
#[derive(Clone, Copy)]
pub(crate) enum Spared<'a> {
    /// A stretch of road, with every quad that it touches.
    Road(&'a PlacedShape),
    /// A pad's level top, which is wider than its house by a quad already.
    Pad(&'a PlacedShape),
}

impl Spared<'_> {
    fn holds(self, point: [f32; 2], [dx, dz]: [f32; 2]) -> bool {
        match self {
            Self::Pad(top) => top.is_on_top(point, 0.0),
            Self::Road(top) => {
                let neighbour =
                    |[x, z]: [i32; 2]| [point[0] + x as f32 * dx, point[1] + z as f32 * dz];
                let mut around = CellRect::new([-1, -1], [1, 1]).cells().map(neighbour);
                // A road that is narrower than a quad can pass between the samples.
                top.is_on_top(point, dx + dz)
                    && (top.is_on_top(point, dx.max(dz) / 2.0)
                        || around.any(|at| top.is_on_top(at, 0.0)))
            }
        }
    }
}

pub(super) fn apply(
    pad: &PlacedShape,
    spared: &[Spared],
    ground: &mut Heightfield,
) -> Result<(), FileError> {
    let grid = ground.grid();
    let samples = pad.writes(grid).intersection(ground.bounds()).filter(|_| !spared.is_empty());
    let (mut before, mut after) = (Vec::new(), Vec::new());
    samples.inspect(|&samples| ground.read(samples, &mut before));
    pad.apply(ground)?;
    let Some(samples) = samples else { return Ok(()) };
    ground.read(samples, &mut after);
    for ((sample, new), old) in samples.cells().zip(&mut after).zip(before) {
        let point = grid.position(sample).map(|v| v as f32);
        if *new != old && spared.iter().any(|top| top.holds(point, grid.spacing())) {
            *new = old;
        }
    }
    Ok(ground.write(samples, &after)?)
}
