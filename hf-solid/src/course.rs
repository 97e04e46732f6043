use glam::{DVec2, DVec3, Vec3Swizzles};
use hf_grid::{InvalidValue, Transform, as_typed};

use crate::bounds::Bounds;
use crate::error::{check_length, check_points};
use crate::forms::{Loft, ROUND};
use crate::solid::snapped;
use crate::{Outline, Solid, SolidError, Window};

/// The most points that a course can be divided into.
const MOST_STATIONS: f32 = (1 << 20) as f32;
/// How many times wider than its section a sweep gets in the sharpest corner.
const MITRE_LIMIT: f64 = 4.0;

/// A path through the world, to sweep a wall, a kerb or a bridge along.
///
/// A section of a sweep stays upright. Its first coordinate runs to the right of the path, and its second
/// up. Corners are mitred, and a path that ends at its first point makes a ring.
///
/// ```
/// use hf_solid::{Course, Outline};
///
/// let section = Outline::new(&[[-0.25, 0.0], [0.25, 0.0], [0.25, 2.0], [-0.25, 2.0]])?;
/// let wall = Course::new(&[[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 0.0, 5.0]])?.sweep(&section);
/// assert!((wall.volume() - 0.5 * 2.0 * 15.0).abs() < 1e-6);
/// # Ok::<(), hf_solid::SolidError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// A ring has its first point again at its end.
    points: Vec<DVec3>,
    /// The metres to each point, seen from above.
    travelled: Vec<f64>,
    is_curved: bool,
}

impl Course {
    /// Straight lines through 2 to 4,096 points. Fails if they have no length, go straight up or down,
    /// or turn right round.
    pub fn new(points: &[[f32; 3]]) -> Result<Self, SolidError> {
        check_points(points, 2)?;
        let mut numbered: Vec<_> = points.iter().map(|at| wide(*at)).enumerate().collect();
        numbered.dedup_by_key(|point| point.1);
        let heading = |pair: &[(usize, DVec3)]| (pair[1].1 - pair[0].1).xz().normalize_or_zero();
        if numbered.len() < 2 {
            return Err(SolidError::NoLength);
        } else if let Some(pair) = numbered.windows(2).find(|pair| heading(pair) == DVec2::ZERO) {
            return Err(SolidError::Upright(pair[1].0));
        }
        let turns_round = |three: &&[_]| heading(three).dot(heading(&three[1..])) < -0.9999;
        match numbered.windows(3).find(turns_round) {
            Some(three) => Err(SolidError::DoublesBack(three[1].0)),
            None => Ok(Self::of(numbered.into_iter().map(|point| point.1).collect(), false)),
        }
    }

    /// Takes a curve that has been worked out elsewhere, of any number of points, such as a road's centre
    /// line. Points that are at one place seen from above count once. `None` if fewer than two are left.
    pub fn of_curve(points: impl IntoIterator<Item = [f32; 3]>) -> Option<Self> {
        let mut points: Vec<_> = points.into_iter().map(wide).filter(|at| at.is_finite()).collect();
        points.dedup_by_key(|point| point.xz());
        (points.len() > 1).then(|| Self::of(points, true))
    }

    fn of(points: Vec<DVec3>, is_curved: bool) -> Self {
        let mut travelled = vec![0.0];
        for (at, pair) in points.windows(2).enumerate() {
            travelled.push(travelled[at] + pair[0].xz().distance(pair[1].xz()));
        }
        Self { points, travelled, is_curved }
    }

    /// A smooth curve through the same points, with a point about every `step` metres. Fails past 2²⁰ points.
    pub fn curved(&self, step: f32) -> Result<Self, SolidError> {
        let step = self.check_step(step)?;
        let curve = spline(&self.points, step).into_iter().map(|(point, _)| point);
        Ok(Self::of(curve.collect(), true))
    }

