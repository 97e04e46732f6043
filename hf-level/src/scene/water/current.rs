//! The way that a river runs, and how fast.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect};
use hf_sdf::PlacedShape;
use rustc_hash::FxHashMap;

/// The speed in metres a second is this times the root of the gradient, as in Chézy's formula.
const CHEZY: f32 = 12.0;
const SLOWEST: f32 = 0.3;
const FASTEST: f32 = 3.0;
/// Water stands still if it is farther from the middle than this many metres and the river's width.
const BANK: f32 = 6.0;

pub(super) struct Current {
    /// The side of a square of the index, which is also how far the current reaches.
    reach: f32,
    /// The points along the middle that lie in each square, each with its velocity.
    stations: FxHashMap<Cell, Vec<[Vec2; 2]>>,
}

impl Current {
    /// Only a path has one. It runs towards its lower end, or if it is level towards its last point.
    pub fn of(shape: &PlacedShape) -> Option<Self> {
        let mut line: Vec<Vec3> = shape.centre_line().into_iter().map(Vec3::from).collect();
        if line.first()?.y < line.last()?.y {
            line.reverse();
        }
        let reach = 2.0 * shape.half_width()? + BANK;
        let mut current = Self { reach, stations: FxHashMap::default() };
        for pair in line.windows(2) {
            let (way, length) = ((pair[1] - pair[0]).xz(), pair[0].xz().distance(pair[1].xz()));
            let gradient = ((pair[0].y - pair[1].y) / length.max(1e-3)).max(0.0);
            let velocity =
                way.normalize_or_zero() * (CHEZY * gradient.sqrt()).clamp(SLOWEST, FASTEST);
            let count = (8.0 * length / reach).ceil();
            for index in 0..count as u32 {
                let point = pair[0].xz() + way * (index as f32 + 0.5) / count;
                let square = current.square_of(point);
                current.stations.entry(square).or_default().push([point, velocity]);
            }
        }
        Some(current)
    }

    /// The velocity along x and z of the middle of the river, where that is nearest.
    pub fn at(&self, point: Vec2) -> Vec2 {
        let squares = CellRect::from(self.square_of(point)).grown(1).cells();
        let near = squares.filter_map(|square| self.stations.get(&square)).flatten();
        let distances = near.map(|&[at, velocity]| (at.distance_squared(point), velocity));
        let within = distances.filter(|(squared, _)| *squared < self.reach * self.reach);
        within.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::ZERO, |(_, velocity)| velocity)
    }

    fn square_of(&self, point: Vec2) -> Cell {
        (point / self.reach).floor().to_array().map(|part| part as i32)
    }
}
