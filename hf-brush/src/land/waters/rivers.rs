use glam::Vec2;
use rustc_hash::FxHashMap;

use super::joins::meet_lower_courses;
use super::{RiverReach, WaterFinder};
use crate::land::drainage::{higher, lower};
use crate::land::{Drainage, Lattice};

/// Each width of river is this many times the one before.
const WIDENING: f32 = 1.3;
/// The most times that a river widens, which makes it 30 times as wide.
const MOST_WIDENINGS: f32 = 13.0;
/// The samples in a reach. Its water is one sheet, which costs as much as the rectangle round it.
const LENGTHS: [usize; 2] = [6, 128];
/// A river's water goes on under its banks, to this many widths from its middle and a sample more.
const BANK: f32 = 1.5;

/// A sample that a river runs through.
pub(super) struct Station {
    sample: usize,
    pub place: [f32; 2],
    pub surface: f32,
    widenings: u8,
    /// Whether it is in a lake or the sea.
    pub is_still: bool,
    /// The station that its water goes to, and the one that brings it the most.
    pub next: Option<usize>,
    main: Option<usize>,
    /// Whether a tributary joins here.
    is_confluence: bool,
}

/// The rivers of a landscape.
pub(super) struct Network<'a> {
    finder: &'a WaterFinder,
    /// The greater of the lattice's spacings.
    spacing: f32,
    stations: Vec<Station>,
    /// The stations of each reach, and how often the river has widened there.
    courses: Vec<(Vec<usize>, u8)>,
}

impl<'a> Network<'a> {
    /// `still` has the level of any lake or sea at each sample.
    pub fn new(
        finder: &'a WaterFinder,
        drainage: &Drainage,
        heights: &[f32],
        still: &[f32],
    ) -> Self {
        let mut stations = stations(finder, drainage, heights, still);
        straighten(&mut stations);
        let (courses, [dx, dz]) = (courses(&stations), drainage.lattice.spacing());
        let mut network = Self { finder, spacing: higher(dx, dz), stations, courses };
        network.set_surfaces(drainage.lattice, heights, still);
        network
    }

    /// Each sample by which a river leaves still water, with the level that it falls to just outside.
    pub fn outlets(&self) -> FxHashMap<usize, f32> {
        let from_still =
            self.courses.iter().filter(|(course, _)| self.stations[course[0]].is_still);
        let outlet = |(course, widenings): &(Vec<usize>, u8)| {
            let length = water_reach(self.finder, *widenings, self.spacing) / 2.0;
            let outside = downstream_of(&self.stations, course[0], length);
            (self.stations[course[0]].sample, self.stations[outside].surface)
        };
        from_still.map(outlet).collect()
    }

    pub fn reaches(&self) -> Vec<RiverReach> {
        let reach = |(course, widenings): &(Vec<usize>, u8)| {
            reach(self.finder, &self.stations, course, *widenings)
        };
        self.courses.iter().map(reach).collect()
    }

    fn set_surfaces(&mut self, lattice: Lattice, heights: &[f32], still: &[f32]) {
        let Self { finder, spacing, stations, courses } = self;
        let water_reach = |widenings: u8| water_reach(finder, widenings, *spacing);
        for (course, widenings) in courses.iter() {
            let [_, depth] = section(finder, *widenings);
            // A lake beside a river holds it up as a bank would, however deep that lake's bed is.
            let held_level = |place| {
                higher(
                    lattice.value_at(heights, place) - depth / 4.0,
                    still[lattice.nearest(place)],
                )
            };
            sink_below_banks(stations, course, water_reach(*widenings), held_level);
        }
        run_downhill(stations);
        let reaches =
            courses.iter().map(|(course, widenings)| (&course[..], water_reach(*widenings)));
        // A river that has been lowered lowers its own tributaries in turn.
        for _ in 0..2 {
            for (course, reach) in reaches.clone() {
                level_pool(stations, course[course.len() - 1], reach);
            }
            run_downhill(stations);
            meet_lower_courses(stations, reaches.clone(), *spacing);
            run_downhill(stations);
        }
    }
}

/// How far from its middle a river's water goes on.
fn water_reach(finder: &WaterFinder, widenings: u8, spacing: f32) -> f32 {
    BANK * section(finder, widenings)[0] + spacing
}

fn courses(stations: &[Station]) -> Vec<(Vec<usize>, u8)> {
    let springs = (0..stations.len()).filter(|&at| stations[at].main.is_none());
    let mut reaches = Vec::new();
    for spring in springs {
        // A tributary ends on the first station whose main stream is another.
        let onwards =
            |&at: &usize| stations[at].next.filter(|&next| stations[next].main == Some(at));
        let mut course: Vec<_> = std::iter::successors(Some(spring), onwards).collect();
        course.extend(stations[course[course.len() - 1]].next);
        let mut rest = &course[..];
        while rest.len() > 1 {
            let widenings = stations[rest[(LENGTHS[0] / 2).min(rest.len() - 2)]].widenings;
            let ends = |&at: &usize| stations[rest[at]].widenings > widenings || at == LENGTHS[1];
            let end = (LENGTHS[0]..rest.len().saturating_sub(LENGTHS[0])).find(ends);
            let end = end.unwrap_or(rest.len() - 1);
            reaches.push((rest[..=end].to_vec(), widenings));
            rest = &rest[end..];
        }
    }
    reaches
}

