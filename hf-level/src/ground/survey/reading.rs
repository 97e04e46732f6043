//! The rules of a filter that read flow, wetness, deposit or distance.

use std::sync::Arc;

use hf_brush::{Area, Band, Drainage, Lattice};
use hf_grid::{Cell, CellRect, Seed};
use hf_sdf::PlacedShape;
use rustc_hash::FxHashMap;

use super::Sampling;
use crate::FileError;
use crate::document::Landmark;

/// The squares by which outlines are looked up, along the terrain's longer side.
const SQUARES: f32 = 48.0;

/// Checked rules.
#[derive(Clone)]
pub(crate) struct LandRules {
    /// For flow, wetness and deposit, in that order.
    pub bands: [Option<Band>; 3],
    pub distances: Vec<DistanceRule>,
    /// Of the whole terrain.
    pub terrain: Sampling,
    pub sea: Option<f32>,
}

#[derive(Clone)]
pub(crate) struct DistanceRule {
    pub from: Landmark,
    pub band: Band,
    /// All distances from this on have one weight.
    pub reach: f32,
}

type Map = Arc<[f32]>;

/// What some rules have read of the land. It gives their weight anywhere.
pub(crate) struct Reading {
    rules: LandRules,
    lattice: Lattice,
    heights: Map,
    /// In the order of the bands. It may have some for the sake of a later reading.
    maps: [Option<Map>; 3],
    to_sea: Option<Vec<f32>>,
    outlines: Vec<Outlines>,
}

impl std::fmt::Debug for Reading {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reading").field("lattice", &self.lattice).finish_non_exhaustive()
    }
}

/// Shapes, with those that are within reach of each square.
struct Outlines {
    shapes: Vec<PlacedShape>,
    near: FxHashMap<Cell, Vec<u32>>,
}

impl LandRules {
    /// The sea, if a rule measures from its shore.
    fn shore(&self) -> Option<f32> {
        self.sea.filter(|_| self.distances.iter().any(|rule| rule.from == Landmark::Water))
    }

    /// `None` if they need no heights.
    pub fn sampling(&self) -> Option<&Sampling> {
        (self.bands.iter().any(Option::is_some) || self.shore().is_some()).then_some(&self.terrain)
    }

    /// With a twin, it takes that one's heights.
    pub fn read(
        &self,
        heights: Vec<f32>,
        twin: Option<&Reading>,
        outlines: Vec<Vec<PlacedShape>>,
    ) -> Result<Reading, FileError> {
        let lattice = self.terrain.lattice()?;
        let (heights, mut maps): (Map, _) = match twin {
            Some(twin) => (Arc::clone(&twin.heights), twin.maps.clone()),
            None => (heights.into(), Default::default()),
        };
        let [flow, wetness, deposit] =
            [0, 1, 2].map(|at| self.bands[at].is_some() && maps[at].is_none());
        if flow || wetness || deposit {
            let drainage = Drainage::new(lattice).with_wander(Seed::default());
            let mut drainage = self.sea.into_iter().try_fold(drainage, Drainage::with_sea)?;
            drainage.route(&heights)?;
            let fresh = [
                flow.then(|| drainage.flows()),
                wetness.then(|| drainage.wetness(&heights)).transpose()?,
                deposit.then(|| drainage.deposits(&heights)).transpose()?,
            ];
            maps.iter_mut()
                .zip(fresh)
                .for_each(|(map, fresh)| *map = fresh.map(Map::from).or(map.take()));
        }
        let to_sea = self.shore().filter(|&sea| heights.iter().any(|&height| height < sea));
        let to_sea = to_sea.map(|sea| lattice.distances_to(|at| heights[at] < sea));
        let mut reading =
            Reading { rules: self.clone(), lattice, heights, maps, to_sea, outlines: Vec::new() };
        let indexed = outlines.into_iter().zip(&self.distances);
        reading.outlines =
            indexed.map(|(shapes, rule)| reading.index(shapes, rule.reach)).collect();
        Ok(reading)
    }
}

impl Reading {
    /// Lends `work` an area whose weight is multiplied by that of a reading, if there is one.
    pub fn apply<T>(reading: Option<&Self>, area: Area, work: impl FnOnce(Area) -> T) -> T {
        match reading {
            Some(reading) => work(area.with_rule(&|point| reading.weight_at(point))),
            None => work(area),
        }
    }

    fn weight_at(&self, point: [f32; 2]) -> f32 {
        let (place, mut weight) = (self.rules.terrain.to_lattice(point), 1.0);
        for (band, map) in self.rules.bands.iter().zip(&self.maps) {
            if let Some((band, map)) = band.zip(map.as_ref()) {
                weight *= band.weight(self.lattice.value_at(map, place));
            }
        }
        for (rule, outlines) in self.rules.distances.iter().zip(&self.outlines) {
            if weight == 0.0 {
                break;
            }
            let near = outlines.near.get(&self.square_at(point)).into_iter().flatten();
            let metres =
                near.filter_map(|&at| outlines.shapes[at as usize].distance(point, rule.reach));
            let to_sea = self.to_sea.as_ref().filter(|_| rule.from == Landmark::Water);
            // The shore lies between the last wet sample and the first dry one.
            let to_sea = to_sea
                .map(|map| self.lattice.value_at(map, place) - self.lattice.spacing()[0] / 2.0);
            let nearest = metres.chain(to_sea).fold(rule.reach, f32::min);
            weight *= rule.band.weight(nearest.max(0.0));
        }
        weight
    }

    fn square_side(&self) -> f32 {
        let ([width, depth], [across, down]) = (self.lattice.size(), self.lattice.spacing());
        (width as f32 * across).max(depth as f32 * down) / SQUARES
    }

    fn square_at(&self, point: [f32; 2]) -> Cell {
        let place = self.rules.terrain.to_lattice(point);
        place.map(|metres| (metres / self.square_side()).clamp(0.0, SQUARES) as i32)
    }

    fn index(&self, shapes: Vec<PlacedShape>, reach: f32) -> Outlines {
        let (side, mut near) = (self.square_side(), FxHashMap::<_, Vec<_>>::default());
        for square in CellRect::new([0, 0], [SQUARES as i32; 2]).cells() {
            let middle = self.rules.terrain.to_world(square.map(|c| (c as f32 + 0.5) * side));
            let is_near = |at: &u32| shapes[*at as usize].may_come_within(middle, reach + side);
            near.insert(square, (0..shapes.len() as u32).filter(is_near).collect());
        }
        Outlines { shapes, near }
    }
}
