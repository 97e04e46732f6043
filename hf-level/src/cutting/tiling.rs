use hf_grid::{Cell, CellRect, HeightSource, SampleGrid};
use hf_solid::Solids;

use crate::Scene;
use crate::extent::Extent;
use crate::scene::TERRAIN_CHUNK;

/// The tiles in which the world is cut. They are the terrain's chunks, and go on beyond it. A level with
/// no terrain has tiles of 64 m.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    pub grid: SampleGrid,
}

impl Tiling {
    pub fn of(scene: &Scene) -> Self {
        Self {
            grid: scene.terrain.as_ref().map(|terrain| terrain.heights.grid()).unwrap_or_default(),
        }
    }

    pub fn quads(self, tile: Cell) -> CellRect {
        CellRect::of_chunk(tile, TERRAIN_CHUNK)
    }

    /// What lies outside this has no say in a tile.
    pub fn reach(self, tile: Cell) -> Extent {
        Solids::reach(self.grid, self.quads(tile))
    }

    pub fn reach_of_all(self, tiles: CellRect) -> Extent {
        crate::extent::union(self.reach(tiles.min()), self.reach(tiles.max()))
    }

    pub fn tile_at(self, point: [f64; 2]) -> Cell {
        self.tiles_within([point; 2], 0.0).min()
    }

    /// Those whose [`reach`](Self::reach) meets an extent.
    pub fn touched_by(self, extent: Extent) -> CellRect {
        self.tiles_within(extent, 3.5)
    }

    /// Those that have more than a hair of an extent.
    pub fn under(self, extent: Extent) -> CellRect {
        self.tiles_within(extent, -1e-6)
    }

    /// `quads` widens the extent.
    fn tiles_within(self, [min, max]: Extent, quads: f64) -> CellRect {
        let (origin, spacing) = (self.grid.origin(), self.grid.spacing());
        let quad = |point: [f64; 2], more: f64| {
            let steps = |i: usize| (point[i] - f64::from(origin[i])) / f64::from(spacing[i]) + more;
            [0, 1].map(|axis| steps(axis).floor() as i32)
        };
        CellRect::new(quad(min, -quads), quad(max, quads)).chunks(TERRAIN_CHUNK)
    }
}
