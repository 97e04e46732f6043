//! A shape's water as the ground holds it.
//!
//! A flood comes in from beyond the skirt, over all the ground that is lower than the water. If it gets
//! to the outline, the water would run out the same way, and so sinks to the highest point of that way.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};
use glam::DVec2;
use hf_grid::{Cell, CellRect, HeightSource, QUAD_TRIANGLES, SampleGrid};
use rustc_hash::FxHashSet;

use super::{PlacedShape, range};
use crate::error::check_margin;
use crate::extent::{Extent, wide};
use crate::figure::Kind;
use crate::lanes::{LANES, Places};
use crate::{ShapeError, WaterSurface};

/// Ground this many metres under the water still counts as holding it.
const BRIMFUL: f32 = 0.002;
/// Water that has spilled stands this far under the lip, so that level ground hides it.
const FREEBOARD: f32 = 0.02;
/// How much steeper than its bed a river falls towards a place where it spills.
const DRAWDOWN: f64 = 0.05;
/// How often a river is sunk at most. Any leak that is left has the water's edge drawn under the ground.
const MOST_ROUNDS: usize = 8;
/// The samples that share a side of a triangle with one.
const NEIGHBOURS: [Cell; 6] = [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]];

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
}

impl HeldWater {
    /// Its level, within the shape's skirt.
    pub fn level_at(&self, point: impl Into<[f32; 2]>) -> Option<f32> {
        self.sunk.water_at(point)
    }
}

impl PlacedShape {
    /// Like [`Self::water_surface`], but no edge of it is above the ground. Still water sinks to the
    /// level at which it would spill. A river sinks there and downstream, until its bed has fallen as far.
    ///
    /// Pass the finished ground, of which it reads the [`shores`](Self::shores). Its vertices lie on
    /// every `stride`th sample. `other_water` gives the level of any sea, lake or river that holds it back
    /// as ground would. Fails as [`Self::outlines`] does.
    ///
    /// ```
    /// use hf_grid::Heightfield;
    /// use hf_sdf::{Mode, Shape};
    ///
    /// let mut ground = Heightfield::flat(5.0)?;
    /// let pond = Shape::circle(9.0)?.with_mode(Mode::Carve).with_water(7.0)?.place(&ground);
    /// pond.apply(&mut ground)?;
    /// let water = pond.held_water(&ground, 1, |_| None)?.unwrap();
    /// assert_eq!((water.spill.unwrap().depth, water.level_at([0.0, 0.0])), (2.0, Some(4.98)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn held_water(
        &self,
        ground: &(impl HeightSource + ?Sized),
        stride: u32,
        other_water: impl Fn([f32; 2]) -> Option<f32>,
    ) -> Result<Option<HeldWater>, ShapeError> {
        if self.effect.water.is_none() {
            return Ok(None);
        }
        let (stride, bounds) = (stride.max(1), ground.bounds());
        let spacing = ground.grid().spacing().map(|metres| metres * stride as f32);
        let grid = SampleGrid::new(ground.grid().origin(), spacing)?;
        let height = |node: Cell| ground.height(node.map(|c| c.saturating_mul(stride as i32)));
        let nodes =
            CellRect::new(bounds.min(), bounds.max().map(|c| c + stride as i32 - 1)).chunks(stride);
        let basin = Basin::new(self, (grid, stride), nodes, &height, &other_water)?;
        let (mut sunk, mut flood) = (self.clone(), basin.flood(self, Ways::Any));
        let spill = flood.leaks.first().copied();
        for _ in 0..MOST_ROUNDS {
            let Some(&deepest) = flood.leaks.first() else { break };
            match &sunk.figure.kind {
                Kind::Path(path) if !path.chain.is_closed() => {
                    // A flood along the channel would make all of it sink for one breach.
                    let across = basin.flood(&sunk, Ways::Inwards).leaks;
                    sunk.sink_river(if across.is_empty() { &flood.leaks[..1] } else { &across });
                }
                _ => sunk.datum -= deepest.depth + FREEBOARD,
            }
            flood = basin.flood(&sunk, Ways::Any);
        }
        Ok(Some(HeldWater { surface: basin.surface(&sunk, &flood.drained), sunk, spill }))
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

    fn sink_river(&mut self, leaks: &[Spill]) {
        let Kind::Path(path) = &mut self.figure.kind else { return };
        // All the segments that have a say in the level at the lip.
        let reach = self.range + path.half_width + path.margin(self.range);
        let mut drops = vec![0.0f64; path.heights.len()];
        for spill in leaks {
            for segment in path.chain.near(Extent::around([wide(spill.at)]), reach) {
                for drop in &mut drops[segment..=segment + 1] {
                    *drop = drop.max((spill.depth + FREEBOARD).into());
                }
            }
        }
        let falls: Vec<_> = path.heights.windows(2).map(|pair| (pair[0] - pair[1]).abs()).collect();
        for (at, fall) in falls.iter().enumerate() {
            drops[at + 1] = drops[at + 1].max(drops[at] - fall);
        }
        for (at, gap) in path.gaps().into_iter().enumerate().rev() {
            drops[at] = drops[at].max(drops[at + 1] - falls[at] - gap * DRAWDOWN);
        }
        path.heights.iter_mut().zip(drops).for_each(|(height, drop)| *height -= drop);
    }
}

