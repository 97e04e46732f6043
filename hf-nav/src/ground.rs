//! A copy of some quads of a heightfield.

use glam::DVec2;
use hf_grid::{Cell, CellRect, HeightSource, InvalidValue, SampleGrid, WORLD_LIMIT};

use crate::{Area, Extent, NavError};

const MOST_SAMPLES: u64 = 8193 * 8193;

#[derive(Debug, PartialEq)]
pub(crate) struct Ground {
    pub grid: SampleGrid,
    pub samples: CellRect,
    pub heights: Vec<f32>,
    /// For each sample, whether the quad of which it is the least corner is left out. Empty if none is.
    pub holes: Vec<bool>,
    /// For each sample, an index into `areas`. Empty if all have the first.
    pub paint: Vec<u8>,
    pub areas: Vec<Area>,
}

impl Ground {
    pub fn read(source: &(impl HeightSource + ?Sized), quads: CellRect) -> Result<Self, NavError> {
        let (bounds, corners) = (source.bounds(), [quads.min(), quads.max().map(|c| c + 1)]);
        let samples = CellRect::new(bounds.clamp_cell(corners[0]), bounds.clamp_cell(corners[1]));
        if samples.area() > MOST_SAMPLES {
            return Err(NavError::TooManySamples { samples: samples.area(), limit: MOST_SAMPLES });
        }
        let (mut heights, mut holes) = (Vec::new(), Vec::new());
        source.read(samples, &mut heights);
        InvalidValue::check_all("a height", &heights, -WORLD_LIMIT..=WORLD_LIMIT, "m")?;
        if source.may_have_holes(samples) {
            let is_quad = |[x, z]: Cell| x < samples.max()[0] && z < samples.max()[1];
            holes.extend(samples.cells().map(|quad| is_quad(quad) && source.is_hole(quad)));
        }
        if !holes.contains(&true) {
            holes = Vec::new();
        }
        let (grid, areas) = (source.grid(), vec![Area::default()]);
        Ok(Self { grid, samples, heights, holes, paint: Vec::new(), areas })
    }

    pub fn extent(&self) -> Extent {
        [self.samples.min(), self.samples.max()].map(|corner| self.grid.position(corner).into())
    }

    /// Whether the two are the same under an extent, so that an edit rebuilds only the tiles that it
    /// reaches, and not all those of its chunk.
    pub fn is_alike_in(&self, other: &Self, extent: Extent) -> bool {
        if (self.grid, self.samples, &self.areas) != (other.grid, other.samples, &other.areas) {
            return false;
        }
        let (origin, spacing) = (self.grid.position([0, 0]), self.grid.spacing().map(f64::from));
        let [min, max] = extent.map(|at| (at - DVec2::from(origin)) / DVec2::from(spacing));
        let [min, max] = [min.floor(), max.ceil()]
            .map(|at| self.samples.clamp_cell(at.to_array().map(|at| at as i32)));
        let state = |ground: &Self, at: usize| {
            let is_hole = ground.holes.get(at) == Some(&true);
            (ground.heights[at].to_bits(), is_hole, ground.paint.get(at).copied().unwrap_or(0))
        };
        let mut under = CellRect::new(min, max).cells().map(|sample| self.samples.index(sample));
        under.all(|at| state(self, at) == state(other, at))
    }
}
