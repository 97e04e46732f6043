//! Outlines and water, traced from the distances that shape the ground.

use glam::DVec2;
use hf_grid::{CellRect, SampleGrid};

use super::{PlacedShape, range};
use crate::contour::Contour;
use crate::error::check_work;
use crate::extent::{Extent, wide};
use crate::figure::Kind;
use crate::lanes::LANES;
use crate::tile::{Frame, SIDE, with_tile};
use crate::{ShapeError, WaterSurface};

const MAX_SAMPLES: u64 = 1 << 24;

impl PlacedShape {
    /// The outline of a rectangle, an ellipse or a polygon before noise, with its corners where they are
    /// and a point about every `step` metres round its curves. It ends at its first point, and has the
    /// outside on its right. A path has none.
    pub fn edge(&self, step: f32) -> Vec<[f32; 2]> {
        let (centre, [cos, sin]) = (self.figure.centre, self.figure.turn.map(f64::from));
        let rounded = |core: [f32; 2], radii: [f32; 2]| {
            let quarter = std::f32::consts::FRAC_PI_2;
            let parts = (radii[0].max(radii[1]) * quarter / step).ceil().clamp(1.0, 1024.0) as u32;
            let corner = |(turns, signs): (u32, [f32; 2])| {
                (0..=parts).map(move |part| {
                    let share = f64::from(turns) + f64::from(part) / f64::from(parts);
                    let (sin_at, cos_at) = libm::sincos(share * std::f64::consts::FRAC_PI_2);
                    let own = wide(core) * wide(signs) + wide(radii) * DVec2::new(cos_at, -sin_at);
                    centre + DVec2::new(cos, -sin).rotate(own)
                })
            };
            (0..)
                .zip([[1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]])
                .flat_map(corner)
                .collect()
        };
        let mut points: Vec<DVec2> = match &self.figure.kind {
            Kind::Rounded(rect) => rounded(rect.core, [rect.radius; 2]),
            Kind::Ellipse { radii } => rounded([0.0; 2], *radii),
            Kind::Polygon(chain) => chain.points().collect(),
            Kind::Path(_) => return Vec::new(),
        };
        points.push(points[0]);
        if points.windows(2).map(|pair| (pair[0] - centre).perp_dot(pair[1] - centre)).sum::<f64>()
            > 0.0
        {
            points.reverse();
        }
        let mut points: Vec<_> = points.iter().map(|point| point.as_vec2().to_array()).collect();
        points.dedup();
        points
    }

    /// The outline with its noise, as closed loops traced on a grid of `step` metres, which may cut
    /// corners by that much. Seen from above, outer loops run counter-clockwise and holes clockwise.
    ///
    /// Fails if the grid would have more than 2²⁴ samples.
    pub fn outlines(&self, step: f32) -> Result<Vec<Vec<[f32; 2]>>, ShapeError> {
        let loops = self.trace(step, 0.0, false, None)?.into_loops(f64::from(step) / 200.0);
        let narrow = |points: Vec<DVec2>| points.iter().map(|at| at.as_vec2().into()).collect();
        Ok(loops.into_iter().map(narrow).collect())
    }

    /// The shape's water out to the end of its skirt, or `None` if it has none. Vertices are about
    /// `step` metres apart: half a river's width is enough. Fails as [`Self::outlines`] does.
    pub fn water_surface(&self, step: f32) -> Result<Option<WaterSurface>, ShapeError> {
        self.water(step, None)
    }

    /// Like [`Self::water_surface`], for a shape that is far larger than the ground. It covers what lies
    /// between two opposite corners and little more, at the cost of that alone.
    pub fn water_surface_within(
        &self,
        step: f32,
        a: impl Into<[f32; 2]>,
        b: impl Into<[f32; 2]>,
    ) -> Result<Option<WaterSurface>, ShapeError> {
        self.water(step, Some(Extent::around([wide(a.into()), wide(b.into())])))
    }

    fn water(&self, step: f32, within: Option<Extent>) -> Result<Option<WaterSurface>, ShapeError> {
        let Some(level) = self.effect.water else { return Ok(None) };
        let Contour { points, indices, .. } = self.trace(step, self.skirt.end, true, within)?;
        let [x, z] = self.figure.centre.round().as_vec2().into();
        let vertex = |point: DVec2| {
            let offset = (point - wide([x, z])).as_vec2();
            [offset.x, self.level_at(point, level, self.range + 2.0 * step), offset.y]
        };
        let positions = points.into_iter().map(vertex).collect();
        Ok(Some(WaterSurface { origin: [x, 0.0, z], positions, indices }))
    }

    /// All that is less than `offset` metres outside the outline.
    fn trace(
        &self,
        step: f32,
        offset: f32,
        filled: bool,
        within: Option<Extent>,
    ) -> Result<Contour, ShapeError> {
        let grid = SampleGrid::new([0.0; 2], [step; 2])?;
        let range = range(&self.figure, &self.effect, offset + 2.0 * step);
        let samples = self.figure.extent.grown(range).samples(grid);
        let inside =
            within.map_or(Some(samples), |all| all.samples(grid).grown(1).intersection(samples));
        let Some(samples) = inside else { return Ok(Contour::default()) };
        Ok(Contour::new(
            grid,
            samples,
            &self.distances(grid, samples, range, filled)?,
            offset,
            filled,
        ))
    }

    /// From some samples to the rough outline, up to `range`.
    pub(super) fn distances(
        &self,
        grid: SampleGrid,
        samples: CellRect,
        range: f32,
        filled: bool,
    ) -> Result<Vec<f32>, ShapeError> {
        samples.check(MAX_SAMPLES)?;
        // Each vertex of a filled contour takes a whole vector's work.
        let lanes = if filled { LANES as f64 } else { 1.0 };
        check_work(samples.area() as f64 * self.figure.cost(range) * lanes)?;
        let mut distances = vec![0.0; samples.area() as usize];
        with_tile(|tile, _| {
            for (_, part) in samples.split(SIDE as u32) {
                let frame = Frame::new(grid, part);
                self.measure(&frame, self.blocks_within(&frame, range), tile, range, None);
                frame.copy(part, &tile.heights, &mut distances, samples);
            }
        });
        Ok(distances)
    }
}