    /// The same lines, with a point at least every `step` metres. Fails past 2²⁰ points.
    pub fn divided(&self, step: f32) -> Result<Self, SolidError> {
        let (step, mut points) = (self.check_step(step)?, vec![self.points[0]]);
        for pair in self.points.windows(2) {
            let parts = (pair[0].xz().distance(pair[1].xz()) / step).ceil() as u32;
            let between = |part| pair[0] + (pair[1] - pair[0]) * f64::from(part) / f64::from(parts);
            points.extend((1..parts).map(between).chain([pair[1]]));
        }
        Ok(Self::of(points, self.is_curved))
    }

    fn check_step(&self, step: f32) -> Result<f64, InvalidValue> {
        let step = check_length("step", step)?;
        let count = (self.length() / step) as f32;
        InvalidValue::check("the number of points along it", count, 0.0..=MOST_STATIONS, "")?;
        Ok(step)
    }

    /// The same, turned and moved.
    pub fn placed(mut self, place: &Transform) -> Self {
        self.points.iter_mut().for_each(|at| *at = place.shifted((*at).into()).origin().into());
        self
    }

    /// Its length, seen from above.
    pub fn length(&self) -> f64 {
        self.travelled[self.points.len() - 1]
    }

    /// Whether it ends where it starts.
    fn is_ring(&self) -> bool {
        self.points.len() > 3 && self.points[0].xz() == self.points[self.points.len() - 1].xz()
    }

    /// Its points, each with the metres to it.
    pub fn stations(&self) -> impl Iterator<Item = ([f64; 3], f64)> {
        self.points.iter().map(|&point| point.into()).zip(self.travelled.iter().copied())
    }

    /// The line that runs this many metres to the right of it, or to the left of it if that is negative.
    pub fn beside(&self, metres: f32) -> Self {
        let moved = |(at, &point): (usize, &DVec3)| point + self.right(at) * as_typed(metres);
        Self::of(self.points.iter().enumerate().map(moved).collect(), self.is_curved)
    }

    /// The point that is this many metres along it. Beyond its ends, it is the end.
    pub fn point_at(&self, metres: f64) -> [f64; 3] {
        let next = self.travelled.partition_point(|&so_far| so_far < metres);
        let next = next.clamp(1, self.points.len() - 1);
        let [from, to] = [self.travelled[next - 1], self.travelled[next]];
        let share = ((metres - from) / (to - from).max(1e-12)).clamp(0.0, 1.0);
        self.points[next - 1].lerp(self.points[next], share).into()
    }

    /// The solid that a section makes along all of it.
    pub fn sweep(&self, section: &Outline) -> Solid {
        self.loft(0..self.points.len(), &|at| raised(&section.corners, self.points[at].y))
    }

    /// Sweeps only the stretches that come within `reach` metres of a window, with a section that can
    /// differ from point to point. In the window they have the same faces as a sweep of everything.
    ///
    /// `section` is given a point's index and place, and is asked only for points of those stretches. Its
    /// corners have their heights in the world, must be as many each time, and must not cross. Where it
    /// gives none, the sweep has a gap.
    pub fn sweep_within(
        &self,
        window: Window,
        reach: f32,
        section: impl Fn(usize, [f64; 3]) -> Vec<[f32; 2]>,
    ) -> Vec<Solid> {
        let near = Bounds::column(window).grown(f64::from(reach) * MITRE_LIMIT);
        let is_near =
            |at: usize| Bounds::around([at, at + 1].map(|at| self.points[at])).meets(near);
        let (last, mut sections) = (self.points.len() - 1, rustc_hash::FxHashMap::default());
        let mut runs: Vec<Vec<usize>> = Vec::new();
        for from in (0..last).filter(|&from| is_near(from)) {
            let [count, next] = [from, from + 1].map(|at| {
                let corners = || section(at, self.points[at].into());
                sections.entry(at).or_insert_with(corners).len()
            });
            match runs.last_mut() {
                _ if count < 3 || count != next => {}
                Some(run) if run.last() == Some(&from) => run.push(from + 1),
                _ => runs.push(vec![from, from + 1]),
            }
        }
        if let [first, .., end] = &mut runs[..]
            && self.is_ring()
            && (first[0], end.last()) == (0, Some(&last))
        {
            // The ring's join is in both, and the stretch between its two copies has no faces.
            end.append(first);
            runs.remove(0);
        }
        let corners =
            |at: usize| sections[&at].iter().map(|one| one.map(as_typed).into()).collect();
        runs.into_iter().map(|run| self.loft(run.into_iter(), &corners)).collect()
    }

