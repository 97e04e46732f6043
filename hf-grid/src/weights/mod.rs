mod blend;
mod export;
mod planes;

use crate::heightfield::Changes;
use crate::tiles::{TILE_AREA, TilePatch, Tiles, index_in_tile, tile_of, tile_rect};
use crate::{Cell, CellRect, SampleGrid, Undoable, quad_height};

/// The weights of one material across a tile.
type Plane = (u8, Box<[u8; TILE_AREA]>);

/// The materials that a tile uses, in order of ID.
type WeightTile = Vec<Plane>;

/// The mix of up to 256 materials at each of the ground's samples. A mix sums to exactly 255.
///
/// A material takes memory only in the tiles of 64 by 64 samples that use it, and ground that is all
/// the base material takes none.
///
/// ```
/// let mut weights = hf_grid::MaterialWeights::new(0);
/// weights.paint([5, 5].into(), 9, &[0.2])?;
/// assert_eq!(weights.mix([5, 5]).collect::<Vec<_>>(), [(0, 204), (9, 51)]);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MaterialWeights {
    base: u8,
    tiles: Tiles<WeightTile>,
    changes: Changes,
    scratch: blend::Scratch,
}

impl PartialEq for MaterialWeights {
    fn eq(&self, other: &Self) -> bool {
        self.base == other.base && self.tiles == other.tiles
    }
}

impl MaterialWeights {
    /// Unbounded ground that is all one material.
    pub fn new(base: u8) -> Self {
        Self { base, ..Self::default() }
    }

    /// The material of unpainted ground.
    pub fn base(&self) -> u8 {
        self.base
    }

    /// The base and every material that has weight anywhere, in order.
    pub fn materials(&self) -> Vec<u8> {
        let mut used = [false; 256];
        let planes = self.tiles.unordered().flat_map(|(_, planes)| planes);
        planes.map(|plane| plane.0).chain([self.base]).for_each(|id| used[usize::from(id)] = true);
        (0..=255).filter(|&id| used[usize::from(id)]).collect()
    }

    /// The materials at a sample, in order, each with a weight above 0.
    pub fn mix(&self, sample: Cell) -> impl Iterator<Item = (u8, u8)> {
        let (tile, index) = (self.tiles.get(tile_of(sample)), index_in_tile(sample));
        let stored = tile.into_iter().flatten().map(move |(id, plane)| (*id, plane[index]));
        stored.filter(|&(_, weight)| weight > 0).chain(tile.is_none().then_some((self.base, 255)))
    }

    /// One material's weight at a sample, out of 255.
    pub fn weight(&self, sample: Cell, material: u8) -> u8 {
        self.mix(sample).find(|&(id, _)| id == material).map_or(0, |(_, weight)| weight)
    }

    /// One material's share at a point, from 0 to 1, blended across the ground's triangle there.
    pub fn share_at(&self, grid: SampleGrid, point: impl Into<[f32; 2]>, material: u8) -> f32 {
        let (corners, uv) = quad_at(grid, point.into());
        quad_height(corners.map(|sample| self.weight(sample, material).into()), uv) / 255.0
    }

    /// The material with the greatest share at a point. The lower ID wins a tie.
    pub fn material_at(&self, grid: SampleGrid, point: impl Into<[f32; 2]>) -> u8 {
        let point = point.into();
        let present = quad_at(grid, point).0.into_iter().flat_map(|sample| self.mix(sample));
        let shares = present.map(|(id, _)| (self.share_at(grid, point, id), id));
        shares
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))
            .map_or(self.base, |best| best.1)
    }

    /// The rectangles of samples that take memory, row by row.
    pub fn stored_areas(&self) -> Vec<CellRect> {
        self.tiles.keys().into_iter().map(tile_rect).collect()
    }

    /// Replaces the contents of `out` with rectangles of the quads whose paint has changed since the last
    /// call. As samples, the same rectangles cover every weight that changed.
    pub fn take_changes(&mut self, out: &mut Vec<CellRect>) {
        self.changes.take(out);
        out.iter_mut()
            .for_each(|rect| *rect = CellRect::new(rect.min().map(|c| c - 1), rect.max()));
    }

    /// Fills `out`, which covers `samples`, with one material's weights.
    fn read(&self, samples: CellRect, material: u8, out: &mut [u8]) {
        for (key, part) in samples.tiles() {
            let plane = match self.tiles.get(key) {
                Some(planes) => planes.iter().find(|plane| plane.0 == material).map(|p| &*p.1),
                None => (material == self.base).then_some(&[255; TILE_AREA]),
            };
            part.copy(plane.unwrap_or(&[0; TILE_AREA]), tile_rect(key), out, samples);
        }
    }
}

fn quad_at(grid: SampleGrid, point: [f32; 2]) -> ([Cell; 4], [f32; 2]) {
    let (quad, uv) = grid.locate(point);
    let [x, z] = CellRect::WORLD.clamp_cell(quad);
    ([[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]], uv.map(|t| if t.is_nan() { 0.0 } else { t }))
}

/// What one recording changed in [`MaterialWeights`].
#[derive(Clone)]
pub struct MaterialWeightsPatch(TilePatch<WeightTile>);

impl Undoable for MaterialWeights {
    type Patch = MaterialWeightsPatch;

    fn begin(&mut self) {
        self.tiles.begin();
    }

    fn finish(&mut self) -> Option<MaterialWeightsPatch> {
        Some(self.tiles.finish()).filter(|patch| !patch.is_empty()).map(MaterialWeightsPatch)
    }

    fn swap(&mut self, patch: &mut MaterialWeightsPatch) {
        self.tiles.swap(&mut patch.0, |tile, _, _| self.changes.add(tile_rect(tile)));
    }
}

impl std::fmt::Debug for MaterialWeightsPatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MaterialWeightsPatch").finish_non_exhaustive()
    }
}
