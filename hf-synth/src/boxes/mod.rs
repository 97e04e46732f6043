mod row;
mod scan;

use std::fmt;

use fearless_simd::{Level, dispatch};
use hf_grid::{Axis, Cell, CellRect, Edge, Layer, Transform};

/// A box in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cuboid {
    /// Its middle and its axes.
    pub transform: Transform,
    /// Its whole extent along each of its axes, in metres.
    pub size: [f32; 3],
}

impl Cuboid {
    fn on_layer(layer: &Layer, corner: Cell, least: [f32; 3], size: [f32; 3]) -> Self {
        let middle = [0, 1, 2].map(|axis| f64::from(least[axis]) + f64::from(size[axis]) / 2.0);
        Self { transform: layer.grid().corner(corner).shifted(middle), size }
    }
}

fn chunk_of(cell: Cell, chunk_size: u16) -> Cell {
    cell.map(|c| c.div_euclid(chunk_size.into()))
}

/// A rectangle of filled cells in one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FloorRect {
    min: Cell,
    size: [u16; 2],
    chunk_size: u16,
}

impl FloorRect {
    /// The whole of a chunk, which is what names a heightmap floor.
    pub(crate) fn of_chunk(layer: &Layer, chunk: Cell) -> Self {
        let chunk_size = layer.chunk_size() as u16;
        let min = CellRect::of_chunk(chunk, layer.chunk_size()).min();
        Self { min, size: [chunk_size; 2], chunk_size }
    }

    /// The cells that it covers.
    pub fn cells(&self) -> CellRect {
        CellRect::new(self.min, [0, 1].map(|axis| self.min[axis] + i32::from(self.size[axis]) - 1))
    }

    /// The chunk that it is in.
    pub fn chunk(&self) -> Cell {
        chunk_of(self.min, self.chunk_size)
    }

    /// Its slab, from the layer's `y` up.
    pub fn cuboid(&self, layer: &Layer) -> Cuboid {
        let [width, depth] = self.size.map(|cells| f32::from(cells) * layer.grid().cell_size());
        let size = [width, layer.structure().floor_thickness(), depth];
        Cuboid::on_layer(layer, self.min, [0.0; 3], size)
    }

    /// Its `hf:floor:v1` ID, on the layer of this name.
    pub fn id<'a>(&self, layer: &'a str) -> impl fmt::Display + use<'a> {
        let ([cx, cz], [x, z], [width, depth]) = (self.chunk(), self.min, self.size);
        fmt::from_fn(move |f| write!(f, "hf:floor:v1:{layer}:{cx},{cz}:{x},{z}:{width}x{depth}"))
    }
}

/// One of a cell's four sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u32)]
pub(crate) enum Side {
    LeastZ,
    GreatestZ,
    LeastX,
    GreatestX,
}

impl Side {
    pub fn outward(self) -> Cell {
        [[0, -1], [0, 1], [-1, 0], [1, 0]][self as usize]
    }

    /// The edge on this side of a cell.
    pub fn edge(self, [x, z]: Cell) -> Edge {
        let [dx, dz] = self.outward();
        let along = if dx == 0 { Axis::X } else { Axis::Z };
        Edge { corner: [x + dx.max(0), z + dz.max(0)], along }
    }
}

/// A straight piece of a floor's outline, in one chunk and of one wall height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WallRun {
    /// The first of the filled cells that it runs beside.
    cell: Cell,
    length: u16,
    chunk_size: u16,
    pub(crate) side: Side,
}

impl WallRun {
    /// The grid corners that it joins, the lesser first.
    pub fn ends(&self) -> [Cell; 2] {
        [self.cell, self.cell_at(self.length)].map(|cell| self.side.edge(cell).corner)
    }

    /// The unit step away from the floor.
    pub fn outward(&self) -> Cell {
        self.side.outward()
    }

    /// The filled cells that it runs beside.
    pub fn cells(&self) -> CellRect {
        CellRect::new(self.cell, self.cell_at(self.length - 1))
    }

