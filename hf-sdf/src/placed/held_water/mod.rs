//! A shape's water as the ground holds it.

mod basin;
mod beyond;
mod flood;
mod sheet;
mod sinking;

use fearless_simd::{Level, dispatch};
use glam::DVec2;
use hf_grid::{Cell, CellRect, HeightSource, InvalidValue, SampleGrid};
use rustc_hash::FxHashSet;

use super::{PlacedShape, range};
use crate::error::check_margin;
use crate::extent::wide;
use crate::lanes::{LANES, Places};
use crate::{ShapeError, WaterSurface};
use basin::{Basin, Land};
use beyond::Beyond;
use sinking::Leaks;

/// Water that has spilled stands this far under the lip, so that level ground hides it.
const FREEBOARD: f32 = 0.02;
/// The most nodes of a water's grid, with the ground that it may spread over.
const MOST_NODES: u64 = 1 << 26;

/// The settings of [`PlacedShape::held_water`]. By default, water has a vertex on every sample, stays
/// within its skirt, and sinks where it would spill.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settling {
    stride: u32,
    spread: f32,
    keeps_level: bool,
}

impl Settling {
    /// Puts a vertex only on every `stride`th sample.
    pub fn with_stride(self, stride: u32) -> Self {
        Self { stride, ..self }
    }

    /// Lets the water fill hollows up to this many metres beyond its skirt. Any that gets farther spills.
    pub fn with_spread(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { spread: check_margin("spread", metres)?, ..self })
    }

    /// Keeps the water at its level even where it spills.
    pub fn with_kept_level(self, keeps_level: bool) -> Self {
        Self { keeps_level, ..self }
    }
}

/// The level of some water that a shape's own may meet. If that is as high as the shape's, it holds it back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OtherWater {
    /// The sea or a lake. If it is lower, the shape's water spills into it.
    Still(f32),
    /// A river. If it is lower, the shape's water follows it, and spills unless it rises again.
    Running(f32),
}

impl OtherWater {
    /// The height of its surface.
    pub fn level(self) -> f32 {
        let (Self::Still(level) | Self::Running(level)) = self;
        level
    }
}

/// Where water would have run out of its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spill {
    /// The lip that it would have run over, as `[x, z]`.
    pub at: [f32; 2],
    /// The metres by which that is lower than the level that was asked for.
    pub depth: f32,
}

/// What [`PlacedShape::held_water`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeldWater {
    /// Its triangles.
    pub surface: WaterSurface,
    /// The lowest place at which it would have run out, if it has had to sink.
    pub spill: Option<Spill>,
    /// The shape, with its water as low as it has sunk.
    sunk: PlacedShape,
    /// The grid of its vertices.
    grid: SampleGrid,
    /// The nodes beyond the skirt that it covers, and how far from the outline those may be.
    pools: FxHashSet<Cell>,
    farthest: f32,
    /// The first nodes beyond the skirt on each way by which it still runs out.
    outlets: FxHashSet<Cell>,
    /// The nodes outside the outline at which its surface has been left out, or drawn under the ground.
    drained: FxHashSet<Cell>,
    /// How far from the outline a triangle reaches that has a corner within the skirt.
    fringe: f32,
}

impl HeldWater {
    /// Its level, within the shape's skirt and wherever else its surface may be.
    pub fn level_at(&self, point: impl Into<[f32; 2]>) -> Option<f32> {
        let (point, above) = (point.into(), self.sunk.effect.water?);
        self.sunk.water_at(point).or_else(|| {
            let is_reached = self.is_beside(point, &self.pools)
                || self.sunk.contains(point, self.fringe) && !self.is_beside(point, &self.drained);
            is_reached.then(|| self.sunk.level_at(wide(point), above, self.farthest))
        })
    }

    /// Whether its surface is sure to be over or under a point.
    pub fn covers(&self, point: impl Into<[f32; 2]>) -> bool {
        let point = point.into();
        let (quad, shares) = self.grid.locate(point);
        let nearest = [0, 1].map(|axis| quad[axis].saturating_add((shares[axis] >= 0.5).into()));
        self.pools.contains(&nearest)
            || self.sunk.weight_at(point) > 0.0 && !self.is_beside(point, &self.drained)
    }

    /// Whether it runs out by a point at the end of the skirt, as water that keeps its level may.
    pub fn leaks_at(&self, point: impl Into<[f32; 2]>) -> bool {
        self.is_beside(point.into(), &self.outlets)
    }

    /// Whether any corner of the quad under a point is one of some nodes.
    fn is_beside(&self, point: [f32; 2], nodes: &FxHashSet<Cell>) -> bool {
        let quad = CellRect::WORLD.clamp_cell(self.grid.locate(point).0);
        CellRect::new(quad, quad.map(|c| c + 1)).cells().any(|corner| nodes.contains(&corner))
    }
}

