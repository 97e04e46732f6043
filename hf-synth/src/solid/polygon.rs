use glam::DVec3;

use super::{Bounds, NEAR};

/// The points `p` where `normal · p = offset`. The normal is a unit vector, and points outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        let normal = normal.into().normalize();
        Self { normal, offset: normal.dot(point.into()) }
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The least and greatest distance of some points.
    pub fn span(&self, points: &[DVec3]) -> (f64, f64) {
        let distances = points.iter().map(|&point| self.distance(point));
        distances.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), d| {
            (if d < low { d } else { low }, if d > high { d } else { high })
        })
    }

    /// Right and up, as seen from outside. On level planes right is +x.
    pub fn tangents(&self) -> [DVec3; 2] {
        let level = self.normal.x.abs() + self.normal.z.abs() < 1e-9;
        let right = if level { DVec3::X } else { DVec3::Y.cross(self.normal).normalize() };
        [right, self.normal.cross(right)]
    }

    /// A counter-clockwise square on the plane that reaches past `bounds`.
    pub fn square_over(&self, bounds: Bounds) -> [DVec3; 4] {
        let middle = (bounds.min + bounds.max) / 2.0;
        let centre = middle - self.normal * self.distance(middle);
        let [u, v] = self.tangents().map(|axis| axis * (bounds.max - bounds.min).length());
        [centre - u - v, centre + u - v, centre + u + v, centre - u + v]
    }

    /// Appends the part of a convex polygon that is not outside the plane.
    pub fn clip(&self, polygon: &[DVec3], out: &mut Vec<DVec3>) {
        let Some(mut from) = polygon.last().copied() else { return };
        let mut from_distance = self.distance(from);
        for &to in polygon {
            let distance = self.distance(to);
            if from_distance.min(distance) < -NEAR && from_distance.max(distance) > NEAR {
                out.push(from + (to - from) * (from_distance / (from_distance - distance)));
            }
            if distance <= NEAR {
                out.push(to);
            }
            (from, from_distance) = (to, distance);
        }
    }
}

/// Many polygons in one buffer.
#[derive(Debug, Default)]
pub(super) struct Polygons {
    pub points: Vec<DVec3>,
    ends: Vec<usize>,
}

impl Polygons {
    pub fn clear(&mut self) {
        self.points.clear();
        self.ends.clear();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, polygon: &[DVec3]) {
        self.push_with(|points| points.extend_from_slice(polygon));
    }

    /// Adds the polygon that `write` appends.
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<DVec3>)) {
        write(&mut self.points);
        self.ends.push(self.points.len());
    }

    /// One polygon's place in `points`.
    pub fn range(&self, index: usize) -> std::ops::Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    /// Each polygon's place in `points`.
    pub fn ranges(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }

    pub fn iter(&self) -> impl Iterator<Item = &[DVec3]> {
        self.ranges().map(|range| &self.points[range])
    }
}

/// A convex polygon that is being cut down.
#[derive(Debug, Default)]
pub(super) struct Clipped {
    pub points: Vec<DVec3>,
    spare: Vec<DVec3>,
}

impl Clipped {
    pub fn set(&mut self, polygon: &[DVec3]) {
        self.points.clear();
        self.points.extend_from_slice(polygon);
    }

    pub fn keep_inside(&mut self, plane: &Plane) {
        self.spare.clear();
        plane.clip(&self.points, &mut self.spare);
        std::mem::swap(&mut self.points, &mut self.spare);
    }

    /// Becomes the face of a convex solid on its plane `side`. Returns false if it has none there.
    pub fn set_face(&mut self, planes: &[Plane], side: usize, bounds: Bounds) -> bool {
        self.set(&planes[side].square_over(bounds));
        for (index, plane) in planes.iter().enumerate().filter(|&(index, _)| index != side) {
            let (low, high) = plane.span(&self.points);
            let repeats_this_side = high <= NEAR && plane.normal.dot(planes[side].normal) > 0.0;
            if low >= -NEAR && !(repeats_this_side && index > side) {
                return false;
            }
            if high > NEAR {
                self.keep_inside(plane);
            }
        }
        true
    }
}