    fn cell_at(&self, step: u16) -> Cell {
        let [dx, dz] = self.outward();
        [self.cell[0] + dz.abs() * i32::from(step), self.cell[1] + dx.abs() * i32::from(step)]
    }

    /// The chunk that its cells are in.
    pub fn chunk(&self) -> Cell {
        chunk_of(self.cell, self.chunk_size)
    }

    /// Its box, just outside the floor. The ends are not extended and openings are not cut, so use
    /// the shell where corners and doors matter.
    pub fn cuboid(&self, layer: &Layer) -> Cuboid {
        let length = f32::from(self.length) * layer.grid().cell_size();
        let (height, thickness) =
            (wall_height(layer, self.cell), layer.structure().wall_thickness());
        let [width, depth] = self.outward().map(|out| if out == 0 { length } else { thickness });
        let [x, z] = self.outward().map(|out| if out < 0 { -thickness } else { 0.0 });
        Cuboid::on_layer(layer, self.ends()[0], [x, 0.0, z], [width, height, depth])
    }

    /// Its `hf:wall:v1` ID, on the layer of this name.
    pub fn id<'a>(&self, layer: &'a str) -> impl fmt::Display + use<'a> {
        let ([cx, cz], [[ax, az], [bx, bz]], [ox, oz]) =
            (self.chunk(), self.ends(), self.outward());
        fmt::from_fn(move |f| {
            write!(f, "hf:wall:v1:{layer}:{cx},{cz}:{ax},{az}->{bx},{bz}:{ox},{oz}")
        })
    }
}

/// The height of the walls beside a cell.
pub(crate) fn wall_height(layer: &Layer, cell: Cell) -> f32 {
    layer.wall_height(cell).unwrap_or(layer.structure().wall_height())
}

/// One chunk's floor as greedy rectangles, and its outline as merged runs. Reuse it between chunks.
///
/// The rectangles, runs and IDs are those of the HammerForge plugin for Godot.
///
/// ```
/// let mut layer = hf_grid::Layer::new("layer_0");
/// layer.fill([-1, -65], true);
///
/// let mut boxes = hf_synth::ChunkBoxes::new();
/// boxes.build(&layer, [-1, -3]);
/// assert_eq!(boxes.floors()[0].id("layer_0").to_string(), "hf:floor:v1:layer_0:-1,-3:-1,-65:1x1");
/// assert_eq!(boxes.walls().len(), 4);
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChunkBoxes {
    floors: Vec<FloorRect>,
    walls: Vec<WallRun>,
}

impl ChunkBoxes {
    /// Empty buffers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the contents with those of one chunk.
    pub fn build(&mut self, layer: &Layer, chunk: Cell) {
        const WIDEST: usize = Layer::MAX_CHUNK_SIZE as usize + 2;
        self.floors.clear();
        self.walls.clear();
        let area = CellRect::of_chunk(chunk, layer.chunk_size());
        let (cells, size) = (layer.cells(), layer.chunk_size() as usize);
        if size + 2 <= 64 {
            dispatch!(Level::new(), _simd => scan::scan::<1, 64>(cells, area.min(), size, self));
        } else {
            scan::scan::<{ WIDEST.div_ceil(64) }, WIDEST>(cells, area.min(), size, self);
        }
        if layer.may_have_wall_heights(area) {
            self.split_walls_by_height(layer);
        }
    }

    fn split_walls_by_height(&mut self, layer: &Layer) {
        let millimetres = |cell| (wall_height(layer, cell) * 1000.0).round();
        let mut index = 0;
        while let Some(&run) = self.walls.get(index) {
            let differs = |&step: &u16| millimetres(run.cell_at(step)) != millimetres(run.cell);
            if let Some(step) = (1..run.length).find(differs) {
                self.walls[index].length = step;
                self.walls.push(WallRun {
                    cell: run.cell_at(step),
                    length: run.length - step,
                    ..run
                });
            }
            index += 1;
        }
    }

    /// Rectangles that cover the filled cells exactly once.
    pub fn floors(&self) -> &[FloorRect] {
        &self.floors
    }

    /// Runs that cover the outline exactly once.
    pub fn walls(&self) -> &[WallRun] {
        &self.walls
    }
}