/// The nodes of a grid round a shape.
struct Basin<'a> {
    grid: SampleGrid,
    /// The greater of its spacings.
    step: f32,
    nodes: CellRect,
    /// From each node to the outline.
    distances: Vec<f32>,
    /// The distances below which a node is inside the outline, and inside the skirt.
    outline: f32,
    skirt: f32,
    ground: &'a dyn Fn(Cell) -> f32,
    other_water: &'a dyn Fn([f32; 2]) -> Option<f32>,
}

struct Flood {
    /// The nodes outside the outline from which water would run away.
    drained: FxHashSet<Cell>,
    /// The ways by which it got to the outline, from the deepest on.
    leaks: Vec<Spill>,
}

/// Where a flood may go.
#[derive(Clone, Copy)]
enum Ways {
    Any,
    Inwards,
}

/// A node that the flood has got to, and the shallowest place on its way there.
#[derive(Clone, Copy, PartialEq)]
struct Front {
    depth: f32,
    lip: Cell,
    node: Cell,
}

impl Eq for Front {}

impl Ord for Front {
    fn cmp(&self, other: &Self) -> Ordering {
        self.depth.total_cmp(&other.depth).then((self.node, self.lip).cmp(&(other.node, other.lip)))
    }
}

impl PartialOrd for Front {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> Basin<'a> {
    fn new(
        shape: &PlacedShape,
        (grid, stride): (SampleGrid, u32),
        within: CellRect,
        ground: &'a dyn Fn(Cell) -> f32,
        other_water: &'a dyn Fn([f32; 2]) -> Option<f32>,
    ) -> Result<Self, ShapeError> {
        let step = grid.spacing()[0].max(grid.spacing()[1]);
        // A river may be narrower than a long stride, and must not slip between the nodes.
        let outline = step * (1.0 - 1.0 / stride as f32) * std::f32::consts::FRAC_1_SQRT_2;
        let skirt = shape.skirt.end.max(outline);
        let range = range(&shape.figure, &shape.effect, skirt + 2.0 * step);
        let around = shape.figure.extent.grown(range).samples(grid);
        let nodes = CellRect::new(within.clamp_cell(around.min()), within.clamp_cell(around.max()));
        let distances = shape.distances(grid, nodes, range, true)?;
        Ok(Self { grid, step, nodes, distances, outline, skirt, ground, other_water })
    }

    fn distance(&self, node: Cell) -> f32 {
        self.distances[self.nodes.index(node)]
    }

