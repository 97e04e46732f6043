//! What a shape reads from the ground, once, as it is placed.

use glam::DVec2;
use hf_brush::Footprint;
use hf_grid::HeightSource;

use super::PlacedShape;
use crate::extent::{Extent, wide};
use crate::figure::{Kind, Path};
use crate::route::Heights;
use crate::shape::Plan;
use crate::tile::ground_at;
use crate::{Mode, Route, Shape, profile};

type Adjust<'a> = &'a dyn Fn(&mut [f64], &mut [Option<f64>], f64);

enum Reads {
    Nothing,
    Centre,
    Route { grade: f64, flows: bool },
}

impl Shape {
    fn reads(&self) -> Reads {
        match self.plan {
            _ if self.effect.mode == Mode::Add => Reads::Nothing,
            Plan::Path(Route { heights: Heights::Ground { grade }, flows, .. }) => {
                Reads::Route { grade: grade.into(), flows }
            }
            _ if self.effect.relative => Reads::Centre,
            _ => Reads::Nothing,
        }
    }

    /// What applying the shape would touch, or `None` if it misses the ground. The anchor is all
    /// that [`place`](Self::place) reads. This reads no heights itself.
    pub fn footprint(&self, ground: &(impl HeightSource + ?Sized)) -> Option<Footprint> {
        let (placed, grid, bounds) = (PlacedShape::new(self), ground.grid(), ground.bounds());
        let anchor = match self.reads() {
            Reads::Nothing => None,
            Reads::Centre => Some(Extent::around([placed.figure.centre])),
            Reads::Route { .. } => Some(placed.extent),
        };
        let anchor = anchor.map(|extent| {
            let samples = extent.samples(grid).grown(1);
            hf_grid::CellRect::new(
                bounds.clamp_cell(samples.min()),
                bounds.clamp_cell(samples.max()),
            )
        });
        Some(Footprint::pointwise(placed.writes(grid).intersection(bounds)?, anchor))
    }

    /// Fixes the shape to the ground as it is now. Only a relative shape and a route that follows
    /// the ground read it.
    pub fn place(&self, ground: &(impl HeightSource + ?Sized)) -> PlacedShape {
        self.place_joining(ground, [])
    }

    /// Like [`place`](Self::place), but a road that follows the ground takes the height of each of
    /// `others` where it runs over its top, as far as its grade allows. Pass the earlier roads, so
    /// that crossings and junctions have no step.
    pub fn place_joining<'a>(
        &self,
        ground: &(impl HeightSource + ?Sized),
        others: impl IntoIterator<Item = &'a PlacedShape>,
    ) -> PlacedShape {
        self.place_adjusted(ground, others, &|_, _, _| ())
    }

    /// For a road that follows the ground, `adjust` may change the ground's height and the pin of each
    /// station before they are fitted to its grade, which it is given too.
    pub(super) fn place_adjusted<'a>(
        &self,
        ground: &(impl HeightSource + ?Sized),
        others: impl IntoIterator<Item = &'a PlacedShape>,
        adjust: Adjust,
    ) -> PlacedShape {
        let mut placed = PlacedShape::new(self);
        match (self.reads(), &mut placed.figure.kind) {
            (Reads::Centre, _) => placed.datum = ground_at(ground, placed.figure.centre),
            (Reads::Route { grade, flows: true }, Kind::Path(path)) => {
                path.heights = lower_bank(path, ground, path.half_width + placed.skirt.end);
                let gaps = path.gaps();
                profile::descend(&mut path.heights, &gaps, grade);
                if path.chain.is_closed() {
                    // Water that comes back to its start can only be level.
                    let lowest = path.heights[gaps.len()];
                    path.heights.fill(lowest);
                }
            }
            (Reads::Route { grade, flows: false }, Kind::Path(path)) => {
                path.heights = path.chain.points().map(|at| ground_at(ground, at).into()).collect();
                let (gaps, mut pins) = (path.gaps(), vec![None; path.heights.len()]);
                for end in [0, gaps.len()].into_iter().filter(|_| !path.chain.is_closed()) {
                    pins[end] = Some(path.heights[end]);
                }
                adjust(&mut path.heights, &mut pins, grade);
                for other in others.into_iter().filter(|other| other.extent.meets(&placed.extent)) {
                    for (pin, point) in pins.iter_mut().zip(path.chain.points()) {
                        *pin = other
                            .top_at(point)
                            .map(|top| (top - self.effect.height).into())
                            .or(*pin);
                    }
                }
                if path.chain.is_closed() {
                    let pins = &profile::three_laps(&pins);
                    profile::round_loop(&mut path.heights, &gaps, |heights, gaps| {
                        profile::grade(heights, gaps, grade, pins)
                    });
                } else {
                    profile::grade(&mut path.heights, &gaps, grade, &pins);
                }
            }
            _ => {}
        }
        placed
    }
}

/// The least of the ground's heights at each station and `reach` metres to either side.
fn lower_bank(path: &Path, ground: &(impl HeightSource + ?Sized), reach: f32) -> Vec<f64> {
    let segments = &path.chain.segments;
    let lowest = |(i, at): (usize, DVec2)| {
        let [cos, sin] = segments[i.min(segments.len() - 1)].turn;
        let side = wide([sin, cos]) * f64::from(reach);
        let heights = [at - side, at, at + side].map(|point| f64::from(ground_at(ground, point)));
        heights[0].min(heights[1]).min(heights[2])
    };
    path.chain.points().enumerate().map(lowest).collect()
}
