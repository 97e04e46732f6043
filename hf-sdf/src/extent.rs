use glam::DVec2;
use hf_grid::{Cell, CellRect, SampleGrid};

/// A rectangle of the world, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub min: DVec2,
    pub max: DVec2,
}

impl Extent {
    const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn of_samples(grid: SampleGrid, samples: CellRect) -> Self {
        Self { min: grid.position(samples.min()).into(), max: grid.position(samples.max()).into() }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - f64::from(by), max: self.max + f64::from(by) }
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    /// The least rectangle of samples that surrounds this.
    pub fn samples(&self, grid: SampleGrid) -> CellRect {
        let [min, max] = [self.min, self.max].map(|corner| in_samples(grid, corner));
        CellRect::new(floored(min), floored(max.ceil()))
    }
}

pub(crate) fn wide(point: [f32; 2]) -> DVec2 {
    point.map(f64::from).into()
}

pub(crate) fn floored(point: DVec2) -> Cell {
    point.floor().to_array().map(|v| v as i32)
}

pub(crate) fn in_samples(grid: SampleGrid, point: DVec2) -> DVec2 {
    (point - wide(grid.origin())) / wide(grid.spacing())
}
