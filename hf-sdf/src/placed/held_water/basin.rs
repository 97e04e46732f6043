//! The ground round a shape, as its water meets it.

use hf_grid::{Cell, CellRect, SampleGrid};

use super::OtherWater;
use crate::ShapeError;
use crate::placed::{PlacedShape, range};

/// Ground this many metres under the water still counts as holding it.
pub(super) const BRIMFUL: f32 = 0.002;
/// The samples that share a side of a triangle with one.
const NEIGHBOURS: [Cell; 6] = [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]];

/// The ground at every few samples. Those are its nodes.
pub(super) struct Land<'a> {
    pub grid: SampleGrid,
    pub stride: u32,
    pub nodes: CellRect,
    pub height: &'a dyn Fn(Cell) -> f32,
    pub other_water: &'a dyn Fn([f32; 2]) -> Option<OtherWater>,
}

pub(super) struct Basin<'a> {
    pub land: Land<'a>,
    /// The greater of the nodes' spacings.
    pub step: f32,
    /// A rectangle round the skirt, and the distance from each of its nodes to the outline.
    pub nodes: CellRect,
    distances: Vec<f32>,
    /// The distances below which a node is inside the outline, and inside the skirt.
    pub outline: f32,
    pub skirt: f32,
    /// How far beyond the skirt water may lie.
    pub spread: f32,
    /// The first nodes beyond the skirt.
    pub ring: Vec<Cell>,
}

impl<'a> Basin<'a> {
    pub fn new(shape: &PlacedShape, land: Land<'a>, spread: f32) -> Result<Self, ShapeError> {
        let step = land.grid.spacing()[0].max(land.grid.spacing()[1]);
        // A river may be narrower than a long stride, and must not slip between the nodes.
        let outline = step * (1.0 - 1.0 / land.stride as f32) * std::f32::consts::FRAC_1_SQRT_2;
        let skirt = shape.skirt.end.max(outline);
        let range = range(&shape.figure, &shape.effect, skirt + 2.0 * step);
        let around = shape.figure.extent.grown(range).samples(land.grid);
        let [min, max] = [around.min(), around.max()].map(|corner| land.nodes.clamp_cell(corner));
        let nodes = CellRect::new(min, max);
        let distances = shape.distances(land.grid, nodes, range, true)?;
        let mut basin =
            Self { land, step, nodes, distances, outline, skirt, spread, ring: Vec::new() };
        let inside = nodes.cells().filter(|&node| basin.is_in_skirt(node));
        let beside = inside.flat_map(|node| basin.neighbours(node));
        let mut ring: Vec<_> = beside.filter(|&next| !basin.is_in_skirt(next)).collect();
        ring.sort_unstable();
        ring.dedup();
        basin.ring = ring;
        Ok(basin)
    }

    /// From a node to the outline. It is exact only as far as the ring.
    pub fn distance(&self, node: Cell) -> f32 {
        if self.nodes.contains(node) { self.distances[self.nodes.index(node)] } else { f32::MAX }
    }

    /// That includes the inside of the outline.
    pub fn is_in_skirt(&self, node: Cell) -> bool {
        self.distance(node) < self.skirt
    }

    pub fn point(&self, node: Cell) -> [f32; 2] {
        self.land.grid.position(node).map(|metres| metres as f32)
    }

    pub fn nearest_node(&self, point: [f32; 2]) -> Cell {
        let (quad, shares) = self.land.grid.locate(point);
        let node = [0, 1].map(|axis| quad[axis].saturating_add((shares[axis] >= 0.5).into()));
        self.land.nodes.clamp_cell(node)
    }

    pub fn neighbours(&self, [x, z]: Cell) -> impl Iterator<Item = Cell> {
        let all = NEIGHBOURS.into_iter().map(move |[dx, dz]| [x + dx, z + dz]);
        all.filter(|&next| self.land.nodes.contains(next))
    }

    /// The height that holds water back. Other water counts only beyond the skirt, or two ponds in one
    /// place would hold each other up.
    pub fn bank(&self, node: Cell) -> f32 {
        let ground = (self.land.height)(node);
        let other = (!self.is_in_skirt(node)).then(|| (self.land.other_water)(self.point(node)));
        other.flatten().map_or(ground, |other| other.level().max(ground))
    }

    /// How far from the plain outline any of the water may be.
    pub fn farthest(&self, shape: &PlacedShape) -> f32 {
        shape.range + 3.0 * self.step + self.spread
    }

    pub fn level(&self, shape: &PlacedShape, node: Cell) -> f32 {
        let is_near = self.distance(node) < self.skirt + 1.5 * self.step;
        let range = if is_near { shape.range + 3.0 * self.step } else { self.farthest(shape) };
        let above = shape.effect.water.unwrap_or(0.0);
        shape.level_at(self.land.grid.position(node).into(), above, range)
    }

    /// How deep the shape's water would be at a node, if it got there.
    pub fn depth(&self, shape: &PlacedShape, node: Cell) -> f32 {
        self.level(shape, node) - self.bank(node)
    }

    /// Whether it is under the sea or other still water.
    pub fn is_in_lake(&self, node: Cell) -> bool {
        let other = (self.land.other_water)(self.point(node));
        matches!(other, Some(OtherWater::Still(level)) if level > (self.land.height)(node))
    }

    /// For a node beyond the skirt, how much farther water may spread from there. It is 0 where the water
    /// is lost: over the edge of the land, and into other still water.
    pub fn room(&self, shape: &PlacedShape, node: Cell) -> f32 {
        let is_on_edge = self.neighbours(node).count() < NEIGHBOURS.len();
        if is_on_edge || self.is_in_lake(node) {
            return 0.0;
        }
        let most = self.skirt + self.spread;
        shape.distance(self.point(node), most).map_or(0.0, |distance| most - distance)
    }
}
