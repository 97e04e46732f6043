use hf_grid::{CellRect, HeightSource, SampleGrid};

use crate::Mask;
use crate::block::Block;
use crate::brush::PlacedBrush;
use crate::curve::saturate;

/// The least and the greatest corner of a rectangle in the world.
pub(crate) type Extent = [[f64; 2]; 2];

/// How far, in samples, an edge may miss a sample through rounding and still count as on it.
const SLACK: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) enum Outline<'a> {
    Rect(Option<&'a dyn Mask>),
    Circle,
    Polygon(&'a [[f32; 2]]),
    Stamp(PlacedBrush<'a>),
}

/// One application of a tool: a single stamp of a stroke, or the whole of any other area.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(super) outline: Outline<'a>,
    pub(super) extent: Extent,
    pub(super) window: Extent,
    pub(super) samples: CellRect,
}

impl<'a> Pass<'a> {
    /// The stamp, if this is one of a round brush with no pattern.
    pub fn plain_disc(&self) -> Option<PlacedBrush<'a>> {
        let Outline::Stamp(brush) = self.outline else { return None };
        brush.is_plain_disc().then_some(brush)
    }

    /// The part of the extent that is inside the window and `limits`.
    pub fn clipped(&self, limits: Extent) -> Option<Extent> {
        let min = [0, 1].map(|i| self.extent[0][i].max(self.window[0][i]).max(limits[0][i]));
        let max = [0, 1].map(|i| self.extent[1][i].min(self.window[1][i]).min(limits[1][i]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some([min, max])
    }

    /// The samples that may have weight.
    pub fn samples(&self, ground: &(impl HeightSource + ?Sized)) -> Option<CellRect> {
        self.cells(ground, 0.0)
    }

    /// The cells whose place, `shift` samples on along both axes, may have weight.
    pub fn cells(&self, ground: &(impl HeightSource + ?Sized), shift: f64) -> Option<CellRect> {
        let (origin, spacing) = (ground.grid().origin(), ground.grid().spacing());
        let index =
            |at: [f64; 2], i: usize| (at[i] - f64::from(origin[i])) / f64::from(spacing[i]) - shift;
        let first = |at: [f64; 2], i: usize| (index(at, i) - SLACK).ceil();
        let min = [0, 1].map(|i| first(self.extent[0], i).max(first(self.window[0], i)));
        let max = [0, 1].map(|i| {
            (index(self.extent[1], i) + SLACK).floor().min(first(self.window[1], i) - 1.0)
        });
        let [first, last] = [min, max].map(|corner| corner.map(|c| c as i32));
        CellRect::new(first, last)
            .intersection(ground.bounds())?
            .intersection(self.samples)
            .filter(|_| min[0] <= max[0] && min[1] <= max[1])
    }

    /// How many plain weights one of these costs.
    pub fn cost(&self) -> u64 {
        if let Outline::Polygon(corners) = self.outline { corners.len() as u64 } else { 1 }
    }

    /// A point's place in the unit square that is fitted to the pass.
    pub fn uv(&self, point: [f64; 2]) -> [f32; 2] {
        let [min, max] = self.extent;
        match self.outline {
            Outline::Stamp(brush) => brush.uv(point),
            _ => [0, 1].map(|i| ((point[i] - min[i]) / (max[i] - min[i])) as f32),
        }
        .map(saturate)
    }

    #[inline]
    pub fn weight_at(&self, point: [f64; 2]) -> f32 {
        let inside = |i: usize| {
            (self.extent[0][i]..=self.extent[1][i]).contains(&point[i])
                && (self.window[0][i]..self.window[1][i]).contains(&point[i])
        };
        if inside(0) && inside(1) { self.weight_inside(point) } else { 0.0 }
    }

    /// Puts the weights of a block of [`Self::samples`] at the start of `out`, row by row.
    pub fn fill(&self, grid: SampleGrid, block: CellRect, out: &mut Block) {
        match self.outline {
            Outline::Stamp(brush) => brush.fill(grid, block, out),
            Outline::Rect(None) => out[..block.area() as usize].fill(1.0),
            _ => {
                for (weight, sample) in out.iter_mut().zip(block.cells()) {
                    *weight = self.weight_inside(grid.position(sample));
                }
            }
        }
    }

    fn weight_inside(&self, point @ [x, z]: [f64; 2]) -> f32 {
        match self.outline {
            Outline::Stamp(brush) => brush.weight_at(point),
            Outline::Rect(mask) => mask.map_or(1.0, |mask| saturate(mask.value(self.uv(point)))),
            Outline::Circle => {
                let [min, max] = self.extent;
                let radius = (max[0] - min[0]) / 2.0;
                let [dx, dz] = [x - min[0] - radius, z - min[1] - radius];
                f32::from(dx * dx + dz * dz < radius * radius)
            }
            Outline::Polygon(corners) => {
                let crosses = |&(a, b): &(&[f32; 2], &[f32; 2])| {
                    let ([ax, az], [bx, bz]) = (a.map(f64::from), b.map(f64::from));
                    (az > z) != (bz > z) && x < ax + (bx - ax) * (z - az) / (bz - az)
                };
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                f32::from(sides.filter(crosses).count() % 2 == 1)
            }
        }
    }
}
