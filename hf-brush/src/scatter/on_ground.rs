use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, GridError, GroundQueries, HeightSource, WORLD_LIMIT};

use super::instances::cell_of;
use super::{Instance, KEEP, MAX_INSTANCES, Pattern, Scatter};
use crate::area::{Extent, Pass, ground_extent};
use crate::error::check_work;
use crate::error::report;
use crate::{Area, BrushError, Footprint, Progress};

/// The tiles that are worked between two reports of progress.
const BATCH: usize = 16;

/// A square of the pattern, the passes that touch it, and the part of it that they cover.
struct Tile<'a> {
    cell: Cell,
    extent: Extent,
    passes: Vec<Pass<'a>>,
}

impl Scatter {
    /// The quads that [`place`](Self::place) may stand instances on, and the samples that it reads.
    pub fn footprint(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Option<Footprint> {
        let limits = limits(ground);
        let extents = area.passes(limits).filter_map(|pass| pass.clipped(limits));
        let quad = |corner: [f64; 2]| ground.grid().locate(corner.map(|v| v as f32)).0;
        let quads = extents
            .map(|[min, max]| CellRect::new(quad(min), quad(max)))
            .reduce(|a, b| a.union(b))?;
        Footprint::new(ground, quads.intersection(ground.bounds())?, 1)
    }

    /// Fails where [`place`](Self::place) would refuse an area, and places nothing.
    pub fn check(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Result<(), BrushError> {
        tiles(&self.pattern(self.density)?, area, limits(ground)).map(drop)
    }

    /// The instances of an area, standing on the ground. Its weight is the share of the density that
    /// a place gets. Holes get none.
    ///
    /// Fails if the area has room for more than 2²⁴ instances, or needs more than 2³² weights.
    pub fn place(
        &self,
        ground: &(impl HeightSource + Sync + ?Sized),
        area: Area,
        mut progress: impl Progress,
    ) -> Result<Vec<Instance>, BrushError> {
        area.check_materials()?;
        let pattern = self.pattern(self.density)?;
        let tiles = tiles(&pattern, area, limits(ground))?;
        let place =
            |pattern: &mut Pattern, tile: &Tile| self.place_tile(pattern, tile, ground, area);
        let (mut instances, mut done) = (Vec::new(), 0);
        for batch in tiles.chunks(BATCH) {
            #[cfg(feature = "parallel")]
            let lists: Vec<_> = {
                use rayon::prelude::*;
                batch.par_iter().map_init(|| pattern.clone(), place).collect()
            };
            #[cfg(not(feature = "parallel"))]
            let lists =
                batch.iter().scan(pattern.clone(), |pattern, tile| Some(place(pattern, tile)));
            for list in lists {
                instances.extend(list?);
            }
            done += batch.len();
            report(&mut progress, done, tiles.len())?;
        }
        instances.shrink_to_fit();
        Ok(instances)
    }

    fn place_tile(
        &self,
        pattern: &mut Pattern,
        tile: &Tile,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Result<Vec<Instance>, GridError> {
        let (size, points) = (pattern.tile_size(), pattern.near(tile.extent)?);
        let mut instances = Vec::with_capacity(points.len());
        for point in points {
            let place = point.position.map(|v| v as f32);
            let (exact, rank) = (place.map(f64::from), point.seed.mix(KEEP).unit());
            let weight = tile.passes.iter().fold(0.0, |most, pass| pass.weight_at(exact).max(most));
            if rank >= weight || cell_of(exact, size) != tile.cell {
                continue;
            }
            let weight = weight * self.share_at(point.seed, place);
            let passes = |at: &_| rank < weight * area.filter_point(ground, at);
            if let Some(at) = ground.surface_at(place).filter(passes) {
                let mut instance = self.instance(point.seed);
                instance.stand_on(&at);
                instances.push(instance);
            }
        }
        Ok(instances)
    }
}

fn limits(ground: &(impl HeightSource + ?Sized)) -> Extent {
    let limit = f64::from(WORLD_LIMIT);
    ground_extent(ground).map(|corner| corner.map(|v| v.clamp(-limit, limit)))
}

fn tiles<'a>(
    pattern: &Pattern,
    area: Area<'a>,
    limits: Extent,
) -> Result<Vec<Tile<'a>>, BrushError> {
    let (size, mut tiles, mut touches) = (pattern.tile_size(), BTreeMap::new(), 0u64);
    for pass in area.passes(limits) {
        let Some(extent @ [min, max]) = pass.clipped(limits) else { continue };
        check_work("instances", pattern.cost(extent), MAX_INSTANCES)?;
        let cells = CellRect::new(cell_of(min, size), cell_of(max, size));
        touches += cells.area() * pass.cost();
        check_work("tests of a tile against a stamp or a polygon's side", touches, 1 << 20)?;
        for cell @ [x, z] in cells.cells() {
            let square = [0, 1].map(|end| cell.map(|c| f64::from(c + end) * f64::from(size)));
            let Some(part) = pass.clipped(square) else { continue };
            let tile =
                tiles.entry([z, x]).or_insert(Tile { cell, extent: part, passes: Vec::new() });
            tile.extent[0] = [0, 1].map(|i| tile.extent[0][i].min(part[0][i]).max(limits[0][i]));
            tile.extent[1] = [0, 1].map(|i| tile.extent[1][i].max(part[1][i]).min(limits[1][i]));
            tile.passes.push(pass);
        }
    }
    check_work(
        "instances",
        tiles.values().map(|tile| pattern.cost(tile.extent)).sum(),
        MAX_INSTANCES,
    )?;
    let weights =
        |tile: &Tile| pattern.cost(tile.extent) * tile.passes.iter().map(Pass::cost).sum::<u64>();
    check_work("weights", tiles.values().map(weights).sum(), 1 << 32)?;
    Ok(tiles.into_values().collect())
}