    /// The height that holds water back. Other water counts only beyond the skirt, or two ponds in one
    /// place would hold each other up.
    fn bank(&self, node: Cell) -> f32 {
        let (ground, point) = ((self.ground)(node), self.grid.position(node).map(|v| v as f32));
        let other =
            (self.distance(node) >= self.skirt).then(|| (self.other_water)(point)).flatten();
        other.map_or(ground, |level| level.max(ground))
    }

    fn neighbours(&self, [x, z]: Cell) -> impl Iterator<Item = Cell> {
        NEIGHBOURS
            .into_iter()
            .map(move |[dx, dz]| [x + dx, z + dz])
            .filter(|&next| self.nodes.contains(next))
    }

    fn level(&self, shape: &PlacedShape, node: Cell) -> f32 {
        let range = shape.range + 3.0 * self.step;
        shape.level_at(self.grid.position(node).into(), shape.effect.water.unwrap_or(0.0), range)
    }

    /// Takes the deepest ways first, so that each node is reached by the one that drains it lowest.
    fn flood(&self, shape: &PlacedShape, ways: Ways) -> Flood {
        let front =
            |node| Front { depth: self.level(shape, node) - self.bank(node), lip: node, node };
        let inside = self.nodes.cells().filter(|&node| self.distance(node) < self.skirt);
        let beyond = inside
            .flat_map(|node| self.neighbours(node))
            .filter(|&next| self.distance(next) >= self.skirt);
        let mut seen: FxHashSet<Cell> = beyond.collect();
        let mut fronts: BinaryHeap<_> = seen.iter().copied().map(front).collect();
        let mut flood = Flood { drained: FxHashSet::default(), leaks: Vec::new() };
        while let Some(Front { depth, lip, node }) = fronts.pop().filter(|one| one.depth > BRIMFUL)
        {
            if self.distance(node) < self.outline {
                let at = self.grid.position(lip).map(|v| v as f32);
                flood.leaks.push(Spill { at, depth });
                continue;
            }
            flood.drained.insert(node);
            let is_open = |&next: &Cell| match ways {
                Ways::Any => self.distance(next) < self.skirt,
                Ways::Inwards => {
                    self.distance(next)
                        < self.skirt.min(self.distance(node) - self.step / 2.0).max(self.outline)
                }
            };
            for next in self.neighbours(node).filter(is_open).filter(|&next| seen.insert(next)) {
                let own = front(next);
                fronts.push(if own.depth < depth { own } else { Front { depth, lip, node: next } });
            }
        }
        flood
    }

    fn surface(&self, shape: &PlacedShape, drained: &FxHashSet<Cell>) -> WaterSurface {
        let middle = shape.figure.centre.round().as_vec2();
        let mut surface =
            WaterSurface { origin: [middle.x, 0.0, middle.y], ..WaterSurface::default() };
        let mut vertices = vec![u32::MAX; self.distances.len()];
        let [last_x, last_z] = self.nodes.max();
        for [x, z] in self.nodes.cells().filter(|&[x, z]| x < last_x && z < last_z) {
            for corners in QUAD_TRIANGLES.map(|corners| corners.map(|[dx, dz]| [x + dx, z + dz])) {
                let nearest =
                    corners.into_iter().map(|node| self.distance(node)).fold(f32::MAX, f32::min);
                let is_dry =
                    || nearest >= self.outline && corners.iter().any(|node| drained.contains(node));
                if nearest >= self.skirt || is_dry() {
                    continue;
                }
                for node in corners {
                    let vertex = &mut vertices[self.nodes.index(node)];
                    if *vertex == u32::MAX {
                        let offset =
                            (DVec2::from(self.grid.position(node)) - middle.as_dvec2()).as_vec2();
                        let y = match drained.contains(&node) {
                            true => self.bank(node) - FREEBOARD,
                            false => self.level(shape, node),
                        };
                        *vertex = surface.positions.len() as u32;
                        surface.positions.push([offset.x, y, offset.y]);
                    }
                    surface.indices.push(*vertex);
                }
            }
        }
        surface
    }
}
