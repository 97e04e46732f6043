use std::sync::Arc;

use glam::DVec2;
use hf_grid::InvalidValue;

use crate::error::{check_points, check_size};

/// A longer route has longer segments, not more of them.
const MAX_STEPS: f64 = 32768.0;
/// A route that ends within this many metres of its start is closed.
const SAME_POINT: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Heights {
    Level,
    Given(Arc<[f32]>),
    Ground { grade: f32 },
}

/// The course of a road, a river or another path: a smooth curve through points, and a width.
///
/// Until it is given heights or a grade, a road or a river on it follows the ground, and a path lies at 0.
///
/// ```
/// use hf_sdf::{Shape, Route};
///
/// let route = Route::new(&[[0.0, 0.0], [100.0, 0.0]], 6.0)?.with_heights(&[2.0, 12.0])?;
/// let road = Shape::road(route).place(&hf_grid::Heightfield::default());
/// assert!((road.height_at([25.0, 2.0], 0.0) - 4.5).abs() < 1e-4);
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    points: Arc<[[f32; 2]]>,
    pub(crate) width: f32,
    pub(crate) heights: Heights,
    /// The greatest rise per metre across the route.
    pub(crate) bank: f32,
    pub(crate) flows: bool,
}

impl Route {
    /// Takes 2 to 4,096 points, which count from the shape's position. If the last is the first, the
    /// route is closed, and as smooth there as anywhere.
    pub fn new(points: &[[f32; 2]], width: f32) -> Result<Self, InvalidValue> {
        check_points(points, 2)?;
        let width = check_size("width", width)?;
        Ok(Self { points: points.into(), width, heights: Heights::Level, bank: 0.0, flows: false })
    }

    /// Gives each point a height, with an even grade from one to the next. Fails if the counts differ,
    /// or a height is beyond 10,000 km.
    pub fn with_heights(self, heights: &[f32]) -> Result<Self, InvalidValue> {
        let count = self.points.len() as f32;
        InvalidValue::check("the number of heights", heights.len() as f32, count..=count, "")?;
        for &height in heights {
            InvalidValue::check_place("height", height)?;
        }
        Ok(Self { heights: Heights::Given(heights.into()), ..self })
    }

    /// Makes the route follow the ground, cutting and filling so that it rises or falls by at most
    /// `grade` metres per metre. Its ends meet the ground if the grade allows.
    pub fn with_grade(self, grade: f32) -> Result<Self, InvalidValue> {
        let grade = InvalidValue::check("grade", grade, 0.0..=100.0, "")?;
        Ok(Self { heights: Heights::Ground { grade }, ..self })
    }

    /// Leans the route into its bends, by up to 1 radian. The lean is full where a bend's radius is
    /// ten widths or less.
    pub fn with_banking(self, radians: f32) -> Result<Self, InvalidValue> {
        let radians = InvalidValue::check("banking", radians, 0.0..=1.0, "radians")?;
        Ok(Self { bank: libm::tanf(radians), ..self })
    }

    pub(crate) fn or_grade(self, grade: f32) -> Self {
        match self.heights {
            Heights::Level => Self { heights: Heights::Ground { grade }, ..self },
            _ => self,
        }
    }

    pub(crate) fn flowing(self) -> Self {
        Self { flows: true, ..self }
    }

    /// Points along the curve in the world, about half a width apart, each with its given height.
    pub(crate) fn flatten(&self, to_world: impl Fn([f32; 2]) -> DVec2) -> Vec<(DVec2, f64)> {
        let height = |index: usize| match &self.heights {
            Heights::Given(heights) => f64::from(heights[index]),
            _ => 0.0,
        };
        let mut knots: Vec<_> =
            self.points.iter().enumerate().map(|(i, &at)| (to_world(at), height(i))).collect();
        knots.dedup_by_key(|knot| knot.0);
        let (start, last) = (knots[0].0, knots.len() - 1);
        let is_closed = last > 1 && knots[last].0.distance(start) < SAME_POINT;
        knots[last].0 = if is_closed { start } else { knots[last].0 };
        // Past its ends, a closed route goes round again.
        let [before_start, after_end] =
            [last.saturating_sub(1), 1].map(|index| is_closed.then(|| knots[index].0));
        let chord = |span: &[(DVec2, f64)]| span[0].0.distance(span[1].0);
        let total: f64 = knots.windows(2).map(chord).sum();
        let step = f64::from(self.width / 2.0).clamp(0.25, 4.0).max(total / MAX_STEPS);

        let mut line = vec![knots[0]];
        for (index, span) in knots.windows(2).enumerate() {
            let [(from, low), (to, high)] = [span[0], span[1]];
            let before = index
                .checked_sub(1)
                .map(|i| knots[i].0)
                .or(before_start)
                .unwrap_or(2.0 * from - to);
            let after =
                knots.get(index + 2).map(|knot| knot.0).or(after_end).unwrap_or(2.0 * to - from);
            let controls = [from, handle(before, from, to), handle(after, to, from), to];
            let steps = (chord(span) / step).ceil().max(4.0) as u32;
            let (first, mut along) = (line.len(), 0.0);
            for step in 1..=steps {
                let point = bezier(controls, f64::from(step) / f64::from(steps));
                along += point.distance(line[line.len() - 1].0);
                line.push((point, along));
            }
            for (_, value) in &mut line[first..] {
                *value = low + (high - low) * *value / along.max(f64::MIN_POSITIVE);
            }
        }
        if let Some(end) = line.last_mut().filter(|_| is_closed) {
            end.0 = start;
        }
        line
    }
}

/// The Bézier handle at `at`, towards `next`, of a centripetal Catmull-Rom spline. Unlike the
/// uniform kind, that makes no loops between unevenly spaced points.
fn handle(previous: DVec2, at: DVec2, next: DVec2) -> DVec2 {
    let [back, on] = [previous, next].map(|other| other.distance(at).sqrt().max(1e-12));
    let tangent = (at - previous) / back - (next - previous) / (back + on) + (next - at) / on;
    at + tangent * on / 3.0
}

fn bezier([a, b, c, d]: [DVec2; 4], t: f64) -> DVec2 {
    let rest = 1.0 - t;
    a + ((b - a) * (3.0 * rest * rest) + (c - a) * (3.0 * rest * t) + (d - a) * (t * t)) * t
}
