//! Finds where a road leaves the ground, for a bridge or a tunnel.

use std::ops::Range;

use glam::DVec2;
use hf_grid::{HeightSource, InvalidValue};

use super::{PlacedShape, Roadway};
use crate::error::check_size;
use crate::extent::wide;
use crate::figure::{Kind, Path};
use crate::tile::ground_at;
use crate::{Mode, Shape, profile};

/// A road that is this many metres above a river's water gets a bridge, unless it is told otherwise.
const HIGHEST_FORD: f64 = 0.5;
/// How high over the water a road that follows the ground puts its bridge, at the least.
const CLEARANCE: f64 = 1.5;
/// A bridge ends where the bank comes this near to its deck.
const LANDING: f64 = 0.25;
/// The metres between the points at which a river is looked for.
const SEARCH_STEP: f64 = 0.5;

/// How a road gets over a river.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize, serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Crossing {
    /// On a bridge if it comes half a metre or more above the water, and otherwise by a ford.
    #[default]
    Auto,
    /// Through the water, on the river's bed.
    Ford,
    /// On a bridge.
    Bridge,
}

/// When a road takes to a bridge or a tunnel. By default it bridges only rivers, and has no tunnels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Crossings {
    rivers: Crossing,
    bridge: Option<f32>,
    tunnel: Option<f32>,
}

impl Crossings {
    /// Sets how it gets over rivers.
    pub fn with_rivers(self, rivers: Crossing) -> Self {
        Self { rivers, ..self }
    }

    /// Puts a bridge in place of any embankment that would be higher than this, from 1 mm to 1,000 km.
    pub fn with_bridge(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { bridge: Some(check_size("bridge", metres)?), ..self })
    }

    /// Puts a tunnel in place of any cutting that would be deeper than this, from 1 mm to 1,000 km.
    pub fn with_tunnel(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { tunnel: Some(check_size("tunnel", metres)?), ..self })
    }
}

/// What carries a road where it leaves the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpanKind {
    /// The ground under it is not raised.
    Bridge,
    /// The ground over it is left alone.
    Tunnel,
}

/// A stretch of a road that is off the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// What carries it.
    pub kind: SpanKind,
    /// Its points, by their indices in the road's [`centre_line`](PlacedShape::centre_line).
    pub stations: Range<usize>,
    /// The highest water under it, if it crosses a river.
    pub water: Option<f32>,
}

/// What lies at one station of a road.
#[derive(Clone, Copy, Default)]
struct Site {
    /// The lowest of the ground under its middle and its edges. It is read only where it matters.
    ground: Option<f64>,
    /// The level of a river that covers any of the road on either side of the station.
    water: Option<f64>,
    is_on_bank: bool,
}

