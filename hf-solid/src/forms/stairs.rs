use glam::DVec3;
use hf_grid::InvalidValue;

use super::{Draft, ROUND};
use crate::error::check_length;
use crate::{Solid, SolidError};

/// The widest angle of one flat side of a step, in radians.
const FACET: f64 = 0.2;

/// Steps that wind round an open well. Add a cylinder for a post.
///
/// The first riser lies along its own x, and they climb counter-clockwise seen from above.
///
/// ```
/// let stairs = hf_solid::SpiralStairs::new(2.0, 3.0)?.with_inner_radius(0.5)?.solid()?;
/// assert_eq!([stairs.bounds()[0][1], stairs.bounds()[1][1]], [0.0, 3.0]);
/// # Ok::<(), hf_solid::SolidError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpiralStairs {
    radius: f64,
    inner_radius: f64,
    height: f64,
    step_height: f64,
    sweep: Option<f64>,
}

impl SpiralStairs {
    /// Stairs up to this height, with steps of at most 0.2 m round a well of a fifth of the radius. Each
    /// tread is 0.3 m deep in its middle.
    pub fn new(radius: f32, height: f32) -> Result<Self, InvalidValue> {
        let (radius, height) = (check_length("radius", radius)?, check_length("height", height)?);
        Ok(Self { radius, inner_radius: radius / 5.0, height, step_height: 0.2, sweep: None })
    }

    /// Sets the radius of the well, from 1 to 99 hundredths of the whole.
    pub fn with_inner_radius(self, metres: f32) -> Result<Self, InvalidValue> {
        let range = (self.radius * 0.01) as f32..=(self.radius * 0.99) as f32;
        let inner_radius = InvalidValue::check("inner_radius", metres, range, "m")?;
        Ok(Self { inner_radius: hf_grid::as_typed(inner_radius), ..self })
    }

    /// Sets the greatest height of a step, from 0.01 to 100 m.
    pub fn with_step_height(self, metres: f32) -> Result<Self, InvalidValue> {
        let step_height = InvalidValue::check("step_height", metres, 0.01..=100.0, "m")?;
        Ok(Self { step_height: hf_grid::as_typed(step_height), ..self })
    }

    /// Sets how many times they go round, up to 100. With a negative number they climb clockwise.
    pub fn with_turns(self, turns: f32) -> Result<Self, InvalidValue> {
        InvalidValue::check("turns, either way round,", turns.abs(), 0.01..=100.0, "")?;
        Ok(Self { sweep: Some(f64::from(turns) * std::f64::consts::TAU), ..self })
    }

    /// Fails past 4,096 steps, or with so few steps to a turn that one would touch that above it.
    pub fn solid(&self) -> Result<Solid, SolidError> {
        let steps = (self.height / self.step_height - 1e-9).ceil();
        InvalidValue::check("the number of steps", steps as f32, 1.0..=4096.0, "")?;
        let tread = self.sweep.map_or(0.6 / (self.radius + self.inner_radius), |all| all / steps);
        let degrees = tread.abs().to_degrees() as f32;
        InvalidValue::check("the turn of one step", degrees, 0.0..=90.0, "degrees")?;
        let (facets, steps) = ((tread.abs() / FACET).ceil() as i32, steps as i32);

        // Each step is two risers thick, so that it rests against the one before it.
        let is_solid = |[facet, level, ring]: [i32; 3]| {
            let step = facet.div_euclid(facets);
            ring == 0 && (0..steps).contains(&step) && ((step - 1).max(0)..=step).contains(&level)
        };
        let point = |[facet, level, ring]: [i32; 3]| {
            let (sin, cos) = libm::sincos(tread * f64::from(facet) / f64::from(facets));
            let radius = if ring == 0 { self.inner_radius } else { self.radius };
            DVec3::new(
                radius * cos,
                self.height * f64::from(level) / f64::from(steps),
                -radius * sin,
            )
        };
        let mut draft = Draft::default();
        let cells =
            (0..steps * facets).flat_map(|at| [-1, 0].map(|down| [at, at / facets + down, 0]));
        for cell in cells.filter(|&cell| is_solid(cell)) {
            for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
                let mut beyond = cell;
                beyond[axis] += 2 * side - 1;
                let mut corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| {
                    let mut corner = cell;
                    corner[axis] += side;
                    corner[(axis + 1) % 3] += u;
                    corner[(axis + 2) % 3] += v;
                    point(corner)
                });
                if side == 0 {
                    corners.reverse();
                }
                if !is_solid(beyond) {
                    draft.flat_quad(corners);
                }
            }
        }
        Ok(draft.finish(ROUND))
    }
}
