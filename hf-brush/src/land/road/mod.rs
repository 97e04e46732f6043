//! Finds the cheapest way for a road, after Galin and others (2010).

mod search;

use hf_grid::{InvalidValue, WORLD_LIMIT};

use super::Lattice;
use super::drainage::{higher, lower};
use crate::BrushError;
use crate::error::{check_point, check_work};
use search::{Search, Station};

/// The search keeps to this share of the grade, since easing the bends afterwards shortens the road.
const SLACK: f32 = 0.85;

/// Finds a road's way between points, within a grade. It winds up slopes that are too steep, and
/// weighs the length of a way round against earthworks, bridges and tunnels.
///
/// Costs are in metres of road on level ground. The lattice's spacing is about the radius of the
/// tightest bend, so make it one and a half times the road's width or more.
///
/// ```
/// use hf_brush::{Lattice, RoadFinder};
///
/// let lattice = Lattice::new([41, 21], [8.0, 8.0])?;
/// let hillside: Vec<_> = (0..41 * 21).map(|sample| lattice.position(sample)[1] * 0.3).collect();
/// let stops = [[160.0, 10.0], [160.0, 150.0]];
/// let way = RoadFinder::new(5.0, 0.1)?.find(lattice, &hillside, None, &stops)?;
///
/// let run = |a: [f32; 3], b: [f32; 3]| (b[0] - a[0]).hypot(b[2] - a[2]);
/// assert!(way.windows(2).all(|w| (w[1][1] - w[0][1]).abs() <= 0.1001 * run(w[0], w[1])));
/// assert!((way[way.len() - 1][1] - 45.0).abs() < 0.01);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoadFinder {
    width: f32,
    grade: f32,
    earthworks: f32,
    /// The height over the ground from which there is a bridge, and its cost.
    bridge: [f32; 2],
    /// The same for the depth of a tunnel.
    tunnel: [f32; 2],
}

impl RoadFinder {
    /// The most samples in a lattice that is searched.
    pub const MAX_SAMPLES: u64 = 1 << 18;

    /// Takes the road's width, from 1 mm to 1,000 km, and its greatest rise per metre, up to 100.
    /// Earthworks cost 1, a bridge from 4 m up costs 8, and a tunnel from 8 m down costs 15.
    pub fn new(width: f32, grade: f32) -> Result<Self, InvalidValue> {
        let width = InvalidValue::check("width", width, 0.001..=1e6, "m")?;
        let grade = InvalidValue::check("grade", grade, 0.0..=100.0, "")?;
        Ok(Self { width, grade, earthworks: 1.0, bridge: [4.0, 8.0], tunnel: [8.0, 15.0] })
    }

    /// Sets what a metre costs where it is about 2 m above or below the ground, from 0 to 10,000.
    pub fn with_earthworks(self, cost: f32) -> Result<Self, InvalidValue> {
        Ok(Self { earthworks: check_cost(cost)?, ..self })
    }

    /// Makes the road a bridge where it is over water or more than `height` over the ground, at a
    /// cost per metre from 0 to 10,000. With an infinite height, only water is bridged.
    pub fn with_bridges(self, height: f32, cost: f32) -> Result<Self, InvalidValue> {
        let height = InvalidValue::check("bridge height", height, 0.0..=f32::INFINITY, "m")?;
        Ok(Self { bridge: [height, check_cost(cost)?], ..self })
    }

    /// Likewise, makes it a tunnel where it is more than `depth` under the ground.
    pub fn with_tunnels(self, depth: f32, cost: f32) -> Result<Self, InvalidValue> {
        let depth = InvalidValue::check("tunnel depth", depth, 0.0..=f32::INFINITY, "m")?;
        Ok(Self { tunnel: [depth, check_cost(cost)?], ..self })
    }

    /// The points of a way through 2 to 256 stops, as `[x, y, z]`. It starts on the ground, and meets
    /// the ground at each later stop if any way within the grade can.
    ///
    /// `clearances` has the least height of a deck over any water, and anything below the ground
    /// elsewhere. Fails past [`Self::MAX_SAMPLES`], if a slice does not fit the lattice, or if a
    /// height or a stop is beyond 10,000 km.
    pub fn find(
        &self,
        lattice: Lattice,
        heights: &[f32],
        clearances: Option<&[f32]>,
        stops: &[[f32; 2]],
    ) -> Result<Vec<[f32; 3]>, BrushError> {
        check_work("samples", lattice.count() as u64, Self::MAX_SAMPLES)?;
        lattice.check_heights(heights)?;
        clearances.map(|clearances| lattice.check_heights(clearances)).transpose()?;
        InvalidValue::check("the number of stops", stops.len() as f32, 2.0..=256.0, "")?;
        stops.iter().try_for_each(|&stop| check_point("stop", stop).map(drop))?;

        let search = Search::new(self, lattice, heights, clearances.unwrap_or(heights));
        let mut from = search.start(stops[0]);
        let mut way = vec![[stops[0][0], from.height, stops[0][1]]];
        for &stop @ [x, z] in &stops[1..] {
            let stations = search.leg(from, stop);
            let point = |station: &Station| {
                let [x, z] = lattice.position(station.sample);
                [x, station.height, z]
            };
            let mut leg = way.split_off(way.len() - 1);
            leg.extend(stations.iter().take(stations.len() - 1).skip(1).map(point));
            leg.push([x, search.surface_at(stop), z]);
            self.ease(&mut leg);
            from = Station { height: leg[leg.len() - 1][1], ..stations[stations.len() - 1] };
            way.append(&mut leg);
        }
        Ok(way)
    }

    /// Rounds the bends and the crests of a leg, and then holds it to the grade. Its start stays.
    fn ease(&self, leg: &mut [[f32; 3]]) {
        for _ in 0..2 {
            let mut before = leg[0];
            for at in 1..leg.len() - 1 {
                let middle = [0, 1, 2].map(|axis| before[axis].midpoint(leg[at + 1][axis]));
                before = leg[at];
                leg[at] = [0, 1, 2].map(|axis| before[axis] + (middle[axis] - before[axis]) * 0.4);
            }
        }
        let (start, last) = (leg[0][1], leg.len() - 1);
        let hold = |leg: &mut [[f32; 3]], from: usize, to: usize| {
            let [across, down] = [0, 2].map(|axis| leg[to][axis] - leg[from][axis]);
            let most = self.grade * (across * across + down * down).sqrt();
            leg[to][1] = higher(lower(leg[to][1], leg[from][1] + most), leg[from][1] - most);
        };
        (0..last).rev().for_each(|at| hold(leg, at + 1, at));
        leg[0][1] = start;
        (0..last).for_each(|at| hold(leg, at, at + 1));
    }

    /// What a metre costs at some height over ground that has this rise per metre.
    fn cost(&self, above: f32, slope: f32, is_wet: bool) -> f32 {
        let depth = above.abs().min(WORLD_LIMIT);
        1.0 + match above {
            // Under water, it would flood.
            _ if is_wet && above < -0.1 => self.bridge[1] + self.tunnel[1] + 20.0 * depth,
            _ if is_wet || above > self.bridge[0] => self.bridge[1] * (1.0 + depth / 30.0),
            _ if -above > self.tunnel[0] => self.tunnel[1],
            _ => {
                let banked = depth + slope * self.width / 4.0;
                self.earthworks * 0.3 * banked * (1.0 + 1.5 * banked / self.width)
            }
        }
    }
}

fn check_cost(cost: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check("cost", cost, 0.0..=1e4, "")
}