impl Shape {
    /// Like [`place_joining`](Self::place_joining), for a road that fords or bridges the earlier
    /// `rivers`, and takes to bridges and tunnels as `crossings` says. It reads the ground under its own top.
    ///
    /// ```
    /// use hf_grid::{CellRect, HeightSource, Heightfield};
    /// use hf_sdf::{Crossings, Route, Shape, SpanKind};
    ///
    /// let mut ground = Heightfield::default().with_bounds(CellRect::new([-40, -40], [40, 40]));
    /// let river = Shape::river(Route::new(&[[0.0, -40.0], [0.0, 40.0]], 6.0)?, 2.0)?.place(&ground);
    /// river.apply(&mut ground)?;
    ///
    /// let road = Shape::road(Route::new(&[[-40.0, 0.0], [40.0, 0.0]], 4.0)?.with_heights(&[1.0, 1.0])?);
    /// let road = road.place_road(&ground, &[], &[&river], Crossings::default());
    /// road.apply(&mut ground)?;
    /// assert_eq!((road.spans()[0].kind, ground.height([0, 0])), (SpanKind::Bridge, -2.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place_road(
        &self,
        ground: &(impl HeightSource + ?Sized),
        roads: &[&PlacedShape],
        rivers: &[&PlacedShape],
        crossings: Crossings,
    ) -> Roadway {
        let first = self.place_joining(ground, roads.iter().copied());
        let Kind::Path(path) = &first.figure.kind else { return Roadway::from(first) };
        let rivers: Vec<_> =
            rivers.iter().copied().filter(|river| comes_near(&first, path, river)).collect();
        let is_everywhere = crossings.bridge.is_some() || crossings.tunnel.is_some();
        if self.effect.mode != Mode::Set || (rivers.is_empty() && !is_everywhere) {
            return Roadway::new(first, Vec::new(), &rivers);
        }
        let sites = survey(ground, path, &rivers, is_everywhere);
        let is_bridged = |wet: &Range<usize>| match crossings.rivers {
            Crossing::Auto => {
                wet.clone().any(|at| sites[at].water <= Some(top(&first, at) - HIGHEST_FORD))
            }
            Crossing::Ford => false,
            Crossing::Bridge => true,
        };
        let wet = runs(sites.len(), |at| sites[at].water.is_some());
        let (bridged, forded): (Vec<_>, Vec<_>) = wet.into_iter().partition(is_bridged);

        let (gaps, lift) = (path.gaps(), f64::from(self.effect.height));
        let adjust = |heights: &mut [f64], pins: &mut [Option<f64>], grade: f64| {
            for wet in &bridged {
                straighten(heights, &gaps, widened(wet, sites.len(), |at| sites[at].is_on_bank));
                let middle = wet.start.midpoint(wet.end - 1);
                let least = sites[middle].water.map_or(f64::MIN, |water| water + CLEARANCE - lift);
                for at in wet.clone().filter(|&at| at == middle || heights[middle] < least) {
                    pins[at] = pins[at].or(Some(heights[middle].max(least)));
                }
            }
            for wet in forded.iter().filter(|_| crossings.rivers == Crossing::Ford) {
                let deepest = wet.clone().min_by(|&a, &b| heights[a].total_cmp(&heights[b]));
                deepest.inspect(|&at| pins[at] = Some(heights[at]));
            }
            pass_straight_through(heights, &gaps, grade, crossings);
        };
        let placed = self.place_adjusted(ground, roads.iter().copied(), &adjust);
        let spans = spans(&placed, &sites, &bridged, crossings);
        Roadway::new(placed, spans, &rivers)
    }
}

fn top(road: &PlacedShape, station: usize) -> f64 {
    let Kind::Path(path) = &road.figure.kind else { return 0.0 };
    path.heights[station] + f64::from(road.datum + road.effect.height)
}

/// Whether a road's skirt may reach a river's.
fn comes_near(road: &PlacedShape, path: &Path, river: &PlacedShape) -> bool {
    let is_near = |start: DVec2, length: f32| {
        river.contains(start.as_vec2(), river.range + road.range + path.half_width + length)
    };
    road.extent.meets(&river.extent)
        && path.chain.segments.iter().any(|one| is_near(one.start, one.length))
}

fn survey(
    ground: &(impl HeightSource + ?Sized),
    path: &Path,
    rivers: &[&PlacedShape],
    is_everywhere: bool,
) -> Vec<Site> {
    let mut sites = vec![Site::default(); path.heights.len()];
    for (index, segment) in path.chain.segments.iter().enumerate() {
        let side = wide([segment.turn[1], segment.turn[0]]) * f64::from(path.half_width);
        let across = |middle: DVec2| [middle - side, middle, middle + side];
        let reach = segment.length + path.half_width;
        let near = rivers
            .iter()
            .filter(|river| river.contains(segment.start.as_vec2(), river.range + reach));
        let near: Vec<_> = near.collect();
        for (station, middle) in [(index, segment.start), (index + 1, segment.end)] {
            if is_everywhere || !near.is_empty() {
                let heights = across(middle).map(|point| f64::from(ground_at(ground, point)));
                sites[station].ground = heights.into_iter().reduce(f64::min);
            }
            sites[station].is_on_bank |=
                near.iter().any(|river| river.weight_at(middle.as_vec2()) > 0.0);
        }
        let steps = (f64::from(segment.length) / SEARCH_STEP).ceil().clamp(1.0, 64.0);
        for share in
            (0..=steps as u32).map(|step| f64::from(step) / steps).filter(|_| !near.is_empty())
        {
            let site = &mut sites[index + usize::from(share > 0.5)];
            for point in across(segment.start.lerp(segment.end, share)) {
                let levels = near.iter().filter_map(|river| river.water_at(point.as_vec2()));
                let wet = levels.filter(|&level| level > ground_at(ground, point)).map(f64::from);
                site.water = wet.chain(site.water).reduce(f64::max);
            }
        }
    }
    sites
}

