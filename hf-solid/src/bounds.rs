use glam::DVec3;

use crate::Window;

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        let add = |all: Self, point| Self { min: all.min.min(point), max: all.max.max(point) };
        points.into_iter().fold(empty, add)
    }

    /// All that is over or under a window.
    pub fn column([min, max]: Window) -> Self {
        Self {
            min: DVec3::new(min[0], f64::MIN, min[1]),
            max: DVec3::new(max[0], f64::MAX, max[1]),
        }
    }

    pub fn window(self) -> Window {
        [[self.min.x, self.min.z], [self.max.x, self.max.z]]
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    pub fn meets(self, other: Self) -> bool {
        self.overlap(other).is_some()
    }
}
