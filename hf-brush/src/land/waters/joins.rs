//! Lowers a river where another's channel takes its banks away, as a wide river's does to a tributary.

use glam::Vec2;
use hf_grid::{Cell, CellRect};
use rustc_hash::FxHashMap;

use super::rivers::Station;
use crate::land::drainage::lower;

/// How much steeper than before a river falls towards a place where it has been lowered.
const RAPIDS: f32 = 0.25;
/// The samples along one side of a square of the index.
const SQUARE: f32 = 8.0;

/// Brings each station down to the level of any other course whose water reaches it. Each course comes
/// with the metres that its water reaches from its middle.
pub(super) fn meet_lower_courses<'a>(
    stations: &mut [Station],
    courses: impl Iterator<Item = (&'a [usize], f32)>,
    spacing: f32,
) {
    let square_of = |place: Vec2| (place / (SQUARE * spacing)).floor().to_array().map(|v| v as i32);
    let mut index = FxHashMap::<Cell, Vec<usize>>::default();
    for (at, station) in stations.iter().enumerate().filter(|(_, station)| !station.is_still) {
        index.entry(square_of(station.place.into())).or_default().push(at);
    }

    let mut surfaces: Vec<_> = stations.iter().map(|station| station.surface).collect();
    // For each station that a course reaches, its distance from that, and the course's level there.
    let mut nearest = FxHashMap::<usize, (f32, f32)>::default();
    for (course, reach) in courses {
        for &Station { place, surface, .. } in course.iter().map(|&at| &stations[at]) {
            let place = Vec2::from(place);
            let squares = CellRect::new(square_of(place - reach), square_of(place + reach));
            for &other in squares.cells().filter_map(|square| index.get(&square)).flatten() {
                let distance = place.distance(stations[other].place.into());
                if distance < nearest.get(&other).map_or(reach, |known| known.0) {
                    nearest.insert(other, (distance, surface));
                }
            }
        }
        nearest.drain().for_each(|(at, (_, level))| surfaces[at] = lower(surfaces[at], level));
    }

    for (at, station) in stations.iter().enumerate().rev() {
        let Some(next) = station.next.filter(|_| !station.is_still) else { continue };
        let length = Vec2::from(station.place).distance(stations[next].place.into());
        let fall = station.surface - stations[next].surface + RAPIDS * length;
        surfaces[at] = lower(surfaces[at], surfaces[next] + fall);
    }
    stations.iter_mut().zip(surfaces).for_each(|(station, surface)| station.surface = surface);
}
