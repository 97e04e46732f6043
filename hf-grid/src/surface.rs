use glam::{DVec2, DVec3};

use crate::{Cell, GridError, HeightSource, InvalidValue, SampleGrid, quad_height};

/// The most quads that one ray may cross.
const MAX_RAY_QUADS: u64 = 1 << 22;

/// A point on the ground's triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// Where it lies.
    pub position: [f32; 3],
    /// The unit normal of its triangle, which points up.
    pub normal: [f32; 3],
    /// The least sample of its quad.
    pub quad: Cell,
}

impl SurfacePoint {
    /// The height, in metres.
    pub fn height(&self) -> f32 {
        self.position[1]
    }

    /// The triangle's angle from level, in radians.
    pub fn slope(&self) -> f32 {
        let [x, y, z] = self.normal;
        libm::atan2f((x * x + z * z).sqrt(), y)
    }
}

/// Queries on the triangles of [`crate::QUAD_TRIANGLES`], for every [`HeightSource`].
///
/// There is no ground outside the bounds or in a hole, but there is on their rims.
///
/// ```
/// use hf_grid::{Cell, GroundQueries};
///
/// let ground = |[x, _]: Cell| x as f32;
/// let point = ground.surface_at([2.5, 0.0]).unwrap();
/// assert_eq!((point.height(), point.slope().to_degrees()), (2.5, 45.0));
/// let hit = ground.cast_ray([0.0, 2.5, 0.0], [1.0, 0.0, 0.0], 100.0)?;
/// assert_eq!(hit, Some(point));
/// # Ok::<(), hf_grid::GridError>(())
/// ```
pub trait GroundQueries: HeightSource {
    /// The ground under or over a point: its height, normal and slope.
    #[inline]
    fn surface_at(&self, point: impl Into<[f32; 2]>) -> Option<SurfacePoint> {
        let point = point.into();
        if !point.iter().all(|v| v.is_finite()) {
            return None;
        }
        let at = in_samples(self.grid(), point);
        let (cell, on_line) = (at.floor(), at.cmpeq(at.floor()));
        let quad = Quad::solid(self, cell.to_array().map(|v| v as i32), on_line.into())?;
        Some(quad.point(self.grid(), at, point))
    }

    /// The first point, from above or below, at which a ray meets the ground within `length` metres.
    ///
    /// Fails if an input is not finite, if the direction is zero, or once the ray has crossed 2²²
    /// quads without a hit.
    fn cast_ray(
        &self,
        origin: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
        length: f32,
    ) -> Result<Option<SurfacePoint>, GridError> {
        let (origin, direction) = (origin.into(), DVec3::from(direction.into().map(f64::from)));
        for coordinate in origin {
            InvalidValue::check_place("ray origin", coordinate)?;
        }
        InvalidValue::check("ray direction's length", direction.length() as f32, 1e-20..=1e20, "")?;
        InvalidValue::check("ray length", length, 0.0..=f32::INFINITY, "m")?;
        let (grid, direction) = (self.grid(), direction.normalize());
        let ray = Ray {
            start: in_samples(grid, [origin[0], origin[2]]),
            across: DVec2::new(direction.x, direction.z)
                / DVec2::from(grid.spacing().map(f64::from)),
            y: origin[1].into(),
            rise: direction.y,
        };
        Ok(ray.march(self, f64::from(length).min(1e8))?.map(|(quad, t)| {
            let world = DVec3::from(origin.map(f64::from)) + direction * t;
            quad.point(grid, ray.at(t), [world.x as f32, world.z as f32])
        }))
    }
}

impl<T: HeightSource + ?Sized> GroundQueries for T {}

#[inline]
fn in_samples(grid: SampleGrid, point: [f32; 2]) -> DVec2 {
    let wide = |pair: [f32; 2]| DVec2::from(pair.map(f64::from));
    (wide(point) - wide(grid.origin())) / wide(grid.spacing())
}

struct Quad {
    cell: Cell,
    corners: [f32; 4],
}

impl Quad {
    /// The quad at `cell`, or else one before it along an axis whose grid line the point is on.
    #[inline(always)]
    fn solid(
        ground: &(impl HeightSource + ?Sized),
        cell: Cell,
        on_line: [bool; 2],
    ) -> Option<Self> {
        let (min, max) = (ground.bounds().min(), ground.bounds().max());
        let [back_x, back_z] = [0, 1].map(|axis| cell[axis].saturating_sub(on_line[axis].into()));
        let is_solid = |&quad: &Cell| {
            (0..2).all(|axis| (min[axis]..max[axis]).contains(&quad[axis])) && !ground.is_hole(quad)
        };
        let choices = [cell, [back_x, cell[1]], [cell[0], back_z], [back_x, back_z]];
        let cell @ [x, z] = choices.into_iter().find(is_solid)?;
        let height = |across, down| ground.height([x + across, z + down]);
        let corners = [height(0, 0), height(1, 0), height(0, 1), height(1, 1)];
        Some(Self { cell, corners })
    }