    fn loft(
        &self,
        stations: impl ExactSizeIterator<Item = usize>,
        section: &dyn Fn(usize) -> Vec<DVec2>,
    ) -> Solid {
        let (mut loft, mut ends) = (Loft::default(), Vec::new());
        for at in stations {
            let (foot, right) = (self.points[at].with_y(0.0), self.right(at));
            let place = |corner: DVec2| snapped(foot + right * corner.x + DVec3::Y * corner.y);
            loft.ring(&section(at), place, |round| DVec2::new(self.travelled[at], -round));
            ends.push(at);
        }
        let is_whole = ends[0] == 0 && ends.len() == self.points.len();
        let is_ring = self.is_ring() && is_whole && section(0) == section(ends.len() - 1);
        let draft = if is_ring { loft.skin() } else { loft.capped() };
        let crease = if self.is_curved { ROUND } else { Some(0.97) };
        Solid { may_cross_itself: true, ..draft.finish(crease) }
    }

    /// The way to the right at a point. In a corner it is longer than 1, so that a sweep keeps its width.
    fn right(&self, at: usize) -> DVec3 {
        let last = self.points.len() - 1;
        let heading =
            |from: usize| (self.points[from + 1] - self.points[from]).xz().normalize_or_zero();
        let [before, after] = match self.is_ring() {
            true => [(at + last - 1) % last, at % last],
            false => [at.saturating_sub(1), at.min(last - 1)],
        }
        .map(heading);
        let along = (before + after).normalize_or(after);
        let right = along.perp() / along.dot(after).max(1.0 / MITRE_LIMIT);
        DVec3::new(right.x, 0.0, right.y)
    }
}

pub(crate) fn wide(point: [f32; 3]) -> DVec3 {
    point.map(as_typed).into()
}

fn raised(section: &[DVec2], y: f64) -> Vec<DVec2> {
    section.iter().map(|corner| *corner + DVec2::Y * y).collect()
}

/// Points about `step` apart on a centripetal Catmull-Rom spline, which makes no loops between unevenly
/// spaced knots. Each comes with its place among the knots, such as 1.5 for halfway from the second on.
pub(crate) fn spline(knots: &[DVec3], step: f64) -> Vec<(DVec3, f64)> {
    let last = knots.len() - 1;
    let is_ring = last > 2 && knots[0] == knots[last];
    let mut line = vec![(knots[0], 0.0)];
    for (at, pair) in knots.windows(2).enumerate() {
        let [from, to] = [pair[0], pair[1]];
        let before = at.checked_sub(1).or(is_ring.then_some(last - 1));
        let after = Some(at + 2).filter(|&next| next <= last).or(is_ring.then_some(1));
        let before = before.map_or(2.0 * from - to, |at| knots[at]);
        let after = after.map_or(2.0 * to - from, |at| knots[at]);
        let [leaving, arriving] = [tangent(before, from, to), -tangent(after, to, from)];
        let parts = (from.distance(to) / step).ceil() as u32;
        for t in (1..parts).map(|part| f64::from(part) / f64::from(parts)) {
            let bend = (leaving - (to - from)) * (1.0 - t) - (arriving - (to - from)) * t;
            line.push((from + (to - from) * t + bend * (t * (1.0 - t)), at as f64 + t));
        }
        line.push((to, (at + 1) as f64));
    }
    line
}

/// The spline's velocity at a knot, for the stretch to `next`.
fn tangent(previous: DVec3, knot: DVec3, next: DVec3) -> DVec3 {
    let [back, ahead] = [previous, next].map(|other| other.distance(knot).sqrt().max(1e-12));
    ((knot - previous) / back - (next - previous) / (back + ahead) + (next - knot) / ahead) * ahead
}