impl PlacedShape {
    /// Like [`Self::water_surface`], but no edge of it is above the ground. It fills the hollows that
    /// open into the skirt. Still water sinks to the level at which it would spill. A river sinks there
    /// and downstream, until its bed has fallen as far, but it does not run dry on its way into a lower lake.
    ///
    /// Pass the finished ground, of which it reads the [`shores`](Self::shores), and up to the
    /// [`spread`](Settling::with_spread) round those. `other_water` gives the highest of any other
    /// water at a point. Fails as [`Self::outlines`] does.
    ///
    /// ```
    /// use hf_grid::Heightfield;
    /// use hf_sdf::{Mode, Settling, Shape};
    ///
    /// let mut ground = Heightfield::flat(5.0)?;
    /// let pond = Shape::circle(9.0)?.with_mode(Mode::Carve).with_water(7.0)?.place(&ground);
    /// pond.apply(&mut ground)?;
    /// let bay = Shape::circle(5.0)?.with_mode(Mode::Carve).with_position([12.0, 0.0])?;
    /// bay.place(&ground).apply(&mut ground)?;
    ///
    /// let settling = Settling::default().with_spread(20.0)?;
    /// let water = pond.held_water(&ground, settling, |_| None)?.unwrap();
    /// assert_eq!((water.spill.unwrap().depth, water.level_at([14.0, 0.0])), (2.0, Some(4.98)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn held_water(
        &self,
        ground: &(impl HeightSource + ?Sized),
        settling: Settling,
        other_water: impl Fn([f32; 2]) -> Option<OtherWater>,
    ) -> Result<Option<HeldWater>, ShapeError> {
        if self.effect.water.is_none() {
            return Ok(None);
        }
        let Settling { stride, spread, keeps_level } = settling;
        let (stride, bounds) = (stride.max(1), ground.bounds());
        let spacing = ground.grid().spacing().map(|metres| metres * stride as f32);
        let grid = SampleGrid::new(ground.grid().origin(), spacing)?;
        let height = |node: Cell| ground.height(node.map(|c| c.saturating_mul(stride as i32)));
        let nodes =
            CellRect::new(bounds.min(), bounds.max().map(|c| c + stride as i32 - 1)).chunks(stride);
        if let Some(reached) = self.extent.grown(spread).samples(grid).intersection(nodes) {
            reached.check(MOST_NODES)?;
        }
        let land = Land { grid, stride, nodes, height: &height, other_water: &other_water };
        Ok(Some(self.settle_in(&Basin::new(self, land, spread)?, keeps_level)))
    }

    fn settle_in(&self, basin: &Basin, keeps_level: bool) -> HeldWater {
        let (mut sunk, mut leaks) = (self.clone(), Leaks::default());
        let [mut pools, mut outlets] = [FxHashSet::default(), FxHashSet::default()];
        let mut flood = basin.flood_from_ring(self, &pools);
        // Most water never gets to the end of its skirt, and then nothing beyond that is read.
        if !flood.leaks.is_empty() {
            let mut beyond = Beyond::of(basin, self);
            if !keeps_level {
                leaks = sunk.sink(basin, &mut beyond);
            }
            if leaks.worst.is_some() {
                flood = basin.flood_from_ring(&sunk, &pools);
            }
            let joined = basin.joined_to_outline(&flood, &beyond.hollows);
            let outside = joined.iter().filter(|node| !basin.is_in_skirt(**node));
            (pools, outlets) = outside.partition(|node| beyond.hollows.contains(*node));
            flood = basin.flood_from_ring(&sunk, &pools);
            if keeps_level || leaks.falls_to_lake {
                flood.drained.retain(|node| !joined.contains(node) || outlets.contains(node));
            }
        }
        HeldWater {
            surface: basin.sheet(
                &sunk,
                leaks.falls_to_lake.then_some(self),
                &pools,
                &flood.drained,
            ),
            spill: leaks.worst,
            sunk,
            grid: basin.land.grid,
            pools,
            farthest: basin.farthest(self),
            outlets,
            drained: flood.drained,
            fringe: basin.skirt + std::f32::consts::SQRT_2 * basin.step,
        }
    }

    /// Those of the [`areas`](Self::areas) that do not lie more than `margin` metres inside the outline.
    pub fn shores(
        &self,
        ground: &(impl HeightSource + ?Sized),
        margin: f32,
    ) -> Result<Vec<CellRect>, ShapeError> {
        let (mut areas, margin) = (self.areas(ground, margin)?, check_margin("margin", margin)?);
        areas.retain(|area| {
            let [min, max] =
                [area.min(), area.max()].map(|at| DVec2::from(ground.grid().position(at)));
            let depth = range(&self.figure, &self.effect, margin + min.distance(max) as f32 / 2.0);
            let middle = min.midpoint(max);
            let places = Places { xs: &[middle.x; LANES], zs: &[middle.y] };
            dispatch!(Level::new(), simd => {
                self.figure.distances(simd, places, 2.0 * depth)[0][0] > -depth
            })
        });
        Ok(areas)
    }
}