    #[inline(always)]
    fn local(&self, at: DVec2) -> DVec2 {
        at - DVec2::from(self.cell.map(f64::from))
    }

    /// The rise across the quad along x and z, on the triangle at `uv`.
    #[inline(always)]
    fn gradient(&self, uv: DVec2) -> DVec2 {
        let [h00, h10, h01, h11] = self.corners.map(f64::from);
        if uv.x >= uv.y {
            DVec2::new(h10 - h00, h11 - h10)
        } else {
            DVec2::new(h11 - h01, h01 - h00)
        }
    }

    #[inline(always)]
    fn point(&self, grid: SampleGrid, at: DVec2, [x, z]: [f32; 2]) -> SurfacePoint {
        let uv = self.local(at);
        let slope = self.gradient(uv) / DVec2::from(grid.spacing().map(f64::from));
        SurfacePoint {
            position: [x, quad_height(self.corners, uv.as_vec2().into()), z],
            normal: DVec3::new(0.0 - slope.x, 1.0, 0.0 - slope.y).normalize().as_vec3().into(),
            quad: self.cell,
        }
    }
}

/// A ray with x and z in samples, and its parameter in metres.
struct Ray {
    start: DVec2,
    across: DVec2,
    y: f64,
    rise: f64,
}

impl Ray {
    fn at(&self, t: f64) -> DVec2 {
        self.start + self.across * t
    }

    fn clearance(&self, quad: &Quad, t: f64) -> f64 {
        let uv = quad.local(self.at(t));
        self.y + self.rise * t - (f64::from(quad.corners[0]) + quad.gradient(uv).dot(uv))
    }

    /// The clearance is linear between grid lines and diagonals, so a hit is a change of its sign.
    /// Each quad starts from the clearance that the last ended with, so no ray slips between two.
    fn march(
        &self,
        ground: &(impl HeightSource + ?Sized),
        length: f64,
    ) -> Result<Option<(Quad, f64)>, GridError> {
        let bounds = ground.bounds();
        let reaches =
            |axis: usize, line: i32| (f64::from(line) - self.start[axis]) / self.across[axis];
        let (mut t, mut end) = (0.0, length);
        for axis in (0..2).filter(|&axis| self.across[axis] != 0.0) {
            let (a, b) = (reaches(axis, bounds.min()[axis]), reaches(axis, bounds.max()[axis]));
            (t, end) = (a.min(b).max(t), a.max(b).min(end));
        }
        let still = [0, 1].map(|axis| self.across[axis] == 0.0);
        let on_line = [0, 1].map(|axis| still[axis] && self.start[axis].fract() == 0.0);
        let entry: Cell = self.at(t).floor().to_array().map(|v| v as i32);
        let mut cell = bounds.clamp_cell(entry);
        if t > end || (0..2).any(|axis| still[axis] && cell[axis] != entry[axis]) {
            return Ok(None);
        }
        let mut carried = None;
        for _ in 0..MAX_RAY_QUADS {
            let exits = [0, 1].map(|axis| {
                let line = cell[axis] + i32::from(self.across[axis] > 0.0);
                if still[axis] { f64::INFINITY } else { reaches(axis, line) }
            });
            let axis = usize::from(exits[1] < exits[0]);
            let exit = exits[axis].clamp(t, end);
            let before = carried.take();
            if let Some(quad) = Quad::solid(ground, cell, on_line) {
                let uv = quad.local(self.start);
                let diagonal = (uv.y - uv.x) / (self.across.x - self.across.y);
                let mut gap = before.unwrap_or_else(|| self.clearance(&quad, t));
                for next in [if t < diagonal && diagonal < exit { diagonal } else { t }, exit] {
                    let next_gap = self.clearance(&quad, next);
                    if gap * next_gap <= 0.0 {
                        let part = if gap == 0.0 { 0.0 } else { gap / (gap - next_gap) };
                        return Ok(Some((quad, t + (next - t) * part)));
                    }
                    (t, gap) = (next, next_gap);
                }
                carried = Some(gap);
            }
            if exits[axis] > end {
                return Ok(None);
            }
            t = exit;
            cell[axis] += if self.across[axis] > 0.0 { 1 } else { -1 };
        }
        Err(GridError::TooLarge { cells: MAX_RAY_QUADS + 1, limit: MAX_RAY_QUADS })
    }
}