/// Keeps a road from climbing towards a hill that it tunnels through, or dipping towards a valley that
/// it bridges.
fn pass_straight_through(heights: &mut [f64], gaps: &[f64], grade: f64, crossings: Crossings) {
    let [under_hills, over_valleys] = profile::envelopes(gaps, grade, |at| Some(heights[at]));
    for (line, limit) in [(under_hills, crossings.tunnel), (over_valleys, crossings.bridge)] {
        let apart: Vec<_> =
            line.iter().zip(&*heights).map(|(line, ground)| (line - ground).abs()).collect();
        for run in runs(apart.len(), |at| apart[at] > 0.0) {
            if limit
                .is_some_and(|limit| apart[run.clone()].iter().any(|&metres| metres > limit.into()))
            {
                straighten(heights, gaps, run);
            }
        }
    }
}

/// Puts some stations on the line between those just before and after them.
fn straighten(heights: &mut [f64], gaps: &[f64], stations: Range<usize>) {
    let (first, last) = (stations.start.saturating_sub(1), stations.end.min(gaps.len()));
    let (length, mut travelled) = (gaps[first..last].iter().sum::<f64>().max(1e-9), 0.0);
    for at in first + 1..last {
        travelled += gaps[at - 1];
        heights[at] = heights[first] + (heights[last] - heights[first]) * travelled / length;
    }
}

fn spans(
    road: &PlacedShape,
    sites: &[Site],
    bridged: &[Range<usize>],
    crossings: Crossings,
) -> Vec<Span> {
    let count = sites.len();
    let above_ground = |at: usize| sites[at].ground.map_or(0.0, |ground| top(road, at) - ground);
    let is_past =
        |limit: Option<f32>, metres: f64| limit.is_some_and(|limit| metres > limit.into());
    let mut is_bridge: Vec<_> =
        (0..count).map(|at| is_past(crossings.bridge, above_ground(at))).collect();
    for wet in bridged {
        is_bridge[widened(wet, count, |at| sites[at].is_on_bank && above_ground(at) > LANDING)]
            .fill(true);
    }
    // A bridge rests on the station beyond each of its ends.
    let is_on_bridge =
        |at: usize| is_bridge[at.saturating_sub(1)..count.min(at + 2)].contains(&true);
    let is_deep = |at: usize| is_past(crossings.tunnel, -above_ground(at));
    let is_near_deep = |at: usize, way: isize| {
        (0..3).any(|step| {
            at.checked_add_signed(way * step).is_some_and(|at| at < count && is_deep(at))
        })
    };
    let is_in_tunnel = |at: usize| !is_on_bridge(at) && is_near_deep(at, -1) && is_near_deep(at, 1);

    let span = |kind, stations: Range<usize>| {
        let water = sites[stations.clone()].iter().filter_map(|site| site.water).reduce(f64::max);
        Span { kind, stations, water: water.map(|level| level as f32) }
    };
    let bridges = runs(count, is_on_bridge).into_iter().map(|run| span(SpanKind::Bridge, run));
    let tunnels = runs(count, is_in_tunnel).into_iter().filter(|run| run.len() > 2);
    let mut spans: Vec<_> = bridges.chain(tunnels.map(|run| span(SpanKind::Tunnel, run))).collect();
    spans.sort_by_key(|span| span.stations.start);
    spans
}

/// The stretches of stations in a row for which something holds.
fn runs(count: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let stations: Vec<_> = (0..count).filter(|&at| holds(at)).collect();
    stations.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

/// A stretch, with the stations on both sides of it for as long as something holds.
fn widened(run: &Range<usize>, count: usize, holds: impl Fn(usize) -> bool) -> Range<usize> {
    let before = (0..run.start).rev().take_while(|&at| holds(at)).count();
    run.start - before..run.end + (run.end..count).take_while(|&at| holds(at)).count()
}