/// The width and the depth of a river that has widened so many times.
fn section(finder: &WaterFinder, widenings: u8) -> [f32; 2] {
    let times = libm::powf(WIDENING, widenings.into());
    [finder.width * times, finder.depth * times.sqrt()]
}

/// From the springs down. Where a river meets still water, that has a station which leads nowhere.
fn stations(
    finder: &WaterFinder,
    drainage: &Drainage,
    heights: &[f32],
    still: &[f32],
) -> Vec<Station> {
    let is_river = |&(sample, _): &(usize, usize)| drainage.flow(sample) >= finder.flow;
    let links: Vec<_> = drainage.downstream().filter(is_river).collect();
    let index: FxHashMap<_, _> = links.iter().zip(0..).map(|(link, at)| (link.0, at)).collect();
    let is_still = |sample: usize| still[sample].is_finite();
    // A lake that is lower than its brim has a dry fringe, which rivers cut through.
    let is_submerged = |sample: usize| heights[sample] < still[sample];
    let station = |&(sample, receiver): &(usize, usize)| {
        let times = (drainage.flow(sample) / finder.flow).sqrt();
        let widenings = (libm::logf(times) / libm::logf(WIDENING)).min(MOST_WIDENINGS) as u8;
        let below_banks = heights[sample] - section(finder, widenings)[1] / 4.0;
        let flows_on = receiver != sample && !(is_submerged(sample) && is_submerged(receiver));
        Station {
            sample,
            place: drainage.lattice.position(sample),
            surface: if is_still(sample) { still[sample] } else { below_banks },
            widenings,
            is_still: is_still(sample),
            next: flows_on.then(|| index[&receiver]),
            main: None,
            is_confluence: false,
        }
    };
    let mut stations: Vec<_> = links.iter().map(station).collect();
    for at in 0..stations.len() {
        let Some(next) = stations[at].next else { continue };
        let is_greater = |other: usize| drainage.flow(links[at].0) > drainage.flow(links[other].0);
        stations[next].is_confluence = stations[next].main.is_some();
        if stations[next].main.is_none_or(is_greater) {
            stations[next].main = Some(at);
        }
    }
    stations
}

/// On a fan or a hillside, the ground beside a river is lower than that under it.
fn sink_below_banks(
    stations: &mut [Station],
    course: &[usize],
    reach: f32,
    held_level: impl Fn([f32; 2]) -> f32,
) {
    for pair in course.windows(2) {
        let [here, next] = [pair[0], pair[1]].map(|at| Vec2::from(stations[at].place));
        let aside = (next - here).normalize_or_zero().perp() * reach;
        let bank = lower(held_level((here + aside).into()), held_level((here - aside).into()));
        let station = &mut stations[pair[0]];
        if !station.is_still {
            station.surface = lower(station.surface, bank);
        }
    }
}

/// A reach's water is level beyond its last station. So that this does not hang over a falling river,
/// it drops into a pool there, which is `length` metres long.
fn level_pool(stations: &mut [Station], end: usize, length: f32) {
    if !stations[end].is_still {
        stations[end].surface = stations[downstream_of(stations, end, length)].surface;
    }
}

/// The first station that is `length` metres from one, or else the river's last.
fn downstream_of(stations: &[Station], first: usize, length: f32) -> usize {
    let start = Vec2::from(stations[first].place);
    let onwards = |&at: &usize| {
        stations[at].next.filter(|_| start.distance(stations[at].place.into()) < length)
    };
    std::iter::successors(Some(first), onwards).last().unwrap_or(first)
}

/// Lowers whatever is higher than the river above it. Still water backs up the river that runs into it.
fn run_downhill(stations: &mut [Station]) {
    for at in 0..stations.len() {
        if let Some(next) = stations[at].next.filter(|&next| !stations[next].is_still) {
            stations[next].surface = lower(stations[next].surface, stations[at].surface);
        }
    }
    for at in (0..stations.len()).rev() {
        if let Some(next) = stations[at].next {
            stations[at].surface = higher(stations[at].surface, stations[next].surface);
        }
    }
}

/// Takes out the steps that the lattice leaves in a course.
fn straighten(stations: &mut [Station]) {
    for _ in 0..3 {
        let moved = |station: &Station| {
            let Some((main, next)) = station.main.zip(station.next) else { return station.place };
            let middle =
                |axis: usize| stations[main].place[axis].midpoint(stations[next].place[axis]);
            [0, 1].map(|axis| station.place[axis].midpoint(middle(axis)))
        };
        let places: Vec<_> = stations.iter().map(moved).collect();
        stations.iter_mut().zip(places).for_each(|(station, place)| station.place = place);
    }
}

/// Keeps every other station, and those that another reach ends on.
fn reach(
    finder: &WaterFinder,
    stations: &[Station],
    course: &[usize],
    widenings: u8,
) -> RiverReach {
    let is_kept = |&(index, &at): &(usize, &usize)| {
        index % 2 == 0 || index + 1 == course.len() || stations[at].is_confluence
    };
    let kept = course.iter().enumerate().filter(is_kept).map(|(_, &at)| &stations[at]);
    let [width, depth] = section(finder, widenings);
    let points = kept.map(|&Station { place: [x, z], surface, .. }| [x, surface, z]).collect();
    RiverReach { points, width, depth }
}
